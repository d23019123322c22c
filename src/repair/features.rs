//! The features of a legal move, as indexes into the weights of the move model.
//!
//! Squares are seen from the side to move, so both colours share their weights. After any change
//! here, the weights must be trained again: see `examples/train_move_model.rs`.

use crate::chess::{Bitboard, Color, Move, Piece, Position, Role, Square, attacks};

/// The number of weights that each move selects.
pub const FEATURE_COUNT: usize = 22;

/// The number of weights in the model.
pub const WEIGHT_COUNT: usize = 14_256;

/// The last move of the opponent, then the last move of the side to move.
pub type RecentMoves = [Option<Move>; 2];

/// The number of values that [`Features::classify_safety`] returns.
const SAFETY_CLASSES: usize = 6;

/// The numbers of hash buckets for pairs of moves in the opening: a move and the opponent's reply,
/// and a move and the next move of the same side.
const REPLY_BUCKETS: usize = 4093;
const FOLLOW_UP_BUCKETS: usize = 2039;

/// The squares that one side attacks.
#[derive(Default)]
struct AttackMap {
    once: Bitboard,
    twice: Bitboard,
    /// For each role, the squares attacked by a piece of lower value.
    by_cheaper: [Bitboard; 6],
}

impl AttackMap {
    /// Also stores the attacks of each piece of `color` in `by_square`.
    fn new(position: &Position, color: Color, by_square: &mut [Bitboard; 64]) -> Self {
        let (board, mut map) = (&position.board, Self::default());
        for role in Role::ALL {
            map.by_cheaper[role as usize] = map.once;
            for square in board.by_piece(color, role) {
                let attacked =
                    attacks::piece_attacks(Piece::new(color, role), square, board.occupied());
                by_square[square.index()] = attacked;
                map.twice |= map.once & attacked;
                map.once |= attacked;
            }
        }
        map.by_cheaper[Role::Bishop as usize] = map.by_cheaper[Role::Knight as usize];
        map
    }
}

/// Lays tables end to end in the weights, and selects one entry of each.
#[derive(Default)]
struct TableCursor {
    offset: usize,
}

impl TableCursor {
    /// Returns the index of an entry of the next table, given as `(value, size)` on each axis.
    #[inline]
    fn select_entry<const AXES: usize>(&mut self, axes: [(usize, usize); AXES]) -> usize {
        let (mut index, mut table_size) = (self.offset, 1);
        for &(value, size) in &axes {
            index += value * table_size;
            table_size *= size;
        }
        self.offset += table_size;
        index
    }
}

/// What the features of all moves in one position share.
#[expect(missing_debug_implementations, reason = "public only for the trainer")]
pub struct Features<'a> {
    position: &'a Position,
    recent_moves: RecentMoves,
    phase: usize,
    ours: AttackMap,
    theirs: AttackMap,
    attacks_by_square: [Bitboard; 64],
    /// Our pieces that the opponent can capture with a gain.
    hanging: Bitboard,
    /// For each role, the enemy pieces that it would capture with a gain.
    targets: [Bitboard; 6],
    /// The squares that the opponent's last move attacks.
    fresh_attacks: Bitboard,
    /// Whether we are behind in material (0), level (1) or ahead (2).
    balance: usize,
}

impl<'a> Features<'a> {
    /// Analyses `position`, which `recent_moves` led to.
    pub fn new(position: &'a Position, recent_moves: RecentMoves) -> Self {
        let (board, us) = (&position.board, position.turn);
        let mut attacks_by_square = [Bitboard::EMPTY; 64];
        let ours = AttackMap::new(position, us, &mut attacks_by_square);
        let theirs = AttackMap::new(position, !us, &mut attacks_by_square);
        let (mut hanging, mut targets) = (Bitboard::EMPTY, [Bitboard::EMPTY; 6]);
        let enemies = board.by_color(!us) & !board.by_role(Role::King);
        let mut more_valuable = enemies;
        for role in Role::ALL {
            let unsafe_squares = theirs.once & !ours.once | theirs.by_cheaper[role as usize];
            hanging |= board.by_piece(us, role) & unsafe_squares;
            more_valuable &= !board.by_role(role);
            targets[role as usize] = more_valuable | enemies & !theirs.once;
        }
        targets[Role::Knight as usize] = targets[Role::Bishop as usize];
        let piece_count = (board.occupied() & !board.by_role(Role::Pawn)).len();
        let phase = match (piece_count, position.move_number) {
            (..=8, _) => 3,
            (_, ..=6) => 0,
            (_, 7..=15) => 1,
            _ => 2,
        };
        let fresh_attacks =
            recent_moves[0].map_or_default(|last| attacks_by_square[last.to().index()]);
        let count_material = |color| -> u32 {
            let values = Role::ALL.into_iter().zip([1, 3, 3, 5, 9]);
            values.map(|(role, value)| value * board.by_piece(color, role).len()).sum()
        };
        let balance = (count_material(us) + 1).saturating_sub(count_material(!us)).min(2) as usize;
        Self {
            position,
            recent_moves,
            phase,
            ours,
            theirs,
            attacks_by_square,
            hanging,
            targets,
            fresh_attacks,
            balance,
        }
    }

