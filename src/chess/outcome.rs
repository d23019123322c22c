//! The result of a game.

use std::fmt;

use super::piece::Color;

/// The result of a game. It displays as a PGN result.
///
/// ```
/// use stamma::{Color, Outcome};
///
/// assert_eq!(Outcome::Win(Color::Black).to_string(), "0-1");
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Outcome {
    /// `1-0` or `0-1`.
    Win(Color),
    /// `1/2-1/2`.
    Draw,
    /// `*`: in progress, abandoned or not recorded.
    #[default]
    Unknown,
}

impl Outcome {
    pub(crate) const ALL: [Self; 4] =
        [Self::Win(Color::White), Self::Win(Color::Black), Self::Draw, Self::Unknown];

    /// Returns the outcome whose [`as_str`](Self::as_str) starts `input`, and the rest of `input`.
    #[inline(always)]
    pub(crate) fn split_prefix(input: &[u8]) -> Option<(Self, &[u8])> {
        let strip =
            |outcome: Self| Some((outcome, input.strip_prefix(outcome.as_str().as_bytes())?));
        let [white, black, draw, unknown] = Self::ALL;
        strip(white).or_else(|| strip(black)).or_else(|| strip(draw)).or_else(|| strip(unknown))
    }

    /// Returns the text that precedes the [`as_str`](Self::as_str) of any outcome at the end of `input`.
    pub(crate) fn strip_suffix(input: &[u8]) -> Option<&[u8]> {
        Self::ALL.iter().find_map(|outcome| input.strip_suffix(outcome.as_str().as_bytes()))
    }

    /// Returns the PGN result token.
    pub const fn as_str(self) -> &'static str {
        match self {
            Self::Win(Color::White) => "1-0",
            Self::Win(Color::Black) => "0-1",
            Self::Draw => "1/2-1/2",
            Self::Unknown => "*",
        }
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.as_str())
    }
}
