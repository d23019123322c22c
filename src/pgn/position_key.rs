//! The identity of a position in any move order.

use std::hash::{Hash, Hasher};

use crate::chess::Position;

/// A position that is compared without its move counters.
#[derive(Clone, Copy, Debug)]
pub struct PositionKey(pub Position);

impl PartialEq for PositionKey {
    fn eq(&self, other: &Self) -> bool {
        self.0.is_repetition_of(&other.0)
    }
}

impl Eq for PositionKey {}

impl Hash for PositionKey {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.board.hash(state);
    }
}
