//! Standard Algebraic Notation and move text, parsed without a board.
//!
//! To check that moves are legal, see [`Position::parse_move`](crate::Position::parse_move) and
//! [`pgn`](crate::pgn).
//!
//! ```
//! use stamma::{Role, san};
//!
//! let pieces = san::pieces_moved("1. e4 e5 (1... c5) 2. O-O {illegal, but well spelled}")?;
//! assert_eq!(pieces, [Role::Pawn, Role::Pawn, Role::King, Role::Rook]);
//! # Ok::<(), stamma::Error>(())
//! ```

mod ast;
mod diagnose;
mod fast_path;
mod glyph;
mod grammar;
mod markers;
mod move_syntax;
mod outcome;
mod prefix;
mod problem;
mod resolve;
mod single_move;
mod syntax_check;
mod write;

pub use ast::{Check, San};
pub(crate) use diagnose::InvalidMove;
pub(crate) use fast_path::{PrefixTable, parse_exact_move};
pub(crate) use glyph::glyph_fast;
pub(crate) use grammar::{marker, move_token};
pub(crate) use move_syntax::MoveSyntax;
pub(crate) use prefix::move_prefix;
pub use problem::Problem;
pub(crate) use problem::reword_for_single_move;
pub(crate) use single_move::{find_invalid_token_end, parse_single_move};
pub(crate) use syntax_check::resolve_without_position;

/// The parsers that `combinator` exports.
pub(crate) mod parsers {
    pub use super::glyph::glyph;
    pub use super::outcome::outcome;
    pub use super::syntax_check::{san, san_with};
}

// The public path of move text is `san`. The modules above do not use these items.
pub use crate::pgn::syntax::move_text::{
    MoveText, parse, parse_with, pieces_moved, pieces_moved_with, visit,
};
pub use crate::pgn::syntax::tokens::Token;
