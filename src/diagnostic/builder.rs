//! A diagnostic under construction, whose locations are still byte offsets.

use std::sync::Arc;

use super::codes::Code;
use super::format::Quote;
use super::kind::DiagnosticKind;
use super::label::{Fix, Label};
use super::locator::Location;
use super::report::Diagnostic;
use super::snippet::Snippet;
use crate::chess::{Board, Position, Square};
use crate::text::{LazyCharset, Span, decode_chars, find_latin_homoglyph};

/// A problem with its labels, help, fixes and board.
#[derive(Clone, Debug)]
pub struct DiagnosticBuilder {
    problem: Arc<dyn DiagnosticKind>,
    /// The primary label, then the secondary labels.
    labels: Vec<(Span, String)>,
    help: Option<String>,
    fixes: Vec<(Span, String)>,
    /// Whether the fix is certain. It has no effect if there are several.
    is_fix_certain: bool,
    squares: Vec<Square>,
    board: Option<Box<Board>>,
    position: Option<Box<Position>>,
}

impl DiagnosticBuilder {
    /// Returns a builder with the default label and help of `problem`.
    pub fn new(span: Span, problem: Arc<dyn DiagnosticKind>) -> Self {
        Self {
            labels: vec![(span, problem.code().label().into())],
            help: problem.help(),
            problem,
            fixes: Vec::new(),
            is_fix_certain: false,
            squares: Vec::new(),
            board: None,
            position: None,
        }
    }

    /// Returns a builder with the contents of `diagnostic`, so that it can be located again.
    pub fn from_diagnostic(diagnostic: &Diagnostic) -> Self {
        let Diagnostic { problem, labels, help, fixes, squares, board, position, .. } =
            diagnostic.clone();
        Self {
            problem,
            labels: labels.into_iter().map(|label| (label.span, label.text)).collect(),
            help,
            is_fix_certain: fixes.iter().any(|fix| fix.is_certain),
            fixes: fixes.into_iter().map(|fix| (fix.span, fix.replacement)).collect(),
            squares,
            board,
            position,
        }
    }

    /// Returns the text of the primary label.
    pub(super) fn primary_label(&self) -> &str {
        &self.labels[0].1
    }

    /// Returns the span of the primary label.
    pub fn span(&self) -> Span {
        self.labels[0].0
    }

    pub fn code(&self) -> Code {
        self.problem.code()
    }

    pub fn problem(&self) -> &dyn DiagnosticKind {
        &*self.problem
    }

    /// Replaces the problem with a wrapper of it, and keeps the labels, help, fixes and board.
    pub fn map_problem<P: DiagnosticKind>(
        mut self,
        wrap: impl FnOnce(Arc<dyn DiagnosticKind>) -> P,
    ) -> Self {
        self.problem = Arc::new(wrap(self.problem));
        self.labels[0].1 = self.code().label().into();
        self
    }

    /// Replaces the text of the primary label.
    pub fn set_primary_label(&mut self, text: impl Into<String>) -> &mut Self {
        self.labels[0].1 = text.into();
        self
    }

    /// Adds a label for a related span.
    pub fn add_secondary_label(&mut self, span: Span, text: impl Into<String>) -> &mut Self {
        self.labels.push((span, text.into()));
        self
    }

    /// Replaces the help of the problem itself with `text`, and keeps the lines before it.
    #[cfg(feature = "pgn")]
    pub fn replace_default_help(&mut self, text: &str) {
        if let (Some(help), Some(default_help)) = (&mut self.help, self.problem.help()) {
            *help = help.replace(&default_help, text);
        }
    }

    #[cfg(feature = "pgn")]
    pub fn has_fix(&self) -> bool {
        !self.fixes.is_empty()
    }

    /// Inserts a line before the existing help.
    pub fn prepend_help(&mut self, text: impl Into<String>) -> &mut Self {
        let existing = self.help.take().map_or_default(|help| format!("\n{help}"));
        self.help = Some(text.into() + &existing);
        self
    }

