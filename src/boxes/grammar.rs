//! ```text
//! input  = (length? row)*          each on a line of its own
//! length = digit+
//! row    = ("R" | "B" | space)+ | ("R" | "Y" | space)+
//! ```

use nom::Parser;
use nom::branch::alt;
use nom::combinator::{all_consuming, consumed, iterator, value};
use nom::sequence::terminated;

use super::ast::{Paint, Row};
use super::problem::Problem;
use crate::diagnostic::{Diagnostic, DiagnosticSink, Parsed, Quote, Severity, format_count};
use crate::options::Options;
use crate::syntax::primitives::{map_byte, parse_all, saturating_u64, space0, take_bytes_while1};
use crate::syntax::{ByteResult, check_length, letter_line, nonempty_line, span_in};
use crate::text::{Span, Spanned};

/// Parses one row from each line. A line with an error yields none.
///
/// ```
/// let parsed = stamma::boxes::parse("RYR\nRGR\n2\nBR");
/// assert_eq!((parsed.value.len(), parsed.diagnostics.len()), (2, 1));
/// ```
pub fn parse<T: AsRef<[u8]> + ?Sized>(source: &T) -> Parsed<Vec<Spanned<Row<'_>>>> {
    parse_with(source, Options::WITH_ADVICE)
}

/// Parses rows as [`parse`] does, with the line length limit of `options`.
///
/// ```
/// let parsed = stamma::boxes::parse_with("RY\nRYR", stamma::Options::new().max_length(2));
/// assert_eq!((parsed.value.len(), parsed.diagnostics.len()), (1, 1));
/// ```
pub fn parse_with<T: AsRef<[u8]> + ?Sized>(
    source: &T,
    options: Options,
) -> Parsed<Vec<Spanned<Row<'_>>>> {
    let mut value = Vec::new();
    let diagnostics = visit_with(source, options, |row| value.push(row));
    Parsed { value, diagnostics }
}

/// Parses rows as [`parse`] does, but passes each to `visitor` and stores none.
///
/// ```
/// let mut total = 0;
/// let problems = stamma::boxes::visit("YR\nBRR", |row| total += row.value.min_repaints());
/// assert_eq!((total, problems.len()), (2, 0));
/// ```
pub fn visit<'a, T: AsRef<[u8]> + ?Sized>(
    source: &'a T,
    visitor: impl FnMut(Spanned<Row<'a>>),
) -> Vec<Diagnostic> {
    visit_with(source, Options::WITH_ADVICE, visitor)
}

/// Parses rows as [`visit`] does, with the line length limit of `options`.
///
/// ```
/// let options = stamma::Options::new().max_length(2);
/// assert_eq!(stamma::boxes::visit_with("RY\nRYR", options, drop).len(), 1);
/// ```
pub fn visit_with<'a, T: AsRef<[u8]> + ?Sized>(
    source: &'a T,
    options: Options,
    visitor: impl FnMut(Spanned<Row<'a>>),
) -> Vec<Diagnostic> {
    let (source, mut sink) = (source.as_ref(), DiagnosticSink::default());
    rows(source, options, &mut sink, visitor);
    sink.into_parsed(source, ()).diagnostics
}

/// Passes each valid row of `source` to `visitor`, and reports the others.
pub(super) fn rows<'a>(
    source: &'a [u8],
    options: Options,
    sink: &mut DiagnosticSink,
    mut visitor: impl FnMut(Spanned<Row<'a>>),
) {
    let mut stated_length: Option<Spanned<u64>> = None;
    for line in iterator(source, nonempty_line) {
        let previous_length = stated_length.take();
        let row = if !check_length(span_in(source, line), options, sink) {
            None
        } else if let Some((text, length)) = parse_all(length, line) {
            stated_length = Some(span_in(source, text).with_value(length));
            previous_length.and_then(|length| check_empty_row(length, sink))
        } else {
            parse_row(source, line, sink).filter(|row| check_row_length(row, previous_length, sink))
        };
        row.into_iter().for_each(&mut visitor);
    }
    stated_length.and_then(|length| check_empty_row(length, sink)).into_iter().for_each(visitor);
}

