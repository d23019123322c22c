//! Problems that are defined outside this crate.

use std::any::Any;
use std::fmt::{self, Debug, Display};
use std::sync::Arc;

use super::builder::DiagnosticBuilder;
use super::codes::Code;
use super::format::printable;
use super::kind::DiagnosticKind;
use crate::chess::{Board, Position, Square};
use crate::text::Span;

/// A problem in your own grammar, which is reported like one of stamma's.
///
/// Return it from a parser with [`into_failure`](Self::into_failure), or pass it to
/// [`Collector::report`](crate::combinator::Collector::report) and continue. Spans count bytes from
/// the start of the source, as [`spanned`](crate::combinator::spanned) returns them.
///
/// ```
/// use stamma::combinator::{self, CustomProblem, Input, ParseResult, spanned, square};
/// use stamma::{Square, diagnostic::Code, nom::Parser};
///
/// fn light_square(input: Input<'_>) -> ParseResult<'_, Square> {
///     let (rest, square) = spanned(square).parse(input)?;
///     if square.value.is_light() {
///         return Ok((rest, square.value));
///     }
///     let message = format!("{} is a dark square", square.value);
///     Err(CustomProblem::new(Code::Custom("bishop::color"), square.span, message)
///         .with_help("this bishop moves on light squares")
///         .with_fix(square.span, "b1")
///         .into_failure(input))
/// }
///
/// assert_eq!(combinator::parse_complete(light_square, "h1")?, Square::H1);
/// let error = combinator::parse_complete(light_square, "a1").unwrap_err();
/// assert_eq!(error.to_string(), "1:1: a1 is a dark square");
/// assert_eq!(error.diagnostics()[0].code().id(), "bishop::color");
/// # Ok::<(), stamma::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct CustomProblem(pub(crate) DiagnosticBuilder);

impl CustomProblem {
    /// Returns a problem at `span` with the severity of `code`: [`Code::Custom`] is an error, and
    /// [`Code::CustomWarning`] is a warning.
    ///
    /// `message` is a string or a value of your own error type, which
    /// [`Diagnostic::problem`](super::Diagnostic::problem) returns again. Control characters in
    /// the message, the labels and the help are escaped.
    pub fn new(code: Code, span: Span, message: impl Display + Send + Sync + 'static) -> Self {
        Self(DiagnosticBuilder::new(span, Arc::new(CustomKind { code, message })))
    }

    /// Sets the text that is shown under the span of the problem.
    pub fn with_label(mut self, text: &str) -> Self {
        self.0.set_primary_label(printable(text));
        self
    }

    /// Adds a label for a related span, such as the first of two duplicates.
    pub fn with_secondary_label(mut self, span: Span, text: &str) -> Self {
        self.0.add_secondary_label(span, printable(text));
        self
    }

    /// Adds advice on how to correct the input, before any that was added earlier.
    pub fn with_help(mut self, text: &str) -> Self {
        self.0.prepend_help(text.lines().map(printable).collect::<Vec<_>>().join("\n"));
        self
    }

    /// Suggests `replacement` for `span`, as a guess. Add the most likely fix first.
    pub fn with_fix(mut self, span: Span, replacement: &str) -> Self {
        self.0.add_fix_at(span, replacement);
        self
    }

    /// Suggests `replacement` for `span` as a [certain](super::Fix::is_certain) fix. If the problem
    /// has other fixes too, all of them are guesses.
    pub fn with_certain_fix(mut self, span: Span, replacement: &str) -> Self {
        self.0.add_fix_at(span, replacement).set_fix_certain(true);
        self
    }

    /// Shows `board`, which need not be a legal position, with `squares` marked.
    pub fn with_board(mut self, board: &Board, squares: impl IntoIterator<Item = Square>) -> Self {
        self.0.set_board(board, squares);
        self
    }

    /// Shows the board of `position` with `squares` marked.
    /// [`Diagnostic::position`](super::Diagnostic::position) returns `position` again.
    pub fn with_position(
        mut self,
        position: &Position,
        squares: impl IntoIterator<Item = Square>,
    ) -> Self {
        self.0.set_position(position, squares);
        self
    }

    /// Returns the diagnostic, with a `Code::CustomWarning` replaced by the error of the same id.
    pub(crate) fn promote_warning(self) -> DiagnosticBuilder {
        let Code::CustomWarning(id) = self.0.code() else { return self.0 };
        let label = self.0.primary_label().to_owned();
        let mut builder = self.0.map_problem(|warning| PromotedWarning { id, warning });
        builder.set_primary_label(label);
        builder
    }
}

#[derive(Debug)]
struct PromotedWarning {
    id: &'static str,
    warning: Arc<dyn DiagnosticKind>,
}

impl Display for PromotedWarning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Display::fmt(&self.warning, f)
    }
}

impl std::error::Error for PromotedWarning {}

impl DiagnosticKind for PromotedWarning {
    fn code(&self) -> Code {
        Code::Custom(self.id)
    }

    fn payloads(&self) -> Vec<&dyn Any> {
        self.warning.payloads()
    }
}

struct CustomKind<M> {
    code: Code,
    message: M,
}

impl<M: Display> Display for CustomKind<M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&printable(&self.message.to_string()))
    }
}

impl<M: Display> Debug for CustomKind<M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {self}", self.code)
    }
}

impl<M: Display> std::error::Error for CustomKind<M> {}

impl<M: Display + Send + Sync + 'static> DiagnosticKind for CustomKind<M> {
    fn code(&self) -> Code {
        self.code
    }

    fn payloads(&self) -> Vec<&dyn Any> {
        vec![&self.message]
    }
}
