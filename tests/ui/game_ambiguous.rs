use stamma_macros::game;

fn main() {
    let _ = game!(1. d4 d5 2. Nf3 Nf6 3. Nd2);
}
