//! The problems of a query.

use std::fmt;

use crate::combinator::CustomProblem;
use crate::diagnostic::Code;
use crate::text::Span;

/// A problem in a query. One in a FEN or a move inside a string has its usual type.
///
/// ```
/// use stamma::query::{Problem, Query};
///
/// let error = r#"White = "Orlen"#.parse::<Query>().unwrap_err();
/// assert_eq!(error.diagnostics()[0].problem(), Some(&Problem::UnclosedString));
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the messages in `Display` describe the fields")]
pub enum Problem {
    /// `found` is the next token, or `None` at the end of the query or string.
    Unexpected {
        expected: &'static str,
        found: Option<String>,
    },
    MisspelledKeyword {
        found: String,
        keyword: &'static str,
    },
    UnclosedString,
    UnclosedParenthesis,
    PliesOperand,
    Date(String),
    PatternCharacter,
    PatternRankLength(usize),
    PatternRankCount(usize),
    Material,
    Depth(usize),
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unexpected { expected, found } => write!(
                f,
                "expected {expected}, found {}",
                found.as_ref().map_or("nothing".into(), |token| format!("`{token}`"))
            ),
            Self::MisspelledKeyword { found, keyword } => {
                write!(f, "`{found}` is not a keyword; did you mean `{keyword}`?")
            }
            Self::UnclosedString => write!(f, "this string has no closing quote"),
            Self::UnclosedParenthesis => write!(f, "this parenthesis is never closed"),
            Self::PliesOperand => write!(f, "`plies` is a number, and compares only with a number"),
            Self::Date(text) => write!(f, "`{text}` is not a date"),
            Self::PatternCharacter => {
                write!(f, "this is not a piece, a count of empty squares or `?`")
            }
            Self::PatternRankLength(count) => {
                write!(f, "this rank has {count} squares; a rank has 8")
            }
            Self::PatternRankCount(count) => {
                write!(f, "a pattern has 8 ranks, and this one has {count}")
            }
            Self::Material => {
                write!(f, "this is not White's pieces, `v` and Black's pieces, with one king each")
            }
            Self::Depth(limit) => {
                write!(f, "parentheses and `not` nest deeper than the limit of {limit}")
            }
        }
    }
}

impl std::error::Error for Problem {}

impl Problem {
    /// Returns this problem at `span`, with its code and help.
    pub(super) fn locate(self, span: Span) -> CustomProblem {
        let (code, help) = match self {
            Self::Unexpected { .. }
            | Self::UnclosedString
            | Self::UnclosedParenthesis
            | Self::MisspelledKeyword { .. } => (Code::QuerySyntax, None),
            Self::PliesOperand => (Code::QueryValue, Some("write a test such as `plies < 40`")),
            Self::Date(_) => {
                (Code::QueryValue, Some(r#"write "2015", "2015.03" or "2015.03.21", year first"#))
            }
            Self::PatternCharacter | Self::PatternRankLength(_) | Self::PatternRankCount(_) => (
                Code::QueryPattern,
                Some("write a FEN placement in which `?` is any one square and `*` any whole rank"),
            ),
            Self::Material => (Code::QueryMaterial, Some("rook and pawn against rook is `KRPvKR`")),
            Self::Depth(_) => (Code::QueryDepth, None),
        };
        help.into_iter().fold(CustomProblem::new(code, span, self), CustomProblem::with_help)
    }
}
