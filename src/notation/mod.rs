//! Every notation for a move: reading what people type, and writing it.
//!
//! Each notation has a grammar that yields a [`MovePattern`], and one resolver tests the legal
//! moves against it. The entry points are methods of [`Position`](crate::Position).
//!
//! ```
//! use stamma::{Language, Notation, Position};
//!
//! let start = Position::START;
//! let mv = start.interpret_move("knight to f3")?;
//! assert_eq!(start.complete_move("N").len(), 4);
//! assert_eq!(start.format_move(mv, Notation::Long, Language::German)?, "Sg1-f3");
//! assert_eq!(start.format_move(mv, Notation::Descriptive, Language::English)?, "N-KB3");
//!
//! let moves = start.parse_line("1. e4 e7e5 Nf3")?;
//! assert_eq!(start.format_line(&moves, Notation::San, Language::English)?, "1. e4 e5 2. Nf3");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod complete;
pub(crate) mod encoding;
mod format;
pub(crate) mod grammar;
mod interpret;
mod line;
mod pattern;
mod problem;
mod report;
mod wings;

pub(crate) use format::format_legal_move;
pub(crate) use line::LineSearch;
pub use pattern::MovePattern;
pub use problem::Problem;
pub(crate) use wings::Wings;
