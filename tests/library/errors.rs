//! `Error` and `Diagnostic` as values in other programs.

use miette::{GraphicalReportHandler, GraphicalTheme, JSONReportHandler, NarratableReportHandler};
use stamma::diagnostic::Code;
use stamma::{Board, Error, Position, boxes, epd, robot};

#[test]
fn error_is_static_and_send() {
    let error: Error = String::from("7/8/8/8/8/8/8/x7").parse::<Board>().unwrap_err();
    let report = std::thread::spawn(move || miette::Report::new(error.with_name("study.fen")))
        .join()
        .unwrap();
    let mut text = String::new();
    GraphicalReportHandler::new_themed(GraphicalTheme::none())
        .render_report(&mut text, &*report)
        .unwrap();
    assert!(text.contains("study.fen:1:1") && text.contains("study.fen:1:15"), "{text}");
    assert_eq!(report.to_string(), "1:1: rank 8 has 7 squares; a rank has 8 (and 1 more)");
}

#[test]
fn location_counts_characters_and_line_ends() {
    let parsed = stamma::pgn::parse("\u{feff}1. e4\r\ne5\r2. Nf3\n{é♘} Ke9");
    assert_eq!(parsed.diagnostics[0].location().to_string(), "4:6");
}

#[test]
fn failed_board_assertion_draws_difference() {
    let mut position = Position::START;
    position.play(position.parse_move("e4").unwrap()).unwrap();
    let panic =
        std::panic::catch_unwind(|| stamma::assert_board_eq!(position, Board::START)).unwrap_err();
    let message = panic.downcast::<String>().unwrap();
    assert!(message.contains("the boards differ on e2, e4"), "{message}");
    assert!(
        message.contains("4  .  .  .  . (P) .  .  .      4  .  .  .  . (.) .  .  ."),
        "{message}"
    );
}

#[test]
fn json_handler_gives_source_offsets() {
    for padding in (0..400).step_by(7) {
        for prefix in ["", "RY\n\u{feff}\t", "RY\r\n"] {
            let source = format!("{prefix}{}B{}Y", "R".repeat(padding), "R".repeat(400 - padding));
            let diagnostic = &boxes::parse(&source).diagnostics[0];
            let mut json = String::new();
            JSONReportHandler::new().render_report(&mut json, diagnostic).unwrap();
            let json: serde_json::Value = serde_json::from_str(&json).unwrap();
            for (index, label) in diagnostic.labels().iter().enumerate() {
                let expected = serde_json::json!({"offset": label.span.start, "length": 1});
                assert_eq!(json["labels"][index]["span"], expected, "{source}");
            }
        }
    }
}

#[test]
fn primary_label_has_source_offset_on_decoded_lines() {
    for source in [
        &b"1. e4 {tr\xe8s \xe9l\xe9gant} e9"[..],
        b"1. e4 {\x01\x02} e9",
        b"[Event \"Cup\"]\n[Site \"N\xeemes\"]\n[Site \"Paris\"]\n*",
    ] {
        let diagnostic = &stamma::pgn::parse(source).diagnostics[0];
        let label = miette::Diagnostic::labels(diagnostic).unwrap().next().unwrap();
        assert_eq!(label.offset(), diagnostic.span().start, "{diagnostic:#}");
        let mut report = String::new();
        GraphicalReportHandler::new_themed(GraphicalTheme::none())
            .render_report(&mut report, diagnostic)
            .unwrap();
        assert_eq!(report.matches(&format!("-- {}", label.label().unwrap())).count(), 1);
    }
}

#[test]
fn narratable_handler_gives_source_location_of_snippet() {
    let narrate = |source: String| {
        let mut text = String::new();
        let diagnostic = &robot::parse(&source).diagnostics[0];
        NarratableReportHandler::new().render_report(&mut text, diagnostic).unwrap();
        text
    };
    let text = narrate("EN\nNNNX".into());
    assert!(text.contains("at line 2, column 1\n") && text.contains("line 2, column 4:"), "{text}");
    // The snippet starts with an ellipsis, and the label is at its column 82.
    let text = narrate("N".repeat(500) + "X");
    assert!(text.contains("at line 1, column 420\n") && text.contains("column 82:"), "{text}");
}

