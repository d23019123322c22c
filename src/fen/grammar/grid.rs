//! Rows in which bars delimit every cell, so that a blank cell is an empty square.
//!
//! ```text
//! grid-row = label? bar (cell bar){8} label?
//! label    = bar? rank bar?
//! cell     = padding* (piece | empty | "<" letter ">" | "=" letter "=" | "*" letter | "-" letter "-")? padding*
//! ```

use nom::branch::alt;
use nom::combinator::{consumed, opt, verify};
use nom::sequence::{delimited, preceded, terminated};
use nom::{Offset, Parser};

use super::diagram::LabelledRow;
use super::row::{is_bar, is_empty_square, piece};
use crate::chess::{Color, Piece};
use crate::fen::ast::{Cell, Row};
use crate::syntax::primitives::{
    literal, parse_all, rank, satisfy_char, space0, take_chars_while0,
};
use crate::syntax::{ByteResult, no_match, nonempty_line};
use crate::text::{decode_chars, is_horizontal_whitespace};

/// A row of a grid.
pub struct GridRow<'a> {
    pub row: LabelledRow<'a>,
    /// The first cell in which a marker makes an upper-case letter a black piece, such as `<R>`.
    pub color_marker: Option<&'a [u8]>,
}

impl GridRow<'_> {
    /// Returns whether the row has only bars and padding, so that it may be a spacer line.
    pub fn is_blank(&self) -> bool {
        self.row.labels == [None; 2]
            && decode_chars(self.row.text)
                .all(|character| is_bar(character) || is_padding(character))
    }
}

/// Parses a row and its labels.
pub fn grid_row(input: &[u8]) -> ByteResult<'_, GridRow<'_>> {
    let bar = || satisfy_char(is_bar);
    let label = || delimited(space0, consumed(rank), space0);
    let (start, left) = opt(preceded(opt(bar()), label())).parse(input)?;
    let (mut rest, _) = bar().parse(start)?;
    let (mut row, mut color_marker) = (Row::default(), None);
    for index in 0..8 {
        let (after, (text, (symbol, value))) = terminated(consumed(cell), bar()).parse(rest)?;
        if text.is_empty() {
            return Err(no_match(rest));
        }
        let has_marker =
            value.letter.is_ascii_lowercase() && symbol.iter().any(u8::is_ascii_uppercase);
        color_marker = color_marker.or(has_marker.then_some(symbol));
        row.letters[index] = value.letter;
        row.offsets[index] = start.offset(symbol).try_into().unwrap_or(u32::MAX);
        row.lengths[index] = symbol.len() as u8;
        rest = after;
    }
    let text = &start[..start.offset(rest)];
    let (rest, right) = terminated(opt(terminated(label(), opt(bar()))), space0).parse(rest)?;
    let row = LabelledRow { text, value: Some(row), labels: [left, right] };
    Ok((rest, GridRow { row, color_marker }))
}

/// Colons shade a dark square.
fn is_padding(character: char) -> bool {
    is_horizontal_whitespace(character) || matches!(character, ':' | '\u{fe0e}' | '\u{fe0f}')
}

/// Parses the inside of a cell, and returns the text of its symbol with its value.
fn cell(input: &[u8]) -> ByteResult<'_, (&[u8], Cell)> {
    let letter = || verify(piece, |piece: &Piece| piece.color == Color::White);
    let black = alt((
        delimited(literal("<"), letter(), literal(">")),
        delimited(literal("="), letter(), literal("=")),
        preceded(literal("*"), letter()),
    ));
    let any_piece = alt((
        piece,
        delimited(literal("-"), letter(), literal("-")),
        verify(consumed(black), |(text, _): &(&[u8], Piece)| text.is_ascii())
            .map(|(_, piece)| Piece::new(Color::Black, piece.role)),
    ));
    let empty = opt(satisfy_char(is_empty_square)).map(|_| Cell::empty(1));
    let symbol = consumed(alt((any_piece.map(Cell::from_piece), empty)));
    delimited(take_chars_while0(is_padding), symbol, take_chars_while0(is_padding)).parse(input)
}

/// A run of consecutive lines of a grid, with no horizontal rule between them.
#[derive(Clone, Copy, Default)]
pub struct RowGroup {
    /// The number of lines that have not been consumed.
    pub line_count: usize,
    /// The number of blank lines that are empty ranks. The others are spacers.
    pub empty_rank_count: usize,
}

impl RowGroup {
    /// The maximum height of a cell in lines.
    const MAX_CELL_HEIGHT: usize = 3;

    /// Measures the group that starts at `input`.
    pub fn measure(mut input: &[u8]) -> Self {
        let (mut line_count, mut blank_count, mut has_empty_symbol) = (0, 0, false);
        while let Ok((rest, line)) = nonempty_line(input)
            && let Some(row) = parse_all(grid_row, line)
        {
            line_count += 1;
            blank_count += usize::from(row.is_blank());
            has_empty_symbol |= decode_chars(line).any(is_empty_square);
            input = rest;
        }
        let empty_rank_count = match line_count {
            ..=Self::MAX_CELL_HEIGHT => usize::from(blank_count == line_count),
            _ if has_empty_symbol && line_count != 8 => 0,
            _ => blank_count,
        };
        Self { line_count, empty_rank_count }
    }

    /// Consumes the line `row`, and returns whether it is a rank and not a spacer line.
    pub fn consume_line(&mut self, row: &GridRow<'_>) -> bool {
        self.line_count = self.line_count.saturating_sub(1);
        if row.is_blank() {
            let Some(remaining_count) = self.empty_rank_count.checked_sub(1) else { return false };
            self.empty_rank_count = remaining_count;
        }
        true
    }
}
