//! Every literal works through the `macro_rules!` macros of a facade crate.

#![cfg(test)]

#[macro_use]
mod nested;

use facade::stamma::{Board, Line, Position, San, TestPosition, query::Query, robot, rotation};
use facade::{command_literal, literal};

#[test]
fn literals_expand_through_facade() {
    const BOARD: Board = literal!(board: 4k3/8/8/8/8/8/8/4K3);
    const POSITION: Position = literal!(position: "4k3/8/8/8/8/8/8/4K3 b");
    const MOVES: &[San] = literal!(san: 1. e4 e5);
    const LINE: Line = literal!(game: 1. f3 e5 2. g4 Qh4 #);
    const SUITE: &[TestPosition] = literal!(include_epd: "../../../../examples/suite.epd");
    const QUERY: Query = literal!(query: checkmate and plies < 5 and not has ECO);
    const ROTATION: rotation::Rotation = command_literal!(rotation: 4, A 5);
    const SCRIPT: robot::Script = command_literal!(robot: E N ? W W);
    assert_eq!(BOARD.to_string(), "4k3/8/8/8/8/8/8/4K3");
    assert_eq!(POSITION.to_string(), "4k3/8/8/8/8/8/8/4K3 b - - 0 1");
    assert_eq!(MOVES[1].to_string(), "e5");
    assert_eq!(SUITE[0].id(), Some("back-rank mate"));
    assert!(QUERY.matches(&LINE.to_string().parse().unwrap()));
    assert_eq!(Some(ROTATION), rotation::parse("4 A 5").value);
    assert_eq!(SCRIPT.max_distance(), 3);
    assert_eq!(facade::root_game!(1. e4).to_string(), "1. e4");
}

#[test]
fn forwarded_path_is_relative_to_caller() {
    assert_eq!(literal!(include_pgn: "game.pgn")[0].to_string(), "1. e4");
    assert_eq!(facade::include_caller_pgn!("game.pgn")[0].to_string(), "1. e4");
}

#[test]
fn path_in_macro_body_is_relative_to_definition() {
    assert_eq!(facade::include_facade_pgn!()[0].to_string(), "1. d4");
    assert_eq!(include_nested_pgn!()[0].to_string(), "1. c4");
    // The manual states this difference.
    assert_eq!(include_nested_str!().trim(), "1. e4 *");
}
