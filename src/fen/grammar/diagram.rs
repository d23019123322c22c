//! ```text
//! input       = (array | line)*
//! array       = ("{" | "[") (quote diagram-row quote ","?)* ("}" | "]") ","?
//! line        = placement | border | file-labels | turn | property | rank? diagram-row rank?
//! file-labels = "a b c d e f g h" | "h g f e d c b a"
//! turn        = ("White" | "Black") (" to move" | " to play" | castling? en-passant?)
//! property    = letter (letter | space)+ ":" text
//! border      = ("+" | "-" | "|" | "_" | "=" | ":" | box-drawing)+
//! ```

use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::tag_no_case;
use nom::combinator::{consumed, eof, opt, peek, verify};
use nom::sequence::{delimited, preceded, terminated};

use super::fast_path::diagram_row_fast;
use super::fields::{castling, en_passant};
use super::row::{Style, row};
use crate::chess::Rank;
use crate::fen::ast::Row;
use crate::syntax::primitives::{
    character, literal, map_byte, multispace0, parse_all, rank, satisfy_char, space0,
    take_chars_while0, take_chars_while1,
};
use crate::syntax::{ByteResult, nonempty_line};
use crate::text::{decode_chars, is_horizontal_whitespace};

/// One line of a diagram.
pub enum Line<'a> {
    Row(LabelledRow<'a>),
    /// A line that contains `/`, and so should be a FEN placement.
    Placement,
    FileLabels {
        is_reversed: bool,
    },
    /// A border, or the side to move.
    Decoration,
}

/// A row with its rank labels. It has no value if its text is invalid.
pub struct LabelledRow<'a> {
    pub text: &'a [u8],
    pub value: Option<Row>,
    /// The labels on the left and on the right, with their text.
    pub labels: [Option<(&'a [u8], Rank)>; 2],
}

/// Parses a line, which must be all of `input`. It accepts any text.
pub fn line(style: Style, input: &[u8]) -> ByteResult<'_, Line<'_>> {
    let line = if let Some(row) = parse_all(|input| valid_row(style, input), input) {
        Line::Row(row)
    } else if input.contains(&b'/') {
        Line::Placement
    } else if parse_all(alt((border, turn)), input).is_some() {
        Line::Decoration
    } else if let Some(labels) = detect_file_labels(input) {
        labels
    } else {
        Line::Row(invalid_row(input)?.1)
    };
    Ok((&input[input.len()..], line))
}

/// Returns the style of the rows of `source`. If it has no `.`, the first of `-`, `_` and `*` that
/// completes a row with a piece or a label is its empty square.
pub fn detect_style(mut source: &[u8]) -> Style {
    if source.contains(&b'.') {
        return Style::Diagram;
    }
    while let Ok((rest, line)) = nonempty_line(source) {
        if let Some(&placeholder) = line.iter().find(|byte| b"-_*".contains(byte))
            && let style = Style::Placeholder(placeholder.into())
            && let Some(row) = parse_all(|input| valid_row(style, input), line)
            && (row.labels != [None; 2] || row.value != Some(Row::default()))
        {
            return style;
        }
        source = rest;
    }
    Style::Diagram
}

/// Parses the name of a property that an engine prints below a board, such as `Key:`.
pub fn property_name(input: &[u8]) -> ByteResult<'_, ()> {
    let name = take_chars_while1(|next| next.is_ascii_alphabetic() || " -".contains(next));
    let is_not_row = |name: &[u8]| name.iter().any(|byte| !b"PNBRQKpnbrqk -".contains(byte));
    (verify(name, is_not_row), literal(":"), space0).map(drop).parse(input)
}

fn valid_row(style: Style, input: &[u8]) -> ByteResult<'_, LabelledRow<'_>> {
    let label = || opt(consumed(rank));
    (label(), consumed(row(style)), label(), space0)
        .map(|(left, (text, row), right, _)| LabelledRow {
            text,
            value: Some(row),
            labels: [left, right],
        })
        .parse(input)
}

