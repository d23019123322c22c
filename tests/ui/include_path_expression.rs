use stamma_macros::include_pgn;

fn main() {
    let _ = include_pgn!(concat!(env!("CARGO_MANIFEST_DIR"), "/openings.pgn"));
    let _ = include_pgn!();
}
