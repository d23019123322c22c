//! The grammar of a rotation.
//!
//! ```text
//! input     = size command+          with any whitespace or commas between
//! command   = direction quarters
//! direction = "C" | "A"
//! quarters  = ("+" | dash)? digit+
//! ```

use nom::branch::alt;
use nom::combinator::{consumed, not, opt, peek, recognize, value};
use nom::sequence::{preceded, separated_pair, terminated};
use nom::{IResult, Parser};

use super::ast::{Command, Direction, Rotation, Turn};
use super::problem::Problem;
use crate::diagnostic::{DiagnosticSink, Parsed, Quote, Severity};
use crate::options::Options;
use crate::syntax::primitives::{
    Text, dash, literal, map_byte, satisfy_char, saturating_u64, take_bytes_while1,
    take_chars_while0, take_chars_while1,
};
use crate::syntax::{ByteResult, Expectation, GrammarError, check_length, expect, span_in};
use crate::text::{Spanned, is_whitespace};

/// Parses a size and its commands. A command with an error is omitted, and without a valid size
/// there is no value.
///
/// ```
/// let parsed = stamma::rotation::parse("4\nA 5\nX 1\nc-2");
/// assert_eq!(parsed.value.unwrap().commands().len(), 2);
/// assert_eq!(parsed.diagnostics[0].to_string(), "`X` is not a direction");
/// ```
pub fn parse(source: impl AsRef<[u8]>) -> Parsed<Option<Rotation>> {
    parse_with(source, Options::WITH_ADVICE)
}

/// Parses a rotation as [`parse`] does. The length limit of `options` applies to the whole text.
///
/// ```
/// let options = stamma::Options::new().max_length(4);
/// assert!(stamma::rotation::parse_with("4 A 5", options).has_errors());
/// ```
pub fn parse_with(source: impl AsRef<[u8]>, options: Options) -> Parsed<Option<Rotation>> {
    let mut commands = Vec::new();
    let Parsed { value: size, diagnostics } =
        visit(source.as_ref(), options, |command| commands.push(command));
    let turns =
        commands.iter().map(|command| command.span.with_value(command.value.turn())).collect();
    let value = size.map(|size| Rotation { size, commands: commands.into(), turns });
    Parsed { value, diagnostics }
}

/// Passes each command to `visitor`, and returns the size.
pub(super) fn visit(
    source: &[u8],
    options: Options,
    visitor: impl FnMut(Spanned<Command>),
) -> Parsed<Option<Spanned<u8>>> {
    let mut sink = DiagnosticSink::default();
    let size = check_length(span_in(source, source), options, &mut sink)
        .then(|| rotation(source, &mut sink, visitor).ok()?.1)
        .flatten();
    sink.into_parsed(source, size)
}

fn rotation<'a>(
    source: &'a [u8],
    sink: &mut DiagnosticSink,
    mut visitor: impl FnMut(Spanned<Command>),
) -> ByteResult<'a, Option<Spanned<u8>>> {
    let (start, _) = separator0(source)?;
    let (after_size, size) = size(source, start, sink)?;
    let (mut input, _) = separator0(after_size)?;
    if input.is_empty() && !start.is_empty() {
        sink.report(span_in(source, &after_size[..0]), Problem::NoCommand);
    }
    while !input.is_empty() {
        let rest = match terminated(consumed(command), number_end).parse(input) {
            Ok((rest, (text, command))) => {
                visitor(span_in(source, text).with_value(command));
                rest
            }
            Err(_) => invalid_command(source, input, sink)?.0,
        };
        (input, _) = separator0(rest)?;
    }
    Ok((input, size))
}

/// Parses a command: `C` for clockwise or `A` for anticlockwise, then a number of quarter turns,
/// which may be negative and of any length.
///
/// # Errors
/// Returns `Err::Error` if the direction or the number is missing.
///
/// ```
/// use stamma::combinator::{parse_complete, rotation_command};
/// use stamma::rotation::Turn;
///
/// assert_eq!(parse_complete(rotation_command, "A 5")?, Turn::anticlockwise(1));
/// let error = parse_complete(rotation_command, "left 1").unwrap_err();
/// assert_eq!(error.to_string(), "1:1: `left` is not a direction");
/// # Ok::<(), stamma::Error>(())
/// ```
pub fn rotation_command<I: Text, E: GrammarError<I>>(input: I) -> IResult<I, Turn, E> {
    command.map(Command::turn).parse(input)
}

