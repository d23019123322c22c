//! Files, ranks and squares.

use std::fmt;
use std::str::FromStr;

/// Defines an enum of eight values, whose labels are consecutive from the byte `$first`.
macro_rules! define_axis {
    ($(#[$doc:meta])* $name:ident from $first:literal: $($value:ident)*) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[expect(missing_docs, reason = "the names are self-explanatory")]
        pub enum $name { $($value),* }

        impl $name {
            /// All eight values, in ascending order.
            pub const ALL: [Self; 8] = [$(Self::$value),*];

            /// Returns the character that denotes this value in notation.
            #[inline]
            pub const fn label(self) -> char {
                ($first + self as u8) as char
            }

            /// Returns the value whose [`label`](Self::label) is `label`, if any.
            #[inline]
            pub const fn from_label(label: char) -> Option<Self> {
                let index = (label as usize).wrapping_sub($first as usize);
                if index < 8 { Some(Self::ALL[index]) } else { None }
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.label().fmt(formatter)
            }
        }
    };
}

define_axis! {
    /// A column of the board.
    ///
    /// ```
    /// assert_eq!(stamma::File::from_label('e'), Some(stamma::File::E));
    /// ```
    File from b'a': A B C D E F G H
}

define_axis! {
    /// A row of the board, counted from White's side.
    ///
    /// ```
    /// assert_eq!(stamma::Rank::Fourth.to_string(), "4");
    /// ```
    Rank from b'1': First Second Third Fourth Fifth Sixth Seventh Eighth
}

/// One of the 64 squares.
///
/// ```
/// use stamma::{File, Rank, Square};
///
/// assert_eq!(Square::new(File::E, Rank::Fourth), Square::E4);
/// assert_eq!(Square::E4.to_string(), "e4");
/// assert_eq!("e4".parse(), Ok(Square::E4));
/// ```
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Square(u8);

macro_rules! define_square_constants {
    ($($name:ident)*) => {
        enum Index { $($name),* }

        #[expect(missing_docs, reason = "the names are self-explanatory")]
        impl Square {
            $(pub const $name: Self = Self(Index::$name as u8);)*

            /// Every square: a1, b1, and so on to h8.
            pub const ALL: [Self; 64] = [$(Self::$name),*];
        }
    };
}

define_square_constants! {
    A1 B1 C1 D1 E1 F1 G1 H1  A2 B2 C2 D2 E2 F2 G2 H2
    A3 B3 C3 D3 E3 F3 G3 H3  A4 B4 C4 D4 E4 F4 G4 H4
    A5 B5 C5 D5 E5 F5 G5 H5  A6 B6 C6 D6 E6 F6 G6 H6
    A7 B7 C7 D7 E7 F7 G7 H7  A8 B8 C8 D8 E8 F8 G8 H8
}

impl Square {
    /// Returns the square on `file` and `rank`.
    #[inline]
    pub const fn new(file: File, rank: Rank) -> Self {
        Self(rank as u8 * 8 + file as u8)
    }

    /// Returns the file of the square.
    #[inline]
    pub const fn file(self) -> File {
        File::ALL[self.index() % 8]
    }

    /// Returns the rank of the square.
    #[inline]
    pub const fn rank(self) -> Rank {
        Rank::ALL[self.index() / 8]
    }

    /// Returns the index of the square in [`ALL`](Self::ALL): 0 for a1, 1 for b1, 63 for h8.
    #[inline]
    pub const fn index(self) -> usize {
        // The mask is a no-op that lets the compiler omit bounds checks in table lookups.
        (self.0 & 63) as usize
    }

    /// Returns whether the square is light, as h1 is.
    pub const fn is_light(self) -> bool {
        (self.0 / 8 + self.0) % 2 == 1
    }

    /// Returns the square whose index is the low six bits of `bits`.
    #[inline]
    pub(crate) const fn from_bits(bits: u32) -> Self {
        Self((bits & 63) as u8)
    }

    /// Returns the name of the square as ASCII.
    #[inline]
    pub(crate) const fn label(self) -> [u8; 2] {
        [b'a' + self.0 % 8, b'1' + self.0 / 8]
    }
}

impl fmt::Display for Square {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}{}", self.file(), self.rank())
    }
}

impl fmt::Debug for Square {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}

/// The error from parsing a string that is not the name of a [`Square`].
///
/// ```
/// let error = "e9".parse::<stamma::Square>().unwrap_err();
/// assert_eq!(error.to_string(), r#"expected a square from a1 to h8, found "e9""#);
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ParseSquareError(String);

impl fmt::Display for ParseSquareError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self(text) = self;
        write!(f, "expected a square from a1 to h8, found {text:?}")
    }
}

impl std::error::Error for ParseSquareError {}

impl miette::Diagnostic for ParseSquareError {}

/// Parses a file letter in either case and a rank digit. Surrounding whitespace is ignored.
impl FromStr for Square {
    type Err = ParseSquareError;

    fn from_str(source: &str) -> Result<Self, ParseSquareError> {
        const MAX_QUOTED_CHARS: usize = 40;
        if let &[file, rank] = source.trim().as_bytes()
            && let Some(file) = File::from_label(file.to_ascii_lowercase().into())
            && let Some(rank) = Rank::from_label(rank.into())
        {
            return Ok(Self::new(file, rank));
        }
        Err(ParseSquareError(source.chars().take(MAX_QUOTED_CHARS).collect()))
    }
}
