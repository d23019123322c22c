//! The extent of one move, valid or not, in text that a person typed.

use super::diagnose::InvalidMove;
use super::glyph::glyph;
use super::grammar::{marker, move_token};
use super::move_syntax::MoveSyntax;
use super::problem::Problem;
use crate::diagnostic::{DiagnosticSink, Quote};
use crate::language::Language;
use crate::syntax::primitives::skip_whitespace;
use crate::text::{Span, Spanned, decode_first, is_whitespace};

/// Parses `source` as one move, followed by any markers and glyphs.
///
/// Returns `None` if `source` is empty. An invalid token has a span and no move, and the caller
/// must report it.
pub fn parse_single_move(
    source: &[u8],
    language: Language,
    sink: &mut DiagnosticSink,
) -> Option<Spanned<Option<MoveSyntax>>> {
    let offset_of = |rest: &[u8]| source.len() - rest.len();
    let input = skip_whitespace(source);
    let start = offset_of(input);
    if input.is_empty() {
        sink.report(Span::new(start, start), Problem::NoMove);
        return None;
    }
    let trimmed = input.trim_ascii_end();
    let parsed = move_token(input, language).ok();
    // In `e2 e4` the first square is not the move.
    let has_continuation = |rest| {
        marker(skip_whitespace(rest)).is_err()
            && trimmed.len() <= InvalidMove::MAX_TOKEN_LENGTH
            && InvalidMove::detect_embedded_whitespace(trimmed, language).is_some()
    };
    let Some((mut rest, mut syntax)) = parsed.filter(|&(rest, _)| !has_continuation(rest)) else {
        let end = match input[0] {
            b'0'..=b'9' | b'a'..=b'h' => start + trimmed.len(),
            _ => find_invalid_token_end(source, start, language),
        };
        return Some(Span::new(start, end).with_value(None));
    };
    let span = Span::new(start, offset_of(rest));
    while let input @ [_, ..] = skip_whitespace(rest) {
        if let Ok((after, _)) = glyph::<_, ()>(input) {
            rest = after;
        } else if let Ok((after, marker)) = marker(input) {
            (rest, syntax) = (after, syntax.with_marker(marker));
        } else {
            let extra = Span::new(offset_of(input), source.len());
            sink.report(extra, Problem::AfterMove(Quote::new(input)));
            break;
        }
    }
    Some(span.with_value(Some(syntax)))
}

/// Returns the end of the invalid token at `start`, which has at least one character. The
/// fragments of a move that was typed with spaces, such as `e x d5`, are one token.
pub fn find_invalid_token_end(source: &[u8], start: usize, language: Language) -> usize {
    const MAX_FRAGMENT_COUNT: usize = 5;
    let first_width = decode_first(&source[start..]).map_or(0, |(_, width)| width);
    let first_end = find_fragment_end(source, start + first_width);
    let window = &source[..source.len().min(start + InvalidMove::MAX_TOKEN_LENGTH + 1)];
    let next_end =
        |&end: &usize| (window.get(end) == Some(&b' ')).then(|| find_fragment_end(window, end + 1));
    std::iter::successors(next_end(&first_end), next_end)
        .take(MAX_FRAGMENT_COUNT - 1)
        .filter(|&end| {
            let token = &source[start..end];
            InvalidMove::detect_embedded_whitespace(token, language).is_some()
                || InvalidMove::is_descriptive(token)
        })
        .last()
        .unwrap_or(first_end)
}

/// Returns the offset of the first delimiter from `offset` on. A `?` is a delimiter only where it
/// can be a glyph: after a rank or a marker, and not before more of the move.
fn find_fragment_end(source: &[u8], mut offset: usize) -> usize {
    while let Some((character, width)) = decode_first(&source[offset..]) {
        let is_delimiter = match character {
            '?' => {
                matches!(source[offset - 1], b'0'..=b'9' | b'+' | b'#')
                    && !source.get(offset + 1).is_some_and(u8::is_ascii_alphanumeric)
            }
            _ => is_whitespace(character) || "(){}[<;!,".contains(character),
        };
        if is_delimiter {
            break;
        }
        offset += width;
    }
    offset
}