    /// Suggests a replacement for the primary span.
    pub fn add_fix(&mut self, replacement: impl Into<String>) -> &mut Self {
        self.add_fix_at(self.span(), replacement)
    }

    /// Suggests a replacement for `span`.
    pub fn add_fix_at(&mut self, span: Span, replacement: impl Into<String>) -> &mut Self {
        self.fixes.push((span, replacement.into()));
        self
    }

    /// Sets whether the fix is certain. By default, and if there are several, each is a guess.
    pub fn set_fix_certain(&mut self, is_certain: bool) -> &mut Self {
        self.is_fix_certain = is_certain;
        self
    }

    /// If `text` is one homoglyph of a Latin letter, names it in the primary label, and suggests
    /// the Latin letter if that satisfies `is_valid`.
    pub fn describe_homoglyph(
        &mut self,
        text: &[u8],
        is_valid: impl Fn(char) -> bool,
    ) -> &mut Self {
        let mut characters = decode_chars(text);
        if let (Some((latin, script)), None) =
            (characters.next().and_then(find_latin_homoglyph), characters.next())
        {
            self.set_primary_label(format!("a {script} letter, not the Latin `{latin}`"));
            self.fixes.extend(is_valid(latin).then(|| (self.labels[0].0, latin.into())));
        }
        self
    }

    /// Attaches `position`, which is drawn with `squares` marked.
    pub fn set_position(
        &mut self,
        position: &Position,
        squares: impl IntoIterator<Item = Square>,
    ) -> &mut Self {
        self.position = Some(Box::new(*position));
        self.set_board(position.board(), squares)
    }

    /// Attaches `board`, which need not be a legal position, and is drawn with `squares` marked.
    pub fn set_board(
        &mut self,
        board: &Board,
        squares: impl IntoIterator<Item = Square>,
    ) -> &mut Self {
        self.board = Some(Box::new(*board));
        for square in squares {
            if !self.squares.contains(&square) {
                self.squares.push(square);
            }
        }
        self
    }

    /// Adds `offset` to the spans of all labels and fixes.
    pub fn shift(mut self, offset: usize) -> Self {
        self.spans_mut().for_each(|span| *span = span.shift(offset));
        self
    }

    /// Returns the spans of all labels and fixes.
    pub fn spans_mut(&mut self) -> impl Iterator<Item = &mut Span> {
        self.labels.iter_mut().chain(&mut self.fixes).map(|(span, _)| span)
    }

    /// Returns the number of labels and fixes.
    pub(super) fn span_count(&self) -> usize {
        self.labels.len() + self.fixes.len()
    }

    /// Builds the diagnostic. `locations` has the start of each span in the order of `spans_mut`, and
    /// `base_offset` is the offset of `source` in its stream.
    pub(super) fn build(
        mut self,
        source: &[u8],
        base_offset: usize,
        locations: &[Location],
        charset: &LazyCharset<'_>,
    ) -> Diagnostic {
        if let Some(quote) = Arc::get_mut(&mut self.problem).and_then(DiagnosticKind::quote_mut) {
            quote.decode_with(charset);
        }
        let (mut labels, mut fixes) = (Vec::new(), Vec::new());
        for (span, text) in self.labels {
            labels.push(Label {
                span: span.shift(base_offset),
                location: locations[labels.len()],
                text,
            });
        }
        let is_certain = self.is_fix_certain && self.fixes.len() == 1;
        for (span, replacement) in self.fixes {
            let mut original = Quote::new(&source[span.range()]);
            original.decode_with(charset);
            fixes.push(Fix {
                span: span.shift(base_offset),
                location: locations[labels.len() + fixes.len()],
                length: decode_chars(&source[span.range()]).count(),
                original,
                replacement,
                is_certain,
            });
        }
        Diagnostic {
            problem: self.problem,
            snippet: Snippet::new(source, base_offset, &labels, charset),
            labels,
            help: self.help,
            fixes,
            squares: self.squares,
            board: self.board,
            position: self.position,
        }
    }
}
