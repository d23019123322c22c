//! Advice on values of date, rating and `ECO` tags that cannot be right.

use super::{Date, Rating, ValueKind, WellKnownTag, is_unknown_value};
use crate::diagnostic::{DiagnosticSink, Quote};
use crate::pgn::problem::Problem;
use crate::text::Span;

/// A rating above this is a typing error. The strongest engines are rated below it.
const MAX_RATING: u16 = 4500;

/// Reports advice if the value of a tag cannot be right. A value that means "unknown" is accepted.
pub fn validate_tag_value(source: &[u8], name: Span, value_span: Span, sink: &mut DiagnosticSink) {
    let (name, value) = (&source[name.range()], &source[value_span.range()]);
    let has_name = |tag: &&WellKnownTag| tag.name().as_bytes().eq_ignore_ascii_case(name);
    let Some(tag) = WellKnownTag::VALIDATED.iter().find(has_name) else { return };
    let (is_valid, expected) = match tag.kind() {
        ValueKind::Date => {
            let is_valid = Date::parse_bytes(value).is_some_and(Date::is_in_calendar)
                && !value.iter().any(|byte| matches!(byte, b'-' | b'/'));
            (is_valid, "a date such as `2023.02.28`, with `??` for an unknown part")
        }
        ValueKind::Rating => {
            let is_valid =
                Rating::parse_bytes(value).is_some_and(|rating| rating.value <= MAX_RATING);
            (is_valid, "a whole number up to 4500")
        }
        // `ECO` is the only other validated tag.
        _ => (is_eco_code(value), "a code from `A00` to `E99`"),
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

fn is_eco_code(value: &[u8]) -> bool {
    matches!(value, [b'A'..=b'E', b'0'..=b'9', b'0'..=b'9', suffix @ ..]
        if matches!(suffix, [] | [b'/' | b'a'..=b'z', ..]))
}
