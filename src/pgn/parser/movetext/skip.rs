//! Finding the end of move text without tokenising it.

use super::cursor::{Movetext, MovetextEnd};
use crate::diagnostic::DiagnosticSink;
use crate::pgn::lexer::comment::{BraceComment, may_be_quote, measure_brace_comment};
use crate::pgn::parser::event::Event;
use crate::text::Span;
use crate::text::scan::compute_window_mask;

impl Movetext<'_> {
    /// Returns the same end as [`parse`](Self::parse), and may not report the errors before it.
    #[inline]
    pub fn skip(&self, sink: &mut DiagnosticSink) -> MovetextEnd {
        self.skip_fast().unwrap_or_else(|| self.skip_general(sink))
    }

    #[inline(never)]
    fn skip_general(&self, sink: &mut DiagnosticSink) -> MovetextEnd {
        let mut ignore: &mut dyn FnMut(Event, Span) = &mut |_, _| {};
        self.parse(&mut ignore, sink)
    }

    /// Fast path: succeeds if the first significant byte outside comments is in a standard result
    /// that is followed by a tag or by the end of the source.
    #[inline]
    fn skip_fast(&self) -> Option<MovetextEnd> {
        let source = self.lexer.source;
        // The search does not stop at the fence that ends such a game.
        if self.is_fenced {
            return None;
        }
        let offset = find_significant_byte(source, self.start)?;
        let start = offset
            .checked_sub(usize::from(source[offset] != b'*'))
            .filter(|&start| start >= self.start)?;
        let starts_token =
            source[..start].last().is_none_or(|previous| b" \n\r".contains(previous));
        let end = self.parse_result_fast(start).filter(|_| starts_token)?;
        matches!(source[end.offset..].trim_ascii_start(), [] | [b'[', ..]).then_some(end)
    }
}

/// Returns the offset of the first significant byte from `offset` on that is not in a comment.
/// Returns `None` for a brace that is not matched, at the start of `source`, and if there is none.
#[inline]
fn find_significant_byte(source: &[u8], mut offset: usize) -> Option<usize> {
    let mut is_in_comment = false;
    let mut padded;
    loop {
        let rest = source.get(offset.checked_sub(1)?..)?;
        let window = match rest.first_chunk() {
            Some(window) => window,
            None => {
                padded = [b' '; _];
                padded[..rest.len()].copy_from_slice(rest);
                &padded
            }
        };
        let mut stops = compute_window_mask(window, is_significant);
        let mut in_comment = 0;
        if is_in_comment
            || stops.lowest_one().is_some_and(|index| window[index as usize + 1] == b'{')
        {
            let starts = compute_window_mask(window, |_, byte| byte == b'{');
            let ends = compute_window_mask(window, |_, byte| byte == b'}');
            // If the braces alternate, the borrows set each bit from a `{` up to its `}`.
            in_comment = ends.wrapping_sub(starts).wrapping_sub(is_in_comment.into());
            let after_comment_byte = in_comment << 1 | u64::from(is_in_comment);
            let unmatched = starts & after_comment_byte | ends & !after_comment_byte;
            let quotes = compute_window_mask(window, |_, byte| may_be_quote(byte));
            stops = stops & !(in_comment | starts) | unmatched | quotes;
        }
        let Some(index) = stops.lowest_one() else {
            (offset, is_in_comment) = (offset + 64, in_comment >> 63 == 1);
            continue;
        };
        offset += index as usize;
        is_in_comment = false;
        match source[offset] {
            b'{' | b'}' => return None,
            _ if in_comment >> index & 1 == 1 => {
                let start = memchr::memrchr(b'{', &source[..offset])?;
                let BraceComment::Closed(length) = measure_brace_comment(&source[start..]) else {
                    return None;
                };
                offset = start + length;
            }

            _ => return Some(offset),
        }
    }
}

/// Returns true for each byte that can start a comment or a tag or occur in a result: `{`, `;`, `%`,
/// `[`, `*`, `-`, `/`, `:` and all that are not ASCII. The masks also match a few rare bytes.
/// The dashes of `O-O` are left out.
#[inline(always)]
fn is_significant(previous: u8, byte: u8) -> bool {
    (byte & 0x1f == 0x1b)
        | (byte | 0x0a == b'/') & (previous != b'O')
        | (byte | 0x10 == b':')
        | !byte.is_ascii()
}
