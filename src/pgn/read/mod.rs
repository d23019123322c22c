//! Reading games: from a text or a stream, through the parser and the replay, into a `Game`.

pub mod boundary;
mod detect;
pub mod game_parser;
pub mod games;
pub mod line_tokens;
#[cfg(feature = "compression")]
pub mod probe;
#[cfg(feature = "reader")]
pub mod reader;
pub mod recorder;
pub mod scoresheet;
