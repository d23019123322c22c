//! Detection of games that are copies of one another.

mod coverage;
mod finder;
mod fingerprint;
mod identity;
mod undecided;

pub use finder::{DuplicateFinder, find_duplicates};
pub use fingerprint::Fingerprint;
