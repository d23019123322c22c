//! Evaluation of a line to a record: clocks, moves, notes and repeated opcodes.

use std::collections::HashSet;

use nom::Parser;
use nom::combinator::opt;
use nom::sequence::preceded;

use super::ast::{CLOCK_OPCODES, DEFAULT_CLOCKS, Operation, Record, get_clocks};
use super::grammar::{
    self, Token, detect_quoting, is_comment_opcode, is_opcode, terminator0, unclosed_string,
};
use super::operand::{Operand, Quoting};
use super::problem::{InvalidMove, Problem};
use crate::chess::{Move, Position};
use crate::diagnostic::{DiagnosticSink, Limit, Quote, Severity};
use crate::fen::{self, Dialect};
use crate::language::Language;
use crate::legal_move::parse_legal_move;
use crate::options::Options;
use crate::syntax::primitives::{literal, parse_all, saturating_u64};
use crate::syntax::span_in;
use crate::text::{Charset, Span};

/// The maximum number of opcodes and operands in a record, which bounds its memory.
const MAX_TOKEN_COUNT: usize = 100_000;

/// Parses `line`, a subslice of `source`, and reports every problem.
pub fn parse_record(
    source: &[u8],
    line: &[u8],
    options: Options,
    sink: &mut DiagnosticSink,
) -> Option<Record> {
    let (mut input, position) = fen::parse_record(source, line, Dialect::Epd, options, sink);
    let mut evaluator = Evaluator {
        source,
        options,
        sink,
        position: position?,
        quoting: detect_quoting(input),
        charset: str::from_utf8(line).is_err().then(|| Charset::detect(line)),
        token_count: 0,
    };
    let (mut operations, mut opcodes) = (Vec::new(), HashSet::new());
    while let Ok((rest, first)) =
        terminator0(input).and_then(|(input, _)| grammar::token(evaluator.quoting, input))
    {
        let mut operation;
        (input, operation) = evaluator.parse_operation(first, rest)?;
        if unclosed_string(input).is_ok() {
            break;
        }
        if !operation.is_note() && (!opcodes.insert(first.text) || evaluator.has_clock(&operation))
        {
            let problem = Problem::Repeated(Quote::new(first.text));
            evaluator.sink.report(span_in(source, first.text), problem);
        }
        evaluator.evaluate_operation(&mut operation);
        operations.push(operation);
    }
    if let Ok((_, unclosed)) = preceded(terminator0, unclosed_string).parse(input) {
        let span = span_in(source, unclosed);
        evaluator.sink.report(span, Problem::UnclosedQuote).add_fix_at(span.empty_at_end(), "\";");
    }
    let record = Record { operations, ..Record::new(evaluator.position) };
    (sink.error_count() == 0).then_some(record)
}

struct Evaluator<'a> {
    source: &'a [u8],
    options: Options,
    sink: &'a mut DiagnosticSink,
    position: Position,
    quoting: Quoting,
    charset: Option<Charset>,
    token_count: usize,
}

