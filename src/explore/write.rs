//! Statistics as a PGN tree, EPD lines or a Polyglot book.

use std::cmp::Reverse;
use std::collections::{HashSet, VecDeque};

use super::statistics::Node;
use super::{Counts, Explorer, Statistics};
use crate::chess::{File, Position};
use crate::epd::{Operation, Record};
use crate::pgn::position_key::PositionKey;
use crate::pgn::{BuildError, GameTree, Opening};

/// Converts the [`Statistics`] of an [`Explorer`] to a file format.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct TreeWriter<'a> {
    explorer: &'a Explorer,
    statistics: &'a Statistics,
    min_game_count: u64,
}

impl<'a> TreeWriter<'a> {
    /// Creates a writer of `statistics`, which `explorer` counted.
    pub fn new(explorer: &'a Explorer, statistics: &'a Statistics) -> Self {
        Self { explorer, statistics, min_game_count: 1 }
    }

    /// Leaves out the moves, or in EPD the positions, of fewer than `min_game_count` games.
    pub fn min_game_count(self, min_game_count: u64) -> Self {
        Self { min_game_count: min_game_count.max(1), ..self }
    }

    /// Returns one game whose variations are the moves, most played first, each with its counts in
    /// a comment. A position is continued only at its first occurrence in breadth-first order.
    ///
    /// # Errors
    /// Fails if the tree exceeds a [limit](GameTree#limits) of one game.
    pub fn to_game_tree(&self) -> Result<GameTree, BuildError> {
        let root = self.explorer.root;
        let mut tree = GameTree::new(root);
        tree.set_comment(tree.root(), &self.format_comment(self.statistics.total(), &root))?;
        let mut visited = HashSet::from([PositionKey(root)]);
        let mut queue = VecDeque::from([(tree.root(), root, 0)]);
        while let Some((parent, position, ply_count)) = queue.pop_front()
            && ply_count < self.explorer.depth
        {
            let moves = self.statistics.list_moves(&position).into_iter();
            for (mv, counts) in moves.filter(|entry| entry.1.game_count >= self.min_game_count) {
                let (node, next_position) = (tree.add_move(parent, mv)?, position.after(mv));
                let mut comment = self.format_comment(counts, &next_position);
                if visited.insert(PositionKey(next_position)) {
                    queue.push_back((node, next_position, ply_count + 1));
                } else {
                    comment += "; transposition";
                }
                tree.set_comment(node, &comment)?;
            }
        }
        Ok(tree)
    }

    /// Returns a line of EPD for each distinct position that games have at the explorer's depth,
    /// most frequent first. A named position has the operations `eco` and `c0`.
    pub fn to_epd(&self) -> Vec<u8> {
        let nodes = self.statistics.nodes.iter();
        let leaves = nodes.filter(|(_, node)| node.leaf_game_count >= self.min_game_count);
        let mut lines = Vec::from_iter(leaves.map(|(key, node)| {
            let mut line = Vec::new();
            match self.find_opening(&key.0) {
                Some(opening) => build_named_record(key.0, opening).append_to(&mut line),
                None => key.0.append_epd_to(&mut line),
            }
            line.push(b'\n');
            (Reverse(node.leaf_game_count), line)
        }));
        lines.sort_unstable();
        lines.into_iter().flat_map(|(_, line)| line).collect()
    }

    /// Returns a Polyglot opening book. The weight of a move is its number of games, scaled down
    /// in a position where one exceeds 65,535. Null moves are left out.
    pub fn to_polyglot(&self) -> Vec<u8> {
        const MAX_WEIGHT: u64 = u16::MAX as u64;
        let mut entries = Vec::new();
        for (key, node) in &self.statistics.nodes {
            let game_counts = node.moves.iter().map(|(_, counts)| counts.game_count);
            let divisor = game_counts.fold(MAX_WEIGHT, u64::max);
            for (mv, counts) in &node.moves {
                if counts.game_count >= self.min_game_count && !mv.is_null() {
                    let weight = (counts.game_count * MAX_WEIGHT / divisor).max(1) as u16;
                    let hashes = list_polyglot_keys(key.0, node);
                    entries.extend(hashes.map(|hash| (hash, Reverse(weight), mv.to_polyglot())));
                }
            }
        }
        entries.sort_unstable();
        let encode_entry = |(hash, Reverse(weight), mv): (u64, Reverse<u16>, u16)| {
            // The low 32 bits are the unused `learn` field.
            (u128::from(hash) << 64 | u128::from(mv) << 48 | u128::from(weight) << 32).to_be_bytes()
        };
        entries.into_iter().flat_map(encode_entry).collect()
    }

    fn find_opening(&self, position: &Position) -> Option<&'a Opening> {
        self.explorer.openings.as_deref()?.find(position)
    }

    fn format_comment(&self, counts: Counts, position: &Position) -> String {
        let name = self.find_opening(position).map_or_default(|opening| {
            format!("; {}", [opening.eco(), opening.name()].join(" ").trim())
        });
        format_counts(counts) + &name
    }
}

fn build_named_record(position: Position, opening: &Opening) -> Record {
    // Games reach the position with different clocks.
    let mut record = Record::new(Position { halfmove_clock: 0, move_number: 1, ..position });
    let values = [("eco", opening.eco()), ("c0", opening.name())].into_iter();
    let values = values.filter(|(_, value)| !value.is_empty());
    record.operations.extend(values.filter_map(|(opcode, value)| Operation::new(opcode, [value])));
    record
}

/// Returns each key with which `position` occurred. See [`Position::zobrist_hash`].
fn list_polyglot_keys(position: Position, node: &Node) -> impl Iterator<Item = u64> {
    let bits = (0..=Node::NO_EN_PASSANT_BIT).filter(|bit| node.en_passant_mask >> bit & 1 == 1);
    bits.map(move |bit| {
        Position { pseudo_legal_en_passant: File::ALL.get(bit).copied(), ..position }.zobrist_hash()
    })
}

/// Returns `9 games: +4 =3 -2`, for the player or for White.
fn format_counts(counts: Counts) -> String {
    let Counts { game_count, win_count, draw_count, .. } = counts;
    let noun = if game_count == 1 { "game" } else { "games" };
    format!("{game_count} {noun}: +{win_count} ={draw_count} -{}", counts.loss_count())
}
