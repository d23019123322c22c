//! Clock readings.
//!
//! ```text
//! clock   = (integer ":"){1,2} seconds
//! elapsed = (integer ":"){0,2} seconds
//! seconds = integer "," digit+ | decimal
//! ```

use std::time::Duration;

use nom::Parser;
use nom::combinator::map_opt;
use nom::multi::fold_many_m_n;
use nom::sequence::terminated;

use crate::pgn::tags::thousandths;
use crate::syntax::primitives::{literal, parse_all, saturating_u64};

/// The operand of `[%clk]`. Two fields, as in `1:30`, can be minutes and seconds or hours and
/// minutes; [`Ply::clock`](crate::pgn::Ply::clock) decides by the game's time control.
///
/// ```
/// use stamma::pgn::Clock;
///
/// assert_eq!(Clock::parse("0:03:01,5").unwrap().duration().as_millis(), 181_500);
/// let clock = Clock::parse("1:30").unwrap();
/// assert_eq!((clock.duration().as_secs(), clock.as_hours_and_minutes().unwrap().as_secs()), (90, 5400));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Clock {
    duration: Duration,
    /// Whether the text has two fields and no fraction.
    is_ambiguous: bool,
}

impl Clock {
    /// Parses two or three fields, such as `1:30:00` or `2:05.3`. A fraction follows `.` or `,`, and
    /// is truncated to milliseconds.
    pub fn parse(text: &str) -> Option<Self> {
        Self::parse_bytes(text.trim().as_bytes())
    }

    pub(super) fn parse_bytes(text: &[u8]) -> Option<Self> {
        let duration = parse_duration(text, 1)?;
        let is_ambiguous = text.iter().filter(|byte| !byte.is_ascii_digit()).count() == 1;
        Some(Self { duration, is_ambiguous })
    }

    /// Returns the time, with the last field as seconds.
    pub fn duration(self) -> Duration {
        self.duration
    }

    /// Returns the time with the last field as minutes, if the text has two fields and no fraction.
    pub fn as_hours_and_minutes(self) -> Option<Duration> {
        self.is_ambiguous.then(|| self.duration.saturating_mul(60))
    }
}

/// Parses seconds that follow at least `min_field_count` fields of hours and minutes.
pub(super) fn parse_duration(text: &[u8], min_field_count: usize) -> Option<Duration> {
    if let Some(index) = text.iter().position(|&byte| byte == b',') {
        let (integer, fraction) = (&text[..index], &text[index + 1..]);
        let is_fraction = !fraction.is_empty() && fraction.iter().all(u8::is_ascii_digit);
        let text = is_fraction.then(|| [integer, b".", fraction].concat())?;
        return parse_duration(&text, min_field_count);
    }
    let fold_base_60 = |total: u64, field| total.saturating_mul(60).saturating_add(field);
    let field = terminated(saturating_u64, literal(":"));
    let minutes = fold_many_m_n(min_field_count, 2, field, || 0, fold_base_60);
    let milliseconds = map_opt((minutes, thousandths), |(minutes, milliseconds)| {
        // `thousandths` saturates.
        minutes.checked_mul(60_000)?.checked_add(milliseconds).filter(|&total| total < u64::MAX)
    });
    parse_all(milliseconds.map(Duration::from_millis), text)
}
