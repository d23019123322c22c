//! Making and unmaking moves.

use std::fmt;

use super::attacks;
use super::bitboard::Bitboard;
use super::board::{Board, role_or_pawn};
use super::movement::Movement;
use super::moves::Move;
use super::normal_move::NormalMove;
use super::piece::{Piece, Role};
use super::position::Position;
use super::square::{File, Rank, Square};

/// The error from playing a move in a position where it is not legal.
///
/// ```
/// # #[cfg(feature = "pgn")] {
/// let mut position = stamma::Position::START;
/// let e4 = position.parse_move("e4")?;
/// assert!(position.play(e4).is_ok());
/// assert_eq!(position.play(e4), Err(stamma::IllegalMove(e4)));
/// # }
/// # Ok::<(), stamma::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct IllegalMove(pub Move);

impl fmt::Display for IllegalMove {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self(mv) = self;
        write!(f, "the move from {} to {} is not legal in this position", mv.from(), mv.to())
    }
}

impl std::error::Error for IllegalMove {}

impl miette::Diagnostic for IllegalMove {}

/// The state that a move overwrites. Saving it is cheaper than copying the whole position.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Undo {
    castling: Bitboard,
    halfmove_clock: u64,
    pub mv: Move,
    /// The mailbox entry of the target before the move.
    captured_letter: u8,
    pseudo_legal_en_passant: Option<File>,
}

impl Board {
    /// Moves a piece, replacing any on its target. Updating all eight bitboards unconditionally is
    /// faster than selecting those that change.
    #[inline(always)]
    fn move_piece(&mut self, NormalMove { table, origin, to, .. }: NormalMove) {
        self.mailbox[to.index()] = table.letter;
        self.mailbox[origin.lowest().index()] = 0;
        let target = Bitboard::from_square(to);
        let unchanged = !(origin | target);
        self.bitboards = std::array::from_fn(|index| {
            self.bitboards[index] & unchanged | table.bitboard_masks[index] & target
        });
    }
}

impl Position {
    /// Plays `mv`.
    ///
    /// # Errors
    /// Returns an error, and leaves the position unchanged, if `mv` is not legal.
    pub fn play(&mut self, mv: Move) -> Result<(), IllegalMove> {
        if !self.is_legal(mv) {
            return Err(IllegalMove(mv));
        }
        self.make_move(mv);
        Ok(())
    }

    /// Returns the position after `mv`, which must be legal.
    #[inline]
    pub(crate) fn after(mut self, mv: Move) -> Self {
        self.make_move(mv);
        self
    }

    /// Plays `mv`, which must be legal.
    #[inline(always)]
    pub(crate) fn make_move(&mut self, mv: Move) {
        if mv.is_normal() {
            self.make_normal_move(NormalMove::unpack(mv, &self.board, self.turn))
        } else {
            self.make_special_move(mv)
        }
    }

    #[inline(always)]
    pub(crate) fn make_normal_move(&mut self, mv: NormalMove) {
        // The product has the squares on both sides of the target of a double push. On an edge
        // file one of them is on another rank, and that false positive only costs the slow path.
        let adjacent = (0b101 * (Bitboard::from_square(mv.to) & mv.table.double_push_rank).0) >> 1;
        let enemy_pawns = self.board.by_role(Role::Pawn) & !self.board.by_color(self.turn);
        let has_adjacent_enemy_pawn = enemy_pawns.intersects(Bitboard(adjacent));
        self.update_state(mv);
        self.board.move_piece(mv);
        if has_adjacent_enemy_pawn
            && let Some(skipped) = attacks::between(mv.origin.lowest(), mv.to).next()
        {
            self.set_en_passant_if_legal(skipped);
        }
    }

    /// Updates every field except `board`.
    #[inline(always)]
    fn update_state(&mut self, mv: NormalMove) {
        self.castling &= !(mv.origin | Bitboard::from_square(mv.to) | mv.table.castling_clear_mask);
        self.halfmove_clock =
            self.halfmove_clock.wrapping_add(1) & mv.occupant_rule().halfmove_clock_mask;
        self.move_number = self.move_number.wrapping_add(self.turn as u64);
        (self.en_passant, self.pseudo_legal_en_passant) = (None, None);
        self.turn = !self.turn;
    }

