//! The error of building or editing a game.

use std::fmt;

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
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each message documents its variant")]
pub enum BuildError {
    IllegalMove(IllegalMove),
    /// The parser would reject the written game for its length, depth or number of tags.
    Limit(Limit),
    TagName,
    ReservedTag,
    TagValue,
    ResultValue,
    NoMoveToReplace,
    NoOpenVariation,
    UnknownNode,
    RootNode,
    DifferentStart,
    GameHasErrors,
    IncompleteDetail,
    NoStartPosition,
}

impl fmt::Display for BuildError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::IllegalMove(error) => fmt::Display::fmt(error, f),
            Self::Limit(error) => fmt::Display::fmt(error, f),
            Self::TagName => write!(
                f,
                "a tag name must be an ASCII letter or digit, followed by those or by `_+#=:-`"
            ),
            Self::ReservedTag => write!(
                f,
                "`FEN`, `SetUp`, `Variant` and `Result` follow from the start position and the outcome"
            ),
            Self::TagValue => {
                write!(f, "a tag value cannot contain a line break or another control character")
            }
            Self::ResultValue => write!(f, "a `Result` tag must be `1-0`, `0-1`, `1/2-1/2` or `*`"),
            Self::NoMoveToReplace => write!(
                f,
                "a variation replaces the last move of its line, and the line has no move"
            ),
            Self::NoOpenVariation => write!(f, "no variation is open"),
            Self::UnknownNode => write!(f, "the node was removed, or belongs to another tree"),
            Self::RootNode => write!(f, "the operation needs a move, and the root node has none"),
            Self::DifferentStart => write!(f, "the trees have different start positions"),
            Self::GameHasErrors => {
                write!(f, "the game has errors, so a tree would lack part of its text")
            }
            Self::IncompleteDetail => write!(
                f,
                "the game was parsed with less than `Detail::Full`, so a tree would lack its annotations"
            ),
            Self::NoStartPosition => write!(f, "the game has no legal start position"),
        }
    }
}

impl std::error::Error for BuildError {}

impl From<IllegalMove> for BuildError {
    fn from(error: IllegalMove) -> Self {
        Self::IllegalMove(error)
    }
}

impl From<Limit> for BuildError {
    fn from(error: Limit) -> Self {
        Self::Limit(error)
    }
}

impl miette::Diagnostic for BuildError {}
