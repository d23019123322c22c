//! Engines' evaluations.
//!
//! ```text
//! eval  = (mate | sign? integer "," integer | sign? decimal) depth?
//! mate  = "#" sign? integer | sign? ("#" | "M") integer
//! depth = ("," | "/") integer
//! ```

use nom::Parser;
use nom::branch::alt;
use nom::combinator::{opt, peek, success, value};
use nom::sequence::{preceded, terminated};

use crate::pgn::tags::thousandths;
use crate::syntax::ByteResult;
use crate::syntax::primitives::{literal, parse_all, saturating_u64};

/// An engine's evaluation, from White's side.
///
/// ```
/// use stamma::pgn::{Eval, Game};
///
/// let game: Game = "1. f3 {[%eval -0.6]} e5 2. g4 {[%eval #-1]}".parse()?;
/// let evals: Vec<_> = game.plies().filter_map(|ply| ply.eval()).collect();
/// assert_eq!(evals, [Eval::Centipawns(-60), Eval::Mate(-1)]);
/// # Ok::<(), stamma::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "lowercase"))]
pub enum Eval {
    /// The advantage, in hundredths of a pawn.
    Centipawns(i32),
    /// The number of moves until mate, which is negative if Black mates.
    Mate(i32),
}

impl Eval {
    /// Parses the operand of `[%eval]`, such as `-0.35` or `#4`. An integer followed by a comma and a
    /// depth, as in ChessBase's `17,29`, is in centipawns. In `+1,5` and `-0,35` the comma is a
    /// decimal separator.
    pub fn parse(text: &str) -> Option<Self> {
        Self::parse_bytes(text.trim().as_bytes())
    }

    pub(super) fn parse_bytes(text: &[u8]) -> Option<Self> {
        // ChessBase writes neither `+` nor `-0`, so such a number has a decimal comma.
        if let [b'+', ..] | [b'-', b'0', b',', ..] = text
            && let Some(index) = text.iter().position(|&byte| byte == b',')
            && let Some(eval) =
                parse_all(eval, &[&text[..index], b".", &text[index + 1..]].concat()[..])
        {
            return Some(eval);
        }
        parse_all(eval, text)
    }

    /// Like `parse_bytes`, but fails if `text` has a depth, or a number that is out of range.
    pub(super) fn parse_without_depth(text: &[u8]) -> Option<Self> {
        let eval = Self::parse_bytes(text)?;
        let (Self::Centipawns(number) | Self::Mate(number)) = eval;
        let has_depth = text.iter().any(|byte| matches!(byte, b',' | b'/'));
        // The sign of `#-0` says who is mated.
        let loses_sign = eval == Self::Mate(0) && text.contains(&b'-');
        (!has_depth && !loses_sign && number.abs() < i32::MAX).then_some(eval)
    }
}

fn eval(input: &[u8]) -> ByteResult<'_, Eval> {
    let mate_sign =
        alt((preceded(literal("#"), sign), terminated(sign, alt((literal("#"), literal("M"))))));
    let mate = (mate_sign, saturating_u64).map(apply_sign).map(Eval::Mate);
    let centipawns = terminated(saturating_u64, peek(literal(",")));
    let score = (sign, alt((centipawns, pawns))).map(apply_sign).map(Eval::Centipawns);
    let depth = (alt((literal(","), literal("/"))), opt(literal(" ")), saturating_u64);
    terminated(alt((mate, score)), opt(depth)).parse(input)
}

pub(super) fn sign(input: &[u8]) -> ByteResult<'_, i32> {
    alt((value(-1, literal("-")), value(1, literal("+")), success(1))).parse(input)
}

/// Parses a decimal number of pawns, and returns the nearest number of centipawns.
pub(super) fn pawns(input: &[u8]) -> ByteResult<'_, u64> {
    thousandths.map(|size| size.saturating_add(5) / 10).parse(input)
}

pub(super) fn apply_sign((sign, size): (i32, u64)) -> i32 {
    sign * i32::try_from(size).unwrap_or(i32::MAX)
}
