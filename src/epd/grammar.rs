//! ```text
//! record    = fields (";"* operation)* ";"*     four fields of a FEN, or all six
//! operation = (opcode | operand) operand*       without an opcode it is a note
//! opcode    = letter (letter | digit | "_")*
//! operand   = '"' text '"' | token
//! ```

use nom::Parser;
use nom::branch::alt;
use nom::combinator::{opt, recognize, rest};
use nom::multi::many0_count;

use super::operand::Quoting;
use crate::syntax::primitives::{
    literal, parse_all, saturating_u64, take_bytes_while1, take_chars_while0, take_chars_while1,
};
use crate::syntax::{ByteResult, no_match};
use crate::text::{decode_chars, is_whitespace};

/// The opcodes that start a new operation even if the `;` before them is missing.
const COMMON_OPCODES: [&str; 13] =
    ["acd", "acn", "acs", "am", "bm", "ce", "dm", "fmvn", "hmvc", "id", "pm", "pv", "sm"];

/// An opcode or an operand.
#[derive(Clone, Copy)]
pub struct Token<'a> {
    /// The source text, with any quotes.
    pub source: &'a [u8],
    /// The text without the enclosing quotes.
    pub text: &'a [u8],
    pub quoting: Quoting,
}

impl<'a> Token<'a> {
    pub fn new_bare(text: &'a [u8]) -> Self {
        Self { source: text, text, quoting: Quoting::Bare }
    }
}

/// A token that starts with a number and directly follows the fields, such as `57,35,2`.
pub struct JoinedClock<'a> {
    pub token: &'a [u8],
    pub number: u64,
    /// Whether a delimiter follows `number`, which then is not part of a score or a time.
    pub has_delimiter: bool,
}

/// Parses the number of a [`JoinedClock`], and a comma after it.
pub fn joined_clock(input: &[u8]) -> ByteResult<'_, JoinedClock<'_>> {
    let (input, _) = separator0(input)?;
    let (_, Token { text: token, .. }) = bare_token(input)?;
    let (rest, number) = saturating_u64(input)?;
    let has_delimiter = rest.first().is_some_and(|next| b",|[({#".contains(next));
    let (rest, _) = opt(literal(",")).parse(rest)?;
    Ok((rest, JoinedClock { token, number, has_delimiter }))
}

/// Returns the number of FEN fields in `text`.
pub fn count_fields(text: &[u8]) -> usize {
    let text: String = decode_chars(text).collect();
    text.split(|next| is_separator(next) || next == '_').filter(|field| !field.is_empty()).count()
}

/// Engines leave NUL and other control characters at the ends of lines.
fn is_separator(character: char) -> bool {
    is_whitespace(character) || character.is_control()
}

pub fn is_opcode(text: &[u8]) -> bool {
    text.first().is_some_and(u8::is_ascii_alphabetic)
        && text.iter().all(|&byte| byte.is_ascii_alphanumeric() || byte == b'_')
}

pub fn is_comment_opcode(text: &[u8]) -> bool {
    matches!(text, [b'c', b'0'..=b'9'])
}

pub fn is_common_opcode(text: &[u8]) -> bool {
    COMMON_OPCODES.iter().any(|opcode| opcode.as_bytes() == text)
}

fn separator0(input: &[u8]) -> ByteResult<'_, &[u8]> {
    take_chars_while0(is_separator).parse(input)
}

/// Parses any separators and semicolons between operations.
pub fn terminator0(input: &[u8]) -> ByteResult<'_, &[u8]> {
    take_chars_while0(|character| is_separator(character) || character == ';').parse(input)
}

fn bare_token(input: &[u8]) -> ByteResult<'_, Token<'_>> {
    let (rest, text) =
        take_chars_while1(|character| !is_separator(character) && character != ';').parse(input)?;
    Ok((rest, Token::new_bare(text)))
}

fn string(quoting: Quoting, input: &[u8]) -> ByteResult<'_, Token<'_>> {
    let has_escapes = quoting == Quoting::Escaped;
    let ordinary = take_bytes_while1(|byte| (byte != b'"') & !(has_escapes & (byte == b'\\')));
    let escape = alt((literal("\\\""), literal("\\\\"), literal("\\")));
    let (start, ()) = literal("\"").parse(input)?;
    let (end, text) = recognize(many0_count(alt((ordinary.map(drop), escape)))).parse(start)?;
    let (rest, ()) = literal("\"").parse(end)?;
    Ok((rest, Token { source: &input[..input.len() - rest.len()], text, quoting }))
}

/// Parses a string with `quoting`, or else a verbatim string or a bare token. It fails at `;`, at
/// the end of the input, and at a quote that is not closed.
pub fn token(quoting: Quoting, input: &[u8]) -> ByteResult<'_, Token<'_>> {
    match input {
        [b'"', ..] => string(quoting, input).or_else(|_| string(Quoting::Verbatim, input)),
        _ => bare_token(input),
    }
}

/// Parses the rest of the line from a quote at which [`token`] has failed.
pub fn unclosed_string(input: &[u8]) -> ByteResult<'_, &[u8]> {
    let (text, _) = separator0(input)?;
    literal("\"").parse(text)?;
    rest(text)
}

/// Parses the next operand of an operation. If `may_end` is set, it fails before what is evidently
/// the next operation, whose `;` is missing.
pub fn operand(quoting: Quoting, may_end: bool, input: &[u8]) -> ByteResult<'_, Token<'_>> {
    let (input, _) = separator0(input)?;
    let (rest, token) = token(quoting, input)?;
    let starts_operation = may_end
        && (is_common_opcode(token.source)
            || is_comment_opcode(token.source) && separator0(rest)?.0.starts_with(b"\""));
    if starts_operation { Err(no_match(input)) } else { Ok((rest, token)) }
}

/// Parses a token that has a quote only at each end, and a separator, a `;` or nothing after it.
fn well_formed_token(quoting: Quoting, input: &[u8]) -> ByteResult<'_, ()> {
    let (rest, is_well_formed) = if input.starts_with(b"\"") {
        let (rest, _) = string(quoting, input)?;
        (rest, rest.is_empty() || !terminator0(rest)?.1.is_empty())
    } else {
        let (rest, token) = bare_token(input)?;
        (rest, !token.text.contains(&b'"'))
    };
    if is_well_formed { Ok((rest, ())) } else { Err(no_match(input)) }
}

/// Returns how the strings of `operations` are quoted. They have escapes unless that leaves a quote
/// unbalanced and parsing them verbatim does not, as in `c0 "dir\"; c1 "b";`.
pub fn detect_quoting(operations: &[u8]) -> Quoting {
    let is_well_formed = |quoting| {
        let next_token = |input| well_formed_token(quoting, terminator0(input)?.0);
        parse_all((many0_count(next_token), terminator0), operations).is_some()
    };
    let is_verbatim = operations.contains(&b'\\')
        && !is_well_formed(Quoting::Escaped)
        && is_well_formed(Quoting::Verbatim);
    if is_verbatim { Quoting::Verbatim } else { Quoting::Escaped }
}
