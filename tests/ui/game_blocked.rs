use stamma_macros::game;

fn main() {
    let _ = game!(1. Bc4);
}
