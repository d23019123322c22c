//! The grammar of annotation glyphs.
//!
//! ```text
//! glyph = "\"? "$" digit+ | "!" | "?" | "+-" | "±" | "N" | ...
//! ```

use nom::branch::alt;
use nom::combinator::{map_opt, opt};
use nom::sequence::preceded;
use nom::{IResult, Parser};

use crate::syntax::primitives::{Text, literal, parse_bytes, saturating_u64};
use crate::syntax::{ByteResult, Expectation, GrammarError, no_match};
use crate::text::{decode_first, is_dash};

/// Symbols and their numbers. Each precedes its own prefixes, and `-` matches any dash.
#[rustfmt::skip]
const SYMBOLS: [(&str, u8); 39] = [
    ("!!", 3), ("??", 4), ("!?", 5), ("?!", 6), ("!", 1), ("?", 2),
    ("‼", 3), ("⁇", 4), ("⁉", 5), ("⁈", 6),
    ("+/=", 14), ("+=", 14), ("⩲", 14), ("=/+", 15), ("=+", 15), ("⩱", 15),
    ("+/-", 16), ("±", 16), ("-/+", 17), ("∓", 17),
    ("+--", 20), ("--+", 21), ("+-", 18), ("-+", 19),
    ("=/∞", 44), ("~=", 44), ("=", 10), ("∞", 13), ("inf", 13), ("~", 13),
    ("□", 7), ("⨀", 22), ("↑", 36), ("→", 40), ("⇆", 132), ("∆", 140),
    ("RR", 145), ("N", 146), ("D", 201),
];

/// Parses an annotation glyph, as `$14` or as a symbol such as `!?`, and returns its number.
///
/// # Errors
/// Returns `Err::Error` if the input does not start with a glyph, or its number is above 255.
///
/// ```
/// use stamma::combinator::{glyph, parse_complete};
///
/// assert_eq!(parse_complete(glyph, "+-")?, 18);
/// let error = parse_complete(glyph, "$256").unwrap_err();
/// assert_eq!(error.to_string(), "1:1: expected a glyph, found `$256`");
/// # Ok::<(), stamma::Error>(())
/// ```
pub fn glyph<I: Text, E: GrammarError<I>>(input: I) -> IResult<I, u8, E> {
    const GLYPH: &Expectation = &Expectation::new("a glyph");
    parse_bytes(GLYPH, number_or_symbol, input)
}

#[inline]
fn number_or_symbol(input: &[u8]) -> ByteResult<'_, u8> {
    let digits = preceded((opt(literal("\\")), literal("$")), saturating_u64);
    alt((map_opt(digits, |number| number.try_into().ok()), symbol)).parse(input)
}

fn symbol(input: &[u8]) -> ByteResult<'_, u8> {
    match SYMBOLS.iter().find_map(|&(symbol, number)| Some((match_symbol(input, symbol)?, number)))
    {
        Some((length, number)) => Ok((&input[length..], number)),
        None => Err(no_match(input)),
    }
}

/// Returns the length of `symbol` at the start of `input`. A symbol that is spelled with letters
/// does not match the start of a longer token, such as `Nf3` or `N-KB3`.
fn match_symbol(input: &[u8], symbol: &str) -> Option<usize> {
    let length = symbol.chars().try_fold(0, |length, expected| {
        let (actual, width) = decode_first(&input[length..])?;
        (actual == expected || expected == '-' && is_dash(actual)).then_some(length + width)
    })?;
    let continues_token =
        |next: char| next.is_alphanumeric() || is_dash(next) || "@:×".contains(next);
    let is_prefix = symbol.starts_with(char::is_alphabetic)
        && decode_first(&input[length..]).is_some_and(|(next, _)| continues_token(next));
    (!is_prefix).then_some(length)
}

/// Fast path for [`glyph`]: returns the length and number of `$14`, `!` or `?!`. It declines a `?`
/// that may stand for a lost move or character.
#[inline(always)]
pub fn glyph_fast(input: &[u8]) -> Option<(usize, u8)> {
    let index = |mark: &u8| usize::from(*mark == b'?');
    match input {
        [b'$', digits @ ..] => {
            let (rest, number) = saturating_u64::<_, ()>(digits).ok()?;
            Some((input.len() - rest.len(), number.try_into().ok()?))
        }
        [first @ (b'!' | b'?'), second @ (b'!' | b'?'), b' ' | b')' | b'\n' | b'\r', ..] => {
            Some((2, [[3, 5], [6, 4]][index(first)][index(second)]))
        }
        [mark @ (b'!' | b'?'), b' ' | b')' | b'\n' | b'\r', ..] => Some((1, [1, 2][index(mark)])),
        _ => None,
    }
}

#[test]
fn fast_path_matches_grammar() {
    for source in
        ["! ", "?)", "!!\n", "?? ", "!? ", "?! ", "? !", "$0", "$14)", "$255 ", "$256", "$"]
    {
        let expected = glyph::<_, ()>(source).ok();
        let actual = glyph_fast(source.as_bytes());
        assert_eq!(actual.map(|(length, number)| (&source[length..], number)), expected);
    }
}
