//! The commands that programs embed in comments.
//!
//! ```text
//! command  = "[%" name (string | [^\[\]"])* "]"
//! cal, csl = shape ("," shape)*
//! shape    = ("G" | "R" | "Y" | "B") square square?
//! ```
//!
//! Programs wrap long lines anywhere, so a line break within an operand is ignored.

mod clock;
mod conventions;
mod engine_comment;
mod eval;

use std::borrow::Cow;
use std::ops::Range;
use std::time::Duration;

use nom::Parser;
use nom::branch::alt;
use nom::combinator::{opt, recognize};
use nom::multi::many0_count;
use nom::sequence::delimited;

pub use self::clock::Clock;
use self::clock::parse_duration;
pub(in crate::pgn) use self::conventions::Conventions;
pub(in crate::pgn) use self::engine_comment::EngineComment;
pub use self::eval::Eval;
use crate::draw::{Arrow, Circle, ShapeColor};
use crate::pgn::Game;
use crate::syntax::ByteResult;
use crate::syntax::primitives::{literal, map_byte, parse_all, square, take_bytes_while1};
use crate::text::scan::is_line_end;

/// The value of a command, for `PlyAnnotations::comment_without`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum CommandValue {
    /// The time left, of `[%clk]`.
    Clock(Duration),
    /// The time spent, of `[%emt]`.
    ElapsedTime(Duration),
    /// The evaluation, of `[%eval]`.
    Eval(Eval),
}

/// A view of one comment that separates its commands, such as `[%clk 0:03:00]`, from its text.
///
/// [`Ply`](crate::pgn::Ply) has the same methods for all the comments of a move. A command with an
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
pub struct Comment<'a>(pub(in crate::pgn) &'a [u8]);

impl<'a> Comment<'a> {
    /// Creates a view of `text`, which is a comment without its delimiters.
    pub fn new(text: &'a str) -> Self {
        Self(text.as_bytes())
    }

    /// Returns the time left after the move, from `[%clk 1:30:00]`. Two fields are minutes and seconds.
    pub fn clock(self) -> Option<Duration> {
        self.find_clock().map(Clock::duration)
    }

    pub(in crate::pgn) fn find_clock(self) -> Option<Clock> {
        self.find_operands(&["clk"]).find_map(|operand| Clock::parse_bytes(&operand))
    }

    /// Returns the time spent on the move, from `[%emt 0:01:05]` or `[%emt 1.337]`.
    pub fn elapsed_time(self) -> Option<Duration> {
        self.find_operands(&["emt"]).find_map(|operand| parse_duration(&operand, 0))
    }

    /// Returns the evaluation, from `[%eval -0.35]` or `[%eval #4]`. An integer followed by a comma
    /// and a depth, as in ChessBase's `[%eval 17,29]`, is in centipawns.
    pub fn eval(self) -> Option<Eval> {
        self.find_operands(&["eval"]).find_map(|operand| Eval::parse_bytes(&operand))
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
    pub(in crate::pgn) fn remove_clocks(self) -> (Vec<u8>, u64) {
        self.remove_commands(|command| command.is_one_of(&["clk", "emt", "egt", "mct"]))
    }

    /// Returns the text without the commands that state exactly one of `values` in `game`.
    pub(in crate::pgn) fn remove_values(self, values: &[CommandValue], game: &Game) -> String {
        let is_listed = |command: &Command<'_>| {
            command.parse_exact_value(game).is_some_and(|value| values.contains(&value))
        };
        String::from_utf8_lossy_owned(self.remove_commands(is_listed).0)
    }

    /// Returns the text with `replacement` for each command named `name`, if there is one.
    pub(in crate::pgn) fn replace_commands(self, name: &str, replacement: &str) -> Option<String> {
        let (mut text, mut offset) = (Vec::new(), 0);
        for command in self.parse_commands().filter(|command| command.is_one_of(&[name])) {
            text.extend_from_slice(&self.0[offset..command.range.start]);
            text.extend_from_slice(replacement.as_bytes());
            offset = command.range.end;
        }
        (offset > 0).then(|| String::from_utf8_lossy_owned([&text, &self.0[offset..]].concat()))
    }

    /// Returns the source text of each command, known or not, in order.
    pub fn commands(self) -> impl Iterator<Item = Cow<'a, str>> {
        self.parse_commands().map(move |command| String::from_utf8_lossy(&self.0[command.range]))
    }

    fn remove_commands(self, predicate: impl Fn(&Command<'_>) -> bool) -> (Vec<u8>, u64) {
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
pub(in crate::pgn) fn strip_delimiters(token: &[u8]) -> &[u8] {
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

    /// Returns the value of this command in `game`, if it holds all that the command states.
    fn parse_exact_value(&self, game: &Game) -> Option<CommandValue> {
        let operand = join_lines(self.operand.trim_ascii());
        let (value, fraction_length) = match self.name {
            b"clk" => (CommandValue::Clock(game.resolve_clock(Clock::parse_bytes(&operand)?)?), 3),
            b"emt" => (CommandValue::ElapsedTime(parse_duration(&operand, 0)?), 3),
            b"eval" => (CommandValue::Eval(Eval::parse_without_depth(&operand)?), 2),
            _ => return None,
        };
        let fraction = operand.iter().skip_while(|byte| !matches!(byte, b'.' | b',')).skip(1);
        fraction.skip(fraction_length).all(|&digit| digit == b'0').then_some(value)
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

#[test]
fn unclosed_commands_take_linear_work() {
    for fragment in ["[%clk ", "[%a \"", "[%a \"\"", "[[%a"] {
        crate::text::scan::assert_linear_scan(fragment, |text| {
            assert_eq!(Comment::new(&text).text(), text.trim());
        });
    }
}
