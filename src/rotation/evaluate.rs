//! Evaluation of a rotation.

use std::fmt;

use super::ast::{Rotation, Turn};
use super::grammar;
use crate::chess::{Board, Square};
use crate::diagnostic::Error;
use crate::options::Options;

/// Parses a size and its commands, and returns the rotated board.
///
/// ```
/// let grid = stamma::rotation::rotate("4\nA 5")?;
/// assert_eq!(grid.to_string().lines().next(), Some("D4 D3 D2 D1"));
/// # Ok::<(), stamma::Error>(())
/// ```
///
/// # Errors
/// Returns an error if the size is not from 2 to 26, or a command is missing or invalid.
pub fn rotate(source: impl AsRef<[u8]>) -> Result<Grid, Error> {
    rotate_with(source, Options::new())
}

/// Evaluates a rotation as [`rotate`] does, with the length limit of `options`.
///
/// # Errors
/// Returns the errors of [`rotate`], or an error if `source` exceeds the limit.
///
/// ```
/// assert!(stamma::rotation::rotate_with("4 A 5", stamma::Options::new().max_length(4)).is_err());
/// ```
pub fn rotate_with(source: impl AsRef<[u8]>, options: Options) -> Result<Grid, Error> {
    let mut turn = Turn::NONE;
    let size =
        grammar::visit(source.as_ref(), options, |command| turn = turn.then(command.value.turn()));
    Ok(Grid { size: size.into_value()?.value, turn })
}

/// A rotated board whose squares keep their labels. It displays as rows of labels, top row first.
///
/// ```
/// let grid = stamma::rotation!(3, C 2).grid();
/// assert_eq!((grid.size(), grid.label(0, 0).as_deref()), (3, Some("C1")));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Grid {
    size: u8,
    turn: Turn,
}

impl Grid {
    /// Returns the number of rows and of columns.
    pub const fn size(&self) -> u8 {
        self.size
    }

    /// Returns the label at `row` and `column`, counted from 0 at the top left.
    pub fn label(&self, row: u8, column: u8) -> Option<String> {
        (row < self.size && column < self.size).then(|| {
            let (x, y) = self.turn.find_origin(self.size, (column, self.size - 1 - row));
            format!("{}{}", char::from(b'A' + x), y + 1)
        })
    }
}

impl fmt::Display for Grid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let row = |row| {
            (0..self.size)
                .filter_map(|column| self.label(row, column))
                .collect::<Vec<_>>()
                .join(" ")
        };
        f.write_str(&(0..self.size).map(row).collect::<Vec<_>>().join("\n"))
    }
}

impl Rotation {
    /// Returns the board after all commands.
    pub fn grid(&self) -> Grid {
        Grid { size: self.size.value, turn: self.turn() }
    }
}

impl Turn {
    /// Returns the coordinates before the turn of the square at `target`, from the bottom left.
    fn find_origin(self, size: u8, target: (u8, u8)) -> (u8, u8) {
        (0..self.quarters()).fold(target, |(x, y), _| (size - 1 - y, x))
    }
}

impl Board {
    /// Returns the board with its pieces rotated about the centre.
    #[must_use]
    pub fn rotate(&self, turn: Turn) -> Self {
        Self::from_mailbox(Square::ALL.map(|square| {
            let (x, y) = turn.find_origin(8, (square.file() as u8, square.rank() as u8));
            self.mailbox[usize::from(y * 8 + x)]
        }))
    }
}
