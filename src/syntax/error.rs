//! Parse errors, and their conversion to diagnostics.
//!
//! An error holds the input at which a parser failed and what was expected there. It allocates
//! nothing unless the parser has diagnostics to pass on.

use std::any::Any;
use std::cmp::Ordering;
use std::fmt::{self, Display};

use nom::error::{ContextError, ErrorKind, FromExternalError};
use nom::{AsBytes, Err, IResult, Parser};

use super::problem::Problem;
use crate::diagnostic::{DiagnosticSink, Error, Quote, format_list};
use crate::text::{Span, find_token};

/// The error type of a stamma parser: any nom error that can be built from a [`Rejection`].
///
/// It is implemented for `()`, `nom::error::Error`, stamma's own [`ParseError`], and every other
/// type that has the two supertraits.
///
/// ```
/// use stamma::{Square, combinator::square};
///
/// assert_eq!(square::<_, ()>("e4"), Ok(("", Square::E4)));
/// assert!(square::<_, stamma::nom::error::Error<_>>("e9").is_err());
/// ```
pub trait GrammarError<I>: nom::error::ParseError<I> + FromExternalError<I, Rejection> {}

impl<I, E: nom::error::ParseError<I> + FromExternalError<I, Rejection>> GrammarError<I> for E {}

/// Reports why the text at `offset` of `source` does not match. It may report nothing.
pub type Diagnose = fn(source: &[u8], offset: usize, sink: &mut DiagnosticSink);

/// What a parser expects, for the diagnostic that is shown if it does not match.
#[derive(Debug)]
pub struct Expectation {
    /// A noun phrase that follows "expected", such as "a square".
    pub description: &'static str,
    /// Reports a more specific diagnostic. It runs only if the error is finally shown.
    pub diagnose: Option<Diagnose>,
}

impl Expectation {
    /// Returns an expectation that has only a description.
    pub const fn new(description: &'static str) -> Self {
        Self { description, diagnose: None }
    }

    /// Returns an expectation that prefers the diagnostics of `diagnose` to its description.
    pub const fn with_diagnosis(description: &'static str, diagnose: Diagnose) -> Self {
        Self { description, diagnose: Some(diagnose) }
    }
}

/// The reason why a stamma parser rejected its input.
///
/// A parser passes it to the `FromExternalError` implementation of its error type, which may keep
/// it or drop it. It displays as the message of the diagnostic, or as what the parser expected if
/// that message needs the source, which [`ParseError::into_error`] takes.
///
/// ```
/// use stamma::combinator::{ParseError, square};
/// use stamma::nom::Finish;
///
/// let error: ParseError<&str> = square("e9").finish().unwrap_err();
/// assert_eq!(error.rejection().to_string(), "expected a square");
/// ```
#[derive(Clone, Debug)]
pub struct Rejection(Reason);

#[derive(Clone, Debug)]
enum Reason {
    /// One of nom's parsers failed, and did not say what it expected.
    Unexpected,
    Character(char),
    /// The label of a `nom::error::context`.
    Context(&'static str),
    Expectation(&'static Expectation),
    /// The diagnosis of an expectation whose description a context has replaced.
    Diagnosis(Diagnose),
    /// The reasons of alternatives that each expected something at the same offset.
    AnyOf(Vec<Reason>),
    /// The message of an error from `map_res`.
    External(Box<str>),
    /// Diagnostics whose spans count from the input of the error.
    Relative(Box<DiagnosticSink>),
    /// Diagnostics whose spans count from the start of the source.
    Absolute(Box<DiagnosticSink>),
}

/// The rank of a reason. Of alternatives that fail at one offset, the most specific is shown.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Specificity {
    Unknown,
    Expected,
    Diagnosed,
}

impl Rejection {
    /// Wraps diagnostics whose spans count from the start of the source.
    pub(crate) fn from_absolute(sink: DiagnosticSink) -> Self {
        Self(Reason::Absolute(Box::new(sink)))
    }

    fn specificity(&self) -> Specificity {
        match self.0 {
            Reason::Unexpected => Specificity::Unknown,
            Reason::Character(_)
            | Reason::Context(_)
            | Reason::Expectation(_)
            | Reason::Diagnosis(_)
            | Reason::AnyOf(_) => Specificity::Expected,
            Reason::External(_) | Reason::Relative(_) | Reason::Absolute(_) => {
                Specificity::Diagnosed
            }
        }
    }

    /// Returns the alternatives of this reason.
    fn reasons(&self) -> &[Reason] {
        match &self.0 {
            Reason::AnyOf(reasons) => reasons,
            reason => std::slice::from_ref(reason),
        }
    }

