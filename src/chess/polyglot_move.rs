//! Moves as the 16 bits of the Polyglot opening book format.

use super::moves::{FindMoveError, Move};
use super::piece::Role;
use super::position::Position;
use super::square::Square;

const ORIGIN_SHIFT: u16 = 6;
const PROMOTION_SHIFT: u16 = 12;

impl Move {
    /// Returns the move in Polyglot's encoding, which [`Position::find_polyglot_move`] decodes.
    ///
    /// Bits 0 to 5 are the [index](Square::index) of the destination, bits 6 to 11 that of the
    /// origin, and bits 12 to 14 the promotion, from 1 for a knight to 4 for a queen. Castling is the
    /// king taking its rook, in standard chess too. The null move is 0.
    ///
    /// ```
    /// use stamma::{Position, Square};
    ///
    /// let mv = Position::START.find_move(Square::E2, Square::E4, None)?;
    /// assert_eq!(mv.to_polyglot(), 0x031c);
    /// assert_eq!(Position::START.find_polyglot_move(0x031c)?, mv);
    /// # Ok::<(), stamma::FindMoveError>(())
    /// ```
    pub const fn to_polyglot(self) -> u16 {
        if self.is_null() {
            return 0;
        }
        let promotion = match self.promotion() {
            Some(role) => role as u16,
            None => 0,
        };
        let (from, to) = (self.from().index() as u16, self.target().index() as u16);
        promotion << PROMOTION_SHIFT | from << ORIGIN_SHIFT | to
    }
}

impl Position {
    /// Returns the legal move that `bits` denotes in the encoding of [`Move::to_polyglot`].
    ///
    /// 0 is the [null move](Self::null_move). In a book it marks an entry to skip.
    ///
    /// # Errors
    /// The top four bits are above 4, or [`find_move`](Self::find_move) finds no such move.
    pub fn find_polyglot_move(&self, bits: u16) -> Result<Move, FindMoveError> {
        let promotion = match bits >> PROMOTION_SHIFT {
            0 => None,
            index @ 1..=4 => Some(Role::ALL[usize::from(index)]),
            _ => return Err(FindMoveError::InvalidEncoding(bits)),
        };
        let [from, to] = [bits >> ORIGIN_SHIFT, bits].map(|bits| Square::from_bits(bits.into()));
        if bits == 0 {
            return self.null_move().ok_or(FindMoveError::Illegal(from, to));
        }
        self.find_move(from, to, promotion)
    }
}
