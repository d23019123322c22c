//! The grammar of a tag pair.
//!
//! ```text
//! tag_pair = "[" name string "]"               with any whitespace between the parts
//! name     = (letter | digit | "_" | "+" | "#" | "=" | ":" | "-")+
//! string   = '"' (character | '\"' | '\\')* '"'
//!          | quote character* quote            not escaped, or with typographic quotes
//! ```

use std::borrow::Cow;

use nom::branch::alt;
use nom::combinator::{not, opt};
use nom::multi::many0_count;
use nom::sequence::{delimited, preceded, terminated};
use nom::{IResult, Parser};

use crate::syntax::primitives::{
    Text, literal, multispace0, satisfy_char, space0, take_bytes_while1,
};
use crate::syntax::{Expectation, GrammarError, expect};
use crate::text::scan::{compute_match_mask, find_offset, is_line_end};
use crate::text::{Charset, unescape};

/// A PGN tag pair, as parts of the input `I`.
///
/// ```
/// use stamma::combinator::{parse_complete, tag_pair};
///
/// let tag = parse_complete(tag_pair, r#"[Event "The \"Lantern\" Cup"]"#)?;
/// assert_eq!((tag.name(), &*tag.value()), ("Event", r#"The "Lantern" Cup"#));
/// # Ok::<(), stamma::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TagPair<I> {
    pub(crate) name: I,
    /// The text between the quotes.
    pub(crate) value: I,
    /// Whether the value has ASCII quotes, and escapes the quotes and backslashes inside it.
    pub(crate) is_escaped: bool,
}

impl<I: Text> TagPair<I> {
    /// Returns the name of the tag.
    pub fn name(&self) -> &str {
        // The grammar accepts only ASCII in a name.
        str::from_utf8(self.name.as_bytes()).unwrap_or_default()
    }

    /// Returns the value of the tag, without its quotes and escapes.
    pub fn value(&self) -> Cow<'_, str> {
        let bytes = self.value.as_bytes();
        let decoded = Charset::detect(bytes).decode(bytes);
        if self.is_escaped { unescape(decoded) } else { decoded }
    }
}

/// Parses a PGN tag pair, such as `[Round "3"]`.
///
/// # Errors
/// Returns `Err::Error` if the input does not start with a whole tag pair.
///
/// ```
/// use stamma::combinator::{parse_complete, tag_pair};
///
/// assert_eq!(parse_complete(tag_pair, r#"[Round "3"]"#)?.value(), "3");
/// let error = parse_complete(tag_pair, "[Round 3]").unwrap_err();
/// assert_eq!(error.to_string(), "1:8: expected a value in quotes, found `3]`");
/// # Ok::<(), stamma::Error>(())
/// ```
#[inline]
pub fn tag_pair<I: Text, E: GrammarError<I>>(input: I) -> IResult<I, TagPair<I>, E> {
    match tag_pair_fast(input.as_bytes()) {
        Some((name_end, value_end)) => {
            let name = input.take(name_end).take_from(1);
            let value = input.take(value_end).take_from(name_end + 2);
            Ok((input.take_from(value_end + 2), TagPair { name, value, is_escaped: true }))
        }
        None => tag_pair_general(input),
    }
}

/// Fast path for `[Name "value"]` with no escaped quote and no extra whitespace. Returns the offsets
/// at which the name and the value end. It declines near the end of the input.
#[inline(always)]
pub fn tag_pair_fast(input: &[u8]) -> Option<(usize, usize)> {
    let name_end = find_name_end(input.first_chunk()?)?;
    let value_end = name_end + 2 + find_offset(input.get(name_end + 2..)?, is_quote_or_control);
    // A backslash changes where the value ends only if it precedes the quote.
    let &[.., last, b'"', b']'] = input.get(..value_end + 2)? else { return None };
    (last != b'\\').then_some((name_end, value_end))
}

/// Returns the end of the name if `window` starts with `[Name "`.
#[inline(always)]
pub(super) fn find_name_end(window: &[u8; 19]) -> Option<usize> {
    let non_letters =
        compute_match_mask(window[1..].first_chunk()?, |byte| !byte.is_ascii_alphabetic());
    let name_end = 1 + non_letters.trailing_zeros() as usize;
    ((window[0] == b'[') & (name_end > 1) & (window[name_end..][..2] == *b" \""))
        .then_some(name_end)
}

