//! Help, and the messages that a new user meets.

use crate::command::run;
use crate::{run_with_stdin, write_file};

#[test]
fn help_groups_the_evaluators_and_every_command_has_an_example() {
    let help = run_with_stdin("--help", "").stdout;
    let list_section = |heading: &str| -> Vec<&str> {
        let lines = help.split_once(heading).unwrap().1.lines().take_while(|line| !line.is_empty());
        lines
            .filter_map(|line| line[2..].split(' ').next())
            .filter(|name| !name.is_empty())
            .collect()
    };
    let (commands, evaluators) = (list_section("Commands:\n"), list_section("Evaluators:\n"));
    assert_eq!(evaluators, ["fen", "pieces", "rotate", "repaint", "robot"]);
    assert!(commands.contains(&"check") && !commands.contains(&"robot"));
    for name in commands.into_iter().chain(evaluators).filter(|&name| name != "help") {
        let help = run_with_stdin(&format!("{name} --help"), "").stdout;
        assert!(help.contains(&format!("\n  stamma {name} ")), "{help}");
    }
}

#[test]
fn text_given_as_a_file_name_suggests_the_text_option() {
    for (command, text) in [("robot", "EN?W"), ("show", "1. e4 e5"), ("check", "1.e4 e5")] {
        let stderr = run(command, &[&text], "").stderr;
        assert!(stderr.contains(&format!("--text '{text}'")), "{stderr}");
        assert_eq!(
            run(command, &[&"--text", &text], "").stdout,
            run_with_stdin(command, text).stdout
        );
    }
    assert_eq!(run_with_stdin("robot --text EN?W", "").stdout, "2\n");
    assert!(!run_with_stdin("check missing.pgn", "").stderr.contains("--text"));
}

#[test]
fn explain_finds_a_code_by_its_last_segment() {
    assert!(run_with_stdin("explain pinned", "").stdout.starts_with("stamma::san::pinned (error)"));
    let run = run_with_stdin("explain pined", "");
    assert!(run.code == 2 && run.stderr.contains("`stamma::san::pinned`?"), "{run:?}");
}

#[test]
fn fen_on_a_game_points_to_export() {
    let directory = tempfile::tempdir().unwrap();
    let run = run("fen", &[&write_file(&directory, "game.pgn", "1. e4 *")], "");
    assert!(run.code == 1 && run.stderr.contains("`stamma export --to fen`"), "{run:?}");
}
