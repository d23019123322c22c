//! Moves, independent of notation.

use std::fmt;

use super::bitboard::Bitboard;
use super::castling_side::CastlingSide;
use super::piece::Role;
use super::square::Square;

/// A move that was legal in the position it came from.
///
/// Get one from [`Position::parse_move`](crate::Position::parse_move) or
/// [`Position::legal_moves`](crate::Position::legal_moves). It displays as UCI; for SAN, which
/// depends on the position, see [`Position::san`](crate::Position::san).
///
/// ```
/// # #[cfg(feature = "pgn")] {
/// use stamma::{Position, Role, Square};
///
/// let mv = Position::START.parse_move("Nf3")?;
/// assert_eq!((mv.role(), mv.from(), mv.to()), (Role::Knight, Square::G1, Square::F3));
/// assert_eq!(mv.to_string(), "g1f3");
/// # }
/// # Ok::<(), stamma::Error>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Move(pub(crate) u32);

// The fields are packed so that a move fits in one register. The origin is in bits 0..6.
const TARGET_SHIFT: u32 = 6;
pub(super) const ROLE_SHIFT: u32 = 12;
const PROMOTION_SHIFT: u32 = 15;
const CAPTURE_SHIFT: u32 = 18;
const EN_PASSANT_FLAG: u32 = 1 << 19;
const CASTLING_FLAG: u32 = 1 << 20;
const NULL_FLAG: u32 = 1 << 21;

impl Move {
    #[inline]
    pub(crate) const fn new(role: Role, from: Square, to: Square, is_capture: bool) -> Self {
        let squares = from.index() as u32 | (to.index() as u32) << TARGET_SHIFT;
        Self(squares | (role as u32) << ROLE_SHIFT | (is_capture as u32) << CAPTURE_SHIFT)
    }

    #[inline]
    pub(crate) const fn with_promotion(self, role: Role) -> Self {
        Self(self.0 | (role as u32) << PROMOTION_SHIFT)
    }

    /// Completes a move that has no promotion role yet.
    ///
    /// # Errors
    /// Returns an error unless `promotion` is a valid role for a pawn that reaches a back rank, or
    /// `None` for any other move.
    pub(crate) fn try_with_promotion(self, promotion: Option<Role>) -> Result<Self, FindMoveError> {
        match (promotion, self.role() == Role::Pawn && Bitboard::BACK_RANKS.contains(self.target()))
        {
            (None, false) => Ok(self),
            (None, true) => Err(FindMoveError::MissingPromotion),
            (Some(role), true) if Role::PROMOTIONS.contains(&role) => Ok(self.with_promotion(role)),
            (Some(role), _) => Err(FindMoveError::InvalidPromotion(role)),
        }
    }

    pub(crate) const fn en_passant(from: Square, to: Square) -> Self {
        Self(Self::new(Role::Pawn, from, to, true).0 | EN_PASSANT_FLAG)
    }

    pub(crate) const fn castling(king: Square, rook: Square) -> Self {
        Self(Self::new(Role::King, king, rook, false).0 | CASTLING_FLAG)
    }

    pub(crate) const fn null(king: Square) -> Self {
        Self(Self::new(Role::King, king, king, false).0 | NULL_FLAG)
    }

    /// Returns the same move with its ranks reversed.
    pub(crate) const fn flip(self) -> Self {
        Self(self.0 ^ (56 | 56 << TARGET_SHIFT))
    }

    /// Returns the role that moves, which is the king for castling and the null move.
    #[inline]
    pub const fn role(self) -> Role {
        Role::from_bits(self.0 >> ROLE_SHIFT)
    }

    /// Returns the origin square.
    #[inline]
    pub const fn from(self) -> Square {
        Square::from_bits(self.0)
    }

    /// Returns the destination square, which for castling is the king's.
    #[inline]
    pub const fn to(self) -> Square {
        match self.castling_side() {
            Some(side) => side.king_destination(self.from().rank()),
            None => self.target(),
        }
    }

    /// Returns [`to`](Self::to), or the rook's square for castling.
    #[inline]
    pub(crate) const fn target(self) -> Square {
        Square::from_bits(self.0 >> TARGET_SHIFT)
    }

    /// Returns the role that the pawn promotes to, if any.
    #[inline]
    pub const fn promotion(self) -> Option<Role> {
        match Role::from_bits(self.0 >> PROMOTION_SHIFT) {
            Role::Pawn => None,
            role => Some(role),
        }
    }

    /// Returns whether the move is a capture, en passant included.
    #[inline]
    pub const fn is_capture(self) -> bool {
        self.0 >> CAPTURE_SHIFT & 1 == 1
    }

    /// Returns whether the move is an en-passant capture.
    #[inline]
    pub const fn is_en_passant(self) -> bool {
        self.0 & EN_PASSANT_FLAG != 0
    }

    /// Returns the side if the move is castling.
    #[inline]
    pub const fn castling_side(self) -> Option<CastlingSide> {
        if self.0 & CASTLING_FLAG == 0 {
            None
        } else {
            Some(CastlingSide::from_squares(self.from(), self.target()))
        }
    }

    /// Returns whether the move only passes the turn, as `--` does in analysis.
    #[inline]
    pub const fn is_null(self) -> bool {
        self.0 & NULL_FLAG != 0
    }

    #[inline]
    pub(super) const fn is_normal(self) -> bool {
        self.0 & (7 << PROMOTION_SHIFT | EN_PASSANT_FLAG | CASTLING_FLAG | NULL_FLAG) == 0
    }

    /// Returns the square of the pawn that an en-passant capture removes.
    pub(crate) const fn en_passant_victim_square(self) -> Square {
        Square::new(self.target().file(), self.from().rank())
    }
}

/// The reason why [`Position::find_move`](crate::Position::find_move) found no move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FindMoveError {
    /// No legal move has this origin and this destination.
    Illegal(Square, Square),
    /// The move is a legal promotion, but `promotion` is `None`.
    MissingPromotion,
    /// `promotion` is a pawn or a king, or the move is not a promotion.
    InvalidPromotion(Role),
    /// The top four bits of this Polyglot move are above 4.
    InvalidEncoding(u16),
}

impl fmt::Display for FindMoveError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Illegal(from, to) => write!(f, "there is no legal move from {from} to {to}"),
            Self::InvalidEncoding(bits) => {
                write!(f, "{bits:#06x} is not a Polyglot move: its top four bits must be 0 to 4")
            }
            Self::MissingPromotion => {
                write!(f, "the move is a promotion, and needs a queen, rook, bishop or knight")
            }
            Self::InvalidPromotion(role) => {
                write!(f, "the move cannot promote to a {}", role.lowercase_name())
            }
        }
    }
}

impl std::error::Error for FindMoveError {}

impl miette::Diagnostic for FindMoveError {}
