//! The conventions of one game's comments that no single comment shows.

use std::time::Duration;

use super::clock::Clock;
use super::engine_comment::EngineComment;
use super::{Comment, strip_delimiters};
use crate::pgn::game::storage::Node;
use crate::pgn::{Game, TimeControl};

/// A player still has half of the base time at this move number.
const MAX_OPENING_MOVE_NUMBER: u32 = 10;

#[derive(Clone, Copy, Debug)]
pub struct Conventions {
    clock_units: ClockUnits,
    /// Whether scores such as `-0.25/13` are from the side of the player who moved.
    pub has_match_scores: bool,
}

/// The units of a clock with two fields.
#[derive(Clone, Copy, Debug)]
enum ClockUnits {
    MinutesAndSeconds,
    HoursAndMinutes,
    Ambiguous,
}

impl Conventions {
    fn detect(game: &Game) -> Self {
        let mut engine_comments =
            iterate_comments(game).filter_map(|(_, comment)| EngineComment::parse(comment.0));
        Self {
            clock_units: detect_clock_units(game).unwrap_or(ClockUnits::MinutesAndSeconds),
            has_match_scores: engine_comments.any(|comment| comment.is_from_match),
        }
    }
}

impl Game {
    /// Returns the conventions, which are detected on first use.
    pub(in crate::pgn) fn conventions(&self) -> Conventions {
        *self.conventions.get_or_init(|| Conventions::detect(self))
    }

    /// Returns the time that `clock` shows in this game, unless its units are ambiguous.
    pub(in crate::pgn) fn resolve_clock(&self, clock: Clock) -> Option<Duration> {
        let Some(hours) = clock.as_hours_and_minutes() else { return Some(clock.duration()) };
        match self.conventions().clock_units {
            ClockUnits::MinutesAndSeconds => Some(clock.duration()),
            ClockUnits::HoursAndMinutes => Some(hours),
            ClockUnits::Ambiguous => hours.is_zero().then_some(hours),
        }
    }
}

/// Returns each comment of `game` with its move number, which variations can increase.
fn iterate_comments(game: &Game) -> impl Iterator<Item = (u32, Comment<'_>)> {
    let first_number = game.start.map_or(1, |start| start.move_number());
    let (first_number, mut ply_count) = (u32::try_from(first_number).unwrap_or(u32::MAX), 0);
    game.nodes.iter().filter_map(move |&node| {
        ply_count += u32::from(node.is_move());
        let Node::Comment(span) = node else { return None };
        let comment = Comment(strip_delimiters(span.slice(&game.source)));
        Some((first_number.saturating_add(ply_count / 2), comment))
    })
}

/// Returns `None` unless the time control allows the first clock to be hours and minutes.
fn detect_clock_units(game: &Game) -> Option<ClockUnits> {
    let control = game.time_control()?;
    let (total_base, max_increment) = sum_periods(&control);
    let last = control.periods().last()?;
    let is_possible = |move_number: u32, hours: Duration| {
        // The last period repeats, and a clock without seconds may round up.
        let repeat_count = last.move_count.and_then(|count| move_number.checked_div(count));
        let added = (last.base.saturating_mul(repeat_count.unwrap_or(0)))
            .saturating_add(max_increment.saturating_mul(move_number));
        hours.saturating_sub(Duration::from_mins(1)) < total_base.saturating_add(added)
    };
    let mut clocks = iterate_comments(game).filter_map(|(move_number, comment)| {
        Some((move_number, comment.find_clock()?.as_hours_and_minutes()))
    });
    let (first_number, first) = clocks.next()?;
    let first = first.filter(|&hours| is_possible(first_number, hours))?;
    // Some clocks switch to minutes and seconds when little time is left.
    let is_certain = first_number <= MAX_OPENING_MOVE_NUMBER
        && first >= control.base() / 2
        && clocks.all(|(number, hours)| hours.is_none_or(|hours| is_possible(number, hours)));
    Some(if is_certain { ClockUnits::HoursAndMinutes } else { ClockUnits::Ambiguous })
}

/// Returns the sum of the base times, and the greatest increment.
fn sum_periods(control: &TimeControl) -> (Duration, Duration) {
    control.periods().iter().fold(Default::default(), |(base, increment), period| {
        (period.base.saturating_add(base), period.increment.max(increment))
    })
}
