//! `stamma dedupe`

use std::fs;

use crate::command::{new_command, run};
use crate::{run_with_stdin, write_file};

const ABBREVIATED: &str = "[White \"Orlen, M\"]\n\n1.e4 e5 *\n\n";
const ANNOTATED: &str = "[White \"Orlen, Mira\"]\n\n1.e2-e4 {Best.} e5 1-0\n\n";
const UNRELATED: &str = "[White \"Tavik, Joss\"]\n\n1. e4 e5 *\n\n";

#[test]
fn kept_games_are_printed_as_written_and_in_order() {
    for line_ending in ["\n", "\r\n"] {
        let output = run_with_stdin(
            "dedupe",
            [ABBREVIATED, UNRELATED, ANNOTATED].concat().replace('\n', line_ending),
        );
        assert_eq!(output.stdout, [UNRELATED, ANNOTATED].concat().replace('\n', line_ending));
        assert!(output.stderr.ends_with("; 1 duplicate dropped, 2 kept\n"), "{}", output.stderr);
        assert_eq!(output.code, 0);
    }
}

#[test]
fn copies_are_found_across_batches_with_any_number_of_threads() {
    let games: String =
        (1..=5000).map(|round| format!("[Round \"{round}\"]\n\n1. e4 *\n\n")).collect();
    for arguments in ["dedupe -j1", "dedupe -j3"] {
        assert!(run_with_stdin(arguments, games.repeat(2)).stdout == games, "{arguments}");
    }
}

#[test]
fn copies_are_compared_in_the_given_language() {
    assert_eq!(
        run_with_stdin("dedupe --language de", "1. Sf3 *\n\n1. Sf3 *").stdout,
        "1. Sf3 *\n\n"
    );
}

#[test]
fn a_game_with_errors_is_kept_and_reported() {
    let games = "1. e4 Ke3 *\n\n".repeat(2);
    let output = run_with_stdin("dedupe", &games);
    assert_eq!((output.stdout, output.code), (games, 1));
    assert!(output.stderr.contains("2 errors"), "{}", output.stderr);
}

#[test]
fn dropped_games_go_to_the_duplicates_file_and_inputs_never_change() {
    let directory = tempfile::tempdir().unwrap();
    let [first, second, dropped, missing] =
        ["a.pgn", "b.pgn", "dropped.pgn", "missing.pgn"].map(|name| directory.path().join(name));
    fs::write(&first, ABBREVIATED).unwrap();
    fs::write(&second, ANNOTATED).unwrap();

    assert_eq!(run("dedupe --duplicates", &[&dropped, &first, &missing], "").code, 2);
    assert!(!dropped.exists());
    assert_eq!(run("dedupe --force --duplicates", &[&first, &first, &second], "").code, 2);

    assert_eq!(run("dedupe --duplicates", &[&dropped, &first, &second], "").stdout, ANNOTATED);
    let contents = [dropped, first, second].map(|path| fs::read_to_string(path).unwrap());
    assert_eq!(contents, [ABBREVIATED, ABBREVIATED, ANNOTATED]);
}

#[test]
fn different_results_or_engine_versions_contradict() {
    for games in [
        "[Result \"1-0\"] 1. e4 *\n\n[Result \"0-1\"] 1. e4 *\n\n",
        "[White \"Engine 16\"] 1. e4 *\n\n[White \"Engine 16.1\"] 1. e4 *\n\n",
    ] {
        assert_eq!(run_with_stdin("dedupe", games).stdout, games);
    }
}

#[test]
fn game_without_termination_marker_is_not_joined_to_the_next() {
    let directory = tempfile::tempdir().unwrap();
    for (first, second, marker) in [
        ("[Event \"Bye\"] [Result \"1-0\"]", "[White \"Orlen\"] 1. d4 *", "1-0\n\n"),
        ("1. e4 e5", "1. c4 *", "*\n\n"),
        ("1. e4 e5", "[White \"Orlen\"] 1. d4 *", ""),
    ] {
        write_file(&directory, "a.pgn", first);
        write_file(&directory, "b.pgn", second);
        for arguments in ["dedupe", "filter not(checkmate)"] {
            let stdout = run(arguments, &[&directory.path()], "").stdout;
            assert_eq!(stdout, format!("{first}\n\n{marker}{second}\n\n"), "{arguments}");
            assert_eq!(stamma::pgn::parse(&stdout).value.len(), 2);
        }
    }
}

#[test]
fn file_that_receives_standard_output_is_not_read() {
    let directory = tempfile::tempdir().unwrap();
    write_file(&directory, "a.pgn", ANNOTATED);
    let output = write_file(&directory, "b.pgn", UNRELATED);
    for (input, expected_code) in [(directory.path(), 0), (&output, 2)] {
        let stdout = fs::File::options().append(true).open(&output).unwrap();
        let result = new_command().arg("dedupe").arg(input).stdout(stdout).output().unwrap();
        assert_eq!(result.status.code(), Some(expected_code));
        assert_eq!(fs::read_to_string(&output).unwrap(), [UNRELATED, ANNOTATED].concat());
    }
}
