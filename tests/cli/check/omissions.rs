//! `stamma check` on correct games from which moves were removed.

#[path = "../../support/omissions.rs"]
mod omission_claims;

use fastrand::Rng;

use self::omission_claims::check_omissions;
use crate::run_with_stdin;

#[test]
fn a_missing_move_never_gets_a_false_cause_or_an_unhedged_fix() {
    let games = stamma::pgn::parse(include_str!("../../cases/classic_games.pgn")).value;
    let list_sans = |game: &stamma::pgn::Game| game.sans().map(|san| san.to_string()).collect();
    let games: Vec<Vec<String>> = games.iter().map(list_sans).cycle().take(200).collect();
    check_omissions(&games, &mut Rng::with_seed(6)).assert_sound();
}

#[test]
fn a_recapture_after_a_missing_ply_is_not_a_repetition() {
    // `4... Be7` is missing before `Bg5`.
    let output = run_with_stdin("check", "1. e4 e5 2. d3 d6 3. Nf3 Nc6 4. Nc3 Bg5 5. Bxg5 Nxg5 *");
    assert!(!output.stdout.contains("written twice"), "{output:?}");
    assert!(output.stdout.contains("`stamma fix`"), "{output:?}");
}
