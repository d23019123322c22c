//! `check` on the code blocks of a Markdown file.

use fastrand::Rng;

use crate::command::run;
use crate::write_file;

/// A label, a block, and the text at which its error starts if it has one.
const BLOCKS: [(&str, &str, Option<&str>); 8] = [
    ("pgn", "[White \"Köln\"]\n\n%escape\n1. e4 {two\nlines} e5 *", None),
    ("PGN title=\"x\"", "[Round \"1\"]\n\n1. e4 {é} e5 2. Ke3 *", Some("Ke3")),
    ("fen", "4k3/8/8/8/8/8/8/4K3 w - - 0 1", None),
    ("fen", "4k3/8/8/8/8/8/8/4K3 w - - 0 1\n4k3/8/8/8/8/8/8/4K3 x - - 0 1", Some("x -")),
    ("epd", "4k3/8/8/8/8/8/8/4K3 w - - bm Ke2;", None),
    ("pgn", "", None),
    ("rust", "1. e5 *", None),
    ("", "1. e5 *", None),
];

#[test]
fn each_error_of_a_block_is_located_in_the_file_and_prose_has_none() {
    let (directory, mut rng) = (tempfile::tempdir().unwrap(), Rng::with_seed(20));
    for line_ending in ["\n", "\r\n", "\r"] {
        let (mut lines, mut expected) = (Vec::new(), Vec::new());
        for _ in 0..60 {
            let (label, block, error_text) = rng.choice(BLOCKS).unwrap();
            let containers =
                [("", ""), ("> ", "> "), ("1. ", "   "), ("> - ", ">   "), ("-\t", "\t")];
            let (marker, prefix) = rng.choice(containers).unwrap();
            lines.push(format!("{marker}```{label}"));
            for line in block.lines().chain(["```"]) {
                let line = format!("{prefix}{line}");
                if let Some(offset) = error_text.and_then(|text| line.find(text)) {
                    expected.push(format!(
                        "{}:{}",
                        lines.len() + 1,
                        line[..offset].chars().count() + 1
                    ));
                }
                lines.push(line);
            }
            lines.extend(["", "Prose with **1. e5** and {a brace.", ""].map(String::from));
        }
        let path =
            write_file(&directory, "notes.md", format!("\u{feff}{}", lines.join(line_ending)));
        let run = run("check --format short", &[&path], "");
        let locations = run
            .stdout
            .lines()
            .map(|line| line.split_once("notes.md:").unwrap().1.split_once(": ").unwrap().0);
        assert_eq!(Vec::from_iter(locations), expected, "{}", run.stdout);
        assert_eq!(run.code, 1);
    }
}

#[test]
fn file_is_never_replaced_and_a_directory_gives_it_only_on_request() {
    let directory = tempfile::tempdir().unwrap();
    let text = "# Notes\n\n```pgn\n1.e4 e5 *\n```\n\n```fen\n4k3/8/8/8/8/8/8/4K3 w - - 0 1\n```\n";
    let path = write_file(&directory, "notes.md", text);
    write_file(&directory, "games.pgn", "1. c4 *");
    let check = |flags: &str| run(flags, &[&directory.path()], "").stderr;
    assert!(check("check").starts_with("1 game in 1 file: 0 errors"));
    assert!(check("check --from md").starts_with("1 game and 1 position in 1 file: 0 errors"));
    for command in ["fmt --write", "fix --best --write", "fmt --write --from md"] {
        assert_eq!(run(command, &[&path], "").code, 2, "{command}");
        assert_eq!(std::fs::read_to_string(&path).unwrap(), text);
    }
}
