//! The limits that all languages share.

use std::fmt;

use super::codes::Code;
use super::kind::DiagnosticKind;

/// A limit that the input exceeds. [`Options`](crate::Options) lowers the first two.
///
/// ```
/// # #[cfg(feature = "pgn")] {
/// use stamma::{Options, diagnostic::Limit, pgn::Games};
///
/// let game = Games::new(b"1. e4 (1. d4)", Options::new().max_depth(0)).next().unwrap();
/// assert_eq!(game.diagnostics()[0].problem(), Some(&Limit::Depth(0)));
/// # }
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Limit {
    /// The maximum length of a game or line, in bytes.
    Length(usize),
    /// The maximum nesting depth of variations.
    Depth(usize),
    /// The maximum number of tags in a game.
    Tags(usize),
    /// The maximum number of opcodes and operands in an EPD record.
    Operands(usize),
    /// The number of diagnostics that were counted but not stored.
    Problems(usize),
}

impl fmt::Display for Limit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Length(limit) => {
                write!(f, "this game or line is longer than the limit of {limit} bytes")
            }
            Self::Depth(limit) => write!(f, "variations nest deeper than the limit of {limit}"),
            Self::Tags(limit) => write!(f, "this game has more tags than the limit of {limit}"),
            Self::Operands(limit) => {
                write!(f, "this record has more opcodes and operands than the limit of {limit}")
            }
            Self::Problems(count) => write!(f, "{count} more problems are not listed"),
        }
    }
}

impl std::error::Error for Limit {}

impl DiagnosticKind for Limit {
    fn code(&self) -> Code {
        match self {
            Self::Length(_) => Code::LimitLength,
            Self::Depth(_) => Code::LimitDepth,
            Self::Tags(_) => Code::LimitTags,
            Self::Operands(_) => Code::LimitOperands,
            Self::Problems(_) => Code::LimitProblems,
        }
    }

    fn help(&self) -> Option<String> {
        let help = "look for a `{` that is never closed, and check that this is the right file";
        matches!(self, Self::Length(_)).then(|| help.into())
    }
}
