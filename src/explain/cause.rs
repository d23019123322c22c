//! The reasons why a move can be illegal.

use std::fmt;

use crate::chess::{CastlingSide, Color, File, Rank, Role, Square};
use crate::diagnostic::format_list;

/// A piece on its square. It displays as "the knight on c3".
///
/// ```
/// use stamma::{Role, Square, explain::Placed};
///
/// assert_eq!(Placed { role: Role::Rook, square: Square::A1 }.to_string(), "the rook on a1");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Placed {
    /// The role of the piece.
    pub role: Role,
    /// The square of the piece.
    pub square: Square,
}

impl fmt::Display for Placed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the {} on {}", self.role.lowercase_name(), self.square)
    }
}

/// How a side lost the right to castle.
///
/// ```
/// use stamma::explain::{Cause, Illegal, LostRight};
///
/// let parsed = stamma::pgn::parse("1. e4 e5 2. Ke2 d6 3. Ke1 d5 4. O-O");
/// let causes = parsed.diagnostics[0].problem::<Illegal>().unwrap().causes();
/// std::assert_matches!(causes[0], Cause::CastlingRight { lost: LostRight::KingMoved, .. });
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LostRight {
    /// The king has moved, or has castled.
    KingMoved,
    /// The rook has moved.
    RookMoved,
    /// The rook has been taken.
    RookTaken,
    /// The first position that is known did not have the right.
    Earlier,
}

/// One reason why a move is illegal. It displays as a coach would say it.
///
/// ```
/// use stamma::{Position, explain::Illegal};
///
/// let error = Position::START.parse_move("Nd2").unwrap_err();
/// let cause = &error.diagnostics()[0].problem::<Illegal>().unwrap().causes()[0];
/// assert_eq!(cause.to_string(), "White's own pawn stands on d2");
/// ```
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each message says what its fields are")]
pub enum Cause {
    #[error("{color} has no {}{}", role.map_or("piece", Role::lowercase_name), format_origin(*file, *rank))]
    NoSuchPiece { color: Color, role: Option<Role>, file: Option<File>, rank: Option<Rank> },
    #[error("{} cannot reach {to} in one move", format_pieces(*role, from))]
    CannotReach { role: Role, from: Vec<Square>, to: Square },
    #[error("{piece} is blocked by {by}")]
    Blocked { piece: Placed, by: Placed },
    #[error("{color}'s own {} stands on {}", piece.role.lowercase_name(), piece.square)]
    OwnPiece { color: Color, piece: Placed },
    #[error("the pawn on {from} has nothing to capture on {to}")]
    NothingToCapture { from: Square, to: Square },
    #[error("{piece} is pinned to the king by {by}")]
    Pinned { piece: Placed, by: Placed, king: Square },
    #[error("the king on {king} is in check from {}, and would still be", format_list(by, "and"))]
    InCheck { king: Square, by: Vec<Placed> },
    #[error("on {to} the king would be in check from {}", format_list(by, "and"))]
    IntoCheck { to: Square, by: Vec<Placed> },
    #[error("{color} has no right to castle {side}{}", format_loss(*lost, *king, *rook))]
    CastlingRight { color: Color, side: CastlingSide, lost: LostRight, king: Square, rook: Square },
    #[error("castling is blocked by {}", format_list(by, "and"))]
    CastlingBlocked { by: Vec<Placed> },
    #[error("the king on {king} cannot castle while in check from {}", format_list(by, "and"))]
    CastlingInCheck { king: Square, by: Vec<Placed> },
    #[error("the king would cross {square}, which is attacked by {}", format_list(by, "and"))]
    CastlingThroughCheck { square: Square, by: Vec<Placed> },
    #[error("the king would land on {square}, which is attacked by {}", format_list(by, "and"))]
    CastlingIntoCheck { square: Square, by: Vec<Placed> },
    #[error(
        "the pawn on {pawn} has not just made a double step, so the pawn on {from} cannot take it \
         en passant on {to}"
    )]
    EnPassantLate { from: Square, to: Square, pawn: Square },
    #[error("taking en passant empties {from} and {pawn}, which opens the king on {king} to {by}")]
    EnPassantExposes { from: Square, pawn: Square, king: Square, by: Placed },
    #[error("the game is over: the king on {king} is checkmated by {}", format_list(by, "and"))]
    Checkmate { king: Square, by: Vec<Placed> },
    #[error("the game is over: {color}, with the king on {king}, is stalemated")]
    Stalemate { color: Color, king: Square },
    #[error("{} can each go to {to}", format_pieces(*role, from))]
    Ambiguous { role: Role, from: Vec<Square>, to: Square },
    #[error("it is a move for {}, but it is {turn}'s turn{}", !*turn, format_move_number(*number))]
    WrongSide { turn: Color, number: Option<u64> },
    #[error("{} missing", format_plies(*number, *color, *count))]
    MovesMissing { number: u64, color: Color, count: usize },
    #[error("{} written twice", format_plies(*number, *color, *count))]
    MovesRepeated { number: u64, color: Color, count: usize },
    #[error("{} are swapped", format_ply_pair(*number, *color, *distance))]
    MovesSwapped { number: u64, color: Color, distance: usize },
}

