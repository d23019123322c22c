//! Merging one tree into another.

use std::collections::{HashMap, HashSet};

use super::arena::{GameTree, ROOT, check_depth};
use super::error::BuildError;
use super::node::{NodeAnnotation, TreeNode, insert_annotation, sum_lengths};
use crate::diagnostic::Limit;

/// What a merge does with siblings that have the same move, as in `e4 (e4 e5)`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum RepeatedMoves {
    Keep,
    Unify,
}

/// The keys of the starting annotations and of the annotations of some nodes, by node index.
///
/// An opening move collects the comments of many games, and each merge would otherwise compare
/// them all. Any other edit of a node's comments or glyphs must invalidate its entry.
#[derive(Clone, Debug, Default)]
pub struct AnnotationIndex(HashMap<usize, [HashSet<NodeAnnotation>; 2]>);

impl AnnotationIndex {
    pub fn invalidate_node(&mut self, index: usize) {
        self.0.remove(&index);
    }

    /// Returns the keys of `node`, which is at `index`, and builds them on the first call.
    fn get_keys(&mut self, index: usize, node: &TreeNode) -> &mut [HashSet<NodeAnnotation>; 2] {
        self.0.entry(index).or_insert_with(|| {
            [&node.starting_annotations, &node.annotations]
                .map(|list| list.iter().map(build_key).collect())
        })
    }
}

impl GameTree {
    /// Adds the lines, comments and glyphs of `other` that this tree lacks. New moves follow the
    /// existing children, and the tags and the outcome do not change. Lines are matched by their
    /// moves, so transpositions stay separate. Comments that differ only in whitespace are equal.
    ///
    /// ```
    /// use stamma::pgn::{Game, GameTree};
    ///
    /// let mut repertoire = GameTree::default();
    /// for text in ["1. e4 e5 2. Nf3", "1. e4! c5 {sharp}", "1. e4! e5"] {
    ///     repertoire.merge(&GameTree::try_from(&text.parse::<Game>()?)?)?;
    /// }
    /// assert!(repertoire.to_string().contains("1. e4 $1 1... e5 (1... c5 {sharp}) 2. Nf3 *"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// The start positions differ, or a [limit](Self#limits) would be exceeded.
    pub fn merge(&mut self, other: &Self) -> Result<(), BuildError> {
        if self.nodes[ROOT].position != other.nodes[ROOT].position {
            return Err(BuildError::DifferentStart);
        }
        self.merge_lines(other, RepeatedMoves::Keep)
    }

    /// Merges `other`, whose start position may differ from this tree's only in its move counters.
    pub(super) fn merge_lines(
        &mut self,
        other: &Self,
        repeated_moves: RepeatedMoves,
    ) -> Result<(), BuildError> {
        let mut added_nodes = Vec::new();
        match self.add_missing_nodes(other, repeated_moves, &mut added_nodes) {
            Ok(matches) => {
                for (target, source) in matches {
                    self.add_missing_annotations(target, source);
                }
                Ok(())
            }
            Err(error) => {
                for &(parent, index) in added_nodes.iter().rev() {
                    self.nodes[parent].children.pop();
                    self.free_node(index);
                }
                Err(error.into())
            }
        }
    }

