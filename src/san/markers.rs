//! Validation of the `x`, `e.p.`, `+` and `#` markers of a move.

use super::ast::Check;
use super::grammar::en_passant;
use super::move_syntax::MoveSyntax;
use super::problem::Problem;
use crate::chess::{Move, Position};
use crate::diagnostic::{DiagnosticSink, Quote, Severity};
use crate::text::{Spanned, decode_chars};

impl Position {
    /// Reports a warning for each false marker of `token`. Its move, `mv`, led to this position.
    #[inline]
    pub(crate) fn validate_markers(
        &self,
        mv: Move,
        token: Spanned<MoveSyntax>,
        source: &[u8],
        sink: &mut DiagnosticSink,
    ) {
        let san = token.value.san();
        if token.value.has_flag(MoveSyntax::EN_PASSANT) && !mv.is_en_passant() {
            self.report_false_marker(Marker::EnPassant, mv, token, source, sink);
        } else if san.is_capture() & !mv.is_capture() {
            self.report_false_marker(Marker::Capture, mv, token, source, sink);
        }
        if let Some(check) = san.check()
            && (!self.is_check() || check == Check::Mate && self.has_legal_move())
        {
            self.report_false_marker(Marker::Check(check), mv, token, source, sink);
        }
    }

    #[cold]
    fn report_false_marker(
        &self,
        marker: Marker,
        mv: Move,
        token: Spanned<MoveSyntax>,
        source: &[u8],
        sink: &mut DiagnosticSink,
    ) {
        if sink.suppress_if_full(Severity::Warning, token.span) {
            return;
        }
        let source_text = &source[token.span.range()];
        let (text, decoded) =
            (Quote::new(source_text), decode_chars(source_text).collect::<String>());
        let (problem, corrected) = match marker {
            Marker::EnPassant => {
                let without_marker = decoded.char_indices().find_map(|(index, _)| {
                    let (rest, ()) = en_passant(&decoded.as_bytes()[index..]).ok()?;
                    Some([&decoded[..index], &decoded[decoded.len() - rest.len()..]].concat())
                });
                (Problem::FalseEnPassant(text), without_marker.unwrap_or(decoded))
            }
            Marker::Capture => (
                Problem::FalseCapture { text, square: mv.to() },
                decoded.replace(['x', 'X', '×', ':'], ""),
            ),
            Marker::Check(mark) => (
                Problem::FalseCheck { text, mark, truth: self.describe_missing_check() },
                decoded.replace(['+', '#', '‡'], if self.is_check() { "+" } else { "" }),
            ),
        };
        sink.report(token.span, problem)
            .set_board(&self.board, [mv.to()])
            .add_fix(corrected.trim_end());
    }

    /// Returns the reason why this position is not check, or not mate.
    fn describe_missing_check(&self) -> String {
        match self.legal_moves().first().filter(|_| self.is_check()).and_then(|&mv| self.san(mv)) {
            Some(reply) => format!("{} can reply `{reply}`", self.turn),
            None => format!("the king on {} is not attacked", self.king(self.turn)),
        }
    }
}

#[derive(Clone, Copy)]
enum Marker {
    EnPassant,
    Capture,
    Check(Check),
}
