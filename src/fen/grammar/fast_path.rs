//! Fast paths for canonical ASCII text, as programs write it.
//!
//! Each accepts a subset of what its general rule accepts, with the same result. A failure here
//! does not mean that the text is invalid.

use nom::sequence::preceded;
use nom::{IResult, Parser};

use super::fields::{castling, en_passant, side};
use crate::chess::{Board, Piece, Position};
use crate::fen::ast::{Cell, Fields, Row};
use crate::syntax::primitives::{Text, literal, saturating_u64};
use crate::syntax::{ByteResult, GrammarError, no_match};
use crate::text::scan;

/// The length of a placement without digits, which is the longest.
const MAX_PLACEMENT_LENGTH: usize = 8 * 9 - 1;

/// In a sum of increments, the low byte counts squares and the higher bits count these units.
const SLASH_UNIT: u32 = 1 << 12;
const INVALID_BYTE_UNIT: u32 = 1 << 20;

/// The letter that each byte of a placement stores on the grid, and its increment of the cursor.
static PLACEMENT_BYTES: ([u8; 256], [u32; 256]) = {
    let (mut letters, mut increments) = ([0; 256], [INVALID_BYTE_UNIT; 256]);
    let mut byte: u8 = 0;
    while byte < 128 {
        let cell = match (byte, Piece::from_letter(byte as char)) {
            (b'1'..=b'8', _) => Some(Cell::empty(byte - b'0')),
            (_, Some(piece)) => Some(Cell::from_piece(piece)),
            _ => None,
        };
        if let Some(cell) = cell {
            (letters[byte as usize], increments[byte as usize]) = (cell.letter, cell.width as u32);
        }
        byte += 1;
    }
    // Zero is the padding. A zero in the input ends the placement.
    increments[0] = 0;
    (letters[b'/' as usize], increments[b'/' as usize]) = (b'/', SLASH_UNIT + 1);
    (letters, increments)
};

/// Parses an ASCII placement that ends at whitespace, with no branch on its content.
///
/// Every byte is stored on a grid of nine columns and advances the cursor. The placement is valid
/// exactly if the cursor ends after the last square and all seven slashes are in the ninth column.
#[inline(always)]
pub fn board_fast<I: Text, E: GrammarError<I>>(input: I) -> IResult<I, Board, E> {
    let bytes = input.as_bytes();
    let bytes = &bytes[..bytes.len().min(MAX_PLACEMENT_LENGTH.next_multiple_of(16))];
    let text = &bytes[..scan::find_offset(bytes, |byte| byte <= b' ')];
    let Some(&last_bytes) = text.last_chunk().filter(|_| text.len() <= MAX_PLACEMENT_LENGTH) else {
        return Err(no_match(input));
    };
    let (mut grid, mut cursor) = ([0; 256], 0);
    let (chunks, rest) = text.as_chunks();
    for chunk in chunks {
        cursor = store_chunk(chunk, &mut grid, cursor);
    }
    // Padding the last chunk with zeros saves a loop of unpredictable length.
    let last_chunk = u64::from_le_bytes(last_bytes) >> 8 >> (56 - 8 * rest.len());
    cursor = store_chunk(&last_chunk.to_le_bytes(), &mut grid, cursor);
    let has_slashes = (1..8).fold(true, |all, row| all & (grid[9 * row - 1] == b'/'));
    if !(has_slashes & (cursor == MAX_PLACEMENT_LENGTH as u32 + 7 * SLASH_UNIT)) {
        return Err(no_match(input));
    }
    let mut mailbox = [0; 64];
    for row in 0..8 {
        mailbox[8 * (7 - row)..][..8].copy_from_slice(&grid[9 * row..][..8]);
    }
    Ok((input.take_from(text.len()), Board::from_mailbox(mailbox)))
}

/// Stores the letters of `chunk` on `grid` from `cursor` on, and returns the cursor after them.
#[inline(always)]
fn store_chunk(chunk: &[u8; 8], grid: &mut [u8; 256], mut cursor: u32) -> u32 {
    for &byte in chunk {
        grid[usize::from(cursor as u8)] = PLACEMENT_BYTES.0[usize::from(byte)];
        cursor += PLACEMENT_BYTES.1[usize::from(byte)];
    }
    cursor
}

/// Parses all six fields with one space between them.
#[inline(always)]
pub(in crate::fen) fn fields_fast(input: &[u8]) -> ByteResult<'_, Fields> {
    let (rest, board) = board_fast(input)?;
    let (rest, turn) = preceded(literal(" "), side).parse(rest)?;
    let (rest, (castling, en_passant)) = match rest.strip_prefix(b" - -") {
        Some(rest) => (rest, Default::default()),
        None => {
            (preceded(literal(" "), castling), preceded(literal(" "), en_passant)).parse(rest)?
        }
    };
    let (rest, halfmove_clock) = preceded(literal(" "), saturating_u64).parse(rest)?;
    let (rest, move_number) = preceded(literal(" "), saturating_u64).parse(rest)?;
    let turn = Some(turn);
    Ok((rest, Fields { board, turn, castling, en_passant, halfmove_clock, move_number }))
}

/// Parses a canonical FEN of standard chess that has no en-passant square and no problem.
#[inline(always)]
pub fn standard_position_fast(input: &[u8]) -> Option<(&[u8], Position)> {
    let (rest, fields) = fields_fast(input).ok()?;
    Some((rest, fields.to_standard_position()?))
}

/// The letter of each byte in a diagram: 0 for `.`, and a byte outside ASCII if it is no cell.
static DIAGRAM_BYTES: [u8; 256] = {
    let mut table = [u8::MAX; 256];
    let mut byte = 0;
    while byte < 128 {
        if Piece::from_letter(byte as char).is_some() {
            table[byte as usize] = byte;
        }
        byte += 1;
    }
    table[b'.' as usize] = 0;
    table
};

/// Parses a diagram row that is the whole input and consists of eight ASCII cells.
#[inline]
pub fn diagram_row_fast(input: &[u8]) -> ByteResult<'_, Row> {
    let bytes = <[u8; 8]>::try_from(input).map_err(|_| no_match(input))?;
    let letters = bytes.map(|byte| DIAGRAM_BYTES[usize::from(byte)]);
    let row = Row { letters, offsets: [0, 1, 2, 3, 4, 5, 6, 7], lengths: [1; 8] };
    if letters.is_ascii() { Ok((&input[8..], row)) } else { Err(no_match(input)) }
}
