//! Parsing one move in a position, with an explanation if it is illegal.

use nom::{IResult, Parser};

use crate::chess::{Move, NormalMove, Position};
use crate::diagnostic::{Code, DiagnosticSink, Error, Parsed, Quote};
use crate::language::Language;
use crate::options::Options;
use crate::repair::{FailedLine, MoveToken, Notation};
use crate::san::{
    MoveSyntax, Problem, San, move_prefix, parse_exact_move, parse_single_move,
    reword_for_single_move,
};
use crate::syntax::primitives::Text;
use crate::syntax::{GrammarError, fail_with};
use crate::text::{Span, Spanned};

impl Position {
    /// Returns the legal move that `text` names, in SAN, UCI or any other unambiguous spelling.
    ///
    /// ```
    /// use stamma::Position;
    ///
    /// assert_eq!(Position::START.parse_move("g1f3")?, Position::START.parse_move("Nf3")?);
    /// let error = Position::START.parse_move("Nf4").unwrap_err();
    /// assert_eq!(error.diagnostics()[0].fixes()[0].replacement, "Nf3");
    /// # Ok::<(), stamma::Error>(())
    /// ```
    ///
    /// # Errors
    /// Returns an error if `text` is not one move, if the move is illegal or ambiguous, or if its
    /// `x`, `+` or `#` is false. `--` is rejected, so that a player cannot pass;
    /// [`null_move`](Self::null_move) returns that move.
    #[inline]
    pub fn parse_move(&self, text: &str) -> Result<Move, Error> {
        let syntax = parse_exact_move(text.as_bytes(), Language::English);
        match syntax.and_then(|syntax| self.resolve_unmarked(syntax)) {
            Some(mv) => Ok(mv),
            None => self.parse_move_with(text, Options::new()).into_value(),
        }
    }

    /// Parses a move as [`parse_move`](Self::parse_move) does, with `options`, and returns it beside
    /// its warnings. The value is `None` only if there is an error.
    ///
    /// ```
    /// use stamma::{Language, Options, Position, Square};
    ///
    /// let parsed = Position::START.parse_move_with("Sf3+", Options::new().language(Language::German));
    /// assert_eq!(parsed.value.unwrap().to(), Square::F3);
    /// assert_eq!(parsed.diagnostics[0].code().id(), "stamma::san::false_check");
    /// ```
    pub fn parse_move_with(&self, text: &str, options: Options) -> Parsed<Option<Move>> {
        let mut sink = DiagnosticSink::default();
        let mv = parse_legal_move(self, text.as_bytes(), options, &mut sink);
        let mv = mv.filter(|_| sink.error_count() == 0);
        if mv.is_none() {
            self.add_interpreted_fix(text, options, &mut sink);
        }
        reword_for_single_move(&mut sink);
        sink.into_parsed(text.as_bytes(), mv)
    }

    /// Offers the one move that `text` names in another notation, if `sink` only finds it unreadable.
    #[cold]
    fn add_interpreted_fix(&self, text: &str, options: Options, sink: &mut DiagnosticSink) {
        if let [builder] = sink.builders_mut()
            && matches!(builder.code(), Code::SanUnreadable | Code::SanIccf)
            && !builder.has_fix()
            && let Some(mv) = self.interpret_move_with(text, options).value
        {
            let san = { *self }.make_move_returning_san(mv).to_localized_string(options.language);
            builder.prepend_help(format!("did you mean `{san}`?"));
            builder.add_fix_at(Span::new(0, text.len()), san).set_fix_certain(true);
        }
    }

    /// Returns the legal move that `san` means in this position. Its `x`, `+` and `#` are ignored.
    ///
    /// ```
    /// use stamma::{Position, Square};
    ///
    /// assert_eq!(Position::START.resolve_san("Nf3".parse()?)?.from(), Square::G1);
    /// assert!(Position::START.resolve_san("Nf4".parse()?).is_err());
    /// # Ok::<(), stamma::Error>(())
    /// ```
    ///
    /// # Errors
    /// Returns an error, located in the standard text of `san`, if the move is illegal or ambiguous.
    pub fn resolve_san(&self, san: San) -> Result<Move, Error> {
        let syntax = MoveSyntax::new(san);
        let mv = self.resolve_fast(syntax).map(NormalMove::pack);
        if let Some(mv) = mv.or_else(|| self.resolve(syntax, &mut || false)) {
            return Ok(mv);
        }
        let (source, mut sink) = (san.to_string(), DiagnosticSink::default());
        let token = Span::new(0, source.len()).with_value(Some(syntax));
        report_failed_move(self, token, source.as_bytes(), Language::English, &mut sink);
        sink.into_parsed(source.as_bytes(), None).into_value()
    }

