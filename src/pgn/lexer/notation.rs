//! The tokens of the notations that the grammar of SAN does not cover.
//!
//! ```text
//! marker = ("dis" | "dbl")? "."? ("ch" | "check") | "mate"
//! remark = "and"? ("White" | "Black")? ("resigns" | "resigned" | "wins" | "drawn" | "draw")
//! ```

use super::token::{Lexer, RawToken};
use crate::notation::grammar::{list_readings, skip_keyword, skip_move_number};
use crate::options::{Notation, Options};
use crate::san::marker;
use crate::syntax::primitives::skip_whitespace;

impl Lexer<'_> {
    /// Returns the length and the kind of the token at `start`, if it belongs to `notation`.
    #[cold]
    pub(super) fn measure_notation_token(
        &self,
        start: usize,
        notation: Notation,
    ) -> Option<(usize, RawToken)> {
        let (before, input) = self.source.split_at(start);
        // Books separate moves with a semicolon: `1. P-K4, P-K4; 2. Kt-KB3`.
        if let [b';', rest @ ..] = input {
            let is_joined = before.last().is_some_and(|byte| !byte.is_ascii_whitespace());
            let next = skip_move_number(rest);
            let precedes_move = matches!(rest.trim_prefix(b" "), [b'0'..=b'9' | b'\r' | b'\n', ..])
                && (measure_move(next, notation).is_some() || next.starts_with(b"O-O"));
            return (is_joined && precedes_move).then_some((1, RawToken::Punctuation));
        }
        let pattern = measure_move(input, notation).map(|length| (length, RawToken::Pattern));
        pattern
            .or_else(|| measure_marker(input))
            .or_else(|| Some((measure_remark(input)?, RawToken::Comment)))
    }
}

/// Returns the length of the move in `notation` that `input` starts with.
///
/// In `B x R P - K 4` the first move may end after `R` or after `P`. It is the shortest reading
/// that another move follows, or else the longest.
pub fn measure_move(input: &[u8], notation: Notation) -> Option<usize> {
    let lengths = list_move_lengths(input, notation);
    let precedes_move = |length: &usize| {
        lengths.len() > 1
            && !list_move_lengths(skip_whitespace(&input[*length..]), notation).is_empty()
    };
    lengths.iter().copied().filter(precedes_move).min().or(lengths.iter().copied().max())
}

fn list_move_lengths(input: &[u8], notation: Notation) -> Vec<usize> {
    // `12 5254` is a move number and a move, and not the promotion `12 52 4`.
    let follows_number = notation == Notation::Iccf
        && matches!(input, [_, _, b' ', b'0'..=b'9', b'0'..=b'9', b'0'..=b'9', ..]);
    if follows_number || !input.first().is_some_and(u8::is_ascii_alphanumeric) {
        return Vec::new();
    }
    let readings = list_readings(input, Options::new(), false).into_iter();
    readings.filter(|reading| reading.notation == notation).map(|reading| reading.length).collect()
}

/// Returns the length and the token of a `ch` or `mate` that a glyph or a line end separates from
/// its move.
fn measure_marker(input: &[u8]) -> Option<(usize, RawToken)> {
    let word = skip_keyword(input, &["dis.", "dis", "dbl.", "dbl"]);
    [(&["ch", "check"][..], b"+"), (&["mate"], b"#")].into_iter().find_map(|(words, sign)| {
        let rest = Some(skip_keyword(word, words)).filter(|rest| rest.len() < word.len())?;
        Some((input.len() - rest.len(), RawToken::Marker(marker(&sign[..]).ok()?.1)))
    })
}

/// Returns the length of the words with which a book ends a game, such as `Resigns`.
fn measure_remark(input: &[u8]) -> Option<usize> {
    let verb = skip_keyword(skip_keyword(input, &["and"]), &["White", "Black"]);
    let rest = skip_keyword(verb, &["resigns", "resigned", "wins", "drawn", "draw"]);
    (rest.len() < verb.len()).then_some(input.len() - rest.len())
}