/// Returns the subject and verb for `count` plies, of which the first is move `number` of `color`.
fn format_plies(number: u64, color: Color, count: usize) -> String {
    match (color, count) {
        (_, 1) => format!("{color}'s move {number} is"),
        (Color::White, 2) => format!("move {number} is"),
        (Color::Black, 2) => format!("{} are", format_ply_pair(number, color, 1)),
        (Color::White, _) if count.is_multiple_of(2) => {
            format!("moves {number} to {} are", number.saturating_add(count as u64 / 2 - 1))
        }
        _ => format!("{count} half-moves from {color}'s move {number} on are"),
    }
}

/// Names move `number` of `color`, and the ply that is `distance` (1 or 2) after it.
fn format_ply_pair(number: u64, color: Color, distance: usize) -> String {
    let next_number = number.saturating_add(1);
    match (color, distance) {
        (Color::White, 1) => format!("White's and Black's move {number}"),
        (Color::Black, 1) => format!("Black's move {number} and White's move {next_number}"),
        _ => format!("{color}'s moves {number} and {next_number}"),
    }
}

fn format_origin(file: Option<File>, rank: Option<Rank>) -> String {
    match (file, rank) {
        (Some(file), Some(rank)) => format!(" on {file}{rank}"),
        (Some(file), None) => format!(" on the {file}-file"),
        (None, Some(rank)) => format!(" on rank {rank}"),
        (None, None) => String::new(),
    }
}

fn format_pieces(role: Role, squares: &[Square]) -> String {
    let plural = if squares.len() == 1 { "" } else { "s" };
    format!("the {}{plural} on {}", role.lowercase_name(), format_list(squares, "and"))
}

fn format_loss(lost: LostRight, king: Square, rook: Square) -> String {
    match lost {
        LostRight::KingMoved => format!(", because the king has moved from {king}"),
        LostRight::RookMoved => format!(", because the rook has moved from {rook}"),
        LostRight::RookTaken => format!(", because the rook on {rook} was taken"),
        LostRight::Earlier => format!(" with the king on {king} and a rook on {rook}"),
    }
}

fn format_move_number(number: Option<u64>) -> String {
    number.map_or_default(|number| format!(", though it is numbered {number}"))
}

impl Cause {
    /// Returns whether the cause is in the sequence of moves on the sheet, and not on the board.
    pub(super) fn is_sequence_error(&self) -> bool {
        matches!(
            self,
            Self::MovesMissing { .. } | Self::MovesRepeated { .. } | Self::MovesSwapped { .. }
        )
    }

    /// Returns the squares that the cause involves, for marking on a board.
    pub fn squares(&self) -> Vec<Square> {
        let list_squares = |pieces: &[Placed]| pieces.iter().map(|piece| piece.square).collect();
        let with =
            |square: &Square, others: &[Placed]| [vec![*square], list_squares(others)].concat();
        match self {
            Self::NoSuchPiece { file, rank, .. } => {
                Vec::from_iter(file.zip(*rank).map(|(file, rank)| Square::new(file, rank)))
            }
            Self::CannotReach { from, to, .. } | Self::Ambiguous { from, to, .. } => {
                [from.clone(), vec![*to]].concat()
            }
            Self::Blocked { piece, by } => vec![piece.square, by.square],
            Self::OwnPiece { piece, .. } => vec![piece.square],
            Self::NothingToCapture { from, to } => vec![*from, *to],
            Self::Pinned { piece, by, king } => vec![piece.square, by.square, *king],
            Self::InCheck { king: square, by }
            | Self::IntoCheck { to: square, by }
            | Self::CastlingInCheck { king: square, by }
            | Self::CastlingThroughCheck { square, by }
            | Self::CastlingIntoCheck { square, by }
            | Self::Checkmate { king: square, by } => with(square, by),
            Self::CastlingRight { king, rook, .. } => vec![*king, *rook],
            Self::CastlingBlocked { by } => list_squares(by),
            Self::EnPassantLate { from, to, pawn } => vec![*from, *pawn, *to],
            Self::EnPassantExposes { from, pawn, king, by } => vec![*from, *pawn, *king, by.square],
            Self::Stalemate { king, .. } => vec![*king],
            Self::WrongSide { .. }
            | Self::MovesMissing { .. }
            | Self::MovesRepeated { .. }
            | Self::MovesSwapped { .. } => Vec::new(),
        }
    }
}
