//! Alignment of the two players' sheets of one game.

use super::cell::Cell;

/// The cost of a cell that has no counterpart, on the scale of [`mismatch_cost`].
const GAP_COST: u32 = 5;
const MAX_MISMATCH_COST: u32 = 6;
/// The excess of differing plies at the end of two sheets from which they are different games.
const MIN_DIVERGENCE_SCORE: isize = 3;
/// The number of differing plies that one equal ply outweighs.
const EQUAL_PLY_WEIGHT: isize = 2;

/// Two cells for the same ply, one from each sheet. A sheet that skips the ply has `None`.
pub type CellPair<'a> = (Option<&'a Cell>, Option<&'a Cell>);

/// Returns the cheapest alignment of the cells of two sheets (Needleman-Wunsch).
pub fn align_cells<'a>(own: &'a [Cell], other: &'a [Cell]) -> Vec<CellPair<'a>> {
    // `costs[own_index * width + other_index]` aligns the cells from those two indexes on.
    let width = other.len() + 1;
    let mut costs = vec![0; (own.len() + 1) * width];
    let pair_cost = |costs: &[u32], own_index: usize, other_index: usize| {
        mismatch_cost(&own[own_index], &other[other_index])
            + costs[(own_index + 1) * width + other_index + 1]
    };
    for own_index in (0..=own.len()).rev() {
        for other_index in (0..=other.len()).rev() {
            let index = own_index * width + other_index;
            costs[index] = if own_index == own.len() || other_index == other.len() {
                // One player often stops writing before the other, so trailing gaps are cheap.
                (own.len() - own_index + other.len() - other_index) as u32 * GAP_COST / 2
            } else {
                let gap_cost = GAP_COST + costs[index + 1].min(costs[index + width]);
                gap_cost.min(pair_cost(&costs, own_index, other_index))
            };
        }
    }

    let mut pairs = Vec::new();
    let (mut own_index, mut other_index) = (0, 0);
    while own_index < own.len() || other_index < other.len() {
        let index = own_index * width + other_index;
        let pair = match (own.get(own_index), other.get(other_index)) {
            (Some(first), Some(second))
                if costs[index] == pair_cost(&costs, own_index, other_index) =>
            {
                (Some(first), Some(second))
            }
            (Some(first), Some(_)) if costs[index + width] <= costs[index + 1] => {
                (Some(first), None)
            }
            (Some(_), Some(second)) => (None, Some(second)),
            trailing => trailing,
        };
        own_index += usize::from(pair.0.is_some());
        other_index += usize::from(pair.1.is_some());
        pairs.push(pair);
    }
    pairs
}

/// Returns the share of the legible cells of the shorter sheet that have a similar counterpart.
pub fn measure_similarity(pairs: &[CellPair<'_>]) -> f32 {
    let is_legible =
        |cell: Option<&Cell>| cell.is_some_and(|cell| cell.spellings().next().is_some());
    let own_count = pairs.iter().filter(|pair| is_legible(pair.0)).count();
    let other_count = pairs.iter().filter(|pair| is_legible(pair.1)).count();
    count_similar_pairs(pairs) as f32 / own_count.min(other_count).max(1) as f32
}

/// Returns the number of `pairs` whose two cells are written alike or nearly so.
pub fn count_similar_pairs(pairs: &[CellPair<'_>]) -> usize {
    let costs = pairs.iter().filter_map(|&(own, other)| Some(mismatch_cost(own?, other?)));
    costs.filter(|&cost| cost < MAX_MISMATCH_COST / 2).count()
}

/// Returns the index of the pair from which the sheets have different moves until one of them
/// ends. Two games of one opening do; two sheets of one game agree again after an error.
pub fn find_divergence(pairs: &[CellPair<'_>]) -> Option<usize> {
    let own_end = pairs.iter().rposition(|pair| pair.0.is_some())?;
    let end = own_end.min(pairs.iter().rposition(|pair| pair.1.is_some())?);
    let (mut score, mut max_score, mut divergence) = (0, MIN_DIVERGENCE_SCORE - 1, None);
    let is_equal = |index: usize| match pairs.get(index) {
        Some((Some(own), Some(other))) => {
            let spellings = own.spellings().next().zip(other.spellings().next());
            spellings.is_some_and(|(own, other)| own.symbols == other.symbols)
        }
        _ => false,
    };
    let is_valid = |cell: &Cell| cell.spellings().any(|spelling| spelling.syntax.is_some());
    for (index, pair) in pairs[..=end].iter().enumerate().rev() {
        score += match is_equal(index) {
            true if is_equal(index.wrapping_sub(1)) || is_equal(index + 1) => -EQUAL_PLY_WEIGHT,
            // The alignment finds single equal plies in unrelated games too.
            true => 0,
            false => isize::from(pair.0.is_none_or(is_valid) && pair.1.is_none_or(is_valid)),
        };
        if score > max_score {
            (max_score, divergence) = (score, Some(index));
        }
    }
    divergence
}

/// Returns a cost that grows with the share of characters that two cells do not have in common.
fn mismatch_cost(first: &Cell, second: &Cell) -> u32 {
    let (Some(first), Some(second)) = (first.spellings().next(), second.spellings().next()) else {
        return MAX_MISMATCH_COST / 2;
    };
    let (first, second) = (&first.symbols, &second.symbols);
    let shared_count = first.iter().filter(|symbol| second.contains(symbol)).count();
    let length = first.len().max(second.len()).max(1);
    MAX_MISMATCH_COST * (length - shared_count) as u32 / length as u32
}
