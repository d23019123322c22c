//! `stamma check` on real games from which moves are missing.

use stamma::Options;
use stamma::pgn::Games;

use crate::command::run;
use crate::get_corpus_path;
use crate::omission_claims::check_omissions;

#[test]
#[ignore = "needs the corpus"]
fn a_missing_move_never_gets_a_false_cause_or_an_unhedged_fix() {
    let source = std::fs::read(get_corpus_path("bench/otb.pgn")).unwrap();
    let games: Vec<Vec<String>> = Games::new(&source, Options::new())
        .filter(|game| !game.has_errors() && game.moves().len() >= 20)
        .take(2000)
        .map(|game| game.sans().map(|san| san.to_string()).collect())
        .collect();
    check_omissions(&games, &mut fastrand::Rng::with_seed(6)).assert_sound();
}

#[test]
#[ignore = "needs the corpus"]
fn correct_moves_of_a_scoresheet_are_not_blamed() {
    for name in ["scoresheets/missing-ply.pgn", "scoresheets/missing-pair.pgn"] {
        let output = run("check", &[&get_corpus_path(name)], "").stdout;
        for phrase in ["written twice", "did you mean", "a slip for"] {
            assert!(!output.contains(phrase), "{output}");
        }
        assert!(output.contains("`stamma fix`"), "{output}");
    }
}
