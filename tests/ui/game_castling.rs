use stamma_macros::game;

fn main() {
    let _ = game!(1. e4 e5 2. Ke2 d6 3. Ke1 d5 4. O-O);
}