    /// Returns the indexes of the weights whose sum is the score of the legal move `mv`.
    #[inline]
    pub fn weight_indexes(&self, mv: Move) -> [usize; FEATURE_COUNT] {
        let (board, us) = (&self.position.board, self.position.turn);
        let (from, to, origin) = (mv.from(), mv.to(), Bitboard::from_square(mv.from()));
        let orient = |square: Square| square.index() ^ (56 * us as usize);
        let flag = |condition: bool| (usize::from(condition), 2);
        let (role, phase) = ((mv.role() as usize, 6), (self.phase, 4));
        let (is_endgame, is_capture) = (flag(self.phase == 3), flag(mv.is_capture()));

        let piece = Piece::new(us, mv.promotion().unwrap_or(mv.role()));
        let old_attacks = self.attacks_by_square[from.index()];
        let new_attacks = attacks::piece_attacks(piece, to, board.occupied() ^ origin);
        let defended = if old_attacks.contains(to) { self.ours.twice } else { self.ours.once };
        let to_safety = self.classify_safety(mv.role(), to, defended);
        let from_safety = self.classify_safety(mv.role(), from, self.ours.once);
        let is_safe = flag(to_safety.0 <= 1);
        let victim = (usize::from(mv.is_capture()) * (1 + board.role_or_pawn(to) as usize), 6);
        let threats = new_attacks & !old_attacks & self.targets[mv.role() as usize];
        let still_hanging = self.hanging & !origin;
        let singly_defended = board.by_color(us) & self.theirs.once & !self.ours.twice;
        let abandoned = singly_defended & old_attacks & !new_attacks;
        let count_moves = |attacked: Bitboard| (attacked & !board.by_color(us)).len() as usize;
        let mobility = (count_moves(new_attacks) + 6).saturating_sub(count_moves(old_attacks));

        let [last, own_last] = self.recent_moves;
        let last_target = last.map_or(from, Move::to);
        let follows_capture = flag(last.is_some_and(Move::is_capture));
        let repetition = own_last.filter(|own| own.to() == from);
        let repetition = repetition.map_or(0, |own| 1 + usize::from(own.from() == to));
        let code = |mv: Move| mv.role() as usize * 64 + mv.to().index();
        let hash_pair = |earlier: Option<Move>, bucket_count: usize| {
            let hash = (earlier.map_or(0, code) * 389 + code(mv)) * 7919 % bucket_count;
            (usize::from(self.phase <= 1) * hash, bucket_count)
        };
        let path = attacks::between(from, to) | Bitboard::from_square(to);
        let uses_vacated_square = |earlier: Option<Move>| {
            flag(earlier.is_some_and(|earlier| path.contains(earlier.from())))
        };
        let gained_attacks = new_attacks & !old_attacks;
        let count_up_to_three = |squares: Bitboard| (squares.len().min(3) as usize, 4);
        let contested = board.by_color(us) & self.theirs.once;
        let king_zone = self.attacks_by_square[self.position.king(!us).index()];
        let special = match mv.castling_side() {
            Some(side) => 5 + side as usize,
            None => mv.promotion().map_or(7 * usize::from(mv.is_en_passant()), |to| to as usize),
        };
        let (their_king, our_king) = (self.position.king(!us), self.position.king(us));
        let approach = |square| {
            (count_king_steps(to, square) + 2).saturating_sub(count_king_steps(from, square))
        };
        let rank_change = (orient(to) / 8 + 7 - orient(from) / 8, 15);
        let file_change = ((from.file() as usize).abs_diff(to.file() as usize), 8);

        let mut tables = TableCursor::default();
        let indexes = [
            tables.select_entry([(orient(to), 64), role, phase]),
            tables.select_entry([(orient(from), 64), role, phase]),
            tables.select_entry([rank_change, file_change, role]),
            tables.select_entry([victim, to_safety, role]),
            tables.select_entry([from_safety, to_safety, is_capture, role]),
            tables.select_entry([
                flag(new_attacks.contains(their_king)),
                to_safety,
                is_capture,
                role,
            ]),
            tables.select_entry([
                self.classify_value(threats),
                flag(threats.more_than_one()),
                is_safe,
                role,
            ]),
            tables.select_entry([
                self.classify_value(still_hanging),
                flag(new_attacks.intersects(still_hanging)),
                self.classify_value(abandoned),
                is_capture,
            ]),
            tables.select_entry([(mobility.min(12), 13), is_endgame, role]),
            tables.select_entry([
                (count_king_steps(to, last_target), 8),
                is_capture,
                follows_capture,
                is_safe,
                role,
            ]),
            tables.select_entry([
                (repetition, 3),
                flag(new_attacks.contains(last_target)),
                flag(from_safety.0 > 2),
                is_endgame,
                role,
            ]),
            tables.select_entry([
                (count_king_steps(to, their_king), 8),
                (approach(their_king).min(4), 5),
                is_endgame,
                role,
            ]),
            tables.select_entry([
                (count_king_steps(from, our_king), 8),
                (special, 8),
                flag(mv.role() == Role::Pawn),
                is_endgame,
            ]),
            tables.select_entry([
                self.classify_file(from),
                self.classify_file(to),
                is_endgame,
                role,
            ]),
            tables.select_entry([
                self.classify_pawn_cover(to),
                (orient(to) / 8, 8),
                is_endgame,
                role,
            ]),
            tables.select_entry([hash_pair(last, REPLY_BUCKETS)]),
            tables.select_entry([hash_pair(own_last, FOLLOW_UP_BUCKETS)]),
            tables.select_entry([
                uses_vacated_square(last),
                uses_vacated_square(own_last),
                flag(self.fresh_attacks.contains(from)),
                flag(self.fresh_attacks.contains(to)),
                is_safe,
                role,
            ]),
            tables.select_entry([
                self.classify_value(still_hanging & self.fresh_attacks),
                self.classify_value(threats),
                flag(gained_attacks.intersects(contested & self.fresh_attacks)),
                is_capture,
            ]),
            tables.select_entry([
                count_up_to_three(new_attacks & king_zone),
                count_up_to_three(gained_attacks & board.by_color(!us)),
                flag(gained_attacks.intersects(contested)),
                is_safe,
                role,
            ]),
            tables.select_entry([(self.balance, 3), victim, to_safety, follows_capture]),
            tables.select_entry([
                (to.file() as usize, 8),
                (our_king.file() as usize / 3, 3),
                (their_king.file() as usize / 3, 3),
                role,
            ]),
        ];
        debug_assert_eq!(tables.offset, WEIGHT_COUNT);
        indexes
    }

