//! The problems of a row of boxes.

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
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each message says what its fields are")]
pub enum Problem {
    #[error("{0} is not a box")]
    Letter(Quote),
    #[error("`{}` is a third colour in a row of `R` and `{}`", third.letter(), second.letter())]
    ThirdColor { second: Paint, third: Paint },
    #[error("the length is given as {stated}{}, but the row has {}", if *stated == u64::MAX { " or more" } else { "" }, format_count(*found, "box"))]
    Length { stated: u64, found: usize },
    #[error("expected one row, found several")]
    SecondRow,
}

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
