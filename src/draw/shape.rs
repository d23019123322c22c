//! The arrows and circles that annotators draw on a board.

use crate::chess::Square;

/// The color of an [`Arrow`] or a [`Circle`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "lowercase"))]
pub enum ShapeColor {
    /// `G` in a comment command.
    Green,
    /// `R` in a comment command.
    Red,
    /// `Y` in a comment command.
    Yellow,
    /// `B` in a comment command.
    Blue,
}

/// An arrow between two squares, as in the comment command `[%cal Ge2e4]`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Arrow {
    /// The square of the tail.
    pub from: Square,
    /// The square of the head.
    pub to: Square,
    /// The color.
    pub color: ShapeColor,
}

/// A circle around a square, as in the comment command `[%csl Rd5]`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Circle {
    /// The square.
    pub square: Square,
    /// The color.
    pub color: ShapeColor,
}
