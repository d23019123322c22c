//! Classification of a line that may be either move text or text outside a game.

use crate::fen;
use crate::options::Notation;
use crate::pgn::lexer::notation::measure_move;
use crate::pgn::lexer::{Lexer, RawToken};
use crate::repair::is_iccf_move;
use crate::san::InvalidMove;
use crate::text::scan::{is_line_end, line_length, measure_prefix};
use crate::text::{Span, Spanned, decode_chars, is_dash, is_horizontal_whitespace};

/// The classification of a line, or of the rest of one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LineKind {
    /// Text that could be a game: a numbered move, a run of moves, or only tokens of move text.
    Movetext,
    /// A row of dashes, stars or the like, with its end offset.
    Separator(usize),
    /// A FEN or EPD record, with its end offset.
    Record(usize),
    /// Any other text, with the offset at which it ends: the line end, or a tag on the same line.
    Prose(usize),
}

/// Returns whether the line that starts at `start` of `source` could be part of a game.
pub fn starts_movetext(lexer: Lexer<'_>, start: usize) -> bool {
    lexer.source[start] != b'[' && classify_line(lexer, start) == LineKind::Movetext
}

/// Classifies the text from `start`, which is not whitespace, to the end of its line.
///
/// It returns at the first evidence of move text, so many games on one line take linear time.
pub fn classify_line(lexer: Lexer<'_>, start: usize) -> LineKind {
    if let Some(length) = measure_separator(&lexer.source[start..]) {
        return LineKind::Separator(start + length);
    }
    let lexer = Lexer { allows_joined_numbers: true, ..lexer };
    let (mut end, mut previous) = (start, TokenClass::Other);
    let (mut has_prose, mut has_move_or_result, mut starts_with_number) = (false, false, false);
    loop {
        // In prose, a brace does not open a comment that continues on the next line. This test
        // precedes the lexer, which would search the rest of the source for each such line.
        let next = &lexer.source[lexer.skip_whitespace(end)..];
        if has_prose && lexer.count_line_ends(end, lexer.offset_of(next)) > 0 {
            break;
        } else if has_prose && starts_multiline_comment(next) {
            return LineKind::Prose(find_line_end(lexer, lexer.offset_of(next)));
        }
        let Some(token) = lexer.next_token(end) else { break };
        let (class, span) = (classify_token(lexer, token), token.span);
        let is_next_line = lexer.count_line_ends(end, span.start) > 0;
        let is_evidence = match class {
            TokenClass::Move if starts_with_number && !is_next_line => true,
            TokenClass::Move => previous.is_number() || previous == TokenClass::Move,
            TokenClass::WeakMove | TokenClass::DamagedMove => previous == TokenClass::DottedNumber,
            TokenClass::Annotation => {
                previous == TokenClass::Move && !has_prose && lexer.source[span.start] == b'{'
            }
            _ => false,
        };
        // The move may be on the next line, after a line without prose such as `1.`.
        if is_evidence
            || previous == TokenClass::DottedNumber && starts_pattern(&lexer.source[span.start..])
            || previous == TokenClass::BareNumber
                && !has_prose
                && starts_iccf_pair(&lexer.source[span.start..])
        {
            return LineKind::Movetext;
        }
        let is_tag = matches!(
            token.value,
            RawToken::TagStart | RawToken::ForumWrapper | RawToken::Html | RawToken::Fence
        );
        if end > start && (is_tag || is_next_line) {
            break;
        }
        let rest = &lexer.source[span.start..];
        let line_end = || find_line_end(lexer, span.start);
        match token.value {
            // A placement such as `4k3/...` starts with what the lexer takes for a move number.
            RawToken::Invalid | RawToken::MoveNumber(_)
                if fen::detect_record(rest.trim_prefix(b"\"")) =>
            {
                return LineKind::Record(line_end());
            }
            RawToken::Comment | RawToken::UnclosedComment | RawToken::Punctuation
                if lexer.source[span.range()].iter().copied().any(is_line_end) =>
            {
                return if has_prose { LineKind::Prose(line_end()) } else { LineKind::Movetext };
            }
            _ => {}
        }
        starts_with_number |= end == start && class == TokenClass::DottedNumber;
        has_prose |= matches!(class, TokenClass::Prose | TokenClass::DamagedMove);
        // `--` alone on a line separates a signature, unless it is the whole input.
        let is_signature_line =
            &lexer.source[span.range()] == b"--" && lexer.source.trim_ascii() != b"--";
        has_move_or_result |= class == TokenClass::Move
            || class == TokenClass::WeakMove && !is_signature_line
            || matches!(token.value, RawToken::Result(_));
        if class != TokenClass::Annotation {
            previous = class;
        }
        end = span.end;
    }
    if has_move_or_result && !has_prose { LineKind::Movetext } else { LineKind::Prose(end) }
}

