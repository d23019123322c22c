//! Causes of a failed move that lie in the structure of the game, and not in the move.

use super::diagnose::FailedMove;
use crate::chess::Position;
use crate::diagnostic::{DiagnosticSink, Quote};
use crate::options::Notation;
use crate::pgn::lexer::{Lexer, RawToken};
use crate::pgn::parser::{Event, Movetext, MovetextEnd};
use crate::pgn::problem::Problem;
use crate::pgn::syntax::move_numbers::{MoveNumberCheck, compute_ply_index};
use crate::pgn::tags::reserved::ReservedValues;
use crate::repair::is_iccf_move;
use crate::san::parsers::outcome;
use crate::san::{self, MoveSyntax, move_token};
use crate::syntax::primitives::parse_all;
use crate::text::{Span, Spanned};

/// Returns the ply index of the move number at `offset`, if one is there after any comments.
fn find_ply_index(lexer: Lexer<'_>, offset: usize) -> Option<u64> {
    let token = lexer.next_token_after_comments(offset)?;
    let RawToken::MoveNumber(number) = token.value else { return None };
    Some(compute_ply_index(token.span.with_value(number), lexer.source))
}

/// Returns the problem if the variation at `start`, whose `first_move` is illegal, belongs to another
/// move than `replaced`. The two positions are those before and after `replaced`.
pub fn diagnose_misplaced_variation(
    lexer: Lexer<'_>,
    start: usize,
    first_move: Spanned<MoveSyntax>,
    replaced: Span,
    [before, after]: [Position; 2],
    numbers: MoveNumberCheck,
) -> Option<san::Problem> {
    let expected = numbers.apply_offset(before.move_number).saturating_mul(2) | before.turn as u64;
    let is_legal = |position: Position| position.resolve(first_move.value, &mut || false).is_some();
    let is_late = match find_ply_index(lexer, start) {
        Some(written) if written == expected => return None,
        Some(written) => written < expected,
        None if is_legal(after) => false,
        None => return None,
    };
    let quote = |span: Span| Quote::new(&lexer.source[span.range()]);
    let text = quote(Span::new(lexer.skip_whitespace(start), first_move.span.end));
    let replaced = Quote::new(
        &[before.move_label().as_bytes(), b" ", &lexer.source[replaced.range()]].concat(),
    );
    Some(san::Problem::MisplacedVariation { text, replaced, is_late })
}

/// Replaces `failures` with one error if the first is early, and the tags or the first move number
/// show that the game does not start from the standard position. If the intended position is in
/// text that already has an error, the illegal moves are removed and nothing is reported.
pub fn report_missing_fen(
    movetext: &Movetext<'_>,
    reserved: &ReservedValues,
    failures: &mut Vec<FailedMove>,
    sink: &mut DiagnosticSink,
) {
    /// From the wrong start, a game is unlikely to stay legal for longer than this.
    const MAX_MOVE_NUMBER: u64 = 10;
    const FIRST_PLY_INDEX: u64 = 2;
    let source = movetext.lexer.source;
    let is_from_position = |span: Span| source[span.range()].eq_ignore_ascii_case(b"From Position");
    if movetext.follows_record || movetext.has_damaged_fen_tag() {
        failures.retain(|failure| failure.syntax.is_none());
    } else if let Some(&FailedMove { span, syntax: Some(_), position: Some(position) }) =
        failures.first()
        && reserved.fen.is_none()
        && position.move_number <= MAX_MOVE_NUMBER
        && (reserved.implies_fen(source)
            || reserved.variant.is_some_and(is_from_position)
            || find_ply_index(movetext.lexer, movetext.start)
                .is_some_and(|index| index > FIRST_PLY_INDEX))
    {
        sink.report(span, Problem::MissingFen(Quote::new(&source[span.range()])));
        failures.retain(|failure| failure.syntax.is_none());
    }
}

/// Reports a game with no result that is cut off: its last token is the start of a move or a
/// result, or its `Result` tag has a result, and either the next game's tag touches its last
/// token or the source ends at a move number.
#[cold]
pub fn report_truncation(
    movetext: &Movetext<'_>,
    end: MovetextEnd,
    has_tags: bool,
    reserved: &ReservedValues,
    failures: &mut Vec<FailedMove>,
    sink: &mut DiagnosticSink,
) {
    let Lexer { source, language, .. } = movetext.lexer;
    let touches_tag = end.offset > movetext.start
        && matches!(source[end.offset - 1..], [last, b'[', ..] if !last.is_ascii_whitespace());
    let is_incomplete = |failure: &mut FailedMove| {
        const ENDINGS: [&str; 9] = ["3", "f3", "O", "-O", "0", "1", "2", "/2", "1/2"];
        let is_complete = |token: &[u8]| {
            parse_all(|input| move_token(input, language), token).is_some()
                || parse_all(outcome, token).is_some()
        };
        let token = &source[failure.span.range()];
        failure.syntax.is_none()
            && failure.span.end == end.offset
            && (touches_tag
                || has_tags
                    && ENDINGS
                        .iter()
                        .any(|ending| is_complete(&[token, ending.as_bytes()].concat())))
    };
    let has_result_tag = reserved.result.is_some_and(|span| &source[span.range()] != b"*");
    let may_end_with_number = source.ends_with(b".") && end.offset == source.len();
    let incomplete_span = failures.pop_if(is_incomplete).map(|failure| failure.span);
    if incomplete_span.is_none() && !(has_result_tag && (touches_tag || may_end_with_number)) {
        return;
    }
    let (mut has_unclosed_variation, mut ends_with_number) = (false, false);
    movetext.scan(&mut |event, span| {
        // The end event of a variation that is not closed has the span of its `(`.
        has_unclosed_variation |=
            matches!(event, Event::VariationEnd { .. }) && source[span.start] == b'(';
        ends_with_number = matches!(event, Event::MoveNumber(_));
    });
    let is_cut_off = incomplete_span.is_some()
        || ends_with_number
        || touches_tag && !source[..end.offset].ends_with(b"}");
    // An unclosed variation already has an error.
    if is_cut_off && !has_unclosed_variation {
        sink.report(
            incomplete_span.unwrap_or(Span::new(end.offset, end.offset)),
            Problem::Truncated,
        );
    }
}

/// Reports `number`, which is not `expected`, if reading on would lose a move or join two games.
/// Returns whether it did.
pub fn report_false_number(
    movetext: &Movetext<'_>,
    number: Spanned<u64>,
    expected: u64,
    is_main_line: bool,
    sink: &mut DiagnosticSink,
) -> bool {
    let (lexer, span) = (movetext.lexer, number.span);
    let (text, before) = (&lexer.source[span.range()], lexer.source[..span.start].trim_ascii_end());
    let follows_iccf_move =
        || before.rsplit(|byte| !byte.is_ascii_digit()).next().is_some_and(is_iccf_move);
    if movetext.options.notation == Some(Notation::Iccf) && text.iter().all(u8::is_ascii_digit) {
        sink.report(span, crate::notation::Problem::Unreadable(Quote::new(text)));
    } else if is_iccf_move(text)
        && (matches!(before, [.., b'0'..=b'9', b'.']) || follows_iccf_move())
    {
        sink.report(span, crate::pgn::Problem::Iccf(Quote::new(text)));
    } else if number.value == 1
        && expected > 1
        && is_main_line
        && before.len() > movetext.start
        && lexer.count_line_ends(before.len(), span.start) > 1
    {
        sink.report(span, crate::san::Problem::Restart);
    } else {
        return false;
    }
    true
}
