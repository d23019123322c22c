//! The parts of a diagnostic that refer to the source.

use super::format::Quote;
use super::locator::Location;
use crate::text::Span;

/// A span of the source, with a short description.
///
/// ```
/// let error = stamma::boxes::min_repaints("4\nRYR").unwrap_err();
/// assert_eq!(error.diagnostics()[0].labels()[1].text, "3 boxes");
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Label {
    /// The bytes that the label refers to.
    pub span: Span,
    /// The line and column at which `span` starts.
    pub location: Location,
    /// The description.
    pub text: String,
}

/// A suggested edit of the source.
///
/// ```
/// let mut text = String::from("4k3/8/8/8/8/8/8/4K3 w - - O 1");
/// let error = text.parse::<stamma::Position>().unwrap_err();
/// let fix = &error.diagnostics()[0].fixes()[0];
/// assert_eq!((fix.original.as_str(), fix.replacement.as_str()), ("O", "0"));
/// text.replace_range(fix.span.range(), &fix.replacement);
/// assert!(text.parse::<stamma::Position>().is_ok());
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Fix {
    /// The bytes to replace.
    pub span: Span,
    /// The line and column at which `span` starts.
    pub location: Location,
    /// The length of `span` in characters.
    pub length: usize,
    /// The start of the text that `span` covers.
    pub original: Quote,
    /// The text that replaces `span`.
    pub replacement: String,
    /// Whether the edit only respells text that has one reading, as `e4` does `E4`, so that a
    /// program may apply it without confirmation. Otherwise it is a guess, which may change the
    /// meaning. A certain fix is the only fix of its diagnostic.
    pub is_certain: bool,
}
