//! Finds moves by searching backwards from their target square, which notation always names.

use std::hint::select_unpredictable;

use super::attacks;
use super::bitboard::Bitboard;
use super::movement::{Movement, MovementTable};
use super::moves::{FindMoveError, Move};
use super::normal_move::NormalMove;
use super::piece::Role;
use super::position::Position;
use super::square::Square;

impl Position {
    /// Returns the legal move from `from` to `to`, as a user drags it on a board. Castling is the
    /// king moving onto its rook, or at least two squares to its destination.
    ///
    /// # Errors
    /// Returns an error if there is no such move, or if `promotion` does not fit it. For an
    /// explanation of an illegal move, pass its UCI to [`parse_move`](Self::parse_move).
    ///
    /// ```
    /// use stamma::{FindMoveError, Position, Role, Square};
    ///
    /// let position: Position = "4k3/P7/8/8/8/8/8/4K3 w".parse()?;
    /// let result = position.find_move(Square::A7, Square::A8, None);
    /// assert_eq!(result, Err(FindMoveError::MissingPromotion));
    /// assert_eq!(position.find_move(Square::A7, Square::A8, Some(Role::Rook))?.to_string(), "a7a8r");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn find_move(
        &self,
        from: Square,
        to: Square,
        promotion: Option<Role>,
    ) -> Result<Move, FindMoveError> {
        let mv = if from == self.king(self.turn)
            && let Some(side) = self.castling_side_by_squares(from, to)
        {
            self.castling_move(side)
        } else {
            let movement = Movement::new(self.board.role_or_pawn(from), from.file() == to.file());
            self.moves_to(movement, Bitboard::from_square(from), to).next()
        };
        mv.ok_or(FindMoveError::Illegal(from, to))?.try_with_promotion(promotion)
    }

    /// Fast path for [`moves_to`](Self::moves_to): returns the unique legal normal move from
    /// `origins` to `to` by `table`, which is for the side to move. `None` does not mean that there
    /// is no such move.
    ///
    /// It resolves nearly every move of a real game, and branches on neither role nor capture.
    #[inline(always)]
    pub(crate) fn find_move_fast(
        &self,
        table: &'static MovementTable,
        origins: Bitboard,
        to: Square,
    ) -> Option<NormalMove> {
        let (board, color) = (&self.board, self.turn);
        let (own, occupied) = (board.by_color(color), board.occupied());
        let mut origin = table.sources(to) & origins & own & board.by_role(table.role);
        let is_clear = |piece: Bitboard| !attacks::between_lowest(to, piece).intersects(occupied);
        // Usually there is one candidate. Assuming so, and testing its blockers afterwards, keeps
        // that test off the critical path. More than two candidates are left to the slow path.
        let rest = origin.without_lowest();
        if !rest.is_empty() {
            std::hint::cold_path();
            let unblocked = |piece| Bitboard::mask_if(piece, is_clear(piece));
            origin = unblocked(origin ^ rest) | unblocked(rest);
            if rest.more_than_one() || origin.more_than_one() {
                return None;
            }
        }
        let mv = NormalMove { table, origin, to, occupant: board.mailbox[to.index()] };
        let target = Bitboard::from_square(to);
        if !is_clear(origin) || mv.occupant_rule().excluded_targets.intersects(target) {
            return None;
        }
        let king = (board.by_role(Role::King) & own).lowest();
        let king = select_unpredictable(table.role == Role::King, to, king);
        let occupied = occupied ^ origin | target;
        (!board.is_attacked(king, color, occupied & !(own | target), occupied)).then_some(mv)
    }

    /// Returns the pieces of the side to move in `origins` that could reach `to` on an empty board.
    #[inline]
    pub(crate) fn candidates(&self, movement: Movement, origins: Bitboard, to: Square) -> Bitboard {
        let table = movement.table(self.turn);
        table.sources(to) & origins & self.board.by_piece(self.turn, table.role)
    }

    /// Returns the legal moves of `movement` from `origins` to `to`, with no promotion role set.
    pub(crate) fn moves_to(
        &self,
        movement: Movement,
        origins: Bitboard,
        to: Square,
    ) -> impl Iterator<Item = Move> {
        self.candidates(movement, origins, to)
            .filter(move |&from| !attacks::between(from, to).intersects(self.board.occupied()))
            .filter_map(move |from| self.build_pseudo_legal_move(movement, from, to))
            .filter(|&mv| self.checkers_after(mv).is_empty())
    }

    /// Returns the move from `from` to `to` if the occupant of `to` is compatible with `movement`.
    pub(crate) fn build_pseudo_legal_move(
        &self,
        movement: Movement,
        from: Square,
        to: Square,
    ) -> Option<Move> {
        let must_capture = movement.role() == Role::Pawn && !movement.is_pawn_push();
        match self.board.piece_at(to) {
            Some(piece) if piece.color == self.turn || movement.is_pawn_push() => None,
            None if must_capture => {
                (self.en_passant == Some(to)).then(|| Move::en_passant(from, to))
            }
            captured => Some(Move::new(movement.role(), from, to, captured.is_some())),
        }
    }

    /// Returns the pieces that would attack the mover's king after `mv`, which must not be castling.
    #[inline(never)]
    pub(crate) fn checkers_after(&self, mv: Move) -> Bitboard {
        let captured = Bitboard::from_square(if mv.is_en_passant() {
            mv.en_passant_victim_square()
        } else {
            mv.target()
        });
        let occupied = self.board.occupied() & !Bitboard::from_square(mv.from()) & !captured
            | Bitboard::from_square(mv.target());
        let is_king_move = mv.role() == Role::King;
        let king = select_unpredictable(is_king_move, mv.target(), self.king(self.turn));
        self.board.attackers(king, !self.turn, occupied) & !captured
    }

    /// Returns the move that passes the turn, which analysis uses to show a threat. It is `None`
    /// in check, checkmate and stalemate.
    pub fn null_move(&self) -> Option<Move> {
        (!self.is_check() && self.has_legal_move()).then(|| Move::null(self.king(self.turn)))
    }

    /// Returns whether [`play`](Self::play) would accept `mv`.
    pub fn is_legal(&self, mv: Move) -> bool {
        if let Some(side) = mv.castling_side() {
            return self.castling_move(side) == Some(mv);
        }
        if mv.is_null() {
            return self.null_move() == Some(mv);
        }
        let movement = Movement::new(mv.role(), mv.from().file() == mv.to().file());
        let (origin, to) = (Bitboard::from_square(mv.from()), mv.target());
        self.find_move_fast(movement.table(self.turn), origin, to).map(NormalMove::pack) == Some(mv)
            || self.find_move(mv.from(), to, mv.promotion()) == Ok(mv)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn find_move_fast_matches_moves_to() {
        let mut rng = fastrand::Rng::with_seed(4);
        let mut position = Position::START;
        let mut found_count = 0;
        for _ in 0..2000 {
            for (role, to) in
                Role::ALL.into_iter().flat_map(|role| Square::ALL.map(|to| (role, to)))
            {
                let movement = Movement::new(role, rng.bool());
                if let Some(mv) = position
                    .find_move_fast(movement.table(position.turn), Bitboard::FULL, to)
                    .map(NormalMove::pack)
                {
                    assert_eq!(
                        position.moves_to(movement, Bitboard::FULL, to).collect::<Vec<_>>(),
                        [mv]
                    );
                    found_count += 1;
                }
            }
            let mv = rng.choice(position.legal_moves()).filter(|_| position.move_number < 80);
            position = mv.map_or(Position::START, |mv| position.after(mv));
        }
        assert!(found_count > 20_000);
    }
}
