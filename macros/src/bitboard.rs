//! Parses the input of `bitboard!`.
//!
//! ```text
//! bitboard = square* | cell{64}          commas and whitespace are separators
//! cell     = "X" | "x" | "1" | "." | "0"
//! ```

use proc_macro::{Span, TokenTree};
use stamma::{Bitboard, Square};

use crate::error::{CompileError, Result, into_result};
use crate::expression::{MacroInfo, reject_expressions};
use crate::tokens::{flatten, parse_string};

const SET_CELLS: &str = "Xx1";
const EMPTY_CELLS: &str = ".0";

/// A run of characters without a separator.
struct Fragment {
    text: String,
    span: Span,
    /// For part of a string literal, the index of its token and of its line in that string.
    string_line: Option<(usize, usize)>,
}

pub fn parse_bitboard(tokens: &[TokenTree], info: &MacroInfo) -> Result<Bitboard> {
    if let [TokenTree::Group(group)] = tokens {
        return parse_bitboard(&flatten(group.stream()), info);
    }
    // Cells such as `XXX` look like the name of a constant.
    let mut other_tokens = tokens.to_vec();
    other_tokens.retain(|token| !token.to_string().chars().all(is_cell));
    let fragments = split_fragments(tokens);
    let text: String = fragments.iter().map(|fragment| fragment.text.as_str()).collect();
    if text.starts_with(is_cell) || text.matches('.').count() >= 8 {
        return parse_diagram(&fragments);
    }
    reject_expressions(&other_tokens, info)?;
    parse_squares(&fragments)
}

fn is_cell(character: char) -> bool {
    SET_CELLS.contains(character) || EMPTY_CELLS.contains(character)
}

fn split_fragments(tokens: &[TokenTree]) -> Vec<Fragment> {
    let is_separator = |character: char| character == ',' || character.is_whitespace();
    let mut fragments = Vec::new();
    for (token_index, token) in tokens.iter().enumerate() {
        let string = parse_string(token);
        let is_string = string.is_some();
        for (line_index, line) in string.unwrap_or_else(|| token.to_string()).lines().enumerate() {
            let string_line = is_string.then_some((token_index, line_index));
            let texts = line.split(is_separator).filter(|text| !text.is_empty());
            let span = token.span();
            fragments.extend(texts.map(|text| Fragment { text: text.into(), span, string_line }));
        }
    }
    fragments
}

fn parse_squares(fragments: &[Fragment]) -> Result<Bitboard> {
    let (mut squares, mut errors) = (Bitboard::EMPTY, Vec::new());
    for Fragment { text, span, .. } in fragments {
        match text.parse::<Square>() {
            Ok(square) if squares.contains(square) => {
                errors.push(CompileError::new(*span, format!("{square} is listed twice")));
            }
            Ok(square) => squares = squares.with(square),
            Err(error) => errors.push(CompileError::new(*span, error.to_string())),
        }
    }
    into_result(squares, errors)
}

/// Every eight cells make a rank. `fragments` must not be empty.
fn parse_diagram(fragments: &[Fragment]) -> Result<Bitboard> {
    let check_cells = |fragment: &Fragment| {
        let cell = fragment.text.chars().find(|&character| !is_cell(character))?;
        let help = "help: write `X` or `1` for a square in the set, and `.` or `0` for any other";
        Some(CompileError::new(fragment.span, format!("`{cell}` is not a cell\n{help}")))
    };
    into_result((), fragments.iter().filter_map(check_cells).collect())?;
    check_rows(fragments)?;
    if let Some(error) = check_cell_count(fragments, "the diagram", 64) {
        return Err(vec![error]);
    }
    let cells = fragments.iter().flat_map(|fragment| fragment.text.chars());
    let squares = Square::ALL.into_iter().zip(cells).filter(|&(_, cell)| SET_CELLS.contains(cell));
    Ok(squares.map(|(square, _)| square).collect::<Bitboard>().flip_vertical())
}

/// Checks the length of each row that is a string, a line of a string, or one of eight source lines.
fn check_rows(fragments: &[Fragment]) -> Result<()> {
    let get_row_key =
        |fragment: &Fragment| fragment.string_line.unwrap_or((0, fragment.span.line()));
    let rows: Vec<_> =
        fragments.chunk_by(|left, right| get_row_key(left) == get_row_key(right)).collect();
    let has_rows = match fragments[0].string_line {
        Some(_) => rows.len() > 1,
        None => rows.len() == 8 && fragments.is_sorted_by_key(get_row_key),
    };
    let ranks = (1..=8).rev().zip(rows).filter(|_| has_rows);
    let errors = ranks.filter_map(|(rank, row)| check_cell_count(row, &format!("rank {rank}"), 8));
    into_result((), errors.collect())
}

fn check_cell_count(
    fragments: &[Fragment],
    subject: &str,
    expected_count: usize,
) -> Option<CompileError> {
    let cell_count: usize = fragments.iter().map(|fragment| fragment.text.len()).sum();
    (cell_count != expected_count).then(|| CompileError {
        message: format!("{subject} must have {expected_count} cells, and has {cell_count}"),
        first_token: fragments[0].span,
        last_token: fragments[fragments.len() - 1].span,
    })
}
