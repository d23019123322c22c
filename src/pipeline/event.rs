//! What a pipeline yields.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex};
use std::{fmt, io};

use super::selection::Selection;
use crate::diagnostic::{Diagnostic, Severity};
use crate::pgn::{Game, Variant};
use crate::stream::{Batch, Encoding, ReadError};
use crate::text::LineEnding;

/// One step of a run. Each source gives `Begin`, any number of chunks, and `End`.
#[derive(Debug)]
pub enum Event<T> {
    /// The source with this index starts.
    Begin(usize),
    /// The next part of the source has been processed.
    Chunk(Chunk<T>),
    /// The source with this index has been read to its end, or up to an error.
    End(usize, Result<(), ReadError>),
}

/// A [`ReadError`] with the name of its source.
#[derive(Debug, thiserror::Error)]
#[error("cannot read {name}: {error}")]
#[non_exhaustive]
pub struct SourceError {
    /// The [name](crate::stream::Source::name) of the source.
    pub name: String,
    /// The cause.
    pub error: ReadError,
}

/// Keeps the kind of an I/O error.
impl From<SourceError> for io::Error {
    fn from(error: SourceError) -> Self {
        match &error.error {
            ReadError::Io(cause) => Self::new(cause.kind(), error),
            ReadError::TooLong(_) => Self::new(io::ErrorKind::InvalidData, error),
        }
    }
}

/// The output for consecutive records of one source.
#[derive(Debug)]
#[non_exhaustive]
pub struct Chunk<T> {
    /// The index in [`Pipeline::sources`](super::Pipeline::sources).
    pub source_index: usize,
    /// The text of the records. Consecutive chunks share a batch if its output is large.
    pub batch: Arc<Batch>,
    /// The number of records of the source in the earlier chunks.
    pub first_record_index: usize,
    /// What was made of the selected records.
    pub output: T,
    /// The diagnostics and counts.
    pub report: Report,
    /// The first line ending of the source.
    pub line_ending: LineEnding,
    /// Whether any of the source so far was converted to UTF-8.
    pub is_transcoded: bool,
    /// The progress of the run, towards the sum of each [`Source::size`](crate::stream::Source::size).
    pub bytes_read: u64,
}

impl<T> Chunk<T> {
    /// Returns the output, and the rest of the chunk.
    #[cfg(feature = "arrow")]
    pub(crate) fn take_output(self) -> (T, Chunk<()>) {
        let Self {
            source_index,
            batch,
            first_record_index,
            output,
            report,
            line_ending,
            is_transcoded,
            bytes_read,
        } = self;
        (
            output,
            Chunk {
                source_index,
                batch,
                first_record_index,
                output: (),
                report,
                line_ending,
                is_transcoded,
                bytes_read,
            },
        )
    }
}

/// The diagnostics and counts of one [`Chunk`].
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Report {
    /// The number of games or lines.
    pub record_count: usize,
    /// The number of those that are lines of FEN or EPD.
    pub position_count: usize,
    /// The number of records that the query selects, which without a query is all.
    pub selected_count: usize,
    /// The records that have diagnostics, other than the games that a query rules out by their tags.
    pub records: Vec<RecordReport>,
    /// The names of the guessed encodings on which the output depends.
    pub guessed_encodings: BTreeSet<&'static str>,
    /// The number of games of each variant with other rules.
    pub variant_counts: BTreeMap<Variant, usize>,
}

impl Report {
    /// Adds the `diagnostics` of the record at `index`, which is `game` unless it is a line.
    #[inline]
    pub fn add_diagnostics(
        &mut self,
        index: usize,
        game: Option<&Game>,
        diagnostics: &[Diagnostic],
    ) {
        if !diagnostics.is_empty() {
            let has_content =
                |game: &Game| !game.moves().is_empty() || game.tags().next().is_some();
            self.records.push(RecordReport {
                index,
                has_content: game.is_some_and(has_content),
                description: game.and_then(Game::describe),
                diagnostics: diagnostics.to_vec(),
            });
        }
    }

    /// Records that output depends on text that was decoded as `encoding`.
    pub(crate) fn note_encoding(&mut self, encoding: &'static Encoding) {
        if encoding != encoding_rs::UTF_8 {
            self.guessed_encodings.insert(encoding.name());
        }
    }
}

/// The diagnostics of one game or line.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct RecordReport {
    /// The index among the records of the chunk.
    pub index: usize,
    /// Whether the record is a game with at least one tag or legal move.
    pub has_content: bool,
    /// The round and players of a game, as [`Game::describe`](crate::pgn::Game::describe) gives them.
    pub description: Option<String>,
    /// The errors, warnings and advice.
    pub diagnostics: Vec<Diagnostic>,
}

impl RecordReport {
    /// Returns whether any of the diagnostics is an error.
    pub fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(|diagnostic| diagnostic.severity() == Severity::Error)
    }
}

/// Outputs whose allocations the next chunks reuse.
pub(super) type OutputPool<T> = Arc<Mutex<Vec<T>>>;

/// An iterator over the [`Event`]s of a run, in input order.
///
/// # Panics
/// `next` panics if a parser thread has.
pub struct Events<T> {
    pub(super) events: Box<dyn Iterator<Item = Event<T>> + Send>,
    pub(super) pool: OutputPool<T>,
    pub(super) clear_output: fn(&mut T),
    pub(super) selection: Option<Arc<Selection>>,
    /// The number of records of the current source in the chunks so far.
    pub(super) record_count: usize,
}

impl<T> Events<T> {
    /// Takes back the `output` of a chunk, so that a later chunk needs no new allocation.
    pub fn recycle(&self, mut output: T) {
        (self.clear_output)(&mut output);
        if let Ok(mut pool) = self.pool.lock() {
            pool.push(output);
        }
    }

    /// Returns the tags that the query compares and that no game has, once the iterator has ended.
    /// Such a name is often a misspelling: see [`WellKnownTag::suggest`](crate::pgn::WellKnownTag::suggest).
    pub fn missing_tags(&self) -> Vec<&str> {
        self.selection.as_deref().map_or_default(Selection::list_missing_tags)
    }
}

impl<T> Iterator for Events<T> {
    type Item = Event<T>;

    fn next(&mut self) -> Option<Event<T>> {
        let mut event = self.events.next()?;
        match &mut event {
            Event::Chunk(Chunk { report, first_record_index, .. }) => {
                *first_record_index = self.record_count;
                self.record_count += report.record_count;
            }
            Event::Begin(_) | Event::End(..) => self.record_count = 0,
        }
        Some(event)
    }
}

impl<T> fmt::Debug for Events<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Events").finish_non_exhaustive()
    }
}
