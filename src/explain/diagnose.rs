//! Finds on the board why a move is illegal.

use super::cause::{Cause, LostRight, Placed};
use super::history::{HistoryEntry, find_castling_right_loss};
use crate::chess::{
    Bitboard, CastlingSide, Color, Move, Movement, Position, Rank, Role, Square, attacks,
};
use crate::san::San;

/// Returns why `san` does not name exactly one legal move. `history` has the moves that led to `position`, if known.
pub fn find_causes(position: &Position, san: San, history: &[HistoryEntry]) -> Vec<Cause> {
    let context =
        MoveContext { position, history, color: position.turn, king: position.king(position.turn) };
    let MoveContext { color, king, .. } = context;
    if position.is_checkmate() {
        vec![Cause::Checkmate { king, by: context.list_checkers() }]
    } else if position.is_stalemate() {
        vec![Cause::Stalemate { color, king }]
    } else if let Some(side) = san.castling_side() {
        vec![context.diagnose_castling(side)]
    } else if san.is_null() {
        vec![Cause::InCheck { king, by: context.list_checkers() }]
    } else {
        context.diagnose_piece_move(san)
    }
}

#[derive(Clone, Copy)]
struct MoveContext<'a> {
    position: &'a Position,
    history: &'a [HistoryEntry],
    color: Color,
    king: Square,
}

