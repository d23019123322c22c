//! Conversions of a tree to PGN text and to a [`Game`].

use std::fmt;

use super::arena::{GameTree, PrefaceItem, ROOT};
use super::node::NodeAnnotation;
use crate::chess::Line;
use crate::options::Options;
use crate::pgn::game::Game;
use crate::pgn::read::games::Games;
use crate::pgn::tags::StandardTag;
use crate::pgn::write::{
    DOUBLE_FORFEIT, Element, Formatter, OutputTag, StripCounts, complete_tags,
};

type Visitor<'a> = &'a mut dyn FnMut(Element<'_>);

/// A move that has been written, and whose annotations and alternatives are being written.
#[derive(Clone, Copy)]
struct Frame {
    node: usize,
    parent: usize,
    /// The index of the next of the node's annotations.
    annotation_index: usize,
    /// The index of the next unwritten child of `parent`.
    sibling_index: usize,
}

impl GameTree {
    /// Returns the tree as a read-only [`Game`], with the diagnostics that parsing its text gives,
    /// such as a warning for an outcome that the last position contradicts.
    pub fn to_game(&self) -> Game {
        let mut tags = self.complete_tags();
        // The game gains no placeholder for a roster tag that the tree lacks.
        tags.retain(|pair| {
            pair.standard_tag.is_none_or(|tag| tag >= StandardTag::Result)
                || self.tags().any(|(name, _)| name.as_bytes().eq_ignore_ascii_case(pair.name))
        });
        let mut text = Vec::new();
        self.append_with_tags(&Formatter::new(), &tags, &mut text);
        Games::new(&text, Options::new()).next().unwrap_or_default()
    }

    fn result_token(&self) -> &'static str {
        if self.is_double_forfeit { DOUBLE_FORFEIT } else { self.outcome.as_str() }
    }

    fn complete_tags(&self) -> Vec<OutputTag<'_>> {
        let pairs = self
            .tags
            .iter()
            .map(|tag| OutputTag::new(tag.name.as_bytes(), (&tag.escaped_value).into()));
        complete_tags(pairs.collect(), Some(self.nodes[ROOT].position), self.result_token())
    }

    fn append_with_tags(
        &self,
        formatter: &Formatter,
        tags: &[OutputTag<'_>],
        output: &mut Vec<u8>,
    ) -> StripCounts {
        formatter.append_elements(self.nodes[ROOT].position, output, |visitor| {
            for item in &self.preface {
                visitor(match item {
                    PrefaceItem::Text(text) => Element::Text(text),
                    PrefaceItem::Comment(token) => Element::Comment(token),
                });
            }
            visitor(Element::Tags(tags));
            self.visit_movetext(visitor);
            visitor(Element::Result(self.result_token()));
            self.trailing_text.iter().for_each(|text| visitor(Element::Text(text)));
        })
    }

    fn visit_movetext(&self, visitor: Visitor<'_>) {
        self.nodes[ROOT].annotations.iter().for_each(|item| visit_annotation(item, visitor));
        // One frame for the main line, and one for each open variation.
        let mut stack = Vec::from_iter(self.visit_child(ROOT, 0, visitor));
        while let Some(frame) = stack.last_mut() {
            let Frame { parent, sibling_index, .. } = *frame;
            let node = &self.nodes[frame.node];
            let next_sibling = self.nodes[parent].children.get(sibling_index);
            let has_alternative =
                next_sibling.is_some_and(|&index| self.nodes[index].depth > node.depth);
            let annotation = node.annotations.get(frame.annotation_index);
            frame.annotation_index += 1;
            match annotation {
                Some(NodeAnnotation::VariationSlot) | None if has_alternative => {
                    visitor(Element::VariationStart);
                    stack.extend(self.visit_child(parent, sibling_index, visitor));
                }
                Some(annotation) => visit_annotation(annotation, visitor),
                None => {
                    let index = frame.node;
                    stack.pop();
                    if let Some(outer) = stack.last_mut().filter(|outer| outer.parent == parent) {
                        outer.sibling_index = sibling_index;
                    }
                    match self.visit_child(index, 0, visitor) {
                        Some(frame) => stack.push(frame),
                        None if stack.is_empty() => {}
                        None => visitor(Element::VariationEnd),
                    }
                }
            }
        }
    }

    /// Visits the starting annotations and the move of a child of `parent`, if it exists.
    fn visit_child(
        &self,
        parent: usize,
        child_index: usize,
        visitor: Visitor<'_>,
    ) -> Option<Frame> {
        let index = *self.nodes[parent].children.get(child_index)?;
        let node = &self.nodes[index];
        // Outside the start of a variation, a glyph before a move would annotate the previous move.
        let precedes_move = |item: &&NodeAnnotation| child_index > 0 || !item.is_glyph();
        let annotations = || node.starting_annotations.iter();
        annotations().filter(precedes_move).for_each(|item| visit_annotation(item, visitor));
        visitor(Element::Move(node.played()?));
        annotations()
            .filter(|item| !precedes_move(item))
            .for_each(|item| visit_annotation(item, visitor));
        Some(Frame { node: index, parent, annotation_index: 0, sibling_index: child_index + 1 })
    }
}

fn visit_annotation(annotation: &NodeAnnotation, visitor: Visitor<'_>) {
    match annotation {
        NodeAnnotation::Comment(token) => visitor(Element::Comment(token.as_bytes())),
        NodeAnnotation::Glyph(glyph) => visitor(Element::Glyph(*glyph)),
        NodeAnnotation::VariationSlot => {}
        NodeAnnotation::MovelessVariation(annotations) => {
            visitor(Element::VariationStart);
            // These are comments and glyphs, so the call nests only once.
            annotations.iter().for_each(|item| visit_annotation(item, visitor));
            visitor(Element::VariationEnd);
        }
    }
}

impl Formatter {
    /// Appends `tree` in UTF-8 and a blank line to `output`, and returns the counts of what was
    /// removed from the text.
    pub fn append_tree(&self, tree: &GameTree, output: &mut Vec<u8>) -> StripCounts {
        tree.append_with_tags(self, &tree.complete_tags(), output)
    }
}

impl fmt::Display for GameTree {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut text = Vec::new();
        Formatter::new().append_tree(self, &mut text);
        f.write_str(str::from_utf8(&text).map_err(|_| fmt::Error)?)
    }
}

impl From<Line> for Game {
    /// Creates a game whose main line is `line`. The outcome is unknown, unless the line ends in
    /// checkmate or stalemate.
    ///
    /// ```
    /// let game = stamma::pgn::Game::from(stamma_macros::game!(1. f3 e5 2. g4 Qh4));
    /// assert!(game.to_string().ends_with("1. f3 e5 2. g4 Qh4# 0-1\n\n"));
    /// ```
    fn from(line: Line) -> Self {
        GameTree::from(line).to_game()
    }
}
