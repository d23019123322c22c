//! The repetition queries of the types that hold a start position and moves.

use crate::chess::Line;
use crate::pgn::{Builder, Game};

/// Implements the queries for a type that has `repetition_count`.
macro_rules! impl_repetition_queries {
    ($($name:ident)*) => {$(
        impl $name {
            /// Returns whether the final position has occurred at least three times, so that a
            /// player may claim a draw.
            pub fn is_threefold_repetition(&self) -> bool {
                self.repetition_count() >= 3
            }

            /// Returns whether the final position has occurred at least five times, which draws
            /// the game without a claim.
            pub fn is_fivefold_repetition(&self) -> bool {
                self.repetition_count() >= 5
            }
        }
    )*};
}

impl_repetition_queries!(Line Game Builder);

impl Line {
    /// Returns how many times the final position has occurred, itself included.
    pub fn repetition_count(&self) -> usize {
        self.repetition_counts().last().unwrap_or(1)
    }

    /// Returns, for each of [`positions`](Self::positions), how many times it has occurred so far.
    ///
    /// ```
    /// let line = stamma_macros::game!(1. Nf3 Nf6 2. Ng1 Ng8 3. Nf3);
    /// assert!(line.repetition_counts().eq([1, 1, 1, 2, 2]));
    /// ```
    pub fn repetition_counts(&self) -> impl Iterator<Item = usize> + use<> {
        self.start().count_repetitions(self.moves())
    }
}

impl Game {
    /// Returns how many times the final position has occurred, itself included.
    pub fn repetition_count(&self) -> usize {
        self.repetition_counts().last().unwrap_or(1)
    }

    /// Returns, for each of [`positions`](Self::positions), how many times it has occurred so far.
    ///
    /// ```
    /// let game: stamma::pgn::Game = "Nf3 Nf6 Ng1 Ng8 Nf3 Nf6 Ng1 Ng8 e4".parse()?;
    /// assert_eq!(game.repetition_counts().position(|count| count == 3), Some(7));
    /// assert!(!game.is_threefold_repetition());
    /// # Ok::<(), stamma::Error>(())
    /// ```
    pub fn repetition_counts(&self) -> impl Iterator<Item = usize> {
        let game = self.ensure_detail(crate::Detail::MainLine);
        game.start().unwrap_or_default().count_repetitions(game.moves())
    }
}