    /// Fast path: returns the legal normal move for `syntax` if it has no marker to validate.
    #[inline]
    fn resolve_unmarked(&self, syntax: MoveSyntax) -> Option<Move> {
        let mv = self.resolve_fast(syntax)?.pack();
        syntax.san().has_only_valid_capture_marker(mv.is_capture()).then_some(mv)
    }
}

/// Returns a parser of one move that is legal in `position`, in SAN, UCI or another spelling.
///
/// The parser returns `Err::Error` if the input does not start with a move. It returns
/// `Err::Failure`, which `opt` and `many0` cannot hide, for a move that
/// [`Position::parse_move`] rejects.
///
/// ```
/// use stamma::combinator::{legal_move, parse_complete};
/// use stamma::{Position, Square};
///
/// assert_eq!(parse_complete(legal_move(Position::START), "g1f3")?.to(), Square::F3);
/// let error = parse_complete(legal_move(Position::START), "Bc4").unwrap_err();
/// assert_eq!(error.to_string(), "1:1: 1. Bc4 is illegal: the bishop on f1 is blocked by the pawn on e2");
/// # Ok::<(), stamma::Error>(())
/// ```
pub fn legal_move<I: Text, E: GrammarError<I>>(
    position: Position,
) -> impl Parser<I, Output = Move, Error = E> {
    legal_move_with(position, Options::new())
}

/// Returns the parser [`legal_move`] for the piece letters of the language in `options`.
///
/// ```
/// use stamma::combinator::{legal_move_with, parse_complete};
/// use stamma::{Language, Options, Position, Square};
///
/// let german = || legal_move_with(Position::START, Options::new().language(Language::German));
/// assert_eq!(parse_complete(german(), "Sf3")?.to(), Square::F3);
/// assert!(parse_complete(german(), "Sf4").is_err());
/// # Ok::<(), stamma::Error>(())
/// ```
pub fn legal_move_with<I: Text, E: GrammarError<I>>(
    position: Position,
    options: Options,
) -> impl Parser<I, Output = Move, Error = E> {
    move |input: I| -> IResult<I, Move, E> {
        let (rest, token) = move_prefix(input.clone(), options.language)?;
        if let Some(mv) = position.resolve_unmarked(token.value) {
            return Ok((rest, mv));
        }
        let (token, mut sink) =
            (token.span.with_value(Some(token.value)), DiagnosticSink::default());
        match resolve_token(&position, token, input.as_bytes(), options.language, &mut sink) {
            Some(mv) if sink.len() == 0 => Ok((rest, mv)),
            _ => Err(fail_with(input, sink)),
        }
    }
}

/// Parses all of `source` as one move that is legal in `position`, and reports its problems.
pub fn parse_legal_move(
    position: &Position,
    source: &[u8],
    options: Options,
    sink: &mut DiagnosticSink,
) -> Option<Move> {
    let token = parse_single_move(source, options.language, sink)?;
    let mv = resolve_token(position, token, source, options.language, sink)?;
    if options.advice {
        let standard =
            { *position }.make_move_returning_san(mv).to_localized_string(options.language);
        Problem::report_non_canonical(source, token.span, standard, sink);
    }
    Some(mv)
}

fn resolve_token(
    position: &Position,
    token: Spanned<Option<MoveSyntax>>,
    source: &[u8],
    language: Language,
    sink: &mut DiagnosticSink,
) -> Option<Move> {
    match token.value {
        Some(syntax) if syntax.san().is_null() => {
            sink.report(token.span, Problem::Pass(Quote::new(&source[token.span.range()])));
        }
        Some(syntax) if let Some(mv) = position.resolve(syntax, &mut || true) => {
            position.after(mv).validate_markers(mv, token.span.with_value(syntax), source, sink);
            return Some(mv);
        }
        _ => report_failed_move(position, token, source, language, sink),
    }
    None
}

/// Reports why `token` gives no legal move in `position`.
#[cold]
pub fn report_failed_move(
    position: &Position,
    token: Spanned<Option<MoveSyntax>>,
    source: &[u8],
    language: Language,
    sink: &mut DiagnosticSink,
) {
    let (notation, token) =
        (Notation { language, is_lowercase: true }, MoveToken::new(token.span, token.value));
    FailedLine::report_single(source, notation, *position, token, sink);
}
