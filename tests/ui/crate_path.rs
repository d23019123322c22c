use stamma_macros::{board, game};

fn main() {
    let _ = board!(crate = stamma, 4k3/8/8/8/8/8/8/4K3);
    let _ = game!(crate = "stamma"; 1. e4);
    let _ = game!(crate = stamma; 1. e5);
}
