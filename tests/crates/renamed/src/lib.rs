//! Every literal works through a renamed dependency, with each feature set of `stamma-macros`.

#![cfg(test)]

use chess::{Board, Position, assert_board_eq, robot, rotation};
use chess_macros::{board, position};

macro_rules! forward_path {
    ($path:path) => { board!(crate = $path; 4k3/8/8/8/8/8/8/4K3) };
}

#[test]
fn boards_accept_each_form_of_path() {
    const BOARD: Board = board!(crate = chess; 4k3/8/8/8/8/8/8/4K3);
    const POSITION: Position = position! {
        crate = ::chess;
        ....k... ........ ........ ........ ........ ........ ........ ....K... b
    };
    assert_eq!(POSITION.to_string(), "4k3/8/8/8/8/8/8/4K3 b - - 0 1");
    assert_board_eq!(BOARD, POSITION);
    assert_board_eq!(BOARD, forward_path!(::chess));
}

#[test]
fn command_literals_need_no_path() {
    assert_eq!(rotation!(crate = chess; 4, A 5), rotation!(4, A 5));
    assert_eq!(robot!(crate = chess; E N), robot!(E N));
}

#[cfg(feature = "pgn")]
#[test]
fn move_literals_accept_path() {
    use chess_macros::{game, include_epd, include_pgn, query, san};

    assert_eq!(san!(crate = chess; e4 e5)[1].to_string(), "e5");
    assert_eq!(game!(crate = chess; "e4 e5").to_string(), "1. e4 e5");
    let openings = include_pgn!(crate = chess; "../../../../examples/openings.pgn");
    assert_eq!(openings[1].to_string(), "1. e4 c5");
    let suite = include_epd!(crate = chess; "../../../../examples/suite.epd");
    assert_eq!(suite[0].id(), Some("back-rank mate"));
    let query = query!(crate = chess; crate = "a tag");
    assert!(query.matches(&r#"[crate "a tag"] 1. e4 *"#.parse().unwrap()));
}
