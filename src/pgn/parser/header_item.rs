//! The items that may stand before move text.
//!
//! ```text
//! item = tag_pair | damaged_tag | comment | markup | outside_text
//! ```

use nom::sequence::delimited;
use nom::{Offset, Parser};

use super::event::TagSpans;
use super::line::{LineKind, classify_line};
use crate::pgn::lexer::markup::html;
use crate::pgn::lexer::tag_pair::{quote, tag_name, tag_pair};
use crate::pgn::lexer::{Lexer, RawToken};
use crate::pgn::tags::StandardTag;
use crate::syntax::ByteResult;
use crate::syntax::primitives::{literal, space0, take_bytes_at_most, take_bytes_while1};
use crate::text::scan::{find_offset, is_line_end};
use crate::text::{Span, Spanned};

/// The longest value that is recognised in a tag without its `[`. The bound keeps searches linear.
const MAX_VALUE_LENGTH: usize = 1024;

/// One item of a header, or of the text between games.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HeaderItem {
    TagPair(TagSpans),
    DamagedTag,
    Comment,
    Html,
    /// A delimiter of Markdown emphasis around a tag.
    Markdown,
    /// The delimiter of a Markdown code block.
    Fence,
    /// A separator line or a `[pgn]` wrapper.
    Separator,
    /// A FEN or EPD line.
    Record,
    Prose,
}

impl HeaderItem {
    /// Returns whether this item is a tag, valid or not.
    pub fn is_tag(self) -> bool {
        matches!(self, Self::TagPair(_) | Self::DamagedTag)
    }
}

/// Returns the first item from `offset` on, or `None` at move text and at the end of the source.
pub fn next_item(lexer: Lexer<'_>, offset: usize) -> Option<Spanned<HeaderItem>> {
    let start = lexer.skip_whitespace(offset);
    let input = &lexer.source[start..];
    if let Ok((rest, tag)) = tag_pair::<_, ()>(input) {
        let span_of = |part: &[u8]| {
            let start = lexer.source.offset(part);
            Span::new(start, start + part.len())
        };
        let spans = TagSpans {
            name: span_of(tag.name),
            value: span_of(tag.value),
            is_escaped: tag.is_escaped,
        };
        return Some(
            Span::new(start, lexer.offset_of(rest)).with_value(HeaderItem::TagPair(spans)),
        );
    }
    if let Some(end) = find_misbracketed_tag_end(lexer, start) {
        return Some(Span::new(start, end).with_value(HeaderItem::DamagedTag));
    }
    let token = lexer.next_token(start)?;
    let (end, item) = match token.value {
        RawToken::Comment => (token.span.end, HeaderItem::Comment),
        RawToken::UnclosedComment => return None,
        RawToken::Html => (token.span.end, HeaderItem::Html),
        RawToken::Markdown if lexer.is_adjacent_to_tag(start, token.span.end) => {
            (token.span.end, HeaderItem::Markdown)
        }
        RawToken::Fence => (token.span.end, HeaderItem::Fence),
        RawToken::ForumWrapper => (token.span.end, HeaderItem::Separator),
        _ if let Some(end) = find_bracketed_title_end(lexer, start) => (end, HeaderItem::Prose),
        _ if input[0] == b'[' || is_tag_without_opening_bracket(input) => {
            (find_damaged_tag_end(lexer, start), HeaderItem::DamagedTag)
        }
        _ => match classify_line(lexer, start) {
            LineKind::Movetext => return None,
            LineKind::Separator(end) => (end, HeaderItem::Separator),
            LineKind::Record(end) => (end, HeaderItem::Record),
            LineKind::Prose(end)
                if lexer.source[start..end].contains(&b'"') && follows_tag(lexer, start) =>
            {
                (end, HeaderItem::DamagedTag)
            }
            LineKind::Prose(end) => (end, HeaderItem::Prose),
        },
    };
    Some(Span::new(start, end).with_value(item))
}

/// Returns the items from `offset` on, up to move text or the end of the source.
pub fn iterate_items(lexer: Lexer<'_>, offset: usize) -> impl Iterator<Item = Spanned<HeaderItem>> {
    std::iter::successors(next_item(lexer, offset), move |item| next_item(lexer, item.span.end))
}

/// Skips comments and outside text from `offset` on. Returns the offset of the tag, the move text
/// or the end of the source that follows, and whether it is a tag.
pub fn skip_outside_text(lexer: Lexer<'_>, offset: usize) -> (usize, bool) {
    let mut end = offset;
    for item in iterate_items(lexer, offset) {
        if item.value.is_tag() {
            return (item.span.start, true);
        }
        end = item.span.end;
    }
    (lexer.skip_whitespace(end), false)
}

/// Returns whether a tag ends before `start`, on the same line or the previous one.
fn follows_tag(lexer: Lexer<'_>, start: usize) -> bool {
    let before = lexer.source[..start].trim_ascii_end();
    before.ends_with(b"\"]") && lexer.count_line_ends(before.len(), start) < 2
}

