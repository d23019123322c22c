use stamma_macros::{include_epd, include_pgn};

fn main() {
    let _ = include_pgn!("missing.pgn");
    let _ = include_epd!("missing.epd");
}
