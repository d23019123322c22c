//! `fen`, `pieces`, `rotate`, `repaint` and `robot`.

use crate::command::Run;
use crate::{cases, generate_encoding_variants, run_with_stdin};

#[test]
fn examples_give_expected_output_in_each_encoding() {
    for [command, input, stdout] in cases::examples() {
        let expected = Run { code: 0, stdout, stderr: String::new() };
        for variant in generate_encoding_variants(&input).into_iter().chain([input.into_bytes()]) {
            assert_eq!(
                run_with_stdin(&command, &variant),
                expected,
                "{command} on {}",
                variant.escape_ascii()
            );
        }
    }
}

#[test]
fn show_flag_prints_one_optimal_solution() {
    assert_eq!(run_with_stdin("repaint --show", "RBRBB\nyrr").stdout, "1 RBBBB\n1 RRR\n");
    assert_eq!(run_with_stdin("robot --show", "w?n").stdout, "3 WWN\n");
}

#[test]
fn invalid_input_prints_diagnostics_and_no_results() {
    for (command, input) in [
        ("fen", "8/8/8/8/8/8/8/8\n8/8"),
        ("pieces", "e4 e9"),
        ("rotate", ""),
        ("repaint", "RY\nRG"),
        ("robot", "E\n\u{1}"),
    ] {
        let run = run_with_stdin(command, input);
        assert_eq!((run.code, &run.stdout[..]), (1, ""), "{command}");
        assert!(run.stderr.starts_with("stamma::"), "{}", run.stderr);
    }
}