impl MoveContext<'_> {
    fn describe_piece(self, square: Square) -> Placed {
        Placed { role: self.position.board.role_or_pawn(square), square }
    }

    fn list_pieces(self, squares: Bitboard) -> Vec<Placed> {
        squares.map(|square| self.describe_piece(square)).collect()
    }

    fn list_checkers(self) -> Vec<Placed> {
        self.list_pieces(self.position.king_attackers(self.color))
    }

    fn diagnose_piece_move(self, san: San) -> Vec<Cause> {
        let (movement, to) = (san.movement(), san.target());
        let from: Vec<Square> = self.position.find_matching_moves(san).map(Move::from).collect();
        if from.len() > 1 {
            return vec![Cause::Ambiguous { role: movement.role(), from, to }];
        }
        // A pawn that is written to capture on its own file, as in `bxb3`, may reach the target.
        let is_straight = movement.role() == Role::Pawn && san.from_file() == Some(to.file());
        let is_false_capture = is_straight && !movement.is_pawn_push();
        let movement = if is_straight { Movement::PAWN_PUSH } else { movement };
        let candidates = self.position.candidates(movement, san.origins(), to);
        if is_false_capture
            && let Some(from) = { candidates }.next()
            && self.position.board.piece_at(to).is_none()
        {
            return vec![Cause::NothingToCapture { from, to }];
        }
        let has_own_piece = self.position.board.by_color(self.color).contains(to);
        let own_piece = Cause::OwnPiece { color: self.color, piece: self.describe_piece(to) };
        if candidates.is_empty() {
            let mut causes = Vec::from_iter(self.diagnose_missing_piece(san));
            causes.extend(has_own_piece.then_some(own_piece));
            return causes;
        } else if has_own_piece && !movement.is_pawn_push() {
            return vec![own_piece];
        }
        // An unblocked piece is more likely the intended one, so it comes first.
        let is_clear =
            |&from: &Square| !attacks::between(from, to).intersects(self.position.board.occupied());
        let clear: Bitboard = candidates.filter(is_clear).collect();
        let mut causes: Vec<Cause> = clear
            .chain(candidates ^ clear)
            .map(|from| self.diagnose_candidate(movement, from, to))
            .collect();
        causes.dedup();
        causes
    }

    /// Diagnoses a move that no piece could make even on an empty board. A piece that is already
    /// on the target is not counted.
    fn diagnose_missing_piece(self, san: San) -> Option<Cause> {
        let (role, is_pawn_push, to) =
            (san.role_unchecked(), san.movement().is_pawn_push(), san.target());
        let file = san.from_file().or(is_pawn_push.then_some(to.file()));
        let pieces = self.position.board.by_piece(self.color, role)
            & san.with_origin(file, san.from_rank()).origins();
        if pieces.is_empty() {
            let (color, role, rank) = (self.color, Some(role), san.from_rank());
            return Some(Cause::NoSuchPiece { color, role, file, rank });
        }
        let from: Vec<Square> = (pieces & !Bitboard::from_square(to)).collect();
        (!from.is_empty()).then_some(Cause::CannotReach { role, from, to })
    }

    /// Returns why the piece on `from`, whose movement reaches `to`, cannot move there.
    fn diagnose_candidate(self, movement: Movement, from: Square, to: Square) -> Cause {
        let path =
            attacks::between(from, to) | Bitboard::from_square(to).mask_if(movement.is_pawn_push());
        let mut blockers = path & self.position.board.occupied();
        if let Some(nearest) = if from < to { blockers.next() } else { blockers.next_back() } {
            return Cause::Blocked {
                piece: self.describe_piece(from),
                by: self.describe_piece(nearest),
            };
        }
        match self.position.build_pseudo_legal_move(movement, from, to) {
            Some(mv) => self.diagnose_king_safety(mv),
            None => self.diagnose_empty_target(from, to),
        }
    }

    fn diagnose_empty_target(self, from: Square, to: Square) -> Cause {
        let mv = Move::en_passant(from, to);
        let pawn = mv.en_passant_victim_square();
        let has_victim = to.rank() == [Rank::Sixth, Rank::Third][self.color as usize]
            && self.position.board.by_piece(!self.color, Role::Pawn).contains(pawn);
        let is_fresh_double_step = self.history.last().is_none_or(|last| {
            last.mv.to() == pawn && attacks::between(last.mv.from(), pawn).contains(to)
        });
        if !has_victim {
            Cause::NothingToCapture { from, to }
        } else if is_fresh_double_step && !self.position.checkers_after(mv).is_empty() {
            self.diagnose_king_safety(mv)
        } else {
            Cause::EnPassantLate { from, to, pawn }
        }
    }

    /// Diagnoses a pseudo-legal move that leaves the king attacked.
    fn diagnose_king_safety(self, mv: Move) -> Cause {
        let (king, checkers) = (self.king, self.position.checkers_after(mv));
        let remaining_checkers = checkers & self.position.king_attackers(self.color);
        let by = self.describe_piece(checkers.lowest());
        if mv.role() == Role::King {
            Cause::IntoCheck { to: mv.to(), by: self.list_pieces(checkers) }
        } else if !remaining_checkers.is_empty() {
            Cause::InCheck { king, by: self.list_pieces(remaining_checkers) }
        } else if mv.is_en_passant() {
            Cause::EnPassantExposes {
                from: mv.from(),
                pawn: mv.en_passant_victim_square(),
                king,
                by,
            }
        } else {
            Cause::Pinned { piece: self.describe_piece(mv.from()), by, king }
        }
    }

    fn diagnose_castling(self, side: CastlingSide) -> Cause {
        let Some(rook) = self.position.castling_rook(self.color, side) else {
            return self.diagnose_lost_right(side);
        };
        let blockers = self.position.castling_blockers(side, rook);
        match self.position.find_attacked_castling_square(side, rook) {
            _ if !blockers.is_empty() => Cause::CastlingBlocked { by: self.list_pieces(blockers) },
            Some((square, attackers)) if !self.position.is_check() => {
                let by = self.list_pieces(attackers);
                match square == side.king_destination(square.rank()) {
                    true => Cause::CastlingIntoCheck { square, by },
                    false => Cause::CastlingThroughCheck { square, by },
                }
            }
            _ => Cause::CastlingInCheck { king: self.king, by: self.list_checkers() },
        }
    }

    fn diagnose_lost_right(self, side: CastlingSide) -> Cause {
        let (color, corner) = (self.color, side.corner(self.color.back_rank()));
        let loss = find_castling_right_loss(self.history, color, side);
        let lost = match loss {
            None => LostRight::Earlier,
            Some(entry) if entry.before.turn != color => LostRight::RookTaken,
            Some(entry) if entry.mv.role() == Role::King => LostRight::KingMoved,
            Some(_) => LostRight::RookMoved,
        };
        let before = loss.map_or(self.position, |entry| &entry.before);
        let rook = before.castling_rook(color, side).unwrap_or(corner);
        Cause::CastlingRight { color, side, lost, king: before.king(color), rook }
    }
}
