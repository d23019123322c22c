//! ```text
//! material = piece+ "v" piece+          White's pieces first
//! ```

use std::fmt::{self, Write};
use std::str::FromStr;

use nom::Parser;
use nom::character::complete::char;
use nom::combinator::{all_consuming, verify};
use nom::multi::fold_many1;
use nom::sequence::separated_pair;

use super::lexer::{bare_token, require, span_of};
use super::problem::Problem;
use crate::chess::{Board, Color, Role};
use crate::combinator::{Input, ParseResult, parse_complete, piece};
use crate::diagnostic::Error;

/// The number of pieces of each colour and role. It parses from and displays as `KRPvKR`.
///
/// ```
/// use stamma::query::Material;
///
/// let material = Material::from_board(&"4k2r/8/8/8/8/8/P7/R3K3".parse()?);
/// assert_eq!(material, "KPRvKR".parse()?);
/// assert_eq!(material.to_string(), "KRPvKR");
/// # Ok::<(), stamma::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Material([[u8; 6]; 2]);

impl Material {
    /// Returns the material with `counts`, which are indexed by [`Color`] and then by [`Role`].
    pub const fn new(counts: [[u8; 6]; 2]) -> Self {
        Self(counts)
    }

    /// Counts the pieces of `board`.
    pub fn from_board(board: &Board) -> Self {
        Self(Color::ALL.map(|color| Role::ALL.map(|role| board.by_piece(color, role).len() as u8)))
    }

    /// Returns the counts, indexed by [`Color`] and then by [`Role`].
    pub const fn counts(self) -> [[u8; 6]; 2] {
        self.0
    }

    /// Returns whether captures and promotions can turn this material into that of `board`.
    pub(super) fn can_lead_to(self, board: &Board) -> bool {
        // Each pawn that remains, and each piece beyond the original ones, uses up one pawn.
        Color::ALL.into_iter().zip(self.0).all(|(color, counts)| {
            let count_used_pawns = |role| {
                let original = if role == Role::Pawn { 0 } else { counts[role as usize].into() };
                board.by_piece(color, role).len().saturating_sub(original)
            };
            Role::ALL.map(count_used_pawns).iter().sum::<u32>()
                <= counts[Role::Pawn as usize].into()
        })
    }

    pub(super) fn count_pieces(self) -> u32 {
        self.0.as_flattened().iter().copied().map(u32::from).sum()
    }
}

pub(super) fn material(input: Input<'_>) -> ParseResult<'_, Material> {
    let (rest, text) = require("pieces such as `KRPvKR`", bare_token).parse(input)?;
    match all_consuming(separated_pair(pieces, char('v'), pieces)).parse(text) {
        Ok((_, (white, black))) => Ok((rest, Material([white, black]))),
        Err(_) => Err(Problem::Material.locate(span_of(text)).into_failure(input)),
    }
}

/// Parses the pieces of one side, in any order and letter case.
fn pieces(input: Input<'_>) -> ParseResult<'_, [u8; 6]> {
    let counts = fold_many1(piece, <[u8; 6]>::default, |mut counts, piece| {
        counts[piece.role as usize] = counts[piece.role as usize].saturating_add(1);
        counts
    });
    verify(counts, |counts: &[u8; 6]| counts[Role::King as usize] == 1).parse(input)
}

impl FromStr for Material {
    type Err = Error;

    fn from_str(source: &str) -> Result<Self, Error> {
        parse_complete(material, source)
    }
}

impl fmt::Display for Material {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (prefix, counts) in ["", "v"].into_iter().zip(self.0) {
            f.write_str(prefix)?;
            for role in Role::ALL.into_iter().rev() {
                (0..counts[role as usize]).try_for_each(|_| f.write_char(role.letter()))?;
            }
        }
        Ok(())
    }
}
