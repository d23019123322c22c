//! The check of written move numbers against the count of the moves.

use crate::diagnostic::{DiagnosticSink, Quote, Severity};
use crate::san::Problem;
use crate::text::{Span, Spanned, decode_chars, is_whitespace};

/// The state of the check in one line of play.
#[derive(Clone, Copy, Debug, Default)]
pub struct MoveNumberCheck {
    /// The last written number minus the expected one (wrapping). A wrong number is reported only
    /// if it changes this offset, so a game that is misnumbered from one move on has one warning.
    offset: u64,
    /// The written and the expected value of a wrong number that no move has followed yet.
    pending: Option<Spanned<(u64, u64)>>,
}

impl MoveNumberCheck {
    /// Records a number that equals the expected one.
    #[inline(always)]
    pub fn accept(&mut self) {
        self.offset = 0;
    }

    /// Records the number `written`. If it is wrong, the warning waits for the next token.
    pub fn check(
        &mut self,
        written: Spanned<u64>,
        expected: u64,
        source: &[u8],
        sink: &mut DiagnosticSink,
    ) {
        let offset = written.value.wrapping_sub(expected);
        if std::mem::replace(&mut self.offset, offset) != offset && offset != 0 {
            self.finish(source, sink);
            self.pending = Some(written.span.with_value((written.value, expected)));
        }
    }

    /// Returns whether a wrong number is waiting for its move.
    #[inline]
    pub fn is_pending(&self) -> bool {
        self.pending.is_some()
    }

    /// Returns the number that the writer would give to the move whose true number is `expected`.
    pub fn apply_offset(&self, expected: u64) -> u64 {
        expected.wrapping_add(self.offset)
    }

    /// Reports the pending number, because a valid move follows it.
    #[inline]
    pub fn confirm(&mut self, source: &[u8], sink: &mut DiagnosticSink) {
        if let Some(Spanned { value: (written, expected), span }) = self.pending.take()
            && !sink.suppress_if_full(Severity::Warning, span)
        {
            let digit_count =
                source[span.range()].iter().take_while(|byte| byte.is_ascii_digit()).count();
            sink.report(span, Problem::MoveNumber { written, expected })
                .add_fix_at(Span::new(span.start, span.start + digit_count), expected.to_string());
        }
    }

    /// Drops the pending number, because the move after it has an error of its own.
    pub fn discard(&mut self) {
        self.pending = None;
    }

    /// Ends the line. A pending number with no dot is reported, as it may be a mistyped result.
    #[inline]
    pub fn finish(&mut self, source: &[u8], sink: &mut DiagnosticSink) {
        if let Some(Spanned { span, .. }) = self.pending.take()
            && source[span.end - 1].is_ascii_digit()
            && !sink.suppress_if_full(Severity::Warning, span)
        {
            sink.report(span, Problem::StrayNumber(Quote::new(&source[span.range()])));
        }
    }
}

/// Returns twice the move number `number`, plus one if an ellipsis gives the move to Black.
pub fn compute_ply_index(number: Spanned<u64>, source: &[u8]) -> u64 {
    let after_digits = decode_chars(&source[number.span.start..]).skip_while(char::is_ascii_digit);
    let dots =
        after_digits.filter(|&next| !is_whitespace(next)).take_while(|&next| ".…".contains(next));
    let is_black = dots.map(char::len_utf8).sum::<usize>() > 1;
    number.value.saturating_mul(2) | u64::from(is_black)
}
