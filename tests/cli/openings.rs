//! `fmt --openings`

use crate::command::run;
use crate::{generate_encoding_variants, write_file};

const TSV: &str = "eco\tname\tpgn\nC00\tFrench\t1. e4 e6\nC01\tFrench: \"Réti\"\t1. e4 e6 2. d4\n";

#[test]
fn the_last_named_position_gives_the_tags_in_any_move_order() {
    let directory = tempfile::tempdir().unwrap();
    for text in generate_encoding_variants(TSV) {
        write_file(&directory, "c.tsv", text);
        let run = run("fmt --openings", &[&directory.path()], "1. d4 e6 2. e4 a6 * 1. a3 *");
        let expected = "[ECO \"C01\"]\n[Opening \"French: \\\"Réti\\\"\"]\n";
        assert!(run.stdout.contains(expected), "{run:?}");
        assert_eq!(run.stdout.matches("[ECO").count(), 1);
    }
}

#[test]
fn write_adds_only_missing_tags_in_the_encoding_of_the_game() {
    let directory = tempfile::tempdir().unwrap();
    let openings = write_file(&directory, "c.tsv", TSV);
    let text = b"[White \"M\xfcller, J\xfcrgen\"] [eco \"A40\"] 1. d4 e6 2. e4 *";
    let path = write_file(&directory, "games.pgn", text);
    assert_eq!(run("fmt --write --openings", &[&openings, &path], "").code, 0);
    let game = &stamma::pgn::parse(std::fs::read(&path).unwrap()).value[0];
    assert_eq!(game.tag("ECO").unwrap(), "A40");
    assert_eq!(game.tag("Opening").unwrap(), "French: \"Réti\"");
    assert!(game.source().windows(4).any(|bytes| bytes == b"R\xe9ti"));
    assert_eq!(run("fmt --check --openings", &[&openings, &path], "").code, 0);
}

#[test]
fn a_pgn_file_names_openings() {
    let directory = tempfile::tempdir().unwrap();
    let text = "{A file of\nECO codes.}\n\n[ECO \"B20\"]\n[Opening \"Sicilian\"]\n\
                [Variation \"wing gambit\"]\n\n1. e4 c5 2. b4 *\n";
    let run = run("fmt --openings", &[&write_file(&directory, "eco.pgn", text)], "1. e4 c5 2. b4");
    assert!(run.stdout.contains("[ECO \"B20\"]\n[Opening \"Sicilian: wing gambit\"]"), "{run:?}");
}

#[test]
fn a_bad_file_gets_a_located_error() {
    let directory = tempfile::tempdir().unwrap();
    for (name, text, expected) in [
        ("a.tsv", "eco\tname\tpgn\nA00\tX\t1. e5\n", "a.tsv:2:10"),
        ("b.tsv", "eco\tname\tpgn\n\nA00\tX\n", "b.tsv:3:1"),
        ("c.tsv", "A00\tX\t1. e4\n", "c.tsv:1:1"),
        ("d.pgn", "[ECO \"A00\"]\n1. e5 *", "d.pgn:2:4"),
        ("e.pgn", "1. e4 *", "e.pgn:1:4"),
        ("f.tsv", "", "no openings"),
    ] {
        let run = run("fmt --openings", &[&write_file(&directory, name, text)], "1. e4 *");
        assert!(run.code == 2 && run.stdout.is_empty() && run.stderr.contains(expected), "{run:?}");
    }
}

#[test]
fn an_ascii_game_gets_the_encoding_of_its_file_and_placeholders_are_filled() {
    let directory = tempfile::tempdir().unwrap();
    let openings = write_file(&directory, "c.tsv", TSV);
    let text = b"[White \"M\xfcller\"] 1. a3 *\n\n[Opening \"?\"] 1. d4 e6 2. e4 *";
    let path = write_file(&directory, "games.pgn", text);
    assert_eq!(run("fmt --write --openings", &[&openings, &path], "").code, 0);
    let game = &stamma::pgn::parse(std::fs::read(&path).unwrap()).value[1];
    assert_eq!(game.tag("Opening").unwrap(), "French: \"Réti\"");
    assert!(game.source().windows(4).any(|bytes| bytes == b"R\xe9ti") && !game.has_errors());
}

#[test]
fn every_known_tag_move_and_comment_is_kept() {
    let directory = tempfile::tempdir().unwrap();
    let openings = write_file(&directory, "c.tsv", TSV);
    let (mut rng, mut text) = (fastrand::Rng::with_seed(21), String::new());
    for index in 0..60 {
        text += &format!("[Round \"{index}\"]\n");
        for tag in ["[ECO \"own\"]\n", "[Opening \"own\"]\n"] {
            text += if rng.bool() { tag } else { "" };
        }
        let line = rng.choice(["1. d4 e6 2. e4", "1. e4 {a} e6 $1 2. d4 (2. d3)", "1. a3"]);
        text += &format!("\n{} *\n\n", line.unwrap());
    }
    let (expected, actual) = (run("fmt", &[], &text), run("fmt --openings", &[&openings], &text));
    assert!(actual.code == 0 && actual.stdout.len() > expected.stdout.len(), "{actual:?}");
    let is_added = |line: &str| {
        (line.starts_with("[ECO ") || line.starts_with("[Opening ")) && !line.contains("\"own\"")
    };
    assert!(actual.stdout.lines().filter(|line| !is_added(line)).eq(expected.stdout.lines()));
}
