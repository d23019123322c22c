//! The problems of a grammar that has no more specific diagnostic.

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
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each message says what its fields are")]
pub enum Problem {
    #[error("{}", format_mismatch(expected, found))]
    Token { expected: Option<String>, found: Quote },
    #[error("{}", format_mismatch(expected, "end of line"))]
    EndOfLine { expected: Option<String> },
    #[error("{}", format_mismatch(expected, "end of input"))]
    EndOfInput { expected: Option<String> },
    /// The message of an error from `map_res`.
    #[error("{}", crate::diagnostic::printable(.0))]
    Invalid(String),
}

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
