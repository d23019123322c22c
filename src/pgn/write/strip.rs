//! Removal of annotations from a sequence of elements.

use std::ops::AddAssign;

use super::element::Element;
use crate::pgn::game::comment_commands::{Comment, strip_delimiters};

/// A kind of annotation that [`Formatter::strip`](crate::pgn::Formatter::strip) removes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Annotation {
    /// A `{}` or `;` comment, with the commands in it. A `%` escape line is not one.
    Comment,
    /// A variation, with the annotations in it.
    Variation,
    /// A glyph, such as `!?` or `$14`.
    Glyph,
    /// A `[%clk]`, `[%emt]`, `[%egt]` or `[%mct]` command, and its comment if nothing else is in it.
    Clock,
}

/// The number of removed annotations of each kind, nested ones included. The count is zero for a
/// kind that was not passed to [`Formatter::strip`](crate::pgn::Formatter::strip).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct StripCounts {
    /// The number of comments.
    pub comments: u64,
    /// The number of variations.
    pub variations: u64,
    /// The number of glyphs.
    pub glyphs: u64,
    /// The number of clock commands.
    pub clocks: u64,
}

impl AddAssign for StripCounts {
    fn add_assign(&mut self, other: Self) {
        self.comments += other.comments;
        self.variations += other.variations;
        self.glyphs += other.glyphs;
        self.clocks += other.clocks;
    }
}

/// A set of [`Annotation`] kinds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct AnnotationSet(u8);

impl AnnotationSet {
    pub const EMPTY: Self = Self(0);

    pub const fn with(self, kind: Annotation) -> Self {
        Self(self.0 | 1 << kind as u8)
    }

    fn contains(self, kind: Annotation) -> bool {
        self.with(kind) == self
    }
}

/// A filter that passes to `output` the elements that are not of a stripped kind.
pub struct Stripper<'a> {
    kinds: AnnotationSet,
    output: &'a mut dyn FnMut(Element<'_>),
    /// The number of open variations that are being removed.
    removed_depth: usize,
    /// Whether a `VariationStart` is withheld until the variation is known not to be empty.
    has_pending_start: bool,
    pub counts: StripCounts,
}

impl<'a> Stripper<'a> {
    pub fn new(kinds: AnnotationSet, output: &'a mut dyn FnMut(Element<'_>)) -> Self {
        let counts = StripCounts::default();
        Self { kinds, output, removed_depth: 0, has_pending_start: false, counts }
    }

    pub fn push(&mut self, element: Element<'_>) {
        match element {
            Element::VariationStart if self.kinds.contains(Annotation::Variation) => {
                self.counts.variations += 1;
                self.removed_depth += 1;
            }
            Element::VariationStart => self.has_pending_start = true,
            Element::VariationEnd if self.removed_depth > 0 => self.removed_depth -= 1,
            Element::VariationEnd if self.has_pending_start => self.has_pending_start = false,
            Element::Glyph(_) if self.kinds.contains(Annotation::Glyph) => self.counts.glyphs += 1,
            Element::Comment(token) if !token.starts_with(b"%") => self.push_comment(token),
            _ => self.emit_element(element),
        }
    }

    fn push_comment(&mut self, token: &[u8]) {
        let (remainder, clock_count) = match self.kinds.contains(Annotation::Clock) {
            true => Comment(strip_delimiters(token)).remove_clocks(),
            false => (Vec::new(), 0),
        };
        self.counts.clocks += clock_count;
        if self.kinds.contains(Annotation::Comment) {
            self.counts.comments += 1;
        } else if clock_count == 0 {
            self.emit_element(Element::Comment(token));
        } else if !remainder.is_empty() {
            let closing: &[u8] = if token.starts_with(b"{") { b"}" } else { b"" };
            self.emit_element(Element::Comment(&[&token[..1], &remainder, closing].concat()));
        }
    }

    fn emit_element(&mut self, element: Element<'_>) {
        if self.removed_depth == 0 {
            if std::mem::take(&mut self.has_pending_start) {
                (self.output)(Element::VariationStart);
            }
            (self.output)(element);
        }
    }
}
