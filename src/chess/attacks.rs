//! Attack tables: the squares that each piece attacks, and the squares between two others.

use super::bitboard::Bitboard;
use super::piece::{Color, Piece, Role};
use super::square::Square;

/// A file offset and a rank offset.
type Direction = (i8, i8);

/// The bits of one bitboard for each square, indexed by [`Square::index`].
pub type SquareTable = [u64; 64];

const KNIGHT_DIRECTIONS: [Direction; 8] =
    [(1, 2), (2, 1), (2, -1), (1, -2), (-1, -2), (-2, -1), (-2, 1), (-1, 2)];
const KING_DIRECTIONS: [Direction; 8] =
    [(0, 1), (0, -1), (1, 0), (-1, 0), (1, 1), (-1, -1), (1, -1), (-1, 1)];

static FILES: SquareTable = build_attack_table(&[(0, 1), (0, -1)], 7);
static DIAGONALS: SquareTable = build_attack_table(&[(1, 1), (-1, -1)], 7);
static ANTIDIAGONALS: SquareTable = build_attack_table(&[(1, -1), (-1, 1)], 7);

/// The attacks of each piece on an empty board, indexed by colour and role.
static EMPTY_BOARD_ATTACKS: [[SquareTable; 6]; 2] = {
    let (orthogonal, diagonal) = KING_DIRECTIONS.split_at(4);
    let white = [
        build_attack_table(&[(-1, 1), (1, 1)], 1),
        build_attack_table(&KNIGHT_DIRECTIONS, 1),
        build_attack_table(diagonal, 7),
        build_attack_table(orthogonal, 7),
        build_attack_table(&KING_DIRECTIONS, 7),
        build_attack_table(&KING_DIRECTIONS, 1),
    ];
    let mut black = white;
    black[Role::Pawn as usize] = build_attack_table(&[(-1, -1), (1, -1)], 1);
    [white, black]
};

/// [`EMPTY_BOARD_ATTACKS`] by colour, square and role, with one cache line for each square.
static ATTACKS_BY_ROLE: [[RoleAttacks; 64]; 2] = {
    let mut table = [[RoleAttacks([0; 6]); 64]; 2];
    let mut index = 0;
    while index < 2 * 64 * 6 {
        let (color, square, role) = (index % 2, index / 2 % 64, index / 128);
        table[color][square].0[role] = EMPTY_BOARD_ATTACKS[color][role][square];
        index += 1;
    }
    table
};

#[derive(Clone, Copy)]
#[repr(align(64))]
struct RoleAttacks([u64; 6]);

/// The squares strictly between two aligned squares. Column 64, which is the `trailing_zeros` of
/// an empty bitboard, holds every square.
static BETWEEN: [[u64; 65]; 64] = {
    let mut row = [0; 65];
    row[64] = u64::MAX;
    let mut table = [row; 64];
    let mut index = 0;
    while index < 64 * 8 {
        let (from, direction) = (index % 64, KING_DIRECTIONS[index / 64]);
        let ray = compute_ray(from, direction, 7);
        let (mut to, mut crossed) = (from as i8, 0);
        while crossed != ray {
            to += direction.0 + 8 * direction.1;
            table[from][to as usize] = crossed;
            crossed |= 1 << to;
        }
        index += 1;
    }
    table
};

/// The attacks of a rook along its rank, indexed by its file and the occupancy of files b to g.
static RANK_ATTACKS: [[u8; 64]; 8] = {
    let mut table = [[0; 64]; 8];
    let mut index = 0;
    while index < 64 * 8 {
        let (rook, inner_occupancy) = (1u8 << (index / 64), index % 64);
        let occupied = (inner_occupancy as u8) << 1 & !rook;
        let mirrored = occupied.reverse_bits().wrapping_sub(rook.reverse_bits());
        table[index / 64][inner_occupancy] = occupied.wrapping_sub(rook) ^ mirrored.reverse_bits();
        index += 1;
    }
    table
};

/// Returns the squares at most `max_distance` steps from `from` in one direction.
const fn compute_ray(from: usize, (file_step, rank_step): Direction, max_distance: u8) -> u64 {
    let (mut file, mut rank) = ((from % 8) as i8 + file_step, (from / 8) as i8 + rank_step);
    let (mut squares, mut distance) = (0, 0);
    while distance < max_distance && (file | rank) & !7 == 0 {
        squares |= 1 << (rank * 8 + file);
        (file, rank, distance) = (file + file_step, rank + rank_step, distance + 1);
    }
    squares
}

