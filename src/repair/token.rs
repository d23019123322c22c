//! The input of the decoder: the move tokens of one line of a game.

use crate::chess::{Move, NormalMove, Position};
use crate::language::Language;
use crate::san::MoveSyntax;
use crate::text::{Span, Spanned};

/// A token that stands where a move is expected.
#[derive(Clone, Copy, Debug)]
pub struct MoveToken {
    pub span: Span,
    /// `None` if the grammar rejects the token.
    pub syntax: Option<MoveSyntax>,
    /// The move number directly before the token, with its dots.
    pub number: Option<Spanned<u64>>,
    /// Whether `number` ends in an ellipsis.
    pub has_black_number: bool,
    /// Whether the parser takes it for a glyph or a number, which it is unless a move is needed.
    pub is_optional: bool,
    pub annotations: Annotations,
}

/// The extent of the text that follows a token and belongs to its move.
#[derive(Clone, Copy, Debug)]
pub struct Annotations {
    /// The end of the markers, glyphs and comments before the first variation.
    pub end: usize,
    /// The end of the variations, with the glyphs and comments among and after them.
    pub variations_end: usize,
    /// The first move of the first variation.
    pub variation_move: Option<MoveSyntax>,
}

impl MoveToken {
    /// Returns a token that has no move number and no annotation.
    pub fn new(span: Span, syntax: Option<MoveSyntax>) -> Self {
        let annotations =
            Annotations { end: span.end, variations_end: span.end, variation_move: None };
        Self {
            span,
            syntax,
            number: None,
            has_black_number: false,
            is_optional: false,
            annotations,
        }
    }

    /// Returns whether the token has a move number without an ellipsis.
    pub fn has_white_number(self) -> bool {
        self.number.is_some() && !self.has_black_number
    }
}

/// Returns whether the last byte of `text` may end a move, so that a move after it needs a space.
pub fn ends_with_move_text(text: &[u8]) -> bool {
    text.last().is_some_and(|byte| byte.is_ascii_alphanumeric() || b"+#!?".contains(byte))
}

/// How the moves of one game are written.
#[derive(Clone, Copy, Debug)]
pub struct Notation {
    pub language: Language,
    /// Whether no piece letter is in upper case, so that `b` may be a bishop.
    pub is_lowercase: bool,
}

impl Notation {
    /// Returns the legal move that the parser would play for `syntax`.
    #[inline]
    pub fn resolve(self, position: &Position, syntax: MoveSyntax) -> Option<Move> {
        let fast = position.resolve_fast(syntax).map(NormalMove::pack);
        fast.or_else(|| position.resolve(syntax, &mut || self.is_lowercase))
    }

    /// Returns the SAN of the legal move `mv` in the language of the game.
    pub fn format_move(self, mut position: Position, mv: Move) -> String {
        position.make_move_returning_san(mv).to_localized_string(self.language)
    }
}
