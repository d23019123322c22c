//! The problems of a move that may be in any notation.

use crate::diagnostic::{Code, DiagnosticKind, Quote, format_list};

/// A problem in a typed move. One that names a piece and its destination, and is illegal, is an
/// [`Illegal`](crate::explain::Illegal) instead.
///
/// ```
/// use stamma::{Position, notation::Problem};
///
/// let error = Position::START.interpret_move("N-B3").unwrap_err();
/// std::assert_matches!(error.diagnostics()[0].problem(), Some(Problem::Ambiguous { .. }));
/// assert_eq!(error.to_string(), "1:1: `N-B3` is ambiguous: it could be `Nc3` or `Nf3`");
/// ```
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Problem {
    /// The text is in no notation.
    #[error("{0} is not a move")]
    Unreadable(Quote),
    /// No legal move fits the text.
    #[error("no legal move fits {0}")]
    NoMatch(Quote),
    /// Several legal moves fit the text.
    #[error("{text} is ambiguous: it could be {}", format_list(candidates, "or"))]
    Ambiguous {
        /// The move as it was written.
        text: Quote,
        /// The SAN of each move that fits.
        candidates: Vec<Quote>,
    },
    /// Too many earlier moves are ambiguous for the later ones to settle them.
    #[error("the moves up to here have too many readings to follow")]
    TooManyReadings,
}

impl DiagnosticKind for Problem {
    fn code(&self) -> Code {
        match self {
            Self::Unreadable(_) => Code::SanUnreadable,
            Self::NoMatch(_) => Code::SanCannotReach,
            Self::Ambiguous { .. } | Self::TooManyReadings => Code::SanAmbiguous,
        }
    }

    fn quote_mut(&mut self) -> Option<&mut Quote> {
        match self {
            Self::Unreadable(text) | Self::NoMatch(text) | Self::Ambiguous { text, .. } => {
                Some(text)
            }
            Self::TooManyReadings => None,
        }
    }

    fn help(&self) -> Option<String> {
        matches!(self, Self::Unreadable(_))
            .then(|| "write a move such as `e4`, `Nf3`, `g1 f3` or `knight to f3`".into())
    }
}
