//! The accept and reject cases.

use base64::prelude::*;
use serde_json::Value;

use crate::cases::json_lines;
use crate::command::Run;
use crate::run_with_stdin;

/// Returns each case of the JSON lines `source`, with its `--from` flag and its input.
fn load_cases(source: &str) -> impl Iterator<Item = (Value, String, Vec<u8>)> {
    json_lines(source).into_iter().map(|case| {
        let bytes = case["text"].as_str().map_or_else(
            || BASE64_STANDARD.decode(case["base64"].as_str().unwrap()).unwrap(),
            Vec::from,
        );
        let from = format!("--from {}", case["format"].as_str().unwrap());
        (case, from, bytes)
    })
}

fn load_notation_cases(expected: &str) -> impl Iterator<Item = (Value, String, Vec<u8>)> {
    load_cases(include_str!("../cases/notation.jsonl"))
        .filter(move |case| case.0["expect"] == expected)
}

fn to_strings(list: &Value) -> Vec<&str> {
    list.as_array().unwrap().iter().map(|item| item.as_str().unwrap()).collect()
}

#[test]
fn accepted_cases_give_their_final_positions_before_and_after_fmt() {
    let mut count = 0;
    for (case, from, text) in load_notation_cases("accept") {
        let formatted = run_with_stdin(&format!("fmt {from}"), &text).stdout;
        for text in [&text[..], formatted.as_bytes()] {
            let run = run_with_stdin(&format!("export --to fen {from}"), text);
            assert_eq!(
                (run.code, run.stdout.lines().collect()),
                (0, to_strings(&case["final_fens"])),
                "{}",
                case["id"]
            );
        }
        count += 1;
    }
    assert_eq!(count, 30);
}

#[test]
fn rejected_cases_report_location_squares_and_fix() {
    let mut count = 0;
    for (case, from, text) in load_notation_cases("reject") {
        let run = run_with_stdin(&format!("check --format json {from}"), text);
        let diagnostics = json_lines(&run.stdout);
        let error =
            diagnostics.iter().find(|diagnostic| diagnostic["severity"] == "error").unwrap();
        assert_eq!(
            (run.code, &error["line"], &error["column"]),
            (1, &case["line"], &case["column"]),
            "{case}"
        );
        for square in to_strings(&case["mentions"]) {
            assert!(error["message"].as_str().unwrap().contains(square), "{error}");
            assert!(to_strings(&error["squares"]).contains(&square), "{error}");
        }
        let fixes = to_strings(&case["fix"]);
        assert!(
            fixes.is_empty() || fixes.contains(&error["fixes"][0]["replacement"].as_str().unwrap()),
            "{error}"
        );
        count += 1;
    }
    assert_eq!(count, 30);
}

#[test]
fn reading_cases_export_their_rows_before_and_after_fmt() {
    let mut count = 0;
    for (case, from, text) in load_cases(include_str!("../cases/reading.jsonl")) {
        let id = &case["id"];
        let formatted = run_with_stdin(&format!("fmt {from}"), &text).stdout;
        for text in [&text[..], formatted.as_bytes()] {
            let run = run_with_stdin(&format!("export --to fen {from}"), text);
            let fens: Vec<_> = run.stdout.lines().collect();
            if run.code == 0 {
                assert_eq!(fens, to_strings(&case["final_fens"]), "{id}");
            } else {
                assert!(run.code == 1 && case["says"].is_string(), "{id}: {}", run.stderr);
                assert_eq!(case["exported_rows"], fens.len(), "{id}");
            }
        }
        for kept in case.get("fmt_keeps").map_or_default(to_strings) {
            assert!(formatted.contains(kept), "{id}: {formatted}");
        }
        count += 1;
    }
    assert!(count > 0);
}

fn find_report_case(id: &str) -> Value {
    let cases = json_lines(include_str!("../cases/reports.jsonl"));
    cases.into_iter().find(|case| case["id"] == id).unwrap()
}

fn run_report_case(case: &Value) -> Run {
    run_with_stdin(&to_strings(&case["args"]).join(" "), case["text"].as_str().unwrap())
}

#[test]
fn report_cases_give_their_final_positions_with_no_diagnostic() {
    for id in [
        "epd-label-resets-move-number",
        "result-joined-to-move",
        "triple-question-mark",
        "en-passant-in-parentheses",
        "epd-comment-line",
        "diagram-circle-for-empty",
        "diagram-blank-cells",
        "markdown-fence-without-result",
    ] {
        let case = find_report_case(id);
        let run = run_report_case(&case);
        assert_eq!(
            (run.code, run.stdout.lines().collect(), &*run.stderr),
            (0, to_strings(&case["final_fens"]), ""),
            "{id}"
        );
    }
}

#[test]
fn report_cases_give_one_error_that_names_the_cause() {
    for (id, cause) in [("markdown-bold-moves", "Markdown"), ("horde-fen-not-named", "Horde")] {
        let case = find_report_case(id);
        let arguments = to_strings(&case["args"]).join(" ") + " --format json";
        let run = run_with_stdin(&arguments, case["text"].as_str().unwrap());
        let diagnostics = json_lines(&run.stdout);
        assert_eq!((run.code, diagnostics.len()), (1, 1), "{id}");
        assert!(diagnostics[0]["message"].as_str().unwrap().contains(cause), "{id}");
    }
}

#[test]
fn best_moves_joined_by_comma_are_two_moves() {
    let text = find_report_case("epd-moves-joined-by-comma")["text"].as_str().unwrap().to_owned();
    let run = run_with_stdin("fmt --from epd", &text);
    assert_eq!((run.code, run.stdout, &*run.stderr), (0, text.replace(',', " "), ""));
}

#[test]
fn fmt_keeps_every_comment_line_in_order() {
    const FEN: &str = "4k3/8/8/8/8/8/8/4K3 w - - 0 1";
    const EPD: &str = "4k3/8/8/8/8/8/8/4K3 w - - id \"a\";";
    let mut rng = fastrand::Rng::with_seed(13);
    for (format, record) in [("fen", FEN), ("epd", EPD)].repeat(12) {
        let lines = [record, record, "# a", "% b; c", "; d", "// e", "8/8 w"];
        let lines: Vec<_> = (0..rng.usize(1..8)).map(|_| rng.choice(lines).unwrap()).collect();
        let text = lines.join(rng.choice(["\n", "\r\n"]).unwrap());
        let text = rng.choice(["", "\u{feff}"]).unwrap().to_owned() + &text;
        let run = run_with_stdin(&format!("fmt --from {format}"), &text);
        assert_eq!(run.stdout.lines().collect::<Vec<_>>(), lines, "{text:?}");
    }
}

#[test]
fn show_detects_epd_after_comment_lines() {
    let record = "4k3/8/8/8/8/8/8/4K3 b - - id \"a\";\n";
    let run = run_with_stdin("show", format!("# Endings\n{record}"));
    assert_eq!((run.code, run.stdout), (0, run_with_stdin("show", record).stdout));
}
