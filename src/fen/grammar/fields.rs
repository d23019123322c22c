//! ```text
//! side       = "w" | "b"
//! castling   = dash | ("K" | "Q" | "k" | "q" | file-letter)+      each letter once
//! en-passant = dash | file ("3" | "6")
//! ```

use nom::Parser;
use nom::branch::alt;
use nom::combinator::{value, verify};

use crate::chess::{Color, Rank, Square};
use crate::fen::ast::CastlingLetters;
use crate::syntax::ByteResult;
use crate::syntax::primitives::{dash, literal, map_byte, square};

#[inline(always)]
pub fn side(input: &[u8]) -> ByteResult<'_, Color> {
    // The side to move is unpredictable, so this has no branch on it.
    let convert = |letter| {
        ((letter == b'w') | (letter == b'b')).then_some(Color::ALL[usize::from(letter == b'b')])
    };
    map_byte(convert).parse(input)
}

#[inline(always)]
pub fn castling(input: &[u8]) -> ByteResult<'_, CastlingLetters> {
    let none = CastlingLetters::default();
    alt((value(none, literal("-")), castling_letters, value(none, dash))).parse(input)
}

/// Parses one or more castling letters, and stops before a repeated one.
#[inline(always)]
fn castling_letters(input: &[u8]) -> ByteResult<'_, CastlingLetters> {
    let insert_next = |letters: CastlingLetters| map_byte(move |letter| letters.insert(letter));
    let (mut rest, mut letters) = insert_next(CastlingLetters::default()).parse(input)?;
    while let Ok(next) = insert_next(letters).parse(rest) {
        (rest, letters) = next;
    }
    Ok((rest, letters))
}

#[inline(always)]
pub fn en_passant(input: &[u8]) -> ByteResult<'_, Option<Square>> {
    let target = verify(square, |square| matches!(square.rank(), Rank::Third | Rank::Sixth));
    alt((value(None, literal("-")), target.map(Some), value(None, dash))).parse(input)
}
