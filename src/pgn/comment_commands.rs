//! The commands that programs embed in comments.
//!
//! ```text
//! command  = "[%" name (string | [^\[\]"])* "]"
//! clk      = (integer ":"){1,2} decimal
//! emt      = (integer ":"){0,2} decimal
//! eval     = (mate | sign? integer "," integer | sign? decimal) depth?
//! mate     = "#" sign? integer | sign? ("#" | "M") integer
//! depth    = ("," | "/") integer
//! cal, csl = shape ("," shape)*
//! shape    = ("G" | "R" | "Y" | "B") square square?
//! decimal  = integer ("." digit*)? | "." digit+
//! ```
//!
//! Programs wrap long lines anywhere, so a line break within an operand is ignored.

use std::borrow::Cow;
use std::ops::Range;
use std::time::Duration;

use nom::Parser;
use nom::branch::alt;
use nom::combinator::{map_opt, opt, peek, recognize, success, value};
use nom::multi::{fold_many_m_n, many0_count};
use nom::sequence::{delimited, preceded, terminated};

use crate::draw::{Arrow, Circle, ShapeColor};
use crate::syntax::ByteResult;
use crate::syntax::primitives::{
    literal, map_byte, parse_all, saturating_u64, square, take_bytes_while1,
};
use crate::text::scan::is_line_end;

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

/// A view of one comment that separates its commands, such as `[%clk 0:03:00]`, from its text.
///
/// [`Ply`](super::Ply) has the same methods for all the comments of a move. A command with an
/// invalid operand has no value.
///
/// ```
/// use stamma::{Square, pgn::Comment};
///
/// let comment = Comment::new("The plan [%cal Gf2f4] is clear. [%csl Re5] [%emt 0:01:05]");
/// assert_eq!(comment.text(), "The plan is clear.");
/// assert_eq!(comment.arrows()[0].to, Square::F4);
/// assert_eq!(comment.circles()[0].square, Square::E5);
/// assert_eq!(comment.elapsed_time().unwrap().as_secs(), 65);
/// assert_eq!(comment.clock(), None);
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Comment<'a>(pub(super) &'a [u8]);

impl<'a> Comment<'a> {
    /// Creates a view of `text`, which is a comment without its delimiters.
    pub fn new(text: &'a str) -> Self {
        Self(text.as_bytes())
    }

    /// Returns the time left after the move, from `[%clk 1:30:00]`.
    pub fn clock(self) -> Option<Duration> {
        self.find_operands(&["clk"]).find_map(|operand| parse_all(duration(1), &operand[..]))
    }

    /// Returns the time spent on the move, from `[%emt 0:01:05]` or `[%emt 1.337]`.
    pub fn elapsed_time(self) -> Option<Duration> {
        self.find_operands(&["emt"]).find_map(|operand| parse_all(duration(0), &operand[..]))
    }

    /// Returns the evaluation, from `[%eval -0.35]` or `[%eval #4]`. An integer followed by a comma
    /// and a depth, as in ChessBase's `[%eval 17,29]`, is in centipawns.
    pub fn eval(self) -> Option<Eval> {
        self.find_operands(&["eval"]).find_map(|operand| parse_all(eval, &operand[..]))
    }

    /// Returns the arrows of every `[%cal Ge2e4,Rd1h5]`, in order.
    pub fn arrows(self) -> Vec<Arrow> {
        self.parse_shapes().filter(|shape| shape.from != shape.to).collect()
    }

    /// Returns the circles of every `[%csl Ge4,Rd5]`, in order.
    pub fn circles(self) -> Vec<Circle> {
        let circles = self.parse_shapes().filter(|shape| shape.from == shape.to);
        circles.map(|shape| Circle { square: shape.to, color: shape.color }).collect()
    }

    /// Returns the text without any command, known or not. One space replaces each run of commands
    /// and the whitespace around it, and the result is trimmed.
    pub fn text(self) -> String {
        String::from_utf8_lossy(&self.remove_commands(|_| true).0).into_owned()
    }

    /// Returns the text without the commands that record a time, and the number of those.
    pub(super) fn remove_clocks(self) -> (Vec<u8>, u64) {
        self.remove_commands(|command| command.is_one_of(&["clk", "emt", "egt", "mct"]))
    }

    fn remove_commands(self, predicate: fn(&Command<'_>) -> bool) -> (Vec<u8>, u64) {
        let (mut remainder, mut removed_count, mut offset) = (Vec::new(), 0, 0);
        let mut append_fragment = |fragment: &[u8]| {
            let fragment = fragment.trim_ascii();
            remainder.extend((!remainder.is_empty() && !fragment.is_empty()).then_some(b' '));
            remainder.extend_from_slice(fragment);
        };
        for command in self.parse_commands().filter(predicate) {
            append_fragment(&self.0[offset..command.range.start]);
            (removed_count, offset) = (removed_count + 1, command.range.end);
        }
        append_fragment(&self.0[offset..]);
        (remainder, removed_count)
    }

    fn parse_commands(self) -> impl Iterator<Item = Command<'a>> {
        let mut offset = 0;
        std::iter::from_fn(move || {
            loop {
                let start = offset + memchr::memchr(b'[', &self.0[offset..])?;
                offset = start + 1;
                if let Ok((rest, (name, operand))) = command(&self.0[start..]) {
                    offset = self.0.len() - rest.len();
                    return Some(Command { name, operand, range: start..offset });
                }
            }
        })
    }

