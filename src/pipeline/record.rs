//! One game or line of a source.

use crate::chess::Position;
use crate::diagnostic::{Diagnostic, Severity};
use crate::epd;
use crate::pgn::Game;
use crate::text::LineEnding;

/// One game, or one line of FEN or EPD.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Record<'a> {
    /// What was parsed.
    pub content: Content<'a>,
    /// The text as it was written. A line of UCI is converted to PGN.
    pub source: &'a [u8],
    /// The errors, warnings and advice.
    pub diagnostics: &'a [Diagnostic],
    /// The first line ending of the file.
    pub(crate) line_ending: LineEnding,
    /// The index among the records of the batch.
    pub(crate) index: usize,
    /// The offset of `source` in the batch.
    pub(crate) offset: usize,
    /// Whether the query selects the record. Only a job that rewrites text receives the others.
    pub(crate) is_selected: bool,
}

/// The value of a [`Record`].
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Content<'a> {
    /// A game, which may have errors.
    Game(&'a Game),
    /// A line of FEN.
    Fen(&'a Position),
    /// A line of EPD.
    Epd(&'a epd::Record),
    /// A line with an error.
    InvalidLine,
}

impl<'a> Record<'a> {
    /// Returns the game, unless the record is a line.
    #[inline]
    pub fn game(&self) -> Option<&'a Game> {
        if let Content::Game(game) = self.content { Some(game) } else { None }
    }

    /// Returns whether there is a diagnostic of at least this `severity`.
    #[inline]
    pub fn has_severity(&self, severity: Severity) -> bool {
        self.diagnostics.iter().any(|diagnostic| diagnostic.severity() >= severity)
    }
}
