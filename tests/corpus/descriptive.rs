//! Games from books in descriptive notation.

use crate::command::run;

#[test]
#[ignore = "needs STAMMA_CORPUS"]
fn book_games_read_exactly_or_not_at_all() {
    let text = crate::read("descriptive/games.jsonl");
    let mut exact_count = 0;
    for line in text.lines() {
        let game: serde_json::Value = serde_json::from_str(line).unwrap();
        let output =
            run("export --to uci --notation descriptive", &[], game["text"].as_str().unwrap());
        if output.code == 0 {
            assert_eq!(output.stdout.trim_end(), game["uci"]);
            exact_count += 1;
        } else {
            eprintln!("{}", output.stderr);
        }
    }
    assert!(10 * exact_count >= 9 * text.lines().count(), "{exact_count} games");
}