    fn find_operands(self, names: &'static [&str]) -> impl Iterator<Item = Cow<'a, [u8]>> {
        let commands = self.parse_commands().filter(move |command| command.is_one_of(names));
        commands.map(|command| join_lines(command.operand.trim_ascii()))
    }

    /// Returns the arrows, and the circles as arrows of length zero.
    fn parse_shapes(self) -> impl Iterator<Item = Arrow> {
        let mut shapes = Vec::new();
        for operand in self.find_operands(&["cal", "csl"]) {
            for item in operand.split(|&byte| byte == b',' || byte.is_ascii_whitespace()) {
                shapes.extend(parse_all(shape, item));
            }
        }
        shapes.into_iter()
    }
}

/// Returns the text of the comment token `token`. A token that the parser only treats as a
/// comment, such as the draw offer `(=)`, has no delimiters.
pub(super) fn strip_delimiters(token: &[u8]) -> &[u8] {
    match token {
        [b'{', text @ .., b'}'] | [b';' | b'%', text @ ..] | text => text,
    }
}

struct Command<'a> {
    name: &'a [u8],
    operand: &'a [u8],
    /// The range of the whole command in its comment.
    range: Range<usize>,
}

impl Command<'_> {
    fn is_one_of(&self, names: &[&str]) -> bool {
        names.iter().any(|name| name.as_bytes() == self.name)
    }
}

/// Removes each line break from `operand`, with the whitespace around it.
fn join_lines(operand: &[u8]) -> Cow<'_, [u8]> {
    if !operand.iter().copied().any(is_line_end) {
        return operand.into();
    }
    let mut joined = Vec::new();
    for line in operand.split(|&byte| is_line_end(byte)) {
        joined.extend_from_slice(line.trim_ascii());
    }
    joined.into()
}

/// Returns the name and the operand.
fn command(input: &[u8]) -> ByteResult<'_, (&[u8], &[u8])> {
    let name = take_bytes_while1(|byte| byte.is_ascii_alphabetic());
    let string = (literal("\""), opt(take_bytes_while1(|byte| byte != b'"')), literal("\""));
    let unquoted = take_bytes_while1(|byte| !matches!(byte, b'[' | b']' | b'"'));
    let operand = recognize(many0_count(alt((unquoted, recognize(string)))));
    delimited(literal("[%"), (name, operand), literal("]")).parse(input)
}

/// Parses seconds that follow at least `min_field_count` fields of hours and minutes.
fn duration<'a>(min_field_count: usize) -> impl Parser<&'a [u8], Output = Duration, Error = ()> {
    let fold_base_60 = |total: u64, field| total.saturating_mul(60).saturating_add(field);
    let field = terminated(saturating_u64, literal(":"));
    let minutes = fold_many_m_n(min_field_count, 2, field, || 0, fold_base_60);
    map_opt((minutes, thousandths), |(minutes, milliseconds)| {
        minutes.checked_mul(60_000)?.checked_add(milliseconds).map(Duration::from_millis)
    })
}

fn eval(input: &[u8]) -> ByteResult<'_, Eval> {
    let apply_sign = |(sign, size): (i32, u64)| sign * i32::try_from(size).unwrap_or(i32::MAX);
    let mate_sign =
        alt((preceded(literal("#"), sign), terminated(sign, alt((literal("#"), literal("M"))))));
    let mate = (mate_sign, saturating_u64).map(apply_sign).map(Eval::Mate);
    let centipawns = terminated(saturating_u64, peek(literal(",")));
    let pawns = thousandths.map(|size| size.saturating_add(5) / 10);
    let score = (sign, alt((centipawns, pawns))).map(apply_sign).map(Eval::Centipawns);
    let depth = (alt((literal(","), literal("/"))), opt(literal(" ")), saturating_u64);
    terminated(alt((mate, score)), opt(depth)).parse(input)
}

fn sign(input: &[u8]) -> ByteResult<'_, i32> {
    alt((value(-1, literal("-")), value(1, literal("+")), success(1))).parse(input)
}

/// Parses a decimal number, and returns it multiplied by 1000.
pub(super) fn thousandths(input: &[u8]) -> ByteResult<'_, u64> {
    let digits = || take_bytes_while1(|byte| byte.is_ascii_digit());
    let with_integer = (saturating_u64, opt(preceded(literal("."), opt(digits()))))
        .map(|(integer, fraction)| (integer, fraction.flatten().unwrap_or_default()));
    let without_integer = (value(0, literal(".")), digits());
    let scale = |(integer, fraction): (u64, &[u8])| {
        fraction.iter().chain(b"000").take(3).fold(integer, |total, digit| {
            total.saturating_mul(10).saturating_add(u64::from(digit - b'0'))
        })
    };
    alt((with_integer, without_integer)).map(scale).parse(input)
}

fn shape(input: &[u8]) -> ByteResult<'_, Arrow> {
    let color = map_byte(|letter| match letter {
        b'G' => Some(ShapeColor::Green),
        b'R' => Some(ShapeColor::Red),
        b'Y' => Some(ShapeColor::Yellow),
        b'B' => Some(ShapeColor::Blue),
        _ => None,
    });
    (color, square, opt(square))
        .map(|(color, from, to)| Arrow { from, to: to.unwrap_or(from), color })
        .parse(input)
}
