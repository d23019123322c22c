//! Tests of the library through its public API.

// The helpers are shared with the modules that a feature enables.
#![cfg_attr(not(feature = "reader"), allow(dead_code, unused_imports))]

#[path = "../support/cases.rs"]
mod cases;
#[cfg(feature = "pgn")]
#[path = "../support/invariants.rs"]
mod invariants;

#[cfg(feature = "pgn")]
mod arbitrary_input;
#[cfg(feature = "pgn")]
mod causes;
#[cfg(feature = "pgn")]
mod combinator;
#[cfg(feature = "pgn")]
mod comment_commands;
#[cfg(feature = "pgn")]
mod dedupe;
#[cfg(feature = "pgn")]
mod differential;
mod draw;
#[cfg(feature = "pgn")]
mod epd;
#[cfg(feature = "pgn")]
mod errors;
#[cfg(feature = "pgn")]
mod evaluators;
#[cfg(feature = "pgn")]
mod explanations;
#[cfg(feature = "arrow")]
mod export;
mod fen;
#[cfg(feature = "pgn")]
mod fixes;
#[cfg(feature = "pgn")]
mod hygiene;
#[cfg(feature = "pgn")]
mod limits;
#[cfg(feature = "pgn")]
mod literals;
#[cfg(feature = "pgn")]
mod notation;
#[cfg(feature = "pgn")]
mod pgn_reading;
#[cfg(feature = "pgn")]
mod pgn_writing;
#[cfg(feature = "pgn")]
mod query;
mod random;
#[cfg(feature = "pgn")]
mod repair;
#[cfg(feature = "pgn")]
mod rules;
#[cfg(feature = "pgn")]
mod san;
mod serialization;
#[cfg(feature = "pgn")]
mod snapshots;
#[cfg(feature = "reader")]
mod streams;
#[cfg(feature = "pgn")]
mod tag_values;
#[cfg(feature = "pgn")]
mod tree;
