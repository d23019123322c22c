//! The moves of real games, in every notation and in the styles that people type.

use stamma::{Language, Move, Notation, Options, Position, pgn};

/// Returns every nth move of the `files`, where `STAMMA_CORPUS_STRIDE` is n. The default is 40.
fn sample_moves(files: &[&str]) -> Vec<(Position, Move)> {
    let stride = std::env::var("STAMMA_CORPUS_STRIDE").map_or(40, |text| text.parse().unwrap());
    let games =
        files.iter().flat_map(|file| pgn::Reader::open(crate::get_corpus_path(file)).unwrap());
    let list_moves =
        |game: pgn::Game| Vec::from_iter(game.plies().map(|ply| (ply.before(), ply.played())));
    games
        .map(Result::unwrap)
        .flat_map(list_moves)
        .filter(|ply| !ply.1.is_null())
        .step_by(stride)
        .collect()
}

#[test]
#[ignore = "needs STAMMA_CORPUS"]
fn every_notation_and_language_reads_back() {
    let languages = Vec::from_iter(Language::all());
    let mut languages = languages.iter().cycle();
    for (position, mv) in sample_moves(&["bench", "speed", "wild"]) {
        for (&notation, &language) in Notation::ALL.iter().zip(&mut languages) {
            let text = position.format_move(mv, notation, language).unwrap();
            let options = Options::new().language(language).notation(notation);
            assert_eq!(
                position.interpret_move_with(&text, options).value,
                Some(mv),
                "{text} {position}"
            );
        }
    }
}

#[test]
#[ignore = "needs STAMMA_CORPUS"]
fn retyped_moves_are_accepted_and_none_as_another_move() {
    type Retype = fn(String) -> String;
    let styles: [(Notation, Retype); 9] = [
        (Notation::San, |text| text.to_uppercase()),
        (Notation::San, |text| text.to_lowercase()),
        (Notation::San, |text| format!("12. {text}.")),
        (Notation::Uci, |text| text.to_uppercase()),
        (Notation::Uci, |text| format!("{} {}", &text[..2], &text[2..])),
        (Notation::Long, |text| text.to_uppercase()),
        (Notation::Words, |text| text.to_uppercase()),
        (Notation::Iccf, |text| text),
        (Notation::Descriptive, |text| text.replace('N', "Kt")),
    ];
    let moves = sample_moves(&["bench/otb.pgn"]);
    for (notation, retype) in styles {
        let (mut accepted_count, mut example) = (0, String::new());
        for &(position, mv) in &moves {
            example = retype(position.format_move(mv, notation, Language::English).unwrap());
            let Ok(actual) = position.interpret_move(&example) else { continue };
            // In lower case, a bishop's `bxc4` is the exact SAN of a pawn's move.
            let is_standard =
                position.san(actual).unwrap().to_string().trim_end_matches(['+', '#'])
                    == example.trim_end_matches(['+', '#']);
            assert!(actual == mv || is_standard, "{example} {position}");
            accepted_count += usize::from(actual == mv);
        }
        println!("{example}: {accepted_count} of {}", moves.len());
        assert!(
            100 * accepted_count >= 99 * moves.len(),
            "{example}: {accepted_count} of {}",
            moves.len()
        );
    }
}
