//! The choice between the grammars of the tokens.
//!
//! ```text
//! token = tag_pair | move_number | move | marker | glyph | comment | "(" | ")" | result
//! ```

use nom::Parser;
use nom::branch::alt;
use nom::combinator::value;

use super::comment::{BraceComment, measure_brace_comment, measure_line_comment};
use super::markup::{forum_wrapper, html};
use super::move_number::{dots, move_number};
use super::tag_pair::tag_pair;
use crate::chess::Outcome;
use crate::language::Language;
use crate::options::{Notation, Options};
use crate::san::parsers::{glyph, outcome};
use crate::san::{MoveSyntax, find_invalid_token_end, marker, move_token};
use crate::syntax::primitives::{literal, map_byte, parse_all, skip_whitespace};
use crate::syntax::{ByteResult, no_match};
use crate::text::scan::{count_lines, is_line_end};
use crate::text::{Span, Spanned, trim_end_whitespace};

/// A token, before the parser interprets it in its context.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RawToken {
    /// The `[` of a tag pair, or of a damaged tag at the start of a line.
    TagStart,
    MoveNumber(u64),
    Move(MoveSyntax),
    /// A move in the [notation](Lexer::notation) of the lexer, which only a board can resolve.
    Pattern,
    /// A `+`, `#` or `e.p.` that stands apart from its move.
    Marker(MoveSyntax),
    Glyph(u8),
    Comment,
    UnclosedComment,
    UnmatchedBrace,
    VariationStart,
    VariationEnd,
    Result(Outcome),
    /// Dots that stand for a move already given, or the byte `0xff` that ends some old files.
    Ellipsis,
    /// A comma or an empty variation.
    Punctuation,
    Html,
    /// A delimiter of emphasis, such as `**`, or the bullet of a list item.
    Markdown,
    /// The delimiter of a Markdown code block.
    Fence,
    /// A marker such as `[pgn]` or `[/pgn]`.
    ForumWrapper,
    Invalid,
}

/// Splits `source` into tokens.
#[derive(Clone, Copy, Debug)]
pub struct Lexer<'a> {
    pub source: &'a [u8],
    pub language: Language,
    /// The notation of moves, if the grammar of SAN does not cover it.
    pub notation: Option<Notation>,
    /// Whether a move number may be joined to its move with no dot, as in `1e4 e5 2Nf3`.
    /// Otherwise the digit of `8f5` is a misread letter.
    pub allows_joined_numbers: bool,
}

impl<'a> Lexer<'a> {
    #[inline]
    pub fn new(source: &'a [u8], options: Options) -> Self {
        let notation = options.notation.filter(|notation| {
            matches!(notation, Notation::Iccf | Notation::Descriptive | Notation::Words)
        });
        Self { source, language: options.language, notation, allows_joined_numbers: false }
    }

    /// Returns the offset of `rest`, which is a suffix of the source.
    #[inline]
    pub fn offset_of(&self, rest: &[u8]) -> usize {
        self.source.len() - rest.len()
    }

    /// Returns the offset of the first character from `offset` on that is not whitespace.
    #[inline]
    pub fn skip_whitespace(&self, offset: usize) -> usize {
        self.offset_of(skip_whitespace(&self.source[offset..]))
    }

    /// Returns whether only whitespace precedes `offset` on its line.
    pub fn is_line_start(&self, offset: usize) -> bool {
        trim_end_whitespace(&self.source[..offset]).last().is_none_or(|&byte| is_line_end(byte))
    }

    /// Returns the number of line ends from `start` up to `end`. Two or more make a blank line.
    pub fn count_line_ends(&self, start: usize, end: usize) -> usize {
        count_lines(&self.source[start..end])
    }

    /// Returns the first token from `offset` on, or `None` at the end of the source.
    #[inline(never)]
    pub fn next_token(&self, offset: usize) -> Option<Spanned<RawToken>> {
        let start = self.skip_whitespace(offset);
        if let Some(notation) = self.notation
            && let Some((length, token)) = self.measure_notation_token(start, notation)
        {
            return Some(Span::new(start, start + length).with_value(token));
        }
        let input = &self.source[start..];
        let with_length = |length, token| Some((&input[length..], token));
        let language = self.language;
        let chess_move =
            |input| move_before_result(input, language).or_else(|_| move_token(input, language));
        let parsed = match input.first()? {
            b'{' => match measure_brace_comment(input) {
                BraceComment::Closed(length) => with_length(length, RawToken::Comment),
                BraceComment::Unclosed(length) => with_length(length, RawToken::UnclosedComment),
            },
            b'%' if !self.is_line_start(start) => None,
            b';' | b'%' => with_length(measure_line_comment(input), RawToken::Comment),
            b'}' => with_length(1, RawToken::UnmatchedBrace),
            b'(' | b'[' if let Ok((rest, marker)) = marker(input) => {
                Some((rest, RawToken::Marker(marker)))
            }
            b'(' => Some(opening_parenthesis(input)),
            b')' => with_length(1, RawToken::VariationEnd),
            b'[' if tag_pair::<_, ()>(input).is_ok() => with_length(1, RawToken::TagStart),
            b'[' => value(RawToken::ForumWrapper, forum_wrapper).parse(input).ok().or_else(|| {
                with_length(1, RawToken::TagStart).filter(|_| self.is_line_start(start))
            }),
            b'<' | b'&' => value(RawToken::Html, html).parse(input).ok(),
            b'`' | b'~' if let Some(length) = self.measure_fence(start) => {
                with_length(length, RawToken::Fence)
            }
            _ if let Some(length) = self.measure_markdown(start) => {
                with_length(length, RawToken::Markdown)
            }
            b'0'..=b'9' => alt((
                outcome.map(RawToken::Result),
                chess_move.map(RawToken::Move),
                move_number.map(RawToken::MoveNumber),
            ))
            .parse(input)
            .ok(),
            _ => alt((
                chess_move.map(RawToken::Move),
                outcome.map(RawToken::Result),
                glyph.map(RawToken::Glyph),
                marker.map(RawToken::Marker),
                value(RawToken::Ellipsis, dots),
                map_byte(|byte| (byte == 0xff).then_some(RawToken::Ellipsis)),
                value(RawToken::Punctuation, literal(",")),
            ))
            .parse(input)
            .ok(),
        };
        let token =
            parsed.map(|(rest, token)| Span::new(start, self.offset_of(rest)).with_value(token));
        Some(
            token
                .filter(|&token| !self.is_move_fragment(token))
                .unwrap_or_else(|| self.invalid_token(start)),
        )
    }

