//! Recognition of the FENs of other variants, so that each gets one error that names the cause.

use super::problem::Problem;
use crate::chess::{Bitboard, Board, Color, Rank, Role};

/// The variants that a board size suggests, by file count and rank count.
const BOARD_SIZES: [((usize, usize), &str); 7] = [
    ((10, 8), "Capablanca chess"),
    ((10, 10), "Grand chess"),
    ((9, 10), "xiangqi or janggi"),
    ((9, 9), "shogi"),
    ((7, 7), "minixiangqi"),
    ((6, 6), "Los Alamos chess"),
    ((5, 5), "minichess"),
];

/// Returns the name of a variant that is played on a board of this size.
pub fn find_variant_by_size(file_count: usize, rank_count: usize) -> Option<&'static str> {
    BOARD_SIZES.iter().find(|(size, _)| *size == (file_count, rank_count)).map(|(_, name)| *name)
}

/// Returns the one problem of `board` if its missing kings suggest another variant.
pub fn detect_variant_board(board: &Board) -> Option<Problem> {
    let count_kings = |color| board.by_piece(color, Role::King).count();
    let is_horde = |color: Color| {
        let pawns = board.by_piece(color, Role::Pawn);
        let is_excessive =
            pawns.count() > 8 || (pawns & Bitboard::rank(color.back_rank())).count() > 1;
        is_excessive && count_kings(color) == 0 && count_kings(!color) == 1
    };
    let has_pieces = |color| board.pieces().any(|(_, piece)| piece.color == color);
    if Color::ALL.into_iter().any(is_horde) {
        Some(Problem::Variant("Horde"))
    } else {
        let is_kingless = |color| count_kings(color) == 0 && has_pieces(color);
        Color::ALL.into_iter().all(is_kingless).then_some(Problem::NoKings)
    }
}

/// Returns the one problem of the invalid placement `text` if its size or its piece letters are
/// those of another variant.
pub fn detect_variant_placement(text: &[u8]) -> Option<Problem> {
    let (squares, pocket) = text.split_at(memchr::memchr(b'[', text).unwrap_or(text.len()));
    let rows = || squares.split(|&byte| byte == b'/');
    let (file_count, rank_count) = (count_squares(rows().next()?)?, rows().count());
    if file_count < 5 || rank_count < 5 || rows().any(|row| count_squares(row) != Some(file_count))
    {
        return None;
    } else if file_count != Rank::ALL.len() {
        return Some(Problem::BoardSize { file_count, rank_count });
    }
    let letters =
        squares.iter().chain(pocket).filter(|byte| byte.is_ascii_alphabetic() || **byte == b'*');
    let foreign: Vec<u8> =
        letters.copied().filter(|letter| !b"PNBRQKpnbrqk".contains(letter)).collect();
    // One foreign letter is more probably a typing error.
    let has_only =
        |letters: &[u8]| foreign.len() > 1 && foreign.iter().all(|letter| letters.contains(letter));
    let name = match &foreign[..] {
        _ if rank_count != Rank::ALL.len() => return None,
        b"*" => "duck chess",
        _ if has_only(b"EHeh") => "Seirawan chess",
        _ if has_only(b"MSms") && !squares.iter().any(|letter| b"BQbq".contains(letter)) => {
            "makruk"
        }
        _ => return None,
    };
    Some(Problem::Variant(name))
}

/// Returns the number of squares of `row`, in which any letter is a piece and `10` is one number.
fn count_squares(mut row: &[u8]) -> Option<usize> {
    let mut square_count = 0;
    loop {
        let (width, rest) = match row {
            [] => return Some(square_count),
            [b'1', b'0', rest @ ..] => (10, rest),
            [digit @ b'1'..=b'9', rest @ ..] => (usize::from(digit - b'0'), rest),
            [b'A'..=b'Z' | b'a'..=b'z' | b'*', rest @ ..] => (1, rest),
            // These mark a promoted piece.
            [b'+' | b'~', rest @ ..] => (0, rest),
            _ => return None,
        };
        (square_count, row) = (square_count + width, rest);
    }
}
