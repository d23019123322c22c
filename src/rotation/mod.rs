//! Rotation of a labelled board by quarter turns.
//!
//! ```
//! use stamma::rotation::{self, Turn};
//!
//! assert_eq!(rotation::rotate("2\nC 1")?.to_string(), "A1 A2\nB1 B2");
//! let board: stamma::Board = "8/8/8/8/8/8/8/K7".parse()?;
//! assert_eq!(board.rotate(Turn::clockwise(1)).to_string(), "K7/8/8/8/8/8/8/8");
//! # Ok::<(), stamma::Error>(())
//! ```

mod ast;
mod evaluate;
pub(crate) mod grammar;
mod problem;

pub use ast::{Command, Direction, Rotation, Turn};
pub use evaluate::{Grid, rotate, rotate_with};
pub use grammar::{parse, parse_with};
pub use problem::Problem;