const fn build_attack_table(directions: &[Direction], max_distance: u8) -> SquareTable {
    let mut table = [0; 64];
    let mut index = 0;
    while index < 64 * directions.len() {
        table[index % 64] |= compute_ray(index % 64, directions[index / 64], max_distance);
        index += 1;
    }
    table
}

/// Returns the squares strictly between `from` and `to`, or none if they are not aligned.
#[inline]
pub fn between(from: Square, to: Square) -> Bitboard {
    Bitboard(BETWEEN[from.index()][to.index()])
}

/// Returns the squares between `from` and the lowest of `pieces`, or all if `pieces` is empty.
#[inline]
pub fn between_lowest(from: Square, pieces: Bitboard) -> Bitboard {
    Bitboard(BETWEEN[from.index()][pieces.0.trailing_zeros() as usize])
}

/// Returns the squares that `piece` attacks from `from` on an empty board.
#[inline]
pub const fn empty_board_attacks(piece: Piece, from: Square) -> Bitboard {
    Bitboard(empty_board_table(piece)[from.index()])
}

/// Returns [`empty_board_attacks`] for every square.
#[inline]
pub const fn empty_board_table(piece: Piece) -> &'static SquareTable {
    &EMPTY_BOARD_ATTACKS[piece.color as usize][piece.role as usize]
}

/// Returns the bits of [`empty_board_attacks`] for each role of `color`.
#[inline]
pub fn attacks_by_role(color: Color, from: Square) -> &'static [u64; 6] {
    &ATTACKS_BY_ROLE[color as usize][from.index()].0
}

/// Returns [`empty_board_attacks`] for a role other than the pawn, whose colour does not matter.
#[inline]
pub fn role_attacks(role: Role, from: Square) -> Bitboard {
    empty_board_attacks(Piece::new(Color::White, role), from)
}

/// Returns the attacks along `line` by hyperbola quintessence: subtracting the slider borrows
/// through the empty squares up to the first blocker, and the mirrored board gives the other
/// direction.
#[inline]
fn line_attacks(from: Square, line: u64, occupied: Bitboard) -> u64 {
    let (slider, blockers) = (Bitboard::from_square(from).0, occupied.0 & line);
    let downward = blockers.swap_bytes().wrapping_sub(slider.swap_bytes()).swap_bytes();
    (blockers.wrapping_sub(slider) ^ downward) & line
}

#[inline]
pub fn bishop_attacks(from: Square, occupied: Bitboard) -> Bitboard {
    let diagonal = line_attacks(from, DIAGONALS[from.index()], occupied);
    Bitboard(diagonal | line_attacks(from, ANTIDIAGONALS[from.index()], occupied))
}

#[inline]
pub fn rook_attacks(from: Square, occupied: Bitboard) -> Bitboard {
    let (file, rank_start) = (from.index() % 8, from.index() / 8 * 8);
    let inner_occupancy = (occupied.0 >> (rank_start + 1) & 63) as usize;
    let along_rank = u64::from(RANK_ATTACKS[file][inner_occupancy]) << rank_start;
    Bitboard(along_rank | line_attacks(from, FILES[from.index()], occupied))
}

/// Returns the squares that `piece` attacks from `from`, with the blockers in `occupied`.
#[inline]
pub fn piece_attacks(piece: Piece, from: Square, occupied: Bitboard) -> Bitboard {
    match piece.role {
        Role::Bishop => bishop_attacks(from, occupied),
        Role::Rook => rook_attacks(from, occupied),
        Role::Queen => bishop_attacks(from, occupied) | rook_attacks(from, occupied),
        Role::Pawn | Role::Knight | Role::King => empty_board_attacks(piece, from),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sliders_stop_at_first_blocker() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..200 {
            let occupied = Bitboard(rng.u64(..) & rng.u64(..));
            for from in Square::ALL {
                for role in [Role::Bishop, Role::Rook, Role::Queen] {
                    let expected = role_attacks(role, from)
                        .filter(|&to| !between(from, to).intersects(occupied));
                    let actual = piece_attacks(Piece::new(Color::White, role), from, occupied);
                    assert_eq!(actual, expected.collect());
                }
            }
        }
    }
}
