//! The counts of each position, move and tag value.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};

use super::counts::Counts;
use crate::chess::{Move, Position};
use crate::pgn::position_key::PositionKey;

/// The counts of the games that reach the root of an [`Explorer`](super::Explorer).
#[derive(Clone, Debug, Default)]
pub struct Statistics {
    total: Counts,
    /// The keys are boxed, so that the unused capacity of the table is small.
    pub(super) nodes: HashMap<Box<PositionKey>, Node>,
    groups: BTreeMap<Option<String>, Counts>,
    /// The number of games of each opening name, by ECO code.
    eco_names: BTreeMap<String, BTreeMap<String, u64>>,
}

/// The error for more than [`Statistics::MAX_POSITION_COUNT`] positions or tag values.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the games have more than {} positions or tag values", Statistics::MAX_POSITION_COUNT)]
#[non_exhaustive]
pub struct PositionLimitError;

#[derive(Clone, Debug, Default)]
pub(super) struct Node {
    pub moves: Vec<(Move, Counts)>,
    /// The number of games that have the position exactly at the explorer's depth.
    pub leaf_game_count: u64,
    /// Bit `n` is set if the position occurred with a pseudo-legal en-passant capture on file `n`,
    /// and bit [`Self::NO_EN_PASSANT_BIT`] if with none. Each has its own Polyglot key.
    pub en_passant_mask: u16,
    /// The number, from 1, of the last game of the chunk that added a move.
    last_game_number: u64,
}

impl Node {
    pub const NO_EN_PASSANT_BIT: usize = 8;

    fn add_move(&mut self, mv: Move, counts: Counts) {
        match self.moves.iter_mut().find(|entry| entry.0 == mv) {
            Some(entry) => entry.1 += counts,
            None => {
                // Most positions have one move.
                self.moves.reserve_exact(1);
                self.moves.push((mv, counts));
            }
        }
    }
}

impl Statistics {
    /// The most positions, and the most tag values, that [`merge`](Self::merge) accepts. That many
    /// positions take about 1.2 GB.
    pub const MAX_POSITION_COUNT: usize = 3_000_000;

    /// Adds the counts of `other`, which come from the same explorer.
    ///
    /// # Errors
    /// Fails if the sum has more than [`MAX_POSITION_COUNT`](Self::MAX_POSITION_COUNT) positions or
    /// tag values. The sum is still complete.
    pub fn merge(&mut self, other: Self) -> Result<(), PositionLimitError> {
        self.total += other.total;
        for (key, other_node) in other.nodes {
            let node = self.nodes.entry(key).or_default();
            node.leaf_game_count += other_node.leaf_game_count;
            node.en_passant_mask |= other_node.en_passant_mask;
            other_node.moves.into_iter().for_each(|(mv, counts)| node.add_move(mv, counts));
        }
        other.groups.into_iter().for_each(|(value, counts)| self.add_group(value, counts));
        for (eco, names) in other.eco_names {
            names.into_iter().for_each(|(name, count)| self.add_eco_name(eco.clone(), name, count));
        }
        let is_within_limit = self.nodes.len().max(self.groups.len()) <= Self::MAX_POSITION_COUNT;
        if is_within_limit { Ok(()) } else { Err(PositionLimitError) }
    }

    /// Returns the counts of all games that reach the root, including those that end there.
    pub fn total(&self) -> Counts {
        self.total
    }

    /// Returns the moves played in `position`, most played first, and then in the order of their UCI.
    pub fn list_moves(&self, position: &Position) -> Vec<(Move, Counts)> {
        let node = self.nodes.get(&PositionKey(*position));
        let mut moves = node.map_or_default(|node| node.moves.clone());
        moves.sort_by_cached_key(|(mv, counts)| (Reverse(counts.game_count), mv.to_string()));
        moves
    }

    /// Returns the values of the tag of [`Explorer::group_by`](super::Explorer::group_by), most
    /// frequent first, and then in order. `None` stands for a missing tag or a placeholder such as `?`.
    pub fn list_groups(&self) -> Vec<(Option<&str>, Counts)> {
        let mut groups =
            Vec::from_iter(self.groups.iter().map(|(value, counts)| (value.as_deref(), *counts)));
        groups.sort_by_key(|(_, counts)| Reverse(counts.game_count));
        groups
    }

    /// Returns the most frequent opening name of the games with the code `eco`, if the explorer has
    /// [openings](super::Explorer::openings) and groups by `ECO`.
    pub fn find_eco_name(&self, eco: &str) -> Option<&str> {
        let names = self.eco_names.get(eco)?.iter();
        names.min_by_key(|&(_, &game_count)| Reverse(game_count)).map(|(name, _)| &name[..])
    }

    pub(super) fn add_eco_name(&mut self, eco: String, name: String, game_count: u64) {
        *self.eco_names.entry(eco).or_default().entry(name).or_default() += game_count;
    }

    /// Adds the first `depth` of the `moves` that one game plays from `position`.
    pub(super) fn add_line(
        &mut self,
        mut position: Position,
        moves: &[Move],
        depth: usize,
        counts: Counts,
    ) {
        self.total += counts;
        let game_number = self.total.game_count;
        for &mv in moves.iter().take(depth) {
            let node = self.nodes.entry(Box::new(PositionKey(position))).or_default();
            let file = position.pseudo_legal_en_passant;
            node.en_passant_mask |= 1 << file.map_or(Node::NO_EN_PASSANT_BIT, |file| file as usize);
            if std::mem::replace(&mut node.last_game_number, game_number) != game_number {
                node.add_move(mv, counts);
            }
            position.make_move(mv);
        }
        if moves.len() >= depth {
            self.nodes.entry(Box::new(PositionKey(position))).or_default().leaf_game_count += 1;
        }
    }

    pub(super) fn add_group(&mut self, value: Option<String>, counts: Counts) {
        *self.groups.entry(value).or_default() += counts;
    }
}
