//! Dates with unknown parts.

use std::borrow::Cow;
use std::ops::RangeInclusive;

use crate::pgn::Game;

/// A date that may have unknown parts, as the range of days that it denotes.
///
/// ```
/// use stamma::pgn::Date;
///
/// let date = Date::parse("2015.03.??").unwrap();
/// assert_eq!(date, Date { first: [2015, 3, 1], last: [2015, 3, 31] });
/// assert_eq!((date.year(), date.month(), date.day()), (Some(2015), Some(3), None));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Date {
    /// The least year, month and day.
    pub first: [u16; 3],
    /// The greatest year, month and day. Every month counts as having 31 days.
    pub last: [u16; 3],
}

impl Date {
    const UNKNOWN: Self = Self { first: [0, 1, 1], last: [9999, 12, 31] };

    /// Parses a year, then optionally a month and a day, each after `.`, `-` or `/`. An unknown
    /// digit is `?`, and a month or day of `00` is unknown too. Returns `None` for other text, and
    /// if no part is known.
    pub fn parse(text: &str) -> Option<Self> {
        Self::parse_bytes(text.as_bytes()).filter(|&date| date != Self::UNKNOWN)
    }

    /// Unlike [`parse`](Self::parse), accepts `????.??.??`.
    pub(super) fn parse_bytes(text: &[u8]) -> Option<Self> {
        let mut parts = text.trim_ascii().split(|byte| matches!(byte, b'.' | b'-' | b'/'));
        let year = parse_part(parts.next()?, 4..=4)?;
        let month = parse_part(parts.next().unwrap_or(b"00"), 1..=2)?;
        let day = parse_part(parts.next().unwrap_or(b"00"), 1..=2)?;
        let restrict = |range: [u16; 2], max: u16| match range {
            [0, 0] | [0, 9] => Some([1, max]),
            [first, last] => (first <= max).then_some([first.max(1), last.min(max)]),
        };
        let (month, day) = (restrict(month, 12)?, restrict(day, 31)?);
        let date = Self { first: [year[0], month[0], day[0]], last: [year[1], month[1], day[1]] };
        parts.next().is_none().then_some(date)
    }

    /// Returns the year, if all of its digits are known.
    pub fn year(self) -> Option<u16> {
        self.get_part(0)
    }

    /// Returns the month, from 1 to 12, if it is known.
    pub fn month(self) -> Option<u16> {
        self.get_part(1)
    }

    /// Returns the day of the month, from 1 to 31, if it is known.
    pub fn day(self) -> Option<u16> {
        self.get_part(2)
    }

    /// Returns whether the year, the month and the day are all known.
    pub fn is_complete(self) -> bool {
        self.first == self.last
    }

    /// Returns whether the two dates can denote the same day.
    pub fn overlaps(self, other: Self) -> bool {
        (0..3).all(|part| {
            self.first[part] <= other.last[part] && other.first[part] <= self.last[part]
        })
    }

    /// Returns whether the calendar has a day that this date denotes.
    pub(super) fn is_in_calendar(self) -> bool {
        let is_leap_year = |year| year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
        let day_count = match self.month() {
            Some(2) => 28 + u16::from(self.year().is_none_or(is_leap_year)),
            Some(4 | 6 | 9 | 11) => 30,
            _ => 31,
        };
        self.first[2] <= day_count
    }

    fn get_part(self, index: usize) -> Option<u16> {
        (self.first[index] == self.last[index]).then_some(self.first[index])
    }
}

impl Game {
    /// Returns the date of the `Date` tag or, if that has none, of `UTCDate`.
    pub fn date(&self) -> Option<Date> {
        Date::parse(&self.date_text()?)
    }

    /// Returns the tag value from which [`date`](Self::date) is parsed, or else that of `Date`.
    pub(crate) fn date_text(&self) -> Option<Cow<'_, str>> {
        let find_date = |name| self.tag(name).filter(|text| Date::parse(text).is_some());
        find_date("Date").or_else(|| find_date("UTCDate")).or_else(|| self.tag("Date"))
    }
}

/// Parses `text` as digits and question marks, whose count must be in `lengths`. Returns the least
/// and the greatest value that they allow.
#[inline]
fn parse_part(text: &[u8], lengths: RangeInclusive<usize>) -> Option<[u16; 2]> {
    if !lengths.contains(&text.len()) {
        return None;
    }
    text.iter().try_fold([0, 0], |[least, greatest], byte| match byte {
        b'?' => Some([10 * least, 10 * greatest + 9]),
        b'0'..=b'9' => {
            let digit = u16::from(byte - b'0');
            Some([10 * least + digit, 10 * greatest + digit])
        }
        _ => None,
    })
}
