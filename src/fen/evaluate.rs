//! Evaluation of a FEN record to a position, with a diagnostic for each problem.

use std::str::FromStr;

use nom::branch::alt;
use nom::combinator::{all_consuming, map_opt, opt};
use nom::sequence::delimited;
use nom::{IResult, Parser};

use super::ast::{Field, Fields, Record};
use super::grammar::fast_path::{fields_fast, standard_position_fast};
use super::grammar::placement::{
    detect_record, has_row_separator, placement, placement_token, report_placement,
};
use super::grammar::record::{Dialect, record};
use super::problem::Problem;
use super::variant::detect_variant_placement;
use crate::chess::{Board, Position};
use crate::diagnostic::{DiagnosticSink, Error, Limit, Parsed, Quote};
use crate::options::Options;
use crate::syntax::primitives::{Text, literal, multispace0, parse_all, skip_whitespace};
use crate::syntax::{
    ByteResult, Expectation, GrammarError, expected, fail_with, reject_with, span_in,
};
use crate::text::{Span, Spanned, trim_end_whitespace};

/// Parses one FEN, with advice. A warning comes with a position, from which the castling right or
/// en-passant square that it is about is removed.
///
/// ```
/// let parsed = stamma::fen::parse_position("4k3/8/8/8/8/8/8/4K3 x - - O 1");
/// assert_eq!((parsed.value, parsed.diagnostics.len()), (None, 2));
/// ```
pub fn parse_position(source: impl AsRef<[u8]>) -> Parsed<Option<Position>> {
    parse_position_with(source, Options::WITH_ADVICE)
}

/// Parses one FEN as [`parse_position`] does, with `options`.
///
/// ```
/// use stamma::{Options, fen::parse_position_with};
///
/// let parsed = parse_position_with("4k3/8/8/8/8/8/8/1K4R1 w K", Options::new().chess960(true));
/// assert_eq!(parsed.value.unwrap().to_string(), "4k3/8/8/8/8/8/8/1K4R1 w G - 0 1");
/// ```
pub fn parse_position_with(source: impl AsRef<[u8]>, options: Options) -> Parsed<Option<Position>> {
    let (source, mut sink) = (source.as_ref(), DiagnosticSink::default());
    let position = if source.len() > options.max_length {
        sink.report(span_in(source, source), Limit::Length(options.max_length));
        None
    } else {
        parse_record(source, source, Dialect::Fen, options, &mut sink).1
    };
    sink.into_parsed(source, position)
}

impl FromStr for Position {
    type Err = Error;

    #[inline]
    fn from_str(source: &str) -> Result<Self, Error> {
        match standard_position_fast(source.as_bytes()) {
            Some(([], position)) => Ok(position),
            _ => parse_all(position_fast(Options::new()), source.as_bytes())
                .map_or_else(|| parse_position_with(source, Options::new()).into_value(), Ok),
        }
    }
}

/// Parses a FEN of one to six fields, and stops before any text that is not its next field.
/// The numbers of `24. Kd2` and `1-0` are not fields. Missing fields default to `w - - 0 1`, or to
/// `b` if Black is in check.
///
/// # Errors
/// Returns `Err::Error` if the placement or a field is invalid. Returns `Err::Failure` if the
/// fields are valid but the position is illegal, or the board rules out a castling right or the
/// en-passant square.
///
/// ```
/// use stamma::combinator::{parse_complete, position};
///
/// let (rest, kings) = position::<_, ()>("4k3/8/8/8/8/8/8/4K3 b - - moves e8e7").unwrap();
/// assert_eq!((rest, kings.turn()), (" moves e8e7", stamma::Color::Black));
/// let error = parse_complete(position, "8/8/8/8/8/8/8/4K3 w - - 0 1").unwrap_err();
/// assert_eq!(error.to_string(), "1:1: Black has no king");
/// ```
pub fn position<I: Text, E: GrammarError<I>>(input: I) -> IResult<I, Position, E> {
    position_with(Options::new()).parse(input)
}

