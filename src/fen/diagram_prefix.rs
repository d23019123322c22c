//! One diagram at the start of the text of an enclosing grammar.

use nom::IResult;

use super::diagram::parse_diagrams;
use super::grammar::diagram::{Line, array_item, array_start, is_border, line};
use super::grammar::grid::{RowGroup, grid_row};
use super::grammar::row::{Style, is_empty_square, piece};
use crate::chess::Board;
use crate::diagnostic::DiagnosticSink;
use crate::options::Options;
use crate::syntax::primitives::{Text, parse_all, skip_whitespace};
use crate::syntax::{Expectation, GrammarError, expected, fail_with};
use crate::text::{decode_chars, find_token, scan, trim_end_whitespace};

/// The number of bytes that are searched for the end of a diagram, which keeps a repeated call linear.
const MAX_LENGTH: usize = 8192;

/// Parses a board that is written as eight lines, or as an array of quoted rows.
///
/// The diagram includes its indentation, its border and its rank and file labels, but not its last
/// line end. Any arrangement of pieces is allowed. [`board`](crate::combinator::board) parses a FEN
/// placement.
///
/// # Errors
/// Returns `Err::Error` unless the input starts with an array of rows, or with at least two rows.
/// Returns `Err::Failure` if a row or a label is invalid, or if there are too few rows.
///
/// ```
/// use stamma::combinator::diagram;
///
/// let source = format!("k.......\n{}K......R\nWhite to move", "........\n".repeat(6));
/// let (rest, board) = diagram::<_, ()>(source.as_str()).unwrap();
/// assert_eq!((rest, &*board.to_string()), ("\nWhite to move", "k7/8/8/8/8/8/8/K6R"));
/// ```
pub fn diagram<I: Text, E: GrammarError<I>>(input: I) -> IResult<I, Board, E> {
    const DIAGRAM: &Expectation = &Expectation::new("a diagram");
    match parse_prefix(input.as_bytes()) {
        Some(Ok((length, board))) => Ok((input.take_from(length), board)),
        Some(Err(sink)) => Err(fail_with(input, *sink)),
        None => Err(expected(input, DIAGRAM)),
    }
}

/// Returns the length and the board of the diagram at the start of `input`, if there is one.
fn parse_prefix(input: &[u8]) -> Option<Result<(usize, Board), Box<DiagnosticSink>>> {
    let window = &input[..input.len().min(MAX_LENGTH)];
    let length = measure_array(window).or_else(|| measure_lines(window))?;
    let mut board = None;
    let sink = parse_diagrams(&input[..length], Options::new(), &mut |diagram| {
        board = Some(diagram.board());
    });
    // The window may end inside a character.
    let is_char_boundary = !matches!(input.get(length), Some(0x80..0xc0));
    match sink.len() {
        0 => board.filter(|_| is_char_boundary).map(|board| Ok((length, board))),
        _ => Some(Err(Box::new(sink))),
    }
}

/// Returns the length of the array at the start of `input`. An unclosed one ends with the token
/// that follows its rows.
fn measure_array(input: &[u8]) -> Option<usize> {
    let (rest, closing) = array_start(input).ok()?;
    let (mut rest, first) = array_item(rest).ok()?;
    while let Ok((after, _)) = array_item(rest) {
        rest = after;
    }
    let offset = input.len() - skip_whitespace(rest).len();
    let is_closed = input[offset..].starts_with(closing.as_bytes());
    (first.value.is_some() || resembles_row(first.text))
        .then(|| if is_closed { offset + 1 } else { find_token(input, offset).end })
}

/// Returns the length of the lines at the start of `input` that belong to one diagram.
fn measure_lines(input: &[u8]) -> Option<usize> {
    let (mut offset, mut length, mut row_count) = (0, 0, 0);
    let (mut group, mut has_border, mut follows_blank_line) = (RowGroup::default(), false, false);
    while offset < input.len() {
        let rest = &input[offset..];
        let line_length = scan::line_length(rest);
        let untrimmed = trim_end_whitespace(&rest[..line_length]);
        let text = skip_whitespace(untrimmed);
        let end = offset + untrimmed.len();
        offset += line_length + if rest[line_length..].starts_with(b"\r\n") { 2 } else { 1 };
        if text.is_empty() && length > 0 && !follows_blank_line {
            follows_blank_line = true;
            continue;
        }
        if matches!(line(Style::Diagram, text), Ok((_, Line::FileLabels { .. }))) {
            if row_count > 0 && !has_border {
                length = end;
                break;
            }
        } else if text.is_empty() || follows_blank_line {
            break;
        } else if let Some(row) = parse_all(grid_row, text) {
            if group.line_count == 0 {
                if row_count == 8 {
                    break;
                }
                group = RowGroup::measure(rest);
            }
            if group.consume_line(&row) {
                if row_count == 8 {
                    break;
                }
                row_count += 1;
            }
        } else if row_count < 8 && is_row(text) {
            row_count += 1;
        } else if is_border(text) && (has_border || row_count < 8) {
            has_border = true;
        } else if row_count < 8 && resembles_row(text) {
            row_count += 1;
        } else {
            break;
        }
        length = end;
    }
    (row_count > 1).then_some(length)
}

/// Returns whether `text` is a valid row, with any symbol for an empty square.
fn is_row(text: &[u8]) -> bool {
    let styles = ['-', '_', '*'].map(Style::Placeholder);
    [Style::Diagram]
        .into_iter()
        .chain(styles)
        .any(|style| matches!(line(style, text), Ok((_, Line::Row(row))) if row.value.is_some()))
}

/// Returns whether `text` is probably a mistyped row: it has 6 to 10 cells, and at most two other
/// letters.
fn resembles_row(text: &[u8]) -> bool {
    let (mut cell_count, mut letter_count) = (0, 0);
    for character in decode_chars(text) {
        let is_piece = piece::<_, ()>(&*character.encode_utf8(&mut [0; 4])).is_ok();
        if is_piece || is_empty_square(character) || "-_*".contains(character) {
            cell_count += 1;
        } else if character.is_alphabetic() {
            letter_count += 1;
        }
    }
    (6..=10).contains(&cell_count) && letter_count <= 2 && !text.contains(&b'/')
}
