//! Legal move generation.

use std::cmp::Ordering;
use std::fmt;
use std::iter::FusedIterator;

use super::attacks;
use super::bitboard::Bitboard;
use super::castling_side::CastlingSide;
use super::movement::Movement;
use super::moves::Move;
use super::piece::{Piece, Role};
use super::position::Position;
use super::square::{File, Rank, Square};

impl Position {
    /// Returns every legal move. The null move is not among them.
    ///
    /// ```
    /// assert_eq!(stamma::Position::START.legal_moves().len(), 20);
    /// ```
    pub fn legal_moves(&self) -> Vec<Move> {
        // Nearly every position has fewer moves. Unlike `Vec::push`, the store needs no branch.
        let mut buffer = [Move(0); 64];
        let move_count = self.iter_legal_moves().fold(0, |index, mv| {
            buffer[index % buffer.len()] = mv;
            index + 1
        });
        buffer.get(..move_count).map_or_else(|| self.iter_legal_moves().collect(), Vec::from)
    }

    /// Returns an iterator over [`legal_moves`](Self::legal_moves), in the same order, that does
    /// not allocate.
    ///
    /// ```
    /// use stamma::{Position, Square};
    ///
    /// let knight_moves = Position::START.iter_legal_moves().filter(|mv| mv.from() == Square::G1);
    /// assert!(knight_moves.map(|mv| mv.to()).eq([Square::F3, Square::H3]));
    /// ```
    #[inline]
    pub fn iter_legal_moves(&self) -> LegalMoves<'_> {
        LegalMoves {
            generator: TargetGenerator::new(self),
            role: Role::Pawn,
            origins: self.board.by_piece(self.turn, Role::Pawn),
            from: Square::A1,
            targets: Bitboard::EMPTY,
            promotion_index: 0,
            special_move_index: self.find_first_special_slot(),
        }
    }

    /// Counts the sequences of `depth` legal moves, which is the standard test of a move generator.
    /// It recurses `depth` levels deep.
    ///
    /// ```
    /// assert_eq!(stamma::Position::START.perft(3), 8_902);
    /// ```
    pub fn perft(&self, depth: u8) -> u64 {
        match depth {
            0 => 1,
            1 => self.iter_legal_moves().count() as u64,
            _ => self.iter_legal_moves().map(|mv| self.after(mv).perft(depth - 1)).sum(),
        }
    }

    pub(crate) fn has_legal_move(&self) -> bool {
        // This mostly runs in check, where a king move is the likeliest reply and needs no masks.
        self.king_targets().next().is_some() || self.iter_legal_moves().next().is_some()
    }

    /// Fast path for [`has_legal_move`](Self::has_legal_move) in a quiet position: returns whether a
    /// pawn that cannot be pinned can advance. `false` does not mean that there is no legal move.
    #[inline]
    pub(crate) fn has_legal_move_fast(&self) -> bool {
        let king_lines = attacks::role_attacks(Role::Queen, self.king(self.turn));
        let pawns = self.board.by_piece(self.turn, Role::Pawn) & !king_lines;
        self.shift_forward(pawns).intersects(!self.board.occupied()) && !self.is_check()
    }

    /// Returns the squares that the king of the side to move can legally step to.
    #[inline]
    fn king_targets(&self) -> impl Iterator<Item = Square> {
        let (king, enemies) = (self.king(self.turn), self.board.by_color(!self.turn));
        let occupied = self.board.occupied() ^ Bitboard::from_square(king);
        let steps = attacks::role_attacks(Role::King, king) & !self.board.by_color(self.turn);
        steps.filter(move |&to| !self.board.is_attacked(to, self.turn, enemies, occupied))
    }

    /// Returns the squares one rank ahead of `squares`, for the side to move.
    #[inline]
    fn shift_forward(&self, squares: Bitboard) -> Bitboard {
        Bitboard(squares.0.rotate_left([8, 56][self.turn as usize]))
    }

    /// Returns the targets of the pseudo-legal pushes of `pawns`. No two of those share a target.
    #[inline]
    fn pawn_push_targets(&self, pawns: Bitboard) -> Bitboard {
        let third_rank = Bitboard::rank([Rank::Third, Rank::Sixth][self.turn as usize]);
        let single_pushes = self.shift_forward(pawns) & !self.board.occupied();
        single_pushes | self.shift_forward(single_pushes & third_rank) & !self.board.occupied()
    }

    /// Returns `false` only if `mv`, which must be legal, gives no check. It does not play the move.
    #[inline]
    pub(crate) fn may_give_check(&self, mv: Move) -> bool {
        let (king, to) = (self.king(!self.turn), mv.target());
        let origin = Bitboard::from_square(mv.from());
        let occupied = self.board.occupied() ^ origin | Bitboard::from_square(to);
        let is_direct = attacks::empty_board_attacks(Piece::new(self.turn, mv.role()), to)
            .contains(king)
            & !attacks::between(king, to).intersects(occupied);
        let other_pieces = self.board.by_color(self.turn) ^ origin;
        !mv.is_normal() | is_direct
            || self.board.is_attacked(king, !self.turn, other_pieces, occupied)
    }

    /// Returns the targets on which a piece other than the king resolves every check.
    #[inline]
    fn check_evasion_mask(&self) -> Bitboard {
        if !self.is_check() {
            return Bitboard::FULL;
        }
        self.checkers().single_square().map_or(Bitboard::EMPTY, |checker| {
            attacks::between(self.king(self.turn), checker) | Bitboard::from_square(checker)
        })
    }

    #[inline]
    pub(super) fn en_passant_moves(&self) -> impl Iterator<Item = Move> {
        self.en_passant
            .into_iter()
            .flat_map(move |to| self.moves_to(Movement::PAWN_CAPTURE, Bitboard::FULL, to))
    }

    /// Returns the first slot of [`special_move`](Self::special_move) that may hold a move.
    #[inline]
    fn find_first_special_slot(&self) -> usize {
        let has_castling_right = self.castling.intersects(self.board.by_color(self.turn));
        if has_castling_right || self.en_passant.is_some() { 0 } else { SPECIAL_MOVE_COUNT }
    }

    /// Returns the legal move, if any, in slot `index` of [`SPECIAL_MOVE_COUNT`]: castling on each
    /// side, then each en-passant capture.
    #[inline]
    fn special_move(&self, index: usize) -> Option<Move> {
        match CastlingSide::ALL.get(index) {
            Some(&side) => self.castling_move(side),
            None => self
                .en_passant
                .and_then(|_| self.en_passant_moves().nth(index - CastlingSide::ALL.len())),
        }
    }
}

