//! Openings, files from the wild, and the benchmark files.

use std::fs;

use serde_json::Value;
use sha2::{Digest, Sha256};
use stamma::pgn::Game;

use crate::command::{Run, run};
use crate::{get_corpus_path, list_files, read};

/// Files whose expected positions other readers agree on, and the error that the policy makes of each.
/// The wild files that have an error, with its code.
const EXPECTED_ERRORS: [(&str, &str); 1] =
    [("chess_db--GM_games.pgn", "stamma::san::stray_bracket")];

#[test]
#[ignore = "needs the corpus"]
fn every_opening_names_its_pieces_and_replays() {
    for path in list_files("openings") {
        for row in fs::read_to_string(path).unwrap().lines().skip(1) {
            let moves = row.split('\t').nth(2).unwrap();
            let game: Game = moves.parse().unwrap();
            let pieces: Vec<_> = game.sans().flat_map(stamma::San::pieces).collect();
            assert_eq!(stamma::san::pieces_moved(moves).unwrap(), pieces);
        }
    }
}

/// Returns `fen` with X-FEN castling rights, as python-chess writes them. `export` writes the
/// rooks' files where X-FEN would not read back as Chess960. A diagram is returned unchanged.
fn to_xfen(fen: &str) -> String {
    let Ok(position) = fen.parse::<stamma::Position>() else { return fen.into() };
    let mut xfen = Vec::new();
    position.append_xfen_to(&mut xfen);
    String::from_utf8(xfen).unwrap()
}

#[test]
#[ignore = "needs the corpus"]
fn wild_files_give_the_agreed_positions() {
    let mut mismatches = Vec::new();
    for line in read("expected/wild.jsonl").lines() {
        let case: Value = serde_json::from_str(line).unwrap();
        let name = case["file"].as_str().unwrap();
        let run = run("export --to fen", &[&get_corpus_path("wild").join(name)], "");
        let is_expected = match EXPECTED_ERRORS.iter().find(|entry| entry.0 == name) {
            Some((_, code)) => run.code == 1 && run.stderr.contains(code),
            None if case["agreed"] == true => {
                run.code == 0
                    && run
                        .stdout
                        .lines()
                        .map(to_xfen)
                        .eq(case["final_fens"].as_array().unwrap().clone())
            }
            None if run.code == 1 => run.stderr.contains("stamma::"),
            // Games of another variant have no board, and a note counts them.
            None if run.stdout.is_empty() => {
                run.code == 0 && run.stderr.contains("another variant")
            }
            None => run.code == 0,
        };
        mismatches.extend((!is_expected).then(|| name.to_string()));
    }
    assert_eq!(mismatches, [""; 0]);
}

#[test]
#[ignore = "needs the corpus"]
fn the_benchmark_files_give_their_digests() {
    let expected: Value = serde_json::from_str(&read("expected/bench.json")).unwrap();
    for (name, expected) in expected.as_object().unwrap() {
        let Run { code, stdout: fens, .. } =
            run("export --to fen", &[&get_corpus_path("bench").join(name)], "");
        assert_eq!(code, 0, "{name}");
        let placements: String =
            fens.lines().map(|fen| fen.split(' ').next().unwrap().to_string() + "\n").collect();
        let digest: String =
            Sha256::digest(placements).iter().map(|byte| format!("{byte:02x}")).collect();
        assert_eq!(digest, expected["sha256"]);
    }
}

#[test]
#[ignore = "needs the corpus"]
fn fmt_is_idempotent_and_changes_no_position() {
    let directory = tempfile::tempdir().unwrap();
    for path in [list_files("wild"), list_files("bench"), list_files("epd")].concat() {
        let copy = directory.path().join(path.file_name().unwrap());
        fs::write(&copy, fs::read(&path).unwrap()).unwrap();
        let expected = run("export --to fen", &[&path], "");
        assert!(expected.code <= 1, "{}", expected.stderr);
        for arguments in ["fmt --write", "fmt --check"] {
            let Run { code, stdout, stderr } = run(arguments, &[&copy], "");
            assert_eq!((code, &stdout[..]), (expected.code, ""), "{arguments} {path:?}: {stderr}");
            assert!(!stderr.contains("error: cannot"), "{stderr}");
        }
        let actual = run("export --to fen", &[&copy], "");
        assert!((actual.code, actual.stdout) == (expected.code, expected.stdout), "{path:?}");
    }
}

#[test]
#[ignore = "needs the corpus"]
fn concatenated_wild_files_read_back_as_the_same_games_in_utf8() {
    let mut paths = list_files("wild");
    paths.retain(|path| run("check", &[path], "").code == 0);
    paths.sort();
    fastrand::Rng::with_seed(9).shuffle(&mut paths);
    let operands = Vec::from_iter(paths.iter().map(|path| path as _));
    let expected = run("export --to uci", &operands, "").stdout;
    for arguments in ["fmt", "filter plies>=0", "fix --best", "dedupe"] {
        let mut command = crate::command::new_command();
        let output = command.args(arguments.split(' ')).args(&paths).output().unwrap();
        let text = String::from_utf8(output.stdout).expect(arguments);
        let actual = run("export --to uci", &[], &text);
        assert_eq!(actual.code, 0, "{arguments}: {}", actual.stderr);
        if arguments == "dedupe" {
            let mut expected_games = expected.lines();
            assert!(actual.stdout.lines().all(|game| expected_games.any(|other| other == game)));
            // `actual` lacks the games of other variants.
            let kept_count = stamma::pgn::parse(&text).value.len();
            assert!(output.stderr.ends_with(format!(" {kept_count} kept\n").as_bytes()));
        } else {
            assert!(actual.stdout == expected, "{arguments}");
        }
    }
}