/// Matches a quote and each control character, in one comparison.
#[inline(always)]
pub(super) fn is_quote_or_control(byte: u8) -> bool {
    byte ^ 2 <= b'"' ^ 2
}

#[inline(never)]
fn tag_pair_general<I: Text, E: GrammarError<I>>(input: I) -> IResult<I, TagPair<I>, E> {
    const STRING: &Expectation = &Expectation::new("a value in quotes");
    let escaped = delimited(literal("\""), escaped_value, (literal("\""), closing_bracket));
    let unescaped = delimited(expect(STRING, quote), unescaped_value, (quote, closing_bracket));
    let value = alt((escaped.map(|value| (value, true)), unescaped.map(|value| (value, false))));
    (bracket_and_name, value)
        .map(|(name, (value, is_escaped))| TagPair { name, value, is_escaped })
        .parse(input)
}

/// Parses the name of a tag.
pub fn tag_name<I: Text, E: GrammarError<I>>(input: I) -> IResult<I, I, E> {
    const NAME: &Expectation = &Expectation::new("a tag name");
    let is_name_byte = |byte: u8| byte.is_ascii_alphanumeric() || b"_+#=:-".contains(&byte);
    expect(NAME, take_bytes_while1(is_name_byte)).parse(input)
}

/// Parses an ASCII or typographic double quote.
pub fn quote<I: Text, E: GrammarError<I>>(input: I) -> IResult<I, char, E> {
    const QUOTE: &Expectation = &Expectation::new("`\"`");
    expect(QUOTE, satisfy_char(|character| matches!(character, '"' | '“' | '”' | '„'))).parse(input)
}

fn bracket_and_name<I: Text, E: GrammarError<I>>(input: I) -> IResult<I, I, E> {
    const TAG_PAIR: &Expectation = &Expectation::new("a tag pair");
    delimited((expect(TAG_PAIR, literal("[")), multispace0), tag_name, multispace0).parse(input)
}

fn closing_bracket<I: Text, E: GrammarError<I>>(input: I) -> IResult<I, (), E> {
    const BRACKET: &Expectation = &Expectation::new("`]`");
    preceded(multispace0, expect(BRACKET, literal("]"))).parse(input)
}

#[inline(always)]
fn is_value_delimiter(byte: u8) -> bool {
    (byte == b'"') | (byte == b'\\') | is_line_end(byte)
}

/// Parses a value in which a backslash escapes the next quote or backslash.
fn escaped_value<I: Text, E: GrammarError<I>>(input: I) -> IResult<I, I, E> {
    let unescaped = take_bytes_while1(|byte| !is_value_delimiter(byte)).map(drop);
    let escape = terminated(literal("\\"), opt(alt((literal("\""), literal("\\")))));
    let (rest, _) = many0_count(alt((unescaped, escape))).parse(input.clone())?;
    Ok(input.take_split(input.input_len() - rest.input_len()))
}

/// Parses a value without escapes. It ends before a line end and before another tag.
fn unescaped_value<I: Text, E: GrammarError<I>>(input: I) -> IResult<I, I, E> {
    let other_tag = (bracket_and_name, quote, not((space0, literal("]"))));
    let character = satisfy_char(|character| !matches!(character, '\n' | '\r'));
    let (rest, _) = many0_count((not((quote, closing_bracket)), not(other_tag), character))
        .parse(input.clone())?;
    Ok(input.take_split(input.input_len() - rest.input_len()))
}

#[test]
fn fast_path_matches_grammar() {
    let mut rng = fastrand::Rng::with_seed(6);
    let parts = [
        "[Event \"",
        "\"]",
        "\"",
        "\\",
        " ",
        "a",
        "é",
        "\n",
        "]",
        "[",
        "1",
        "a value of some length",
    ];
    let mut hit_count = 0;
    for _ in 0..10_000 {
        let tail = (0..rng.usize(..6)).map(|_| rng.choice(parts).unwrap());
        let source: String =
            std::iter::once(parts[0]).chain(tail).chain([" ".repeat(37).as_str()]).collect();
        assert_eq!(tag_pair::<_, ()>(&*source), tag_pair_general(&*source));
        hit_count += usize::from(tag_pair_fast(source.as_bytes()).is_some());
    }
    assert!(hit_count > 500);
}
