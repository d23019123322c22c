//! The problems of a grammar that has no more specific diagnostic.

use std::fmt;

use crate::diagnostic::{Code, DiagnosticKind, Quote};

/// Input that a grammar does not accept. `expected` describes what it would accept, if known.
///
/// ```
/// use stamma::combinator::{self, Problem};
///
/// let error = combinator::parse_complete(combinator::square, "").unwrap_err();
/// let expected = Some("a square".into());
/// assert_eq!(error.diagnostics()[0].problem(), Some(&Problem::EndOfInput { expected }));
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the messages in `Display` describe the fields")]
pub enum Problem {
    Token {
        expected: Option<String>,
        found: Quote,
    },
    EndOfLine {
        expected: Option<String>,
    },
    EndOfInput {
        expected: Option<String>,
    },
    /// The message of an error from `map_res`.
    Invalid(String),
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Token { expected, found } => write!(f, "{}", format_mismatch(expected, found)),
            Self::EndOfLine { expected } => {
                write!(f, "{}", format_mismatch(expected, "end of line"))
            }
            Self::EndOfInput { expected } => {
                write!(f, "{}", format_mismatch(expected, "end of input"))
            }
            Self::Invalid(text) => write!(f, "{}", crate::diagnostic::printable(text)),
        }
    }
}

impl std::error::Error for Problem {}

fn format_mismatch(expected: &Option<String>, found: impl std::fmt::Display) -> String {
    match expected {
        Some(expected) => format!("expected {expected}, found {found}"),
        None => format!("unexpected {found}"),
    }
}

impl DiagnosticKind for Problem {
    fn code(&self) -> Code {
        Code::SyntaxUnexpected
    }

    fn quote_mut(&mut self) -> Option<&mut Quote> {
        if let Self::Token { found, .. } = self { Some(found) } else { None }
    }
}
