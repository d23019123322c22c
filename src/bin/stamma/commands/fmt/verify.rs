//! The checks that precede the replacement of a file.
//!
//! Each record is parsed again as soon as it is formatted, and compared with the original. The
//! temporary file must then split into exactly the records that were compared.

use std::convert::Infallible;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hasher};
use std::io::{self, Read};

use stamma::pgn::{Formatter, Games};
use stamma::{Detail, Options, epd, fen};

use crate::args::InputFormat;
use crate::record::{Content, split_batches, visit_records};

/// A formatted file must need no flag.
const DEFAULT_OPTIONS: Options = Options::new().variants(true);

/// Returns the hash of the source text of one record.
pub fn hash_source(source: &[u8]) -> u64 {
    BuildHasherDefault::<DefaultHasher>::new().hash_one(source)
}

/// Returns the hash of the first record in `formatted` if that record equals `original`, less
/// what `formatter` strips.
pub fn read_back(original: Content<'_>, formatted: &[u8], formatter: Formatter) -> Option<u64> {
    match original {
        Content::Game(game) => {
            let reparsed = Games::new(formatted, DEFAULT_OPTIONS).next()?;
            formatter.is_round_trip(game, &reparsed).then(|| hash_source(reparsed.source()))
        }
        Content::Fen(position) => {
            let mut lines = fen::Lines::new(formatted, DEFAULT_OPTIONS);
            (lines.next()?.value? == *position).then(|| hash_source(lines.source()))
        }
        Content::Epd(record) => {
            let mut lines = epd::Lines::new(formatted, DEFAULT_OPTIONS);
            is_same_epd(record, &lines.next()?.value?).then(|| hash_source(lines.source()))
        }
        Content::InvalidLine => None,
    }
}

fn is_same_epd(original: &epd::Record, reparsed: &epd::Record) -> bool {
    // The clocks are compared as part of the position.
    let is_not_clock = |operation: &&epd::Operation| !matches!(operation.opcode(), "hmvc" | "fmvn");
    let [left, right] =
        [original, reparsed].map(|record| record.operations.iter().filter(is_not_clock));
    original.position == reparsed.position && left.eq(right)
}

/// Fails unless the records of `text` have the hashes that were written to `expected`.
pub fn verify_file(
    text: impl Read,
    format: InputFormat,
    expected: &DefaultHasher,
) -> io::Result<()> {
    let (options, mut actual) = (DEFAULT_OPTIONS.detail(Detail::Checked), DefaultHasher::new());
    for batch in split_batches(text, format, options) {
        let Ok(_) = visit_records(&batch.map_err(io::Error::other)?, format, options, |record| {
            actual.write_u64(hash_source(record.source));
            Ok::<(), Infallible>(())
        });
    }
    match actual.finish() == expected.finish() {
        true => Ok(()),
        false => Err(io::Error::other("the formatted text would not split into the same records")),
    }
}
