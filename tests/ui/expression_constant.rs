use stamma_macros::{board, game, position, san};

const FEN: &str = "4k3/8/8/8/8/8/8/4K3";

fn main() {
    let _ = board!(FEN);
    let _ = position!(stamma::Board::START w - - 0 1);
    let _ = game!([FEN FEN] 1. Ke2);
    let _ = game!(OPENING 2. Nf3);
    let _ = san!(&moves);
}
