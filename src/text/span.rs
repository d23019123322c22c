//! Byte ranges in the source text.

use std::hash::{Hash, Hasher};
use std::ops::Range;

/// A range of bytes in the text that was parsed.
///
/// ```
/// # #[cfg(feature = "pgn")] {
/// let text = "1. e4";
/// let moves = stamma::san::parse(text).value;
/// assert_eq!(&text[moves.tokens[1].span.range()], "e4");
/// # }
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Span {
    /// The offset of the first byte.
    pub start: usize,
    /// The offset just past the last byte.
    pub end: usize,
}

impl Span {
    /// Returns the span from `start` up to `end`.
    #[inline]
    pub const fn new(start: usize, end: usize) -> Self {
        Self { start, end }
    }

    /// Returns the span as a range, for slicing.
    #[inline]
    pub const fn range(self) -> Range<usize> {
        self.start..self.end
    }

    /// Returns the span from the start of this span to the end of `last`.
    pub(crate) const fn join(self, last: Self) -> Self {
        Self::new(self.start, last.end)
    }

    /// Returns this span moved forward by `offset` bytes.
    #[inline]
    pub(crate) const fn shift(self, offset: usize) -> Self {
        Self::new(self.start.wrapping_add(offset), self.end.wrapping_add(offset))
    }

    /// Returns the empty span at the end of this one.
    pub(crate) const fn empty_at_end(self) -> Self {
        Self::new(self.end, self.end)
    }

    #[inline]
    pub(crate) const fn with_value<T>(self, value: T) -> Spanned<T> {
        Spanned { value, span: self }
    }
}

/// A node of an AST, with its span in the source.
///
/// Equality ignores the span, so the same input gives equal ASTs however it is spaced.
///
/// ```
/// use stamma::rotation::parse;
///
/// assert_eq!(parse("4 A 1").value, parse("  4\nA1").value);
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Spanned<T> {
    /// The parsed value.
    pub value: T,
    /// The bytes that `value` was parsed from.
    pub span: Span,
}

impl<T: PartialEq> PartialEq for Spanned<T> {
    fn eq(&self, other: &Self) -> bool {
        self.value == other.value
    }
}

impl<T: Eq> Eq for Spanned<T> {}

impl<T: Hash> Hash for Spanned<T> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.value.hash(state);
    }
}