#[inline]
fn length(input: &[u8]) -> ByteResult<'_, (&[u8], u64)> {
    terminated(consumed(saturating_u64), space0).parse(input)
}

fn paint(input: &[u8]) -> ByteResult<'_, Paint> {
    map_byte(|letter| Paint::from_letter(letter.into())).parse(input)
}

/// Parses a whole line of ASCII spaces and boxes in two colours, a block at a time.
#[inline]
fn row_fast(input: &[u8]) -> ByteResult<'_, &[u8]> {
    let red_and = |other: u8| {
        all_consuming(take_bytes_while1(move |byte| {
            (byte | 0x20 == b'r') | (byte | 0x20 == other) | (byte == b' ')
        }))
    };
    alt((red_and(b'y'), red_and(b'b'))).parse(input)
}

/// Parses `text`, a line of `source`, and reports every invalid box.
#[inline]
fn parse_row<'a>(
    source: &[u8],
    text: &'a [u8],
    sink: &mut DiagnosticSink,
) -> Option<Spanned<Row<'a>>> {
    let row = span_in(source, text).with_value(Row { text });
    let general = |input: &'a [u8]| {
        let report = |text| report_invalid_boxes(span_in(source, text), text, sink);
        let (rest, is_valid) = letter_line(paint, report).parse(input)?;
        Ok((rest, check_colors(&row, sink) && is_valid))
    };
    parse_all(alt((value(true, row_fast), general)), text)?.then_some(row)
}

fn report_invalid_boxes(span: Span, text: &[u8], sink: &mut DiagnosticSink) {
    if !sink.suppress_if_full(Severity::Error, span) {
        let builder = sink.report(span, Problem::Letter(Quote::new(text)));
        builder.describe_homoglyph(text, |latin| Paint::from_letter(latin).is_some());
    }
}

/// Returns whether `row` has at most one colour besides red, and reports it if not.
fn check_colors(row: &Spanned<Row<'_>>, sink: &mut DiagnosticSink) -> bool {
    let mut others = row.spanned_boxes().filter(|paint| paint.value != Paint::Red);
    let Some(second) = others.next() else { return true };
    let Some(third) = others.find(|paint| paint.value != second.value) else { return true };
    sink.report(third.span, Problem::ThirdColor { second: second.value, third: third.value })
        .add_secondary_label(second.span, "the second colour")
        .add_fix(second.value.letter());
    false
}

/// Returns whether `row` has the stated length, if there is one, and reports it if not.
#[inline]
fn check_row_length(
    row: &Spanned<Row<'_>>,
    stated: Option<Spanned<u64>>,
    sink: &mut DiagnosticSink,
) -> bool {
    let Some(stated) = stated else { return true };
    let found = row.value.len();
    if stated.value != found as u64 {
        sink.report(stated.span, Problem::Length { stated: stated.value, found })
            .add_secondary_label(row.span, format_count(found, "box"))
            .add_fix(found.to_string());
    }
    stated.value == found as u64
}

/// Handles a length that no row follows. An empty row leaves no line, so a length of 0 is one.
fn check_empty_row<'a>(
    stated: Spanned<u64>,
    sink: &mut DiagnosticSink,
) -> Option<Spanned<Row<'a>>> {
    if stated.value > 0 {
        sink.report(stated.span, Problem::Length { stated: stated.value, found: 0 });
    }
    (stated.value == 0).then_some(stated.span.with_value(Row { text: b"" }))
}

#[test]
fn fast_path_accepts_only_what_general_rule_accepts() {
    let accepted: Vec<u8> = (0..=u8::MAX).filter(|&byte| row_fast(&[byte]).is_ok()).collect();
    assert_eq!(accepted, b" BRYbry");
    assert_eq!(parse_all(letter_line(paint, drop), &accepted[..]), Some(true));
    assert!(row_fast(b"RYB").is_err());
}
