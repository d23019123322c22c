//! Macros that are defined in another directory than their callers.

macro_rules! include_nested_pgn {
    () => { facade::literal!(include_pgn: "game.pgn") };
}

macro_rules! include_nested_str {
    () => {
        include_str!("game.pgn")
    };
}
