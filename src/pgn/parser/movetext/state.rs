//! The state of the parser of move text, and the rules that depend on it.

use super::cursor::Movetext;
use super::variations::OpenVariations;
use crate::chess::Outcome;
use crate::pgn::lexer::RawToken;
use crate::pgn::lexer::comment::{BraceComment, measure_brace_comment};
use crate::pgn::parser::event::Event;
use crate::pgn::parser::header_item::{HeaderItem, iterate_items, next_item, skip_outside_text};
use crate::pgn::parser::line::measure_separator;
use crate::pgn::tags::StandardTag;
use crate::san::PrefixTable;
use crate::syntax::primitives::{dash, literal, parse_all};
use crate::text::{Span, Spanned};

/// The state between two tokens of move text.
pub struct MovetextParser<'a> {
    pub movetext: Movetext<'a>,
    /// The end of the last token.
    pub offset: usize,
    pub table: &'static PrefixTable,
    pub variations: OpenVariations,
    /// Whether the current line of play has a move.
    pub has_move: bool,
    /// Whether a move number is waiting for its move.
    pub follows_number: bool,
    /// The offset up to which a search for text outside the game has failed.
    outside_text_end: usize,
}

impl<'a> MovetextParser<'a> {
    #[inline]
    pub fn new(movetext: &Movetext<'a>) -> Self {
        let mut movetext = *movetext;
        movetext.lexer.allows_joined_numbers =
            matches!(movetext.lexer.source[movetext.start..], [b'1', b'A'..=b'z', ..]);
        Self {
            movetext,
            offset: movetext.start,
            table: PrefixTable::for_language(movetext.options.language),
            variations: OpenVariations::new(movetext.options.max_depth),
            has_move: false,
            follows_number: false,
            outside_text_end: 0,
        }
    }

    #[inline]
    pub fn start_variation(&mut self, offset: usize) -> Event {
        (self.has_move, self.follows_number) = (false, false);
        Event::VariationStart { depth: self.variations.push(offset) }
    }

    #[inline]
    pub fn end_variation(&mut self) -> Option<Event> {
        let depth = self.variations.pop()?;
        (self.has_move, self.follows_number) = (true, false);
        Some(Event::VariationEnd { depth })
    }

    /// Applies the rules by which the meaning of a token depends on its context.
    pub fn reinterpret(&self, token: Spanned<RawToken>) -> Spanned<RawToken> {
        let (lexer, span) = (self.movetext.lexer, token.span);
        match token.value {
            // A row such as `=====` is not a run of glyphs.
            RawToken::Glyph(_) | RawToken::Marker(_)
                if lexer.source.get(span.end) == Some(&lexer.source[span.start])
                    && lexer.is_line_start(span.start)
                    && let Some(length) = measure_separator(&lexer.source[span.start..]) =>
            {
                Span::new(span.start, span.start + length).with_value(RawToken::Invalid)
            }
            RawToken::Marker(_) if !self.has_move => span.with_value(RawToken::Invalid),
            // After a number, `?` is a lost move and `N` is the start of one.
            RawToken::Glyph(_)
                if self.follows_number
                    && matches!(lexer.source[span.start], b'?' | b'A'..=b'Z') =>
            {
                lexer.invalid_token(span.start)
            }
            // Annotators quote whole games as variations, with their results.
            RawToken::Result(_) if self.variations.depth() > 0 => {
                match lexer.next_token_after_comments(span.end) {
                    Some(next) if next.value == RawToken::VariationEnd => {
                        span.with_value(RawToken::Comment)
                    }
                    Some(next)
                        if next.value != RawToken::TagStart
                            && !lexer.is_line_start(next.span.start) =>
                    {
                        span.with_value(RawToken::Invalid)
                    }
                    _ => token,
                }
            }
            RawToken::Invalid => match lexer.find_unopened_comment_end(span) {
                Some(end) => Span::new(span.start, end).with_value(RawToken::UnmatchedBrace),
                None => token,
            },
            _ => token,
        }
    }

    /// Returns whether the move at `span` is the result `0-0`: it equals the `Result` tag, has no
    /// move number, and is the last token of the game.
    pub fn is_double_forfeit(&self, span: Span) -> bool {
        let lexer = self.movetext.lexer;
        is_forfeit_score(&lexer.source[span.range()])
            && !self.follows_number
            && self.variations.depth() == 0
            && lexer.next_token_after_comments(span.end).is_none_or(|next| {
                let starts_next_game = || {
                    next.value == RawToken::MoveNumber(1)
                        || next_item(lexer, next.span.start).is_some()
                };
                matches!(next.value, RawToken::TagStart | RawToken::ForumWrapper | RawToken::Fence)
                    || lexer.is_line_start(next.span.start) && starts_next_game()
            })
            && self.movetext.has_forfeit_result()
    }

