//! `stamma fix`

use std::fs;

use crate::command::{Run, run};
use crate::{run_with_stdin, write_file};

#[path = "../support/fix_conservation.rs"]
mod conservation;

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
fn prints_no_hint_that_names_itself() {
    let input = "1. e4 e5 2. Nf3 Nc6 3. Bb5 a6 4. Qh8 *";
    assert!(run_with_stdin("check", input).stdout.contains("`stamma fix`"));
    let output = run_with_stdin("fix --best", input);
    assert!(output.code == 1 && !output.stderr.contains("`stamma fix`"), "{output:?}");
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

#[test]
fn other_notations_are_never_edited_and_every_changed_move_is_marked() {
    let mut rng = fastrand::Rng::with_seed(18);
    let generate_game = |_| {
        let (mut position, mut text) = (stamma::Position::START, String::new());
        for _ in 0..rng.usize(2..30) {
            let Some(mv) = rng.choice(position.legal_moves()) else { break };
            text += &format!("{} ", position.san(mv).unwrap());
            position.play(mv).unwrap();
        }
        (text + "*").parse().unwrap()
    };
    let games = Vec::from_iter((0..5).map(generate_game));
    conservation::assert_other_notations_are_conserved(&games, 1);
    let classic_games = stamma::pgn::parse(include_str!("../cases/classic_games.pgn")).value;
    conservation::assert_changed_moves_are_marked(&classic_games[..1], 2);
}

#[test]
fn names_the_notation_of_a_game_that_it_leaves() {
    for (input, cause) in [
        ("1. e4 e5 2. Cf3 Cc6 3. Fc4 Fc5 4. d3 d6 5. Rf1 h6 *", "`--language fr`"),
        ("1. e4 e5 2. Cf6 Cc6 3. ??? Fc5 4. d3 d6 5. Rf1 h6 *", "`--language fr`"),
        ("1. e4 e5 2. Re2 Re7 *", "`--language fr`"),
        ("1. e4 e5 2. Pf3 Pc6 *", "`--language nl`"),
        ("1. P-Q4 P-Q4 *", "descriptive"),
        ("1. p-k4 p-k4 2. n-kb3 n-qb3 3. b-b4 b-b4 *", "descriptive"),
        ("[Round \"1\"] 1. P4AD C3AR *", "descriptive"),
        ("[Round \"1\"] 5254 5755 7163 *", "ICCF"),
        ("[Round \"1\"] 1. 5254 57S5 2. 7163 2836 *", "ICCF"),
        (
            "1. e4 e5 2. Nf3 Nc6 3. Bb5 a6 4. Ba4 Nf6 5. O-O Be7 better was Bc5 6. Re1 b5 *",
            "`better`",
        ),
    ] {
        let output = run_with_stdin("fix --best", input);
        assert_eq!((output.code, output.stdout.as_str()), (1, input));
        let message = output.stderr.lines().find(|line| line.contains("left as written"));
        assert!(message.is_some_and(|message| message.contains(cause)), "{}", output.stderr);
    }
    let (windows_1251, ..) = stamma::stream::Encoding::for_label(b"windows-1251")
        .unwrap()
        .encode("{Первенство города, пятый тур} 1. e4 e5 2. Кf3 Кc6 3. Сb5 a6 *");
    assert!(run_with_stdin("fix --best", windows_1251).stderr.contains("Russian piece letters"));
    let output = run_with_stdin("fix --best --language fr", "1. e4 e5 2. Cf6 Cc6 3. Cxe5 *");
    assert!(output.stdout.contains("Cf3 {written Cf6"), "{output:?}");
}

#[test]
fn copies_a_game_of_another_variant() {
    let input = "[Variant \"Crazyhouse\"]\n1. e4 d5 2. exd5 Qxd5 3. P@e4 Nf3 *\n";
    let output = run_with_stdin("fix --best", input);
    assert_eq!((output.code, output.stdout.as_str()), (0, input));
    assert!(output.stderr.contains("copied unchanged"), "{}", output.stderr);
}

#[test]
fn keeps_the_games_of_two_files_apart() {
    let directory = tempfile::tempdir().unwrap();
    let first = write_file(&directory, "a.pgn", "1. e4 e5 2. Nf6 Nc6 3. Nxe5");
    let second = write_file(&directory, "b.pgn", "1. d4 d5");
    let games = stamma::pgn::parse(run("fix --best", &[&first, &second], "").stdout).value;
    assert_eq!(Vec::from_iter(games.iter().map(|game| game.moves().len())), [5, 2]);
}

const PLAYERS: &str = "[Round \"1\"] [White \"Orlen\"] [Black \"Tavik\"]";
const OPENING: &str =
    "1. e4 e5 2. Nf3 Nc6 3. Bb5 a6 4. Ba4 Nf6 5. O-O Be7 6. Re1 b5 7. Bb3 d6 8. c3 O-O";

fn run_with_other_sheet(own: &str, other: &str) -> Run {
    let directory = tempfile::tempdir().unwrap();
    run("fix --best --other-sheet", &[&write_file(&directory, "other.pgn", other)], own)
}

#[test]
fn reports_how_the_other_sheet_differs_from_a_legal_sheet() {
    let own = format!("{PLAYERS} {OPENING} 9. h3 Na5 10. Bc2 c5 11. d4 Qd7 1/2-1/2");
    for (original, written, code, message) in [
        ("Qd7", "Qc7", 1, "move 11 of Black: `Qd7` on this sheet, `Qc7` on the other"),
        ("1/2-1/2", "0-1", 1, "the result: `1/2-1/2` on this sheet, `0-1` on the other"),
        ("Bb3", "Bb6", 0, "move 7 of White: `Bb3` on this sheet, `Bb6` on the other"),
        ("Qd7", "Qd7 12. a3 h6", 0, "only the other sheet has `a3` as move 12 of White"),
        ("9. h3", "9. a3 h6 10. h3", 1, "only the other sheet has `a3` as move 9 of White"),
        ("Na5 10. Bc2 c5 11. d4 Qd7", "Nb8 10. d3 Nbd7 11. Nbd2 Bb7", 1, "from move 9 of Black"),
    ] {
        let output = run_with_other_sheet(&own, &own.replace(original, written));
        assert_eq!((output.code, &output.stdout), (code, &own), "{}", output.stderr);
        assert!(output.stderr.contains(message), "{}", output.stderr);
    }
    let german = format!(
        "{PLAYERS} {}",
        own[PLAYERS.len()..]
            .replace('N', "S")
            .replace('B', "L")
            .replace('R', "T")
            .replace('Q', "D")
    );
    for other in [&own, &german, &own.replace("Nf3", "Ngf3").replace("Be7", "???")] {
        let output = run_with_other_sheet(&own, other);
        assert_eq!((output.code, output.stderr.lines().count()), (0, 1), "{}", output.stderr);
    }
}

#[test]
fn reports_results_that_differ_only_in_their_tags() {
    let format_sheet = |result| format!("[Result \"{result}\"]\n1. e4 e5 2. Nf3 Nc6 *\n");
    for (own, other, code) in
        [("1-0", "0-1", 1), ("+/-", "-/+", 1), ("0-0", "1-0", 1), ("+/-", "1-0", 0)]
    {
        let output = run_with_other_sheet(&format_sheet(own), &format_sheet(other));
        assert_eq!(output.code, code, "{output:?}");
        assert_eq!(output.stderr.contains("disagree on the result"), code == 1, "{output:?}");
    }
}

#[test]
fn leaves_a_lower_case_game_with_one_foreign_letter() {
    let input = "1. e4 e5 2. cf3 d6 3. d4 *\n";
    let output = run_with_stdin("fix --best", input);
    assert_eq!((output.code, &output.stdout[..]), (1, input));
}

#[test]
fn takes_no_move_from_another_game_of_the_same_opening() {
    let opening = OPENING.replace("Bb3", "Bb6");
    let own = format!("{PLAYERS} {opening} 9. h3 Na5 10. Bc2 c5 11. d4 Qc7 *");
    let other = format!("{OPENING} 9. h3 Nb8 10. d4 Nbd7 11. Nbd2 Bb7 12. Bc2 Re8 13. Nf1 Bf8 *");
    let output = run_with_other_sheet(&own, &format!("[Round \"1\"] {other}"));
    assert_eq!(output.stdout, run_with_stdin("fix --best", &own).stdout);
    assert!(output.stderr.contains("other.pgn: game 1 (round 1): this sheet matches no game"));

    let output = run_with_other_sheet(&own, &format!("{PLAYERS} {other}"));
    assert_eq!((output.code, output.stdout.matches('{').count()), (1, 1), "{output:?}");
    assert!(output.stderr.contains("disagree from move 9 of Black"), "{}", output.stderr);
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
        .env("TERM", "xterm")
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

#[cfg(target_os = "linux")]
#[test]
fn the_prompt_has_help_undo_and_accepts_the_rest() {
    let game = "1. e4 e5 2. Nf6 ??? 3. Nxe5 *\n";
    let input = game.repeat(2);
    // The third undo returns to the first game, which was finished.
    let (screen, text) = run_in_terminal(&input, "u\n?\nh6\n\ns\nu\nu\nu\na6\na\nq\n");
    assert!(
        screen.contains("no answer to undo") && screen.contains("undo the previous"),
        "{screen}"
    );
    assert!(text.contains("%} a6 {written ???, confidence 100%, confirmed}"), "{text}");
    assert!(text.ends_with(game) && text.matches("confirmed").count() == 1, "{text}");

    assert_eq!(run_in_terminal(&input, "all\n").1, run_with_stdin("fix --best", &input).stdout);
}
