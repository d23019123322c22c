//! ```text
//! placement = fen-row ("/" fen-row){7}
//! ```

use nom::combinator::not;
use nom::{IResult, Offset, Parser};

use super::fast_path::board_fast;
use super::row::{Style, fen_row, report_row};
use crate::chess::{Board, Rank};
use crate::diagnostic::DiagnosticSink;
use crate::fen::ast::Diagram;
use crate::fen::problem::Problem;
use crate::fen::variant::detect_variant_placement;
use crate::syntax::primitives::{
    Text, literal, parse_bytes, satisfy_char, take_chars_while0, take_chars_while1,
};
use crate::syntax::{ByteResult, Expectation, GrammarError, span_in};
use crate::text::{Span, is_whitespace};

/// Parses a FEN placement: eight rows joined by `/`. Any arrangement of pieces is allowed.
///
/// # Errors
/// Returns `Err::Error` if the input does not start with a placement. The diagnostics name every
/// invalid row.
///
/// ```
/// use stamma::combinator::{board, parse_complete};
///
/// assert_eq!(parse_complete(board, "8/8/8/3N4/8/8/8/8")?.pieces().count(), 1);
/// let error = parse_complete(board, "8/8/8/3N5/8/8/8/8").unwrap_err();
/// assert_eq!(error.to_string(), "1:7: rank 5 has 9 squares; a rank has 8");
/// # Ok::<(), stamma::Error>(())
/// ```
pub fn board<I: Text, E: GrammarError<I>>(input: I) -> IResult<I, Board, E> {
    const PLACEMENT: &Expectation = &Expectation::with_diagnosis("a FEN placement", diagnose);
    parse_bytes(PLACEMENT, any_board, input)
}

/// Parses a placement with the fast path, or else with the general rule.
#[inline]
fn any_board(input: &[u8]) -> ByteResult<'_, Board> {
    board_fast::<_, ()>(input)
        .or_else(|_| placement(input).map(|(rest, diagram)| (rest, diagram.board())))
}

/// Parses a placement. The spans of the diagram count from `input`.
pub fn placement(input: &[u8]) -> ByteResult<'_, Diagram> {
    let (mut rest, mut diagram) = (input, Diagram::EMPTY);
    for (index, row) in diagram.rows.iter_mut().enumerate() {
        let (start, ()) = literal(if index == 0 { "" } else { "/" }).parse(rest)?;
        (rest, row.value) = fen_row(start)?;
        row.span = Span::new(input.offset(start), input.offset(rest));
    }
    let continuation = satisfy_char(|next| next.is_alphanumeric() || "/~".contains(next));
    let (rest, ()) = not(continuation).parse(rest)?;
    Ok((rest, diagram))
}

/// Returns whether `line` starts with a placement, as a FEN or an EPD record does.
pub fn detect_record(line: &[u8]) -> bool {
    // Most text fails at its first character, which the general rule finds sooner.
    placement(line).is_ok()
}

/// Parses the text that an invalid placement covers: up to whitespace, or to the first delimiter
/// in its last row.
pub fn placement_token(input: &[u8]) -> ByteResult<'_, &[u8]> {
    let (_, token) = take_chars_while1(|next| !is_whitespace(next)).parse(input)?;
    let last_row = memchr::memrchr2(b'/', b'\\', token).unwrap_or(0);
    let is_delimiter = |byte: &u8| b"_;,\"')}".contains(byte);
    let length = token[last_row..].iter().skip(1).position(is_delimiter);
    let (token, rest) = input.split_at(length.map_or(token.len(), |length| last_row + 1 + length));
    Ok((rest, token))
}

/// Parses the pocket of a crazyhouse FEN, such as `[Nq]`.
fn pocket(input: &[u8]) -> ByteResult<'_, ()> {
    let pieces = take_chars_while0(|letter| "-PNBRQpnbrq".contains(letter));
    (literal("["), pieces, literal("]")).map(drop).parse(input)
}

