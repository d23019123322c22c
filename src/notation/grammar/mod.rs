//! The readings of a text. Notations overlap, so a text may have several: `B1D2` is a bishop's move
//! and a move from b1.

mod algebraic;
mod descriptive;
mod iccf;
mod tokens;
mod words;

use std::str::FromStr;

use nom::{IResult, Parser};

pub use self::iccf::PROMOTION_ROLES;
use self::tokens::Dialect;
pub use self::tokens::{skip_keyword, skip_move_number, skip_punctuation};
use super::pattern::MovePattern;
use crate::diagnostic::Error;
use crate::language::Language;
use crate::options::{Notation, Options};
use crate::syntax::primitives::{Text, parse_bytes};
use crate::syntax::{Expectation, GrammarError, no_match};

/// One way to read the start of a text as a move.
#[derive(Clone, Copy, Debug)]
pub struct Reading {
    /// `San` for all algebraic notation but bare coordinates, which are `Uci`.
    pub notation: Notation,
    pub pattern: MovePattern,
    /// The length of the move without its markers, such as `+`.
    pub unmarked_length: usize,
    pub length: usize,
}

/// Returns every reading of a prefix of `input`.
pub fn list_readings(input: &[u8], options: Options, is_pattern: bool) -> Vec<Reading> {
    let mut readings = Vec::new();
    let mut add = |notation, rest: &[u8], pattern| {
        if let Ok((after, pattern)) = tokens::markers(rest, pattern) {
            let (unmarked_length, length) = (input.len() - rest.len(), input.len() - after.len());
            readings.push(Reading { notation, pattern, unmarked_length, length });
        }
    };
    // `e4 e5` may be one move or two, so both lengths are readings.
    for allows_spaces in [false, true] {
        let dialect = Dialect { language: options.language, allows_spaces, is_pattern };
        algebraic::visit_readings(input, dialect, &mut add);
    }
    descriptive::visit_readings(input, &mut |rest, pattern| {
        add(Notation::Descriptive, rest, pattern)
    });
    for (notation, result) in
        [(Notation::Iccf, iccf::iccf_move(input)), (Notation::Words, words::spoken_move(input))]
    {
        if let Ok((rest, pattern)) = result {
            add(notation, rest, pattern);
        }
    }
    readings
}

/// Returns the pattern of a capture that does not name its destination, such as `dxc` or `NxN`.
pub fn parse_shorthand(token: &[u8], language: Language) -> Option<MovePattern> {
    let (dialect, mut shorthand) =
        (Dialect { language, allows_spaces: false, is_pattern: true }, None);
    algebraic::visit_readings(token, dialect, &mut |_, rest, pattern| {
        let is_shorthand = pattern.is_capture == Some(true) && pattern.destinations.more_than_one();
        if let (true, Ok(([], _))) = (is_shorthand, tokens::markers(rest, pattern)) {
            shorthand = Some(pattern);
        }
    });
    shorthand.filter(|_| !token.contains(&b'?'))
}

/// Parses a [`MovePattern`] in any notation, without a position.
///
/// In SAN, letter case counts and `?` is any file or rank. Of two readings it takes the longer, and
/// then the algebraic one.
///
/// # Errors
/// Returns `Err::Error` if the input does not start with a move.
///
/// ```
/// use stamma::combinator::{move_pattern, parse_complete};
///
/// let pattern = parse_complete(move_pattern, "knight to f3")?;
/// assert_eq!(pattern.find_moves(&stamma::Position::START)[0].to_string(), "g1f3");
/// # Ok::<(), stamma::Error>(())
/// ```
pub fn move_pattern<I: Text, E: GrammarError<I>>(input: I) -> IResult<I, MovePattern, E> {
    move_pattern_with(Options::new()).parse(input)
}

/// Returns the parser [`move_pattern`] for the piece letters of the language in `options`.
///
/// ```
/// use stamma::combinator::{move_pattern_with, parse_complete};
/// use stamma::{Language, Options};
///
/// let german = move_pattern_with(Options::new().language(Language::German));
/// assert_eq!(parse_complete(german, "Sf?")?, "Nf?".parse()?);
/// # Ok::<(), stamma::Error>(())
/// ```
pub fn move_pattern_with<I: Text, E: GrammarError<I>>(
    options: Options,
) -> impl Parser<I, Output = MovePattern, Error = E> {
    const MOVE: &Expectation = &Expectation::new("a move");
    move |input: I| parse_bytes(MOVE, |input| longest_pattern(input, options), input)
}

fn longest_pattern(input: &[u8], options: Options) -> IResult<&[u8], MovePattern, ()> {
    let readings = list_readings(input, options, true);
    // Of equal elements, `max_by_key` returns the last.
    let longest = readings.iter().rev().max_by_key(|reading| reading.length);
    longest
        .map(|reading| (&input[reading.length..], reading.pattern))
        .ok_or_else(|| no_match(input))
}

impl FromStr for MovePattern {
    type Err = Error;

    fn from_str(source: &str) -> Result<Self, Error> {
        crate::combinator::parse_complete(move_pattern, source)
    }
}
