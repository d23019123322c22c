//! `stamma dedupe` on real games.

#[path = "../support/dedupe_rule.rs"]
mod dedupe_rule;

use std::fs;

use fastrand::Rng;
use stamma::Options;
use stamma::pgn::{Game, Games};

use self::dedupe_rule::assert_conservation;
use crate::{get_corpus_path, list_files};

fn load_games(path: &std::path::Path) -> Vec<Game> {
    let bytes = fs::read(path).unwrap();
    let is_usable = |game: &Game| !game.has_errors() && game.source().starts_with(b"[");
    Games::new(&bytes, Options::new()).filter(is_usable).collect()
}

/// Returns `game` without some of its tags and, if it has 20 plies or more, without some of its
/// moves. The copy has no annotations.
fn generate_copy(game: &Game, rng: &mut Rng) -> Vec<u8> {
    let mut text = String::new();
    for (name, value) in game.tags() {
        if ["White", "Black", "FEN", "Variant"].contains(&name) || name != "Result" && rng.bool() {
            text += &format!("[{name} \"{}\"]\n", value.replace('\\', "\\\\").replace('"', "\\\""));
        }
    }
    let ply_count = rng.usize(game.moves().len().min(20)..=game.moves().len());
    text.extend(game.sans().take(ply_count).map(|san| format!("{san} ")));
    (text + "*").into()
}

#[test]
#[ignore = "needs STAMMA_CORPUS"]
fn nothing_of_a_real_game_or_of_its_copies_is_lost() {
    let mut rng = Rng::with_seed(18);
    for path in list_files("bench").into_iter().chain(list_files("wild")) {
        let games = load_games(&path);
        let mut sources: Vec<_> = games.iter().map(|game| game.source().to_vec()).collect();
        let is_copied = |game: &&Game| {
            let is_named = |side| game.tag(side).is_some_and(|name| name.contains(','));
            !game.moves().is_empty() && is_named("White") && is_named("Black")
        };
        let copies = games.iter().step_by(5).filter(is_copied);
        sources.extend(copies.map(|game| generate_copy(game, &mut rng)));
        let output_indices = assert_conservation(&sources);
        let (originals, copies) = output_indices.split_at(games.len());
        assert!(copies.iter().max() <= originals.iter().max(), "{}", path.display());
    }
}

#[test]
#[ignore = "needs STAMMA_CORPUS"]
fn a_game_from_another_event_is_kept() {
    let is_selected = |game: &Game| {
        game.tag("White").unwrap().starts_with("Leko")
            && game.tag("Black").unwrap().starts_with("Almasi")
    };
    let games = load_games(&get_corpus_path("bench/otb.pgn")).into_iter().filter(is_selected);
    let sources: Vec<_> = games.map(|game| game.source().to_vec()).collect();
    assert!(sources.len() > 1 && assert_conservation(&sources).into_iter().eq(0..sources.len()));
}
