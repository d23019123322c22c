//! Piece placement.

use super::attacks;
use super::bit_planes::BitPlanes;
use super::bitboard::Bitboard;
use super::piece::{Color, Piece, Role};
use super::square::Square;

/// A piece placement. It is not validated, so it may have no kings or five.
///
/// It parses from a FEN placement or a diagram, and displays as a FEN placement.
///
/// ```
/// use stamma::{Board, Piece, Square};
///
/// let mut board: Board = "8/8/8/8/8/8/8/n7".parse()?;
/// assert_eq!(board.piece_at(Square::A1), Piece::from_letter('n'));
/// board.set(Square::H8, Piece::from_letter('K'));
/// assert_eq!(board.to_string(), "7K/8/8/8/8/8/8/n7");
/// # Ok::<(), stamma::Error>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Board {
    /// The FEN letter on each square, or 0. The FEN writer loads one rank at a time.
    pub(crate) mailbox: [u8; 64],
    /// The same pieces as bitboards: one for each role, then one for each colour.
    pub(crate) bitboards: [Bitboard; 8],
}

const FIRST_COLOR_INDEX: usize = Role::ALL.len();

/// The role of each FEN letter, indexed by its low five bits. Other entries are `Role::Pawn`.
const ROLES: [Role; 32] = {
    let mut roles = [Role::Pawn; 32];
    let mut index = 0;
    while index < Role::ALL.len() {
        roles[Role::ALL[index].letter() as usize % 32] = Role::ALL[index];
        index += 1;
    }
    roles
};

/// Returns the role of a mailbox entry, or `Role::Pawn` for an empty square.
#[inline]
pub(super) const fn role_or_pawn(letter: u8) -> Role {
    ROLES[letter as usize % 32]
}

impl Board {
    /// A board with no pieces.
    pub const EMPTY: Self = Self { mailbox: [0; 64], bitboards: [Bitboard::EMPTY; 8] };

    /// The starting placement of standard chess.
    pub const START: Self = {
        let mut board = Self::EMPTY;
        let mut file = 0;
        while file < 8 {
            let back_rank_letter = b"RNBQKBNR"[file] as char;
            board.set(Square::ALL[file], Piece::from_letter(back_rank_letter));
            board.set(Square::ALL[8 + file], Piece::from_letter('P'));
            board.set(Square::ALL[48 + file], Piece::from_letter('p'));
            board.set(
                Square::ALL[56 + file],
                Piece::from_letter(back_rank_letter.to_ascii_lowercase()),
            );
            file += 1;
        }
        board
    };

    /// Returns the piece on `square`, if any.
    #[inline]
    pub const fn piece_at(&self, square: Square) -> Option<Piece> {
        let letter = self.mailbox[square.index()];
        let color = Color::ALL[letter.is_ascii_lowercase() as usize];
        if letter == 0 { None } else { Some(Piece::new(color, role_or_pawn(letter))) }
    }

    /// Replaces the contents of `square` with `piece`, or clears it if `piece` is `None`.
    pub const fn set(&mut self, square: Square, piece: Option<Piece>) {
        if let Some(old) = self.piece_at(square) {
            self.remove_piece(square, old);
        }
        if let Some(new) = piece {
            self.put_piece(square, new);
        }
    }

    /// Returns every piece with its square, from a1 to h8.
    pub fn pieces(&self) -> impl Iterator<Item = (Square, Piece)> {
        self.occupied().filter_map(|square| Some((square, self.piece_at(square)?)))
    }

