//! The beam search for the cheapest paths through the cells of a sheet.
//!
//! Layer `n` holds the hypotheses that have consumed `n` cells. A cell that is legal as written is
//! read that way. Edits are tried only where a cell fails, so correct moves are never blamed
//! without evidence.

use std::collections::HashSet;

use super::backtrack::{Backtracker, FailedCell, Limits, MAX_EDIT_LENGTH, MEAN_MOVE_COST};
use super::cell::Cell;
use super::lattice::{Hypothesis, Lattice, NodeId, Operation, Step, max_replay_end, min_priority};
use crate::chess::{Outcome, Position};

/// The cost of a text above which a cell has failed, for valid SAN and for any other token.
const SAN_TOLERANCE: f32 = 2.4;
pub const SHORTHAND_TOLERANCE: f32 = 5.2;
/// How much cheaper an edit must make the text of the failed cell.
const MIN_IMPROVEMENT: f32 = 1.0;
/// The cost of a final checkmate or stalemate that contradicts the result, and the gain if it agrees.
const WRONG_OUTCOME_COST: f32 = 6.0;
const MATCHING_OUTCOME_GAIN: f32 = 2.0;
/// Text whose best reading costs more than this allowance is no game, and the search stops early.
const MAX_INITIAL_COST: f32 = 50.0;
const MAX_COST_PER_CELL: f32 = 6.0;
const MAX_MERGED_PATH_COUNT: usize = 1000;

/// How thoroughly to search.
#[derive(Clone, Copy)]
pub struct SearchLimits {
    beam_width: usize,
    /// How many hypotheses of one layer may backtrack, and how far behind the best they may be.
    max_backtrack_count: usize,
    backtrack_margin: f32,
    limits: Limits,
    /// The bound on [`Lattice::work`].
    max_work: usize,
}

impl SearchLimits {
    /// For reconstructing a whole game.
    pub const FULL: Self = Self {
        beam_width: 48,
        max_backtrack_count: 2,
        backtrack_margin: 5.0,
        limits: Limits {
            margin: 9.0,
            max_scored_count: 48,
            max_pair_lookbehind: 40,
            max_insertion_shortfall: 6,
            is_exhaustive: true,
        },
        max_work: 20_000_000,
    };

    /// For the suggestions of one diagnostic.
    pub const DIAGNOSTIC: Self = Self {
        beam_width: 12,
        max_backtrack_count: 1,
        backtrack_margin: 0.0,
        limits: Limits {
            margin: 5.0,
            max_scored_count: 8,
            max_pair_lookbehind: 6,
            max_insertion_shortfall: 0,
            is_exhaustive: false,
        },
        max_work: 100_000,
    };

    /// For a diagnostic whose failure no small change to the failed token explains.
    pub const DIAGNOSTIC_EXHAUSTIVE: Self = Self {
        limits: Limits {
            margin: 9.0,
            max_pair_lookbehind: 16,
            is_exhaustive: true,
            ..Self::DIAGNOSTIC.limits
        },
        ..Self::DIAGNOSTIC
    };
}

/// A sequence of steps from the root.
pub struct Path {
    /// The nodes after each step.
    pub nodes: Vec<NodeId>,
    pub cost: f32,
}

pub struct Search<'a> {
    pub lattice: Lattice<'a>,
    effort: SearchLimits,
    layers: Vec<Vec<Hypothesis>>,
    /// Pairs of a node and a costlier one that reached the same state, and left the beam for that.
    merges: Vec<(NodeId, NodeId)>,
}

impl<'a> Search<'a> {
    pub fn new(cells: &'a [Cell], start: Position, effort: SearchLimits) -> Self {
        let mut search = Self {
            lattice: Lattice::new(cells, start),
            effort,
            layers: vec![Vec::new(); cells.len() + 1],
            merges: Vec::new(),
        };
        let node = search.lattice.read_prefix(SAN_TOLERANCE);
        search.add_hypothesis(node, None);
        search
    }

    /// Returns the cheapest paths through all cells, best first, or none if the search runs out of
    /// hypotheses or exceeds its bound.
    pub fn decode_all(&mut self, outcome: Outcome) -> Vec<Path> {
        let cell_count = self.lattice.cells.len();
        for index in 0..cell_count {
            let max_cost = MAX_INITIAL_COST + MAX_COST_PER_CELL * index as f32;
            let lowest_cost = self.layers[index].iter().map(|next| next.cost).reduce(f32::min);
            if self.lattice.work > self.effort.max_work || lowest_cost > Some(max_cost) {
                return Vec::new();
            }
            self.advance_layer(index, true);
        }
        let mut complete_hypotheses = self.take_layer(cell_count);
        if let Some(&best) = complete_hypotheses.first() {
            let backtracker =
                Backtracker::new(&mut self.lattice, best.node, None, self.effort.limits);
            complete_hypotheses.extend(backtracker.find_alternatives(best));
        }
        self.collect_paths(complete_hypotheses, outcome)
    }

