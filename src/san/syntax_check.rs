//! The meaning of a move on any board, where there is no position to check it against.

use std::str::FromStr;

use nom::{IResult, Parser};

use super::ast::San;
use super::diagnose::InvalidMove;
use super::fast_path::parse_exact_move;
use super::move_syntax::MoveSyntax;
use super::prefix::move_prefix;
use super::problem::Problem;
use super::single_move::parse_single_move;
use crate::diagnostic::{DiagnosticSink, Error, Quote, Severity};
use crate::language::Language;
use crate::options::Options;
use crate::syntax::primitives::Text;
use crate::syntax::{GrammarError, fail_with};
use crate::text::Spanned;

/// Parses one move in any accepted spelling, without a position.
///
/// # Errors
/// Returns `Err::Error` if the input does not start with a move, and `Err::Failure` for a move that
/// no board allows, such as `axc3` or `e9`.
///
/// ```
/// use stamma::combinator::{parse_complete, san};
///
/// assert_eq!(parse_complete(san, "N×f3+")?.to_string(), "Nxf3+");
/// let error = parse_complete(san, "e9").unwrap_err();
/// assert_eq!(error.to_string(), "1:1: `e9` is not a move: there is no rank 9");
/// # Ok::<(), stamma::Error>(())
/// ```
pub fn san<I: Text, E: GrammarError<I>>(input: I) -> IResult<I, San, E> {
    san_with(Options::new()).parse(input)
}

/// Returns the parser [`san`] for the piece letters of the language in `options`.
///
/// ```
/// use stamma::combinator::{parse_complete, san_with};
/// use stamma::{Language, Options};
///
/// let german = Options::new().language(Language::German);
/// assert_eq!(parse_complete(san_with(german), "Sf3")?.to_string(), "Nf3");
/// assert!(parse_complete(san_with(german), "Nf3").is_err());
/// # Ok::<(), stamma::Error>(())
/// ```
pub fn san_with<I: Text, E: GrammarError<I>>(
    options: Options,
) -> impl Parser<I, Output = San, Error = E> {
    move |input: I| {
        let (rest, token) = move_prefix(input.clone(), options.language)?;
        let (token, mut sink) =
            (token.span.with_value(Some(token.value)), DiagnosticSink::default());
        match resolve_without_position(
            token,
            input.as_bytes(),
            options.language,
            || true,
            &mut sink,
        ) {
            Some(san) if sink.len() == 0 => Ok((rest, san)),
            _ => Err(fail_with(input, sink)),
        }
    }
}

/// Returns the move that `token` means on any board, or reports why there is none.
///
/// `is_lowercase` returns whether the enclosing game has no upper-case piece letter.
#[inline]
pub fn resolve_without_position(
    token: Spanned<Option<MoveSyntax>>,
    source: &[u8],
    language: Language,
    is_lowercase: impl FnOnce() -> bool,
    sink: &mut DiagnosticSink,
) -> Option<San> {
    let source_text = &source[token.span.range()];
    let Some(syntax) = token.value else {
        if !sink.suppress_if_full(Severity::Error, token.span) {
            InvalidMove::diagnose(source_text, language).report(token.span, language, sink);
        }
        return None;
    };
    if syntax.san().is_null() {
        // A null move never gives check, and `--+` would read back as a glyph.
        return Some(San::NULL);
    }
    let is_bishop = syntax.has_flag(MoveSyntax::LOWER_B) && !syntax.san().has_possible_origin();
    let san = if is_bishop && is_lowercase() { syntax.as_bishop() } else { syntax.san() };
    if let Some(mut invalid) = InvalidMove::check_geometry(san, source_text) {
        invalid.suggestions.extend(is_bishop.then(|| syntax.as_bishop()));
        invalid.report(token.span, language, sink);
        return None;
    }
    if syntax.has_flag(MoveSyntax::LETTER_P) {
        let problem = Problem::DoubtfulLetter(Quote::new(source_text));
        sink.report(token.span, problem).add_fix(san.to_string());
    }
    Some(san)
}

/// Parses one move. Glyphs after it, such as `!?`, are accepted and dropped.
impl FromStr for San {
    type Err = Error;

    #[inline]
    fn from_str(source: &str) -> Result<Self, Error> {
        let source = source.as_bytes();
        if let Some(syntax) = parse_exact_move(source, Language::English)
            && InvalidMove::check_geometry(syntax.san(), source).is_none()
        {
            return Ok(syntax.san());
        }
        let mut sink = DiagnosticSink::default();
        let san = parse_single_move(source, Language::English, &mut sink).and_then(|token| {
            resolve_without_position(token, source, Language::English, || true, &mut sink)
        });
        sink.into_parsed(source, san).into_value()
    }
}
