//! Recognition of the Markdown that chat programs and forums put in and around PGN.
//!
//! ```text
//! fence    = "```" "`"* | "~~~"                     "~~~" only at the start of a line
//! emphasis = "*"{1,3} | "_"{1,3} | "`"{1,2} | "~~"   only in pairs
//! bullet   = "*" | "-" | ">"                        only at the start of a line, before a move number
//! ```

use nom::Parser;
use nom::sequence::preceded;

use super::tag_pair::tag_pair;
use super::token::Lexer;
use crate::syntax::primitives::{literal, saturating_u64, skip_whitespace, space0};
use crate::text::scan::{is_line_end, line_length};

/// The maximum length of a delimiter of emphasis.
const MAX_DELIMITER_LENGTH: usize = 3;

/// A run of one punctuation character that may open or close emphasis.
#[derive(Clone, Copy)]
struct Delimiter<'a> {
    byte: u8,
    length: usize,
    before: &'a [u8],
    after: &'a [u8],
}

impl<'a> Delimiter<'a> {
    /// Returns the run that contains `offset`, unless it is too long.
    fn find_at(source: &'a [u8], offset: usize) -> Option<Self> {
        let byte = source[offset];
        let is_same = |other: &&u8| **other == byte;
        let limit = MAX_DELIMITER_LENGTH + 1;
        let start = offset - source[..offset].iter().rev().take(limit).take_while(is_same).count();
        let length = source[start..].iter().take(limit).take_while(is_same).count();
        let (before, after) = (&source[..start], &source[start + length..]);
        (length < limit).then_some(Self { byte, length, before, after })
    }

    /// Returns whether it is one `*`, which is also a result.
    fn is_single_asterisk(self) -> bool {
        (self.byte, self.length) == (b'*', 1)
    }

    fn can_open(self) -> bool {
        let is_content = |next: &u8| match self.is_single_asterisk() {
            true => next.is_ascii_alphanumeric() || !next.is_ascii(),
            false => !next.is_ascii_whitespace(),
        };
        self.after.first().is_some_and(is_content)
            && !self.before.last().is_some_and(u8::is_ascii_alphanumeric)
    }

    fn can_close(self) -> bool {
        self.before.last().is_some_and(|previous| !previous.is_ascii_whitespace())
            && (self.length > 1 || !self.after.first().is_some_and(u8::is_ascii_alphanumeric))
    }

    /// Returns whether emphasis with this delimiter can enclose `text`. It never spans a blank
    /// line, and with one `*` or `_` it stays on its line.
    fn can_enclose(self, text: &[u8]) -> bool {
        match (self.byte, self.length) {
            (b'*' | b'_', 1) => !text.iter().copied().any(is_line_end),
            _ => [&b"\n\n"[..], b"\n\r", b"\r\r"]
                .iter()
                .all(|blank_line| memchr::memmem::find(text, blank_line).is_none()),
        }
    }
}

impl Lexer<'_> {
    /// Returns the length of the code fence at `start`, without the name of its language.
    pub(super) fn measure_fence(&self, start: usize) -> Option<usize> {
        let input = &self.source[start..];
        match input {
            [b'`', b'`', b'`', ..] => Some(input.iter().take_while(|&&byte| byte == b'`').count()),
            [b'~', b'~', b'~', rest @ ..] if !rest.starts_with(b"~") => {
                self.is_line_start(start).then_some(3)
            }
            _ => None,
        }
    }

    /// Returns the length of the delimiter of emphasis or the bullet at `start`.
    pub(super) fn measure_markdown(&self, start: usize) -> Option<usize> {
        match self.source[start..] {
            [b'*' | b'-' | b'>', b' ', ..] if self.is_bullet(start) => Some(1),
            [b'*' | b'_' | b'`', ..] | [b'~', b'~', ..] => self.measure_emphasis(start),
            _ => None,
        }
    }

    /// Each search stops at the nearest delimiter, so all of them together take linear time.
    fn measure_emphasis(&self, start: usize) -> Option<usize> {
        let delimiter = Delimiter::find_at(self.source, start)?;
        let Delimiter { byte, length, before, after } = delimiter;
        let has_closer = || {
            let index = memchr::memchr(byte, after)?;
            let closer = Delimiter::find_at(self.source, start + length + index)?;
            Some(closer.can_close() && delimiter.can_enclose(&after[..index]))
        };
        let has_opener = || {
            let index = memchr::memrchr(byte, before)?;
            let opener = Delimiter::find_at(self.source, index)?;
            Some(opener.can_open() && delimiter.can_enclose(&before[index..]))
        };
        let is_paired = before.len() == start
            && (delimiter.can_open() && has_closer() == Some(true)
                || delimiter.can_close() && has_opener() == Some(true));
        is_paired.then_some(length)
    }

    fn is_bullet(&self, start: usize) -> bool {
        let (bullet, text) = self.source[start..].split_at(1);
        let Ok((rest, (number, ()))) =
            preceded(space0::<_, ()>, (saturating_u64, literal("."))).parse(text)
        else {
            return false;
        };
        // Without a second item, `* 1.` is a result and the start of the next game.
        let has_next_item = || skip_whitespace(&rest[line_length(rest)..]).starts_with(b"* ");
        self.is_line_start(start) && (bullet != b"*" || number != 1 || has_next_item())
    }

    /// Returns whether the text from `start` to `end` directly precedes or follows a tag pair.
    pub fn is_adjacent_to_tag(&self, start: usize, end: usize) -> bool {
        self.source[..start].ends_with(b"\"]") || tag_pair::<_, ()>(&self.source[end..]).is_ok()
    }
}