/// Returns whether `token` contains `/` or `\`. If not, it is no attempt at a placement.
pub fn has_row_separator(token: &[u8]) -> bool {
    memchr::memchr2(b'/', b'\\', token).is_some()
}

fn diagnose(source: &[u8], offset: usize, sink: &mut DiagnosticSink) {
    if let Ok((_, token)) = placement_token(&source[offset..])
        && has_row_separator(token)
    {
        report_placement(source, token, sink);
    }
}

/// Reports why `text`, a subslice of `source`, is not a placement.
pub fn report_placement(source: &[u8], text: &[u8], sink: &mut DiagnosticSink) {
    let span = span_in(source, text);
    let rows = || text.split(|&byte| byte == b'/');
    let rank_count = rows().count();
    let last_row = rows().next_back().unwrap_or(text);
    if let Some(problem) = detect_variant_placement(text) {
        sink.report(span, problem);
    } else if let Some(syntax) = find_crazyhouse_syntax(text, rank_count, last_row) {
        sink.report(span_in(source, syntax), Problem::Crazyhouse);
    } else if let Some(index) = memchr::memchr(b'\\', text)
        && let corrected = String::from_utf8_lossy(text).replace("\\/", "/").replace('\\', "/")
        && corrected.matches('/').count() == 7
    {
        let backslash = span_in(source, &text[index..=index]);
        sink.report(backslash, Problem::Backslash)
            .add_fix_at(span, corrected)
            .set_fix_certain(true);
    } else if rank_count == 9 && last_row.is_empty() {
        sink.report(Span::new(span.end - 1, span.end), Problem::TrailingSlash)
            .add_fix("")
            .set_fix_certain(true);
    } else if rank_count != 8 {
        sink.report(span, Problem::RankCount(rank_count));
    } else {
        for (row, rank) in rows().zip(Rank::ALL.into_iter().rev()) {
            report_row(source, row, Style::Fen, Some(rank), sink);
        }
    }
}

/// Returns the pocket, in brackets or as a ninth row, or the mark of a promoted piece.
fn find_crazyhouse_syntax<'a>(
    text: &'a [u8],
    rank_count: usize,
    last_row: &'a [u8],
) -> Option<&'a [u8]> {
    let is_pocket_row = !matches!(last_row.len(), 0 | 8)
        && last_row.iter().all(|byte| b"PNBRQpnbrq".contains(byte));
    let bracketed = memchr::memchr(b'[', last_row).map(|index| &last_row[index..]);
    let promoted = text.windows(2).find(|pair| b"NBRQnbrq".contains(&pair[0]) && pair[1] == b'~');
    match rank_count {
        9 if is_pocket_row && detect_record(&text[..text.len() - last_row.len() - 1]) => {
            Some(last_row)
        }
        8 | 9 => bracketed.filter(|text| pocket(text).is_ok()).or(promoted),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::syntax::primitives::parse_all;

    #[test]
    fn fast_path_and_diagnosis_agree_with_general_rule() {
        let mut rng = fastrand::Rng::with_seed(7);
        let mut accepted_count = 0;
        for _ in 0..10_000 {
            let mut text = b"r1bqk2r/pp3ppp/2n5/8/44/5N2/PPP2PPP/R3K2R".to_vec();
            for _ in 0..rng.usize(..3) {
                let (index, byte) =
                    (rng.usize(..text.len()), *rng.choice(b"pK/1289x~\\[").unwrap());
                text.splice(index..index + rng.usize(..2), rng.bool().then_some(byte));
            }
            let general = parse_all(placement, &text[..]).map(|diagram| diagram.board());
            assert_eq!(parse_all(board_fast, &text[..]), general);
            let mut sink = DiagnosticSink::default();
            report_placement(&text, &text, &mut sink);
            assert_eq!(sink.len() == 0, general.is_some());
            accepted_count += usize::from(general.is_some());
        }
        assert!((2500..7500).contains(&accepted_count));
    }
}
