//! The tree of partial reconstructions that the search has built, with their costs.

use super::cell::Cell;
use super::features::RecentMoves;
use super::model::MoveCosts;
use crate::chess::{Move, Position};

/// The work of creating a node and of scoring its moves, where replaying one ply is 1.
const NODE_WORK: usize = 40;
const SCORING_WORK: usize = 100;

/// How a step uses its cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operation {
    /// The cell holds the move.
    Read,
    /// The move belongs in this cell, and is written in the cell at index `source`.
    Swap { source: usize },
    /// The move is not written, and comes before the cell.
    Insert,
    /// The cell holds no move.
    Delete,
    /// The cell repeats an earlier one.
    DeleteRepeat,
}

/// One transition of the search.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Step {
    pub cell_index: usize,
    pub operation: Operation,
    /// `None` for a deletion.
    pub mv: Option<Move>,
    /// The cost of the operation itself, apart from that of the move and its spelling.
    pub penalty: f32,
}

impl Step {
    pub fn read(cell_index: usize, mv: Move) -> Self {
        Self { cell_index, operation: Operation::Read, mv: Some(mv), penalty: 0.0 }
    }

    pub fn insert(cell_index: usize, mv: Move, penalty: f32) -> Self {
        Self { cell_index, operation: Operation::Insert, mv: Some(mv), penalty }
    }

    pub fn delete(cell_index: usize, operation: Operation, penalty: f32) -> Self {
        Self { cell_index, operation, mv: None, penalty }
    }

    /// Returns the index of the cell in which the move is written, if any.
    #[inline]
    pub fn source_index(self) -> Option<usize> {
        match self.operation {
            Operation::Read => Some(self.cell_index),
            Operation::Swap { source } => Some(source),
            Operation::Insert | Operation::Delete | Operation::DeleteRepeat => None,
        }
    }

    /// Returns the index of the first cell that is not consumed after this step.
    pub fn next_cell_index(self) -> usize {
        self.cell_index + usize::from(self.operation != Operation::Insert)
    }
}

/// An index into [`Lattice::nodes`].
pub type NodeId = usize;

/// The node before the first step.
pub const ROOT: NodeId = 0;

/// The state after a sequence of steps.
pub struct Node {
    pub parent: NodeId,
    /// The step from `parent`. That of the root is a placeholder.
    pub step: Step,
    pub position: Position,
    pub recent_moves: RecentMoves,
    /// The cost of all steps so far, in nats, plus a constant that is the same for every node.
    pub cost: f32,
    /// The cost of the text for the move of `step`.
    pub text_cost: f32,
    /// Whether `step` passes over a literal move that is legal.
    pub overrides_literal: bool,
    pub has_false_marker: bool,
    move_costs: Option<MoveCosts>,
    last_child: Option<NodeId>,
}

pub struct Lattice<'a> {
    pub cells: &'a [Cell],
    pub nodes: Vec<Node>,
    /// A deterministic measure of the time and memory used so far.
    pub work: usize,
    /// The nodes before this one form a chain whose moves are not scored yet. Costs matter only
    /// relative to each other, so the chain is scored backwards, as far as an edit needs it.
    first_scored_node: NodeId,
}

impl<'a> Lattice<'a> {
    pub fn new(cells: &'a [Cell], start: Position) -> Self {
        let mut nodes = Vec::with_capacity(256);
        nodes.push(Node {
            parent: ROOT,
            step: Step::delete(0, Operation::Insert, 0.0),
            position: start,
            recent_moves: [None; 2],
            cost: 0.0,
            text_cost: 0.0,
            overrides_literal: false,
            has_false_marker: false,
            move_costs: None,
            last_child: None,
        });
        Self { cells, nodes, work: 0, first_scored_node: ROOT }
    }

    /// Returns the costs of the legal moves after `id`, which are computed once.
    pub fn move_costs(&mut self, id: NodeId) -> &MoveCosts {
        let node = &mut self.nodes[id];
        node.move_costs.get_or_insert_with(|| {
            self.work += SCORING_WORK;
            MoveCosts::new(&node.position, node.recent_moves)
        })
    }

    /// Reads the leading cells as written while the cost of each text is at most `tolerance`, and
    /// returns the last node. It must be the first call on the lattice.
    pub fn read_prefix(&mut self, tolerance: f32) -> NodeId {
        for (index, cell) in self.cells.iter().enumerate() {
            let literal = cell.literal_move(&self.nodes[index].position);
            let Some(mv) = literal.filter(|_| !cell.is_optional && cell.is_unambiguous()) else {
                break;
            };
            let node = self.push_node(index, Step::read(index, mv), 0.0);
            if self.nodes[node].text_cost > tolerance {
                self.nodes[index].last_child = None;
                break;
            }
            self.first_scored_node = node;
        }
        self.first_scored_node
    }

