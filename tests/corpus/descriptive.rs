//! Games from books in descriptive notation.

use stamma::{Notation, Options, Position};

#[test]
#[ignore = "needs STAMMA_CORPUS"]
fn book_games_read_exactly_or_not_at_all() {
    let text = std::fs::read_to_string(crate::get_corpus_path("descriptive/games.jsonl")).unwrap();
    let mut exact_count = 0;
    for line in text.lines() {
        let game: serde_json::Value = serde_json::from_str(line).unwrap();
        let options = Options::new().notation(Notation::Descriptive);
        let parsed = Position::START.parse_line_with(game["text"].as_str().unwrap(), options);
        match parsed.into_result() {
            Ok(moves) => {
                assert_eq!(
                    Vec::from_iter(moves.iter().map(ToString::to_string)).join(" "),
                    game["uci"]
                );
                exact_count += 1;
            }
            Err(error) => eprintln!("{error}"),
        }
    }
    assert!(10 * exact_count >= 9 * text.lines().count(), "{exact_count} games");
}
