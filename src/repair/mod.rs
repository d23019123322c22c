//! Reconstruction of the game that a scoresheet with errors stands for.
//!
//! A noisy-channel decoder finds the legal games with the lowest cost, where the cost is
//! `-log P(moves) - log P(text | moves)`. It runs only on request, or after a move has failed.
//!
//! ```
//! use stamma::{Options, pgn};
//!
//! let game = &pgn::parse("1. e4 e5 2. Nf6 Nc6 3. 8b5 a6 4. BxN dxc *").value[0];
//! let sheet = game.scoresheet(Options::new()).unwrap();
//! let best = &sheet.reconstruct()[0];
//! assert_eq!(best.edits().len(), 4);
//!
//! let repaired = String::from_utf8(sheet.apply(best)).unwrap();
//! assert!(repaired.starts_with("1. e4 e5 2. Nf3 {written Nf6, confidence "));
//! assert!(!pgn::parse(repaired).value[0].has_errors());
//! ```

mod align;
mod backtrack;
mod cell;
mod channel;
mod confusion;
mod disagreement;
mod edit;
mod evidence;
mod failed_line;
mod features;
mod games;
mod help;
mod lattice;
mod mismatch;
mod model;
mod numbering;
mod reconstruction;
mod report;
mod rewrite;
mod scoresheet;
mod search;
mod suggestion;
mod token;

pub use disagreement::{Disagreement, DisagreementKind};
pub use edit::{Edit, EditKind};
pub(crate) use failed_line::FailedLine;
pub use games::{GameRepair, Repairer};
pub use mismatch::NotationMismatch;
pub(crate) use mismatch::{LexedLine, is_iccf_move};
pub use reconstruction::Reconstruction;
pub use scoresheet::Scoresheet;
pub(crate) use token::{MoveToken, Notation};

/// What `examples/train_move_model.rs` shares with the move model. It is not a stable API.
#[doc(hidden)]
pub mod training {
    pub use super::features::{FEATURE_COUNT, Features, WEIGHT_COUNT};
    pub use super::model::WEIGHT_SCALE;
}
