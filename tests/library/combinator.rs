//! The public parsers, as parts of other grammars.

mod sequences;

use stamma::combinator::{
    self, Collector, CustomProblem, GrammarError, Input, ParseError, ParseResult, Rejection, Text,
    parse_complete, recover, spanned,
};
use stamma::diagnostic::Code;
use stamma::nom::branch::alt;
use stamma::nom::bytes::complete::{is_not, tag, take};
use stamma::nom::character::complete::{digit1, space1};
use stamma::nom::combinator::{cut, map_parser, opt, recognize, value};
use stamma::nom::error::{ErrorKind, FromExternalError, context};
use stamma::nom::multi::{many0, separated_list1};
use stamma::nom::sequence::preceded;
use stamma::nom::{self, Err, IResult, Parser};
use stamma::{Language, Options, Position, Span, Square, explain, fen};

const KINGS: &str = "4k3/8/8/8/8/8/8/4K3";

/// For each public parser, a text that it accepts.
const SAMPLES: [&str; 14] = [
    "e4",
    "♞",
    "4P3",
    KINGS,
    "4k3/8/8/8/8/8/8/4K3 w - - 0 1",
    "Nxf7+",
    "g1f3",
    "12...",
    "!?",
    "{é}",
    "½-½",
    "[Event \"é\"]",
    "A –5",
    "?",
];

/// Runs the parser for `SAMPLES[index]`, and returns the length of the remaining input.
fn run_parser<I: Text, E: GrammarError<I>>(index: usize, input: I) -> Option<usize> {
    let result: IResult<I, (), E> = match index {
        0 => value((), combinator::square).parse(input),
        1 => value((), combinator::piece).parse(input),
        2 => value((), combinator::fen_row).parse(input),
        3 => value((), combinator::board).parse(input),
        4 => value((), combinator::position).parse(input),
        5 => value((), combinator::san).parse(input),
        6 => value((), combinator::legal_move(Position::START)).parse(input),
        7 => value((), combinator::move_number).parse(input),
        8 => value((), combinator::glyph).parse(input),
        9 => value((), combinator::comment).parse(input),
        10 => value((), combinator::outcome).parse(input),
        11 => value((), combinator::tag_pair).parse(input),
        12 => value((), combinator::rotation_command).parse(input),
        _ => value((), combinator::robot_step).parse(input),
    };
    assert!(!matches!(result, Err(Err::Incomplete(_))), "{}", SAMPLES[index]);
    result.ok().map(|(rest, ())| rest.input_len())
}

/// Runs a parser on every input type, and checks that they agree.
fn run_on_all_inputs(index: usize, source: &str) -> Option<usize> {
    let expected = run_parser::<_, ()>(index, source.as_bytes());
    assert_eq!(run_parser::<_, nom::error::Error<_>>(index, source), expected, "{source}");
    assert_eq!(run_parser::<_, ParseError<_>>(index, Input::new(source)), expected, "{source}");
    expected
}

#[test]
fn parsers_consume_only_their_own_text() {
    for (index, sample) in SAMPLES.into_iter().enumerate() {
        for rest in [
            "",
            " moves e2e4",
            ",",
            ", e4",
            ":",
            ": e4",
            "'",
            ")",
            "]",
            "\"",
            ";",
            "\nw",
            " ",
            " é",
        ] {
            let source = format!("{sample}{rest}");
            assert_eq!(run_on_all_inputs(index, &source), Some(rest.len()), "{source}");
        }
        assert_eq!(run_on_all_inputs(index, ""), None);
    }
}

#[test]
fn input_types_agree_on_mutated_text() {
    let characters: Vec<char> =
        SAMPLES.concat().chars().chain("\u{212a}\u{a0}\\_[\n".chars()).collect();
    let mut rng = fastrand::Rng::with_seed(31);
    for (index, sample) in SAMPLES.into_iter().enumerate().cycle().take(5000) {
        let mut source: Vec<char> = sample.chars().collect();
        let offset = rng.usize(..source.len());
        source.splice(offset..offset + rng.usize(..2), rng.choice(&characters).copied());
        run_on_all_inputs(index, &String::from_iter(source));
    }
}

