//! The problems of the operations of a record.

use std::any::Any;
use std::sync::Arc;

use crate::diagnostic::{Code, DiagnosticKind, Quote};

/// A problem in an EPD operation. One in the position is a [`fen::Problem`](crate::fen::Problem).
///
/// ```
/// use stamma::epd::{Problem, parse};
///
/// let parsed = parse("4k3/8/8/8/8/8/8/4K3 w - - id \"open");
/// assert_eq!(parsed.diagnostics[0].problem(), Some(&Problem::UnclosedQuote));
/// ```
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each message says what its fields are")]
pub enum Problem {
    #[error("{0} is not the name of an operation")]
    Opcode(Quote),
    #[error("{0} is a distance to mate, not a move")]
    MateDistance(Quote),
    #[error("{0} is kept as a note, and its digits are not read as a clock or a move number")]
    Clock(Quote),
    #[error("this string has no closing quote")]
    UnclosedQuote,
    #[error("the operation {0} takes one whole number")]
    Count(Quote),
    #[error("the value of {0} is given twice")]
    Repeated(Quote),
    /// The message of an invalid move. [`Diagnostic::problem`](crate::diagnostic::Diagnostic::problem)
    /// also returns its typed cause, such as an [`explain::Illegal`](crate::explain::Illegal).
    #[error("{0}")]
    Move(String),
    #[error("expected one record, found several")]
    SecondRecord,
}

impl DiagnosticKind for Problem {
    fn code(&self) -> Code {
        match self {
            Self::Opcode(_) | Self::MateDistance(_) => Code::EpdNote,
            Self::Clock(_) => Code::EpdClock,
            Self::Move(_) => Code::EpdMove,
            Self::Repeated(_) => Code::EpdRepeated,
            Self::UnclosedQuote | Self::Count(_) | Self::SecondRecord => Code::EpdOperation,
        }
    }

    fn help(&self) -> Option<String> {
        let help = match self {
            Self::Opcode(_) => "an operation looks like `bm Nf3;` or `id \"test 1\";`",
            Self::MateDistance(_) => "the standard operation for a mate in 3 is `dm 3;`",
            Self::Clock(_) => "put a `;` after the last field of the position",
            Self::SecondRecord => "each line is a record; `epd::parse` parses several",
            _ => return None,
        };
        Some(help.into())
    }

    fn quote_mut(&mut self) -> Option<&mut Quote> {
        if let Self::Opcode(text) = self { Some(text) } else { None }
    }
}

/// The problem of a move, reported as a warning about its operand.
#[derive(Debug, thiserror::Error)]
#[error("{cause}")]
pub(super) struct InvalidMove {
    problem: Problem,
    cause: Arc<dyn DiagnosticKind>,
}

impl InvalidMove {
    pub fn new(cause: Arc<dyn DiagnosticKind>) -> Self {
        Self { problem: Problem::Move(cause.to_string()), cause }
    }
}

impl DiagnosticKind for InvalidMove {
    fn code(&self) -> Code {
        self.problem.code()
    }

    fn quote_mut(&mut self) -> Option<&mut Quote> {
        Arc::get_mut(&mut self.cause)?.quote_mut()
    }

    fn payloads(&self) -> Vec<&dyn Any> {
        vec![&self.problem, &*self.cause]
    }
}
