//! The values of cells.

use std::borrow::Cow;

use stamma::pgn::Game;
use stamma::{Move, Position, San};

use super::notation::append_uci;

pub type Tags<'a> = Vec<(&'a str, Cow<'a, str>)>;

/// The value of one column in one row.
#[derive(Default)]
pub enum Value<'a> {
    #[default]
    Null,
    Boolean(bool),
    Integer(i64),
    Float(f64),
    Text(Cow<'a, str>),
    /// A position, which is written as FEN.
    Position(&'a Position),
    Move(MoveText<'a>),
    Moves(Vec<MoveText<'a>>),
    /// The moves of a variant, as they were written.
    Texts(Vec<Cow<'a, str>>),
    Glyphs(Vec<u8>),
    Map(Tags<'a>),
}

impl Value<'_> {
    pub fn is_ascii(&self) -> bool {
        match self {
            Self::Text(text) => text.is_ascii(),
            Self::Map(tags) => tags.iter().all(|(_, text)| text.is_ascii()),
            Self::Texts(texts) => texts.iter().all(|text| text.is_ascii()),
            _ => true,
        }
    }
}

/// A move in the notation of its column.
#[derive(Clone, Copy)]
pub enum MoveText<'a> {
    San(San),
    Uci(&'a Game, Move),
}

impl MoveText<'_> {
    #[inline]
    pub fn append_to(self, output: &mut Vec<u8>) {
        match self {
            Self::San(san) => san.append_to(output),
            Self::Uci(game, mv) => append_uci(game, mv, output),
        }
    }

    #[inline]
    pub fn append_joined(moves: &[Self], separator: &[u8], output: &mut Vec<u8>) {
        for (index, mv) in moves.iter().enumerate() {
            if index > 0 {
                output.extend_from_slice(separator);
            }
            mv.append_to(output);
        }
    }
}