#[test]
fn position_stops_after_its_last_field() {
    for fields in ["", " b", " w -", " w - -", " w - - 3", " w - - 3 9", "_w_-_-_3_9"] {
        for rest in [" moves e1e2", " go", ", 5"] {
            let source = format!("{KINGS}{fields}{rest}");
            let expected = format!("{KINGS}{fields}").parse::<Position>().unwrap();
            assert_eq!(combinator::position::<_, ()>(&source[..]), Ok((rest, expected)));
        }
    }
}

#[test]
fn position_leaves_move_numbers_and_results() {
    let moves = [" 24. Kd2", " 24.Kd2", " 24... Kd7", " 24. ... Kd7", " 24… ♚d7", " 24.\nO-O"];
    let results = [" 1-0", " 1–0", " 1/2-1/2"];
    let after_four_fields = [" 24.", " 24. {comment}", " 1:0", " 0 - 1", " 0.5-0.5"];
    let after_last_field = [".", ". White wins", "...", ": e4", ":0", &format!(".\n{KINGS}")];
    let mut cases = Vec::new();
    for fields in ["", " w", " w -", " w - -", " w - - 3", " w - - 3 9"] {
        cases.extend(moves.iter().chain(&results).map(|rest| (fields, *rest)));
    }
    cases.extend(after_four_fields.map(|rest| (" w - -", rest)));
    cases.extend(after_last_field.map(|rest| (" w - - 3 9", rest)));
    cases.push((" w -", " Kd2 24. Kd7"));
    for (fields, rest) in cases {
        let source = format!("{KINGS}{fields}{rest}");
        let expected = format!("{KINGS}{fields}");
        let (actual_rest, position) = combinator::position::<_, ()>(&source[..]).expect(&source);
        let expected = expected.parse::<Position>().unwrap().to_string();
        assert_eq!((actual_rest, position.to_string()), (rest, expected), "{source}");
    }
}

#[test]
fn move_number_rejects_every_result() {
    for source in ["1-0", "0–1", "1:0", "1 - 0", "1/2-1/2", "0.5-0.5"] {
        assert_eq!(combinator::move_number::<_, ()>(source), Err(Err::Error(())), "{source}");
    }
}

#[test]
fn truncated_text_is_never_incomplete() {
    for (index, sample) in SAMPLES.into_iter().enumerate() {
        for length in 0..sample.len() {
            let rest_length = run_parser::<_, ()>(index, &sample.as_bytes()[..length]);
            assert!(rest_length.is_none_or(|rest_length| rest_length < length), "{sample}");
        }
    }
}

#[test]
fn spanned_forwards_mode_of_caller() {
    let digits = || spanned(nom::character::digit1());
    assert_eq!(parse_complete(digits(), "12").unwrap().span, Span::new(0, 2));
    assert_eq!(*parse_complete(recognize(digits()), "12").unwrap(), "12");
    assert!(matches!(digits().parse(Input::new("12")), Err(Err::Incomplete(_))));

    let collector = Collector::new("12");
    let output = collector.parse(recover(&collector, digits(), is_not(" "))).flatten();
    assert_eq!(output.unwrap().span, Span::new(0, 2));
}

#[test]
fn context_keeps_diagnosis() {
    fn check<'a>(parser: fn(Input<'a>) -> ParseResult<'a, ()>, [invalid, unrelated]: [&'a str; 2]) {
        let expected = parse_complete(parser, invalid).unwrap_err().to_string();
        assert!(!expected.contains("expected"), "{expected}");
        let nested = || {
            let alternatives = alt((combinator::square.map(drop), context("inner", parser)));
            context("an operand", cut(alternatives))
        };
        assert_eq!(parse_complete(nested(), invalid).unwrap_err().to_string(), expected);
        let message = parse_complete(nested(), unrelated).unwrap_err().to_string();
        assert!(message.starts_with("1:1: expected an operand, found"), "{message}");
    }
    check(|input| value((), combinator::board).parse(input), ["8/8/8/4P4/8/8/8/8", "x"]);
    check(|input| value((), combinator::position).parse(input), ["8/8/8/4P4/8/8/8/8 w", "x"]);
    check(|input| value((), combinator::fen_row).parse(input), ["4P4", "!"]);
    check(|input| value((), combinator::san).parse(input), ["Sf3", "resign"]);
    check(|input| value((), combinator::rotation_command).parse(input), ["left 1", ""]);
}

