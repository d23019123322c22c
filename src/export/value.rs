//! The values of cells.

use std::borrow::Cow;
use std::fmt;

use crate::pgn::Game;
use crate::{Move, Position, San};

pub type Tags<'a> = Vec<(Cow<'a, str>, Cow<'a, str>)>;

/// The value of one column in one [`Row`](super::Row).
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Value<'a> {
    /// An absent or unknown value.
    #[default]
    Null,
    /// The mark of a partial game.
    Boolean(bool),
    /// A number of a game or ply, a rating or an evaluation.
    Integer(i64),
    /// A time in seconds.
    Float(f64),
    /// A tag, a comment, the last position of a record as FEN, or a move of a variant.
    Text(Cow<'a, str>),
    /// The position after a move, which is written as FEN.
    Position(&'a Position),
    /// One move.
    Move(MoveText),
    /// The moves of a game.
    Moves(Vec<MoveText>),
    /// The moves of a variant, as they were written.
    Texts(Vec<Cow<'a, str>>),
    /// The numbers of annotation glyphs.
    Glyphs(Vec<u8>),
    /// The names and values of tags or EPD operations.
    Map(Vec<(Cow<'a, str>, Cow<'a, str>)>),
}

impl Value<'_> {
    /// Returns the length of the text that comes from tags.
    pub(super) fn count_text_bytes(&self) -> usize {
        /// The quotes and separators of one tag in JSON, or its offsets in Arrow.
        const ENTRY_BYTES: usize = 8;
        match self {
            Self::Text(text) => text.len(),
            Self::Map(tags) => {
                tags.iter().map(|(name, text)| name.len() + text.len() + ENTRY_BYTES).sum()
            }
            _ => 0,
        }
    }

    pub(super) fn is_ascii(&self) -> bool {
        match self {
            Self::Text(text) => text.is_ascii(),
            Self::Map(tags) => tags.iter().all(|(_, text)| text.is_ascii()),
            Self::Texts(texts) => texts.iter().all(|text| text.is_ascii()),
            _ => true,
        }
    }
}

/// A move that displays in the notation of its column, SAN or UCI.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MoveText(Notation);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Notation {
    San(San),
    Uci { mv: Move, is_chess960: bool },
}

impl fmt::Display for MoveText {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut text = Vec::new();
        self.append_to(&mut text);
        f.pad(&String::from_utf8_lossy(&text))
    }
}

impl MoveText {
    #[inline]
    pub(super) fn san(san: San) -> Self {
        Self(Notation::San(san))
    }

    /// Returns `mv`, a move of `game`, in UCI.
    #[inline]
    pub(super) fn uci(game: &Game, mv: Move) -> Self {
        Self(Notation::Uci {
            mv,
            is_chess960: game.start().is_some_and(|start| start.is_chess960()),
        })
    }

    #[inline]
    pub(super) fn append_to(self, output: &mut Vec<u8>) {
        match self.0 {
            Notation::San(san) => san.append_to(output),
            Notation::Uci { mv, is_chess960 } => mv.append_uci_to(output, is_chess960),
        }
    }

    #[inline]
    pub(super) fn append_joined(moves: &[Self], separator: &[u8], output: &mut Vec<u8>) {
        for (index, mv) in moves.iter().enumerate() {
            if index > 0 {
                output.extend_from_slice(separator);
            }
            mv.append_to(output);
        }
    }
}
