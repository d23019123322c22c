//! The pieces that descriptive notation calls the queen's or the king's.

use crate::chess::{Bitboard, Board, Color, File, Move, Position, Role, Square};

/// The `Q` of `QR`, or the `K` of `KN`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Wing {
    Queen,
    King,
}

impl Wing {
    pub fn squares(self) -> Bitboard {
        const QUEEN_SIDE: Bitboard = Bitboard(0x0f0f_0f0f_0f0f_0f0f);
        if self == Self::Queen { QUEEN_SIDE } else { !QUEEN_SIDE }
    }
}

/// The squares of the pieces that are known to have begun on each wing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Wings([Bitboard; 2]);

impl Wings {
    pub const UNKNOWN: Self = Self([Bitboard::EMPTY; 2]);

    /// Returns the wings in a game that starts from `position`.
    pub fn new(position: &Position) -> Self {
        let board = position.board();
        let pieces =
            (board.occupied() & !board.by_role(Role::Pawn)).mask_if(board.is_starting_array());
        Self([Wing::Queen, Wing::King].map(|wing| pieces & wing.squares()))
    }

    /// Returns the wings after `mv`.
    pub fn after(self, mv: Move) -> Self {
        let rook_move =
            mv.castling_side().map(|side| (mv.target(), side.rook_destination(mv.from().rank())));
        let touched = Bitboard::from(mv.from()) | mv.target().into();
        Self(self.0.map(|squares| {
            let mut result = squares & !touched;
            for (from, to) in rook_move.into_iter().chain([(mv.from(), mv.to())]) {
                result |= Bitboard::from(to).mask_if(squares.contains(from));
            }
            result
        }))
    }

    /// Returns whether a book may call the piece on `square` that of `wing`: because it began there,
    /// or because it stands further to that side than the other piece of its kind.
    pub fn may_name(self, wing: Wing, board: &Board, square: Square) -> bool {
        let Some(piece) = board.piece_at(square) else { return false };
        let others = board.by_piece(piece.color, piece.role) & !Bitboard::from(square);
        let is_known = self.0.iter().any(|squares| squares.contains(square));
        let is_further = |other: File| match wing {
            Wing::Queen => square.file() <= other,
            Wing::King => square.file() >= other,
        };
        let is_outermost = others.map(Square::file).all(is_further);
        if self.0[wing as usize].contains(square) {
            true
        } else if piece.role == Role::Bishop && !is_known {
            // A bishop keeps the colour of its first square.
            square.is_light() == ((wing == Wing::King) == (piece.color == Color::White))
        } else if others.is_empty() {
            !is_known || wing.squares().contains(square)
        } else {
            is_outermost
        }
    }
}
