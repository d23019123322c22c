//! The move model: how likely a player is to choose each legal move.
//!
//! It is a softmax over scores, each of which is the sum of a few weights.

use super::features::{Features, RecentMoves, WEIGHT_COUNT};
use crate::chess::{Move, Position};

/// The number of units of a weight in one nat.
pub const WEIGHT_SCALE: f32 = 24.0;

/// One signed byte for each weight, as `examples/train_move_model.rs` writes them.
static WEIGHTS: &[u8; WEIGHT_COUNT] = include_bytes!("weights.bin");

/// The highest cost of a move, in nats. Players blunder more often than the softmax predicts.
const MAX_MOVE_COST: f32 = 9.0;

/// The factor on each cost. Below 1, it keeps a likelier game from outweighing the text.
const MODEL_WEIGHT: f32 = 0.9;

/// The cost of each legal move of one position: its negative log probability, in nats.
pub struct MoveCosts(Vec<(Move, f32)>);

impl MoveCosts {
    pub fn new(position: &Position, recent_moves: RecentMoves) -> Self {
        let features = Features::new(position, recent_moves);
        let (mut costs, mut total) = (Vec::with_capacity(64), 0.0);
        for mv in position.iter_legal_moves() {
            let indexes = features.weight_indexes(mv);
            let weights = indexes.iter().map(|&index| i32::from(WEIGHTS[index].cast_signed()));
            let score = weights.sum::<i32>() as f32 / WEIGHT_SCALE;
            total += score.exp();
            costs.push((mv, score));
        }
        let log_total = f32::ln(total);
        for (_, cost) in &mut costs {
            *cost = MODEL_WEIGHT * (log_total - *cost).min(MAX_MOVE_COST);
        }
        Self(costs)
    }

    /// Returns every legal move with its cost.
    pub fn as_slice(&self) -> &[(Move, f32)] {
        &self.0
    }

    /// Returns the cost of `mv`, which is the highest for the null move.
    pub fn get(&self, mv: Move) -> f32 {
        self.0.iter().find(|entry| entry.0 == mv).map_or(MAX_MOVE_COST, |entry| entry.1)
    }
}
