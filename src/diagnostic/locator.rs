//! Conversion of byte offsets to lines and columns.

use std::fmt;

use crate::text::{decode_chars, scan};

/// A line and a column, both from 1. Columns count characters. It displays as `line:column`.
///
/// ```
/// let error = stamma::robot::max_distance("\n  Eé").unwrap_err();
/// assert_eq!(error.diagnostics()[0].location().to_string(), "2:4");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Location {
    /// The line number. CRLF, LF and a lone CR each end a line.
    pub line: usize,
    /// The column number. A byte order mark takes no column.
    pub column: usize,
}

impl Location {
    pub(crate) const START: Self = Self { line: 1, column: 1 };

    /// Returns the location at the end of `text`, which starts at this location.
    pub(crate) fn after(self, text: &[u8]) -> Self {
        let width = |text| decode_chars(text).filter(|&character| character != '\u{feff}').count();
        match memchr::memrchr2(b'\n', b'\r', text) {
            Some(end) => Self {
                line: self.line + scan::count_lines(text),
                column: 1 + width(&text[end + 1..]),
            },
            None => Self { column: self.column + width(text), ..self },
        }
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.line, self.column)
    }
}

/// A forward cursor over a text, which locates all of its diagnostics in one pass.
#[derive(Clone, Debug)]
pub struct Locator<'a> {
    pub text: &'a [u8],
    /// The offset of `text` in its stream.
    pub base: usize,
    /// The last offset that was located, and its location.
    pub cursor: (usize, Location),
}

impl<'a> Locator<'a> {
    pub fn new(text: &'a [u8]) -> Self {
        Self::within_stream(text, 0, Location::START)
    }

    pub fn within_stream(text: &'a [u8], base: usize, location: Location) -> Self {
        Self { text, base, cursor: (0, location) }
    }

    /// Returns the location of each of `offsets`, which may be in any order.
    pub(super) fn locate_all(&mut self, offsets: &[usize]) -> Vec<Location> {
        let mut locations = vec![Location::START; offsets.len()];
        for (offset, index) in sort_offsets(offsets) {
            locations[index] = self.advance_to(offset);
        }
        locations
    }

    /// Returns the location of `offset`, which must not precede the previous argument.
    pub fn advance_to(&mut self, offset: usize) -> Location {
        // Stopping inside a CRLF would count it as two line ends.
        let splits_crlf =
            self.text[..offset].ends_with(b"\r") && self.text[offset..].starts_with(b"\n");
        let (cursor, location) = self.cursor;
        let offset = (offset - usize::from(splits_crlf)).max(cursor);
        self.cursor = (offset, location.after(&self.text[cursor..offset]));
        self.cursor.1
    }
}

/// Returns each of `offsets` with its index, in ascending order.
pub(super) fn sort_offsets(offsets: &[usize]) -> Vec<(usize, usize)> {
    let mut entries: Vec<_> = offsets.iter().copied().zip(0..).collect();
    entries.sort_by_key(|&(offset, _)| offset);
    entries
}
