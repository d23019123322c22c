use stamma_macros::{board, game, position};

fn main() {
    let _ = board!(concat!("8/8/8/8/", "8/8/8/8"));
    let _ = position!(std::include_str!("start.fen"));
    let _ = game!(include_str!("game.pgn"));
}
