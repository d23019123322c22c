//! The tokens that the notations share.
//!
//! ```text
//! markers    = en_passant? check? en_passant?             each after an optional "," and spaces
//! check      = "+" | "++" | "#" | ("dis" | "dbl" | "double")? ("ch" | "check") | "mate" | "checkmate"
//! en_passant = "e.p." | "ep" | "en passant"
//! ```

use nom::Parser;
use nom::combinator::opt;

use crate::chess::{Bitboard, File, Rank, Square};
use crate::language::Language;
use crate::notation::pattern::MovePattern;
use crate::san::Check;
use crate::syntax::primitives::{dash, skip_whitespace, space0};
use crate::syntax::{ByteResult, no_match};
use crate::text::{decode_first, is_dash};

/// The form of algebraic notation that a grammar accepts.
#[derive(Clone, Copy, Debug)]
pub struct Dialect {
    pub language: Language,
    /// Whether spaces may separate the parts of a move.
    pub allows_spaces: bool,
    /// Whether letter case counts, and `?` is any file or rank.
    pub is_pattern: bool,
}

impl Dialect {
    pub fn skip_spaces(self, input: &[u8]) -> &[u8] {
        if self.allows_spaces && !self.is_pattern { skip_spaces(input) } else { input }
    }
}

pub fn skip_spaces(input: &[u8]) -> &[u8] {
    space0::<_, ()>(input).map_or(input, |(rest, _)| rest)
}

/// Parses optional spaces and the first entry of `table` that matches, in any letter case.
pub fn symbol<'a, T: Copy>(input: &'a [u8], table: &[(&str, T)]) -> ByteResult<'a, T> {
    find_entry(input, table, |_, _| true)
}

/// As [`symbol`], for an entry that is not the start of a longer word.
pub fn word<'a, T: Copy>(input: &'a [u8], table: &[(&str, T)]) -> ByteResult<'a, T> {
    find_entry(input, table, |text, rest| {
        !(text.ends_with(char::is_alphabetic) && rest.first().is_some_and(u8::is_ascii_alphabetic))
    })
}

fn find_entry<'a, T: Copy>(
    input: &'a [u8],
    table: &[(&str, T)],
    is_complete: fn(&str, &[u8]) -> bool,
) -> ByteResult<'a, T> {
    let input = skip_spaces(input);
    for &(text, value) in table {
        if let Some((start, rest)) = input.split_at_checked(text.len())
            && start.eq_ignore_ascii_case(text.as_bytes())
            && is_complete(text, rest)
        {
            return Ok((rest, value));
        }
    }
    Err(no_match(input))
}

/// Parses optional spaces and one of `words`.
pub fn keyword<'a>(input: &'a [u8], words: &[&str]) -> ByteResult<'a, ()> {
    let rest = words.iter().find_map(|&text| word(input, &[(text, ())]).ok());
    rest.ok_or_else(|| no_match(input))
}

/// Skips one of `words`, if `input` starts with one.
pub fn skip_keyword<'a>(input: &'a [u8], words: &[&str]) -> &'a [u8] {
    keyword(input, words).map_or(input, |(rest, ())| rest)
}

/// Returns the value of `result`, or `None` and `input` if it is an error.
pub fn optional<'a, T>(input: &'a [u8], result: ByteResult<'a, T>) -> (&'a [u8], Option<T>) {
    result.map_or((input, None), |(rest, value)| (rest, Some(value)))
}

/// Parses a file letter in either case, and returns its squares.
pub fn file(input: &[u8]) -> ByteResult<'_, Bitboard> {
    let (letter, rest) = input.split_first().ok_or_else(|| no_match(input))?;
    let file =
        File::from_label(letter.to_ascii_lowercase().into()).ok_or_else(|| no_match(input))?;
    Ok((rest, Bitboard::file(file)))
}

/// Parses a rank digit, and returns its squares.
pub fn rank(input: &[u8]) -> ByteResult<'_, Bitboard> {
    let (&digit, rest) = input.split_first().ok_or_else(|| no_match(input))?;
    Ok((rest, Bitboard::rank(Rank::from_label(digit.into()).ok_or_else(|| no_match(input))?)))
}

