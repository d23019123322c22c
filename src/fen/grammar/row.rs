//! ```text
//! fen-row     = (piece | "1".."8")*                                   eight squares
//! diagram-row = (piece | empty | "…" | space | bar | "(" | ")")*      eight squares
//! piece       = letter | figurine
//! empty       = "." | "·" | "⭘" | "□" | ...
//! ```

use nom::branch::alt;
use nom::combinator::{consumed, map_opt};
use nom::multi::fold_many0;
use nom::{IResult, Parser};

use crate::chess::{Piece, Rank};
use crate::diagnostic::{DiagnosticSink, Quote, Severity};
use crate::fen::ast::{Cell, Row};
use crate::fen::problem::Problem;
use crate::syntax::primitives::{Text, character, map_char, parse_all};
use crate::syntax::{Expectation, GrammarError, expect, span_in};
use crate::text::{is_horizontal_whitespace, scan};

/// The notation in which a row is written.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Style {
    Diagram,
    /// A diagram in which this character, such as `-`, is an empty square.
    Placeholder(char),
    Fen,
}

/// Parses a piece: a FEN letter, in upper case for White, or a figurine such as `♞`.
///
/// # Errors
/// Returns `Err::Error` if the input starts with any other character.
///
/// ```
/// use stamma::combinator::{parse_complete, piece};
/// use stamma::{Color, Piece, Role};
///
/// assert_eq!(parse_complete(piece, "n")?, Piece::new(Color::Black, Role::Knight));
/// let error = parse_complete(piece, "x").unwrap_err();
/// assert_eq!(error.to_string(), "1:1: expected a piece, found `x`");
/// # Ok::<(), stamma::Error>(())
/// ```
#[inline]
pub fn piece<I: Text, E: GrammarError<I>>(input: I) -> IResult<I, Piece, E> {
    const PIECE: &Expectation = &Expectation::new("a piece");
    let to_piece = |character: char| match character.is_ascii() {
        true => Piece::from_letter(character),
        false => Piece::from_figurine(character),
    };
    expect(PIECE, map_char(to_piece)).parse(input)
}

/// Parses one rank of a FEN placement, such as `4P3`.
///
/// # Errors
/// Returns `Err::Error` unless the pieces and digits at the start of the input cover exactly eight
/// squares.
///
/// ```
/// use stamma::combinator::{fen_row, parse_complete};
///
/// assert_eq!(parse_complete(fen_row, "4P3")?.cells()[4], stamma::Piece::from_letter('P'));
/// let error = parse_complete(fen_row, "4P4").unwrap_err();
/// assert_eq!(error.to_string(), "1:1: this rank has 9 squares; a rank has 8");
/// # Ok::<(), stamma::Error>(())
/// ```
pub fn fen_row<I: Text, E: GrammarError<I>>(input: I) -> IResult<I, Row, E> {
    const FEN_ROW: &Expectation = &Expectation::with_diagnosis("a FEN row", diagnose_fen_row);
    expect(FEN_ROW, row(Style::Fen)).parse(input)
}

/// Parses cells that cover exactly eight squares.
pub fn row<I: Text, E: GrammarError<I>>(style: Style) -> impl Parser<I, Output = Row, Error = E> {
    map_opt(cells(style), |(row, square_count)| (square_count == 8).then_some(row))
}

/// Parses any number of cells. Returns the first eight squares, and the number of all squares.
fn cells<I: Text, E: GrammarError<I>>(
    style: Style,
) -> impl Parser<I, Output = (Row, usize), Error = E> {
    move |input: I| {
        let push_cell = |(mut row, square_count): (Row, usize), (text, cell): (I, Cell)| {
            let end_index = square_count + usize::from(cell.width);
            for index in square_count..end_index.min(8) {
                row.letters[index] = cell.letter;
                row.offsets[index] = input.offset(&text).try_into().unwrap_or(u32::MAX);
                row.lengths[index] = text.input_len() as u8;
            }
            (row, end_index)
        };
        fold_many0(consumed(cell(style)), Default::default, push_cell).parse(input.clone())
    }
}

fn cell<I: Text, E: GrammarError<I>>(style: Style) -> impl Parser<I, Output = Cell, Error = E> {
    let empty_square_count = move |character| match (character, style) {
        ('1'..='8', Style::Fen) => Some(character as u8 - b'0'),
        // Phones add a variation selector to a figurine.
        ('\u{fe0e}' | '\u{fe0f}', _) => Some(0),
        (_, Style::Fen) => None,
        _ if is_empty_square(character) || style == Style::Placeholder(character) => Some(1),
        // Word processors turn three dots into an ellipsis.
        ('…', _) => Some(3),
        ('(' | ')', _) => Some(0),
        _ if is_bar(character) || is_horizontal_whitespace(character) => Some(0),
        _ => None,
    };
    alt((map_char(empty_square_count).map(Cell::empty), piece.map(Cell::from_piece)))
}

/// Returns whether `character` is a dot, a circle or a box that programs print for an empty square.
pub fn is_empty_square(character: char) -> bool {
    character == '.' || !character.is_ascii() && "·•∙⋅・．⭘○◯◦□■▢◻◼◽◾▫▪⬜⬛░▒".contains(character)
}

/// Returns whether `character` is a vertical line of a frame.
pub fn is_bar(character: char) -> bool {
    matches!(character, '|' | '│' | '┃' | '║')
}

fn diagnose_fen_row(source: &[u8], offset: usize, sink: &mut DiagnosticSink) {
    let is_cell_like =
        |character: char| character.is_alphanumeric() || is_cell(character, Style::Fen);
    let length = scan::measure_prefix(&source[offset..], is_cell_like);
    if length > 0 {
        report_row(source, &source[offset..][..length], Style::Fen, None, sink);
    }
}

fn is_cell(character: char, style: Style) -> bool {
    parse_all(cell(style), character.encode_utf8(&mut [0; 4]).as_bytes()).is_some()
}

/// Reports each character of `text` that is no cell, or else a number of squares other than eight.
/// `text` is a subslice of `source`.
pub fn report_row(
    source: &[u8],
    text: &[u8],
    style: Style,
    rank: Option<Rank>,
    sink: &mut DiagnosticSink,
) {
    let span = span_in(source, text);
    if let Some((_, squares)) = parse_all(cells(style), text) {
        if squares != 8 && !sink.suppress_if_full(Severity::Error, span) {
            sink.report(span, Problem::RankLength { rank, squares });
        }
        return;
    }
    let invalid_cell = (cells::<_, ()>(style), consumed(character));
    for (_, (text, character)) in nom::combinator::iterator(text, invalid_cell) {
        let span = span_in(source, text);
        if sink.suppress_if_full(Severity::Error, span) {
            continue;
        }
        let problem = Problem::Character { text: Quote::new(text), in_fen: style == Style::Fen };
        let builder = sink.report(span, problem);
        builder.describe_homoglyph(text, |latin| is_cell(latin, style));
        if style != Style::Fen && "-_*0".contains(character) {
            builder.add_fix(".");
        }
    }
}
