//! Evaluation of a comparison, with the parser of the value that it reads.

use std::borrow::Cow;
use std::cmp::Ordering;

use super::ast::{Comparison, Operator, Subject, Value};
use super::lexer::parse_number;
use crate::pgn::{Date, Game, GameResult, Rating, TimeControl, ValueKind, WellKnownTag};

pub(super) fn get_value_kind(tag_name: &str) -> ValueKind {
    WellKnownTag::find(tag_name).map_or(ValueKind::Text, WellKnownTag::kind)
}

/// Returns the text that a comparison on `tag_name` reads, unless `game` has no such value.
#[inline]
pub fn get_tag_value<'a>(game: &'a Game, tag_name: &str) -> Option<Cow<'a, str>> {
    if tag_name.eq_ignore_ascii_case("Date") { game.date_text() } else { game.tag(tag_name) }
}

impl Comparison {
    pub(super) fn matches(&self, game: &Game) -> bool {
        match (&self.subject.value, &self.value.value) {
            (Subject::Tag(name), Value::String(expected))
                if name.eq_ignore_ascii_case("Result") =>
            {
                self.matches_result(game, expected)
            }
            (Subject::Tag(name), _) => self.matches_tag(game, name),
            (Subject::Player, _) => {
                self.matches_tag(game, "White") || self.matches_tag(game, "Black")
            }
            (Subject::Plies, Value::Number(expected)) => {
                self.compare_numbers(game.ply_count() as f64, *expected)
            }
            (Subject::Plies, _) => false,
        }
    }

    /// Compares the canonical text of the game's result. Other text is sought in the tag.
    fn matches_result(&self, game: &Game, expected: &str) -> bool {
        match (self.operator.value, GameResult::parse(expected)) {
            (Operator::Contains, _) => {
                game.result().as_str().contains(expected) || self.matches_tag(game, "Result")
            }
            (operator, Some(expected)) => {
                operator.accepts(game.result().as_str().cmp(expected.as_str()))
            }
            (_, None) => self.matches_tag(game, "Result"),
        }
    }

    fn matches_tag(&self, game: &Game, name: &str) -> bool {
        get_tag_value(game, name).is_some_and(|actual| self.matches_text(name, &actual))
    }

    #[cfg(feature = "compression")]
    pub(super) fn matches_operations(&self, get_tag: &dyn Fn(&str) -> Option<String>) -> bool {
        match (&self.subject.value, &self.value.value) {
            (Subject::Tag(name), _) => {
                get_tag(name).is_some_and(|actual| self.matches_text(name, &actual))
            }
            (Subject::Plies, Value::Number(expected)) => self.compare_numbers(0.0, *expected),
            _ => false,
        }
    }

    /// Compares `actual`, the value of the tag `name`.
    #[inline]
    fn matches_text(&self, name: &str, actual: &str) -> bool {
        let operator = self.operator.value;
        match &self.value.value {
            _ if matches!(actual.trim_ascii(), "" | "?") => false,
            Value::Number(expected) => parse_as_number(actual, get_value_kind(name))
                .is_some_and(|actual| self.compare_numbers(actual, *expected)),
            Value::Date(expected) => {
                Date::parse(actual).is_some_and(|actual| compare_dates(actual, operator, *expected))
            }
            Value::String(expected) if operator == Operator::Contains => {
                contains_ignoring_case(actual, expected)
            }
            Value::String(expected) => operator.accepts(actual.cmp(expected)),
        }
    }

    fn compare_numbers(&self, actual: f64, expected: f64) -> bool {
        actual.partial_cmp(&expected).is_some_and(|ordering| self.operator.value.accepts(ordering))
    }
}

impl Operator {
    fn accepts(self, ordering: Ordering) -> bool {
        match self {
            Self::Equal | Self::Contains => ordering.is_eq(),
            Self::NotEqual => ordering.is_ne(),
            Self::Less => ordering.is_lt(),
            Self::LessOrEqual => ordering.is_le(),
            Self::Greater => ordering.is_gt(),
            Self::GreaterOrEqual => ordering.is_ge(),
        }
    }
}

/// Returns whether the comparison holds for every day that `actual` can denote.
fn compare_dates(actual: Date, operator: Operator, expected: Date) -> bool {
    let locate = |day| match day {
        _ if day < expected.first => Ordering::Less,
        _ if day > expected.last => Ordering::Greater,
        _ => Ordering::Equal,
    };
    let possible = locate(actual.first)..=locate(actual.last);
    [Ordering::Less, Ordering::Equal, Ordering::Greater]
        .into_iter()
        .all(|ordering| !possible.contains(&ordering) || operator.accepts(ordering))
}

fn contains_ignoring_case(haystack: &str, needle: &str) -> bool {
    if haystack.is_ascii() && needle.is_ascii() {
        let is_match = |window: &[u8]| window.eq_ignore_ascii_case(needle.as_bytes());
        return needle.is_empty() || haystack.as_bytes().windows(needle.len()).any(is_match);
    }
    haystack.char_indices().any(|(index, _)| {
        let mut actual = fold_case(&haystack[index..]);
        fold_case(needle).all(|expected| actual.next() == Some(expected))
    })
}

/// Folds case by way of upper case, so that `ß` equals `ss` and `ς` equals `σ`.
fn fold_case(text: &str) -> impl Iterator<Item = char> {
    text.chars().flat_map(char::to_uppercase).flat_map(char::to_lowercase)
}

/// Returns the number that `value` compares as: a rating, a base time in seconds, or a decimal.
fn parse_as_number(value: &str, kind: ValueKind) -> Option<f64> {
    match kind {
        ValueKind::Rating => Rating::parse(value).map(|rating| rating.value.into()),
        ValueKind::TimeControl => TimeControl::parse(value).map(|time| time.base().as_secs_f64()),
        _ => parse_number(value.trim_ascii()),
    }
}
