//! The legal moves before a failed one, and which of them brought its cause about.

use super::cause::{Cause, LostRight, Placed};
use crate::chess::{Bitboard, CastlingSide, Color, Move, Position, attacks};
use crate::diagnostic::DiagnosticBuilder;
use crate::text::Span;

/// A move that was played.
#[derive(Clone, Copy, Debug)]
pub struct HistoryEntry {
    pub before: Position,
    pub mv: Move,
    pub span: Span,
}

/// Returns the move that cost `color` its right to castle on `side`.
pub fn find_castling_right_loss(
    history: &[HistoryEntry],
    color: Color,
    side: CastlingSide,
) -> Option<&HistoryEntry> {
    history.iter().rfind(|entry| entry.before.castling_rook(color, side).is_some())
}

/// Labels the move of `history` that brought `cause` about, if there is one.
pub fn label_causing_move(
    cause: &Cause,
    history: &[HistoryEntry],
    builder: &mut DiagnosticBuilder,
) {
    let find_last_move = |squares: Bitboard| {
        let touches = |mv: Move| squares.contains(mv.from()) || squares.contains(mv.to());
        history.iter().rfind(|entry| touches(entry.mv))
    };
    let (entry, label) = match *cause {
        Cause::Pinned { piece: Placed { role, square }, by, king } => {
            builder
                .set_primary_label(format!("this {} is pinned on {square}", role.lowercase_name()));
            let ends = Bitboard::from_square(king) | Bitboard::from_square(by.square);
            (find_last_move(attacks::between(king, by.square) | ends), "the pin begins here")
        }
        Cause::CastlingRight { color, side, lost, .. } => {
            let label = match lost {
                LostRight::KingMoved => "the king moves here",
                LostRight::RookTaken => "the rook is taken here",
                LostRight::RookMoved | LostRight::Earlier => "the rook moves here",
            };
            (find_castling_right_loss(history, color, side), label)
        }
        Cause::EnPassantLate { pawn, .. } => {
            (find_last_move(Bitboard::from_square(pawn)), "the pawn arrives here")
        }
        Cause::InCheck { .. } | Cause::CastlingInCheck { .. } => {
            (history.last(), "this gives check")
        }
        Cause::Checkmate { .. } | Cause::Stalemate { .. } => (history.last(), "the game ends here"),
        _ => return,
    };
    if let Some(entry) = entry {
        builder.add_secondary_label(entry.span, label);
    }
}