/// Returns a parser like [`position`] that uses `options`.
///
/// # Errors
/// The parser fails as [`position`] does.
///
/// ```
/// use stamma::{Options, combinator::{parse_complete, position, position_with}};
///
/// let fen = "4k3/8/8/8/8/8/8/1K4R1 w K";
/// assert!(parse_complete(position_with(Options::new().chess960(true)), fen).is_ok());
/// assert!(parse_complete(position, fen).is_err());
/// ```
pub fn position_with<I: Text, E: GrammarError<I>>(
    options: Options,
) -> impl Parser<I, Output = Position, Error = E> {
    const FEN: &Expectation = &Expectation::new("a FEN");
    move |input: I| {
        let source = input.as_bytes();
        if !options.chess960
            && let Some((rest, position)) = embedded_position_fast(source)
        {
            return Ok((input.take_from(source.len() - rest.len()), position));
        }
        let mut sink = DiagnosticSink::default();
        if !detect_record(source)
            && !placement_token(source).is_ok_and(|(_, token)| has_row_separator(token))
        {
            return Err(expected(input, FEN));
        }
        match evaluate(source, source, Dialect::Embedded, options.advice(false), &mut sink) {
            (rest, Some(Ok(position))) if sink.len() == 0 => {
                Ok((input.take_from(source.len() - rest.len()), position))
            }
            (_, Some(result)) => {
                result.err().inspect(|invalid| invalid.report(&mut sink));
                Err(fail_with(input, sink))
            }
            (_, None) => Err(reject_with(input, sink)),
        }
    }
}

/// Fast path for six canonical fields of standard chess, before text that can continue neither the
/// last field nor the record.
fn embedded_position_fast(input: &[u8]) -> Option<(&[u8], Position)> {
    standard_position_fast(input).filter(|(rest, _)| match rest {
        [b' ', next, ..] => next.is_ascii_alphabetic(),
        [next, ..] => b"\n\r\";,)]}".contains(next),
        [] => true,
    })
}

/// Parses the record at the start of `input`, a subslice of `source`, and reports every problem.
/// Returns the rest of `input` and the position.
pub fn parse_record<'a>(
    source: &[u8],
    input: &'a [u8],
    dialect: Dialect,
    options: Options,
    sink: &mut DiagnosticSink,
) -> (&'a [u8], Option<Position>) {
    let (rest, result) = evaluate(source, input, dialect, options, sink);
    (rest, result.and_then(|result| result.inspect_err(|invalid| invalid.report(sink)).ok()))
}

/// Parses the value of a PGN `FEN` tag, which is at `span` of `source`.
///
/// Returns `None` if it has syntax errors, which are reported, as are the warnings of a legal
/// position. The problems of an illegal position are returned and not reported.
#[inline]
pub fn parse_tag(
    source: &[u8],
    span: Span,
    options: Options,
    sink: &mut DiagnosticSink,
) -> Option<Result<Position, InvalidPosition>> {
    let input = &source[span.range()];
    match standard_position_fast(input) {
        Some(([], position)) if !options.chess960 && !options.advice => Some(Ok(position)),
        _ => evaluate(source, input, Dialect::Fen, options, sink).1,
    }
}

/// A FEN whose fields are valid but are not a legal position.
#[derive(Debug)]
pub struct InvalidPosition {
    board: Board,
    problems: Vec<Spanned<Problem>>,
    /// The diagnostics of `problems`.
    diagnostics: Box<DiagnosticSink>,
}

impl InvalidPosition {
    pub fn board(&self) -> Board {
        self.board
    }

    pub fn problems(&self) -> &[Spanned<Problem>] {
        &self.problems
    }

    /// Reports each problem as an error.
    pub fn report(&self, sink: &mut DiagnosticSink) {
        sink.append((*self.diagnostics).clone(), 0);
    }
}

/// `None` stands for syntax errors, which have been reported.
type Evaluation = Option<Result<Position, InvalidPosition>>;

fn evaluate<'a>(
    source: &[u8],
    input: &'a [u8],
    dialect: Dialect,
    options: Options,
    sink: &mut DiagnosticSink,
) -> (&'a [u8], Evaluation) {
    let fast = position_fast(options).map(|position| Some(Ok(position)));
    let general = |input| position_general(source, input, dialect, options, sink);
    alt((fast, general)).parse(input).unwrap_or_else(|_| {
        sink.report(span_in(source, input), Problem::RankCount(0));
        (input, None)
    })
}

/// Parses a canonical FEN that is the whole input and has no diagnostic.
fn position_fast<'a>(options: Options) -> impl Parser<&'a [u8], Output = Position, Error = ()> {
    map_opt(all_consuming(fields_fast), move |fields| {
        let mut problems = Vec::new();
        let position = fields.to_position(options.chess960, &mut problems);
        position.filter(|_| problems.is_empty() && !options.advice)
    })
}

