//! Detection of games that are copies of one another.
//!
//! [`finder`] groups games by their [`fingerprint`], and takes candidates from an [`index`] of those
//! that share a main line. A candidate is dropped if its [`identity`] matches that of a kept game,
//! that game has all of its [`content`], and [`merge`] can add its tags.

mod content;
mod finder;
mod fingerprint;
mod identity;
mod index;
mod kept_game;
mod merge;
mod player_name;
mod remaining_indices;

pub use finder::{DuplicateFinder, find_duplicates};
pub use fingerprint::Fingerprint;
