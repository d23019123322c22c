//! The grammar of a comment.
//!
//! ```text
//! comment = "{" character* "}" | ";" line | "%" line      "%" only at the start of a line
//! ```

use nom::IResult;

use super::tag_pair::tag_pair;
use crate::diagnostic::DiagnosticSink;
use crate::san::Problem;
use crate::syntax::primitives::{Text, skip_whitespace};
use crate::syntax::{Expectation, GrammarError, expected, fail_with};
use crate::text::Span;
use crate::text::scan::{compute_double_mask, find_offset, is_line_end, line_length};

/// Parses a comment in braces, or from `;` to the end of its line, and returns the text inside it.
///
/// # Errors
/// Returns `Err::Error` if the input does not start with `{` or `;`, and `Err::Failure` if there is
/// no `}` before the end of the input or before a line that starts with a tag pair.
///
/// ```
/// use stamma::combinator::{comment, parse_complete};
///
/// assert_eq!(*parse_complete(comment, "{Best by test.}")?, "Best by test.");
/// let error = parse_complete(comment, "{Best by test.").unwrap_err();
/// assert_eq!(error.to_string(), "1:1: this comment is never closed");
/// # Ok::<(), stamma::Error>(())
/// ```
pub fn comment<I: Text, E: GrammarError<I>>(input: I) -> IResult<I, I, E> {
    const COMMENT: &Expectation = &Expectation::new("a comment");
    let bytes = input.as_bytes();
    match bytes.first() {
        Some(b';') => Ok(input.take_from(1).take_split(measure_line_comment(bytes) - 1)),
        Some(b'{') => match measure_brace_comment(bytes) {
            BraceComment::Closed(length) => {
                Ok((input.take_from(length), input.take_from(1).take(length - 2)))
            }
            BraceComment::Unclosed(_) => {
                let mut sink = DiagnosticSink::default();
                sink.report(Span::new(0, 1), Problem::UnclosedComment);
                Err(fail_with(input, sink))
            }
        },
        _ => Err(expected(input, COMMENT)),
    }
}

/// The length in bytes of a comment that starts with `{`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BraceComment {
    /// The length includes the `}`.
    Closed(usize),
    /// The comment ends with the input, or before a line that starts with a tag pair. Ending there
    /// keeps one missing brace from hiding the rest of a file.
    Unclosed(usize),
}

/// Measures the comment that `input` starts with.
#[inline(always)]
pub fn measure_brace_comment(input: &[u8]) -> BraceComment {
    let length = find_offset(input, is_comment_stop);
    match input.get(length) {
        Some(b'}') => BraceComment::Closed(length + 1),
        _ => measure_comment_by_lines(input),
    }
}

/// The fast path for a series of short comments, such as clocks.
///
/// It predicts that each has the length of the one before. The search only confirms that, so the
/// processor starts on the next move without waiting for its result.
#[derive(Default)]
pub struct ShortComments {
    /// A bit for each byte of the last comment.
    mask: u32,
    last_index: u8,
}

impl ShortComments {
    /// Returns the length of the comment that `input` starts with, if it has at most 32 bytes and
    /// a space follows it.
    #[inline(always)]
    pub fn measure_comment(&mut self, input: &[u8]) -> Option<usize> {
        let window: &[u8; 33] = input.first_chunk()?;
        let stops = compute_double_mask(window.first_chunk()?, is_comment_stop);
        let mask = stops ^ stops.wrapping_sub(1);
        if mask != self.mask {
            std::hint::cold_path();
            *self = Self { mask, last_index: stops.lowest_one().unwrap_or(31) as u8 };
        }
        let last_index = usize::from(self.last_index % 32);
        window[last_index..].starts_with(b"} ").then_some(last_index + 1)
    }
}

#[inline(always)]
fn is_comment_stop(byte: u8) -> bool {
    (byte == b'}') | may_be_quote(byte)
}

/// Returns whether `byte` can start a quote. A comment without one cannot run into a tag pair.
#[inline(always)]
pub fn may_be_quote(byte: u8) -> bool {
    (byte == b'"') | !byte.is_ascii()
}

#[inline(never)]
fn measure_comment_by_lines(input: &[u8]) -> BraceComment {
    let mut rest = input;
    loop {
        rest = &rest[find_offset(rest, |byte| (byte == b'}') | is_line_end(byte))..];
        if rest.starts_with(b"}") {
            return BraceComment::Closed(input.len() - rest.len() + 1);
        }
        rest = skip_whitespace(rest);
        if rest.is_empty() || rest[0] == b'[' && tag_pair::<_, ()>(rest).is_ok() {
            return BraceComment::Unclosed(input.len() - rest.len());
        }
    }
}

/// Returns the length of the `;` or `%` comment that `input` starts with, less trailing whitespace.
pub fn measure_line_comment(input: &[u8]) -> usize {
    input[..line_length(input)].trim_ascii_end().len()
}

#[test]
fn unclosed_braces_in_prose_take_linear_work() {
    crate::text::scan::assert_linear_scan("a {\n", |prose| {
        let games = crate::pgn::parse(&(prose + "1. e4")).value;
        assert!(games.iter().map(|game| game.moves().len()).eq([1]));
    });
}
