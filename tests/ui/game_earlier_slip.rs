use stamma_macros::game;

fn main() {
    let _ = game!(1. e3 d5 2. Nf3 Nf6 3. exd5 Nxd5);
}
