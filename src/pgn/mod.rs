//! Games in Portable Game Notation: parsing, editing and writing.
//!
//! [`Reader`] parses a file or any other stream, and [`parse`] a string. A game with errors has its
//! diagnostics and its legal moves up to the error, and parsing continues with the next game.
//! [`GameTree`] edits a game, [`Builder`] creates one move by move, and [`Formatter`] writes both.
//!
//! ```
//! let text = r#"[White "Orlen, Mira"] 1. e4 {[%clk 0:02:59]} e5 (1... c5 $1) 2. Nf3 1-0"#;
//! for game in stamma::pgn::Reader::new(text.as_bytes()) {
//!     let game = game?;
//!     assert_eq!(game.tag("White").unwrap(), "Orlen, Mira");
//!     let plies: Vec<_> = game.plies().collect();
//!     assert_eq!(plies[0].clock().unwrap().as_secs(), 179);
//!     assert_eq!(plies[1].variations().count(), 1);
//!     assert_eq!(plies[2].san().to_string(), "Nf3");
//! }
//! # Ok::<(), stamma::stream::ReadError>(())
//! ```

mod comment_commands;
mod duplicates;
mod game;
mod game_boundary;
mod game_parser;
mod games;
mod invalid_tokens;
mod lexer;
mod line_tokens;
mod move_numbers;
pub(crate) mod move_text;
mod parser;
mod ply_annotations;
mod problem;
#[cfg(feature = "reader")]
mod reader;
mod recorder;
mod replay;
mod reserved_tags;
mod scoresheet;
mod storage;
mod syntax_check;
mod tag_index;
mod tags;
pub(crate) mod tokens;
mod tree;
mod variant;
mod variation;
mod write;

pub use comment_commands::{Clock, CommandValue, Comment, Eval};
pub use duplicates::{DuplicateFinder, Fingerprint, find_duplicates};
pub use game::Game;
pub use games::{Games, parse, parse_with};
pub use ply_annotations::PlyAnnotations;
pub use problem::Problem;
#[cfg(feature = "reader")]
pub use reader::Reader;
pub use tags::{
    Date, GameResult, Period, Rating, TimeControl, ValueKind, WellKnownTag, is_unknown_value,
};
pub use tokens::tokens;
pub use tree::{BuildError, Builder, GameTree, NodeId};
pub use variant::Variant;
pub use variation::{Ply, VariantPly, Variation};
pub use write::{Annotation, Formatter, LineEnding, StripCounts, Style};

/// The parsers that `combinator` exports.
pub(crate) mod parsers {
    pub use super::lexer::comment::comment;
    pub use super::lexer::move_number::move_number;
    pub use super::lexer::tag_pair::{TagPair, tag_pair};
}