/// Returns whether the moves of a piece of `role` to `targets` are promotions.
#[inline]
fn is_promoting(role: Role, targets: Bitboard) -> bool {
    role == Role::Pawn && targets.intersects(Bitboard::BACK_RANKS)
}

/// Two castling moves and two en-passant captures.
const SPECIAL_MOVE_COUNT: usize = 4;

/// Computes the legal targets of each piece of the side to move, without castling and en passant.
#[derive(Clone)]
struct TargetGenerator<'a> {
    position: &'a Position,
    /// The targets that hold no piece of the mover and leave no check unresolved.
    allowed: Bitboard,
    pinned: Bitboard,
}

impl<'a> TargetGenerator<'a> {
    #[inline]
    fn new(position: &'a Position) -> Self {
        let allowed = !position.board.by_color(position.turn) & position.check_evasion_mask();
        Self { position, allowed, pinned: position.pinned(position.turn) }
    }

    #[inline(always)]
    fn compute_targets(&self, role: Role, from: Square) -> Bitboard {
        let Self { position, allowed, pinned } = *self;
        let piece = Piece::new(position.turn, role);
        let targets = match role {
            Role::King => return position.king_targets().collect(),
            Role::Pawn => {
                position.pawn_push_targets(Bitboard::from_square(from))
                    | attacks::empty_board_attacks(piece, from)
                        & position.board.by_color(!position.turn)
            }
            _ => attacks::piece_attacks(piece, from, position.board.occupied()),
        };
        if pinned.contains(from) {
            targets & allowed & self.pin_line(from)
        } else {
            targets & allowed
        }
    }

