//! The accept and reject cases.

use base64::prelude::*;
use serde_json::Value;

use crate::cases::json_lines;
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