fn command<I: Text, E: GrammarError<I>>(input: I) -> IResult<I, Command, E> {
    const COMMAND: &Expectation = &Expectation::with_diagnosis("a rotation command", diagnose);
    expect(COMMAND, separated_pair(direction::<I, E>, separator0, quarters))
        .map(|(direction, (sign, digits))| Command::from_digits(direction, sign, digits.as_bytes()))
        .parse(input)
}

fn direction<I: Text, E: GrammarError<I>>(input: I) -> IResult<I, Direction, E> {
    terminated(map_byte(Direction::from_letter), not(satisfy_char(char::is_alphabetic)))
        .parse(input)
}

/// Returns the sign, as 1 or -1, and the digits.
fn quarters<I: Text, E: GrammarError<I>>(input: I) -> IResult<I, (i64, I), E> {
    let sign = alt((value(-1, dash), value(1, opt(literal("+")))));
    (sign, take_bytes_while1(|byte| byte.is_ascii_digit())).parse(input)
}

fn is_separator(character: char) -> bool {
    is_whitespace(character) || character == ','
}

fn separator0<I: Text, E: GrammarError<I>>(input: I) -> IResult<I, I, E> {
    take_chars_while0(is_separator).parse(input)
}

/// Parses everything up to the next separator, which may be nothing.
fn token0(input: &[u8]) -> ByteResult<'_, &[u8]> {
    take_chars_while0(|character| !is_separator(character)).parse(input)
}

/// Matches before a separator, a direction or the end, so that `1.5` does not parse as 1.
fn number_end(input: &[u8]) -> ByteResult<'_, ()> {
    not((not(direction), satisfy_char(|character| !is_separator(character)))).parse(input)
}

/// Parses the size, or reports and skips the invalid token at its offset.
fn size<'a>(
    source: &[u8],
    input: &'a [u8],
    sink: &mut DiagnosticSink,
) -> ByteResult<'a, Option<Spanned<u8>>> {
    let number = terminated(consumed(saturating_u64), number_end);
    let invalid = alt((recognize(peek(direction)), token0));
    let (rest, (text, size)) = alt((number, invalid.map(|text| (text, 0)))).parse(input)?;
    let span = span_in(source, text);
    if Rotation::allows_size(size) {
        return Ok((rest, Some(span.with_value(size as u8))));
    }
    sink.report(
        span,
        if text.is_empty() { Problem::NoSize } else { Problem::Size(Quote::new(text)) },
    );
    Ok((rest, None))
}

fn diagnose(source: &[u8], offset: usize, sink: &mut DiagnosticSink) {
    let input = &source[offset..];
    if satisfy_char::<_, ()>(|first| !is_separator(first)).parse(input).is_ok() {
        _ = invalid_command(source, input, sink);
    }
}

/// Reports and skips the text at `input`, which is not a command.
fn invalid_command<'a>(
    source: &[u8],
    input: &'a [u8],
    sink: &mut DiagnosticSink,
) -> ByteResult<'a, ()> {
    let Ok((input, (letter, _))) =
        terminated(consumed(direction::<_, ()>), separator0).parse(input)
    else {
        return invalid_direction(source, input, sink);
    };
    if input.is_empty() || direction::<_, ()>(input).is_ok() {
        sink.report(span_in(source, letter), Problem::NoQuarters);
        return Ok((input, ()));
    }
    let (rest, text) = token0(input)?;
    sink.report(span_in(source, text), Problem::Quarters(Quote::new(text)));
    Ok((rest, ()))
}

fn invalid_direction<'a>(
    source: &[u8],
    input: &'a [u8],
    sink: &mut DiagnosticSink,
) -> ByteResult<'a, ()> {
    let (rest, text) = alt((take_chars_while1(char::is_alphabetic), token0)).parse(input)?;
    let span = span_in(source, text);
    if !sink.suppress_if_full(Severity::Error, span) {
        let builder = sink.report(span, Problem::Direction(Quote::new(text)));
        match text.to_ascii_lowercase().as_slice() {
            b"cw" | b"clockwise" => builder.add_fix("C").set_fix_certain(true),
            b"ccw" | b"acw" | b"anticlockwise" | b"counterclockwise" => {
                builder.add_fix("A").set_fix_certain(true)
            }
            b"r" | b"right" => builder.add_fix("C"),
            b"l" | b"left" => builder.add_fix("A"),
            _ => builder.describe_homoglyph(text, |latin| "ACac".contains(latin)),
        };
    }
    // A number after the direction belongs to the same error.
    opt(preceded(separator0, (quarters, number_end))).map(drop).parse(rest)
}
