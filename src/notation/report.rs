//! The diagnostics for a text that means no move, or several.

use super::grammar::Reading;
use super::problem::Problem;
use crate::chess::{Move, Position};
use crate::diagnostic::{Code, DiagnosticBuilder, DiagnosticSink, Quote, Severity, format_list};
use crate::legal_move::{parse_legal_move, report_failed_move};
use crate::options::Options;
use crate::san::MoveSyntax;
use crate::san::reword_for_single_move;
use crate::text::Span;

/// Reports that the text at `span` may be any of `moves`.
pub fn report_ambiguity(
    position: &Position,
    source: &[u8],
    span: Span,
    moves: &[Move],
    options: Options,
    sink: &mut DiagnosticSink,
) {
    let texts = list_sans(position, moves, options);
    let candidates = texts.iter().map(|text| Quote::new(text.as_bytes())).collect();
    let builder = sink
        .report(span, Problem::Ambiguous { text: Quote::new(&source[span.range()]), candidates });
    add_fixes(position, moves, texts, builder.set_primary_label("which move?"));
}

/// Reports that none of the `readings` of the text at `span` fits a legal move.
pub fn report_no_match(
    position: &Position,
    source: &[u8],
    span: Span,
    readings: &[Reading],
    options: Options,
    sink: &mut DiagnosticSink,
) {
    let text = &source[span.range()];
    let Some(reading) = readings.first() else {
        return report_unreadable(position, source, span, options, sink);
    };
    let near_moves = reading.pattern.without_markers().find_moves(position);
    let is_illegal = |syntax: &MoveSyntax| {
        near_moves.is_empty() && position.resolve(*syntax, &mut || false).is_none()
    };
    if let Some(syntax) = reading.pattern.to_san(position).map(MoveSyntax::new).filter(is_illegal) {
        return report_failed_move(
            position,
            span.with_value(Some(syntax)),
            source,
            options.language,
            sink,
        );
    }
    let builder = sink.report(span, Problem::NoMatch(Quote::new(text)));
    let texts = list_sans(position, &near_moves, options);
    if !texts.is_empty() {
        let quoted = Vec::from_iter(texts.iter().map(|text| Quote::new(text.as_bytes())));
        builder.prepend_help(format!("did you mean {}?", format_list(&quoted, "or")));
    }
    add_fixes(position, &near_moves, texts, builder.set_primary_label("not legal"));
}

/// Reports the cause that the SAN parser finds, such as a square off the board, if it finds one.
fn report_unreadable(
    position: &Position,
    source: &[u8],
    span: Span,
    options: Options,
    sink: &mut DiagnosticSink,
) {
    use Code::{SanForeignLetter, SanImpossible, SanLookAlike, SanOffBoard};
    let (text, mut san_sink) = (&source[span.range()], DiagnosticSink::default());
    parse_legal_move(position, text, options.advice(false), &mut san_sink);
    reword_for_single_move(&mut san_sink);
    let is_specific = |builder: &DiagnosticBuilder| {
        matches!(builder.code(), SanOffBoard | SanForeignLetter | SanLookAlike | SanImpossible)
    };
    match san_sink.into_first(Severity::Error).filter(is_specific) {
        Some(builder) => sink.push(builder.shift(span.start)),
        None => sink.report(span, Problem::Unreadable(Quote::new(text))),
    };
}

fn list_sans(position: &Position, moves: &[Move], options: Options) -> Vec<String> {
    let format =
        |&mv| { *position }.make_move_returning_san(mv).to_localized_string(options.language);
    let mut texts = Vec::from_iter(moves.iter().map(format));
    texts.sort();
    texts
}

fn add_fixes(
    position: &Position,
    moves: &[Move],
    texts: Vec<String>,
    builder: &mut DiagnosticBuilder,
) {
    builder.set_position(position, moves.iter().flat_map(|mv| [mv.from(), mv.to()]));
    for text in texts {
        builder.add_fix(text);
    }
}