/// Parses any record. It fails only if `input` is blank.
fn position_general<'a>(
    source: &[u8],
    input: &'a [u8],
    dialect: Dialect,
    options: Options,
    sink: &mut DiagnosticSink,
) -> ByteResult<'a, Evaluation> {
    let input = skip_whitespace(input);
    let (rest, record) = record(dialect, input)?;
    let initial_count = sink.len();
    let fields = record.to_fields(source, sink);
    if dialect == Dialect::Fen && record.is_fen_like() {
        let (extra, _) = delimited(multispace0, opt(literal(";")), multispace0).parse(rest)?;
        if !extra.is_empty() {
            sink.report(span_in(source, extra), Problem::AfterFen(Quote::new(extra))).add_fix("");
        }
    }
    let Some(fields) = fields.filter(|_| sink.len() == initial_count) else {
        return Ok((rest, None));
    };
    let mut problems = Vec::new();
    let Some(position) = fields.to_position(options.chess960, &mut problems) else {
        let mut diagnostics = Box::default();
        let locate = |problem: Problem| {
            record
                .report(source, &fields.board, problem.clone(), &mut diagnostics)
                .with_value(problem)
        };
        let problems = problems.into_iter().map(locate).collect();
        return Ok((
            rest,
            Some(Err(InvalidPosition { board: fields.board, problems, diagnostics })),
        ));
    };
    if problems.is_empty() && options.advice && dialect == Dialect::Fen {
        report_non_canonical(source, input, &position, sink);
    }
    for problem in problems {
        record.report(source, &fields.board, problem, sink);
    }
    Ok((rest, Some(Ok(position))))
}

impl Record<'_> {
    /// Returns `false` if the first token has no separator, so the other tokens are not fields.
    fn is_fen_like(&self) -> bool {
        has_row_separator(self.placement.text)
    }

    /// Returns the values with their defaults, and reports each invalid field.
    fn to_fields(&self, source: &[u8], sink: &mut DiagnosticSink) -> Option<Fields> {
        let Field { text, value: board } = self.placement;
        if board.is_none() {
            report_placement(source, text, sink);
        }
        // The fields of another variant follow its own rules.
        if !self.is_fen_like() || board.is_none() && detect_variant_placement(text).is_some() {
            return None;
        }
        if let Some(text) = self.check_counters {
            sink.report(span_in(source, text), Problem::ThreeCheck(Quote::new(text)));
        }
        let turn = check_field(source, self.turn, Problem::Side, sink);
        let castling = check_field(source, self.castling, Problem::Castling, sink);
        let en_passant = check_field(source, self.en_passant, Problem::EnPassant, sink);
        let halfmove_clock = check_field(source, self.halfmove_clock, Problem::HalfmoveClock, sink);
        let move_number = check_field(source, self.move_number, Problem::MoveNumber, sink);
        Some(Fields {
            board: board?,
            turn,
            castling: castling.unwrap_or_default(),
            en_passant: en_passant.flatten(),
            halfmove_clock: halfmove_clock.unwrap_or(0),
            move_number: move_number.unwrap_or(1),
        })
    }

    /// Reports a validation problem at the text that causes it, and returns the span of that text.
    fn report(
        &self,
        source: &[u8],
        board: &Board,
        problem: Problem,
        sink: &mut DiagnosticSink,
    ) -> Span {
        let placement_span = span_in(source, self.placement.text);
        let field_span =
            |text: Option<&[u8]>| text.map_or(placement_span, |text| span_in(source, text));
        let diagram = parse_all(placement, self.placement.text);
        let cell_span = |square| {
            diagram.map_or(placement_span, |diagram| {
                diagram.cell_span(square).shift(placement_span.start)
            })
        };
        let castling = self.castling.map_or(&[][..], |field| field.text);
        let (span, squares, fix) = match &problem {
            Problem::ExtraKing { squares, .. } => (cell_span(squares[1]), squares.clone(), None),
            Problem::BackRankPawn { square, .. } => (cell_span(*square), vec![*square], None),
            Problem::WaitingInCheck { color, king, by } => {
                let squares = by.iter().map(|(square, _)| *square).chain([*king]).collect();
                let fix = self.turn.map(|_| ["w", "b"][*color as usize]);
                (field_span(self.turn.map(|field| field.text)), squares, fix)
            }
            Problem::StaleEnPassant { square, .. } => {
                (field_span(self.en_passant.map(|field| field.text)), vec![*square], Some("-"))
            }
            Problem::StaleCastling { letter, rook, stray_king } => {
                let text = castling.chunks(1).find(|text| char::from(text[0]) == *letter);
                let fix = if castling.len() == 1 { "-" } else { "" };
                (field_span(text), vec![stray_king.unwrap_or(*rook)], Some(fix))
            }
            _ => (placement_span, Vec::new(), None),
        };
        let first_king =
            matches!(problem, Problem::ExtraKing { .. }).then(|| cell_span(squares[0]));
        let builder = sink.report(span, problem).set_board(board, squares);
        if let Some(first_king) = first_king {
            builder.add_secondary_label(first_king, "the first king");
        }
        if let Some(fix) = fix {
            builder.add_fix(fix);
        }
        span
    }
}

