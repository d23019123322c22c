//! `stamma fix`

use std::fs;

use crate::command::run;
use crate::run_with_stdin;

const LEGAL: &str = "[Round  \"1\"]\r\n1.d4   d5 {kept}\r\n2.c4+ *\r\n\r\n";
const REPAIRABLE: &str = "[Round \"2\"]\r\n1. e4 e5 2. Nf6 Nc6 3. Nxe5 *\r\n\r\n";
const HOPELESS: &str = "[Round \"3\"]\r\n1. Qh7 Qa2 2. Rd5 Rd4 3. Kb6 Kg3 *\r\n";

#[test]
fn needs_a_terminal_or_best() {
    let output = run_with_stdin("fix", REPAIRABLE);
    assert_eq!((output.code, output.stdout.as_str()), (2, ""));
    assert!(output.stderr.contains("--best"), "{}", output.stderr);
}

#[test]
fn changes_only_the_repaired_move() {
    let input = format!("\u{feff}{LEGAL}{REPAIRABLE}{HOPELESS}");
    let output = run_with_stdin("fix --best", &input);
    let (before, rest) = output.stdout.split_once("Nf3 {written Nf6, confidence ").unwrap();
    assert_eq!(format!("{before}Nf6{}", rest.split_once("%}").unwrap().1), input);
    assert_eq!(output.code, 1);
    assert!(output.stderr.contains("Qh7") && !output.stderr.contains("Nf6"), "{}", output.stderr);
    assert!(output.stderr.contains("1 game repaired with 1 edit"), "{}", output.stderr);
}

#[test]
fn leaves_a_game_whose_other_errors_would_remain() {
    let input = "1. e4 (1. e5) e5 2. Nf6 Nc6 3. Nxe5 *";
    let output = run_with_stdin("fix --best", input);
    assert_eq!((output.code, output.stdout.as_str()), (1, input));
}

#[test]
fn write_replaces_the_file_once() {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("games.pgn");
    fs::write(&path, [LEGAL, REPAIRABLE].concat()).unwrap();
    let printed = run("fix --best", &[&path], "").stdout;
    for summary in ["1 file rewritten", "0 files rewritten"] {
        let output = run("fix --best --write", &[&path], "");
        assert_eq!((output.code, output.stdout.as_str()), (0, ""));
        assert!(output.stderr.contains(summary), "{}", output.stderr);
        assert_eq!(fs::read_to_string(&path).unwrap(), printed);
    }
    assert_eq!(run("check", &[&path], "").code, 0);
    assert_eq!(run_with_stdin("fix --best --write", REPAIRABLE).code, 2);
}

#[test]
fn finds_the_other_sheet_by_tags_or_by_moves() {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("other.pgn");
    let own =
        "[Round \"1\"] 1. e4 ??? 2. d4 d5 3. e5 *\n[Round \"2\"] 1. c4 ??? 2. g3 g6 3. Bg2 *\n";
    for other in [
        "[Round \"2\"] 1. c4 h6 2. g3 g6 3. Bg2 *\n[Round \"1\"] 1. e4 a6 2. d4 d5 3. e5 *\n",
        "1. c4 h6 2. g3 g6 3. Bg2 *\n1. e4 a6 2. d4 d5 3. e5 *\n",
    ] {
        fs::write(&path, other).unwrap();
        let output = run("fix --best --other-sheet", &[&path], own);
        assert!(output.stdout.contains("1. e4 a6 {written ???"), "{}", output.stdout);
        assert!(output.stdout.contains("1. c4 h6 {written ???"), "{}", output.stdout);
    }
    fs::write(&path, "[Round \"9\"] 1. f4 *").unwrap();
    assert!(
        run("fix --best --other-sheet", &[&path], own).stderr.contains("no other sheet matches")
    );
    assert_eq!(run("fix --best --other-sheet", &[&directory.path().join("none.pgn")], own).code, 2);
}

/// Runs `fix --write` on `input` in a pseudo-terminal of util-linux's `script`, and returns the
/// terminal's output and the new file.
#[cfg(target_os = "linux")]
fn run_in_terminal(input: &str, answers: &str) -> (String, String) {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("games.pgn");
    fs::write(&path, input).unwrap();
    let output = assert_cmd::Command::new("script")
        .args(["--quiet", "--command", "\"$STAMMA\" fix --write games.pgn", "/dev/null"])
        .env("STAMMA", env!("CARGO_BIN_EXE_stamma"))
        .env("SHELL", "/bin/sh")
        .current_dir(&directory)
        .write_stdin(answers)
        .timeout(std::time::Duration::from_secs(60))
        .output()
        .unwrap();
    (String::from_utf8_lossy(&output.stdout).into_owned(), fs::read_to_string(path).unwrap())
}

#[cfg(target_os = "linux")]
#[test]
fn asks_about_the_least_certain_edit_first() {
    let input = "1. e4 e5 2. Nf6 ??? 3. Nxe5 *\n";
    let (screen, text) = run_in_terminal(input, "Nc5\n9\nh6\ns\n");
    assert!(screen.find("written ???").unwrap() < screen.find("written Nf6").unwrap(), "{screen}");
    assert!(screen.contains("cannot reach c5") && screen.contains("expected a number"), "{screen}");
    assert!(screen.contains("a  b  c  d  e  f  g  h"), "{screen}");
    assert!(text.contains("%} h6 {written ???, confidence 100%, confirmed} 3."), "{text}");

    assert_eq!(run_in_terminal(input, "2\n\n").1.matches("confirmed").count(), 2);
    assert_eq!(run_in_terminal(input, "\nq\n").1, input);
}
