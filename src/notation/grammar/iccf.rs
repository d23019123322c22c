//! The numeric notation of the International Correspondence Chess Federation.
//!
//! ```text
//! move      = digit digit ("-" | " ")? digit digit promotion?      the file and rank of two squares
//! promotion = "1" | "2" | "3" | "4"                                queen, rook, bishop or knight
//! ```

use super::tokens::convert_digits;
use crate::chess::{Bitboard, Role};
use crate::notation::pattern::MovePattern;
use crate::syntax::{ByteResult, no_match};

/// The roles of the promotion digits, from 1.
pub const PROMOTION_ROLES: [Role; 4] = [Role::Queen, Role::Rook, Role::Bishop, Role::Knight];

pub fn iccf_move(input: &[u8]) -> ByteResult<'_, MovePattern> {
    let (rest, origin) = square(input)?;
    let (rest, destination) = square(rest.trim_prefix(b"-").trim_prefix(b" "))?;
    let pattern = MovePattern::for_squares(None, origin, destination);
    Ok(match *rest {
        [digit @ b'1'..=b'4', ref rest @ ..] => (
            rest,
            MovePattern { promotion: Some(PROMOTION_ROLES[usize::from(digit - b'1')]), ..pattern },
        ),
        _ => (rest, pattern),
    })
}

fn square(input: &[u8]) -> ByteResult<'_, Bitboard> {
    let (&digits, rest) = input.split_first_chunk().ok_or_else(|| no_match(input))?;
    Ok((rest, convert_digits(digits).ok_or_else(|| no_match(input))?.into()))
}
