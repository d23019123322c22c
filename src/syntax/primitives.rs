//! The smallest parsers, generic over the input type and the error type.

use nom::error::ParseError;
use nom::{AsBytes, Err, IResult, Input, Mode, Offset, OutputMode, PResult, Parser};
use nom_locate::LocatedSpan;

use super::error::{Expectation, GrammarError, expect, expected, no_match};
use crate::chess::{File, Rank, Square};
use crate::text::{
    Span, Spanned, decode_first, is_dash, is_horizontal_whitespace, is_whitespace, scan,
};

/// The input type of a stamma parser: `&str`, `&[u8]`, or a `LocatedSpan` of either.
///
/// ```
/// use stamma::combinator::{Input, square};
///
/// assert!(square::<_, ()>("e4").is_ok());
/// assert!(square::<_, ()>(&b"e4"[..]).is_ok());
/// assert!(square::<_, ()>(Input::new("e4")).is_ok());
/// ```
pub trait Text: Input + AsBytes + Offset {}

impl<I: Input + AsBytes + Offset> Text for I {}

/// Returns whether the items of `I` are characters, so that it cannot be split inside one.
const fn is_utf8<I: Text>() -> bool {
    size_of::<I::Item>() > 1
}

/// The result of a parser on bytes whose caller recovers from an error without a reason.
pub type ByteResult<'a, T> = IResult<&'a [u8], T, ()>;

/// A closure as a parser.
///
/// nom's blanket implementation instantiates seven functions for each closure type. This one
/// instantiates one, and shares the rest between closures that have the same signature.
struct Primitive<F>(F);

impl<I, O, E: ParseError<I>, F: FnMut(I) -> IResult<I, O, E>> Parser<I> for Primitive<F> {
    type Output = O;
    type Error = E;

    #[inline]
    fn process<OM: OutputMode>(&mut self, input: I) -> PResult<OM, I, O, E> {
        apply_mode::<OM, I, O, E>(self.0(input))
    }
}

/// Discards the output or the recoverable error of `result` if the mode `OM` does not use it.
#[inline]
fn apply_mode<OM: OutputMode, I, O, E>(result: IResult<I, O, E>) -> PResult<OM, I, O, E> {
    match result {
        Ok((rest, output)) => Ok((rest, OM::Output::bind(|| output))),
        Err(Err::Error(error)) => Err(Err::Error(OM::Error::bind(|| error))),
        Err(Err::Failure(error)) => Err(Err::Failure(error)),
        Err(Err::Incomplete(needed)) => Err(Err::Incomplete(needed)),
    }
}

/// Returns the output of `parser` if it matches all of `input`.
#[inline]
pub fn parse_all<I: Text, T>(
    mut parser: impl Parser<I, Output = T, Error = ()>,
    input: I,
) -> Option<T> {
    match parser.parse(input) {
        Ok((rest, output)) if rest.input_len() == 0 => Some(output),
        _ => None,
    }
}

/// Runs `rule` on the bytes of `input`, and returns `expectation` as the error if it does not match.
///
/// A large grammar is thus compiled once, and not for each input type and error type of its public
/// parser. `rule` must consume whole characters.
#[inline]
pub fn parse_bytes<I: Text, E: GrammarError<I>, T>(
    expectation: &'static Expectation,
    rule: impl FnOnce(&[u8]) -> ByteResult<'_, T>,
    input: I,
) -> IResult<I, T, E> {
    let bytes = input.as_bytes();
    match rule(bytes) {
        Ok((rest, output)) => Ok((input.take_from(bytes.len() - rest.len()), output)),
        Err(_) => Err(expected(input, expectation)),
    }
}

/// Parses one byte that `convert` maps to a value. In a `str` the byte must be ASCII.
#[inline(always)]
pub fn map_byte<I: Text, E: GrammarError<I>, T>(
    convert: impl Fn(u8) -> Option<T>,
) -> impl Parser<I, Output = T, Error = E> {
    Primitive(move |input: I| {
        if let [byte, ..] = *input.as_bytes()
            && (!is_utf8::<I>() || byte.is_ascii())
            && let Some(value) = convert(byte)
        {
            Ok((input.take_from(1), value))
        } else {
            Err(no_match(input))
        }
    })
}

