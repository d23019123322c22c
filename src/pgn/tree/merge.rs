//! Merging one tree into another.

use std::collections::{HashMap, HashSet};

use super::arena::{GameTree, ROOT, check_depth};
use super::error::BuildError;
use super::node::{NodeAnnotation, TreeNode, insert_annotation, sum_lengths};
use crate::diagnostic::Limit;
use crate::pgn::game::comment_commands::strip_delimiters;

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
        let mut added_nodes = Vec::new();
        match self.add_missing_nodes(other, &mut added_nodes) {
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
        added_nodes: &mut Vec<(usize, usize)>,
    ) -> Result<Vec<(usize, &'a TreeNode)>, Limit> {
        let mut matches = vec![(ROOT, &other.nodes[ROOT])];
        let mut stack = matches.clone();
        while let Some((parent, source_parent)) = stack.pop() {
            let targets =
                self.match_children(&self.nodes[parent].children, other, &source_parent.children);
            for (&source, target) in source_parent.children.iter().zip(targets) {
                let source = &other.nodes[source];
                let index = target.map_or_else(|| self.copy_node(parent, source), Ok)?;
                match target {
                    Some(_) => matches.push((index, source)),
                    None => added_nodes.push((parent, index)),
                }
                check_depth(self.nodes[index].depth + source.annotation_depth())?;
                stack.push((index, source));
            }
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
        let lists = [&mut node.starting_annotations, &mut node.annotations];
        for (list, missing) in lists.into_iter().zip(missing) {
            self.length += sum_lengths(&missing);
            for annotation in missing {
                match annotation {
                    NodeAnnotation::MovelessVariation(_) => list.push(annotation),
                    _ => insert_annotation(list, annotation),
                }
            }
        }
    }

    /// Returns the starting annotations and the annotations that `source` has and the node at
    /// `index` lacks.
    fn find_missing_annotations(
        &self,
        index: usize,
        source: &TreeNode,
    ) -> [Vec<NodeAnnotation>; 2] {
        let target = &self.nodes[index];
        // The starting comments of a first child parse back as its parent's, and its starting
        // glyphs as its own.
        let parent = target.edge.map(|(parent, _)| &self.nodes[parent]);
        let (parent_annotations, own_annotations): (&[_], &[_]) = match parent {
            Some(parent) if parent.children[0] == index => {
                (&parent.annotations, &target.annotations)
            }
            _ => (&[], &[]),
        };
        let mut starting_annotations = (target.starting_annotations.iter())
            .chain(parent_annotations.iter().filter(|item| item.is_comment()))
            .chain(own_annotations.iter().filter(|item| item.is_glyph()));
        [
            subtract_annotations(&source.starting_annotations, &mut starting_annotations),
            subtract_annotations(&source.annotations, &mut target.annotations.iter()),
        ]
    }
}

/// Returns the annotations of `source` that are not in `existing`, without the variation slots.
fn subtract_annotations<'a>(
    source: &'a [NodeAnnotation],
    existing: &mut dyn Iterator<Item = &'a NodeAnnotation>,
) -> Vec<NodeAnnotation> {
    /// Comments are compared by their words, because other programs rewrap them.
    fn build_key(annotation: &NodeAnnotation) -> Result<Vec<&str>, &NodeAnnotation> {
        annotation
            .comment_text()
            .map(|text| text.split_ascii_whitespace().collect())
            .ok_or(annotation)
    }
    if source.is_empty() {
        return Vec::new();
    }
    // An opening move collects the comments of many games, so only likely matches get a key.
    let mut checksums: Vec<u64> = source.iter().map(compute_checksum).collect();
    checksums.sort_unstable();
    let may_match =
        |item: &&NodeAnnotation| checksums.binary_search(&compute_checksum(item)).is_ok();
    let existing_keys: HashSet<_> = existing.filter(may_match).map(build_key).collect();
    let is_missing = |item: &&NodeAnnotation| {
        **item != NodeAnnotation::VariationSlot && !existing_keys.contains(&build_key(item))
    };
    source.iter().filter(is_missing).cloned().collect()
}

/// Returns a number that is equal for annotations that differ at most in whitespace.
fn compute_checksum(annotation: &NodeAnnotation) -> u64 {
    let NodeAnnotation::Comment(token) = annotation else { return 0 };
    let bytes =
        strip_delimiters(token.as_bytes()).iter().filter(|byte| !byte.is_ascii_whitespace());
    bytes.fold(0, |checksum: u64, &byte| checksum.rotate_left(5) ^ u64::from(byte))
}
