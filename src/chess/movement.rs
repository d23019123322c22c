//! Lookup tables that describe how each piece moves.
//!
//! The branch predictor cannot predict which piece moves next or whether it captures. Everything
//! that depends on either is looked up here, so that finding and making a move branch on neither.

use super::attacks::{self, SquareTable};
use super::bitboard::Bitboard;
use super::board::Board;
use super::moves::Move;
use super::piece::{Color, Piece, Role};
use super::square::{Rank, Square};

/// The movement rule of a role. Pawns have two: one for captures and one for pushes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Movement(u8);

impl Movement {
    pub const PAWN_CAPTURE: Self = Self(Role::Pawn as u8);

    /// The pawn push. Every other movement has the discriminant of its role.
    pub const PAWN_PUSH: Self = Self(Role::ALL.len() as u8);

    #[inline]
    pub const fn new(role: Role, stays_on_file: bool) -> Self {
        if matches!(role, Role::Pawn) & stays_on_file { Self::PAWN_PUSH } else { Self(role as u8) }
    }

    /// Returns the movement for the `Role` in bits 0..3 of `packed`. `Role::Pawn` maps to the
    /// capture movement, not to `PAWN_PUSH`.
    #[inline]
    pub const fn from_bits(packed: u32) -> Self {
        Self(packed as u8 & 7)
    }

    #[inline]
    pub const fn role(self) -> Role {
        Role::ALL[self.0 as usize % Role::ALL.len()]
    }

    #[inline]
    pub const fn is_pawn_push(self) -> bool {
        self.0 == Self::PAWN_PUSH.0
    }

    #[inline]
    pub const fn table(self, color: Color) -> &'static MovementTable {
        &MOVEMENT_TABLES[self.0 as usize % 8][color as usize]
    }
}

/// The precomputed data for one movement and colour.
#[derive(Clone, Copy)]
#[repr(C, align(128))]
pub(crate) struct MovementTable {
    /// Indexed by [`classify_occupant`].
    occupant_rules: [OccupantRule; 4],
    /// For each of `Board::bitboards`: `FULL` if the piece belongs in it, otherwise `EMPTY`.
    pub bitboard_masks: [Bitboard; 8],
    /// The castling rights that a move removes: the back rank for a king, otherwise none.
    pub castling_clear_mask: Bitboard,
    /// For a pawn, the destination rank of a double push; otherwise empty.
    pub double_push_rank: Bitboard,
    pub role: Role,
    pub letter: u8,
    /// A copy, because a reference would add a load to the critical path of every move.
    sources: SquareTable,
}

/// The part of a [`MovementTable`] that depends on the occupant of the target.
#[derive(Clone, Copy)]
#[repr(align(32))]
pub(crate) struct OccupantRule {
    /// The targets on which the move is not a `NormalMove`.
    pub excluded_targets: Bitboard,
    /// Zero if the move resets the halfmove clock, and all ones otherwise.
    pub halfmove_clock_mask: u64,
    /// The role and the capture flag, as a move from a1 to a1.
    pub template: Move,
    pub is_capture: bool,
}

/// Indexed by movement and colour. The eighth row makes any three bits a valid index.
static MOVEMENT_TABLES: [[MovementTable; 2]; 8] = {
    let mut tables = [[MovementTable::new(Color::White, Movement::PAWN_PUSH); 2]; 8];
    let mut index = 0;
    while index < 16 {
        tables[index / 2][index % 2] =
            MovementTable::new(Color::ALL[index % 2], Movement(index as u8 / 2));
        index += 1;
    }
    tables
};

/// The origins of a single or double pawn push, indexed by colour and target.
static PAWN_PUSH_ORIGINS: [SquareTable; 2] = {
    let mut table = [[0; 64]; 2];
    let mut index = 0;
    while index < 64 {
        let to = 1 << index;
        table[Color::White as usize][index] = to >> 8 | (to & 0xff << 24) >> 16;
        table[Color::Black as usize][index] = to << 8 | (to & 0xff << 32) << 16;
        index += 1;
    }
    table
};

/// Maps a mailbox entry to 0 for an empty square, 2 for a white piece and 3 for a black piece.
#[inline]
const fn classify_occupant(letter: u8) -> usize {
    letter as usize >> 5 & 3
}

impl OccupantRule {
    const fn new(role: Role, is_capture: bool, is_allowed: bool) -> Self {
        let is_pawn = matches!(role, Role::Pawn);
        let promotions = Bitboard::BACK_RANKS.mask_if(is_pawn);
        Self {
            excluded_targets: if is_allowed { promotions } else { Bitboard::FULL },
            halfmove_clock_mask: if is_pawn || is_capture { 0 } else { u64::MAX },
            template: Move::new(role, Square::A1, Square::A1, is_capture),
            is_capture,
        }
    }
}

impl MovementTable {
    const fn new(color: Color, movement: Movement) -> Self {
        let role = movement.role();
        let piece = Piece::new(color, role);
        let opposite = Piece::new(Color::ALL[1 - color as usize], role);
        let is_pawn = matches!(role, Role::Pawn);

        let quiet = OccupantRule::new(role, false, !is_pawn || movement.is_pawn_push());
        // A king that castles or passes has a piece of its own side on its target.
        let mut occupant_rules = [OccupantRule::new(role, false, false); 4];
        occupant_rules[classify_occupant(0)] = quiet;
        occupant_rules[classify_occupant(opposite.letter() as u8)] =
            OccupantRule::new(role, true, !movement.is_pawn_push());
        Self {
            role,
            letter: piece.letter() as u8,
            bitboard_masks: Board::bitboard_masks(piece),
            castling_clear_mask: Bitboard::rank(color.back_rank())
                .mask_if(matches!(role, Role::King)),
            double_push_rank: Bitboard::rank([Rank::ALL[3], Rank::ALL[4]][color as usize])
                .mask_if(is_pawn),
            occupant_rules,
            // A piece attacks a target from the squares that the opposite piece attacks from it.
            sources: match movement.is_pawn_push() {
                true => PAWN_PUSH_ORIGINS[color as usize],
                false => *attacks::empty_board_table(opposite),
            },
        }
    }

    /// Returns the squares from which the piece could move to `to` on an empty board.
    #[inline]
    pub fn sources(&self, to: Square) -> Bitboard {
        Bitboard(self.sources[to.index()])
    }

    /// Returns the rule for a target whose mailbox entry is `letter`.
    #[inline]
    pub fn occupant_rule(&self, letter: u8) -> &OccupantRule {
        &self.occupant_rules[classify_occupant(letter)]
    }
}
