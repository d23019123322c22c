//! The record of which batches have been processed, for a job that must do something in input order.

use std::collections::BTreeSet;
use std::sync::{Condvar, Mutex, PoisonError};

#[derive(Debug, Default)]
pub struct Turns {
    state: Mutex<State>,
    has_advanced: Condvar,
}

#[derive(Debug, Default)]
struct State {
    /// The index of the first batch that is not finished.
    current_index: usize,
    /// The later batches that are.
    finished_indices: BTreeSet<usize>,
}

impl Turns {
    pub fn finish_batch(&self, index: usize) {
        let state = &mut *self.state.lock().unwrap_or_else(PoisonError::into_inner);
        state.finished_indices.insert(index);
        while state.finished_indices.remove(&state.current_index) {
            state.current_index += 1;
        }
        self.has_advanced.notify_all();
    }

    /// Blocks until every batch before the one at `index` is finished.
    pub fn wait_until_current(&self, index: usize) {
        let state = self.state.lock().unwrap_or_else(PoisonError::into_inner);
        drop(self.has_advanced.wait_while(state, |state| state.current_index < index));
    }
}
