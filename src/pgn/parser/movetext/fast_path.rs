//! The fast path for move text as programs write it.

use super::state::MovetextParser;
use crate::diagnostic::DiagnosticSink;
use crate::pgn::lexer::comment::{BraceComment, ShortComments, measure_brace_comment};
use crate::pgn::lexer::move_number::move_number_fast;
use crate::pgn::parser::event::{Event, Visitor};
use crate::san::glyph_fast;
use crate::text::Span;

impl MovetextParser<'_> {
    /// Fast path for `parse_next_token`: consumes tokens for as long as
    /// they are canonical and cannot produce a diagnostic.
    #[inline(always)]
    pub fn parse_fast_tokens(&mut self, visitor: &mut impl Visitor, sink: &mut DiagnosticSink) {
        if self.variations.is_over_limit() {
            return;
        }
        let (source, table, mut offset) = (self.movetext.lexer.source, self.table, self.offset);
        let mut short_comments = ShortComments::default();
        // Indices into a window of known size need no bounds check.
        while let Some(window) = source.get(offset..offset + 24).and_then(<[u8]>::first_chunk::<24>)
            && !visitor.is_finished()
        {
            // Most move text is a run of `move_number? move comment?`.
            let mut rest = window.as_slice();
            if let Some((length, number)) = rest.first_chunk().and_then(move_number_fast) {
                visitor.visit(Event::MoveNumber(number), Span::new(offset, offset + length), sink);
                (offset, rest, self.follows_number) = (offset + length, &rest[length..], true);
                if let [b' ', after @ ..] = rest {
                    // This keeps the branch. It is predictable, and without it the move would wait
                    // for the comparison.
                    std::hint::black_box(());
                    (offset, rest) = (offset + 1, after);
                }
            }
            if let Some((length, syntax)) =
                rest.first_chunk().and_then(|bytes| table.parse_move(bytes))
            {
                visitor.visit(Event::Move(syntax), Span::new(offset, offset + length), sink);
                (offset, rest) = (offset + length, &rest[length..]);
                (self.has_move, self.follows_number) = (true, false);
                if rest.starts_with(b" {")
                    && let Some(length) = short_comments.measure_comment(&source[offset + 1..])
                {
                    visitor.visit(Event::Comment, Span::new(offset + 1, offset + 1 + length), sink);
                    offset += length + 2;
                } else {
                    offset += measure_separator(rest);
                }
            } else if let Some(length) = self.parse_fast_annotation(offset, visitor, sink) {
                offset += length + measure_separator(&source[offset + length..]);
            } else {
                break;
            }
        }
        self.offset = offset;
    }

    /// Parses a comment, glyph, parenthesis or whitespace at `start` if it cannot produce a
    /// diagnostic. Returns its length, or `None` to fall back to `parse_next_token`.
    #[inline(always)]
    fn parse_fast_annotation(
        &mut self,
        start: usize,
        visitor: &mut impl Visitor,
        sink: &mut DiagnosticSink,
    ) -> Option<usize> {
        let input = &self.movetext.lexer.source[start..];
        let (length, event) = match input {
            [b' ' | b'\n' | b'\r', ..] => return Some(1),
            [b'{', ..] => match measure_brace_comment(input) {
                BraceComment::Closed(length) => (length, Event::Comment),
                BraceComment::Unclosed(_) => return None,
            },
            [b'(', b'1'..=b'9' | b'{', ..] | [b'(', b' ', b'1'..=b'9' | b'{', ..]
                if self.has_move && !self.variations.is_full() =>
            {
                (1, self.start_variation(start))
            }
            [b')', ..] => (1, self.end_variation()?),
            _ if self.follows_number => return None,
            _ => glyph_fast(input).map(|(length, glyph)| (length, Event::Glyph(glyph)))?,
        };
        visitor.visit(event, Span::new(start, start + length), sink);
        Some(length)
    }
}

/// Returns the length of the space or line end that `input` starts with.
#[inline(always)]
fn measure_separator(input: &[u8]) -> usize {
    if input.first() == Some(&b' ') {
        return 1;
    }
    std::hint::cold_path();
    match input {
        [b'\n', ..] => 1,
        [b'\r', b'\n', ..] => 2,
        _ => 0,
    }
}
