use stamma_macros::game;

fn main() {
    let _ = game!(1. d4 Nf6 2. c4 e6 3. Nc3 Bb4 4. Ne4 d5);
}