    /// Returns the node after `step`, whose move must be legal after `parent`.
    pub fn extend(&mut self, parent: NodeId, step: Step) -> NodeId {
        while parent < self.first_scored_node {
            let Node { step, cost, text_cost, .. } = self.nodes[self.first_scored_node];
            self.first_scored_node -= 1;
            let move_cost = self.move_cost(self.first_scored_node, step);
            self.nodes[self.first_scored_node].cost = cost - text_cost - move_cost;
        }
        if let Some(child) = self.nodes[parent].last_child
            && self.nodes[child].step == step
        {
            return child;
        }
        let move_cost = self.move_cost(parent, step);
        self.push_node(parent, step, move_cost)
    }

    fn move_cost(&mut self, parent: NodeId, step: Step) -> f32 {
        step.mv.map_or(0.0, |mv| self.move_costs(parent).get(mv))
    }

    fn push_node(&mut self, parent: NodeId, step: Step, move_cost: f32) -> NodeId {
        let before = &self.nodes[parent];
        let mut node = Node {
            parent,
            step,
            cost: before.cost + step.penalty + move_cost,
            text_cost: 0.0,
            overrides_literal: false,
            has_false_marker: false,
            move_costs: None,
            last_child: None,
            ..*before
        };
        if let Some(mv) = step.mv {
            node.position.make_move(mv);
            node.recent_moves = [Some(mv), before.recent_moves[0]];
            if let Some(cell) = step.source_index().map(|index| &self.cells[index]) {
                node.text_cost = cell.cost(&before.position, mv, &node.position);
                node.cost += node.text_cost;
                node.overrides_literal =
                    cell.literal_move(&before.position).is_some_and(|literal| literal != mv);
                node.has_false_marker = cell.has_false_marker(mv, &node.position);
            }
        }
        self.work += NODE_WORK;
        self.nodes[parent].last_child = Some(self.nodes.len());
        self.nodes.push(node);
        self.nodes.len() - 1
    }

    /// Returns the nodes from the root to `id`, both included.
    pub fn trace_path(&self, id: NodeId) -> Vec<NodeId> {
        let parent = |&id: &NodeId| (id != ROOT).then(|| self.nodes[id].parent);
        let mut path: Vec<NodeId> = std::iter::successors(Some(id), parent).collect();
        path.reverse();
        path
    }

    /// Returns whether the step to the node `id` is at a ply that its cell allows.
    pub fn is_at_allowed_ply(&self, id: NodeId) -> bool {
        let Node { step, parent, .. } = self.nodes[id];
        step.operation == Operation::Insert
            || self.cells[step.cell_index].allows_ply(&self.nodes[parent].position)
    }

    /// Returns the moves of the steps that lead to each of `nodes`.
    pub fn list_moves(&self, nodes: &[NodeId]) -> Vec<Move> {
        nodes.iter().filter_map(|&id| self.nodes[id].step.mv).collect()
    }

    /// Plays the cells from `first_index` as written, and returns the index of the first that is
    /// illegal or has a false marker, or else the number of cells.
    pub fn find_replay_end(&mut self, mut position: Position, first_index: usize) -> usize {
        let plays = |cell: &&Cell| match cell.play_literal_move(&mut position) {
            Some(mv) => !cell.has_false_marker(mv, &position),
            None => cell.has_optional_token() || cell.constraint == Some(None),
        };
        let played_count = self.cells[first_index..].iter().take_while(plays).count();
        self.work += played_count + 1;
        first_index + played_count
    }
}

/// A node in the beam.
#[derive(Clone, Copy)]
pub struct Hypothesis {
    pub node: NodeId,
    pub cost: f32,
    /// The result of [`Lattice::find_replay_end`] for the cells after the node.
    pub replay_end: usize,
}

/// The estimated cost of the edit that a hypothesis needs if another replays further.
const SHORTER_REPLAY_COST: f32 = 5.0;
/// The further cost for each cell by which it falls short, and the most cells that count.
const SHORTFALL_COST: f32 = 0.2;
const MAX_SHORTFALL: usize = 15;

impl Hypothesis {
    /// Returns the cost with an estimate for the edits that are still to come.
    pub fn priority(self, max_replay_end: usize) -> f32 {
        match max_replay_end.saturating_sub(self.replay_end).min(MAX_SHORTFALL) {
            0 => self.cost,
            shortfall => self.cost + SHORTER_REPLAY_COST + SHORTFALL_COST * shortfall as f32,
        }
    }
}

/// Returns the greatest `replay_end` among `hypotheses`.
pub fn max_replay_end(hypotheses: &[Hypothesis]) -> usize {
    hypotheses.iter().map(|hypothesis| hypothesis.replay_end).max().unwrap_or(0)
}

/// Returns the lowest [`priority`](Hypothesis::priority) among `hypotheses`, or infinity.
pub fn min_priority(hypotheses: &[Hypothesis], max_replay_end: usize) -> f32 {
    hypotheses.iter().map(|next| next.priority(max_replay_end)).fold(f32::INFINITY, f32::min)
}