    /// Copies the nodes of `other` that have no match, and records their parents and indices in
    /// `added_nodes`. Returns the matches that lack annotations, which are known to fit within the limits.
    fn add_missing_nodes<'a>(
        &mut self,
        other: &'a Self,
        repeated_moves: RepeatedMoves,
        added_nodes: &mut Vec<(usize, usize)>,
    ) -> Result<Vec<(usize, &'a TreeNode)>, Limit> {
        let mut matches = vec![(ROOT, &other.nodes[ROOT])];
        let mut stack = matches.clone();
        while let Some((parent, source_parent)) = stack.pop() {
            let targets =
                self.match_children(&self.nodes[parent].children, other, &source_parent.children);
            let stack_length = stack.len();
            for (&source, mut target) in source_parent.children.iter().zip(targets) {
                let source = &other.nodes[source];
                if target.is_none() && repeated_moves == RepeatedMoves::Unify {
                    let mut children = self.nodes[parent].children.iter().copied();
                    target = children.find(|&child| self.nodes[child].played() == source.played());
                }
                let index = target.map_or_else(|| self.copy_node(parent, source), Ok)?;
                match target {
                    Some(_) => matches.push((index, source)),
                    None => added_nodes.push((parent, index)),
                }
                check_depth(self.nodes[index].depth + source.annotation_depth())?;
                stack.push((index, source));
            }
            // Of two lines that are unified, the first continues the line.
            stack[stack_length..].reverse();
        }
        let mut added_length = 0;
        matches.retain(|&(index, source)| {
            let missing = self.find_missing_annotations(index, source);
            added_length += sum_lengths(&missing[0]) + sum_lengths(&missing[1]);
            missing.iter().any(|list| !list.is_empty())
        });
        self.check_length(added_length, 0)?;
        Ok(matches)
    }

    /// Appends a copy of `source`, without its children, to the node at `parent`.
    fn copy_node(&mut self, parent: usize, source: &TreeNode) -> Result<usize, Limit> {
        self.check_length(source.length(), 0)?;
        let mv = source.played().expect("a child has a move");
        let index = self.push_child(parent, mv, self.next_child_depth(parent));
        self.nodes[index].starting_annotations.clone_from(&source.starting_annotations);
        self.nodes[index].annotations.clone_from(&source.annotations);
        self.length += source.length() - TreeNode::MOVE_LENGTH;
        Ok(index)
    }

    /// Returns the member of `children` that has the move of each of `other_children`. Siblings can
    /// repeat a move, as in `e4 (e4 e5)`; the repeats are matched in order.
    fn match_children(
        &self,
        children: &[usize],
        other: &Self,
        other_children: &[usize],
    ) -> Vec<Option<usize>> {
        // Fast path for a line without variations.
        if let [other_child] = *other_children {
            let is_match =
                |&child: &usize| self.nodes[child].played() == other.nodes[other_child].played();
            return vec![children.iter().copied().find(is_match)];
        }
        let mut candidates: HashMap<_, Vec<usize>> = HashMap::new();
        for &child in children.iter().rev() {
            candidates.entry(self.nodes[child].played()).or_default().push(child);
        }
        let find_match = |&child: &usize| {
            let stack = candidates.get_mut(&other.nodes[child].played())?;
            if stack.len() > 1 { stack.pop() } else { stack.first().copied() }
        };
        other_children.iter().map(find_match).collect()
    }

    fn add_missing_annotations(&mut self, index: usize, source: &TreeNode) {
        let missing = self.find_missing_annotations(index, source);
        let node = &mut self.nodes[index];
        let keys = self.annotation_index.get_keys(index, node);
        let lists = [&mut node.starting_annotations, &mut node.annotations];
        for ((list, keys), missing) in lists.into_iter().zip(keys).zip(missing) {
            self.length += sum_lengths(&missing);
            keys.extend(missing.iter().map(build_key));
            for annotation in missing {
                match annotation {
                    NodeAnnotation::MovelessVariation(_) => list.push(annotation),
                    _ => insert_annotation(list, annotation),
                }
            }
        }
    }

    /// Returns the starting annotations and the annotations that `source` has and the node at
    /// `index` lacks, without the variation slots.
    fn find_missing_annotations(
        &mut self,
        index: usize,
        source: &TreeNode,
    ) -> [Vec<NodeAnnotation>; 2] {
        let Self { nodes, annotation_index, .. } = self;
        let mut contains = |index: usize, list_index: usize, key: &NodeAnnotation| {
            annotation_index.get_keys(index, &nodes[index])[list_index].contains(key)
        };
        let parent = nodes[index].edge.map(|(parent, _)| parent);
        let continued_parent = parent.filter(|&parent| nodes[parent].children[0] == index);
        let mut missing = [Vec::new(), Vec::new()];
        for item in &source.starting_annotations {
            // The starting comments of a first child parse back as its parent's, and its starting
            // glyphs as its own.
            let owner = continued_parent.map(|parent| if item.is_glyph() { index } else { parent });
            let key = build_key(item);
            if !contains(index, 0, &key) && !owner.is_some_and(|owner| contains(owner, 1, &key)) {
                missing[0].push(item.clone());
            }
        }
        for item in &source.annotations {
            if *item != NodeAnnotation::VariationSlot && !contains(index, 1, &build_key(item)) {
                missing[1].push(item.clone());
            }
        }
        missing
    }
}

/// Returns a value that is equal for annotations that differ at most in the delimiters of a
/// comment and in its whitespace, because other programs rewrap comments.
fn build_key(annotation: &NodeAnnotation) -> NodeAnnotation {
    if let NodeAnnotation::MovelessVariation(annotations) = annotation {
        return NodeAnnotation::MovelessVariation(annotations.iter().map(build_key).collect());
    }
    let Some(text) = annotation.comment_text() else { return annotation.clone() };
    NodeAnnotation::Comment(Vec::from_iter(text.split_ascii_whitespace()).join(" ").into())
}