    /// Builds a board from a `mailbox` that holds only FEN letters and zeros.
    ///
    /// Five bits distinguish the twelve letters and the empty square. Each bit plane is gathered
    /// into a bitboard, and the roles are boolean functions of the planes.
    #[inline]
    pub(crate) fn from_mailbox(mailbox: [u8; 64]) -> Self {
        let planes = BitPlanes::new(&mailbox);
        // Low five bits: P 10000, N 01110, B 00010, R 10010, Q 10001, K 01011.
        let (b0, b1, b2, b4, black) =
            (planes.get(0), planes.get(1), planes.get(2), planes.get(4), planes.get(5));
        let bitboards = [
            b4 & !b1 & !b0,
            b2,
            b1 & !b4 & !b2 & !b0,
            b4 & b1,
            b4 & b0,
            b1 & b0,
            (b4 | b1) & !black,
            black,
        ];
        Self { mailbox, bitboards }
    }

    /// Puts `piece` on `square`, which must be empty.
    #[inline]
    pub(crate) const fn put_piece(&mut self, square: Square, piece: Piece) {
        self.mailbox[square.index()] = piece.letter() as u8;
        self.bitboards[piece.role as usize].0 |= Bitboard::from_square(square).0;
        self.bitboards[FIRST_COLOR_INDEX + piece.color as usize].0 |=
            Bitboard::from_square(square).0;
    }

    /// Clears `square`, which must hold `piece` or be empty.
    #[inline]
    pub(crate) const fn remove_piece(&mut self, square: Square, piece: Piece) {
        self.mailbox[square.index()] = 0;
        self.bitboards[piece.role as usize].0 &= !Bitboard::from_square(square).0;
        self.bitboards[FIRST_COLOR_INDEX + piece.color as usize].0 &=
            !Bitboard::from_square(square).0;
    }

    /// Returns the bitboards of a board that has `piece` on every square.
    pub(super) const fn bitboard_masks(piece: Piece) -> [Bitboard; 8] {
        let mut masks = [Bitboard::EMPTY; 8];
        masks[piece.role as usize] = Bitboard::FULL;
        masks[FIRST_COLOR_INDEX + piece.color as usize] = Bitboard::FULL;
        masks
    }

    /// Returns the role on `square` without a branch, or `Role::Pawn` if it is empty.
    #[inline]
    pub(crate) const fn role_or_pawn(&self, square: Square) -> Role {
        role_or_pawn(self.mailbox[square.index()])
    }

    /// Returns the squares of the pieces of `role`, of both sides.
    #[inline]
    pub const fn by_role(&self, role: Role) -> Bitboard {
        self.bitboards[role as usize]
    }

    /// Returns the squares of the pieces of `color`.
    #[inline]
    pub const fn by_color(&self, color: Color) -> Bitboard {
        self.bitboards[FIRST_COLOR_INDEX + color as usize]
    }

    /// Returns the squares of the pieces of `color` and `role`.
    #[inline]
    pub fn by_piece(&self, color: Color, role: Role) -> Bitboard {
        self.by_color(color) & self.by_role(role)
    }

    /// Returns the squares that hold a piece.
    #[inline]
    pub fn occupied(&self) -> Bitboard {
        self.by_color(Color::White) | self.by_color(Color::Black)
    }

    /// Returns the squares that the piece on `square` attacks or defends, or none if it is empty.
    ///
    /// ```
    /// use stamma::{Board, Square};
    ///
    /// assert!(Board::START.attacks_from(Square::A1).eq([Square::B1, Square::A2]));
    /// ```
    pub fn attacks_from(&self, square: Square) -> Bitboard {
        self.piece_at(square)
            .map_or_default(|piece| attacks::piece_attacks(piece, square, self.occupied()))
    }

    /// Returns the pieces of `color` that attack `target` when only the squares in `occupied`
    /// block a slider. Pass [`occupied`](Self::occupied), or a subset of it to find x-ray attacks.
    ///
    /// ```
    /// use stamma::{Bitboard, Board, Color, Square};
    ///
    /// let occupied = Board::START.occupied() ^ Bitboard::from(Square::D2);
    /// assert!(Board::START.attackers(Square::D5, Color::White, occupied).eq([Square::D1]));
    /// ```
    #[inline]
    pub fn attackers(&self, target: Square, color: Color, occupied: Bitboard) -> Bitboard {
        let candidates = self.find_aligned_pieces(target, !color) & self.by_color(color);
        candidates.filter(|&from| !attacks::between(target, from).intersects(occupied)).collect()
    }

