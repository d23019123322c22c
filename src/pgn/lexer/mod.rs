//! The tokens of PGN. The lexer keeps no state, so the parser can look ahead at any offset.

pub(super) mod comment;
mod markdown;
pub(super) mod markup;
pub(super) mod move_number;
pub(super) mod notation;
pub(super) mod tag_lines;
pub(super) mod tag_pair;
mod token;

pub(super) use token::{Lexer, RawToken};
