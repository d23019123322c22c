use stamma_macros::game;

fn main() {
    let _ = game!(1. e4 (1. d4) e5);
}
