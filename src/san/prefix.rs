//! One move at the start of the text of an enclosing grammar.

use nom::{Err, IResult};

use super::diagnose::InvalidMove;
use super::fast_path::PrefixTable;
use super::grammar::move_syntax;
use super::move_syntax::MoveSyntax;
use super::problem::Problem;
use super::single_move::find_invalid_token_end;
use crate::diagnostic::DiagnosticSink;
use crate::language::Language;
use crate::syntax::primitives::Text;
use crate::syntax::{ByteResult, Expectation, GrammarError, expected, fail_with};
use crate::text::{Span, Spanned, is_dash, scan};

/// Parses the move at the start of `input`. Its span counts from there.
#[inline]
pub fn move_prefix<I: Text, E: GrammarError<I>>(
    input: I,
    language: Language,
) -> IResult<I, Spanned<MoveSyntax>, E> {
    let Ok((rest, syntax)) = any_move(input.as_bytes(), language) else {
        return Err(build_error(input, language));
    };
    let length = input.input_len() - rest.len();
    Ok((input.take_from(length), Span::new(0, length).with_value(syntax)))
}

/// Parses a move with the table of standard SAN, or else with the grammar.
#[inline]
fn any_move(input: &[u8], language: Language) -> ByteResult<'_, MoveSyntax> {
    match PrefixTable::for_language(language).parse_padded(input) {
        Some((length, syntax)) => Ok((&input[length..], syntax)),
        None => move_syntax(input, language),
    }
}

/// Returns `Err::Failure` if `input` starts with a malformed move, and otherwise `Err::Error`.
fn build_error<I: Text, E: GrammarError<I>>(input: I, language: Language) -> Err<E> {
    const MOVE: &Expectation = &Expectation::new("a move");
    const ENGLISH_MOVE: &Expectation =
        &Expectation::with_diagnosis("a move", |source, start, sink| {
            let span = Span::new(start, find_invalid_token_end(source, start, Language::English));
            let invalid = InvalidMove::diagnose(&source[span.range()], Language::English);
            if !invalid.is_prose() {
                invalid.report(span, Language::English, sink);
            }
        });
    match diagnose_malformed_move(input.as_bytes(), language) {
        Some(sink) => fail_with(input, sink),
        None if language == Language::English => expected(input, ENGLISH_MOVE),
        None => expected(input, MOVE),
    }
}

/// Diagnoses a first token that is a move except for a square off the board or a homoglyph.
///
/// It returns `None` for text that another branch of the grammar may accept: a result, a glyph, a
/// FEN, or a move in another language or notation.
fn diagnose_malformed_move(input: &[u8], language: Language) -> Option<DiagnosticSink> {
    let is_token_char =
        |next: char| next.is_alphanumeric() || is_dash(next) || "+#=×/_♔♕♖♗♘♙♚♛♜♝♞♟".contains(next);
    let window = &input[..input.len().min(2 * InvalidMove::MAX_TOKEN_LENGTH)];
    let token = &window[..scan::measure_prefix(window, is_token_char)];
    if token.first()?.is_ascii_digit() || !token.iter().any(u8::is_ascii_digit) {
        return None;
    }
    let invalid = InvalidMove::diagnose(token, language);
    let is_malformed = match invalid.problem {
        Problem::OffBoard { .. } => true,
        Problem::LookAlike { .. } => !invalid.suggestions.is_empty(),
        _ => false,
    };
    is_malformed.then(|| {
        let mut sink = DiagnosticSink::default();
        invalid.report(Span::new(0, token.len()), language, &mut sink);
        sink
    })
}
