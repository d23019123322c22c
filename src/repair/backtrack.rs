//! Edits to the earlier steps of a path, for when its next cell cannot be read.
//!
//! An error often leaves a move legal, and shows only many plies later. So each candidate edit is
//! first replayed up to the failure, which is cheap, and only the survivors are scored.

use super::cell::Cell;
use super::channel::Spelling;
use super::lattice::{Hypothesis, Lattice, NodeId, Operation, Step, max_replay_end, min_priority};
use crate::chess::{Bitboard, Move, Movement, Position};

const MISSING_PLY_COST: f32 = 6.5;
const MISSING_PAIR_COST: f32 = 7.5;
const EXTRA_PAIR_COST: f32 = 19.0;
const REPEAT_COST: f32 = 5.0;
/// The cost of exchanging two cells, by their distance: neighbours, or one side's two moves.
const SWAP_COSTS: [(usize, f32); 2] = [(1, 6.0), (2, 7.5)];
/// The mean cost of a move, for comparing paths that end at different cells.
pub const MEAN_MOVE_COST: f32 = 2.0;

/// The most cells that one edit consumes: a run of three repeated moves.
pub const MAX_EDIT_LENGTH: usize = 6;
/// How many steps before the failure a move may be replaced.
const MAX_LOOKBEHIND: usize = 200;
/// The same in a search that is not exhaustive, if replacing the failed move completes the line.
const BRIEF_LOOKBEHIND: usize = 24;
/// The same for an edit that changes the side to move, after which cells fail quickly.
const MAX_PARITY_LOOKBEHIND: usize = 6;
/// If a simpler edit replays this many cells, the costly search for a missing pair is cut short.
const EARLY_EXIT_REPLAY_LENGTH: usize = 8;

/// How many candidate edits one backtracking pass tries and keeps.
#[derive(Clone, Copy)]
pub struct Limits {
    /// How far above the best a priority may be, in nats.
    pub margin: f32,
    pub max_scored_count: usize,
    /// How many steps before the failure a pair of plies may be inserted.
    pub max_pair_lookbehind: usize,
    /// How many cells fewer than the best candidate an insertion may replay.
    pub max_insertion_shortfall: usize,
    /// Whether to try unlikely edits even when a likely one is convincing.
    pub is_exhaustive: bool,
}

/// The cell that the path cannot read.
#[derive(Clone, Copy)]
pub struct FailedCell {
    pub index: usize,
    /// An edit must bring the cost of the text below this.
    pub max_text_cost: f32,
}

/// An edit that has been replayed.
struct Candidate {
    /// The node after the edit, with the estimated cost of the whole path.
    estimate: Hypothesis,
    /// The index in the path of the first node whose step follows the edit.
    resume_index: usize,
}

pub struct Backtracker<'a, 'cells> {
    lattice: &'a mut Lattice<'cells>,
    path: Vec<NodeId>,
    /// `None` if the path is complete, and only its alternatives are needed.
    failed: Option<FailedCell>,
    limits: Limits,
    candidates: Vec<Candidate>,
    /// The greatest replay end among the candidates and their competing_hypotheses.
    max_replay_end: usize,
}

impl<'a, 'cells> Backtracker<'a, 'cells> {
    pub fn new(
        lattice: &'a mut Lattice<'cells>,
        last_node: NodeId,
        failed: Option<FailedCell>,
        limits: Limits,
    ) -> Self {
        Self {
            path: lattice.trace_path(last_node),
            lattice,
            failed,
            limits,
            candidates: Vec::new(),
            max_replay_end: 0,
        }
    }

    /// Returns edited paths that get past the failed cell, and can compete with `competing_hypotheses`, which
    /// have read that cell already.
    pub fn find_edits(mut self, competing_hypotheses: &[Hypothesis]) -> Vec<Hypothesis> {
        let (cells, last_index) = (self.lattice.cells, self.path.len() - 1);
        let failed_index = self.cell_index_after(last_index);
        // With nothing after the failed cell, only its markers can confirm an earlier edit.
        if failed_index + 1 == cells.len()
            && !cells[failed_index].spellings().any(Spelling::has_marker)
        {
            self.try_deletions(last_index);
            return self.score_candidates(competing_hypotheses);
        }
        let lookbehind = |max_distance: usize| last_index.saturating_sub(max_distance)..=last_index;
        self.max_replay_end = max_replay_end(competing_hypotheses);
        let is_brief = self.max_replay_end == cells.len() && !self.limits.is_exhaustive;
        for index in lookbehind(if is_brief { BRIEF_LOOKBEHIND } else { MAX_LOOKBEHIND }) {
            self.try_replacements(index);
            self.try_swaps(index);
            self.try_deletions(index);
        }
        if is_brief && failed_index + EARLY_EXIT_REPLAY_LENGTH <= cells.len() {
            return self.score_candidates(competing_hypotheses);
        }
        lookbehind(MAX_PARITY_LOOKBEHIND).for_each(|index| self.try_insertions(index));
        let max_distance =
            match self.max_replay_end >= cells.len().min(failed_index + EARLY_EXIT_REPLAY_LENGTH) {
                true => self.limits.is_exhaustive.then_some(self.limits.max_pair_lookbehind / 4),
                false => Some(self.limits.max_pair_lookbehind),
            };
        if let Some(max_distance) = max_distance {
            lookbehind(max_distance).for_each(|index| self.try_pair_insertions(index));
        }
        self.score_candidates(competing_hypotheses)
    }

