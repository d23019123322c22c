use stamma_macros::include_pgn;

fn main() {
    let _ = include_pgn!("data/diagram.pgn");
}
