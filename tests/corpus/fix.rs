//! The conservation rule of `stamma fix`, on real games.

#[path = "../support/fix_conservation.rs"]
mod conservation;

use serde_json::Value;
use stamma::pgn::{self, Game};
use stamma::{Options, Position};

use crate::read;

fn sample_games(count: usize) -> Vec<Game> {
    let mut games = pgn::parse(read("bench/otb.pgn")).value;
    games.retain(|game| {
        game.start() == Some(Position::START) && !game.has_errors() && game.moves().len() >= 20
    });
    fastrand::Rng::with_seed(18).choose_multiple(games, count)
}

#[test]
#[ignore = "needs the corpus"]
fn games_in_other_notations_are_never_edited() {
    conservation::assert_other_notations_are_conserved(&sample_games(5), 1);
    let parse_text = |line| {
        let case: Value = serde_json::from_str(line).unwrap();
        case["text"].as_str().unwrap().trim().to_string()
    };
    let texts = Vec::from_iter(read("descriptive/games.jsonl").lines().map(parse_text));
    conservation::assert_copied_with_cause(&texts, "descriptive");
}

#[test]
#[ignore = "needs the corpus"]
fn every_changed_move_is_marked() {
    conservation::assert_changed_moves_are_marked(&sample_games(12), 2);
}

#[test]
#[ignore = "needs the corpus"]
fn a_typed_move_is_not_postponed_behind_the_missing_pair() {
    let game = pgn::parse(read("scoresheets/missing-pair.pgn")).value.remove(0);
    let mut sheet = game.scoresheet(Options::new()).unwrap();
    let edit = sheet.reconstruct()[0].edits()[0].clone();
    let mv = edit.position().parse_move("Rxb5").unwrap();
    sheet.confirm_move(&edit, mv).unwrap();
    assert_eq!((edit.position().move_number(), sheet.reconstruct()[0].moves()[70]), (36, mv));
}
