//! A second pass over a game in which moves have failed, to explain and repair them.

use crate::chess::{Outcome, Position};
use crate::diagnostic::DiagnosticSink;
use crate::pgn::parser::{Movetext, MovetextEnd};
use crate::pgn::read::line_tokens::{collect_line, detect_notation};
use crate::pgn::syntax::invalid_tokens::InvalidTokenFilter;
use crate::repair::{FailedLine, MoveToken};
use crate::san::{InvalidMove, MoveSyntax};
use crate::text::Span;

/// Only this many failures of a game, and only in move text of at most this many bytes, are
/// searched with their whole line. That keeps the time linear.
const MAX_REPAIR_SEARCHES: usize = 8;
const MAX_REPAIR_GAME_BYTES: usize = 1 << 20;

/// A token that gave no legal move.
pub struct FailedMove {
    pub span: Span,
    pub syntax: Option<MoveSyntax>,
    /// `None` if an earlier failure has left it unknown.
    pub position: Option<Position>,
}

/// Reports the `failures` of `movetext`, which begins in the position `start` and ends at `end`.
#[cold]
pub fn report_failures(
    failures: &[FailedMove],
    movetext: &Movetext<'_>,
    end: MovetextEnd,
    start: Position,
    sink: &mut DiagnosticSink,
) {
    let (source, notation) = (movetext.lexer.source, detect_notation(movetext));
    let is_short = end.offset - movetext.start <= MAX_REPAIR_GAME_BYTES;
    let mut filter = InvalidTokenFilter::default();
    for (index, &FailedMove { span, syntax, position }) in failures.iter().enumerate() {
        if syntax.is_none() && !filter.has_new_cause(source, span, notation.language) {
            continue;
        }
        let Some(position) = position else {
            InvalidMove::diagnose(&source[span.range()], notation.language).report(
                span,
                notation.language,
                sink,
            );
            continue;
        };
        let line =
            (is_short && index < MAX_REPAIR_SEARCHES).then(|| collect_line(movetext, Some(span)));
        if let Some(line) = line
            && let Some(failed_index) =
                line.tokens.iter().position(|token| token.span.start == span.start)
        {
            let result = end.result.filter(|_| line.depth == 0);
            let outcome = result.map_or(Outcome::Unknown, |result| result.value.outcome());
            let (tokens, branch_index) = (&line.tokens, line.branch_index);
            let is_main_line = line.depth == 0;
            FailedLine {
                source,
                notation,
                start,
                outcome,
                tokens,
                branch_index,
                failed_index,
                is_main_line,
            }
            .report(sink);
        } else {
            FailedLine::report_single(
                source,
                notation,
                position,
                MoveToken::new(span, syntax),
                sink,
            );
        }
    }
}
