//! Chess notation as safe as code.
//!
//! stamma parses board diagrams, FEN, SAN, PGN and EPD as people write them, and explains each
//! error with its location, its cause and a fix. Its grammars are public nom parsers, and with
//! `stamma-macros` the compiler runs them on literals.
//!
//! ```
//! # #[cfg(feature = "pgn")] {
//! use stamma::{Line, Position};
//! use stamma_macros::game;
//!
//! const RUY: Line = game!(1. e4 e5 2. Nf3 Nc6 3. Bb5);
//!
//! let mut position: Position = RUY.end();
//! position.play(position.parse_move("a6")?)?;
//!
//! let error = position.parse_move("Bd7").unwrap_err();
//! assert_eq!(error.to_string(), "1:1: 4. Bd7 is illegal: the bishop on b5 is blocked by the knight on c6");
//! # }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # Overview
//!
//! | Task | See |
//! |---|---|
//! | Parse or format one value | [`Square`], [`Board`], [`Position`], [`San`], [`Outcome`] |
//! | Use chess notation in your own grammar | [`combinator`], [`nom`] |
//! | Find and play moves | [`Position::parse_move`], [`Position::find_move`], [`Position::iter_legal_moves`], [`Position::play`] |
//! | Read and write a move in any notation | [`Position::interpret_move`], [`Position::format_move`], [`notation`] |
//! | Query attacks and pins | [`Position::attackers`], [`Position::checkers`], [`Position::pinned`], [`Bitboard`] |
//! | Detect transpositions and draws | [`Position::zobrist_hash`], [`Position::is_insufficient_material`], [`pgn::Game::is_threefold_repetition`] |
//! | Parse games | [`pgn::Reader`], [`pgn::parse`], and [`stream`] for threads |
//! | Traverse variations, comments and clocks | [`pgn::Game::plies`] |
//! | Edit and write games | [`pgn::GameTree`], [`pgn::Builder`], [`pgn::Formatter`] |
//! | Select games, or find duplicates | [`query`], [`pgn::find_duplicates`] |
//! | Parse files of positions | [`fen::Lines`], [`epd::Lines`] |
//! | Draw a board as text or SVG | [`draw`] |
//! | Render or inspect an error | [`Error`], [`diagnostic`], [`explain`] |
//! | Reconstruct a miscopied game | [`repair`] |
//! | Evaluate the small command languages | [`rotation`](mod@rotation), [`boxes`], [`robot`](mod@robot) |
//!
//! Each language has a `parse` function that returns a [`Parsed`]: the partial result beside every
//! diagnostic. `FromStr` cannot return a warning, so it fails on one.
//!
//! # Features
//!
//! With no feature there are the rules, FEN, diagrams, drawing, their combinators and the three
//! command languages. `stamma-macros` has the same two default features; give both crates the same
//! ones, and a debug build compiles this library once.
//!
//! - `pgn` (default): moves as text, and so [`san`], [`pgn`], [`epd`], [`explain`], [`query`],
//!   [`repair`] and [`stream`].
//! - `reader` (default): [`pgn::Reader`], and encodings other than UTF-8. It implies `pgn`.
//! - `compression`: paths, compressed files and zip archives, and the pipeline over them. It implies
//!   `reader`.
//! - `export`: games and moves as rows of CSV or JSON lines. It implies `compression`.
//! - `arrow`: the same rows as Arrow record batches and Parquet. It implies `export`.
//! - `serde`: `Serialize` and `Deserialize` for the value types and for [`pgn::Game`], and
//!   `Serialize` for diagnostics.
//! - `cli`: the `stamma` command.

// The lower modules have crate-private items that only the `pgn` modules use. A build with that
// feature still reports every unused item.
#![cfg_attr(not(feature = "pgn"), allow(dead_code, unused_imports))]

pub mod boxes;
mod chess;
pub mod combinator;
pub mod diagnostic;
pub mod draw;
#[cfg(feature = "pgn")]
pub mod epd;
#[cfg(feature = "pgn")]
pub mod explain;
#[cfg(feature = "compression")]
pub mod explore;
#[cfg(feature = "export")]
pub mod export;
pub mod fen;
#[cfg(feature = "pgn")]
mod game_view;
mod language;
#[cfg(feature = "pgn")]
mod legal_move;
mod macros;
#[cfg(feature = "pgn")]
pub mod notation;
mod options;
#[cfg(feature = "pgn")]
pub mod pgn;
#[cfg(feature = "compression")]
pub mod pipeline;
#[cfg(feature = "pgn")]
pub mod query;
#[cfg(feature = "pgn")]
pub mod repair;
#[cfg(feature = "pgn")]
mod repetition;
pub mod robot;
pub mod rotation;
#[cfg(feature = "pgn")]
pub mod san;
#[cfg(feature = "serde")]
mod serde;
#[cfg(feature = "pgn")]
pub mod stream;
mod syntax;
#[cfg(feature = "pgn")]
mod test_position;
mod text;

#[doc(hidden)]
#[path = "macro_support/mod.rs"]
pub mod __private;

#[cfg(feature = "pgn")]
pub use chess::Line;
pub use chess::{
    Bitboard, Board, CastlingSide, Color, File, FindMoveError, IllegalMove, LegalMoves, Move,
    Outcome, ParseSquareError, Piece, Position, Rank, Role, Square,
};
pub use diagnostic::{Error, Parsed};
pub use language::{Language, UnknownLanguage};
pub use nom;
#[cfg(feature = "pgn")]
pub use notation::MovePattern;
pub use options::{Detail, Notation, Options};
#[cfg(feature = "pgn")]
pub use san::San;
#[cfg(feature = "pgn")]
pub use test_position::TestPosition;
pub use text::{Span, Spanned};

/// Runs the Rust samples of the manual as doctests.
#[cfg(all(doctest, feature = "reader"))]
#[doc = include_str!("../README.md")]
#[doc = include_str!("../docs/literals.md")]
#[doc = include_str!("../docs/combinators.md")]
#[doc = include_str!("../docs/games.md")]
#[doc = include_str!("../docs/notations.md")]
#[doc = include_str!("../docs/positions.md")]
#[doc = include_str!("../docs/query.md")]
#[doc = include_str!("../docs/repair.md")]
#[doc = include_str!("../docs/recipes.md")]
struct Manual;