    /// Returns the cheapest paths that get past the cell at `failed_index`, best first. They end
    /// when only one is left, or at most `horizon` cells later.
    pub fn decode_past(
        &mut self,
        failed_index: usize,
        horizon: usize,
        outcome: Outcome,
    ) -> Vec<Path> {
        let mut index = 0;
        while index < self.lattice.cells.len().min(failed_index + horizon) {
            let is_exhausted = self.lattice.work > self.effort.max_work;
            let is_decided = || self.layers[index..].iter().map(Vec::len).sum::<usize>() < 2;
            if index > failed_index
                && !self.layers[index].is_empty()
                && (is_exhausted || is_decided())
            {
                break;
            }
            self.advance_layer(
                index,
                index == failed_index || index > failed_index && !is_exhausted,
            );
            index += 1;
        }
        let complete_hypotheses = self.take_layer(index);
        self.collect_paths(complete_hypotheses, outcome)
    }

    /// Adds `node` to its layer. `replay_end` is computed if it is `None`.
    fn add_hypothesis(&mut self, node: NodeId, replay_end: Option<usize>) {
        let state = &self.lattice.nodes[node];
        let (position, cost, index) = (state.position, state.cost, state.step.next_cell_index());
        let replay_end =
            replay_end.unwrap_or_else(|| self.lattice.find_replay_end(position, index));
        self.layers[index].push(Hypothesis { node, cost, replay_end });
    }

    /// Removes the layer at `index`, and returns its best distinct hypotheses in order.
    fn take_layer(&mut self, index: usize) -> Vec<Hypothesis> {
        let mut layer = std::mem::take(&mut self.layers[index]);
        let (best_priority, max_end) = self.find_best_priority(&layer, index);
        layer.sort_by(|first, second| first.priority(max_end).total_cmp(&second.priority(max_end)));
        let threshold = best_priority + self.effort.limits.margin;
        let mut beam: Vec<Hypothesis> = Vec::new();
        for hypothesis in layer.into_iter().take_while(|next| next.priority(max_end) <= threshold) {
            let position = &self.lattice.nodes[hypothesis.node].position;
            let is_same = |kept: &&Hypothesis| {
                is_same_state(&self.lattice.nodes[kept.node].position, position)
            };
            match beam.iter().find(is_same) {
                Some(kept) => self.merges.push((kept.node, hypothesis.node)),
                None if beam.len() == self.effort.beam_width => break,
                None => beam.push(hypothesis),
            }
        }
        beam
    }

    /// Returns the best priority and the greatest replay end among `layer`, which is at `index`,
    /// and the hypotheses that a swap or deletion has already taken past it.
    fn find_best_priority(&self, layer: &[Hypothesis], index: usize) -> (f32, usize) {
        let later_layers = || self.layers[index + 1..].iter().take(MAX_EDIT_LENGTH);
        let max_end = later_layers()
            .map(|later| max_replay_end(later))
            .fold(max_replay_end(layer), usize::max);
        let mut best_priority = min_priority(layer, max_end);
        for (distance, later) in (1_u8..).zip(later_layers()) {
            let saved_cost = MEAN_MOVE_COST * f32::from(distance);
            best_priority = best_priority.min(min_priority(later, max_end) - saved_cost);
        }
        (best_priority, max_end)
    }

    /// Moves the hypotheses of the layer at `index` past the cell at `index`.
    fn advance_layer(&mut self, index: usize, may_backtrack: bool) {
        let (beam, cell) = (self.take_layer(index), &self.lattice.cells[index]);
        if beam.is_empty() {
            return;
        }
        let (best_priority, max_end) = self.find_best_priority(&beam, index);
        let text_costs: Vec<f32> = beam.iter().map(|&next| self.read_cell(next, index)).collect();

        let is_san = cell.spellings().all(|spelling| spelling.syntax.is_some());
        let tolerance = if is_san { SAN_TOLERANCE } else { SHORTHAND_TOLERANCE };
        let threshold = best_priority + self.effort.backtrack_margin;
        let failures = beam.iter().zip(text_costs).filter(|&(hypothesis, text_cost)| {
            may_backtrack && text_cost > tolerance && hypothesis.priority(max_end) <= threshold
        });
        for (hypothesis, text_cost) in failures.take(self.effort.max_backtrack_count) {
            let failed = FailedCell { index, max_text_cost: text_cost - MIN_IMPROVEMENT };
            let backtracker = Backtracker::new(
                &mut self.lattice,
                hypothesis.node,
                Some(failed),
                self.effort.limits,
            );
            for edited in backtracker.find_edits(&self.layers[index + 1]) {
                self.add_hypothesis(edited.node, Some(edited.replay_end));
            }
        }
    }

