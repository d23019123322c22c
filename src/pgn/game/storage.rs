//! The parts of a [`Game`](crate::pgn::Game), which refer to its source by offsets.

use crate::chess::Move;
use crate::text::Span;

/// A span that counts from the start of its game. The limit on a game's length lets it use `u32`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RelativeSpan(u32, u32);

impl RelativeSpan {
    /// Converts `span`, which is in a game that starts at `game_offset`.
    #[inline]
    pub fn new(span: Span, game_offset: usize) -> Self {
        Self((span.start - game_offset) as u32, (span.end - game_offset) as u32)
    }

    #[inline]
    pub fn span(self, game_offset: usize) -> Span {
        Span::new(game_offset + self.0 as usize, game_offset + self.1 as usize)
    }

    #[inline]
    pub fn len(self) -> usize {
        (self.1 - self.0) as usize
    }

    /// Returns the bytes of this span in `source`, the text of its game.
    #[inline]
    pub fn slice(self, source: &[u8]) -> &[u8] {
        &source[self.span(0).range()]
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Tag {
    pub name: RelativeSpan,
    pub value: RelativeSpan,
    /// Whether the value escapes its quotes and backslashes.
    pub is_escaped: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Node {
    Move(Move, RelativeSpan),
    /// A main-line move of a variant, as it was written.
    VariantMove(RelativeSpan),
    /// Whole lines outside the game, such as a title. It occurs only before the tags.
    Text(RelativeSpan),
    Glyph(u8),
    /// A comment, with its delimiters.
    Comment(RelativeSpan),
    /// Starts a variation of this many nodes, after which comes `Close`.
    Open(u32),
    Close,
}

impl Node {
    pub fn is_move(self) -> bool {
        matches!(self, Self::Move(..) | Self::VariantMove(_))
    }
}