#[test]
fn narratable_handler_prints_each_label_once() {
    let mut diagnostics = stamma::pgn::parse("[Site \"A\"]\n[Site \"B\"]\n*").diagnostics;
    diagnostics.extend(boxes::min_repaints("4\nRYR").unwrap_err().diagnostics().to_vec());
    for distance in [0, 5, 100, 400] {
        diagnostics.extend(boxes::parse(&format!("RB{}Y", "R".repeat(distance))).diagnostics);
    }
    for diagnostic in diagnostics {
        assert!(diagnostic.labels().len() > 1, "{diagnostic:#}");
        for diagnostic in [diagnostic.clone(), diagnostic.with_snippet_width(12)] {
            let mut text = String::new();
            NarratableReportHandler::new().render_report(&mut text, &diagnostic).unwrap();
            assert_eq!(text.matches("    label ").count(), diagnostic.labels().len(), "{text}");
            for label in diagnostic.labels() {
                let prefix = format!("    label at line {},", label.location.line);
                let is_label =
                    |line: &str| line.starts_with(&prefix) && line.ends_with(&label.text);
                assert!(text.lines().any(is_label), "{text}");
            }
        }
    }
}

#[test]
fn cropped_snippet_fits_width_and_keeps_labels() {
    let handler = GraphicalReportHandler::new_themed(GraphicalTheme::none());
    for (width, distance) in [(0, 5), (12, 3), (30, 0), (30, 25), (60, 100), (200, 150)] {
        let source = format!("{}B{}Y{}", "R".repeat(90), "R".repeat(distance), "R".repeat(90));
        let diagnostic = boxes::parse(&source).diagnostics.remove(0).with_snippet_width(width);
        let mut text = String::new();
        handler.render_report(&mut text, &diagnostic).unwrap();
        for line in text.lines().filter_map(|line| line.strip_prefix(" 1 | ")) {
            assert!(line.chars().count() <= width.max(4), "{text}");
        }
        assert_eq!(text.matches("-- the second colour").count(), 1, "{text}");
        assert_eq!(text.matches("-- a third colour").count(), 1, "{text}");
    }
}

#[test]
#[cfg(feature = "reader")]
fn snippet_and_quote_use_encoding_of_record() {
    let source = b"4k3/8/8/8/8/8/8/4K3 w - - c0 \"\xcf\xe5\xf0\xe2\xe5\xed\xf1\xf2\xe2\xee \xd0\xee\xf1\xf1\xe8\xe8\"; \xdf\xed;";
    let report = format!("{:#}", epd::parse(source).diagnostics[0]);
    assert!(report.starts_with("`Ян` is not") && report.contains("Первенство России"), "{report}");
}

#[test]
fn explanations_name_no_flag_or_command() {
    for explanation in Code::ALL.iter().map(|code| code.explanation()) {
        assert!(!explanation.contains("`stamma "), "{explanation}");
        assert!(
            !explanation.split("`--").skip(1).any(|rest| rest.starts_with(char::is_alphabetic))
        );
    }
}

#[cfg(feature = "serde")]
#[test]
fn error_serializes_as_diagnostics() {
    let error = robot::max_distance("EU").unwrap_err();
    let expected = serde_json::json!([{
        "line": 1, "column": 2, "severity": "error", "code": "stamma::robot::letter",
        "message": "`U` is not a step", "help": error.diagnostics()[0].help(), "squares": [], "fen": null,
        "fixes": [{"line": 1, "column": 2, "length": 1, "replacement": "N", "certain": false}],
    }]);
    assert_eq!(serde_json::to_value(&error).unwrap(), expected);
}
