//! Board diagrams and Forsyth–Edwards Notation.
//!
//! [`Board`](crate::Board) and [`Position`](crate::Position) parse with `FromStr`. The functions
//! here return warnings and partial results too, and parse many boards from one text.
//! [`parse_position`] is for a whole FEN, and [`parse_boards`] for diagrams and placements.
//!
//! ```
//! use stamma::fen;
//!
//! let rows = ["..k.....", ".pp....p", "...p..p.", ".R......",
//!             "........", ".......P", "PPP.b.PK", "n......."];
//! assert_eq!(fen::notation(rows)?, "2k5/1pp4p/3p2p1/1R6/8/7P/PPP1b1PK/n7");
//!
//! let parsed = fen::parse_position("4k3/8/8/8/8/8/8/4K3 w K");
//! assert_eq!(parsed.value.unwrap().to_string(), "4k3/8/8/8/8/8/8/4K3 w - - 0 1");
//! assert_eq!(parsed.diagnostics.last().unwrap().code().id(), "stamma::fen::stale_castling");
//! # Ok::<(), stamma::Error>(())
//! ```

mod ast;
mod diagram;
pub(crate) mod diagram_prefix;
pub(crate) mod evaluate;
pub(crate) mod grammar;
mod lines;
mod problem;
mod setup;
mod validate;
mod variant;
mod write;

pub use ast::{Diagram, Row};
pub use diagram::{notation, parse_boards, parse_boards_with, visit_boards, visit_boards_with};
// The aliases are hidden, because their names suggest that they parse a whole FEN.
#[doc(hidden)]
pub use diagram::{
    parse_boards as parse, parse_boards_with as parse_with, visit_boards as visit,
    visit_boards_with as visit_with,
};
pub(crate) use evaluate::{InvalidPosition, parse_record, parse_tag};
pub use evaluate::{parse_position, parse_position_with};
pub(crate) use grammar::{Dialect, detect_record};
pub use lines::Lines;
pub(crate) use lines::{LineReader, record_line};
pub use problem::Problem;
pub use setup::Setup;
