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
}

impl Format {
    /// Every format.
    pub const ALL: &[Self] = &[Self::Pgn, Self::Fen, Self::Epd];

    /// Returns the extension of its files, without the dot.
    pub const fn extension(self) -> &'static str {
        match self {
            Self::Pgn => "pgn",
            Self::Fen => "fen",
            Self::Epd => "epd",
        }
    }

    /// Returns the format that the extension of `path` gives, ignoring that of a compression.
    pub fn from_path(path: &Path) -> Option<Self> {
        let extension = match Compression::from_path(path) {
            Compression::None => lowercase_extension(path),
            _ => lowercase_extension(&path.with_extension("")),
        };
        Self::ALL.iter().copied().find(|format| format.extension() == extension)
    }

    /// Splits `text` into batches of whole records.
    pub(crate) fn split<R: Read>(self, text: R, options: Options) -> Batches<R> {
        match self {
            Self::Pgn => Batches::of_games(text, options),
            Self::Fen | Self::Epd => Batches::of_lines(text, options),
        }
    }
}
