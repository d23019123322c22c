//! A located diagnostic, and its rendering.

use std::any::Any;
use std::fmt::{self, Display};
use std::sync::Arc;

use miette::{LabeledSpan, SourceCode};

use super::codes::Code;
use super::kind::DiagnosticKind;
use super::label::{Fix, Label};
use super::locator::Location;
use super::severity::Severity;
use super::snippet::Snippet;
use crate::chess::{Board, Position, Square};
use crate::draw;
use crate::text::Span;

/// One problem, with all that is needed to show it. It does not borrow the source.
///
/// `{}` writes the message, and `{:#}` a plain report with a snippet, the help and the board.
/// As a [`miette::Diagnostic`] it renders in any of miette's styles. miette uses one span both to
/// draw a label and to locate it, so the lengths that it reports are those of the decoded, cropped
/// line. [`labels`](Self::labels) has the exact spans.
///
/// ```
/// # #[cfg(feature = "pgn")] {
/// let parsed = stamma::pgn::parse("1. d4 d5 2. Nf3 Nf6 3. Nd2");
/// let problem = &parsed.diagnostics[0];
/// assert_eq!(problem.code().id(), "stamma::san::ambiguous");
/// assert_eq!(problem.location().column, 24);
/// assert_eq!(problem.fixes()[0].replacement, "Nbd2");
/// # }
/// ```
#[derive(Clone, Debug)]
pub struct Diagnostic {
    pub(super) problem: Arc<dyn DiagnosticKind>,
    pub(super) labels: Vec<Label>,
    pub(super) help: Option<String>,
    pub(super) fixes: Vec<Fix>,
    pub(super) squares: Vec<Square>,
    pub(super) board: Option<Box<Board>>,
    pub(super) position: Option<Box<Position>>,
    pub(super) snippet: Snippet,
}

impl Diagnostic {
    /// Returns the stable code.
    pub fn code(&self) -> Code {
        self.problem.code()
    }

    /// Returns the severity, which the code determines.
    pub fn severity(&self) -> Severity {
        self.code().severity()
    }

    /// Returns the problem as typed data if it is a `P`: a language's `Problem`, an
    /// [`explain::Illegal`](crate::explain::Illegal), a [`Limit`](super::Limit), or the message of
    /// a [`CustomProblem`](super::CustomProblem).
    pub fn problem<P: Any>(&self) -> Option<&P> {
        let find_payload = || self.problem.payloads().into_iter().find_map(<dyn Any>::downcast_ref);
        (&*self.problem as &dyn Any).downcast_ref().or_else(find_payload)
    }

    /// Returns the span of the primary label, counted from the start of the text or stream.
    pub fn span(&self) -> Span {
        self.labels[0].span
    }

    /// Returns the line and column at which the primary label starts.
    pub fn location(&self) -> Location {
        self.labels[0].location
    }

    /// Returns the primary label, followed by any secondary labels.
    pub fn labels(&self) -> &[Label] {
        &self.labels
    }

    /// Returns advice on how to correct the input.
    pub fn help(&self) -> Option<&str> {
        self.help.as_deref()
    }

    /// Returns suggested edits, the most likely first. An edit may precede the primary label.
    pub fn fixes(&self) -> &[Fix] {
        &self.fixes
    }

    /// Returns the squares that cause the problem.
    pub fn squares(&self) -> &[Square] {
        &self.squares
    }

    /// Returns the position in which a move was rejected.
    pub fn position(&self) -> Option<&Position> {
        self.position.as_deref()
    }

    /// Sets the name of the source, which the heading of a report shows.
    #[must_use]
    pub fn with_name(mut self, name: &str) -> Self {
        self.snippet.set_name(name);
        self
    }

    /// Crops each source line of a report to at most `columns` terminal columns around its labels,
    /// so that the terminal does not wrap it. miette's graphical handler adds the line number and
    /// four more columns on the left.
    ///
    /// ```
    /// let error = stamma::robot::max_distance("NNNNNNNNNNXEEEEEEEEEE").unwrap_err();
    /// let diagnostic = error.diagnostics()[0].clone().with_snippet_width(11);
    /// assert!(format!("{diagnostic:#}").contains(" …NNNXEEEEE…\n"));
    /// ```
    #[must_use]
    pub fn with_snippet_width(mut self, columns: usize) -> Self {
        self.snippet.crop(columns);
        self
    }

    fn format_help_and_board(&self) -> Option<String> {
        let board = self.board.as_ref().map(|board| draw::text(board, &self.squares));
        match (&self.help, board) {
            (Some(help), Some(board)) => Some(format!("{help}\n\n{board}")),
            (help, board) => board.or_else(|| help.clone()),
        }
    }
}

impl Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.problem)?;
        if !f.alternate() {
            return Ok(());
        }
        for (index, label) in self.labels.iter().enumerate() {
            self.snippet.underline(index, &label.text, f)?;
        }
        let prefix = if self.help.is_some() { "help: " } else { "\n" };
        self.format_help_and_board().map_or(Ok(()), |help| write!(f, "\n{prefix}{help}"))
    }
}

impl std::error::Error for Diagnostic {}

impl miette::Diagnostic for Diagnostic {
    fn code(&self) -> Option<Box<dyn Display + '_>> {
        Some(Box::new(self.code()))
    }

    fn severity(&self) -> Option<miette::Severity> {
        Some(match self.severity() {
            Severity::Advice => miette::Severity::Advice,
            Severity::Warning => miette::Severity::Warning,
            Severity::Error => miette::Severity::Error,
        })
    }

    fn help(&self) -> Option<Box<dyn Display + '_>> {
        let prefix = if self.help.is_some() { "" } else { "the board is\n\n" };
        Some(Box::new(format!("{prefix}{}", self.format_help_and_board()?)))
    }

    fn source_code(&self) -> Option<&dyn SourceCode> {
        Some(&self.snippet)
    }

    fn labels(&self) -> Option<Box<dyn Iterator<Item = LabeledSpan> + '_>> {
        Some(Box::new(self.labels.iter().enumerate().map(|(index, label)| {
            let (text, span) = (Some(label.text.clone()), self.snippet.label_span(index));
            match index {
                0 => LabeledSpan::new_primary_with_span(text, span),
                _ => LabeledSpan::new_with_span(text, span),
            }
        })))
    }
}
