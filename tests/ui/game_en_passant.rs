use stamma_macros::game;

fn main() {
    let _ = game!(1. e4 e6 2. e5 d5 3. Nf3 Nc6 4. exd6);
}