/// Returns the end of the line at `start` if it is outside text in brackets, and not a tag without
/// quotes: a serial number such as `[17]`, or a paragraph of its own such as `[Sent from my phone]`.
fn find_bracketed_title_end(lexer: Lexer<'_>, start: usize) -> Option<usize> {
    let text = take_bytes_while1(|byte| !b"[]\"\r\n".contains(&byte));
    let (rest, text) =
        delimited(literal::<_, ()>("["), text, literal("]")).parse(&lexer.source[start..]).ok()?;
    let end = lexer.offset_of(rest);
    let next = lexer.skip_whitespace(end);
    let is_serial_number = text.iter().all(|byte| byte.is_ascii_digit() || *byte == b'/')
        && lexer.count_line_ends(end, next) > 0;
    let is_paragraph = match lexer.source.get(next) {
        Some(b'[') => lexer.count_line_ends(end, next) > 1,
        next => next.is_none(),
    };
    let name = text.split(u8::is_ascii_whitespace).next()?;
    ((is_serial_number || is_paragraph)
        && !is_reserved_name(name)
        && !follows_tag(lexer, start)
        && classify_line(Lexer { source: text.trim_ascii(), ..lexer }, 0) != LineKind::Movetext)
        .then_some(end)
}

/// Returns the end of the text at `start` if it is a tag with `{` or `(` typed for its `[`. It must
/// follow a tag, or precede a bracket or a blank line; otherwise it starts a comment.
fn find_misbracketed_tag_end(lexer: Lexer<'_>, start: usize) -> Option<usize> {
    let [b'{' | b'(', input @ ..] = &lexer.source[start..] else { return None };
    let value = take_bytes_at_most(MAX_VALUE_LENGTH, |byte| !b"\"}\r\n".contains(&byte));
    let (rest, _) = (name_and_quote, value, literal("\"]")).parse(input).ok()?;
    let end = lexer.offset_of(rest);
    let next = lexer.skip_whitespace(end);
    let is_among_tags = match lexer.count_line_ends(end, next) {
        0 => tag_pair::<_, ()>(&lexer.source[next..]).is_ok(),
        1 => follows_tag(lexer, start) || matches!(lexer.source[next..], [b'[' | b'{' | b'(', ..]),
        _ => true,
    };
    is_among_tags.then_some(end)
}

/// Returns whether `input` starts with a tag that has lost its `[`, or with an extra `]`.
fn is_tag_without_opening_bracket(input: &[u8]) -> bool {
    match input {
        [b'0'..=b'9', ..] => false,
        [b']', ..] => true,
        _ => value_and_bracket(input).is_ok() || is_reserved_tag_without_brackets(input),
    }
}

/// Parses the end of a tag, such as `vent "Spring Cup"]`.
fn value_and_bracket(input: &[u8]) -> ByteResult<'_, ()> {
    let is_name_byte = |byte: u8| byte.is_ascii_alphanumeric() || b" _".contains(&byte);
    let (input, _) = take_bytes_at_most(64, is_name_byte).parse(input)?;
    let (input, _) = quote(input)?;
    let (input, _) =
        take_bytes_at_most(MAX_VALUE_LENGTH, |byte| !is_line_end(byte) && byte != b']')
            .parse(input)?;
    literal("]").parse(input)
}

/// Returns whether `input` starts with a reserved tag name and a quote, such as `FEN "`.
fn is_reserved_tag_without_brackets(input: &[u8]) -> bool {
    name_and_quote(input).is_ok_and(|(_, name)| is_reserved_name(name))
}

/// Parses a tag name and the opening quote of its value, and returns the name.
fn name_and_quote(input: &[u8]) -> ByteResult<'_, &[u8]> {
    let (rest, (name, ..)) = (tag_name, space0, quote).parse(input)?;
    Ok((rest, name))
}

fn is_reserved_name(name: &[u8]) -> bool {
    StandardTag::from_name(name).is_some_and(StandardTag::is_reserved)
}

/// Returns the end of the damaged tag at `start`: its last `]` before the next tag pair, comment or
/// line end. With no `]`, it takes all of that text, and the next line too if that closes the tag.
fn find_damaged_tag_end(lexer: Lexer<'_>, start: usize) -> usize {
    let (end, is_closed) = find_line_damage(lexer, start);
    let next_line = lexer.skip_whitespace(end);
    if is_closed
        || lexer.count_line_ends(end, next_line) != 1
        || lexer.source[next_line..].starts_with(b"[")
    {
        return end;
    }
    match lexer.source.get(next_line).map(|_| find_line_damage(lexer, next_line)) {
        Some((next_end, true)) if lexer.source[..next_end].ends_with(b"\"]") => next_end,
        _ => end,
    }
}

/// Returns the end of the damage on the line of `start`, and whether it ends with `]`.
fn find_line_damage(lexer: Lexer<'_>, start: usize) -> (usize, bool) {
    let source = lexer.source;
    let is_significant = |byte| {
        (byte == b'[') | (byte == b']') | (byte == b'{') | (byte == b'<') | is_line_end(byte)
    };
    let (mut offset, mut bracket_end) = (start, None);
    loop {
        bracket_end = if source[offset] == b']' { Some(offset + 1) } else { bracket_end };
        offset += 1 + find_offset(&source[offset + 1..], is_significant);
        let rest = &source[offset..];
        let ends_tag = match rest.first() {
            Some(b'[') => tag_pair::<_, ()>(rest).is_ok(),
            Some(b'{') => bracket_end.is_some(),
            Some(b'<') => bracket_end.is_some() && html(rest).is_ok(),
            next => next != Some(&b']'),
        };
        if ends_tag {
            let line_end = start + source[start..offset].trim_ascii_end().len();
            return (bracket_end.unwrap_or(line_end), bracket_end.is_some());
        }
    }
}