    /// Returns whether `token` starts text outside the game, which then has no result. That is a
    /// separator line before tags or the end of the source, or a paragraph of prose before tags.
    pub fn starts_outside_text(&mut self, previous_end: usize, token: Spanned<RawToken>) -> bool {
        let (lexer, start) = (self.movetext.lexer, token.span.start);
        let token_text = &lexer.source[token.span.range()];
        // The fast path consumes the other tokens without calling this function.
        let is_candidate = match token.value {
            RawToken::Invalid
            | RawToken::Result(_)
            | RawToken::Marker(_)
            | RawToken::Ellipsis
            | RawToken::Markdown
            | RawToken::Fence => true,
            RawToken::MoveNumber(_) => token_text.iter().all(u8::is_ascii_digit),
            RawToken::Glyph(_) => !b"$!?".contains(&token_text[0]),
            RawToken::Move(syntax) => syntax.san().is_null() && !self.follows_number,
            _ => false,
        };
        let is_separate = || token.value == RawToken::Fence || lexer.is_line_start(start);
        if !is_candidate || start < self.outside_text_end || !is_separate() {
            return false;
        }
        let follows_blank_line =
            previous_end == self.movetext.start || lexer.count_line_ends(previous_end, start) > 1;
        let Some(item) = next_item(lexer, start) else { return false };
        let starts_signature = &lexer.source[item.span.range()] == b"--"
            && lexer.skip_whitespace(item.span.end) < lexer.source.len();
        let is_separator = match item.value {
            HeaderItem::DamagedTag => {
                return lexer.source[start] != b']'
                    && next_item(lexer, item.span.end)
                        .is_some_and(|next| matches!(next.value, HeaderItem::TagPair(_)));
            }
            HeaderItem::Separator | HeaderItem::Fence => true,
            HeaderItem::Prose if starts_signature || follows_blank_line => starts_signature,
            _ => return false,
        };
        let (end, is_tag) = skip_outside_text(lexer, start);
        self.outside_text_end = end;
        // Text such as `White resigns 0-1` is not outside the game, because it holds the result.
        let text = lexer.source[..end].trim_ascii_end();
        let has_result = Outcome::strip_suffix(text).is_some_and(|before| before.ends_with(b" "))
            && !text.ends_with(b"* *");
        // A tag inside a closed comment starts no game, and `Movetext::skip` passes over it.
        let ends_in_comment = || {
            memchr::memrchr(b'{', &lexer.source[start..end]).is_some_and(|index| {
                matches!(measure_brace_comment(&lexer.source[start + index..]),
                    BraceComment::Closed(length) if start + index + length > end)
            })
        };
        // A game without tags may follow only dashes, because `Movetext::skip` passes over `=`.
        let starts_untagged_game = || {
            self.has_move
                && token_text.starts_with(b"---")
                && lexer.next_token(end).is_some_and(|next| next.value == RawToken::MoveNumber(1))
        };
        (is_tag || is_separator && (end == lexer.source.len() || starts_untagged_game()))
            && !has_result
            && !ends_in_comment()
    }

    /// Returns whether the outside text that contains `offset` is followed by a move that cannot
    /// start a game, as when one game is split over two code blocks.
    pub(super) fn resumes_after(&self, offset: usize) -> bool {
        let rest = &self.movetext.lexer.source[self.outside_text_end..];
        offset < self.outside_text_end
            && matches!(rest, [b'2'..=b'9', ..] | [b'1', b'0'..=b'9', ..] | [b'1', b'.', b'.', ..])
    }
}

impl<'a> Movetext<'a> {
    /// Returns the items of the header of this game.
    fn header_items(&self) -> impl Iterator<Item = Spanned<HeaderItem>> + use<'a> {
        let end = self.start;
        iterate_items(self.lexer, self.header_start).take_while(move |item| item.span.start < end)
    }

    /// Returns whether the value of the `Result` tag is `0-0`.
    fn has_forfeit_result(&self) -> bool {
        let source = self.lexer.source;
        let results = self.header_items().filter_map(|item| match item.value {
            HeaderItem::TagPair(tag)
                if StandardTag::from_name(&source[tag.name.range()])
                    == Some(StandardTag::Result) =>
            {
                Some(&source[tag.value.range()])
            }
            _ => None,
        });
        results.last().is_some_and(|value| is_forfeit_score(value.trim_ascii()))
    }

    /// Returns whether the header has a FEN placement in a damaged tag, or in text among the tags.
    pub fn has_damaged_fen_tag(&self) -> bool {
        const ROW_SEPARATOR_COUNT: usize = 7;
        self.header_items().skip_while(|item| !item.value.is_tag()).any(|item| {
            !matches!(item.value, HeaderItem::TagPair(_) | HeaderItem::Comment)
                && memchr::memchr_iter(b'/', &self.lexer.source[item.span.range()]).count()
                    >= ROW_SEPARATOR_COUNT
        })
    }
}

/// Returns whether `source_text` is `0-0`, with any dash.
fn is_forfeit_score(source_text: &[u8]) -> bool {
    parse_all((literal("0"), dash, literal("0")), source_text).is_some()
}
