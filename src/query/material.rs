//! ```text
//! material = (piece "*"?)+ "v" (piece "*"?)+          White's pieces first
//! ```

use std::fmt::{self, Write};
use std::str::FromStr;

use nom::Parser;
use nom::character::complete::char;
use nom::combinator::{all_consuming, opt, verify};
use nom::multi::fold_many1;
use nom::sequence::separated_pair;

use super::lexer::{bare_token, require, span_of};
use super::problem::Problem;
use crate::chess::{Board, Color, Role};
use crate::combinator::{Input, ParseResult, parse_complete, piece};
use crate::diagnostic::Error;

/// The number of pieces of each colour and role. It parses from and displays as `KRPvKR`.
/// A letter with `*` after it stands for any number of that piece, or none.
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
pub struct Material {
    counts: [[u8; 6]; 2],
    /// Whether there may be more of each piece than its count.
    wildcards: [[bool; 6]; 2],
}

impl Material {
    /// Returns the material with `counts`, which are indexed by [`Color`] and then by [`Role`].
    pub const fn new(counts: [[u8; 6]; 2]) -> Self {
        Self { counts, wildcards: [[false; 6]; 2] }
    }

    /// Allows more than its count of each piece whose entry in `wildcards` is true.
    #[must_use]
    pub const fn with_wildcards(self, wildcards: [[bool; 6]; 2]) -> Self {
        Self { wildcards, ..self }
    }

    /// Counts the pieces of `board`.
    pub fn from_board(board: &Board) -> Self {
        Self::new(
            Color::ALL.map(|color| Role::ALL.map(|role| board.by_piece(color, role).len() as u8)),
        )
    }

    /// Returns the counts, indexed by [`Color`] and then by [`Role`].
    pub const fn counts(self) -> [[u8; 6]; 2] {
        self.counts
    }

    /// Returns the pieces of which there may be more, indexed as the counts are.
    pub const fn wildcards(self) -> [[bool; 6]; 2] {
        self.wildcards
    }

    /// Returns whether `board` has this material.
    #[inline]
    pub fn matches(&self, board: &Board) -> bool {
        Role::ALL.into_iter().all(|role| {
            Color::ALL.into_iter().all(|color| {
                let (actual, expected) = (
                    board.by_piece(color, role).len(),
                    self.counts[color as usize][role as usize].into(),
                );
                actual == expected
                    || actual > expected && self.wildcards[color as usize][role as usize]
            })
        })
    }

    /// Returns whether captures and promotions can turn this material into that of `board`.
    pub(super) fn can_lead_to(&self, board: &Board) -> bool {
        // Each pawn that remains, and each piece beyond the original ones, uses up one pawn.
        Color::ALL.into_iter().all(|color| {
            let (counts, wildcards) = (self.counts[color as usize], self.wildcards[color as usize]);
            let count_used_pawns = |role| {
                let original = if role == Role::Pawn { 0 } else { counts[role as usize].into() };
                board.by_piece(color, role).len().saturating_sub(original)
            };
            wildcards.contains(&true)
                || Role::ALL.into_iter().map(count_used_pawns).sum::<u32>()
                    <= counts[Role::Pawn as usize].into()
        })
    }

    /// Returns whether captures and promotions can leave at least these pieces on `board`.
    #[inline]
    pub(super) fn is_reachable_from(&self, board: &Board) -> bool {
        Color::ALL.into_iter().zip(&self.counts).all(|(color, counts)| {
            // Each pawn that must remain, and each piece that is lacking, takes one pawn.
            let count_lacking = |role: Role| match (u32::from(counts[role as usize]), role) {
                (count @ 0, _) | (count, Role::Pawn) => count,
                (_, Role::King) => 0,
                (count, _) => count.saturating_sub(board.by_piece(color, role).len()),
            };
            let pawn_count = board.by_piece(color, Role::Pawn).len();
            // With a pawn for every required piece, there is no need to count the others.
            counts.iter().map(|&count| u32::from(count)).sum::<u32>() <= pawn_count
                || Role::ALL.into_iter().map(count_lacking).sum::<u32>() <= pawn_count
        })
    }

    pub(super) fn flip(mut self) -> Self {
        self.counts.reverse();
        self.wildcards.reverse();
        self
    }
}

pub(super) fn material(input: Input<'_>) -> ParseResult<'_, Material> {
    let (rest, text) = require("pieces such as `KRPvKR`", bare_token).parse(input)?;
    match all_consuming(separated_pair(pieces, char('v'), pieces)).parse(text) {
        Ok((_, (white, black))) => {
            Ok((rest, Material { counts: [white.0, black.0], wildcards: [white.1, black.1] }))
        }
        Err(_) => Err(Problem::Material.locate(span_of(text)).into_failure(input)),
    }
}

/// The counts and the wildcards of one side.
type Side = ([u8; 6], [bool; 6]);

/// Parses the pieces of one side, in any order and letter case.
fn pieces(input: Input<'_>) -> ParseResult<'_, Side> {
    let side = fold_many1((piece, opt(char('*'))), Side::default, |mut side, (piece, wildcard)| {
        let index = piece.role as usize;
        side.0[index] = side.0[index].saturating_add(wildcard.is_none().into());
        side.1[index] |= wildcard.is_some();
        side
    });
    verify(side, |side: &Side| {
        (side.0[Role::King as usize], side.1[Role::King as usize]) == (1, false)
    })
    .parse(input)
}

impl FromStr for Material {
    type Err = Error;

    fn from_str(source: &str) -> Result<Self, Error> {
        parse_complete(material, source)
    }
}

impl fmt::Display for Material {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for ((prefix, counts), wildcards) in
            ["", "v"].into_iter().zip(self.counts).zip(self.wildcards)
        {
            f.write_str(prefix)?;
            for role in Role::ALL.into_iter().rev() {
                (0..counts[role as usize]).try_for_each(|_| f.write_char(role.letter()))?;
                if wildcards[role as usize] {
                    write!(f, "{}*", role.letter())?;
                }
            }
        }
        Ok(())
    }
}
