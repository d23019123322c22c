//! Edits of the moves and annotations of a tree.

use super::arena::{GameTree, ROOT, check_depth};
use super::error::BuildError;
use super::node::{NodeAnnotation, NodeId, TreeNode, insert_annotation, sum_lengths};
use crate::chess::{IllegalMove, Move};

/// Selects one of the two annotation lists of a node.
type ListSelector = fn(&mut TreeNode) -> &mut Vec<NodeAnnotation>;

const AFTER_MOVE: ListSelector = |node| &mut node.annotations;
const BEFORE_MOVE: ListSelector = |node| &mut node.starting_annotations;

impl GameTree {
    /// Returns the child of `parent` whose move is `mv`, and adds it as the last child if there is
    /// none.
    ///
    /// # Errors
    /// `parent` is unknown, `mv` is illegal in its position, or a [limit](Self#limits) would be
    /// exceeded.
    pub fn add_move(&mut self, parent: NodeId, mv: Move) -> Result<NodeId, BuildError> {
        let parent_index = self.resolve_index(parent)?;
        if let Some(child) = self.find_child(parent, mv) {
            return Ok(child);
        }
        let depth = self.next_child_depth(parent_index);
        check_depth(depth)?;
        self.check_move(parent_index, mv)?;
        let index = self.push_child(parent_index, mv, depth);
        Ok(self.id(index))
    }

    /// Removes `node` and all the nodes below it. If it is a first child, its next sibling
    /// continues the line.
    ///
    /// # Errors
    /// `node` is unknown, or is the root.
    pub fn remove(&mut self, node: NodeId) -> Result<(), BuildError> {
        let (parent, siblings) = self.collect_siblings(node)?;
        // The remaining variations keep their order among the comments of the first child.
        let children = &self.nodes[parent].children;
        let child_number = children.iter().position(|&child| child == node.index);
        let first_child = children[0];
        self.nodes[first_child].retain_slots(|slot_number| Some(slot_number) != child_number);
        self.reorder_children(parent, siblings)?;
        self.free_subtree(node.index);
        Ok(())
    }

    /// Makes `node` the first child of its parent, so that it continues the parent's line. The
    /// time is proportional to the number of nodes whose depth changes.
    ///
    /// # Errors
    /// `node` is unknown or is the root, or the line that it replaces would nest too deep.
    pub fn promote(&mut self, node: NodeId) -> Result<(), BuildError> {
        let (parent, siblings) = self.collect_siblings(node)?;
        if self.nodes[parent].children.first() == Some(&node.index) {
            return Ok(());
        }
        self.reorder_children(parent, [vec![node.index], siblings].concat())
    }

    /// Makes `node` the last child of its parent.
    ///
    /// # Errors
    /// `node` is unknown or is the root, or its variations would nest too deep.
    pub fn demote(&mut self, node: NodeId) -> Result<(), BuildError> {
        let (parent, siblings) = self.collect_siblings(node)?;
        if self.nodes[parent].children.last() == Some(&node.index) {
            return Ok(());
        }
        self.reorder_children(parent, [siblings, vec![node.index]].concat())
    }

    /// [Promotes](Self::promote) `node` and each of its ancestors, so that it is on the main line.
    ///
    /// # Errors
    /// `node` is unknown, or a line that it replaces would nest too deep.
    pub fn promote_to_main_line(&mut self, node: NodeId) -> Result<(), BuildError> {
        self.resolve_index(node)?;
        let ancestors = std::iter::successors(Some(node), |&node| self.parent(node));
        let is_variation_start = |&ancestor: &NodeId| {
            self.parent(ancestor)
                .is_some_and(|parent| self.children(parent).next() != Some(ancestor))
        };
        let variation_starts: Vec<NodeId> = ancestors.filter(is_variation_start).collect();
        if let [] | [_] = variation_starts[..] {
            return variation_starts.into_iter().try_for_each(|start| self.promote(start));
        }
        // A copy is edited, since a later promotion can fail. From the outermost variation inward,
        // no intermediate depth exceeds both the initial and the final one.
        let mut edited = self.clone();
        variation_starts.into_iter().rev().try_for_each(|start| edited.promote(start))?;
        *self = edited;
        Ok(())
    }

    /// Replaces the [comments](Self::comments) of `node` with `text`, or with none if it is empty.
    /// Text that braces cannot hold, such as `}`, becomes one `;` comment for each line.
    ///
    /// # Errors
    /// `node` is unknown, or the game would be too long.
    pub fn set_comment(&mut self, node: NodeId, text: &str) -> Result<(), BuildError> {
        self.splice_annotations(node, AFTER_MOVE, NodeAnnotation::is_comment, to_comments(text))
    }

