//! The two sides on which a king castles.

use std::fmt;

use super::bitboard::Bitboard;
use super::square::{File, Rank, Square};

/// The side of the board on which a king castles.
///
/// ```
/// assert_eq!(stamma::CastlingSide::Queenside.to_string(), "queenside");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum CastlingSide {
    /// `O-O`.
    Kingside,
    /// `O-O-O`.
    Queenside,
}

impl CastlingSide {
    /// Both sides, in FEN order.
    pub const ALL: [Self; 2] = [Self::Kingside, Self::Queenside];

    /// Returns the side of `king` on which `rook` stands. Both must be on one rank.
    #[inline]
    pub(crate) const fn from_squares(king: Square, rook: Square) -> Self {
        if rook.index() > king.index() { Self::Kingside } else { Self::Queenside }
    }

    #[inline]
    pub(crate) const fn king_destination(self, rank: Rank) -> Square {
        Square::new([File::G, File::C][self as usize], rank)
    }

    #[inline]
    pub(crate) const fn rook_destination(self, rank: Rank) -> Square {
        Square::new([File::F, File::D][self as usize], rank)
    }

    /// Returns the square on `rank` where the rook starts in standard chess.
    #[inline]
    pub(crate) const fn corner(self, rank: Rank) -> Square {
        Square::new([File::H, File::A][self as usize], rank)
    }

    /// Returns the squares of the rank of `king` that lie on this side of it.
    #[inline]
    pub(crate) fn side_mask(self, king: Square) -> Bitboard {
        let below = Bitboard(Bitboard::from_square(king).0 - 1);
        Bitboard::rank(king.rank()) & [!below ^ Bitboard::from_square(king), below][self as usize]
    }
}

impl fmt::Display for CastlingSide {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(["kingside", "queenside"][*self as usize])
    }
}
