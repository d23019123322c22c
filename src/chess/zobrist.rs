//! Zobrist hashing with the keys of the Polyglot opening book format.

use super::castling_side::CastlingSide;
use super::piece::{Color, Role};
use super::polyglot_keys::POLYGLOT_KEYS;
use super::position::Position;

const CASTLING_OFFSET: usize = 768;
const EN_PASSANT_OFFSET: usize = 772;
const WHITE_TO_MOVE_INDEX: usize = 780;

/// The hash of the pawns on one rank, indexed by colour, by rank from the second, and by the set of
/// their files.
static PAWN_RANK_HASHES: [[[u64; 256]; 6]; 2] = {
    let (mut table, mut index) = ([[[0; 256]; 6]; 2], 0);
    while index < 12 {
        let (color, rank) = (Color::ALL[index / 6], index % 6 + 1);
        let (hashes, mut files) = (&mut table[color as usize][rank - 1], 1usize);
        while files < 256 {
            let key = get_piece_key(color, Role::Pawn, 8 * rank + files.trailing_zeros() as usize);
            hashes[files] = hashes[files & (files - 1)] ^ key;
            files += 1;
        }
        index += 1;
    }
    table
};

/// The keys are in the order black pawn, white pawn, black knight, and so on.
#[inline]
const fn get_piece_key(color: Color, role: Role, square_index: usize) -> u64 {
    POLYGLOT_KEYS[64 * (2 * role as usize + 1 - color as usize) + square_index]
}

impl Position {
    /// Returns the key of the position in a Polyglot opening book.
    ///
    /// It covers the board, the side to move, the castling rights and the en-passant file, but not
    /// the clocks, so transpositions have equal hashes.
    ///
    /// Polyglot includes the en-passant file whenever a pawn stands beside the one that has just
    /// advanced two squares, even if the capture would leave its king in check. `Display` and `==`
    /// include only a legal capture, so in that one case equal positions can differ in their hash.
    ///
    /// ```
    /// # #[cfg(feature = "pgn")] {
    /// use stamma::Position;
    /// use stamma_macros::game;
    ///
    /// assert_eq!(Position::START.zobrist_hash(), 0x463b96181691fc9c);
    ///
    /// let (first, second) = (game!(1. e4 e6 2. Nf3).end(), game!(1. Nf3 e6 2. e4).end());
    /// assert_ne!(first, second); // The halfmove clocks differ.
    /// assert_eq!(first.zobrist_hash(), second.zobrist_hash());
    /// # }
    /// ```
    pub fn zobrist_hash(&self) -> u64 {
        let mut hash = 0;
        for color in Color::ALL {
            let pawn_ranks = self.board.by_piece(color, Role::Pawn).0.to_le_bytes();
            for (hashes, &files) in PAWN_RANK_HASHES[color as usize].iter().zip(&pawn_ranks[1..]) {
                hash ^= hashes[usize::from(files)];
            }
            for role in [Role::Knight, Role::Bishop, Role::Rook, Role::Queen] {
                for square in self.board.by_piece(color, role) {
                    hash ^= get_piece_key(color, role, square.index());
                }
            }
            hash ^= get_piece_key(color, Role::King, self.king(color).index());
        }
        for rook in self.castling {
            let color = Color::ALL[usize::from(self.board.by_color(Color::Black).contains(rook))];
            let side = CastlingSide::from_squares(self.king(color), rook);
            hash ^= POLYGLOT_KEYS[CASTLING_OFFSET + 2 * color as usize + side as usize];
        }
        if let Some(file) = self.pseudo_legal_en_passant {
            hash ^= POLYGLOT_KEYS[EN_PASSANT_OFFSET + file as usize];
        }
        if self.turn == Color::White {
            hash ^= POLYGLOT_KEYS[WHITE_TO_MOVE_INDEX];
        }
        hash
    }
}
