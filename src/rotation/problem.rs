//! The problems of a rotation.

use std::fmt;

use crate::diagnostic::{Code, DiagnosticKind, Quote};

/// A problem in a rotation.
///
/// ```
/// use stamma::rotation::{Problem, rotate};
///
/// let error = rotate("4").unwrap_err();
/// assert_eq!(error.diagnostics()[0].problem(), Some(&Problem::NoCommand));
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the messages in `Display` describe the fields")]
pub enum Problem {
    NoSize,
    Size(Quote),
    NoCommand,
    Direction(Quote),
    NoQuarters,
    Quarters(Quote),
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoSize => write!(f, "the size of the board is missing"),
            Self::Size(text) => write!(f, "{text} is not a board size; a size is from 2 to 26"),
            Self::NoCommand => write!(f, "no command follows the size"),
            Self::Direction(text) => write!(f, "{text} is not a direction"),
            Self::NoQuarters => {
                write!(f, "this command does not say how many quarter turns to make")
            }
            Self::Quarters(text) => write!(f, "{text} is not a whole number of quarter turns"),
        }
    }
}

impl std::error::Error for Problem {}

impl DiagnosticKind for Problem {
    fn code(&self) -> Code {
        match self {
            Self::NoSize | Self::Size(_) => Code::RotationSize,
            Self::NoCommand | Self::Direction(_) => Code::RotationCommand,
            Self::NoQuarters | Self::Quarters(_) => Code::RotationTurns,
        }
    }

    fn quote_mut(&mut self) -> Option<&mut Quote> {
        if let Self::Size(text) | Self::Direction(text) | Self::Quarters(text) = self {
            Some(text)
        } else {
            None
        }
    }

    fn help(&self) -> Option<String> {
        let size = "start with the number of rows, such as `4`; columns are lettered A to Z";
        let command =
            "write `C` for clockwise or `A` for anticlockwise, then the quarter turns: `A 5`";
        Some(match self {
            Self::NoSize => size.into(),
            Self::Size(text) => text.encoding_help().unwrap_or_else(|| size.into()),
            _ => command.into(),
        })
    }
}
