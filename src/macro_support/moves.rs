//! The encodings of the literals that contain moves.

use super::{RawPosition, decode_position};
use crate::chess::{Line, Move, Position};
pub use crate::notation::encoding::{decode_move_pattern, encode_move_pattern};
use crate::san::San;
use crate::test_position::TestPosition;

/// Defines the conversions of a type that wraps one `u32`.
macro_rules! define_u32_conversions {
    ($name:ident, $encode:ident, $decode_array:ident) => {
        pub fn $encode(value: &$name) -> u32 {
            value.0
        }

        pub const fn $decode_array<const N: usize>(words: [u32; N]) -> [$name; N] {
            let (mut values, mut index) = ([$name(0); N], 0);
            while index < N {
                values[index].0 = words[index];
                index += 1;
            }
            values
        }
    };
}

define_u32_conversions!(San, encode_san, decode_sans);
define_u32_conversions!(Move, encode_move, decode_moves);

/// Returns an empty slice that, unlike `&[]`, points into no allocation. Constant evaluation keeps
/// the pointers of an array in a sorted list, so overwriting each of them would be quadratic.
const fn dangling_slice<T>() -> &'static [T] {
    const { &Vec::new() }.as_slice()
}

/// Decodes lines from their concatenated `moves`. Each entry has the start (or `None` for the
/// standard one), the number of moves and the end.
pub const fn decode_lines<const N: usize>(
    mut moves: &'static [Move],
    entries: [(Option<RawPosition<'_>>, usize, RawPosition<'_>); N],
) -> [Line; N] {
    let mut lines =
        [Line { start: Position::START, moves: dangling_slice(), end: Position::START }; N];
    let mut index = 0;
    while index < N {
        let ((start, move_count, end), line) = (entries[index], &mut lines[index]);
        if let Some(start) = start {
            line.start = decode_position(start);
        }
        line.end = decode_position(end);
        (line.moves, moves) = moves.split_at(move_count);
        index += 1;
    }
    lines
}

/// The position, `id`, comment, numbers of best and avoid moves, and perft counts of a record.
type RawTestPosition<'a> =
    (RawPosition<'a>, Option<&'static str>, Option<&'static str>, [usize; 2], &'static [(u8, u64)]);

/// Decodes EPD records from their concatenated best and avoid `moves`.
pub const fn decode_test_positions<const N: usize>(
    mut moves: &'static [Move],
    entries: [RawTestPosition<'_>; N],
) -> [TestPosition; N] {
    let placeholder = TestPosition {
        position: Position::START,
        id: None,
        comment: None,
        best_moves: dangling_slice(),
        avoid_moves: dangling_slice(),
        perft_counts: dangling_slice(),
    };
    let (mut records, mut index) = ([placeholder; N], 0);
    while index < N {
        let (position, id, comment, [best_count, avoid_count], perft_counts) = entries[index];
        let (best_moves, avoid_moves);
        (best_moves, moves) = moves.split_at(best_count);
        (avoid_moves, moves) = moves.split_at(avoid_count);
        let position = decode_position(position);
        records[index] =
            TestPosition { position, id, comment, best_moves, avoid_moves, perft_counts };
        index += 1;
    }
    records
}
