//! The problems of a query.

use super::grammar::FACTOR_KEYWORDS;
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
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each message says what its fields are")]
pub enum Problem {
    /// `found` is the next token, or `None` at the end of the query or string.
    #[error("expected {expected}, found {}", found.as_ref().map_or("nothing".into(), |token| format!("`{token}`")))]
    Unexpected { expected: &'static str, found: Option<String> },
    #[error("`{found}` is not a keyword; did you mean `{keyword}`?")]
    MisspelledKeyword { found: String, keyword: &'static str },
    #[error("this string has no closing quote")]
    UnclosedString,
    #[error("this parenthesis is never closed")]
    UnclosedParenthesis,
    #[error("`plies` is a number, and compares only with a number")]
    PliesOperand,
    #[error("`{0}` is not a date")]
    Date(String),
    #[error("this is not a piece, a count of empty squares or `?`")]
    PatternCharacter,
    #[error("this rank has {0} squares; a rank has 8")]
    PatternRankLength(usize),
    #[error("a pattern has 8 ranks, and this one has {0}")]
    PatternRankCount(usize),
    #[error("this is not White's pieces, `v` and Black's pieces, with one king each")]
    Material,
    #[error("parentheses and `not` nest deeper than the limit of {0}")]
    Depth(usize),
    #[error("`flip` nests deeper than the limit of {0}")]
    FlipDepth(usize),
    #[error("this test has more than the limit of {0} moves")]
    MoveCount(usize),
    #[error("`{0}` is not a test, and no operator follows it")]
    UnknownTest(String),
}

impl Problem {
    /// Returns this problem at `span`, with its code and help.
    pub(super) fn locate(self, span: Span) -> CustomProblem {
        let tests = format!(
            "a test is a comparison such as `WhiteElo >= 2700`, or starts with one of: {}",
            FACTOR_KEYWORDS.join(", ")
        );
        let (code, help) = match self {
            Self::UnknownTest(_) => (Code::QuerySyntax, Some(&tests[..])),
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
            Self::Depth(_) | Self::FlipDepth(_) | Self::MoveCount(_) => (Code::QueryDepth, None),
        };
        help.into_iter().fold(CustomProblem::new(code, span, self), CustomProblem::with_help)
    }
}