#[test]
fn malformed_move_is_not_hidden() {
    let german = Options::new().language(Language::German);
    for (source, options, expected) in [
        ("e9", Options::new(), "there is no rank 9"),
        ("e2e9", Options::new(), "there is no rank 9"),
        ("Nxf10+ e5", Options::new(), "there is no rank 10"),
        ("♘f0", Options::new(), "there is no rank 0"),
        ("i4\"", Options::new(), "there is no i-file"),
        ("Sf9.", german, "there is no rank 9"),
        ("\u{435}4", Options::new(), "Cyrillic"),
    ] {
        let legal_move = || combinator::legal_move_with(Position::START, options);
        for error in [
            parse_complete(opt(legal_move()), source).unwrap_err(),
            parse_complete(many0(legal_move()), source).unwrap_err(),
            parse_complete(opt(combinator::san_with(options)), source).unwrap_err(),
        ] {
            assert!(error.to_string().contains(expected), "{error}");
        }
    }
}

#[test]
fn move_parsers_backtrack_on_text_of_other_branches() {
    let fen = "k7/8/8/8/8/8/8/K7";
    for source in ["resign", "1-0", "12.", "??", "N@f3", "Sf3", "P-K4", "A5", "v2_name", fen] {
        let legal_move = combinator::legal_move::<_, ()>(Position::START);
        assert_eq!(opt(legal_move).parse(source), Ok((source, None)));
        assert_eq!(opt(combinator::san::<_, ()>).parse(source), Ok((source, None)));
    }
}

#[test]
fn errors_under_map_parser_are_ranked_by_offset() {
    let square = combinator::square;
    let prefix = || map_parser(take(1usize), combinator::piece).map(drop);
    let squares = || (square, square).map(drop);
    let expected = "1:3: expected a square, found `e9`";
    for error in [
        parse_complete(alt((prefix(), squares())), "e2e9").unwrap_err(),
        parse_complete(alt((squares(), prefix())), "e2e9").unwrap_err(),
    ] {
        assert_eq!(error.to_string(), expected);
    }
    let error = parse_complete(context("an operand", prefix()), "x, y").unwrap_err();
    assert_eq!(error.to_string(), "1:1: expected an operand, found `x`");
    let parser = alt((prefix(), combinator::board.map(drop)));
    let error = parse_complete(parser, "8/8/8/4P4/8/8/8/8").unwrap_err();
    assert_eq!(error.to_string(), "1:7: rank 5 has 9 squares; a rank has 8");
}

#[test]
fn position_distinguishes_invalid_text_from_illegal_chess() {
    let parse = combinator::position::<_, ()>;
    for source in ["startpos", "1/2-1/2", "4k3/8/8/8/8/8/8/4K4 w", "4k3/8/8/8/8/8/8/4K3 x - - 0 1"]
    {
        assert_eq!(parse(source), Err(Err::Error(())), "{source}");
    }
    for source in ["8/8/8/8/8/8/8/4K3 w", "4k3/8/8/8/8/8/8/4K3 w K - 0 1"] {
        assert_eq!(parse(source), Err(Err::Failure(())), "{source}");
    }
}

#[test]
fn embedded_fen_has_usual_diagnostics() {
    for fen in
        ["4k3/8/9/8/8/7/8/4K3 w - - 0 1", "4k3/8/8/8/8/8/8/4K3 w - e4 0 1", "4k3/8/8/8/8/8/8/K3K3"]
    {
        let source = format!("é\n> {fen}");
        let error =
            parse_complete(preceded(tag("é\n> "), combinator::position), &source).unwrap_err();
        let expected = fen::parse_position(fen).diagnostics;
        assert_eq!(error.diagnostics().len(), expected.len());
        for (actual, expected) in error.diagnostics().iter().zip(expected) {
            assert_eq!(actual.to_string(), expected.to_string());
            assert_eq!(source[actual.span().range()], fen[expected.span().range()]);
            assert_eq!(actual.location().column, expected.location().column + 2);
        }
    }
}

