//! The grammar of the markup that surrounds PGN on web pages.
//!
//! ```text
//! html          = "<" "/"? element attributes ">" | "<!" ... ">" | "&" entity ";"
//! forum_wrapper = "[" "/"? ("pgn" attributes | ("code" | "quote" | "spoiler") ("=" attributes)?) "]"
//! ```

use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::tag_no_case;
use nom::combinator::{not, opt, peek};

use crate::syntax::primitives::{literal, satisfy_char, take_bytes_at_most};
use crate::syntax::{ByteResult, no_match};

/// The limit on the length of the attributes, which keeps a line of `<` linear.
const MAX_ATTRIBUTE_LENGTH: usize = 512;

const ELEMENTS: &[&str] = &[
    "a",
    "article",
    "b",
    "blockquote",
    "body",
    "br",
    "center",
    "code",
    "div",
    "em",
    "font",
    "footer",
    "form",
    "h1",
    "h2",
    "h3",
    "h4",
    "head",
    "header",
    "hr",
    "html",
    "i",
    "img",
    "li",
    "link",
    "main",
    "meta",
    "nav",
    "ol",
    "p",
    "pre",
    "script",
    "section",
    "small",
    "span",
    "strong",
    "style",
    "table",
    "tbody",
    "td",
    "textarea",
    "th",
    "title",
    "tr",
    "tt",
    "u",
    "ul",
];

/// Parses an HTML tag or character reference.
pub fn html(input: &[u8]) -> ByteResult<'_, ()> {
    alt((html_tag, literal("&quot;"), literal("&nbsp;"), literal("&#34;"))).parse(input)
}

fn html_tag(input: &[u8]) -> ByteResult<'_, ()> {
    let (input, ()) = literal("<").parse(input)?;
    let (input, ()) = alt((literal("!"), element)).parse(input)?;
    let (input, _) =
        take_bytes_at_most(MAX_ATTRIBUTE_LENGTH, |byte| !b"<>{}".contains(&byte)).parse(input)?;
    literal(">").parse(input)
}

/// Parses the name of an HTML element, with the `/` of a closing tag.
fn element(input: &[u8]) -> ByteResult<'_, ()> {
    let (input, _) = opt(literal("/")).parse(input)?;
    let (rest, name) = take_bytes_at_most(11, |byte| byte.is_ascii_alphanumeric()).parse(input)?;
    // This excludes a mail address such as `<a_smith@example.org>`.
    peek(satisfy_char(|next| next.is_whitespace() || "/>".contains(next))).parse(rest)?;
    match ELEMENTS.iter().any(|element| element.as_bytes().eq_ignore_ascii_case(name)) {
        true => Ok((rest, ())),
        false => Err(no_match(input)),
    }
}

/// Parses a marker such as `[pgn]`, `[/pgn]` or `[code]` that forum software puts around a game.
pub fn forum_wrapper(input: &[u8]) -> ByteResult<'_, ()> {
    let (input, _) = (literal("["), opt(literal("/"))).parse(input)?;
    let (input, ()) = alt((pgn_wrapper, other_wrapper)).parse(input)?;
    literal("]").parse(input)
}

fn pgn_wrapper(input: &[u8]) -> ByteResult<'_, ()> {
    let (input, _) = tag_no_case("pgn").parse(input)?;
    not(satisfy_char(char::is_alphanumeric)).parse(input)?;
    wrapper_attributes(input)
}

fn other_wrapper(input: &[u8]) -> ByteResult<'_, ()> {
    let (input, _) =
        alt((tag_no_case("code"), tag_no_case("quote"), tag_no_case("spoiler"))).parse(input)?;
    input.strip_prefix(b"=").map_or(Ok((input, ())), wrapper_attributes)
}

fn wrapper_attributes(input: &[u8]) -> ByteResult<'_, ()> {
    take_bytes_at_most(MAX_ATTRIBUTE_LENGTH, |byte| !b"[]\r\n".contains(&byte))
        .map(drop)
        .parse(input)
}
