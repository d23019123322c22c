//! Validation and normalization of the operands of `bm`, `am`, `pv`, `pm` and `sm`.

use std::ops::Range;

use nom::Parser;
use nom::branch::alt;
use nom::combinator::{opt, recognize};

use super::grammar::is_common_opcode;
use super::operand::{Operand, Quoting};
use super::problem::{InvalidMove, Problem};
use crate::chess::{Move, Position};
use crate::diagnostic::{DiagnosticSink, Quote, Severity};
use crate::language::Language;
use crate::legal_move::parse_legal_move;
use crate::options::Options;
use crate::san::parsers::{glyph, outcome};
use crate::san::{marker, move_token};
use crate::syntax::ByteResult;
use crate::syntax::primitives::{literal, parse_all, saturating_u64, take_chars_while1};
use crate::text::Span;

/// How the moves of one operation relate to each other.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum MoveList {
    /// Each move is played in the position of the record.
    Alternatives,
    /// Each move follows the one before it.
    Sequence,
}

impl MoveList {
    /// Returns the kind of list that `opcode` takes, or `None` if its operands are not moves.
    pub fn from_opcode(opcode: &str) -> Option<Self> {
        match opcode {
            "bm" | "am" => Some(Self::Alternatives),
            "pv" | "pm" | "sm" => Some(Self::Sequence),
            _ => None,
        }
    }

    /// Returns the range of each move in the text of one operand, such as `e5,c5` or `e5/c5`. A
    /// sequence may also be one string with spaces. The result is `None` if a part would not parse
    /// back as an operand without quotes.
    pub fn split_operand(
        self,
        text: &[u8],
        language: Language,
    ) -> Option<impl Iterator<Item = Range<usize>>> {
        let is_separator = move |&index: &usize| match text.get(index) {
            None | Some(b',') => true,
            Some(b' ') => self == Self::Sequence,
            // In `e8/Q` the slash precedes a promotion.
            Some(b'/' | b'|') => move_token(&text[index + 1..], language).is_ok(),
            Some(_) => false,
        };
        let ranges = (0..=text.len())
            .filter(is_separator)
            .scan(0, |start, end| Some(std::mem::replace(start, end + 1)..end))
            .filter(|range| !range.is_empty());
        let is_bare = |part: &[u8]| {
            !is_common_opcode(part)
                && part.iter().all(|byte| *byte > b' ' && !b";\"\\".contains(byte))
        };
        ranges.clone().all(|range| is_bare(&text[range])).then_some(ranges)
    }

    /// Rewrites each legal move of `operands` in standard SAN, and warns of the others. A sequence
    /// is not checked past its first invalid move.
    pub fn normalize_moves(
        self,
        mut position: Position,
        operands: &mut Vec<Operand>,
        options: Options,
        sink: &mut DiagnosticSink,
    ) {
        join_markers(operands);
        for operand in operands {
            let text = &operand.text[..];
            if is_mate_distance(text) {
                if options.advice {
                    sink.report(operand.span, Problem::MateDistance(Quote::new(text)));
                }
            } else if self == Self::Alternatives {
                normalize_move(&position, operand, 0, options, sink);
            } else if !is_annotation(text, options.language) {
                let start = move_number(text).map_or(0, |(_, number)| number.len());
                let null_move =
                    parse_all(|input| move_token(input, options.language), &text[start..])
                        .filter(|syntax| syntax.san().is_null())
                        .and_then(|_| position.null_move());
                match null_move.or_else(|| normalize_move(&position, operand, start, options, sink))
                {
                    Some(mv) => position.make_move(mv),
                    None => return,
                }
            }
        }
    }
}

/// Joins each check or en-passant marker that stands apart to the operand before it.
fn join_markers(operands: &mut Vec<Operand>) {
    operands.dedup_by(|next, previous| {
        let is_marker = parse_all(marker, &next.text[..]).is_some()
            && !(next.is_quoted() || previous.is_quoted());
        if is_marker {
            previous.text.append(&mut next.text);
            previous.span = previous.span.join(next.span);
        }
        is_marker
    });
}

/// Rewrites the move at offset `start` of `operand`, and keeps the text before it and its glyphs.
/// Reports a warning and returns `None` if the move is invalid.
fn normalize_move(
    position: &Position,
    operand: &mut Operand,
    start: usize,
    options: Options,
    sink: &mut DiagnosticSink,
) -> Option<Move> {
    let (text, mut move_diagnostics) = (&operand.text[start..], DiagnosticSink::default());
    let mv = parse_legal_move(position, text, options.advice(false), &mut move_diagnostics);
    if let Some(builder) = move_diagnostics.into_first(Severity::Warning) {
        let offset = operand.span.start + usize::from(operand.is_quoted()) + start;
        let builder = sink.push(builder.map_problem(InvalidMove::new).shift(offset));
        // A marker that was joined to the move lies further on in the source.
        if !operand.is_quoted() {
            let ends_operand = |span: &&mut Span| span.end == offset + text.len();
            builder.spans_mut().filter(ends_operand).for_each(|span| span.end = operand.span.end);
        }
        return None;
    }
    let mut standard = operand.text[..start].to_vec();
    standard.extend(position.san(mv?)?.to_string().bytes());
    let mut rest = move_token(text.trim_ascii(), options.language).map_or(text, |(rest, _)| rest);
    while let [_, tail @ ..] = rest {
        let (after, symbol) = recognize(glyph::<_, ()>).parse(rest).unwrap_or((tail, b""));
        standard.extend_from_slice(symbol);
        rest = after;
    }
    (operand.text, operand.quoting) = (standard, Quoting::Bare);
    mv
}

/// Parses `12.`, `12...` or `...`.
fn move_number(input: &[u8]) -> ByteResult<'_, &[u8]> {
    recognize((opt(saturating_u64), take_chars_while1(|dot| matches!(dot, '.' | '…')))).parse(input)
}

/// Returns whether `text` is a move number, a glyph or a result, which may stand in a sequence.
fn is_annotation(text: &[u8], language: Language) -> bool {
    let is_move = parse_all(|input| move_token(input, language), text).is_some();
    !is_move
        && parse_all(alt((outcome.map(drop), move_number.map(drop), glyph.map(drop))), text)
            .is_some()
}

/// Returns whether `text` is a distance to mate, such as `#3` or `#-2`.
fn is_mate_distance(text: &[u8]) -> bool {
    parse_all((literal("#"), opt(literal("-")), saturating_u64), text).is_some()
}
