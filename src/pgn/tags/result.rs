//! The result of a game, from its result token, its `Result` tag and its last position.
//!
//! ```text
//! result = side separator? side | (outcome | "0" separator "0") marker?
//! side   = "+" | dash | "1F" | "0F"
//! marker = "("? ("f" | "ff" | "forfeit" | "def" | "default" | "w/o" | "wo" | "kl") "."? ")"?
//! ```

use std::fmt;

use nom::Parser;
use nom::branch::alt;
use nom::combinator::value;

use super::is_unknown_value;
use crate::chess::{Color, Outcome};
use crate::diagnostic::DiagnosticSink;
use crate::pgn::game::Game;
use crate::pgn::problem::Problem;
use crate::san::parsers::outcome;
use crate::syntax::ByteResult;
use crate::syntax::primitives::{dash, literal, parse_all, space0};
use crate::text::{Span, Spanned};

/// The result of a game, which unlike an [`Outcome`] can be a forfeit. It displays as
/// [`as_str`](Self::as_str) does.
///
/// ```
/// use stamma::{Color, Outcome, pgn::GameResult};
///
/// let result = GameResult::parse("1-0 ff").unwrap();
/// assert_eq!(result, GameResult::Forfeit { winner: Color::White });
/// assert_eq!((result.as_str(), result.outcome()), ("+/-", Outcome::Win(Color::White)));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum GameResult {
    /// `1-0`, `0-1`, `1/2-1/2` or `*`.
    Standard(Outcome),
    /// `+/-` or `-/+`: one player forfeits.
    Forfeit {
        /// The player who gets the point.
        winner: Color,
    },
    /// `0-0`: both players lose.
    DoubleForfeit,
}

impl GameResult {
    /// Parses the value of a `Result` tag: any spelling of an [`Outcome`], or a forfeit such as
    /// `+/-`, `-:+`, `1-0 ff`, `1F-0F`, `-/-` or `0-0`.
    pub fn parse(text: &str) -> Option<Self> {
        Self::parse_bytes(text.as_bytes())
    }

    #[inline]
    fn parse_bytes(text: &[u8]) -> Option<Self> {
        match Outcome::split_prefix(text) {
            Some((outcome, [])) => Some(Self::Standard(outcome)),
            _ => Self::parse_general(text.trim_ascii()),
        }
    }

    #[inline(never)]
    fn parse_general(text: &[u8]) -> Option<Self> {
        // `--` is a placeholder, and no double forfeit.
        if is_unknown_value(text) {
            return (text == b"*").then_some(Self::Standard(Outcome::Unknown));
        }
        match parse_all(forfeit_sides, text) {
            Some((true, true)) => return None,
            Some((true, false)) => return Some(Self::Forfeit { winner: Color::White }),
            Some((false, true)) => return Some(Self::Forfeit { winner: Color::Black }),
            Some((false, false)) => return Some(Self::DoubleForfeit),
            None => {}
        }
        let no_points = (literal("0"), space0, separator, space0, literal("0"));
        let mut score = alt((outcome.map(Self::Standard), value(Self::DoubleForfeit, no_points)));
        let (suffix, result) = score.parse(text).ok()?;
        match result {
            _ if suffix.is_empty() => Some(result),
            _ if !is_forfeit_marker(suffix) => None,
            Self::Standard(Outcome::Win(winner)) => Some(Self::Forfeit { winner }),
            Self::DoubleForfeit => Some(result),
            _ => None,
        }
    }

    /// Returns who won. That is [`Outcome::Unknown`] for a double forfeit.
    pub const fn outcome(self) -> Outcome {
        match self {
            Self::Standard(outcome) => outcome,
            Self::Forfeit { winner } => Outcome::Win(winner),
            Self::DoubleForfeit => Outcome::Unknown,
        }
    }

    /// Returns whether one player or both forfeited.
    pub const fn is_forfeit(self) -> bool {
        !matches!(self, Self::Standard(_))
    }