    /// Returns whether the king of `color`, of which there must be exactly one, is attacked.
    #[inline(always)]
    pub(crate) fn is_in_check(&self, color: Color) -> bool {
        let king = self.by_piece(color, Role::King).lowest();
        self.is_attacked(king, color, self.by_color(!color), self.occupied())
    }

    /// Returns whether any of `enemies` attacks a piece of `color` on `target`.
    ///
    /// Few pieces are aligned with one square, so testing each for blockers is faster than
    /// computing attacks. Their number is unpredictable, so two are tested unconditionally.
    #[inline(always)]
    pub(crate) fn is_attacked(
        &self,
        target: Square,
        color: Color,
        enemies: Bitboard,
        occupied: Bitboard,
    ) -> bool {
        let is_clear = |pieces| !attacks::between_lowest(target, pieces).intersects(occupied);
        let first = self.find_aligned_pieces(target, color) & enemies;
        let second = first.without_lowest();
        if is_clear(first) || is_clear(second) {
            return true;
        }
        second.more_than_one() && {
            std::hint::cold_path();
            second.without_lowest().any(|square| is_clear(square.into()))
        }
    }

    /// Returns the pieces of both sides that would attack `target` on an empty board, if they were
    /// enemies of `color`.
    #[inline(always)]
    fn find_aligned_pieces(&self, target: Square, color: Color) -> Bitboard {
        let origins = attacks::attacks_by_role(color, target);
        // Two separate unions compile to the two lanes of one vector.
        let unite_lane = |lane: usize| {
            let select = |index: usize| self.bitboards[index].0 & origins[index];
            select(lane) | select(lane + 2) | select(lane + 4)
        };
        Bitboard(unite_lane(0) | unite_lane(1))
    }

    /// Returns the bishops, rooks and queens that would attack `target` on an empty board.
    #[inline]
    pub(crate) fn aligned_sliders(&self, target: Square) -> Bitboard {
        let find_aligned = |role| {
            attacks::role_attacks(role, target) & (self.by_role(role) | self.by_role(Role::Queen))
        };
        find_aligned(Role::Bishop) | find_aligned(Role::Rook)
    }
}

impl AsRef<Self> for Board {
    fn as_ref(&self) -> &Self {
        self
    }
}

impl Default for Board {
    fn default() -> Self {
        Self::EMPTY
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Returns an arbitrary placement in which about one square in `sparsity` is occupied.
    fn generate_board(rng: &mut fastrand::Rng, sparsity: usize) -> Board {
        let mut board = Board::EMPTY;
        for square in Square::ALL {
            let letter = "PNBRQKpnbrqk".chars().nth(rng.usize(..12 * sparsity));
            board.set(square, letter.and_then(Piece::from_letter));
        }
        board
    }

    #[test]
    fn attackers_match_attacks_from() {
        let mut rng = fastrand::Rng::with_seed(6);
        for sparsity in (1..8).cycle().take(500) {
            let board = generate_board(&mut rng, sparsity);
            for (target, color) in Square::ALL.into_iter().zip(Color::ALL.into_iter().cycle()) {
                let (enemies, occupied) = (board.by_color(!color), board.occupied());
                let expected: Bitboard =
                    enemies.filter(|&from| board.attacks_from(from).contains(target)).collect();
                assert_eq!(board.attackers(target, !color, occupied), expected);
                assert_eq!(
                    board.is_attacked(target, color, enemies, occupied),
                    !expected.is_empty()
                );
            }
        }
    }

    #[test]
    fn from_mailbox_matches_set() {
        let mut rng = fastrand::Rng::with_seed(2);
        for _ in 0..500 {
            let expected = generate_board(&mut rng, 2);
            assert_eq!(Board::from_mailbox(expected.mailbox), expected);
        }
    }
}
