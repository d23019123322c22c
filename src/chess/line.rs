//! A sequence of legal moves that is known at compile time.

use super::moves::Move;
use super::position::Position;

/// A starting position and legal moves from it: the value of a `game!` literal, or one game
/// of `include_pgn!`.
///
/// It displays as numbered SAN. For games parsed at run time, see [`pgn::Game`](crate::pgn::Game).
///
/// ```
/// # #[cfg(feature = "pgn")] {
/// use stamma::{Line, Position};
///
/// const RUY: Line = stamma_macros::game!(1. e4 e5 2. Nf3 Nc6 3. Bb5);
/// const END: Position = RUY.end();
/// assert_eq!(RUY.moves().len(), 5);
/// assert_eq!(RUY.positions().last(), Some(END));
/// assert_eq!(RUY.to_string(), "1. e4 e5 2. Nf3 Nc6 3. Bb5");
/// # }
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Line {
    pub(crate) start: Position,
    pub(crate) moves: &'static [Move],
    pub(crate) end: Position,
}

impl Line {
    /// Returns the position before the first move.
    pub const fn start(&self) -> Position {
        self.start
    }

    /// Returns the moves, in order.
    pub const fn moves(&self) -> &'static [Move] {
        self.moves
    }

    /// Returns the position after the last move.
    pub const fn end(&self) -> Position {
        self.end
    }

    /// Returns the position after each move.
    pub fn positions(&self) -> impl Iterator<Item = Position> + use<> {
        self.start.replay_positions(self.moves.iter().copied())
    }
}

impl Position {
    /// Returns the position after each of `moves`, which must be legal.
    #[inline]
    pub(crate) fn replay_positions<I: Iterator<Item = Move>>(
        mut self,
        moves: I,
    ) -> impl Iterator<Item = Self> + use<I> {
        moves.map(move |mv| {
            self.make_move(mv);
            self
        })
    }
}
