//! The problems of a robot script.

use std::fmt;

use crate::diagnostic::{Code, DiagnosticKind, Quote};

/// A problem in a robot script.
///
/// ```
/// use stamma::robot::{Problem, max_distance};
///
/// let error = max_distance("EN\nWS").unwrap_err();
/// assert_eq!(error.diagnostics()[0].problem(), Some(&Problem::SecondScript));
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Problem {
    /// Something other than a step.
    Letter(Quote),
    /// Several scripts where one was asked for.
    SecondScript,
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Letter(text) => write!(f, "{text} is not a step"),
            Self::SecondScript => write!(f, "expected one script, found several"),
        }
    }
}

impl std::error::Error for Problem {}

impl DiagnosticKind for Problem {
    fn code(&self) -> Code {
        match self {
            Self::Letter(_) => Code::RobotLetter,
            Self::SecondScript => Code::RobotScriptCount,
        }
    }

    fn quote_mut(&mut self) -> Option<&mut Quote> {
        if let Self::Letter(text) = self { Some(text) } else { None }
    }

    fn help(&self) -> Option<String> {
        Some(match self {
            Self::Letter(text) => text.encoding_help().unwrap_or_else(|| {
                "the steps are `E`, `W`, `N` and `S`; write `?` for a lost letter".into()
            }),
            Self::SecondScript => "each line is a script; `robot::parse` parses several".into(),
        })
    }
}