    /// Returns the squares that the pinned piece on `square` can move to without exposing its king.
    #[cold]
    fn pin_line(&self, square: Square) -> Bitboard {
        let king = self.position.king(self.position.turn);
        self.position.pinner(square).map_or(Bitboard::FULL, |pinner| {
            attacks::between(king, pinner) | Bitboard::from_square(pinner)
        })
    }
}

/// An iterator over the legal moves of a position, returned by [`Position::iter_legal_moves`].
///
/// It generates the moves of one piece at a time, so stopping early saves the rest of the work.
#[derive(Clone)]
#[must_use = "iterators are lazy and do nothing unless consumed"]
pub struct LegalMoves<'a> {
    generator: TargetGenerator<'a>,
    role: Role,
    /// The pieces of `role` whose targets have not been computed.
    origins: Bitboard,
    from: Square,
    /// The remaining targets of the piece on `from`.
    targets: Bitboard,
    /// The index in `Role::PROMOTIONS` of the next promotion on the lowest of `targets`.
    promotion_index: usize,
    special_move_index: usize,
}

/// Lists the remaining moves.
impl fmt::Debug for LegalMoves<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("LegalMoves").field(&Vec::from_iter(self.clone())).finish()
    }
}

impl LegalMoves<'_> {
    /// Loads the next piece and its targets, or returns `None` after the king.
    #[inline]
    fn load_next_piece(&mut self) -> Option<()> {
        let position = self.generator.position;
        while self.origins.is_empty() {
            self.role = *Role::ALL.get(self.role as usize + 1)?;
            self.origins = position.board.by_piece(position.turn, self.role);
        }
        self.from = self.origins.next()?;
        self.targets = self.generator.compute_targets(self.role, self.from);
        Some(())
    }

    /// Folds the role, square and targets of each piece that has not been loaded. Each role has
    /// its own loop, so that nothing branches on it.
    #[inline]
    fn fold_pieces<B>(
        &self,
        mut accumulator: B,
        mut combine: impl FnMut(B, Role, Square, Bitboard) -> B,
    ) -> B {
        let position = self.generator.position;
        macro_rules! fold_roles {
            ($($role:ident)*) => {$(
                let origins = match Role::$role.cmp(&self.role) {
                    Ordering::Less => Bitboard::EMPTY,
                    Ordering::Equal => self.origins,
                    Ordering::Greater => position.board.by_piece(position.turn, Role::$role),
                };
                for from in origins {
                    let targets = self.generator.compute_targets(Role::$role, from);
                    accumulator = combine(accumulator, Role::$role, from, targets);
                }
            )*};
        }
        fold_roles!(Pawn Knight Bishop Rook Queen King);
        accumulator
    }

    /// Removes from `origins` the pawns that are not pinned and cannot promote, and returns the
    /// number of their moves, which it counts for all of them at once.
    #[inline]
    fn take_pawn_move_count(&mut self) -> usize {
        let TargetGenerator { position, allowed, pinned } = self.generator;
        let last_pawn_rank = Bitboard::rank([Rank::Seventh, Rank::Second][position.turn as usize]);
        let pawns = self.origins & position.board.by_role(Role::Pawn) & !pinned & !last_pawn_rank;
        self.origins ^= pawns;
        let (ahead, enemies) =
            (position.shift_forward(pawns), position.board.by_color(!position.turn));
        let count_moves = |targets: Bitboard| (targets & allowed).len() as usize;
        count_moves(position.pawn_push_targets(pawns))
            + count_moves(Bitboard(ahead.0 >> 1) & !Bitboard::file(File::H) & enemies)
            + count_moves(Bitboard(ahead.0 << 1) & !Bitboard::file(File::A) & enemies)
    }

    #[inline]
    fn next_special_move(&mut self) -> Option<Move> {
        (self.special_move_index..SPECIAL_MOVE_COUNT).find_map(|index| {
            self.special_move_index = index + 1;
            self.generator.position.special_move(index)
        })
    }
}

