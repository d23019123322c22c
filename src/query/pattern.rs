//! ```text
//! pattern = row ("/" row){7}
//! row     = "*" | (piece | "1".."8" | "?")*          eight squares
//! ```

use std::fmt::{self, Write};
use std::str::FromStr;

use nom::branch::alt;
use nom::bytes::complete::take_till;
use nom::character::complete::{char, one_of};
use nom::combinator::{consumed, value};
use nom::multi::separated_list1;
use nom::sequence::preceded;
use nom::{Input as _, Parser};

use super::lexer::{space0, span_of};
use super::problem::Problem;
use crate::chess::{Bitboard, Board, Color, File, Piece, Rank, Role, Square};
use crate::combinator::{Input, ParseResult, parse_complete, piece};
use crate::diagnostic::Error;

/// A board on which some squares may hold anything.
///
/// It parses from and displays as a FEN placement in which `?` is any one square and `*` is any
/// whole rank. A digit is that many empty squares.
///
/// ```
/// use stamma::{Board, query::Pattern};
///
/// let knight_on_d5: Pattern = "*/*/*/???N????/*/*/*/*".parse()?;
/// assert!(knight_on_d5.matches(&"4k3/8/8/3Np3/8/8/8/4K3".parse()?));
/// assert!(!knight_on_d5.matches(&Board::START));
/// # Ok::<(), stamma::Error>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Pattern {
    /// The required pieces. The squares of `wildcards` are empty.
    board: Board,
    wildcards: Bitboard,
}

impl Pattern {
    /// Returns the pattern that matches `board` with anything on the squares of `wildcards`.
    pub const fn new(mut board: Board, wildcards: Bitboard) -> Self {
        let mut index = 0;
        while index < Square::ALL.len() {
            if wildcards.contains(Square::ALL[index]) {
                board.set(Square::ALL[index], None);
            }
            index += 1;
        }
        Self { board, wildcards }
    }

    /// Returns the pieces that the pattern requires.
    pub const fn board(&self) -> &Board {
        &self.board
    }

    /// Returns the squares that may hold anything.
    pub const fn wildcards(&self) -> Bitboard {
        self.wildcards
    }

    /// Returns whether `board` equals the pattern on every square that is not a wildcard.
    #[inline]
    pub fn matches(&self, board: &Board) -> bool {
        let fixed = !self.wildcards;
        Color::ALL
            .into_iter()
            .all(|color| board.by_color(color) & fixed == self.board.by_color(color))
            && Role::ALL
                .into_iter()
                .all(|role| board.by_role(role) & fixed == self.board.by_role(role))
    }
}

#[derive(Clone, Copy)]
enum Cell {
    Piece(Piece),
    Empty,
    Any,
}

/// Parses a pattern, which ends at whitespace or at the end of the input.
pub(super) fn pattern(input: Input<'_>) -> ParseResult<'_, Pattern> {
    let (rest, (text, rows)) = consumed(separated_list1(char('/'), row)).parse(input)?;
    if rows.len() != 8 {
        return Err(Problem::PatternRankCount(rows.len())
            .locate(span_of(text))
            .into_failure(input));
    }
    let (mut board, mut wildcards) = (Board::EMPTY, Bitboard::EMPTY);
    for (row, &rank) in rows.iter().rev().zip(&Rank::ALL) {
        for file in File::ALL {
            let square = Square::new(file, rank);
            match row[file as usize] {
                Cell::Piece(piece) => board.set(square, Some(piece)),
                Cell::Any => wildcards |= Bitboard::from_square(square),
                Cell::Empty => {}
            }
        }
    }
    Ok((rest, Pattern { board, wildcards }))
}

fn row(input: Input<'_>) -> ParseResult<'_, [Cell; 8]> {
    let (rest, text) = take_till(|next: char| next == '/' || next.is_whitespace()).parse(input)?;
    if *text.fragment() == "*" {
        return Ok((rest, [Cell::Any; 8]));
    }
    let (mut cells, mut remaining) = (Vec::new(), text);
    while let Ok((rest, (cell, count))) = cell_run(remaining) {
        cells.resize(cells.len() + count, cell);
        remaining = rest;
    }
    if let Some(invalid) = remaining.chars().next() {
        let span = span_of(remaining.take(invalid.len_utf8()));
        return Err(Problem::PatternCharacter.locate(span).into_failure(input));
    }
    match cells[..].try_into() {
        Ok(cells) => Ok((rest, cells)),
        Err(_) => {
            Err(Problem::PatternRankLength(cells.len()).locate(span_of(text)).into_failure(input))
        }
    }
}

/// Parses one character of a row, and returns its cell and the number of squares that it covers.
fn cell_run(input: Input<'_>) -> ParseResult<'_, (Cell, usize)> {
    alt((
        piece.map(|piece| (Cell::Piece(piece), 1)),
        one_of("12345678").map(|digit| (Cell::Empty, digit as usize - '0' as usize)),
        value((Cell::Any, 1), char('?')),
    ))
    .parse(input)
}

impl FromStr for Pattern {
    type Err = Error;

    fn from_str(source: &str) -> Result<Self, Error> {
        parse_complete(preceded(space0, pattern), source)
    }
}

impl fmt::Display for Pattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for rank in Rank::ALL.into_iter().rev() {
            let letters = File::ALL.map(|file| {
                let square = Square::new(file, rank);
                let letter = self.board.piece_at(square).map(Piece::letter);
                if self.wildcards.contains(square) { Some('?') } else { letter }
            });
            if letters == [Some('?'); 8] {
                f.write_char('*')?;
            } else {
                for run in letters.chunk_by(|left, right| left.is_none() && right.is_none()) {
                    f.write_char(run[0].unwrap_or(char::from(b'0' + run.len() as u8)))?;
                }
            }
            f.write_str(if rank == Rank::First { "" } else { "/" })?;
        }
        Ok(())
    }
}

impl fmt::Debug for Pattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Pattern({self})")
    }
}