    /// Extends `hypothesis` by each plausible reading of the cell at `index`. Returns the lowest
    /// cost of the text among them, which is infinite if there is none.
    fn read_cell(&mut self, hypothesis: Hypothesis, index: usize) -> f32 {
        let (cell, parent) = (&self.lattice.cells[index], hypothesis.node);
        let position = self.lattice.nodes[parent].position;
        if cell.is_optional && cell.allows(None) {
            let skip = Step::delete(index, Operation::Delete, cell.deletion_cost);
            let node = self.lattice.extend(parent, skip);
            self.add_hypothesis(node, None);
        }
        let mut lowest_cost = if cell.constraint == Some(None) { 0.0 } else { f32::INFINITY };
        let literal = cell.literal_move(&position);
        if let Some(mv) = literal {
            let node = self.lattice.extend(parent, Step::read(index, mv));
            self.add_hypothesis(node, Some(hypothesis.replay_end).filter(|&end| end > index));
            lowest_cost = self.lattice.nodes[node].text_cost;
        }
        if cell.constraint.is_some() || lowest_cost <= SAN_TOLERANCE && cell.is_unambiguous() {
            return lowest_cost;
        }

        // Only a hypothesis that needs no further edit can rule a reading out before its replay.
        let competing_costs = self.layers[index + 1]
            .iter()
            .filter(|other| other.replay_end == self.lattice.cells.len());
        let threshold = competing_costs.map(|other| other.cost).fold(f32::INFINITY, f32::min)
            + self.effort.limits.margin;
        for (mv, move_cost) in self.lattice.move_costs(parent).as_slice().to_vec() {
            let text_cost = cell.cost(&position, mv, &position.after(mv));
            lowest_cost = lowest_cost.min(text_cost);
            if Some(mv) != literal && hypothesis.cost + move_cost + text_cost <= threshold {
                let node = self.lattice.extend(parent, Step::read(index, mv));
                self.add_hypothesis(node, None);
            }
        }
        lowest_cost
    }

    /// Returns the paths of `complete_hypotheses`, and of the nodes merged into the best of them, in order
    /// of cost and with no game twice.
    fn collect_paths(&self, complete_hypotheses: Vec<Hypothesis>, outcome: Outcome) -> Vec<Path> {
        let (nodes, max_end) = (&self.lattice.nodes, max_replay_end(&complete_hypotheses));
        let build_path = |hypothesis: Hypothesis| {
            let outcome_cost = match nodes[hypothesis.node].position.outcome() {
                Some(actual) if actual == outcome => -MATCHING_OUTCOME_GAIN,
                Some(_) if outcome != Outcome::Unknown => WRONG_OUTCOME_COST,
                _ => 0.0,
            };
            Path {
                nodes: self.lattice.trace_path(hypothesis.node).split_off(1),
                cost: hypothesis.priority(max_end) + outcome_cost,
            }
        };
        let by_cost = |first: &Path, second: &Path| first.cost.total_cmp(&second.cost);
        let mut paths: Vec<Path> = complete_hypotheses.into_iter().map(build_path).collect();
        let Some(best) = paths.iter().min_by(|first, second| by_cost(first, second)) else {
            return paths;
        };
        let splice = |&(kept, merged): &(NodeId, NodeId)| {
            // A node has a greater id than its parent, so every path is sorted.
            let index = best.nodes.binary_search(&kept).ok()?;
            Some(Path {
                nodes: [&self.lattice.trace_path(merged)[1..], &best.nodes[index + 1..]].concat(),
                cost: best.cost + nodes[merged].cost - nodes[kept].cost,
            })
        };
        let mut merged_paths =
            self.merges.iter().filter_map(splice).take(MAX_MERGED_PATH_COUNT).collect();
        paths.append(&mut merged_paths);
        paths.retain(|path| path.nodes.iter().all(|&id| self.lattice.is_at_allowed_ply(id)));
        paths.sort_by(by_cost);
        let mut games = HashSet::new();
        paths.retain(|path| games.insert(self.lattice.list_moves(&path.nodes)));
        paths
    }
}

/// Returns whether the same moves are legal in two positions, now and later.
fn is_same_state(first: &Position, second: &Position) -> bool {
    first.board.bitboards == second.board.bitboards
        && (first.turn, first.castling, first.en_passant)
            == (second.turn, second.castling, second.en_passant)
}