    /// Returns the functions that may report a more specific diagnostic than what was expected.
    fn diagnoses(&self) -> impl Iterator<Item = Diagnose> {
        self.reasons().iter().filter_map(|reason| match reason {
            Reason::Expectation(expectation) => expectation.diagnose,
            Reason::Diagnosis(diagnose) => Some(*diagnose),
            _ => None,
        })
    }

    /// Returns a rejection that expects `description`, and has the diagnoses of this one.
    fn with_description(&self, description: &'static str) -> Self {
        let mut reasons: Vec<Reason> = self.diagnoses().map(Reason::Diagnosis).collect();
        if reasons.is_empty() {
            return Self(Reason::Context(description));
        }
        reasons.push(Reason::Context(description));
        Self(Reason::AnyOf(reasons))
    }

    fn describe_expected(&self) -> Option<String> {
        let mut descriptions = Vec::new();
        for reason in self.reasons() {
            let description = match *reason {
                Reason::Character(character) => format!("`{}`", character.escape_debug()),
                Reason::Context(description) => description.into(),
                Reason::Expectation(expectation) => expectation.description.into(),
                Reason::Diagnosis(_) => continue,
                _ => return None,
            };
            if !descriptions.contains(&description) {
                descriptions.push(description);
            }
        }
        Some(format_list(descriptions, "or"))
    }

    /// Reports the diagnostics for a parser that rejected `source` at `offset`.
    pub(crate) fn report(self, source: &[u8], offset: usize, sink: &mut DiagnosticSink) {
        let token = find_token(source, offset);
        let expected = self.describe_expected();
        let initial_count = sink.len();
        for diagnose in self.diagnoses() {
            if sink.len() == initial_count {
                diagnose(source, offset, sink);
            }
        }
        match self.0 {
            Reason::Relative(diagnostics) => sink.append(*diagnostics, offset),
            Reason::Absolute(diagnostics) => sink.append(*diagnostics, 0),
            Reason::External(message) => _ = sink.report(token, Problem::Invalid(message.into())),
            _ => {}
        }
        if sink.len() == initial_count {
            report_unexpected(source, token, expected, sink);
        }
    }
}

fn report_unexpected(
    source: &[u8],
    token: Span,
    expected: Option<String>,
    sink: &mut DiagnosticSink,
) {
    let problem = match &source[token.range()] {
        [] if token.start == source.len() => Problem::EndOfInput { expected },
        [] => Problem::EndOfLine { expected },
        text => Problem::Token { expected, found: Quote::new(text) },
    };
    sink.report(token, problem);
}

impl Display for Rejection {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.0, self.describe_expected()) {
            (Reason::Relative(sink) | Reason::Absolute(sink), _) => {
                sink.first().map_or(Ok(()), |builder| Display::fmt(builder.problem(), f))
            }
            (Reason::External(message), _) => f.write_str(message),
            (_, Some(expected)) => write!(f, "expected {expected}"),
            (_, None) => f.write_str("unexpected input"),
        }
    }
}

impl std::error::Error for Rejection {}

/// A nom error that keeps its location and its reason, and converts to a full diagnostic.
///
/// Of several alternatives it keeps those that parsed furthest. `nom::error::context` names what
/// is expected, unless there is a more specific diagnostic. An error from `map_res` keeps its
/// message.
///
/// ```
/// use stamma::combinator::{ParseError, square};
/// use stamma::nom::{Finish, Parser};
///
/// let source = "e2e9";
/// let error: ParseError<&str> = (square, square).parse(source).finish().unwrap_err();
/// assert_eq!(*error.input(), "e9");
/// assert_eq!(error.into_error(source).to_string(), "1:3: expected a square, found `e9`");
/// ```
#[derive(Clone, Debug)]
pub struct ParseError<I> {
    input: I,
    rejection: Rejection,
}

impl<I> ParseError<I> {
    /// Returns the input that remained where the parser failed.
    pub fn input(&self) -> &I {
        &self.input
    }

    /// Returns the reason for the failure.
    pub fn rejection(&self) -> &Rejection {
        &self.rejection
    }
}

impl<I: nom::Offset + AsBytes> ParseError<I> {
    /// Converts this error to diagnostics that are located in `source`, the whole input.
    ///
    /// # Panics
    /// It may panic if the error comes from parsing a different input.
    pub fn into_error(self, source: I) -> Error {
        let mut sink = DiagnosticSink::default();
        self.report(&source, &mut sink);
        Error::new(sink.into_parsed(source.as_bytes(), ()).diagnostics)
    }

    /// Reports this error. `source` is the whole input.
    pub(crate) fn report(self, source: &I, sink: &mut DiagnosticSink) {
        // Under `map_parser`, the input of the error ends before the source does.
        let offset = source.offset(&self.input);
        let visible = &source.as_bytes()[..offset + self.input.as_bytes().len()];
        self.rejection.report(visible, offset, sink);
    }
}

