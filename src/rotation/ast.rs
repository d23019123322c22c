//! The syntax tree of a rotation.

use std::borrow::Cow;
use std::hash::{Hash, Hasher};

use crate::text::Spanned;

/// A rotation by some quarter turns. Turns that give the same orientation are equal.
///
/// ```
/// use stamma::rotation::Turn;
///
/// assert_eq!(Turn::anticlockwise(5), Turn::clockwise(-1));
/// assert_eq!(Turn::clockwise(3).then(Turn::clockwise(1)), Turn::NONE);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Turn(u8);

impl Turn {
    /// The identity.
    pub const NONE: Self = Self(0);

    /// Returns the turn of the command `C quarters`.
    pub const fn clockwise(quarters: i64) -> Self {
        Self(quarters.rem_euclid(4) as u8)
    }

    /// Returns the turn of the command `A quarters`.
    pub const fn anticlockwise(quarters: i64) -> Self {
        Self::clockwise(quarters.wrapping_neg())
    }

    /// Returns this turn followed by `next`.
    #[must_use]
    pub const fn then(self, next: Self) -> Self {
        Self((self.0 + next.0) % 4)
    }

    /// Returns the number of clockwise quarter turns, from 0 to 3.
    pub const fn quarters(self) -> u8 {
        self.0
    }
}

/// The direction of a [`Command`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Direction {
    /// The letter `C`.
    Clockwise,
    /// The letter `A`.
    Anticlockwise,
}

impl Direction {
    /// Returns the direction that `letter` names, in either case.
    pub(crate) const fn from_letter(letter: u8) -> Option<Self> {
        match letter {
            b'C' | b'c' => Some(Self::Clockwise),
            b'A' | b'a' => Some(Self::Anticlockwise),
            _ => None,
        }
    }
}

/// One command, with the direction and the count that were written.
///
/// ```
/// use stamma::rotation::{self, Direction, Turn};
///
/// let rotation = rotation::parse("4 A -5").value.unwrap();
/// let command = rotation.written_commands()[0].value;
/// assert_eq!((command.direction(), command.count()), (Direction::Anticlockwise, Some(-5)));
/// assert_eq!(command.turn(), Turn::clockwise(1));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Command {
    direction: Direction,
    count: Option<i64>,
    turn: Turn,
}

impl Command {
    /// Returns the command whose count is `sign`, which is 1 or -1, times the ASCII `digits`.
    pub(crate) const fn from_digits(direction: Direction, sign: i64, mut digits: &[u8]) -> Self {
        let (mut count, mut remainder) = (Some(0i64), 0);
        while let [digit, rest @ ..] = digits {
            let addend = sign * (*digit - b'0') as i64;
            count = match count {
                Some(count) if let Some(tens) = count.checked_mul(10) => tens.checked_add(addend),
                _ => None,
            };
            (remainder, digits) = ((remainder * 10 + addend) % 4, rest);
        }
        let turn = match direction {
            Direction::Clockwise => Turn::clockwise(remainder),
            Direction::Anticlockwise => Turn::anticlockwise(remainder),
        };
        Self { direction, count, turn }
    }

    /// Returns the direction.
    pub const fn direction(self) -> Direction {
        self.direction
    }

    /// Returns the number of quarter turns, or `None` if it does not fit in an `i64`. The span of
    /// the command then locates its digits.
    pub const fn count(self) -> Option<i64> {
        self.count
    }

    /// Returns the resulting turn, which is exact for a count of any length.
    pub const fn turn(self) -> Turn {
        self.turn
    }
}

/// A board size and the commands that turn the board. Two rotations are equal if their sizes and
/// the turns of their commands are, so `4 A 1` equals `4 C 3`.
///
/// ```
/// use stamma::rotation::{Rotation, Turn};
///
/// const ROTATION: Rotation = stamma::rotation!(4, A 5, C 2);
/// assert_eq!((ROTATION.size().value, ROTATION.commands().len()), (4, 2));
/// assert_eq!(ROTATION.turn(), Turn::clockwise(1));
/// ```
#[derive(Clone, Debug, Eq)]
pub struct Rotation {
    pub(crate) size: Spanned<u8>,
    pub(crate) commands: Cow<'static, [Spanned<Command>]>,
    /// The turn of each command.
    pub(crate) turns: Cow<'static, [Spanned<Turn>]>,
}

impl PartialEq for Rotation {
    fn eq(&self, other: &Self) -> bool {
        self.size == other.size && self.turns == other.turns
    }
}

impl Hash for Rotation {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.size, &self.turns).hash(state);
    }
}

impl Rotation {
    /// Returns whether a board can have `size`. Each column needs a letter.
    pub(crate) const fn allows_size(size: u64) -> bool {
        matches!(size, 2..=26)
    }

    /// Returns the number of rows and of columns, from 2 to 26.
    pub const fn size(&self) -> Spanned<u8> {
        self.size
    }

    /// Returns the turn of each command, with the span of the command.
    pub fn commands(&self) -> &[Spanned<Turn>] {
        &self.turns
    }

    /// Returns the direction and count of each command, with the span of the command.
    pub fn written_commands(&self) -> &[Spanned<Command>] {
        &self.commands
    }

    /// Returns the composition of all commands.
    pub fn turn(&self) -> Turn {
        self.turns.iter().fold(Turn::NONE, |total, turn| total.then(turn.value))
    }
}
