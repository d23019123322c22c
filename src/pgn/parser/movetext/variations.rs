//! The nesting of variations.

use crate::text::Span;

/// The variations that have started and not ended.
pub struct OpenVariations {
    /// The offset of each `(`, up to the limit.
    offsets: Vec<usize>,
    depth: usize,
    max_depth: usize,
    is_over_limit: bool,
}

impl OpenVariations {
    #[inline]
    pub fn new(max_depth: usize) -> Self {
        Self { offsets: Vec::new(), depth: 0, max_depth, is_over_limit: false }
    }

    #[inline]
    pub fn depth(&self) -> usize {
        self.depth
    }

    /// Returns whether one more variation would exceed the limit.
    #[inline]
    pub fn is_full(&self) -> bool {
        self.depth >= self.max_depth
    }

    /// Returns whether the limit has been exceeded anywhere in this game.
    #[inline]
    pub fn is_over_limit(&self) -> bool {
        self.is_over_limit
    }

    /// Returns the end of the `(` of the innermost variation.
    pub fn last_end(&self) -> Option<usize> {
        self.offsets.last().map(|offset| offset + 1)
    }

    /// Starts a variation whose `(` is at `offset`, and returns the new depth.
    #[inline]
    pub fn push(&mut self, offset: usize) -> usize {
        self.is_over_limit |= self.is_full();
        if !self.is_over_limit {
            self.offsets.push(offset);
        }
        self.depth += 1;
        self.depth
    }

    /// Ends the innermost variation and returns the new depth, or `None` if none is open.
    #[inline]
    pub fn pop(&mut self) -> Option<usize> {
        self.depth = self.depth.checked_sub(1)?;
        self.offsets.pop();
        Some(self.depth)
    }

    /// Removes the variations whose start was passed to the visitor, innermost first. Returns the
    /// depth outside each, and the span of its `(`.
    #[inline]
    pub fn drain_reported(&mut self) -> impl Iterator<Item = (usize, Span)> {
        let with_span = |(depth, offset)| (depth, Span::new(offset, offset + 1));
        self.offsets.drain(..).enumerate().rev().map(with_span)
    }
}
