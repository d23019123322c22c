//! Finding, opening and decompressing the inputs of a command.

mod compression;
mod discover;
mod read_ahead;
mod sniff;
mod source;
mod stdout_file;
mod zip;

pub use compression::{Compression, Encoder};
pub use discover::{discover_inputs, infer_format, is_zip, list_inputs, select_game_inputs};
pub use source::{Input, Source};
pub use stdout_file::StdoutFile;
