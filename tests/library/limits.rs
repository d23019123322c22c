//! Input past a limit is rejected, and input below it does not overflow a small stack.

use stamma::diagnostic::{Code, Diagnostic};
use stamma::pgn::{self, Game, Games};
use stamma::{Options, fen};

fn list_codes(game: &Game) -> Vec<Code> {
    game.diagnostics().iter().map(Diagnostic::code).collect()
}

fn build_nested_game(depth: usize) -> String {
    format!("1. e4 {}{} * 1. d4 *", "(1. d4 ".repeat(depth), ")".repeat(depth))
}

#[test]
fn deepest_game_needs_little_stack() {
    let work = || {
        let game =
            Games::new(&build_nested_game(Options::MAX_DEPTH), Options::new()).next().unwrap();
        assert_eq!(
            (list_codes(&game), game.to_string().matches('(').count()),
            (vec![], Options::MAX_DEPTH)
        );
        let has_one_ply = |line: &pgn::Variation<'_>| line.plies().count() == 1;
        let lines = std::iter::successors(Some(game.main_line()), |line| {
            line.plies().next()?.variations().next()
        });
        assert_eq!(lines.filter(has_one_ply).count(), Options::MAX_DEPTH + 1);
    };
    std::thread::Builder::new().stack_size(128 << 10).spawn(work).unwrap().join().unwrap();
}

#[test]
fn parser_recovers_after_limit_error() {
    let many_tags: String = (0..1200).map(|number| format!("[T{number} \"\"]\n")).collect();
    for (text, options, code) in [
        (build_nested_game(Options::MAX_DEPTH + 1), Options::new(), Code::LimitDepth),
        (build_nested_game(3), Options::new().max_depth(2), Code::LimitDepth),
        (build_nested_game(30), Options::new().max_length(100), Code::LimitLength),
        (many_tags + "* 1. d4 *", Options::new(), Code::LimitTags),
    ] {
        let games: Vec<Game> = Games::new(&text, options).collect();
        assert_eq!(games.iter().map(list_codes).collect::<Vec<_>>(), [vec![code], vec![]]);
        assert!(
            text.as_bytes().starts_with(games[0].source()) && games[0].source().ends_with(b"*")
        );
    }
}

#[test]
fn game_of_exactly_max_length_is_accepted() {
    let read = |limit| {
        Games::new("1. e4 * \n 1. d4 *", Options::new().max_length(limit))
            .map(|game| game.has_errors())
            .collect::<Vec<_>>()
    };
    assert_eq!((read(6), read(7), read(8)), (vec![true; 2], vec![false; 2], vec![false; 2]));
}

#[test]
fn line_over_max_length_is_rejected() {
    let line = fen::Lines::new("4k3/8/8/8/8/8/8/4K3 w - - 0 1", Options::new().max_length(20))
        .next()
        .unwrap();
    assert_eq!(line.diagnostics[0].code(), Code::LimitLength);
}

#[test]
fn diagnostics_over_the_limit_are_counted() {
    let diagnostics = pgn::parse("e9 ".repeat(5000)).diagnostics;
    assert_eq!(diagnostics.len(), 1001);
    assert_eq!(diagnostics[1000].to_string(), "4000 more problems are not listed");
}
