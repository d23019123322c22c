//! The limits that all languages share.

use super::codes::Code;
use super::kind::DiagnosticKind;

/// A limit that the input exceeds. [`Options`](crate::Options) lowers the first two.
///
/// ```
/// use stamma::{Options, diagnostic::Limit, pgn::Games};
///
/// let game = Games::new(b"1. e4 (1. d4)", Options::new().max_depth(0)).next().unwrap();
/// assert_eq!(game.diagnostics()[0].problem(), Some(&Limit::Depth(0)));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Limit {
    /// The maximum length of a game or line, in bytes.
    #[error("this game or line is longer than the limit of {0} bytes")]
    Length(usize),
    /// The maximum nesting depth of variations.
    #[error("variations nest deeper than the limit of {0}")]
    Depth(usize),
    /// The maximum number of tags in a game.
    #[error("this game has more tags than the limit of {0}")]
    Tags(usize),
    /// The maximum number of opcodes and operands in an EPD record.
    #[error("this record has more opcodes and operands than the limit of {0}")]
    Operands(usize),
    /// The number of diagnostics that were counted but not stored.
    #[error("{0} more problems are not listed")]
    Problems(usize),
}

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