/// Parses exactly `expected`.
#[inline(always)]
pub fn literal<I: Text, E: GrammarError<I>>(
    expected: &'static str,
) -> impl Parser<I, Output = (), Error = E> {
    Primitive(move |input: I| match input.as_bytes().starts_with(expected.as_bytes()) {
        true => Ok((input.take_from(expected.len()), ())),
        false => Err(no_match(input)),
    })
}

/// Parses one or more bytes that satisfy `predicate`, which is applied a block at a time.
///
/// In a `str` it stops before a character unless all of its bytes satisfy `predicate`.
#[inline(always)]
pub fn take_bytes_while1<I: Text, E: GrammarError<I>>(
    predicate: impl Fn(u8) -> bool,
) -> impl Parser<I, Output = I, Error = E> {
    Primitive(move |input: I| {
        let bytes = input.as_bytes();
        let mut length = scan::find_offset(bytes, |byte| !predicate(byte));
        while is_utf8::<I>() && matches!(bytes.get(length), Some(0x80..0xc0)) {
            length -= 1;
        }
        if length == 0 { Err(no_match(input)) } else { Ok(input.take_split(length)) }
    })
}

/// Parses at most `max_length` bytes that satisfy `predicate`, and possibly none.
pub fn take_bytes_at_most<'a>(
    max_length: usize,
    predicate: fn(u8) -> bool,
) -> impl Parser<&'a [u8], Output = &'a [u8], Error = ()> {
    Primitive(move |input: &'a [u8]| {
        let window = &input[..input.len().min(max_length)];
        let length = window.iter().position(|&byte| !predicate(byte)).unwrap_or(window.len());
        Ok(input.take_split(length))
    })
}

/// Parses one character that `convert` maps to a value.
#[inline]
pub fn map_char<I: Text, E: GrammarError<I>, T>(
    convert: impl Fn(char) -> Option<T>,
) -> impl Parser<I, Output = T, Error = E> {
    Primitive(move |input: I| {
        if let Some((character, length)) = decode_first(input.as_bytes())
            && let Some(value) = convert(character)
        {
            Ok((input.take_from(length), value))
        } else {
            Err(no_match(input))
        }
    })
}

/// Parses any one character.
#[inline]
pub fn character<I: Text, E: GrammarError<I>>(input: I) -> IResult<I, char, E> {
    map_char(Some).parse(input)
}

/// Parses one character that satisfies `predicate`.
#[inline]
pub fn satisfy_char<I: Text, E: GrammarError<I>>(
    predicate: impl Fn(char) -> bool,
) -> impl Parser<I, Output = char, Error = E> {
    map_char(move |character| predicate(character).then_some(character))
}

/// Parses zero or more characters that satisfy `predicate`.
#[inline]
pub fn take_chars_while0<I: Text, E: GrammarError<I>>(
    predicate: impl Fn(char) -> bool,
) -> impl Parser<I, Output = I, Error = E> {
    Primitive(move |input: I| {
        Ok(input.take_split(scan::measure_prefix(input.as_bytes(), &predicate)))
    })
}

/// Parses one or more characters that satisfy `predicate`.
#[inline]
pub fn take_chars_while1<I: Text, E: GrammarError<I>>(
    predicate: impl Fn(char) -> bool,
) -> impl Parser<I, Output = I, Error = E> {
    Primitive(move |input: I| match scan::measure_prefix(input.as_bytes(), &predicate) {
        0 => Err(no_match(input)),
        length => Ok(input.take_split(length)),
    })
}

/// Parses a hyphen, a minus sign or a dash of any length.
#[inline]
pub fn dash<I: Text, E: GrammarError<I>>(input: I) -> IResult<I, char, E> {
    satisfy_char(is_dash).parse(input)
}

/// Parses optional whitespace within a line.
#[inline]
pub fn space0<I: Text, E: GrammarError<I>>(input: I) -> IResult<I, I, E> {
    take_chars_while0(is_horizontal_whitespace).parse(input)
}

/// Parses optional whitespace, including line ends.
#[inline]
pub fn multispace0<I: Text, E: GrammarError<I>>(input: I) -> IResult<I, I, E> {
    take_chars_while0(is_whitespace).parse(input)
}

