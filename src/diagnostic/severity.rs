//! The severity of a diagnostic.

use std::fmt;

/// How serious a problem is.
///
/// ```
/// use stamma::diagnostic::Severity;
///
/// assert!(Severity::Advice < Severity::Error);
/// assert_eq!(Severity::Warning.to_string(), "warning");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Severity {
    /// The text has one clear meaning, but is not in standard form.
    Advice,
    /// The text parses, but contradicts itself, so something is probably wrong.
    Warning,
    /// The text does not parse, or is not legal chess.
    Error,
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(["advice", "warning", "error"][*self as usize])
    }
}
