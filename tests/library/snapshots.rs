//! One snapshot of the rendered report for each diagnostic code.
//!
//! After a deliberate change, run the test with `INSTA_UPDATE=always` and review the diff.

use miette::{GraphicalReportHandler, GraphicalTheme};
use stamma::combinator::{parse_complete, square};
use stamma::diagnostic::{Code, Diagnostic};
use stamma::nom::bytes::complete::tag;
use stamma::pgn::{Game, Games};
use stamma::{Error, Options, boxes, epd, fen, pgn, query, robot, rotation, san};

/// Returns the diagnostics of the example of `code`, or of an input that exceeds its limit.
fn parse_example(code: Code) -> Vec<Diagnostic> {
    let (command, source) = code.example();
    let list = |error: Option<Error>| error.map_or_default(|error| error.diagnostics().to_vec());
    let parse_games = |source: &str, options| {
        Games::new(source, options).flat_map(|game| game.diagnostics().to_vec()).collect()
    };
    let language = code.id().split("::").nth(1).unwrap();
    match (code, language, command) {
        (Code::LimitLength, ..) => parse_games("1. e4 {a comment}", Options::new().max_length(10)),
        (Code::LimitDepth, ..) => parse_games("1. e4 (1. d4 (1. c4))", Options::new().max_depth(1)),
        (Code::LimitTags, ..) => {
            pgn::parse(String::from_iter((0..1001).map(|index| format!("[A{index} \"\"]\n"))))
                .diagnostics
        }
        (Code::LimitOperands, ..) => {
            epd::parse("4k3/8/8/8/8/8/8/4K3 w - - pv".to_owned() + &" e4".repeat(100_000))
                .diagnostics
        }
        (Code::LimitProblems, ..) => robot::parse(&"X\n".repeat(1002)).diagnostics,
        (Code::QueryDepth, ..) => query::parse(&("not ".repeat(65) + "checkmate")).diagnostics,
        (Code::PgnGameCount, ..) => list(source.parse::<Game>().err()),
        (_, "syntax", _) => list(parse_complete((square, tag(" "), square), source).err()),
        (_, "query", _) => query::parse(source).diagnostics,
        (_, "boxes", _) => list(boxes::min_repaints(source).err()),
        (_, "robot", _) => list(robot::max_distance(source).err()),
        (_, "rotation", _) => rotation::parse(source).diagnostics,
        (_, "epd", _) => epd::parse(source).diagnostics,
        (_, "fen", Some("fen")) => fen::parse_boards(source).diagnostics,
        (_, "fen", _) => fen::parse_position(source).diagnostics,
        (_, _, Some("pieces")) => san::parse(source).diagnostics,
        _ => pgn::parse(source).diagnostics,
    }
}

#[test]
fn reports_match_snapshots() {
    let handler = GraphicalReportHandler::new_themed(GraphicalTheme::unicode_nocolor())
        .with_wrap_lines(false)
        .with_links(false);
    let mut unreported_codes = Vec::new();
    for &code in Code::ALL {
        let mut diagnostics = parse_example(code).into_iter();
        let Some(diagnostic) = diagnostics.find(|diagnostic| diagnostic.code() == code) else {
            unreported_codes.push(code);
            continue;
        };
        let mut report = String::new();
        handler.render_report(&mut report, &diagnostic.with_name("input")).unwrap();
        insta::with_settings!({ prepend_module_to_snapshot => false, omit_expression => true }, {
            insta::assert_snapshot!(code.id().trim_prefix("stamma::").replace("::", "-"), report);
        });
    }
    assert_eq!(unreported_codes, [], "the examples of these codes do not report them");
}
