//! The nom parsers that stamma's own languages are built from.
//!
//! Each parser is generic over its input ([`Text`]) and its error ([`GrammarError`]), consumes its
//! own text and no more, and returns a plain value. Text that does not match gives `Err::Error`.
//! Text that matches but is not legal chess gives `Err::Failure`, so `opt` and `many0` cannot hide
//! it.
//!
//! The parsers treat their input as complete, in either of nom's modes, and never return
//! `Err::Incomplete`. To parse a stream, pass them a whole line or record.
//!
//! ```
//! use stamma::{Square, combinator, nom::{self, Parser}};
//!
//! fn two_squares(input: &str) -> nom::IResult<&str, (Square, Square)> {
//!     (combinator::square, combinator::square).parse(input)
//! }
//!
//! assert_eq!(two_squares("e2e4!"), Ok(("!", (Square::E2, Square::E4))));
//! ```
//!
//! With [`Input`] and [`ParseResult`] as the types of a grammar, [`parse_complete`] turns its
//! errors into a [`stamma::Error`](crate::Error) with a location, a snippet, help and fixes. A
//! [`CustomProblem`] is an error of your own, and [`recover`] reports several errors in one run.

mod embed;
#[cfg(feature = "pgn")]
mod moves;
#[cfg(feature = "pgn")]
mod uci;

use std::cell::RefCell;

use nom::error::{ErrorKind, FromExternalError};
use nom::{Err, IResult, Input as _, Parser};
use nom_locate::LocatedSpan;

pub use self::embed::embed;
#[cfg(feature = "pgn")]
pub use self::moves::{MoveNode, MoveTree, legal_line, legal_line_with, move_tree, move_tree_with};
#[cfg(feature = "pgn")]
pub use self::uci::{UciMove, uci_move};
pub use crate::diagnostic::CustomProblem;
use crate::diagnostic::{DiagnosticSink, Error, Parsed};
pub use crate::fen::diagram_prefix::diagram;
pub use crate::fen::evaluate::{position, position_with};
pub use crate::fen::grammar::{board, fen_row, piece};
#[cfg(feature = "pgn")]
pub use crate::legal_move::{legal_move, legal_move_with};
#[cfg(feature = "pgn")]
pub use crate::notation::grammar::{move_pattern, move_pattern_with};
#[cfg(feature = "pgn")]
pub use crate::pgn::parsers::{TagPair, comment, move_number, tag_pair};
pub use crate::robot::grammar::robot_step;
pub use crate::rotation::grammar::rotation_command;
#[cfg(feature = "pgn")]
pub use crate::san::parsers::{glyph, outcome, san, san_with};
use crate::syntax::primitives::skip_whitespace;
pub use crate::syntax::primitives::{Text, spanned, square};
use crate::syntax::{Expectation, expected};
pub use crate::syntax::{GrammarError, ParseError, Problem, Rejection};

/// A `&str` that knows its offset in the source. Create one with `Input::new`.
///
/// ```
/// use stamma::combinator::{Input, ParseResult, square};
///
/// let result: ParseResult<'_, _> = square(Input::new("e2e4"));
/// let (rest, _) = result.unwrap();
/// assert_eq!((*rest.fragment(), rest.location_offset()), ("e4", 2));
/// ```
pub type Input<'a> = LocatedSpan<&'a str>;

/// The result of a parser on [`Input`], whose error converts to a full diagnostic.
pub type ParseResult<'a, T> = IResult<Input<'a>, T, ParseError<Input<'a>>>;

/// Runs `parser` on all of `source`. A leading byte order mark and trailing whitespace are ignored.
///
/// # Errors
/// Returns the diagnostics of `parser` if it fails, or an error at the first text that it leaves.
///
/// ```
/// use stamma::{Square, combinator::{parse_complete, square}};
///
/// assert_eq!(parse_complete(square, "e4\n")?, Square::E4);
/// let error = parse_complete(square, "e4 e5").unwrap_err();
/// assert_eq!(error.to_string(), "1:4: expected the end of the input, found `e5`");
/// # Ok::<(), stamma::Error>(())
/// ```
pub fn parse_complete<'a, O>(
    parser: impl Parser<Input<'a>, Output = O, Error = ParseError<Input<'a>>>,
    source: &'a str,
) -> Result<O, Error> {
    let collector = Collector::new(source);
    let output = collector.parse(parser);
    collector.finish(output).into_value()
}

