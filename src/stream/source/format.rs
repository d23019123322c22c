//! The formats of a source.

use std::io::Read;
use std::path::Path;

use super::compression::{Compression, lowercase_extension};
use crate::options::Options;
use crate::stream::Batches;

/// What the text of a [`Source`](super::Source) holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// Games.
    #[default]
    Pgn,
    /// A position on each line.
    Fen,
    /// A position and its operations on each line.
    Epd,
    /// A game on each line: `e2e4 e7e5`, or `position startpos` or `position fen ...` followed by
    /// `moves ...`. The source text of each game is its conversion to PGN, and its diagnostics
    /// are located in the line.
    Uci,
    /// Markdown, of which only the `pgn`, `fen` and `epd` code blocks are read, each as one batch.
    /// A source has this format only if it is [set](super::Source::with_format).
    Markdown,
}

impl Format {
    /// Every format.
    pub const ALL: &[Self] = &[Self::Pgn, Self::Fen, Self::Epd, Self::Uci, Self::Markdown];

    /// The formats that a directory or archive gives if none is named. Its other files are seldom
    /// collections of games or positions.
    pub(super) const DISCOVERED: [Self; 3] = [Self::Pgn, Self::Fen, Self::Epd];

    /// Returns whether the text that formatting or repair yields can replace a file of this format.
    pub const fn is_rewritable(self) -> bool {
        !matches!(self, Self::Uci | Self::Markdown)
    }

    /// Returns the extension of its files, without the dot.
    pub const fn extension(self) -> &'static str {
        match self {
            Self::Pgn => "pgn",
            Self::Fen => "fen",
            Self::Epd => "epd",
            Self::Uci => "uci",
            Self::Markdown => "md",
        }
    }

    /// Returns the format that the extension of `path` gives, ignoring that of a compression.
    pub fn from_path(path: &Path) -> Option<Self> {
        let extension = match Compression::from_path(path) {
            Compression::None => lowercase_extension(path),
            _ => lowercase_extension(&path.with_extension("")),
        };
        let extension = if extension == "markdown" { "md" } else { &extension };
        Self::ALL.iter().copied().find(|format| format.extension() == extension)
    }

    /// Splits `text` into batches of whole records.
    pub(crate) fn split<R: Read>(self, text: R, options: Options) -> Batches<R> {
        match self {
            Self::Pgn => Batches::of_games(text, options),
            Self::Fen | Self::Epd | Self::Uci => Batches::of_lines(text, options),
            Self::Markdown => Batches::new(text, options, |_, _| None),
        }
    }
}
