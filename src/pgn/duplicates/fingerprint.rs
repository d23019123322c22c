//! The fixed-size summary by which the candidates for comparison are found.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};

use super::content::count_annotations;
use super::identity::{MIN_PREFIX_PLIES, compute_specificity};
use crate::chess::Position;
use crate::options::Detail;
use crate::pgn::game::Game;

/// What a [`DuplicateFinder`](crate::pgn::DuplicateFinder) keeps in memory of one game. It can be
/// computed on any thread.
// The derived order, which follows the fields, is the one that the finder searches in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Fingerprint {
    /// The hash of the start and the first `MIN_PREFIX_PLIES` moves, which all copies share.
    pub(super) opening_hash: u32,
    /// The hash of the start and the main line.
    pub(super) line_hash: u32,
    pub(super) annotation_count: u32,
    pub(super) source_hash: u64,
    /// Zero for a game that is never a copy.
    pub(super) ply_count: u32,
    pub(super) specificity: u16,
}

impl Fingerprint {
    /// Computes the fingerprint of `game`.
    pub fn new(game: &Game) -> Self {
        let game = game.ensure_detail(Detail::Full);
        if !game.has_complete_tree || game.moves().is_empty() {
            return Self::default();
        }
        let (mut opening_hash, mut line_hash) = (0, 0);
        for (index, hash) in compute_line_hashes(game).enumerate() {
            line_hash = hash;
            if index < MIN_PREFIX_PLIES {
                opening_hash = hash;
            }
        }
        // The limit on a game's length keeps each count within a `u32`.
        Self {
            opening_hash,
            line_hash,
            annotation_count: count_annotations(game) as u32,
            source_hash: compute_hash(game.source()),
            ply_count: game.moves().len() as u32,
            specificity: compute_specificity(game).try_into().unwrap_or(u16::MAX),
        }
    }
}

/// Returns the hash of the start and the moves so far, after each move of the main line.
pub fn compute_line_hashes(game: &Game) -> impl Iterator<Item = u32> {
    /// 2^64 divided by the golden ratio.
    const MULTIPLIER: u64 = 0x9e37_79b9_7f4a_7c15;
    let start_hash = game.start().as_ref().map_or(0, Position::zobrist_hash);
    game.moves().iter().scan(start_hash, |hash, mv| {
        *hash = (hash.rotate_left(26) ^ u64::from(mv.0)).wrapping_mul(MULTIPLIER);
        Some((*hash >> 32) as u32)
    })
}

/// Returns a hash that is the same in every run.
pub fn compute_hash(value: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(value)
}