/// Returns the square whose file and rank have the ASCII `digits`.
pub fn convert_digits([file, rank]: [u8; 2]) -> Option<Square> {
    let index = |digit: u8| usize::from(digit.wrapping_sub(b'1'));
    Some(Square::new(*File::ALL.get(index(file))?, *Rank::ALL.get(index(rank))?))
}

/// Parses the markers after a move and adds them to `pattern`. The move must end after them.
pub fn markers(input: &[u8], pattern: MovePattern) -> ByteResult<'_, MovePattern> {
    let (rest, (early, check, late)) =
        (opt(en_passant), opt(check), opt(en_passant)).parse(input)?;
    let continues = |(next, _): (char, _)| next.is_alphanumeric() || next == '=' || is_dash(next);
    if check.is_none() && decode_first(rest).is_some_and(continues) {
        return Err(no_match(rest));
    }
    let is_en_passant = pattern.is_en_passant || early.or(late).is_some();
    let is_capture = if is_en_passant { Some(true) } else { pattern.is_capture };
    Ok((rest, MovePattern { check, is_en_passant, is_capture, ..pattern }))
}

fn check(input: &[u8]) -> ByteResult<'_, Check> {
    let signs = [("++", Check::Check), ("+", Check::Check), ("#", Check::Mate), ("‡", Check::Mate)];
    if let Ok((rest, check)) = symbol(input, &signs) {
        // `+-` and `+=` are glyphs.
        let is_glyph = dash::<_, ()>(rest).is_ok() || matches!(rest, [b'=' | b'/', ..]);
        return if is_glyph { Err(no_match(input)) } else { Ok((rest, check)) };
    }
    let input = skip_keyword(skip_keyword(input, &[","]), &["with"]);
    let input = skip_keyword(input, &["dis.", "dis", "dbl.", "dbl", "double", "discovered"]);
    let words = [
        ("checkmate", Check::Mate),
        ("check mate", Check::Mate),
        ("mate", Check::Mate),
        ("check", Check::Check),
        ("ch", Check::Check),
    ];
    // `Ch6` is the next move, of a French or Spanish knight. In `ch12.` a move number follows.
    if let [b'C' | b'c', b'h', b'1'..=b'8', rest @ ..] = skip_whitespace(input)
        && !matches!(rest, [b'0'..=b'9' | b'.', ..])
    {
        return Err(no_match(input));
    }
    word(input, &words)
}

pub fn en_passant(input: &[u8]) -> ByteResult<'_, ()> {
    let spellings = ["en passant", "e.p.", "e. p.", "e.p", "ep", "(e.p.)", "(ep)"];
    keyword(skip_keyword(input, &[","]), &spellings)
}

/// Skips whitespace, and a move number such as `12.`, `12...` or `12)` or the dots alone.
pub fn skip_move_number(input: &[u8]) -> &[u8] {
    let input = skip_whitespace(input);
    let digit_count = input.iter().take_while(|byte| byte.is_ascii_digit()).count();
    let mut rest = &input[digit_count..];
    // Without a dot, four digits are a move in ICCF notation.
    let mut is_number =
        matches!(digit_count, 1..=3) && rest.first().is_some_and(u8::is_ascii_whitespace);
    let dots = [(".", ()), ("…", ()), (")", ())];
    while let Ok((after, ())) = symbol(rest, &dots[..2 + usize::from(digit_count > 0)]) {
        (rest, is_number) = (after, true);
    }
    // In `5254.` the dot ends a sentence.
    let is_iccf = digit_count >= 4 && skip_whitespace(rest).is_empty();
    if is_number && !is_iccf { skip_whitespace(rest) } else { input }
}

/// Skips the glyphs, punctuation and whitespace after a move.
pub fn skip_punctuation(mut input: &[u8]) -> &[u8] {
    while let [b'!' | b'?' | b'.' | b',' | b';', rest @ ..] = skip_whitespace(input) {
        input = rest;
    }
    skip_whitespace(input)
}
