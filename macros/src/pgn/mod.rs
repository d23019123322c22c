//! The literals of the `pgn` feature.

pub mod expand;
#[cfg_attr(feature = "reader", path = "file/any_encoding.rs")]
#[cfg_attr(not(feature = "reader"), path = "file/utf8.rs")]
mod file;
pub mod include;
pub mod move_text;
pub mod query;