impl Evaluator<'_> {
    /// Parses the operands that follow `first`. Returns `None` after an error that ends the record.
    fn parse_operation<'i>(
        &mut self,
        first: Token<'_>,
        mut input: &'i [u8],
    ) -> Option<(&'i [u8], Operation)> {
        let first_operand = self.build_operand(first)?;
        let mut operation = Operation {
            opcode: String::new(),
            operands: Vec::new(),
            span: first_operand.span,
            charset: self.charset,
        };
        if is_opcode(first.source) {
            operation.opcode = String::from_utf8_lossy(first.text).into();
        } else if fen::detect_record(first.source) {
            self.sink.report(first_operand.span, Problem::SecondRecord);
            return None;
        } else {
            operation.operands.push(first_operand);
        }
        loop {
            // A comment without quotes may hold any token.
            let may_end = (operation.operands.last())
                .is_some_and(|last| last.is_quoted() || !is_comment_opcode(first.source));
            let Ok((rest, token)) = grammar::operand(self.quoting, may_end, input) else {
                return Some((input, operation));
            };
            let operand = self.build_operand(token)?;
            operation.span = operation.span.join(operand.span);
            operation.operands.push(operand);
            input = rest;
        }
    }

    /// Converts `token`, or reports that the record has too many.
    fn build_operand(&mut self, token: Token<'_>) -> Option<Operand> {
        let span = span_in(self.source, token.source);
        self.token_count += 1;
        if self.token_count > MAX_TOKEN_COUNT {
            self.sink.report(span, Limit::Operands(MAX_TOKEN_COUNT));
            return None;
        }
        Some(Operand { text: token.text.into(), quoting: token.quoting, span })
    }

    /// Returns whether `operation` sets a clock that already has a value.
    fn has_clock(&self, operation: &Operation) -> bool {
        let index = CLOCK_OPCODES.iter().position(|&opcode| opcode == operation.opcode);
        index.is_some_and(|index| get_clocks(&self.position)[index] != DEFAULT_CLOCKS[index])
    }

    /// Checks and normalizes the operands of `operation`, and applies a clock to the position.
    fn evaluate_operation(&mut self, operation: &mut Operation) {
        let is_translated = self.options.language != Language::English;
        match (operation.opcode(), operation.number()) {
            (opcode, _) if operation.has_invalid_count() => {
                self.sink.report(operation.span, Problem::Count(Quote::new(opcode.as_bytes())));
            }
            ("hmvc", Some(clock)) => self.position.halfmove_clock = clock,
            ("fmvn", Some(number)) => self.position.move_number = number.max(1),
            ("", _) => self.report_note(&operation.operands[0]),
            ("bm" | "am", _) => self.normalize_moves(&mut operation.operands, false),
            ("pm" | "sm" | "pv", _) if is_translated => {
                self.normalize_moves(&mut operation.operands, true);
            }
            _ if operation.has_string_operand() => self.join_bare_operands(&mut operation.operands),
            _ => {}
        }
    }

    fn report_note(&mut self, operand: &Operand) {
        if self.options.advice {
            self.sink.report(operand.span, Problem::Opcode(Quote::new(&operand.text)));
        }
    }

    /// Turns the tokens of a string that lacks its quotes into one operand.
    fn join_bare_operands(&self, operands: &mut Vec<Operand>) {
        if let (Some(first), Some(last)) = (operands.first(), operands.last())
            && !operands.iter().any(Operand::is_quoted)
        {
            let span = first.span.join(last.span);
            let text = self.source[span.range()].into();
            *operands = vec![Operand { text, quoting: Quoting::Verbatim, span }];
        }
    }

    /// Rewrites each legal move in standard SAN, and warns of the others. If `is_sequence` is set,
    /// each move follows the one before it.
    fn normalize_moves(&mut self, operands: &mut Vec<Operand>, is_sequence: bool) {
        operands.dedup_by(|next, previous| {
            let is_marker = matches!(&next.text[..], b"+" | b"++" | b"#")
                && !(next.is_quoted() || previous.is_quoted());
            if is_marker {
                previous.text.append(&mut next.text);
                previous.span = previous.span.join(next.span);
            }
            is_marker
        });
        let mut position = self.position;
        for operand in operands {
            if is_mate_distance(&operand.text) {
                if self.options.advice {
                    self.sink
                        .report(operand.span, Problem::MateDistance(Quote::new(&operand.text)));
                }
                continue;
            }
            match (self.normalize_move(&position, operand), is_sequence) {
                (Some(mv), true) => position.make_move(mv),
                (None, true) => return,
                (_, false) => {}
            }
        }
    }

    fn normalize_move(&mut self, position: &Position, operand: &mut Operand) -> Option<Move> {
        let (text, mut move_diagnostics) =
            (operand.text.trim_suffix(b","), DiagnosticSink::default());
        let mv =
            parse_legal_move(position, text, self.options.advice(false), &mut move_diagnostics);
        if let Some(builder) = move_diagnostics.into_first(Severity::Warning) {
            let offset = operand.span.start + usize::from(operand.is_quoted());
            let builder = self.sink.push(builder.map_problem(InvalidMove::new).shift(offset));
            // A marker that was joined to the move lies further on in the source.
            if !operand.is_quoted() {
                let ends_operand = |span: &&mut Span| span.end == offset + operand.text.len();
                builder
                    .spans_mut()
                    .filter(ends_operand)
                    .for_each(|span| span.end = operand.span.end);
            }
            return None;
        }
        let mut standard = position.san(mv?)?.to_string().into_bytes();
        standard.extend(text.iter().filter(|byte| b"!?".contains(byte)));
        operand.text = standard;
        operand.quoting = Quoting::Bare;
        mv
    }
}

/// Returns whether `text` is a distance to mate, such as `#3` or `#-2`.
fn is_mate_distance(text: &[u8]) -> bool {
    parse_all((literal("#"), opt(literal("-")), saturating_u64), text).is_some()
}