impl Iterator for LegalMoves<'_> {
    type Item = Move;

    #[inline]
    fn next(&mut self) -> Option<Move> {
        while self.targets.is_empty() {
            if self.load_next_piece().is_none() {
                return self.next_special_move();
            }
        }
        let to = self.targets.lowest();
        let is_capture = self.generator.position.board.occupied().contains(to);
        let mut mv = Move::new(self.role, self.from, to, is_capture);
        if is_promoting(self.role, self.targets) {
            mv = mv.with_promotion(Role::PROMOTIONS[self.promotion_index]);
            self.promotion_index = (self.promotion_index + 1) % Role::PROMOTIONS.len();
        }
        if self.promotion_index == 0 {
            self.targets = self.targets.without_lowest();
        }
        Some(mv)
    }

    #[inline]
    fn fold<B, F: FnMut(B, Move) -> B>(mut self, mut accumulator: B, mut combine: F) -> B {
        while !self.targets.is_empty()
            && let Some(mv) = self.next()
        {
            accumulator = combine(accumulator, mv);
        }
        let occupied = self.generator.position.board.occupied();
        accumulator = self.fold_pieces(accumulator, |mut accumulator, role, from, targets| {
            let build_move = |to| Move::new(role, from, to, occupied.contains(to));
            if is_promoting(role, targets) {
                for to in targets {
                    for &promotion in &Role::PROMOTIONS {
                        accumulator =
                            combine(accumulator, build_move(to).with_promotion(promotion));
                    }
                }
            } else {
                for to in targets {
                    accumulator = combine(accumulator, build_move(to));
                }
            }
            accumulator
        });
        std::iter::from_fn(|| self.next_special_move()).fold(accumulator, combine)
    }

    /// Counts the targets of each piece without constructing the moves.
    #[inline]
    fn count(mut self) -> usize {
        let add_moves = |count, role, _, targets: Bitboard| {
            let moves_per_target =
                if is_promoting(role, targets) { Role::PROMOTIONS.len() } else { 1 };
            count + targets.len() as usize * moves_per_target
        };
        let current_count = add_moves(0, self.role, self.from, self.targets) - self.promotion_index;
        let pawn_move_count = self.take_pawn_move_count();
        self.fold_pieces(current_count + pawn_move_count, add_moves)
            + std::iter::from_fn(|| self.next_special_move()).count()
    }
}

impl FusedIterator for LegalMoves<'_> {}

#[test]
fn has_legal_move_fast_implies_a_legal_pawn_move() {
    let (mut rng, mut position, mut hit_count) = (fastrand::Rng::with_seed(14), Position::START, 0);
    for _ in 0..3000 {
        let moves = position.legal_moves();
        if position.has_legal_move_fast() {
            assert!(moves.iter().any(|mv| mv.role() == Role::Pawn), "{position:?}");
            hit_count += 1;
        }
        let mv = rng.choice(moves).filter(|_| position.move_number < 100);
        position = mv.map_or(Position::START, |mv| position.after(mv));
    }
    assert!(hit_count > 1000);
}

#[test]
fn may_give_check_is_exact_for_normal_moves() {
    let (mut rng, mut position, mut check_count) =
        (fastrand::Rng::with_seed(15), Position::START, 0);
    for _ in 0..3000 {
        let moves = position.legal_moves();
        for &mv in &moves {
            let is_check = position.after(mv).is_check();
            assert_eq!(
                position.may_give_check(mv),
                is_check || !mv.is_normal(),
                "{position:?} {mv}"
            );
            check_count += usize::from(is_check);
        }
        let mv = rng.choice(moves).filter(|_| position.move_number < 100);
        position = mv.map_or(Position::START, |mv| position.after(mv));
    }
    assert!(check_count > 1000);
}

#[test]
fn legal_moves_has_no_limit() {
    let position: Position =
        "R6R/3Q4/1Q4Q1/4Q3/2Q4Q/Q4Q2/pp1Q4/kBNN1KB1 w - - 0 1".parse().unwrap();
    assert_eq!((position.legal_moves().len(), position.perft(1)), (218, 218));
}
