//! The header of a game: the text before it, and its tag section.
//!
//! ```text
//! header = (outside_text | comment)* (tag_pair | damaged_tag | comment)*
//! ```
//!
//! Among games that have only tags, a tag that repeats after a blank line starts the next game.

use std::collections::HashSet;
use std::ops::ControlFlow::{self, Break, Continue};

use super::damaged_tag::report_damaged_tag;
use super::event::{Event, TagSpans, Visitor};
use super::header_item::{HeaderItem, iterate_items, next_item, skip_outside_text};
use super::movetext::Movetext;
use crate::diagnostic::{DiagnosticSink, Limit, Quote, Severity};
use crate::pgn::lexer::Lexer;
use crate::pgn::lexer::markup::html;
use crate::pgn::lexer::move_number::move_number_fast;
use crate::pgn::lexer::tag_lines::TagLineScanner;
use crate::pgn::problem::Problem;
use crate::san;
use crate::text::{Span, Spanned};

/// The limit on the number of tags in one game.
pub const MAX_TAGS: usize = 1000;

/// Parses the header at the start of `movetext`, and moves that start past it. Returns false if the
/// rest of the source has only comments and whitespace.
#[inline]
pub fn parse_header(
    movetext: &mut Movetext<'_>,
    visitor: &mut impl Visitor,
    sink: &mut DiagnosticSink,
) -> bool {
    let start = movetext.start;
    let mut parser = HeaderParser {
        movetext,
        tag_count: 0,
        first_outside_text: None,
        first_record: None,
        names: NameIndex { names: None, end: start },
    };
    loop {
        parser.parse_fast_tags(visitor, sink);
        if parser.tag_count > 0
            && parser.first_outside_text.is_none()
            && let Some(start) = find_movetext_fast(parser.movetext, parser.movetext.start)
        {
            parser.movetext.start = start;
            return true;
        } else if parser.parse_next_item(visitor, sink).is_break() {
            return parser.finish(sink);
        }
    }
}

/// Fast path: returns the start of the move text if a number with its dot, or a result, follows
/// `offset`. Nearly all move text starts so.
#[inline(always)]
fn find_movetext_fast(movetext: &Movetext<'_>, offset: usize) -> Option<usize> {
    let rest = movetext.lexer.source[offset..].trim_ascii_start();
    let start = movetext.lexer.offset_of(rest);
    (rest.first_chunk().and_then(move_number_fast).is_some()
        || movetext.parse_result_fast(start).is_some())
    .then_some(start)
}

struct HeaderParser<'m, 'a> {
    /// Its `start` is the end of the last item.
    movetext: &'m mut Movetext<'a>,
    /// The number of tags so far, including damaged ones.
    tag_count: usize,
    first_outside_text: Option<Span>,
    first_record: Option<Span>,
    names: NameIndex,
}

impl HeaderParser<'_, '_> {
    /// Fast path for [`parse_next_item`](Self::parse_next_item): canonical tags on consecutive lines.
    #[inline(never)]
    fn parse_fast_tags(&mut self, visitor: &mut impl Visitor, sink: &mut DiagnosticSink) {
        let source = self.movetext.lexer.source;
        let (mut end, mut tag_count) = (self.movetext.start, self.tag_count);
        let mut start = match source[end..] {
            [b'\n', ..] => end + 1,
            [b'\r', b'\n', ..] => end + 2,
            _ => end,
        };
        let mut scanner = TagLineScanner::new(&source[start..]);
        while tag_count < MAX_TAGS
            && let Some(line) = scanner.next_line()
        {
            let name = Span::new(start + 1, start + line.name_end);
            let value = Span::new(name.end + 2, start + line.value_end);
            (end, tag_count) = (value.end + 2, tag_count + 1);
            let tag = TagSpans { name, value, is_escaped: true };
            visitor.visit(Event::TagPair(tag), Span::new(start, end), sink);
            start += line.length;
        }
        (self.movetext.start, self.tag_count) = (end, tag_count);
    }

