//! Advice on values of date, rating and `ECO` tags that cannot be right.

use super::{Date, Rating, is_unknown_value};
use crate::diagnostic::{DiagnosticSink, Quote};
use crate::pgn::problem::Problem;
use crate::text::Span;

/// A rating above this is a typing error. The strongest engines are rated below it.
const MAX_RATING: u16 = 4500;

/// Reports advice if the value of a tag cannot be right. A value that means "unknown" is accepted.
pub fn validate_tag_value(source: &[u8], name: Span, value_span: Span, sink: &mut DiagnosticSink) {
    let (name, value) = (&source[name.range()], &source[value_span.range()]);
    // All of the names below end in one of two letters, which rules out most tags at once.
    if !matches!(name.last(), Some(b'e' | b'E' | b'o' | b'O')) {
        return;
    }
    let is_any =
        |names: &[&str]| names.iter().any(|known| known.as_bytes().eq_ignore_ascii_case(name));
    let (is_valid, expected) = if is_any(&["Date", "UTCDate", "EventDate"]) {
        let is_valid = Date::parse_bytes(value).is_some_and(Date::is_in_calendar)
            && !value.iter().any(|byte| matches!(byte, b'-' | b'/'));
        (is_valid, "a date such as `2023.02.28`, with `??` for an unknown part")
    } else if is_any(&["WhiteElo", "BlackElo"]) {
        let is_valid = Rating::parse_bytes(value).is_some_and(|rating| rating.value <= MAX_RATING);
        (is_valid, "a whole number up to 4500")
    } else if is_any(&["ECO"]) {
        (
            matches!(
                value,
                [b'A'..=b'E', b'0'..=b'9', b'0'..=b'9']
                    | [b'A'..=b'E', b'0'..=b'9', b'0'..=b'9', b'/' | b'a'..=b'z', ..]
            ),
            "a code from `A00` to `E99`",
        )
    } else {
        return;
    };
    if !is_valid && !is_unknown_value(value) {
        let problem = Problem::ImpossibleTagValue {
            name: Quote::new(name),
            value: Quote::new(value),
            expected,
        };
        sink.report(value_span, problem);
    }
}
