//! Parses the input of `board!` and `position!`.

use proc_macro::{Span, TokenTree};
use stamma::{Board, Piece, Position};

use crate::error::Result;
use crate::source::Source;
use crate::tokens::{flatten, is_punct, parse_string};

const SQUARE_COUNT: usize = 64;

/// One character of a diagram, with the span of its token.
type Cell = (char, Span);

pub fn parse_board(tokens: &[TokenTree]) -> Result<Board> {
    match tokens {
        [TokenTree::Group(group)] => parse_board(&flatten(group.stream())),
        _ if is_quoted_rows(tokens) => join_quoted_rows(tokens).parse(),
        _ if is_fen(tokens) => join_fen(tokens).parse(),
        _ => parse_diagram(tokens),
    }
}

pub fn parse_position(tokens: &[TokenTree]) -> Result<Position> {
    let (board_tokens, field_tokens) = match tokens {
        [TokenTree::Group(_), ..] => tokens.split_at(1),
        _ if is_quoted_rows(tokens) => {
            let is_row_token =
                |token: &&TokenTree| parse_string(token).is_some() || is_punct(token, ',');
            tokens.split_at(tokens.iter().take_while(is_row_token).count())
        }
        _ if is_fen(tokens) => return join_fen(tokens).parse(),
        _ => tokens.split_at(find_fields(tokens)),
    };
    let mut source = format_placement(&parse_board(board_tokens)?, board_tokens);
    source.push_fen(field_tokens);
    source.parse()
}

fn is_quoted_rows(tokens: &[TokenTree]) -> bool {
    matches!(tokens, [first, second, ..] if parse_string(first).is_some()
        && (is_punct(second, ',') || parse_string(second).is_some()))
        && !is_fen_string(&tokens[0])
}

fn is_fen_string(token: &TokenTree) -> bool {
    parse_string(token).is_some_and(|value| value.contains('/'))
}

fn is_fen(tokens: &[TokenTree]) -> bool {
    tokens.first().and_then(parse_string).is_some()
        || tokens.iter().any(|token| is_punct(token, '/'))
}

fn join_fen(tokens: &[TokenTree]) -> Source {
    let mut source = Source::default();
    source.push_fen(tokens);
    source
}

fn join_quoted_rows(tokens: &[TokenTree]) -> Source {
    let mut source = Source::default();
    source.push_text("[", tokens[0].span());
    tokens.iter().for_each(|token| source.push_quoted('\n', token));
    source.text += "]";
    source
}

fn split_cells(tokens: &[TokenTree]) -> Vec<Cell> {
    let mut cells = Vec::new();
    for token in tokens {
        cells.extend(token.to_string().chars().map(|character| (character, token.span())));
    }
    cells
}

/// Every eight cells make a row. Line breaks can only add errors, by showing which row is wrong.
fn parse_diagram(tokens: &[TokenTree]) -> Result<Board> {
    let cells = split_cells(tokens);
    let lines: Vec<_> = cells.chunk_by(|left, right| left.1.line() == right.1.line()).collect();
    // A ninth line of one cell is the `b` of Black to move, which a short row has pulled in.
    if let 8 | 9 = lines.len()
        && matches!(lines[8..], [] | [[('b', _)]])
        && lines.is_sorted_by_key(|line| line[0].1.line())
    {
        join_rows(lines[..8].iter().copied()).parse::<Board>()?;
    }
    join_rows(cells.chunks(8)).parse()
}

fn join_rows<'a>(rows: impl Iterator<Item = &'a [Cell]>) -> Source {
    let mut source = Source::default();
    for row in rows {
        row.iter().for_each(|(character, span)| source.push_text(&character.to_string(), *span));
        source.text.push('\n');
    }
    source
}

/// Returns the index of the first token after a diagram, where the other FEN fields start.
///
/// `b` is both a cell and a side to move. The fields are recognized by their syntax if possible, so
/// that a row of the wrong length is reported as such, and otherwise start after 64 cells.
fn find_fields(tokens: &[TokenTree]) -> usize {
    let texts: Vec<String> = tokens.iter().map(TokenTree::to_string).collect();
    let index_by_syntax = (0..texts.len()).rfind(|&index| match &texts[index..] {
        [side, ..] if side == "w" => true,
        [side, _, en_passant, ..] if side == "b" => {
            matches!(en_passant.as_bytes(), b"-" | [b'a'..=b'h', b'0'..=b'9'])
        }
        _ => false,
    });
    let mut cell_count = 0;
    let index_by_count = texts.iter().position(|text| {
        cell_count += text.chars().count();
        cell_count > SQUARE_COUNT
    });
    let is_cell = |character| character == '.' || Piece::from_letter(character).is_some();
    let is_field = |&index: &usize| texts[index] == "b" || !texts[index].chars().all(is_cell);
    index_by_syntax.or(index_by_count.filter(is_field)).unwrap_or(texts.len())
}

/// Returns the FEN placement of `board`, with each piece mapped to its cell in `tokens`.
fn format_placement(board: &Board, tokens: &[TokenTree]) -> Source {
    let cells = Some(split_cells(tokens)).filter(|cells| cells.len() == SQUARE_COUNT);
    let (mut source, mut cell_index) = (Source::default(), 0);
    for character in board.to_string().chars() {
        let span = cells.as_ref().map_or(tokens[0].span(), |cells| cells[cell_index].1);
        source.push_text(&character.to_string(), span);
        cell_index +=
            character.to_digit(10).map_or(usize::from(character != '/'), |run| run as usize);
    }
    source
}
