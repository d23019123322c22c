//! The comments of engine matches, such as `+0.31/14 0.52s`, as Cute Chess and fastchess write them.
//!
//! ```text
//! engine_comment = sign? ("M" integer | integer "." digit+) "/" integer (space decimal ("s" | "ms"))?
//! ```

use std::time::Duration;

use nom::Parser;
use nom::branch::alt;
use nom::combinator::{eof, opt, peek, value};
use nom::sequence::{preceded, terminated};

use super::eval::{Eval, apply_sign, pawns, sign};
use crate::chess::Color;
use crate::pgn::tags::thousandths;
use crate::syntax::ByteResult;
use crate::syntax::primitives::{literal, saturating_u64, take_bytes_while1};

/// The score and time at the start of a comment.
pub struct EngineComment {
    /// The score from the side of the player who moved.
    score: Eval,
    pub elapsed_time: Option<Duration>,
    /// Whether the comment has a `+` or a unit of time. Programs that give scores from White's
    /// side write neither.
    pub is_from_match: bool,
}

impl EngineComment {
    pub fn parse(comment: &[u8]) -> Option<Self> {
        let comment = comment.trim_ascii_start();
        let (_, (score, elapsed_time)) = engine_comment(comment).ok()?;
        let is_from_match = elapsed_time.is_some() || comment.starts_with(b"+");
        Some(Self { score, elapsed_time, is_from_match })
    }

    /// Returns the score from White's side, for a move by `mover`.
    pub fn to_eval(&self, mover: Color) -> Eval {
        match (mover, self.score) {
            (Color::White, score) => score,
            (Color::Black, Eval::Centipawns(number)) => Eval::Centipawns(-number),
            (Color::Black, Eval::Mate(number)) => Eval::Mate(-number),
        }
    }
}

fn engine_comment(input: &[u8]) -> ByteResult<'_, (Eval, Option<Duration>)> {
    let whitespace = || take_bytes_while1(|byte| byte.is_ascii_whitespace()).map(drop);
    // The distance to mate is in plies.
    let move_count = preceded(literal("M"), saturating_u64).map(|count| count.div_ceil(2));
    let mate = (sign, move_count).map(apply_sign).map(Eval::Mate);
    // Without the point, a result such as `1/2` would match.
    let pawns = preceded(peek((saturating_u64, literal("."), saturating_u64)), pawns);
    let score = alt((mate, (sign, pawns).map(apply_sign).map(Eval::Centipawns)));
    let end = || alt((eof.map(drop), literal(","), whitespace()));
    let unit = alt((value(1, literal("s")), value(1000, literal("ms"))));
    let time = (thousandths, unit).map(|(time, divisor)| Duration::from_millis(time / divisor));
    let time = preceded(whitespace(), terminated(time, peek(end())));
    (terminated(score, (literal("/"), saturating_u64, peek(end()))), opt(time)).parse(input)
}