/// Returns `input` without its leading whitespace and line ends.
#[inline]
pub fn skip_whitespace<I: Text>(input: I) -> I {
    let bytes = input.as_bytes();
    let length = bytes.iter().take_while(|byte| matches!(byte, b' ' | b'\n' | b'\r')).count();
    match &bytes[length..] {
        [b'!'..=b'~', ..] => input.take_from(length),
        rest => input.take_from(length + scan::measure_prefix(rest, is_whitespace)),
    }
}

/// Parses decimal digits. A value above `u64::MAX` saturates.
#[inline]
pub fn saturating_u64<I: Text, E: GrammarError<I>>(input: I) -> IResult<I, u64, E> {
    let (mut value, mut length) = (0u64, 0);
    while let Some(digit @ b'0'..=b'9') = input.as_bytes().get(length) {
        value = value.saturating_mul(10).saturating_add(u64::from(digit - b'0'));
        length += 1;
    }
    if length == 0 { Err(no_match(input)) } else { Ok((input.take_from(length), value)) }
}

/// Parses a file, from `a` to `h`.
#[inline]
pub fn file<I: Text, E: GrammarError<I>>(input: I) -> IResult<I, File, E> {
    map_byte(|label| File::from_label(label.into())).parse(input)
}

/// Parses a rank, from `1` to `8`.
#[inline]
pub fn rank<I: Text, E: GrammarError<I>>(input: I) -> IResult<I, Rank, E> {
    map_byte(|label| Rank::from_label(label.into())).parse(input)
}

/// Parses a square, from `a1` to `h8`.
///
/// # Errors
/// Returns `Err::Error` if the input does not start with a lower-case file and a rank.
///
/// ```
/// use stamma::{Square, combinator::{parse_complete, square}};
///
/// assert_eq!(parse_complete(square, "e4")?, Square::E4);
/// let error = parse_complete(square, "e9").unwrap_err();
/// assert_eq!(error.to_string(), "1:1: expected a square, found `e9`");
/// # Ok::<(), stamma::Error>(())
/// ```
#[inline]
pub fn square<I: Text, E: GrammarError<I>>(input: I) -> IResult<I, Square, E> {
    const SQUARE: &Expectation = &Expectation::new("a square");
    expect(SQUARE, (file, rank)).map(|(file, rank)| Square::new(file, rank)).parse(input)
}

/// Runs `parser` in the caller's mode, complete or streaming, and returns its output with the span
/// that it consumed.
///
/// # Errors
/// Returns the error of `parser`.
///
/// ```
/// use stamma::combinator::{parse_complete, spanned, square};
///
/// let (_, target) = parse_complete((square, spanned(square)), "e2e4")?;
/// assert_eq!(target.span.range(), 2..4);
/// assert!(parse_complete(spanned(square), "e9").is_err());
/// # Ok::<(), stamma::Error>(())
/// ```
pub fn spanned<T: AsBytes, X, O, E: ParseError<LocatedSpan<T, X>>>(
    parser: impl Parser<LocatedSpan<T, X>, Output = O, Error = E>,
) -> impl Parser<LocatedSpan<T, X>, Output = Spanned<O>, Error = E> {
    WithSpan(parser)
}

/// The parser of [`spanned`]. A closure could not forward the mode `OM` to the inner parser.
struct WithSpan<P>(P);

impl<T: AsBytes, X, P: Parser<LocatedSpan<T, X>>> Parser<LocatedSpan<T, X>> for WithSpan<P> {
    type Output = Spanned<P::Output>;
    type Error = P::Error;

    #[inline]
    fn process<OM: OutputMode>(
        &mut self,
        input: LocatedSpan<T, X>,
    ) -> PResult<OM, LocatedSpan<T, X>, Self::Output, Self::Error> {
        let start = input.location_offset();
        let (rest, output) = self.0.process::<OM>(input)?;
        let span = Span::new(start, rest.location_offset());
        Ok((rest, OM::Output::map(output, |value| Spanned { value, span })))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn byte_parsers_split_str_only_at_char_boundaries() {
        let below_a9 = |byte| byte != 0xa9;
        assert_eq!(take_bytes_while1::<_, ()>(below_a9).parse("aèé"), Ok(("é", "aè")));
        assert!(take_bytes_while1::<_, ()>(below_a9).parse("é").is_err());
        assert!(map_byte::<_, (), _>(Some).parse("é").is_err());
        assert_eq!(map_byte::<_, (), _>(Some).parse("é".as_bytes()), Ok((&[0xa9][..], 0xc3)));
    }
}