fn uci_command(input: Input<'_>) -> ParseResult<'_, Position> {
    let (input, mut position) =
        preceded(tag("position fen "), combinator::position).parse(input)?;
    let (mut input, _) = tag(" moves").parse(input)?;
    loop {
        let (rest, mv) = opt(preceded(space1, combinator::legal_move(position))).parse(input)?;
        let Some(mv) = mv else { return Ok((rest, position)) };
        position.play(mv).expect("legal_move returns a legal move");
        input = rest;
    }
}

#[test]
fn illegal_move_is_located_in_enclosing_source() {
    let source = "position fen 4k3/8/8/8/8/8/8/4K1N1 w - - 0 1 moves g1f3 e8e7 f3f5";
    let error = parse_complete(uci_command, source).unwrap_err();
    assert!(
        error.to_string().starts_with("1:62: 2. f3f5 is illegal: the knight on f3 cannot reach f5")
    );
    let diagnostic = &error.diagnostics()[0];
    assert!(diagnostic.problem::<explain::Illegal>().is_some() && diagnostic.position().is_some());
    assert_eq!(&source[diagnostic.fixes()[0].span.range()], "f3f5");
}

#[test]
fn alternative_that_parsed_furthest_is_reported() {
    let squares = || (combinator::square, combinator::square).map(drop);
    let format_error = |source| {
        let parser = alt((squares(), tag("none").map(drop), combinator::board.map(drop)));
        parse_complete(parser, source).unwrap_err().to_string()
    };
    assert_eq!(format_error("e2e9"), "1:3: expected a square, found `e9`");
    assert_eq!(format_error("e2"), "1:3: expected a square, found end of input");
    assert_eq!(
        format_error("8/8/9/8/8/8/8/8"),
        "1:5: `9` is not a piece or a count of empty squares"
    );
    assert_eq!(format_error("?"), "1:1: expected a square or a FEN placement, found `?`");
}

#[test]
fn context_and_external_errors_keep_their_text() {
    let depth = || context("a depth", digit1).map_res(|digits: Input<'_>| digits.parse::<u8>());
    let format_error = |source| parse_complete(depth(), source).unwrap_err().to_string();
    assert_eq!(format_error("x"), "1:1: expected a depth, found `x`");
    assert_eq!(format_error("300"), "1:1: number too large to fit in target type");
}

#[test]
fn user_error_type_receives_rejection() {
    #[derive(Debug, PartialEq)]
    struct Message(String);
    impl<I> nom::error::ParseError<I> for Message {
        fn from_error_kind(_: I, kind: ErrorKind) -> Self {
            Self(kind.description().into())
        }
        fn append(_: I, _: ErrorKind, other: Self) -> Self {
            other
        }
    }
    impl<I> FromExternalError<I, Rejection> for Message {
        fn from_external_error(_: I, _: ErrorKind, rejection: Rejection) -> Self {
            Self(rejection.to_string())
        }
    }
    let result = combinator::position("8/8/8/8/8/8/8/4K3");
    assert_eq!(result, Err(Err::Failure(Message("Black has no king".into()))));
}

#[test]
fn recovery_reports_own_and_built_in_problems_in_source_order() {
    let source = "a1 z9 a1 \x1b";
    let collector = Collector::new(source);
    let square = recover(&collector, spanned(combinator::square), is_not(" "));
    let squares: Vec<_> = collector.parse(separated_list1(space1, square)).unwrap();
    let [first, second] = [squares[0].unwrap(), squares[2].unwrap()];
    collector.report(
        CustomProblem::new(Code::Custom("path::repeated"), second.span, second.value)
            .with_label("again\x1b")
            .with_secondary_label(first.span, "first here")
            .with_help("visit each square once")
            .with_fix(second.span, "a2"),
    );
    let error = collector.finish(()).into_result().unwrap_err();
    let codes = error.diagnostics().iter().map(|diagnostic| diagnostic.code().id());
    assert!(codes.eq([
        "stamma::syntax::unexpected",
        "path::repeated",
        "stamma::syntax::unexpected"
    ]));
    let repeated = &error.diagnostics()[1];
    assert_eq!((repeated.problem(), repeated.labels().len()), (Some(&Square::A1), 2));
    assert_eq!(repeated.help(), Some("visit each square once"));
    assert_eq!(repeated.fixes()[0].span, second.span);
    assert!(!format!("{error:#}").contains('\x1b'));
}

#[test]
fn custom_problem_with_invalid_span_still_renders() {
    for (start, end) in [(1, 2), (2, 1), (0, 99), (99, 100), (usize::MAX, usize::MAX)] {
        let collector = Collector::new("é♞");
        let span = Span::new(start, end);
        collector.report(CustomProblem::new(Code::Custom("test"), span, "bad").with_fix(span, "x"));
        let error = collector.finish(()).into_result().unwrap_err();
        assert!(format!("{error:#}").contains("^"));
        assert!(format!("{:?}", miette::Report::new(error)).contains("here"));
    }
}
