//! Games of other variants, among games of standard chess.

use crate::command::{Run, run};
use crate::run_with_stdin;

const STANDARD: &str = "[White \"S\"]\n\n1. f3 e5 2. g4 Qh4# 0-1\n\n";
const CRAZYHOUSE: &str = "[White \"C\"]\n[Variant \"Crazyhouse\"]\n\n\
    1.e4 d5 2. exd5 Qxd5 3. P@e4!? {[%clk 0:01:00]} (3. Nc3 @e3) 3... @d2+ *\n\n";
const ANTICHESS: &str = "[White \"A\"]\n[Variant \"Antichess\"]\n[FEN \"8/P7/8/8/8/8/8/7n w - - 0 1\"]\n\n1. a8=K *\n\n";

fn run_on_mixed_games(arguments: &str, operands: &[&str]) -> Run {
    let operands = Vec::from_iter(operands.iter().map(|operand| operand as _));
    let run = run(arguments, &operands, [CRAZYHOUSE, STANDARD, CRAZYHOUSE, ANTICHESS].concat());
    assert_eq!(run.code, 0, "{run:?}");
    assert_eq!(run.stderr.matches("note: ").count(), 1, "{run:?}");
    run
}

#[test]
fn check_gives_one_note_and_no_error() {
    let run = run_on_mixed_games("check", &[]);
    assert!(run.stderr.contains("3 games of other variants (Antichess, Crazyhouse)"), "{run:?}");
}

#[test]
fn syntax_is_still_checked() {
    for (variant, movetext) in [
        ("Standrad", "1. e4"),
        ("Atomic", "1. e4 N@f3"),
        ("Atomic", "1. a8=K"),
        ("Crazyhouse", "1. e4 K@f3"),
        ("Crazyhouse", "1. e4 P@e8"),
        ("Crazyhouse", "1. e4 N@f9"),
        ("King of the Hill", "1. e9"),
        ("Three-check", "1. e4 (1. d4"),
    ] {
        let run = run_with_stdin("check", format!("[Variant \"{variant}\"]\n\n{movetext} *\n"));
        assert!(run.code == 1 && run.stderr.contains(" 1 error"), "{variant} {movetext} {run:?}");
    }
}

#[test]
fn commands_that_write_games_copy_them() {
    for arguments in ["fmt", "fmt --strip comments", "dedupe", "fix --best"] {
        let output = run_on_mixed_games(arguments, &[]).stdout;
        assert_eq!(output.matches(CRAZYHOUSE.trim_end()).count(), 2, "{arguments}: {output}");
        assert!(output.contains(ANTICHESS.trim_end()), "{arguments}: {output}");
    }
}

#[test]
fn queries_match_only_what_needs_no_board() {
    for (query, expected) in [
        ("White = \"C\"", "2\n"),
        ("plies = 6", "2\n"),
        ("plies < 2", "1\n"),
        ("checkmate", "1\n"),
        ("not checkmate", "0\n"),
        ("not material KvK", "1\n"),
        ("moves \"1. e4\"", "0\n"),
        ("White = \"A\" or checkmate", "2\n"),
        ("not (White = \"C\" and checkmate)", "2\n"),
    ] {
        assert_eq!(run_on_mixed_games("filter --count", &[query]).stdout, expected, "{query}");
    }
}

#[test]
fn show_names_the_variant() {
    let run = run_with_stdin("show", CRAZYHOUSE);
    assert!(run.code != 0 && run.stderr.contains("`Crazyhouse`"), "{run:?}");
}
