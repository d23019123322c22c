//! `check` and `explain`.

mod omissions;

use serde_json::json;
use stamma::diagnostic::Code;

use crate::cases::json_lines;
use crate::command::run;
use crate::run_with_stdin;

#[test]
fn code_examples_report_their_code() {
    for &code in Code::ALL {
        let explanation = run_with_stdin(&format!("explain {code}"), "").stdout;
        assert!(explanation.contains(&code.explanation()));
        if let (Some(command), input) = code.example() {
            let run = run_with_stdin(command, input);
            assert!((run.stdout + &run.stderr).contains(&format!("{code}\n")), "{code}");
        }
    }
}

#[test]
fn json_has_every_key() {
    let run =
        run_with_stdin("check --format json", "1. e4 *\n1. e4 e5 2. Nf4 Nc6 3. Ng5 *\n1. e4 } *");
    let [first, second] = &json_lines(&run.stdout)[..] else { panic!("{run:?}") };
    assert_eq!((&first["game"], &first["squares"]), (&json!(2), &json!(["b1", "g1", "f4"])));
    assert_eq!(
        first["fixes"][0],
        json!({"line": 2, "column": 13, "length": 3, "replacement": "Nf3", "certain": false})
    );
    assert_eq!((&second["fen"], &second["fixes"]), (&json!(null), &json!([])));
    assert!(first.as_object().unwrap().keys().eq(second.as_object().unwrap().keys()));
}

#[test]
fn only_errors_fail_unless_strict() {
    let codes = |arguments| {
        ["1. e4", "1. e2-e4", "1. e4+", "1. e5"].map(|text| run_with_stdin(arguments, text).code)
    };
    assert_eq!((codes("check"), codes("check --strict")), ([0, 0, 0, 1], [0, 1, 1, 1]));
}

#[test]
fn human_format_counts_omitted_diagnostics() {
    let run = run_with_stdin("check", "1. Bc4 *\n".repeat(500));
    assert_eq!(run.stdout.matches("is illegal").count(), 20);
    assert!(run.stdout.contains("480  stamma::san::blocked"));
    assert_eq!(run.stderr, "500 games in 1 file: 500 errors, 0 warnings\n");
}

#[test]
fn hints_name_the_flag_that_reads_the_input() {
    for (from, text, flag) in [
        ("", "1. Sf3", "--language de"),
        ("", "4k3/8/8/8/8/8/8/4K3 w - - 0 1", "--from fen"),
        (" --from fen", "1r2k3/8/8/8/8/8/8/1R2K3 w Qq - 0 1", "--chess960"),
    ] {
        for format in ["human", "short", "json", "github"] {
            let run = run_with_stdin(&format!("check --format {format}{from}"), text);
            assert!(run.stdout.contains(&format!("`{flag}`")), "{run:?}");
        }
        assert_eq!(run_with_stdin(&format!("check{from} {flag}"), text).stdout, "");
    }
}

#[cfg(unix)]
#[test]
fn output_escapes_control_characters() {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("a,b::c\n\x1b[2J.pgn");
    std::fs::write(&path, "[Variant \"\x1b]0;x\x07%0A::stop\"]\n1. e4 *").unwrap();
    for style in ["human", "short", "json", "github"] {
        assert!(
            !run(&format!("check --format {style}"), &[&path], "")
                .stdout
                .contains(['\x1b', '\x07'])
        );
    }
    let annotation = run("check --format github", &[&path], "").stdout;
    assert_eq!(annotation.lines().count(), 1);
    assert!(annotation.contains("a%2Cb%3A%3Ac") && annotation.contains("%250A"), "{annotation}");
}

#[test]
fn reports_name_the_round_and_players() {
    let game = r#"[Round "3"] [White "Orlen"] [Black "Tåvik"] 1. d4 d5 2. Nf3 Nf6 3. Nd2 *"#;
    assert!(run_with_stdin("check", game).stdout.starts_with("game 1, round 3, Orlen - Tåvik\n"));
    let line = run_with_stdin("check --format short", game).stdout;
    assert!(line.ends_with("d2; did you mean `Nbd2`? (round 3, Orlen - Tåvik)\n"), "{line}");
}

#[test]
fn source_line_is_cropped_to_the_terminal_width() {
    let game = format!("{0}Ke3 {0}*", "Nf3 Nf6 Ng1 Ng8 ".repeat(20));
    let output = crate::command::new_command()
        .args(["check", "--text", &game])
        .env("COLUMNS", "60")
        .output()
        .unwrap();
    let report = String::from_utf8(output.stdout).unwrap();
    let source_line = report.lines().find(|line| line.starts_with(" 1 │")).unwrap();
    assert!(source_line.contains("Ke3") && source_line.chars().count() <= 60, "{report}");
}

#[test]
fn closed_stdout_does_not_hide_errors_from_the_exit_status() {
    let directory = tempfile::tempdir().unwrap();
    let text = format!("1. e4+ *\n{}1. e5 *\n", "[Round \"1\"]\n1. e4 *\n".repeat(20_000));
    let path = crate::write_file(&directory, "a.pgn", text);
    let mut command = crate::command::new_command();
    let output =
        command.arg("check").arg(path).stdout(crate::create_closed_pipe()).output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(1), vec![]));
}
