//! Sets of squares.

use std::fmt;
use std::iter::FusedIterator;
use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, BitXor, BitXorAssign, Not};

use super::square::{File, Rank, Square};

/// A set of squares, in which bit `n` is the square with [`index`](Square::index) `n`.
///
/// The operators `&`, `|`, `^` and `!` are the set operations. In a constant, use
/// [`union`](Self::union) and the other `const` methods. A bitboard is also an iterator,
/// which removes its squares in order from a1 to h8.
///
/// ```
/// use stamma::{Bitboard, Board, Color, File, Square};
///
/// let squares = Board::START.by_color(Color::White) & Bitboard::file(File::E);
/// assert!(squares.contains(Square::E2));
/// assert_eq!(squares.collect::<Vec<_>>(), [Square::E1, Square::E2]);
/// assert_eq!(squares, Bitboard(0x1010));
/// ```
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Bitboard(pub u64);

impl Bitboard {
    /// The set of no squares.
    pub const EMPTY: Self = Self(0);

    /// The set of all 64 squares.
    pub const FULL: Self = Self(!0);

    /// The light squares, such as h1.
    pub const LIGHT_SQUARES: Self = Self(0x55aa_55aa_55aa_55aa);

    /// The dark squares, such as a1.
    pub const DARK_SQUARES: Self = Self(!Self::LIGHT_SQUARES.0);

    pub(crate) const BACK_RANKS: Self = Self(0xff00_0000_0000_00ff);

    /// Returns the set that contains only `square`.
    #[inline]
    pub const fn from_square(square: Square) -> Self {
        Self(1 << square.index())
    }

    /// Returns the eight squares of `file`.
    #[inline]
    pub const fn file(file: File) -> Self {
        Self(0x0101_0101_0101_0101 << file as u32)
    }

    /// Returns the eight squares of `rank`.
    #[inline]
    pub const fn rank(rank: Rank) -> Self {
        Self(0xff << (8 * rank as u32))
    }

    /// Returns the set with `square` added.
    #[inline]
    #[must_use]
    pub const fn with(self, square: Square) -> Self {
        self.union(Self::from_square(square))
    }

    /// Returns the set with `square` removed.
    #[inline]
    #[must_use]
    pub const fn without(self, square: Square) -> Self {
        self.difference(Self::from_square(square))
    }

    /// Returns `self | other`.
    #[inline]
    #[must_use]
    pub const fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    /// Returns `self & other`.
    #[inline]
    #[must_use]
    pub const fn intersection(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    /// Returns `self & !other`.
    #[inline]
    #[must_use]
    pub const fn difference(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    /// Returns `self ^ other`.
    #[inline]
    #[must_use]
    pub const fn symmetric_difference(self, other: Self) -> Self {
        Self(self.0 ^ other.0)
    }

    /// Returns `!self`.
    #[inline]
    #[must_use]
    pub const fn complement(self) -> Self {
        Self(!self.0)
    }

    /// Returns the set with its ranks reversed, so that a1 becomes a8.
    #[inline]
    #[must_use]
    pub const fn flip_vertical(self) -> Self {
        Self(self.0.swap_bytes())
    }

    /// Returns the set with its files reversed, so that a1 becomes h1.
    #[inline]
    #[must_use]
    pub const fn flip_horizontal(self) -> Self {
        Self(self.0.reverse_bits()).flip_vertical()
    }

    /// Returns the set moved `file_offset` files towards h and `rank_offset` ranks towards 8,
    /// without the squares that leave the board.
    #[inline]
    #[must_use]
    pub const fn shift(self, file_offset: i32, rank_offset: i32) -> Self {
        if file_offset.unsigned_abs() > 7 || rank_offset.unsigned_abs() > 7 {
            return Self::EMPTY;
        }
        let kept_files =
            if file_offset < 0 { 0xff_u8 << -file_offset } else { 0xff >> file_offset };
        let bits = self.0 & u64::from_ne_bytes([kept_files; 8]);
        let offset = file_offset + 8 * rank_offset;
        Self(if offset < 0 { bits >> -offset } else { bits << offset })
    }

    /// Returns `self` if `condition` is true and the empty set otherwise, without a branch.
    #[inline]
    pub(crate) const fn mask_if(self, condition: bool) -> Self {
        Self(self.0 & (condition as u64).wrapping_neg())
    }

    /// Returns whether the set has no squares.
    #[inline]
    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// Returns whether `square` is in the set.
    #[inline]
    pub const fn contains(self, square: Square) -> bool {
        self.0 >> square.index() & 1 == 1
    }

    /// Returns whether the set shares a square with `other`.
    #[inline]
    pub const fn intersects(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    /// Returns whether every square of the set is in `other`.
    #[inline]
    pub const fn is_subset(self, other: Self) -> bool {
        self.0 & !other.0 == 0
    }

    /// Returns the number of squares.
    #[inline]
    pub const fn len(self) -> u32 {
        self.0.count_ones()
    }

    /// Returns the lowest square, or a1 if the set is empty.
    #[inline]
    pub(crate) const fn lowest(self) -> Square {
        Square::from_bits(self.0.trailing_zeros())
    }

    #[inline]
    pub(crate) const fn without_lowest(self) -> Self {
        Self(self.0 & self.0.wrapping_sub(1))
    }

    /// Returns whether the set has at least two squares.
    #[inline]
    pub const fn more_than_one(self) -> bool {
        !self.without_lowest().is_empty()
    }

    /// Returns the square if the set has exactly one.
    #[inline]
    pub const fn single_square(self) -> Option<Square> {
        if self.is_empty() || self.more_than_one() { None } else { Some(self.lowest()) }
    }
}

impl Iterator for Bitboard {
    type Item = Square;

    #[inline]
    fn next(&mut self) -> Option<Square> {
        let square = (!self.is_empty()).then(|| self.lowest());
        *self = self.without_lowest();
        square
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.len() as usize, Some(self.len() as usize))
    }
}

impl FusedIterator for Bitboard {}

impl DoubleEndedIterator for Bitboard {
    #[inline]
    fn next_back(&mut self) -> Option<Square> {
        let square = Square::from_bits(self.0.highest_one()?);
        *self ^= Self::from_square(square);
        Some(square)
    }
}

impl FromIterator<Square> for Bitboard {
    #[inline]
    fn from_iter<I: IntoIterator<Item = Square>>(squares: I) -> Self {
        squares.into_iter().fold(Self::EMPTY, |set, square| set | Self::from_square(square))
    }
}

impl From<Square> for Bitboard {
    #[inline]
    fn from(square: Square) -> Self {
        Self::from_square(square)
    }
}

impl fmt::Debug for Bitboard {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_set().entries(*self).finish()
    }
}

impl Not for Bitboard {
    type Output = Self;

    #[inline]
    fn not(self) -> Self {
        Self(!self.0)
    }
}

macro_rules! impl_set_operators {
    ($($op:ident $method:ident $assign:ident $assign_method:ident;)*) => {$(
        impl $op for Bitboard {
            type Output = Self;

            #[inline]
            fn $method(self, other: Self) -> Self {
                Self(self.0.$method(other.0))
            }
        }

        impl $assign for Bitboard {
            #[inline]
            fn $assign_method(&mut self, other: Self) {
                self.0.$assign_method(other.0);
            }
        }
    )*};
}

impl_set_operators! {
    BitAnd bitand BitAndAssign bitand_assign;
    BitOr bitor BitOrAssign bitor_assign;
    BitXor bitxor BitXorAssign bitxor_assign;
}
