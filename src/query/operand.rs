//! The operands of tests.
//!
//! ```text
//! value    = number | string
//! position = placement side? | fen                    inside a string
//! moves    = (move-number? move)+                     inside a string; also with patterns
//! ```

use std::borrow::Cow;

use nom::branch::alt;
use nom::character::complete::char;
use nom::combinator::{all_consuming, cut, eof, opt, recognize, value, verify};
use nom::sequence::{delimited, preceded};
use nom::{Input as _, Parser};

use super::ast::{Operator, Query, Subject, Test, Value};
use super::comparison::get_value_kind;
use super::lexer::{
    QueryError, bare_token, describe_unexpected, parse_number, quote_token, require, space0,
    span_of, string,
};
use super::problem::Problem;
use crate::chess::{Color, Position};
use crate::combinator::{
    CustomProblem, Input, ParseResult, board, legal_move_with, move_number, move_pattern_with,
    spanned,
};
use crate::fen;
use crate::notation::MovePattern;
use crate::options::Options;
use crate::pgn::{Date, ValueKind};
use crate::text::{Span, Spanned, unescape};

/// Parses the right operand of a comparison, as the type that `subject` and `operator` call for.
pub fn comparison_value<'a>(
    subject: &Subject,
    operator: Operator,
    input: Input<'a>,
) -> ParseResult<'a, Spanned<Value>> {
    const EXPECTED: &str = "a number or a string";
    let literal = alt((string.map(|text| (text, true)), bare_token.map(|text| (text, false))));
    let (rest, Spanned { value: (text, is_quoted), span }) =
        require(EXPECTED, spanned(literal)).parse(input)?;
    let number = parse_number(&text).filter(|_| !is_quoted);
    let value = match (subject, number) {
        (Subject::Plies, Some(number)) if operator != Operator::Contains => {
            Ok(Value::Number(number))
        }
        (Subject::Plies, _) => Err(Problem::PliesOperand.locate(span)),
        (_, None) if !is_quoted => Err(suggest_quotes(describe_unexpected(text, EXPECTED), text)),
        (Subject::Tag(name), _)
            if get_value_kind(name) == ValueKind::Date && operator != Operator::Contains =>
        {
            let date = Date::parse(&text).filter(|_| !text.contains('?'));
            date.map(Value::Date).ok_or_else(|| Problem::Date(quote_token(text)).locate(span))
        }
        (_, Some(number)) if operator != Operator::Contains => Ok(Value::Number(number)),
        _ => Ok(Value::String(unescape(Cow::Borrowed(&text)).into_owned().into())),
    };
    Ok((rest, Spanned { value: value.map_err(|problem| problem.into_failure(input))?, span }))
}

/// Adds a fix that puts `text` in double quotes, in place of any other quotes.
fn suggest_quotes(problem: CustomProblem, text: Input<'_>) -> CustomProblem {
    match text.strip_prefix('=') {
        Some("") => problem.with_help("the equality operator is `=`").with_fix(span_of(text), ""),
        _ => {
            let unquoted = text.trim_matches(|character| "'‘’“”„".contains(character));
            let problem = problem.with_help("put a string in double quotes");
            problem.with_fix(span_of(text), &format!("\"{unquoted}\""))
        }
    }
}

/// Parses a string, all of whose text `parser` must consume. An error of `parser` is a failure.
pub fn quoted<'a, O>(
    expected: &'static str,
    parser: impl Parser<Input<'a>, Output = O, Error = QueryError<'a>>,
) -> impl Parser<Input<'a>, Output = O, Error = QueryError<'a>> {
    let content = delimited(space0, parser, end_of_string);
    require(expected, string).and_then(cut(content))
}

fn end_of_string(input: Input<'_>) -> ParseResult<'_, Input<'_>> {
    require("the end of the string", eof).parse(input)
}

/// Parses a placement with an optional side to move, or a whole FEN. The other fields of a FEN are
/// checked, but are not part of the test.
pub fn position_test(options: Options, input: Input<'_>) -> ParseResult<'_, Test> {
    let side = alt((value(Color::White, char('w')), value(Color::Black, char('b'))));
    let (rest, (board, turn)) =
        (spanned(board), opt(preceded(space0, spanned(side)))).parse(input)?;
    if !rest.trim().is_empty()
        && let Some(problem) = check_fen(options, input)
    {
        return Err(problem.into_failure(input));
    }
    Ok((rest.take_from(rest.len()), Test::Position(board, turn)))
}

/// Returns the first problem of `text` as a whole FEN.
fn check_fen(options: Options, text: Input<'_>) -> Option<CustomProblem> {
    let error = fen::parse_position_with(text.fragment(), options).into_result().err()?;
    let diagnostic = &error.diagnostics()[0];
    let offset = text.location_offset();
    let shift = |span: Span| Span::new(offset + span.start, offset + span.end);
    let cause = diagnostic.problem::<fen::Problem>()?.clone();
    let problem = CustomProblem::new(diagnostic.code(), shift(diagnostic.span()), cause);
    let problem = diagnostic.help().into_iter().fold(problem, CustomProblem::with_help);
    let fixes = diagnostic.fixes().iter();
    Some(fixes.fold(problem, |problem, fix| match fix.is_certain {
        true => problem.with_certain_fix(shift(fix.span), &fix.replacement),
        false => problem.with_fix(shift(fix.span), &fix.replacement),
    }))
}

/// Parses one or more moves that are legal from the standard starting position.
pub fn moves_test(options: Options, mut input: Input<'_>) -> ParseResult<'_, Test> {
    let (mut position, mut moves) = (Position::START, Vec::new());
    while moves.is_empty() || !input.is_empty() {
        let number = opt((move_number, space0));
        let (rest, mv) =
            delimited(number, spanned(legal_move_with(position, options)), space0).parse(input)?;
        position.play(mv.value).expect("`legal_move_with` returns a legal move");
        moves.push(mv);
        input = rest;
    }
    Ok((input, Test::Moves(moves.into())))
}

/// Parses one or more move patterns, each after an optional move number.
pub fn move_patterns(
    options: Options,
    mut input: Input<'_>,
) -> ParseResult<'_, Vec<Spanned<MovePattern>>> {
    const EXPECTED: &str = "a move such as `Bxh7+` or `N?5`";
    let mut patterns = Vec::new();
    while patterns.is_empty() || !input.is_empty() {
        let (rest, _) = opt((
            verify(recognize(move_number), |text: &Input<'_>| text.ends_with(['.', '…'])),
            space0,
        ))
        .parse(input)?;
        let (rest, token) = require(EXPECTED, bare_token).parse(rest)?;
        let Ok((_, pattern)) = all_consuming(move_pattern_with::<_, ()>(options)).parse(token)
        else {
            return Err(describe_unexpected(token, EXPECTED).into_failure(token));
        };
        if patterns.len() == Query::MAX_MOVE_PATTERN_COUNT {
            return Err(Problem::MoveCount(patterns.len())
                .locate(span_of(token))
                .into_failure(token));
        }
        patterns.push(span_of(token).with_value(pattern));
        (input, _) = space0(rest)?;
    }
    Ok((input, patterns))
}
