//! What follows the result and still belongs to the game.
//!
//! ```text
//! trailer = (comment | glyph | result)* outside_text?
//! ```
//!
//! Comments after a blank line, and outside text, belong to the next game if there is one.

use super::event::{Event, GameResult, Visitor};
use super::header_item::{HeaderItem, iterate_items, next_item, skip_outside_text};
use super::movetext::MovetextEnd;
use crate::diagnostic::{DiagnosticSink, Quote};
use crate::options::Options;
use crate::pgn::lexer::tag_pair::tag_pair_fast;
use crate::pgn::lexer::{Lexer, RawToken};
use crate::pgn::problem::Problem as GameProblem;
use crate::san::Problem;
use crate::text::Span;

/// Parses the trailer that follows `end`, and returns the end of the game.
#[inline]
pub fn parse_trailer(
    source: &[u8],
    end: MovetextEnd,
    options: Options,
    visitor: &mut impl Visitor,
    sink: &mut DiagnosticSink,
) -> usize {
    match source[end.offset..].trim_ascii_start() {
        rest if rest.is_empty() || rest.starts_with(b"[Event \"") => end.offset,
        _ => parse_general(Lexer::new(source, options), end, options, visitor, sink),
    }
}

#[inline(never)]
fn parse_general(
    lexer: Lexer<'_>,
    end: MovetextEnd,
    options: Options,
    visitor: &mut dyn Visitor,
    sink: &mut DiagnosticSink,
) -> usize {
    if tag_pair_fast(lexer.source[end.offset..].trim_ascii_start()).is_some() {
        return end.offset;
    }
    let offset = match end.result {
        Some(result) => parse_annotations(lexer, end.offset, result.value, visitor, sink),
        None => end.offset,
    };
    if skip_outside_text(lexer, offset).0 < lexer.source.len() {
        return offset;
    }
    for item in iterate_items(lexer, offset) {
        if item.value == HeaderItem::Comment {
            visitor.visit(Event::Comment, item.span, sink);
            continue;
        }
        let span = Span::new(item.span.start, lexer.source.trim_ascii_end().len());
        if options.advice {
            sink.report(
                item.span,
                GameProblem::OutsideText(Quote::new(&lexer.source[item.span.range()])),
            );
        }
        visitor.visit(Event::OutsideText, span, sink);
        break;
    }
    lexer.source.len()
}

/// Parses the annotations from `offset` up to a blank line, and returns their end.
fn parse_annotations(
    lexer: Lexer<'_>,
    mut offset: usize,
    result: GameResult,
    visitor: &mut dyn Visitor,
    sink: &mut DiagnosticSink,
) -> usize {
    let mut is_result_line = true;
    while let Some(token) = lexer.next_token(offset) {
        let (span, line_end_count) = (token.span, lexer.count_line_ends(offset, token.span.start));
        is_result_line &= line_end_count == 0;
        let is_outside_text = || !is_result_line && next_item(lexer, span.start).is_some();
        match token.value {
            RawToken::Comment if line_end_count < 2 => visitor.visit(Event::Comment, span, sink),
            RawToken::Glyph(glyph)
                if line_end_count == 0
                    || line_end_count == 1 && lexer.source[span.start] == b'$' =>
            {
                visitor.visit(Event::Glyph(glyph), span, sink);
            }
            RawToken::Result(repeated) if repeated == result.outcome() && !is_outside_text() => {}
            // The delimiter that it closes has been reported.
            RawToken::Markdown if span.start == offset => {}
            RawToken::Ellipsis if lexer.source[span.start] == 0xff => {}
            RawToken::Ellipsis | RawToken::Punctuation if is_result_line => {}
            RawToken::TagStart
            | RawToken::MoveNumber(1)
            | RawToken::ForumWrapper
            | RawToken::Fence
            | RawToken::Html => break,
            _ if is_result_line && lexer.source[span.start] != b'[' => {
                return report_trailing_input(lexer, token.value, span, sink);
            }
            _ => break,
        }
        offset = span.end;
    }
    offset
}

/// Reports the rest of the result's line, from `first` at `span` on, and returns its end.
fn report_trailing_input(
    lexer: Lexer<'_>,
    first: RawToken,
    mut span: Span,
    sink: &mut DiagnosticSink,
) -> usize {
    let first_span = Span::new(span.start, span.start + 1);
    while let Some(next) = lexer.next_token(span.end)
        && next.value != RawToken::TagStart
        && lexer.count_line_ends(span.end, next.span.start) == 0
    {
        span = span.join(next.span);
    }
    match first {
        RawToken::VariationEnd => sink.report(first_span, Problem::StrayBracket(')')),
        RawToken::UnmatchedBrace => sink.report(first_span, Problem::StrayBracket('}')),
        RawToken::UnclosedComment => sink.report(first_span, Problem::UnclosedComment),
        _ => sink.report(span, Problem::AfterResult(Quote::new(&lexer.source[span.range()]))),
    };
    span.end
}
