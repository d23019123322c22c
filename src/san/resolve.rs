//! Resolution of a move's syntax to the legal move that it means in a position.

use super::ast::San;
use super::move_syntax::MoveSyntax;
use crate::chess::{Bitboard, CastlingSide, Move, NormalMove, Position, Role, Square};

impl Position {
    /// Fast path for [`resolve`](Self::resolve): returns the unique legal normal move that matches
    /// `syntax`. `None` does not mean that the move is illegal; call `resolve`.
    #[inline(always)]
    pub(crate) fn resolve_fast(&self, syntax: MoveSyntax) -> Option<NormalMove> {
        let san = San(syntax.0);
        // A leading `b` is a pawn wherever a pawn move is legal, so that flag can be ignored.
        if !san.is_normal_move(MoveSyntax::LOWER_B) {
            return None;
        }
        self.find_move_fast(san.standard_table(self.turn), san.origins(), san.target())
    }

    /// Returns the unique legal move that `syntax` means.
    ///
    /// `is_lowercase` returns whether the enclosing game has no upper-case piece letter. It is
    /// called only if the result depends on it.
    #[inline(never)]
    pub(crate) fn resolve(
        &self,
        syntax: MoveSyntax,
        is_lowercase: &mut dyn FnMut() -> bool,
    ) -> Option<Move> {
        if let Some(side) = syntax.san().castling_side() {
            return self.castling_move(side);
        }
        let san = self.infer_role(syntax, is_lowercase);
        if let Some(side) = san.castling_side() {
            return self.castling_move(side);
        } else if san.is_null() {
            return self.null_move();
        }
        let mut moves = self.find_matching_moves(san);
        let (mv, None) = (moves.next()?, moves.next()) else { return None };
        if self.is_letter_p_ambiguous(syntax) {
            return None;
        }
        let promotes = mv.role() == Role::Pawn && Bitboard::BACK_RANKS.contains(mv.target());
        match san.promotion() {
            Some(role) => {
                (promotes && Role::PROMOTIONS.contains(&role)).then(|| mv.with_promotion(role))
            }
            None => (!promotes).then_some(mv),
        }
    }

    /// Returns the legal moves with the role and squares of `san`. Its promotion and markers are
    /// ignored.
    pub(crate) fn find_matching_moves(&self, san: San) -> impl Iterator<Item = Move> {
        self.moves_to(san.movement(), san.origins(), san.target())
    }

    /// Returns whether `syntax` starts with `P` and a knight, which is `P` in Dutch, could move so.
    pub(crate) fn is_letter_p_ambiguous(&self, syntax: MoveSyntax) -> bool {
        syntax.has_flag(MoveSyntax::LETTER_P)
            && self.find_matching_moves(syntax.san().with_role(Role::Knight)).next().is_some()
    }

    /// Returns the move of `syntax`, with the role that this position gives to a leading `b` or to
    /// coordinate notation.
    pub(crate) fn infer_role(
        &self,
        syntax: MoveSyntax,
        is_lowercase: &mut dyn FnMut() -> bool,
    ) -> San {
        let san = syntax.san();
        if syntax.has_flag(MoveSyntax::LOWER_B) {
            let is_legal = |san| self.find_matching_moves(san).next().is_some();
            let is_bishop =
                !is_legal(san) && (!san.has_possible_origin() || is_legal(syntax.as_bishop()));
            return if is_bishop && is_lowercase() { syntax.as_bishop() } else { san };
        } else if !syntax.has_flag(MoveSyntax::COORDINATE_NOTATION) {
            return san;
        }
        let from = san.origins().lowest();
        let Some(piece) = self.board.piece_at(from).filter(|piece| piece.color == self.turn) else {
            return san;
        };
        match self.castling_by_squares(from, san).filter(|_| piece.role == Role::King) {
            Some(side) => San::castling(side).with_check(san.check()),
            // `e2xe3` names both squares, so only its marker is false, as in `Ng1xf3`.
            None if piece.role == Role::Pawn && from.file() == san.target().file() => {
                san.without_capture()
            }
            None => san.with_role(piece.role),
        }
    }

    /// Returns the side if `san`, as a move of the king on `king`, is castling in UCI.
    pub(crate) fn castling_by_squares(&self, king: Square, san: San) -> Option<CastlingSide> {
        self.castling_side_by_squares(king, san.target()).filter(|_| san.promotion().is_none())
    }
}
