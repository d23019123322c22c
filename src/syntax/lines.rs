//! Parsers for languages that have one item on each line.

use nom::branch::alt;
use nom::combinator::{not, recognize};
use nom::multi::{fold_many0, many1_count};
use nom::{Offset, Parser};

use super::primitives::{ByteResult, character, satisfy_char, skip_whitespace};
use crate::diagnostic::{DiagnosticSink, Limit};
use crate::options::Options;
use crate::text::{Span, is_horizontal_whitespace};

/// Returns the span of `part`, which must be a subslice of `source`.
#[inline]
pub fn span_in(source: &[u8], part: &[u8]) -> Span {
    let start = source.offset(part);
    Span::new(start, start + part.len())
}

/// Parses leading whitespace and the next line, and returns the line without its end.
#[inline]
pub fn nonempty_line(input: &[u8]) -> ByteResult<'_, &[u8]> {
    let input = skip_whitespace(input);
    let (line, rest) = input.split_at(memchr::memchr2(b'\n', b'\r', input).unwrap_or(input.len()));
    if line.is_empty() { Err(nom::Err::Error(())) } else { Ok((rest, line)) }
}

/// Returns whether the text at `span` is within a length limit that the caller has lowered, and
/// reports it if not. The evaluators borrow their text, so they need no limit by default.
#[inline]
pub fn check_length(span: Span, options: Options, sink: &mut DiagnosticSink) -> bool {
    let max_length = options.max_length;
    let is_too_long = span.range().len() > max_length && max_length < Options::MAX_LENGTH;
    if is_too_long {
        sink.report(span, Limit::Length(max_length));
    }
    !is_too_long
}

/// Parses a line of `letter` and whitespace to its end. Each run of other characters is passed to
/// `report_invalid`. Returns whether there was none.
pub fn letter_line<'a, T>(
    letter: fn(&'a [u8]) -> ByteResult<'a, T>,
    mut report_invalid: impl FnMut(&'a [u8]),
) -> impl Parser<&'a [u8], Output = bool, Error = ()> {
    let valid = move || alt((letter.map(drop), satisfy_char(is_horizontal_whitespace).map(drop)));
    let invalid = recognize(many1_count((not(valid()), character)));
    fold_many0(
        alt((valid().map(|()| None), invalid.map(Some))),
        || true,
        move |is_valid, invalid| invalid.map(&mut report_invalid).is_none() && is_valid,
    )
}

/// The first two items of a source, for an entry point that expects exactly one.
pub struct FirstTwo<T> {
    pub first: Option<T>,
    pub second: Option<T>,
}

impl<T> FirstTwo<T> {
    pub fn push(&mut self, item: T) {
        let slot = if self.first.is_none() { &mut self.first } else { &mut self.second };
        slot.get_or_insert(item);
    }
}

impl<T> Default for FirstTwo<T> {
    fn default() -> Self {
        Self { first: None, second: None }
    }
}
