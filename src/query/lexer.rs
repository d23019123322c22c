//! The tokens of a query.
//!
//! ```text
//! name     = (letter | "_") (letter | digit | "_")*
//! number   = ("+" | "-")? digit+ ("." digit+)?
//! string   = '"' (character | '\"' | '\\')* '"'
//! ```

use nom::branch::alt;
use nom::bytes::complete::{is_not, take_while, take_while1};
use nom::character::complete::{anychar, char, one_of};
use nom::combinator::{opt, recognize, value, verify};
use nom::multi::many0_count;
use nom::sequence::preceded;
use nom::{Err, Parser};

use super::problem::Problem;
use crate::combinator::{CustomProblem, Input, ParseError, ParseResult};
use crate::diagnostic::Quote;
use crate::syntax::primitives::{literal, parse_all, saturating_u64};
use crate::text::Span;

/// The error of the query's parsers.
pub type QueryError<'a> = ParseError<Input<'a>>;

pub fn span_of(text: Input<'_>) -> Span {
    Span::new(text.location_offset(), text.location_offset() + text.len())
}

/// Parses optional whitespace.
pub fn space0(input: Input<'_>) -> ParseResult<'_, Input<'_>> {
    take_while(char::is_whitespace).parse(input)
}

/// Parses a keyword or a tag name.
pub fn name(input: Input<'_>) -> ParseResult<'_, Input<'_>> {
    let text = take_while1(|character: char| character.is_ascii_alphanumeric() || character == '_');
    verify(text, |text: &Input<'_>| !text.starts_with(char::is_numeric)).parse(input)
}

/// Parses optional whitespace and the keyword `expected`.
pub fn keyword<'a>(expected: &str) -> impl Parser<Input<'a>, Output = (), Error = QueryError<'a>> {
    preceded(space0, verify(name, move |name| *name.fragment() == expected)).map(drop)
}

/// Parses `text` as a number, in the same way for a query and for the value of a tag.
pub fn parse_number(text: &str) -> Option<f64> {
    let sign = opt(alt((literal("+"), literal("-"))));
    parse_all((sign, saturating_u64, opt((literal("."), saturating_u64))), text.as_bytes())?;
    text.parse().ok()
}

/// Parses a string, and returns the text between its quotes with its escapes.
pub fn string(input: Input<'_>) -> ParseResult<'_, Input<'_>> {
    let escape = recognize((char('\\'), opt(one_of("\"\\"))));
    let (rest, text) =
        preceded(char('"'), recognize(many0_count(alt((is_not("\"\\"), escape))))).parse(input)?;
    let unclosed = |_: Err<QueryError<'_>>| {
        let problem = Problem::UnclosedString.locate(span_of(input));
        problem.with_fix(span_of(rest), "\"").into_failure(input)
    };
    value(text, char('"')).parse(rest).map_err(unclosed)
}

/// Parses everything up to whitespace, a parenthesis or a quote.
pub fn bare_token(input: Input<'_>) -> ParseResult<'_, Input<'_>> {
    take_while1(|next: char| !next.is_whitespace() && !"()\"".contains(next)).parse(input)
}

/// Parses any token. A string that is not closed extends to the end of the input.
pub fn token(input: Input<'_>) -> ParseResult<'_, Input<'_>> {
    match alt((recognize(string), bare_token, recognize(anychar))).parse(input) {
        Err(Err::Failure(_)) => nom::combinator::rest(input),
        result => result,
    }
}

/// Returns the start of `token`, for a message.
pub fn quote_token(token: Input<'_>) -> String {
    Quote::new(token.as_bytes()).as_str().into()
}

/// Returns the problem that the token at `input` is not what `expected` describes.
pub fn describe_unexpected(input: Input<'_>, expected: &'static str) -> CustomProblem {
    let found = token(input).ok().map(|(_, token)| token);
    let span = span_of(found.unwrap_or(input));
    Problem::Unexpected { expected, found: found.map(quote_token) }.locate(span)
}

/// Skips whitespace and runs `parser`. If that does not match, it fails with `expected`.
pub fn require<'a, O>(
    expected: &'static str,
    mut parser: impl Parser<Input<'a>, Output = O, Error = QueryError<'a>>,
) -> impl Parser<Input<'a>, Output = O, Error = QueryError<'a>> {
    move |input| {
        let (input, _) = space0(input)?;
        match parser.parse(input) {
            Err(Err::Error(_)) => Err(describe_unexpected(input, expected).into_failure(input)),
            result => result,
        }
    }
}

/// Returns the problem that `text` is a misspelling of one of `keywords`, if it is similar to one.
pub fn suggest_keyword(text: Input<'_>, keywords: &[&'static str]) -> Option<CustomProblem> {
    let found = quote_token(text);
    let measure = |keyword: &str| strsim::osa_distance(&found.to_lowercase(), keyword);
    let keyword = keywords.iter().copied().min_by_key(|keyword| measure(keyword))?;
    let max_distance = 1 + usize::from(keyword.len() > 6);
    (found != keyword && measure(keyword) <= max_distance).then(|| {
        let problem = Problem::MisspelledKeyword { found: found.clone(), keyword };
        problem.locate(span_of(text)).with_fix(span_of(text), keyword)
    })
}
