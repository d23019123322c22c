//! The input of the diagnosis and of the search for suggestions.

use super::token::{MoveToken, Notation};
use crate::chess::{Outcome, Position};

/// One line of a game, in which a token has failed.
#[derive(Clone, Copy)]
pub struct FailedLine<'a> {
    pub source: &'a [u8],
    pub notation: Notation,
    /// The position before the first token.
    pub start: Position,
    /// The result that follows the last token.
    pub outcome: Outcome,
    pub tokens: &'a [MoveToken],
    /// The index of the line's first own token. Those before it belong to enclosing lines.
    pub branch_index: usize,
    pub failed_index: usize,
    /// Whether it is the main line of a game, which a `Scoresheet` can reconstruct.
    pub is_main_line: bool,
}