/// Parses any text as a row. A digit is a label only if a border or a space sets it apart.
fn invalid_row(input: &[u8]) -> ByteResult<'_, LabelledRow<'_>> {
    let left_label = terminated(consumed(rank), peek(satisfy_char(is_border_char)));
    let (start, left) = opt(left_label).parse(input)?;
    let mut end = start;
    while right_label(end).is_err()
        && let Ok((rest, _)) = character::<_, ()>(end)
    {
        end = rest;
    }
    let (rest, right) = opt(right_label).parse(end)?;
    let text = &start[..start.len() - end.len()];
    Ok((rest, LabelledRow { text, value: None, labels: [left, right] }))
}

/// Parses a border or a space, a rank, and the end of the line.
fn right_label(input: &[u8]) -> ByteResult<'_, (&[u8], Rank)> {
    delimited(satisfy_char(is_border_char), consumed(rank), (space0, eof)).parse(input)
}

fn is_border_char(character: char) -> bool {
    matches!(character, '+' | '-' | '|' | '\u{2500}'..='\u{257f}')
        || is_horizontal_whitespace(character)
}

/// Parses a border. Exactly eight dashes are more likely a row of empty squares, and do not match.
fn border(input: &[u8]) -> ByteResult<'_, ()> {
    let text = take_chars_while1(|next| is_border_char(next) || "_=:".contains(next));
    verify(text, |text: &[u8]| !matches!(text.trim_ascii(), b"--------" | b"________"))
        .map(drop)
        .parse(input)
}

fn turn(input: &[u8]) -> ByteResult<'_, ()> {
    let color = alt((tag_no_case("White"), tag_no_case("Black")));
    let fields = (space0, opt(castling), space0, opt(en_passant)).map(drop);
    (color, alt((literal(" to move"), literal(" to play"), fields)), space0).map(drop).parse(input)
}

fn detect_file_labels(line: &[u8]) -> Option<Line<'_>> {
    let letters = decode_chars(line).filter(|&character| !is_border_char(character));
    match letters.take(9).collect::<String>().to_ascii_lowercase().as_str() {
        "abcdefgh" => Some(Line::FileLabels { is_reversed: false }),
        "hgfedcba" => Some(Line::FileLabels { is_reversed: true }),
        _ => None,
    }
}

/// Parses `{` or `[`, and returns the bracket that closes it.
pub fn array_start(input: &[u8]) -> ByteResult<'_, &'static str> {
    map_byte(|byte| match byte {
        b'{' => Some("}"),
        b'[' => Some("]"),
        _ => None,
    })
    .parse(input)
}

/// Parses one quoted row of an array, with the whitespace and the comma around it.
pub fn array_item(input: &[u8]) -> ByteResult<'_, LabelledRow<'_>> {
    let is_quote = |character| matches!(character, '"' | '\'' | '“' | '”');
    let text = take_chars_while0(|next| !is_quote(next) && !"\r\n,]}".contains(next));
    let quoted = delimited(satisfy_char(is_quote), text, satisfy_char(is_quote));
    let parse_row = |text| {
        let value = parse_all(alt((diagram_row_fast, row(Style::Diagram))), text);
        LabelledRow { text, value, labels: [None; 2] }
    };
    delimited(multispace0, quoted, (multispace0, comma)).map(parse_row).parse(input)
}

/// Parses the closing `bracket` of an array, and a comma after it.
pub fn array_end<'a>(bracket: &'static str) -> impl Parser<&'a [u8], Output = (), Error = ()> {
    delimited(multispace0, literal(bracket), comma)
}

/// Skips the rest of an invalid array: to the start of the next one, or past its own end.
pub fn array_remainder(input: &[u8]) -> ByteResult<'_, ()> {
    let text = take_chars_while0(|next| !"{[]}".contains(next));
    preceded(text, opt(alt((array_end("]"), array_end("}"))))).map(drop).parse(input)
}

/// Parses an optional comma or semicolon.
fn comma(input: &[u8]) -> ByteResult<'_, ()> {
    opt((space0, alt((literal(","), literal(";"))))).map(drop).parse(input)
}

/// Returns whether all of `line` is a horizontal border.
pub fn is_border(line: &[u8]) -> bool {
    parse_all(border, line).is_some()
}
