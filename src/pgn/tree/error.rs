//! The error of building or editing a game.

use crate::chess::IllegalMove;
use crate::diagnostic::Limit;

/// Why a [`GameTree`](crate::pgn::GameTree) or a [`Builder`](crate::pgn::Builder) rejected an
/// operation. The tree or builder is then unchanged.
///
/// ```
/// use stamma::{Position, pgn::{BuildError, Builder}};
///
/// assert_eq!(Builder::new(Position::START).tag("My tag", "").unwrap_err(), BuildError::TagName);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each message documents its variant")]
pub enum BuildError {
    #[error(transparent)]
    IllegalMove(#[from] IllegalMove),
    /// The parser would reject the written game for its length, depth or number of tags.
    #[error(transparent)]
    Limit(#[from] Limit),
    #[error("a tag name must be an ASCII letter or digit, followed by those or by `_+#=:-`")]
    TagName,
    #[error(
        "`FEN`, `SetUp`, `Variant` and `Result` follow from the start position and the outcome"
    )]
    ReservedTag,
    #[error("a tag value cannot contain a line break or another control character")]
    TagValue,
    #[error("a `Result` tag must be `1-0`, `0-1`, `1/2-1/2` or `*`")]
    ResultValue,
    #[error("a clock must be under `u64::MAX` milliseconds, and an evaluation above `i32::MIN`")]
    CommandValue,
    #[error("a variation replaces the last move of its line, and the line has no move")]
    NoMoveToReplace,
    #[error("no variation is open")]
    NoOpenVariation,
    #[error("the node was removed, or belongs to another tree")]
    UnknownNode,
    #[error("the operation needs a move, and the root node has none")]
    RootNode,
    #[error("the trees have different start positions")]
    DifferentStart,
    #[error("the game has errors, so a tree would lack part of its text")]
    GameHasErrors,
    #[error(
        "the game was parsed with less than `Detail::Full`, so a tree would lack its annotations"
    )]
    IncompleteDetail,
    #[error("the game has no legal start position")]
    NoStartPosition,
}

impl miette::Diagnostic for BuildError {}
