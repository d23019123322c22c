use stamma_macros::game;

fn main() {
    let _ = game!(1. e4 f5 2. Qh5+ Nf6);
}
