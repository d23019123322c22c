//! The results of parsing: a value with its diagnostics, or an error that holds them all.

use std::fmt::{self, Display};

use miette::{LabeledSpan, SourceCode};

use super::report::Diagnostic;
use super::severity::Severity;

/// The part of the input that could be parsed, with every diagnostic.
///
/// ```
/// # #[cfg(feature = "pgn")] {
/// let parsed = stamma::san::parse("1. e4 e9 2. Nf3 Zc6");
/// assert_eq!(parsed.value.moves().count(), 2);
/// assert_eq!(parsed.diagnostics.len(), 2);
/// assert!(parsed.into_result().is_err());
/// # }
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Parsed<T> {
    /// The AST, without the parts that have errors.
    pub value: T,
    /// The errors, warnings and advice, in the order of the text.
    pub diagnostics: Vec<Diagnostic>,
}

impl<T> Parsed<T> {
    /// Returns whether any diagnostic is an error.
    pub fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(|diagnostic| diagnostic.severity() == Severity::Error)
    }

    /// Returns the value if no diagnostic is more severe than advice.
    ///
    /// # Errors
    /// Returns every error and warning.
    pub fn into_result(self) -> Result<T, Error> {
        Error::check(self.diagnostics).map(|()| self.value)
    }

    /// Returns the value with its warnings and advice, if no diagnostic is an error.
    ///
    /// # Errors
    /// Returns every error and warning.
    ///
    /// ```
    /// let parsed = stamma::fen::parse_position("4k3/8/8/8/8/8/8/4K3 w K - 0 1");
    /// let (position, warnings) = parsed.into_result_with_warnings()?;
    /// assert!(position.is_some() && !warnings.is_empty());
    /// # Ok::<(), stamma::Error>(())
    /// ```
    pub fn into_result_with_warnings(self) -> Result<(T, Vec<Diagnostic>), Error> {
        if self.has_errors() {
            self.into_result().map(|value| (value, Vec::new()))
        } else {
            Ok((self.value, self.diagnostics))
        }
    }
}

impl<T> Parsed<Option<T>> {
    /// As [`into_result`](Self::into_result), for a grammar that returns `None` only with an error.
    pub(crate) fn into_value(self) -> Result<T, Error> {
        Ok(self.into_result()?.expect("a grammar that returns no value reports an error"))
    }
}

/// Every error and warning in a text.
///
/// `{}` writes `line:column: message` for the first, and `{:#}` a plain report of them all.
/// Returned from a `main` that returns `miette::Result`, it prints a full report.
///
/// ```
/// let error = "8/8/8/4P4/8/8/8/8".parse::<stamma::Board>().unwrap_err();
/// assert_eq!(error.to_string(), "1:7: rank 5 has 9 squares; a rank has 8");
/// ```
#[derive(Clone)]
pub struct Error(Box<[Diagnostic]>);

impl Error {
    /// Wraps diagnostics, of which there must be at least one.
    pub(crate) fn new(diagnostics: Vec<Diagnostic>) -> Self {
        Self(diagnostics.into())
    }

    /// Returns an error if any of `diagnostics` is more severe than advice.
    pub(crate) fn check(mut diagnostics: Vec<Diagnostic>) -> Result<(), Self> {
        diagnostics.retain(|diagnostic| diagnostic.severity() > Severity::Advice);
        if diagnostics.is_empty() { Ok(()) } else { Err(Self(diagnostics.into())) }
    }

    /// Returns the diagnostics in source order. There is at least one.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.0
    }

    /// Sets the name of the source, which the headings of a report show.
    #[must_use]
    pub fn with_name(mut self, name: &str) -> Self {
        for diagnostic in &mut self.0 {
            diagnostic.snippet.set_name(name);
        }
        self
    }
}

impl From<Diagnostic> for Error {
    fn from(diagnostic: Diagnostic) -> Self {
        Self(Box::new([diagnostic]))
    }
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if f.alternate() {
            for (index, diagnostic) in self.0.iter().enumerate() {
                let separator = if index == 0 { "" } else { "\n\n" };
                write!(f, "{separator}{}: {diagnostic:#}", diagnostic.location())?;
            }
            return Ok(());
        }
        write!(f, "{}: {}", self.0[0].location(), self.0[0])?;
        if self.0.len() > 1 { write!(f, " (and {} more)", self.0.len() - 1) } else { Ok(()) }
    }
}

/// Writes the plain report, because `unwrap` and a failing `main` print this format.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{self:#}")
    }
}

impl std::error::Error for Error {}

impl miette::Diagnostic for Error {
    fn code(&self) -> Option<Box<dyn Display + '_>> {
        miette::Diagnostic::code(&self.0[0])
    }

    fn severity(&self) -> Option<miette::Severity> {
        miette::Diagnostic::severity(&self.0[0])
    }

    fn help(&self) -> Option<Box<dyn Display + '_>> {
        miette::Diagnostic::help(&self.0[0])
    }

    fn source_code(&self) -> Option<&dyn SourceCode> {
        self.0[0].source_code()
    }

    fn labels(&self) -> Option<Box<dyn Iterator<Item = LabeledSpan> + '_>> {
        miette::Diagnostic::labels(&self.0[0])
    }

    fn related(&self) -> Option<Box<dyn Iterator<Item = &dyn miette::Diagnostic> + '_>> {
        Some(Box::new(self.0[1..].iter().map(|diagnostic| diagnostic as &dyn miette::Diagnostic)))
    }
}
