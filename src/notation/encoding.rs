//! A [`MovePattern`] as numbers, from which a literal builds it in a constant.

use super::pattern::{Castling, MovePattern};
use super::wings::Wing;
use crate::chess::{Bitboard, CastlingSide, Role};
use crate::san::Check;

/// The origins and the destinations, and the index of each other field in its table.
pub type RawMovePattern = ([u64; 2], [usize; 10]);

const ROLES: [Option<Role>; 7] = {
    let [pawn, knight, bishop, rook, queen, king] = Role::ALL;
    [None, Some(pawn), Some(knight), Some(bishop), Some(rook), Some(queen), Some(king)]
};
const WINGS: [Option<Wing>; 3] = [None, Some(Wing::Queen), Some(Wing::King)];
const CAPTURES: [Option<bool>; 3] = [None, Some(false), Some(true)];
const CHECKS: [Option<Check>; 3] = [None, Some(Check::Check), Some(Check::Mate)];
const CASTLINGS: [Castling; 5] = [
    Castling::Excluded,
    Castling::BySquares,
    Castling::Required(None),
    Castling::Required(Some(CastlingSide::Kingside)),
    Castling::Required(Some(CastlingSide::Queenside)),
];

/// Returns `pattern` as plain numbers, which a literal can expand to.
pub fn encode_move_pattern(pattern: &MovePattern) -> RawMovePattern {
    fn find_index<T: PartialEq>(table: &[T], value: T) -> usize {
        table.iter().position(|entry| *entry == value).expect("each table has every value")
    }
    let indices = [
        find_index(&ROLES, pattern.role),
        find_index(&ROLES, pattern.captured_role),
        find_index(&ROLES, pattern.promotion),
        find_index(&WINGS, pattern.wing),
        find_index(&WINGS, pattern.captured_wing),
        find_index(&CAPTURES, pattern.is_capture),
        find_index(&CASTLINGS, pattern.castling),
        find_index(&CHECKS, pattern.check),
        pattern.is_relative.into(),
        pattern.is_en_passant.into(),
    ];
    ([pattern.origins.0, pattern.destinations.0], indices)
}

/// Reverses [`encode_move_pattern`].
pub const fn decode_move_pattern((squares, indices): RawMovePattern) -> MovePattern {
    MovePattern {
        origins: Bitboard(squares[0]),
        destinations: Bitboard(squares[1]),
        role: ROLES[indices[0]],
        captured_role: ROLES[indices[1]],
        promotion: ROLES[indices[2]],
        wing: WINGS[indices[3]],
        captured_wing: WINGS[indices[4]],
        is_capture: CAPTURES[indices[5]],
        castling: CASTLINGS[indices[6]],
        check: CHECKS[indices[7]],
        is_relative: indices[8] == 1,
        is_en_passant: indices[9] == 1,
    }
}
