//! The problems of a row of boxes.

use std::fmt;

use super::ast::Paint;
use crate::diagnostic::{Code, DiagnosticKind, Quote, format_count};

/// A problem in a row of boxes.
///
/// ```
/// use stamma::boxes::{Problem, min_repaints};
///
/// let error = min_repaints("4\nRYR").unwrap_err();
/// assert_eq!(error.diagnostics()[0].problem(), Some(&Problem::Length { stated: 4, found: 3 }));
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the messages in `Display` describe the fields")]
pub enum Problem {
    Letter(Quote),
    ThirdColor { second: Paint, third: Paint },
    Length { stated: u64, found: usize },
    SecondRow,
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Letter(text) => write!(f, "{text} is not a box"),
            Self::ThirdColor { second, third } => write!(
                f,
                "`{}` is a third colour in a row of `R` and `{}`",
                third.letter(),
                second.letter()
            ),
            Self::Length { stated, found } => write!(
                f,
                "the length is given as {stated}{}, but the row has {}",
                if *stated == u64::MAX { " or more" } else { "" },
                format_count(*found, "box")
            ),
            Self::SecondRow => write!(f, "expected one row, found several"),
        }
    }
}

impl std::error::Error for Problem {}

impl DiagnosticKind for Problem {
    fn code(&self) -> Code {
        match self {
            Self::Letter(_) => Code::BoxesLetter,
            Self::ThirdColor { .. } => Code::BoxesThirdColor,
            Self::Length { .. } => Code::BoxesLength,
            Self::SecondRow => Code::BoxesRowCount,
        }
    }

    fn quote_mut(&mut self) -> Option<&mut Quote> {
        if let Self::Letter(text) = self { Some(text) } else { None }
    }

    fn help(&self) -> Option<String> {
        let colors = "a box is `R` or the second colour, which is `B` or `Y` throughout a row";
        Some(match self {
            Self::Letter(text) => text.encoding_help().unwrap_or_else(|| colors.into()),
            Self::ThirdColor { .. } => colors.into(),
            Self::Length { .. } => {
                "a length counts the boxes on the next line, and may be left out".into()
            }
            Self::SecondRow => "each line is a row; `boxes::parse` parses several".into(),
        })
    }
}