    /// Parses one item of any kind. Breaks at the end of the header.
    #[inline(never)]
    fn parse_next_item(
        &mut self,
        visitor: &mut impl Visitor,
        sink: &mut DiagnosticSink,
    ) -> ControlFlow<()> {
        let Movetext { lexer, start: previous_end, options, .. } = *self.movetext;
        let Some(Spanned { value: item, mut span }) = next_item(lexer, previous_end) else {
            return Break(());
        };
        let has_tags = self.tag_count > 0;
        let follows_blank_line = lexer.count_line_ends(previous_end, span.start) > 1;
        let precedes_movetext = || find_movetext_fast(self.movetext, span.end).is_some();
        if has_tags
            && follows_blank_line
            && (item.is_tag() || !precedes_movetext())
            && self.names.is_repeated_in_block(lexer, span.start)
        {
            self.movetext.lexer.source = &lexer.source[..previous_end];
            return Break(());
        }
        match item {
            HeaderItem::TagPair(_) | HeaderItem::DamagedTag if self.tag_count >= MAX_TAGS => {
                if self.tag_count == MAX_TAGS {
                    sink.report(span, Limit::Tags(MAX_TAGS));
                }
            }
            HeaderItem::TagPair(tag) => {
                if options.advice && !tag.is_escaped {
                    sink.report(span, Problem::TagSpelling);
                }
                visitor.visit(Event::TagPair(tag), span, sink);
            }
            HeaderItem::DamagedTag => self.report_damaged_tag(span, sink),
            HeaderItem::Comment => visitor.visit(Event::Comment, span, sink),
            HeaderItem::Html => self.movetext.report_markup(span, Problem::Html, sink),
            HeaderItem::Markdown => self.movetext.report_markup(span, Problem::Markdown, sink),
            // Text that interrupts the tags must not split them from the rest of their game.
            _ if has_tags => {
                let (end, is_tag) = skip_outside_text(lexer, span.start);
                let opens_wrapper = item == HeaderItem::Separator
                    && matches!(lexer.source[span.range()], [b'[', b'A'..=b'z', ..]);
                let is_same_game = match is_tag {
                    true => !self.names.is_repeated_in_block(lexer, end),
                    false => opens_wrapper || item == HeaderItem::Fence && end < lexer.source.len(),
                };
                if !is_same_game {
                    return Break(());
                }
                span.end = lexer.source[..end].trim_ascii_end().len();
                if item == HeaderItem::Fence {
                    self.movetext.is_fenced = true;
                    self.movetext.report_markup(span, Problem::Markdown, sink);
                } else {
                    self.report_damaged_tag(span, sink);
                }
            }
            HeaderItem::Separator | HeaderItem::Fence | HeaderItem::Prose | HeaderItem::Record => {
                self.movetext.is_fenced |= item == HeaderItem::Fence;
                self.first_outside_text.get_or_insert(span);
                self.first_record =
                    self.first_record.or((item == HeaderItem::Record).then_some(span));
                visitor.visit(Event::OutsideText, span, sink);
            }
        }
        self.tag_count += usize::from(item.is_tag());
        self.movetext.start = span.end;
        Continue(())
    }

    fn finish(self, sink: &mut DiagnosticSink) -> bool {
        let Movetext { lexer, options, has_markup, .. } = *self.movetext;
        self.movetext.start = lexer.skip_whitespace(self.movetext.start);
        let has_no_game = self.tag_count == 0 && self.movetext.start == lexer.source.len();
        let quote = |span: Span| Quote::new(&lexer.source[span.range()]);
        match (self.first_record, self.first_outside_text) {
            _ if has_markup => {}
            // Moves after a FEN line are meant to start from it.
            (Some(span), _) if self.tag_count == 0 => {
                sink.report(span, Problem::PositionRecord);
                self.movetext.follows_record = true;
            }
            (_, Some(span)) if has_no_game => {
                _ = sink.report(span, san::Problem::NoGame(quote(span)))
            }
            (_, None) if has_no_game => return false,
            (_, Some(span)) if options.advice => {
                _ = sink.report(span, Problem::OutsideText(quote(span)))
            }
            _ => {}
        }
        true
    }

    fn report_damaged_tag(&mut self, span: Span, sink: &mut DiagnosticSink) {
        let source = self.movetext.lexer.source;
        let tag = &source[span.range()];
        if memchr::memchr_iter(b'&', tag).any(|index| html(&tag[index..]).is_ok()) {
            self.movetext.report_markup(span, Problem::Html, sink);
        } else if !sink.suppress_if_full(Severity::Error, span) {
            report_damaged_tag(source, span, sink);
        }
    }
}

/// The names of the tags of a header. It is filled only when something interrupts the tags.
struct NameIndex {
    names: Option<HashSet<Vec<u8>>>,
    /// The offset up to which the header has been indexed.
    end: usize,
}

impl NameIndex {
    /// Returns whether a tag from `start` up to the next blank line or outside text has the name of
    /// an earlier one.
    fn is_repeated_in_block(&mut self, lexer: Lexer<'_>, start: usize) -> bool {
        let lowercase_name = |item: Spanned<HeaderItem>| match item.value {
            HeaderItem::TagPair(tag) => Some(lexer.source[tag.name.range()].to_ascii_lowercase()),
            _ => None,
        };
        let mut previous_end = start;
        let is_in_block = |item: &Spanned<HeaderItem>| {
            lexer.count_line_ends(
                std::mem::replace(&mut previous_end, item.span.end),
                item.span.start,
            ) < 2
        };
        let mut block = iterate_items(lexer, start)
            .take_while(is_in_block)
            .take_while(|item| item.value.is_tag() || item.value == HeaderItem::Comment)
            .filter_map(lowercase_name)
            .peekable();
        if block.peek().is_none() {
            return false;
        }
        let names = self.names.get_or_insert_default();
        let earlier = iterate_items(lexer, self.end).take_while(|item| item.span.start < start);
        names.extend(earlier.filter_map(lowercase_name).take(MAX_TAGS.saturating_sub(names.len())));
        self.end = start;
        block.any(|name| names.contains(&name))
    }
}