    /// Returns the paths that differ from this complete one in the move of one edited step.
    pub fn find_alternatives(mut self, complete: Hypothesis) -> Vec<Hypothesis> {
        let mut alternatives = Vec::new();
        for index in 0..self.path.len() - 1 {
            let node = &self.lattice.nodes[self.path[index + 1]];
            let before = &self.lattice.nodes[self.path[index]].position;
            let cell = node.step.source_index().map(|source| &self.lattice.cells[source]);
            let is_literal = cell.is_some_and(|cell| {
                cell.is_unambiguous() && cell.literal_move(before) == node.step.mv
            });
            if !is_literal || node.has_false_marker {
                self.try_replacements(index);
                alternatives.extend(self.score_candidates(&[complete]));
            }
        }
        alternatives
    }

    fn cell_index_after(&self, index: usize) -> usize {
        self.lattice.nodes[self.path[index]].step.next_cell_index()
    }

    fn position_at(&self, index: usize) -> Position {
        self.lattice.nodes[self.path[index]].position
    }

    /// Returns the `count` cells after the node at `index`, if the path reads each in order.
    fn cells_read_after(&self, index: usize, count: usize) -> Option<&'cells [Cell]> {
        let mut later_nodes = self.path[index + 1..].iter().take(count);
        let is_read =
            later_nodes.all(|&id| self.lattice.nodes[id].step.operation == Operation::Read);
        let first_index = self.cell_index_after(index);
        self.lattice.cells.get(first_index..first_index + count).filter(|_| is_read)
    }

    fn try_replacements(&mut self, index: usize) {
        let Some(&next) = self.path.get(index + 1) else { return };
        let (step, position) = (self.lattice.nodes[next].step, self.position_at(index));
        let cell = step.source_index().map(|source| &self.lattice.cells[source]);
        if step.mv.is_none() || cell.is_some_and(|cell| cell.constraint.is_some()) {
            return;
        }
        let spelling = cell.and_then(|cell| cell.spellings().next());
        let targets = spelling.filter(|_| !self.limits.is_exhaustive).map(|only| only.targets);
        let had_false_marker = self.lattice.nodes[next].has_false_marker;
        for mv in position.iter_legal_moves() {
            if targets.is_some_and(|targets| !targets.contains(mv.to())) || Some(mv) == step.mv {
                continue;
            }
            let after = position.after(mv);
            if had_false_marker || !cell.is_some_and(|cell| cell.has_false_marker(mv, &after)) {
                self.try_edit(index, &[Step { mv: Some(mv), ..step }], after, index + 2);
            }
        }
    }

    fn try_swaps(&mut self, index: usize) {
        let first_index = self.cell_index_after(index);
        for (distance, penalty) in SWAP_COSTS {
            let Some(cells) = self.cells_read_after(index, distance + 1) else { continue };
            let mut position = self.position_at(index);
            let read_mirrored = |offset: usize| {
                let mv = cells[distance - offset].spellings().next()?.resolve(&position)?;
                position.make_move(mv);
                let (cell_index, source) = (first_index + offset, first_index + distance - offset);
                let step = match source == cell_index {
                    true => Step::read(cell_index, mv),
                    false => Step {
                        cell_index,
                        operation: Operation::Swap { source },
                        mv: Some(mv),
                        penalty: penalty / 2.0,
                    },
                };
                cells[offset].allows(Some(mv)).then_some(step)
            };
            if let Some(steps) = (0..=distance).map(read_mirrored).collect::<Option<Vec<_>>>() {
                self.try_edit(index, &steps, position, index + distance + 2);
            }
        }
    }

    fn try_deletions(&mut self, index: usize) {
        let (all_cells, first_index) = (self.lattice.cells, self.cell_index_after(index));
        for count in 1..=MAX_EDIT_LENGTH {
            let Some(cells) = self.cells_read_after(index, count) else { return };
            if !cells[count - 1].allows(None) {
                return;
            }
            let earlier =
                first_index.checked_sub(count).map(|start| &all_cells[start..first_index]);
            let is_repeat = earlier.is_some_and(|earlier| {
                earlier.iter().zip(cells).all(|(first, second)| first.is_repeated_by(second))
            });
            let separate_cost = cells.iter().map(|cell| cell.deletion_cost).sum::<f32>();
            let (operation, penalty) = match count {
                _ if is_repeat => (Operation::DeleteRepeat, REPEAT_COST),
                1 | 2 => (Operation::Delete, separate_cost.min(EXTRA_PAIR_COST)),
                _ => continue,
            };
            let steps: [Step; MAX_EDIT_LENGTH] = std::array::from_fn(|offset| {
                Step::delete(first_index + offset, operation, penalty / count as f32)
            });
            self.try_edit(index, &steps[..count], self.position_at(index), index + count + 1);
        }
    }

    fn try_insertions(&mut self, index: usize) {
        let (position, cell_index) = (self.position_at(index), self.cell_index_after(index));
        for mv in position.iter_legal_moves() {
            let step = Step::insert(cell_index, mv, MISSING_PLY_COST);
            self.try_edit(index, &[step], position.after(mv), index + 1);
        }
    }

    /// Of the thousand or so pairs, tries those in which one ply alone gets past the failure, and
    /// those in which the second ply recaptures or answers a check.
    fn try_pair_insertions(&mut self, index: usize) {
        let (position, cell_index) = (self.position_at(index), self.cell_index_after(index));
        let pass = |position: &Position| position.null_move().map(|null| position.after(null));
        let mut sufficient_replies = Vec::new();
        if let Some(passed) = pass(&position) {
            for reply in passed.iter_legal_moves() {
                let is_sufficient = self.replay_path(passed.after(reply), index + 1).is_some();
                sufficient_replies.extend(is_sufficient.then_some(reply));
            }
        }
        let is_near = index + 2 >= self.path.len() || position.is_check();
        for mv in position.iter_legal_moves() {
            let middle = position.after(mv);
            let is_sufficient = is_near
                || pass(&middle).is_none_or(|passed| self.replay_path(passed, index + 1).is_some());
            if !is_sufficient && !mv.is_capture() && sufficient_replies.is_empty() {
                continue;
            }
            for reply in middle.iter_legal_moves() {
                if is_sufficient || reply.to() == mv.to() || sufficient_replies.contains(&reply) {
                    let steps =
                        [mv, reply].map(|mv| Step::insert(cell_index, mv, MISSING_PAIR_COST / 2.0));
                    self.try_edit(index, &steps, middle.after(reply), index + 1);
                }
            }
        }
    }

    /// Keeps the edit that puts `steps`, leading to `after`, between the nodes at `index` and
    /// `resume_index`, if the rest of the path is legal after it.
    fn try_edit(&mut self, index: usize, steps: &[Step], after: Position, resume_index: usize) {
        let Some(end) = self.replay_path(after, resume_index) else { return };
        let last_index = self.path.len() - 1;
        // The number of cells after the end of the path that the edit itself consumes.
        let overrun = (resume_index - 1).saturating_sub(last_index);
        let next_index = self.cell_index_after(last_index) + overrun.max(self.failed.iter().len());
        let replay_end = self.lattice.find_replay_end(end, next_index);
        self.max_replay_end = self.max_replay_end.max(replay_end);
        // Insertions are too many to score them all.
        if steps[0].operation == Operation::Insert
            && replay_end + self.limits.max_insertion_shortfall < self.max_replay_end
        {
            return;
        }
        let node = steps.iter().fold(self.path[index], |id, &step| self.lattice.extend(id, step));
        let cost_at = |index: usize| self.lattice.nodes[self.path[index.min(last_index)]].cost;
        let rest_cost = cost_at(last_index) - cost_at(resume_index - 1)
            + MEAN_MOVE_COST * (self.failed.iter().len() as f32 - overrun as f32);
        let cost = self.lattice.nodes[node].cost + rest_cost;
        self.candidates
            .push(Candidate { estimate: Hypothesis { node, cost, replay_end }, resume_index });
    }

    /// Plays the steps from the node at `first_index`, then the failed cell. Returns the position
    /// after them, or `None` if one is illegal or makes a true marker false.
    fn replay_path(&mut self, mut position: Position, first_index: usize) -> Option<Position> {
        for index in first_index..self.path.len() {
            self.lattice.work += 1;
            self.replay_step(&mut position, index)?;
        }
        if let Some(failed) = self.failed.filter(|_| first_index <= self.path.len()) {
            position.make_move(self.read_failed_cell(&position, failed)?);
        }
        Some(position)
    }

    /// Plays the step of the node at `index` in a changed `position`, and returns it as played.
    #[inline]
    fn replay_step(&self, position: &mut Position, index: usize) -> Option<Step> {
        let node = &self.lattice.nodes[self.path[index]];
        let Some(old_move) = node.step.mv else { return Some(node.step) };
        let cell = node.step.source_index().map(|source| &self.lattice.cells[source]);
        let literal = cell.filter(|_| !node.overrides_literal);
        let mv = match literal.and_then(|cell| cell.play_literal_move(position)) {
            Some(mv) => mv,
            // A step that was exactly as written must stay so.
            None if node.text_cost == 0.0 && cell.is_some_and(Cell::is_unambiguous) => return None,
            None => find_same_move(position, old_move).inspect(|&mv| position.make_move(mv))?,
        };
        let has_false_marker = cell.is_some_and(|cell| cell.has_false_marker(mv, position));
        (node.has_false_marker || !has_false_marker).then_some(Step { mv: Some(mv), ..node.step })
    }

    /// Returns the cheapest reading of the failed cell, if it is cheap enough.
    fn read_failed_cell(&mut self, position: &Position, failed: FailedCell) -> Option<Move> {
        let cell = &self.lattice.cells[failed.index];
        let (mut best, mut best_cost) = (None, failed.max_text_cost);
        let mut consider = |mv: Move| {
            let cost = cell.cost(position, mv, &position.after(mv));
            if cost < best_cost {
                (best, best_cost) = (Some(mv), cost);
            }
            self.lattice.work += 8;
        };
        if cell.constraint.is_some() || cell.spellings().any(|spelling| spelling.syntax.is_some()) {
            consider(cell.literal_move(position)?);
        } else {
            let role = cell.spellings().find_map(Spelling::named_role);
            for mv in position.iter_legal_moves() {
                if role.is_none_or(|role| mv.role() == role) {
                    consider(mv);
                }
            }
        }
        best
    }

    /// Scores the whole path of each candidate that can compete with the others and with `competing_hypotheses`.
    fn score_candidates(&mut self, competing_hypotheses: &[Hypothesis]) -> Vec<Hypothesis> {
        let mut candidates = std::mem::take(&mut self.candidates);
        let mut estimates = competing_hypotheses.to_vec();
        estimates.extend(candidates.iter().map(|candidate| candidate.estimate));
        let max_end = max_replay_end(&estimates);
        let threshold = min_priority(&estimates, max_end) + self.limits.margin;
        candidates.retain(|candidate| candidate.estimate.priority(max_end) <= threshold);
        candidates.sort_by(|first, second| {
            first.estimate.priority(max_end).total_cmp(&second.estimate.priority(max_end))
        });
        candidates.truncate(self.limits.max_scored_count);
        let score = |candidate: &Candidate| {
            self.score_candidate(candidate, threshold - candidate.estimate.priority(max_end))
        };
        candidates.iter().filter_map(score).collect()
    }

    /// Returns `None` as soon as the path costs more than `slack` above its estimate.
    fn score_candidate(&mut self, candidate: &Candidate, slack: f32) -> Option<Hypothesis> {
        let (mut node, resume_index) = (candidate.estimate.node, candidate.resume_index);
        let excess = |lattice: &Lattice<'_>, node: NodeId, original: NodeId| {
            lattice.nodes[node].cost - lattice.nodes[original].cost
        };
        let edited_node = node;
        for index in resume_index..self.path.len() {
            let step = self.replay_step(&mut { self.lattice.nodes[node].position }, index)?;
            node = self.lattice.extend(node, step);
            let initial_excess = excess(self.lattice, edited_node, self.path[resume_index - 1]);
            if excess(self.lattice, node, self.path[index])
                > initial_excess + slack + MEAN_MOVE_COST
            {
                return None;
            }
        }
        if let Some(failed) = self.failed.filter(|_| resume_index <= self.path.len()) {
            let mv = self.read_failed_cell(&{ self.lattice.nodes[node].position }, failed)?;
            node = self.lattice.extend(node, Step::read(failed.index, mv));
        }
        Some(Hypothesis { node, cost: self.lattice.nodes[node].cost, ..candidate.estimate })
    }
}

/// Returns the legal move of the same role to the same square as `mv`, from the same square if
/// there are several.
fn find_same_move(position: &Position, mv: Move) -> Option<Move> {
    if mv.castling_side().is_some() || mv.is_null() {
        return position.is_legal(mv).then_some(mv);
    }
    let movement = Movement::new(mv.role(), mv.from().file() == mv.to().file());
    let moves = position.moves_to(movement, Bitboard::FULL, mv.to());
    let same = moves.min_by_key(|other| other.from() != mv.from())?;
    Some(mv.promotion().map_or(same, |role| same.with_promotion(role)))
}