    /// Returns the canonical value of a `Result` tag, which [`parse`](Self::parse) reads back:
    /// `1-0`, `0-1`, `1/2-1/2`, `*`, `+/-`, `-/+` or `0-0`.
    pub const fn as_str(self) -> &'static str {
        match self {
            Self::Standard(outcome) => outcome.as_str(),
            Self::Forfeit { winner: Color::White } => "+/-",
            Self::Forfeit { winner: Color::Black } => "-/+",
            Self::DoubleForfeit => "0-0",
        }
    }
}

impl fmt::Display for GameResult {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.as_str())
    }
}

impl Game {
    /// Returns the result of the `Result` tag, which may be a forfeit. The result after the moves
    /// counts instead if the tag has none, or if it is not `*` and contradicts the tag.
    pub fn result(&self) -> GameResult {
        if self.is_double_forfeit {
            return GameResult::DoubleForfeit;
        }
        let tag = self.tag("Result").and_then(|text| GameResult::parse(&text));
        tag.filter(|tag| [Outcome::Unknown, tag.outcome()].contains(&self.outcome))
            .unwrap_or(GameResult::Standard(self.outcome))
    }

    #[inline]
    pub(in crate::pgn) fn set_result(&mut self, result: GameResult) {
        self.outcome = result.outcome();
        self.is_double_forfeit = result == GameResult::DoubleForfeit;
    }
}

/// Returns whether White and Black get the point.
fn forfeit_sides(input: &[u8]) -> ByteResult<'_, (bool, bool)> {
    let side = || {
        let winner = alt((literal("+"), literal("1F"), literal("1f")));
        let loser = alt((dash.map(drop), literal("0F"), literal("0f")));
        alt((value(true, winner), value(false, loser)))
    };
    let separated = (side(), space0, separator, space0, side());
    let adjacent = (side(), space0, side()).map(|(white, _, black)| (white, black));
    alt((separated.map(|(white, _, _, _, black)| (white, black)), adjacent)).parse(input)
}

fn separator(input: &[u8]) -> ByteResult<'_, ()> {
    alt((literal("/"), literal(":"), dash.map(drop))).parse(input)
}

fn is_forfeit_marker(text: &[u8]) -> bool {
    let text = text.trim_ascii();
    let text = text.strip_prefix(b"(").and_then(|text| text.strip_suffix(b")")).unwrap_or(text);
    let text = text.strip_suffix(b".").unwrap_or(text);
    ["f", "ff", "forfeit", "def", "default", "w/o", "wo", "kl"]
        .iter()
        .any(|marker| marker.as_bytes().eq_ignore_ascii_case(text))
}

/// Sets the outcome of `game` from `token`, or else from the value of its `Result` tag. Reports a
/// warning if the tag or the last position contradicts it.
#[inline]
pub(in crate::pgn) fn resolve_outcome(
    game: &mut Game,
    token: Option<Spanned<GameResult>>,
    tag_value: Option<Span>,
    source: &[u8],
    sink: &mut DiagnosticSink,
) {
    let tag = tag_value
        .and_then(|span| Some(span.with_value(GameResult::parse_bytes(&source[span.range()])?)));
    let Some(Spanned { value: result, span }) = token.or(tag) else { return };
    let written = result.outcome();
    game.set_result(result);
    if let Some(Spanned { value: tag, span: tag_span }) = tag
        && tag.outcome() != written
        // Move text has no token for a forfeit, so `*` does not contradict one.
        && (!tag.is_forfeit() || tag != GameResult::DoubleForfeit && written != Outcome::Unknown)
    {
        sink.report(span, Problem::ResultAgainstTag { written, tag: tag.outcome() })
            .add_secondary_label(tag_span, "the tag");
    }
    if let Some(end) = &game.end
        && written != Outcome::Unknown
        && !end.has_legal_move_fast()
        && let Some(board) = end.outcome().filter(|&board| board != written)
        && sink.error_count() == 0
    {
        sink.report(span, Problem::ResultAgainstBoard { written, board })
            .set_position(end, [end.king(end.turn)])
            .add_fix(board.as_str());
    }
}