/// Returns a value that orders the subslices of one source by their start.
///
/// The remaining length does not, because `map_parser` shortens the input of its inner parser.
/// `nom::Offset` cannot either, because it overflows unless the order is already known.
#[inline]
fn start_address(input: &impl AsBytes) -> usize {
    input.as_bytes().as_ptr().addr()
}

impl<I: AsBytes> nom::error::ParseError<I> for ParseError<I> {
    #[inline]
    fn from_error_kind(input: I, _: ErrorKind) -> Self {
        Self { input, rejection: Rejection(Reason::Unexpected) }
    }

    #[inline]
    fn append(_: I, _: ErrorKind, other: Self) -> Self {
        other
    }

    #[inline]
    fn from_char(input: I, character: char) -> Self {
        Self { input, rejection: Rejection(Reason::Character(character)) }
    }

    #[inline]
    fn or(self, other: Self) -> Self {
        let rank = |error: &Self| (start_address(&error.input), error.rejection.specificity());
        match rank(&self).cmp(&rank(&other)) {
            Ordering::Equal if self.rejection.specificity() == Specificity::Expected => {
                let reasons = [self.rejection.reasons(), other.rejection.reasons()].concat();
                // The inputs may end at different offsets, and a diagnosis needs its own.
                let uses_other_input = self.rejection.diagnoses().next().is_none()
                    && other.rejection.diagnoses().next().is_some();
                let input = if uses_other_input { other.input } else { self.input };
                Self { input, rejection: Rejection(Reason::AnyOf(reasons)) }
            }
            Ordering::Less => other,
            _ => self,
        }
    }
}

/// A context names what is expected if its parser fails before it consumes anything.
impl<I: AsBytes> ContextError<I> for ParseError<I> {
    fn add_context(input: I, description: &'static str, other: Self) -> Self {
        if start_address(&input) == start_address(&other.input)
            && other.rejection.specificity() < Specificity::Diagnosed
        {
            Self { rejection: other.rejection.with_description(description), ..other }
        } else {
            other
        }
    }
}

/// A [`Rejection`] is kept whole. Any other error keeps its message.
impl<I, X: Display + 'static> FromExternalError<I, X> for ParseError<I> {
    #[inline]
    fn from_external_error(input: I, _: ErrorKind, mut error: X) -> Self {
        let reason = match (&mut error as &mut dyn Any).downcast_mut() {
            Some(Rejection(reason)) => std::mem::replace(reason, Reason::Unexpected),
            None => Reason::External(error.to_string().into()),
        };
        Self { input, rejection: Rejection(reason) }
    }
}

impl<I> Display for ParseError<I> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.rejection.fmt(f)
    }
}

impl<I: fmt::Debug> std::error::Error for ParseError<I> {}

/// Returns the recoverable error of a parser that does not match `input`.
#[inline]
pub fn no_match<I, E: GrammarError<I>>(input: I) -> Err<E> {
    Err::Error(E::from_error_kind(input, ErrorKind::Verify))
}

/// Returns the recoverable error of a parser that expects `expectation` at `input`.
#[inline]
pub fn expected<I, E: GrammarError<I>>(input: I, expectation: &'static Expectation) -> Err<E> {
    Err::Error(build_error(input, Reason::Expectation(expectation)))
}

/// Runs `parser`, and replaces its recoverable error with `expectation` at the start of its input.
#[inline]
pub fn expect<I: Clone, O, E: GrammarError<I>>(
    expectation: &'static Expectation,
    mut parser: impl Parser<I, Output = O, Error = E>,
) -> impl Parser<I, Output = O, Error = E> {
    move |input: I| -> IResult<I, O, E> {
        match parser.parse(input.clone()) {
            Err(Err::Error(_)) => Err(expected(input, expectation)),
            result => result,
        }
    }
}

/// Returns a recoverable error with the diagnostics of `sink`, whose spans count from `input`.
#[cold]
pub fn reject_with<I, E: GrammarError<I>>(input: I, sink: DiagnosticSink) -> Err<E> {
    Err::Error(build_error(input, Reason::Relative(Box::new(sink))))
}

/// Returns an unrecoverable error with the diagnostics of `sink`, whose spans count from `input`.
#[cold]
pub fn fail_with<I, E: GrammarError<I>>(input: I, sink: DiagnosticSink) -> Err<E> {
    Err::Failure(build_error(input, Reason::Relative(Box::new(sink))))
}

#[inline]
fn build_error<I, E: GrammarError<I>>(input: I, reason: Reason) -> E {
    E::from_external_error(input, ErrorKind::Verify, Rejection(reason))
}