    /// Plays castling, a promotion, an en-passant capture or the null move.
    #[inline(never)]
    fn make_special_move(&mut self, mv: Move) {
        let castling = self.castling;
        self.update_state(NormalMove::unpack(mv, &self.board, self.turn));
        if mv.is_null() {
            self.castling = castling;
        }
        let piece = |role| Some(Piece::new(!self.turn, role));
        self.board.set(mv.from(), None);
        if let Some(side) = mv.castling_side() {
            self.board.set(mv.target(), None);
            self.board.set(side.rook_destination(mv.from().rank()), piece(Role::Rook));
        } else if mv.is_en_passant() {
            self.board.set(mv.en_passant_victim_square(), None);
        }
        self.board.set(mv.to(), piece(mv.promotion().unwrap_or(mv.role())));
    }

    /// Records that a double push has just skipped `square`. Sets `en_passant` only if a capture
    /// on it is legal.
    #[cold]
    #[inline(never)]
    pub(crate) fn set_en_passant_if_legal(&mut self, square: Square) {
        let capturers = self.candidates(Movement::PAWN_CAPTURE, Bitboard::FULL, square);
        self.pseudo_legal_en_passant = (!capturers.is_empty()).then_some(square.file());
        self.en_passant = Some(square);
        if self.en_passant_moves().next().is_none() {
            self.en_passant = None;
        }
    }

    /// Returns the state that `unmake_move` needs. Call it before playing `mv`.
    #[inline(always)]
    pub(crate) fn capture_undo_state(&self, mv: Move) -> Undo {
        self.build_undo(mv, self.board.mailbox[mv.target().index()])
    }

    /// Does the same as `capture_undo_state`, without loading the occupant of the target again.
    #[inline(always)]
    pub(crate) fn capture_normal_undo_state(&self, mv: NormalMove) -> Undo {
        self.build_undo(mv.pack(), mv.occupant)
    }

    #[inline(always)]
    fn build_undo(&self, mv: Move, captured_letter: u8) -> Undo {
        let Self { castling, halfmove_clock, pseudo_legal_en_passant, .. } = *self;
        Undo { castling, halfmove_clock, mv, captured_letter, pseudo_legal_en_passant }
    }

    /// Restores the position before `undo.mv`, which must be the last move played.
    pub(crate) fn unmake_move(&mut self, undo: Undo) {
        let (mv, color) = (undo.mv, !self.turn);
        self.board.set(mv.to(), None);
        if let Some(side) = mv.castling_side() {
            self.board.set(side.rook_destination(color.back_rank()), None);
            self.board.put_piece(mv.target(), Piece::new(color, Role::Rook));
        } else if mv.is_capture() {
            let square =
                if mv.is_en_passant() { mv.en_passant_victim_square() } else { mv.target() };
            self.board.put_piece(square, Piece::new(!color, role_or_pawn(undo.captured_letter)));
        }
        self.board.put_piece(mv.from(), Piece::new(color, mv.role()));
        self.castling = undo.castling;
        self.halfmove_clock = undo.halfmove_clock;
        self.move_number = self.move_number.wrapping_sub(color as u64);
        self.turn = color;
        (self.en_passant, self.pseudo_legal_en_passant) = (None, None);
        if let Some(file) = undo.pseudo_legal_en_passant {
            self.set_en_passant_if_legal(Square::new(
                file,
                [Rank::Sixth, Rank::Third][color as usize],
            ));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn unmake_move_restores_position() {
        let mut rng = fastrand::Rng::with_seed(3);
        for _ in 0..40 {
            let mut position = Position::START;
            for _ in 0..200 {
                for mv in position.legal_moves().into_iter().chain(position.null_move()) {
                    let mut played = position;
                    let undo = played.capture_undo_state(mv);
                    played.make_move(mv);
                    played.unmake_move(undo);
                    assert_eq!(played, position);
                    assert_eq!(played.zobrist_hash(), position.zobrist_hash());
                }
                let Some(mv) = rng.choice(position.legal_moves()) else { break };
                position.make_move(mv);
            }
        }
    }
}
