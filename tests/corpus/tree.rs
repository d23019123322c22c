//! `GameTree` and the writer on every game of the corpus.

use std::fs;

use stamma::Options;
use stamma::pgn::{Annotation, Formatter, Game, GameTree, Games, LineEnding, Style};

use crate::list_files;

/// Calls `visit` for each game that has no errors, and returns their number.
fn visit_valid_games(mut visit: impl FnMut(&Game)) -> usize {
    let mut game_count = 0;
    for path in ["wild", "bench", "speed"].into_iter().flat_map(list_files) {
        let text = fs::read(path).unwrap();
        let games = Games::new(&text, Options::new()).filter(|game| !game.has_errors());
        game_count += games.inspect(&mut visit).count();
    }
    game_count
}

#[test]
#[ignore = "needs the corpus"]
fn an_unedited_tree_displays_as_its_game() {
    let game_count = visit_valid_games(|game| match GameTree::try_from(game) {
        Ok(tree) => assert_eq!(tree.to_string(), game.to_string()),
        Err(error) => assert_eq!(game.start(), None, "{error}"),
    });
    assert!(game_count > 10_000);
}

#[test]
#[ignore = "needs the corpus"]
fn every_formatter_round_trips_and_is_idempotent() {
    let formatters = [
        Formatter::new(),
        Formatter::new().style(Style::Tree).line_ending(LineEnding::CrLf),
        Formatter::new().strip(Annotation::Clock).strip(Annotation::Variation),
        Formatter::new().strip(Annotation::Comment).strip(Annotation::Glyph),
    ];
    let game_count = visit_valid_games(|game| {
        for formatter in formatters {
            let (mut output, mut second_output) = (Vec::new(), Vec::new());
            formatter.append_game(game, &mut output);
            let reparsed = Games::new(&output, Options::new()).next().unwrap();
            formatter.append_game(&reparsed, &mut second_output);
            assert!(formatter.is_round_trip(game, &reparsed), "{}", output.escape_ascii());
            assert!(output == second_output, "{}", output.escape_ascii());
        }
    });
    assert!(game_count > 10_000);
}
