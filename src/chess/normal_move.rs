//! The form in which a move is played.

use super::bitboard::Bitboard;
use super::board::Board;
use super::movement::{Movement, MovementTable, OccupantRule};
use super::moves::{Move, ROLE_SHIFT};
use super::piece::{Color, Role};
use super::square::Square;

/// An unpacked move that is not castling, a promotion, en passant or the null move.
#[derive(Clone, Copy)]
pub(crate) struct NormalMove {
    pub table: &'static MovementTable,
    /// The origin, as a set of exactly one square.
    pub origin: Bitboard,
    pub to: Square,
    /// The mailbox entry of the target.
    pub occupant: u8,
}

impl NormalMove {
    /// Unpacks `mv`, a move by `color` on `board`, and drops its promotion and special-move flags.
    #[inline]
    pub(super) fn unpack(mv: Move, board: &Board, color: Color) -> Self {
        Self {
            table: Movement::from_bits(mv.0 >> ROLE_SHIFT).table(color),
            origin: Bitboard::from_square(mv.from()),
            to: mv.target(),
            occupant: board.mailbox[mv.target().index()],
        }
    }

    #[inline]
    pub fn pack(self) -> Move {
        let squares = Move::new(Role::Pawn, self.origin.lowest(), self.to, false);
        Move(self.occupant_rule().template.0 | squares.0)
    }

    #[inline]
    pub fn is_capture(self) -> bool {
        self.occupant_rule().is_capture
    }

    #[inline]
    pub(super) fn occupant_rule(self) -> &'static OccupantRule {
        self.table.occupant_rule(self.occupant)
    }
}