    /// Classifies the risk to a piece of `role` on `square`. Class 0 is a square not attacked.
    #[inline]
    fn classify_safety(&self, role: Role, square: Square, defended: Bitboard) -> (usize, usize) {
        let is_undefended = usize::from(!defended.contains(square));
        let class = if self.theirs.by_cheaper[role as usize].contains(square) {
            4 + is_undefended
        } else if self.theirs.once.contains(square) {
            (1 + 2 * is_undefended).max(2 * usize::from(self.theirs.twice.contains(square)))
        } else {
            0
        };
        (class, SAFETY_CLASSES)
    }

    /// Classifies the most valuable of `pieces`: none, pawn, minor piece, rook, or queen and king.
    #[inline]
    fn classify_value(&self, pieces: Bitboard) -> (usize, usize) {
        let (mut remaining, mut class) = (pieces, 0);
        let by_role = |role| self.position.board.by_role(role);
        let minor_pieces = by_role(Role::Knight) | by_role(Role::Bishop);
        for cheapest in [Bitboard::EMPTY, by_role(Role::Pawn), minor_pieces, by_role(Role::Rook)] {
            remaining &= !cheapest;
            class += usize::from(!remaining.is_empty());
        }
        (class, 5)
    }

    /// Classifies the file of `square` by which sides have a pawn on it.
    #[inline]
    fn classify_file(&self, square: Square) -> (usize, usize) {
        let has_pawn = |color| {
            let pawns = self.position.board.by_piece(color, Role::Pawn);
            usize::from(pawns.intersects(Bitboard::file(square.file())))
        };
        (has_pawn(self.position.turn) + 2 * has_pawn(!self.position.turn), 4)
    }

    /// Classifies `square` by whether our pawns defend it, and whether enemy pawns ever could
    /// attack it.
    #[inline]
    fn classify_pawn_cover(&self, square: Square) -> (usize, usize) {
        let us = self.position.turn;
        let rank_start = square.index() & 56;
        let ahead = match us {
            Color::White => !0xff << rank_start,
            Color::Black => (1 << rank_start) - 1,
        };
        let neighbours = (0b101 << square.file() as u32 >> 1 & 0xff) * 0x0101_0101_0101_0101_u64;
        let enemy_pawns = self.position.board.by_piece(!us, Role::Pawn);
        let is_outpost = !enemy_pawns.intersects(Bitboard(ahead & neighbours));
        let is_defended = self.ours.by_cheaper[Role::Knight as usize].contains(square);
        (usize::from(is_outpost) + 2 * usize::from(is_defended), 4)
    }
}

/// Returns the number of king moves between two squares.
#[inline]
fn count_king_steps(first: Square, second: Square) -> usize {
    let (first, second) = (first.index(), second.index());
    (first % 8).abs_diff(second % 8).max((first / 8).abs_diff(second / 8))
}
