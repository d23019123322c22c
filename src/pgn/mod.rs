//! Games in Portable Game Notation: parsing, editing and writing.
//!
//! [`Reader`] parses a file or any other stream, and [`parse`] a string. A game with errors has its
//! diagnostics and its legal moves up to the error, and parsing continues with the next game.
//! [`GameTree`] edits a game, [`Builder`] creates one move by move, and [`Formatter`] writes both.
//!
//! ```
//! # #[cfg(feature = "reader")] {
//! let text = r#"[White "Orlen, Mira"] 1. e4 {[%clk 0:02:59]} e5 (1... c5 $1) 2. Nf3 1-0"#;
//! for game in stamma::pgn::Reader::new(text.as_bytes()) {
//!     let game = game?;
//!     assert_eq!(game.tag("White").unwrap(), "Orlen, Mira");
//!     let plies: Vec<_> = game.plies().collect();
//!     assert_eq!(plies[0].clock().unwrap().as_secs(), 179);
//!     assert_eq!(plies[1].variations().count(), 1);
//!     assert_eq!(plies[2].san().to_string(), "Nf3");
//! }
//! # }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod duplicates;
mod game;
mod lexer;
#[cfg(feature = "compression")]
mod openings;
mod parser;
#[cfg(feature = "compression")]
pub(crate) mod position_key;
mod problem;
mod read;
mod replay;
pub(crate) mod syntax;
mod tags;
mod tree;
mod uci;
mod write;

#[cfg(feature = "compression")]
pub(crate) use self::read::probe::{MoveTest, Probe};
pub use duplicates::{DuplicateFinder, Fingerprint, find_duplicates};
pub use game::Game;
#[cfg(feature = "export")]
pub(crate) use game::comment_commands::CommandValue;
pub use game::comment_commands::{Clock, Comment, Eval};
pub use game::ply_annotations::PlyAnnotations;
pub use game::variant::Variant;
pub use game::variation::{Ply, VariantPly, Variation};
#[cfg(feature = "compression")]
pub use openings::{Opening, Openings, OpeningsError};
pub use problem::Problem;
#[cfg(feature = "compression")]
pub(crate) use read::games::GamesCursor;
pub use read::games::{Games, parse, parse_with};
#[cfg(feature = "reader")]
pub use read::reader::Reader;
pub use syntax::tokens::tokens;
pub use tags::{
    Date, GameResult, Period, Rating, TimeControl, ValueKind, WellKnownTag, is_unknown_value,
};
pub use tree::{BuildError, Builder, GameTree, NodeId};
#[cfg(feature = "compression")]
pub use tree::{Merged, Merger};
#[cfg(feature = "compression")]
pub(crate) use uci::lines::parse_uci_games;
pub use write::{Annotation, Formatter, StripCounts, Style};

pub use crate::text::LineEnding;

/// The parsers that `combinator` exports.
pub(crate) mod parsers {
    pub use super::lexer::comment::comment;
    pub use super::lexer::move_number::move_number;
    pub use super::lexer::tag_pair::{TagPair, tag_pair};
}
