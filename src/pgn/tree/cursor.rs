//! Construction of a tree from moves and annotations in the order of PGN text.

use super::arena::{GameTree, ROOT};
use super::error::BuildError;
use super::node::NodeAnnotation;
use crate::chess::Move;

/// A tree, and the point in it at which the next move or annotation is appended.
#[derive(Clone, Debug)]
pub struct Cursor {
    pub tree: GameTree,
    /// The index of the node from which the next move is played.
    pub node: usize,
    /// The annotations of a variation that has no move yet, or `None` in any other line.
    starting_annotations: Option<Vec<NodeAnnotation>>,
    /// For each open variation, the index of the node that it is an alternative to.
    replaced_nodes: Vec<usize>,
}

impl Cursor {
    /// Creates a cursor at the root of `tree`, which must have no moves.
    pub fn new(tree: GameTree) -> Self {
        Self { tree, node: ROOT, starting_annotations: None, replaced_nodes: Vec::new() }
    }

    /// Returns the number of open variations.
    pub fn depth(&self) -> usize {
        self.replaced_nodes.len()
    }

    /// Appends `mv`, which must be legal. It gets a node of its own, even if a sibling repeats it.
    pub fn push_move(&mut self, mv: Move) {
        self.node = self.tree.push_child(self.node, mv, self.depth());
        if let Some(annotations) = self.starting_annotations.take() {
            self.tree.nodes[self.node].starting_annotations = annotations;
            self.annotate_replaced_node(NodeAnnotation::VariationSlot);
        }
    }

    /// Restores the state from before the last move of the current line, and returns that move.
    pub fn pop_move(&mut self) -> Option<Move> {
        let (parent, mv) = self.last_edge()?;
        let nodes = &mut self.tree.nodes;
        if let Some(&replaced) = self.replaced_nodes.last()
            && nodes[replaced].edge.is_some_and(|(other_parent, _)| other_parent == parent)
        {
            // The move starts the open variation, whose slot is the last annotation of `replaced`.
            nodes[replaced].annotations.pop();
            self.starting_annotations =
                Some(std::mem::take(&mut nodes[self.node].starting_annotations));
        }
        // The later siblings are the alternatives to the move.
        while let Some(child) = self.tree.nodes[parent].children.pop() {
            self.tree.free_subtree(child);
            if child == self.node {
                break;
            }
        }
        self.node = parent;
        Some(mv)
    }

    pub fn push_annotation(&mut self, annotation: NodeAnnotation) {
        self.tree.length += annotation.length();
        let node_annotations = &mut self.tree.nodes[self.node].annotations;
        self.starting_annotations.as_mut().unwrap_or(node_annotations).push(annotation);
    }

    pub fn start_variation(&mut self) -> Result<(), BuildError> {
        let (parent, _) = self.last_edge().ok_or(BuildError::NoMoveToReplace)?;
        self.replaced_nodes.push(std::mem::replace(&mut self.node, parent));
        self.starting_annotations = Some(Vec::new());
        Ok(())
    }

    pub fn end_variation(&mut self) -> Result<(), BuildError> {
        if let Some(annotations) = self.starting_annotations.take().filter(|list| !list.is_empty())
        {
            self.tree.length += NodeAnnotation::MovelessVariation(Vec::new()).length();
            self.annotate_replaced_node(NodeAnnotation::MovelessVariation(annotations));
        }
        self.node = self.replaced_nodes.pop().ok_or(BuildError::NoOpenVariation)?;
        Ok(())
    }

    /// Returns the last move of the current line, and the index of the node that it is played from.
    fn last_edge(&self) -> Option<(usize, Move)> {
        self.tree.nodes[self.node].edge.filter(|_| self.starting_annotations.is_none())
    }

    fn annotate_replaced_node(&mut self, annotation: NodeAnnotation) {
        if let Some(&index) = self.replaced_nodes.last() {
            self.tree.nodes[index].annotations.push(annotation);
        }
    }
}
