//! The records of a text.

use std::str::FromStr;

use super::ast::Record;
use super::evaluate::parse_record;
use super::problem::Problem;
use crate::diagnostic::{DiagnosticSink, Error, Locator, Parsed};
use crate::fen::{LineReader, record_line};
use crate::options::Options;
use crate::stream::Batch;
use crate::syntax::span_in;

/// Parses one record from each line, with advice. A line with an error yields none.
///
/// ```
/// let parsed = stamma::epd::parse("4k3/8/8/8/8/8/8/4K3 w - - bm Ke3;\n8/8 w - -");
/// assert_eq!((parsed.value.len(), parsed.diagnostics.len()), (1, 2));
/// ```
pub fn parse(source: impl AsRef<[u8]>) -> Parsed<Vec<Record>> {
    parse_with(source, Options::WITH_ADVICE)
}

/// Parses records as [`parse`] does, with `options`. The moves of `bm`, `am`, `pv`, `pm` and
/// `sm` are translated from the language of `options`.
///
/// ```
/// use stamma::{Language, Options, epd};
///
/// let german = Options::new().language(Language::German);
/// let parsed = epd::parse_with("4k3/8/8/8/8/8/8/R3K3 w - - bm Ta8+;", german);
/// assert!(parsed.value[0].to_string().ends_with("bm Ra8+;"));
/// ```
pub fn parse_with(source: impl AsRef<[u8]>, options: Options) -> Parsed<Vec<Record>> {
    let mut records = Parsed { value: Vec::new(), diagnostics: Vec::new() };
    for line in Lines::new(&source, options) {
        records.value.extend(line.value);
        records.diagnostics.extend(line.diagnostics);
    }
    records
}

impl FromStr for Record {
    type Err = Error;

    fn from_str(source: &str) -> Result<Self, Error> {
        let (source, mut sink) = (source.as_bytes(), DiagnosticSink::default());
        let (rest, line) = record_line(source).unwrap_or((source, source));
        let record = parse_record(source, line, Options::new(), &mut sink);
        if let Ok((_, second_line)) = record_line(rest) {
            sink.report(span_in(source, second_line), Problem::SecondRecord);
        }
        sink.into_parsed(source, record).into_value()
    }
}

/// An iterator over the records of a text, one to a line. A line with an error yields no record.
/// Comment lines, which start with `#`, `%`, `;` or `//`, are skipped.
///
/// ```
/// use stamma::{Options, epd::Lines};
///
/// let mut lines = Lines::new("4k3/8/8/8/8/8/8/4K3 w - - 0 1 ;D1 5 ;D2 25", Options::new());
/// assert!(lines.next().unwrap().value.unwrap().perft_counts().eq([(1, 5), (2, 25)]));
/// ```
#[derive(Clone, Debug)]
pub struct Lines<'a>(LineReader<'a>);

impl<'a> Lines<'a> {
    /// Returns an iterator over a text that is in memory.
    pub fn new(source: &'a (impl AsRef<[u8]> + ?Sized), options: Options) -> Self {
        Self(LineReader::new(Locator::new(source.as_ref()), options))
    }

    /// Returns an iterator over part of a stream. Diagnostics count from the start of the stream.
    pub fn in_batch(batch: &'a Batch, options: Options) -> Self {
        Self(LineReader::new(batch.locator(), options))
    }

    /// Returns the line that was parsed last.
    pub fn source(&self) -> &'a [u8] {
        self.0.source()
    }
}

impl Iterator for Lines<'_> {
    type Item = Parsed<Option<Record>>;

    fn next(&mut self) -> Option<Self::Item> {
        self.0.parse_next(parse_record)
    }
}
