//! Comments that mark where one line of a tree reaches a position of another.

use std::collections::HashMap;

use super::arena::{GameTree, ROOT};
use super::error::BuildError;
use crate::language::Language;
use crate::options::Notation;
use crate::pgn::position_key::PositionKey;

/// A comment quotes at most this many plies, so that the output stays proportional to the input.
const MAX_QUOTED_PLY_COUNT: usize = 40;

impl GameTree {
    /// Adds a comment to each move that reaches a position of an earlier line, unless the two lines
    /// have met already. A line that repeats one of its own positions gets none.
    pub(super) fn mark_transpositions(&mut self) -> Result<(), BuildError> {
        for (index, first_index) in self.find_transpositions() {
            // An earlier merge may have marked either of the two.
            if !self.has_mark(index, first_index)? && !self.has_mark(first_index, index)? {
                self.add_comment(self.id(index), &self.describe_transposition(first_index)?)?;
            }
        }
        Ok(())
    }

    /// Returns whether the node at `index` has the comment that names the one at `target_index`.
    fn has_mark(&self, index: usize, target_index: usize) -> Result<bool, BuildError> {
        let text = self.describe_transposition(target_index)?;
        let is_same = |comment: &str| comment.split_ascii_whitespace().eq(text.split(' '));
        Ok(self.comments(self.id(index)).any(is_same))
    }

    /// Returns the index of each node to mark, with that of the first node that has its position.
    fn find_transpositions(&self) -> Vec<(usize, usize)> {
        let get_parent = |index: usize| self.nodes[index].edge.map_or(ROOT, |(parent, _)| parent);
        // The index and the ply number of the first node that has each position.
        let mut first_nodes = HashMap::with_capacity(self.nodes.len());
        let (mut path, mut transpositions) = (Vec::new(), Vec::new());
        for index in self.subtree_indices(ROOT) {
            let parent = get_parent(index);
            while path.pop_if(|last| *last != parent).is_some() {}
            let key = PositionKey(self.nodes[index].position);
            let (first_index, ply) = *first_nodes.entry(key).or_insert((index, path.len()));
            path.push(index);
            let previous = &self.nodes[get_parent(first_index)].position;
            if path.get(ply) != Some(&first_index)
                && !previous.is_repetition_of(&self.nodes[parent].position)
            {
                transpositions.push((index, first_index));
            }
        }
        transpositions
    }

    /// Returns the comment that names the line to the node at `index`.
    fn describe_transposition(&self, mut index: usize) -> Result<String, BuildError> {
        let mut moves = Vec::new();
        while let Some((parent, mv)) = self.nodes[index].edge
            && moves.len() < MAX_QUOTED_PLY_COUNT
        {
            moves.push(mv);
            index = parent;
        }
        moves.reverse();
        let line =
            self.nodes[index].position.format_line(&moves, Notation::San, Language::English)?;
        let prefix = if index == ROOT { "" } else { "the line that ends " };
        Ok(format!("Transposes to {prefix}{line}"))
    }
}
