//! Players' ratings.
//!
//! ```text
//! rating      = (digit ("," | ".") digit{3} | decimal) (" "? provisional)?
//! provisional = "?" | "*" | ("P" | "p") integer? | "/" integer
//! ```

use nom::Parser;
use nom::branch::alt;
use nom::combinator::{opt, verify};

use super::thousandths;
use crate::syntax::ByteResult;
use crate::syntax::primitives::{literal, parse_all, saturating_u64};

/// The value of a tag such as `WhiteElo`.
///
/// ```
/// use stamma::pgn::Rating;
///
/// assert_eq!(Rating::parse("1500?"), Some(Rating { value: 1500, is_provisional: true }));
/// assert_eq!(Rating::parse("unrated"), None);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Rating {
    /// The number of points.
    pub value: u16,
    /// Whether the rating is marked as based on few games.
    pub is_provisional: bool,
}

impl Rating {
    /// Parses a number such as `1850` or `1,850`, and rounds any fraction. A provisional rating is
    /// written as `1500?`, `1500*`, `1500P`, `1500P12` or `1500/12`.
    pub fn parse(text: &str) -> Option<Self> {
        Self::parse_bytes(text.as_bytes())
    }

    #[inline]
    pub(super) fn parse_bytes(text: &[u8]) -> Option<Self> {
        let (value, is_provisional) = match parse_all(saturating_u64, text) {
            Some(value) => (value, false),
            None => parse_all(rating, text.trim_ascii())?,
        };
        Some(Self { value: value.try_into().ok()?, is_provisional })
    }
}

fn rating(input: &[u8]) -> ByteResult<'_, (u64, bool)> {
    let (input, value) = match input {
        [thousands @ b'1'..=b'9', b',' | b'.', rest @ ..]
            if let Some((digits, rest)) = rest.split_at_checked(3)
                && let Some(units) = parse_all(saturating_u64, digits) =>
        {
            (rest, 1000 * u64::from(thousands - b'0') + units)
        }
        _ => thousandths.map(|value| value.saturating_add(500) / 1000).parse(input)?,
    };
    let marker = alt((
        literal("?"),
        literal("*"),
        (alt((literal("P"), literal("p"))), opt(saturating_u64)).map(drop),
        // A game count has at most two digits, unlike the second of two ratings.
        (literal("/"), verify(saturating_u64, |&count| count < 100)).map(drop),
    ));
    opt((opt(literal(" ")), marker)).map(|marker| (value, marker.is_some())).parse(input)
}
