//! Time controls.
//!
//! ```text
//! time_control = period (":" period)*
//! period       = "*" decimal | (integer "/")? decimal ("+" decimal)?
//! ```

use std::time::Duration;

use nom::Parser;
use nom::branch::alt;
use nom::combinator::{map_opt, opt};
use nom::multi::separated_list1;
use nom::sequence::{delimited, preceded, terminated};

use super::thousandths;
use crate::pgn::Game;
use crate::syntax::ByteResult;
use crate::syntax::primitives::{literal, parse_all, saturating_u64, space0};

/// The value of a `TimeControl` tag.
///
/// ```
/// use stamma::pgn::TimeControl;
///
/// let control = TimeControl::parse("40/5400+30:1800+30").unwrap();
/// assert_eq!((control.base().as_secs(), control.increment().as_secs()), (5400, 30));
/// assert_eq!(control.periods()[0].move_count, Some(40));
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct TimeControl {
    /// Never empty.
    periods: Vec<Period>,
}

/// One period of a [`TimeControl`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Period {
    /// The number of moves in the period, or `None` if it is not stated or has no limit.
    pub move_count: Option<u32>,
    /// The time that each player gets at the start of the period.
    pub base: Duration,
    /// The time that is added for each move.
    pub increment: Duration,
    /// Whether the time that one player uses is added to the other's clock, as in `*180`.
    pub is_sandclock: bool,
}

impl TimeControl {
    /// Parses periods such as `300`, `180+2`, `40/7200` or `*180`, separated by `:`. Times are in
    /// seconds. Returns `None` for other text, which includes `?` (unknown) and `-` (untimed).
    pub fn parse(text: &str) -> Option<Self> {
        let periods = parse_all(separated_list1(literal(":"), period), text.trim().as_bytes())?;
        // Text such as `1:30` is one time, in unknown units.
        let is_ambiguous = matches!(periods[..], [first, _, ..]
            if first.move_count.is_none() && first.increment.is_zero());
        (!is_ambiguous).then_some(Self { periods })
    }

    /// Returns the time that each player has at the start of the game.
    pub fn base(&self) -> Duration {
        self.periods[0].base
    }

    /// Returns the time that is added for each move of the first period.
    pub fn increment(&self) -> Duration {
        self.periods[0].increment
    }

    /// Returns the periods in order. There is at least one.
    pub fn periods(&self) -> &[Period] {
        &self.periods
    }
}

impl Game {
    /// Returns the value of the `TimeControl` tag.
    pub fn time_control(&self) -> Option<TimeControl> {
        TimeControl::parse(&self.tag("TimeControl")?)
    }
}

fn period(input: &[u8]) -> ByteResult<'_, Period> {
    let seconds = || thousandths.map(Duration::from_millis);
    let sandclock = preceded(literal("*"), seconds()).map(|base| (None, base, None, true));
    let move_count =
        map_opt(terminated(saturating_u64, literal("/")), |count| count.try_into().ok());
    let increment = preceded(delimited(space0, literal("+"), space0), seconds());
    let standard = (opt(move_count), seconds(), opt(increment))
        .map(|(move_count, base, increment)| (move_count, base, increment, false));
    alt((sandclock, standard))
        .map(|(move_count, base, increment, is_sandclock)| Period {
            move_count,
            base,
            increment: increment.unwrap_or_default(),
            is_sandclock,
        })
        .parse(input)
}
