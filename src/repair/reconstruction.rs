//! Complete games with their edits, and the confidence in each.

use super::channel::UNRELATED_COST;
use super::edit::{Edit, EditKind, list_edits};
use super::lattice::{Lattice, Step};
use super::search::Path;
use crate::chess::Move;

/// The divisor of each cost. Above 1, it allows for the errors of the two models.
const TEMPERATURE: f32 = 1.3;
/// The probability of the games that the search did not keep, relative to the best: the minimum,
/// and the addition for each nearby edit whose move the text does not support.
const MIN_UNSEEN_WEIGHT: f32 = 0.005;
const UNSEEN_WEIGHT_PER_GUESS: f32 = 0.15;
/// The distance in plies within which edits lower each other's confidence.
const NEIGHBOURHOOD_RADIUS: usize = 6;
const MAX_ALTERNATIVE_COUNT: usize = 5;

/// A legal game that a sheet may stand for.
///
/// ```
/// use stamma::{Options, pgn};
///
/// let game = &pgn::parse("1. e4 d5 2. ed QxP 3. Nc3 Qa5 *").value[0];
/// let best = &game.scoresheet(Options::new()).unwrap().reconstruct()[0];
/// assert_eq!((best.moves().len(), best.edits().len()), (6, 2));
/// ```
#[derive(Clone, Debug)]
pub struct Reconstruction {
    moves: Vec<Move>,
    pub(super) edits: Vec<Edit>,
    probability: f32,
    pub(super) steps: Vec<Step>,
}

impl Reconstruction {
    /// Returns the moves of the main line.
    pub fn moves(&self) -> &[Move] {
        &self.moves
    }

    /// Returns the changes to the sheet, in the order of the game.
    pub fn edits(&self) -> &[Edit] {
        &self.edits
    }

    /// Returns the share of probability that this game has among those that the search found.
    pub fn probability(&self) -> f32 {
        self.probability
    }
}

/// Returns the first `count` of `paths`, which are sorted by cost, as reconstructions.
pub fn build_reconstructions(
    lattice: &Lattice<'_>,
    paths: &[Path],
    count: usize,
) -> Vec<Reconstruction> {
    let (mut weighted_edits, mut total_weight) = (Vec::with_capacity(paths.len()), 0.0);
    for path in paths {
        let weight = ((paths[0].cost - path.cost) / TEMPERATURE).exp();
        total_weight += weight;
        weighted_edits.push((weight, list_edits(lattice, &path.nodes)));
    }
    let mut reconstructions = Vec::new();
    for (path, (weight, edits)) in paths[..count.min(paths.len())].iter().zip(&weighted_edits) {
        let steps: Vec<Step> = path.nodes.iter().map(|&id| lattice.nodes[id].step).collect();
        reconstructions.push(Reconstruction {
            moves: lattice.list_moves(&path.nodes),
            edits: edits.iter().map(|edit| rate_edit(edit, edits, &weighted_edits)).collect(),
            probability: weight / total_weight,
            steps,
        });
    }
    reconstructions
}

/// Returns `edit`, which is one of the `edits` of a path, with its confidence and alternatives.
///
/// A path that lacks the edit votes for its own nearest edit instead, or for none. Each choice has
/// the weight of its best path, so that uncertainty elsewhere does not change the confidence here.
fn rate_edit(edit: &Edit, edits: &[Edit], paths: &[(f32, Vec<Edit>)]) -> Edit {
    let contains =
        |edits: &[Edit], edit: &Edit| edits.iter().any(|other| other.is_same_change(edit));
    let measure_distance = |other: &&Edit| {
        let is_other_side = other.position.turn != edit.position.turn;
        2 * other.step_index.abs_diff(edit.step_index) + 5 * usize::from(is_other_side)
    };
    let (mut own_weight, mut no_edit_weight, mut alternatives) = (0.0_f32, 0.0_f32, Vec::new());
    for &(weight, ref path_edits) in paths {
        let competing_edits = path_edits.iter().filter(|&other| !contains(edits, other));
        if contains(path_edits, edit) {
            own_weight = own_weight.max(weight);
        } else if let Some(competitor) = competing_edits.min_by_key(measure_distance) {
            if !contains(&alternatives, competitor) {
                alternatives.push(Edit { confidence: weight, ..competitor.clone() });
            }
        } else {
            no_edit_weight = no_edit_weight.max(weight);
        }
    }
    let competing_weight: f32 = alternatives.iter().map(|competitor| competitor.confidence).sum();
    let total_weight =
        own_weight + competing_weight + no_edit_weight + estimate_unseen_weight(edit, edits);
    alternatives.truncate(MAX_ALTERNATIVE_COUNT);
    alternatives.iter_mut().for_each(|competitor| competitor.confidence /= total_weight);
    let confidence = if edit.is_confirmed { 1.0 } else { own_weight / total_weight };
    Edit { confidence, alternatives, ..edit.clone() }
}

/// Returns the weight of the games without `edit` that the search has missed. It misses most where
/// several of `edits` are close together and have little support in the text.
fn estimate_unseen_weight(edit: &Edit, edits: &[Edit]) -> f32 {
    let measure_guess = |other: &Edit| match other.kind {
        _ if other.is_confirmed => 0.0,
        EditKind::Miswritten => ((other.text_cost - UNRELATED_COST).min(0.0) / 2.0).exp(),
        EditKind::Extra => 1.0,
        // The search tries every move for a single omission.
        EditKind::Missing | EditKind::Lost if other.step_index != edit.step_index => 0.5,
        _ => 0.0,
    };
    let is_near =
        |other: &&Edit| other.step_index.abs_diff(edit.step_index) <= NEIGHBOURHOOD_RADIUS;
    MIN_UNSEEN_WEIGHT
        + UNSEEN_WEIGHT_PER_GUESS * edits.iter().filter(is_near).map(measure_guess).sum::<f32>()
}
