//! An EPD record that is known at compile time.

use crate::chess::{Move, Position};

/// A position of a test suite with its expected results: one record of `include_epd!`.
///
/// For records parsed at run time, see [`epd::Record`](crate::epd::Record).
///
/// ```standalone_crate
/// const SUITE: &[stamma::TestPosition] = stamma_macros::include_epd!("../examples/suite.epd");
/// for test in SUITE {
///     assert!(test.best_moves().iter().all(|&mv| test.position.is_legal(mv)));
///     assert!(test.perft_counts().all(|(depth, count)| test.position.perft(depth) == count));
/// }
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TestPosition {
    /// The position, with the clocks of `hmvc` and `fmvn`.
    pub position: Position,
    pub(crate) id: Option<&'static str>,
    pub(crate) comment: Option<&'static str>,
    pub(crate) best_moves: &'static [Move],
    pub(crate) avoid_moves: &'static [Move],
    pub(crate) perft_counts: &'static [(u8, u64)],
}

impl TestPosition {
    /// Returns the operand of `id`.
    pub const fn id(&self) -> Option<&'static str> {
        self.id
    }

    /// Returns the operand of `c0`.
    pub const fn comment(&self) -> Option<&'static str> {
        self.comment
    }

    /// Returns the moves of `bm`, all of which are legal.
    pub const fn best_moves(&self) -> &'static [Move] {
        self.best_moves
    }

    /// Returns the moves of `am`, all of which are legal.
    pub const fn avoid_moves(&self) -> &'static [Move] {
        self.avoid_moves
    }

    /// Returns the depth and the count of each operation such as `D3 8902`.
    pub fn perft_counts(&self) -> impl Iterator<Item = (u8, u64)> + use<> {
        self.perft_counts.iter().copied()
    }
}
