//! Colours, roles and pieces.

use std::fmt;
use std::ops::Not;

use super::square::Rank;

/// One of the two sides. `!color` is the other.
///
/// ```
/// assert_eq!((!stamma::Color::White).to_string(), "Black");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Color {
    /// The side that moves first.
    White,
    /// The side that moves second.
    Black,
}

impl Color {
    /// White, then Black.
    pub const ALL: [Self; 2] = [Self::White, Self::Black];

    /// Returns the rank on which this side's king starts.
    #[inline]
    pub const fn back_rank(self) -> Rank {
        match self {
            Self::White => Rank::First,
            Self::Black => Rank::Eighth,
        }
    }
}

impl Not for Color {
    type Output = Self;

    #[inline]
    fn not(self) -> Self {
        match self {
            Self::White => Self::Black,
            Self::Black => Self::White,
        }
    }
}

impl fmt::Display for Color {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(["White", "Black"][*self as usize])
    }
}

/// A kind of piece, without its colour.
///
/// ```
/// assert_eq!(stamma::Role::Knight.to_string(), "Knight");
/// assert_eq!(stamma::Role::Knight.letter(), 'N');
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[expect(missing_docs, reason = "the names are self-explanatory")]
pub enum Role {
    Pawn,
    Knight,
    Bishop,
    Rook,
    Queen,
    King,
}

impl Role {
    /// Every role, from pawn to king.
    pub const ALL: [Self; 6] =
        [Self::Pawn, Self::Knight, Self::Bishop, Self::Rook, Self::Queen, Self::King];

    /// The roles that a pawn can promote to, the queen first.
    pub(crate) const PROMOTIONS: [Self; 4] = [Self::Queen, Self::Rook, Self::Bishop, Self::Knight];

    /// Returns the English letter, in upper case.
    #[inline]
    pub const fn letter(self) -> char {
        b"PNBRQK"[self as usize] as char
    }

    /// Returns the English name, capitalised.
    pub const fn name(self) -> &'static str {
        ["Pawn", "Knight", "Bishop", "Rook", "Queen", "King"][self as usize]
    }

    /// Returns the English name in lower case.
    pub(crate) const fn lowercase_name(self) -> &'static str {
        ["pawn", "knight", "bishop", "rook", "queen", "king"][self as usize]
    }

    /// Returns the role whose discriminant is the low three bits of `bits`.
    #[inline]
    pub(crate) const fn from_bits(bits: u32) -> Self {
        // With the explicit bound, the `match` compiles to a cast instead of a jump table.
        match if bits & 7 < 5 { bits & 7 } else { 5 } {
            0 => Self::Pawn,
            1 => Self::Knight,
            2 => Self::Bishop,
            3 => Self::Rook,
            4 => Self::Queen,
            5 => Self::King,
            _ => unreachable!(),
        }
    }
}

impl fmt::Display for Role {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.name())
    }
}

/// A role of one colour.
///
/// ```
/// use stamma::{Color, Piece, Role};
///
/// let knight = Piece::new(Color::Black, Role::Knight);
/// assert_eq!(Piece::from_letter('n'), Some(knight));
/// assert_eq!(knight.figurine(), '♞');
/// assert_eq!(knight.to_string(), "black knight");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Piece {
    /// The side that owns the piece.
    pub color: Color,
    /// The kind of piece.
    pub role: Role,
}

impl Piece {
    /// White's pieces from pawn to king, then Black's.
    pub const ALL: [Self; 12] = {
        let mut pieces = [Self::new(Color::White, Role::Pawn); 12];
        let mut index = 0;
        while index < pieces.len() {
            pieces[index] = Self::new(Color::ALL[index / 6], Role::ALL[index % 6]);
            index += 1;
        }
        pieces
    };

    /// Returns the piece of `color` and `role`.
    #[inline]
    pub const fn new(color: Color, role: Role) -> Self {
        Self { color, role }
    }

    /// Returns the FEN letter: upper case for White, lower case for Black.
    #[inline]
    pub const fn letter(self) -> char {
        (self.role.letter() as u8 | (self.color as u8) << 5) as char
    }

    /// Returns the piece whose FEN letter is `letter`, if any.
    #[inline]
    pub const fn from_letter(letter: char) -> Option<Self> {
        let role = match letter.to_ascii_uppercase() {
            'P' => Role::Pawn,
            'N' => Role::Knight,
            'B' => Role::Bishop,
            'R' => Role::Rook,
            'Q' => Role::Queen,
            'K' => Role::King,
            _ => return None,
        };
        Some(Self::new(Color::ALL[letter.is_ascii_lowercase() as usize], role))
    }

    /// Returns the Unicode chess symbol.
    pub const fn figurine(self) -> char {
        [['♙', '♘', '♗', '♖', '♕', '♔'], ['♟', '♞', '♝', '♜', '♛', '♚']][self.color as usize]
            [self.role as usize]
    }

    /// Returns the piece whose Unicode chess symbol is `figurine`, if any.
    pub fn from_figurine(figurine: char) -> Option<Self> {
        Self::ALL.into_iter().find(|piece| piece.figurine() == figurine)
    }
}

impl fmt::Display for Piece {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            formatter,
            "{} {}",
            ["white", "black"][self.color as usize],
            self.role.lowercase_name()
        )
    }
}
