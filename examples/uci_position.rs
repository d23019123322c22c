//! A parser for UCI's `position` command, built from `stamma::combinator`.
//!
//! ```text
//! script  = command*                     one on each line
//! command = "position" ("startpos" | "fen" position) ("moves" move*)?
//! ```
//!
//! It reports every invalid line in one run. Pass a file name, or nothing for a built-in script:
//!
//! ```text
//! cargo run --example uci_position
//! ```

use stamma::combinator::{
    self, Collector, CustomProblem, Input, ParseResult, legal_move, recover, spanned,
};
use stamma::diagnostic::Code;
use stamma::nom::Parser;
use stamma::nom::branch::alt;
use stamma::nom::bytes::complete::{is_not, tag};
use stamma::nom::character::complete::{alpha1, line_ending, multispace0, space0, space1};
use stamma::nom::combinator::{eof, opt, peek, value};
use stamma::nom::error::context;
use stamma::nom::multi::many0;
use stamma::nom::sequence::{preceded, terminated};
use stamma::{Parsed, Position};

const SCRIPT: &str = "\
position startpos moves e2e4 e7e5
position fen 4k3/8/8/8/8/8/8/4K1N1 w - - 0 1 moves g1f3 e8e7 f3f5
position fen 4k3/8/8/8/4P4/8/8/4K3 w - - 0 1
position start moves e2e4
position startpos moves e2e4 resign
";

/// Parses `startpos` or `fen` with its FEN. Any other keyword is a problem of this language.
fn start(input: Input<'_>) -> ParseResult<'_, Position> {
    let (rest, keyword) = context("`startpos` or `fen`", spanned(alpha1)).parse(input)?;
    match *keyword.value.fragment() {
        "startpos" => Ok((rest, Position::START)),
        "fen" => preceded(space0, combinator::position).parse(rest),
        other => {
            let message = format!("`{other}` is not a starting position");
            Err(CustomProblem::new(Code::Custom("uci::start"), keyword.span, message)
                .with_label("expected `startpos` or `fen`")
                .with_help("`startpos` is the standard starting position")
                .with_fix(keyword.span, "startpos")
                .into_failure(input))
        }
    }
}

fn end_of_line(input: Input<'_>) -> ParseResult<'_, ()> {
    let end = context("the end of the line", peek(alt((line_ending, eof))));
    value((), (space0, end)).parse(input)
}

/// Parses one command, and returns the position after its moves.
fn command(input: Input<'_>) -> ParseResult<'_, Position> {
    let keyword = context("`position`", tag("position"));
    let (input, mut position) = preceded((keyword, space1), start).parse(input)?;
    let (mut input, has_moves) = opt((space1, tag("moves"))).parse(input)?;
    while has_moves.is_some() && end_of_line(input).is_err() {
        let (rest, mv) = preceded(space1, legal_move(position)).parse(input)?;
        position.play(mv).expect("legal_move returns a legal move");
        input = rest;
    }
    value(position, end_of_line).parse(input)
}

/// Returns the positions of the valid commands, and a diagnostic for each of the others.
fn parse_script(source: &str) -> Parsed<Vec<Position>> {
    let collector = Collector::new(source);
    let line = terminated(recover(&collector, command, is_not("\r\n")), multispace0);
    let commands = collector.parse(preceded(multispace0, many0(line)));
    collector.finish(commands.into_iter().flatten().flatten().collect())
}

fn main() -> std::io::Result<()> {
    let source = std::env::args().nth(1).map_or(Ok(SCRIPT.into()), std::fs::read_to_string)?;
    let parsed = parse_script(&source);
    for position in &parsed.value {
        println!("{position}");
    }
    if let Err(error) = parsed.into_result() {
        eprintln!("{error:#}");
    }
    Ok(())
}
