//! The grammar of a game's result.
//!
//! ```text
//! outcome   = "*" | "1" separator "0" | "0" separator "1" | half (separator half)?
//!           | "0.5" separator "0.5"
//! half      = "1/2" | "½"
//! separator = space* (dash | ":") space*
//! ```

use std::str::FromStr;

use nom::branch::alt;
use nom::combinator::{not, opt, value};
use nom::sequence::{delimited, terminated};
use nom::{Finish, IResult, Parser};

use crate::chess::{Color, Outcome};
use crate::diagnostic::Error;
use crate::syntax::primitives::{
    Text, literal, parse_bytes, satisfy_char, skip_whitespace, space0,
};
use crate::syntax::{ByteResult, Expectation, GrammarError, ParseError, no_match};
use crate::text::is_dash;

/// Parses a result: `1-0`, `0-1`, `1/2-1/2` or `*`, or another spelling such as `½–½`.
///
/// # Errors
/// Returns `Err::Error` if the input does not start with a result.
///
/// ```
/// use stamma::{Outcome, combinator::{outcome, parse_complete}};
///
/// assert_eq!(parse_complete(outcome, "½–½")?, Outcome::Draw);
/// let error = parse_complete(outcome, "1-1").unwrap_err();
/// assert_eq!(error.to_string(), "1:1: expected a result, found `1-1`");
/// # Ok::<(), stamma::Error>(())
/// ```
pub fn outcome<I: Text, E: GrammarError<I>>(input: I) -> IResult<I, Outcome, E> {
    const RESULT: &Expectation = &Expectation::new("a result");
    parse_bytes(RESULT, game_result, input)
}

fn game_result(input: &[u8]) -> ByteResult<'_, Outcome> {
    let score = alt((
        value(Outcome::Win(Color::White), (literal("1"), separator, literal("0"))),
        value(Outcome::Win(Color::Black), (literal("0"), separator, literal("1"))),
        value(Outcome::Draw, (half, opt((separator, half)))),
        value(Outcome::Draw, (literal("0.5"), separator, literal("0.5"))),
    ));
    let end = not(satisfy_char(|next| next.is_ascii_digit() || is_dash(next)));
    alt((value(Outcome::Unknown, literal("*")), terminated(score, end))).parse(input)
}

fn half(input: &[u8]) -> ByteResult<'_, ()> {
    alt((literal("1/2"), satisfy_char(|fraction| fraction == '½').map(drop))).parse(input)
}

fn separator(input: &[u8]) -> ByteResult<'_, char> {
    delimited(space0, satisfy_char(|sign| is_dash(sign) || sign == ':'), space0).parse(input)
}

/// Parses a result in any spelling that PGN move text accepts.
impl FromStr for Outcome {
    type Err = Error;

    fn from_str(source: &str) -> Result<Self, Error> {
        let source = source.as_bytes();
        let result = outcome(skip_whitespace(source)).and_then(|(rest, outcome)| {
            match skip_whitespace(rest) {
                [] => Ok((rest, outcome)),
                extra => Err(no_match(extra)),
            }
        });
        match result.finish() {
            Ok((_, outcome)) => Ok(outcome),
            Err(error) => Err(ParseError::into_error(error, source)),
        }
    }
}
