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
mod node;
mod write;

pub use arena::GameTree;
pub use builder::Builder;
pub use error::BuildError;
pub use node::NodeId;
