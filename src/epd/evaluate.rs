//! Evaluation of a line to a record: clocks, moves, notes and repeated opcodes.

use std::collections::HashSet;

use nom::Parser;
use nom::sequence::preceded;

use super::ast::{CLOCK_OPCODES, DEFAULT_CLOCKS, Operation, Record, get_clocks};
use super::grammar::{
    self, JoinedClock, Token, detect_quoting, is_comment_opcode, is_opcode, terminator0,
    unclosed_string,
};
use super::moves::MoveList;
use super::operand::{Operand, Quoting};
use super::problem::Problem;
use crate::chess::Position;
use crate::diagnostic::{DiagnosticSink, Limit, Quote};
use crate::fen::{self, Dialect};
use crate::options::Options;
use crate::syntax::span_in;
use crate::text::Charset;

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
    input = evaluator.parse_joined_clock(&line[..line.len() - input.len()], input);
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
    /// Applies a move number that is joined to a label, as in `12 57,35,2`, and returns the rest of
    /// `input`, which follows `fields`. Warns if digits that may be a clock stay part of a note.
    fn parse_joined_clock<'i>(&mut self, fields: &[u8], input: &'i [u8]) -> &'i [u8] {
        let Ok((rest, JoinedClock { token, number, has_delimiter })) = grammar::joined_clock(input)
        else {
            return input;
        };
        match (grammar::count_fields(fields), has_delimiter) {
            (5, true) if number > 0 => {
                self.position.move_number = number;
                return rest;
            }
            (5, _) | (4, true) => {
                self.sink.report(span_in(self.source, token), Problem::Clock(Quote::new(token)));
            }
            _ => {}
        }
        input
    }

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
            operation.span = operation.span.join(span_in(self.source, token.source));
            let list = MoveList::from_opcode(operation.opcode());
            match list.and_then(|list| list.split_operand(token.text, self.options.language)) {
                Some(ranges) => {
                    for range in ranges {
                        operation
                            .operands
                            .push(self.build_operand(Token::new_bare(&token.text[range]))?);
                    }
                }
                None => operation.operands.push(self.build_operand(token)?),
            }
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
        match (operation.opcode(), operation.number()) {
            (opcode, _) if operation.has_invalid_count() => {
                self.sink.report(operation.span, Problem::Count(Quote::new(opcode.as_bytes())));
            }
            ("hmvc", Some(clock)) => self.position.halfmove_clock = clock,
            ("fmvn", Some(number)) => self.position.move_number = number.max(1),
            ("", _) => self.report_note(&operation.operands[0]),
            (opcode, _) if let Some(list) = MoveList::from_opcode(opcode) => {
                list.normalize_moves(
                    self.position,
                    &mut operation.operands,
                    self.options,
                    self.sink,
                );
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
}