/// Returns whether `input` starts with a move in descriptive or ICCF notation. Four digits before
/// a word are a year.
fn starts_pattern(input: &[u8]) -> bool {
    let is_year = |length: usize| {
        matches!(input[length..], [b' ' | b',', b'A'..=b'Z' | b'a'..=b'z' | b' ' | b'-', ..])
            && !input[length..].starts_with(b"  ")
    };
    measure_move(input, Notation::Descriptive).is_some()
        || measure_move(input, Notation::Iccf).is_some_and(|length| !is_year(length))
}

/// Returns whether `input` starts with two moves in ICCF notation.
fn starts_iccf_pair(input: &[u8]) -> bool {
    let sample = &input[..input.len().min(12)];
    sample.split(u8::is_ascii_whitespace).take(2).filter(|token| is_iccf_move(token)).count() == 2
}

/// Returns the end of the line of `offset`, less trailing whitespace.
fn find_line_end(lexer: Lexer<'_>, offset: usize) -> usize {
    let rest = &lexer.source[offset..];
    offset + rest[..line_length(rest)].trim_ascii_end().len()
}

/// Returns whether `input` starts with a `{` that is not closed on its line.
fn starts_multiline_comment(input: &[u8]) -> bool {
    input.starts_with(b"{")
        && memchr::memchr3(b'}', b'\n', b'\r', input).is_none_or(|index| input[index] != b'}')
}

/// The role of a token as evidence that its line is move text.
#[derive(Clone, Copy, PartialEq, Eq)]
enum TokenClass {
    BareNumber,
    DottedNumber,
    /// A move, or an invalid token that is diagnosed as a specific error in one.
    Move,
    /// A move such as `--` or `0-0`, which also occurs in prose.
    WeakMove,
    /// An invalid token that is taken for a move only after a move number.
    DamagedMove,
    /// A token that may stand between a number and a move, or between two moves.
    Annotation,
    Prose,
    Other,
}

impl TokenClass {
    fn is_number(self) -> bool {
        matches!(self, Self::BareNumber | Self::DottedNumber)
    }
}

fn classify_token(
    lexer: Lexer<'_>,
    Spanned { value: token, span }: Spanned<RawToken>,
) -> TokenClass {
    const MAX_MOVE_LENGTH: usize = 7;
    let source_text = &lexer.source[span.range()];
    match token {
        // In `2024 a4` the number is a year.
        RawToken::MoveNumber(1000..) => TokenClass::Other,
        RawToken::MoveNumber(_) if source_text.iter().all(u8::is_ascii_digit) => {
            TokenClass::BareNumber
        }
        RawToken::MoveNumber(_) => TokenClass::DottedNumber,
        RawToken::Move(syntax) if syntax.san().to().is_some() || source_text[0] == b'O' => {
            TokenClass::Move
        }
        RawToken::Pattern => TokenClass::Move,
        RawToken::Move(_) => TokenClass::WeakMove,
        RawToken::Glyph(_) if source_text[0] == b'?' => TokenClass::DamagedMove,
        RawToken::Comment
        | RawToken::Glyph(_)
        | RawToken::Marker(_)
        | RawToken::Ellipsis
        | RawToken::Markdown
        | RawToken::Punctuation => TokenClass::Annotation,
        RawToken::Invalid if decode_chars(source_text).nth(MAX_MOVE_LENGTH).is_none() => {
            classify_invalid_token(lexer, span)
        }
        RawToken::Invalid => TokenClass::Prose,
        _ => TokenClass::Other,
    }
}

fn classify_invalid_token(lexer: Lexer<'_>, span: Span) -> TokenClass {
    let source_text = &lexer.source[span.range()];
    let has_rank = matches!(
        source_text,
        [.., b'a'..=b'z', b'0'..=b'9'] | [.., b'a'..=b'z', b'0'..=b'9', b'+' | b'#']
    );
    let is_diagnosed = || !InvalidMove::diagnose(source_text, lexer.language).is_prose();
    match source_text {
        [_, b'a'..=b'h', b'1'..=b'8'] => TokenClass::Move,
        [.., b'1'..=b'8'] if InvalidMove::is_descriptive(source_text) => TokenClass::Move,
        _ if has_rank && is_diagnosed() => TokenClass::Move,
        _ if has_rank || is_diagnosed() => TokenClass::DamagedMove,
        _ => TokenClass::Prose,
    }
}

/// Returns the length of the rest of the line if it is a row of three or more dashes, stars or
/// similar characters.
pub fn measure_separator(input: &[u8]) -> Option<usize> {
    let is_rule = |character| is_dash(character) || "=*_~#+─━═•".contains(character);
    let length = measure_prefix(input, |character| {
        is_rule(character) || is_horizontal_whitespace(character)
    });
    let row = input[..length].trim_ascii_end();
    let ends_line = input.get(length).is_none_or(|&byte| is_line_end(byte));
    (ends_line && decode_chars(row).filter(|&character| is_rule(character)).nth(2).is_some())
        .then_some(row.len())
}
