//! ```text
//! input  = script*                 one on each line
//! script = (step | space)+
//! step   = "E" | "W" | "N" | "S" | "?"
//! ```

use nom::branch::alt;
use nom::combinator::{all_consuming, iterator, value};
use nom::{IResult, Parser};

use super::ast::{Script, Step};
use super::problem::Problem;
use crate::diagnostic::{Diagnostic, DiagnosticSink, Parsed, Quote, Severity};
use crate::options::Options;
use crate::syntax::primitives::{Text, map_byte, parse_all, take_bytes_while1};
use crate::syntax::{
    ByteResult, Expectation, GrammarError, check_length, expect, letter_line, nonempty_line,
    span_in,
};
use crate::text::{Span, Spanned};

/// Parses one script from each line. A line with an error yields none.
///
/// ```
/// let parsed = stamma::robot::parse("EN?\nEXN\nWW");
/// assert_eq!((parsed.value.len(), parsed.diagnostics.len()), (2, 1));
/// ```
pub fn parse<T: AsRef<[u8]> + ?Sized>(source: &T) -> Parsed<Vec<Spanned<Script<'_>>>> {
    parse_with(source, Options::WITH_ADVICE)
}

/// Parses scripts as [`parse`] does, with the line length limit of `options`.
///
/// ```
/// let parsed = stamma::robot::parse_with("EN\nEN?", stamma::Options::new().max_length(2));
/// assert_eq!((parsed.value.len(), parsed.diagnostics.len()), (1, 1));
/// ```
pub fn parse_with<T: AsRef<[u8]> + ?Sized>(
    source: &T,
    options: Options,
) -> Parsed<Vec<Spanned<Script<'_>>>> {
    let mut value = Vec::new();
    let diagnostics = visit_with(source, options, |script| value.push(script));
    Parsed { value, diagnostics }
}

/// Parses scripts as [`parse`] does, but passes each to `visitor` and stores none.
///
/// ```
/// let mut total = 0;
/// let problems = stamma::robot::visit("EE\nN?", |script| total += script.value.max_distance());
/// assert_eq!((total, problems.len()), (4, 0));
/// ```
pub fn visit<'a, T: AsRef<[u8]> + ?Sized>(
    source: &'a T,
    visitor: impl FnMut(Spanned<Script<'a>>),
) -> Vec<Diagnostic> {
    visit_with(source, Options::WITH_ADVICE, visitor)
}

/// Parses scripts as [`visit`] does, with the line length limit of `options`.
///
/// ```
/// let options = stamma::Options::new().max_length(2);
/// assert_eq!(stamma::robot::visit_with("EN\nEN?", options, drop).len(), 1);
/// ```
pub fn visit_with<'a, T: AsRef<[u8]> + ?Sized>(
    source: &'a T,
    options: Options,
    visitor: impl FnMut(Spanned<Script<'a>>),
) -> Vec<Diagnostic> {
    let (source, mut sink) = (source.as_ref(), DiagnosticSink::default());
    scripts(source, options, &mut sink, visitor);
    sink.into_parsed(source, ()).diagnostics
}

/// Passes each valid script of `source` to `visitor`, and reports the others.
pub(super) fn scripts<'a>(
    source: &'a [u8],
    options: Options,
    sink: &mut DiagnosticSink,
    mut visitor: impl FnMut(Spanned<Script<'a>>),
) {
    for text in iterator(source, nonempty_line) {
        let span = span_in(source, text);
        if !check_length(span, options, sink) {
            continue;
        }
        let general =
            letter_line(robot_step, |text| report_invalid_steps(span_in(source, text), text, sink));
        if parse_all(alt((value(true, script_fast), general)), text) == Some(true) {
            visitor(span.with_value(Script { text }));
        }
    }
}

/// Parses one step of a robot: `E`, `W`, `N` or `S` in either case, or `?` for a lost letter.
///
/// # Errors
/// Returns `Err::Error` if the input starts with any other character.
///
/// ```
/// use stamma::combinator::{parse_complete, robot_step};
///
/// assert_eq!(parse_complete(robot_step, "n")?, stamma::robot::Step::North);
/// let error = parse_complete(robot_step, "U").unwrap_err();
/// assert_eq!(error.to_string(), "1:1: expected a step, found `U`");
/// # Ok::<(), stamma::Error>(())
/// ```
#[inline]
pub fn robot_step<I: Text, E: GrammarError<I>>(input: I) -> IResult<I, Step, E> {
    const STEP: &Expectation = &Expectation::new("a step");
    expect(STEP, map_byte(|letter| Step::from_letter(letter.into()))).parse(input)
}

/// Parses a whole line of steps and ASCII spaces, a block at a time.
#[inline]
fn script_fast(input: &[u8]) -> ByteResult<'_, &[u8]> {
    let is_step_or_space = |byte: u8| {
        let letter = byte | 0x20;
        let is_letter = (letter == b'e') | (letter == b'w') | (letter == b'n') | (letter == b's');
        is_letter | (byte == b'?') | (byte == b' ')
    };
    all_consuming(take_bytes_while1(is_step_or_space)).parse(input)
}

fn report_invalid_steps(span: Span, text: &[u8], sink: &mut DiagnosticSink) {
    if sink.suppress_if_full(Severity::Error, span) {
        return;
    }
    let builder = sink.report(span, Problem::Letter(Quote::new(text)));
    // Other notations use up, down, left and right.
    match text.to_ascii_uppercase().as_slice() {
        b"U" => builder.add_fix("N"),
        b"D" => builder.add_fix("S"),
        b"L" => builder.add_fix("W"),
        b"R" => builder.add_fix("E"),
        b"," => builder.add_fix(""),
        _ => builder.describe_homoglyph(text, |latin| Step::from_letter(latin).is_some()),
    };
}

#[test]
fn fast_path_accepts_only_what_general_rule_accepts() {
    let accepted: Vec<u8> = (0..=u8::MAX).filter(|&byte| script_fast(&[byte]).is_ok()).collect();
    assert_eq!(accepted, b" ?ENSWensw");
    assert_eq!(parse_all(letter_line(robot_step, drop), &accepted[..]), Some(true));
}
