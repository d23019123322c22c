//! Reading input of any size in batches that can be parsed independently, on one thread or many.
//!
//! For games, [`pgn::Reader`](crate::pgn::Reader) does all of this.
//!
//! ```
//! use stamma::{Options, fen, stream::Batches};
//!
//! let file = "4k3/8/8/8/8/8/8/4K3 w - - 0 1\n".repeat(10_000);
//! let mut legal = 0;
//! for batch in Batches::of_lines(file.as_bytes(), Options::new()) {
//!     legal += fen::Lines::in_batch(&batch?, Options::new()).filter(|line| !line.has_errors()).count();
//! }
//! assert_eq!(legal, 10_000);
//! # Ok::<(), stamma::stream::ReadError>(())
//! ```

mod batches;
#[cfg(feature = "reader")]
mod decode;
mod parallel;
#[cfg(feature = "compression")]
mod source;

pub use batches::{Batch, Batches, ReadError};
#[cfg(feature = "reader")]
pub use decode::{Decoded, Encoding, guess_encoding};
#[cfg(feature = "compression")]
pub(crate) use parallel::OrderedMap;
pub use parallel::map_in_order;
#[cfg(feature = "compression")]
pub(crate) use source::extract_code_blocks;
#[cfg(feature = "compression")]
pub use source::{
    Compression, Discovery, Encoder, Format, MissingByteOrderMark, Source, SourceReader,
};