/// Returns the value of `field`, and reports it as `problem` if it is present but invalid.
fn check_field<T>(
    source: &[u8],
    field: Option<Field<'_, T>>,
    problem: fn(Quote) -> Problem,
    sink: &mut DiagnosticSink,
) -> Option<T> {
    let Field { text, value } = field?;
    if value.is_none() {
        let problem = problem(Quote::new(text));
        let replacement = problem.suggest_replacement();
        let is_certain = matches!(problem, Problem::Side(_));
        let builder = sink.report(span_in(source, text), problem);
        if let Some(replacement) = replacement {
            builder.add_fix(replacement).set_fix_certain(is_certain);
        }
    }
    value
}

/// Reports advice unless `text` is the standard FEN of `position`. Both en-passant conventions are
/// standard, and so are both notations for Chess960 castling rights.
fn report_non_canonical(
    source: &[u8],
    text: &[u8],
    position: &Position,
    sink: &mut DiagnosticSink,
) {
    let text = trim_end_whitespace(text.trim_ascii_end());
    let standard = position.to_string();
    let allows_alternative = |index| index == 3 || index == 2 && position.is_chess960();
    let mut fields = text.split(|&byte| byte == b' ');
    let is_standard = standard.split(' ').enumerate().all(|(index, expected)| {
        fields.next().is_some_and(|actual| {
            actual == expected.as_bytes()
                || allows_alternative(index) && actual.is_ascii() && !actual.is_empty()
        })
    });
    if !is_standard || fields.next().is_some() {
        let span = span_in(source, text);
        let is_certain = !sink.has_doubt_about(span);
        sink.report(span, Problem::Spelling(standard.clone()))
            .add_fix(standard)
            .set_fix_certain(is_certain);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn fast_paths_agree_with_general_rule() {
        let mut rng = fastrand::Rng::with_seed(8);
        let mut accepted_counts = [0; 2];
        for _ in 0..10_000 {
            let mut text = rng.choice(SEEDS).unwrap().as_bytes().to_vec();
            for _ in 0..rng.usize(..3) {
                let (index, byte) =
                    (rng.usize(..text.len()), *rng.choice(b" -KQkqHawb0136e/").unwrap());
                text.splice(index..index + rng.usize(..2), rng.bool().then_some(byte));
            }
            let (options, mut sink) =
                (Options::new().chess960(rng.u8(..4) == 0), DiagnosticSink::default());
            let general = position_general(&text, &text, Dialect::Fen, options, &mut sink);
            let general =
                general.ok().and_then(|(_, result)| result?.ok()).filter(|_| sink.len() == 0);
            let standard = standard_position_fast(&text)
                .filter(|(rest, _)| rest.is_empty() && !options.chess960);
            let results = [
                parse_all(position_fast(options), &text[..]),
                standard.map(|(_, position)| position),
            ];
            for (fast, count) in results.into_iter().zip(&mut accepted_counts) {
                let describe = |position: Position| (position, position.is_chess960());
                assert!(
                    fast.is_none() || fast.map(describe) == general.map(describe),
                    "{}",
                    text.escape_ascii()
                );
                *count += usize::from(fast.is_some());
            }
        }
        assert!(accepted_counts.iter().all(|&count| count > 1000));
    }

    #[test]
    fn embedded_fast_path_matches_general_rule_before_any_text() {
        let mut accepted_count = 0;
        for (separator, byte, tail) in ["", " "].into_iter().flat_map(|separator| {
            (0..=u8::MAX)
                .flat_map(move |byte| ["", "+3", "3+3"].map(|tail| (separator, byte, tail)))
        }) {
            let text =
                [SEEDS[0].as_bytes(), separator.as_bytes(), &[byte], tail.as_bytes()].concat();
            let Some(fast) = embedded_position_fast(&text) else { continue };
            let mut sink = DiagnosticSink::default();
            let (rest, general) =
                parse_record(&text, &text, Dialect::Embedded, Options::new(), &mut sink);
            assert_eq!((general.map(|position| (rest, position)), sink.len()), (Some(fast), 0));
            accepted_count += 1;
        }
        assert!(accepted_count > 100);
    }

    const SEEDS: [&str; 4] = [
        "r3k2r/8/8/8/8/8/8/R3K2R w KQkq - 0 1",
        "4k3/8/8/8/3pP3/8/8/4K3 b - e3 0 31",
        "1r2k1r1/8/8/8/8/8/8/1R2K1R1 w GBgb - 10 6",
        "4k3/8/8/8/8/8/4R3/4K3 b - - 3 16",
    ];
}
