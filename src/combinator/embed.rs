//! Running a parser of whole texts on a part of the input.

use nom::error::{ErrorKind, FromExternalError};
use nom::{Err, Parser};

use super::{Collector, Input, ParseError, Rejection};
use crate::diagnostic::{Diagnostic, DiagnosticBuilder, DiagnosticSink, Error, Parsed};

/// Runs `parse` on the text that `part` returns, and locates its diagnostics in the whole source.
///
/// `parse` is any function that returns a [`stamma::Error`](Error), such as `str::parse`, or
/// [`parse_complete`](super::parse_complete) with another grammar. `part` runs in nom's complete
/// mode. [`Collector::embed`] keeps a value that has warnings.
///
/// # Errors
/// Returns the error of `part`, or the diagnostics of `parse` as `Err::Failure`.
///
/// ```
/// use stamma::combinator::{embed, parse_complete};
/// use stamma::nom::{bytes::complete::{is_not, tag}, sequence::delimited};
///
/// let quoted = delimited(tag("board <"), is_not(">"), tag(">"));
/// let board = embed(quoted, str::parse::<stamma::Board>);
/// let error = parse_complete(board, "board <8/8/8/4P4/8/8/8/8>").unwrap_err();
/// assert_eq!(error.to_string(), "1:14: rank 5 has 9 squares; a rank has 8");
/// ```
pub fn embed<'a, O>(
    mut part: impl Parser<Input<'a>, Output = Input<'a>, Error = ParseError<Input<'a>>>,
    mut parse: impl FnMut(&'a str) -> Result<O, Error>,
) -> impl Parser<Input<'a>, Output = O, Error = ParseError<Input<'a>>> {
    move |input: Input<'a>| {
        let (rest, text) = part.parse_complete(input)?;
        parse(text.fragment()).map(|output| (rest, output)).map_err(|error| {
            let mut sink = DiagnosticSink::default();
            relocate_diagnostics(error.diagnostics(), text, &mut sink);
            let rejection = Rejection::from_absolute(sink);
            Err::Failure(ParseError::from_external_error(input, ErrorKind::Verify, rejection))
        })
    }
}

impl<'a> Collector<'a> {
    /// Runs `parse` on `part`, which is a part of the source, and returns its value. Its errors,
    /// warnings and advice are added to this collector, located in the whole source.
    ///
    /// ```
    /// use stamma::combinator::Collector;
    /// use stamma::nom::{bytes::complete::tag, combinator::rest, sequence::preceded};
    ///
    /// let collector = Collector::new("fen 4k3/8/8/8/8/8/8/4K3 w K - 0 1");
    /// let text = collector.parse(preceded(tag("fen "), rest)).unwrap();
    /// let position = collector.embed(text, stamma::fen::parse_position);
    /// let parsed = collector.finish(position);
    /// assert!(parsed.value.is_some());
    /// assert_eq!(parsed.diagnostics[0].location().column, 27);
    /// ```
    pub fn embed<T>(&self, part: Input<'a>, parse: impl FnOnce(&'a str) -> Parsed<T>) -> T {
        let Parsed { value, diagnostics } = parse(part.fragment());
        relocate_diagnostics(&diagnostics, part, &mut self.sink.borrow_mut());
        value
    }
}

/// Adds `diagnostics`, whose spans count from the start of `part`, to the `sink` of the whole source.
fn relocate_diagnostics(diagnostics: &[Diagnostic], part: Input<'_>, sink: &mut DiagnosticSink) {
    for diagnostic in diagnostics {
        sink.push(DiagnosticBuilder::from_diagnostic(diagnostic).shift(part.location_offset()));
    }
}