    /// Returns the first token from `offset` on that is not a comment.
    pub fn next_token_after_comments(&self, offset: usize) -> Option<Spanned<RawToken>> {
        std::iter::successors(self.next_token(offset), |token| self.next_token(token.span.end))
            .find(|token| token.value != RawToken::Comment)
    }

    /// Returns the end of the `}` that follows the invalid token at `span`, if that token is a word
    /// and starts a comment whose `{` is missing.
    pub fn find_unopened_comment_end(&self, span: Span) -> Option<usize> {
        const MAX_DISTANCE: usize = 512;
        let window = &self.source[span.start..self.source.len().min(span.end + MAX_DISTANCE)];
        let index = memchr::memchr3(b'{', b'}', b'[', window)?;
        let is_word = !self.source[span.range()].iter().any(u8::is_ascii_digit);
        (is_word && window[index] == b'}').then_some(span.start + index + 1)
    }

    /// Returns the invalid token that starts at `start`.
    pub fn invalid_token(&self, start: usize) -> Spanned<RawToken> {
        let end = match self.source[start..] {
            [b'<', b'>', ..] => start + 2,
            _ => find_invalid_token_end(self.source, start, self.language),
        };
        Span::new(start, end).with_value(RawToken::Invalid)
    }

    /// Returns whether a well-formed `token` is really the start of a damaged move.
    fn is_move_fragment(&self, Spanned { value: token, span }: Spanned<RawToken>) -> bool {
        let (source_text, rest) = (&self.source[span.range()], &self.source[span.end..]);
        let is_joined = self.source[..span.start].last().is_some_and(|&previous| {
            previous.is_ascii_alphanumeric() || b"+#!?".contains(&previous)
        });
        match token {
            // `8f5`, or the `1,5` of a score.
            RawToken::MoveNumber(_) if source_text.last().is_some_and(u8::is_ascii_digit) => {
                let is_joined_move = rest.first().is_some_and(u8::is_ascii_alphabetic);
                is_joined_move && !self.allows_joined_numbers || rest.starts_with(b",")
            }
            // Unless it is joined to a move, `???` is a lost move, and `?f3` has a lost character.
            RawToken::Glyph(_) if source_text[0] == b'?' => {
                // The moves `exd6 e.p.`, `exd6(e.p.)` and `e8(Q)` end with punctuation.
                let ends_move = matches!(
                    self.source[..span.start],
                    [.., b'p', b'.'] | [.., b'p', b'.', b')'] | [.., b'(', b'A'..=b'Z', b')']
                );
                !(is_joined || ends_move)
                    && (self.source[span.start..].starts_with(b"???")
                        || matches!(rest, [b'a'..=b'h' | b'x' | b'1'..=b'8', ..]))
            }
            // The letter in `N f3` or `N?3` is a knight, and not the glyph for a novelty.
            RawToken::Glyph(_) if !is_joined && self.language.match_role(source_text).is_some() => {
                rest.starts_with(b"?") || matches!(skip_whitespace(rest), [b'a'..=b'h' | b'x', ..])
            }
            _ => false,
        }
    }
}

/// Parses a move that is joined to the result, as in `Nc61-0`. It takes precedence over
/// [`move_token`], which would parse `O-O0-1` as castling on the queenside.
fn move_before_result(input: &[u8], language: Language) -> ByteResult<'_, MoveSyntax> {
    const MAX_MOVE_LENGTH: usize = 16;
    const HALF_LEAD_BYTE: u8 = "½".as_bytes()[0];
    let token = input.iter().take(MAX_MOVE_LENGTH).take_while(|byte| !byte.is_ascii_whitespace());
    for (length, &byte) in token.enumerate().skip(2) {
        if let (b'0' | b'1' | HALF_LEAD_BYTE, (text, rest)) = (byte, input.split_at(length))
            && outcome::<_, ()>(rest).is_ok()
            && let Some(syntax) = parse_all(|input| move_token(input, language), text)
        {
            return Ok((rest, syntax));
        }
    }
    Err(no_match(input))
}

fn opening_parenthesis(input: &[u8]) -> (&[u8], RawToken) {
    match skip_whitespace(&input[1..]) {
        [b')', rest @ ..] => (rest, RawToken::Punctuation),
        // Scoresheets mark a draw offer with `(=)`.
        [b'=', b')', rest @ ..] => (rest, RawToken::Comment),
        _ => (&input[1..], RawToken::VariationStart),
    }
}