    /// Adds a comment after those that `node` has, unless `text` is empty.
    ///
    /// # Errors
    /// `node` is unknown, or the game would be too long.
    pub fn add_comment(&mut self, node: NodeId, text: &str) -> Result<(), BuildError> {
        self.splice_annotations(node, AFTER_MOVE, |_| false, to_comments(text))
    }

    /// Replaces the [starting comments](Self::starting_comments) of `node` with `text`, or with
    /// none if it is empty.
    ///
    /// # Errors
    /// `node` is unknown or is the root, or the game would be too long.
    pub fn set_starting_comment(&mut self, node: NodeId, text: &str) -> Result<(), BuildError> {
        if self.resolve_index(node)? == ROOT {
            return Err(BuildError::RootNode);
        }
        self.splice_annotations(node, BEFORE_MOVE, NodeAnnotation::is_comment, to_comments(text))
    }

    /// Replaces the glyphs of `node` with `glyphs`.
    ///
    /// # Errors
    /// `node` is unknown, or the game would be too long.
    pub fn set_glyphs(&mut self, node: NodeId, glyphs: &[u8]) -> Result<(), BuildError> {
        let glyphs = glyphs.iter().copied().map(NodeAnnotation::Glyph).collect();
        self.splice_annotations(node, AFTER_MOVE, NodeAnnotation::is_glyph, glyphs)
    }

    /// Adds `glyph` after those that `node` has, unless it is one of them.
    ///
    /// # Errors
    /// `node` is unknown, or the game would be too long.
    pub fn add_glyph(&mut self, node: NodeId, glyph: u8) -> Result<(), BuildError> {
        self.resolve_index(node)?;
        if self.glyphs(node).any(|existing| existing == glyph) {
            return Ok(());
        }
        self.splice_annotations(node, AFTER_MOVE, |_| false, vec![NodeAnnotation::Glyph(glyph)])
    }

    /// Checks that `mv` can become a child of the node at `parent`.
    pub(super) fn check_move(&self, parent: usize, mv: Move) -> Result<(), BuildError> {
        if !self.nodes[parent].position.is_legal(mv) {
            return Err(IllegalMove(mv).into());
        }
        Ok(self.check_length(TreeNode::MOVE_LENGTH, 0)?)
    }

    /// Removes the annotations for which `is_removed` returns `true`, and inserts `added`.
    fn splice_annotations(
        &mut self,
        node: NodeId,
        select_list: ListSelector,
        is_removed: fn(&NodeAnnotation) -> bool,
        added: Vec<NodeAnnotation>,
    ) -> Result<(), BuildError> {
        let index = self.resolve_index(node)?;
        let existing = select_list(&mut self.nodes[index]).iter();
        let removed_length = sum_lengths(existing.filter(|item| is_removed(item)));
        let added_length = sum_lengths(&added);
        self.check_length(added_length, removed_length)?;
        self.length = self.length + added_length - removed_length;
        self.annotation_index.invalidate_node(index);
        let annotations = select_list(&mut self.nodes[index]);
        annotations.retain(|item| !is_removed(item));
        added.into_iter().for_each(|item| insert_annotation(annotations, item));
        Ok(())
    }

    /// Returns the index of the parent of `node`, and those of its other children.
    fn collect_siblings(&self, node: NodeId) -> Result<(usize, Vec<usize>), BuildError> {
        let (parent, _) = self.nodes[self.resolve_index(node)?].edge.ok_or(BuildError::RootNode)?;
        let children = self.nodes[parent].children.iter().copied();
        Ok((parent, children.filter(|&child| child != node.index).collect()))
    }

    /// Sets the children of the node at `parent`, and updates the depths below it.
    fn reorder_children(&mut self, parent: usize, children: Vec<usize>) -> Result<(), BuildError> {
        let mut new_depths = Vec::new();
        for (child_number, &child) in children.iter().enumerate() {
            let old_depth = self.nodes[child].depth;
            let new_depth = self.nodes[parent].depth + usize::from(child_number > 0);
            if new_depth != old_depth {
                for index in self.subtree_indices(child) {
                    let depth = self.nodes[index].depth - old_depth + new_depth;
                    check_depth(depth + self.nodes[index].annotation_depth())?;
                    new_depths.push((index, depth));
                }
            }
        }
        new_depths.into_iter().for_each(|(index, depth)| self.nodes[index].depth = depth);
        if let Some(&first_child) = children.first() {
            self.nodes[first_child].retain_slots(|slot_number| slot_number < children.len());
        }
        self.nodes[parent].children = children;
        Ok(())
    }
}

fn to_comments(text: &str) -> Vec<NodeAnnotation> {
    if text.is_empty() { Vec::new() } else { NodeAnnotation::from_comment_text(text) }
}
