//! The editable form of a game.

mod arena;
mod builder;
mod commands;
mod convert;
mod cursor;
mod edit;
mod error;
mod header;
mod merge;
#[cfg(feature = "compression")]
mod merger;
mod node;
#[cfg(feature = "compression")]
mod transpositions;
mod write;

pub use arena::GameTree;
pub use builder::Builder;
pub use error::BuildError;
#[cfg(feature = "compression")]
pub use merger::{Merged, Merger};
pub use node::NodeId;
