//! The checks that precede the replacement of a file.
//!
//! Each record is parsed again as soon as it is formatted, and compared with the original. The
//! temporary file must then split into exactly the records that were compared.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};
use std::io::{self, Read};
use std::num::NonZeroUsize;

use super::{Content, Event, Pipeline, Record};
use crate::chess::Move;
use crate::options::{Detail, Options};
use crate::pgn::{Formatter, Games};
use crate::stream::{Format, Source};
use crate::{epd, fen};

/// A formatted file must need no option.
const DEFAULT_OPTIONS: Options = Options::new().variants(true);

/// A digest of the records that a rewritten text must have, in constant memory.
///
/// [`append`](Self::append) that of each chunk, and [`verify`](Self::verify) the new file before it
/// replaces the old one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ExpectedRecords {
    /// A polynomial hash, which does not depend on where chunks end.
    hash: u64,
    /// `BASE` to the power of the number of records.
    factor: u64,
    /// The options with which main lines were hashed, or `None` if source texts were.
    main_line_options: Option<Options>,
}

impl Default for ExpectedRecords {
    fn default() -> Self {
        Self { hash: 0, factor: 1, main_line_options: None }
    }
}

impl ExpectedRecords {
    const BASE: u64 = 0x9e37_79b9_7f4a_7c15;

    pub(super) fn push_source(&mut self, source: &[u8]) {
        self.append(Self {
            hash: compute_hash(source),
            factor: Self::BASE,
            main_line_options: None,
        });
    }

    pub(super) fn push_main_line(&mut self, moves: &[Move], options: Options) {
        let main_line_options = Some(options);
        self.append(Self { hash: compute_hash(moves), factor: Self::BASE, main_line_options });
    }

    /// Adds the records of the next chunk.
    pub fn append(&mut self, next: Self) {
        self.hash = self.hash.wrapping_mul(next.factor).wrapping_add(next.hash);
        self.factor = self.factor.wrapping_mul(next.factor);
        self.main_line_options = self.main_line_options.or(next.main_line_options);
    }

    /// Parses `text`, which has this `format`.
    ///
    /// # Errors
    /// Fails if `text` cannot be read, or does not have exactly the expected records.
    pub fn verify(self, text: impl Read + Send + 'static, format: Format) -> io::Result<()> {
        let options = self.main_line_options.unwrap_or(DEFAULT_OPTIONS).detail(Detail::Checked);
        let pipeline = Pipeline::new([Source::from_reader("", text).with_format(format)]);
        let push_record = move |actual: &mut Self, record: Record<'_>| match (
            record.game(),
            self.main_line_options,
        ) {
            (Some(game), Some(options)) => actual.push_main_line(game.moves(), options),
            _ => actual.push_source(record.source),
        };
        let mut actual = Self::default();
        for event in pipeline.options(options).thread_count(NonZeroUsize::MIN).fold(push_record) {
            match event {
                Event::Begin(_) => {}
                Event::Chunk(chunk) => actual.append(chunk.output),
                Event::End(_, result) => result.map_err(io::Error::other)?,
            }
        }
        match actual == self {
            true => Ok(()),
            false => Err(io::Error::other("the new text would not read back as the same records")),
        }
    }
}

fn compute_hash(value: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::new().hash_one(value)
}

/// Returns the source text of the first record in `formatted` if that record equals `original`,
/// less what `formatter` strips.
pub(super) fn read_back<'a>(
    original: Content<'_>,
    formatted: &'a [u8],
    formatter: Formatter,
) -> Option<&'a [u8]> {
    match original {
        Content::Game(game) => {
            let reparsed = Games::new(formatted, DEFAULT_OPTIONS).next()?;
            formatter.is_round_trip(game, &reparsed).then(|| &formatted[reparsed.span().range()])
        }
        Content::Fen(position) => {
            let mut lines = fen::Lines::new(formatted, DEFAULT_OPTIONS);
            (lines.next()?.value? == *position).then(|| lines.source())
        }
        Content::Epd(record) => {
            let mut lines = epd::Lines::new(formatted, DEFAULT_OPTIONS);
            is_same_epd(record, &lines.next()?.value?).then(|| lines.source())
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