/// The diagnostics of one source, for a grammar that continues after an error.
///
/// Parsers share it by reference. A diagnostic stays even if an enclosing `alt` or `opt` backtracks,
/// so report only where the grammar has committed to a branch.
///
/// ```
/// use stamma::combinator::{Collector, CustomProblem, spanned, square};
/// use stamma::diagnostic::Code;
///
/// let collector = Collector::new("e4e4");
/// let (from, to) = collector.parse((square, spanned(square))).unwrap();
/// if from == to.value {
///     collector.report(CustomProblem::new(Code::Custom("move::empty"), to.span, "no movement"));
/// }
/// let error = collector.finish((from, to.value)).into_result().unwrap_err();
/// assert_eq!(error.to_string(), "1:3: no movement");
/// ```
#[derive(Debug)]
pub struct Collector<'a> {
    source: Input<'a>,
    sink: RefCell<DiagnosticSink>,
}

impl<'a> Collector<'a> {
    /// Returns an empty collector for `source`.
    pub fn new(source: &'a str) -> Self {
        Self { source: Input::new(source), sink: RefCell::default() }
    }

    /// Runs `parser` on the whole source, as [`parse_complete`] does. It returns `None`, and
    /// reports why, if `parser` fails or leaves text.
    pub fn parse<O>(
        &self,
        mut parser: impl Parser<Input<'a>, Output = O, Error = ParseError<Input<'a>>>,
    ) -> Option<O> {
        const END_OF_INPUT: &Expectation = &Expectation::new("the end of the input");
        const MORE_INPUT: &Expectation = &Expectation::new("more input");
        let length = self.source.len();
        let input = self.source.take_from(length - self.source.trim_prefix('\u{feff}').len());
        let error = match parser.parse_complete(input) {
            Ok((rest, output)) => match skip_whitespace(rest) {
                rest if rest.is_empty() => return Some(output),
                rest => expected(rest, END_OF_INPUT),
            },
            Err(Err::Incomplete(_)) => expected(self.source.take_from(length), MORE_INPUT),
            Err(error) => error,
        };
        if let Err::Error(error) | Err::Failure(error) = error {
            self.report_error(error);
        }
        None
    }

    /// Adds a problem of your own.
    pub fn report(&self, problem: CustomProblem) {
        self.sink.borrow_mut().push(problem.0);
    }

    /// Adds the error of a parser.
    ///
    /// # Panics
    /// It may panic if `error` comes from parsing a different source.
    pub fn report_error(&self, error: ParseError<Input<'a>>) {
        error.report(&self.source, &mut self.sink.borrow_mut());
    }

    /// Returns `value` with all diagnostics in source order, and empties the collector.
    pub fn finish<T>(&self, value: T) -> Parsed<T> {
        self.sink.take().into_parsed(self.source.as_bytes(), value)
    }
}

/// Runs `parser`. If it returns `Err::Error` or `Err::Failure`, runs `skip` on the same input,
/// reports the error to `collector`, and returns `None`. Both run in nom's complete mode, because a
/// collector has the whole source.
///
/// # Errors
/// Returns the error of `parser`, unreported, if `skip` fails too. So a `skip` that requires at
/// least one character ends a `many0` at the end of the input.
///
/// ```
/// use stamma::combinator::{Collector, recover, square};
/// use stamma::nom::{bytes::complete::is_not, character::complete::space1, multi::separated_list1};
/// use stamma::Square;
///
/// let collector = Collector::new("a1 z9 h8 e0");
/// let squares = collector.parse(separated_list1(space1, recover(&collector, square, is_not(" "))));
/// assert_eq!(squares, Some(vec![Some(Square::A1), None, Some(Square::H8), None]));
/// let error = collector.finish(squares).into_result().unwrap_err();
/// assert_eq!(error.to_string(), "1:4: expected a square, found `z9` (and 1 more)");
/// ```
pub fn recover<'a, O>(
    collector: &Collector<'a>,
    mut parser: impl Parser<Input<'a>, Output = O, Error = ParseError<Input<'a>>>,
    mut skip: impl Parser<Input<'a>, Error = ParseError<Input<'a>>>,
) -> impl Parser<Input<'a>, Output = Option<O>, Error = ParseError<Input<'a>>> {
    move |input: Input<'a>| match parser.parse_complete(input) {
        Ok((rest, output)) => Ok((rest, Some(output))),
        Err(Err::Error(error) | Err::Failure(error))
            if let Ok((rest, _)) = skip.parse_complete(input) =>
        {
            collector.report_error(error);
            Ok((rest, None))
        }
        Err(error) => Err(error),
    }
}

impl CustomProblem {
    /// Returns this problem as the `Err::Failure` of a parser whose input was `input`.
    ///
    /// A failure has no value, so a [`Code::CustomWarning`](crate::diagnostic::Code::CustomWarning)
    /// becomes an error. Pass a warning to [`Collector::report`] instead.
    pub fn into_failure<I, E: FromExternalError<I, Rejection>>(self, input: I) -> Err<E> {
        let mut sink = DiagnosticSink::default();
        sink.push(self.promote_warning());
        let rejection = Rejection::from_absolute(sink);
        Err::Failure(E::from_external_error(input, ErrorKind::Verify, rejection))
    }
}
