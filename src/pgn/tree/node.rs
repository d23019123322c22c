//! The nodes of a tree, and their annotations.

use std::sync::atomic::{AtomicU64, Ordering};

use crate::chess::{Move, Position};
use crate::pgn::game::comment_commands::strip_delimiters;
use crate::pgn::lexer::comment::{BraceComment, measure_brace_comment};
use crate::text::LineEnding;

/// The identifier of one node of a [`GameTree`](crate::pgn::GameTree).
///
/// It is valid until its node is removed, in that tree and in later clones of it. It never
/// identifies another node, of that tree or of any other.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct NodeId {
    pub(super) index: usize,
    pub(super) serial_number: u64,
}

#[derive(Clone, Debug)]
pub struct TreeNode {
    /// A number that no other node has had, or `None` if this node was removed.
    pub serial_number: Option<u64>,
    /// The index of the parent and the move from it, or `None` for the root.
    pub edge: Option<(usize, Move)>,
    /// The position after the move.
    pub position: Position,
    /// The indices of the children, in the order of the text.
    pub children: Vec<usize>,
    /// The number of variations that enclose the move. A first child has the depth of its parent,
    /// and its siblings one more, or more still if they are nested as in `e4 (d4 (c4))`.
    pub depth: usize,
    /// The annotations between the `(` of a variation and its first move.
    pub starting_annotations: Vec<NodeAnnotation>,
    /// The annotations after the move.
    pub annotations: Vec<NodeAnnotation>,
}

impl TreeNode {
    /// An upper bound on the bytes of a move with its number, brackets and separators.
    pub const MOVE_LENGTH: usize = 36;

    pub fn new(edge: Option<(usize, Move)>, position: Position, depth: usize) -> Self {
        static NEXT_SERIAL_NUMBER: AtomicU64 = AtomicU64::new(0);
        Self {
            serial_number: Some(NEXT_SERIAL_NUMBER.fetch_add(1, Ordering::Relaxed)),
            edge,
            position,
            children: Vec::new(),
            depth,
            starting_annotations: Vec::new(),
            annotations: Vec::new(),
        }
    }

    pub fn played(&self) -> Option<Move> {
        self.edge.map(|(_, mv)| mv)
    }

    /// Returns an upper bound on the bytes of the move and its annotations in export format.
    pub fn length(&self) -> usize {
        Self::MOVE_LENGTH + sum_lengths(&self.starting_annotations) + sum_lengths(&self.annotations)
    }

    /// Keeps the variation slots whose number, from 1, satisfies `predicate`.
    pub fn retain_slots(&mut self, predicate: impl Fn(usize) -> bool) {
        let mut slot_number = 0;
        self.annotations.retain(|item| {
            let is_slot = *item == NodeAnnotation::VariationSlot;
            slot_number += usize::from(is_slot);
            !is_slot || predicate(slot_number)
        });
    }

    /// Returns the number of levels that the annotations nest below the move: 0 or 1.
    pub fn annotation_depth(&self) -> usize {
        let is_variation = |item| matches!(item, &NodeAnnotation::MovelessVariation(_));
        self.annotations.iter().any(is_variation).into()
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum NodeAnnotation {
    /// A comment with its delimiters, and with LF line endings.
    Comment(Box<str>),
    Glyph(u8),
    /// Where the next alternative to the move is written. Alternatives without a slot come last.
    VariationSlot,
    /// A variation of comments and glyphs alone, such as `({Or resign.})`.
    MovelessVariation(Vec<Self>),
}

impl NodeAnnotation {
    /// Returns the comments that hold `text`: one in braces, or else a `;` comment for each line.
    pub fn from_comment_text(text: &str) -> Vec<Self> {
        let text = LineEnding::normalize_text(text.into());
        // The suffix detects an unfinished tag pair in `text`, which later text could complete.
        let is_safe_in_braces = measure_brace_comment(format!("{{{text}}}\"]").as_bytes())
            == BraceComment::Closed(text.len() + 2);
        if is_safe_in_braces {
            return vec![Self::Comment(format!("{{{text}}}").into())];
        }
        let lines = text.split('\n');
        lines.map(|line| Self::Comment(format!(";{}", line.trim_ascii_end()).into())).collect()
    }

    /// Returns the text of a comment, without its delimiters and surrounding whitespace.
    pub fn comment_text(&self) -> Option<&str> {
        let Self::Comment(token) = self else { return None };
        str::from_utf8(strip_delimiters(token.as_bytes()).trim_ascii()).ok()
    }

    pub fn glyph(&self) -> Option<u8> {
        if let Self::Glyph(glyph) = self { Some(*glyph) } else { None }
    }

    pub fn is_comment(&self) -> bool {
        matches!(self, Self::Comment(_))
    }

    pub fn is_glyph(&self) -> bool {
        matches!(self, Self::Glyph(_))
    }

    /// Returns an upper bound on the bytes of the annotation and its separators.
    pub fn length(&self) -> usize {
        match self {
            Self::Comment(token) => token.len() + " {}".len(),
            Self::Glyph(_) => " $255".len(),
            Self::VariationSlot => 0,
            Self::MovelessVariation(annotations) => sum_lengths(annotations) + " ()".len(),
        }
    }
}

pub fn sum_lengths<'a>(annotations: impl IntoIterator<Item = &'a NodeAnnotation>) -> usize {
    annotations.into_iter().map(NodeAnnotation::length).sum()
}

/// Inserts `annotation` after the last one of its kind. The first glyph goes directly after the
/// move, and the first comment after the glyphs that do.
pub fn insert_annotation(annotations: &mut Vec<NodeAnnotation>, annotation: NodeAnnotation) {
    let kind = std::mem::discriminant(&annotation);
    let index = match annotations.iter().rposition(|item| std::mem::discriminant(item) == kind) {
        Some(index) => index + 1,
        None if annotation.is_glyph() => 0,
        None => annotations.iter().take_while(|item| item.is_glyph()).count(),
    };
    annotations.insert(index, annotation);
}
