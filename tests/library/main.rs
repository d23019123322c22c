//! Tests of the library through its public API.

#[path = "../support/cases.rs"]
mod cases;
#[path = "../support/invariants.rs"]
mod invariants;

mod arbitrary_input;
mod causes;
mod combinator;
mod comment_commands;
mod dedupe;
mod differential;
mod draw;
mod epd;
mod errors;
mod evaluators;
mod explanations;
mod fen;
mod hygiene;
mod limits;
mod literals;
mod pgn_reading;
mod pgn_writing;
mod query;
mod random;
mod repair;
mod rules;
mod san;
mod serialization;
mod snapshots;
mod streams;
mod tag_values;
mod tree;
