//! The grammar of a move number.
//!
//! ```text
//! move_number = digit+ ("." | "…")*
//! ```

use nom::branch::alt;
use nom::combinator::not;
use nom::sequence::terminated;
use nom::{IResult, Parser};

use crate::san::parsers::outcome;
use crate::syntax::primitives::{
    Text, parse_bytes, satisfy_char, saturating_u64, take_chars_while1,
};
use crate::syntax::{ByteResult, Expectation, GrammarError};
use crate::text::is_dash;

/// Parses a move number with its dots, if any: `12`, `12.` or `12...`.
///
/// # Errors
/// Returns `Err::Error` if the input does not start with a digit, or if the digits start a result.
///
/// ```
/// use stamma::combinator::{move_number, parse_complete};
///
/// assert_eq!(parse_complete(move_number, "12...")?, 12);
/// let error = parse_complete(move_number, "1-0").unwrap_err();
/// assert_eq!(error.to_string(), "1:1: expected a move number, found `1-0`");
/// # Ok::<(), stamma::Error>(())
/// ```
pub fn move_number<I: Text, E: GrammarError<I>>(input: I) -> IResult<I, u64, E> {
    const MOVE_NUMBER: &Expectation = &Expectation::new("a move number");
    parse_bytes(MOVE_NUMBER, number_and_dots, input)
}

#[inline]
fn number_and_dots(input: &[u8]) -> ByteResult<'_, u64> {
    not(outcome::<_, ()>).parse(input)?;
    let not_result = not(satisfy_char(|next| is_dash(next) || "/:".contains(next)));
    terminated(saturating_u64, alt((dots, not_result))).parse(input)
}

/// Parses one or more full stops or ellipses.
pub fn dots<I: Text, E: GrammarError<I>>(input: I) -> IResult<I, (), E> {
    take_chars_while1(|character| matches!(character, '.' | '…')).map(drop).parse(input)
}

/// Fast path for [`move_number`]: returns the length and the value of `12.` or `12...`.
#[inline(always)]
pub fn move_number_fast(bytes: &[u8; 8]) -> Option<(usize, u64)> {
    let digit = |byte: u8| u64::from(byte) - u64::from(b'0');
    let (length, number) = match *bytes {
        [tens @ b'1'..=b'9', ones @ b'0'..=b'9', b'.', ..] => (3, 10 * digit(tens) + digit(ones)),
        [ones @ b'1'..=b'9', b'.', ..] => (2, digit(ones)),
        _ => return None,
    };
    // The lexer skips any further dots as an ellipsis.
    match bytes[length..] {
        [b'.', b'.', ..] => Some((length + 2, number)),
        [b'.', ..] => None,
        _ => Some((length, number)),
    }
}

#[test]
fn fast_path_matches_grammar() {
    for number in 1..100 {
        for dots in [". ", ".", "...", "... "] {
            let source = format!("{number}{dots}Nf3 Nf6").into_bytes();
            let (length, value) = move_number_fast(source.first_chunk().unwrap()).unwrap();
            assert_eq!(move_number::<_, ()>(&source[..]), Ok((&source[length..], value)));
        }
    }
}
