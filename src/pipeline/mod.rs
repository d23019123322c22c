//! Files of any size, parsed on several threads and yielded in input order.
//!
//! A [`Pipeline`] opens each [`Source`], decompresses and decodes it, splits it into batches of
//! whole records, parses those on its threads and selects games by a query. It is pulled: its
//! threads stay a few batches ahead of the iterator, and stop when that is dropped.
//!
//! ```
//! use stamma::pipeline::Pipeline;
//!
//! let pipeline = Pipeline::open(["examples/club.pgn"]).query("Round = 1".parse()?);
//! let games = pipeline.games().collect::<Result<Vec<_>, _>>()?;
//! assert_eq!(games.len(), 1);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod copy;
mod dedupe;
mod event;
mod format;
mod job;
mod open;
mod record;
mod repair;
mod selection;
mod split;
mod spool;
mod task;
mod turns;
mod verify;
mod writer;

use std::num::NonZeroUsize;
use std::path::Path;
use std::sync::Arc;

pub use self::dedupe::{Deduplicated, Deduplicator, Fingerprints};
pub use self::event::{Chunk, Event, Events, RecordReport, Report, SourceError};
pub use self::format::{FormatCounts, FormatMode, Formatted};
#[cfg(feature = "export")]
pub(crate) use self::job::{Context, Job};
pub use self::record::{Content, Record};
pub use self::repair::{RepairNote, RepairNoteKind, Repaired, Reviewer};
pub use self::verify::ExpectedRecords;
pub use self::writer::{Conversions, GameTexts, GameWriter};

use self::job::{Fold, Ignore};
use crate::options::Options;
use crate::pgn::Game;
use crate::query::Query;
use crate::stream::{Discovery, Format, ReadError, Source};

/// The sources and settings of one run. It does nothing until one of its iterators is pulled.
#[derive(Clone, Debug)]
#[must_use]
pub struct Pipeline {
    sources: Arc<[Source]>,
    options: Options,
    query: Option<Query>,
    searches_variations: bool,
    checks_tagless_games: bool,
    thread_count: NonZeroUsize,
}

impl Pipeline {
    /// More threads would only wait for the one that reads.
    const MAX_THREAD_COUNT: NonZeroUsize = NonZeroUsize::new(64).unwrap();

    /// Creates a pipeline over `sources`, with the default options and a thread for each core.
    pub fn new(sources: impl IntoIterator<Item = Source>) -> Self {
        let (sources, thread_count) = (sources.into_iter().collect(), NonZeroUsize::MIN);
        Self {
            sources,
            options: Options::new(),
            query: None,
            searches_variations: false,
            checks_tagless_games: false,
            thread_count,
        }
        .thread_count(std::thread::available_parallelism().unwrap_or(thread_count))
    }

    /// Creates a pipeline over files, directories and zip archives, as [`Discovery`] finds them.
    /// A path that cannot be read gives its error when the run reaches it.
    pub fn open(paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Self {
        Self::new(paths.into_iter().flat_map(|path| Discovery::new(path.as_ref(), None).sources))
    }

    /// Sets the options of the parsers.
    pub fn options(self, options: Options) -> Self {
        Self { options, ..self }
    }

    /// Selects the games that match `query`, or the lines if every source is FEN or EPD.
    ///
    /// A game is replayed only until the answer is known, and only the errors up to there are
    /// reported. It is replayed in full if it is selected and the detail is above
    /// [`Detail::Tags`](crate::Detail::Tags), and by [`format`](Self::format) and [`repair`](Self::repair).
    pub fn query(self, query: Query) -> Self {
        Self { query: Some(query), ..self }
    }

    /// Sets whether the query also tests variations, as [`Query::matches_variations`] does.
    pub fn search_variations(self, searches_variations: bool) -> Self {
        Self { searches_variations, ..self }
    }

    /// Sets whether a game without tags is parsed and its errors reported, even if the query rules
    /// it out. Text that is not PGN then gives errors, and not just an empty selection.
    pub fn check_tagless_games(self, checks_tagless_games: bool) -> Self {
        Self { checks_tagless_games, ..self }
    }

    /// Sets the number of parser threads, of which there are at most 64. With 1, the parser runs
    /// on the thread that pulls. The results do not depend on it.
    pub fn thread_count(self, thread_count: NonZeroUsize) -> Self {
        Self { thread_count: thread_count.min(Self::MAX_THREAD_COUNT), ..self }
    }

    /// Returns the sources, which [`Chunk::source_index`] and the events refer to.
    pub fn sources(&self) -> &[Source] {
        &self.sources
    }

    fn has_only_lines(&self) -> bool {
        self.sources.iter().all(has_lines)
    }

    /// Returns the same pipeline with `detail` in its options.
    pub(crate) fn with_detail(&self, detail: crate::Detail) -> Self {
        self.clone().options(self.options.detail(detail))
    }

    #[cfg(feature = "arrow")]
    pub(crate) fn parser_thread_count(&self) -> NonZeroUsize {
        self.thread_count
    }

    /// Returns `error` with the name of the source at `source_index`.
    #[cfg(feature = "arrow")]
    pub(crate) fn name_error(&self, source_index: usize, error: ReadError) -> SourceError {
        SourceError { name: self.sources[source_index].name().into(), error }
    }

    /// Returns the selected games. A game with errors is still `Ok`: see [`Game::diagnostics`].
    /// After an `Err`, the iterator continues with the next source. FEN and EPD sources have no games.
    pub fn games(&self) -> impl Iterator<Item = Result<Game, ReadError>> + Send + use<> {
        let collect_game =
            |games: &mut Vec<Game>, record: Record<'_>| games.extend(record.game().cloned());
        self.fold(collect_game).flat_map(|event| {
            let (games, error) = match event {
                Event::Chunk(chunk) => (chunk.output, None),
                Event::End(_, result) => (Vec::new(), result.err()),
                Event::Begin(_) => (Vec::new(), None),
            };
            games.into_iter().map(Ok).chain(error.map(Err))
        })
    }

    /// Parses the sources, and yields only their [`Report`]s: diagnostics and counts.
    pub fn check(&self) -> Events<()> {
        self.run(Ignore)
    }

    /// Calls `fold` on the parser threads with each selected record and the output of its batch.
    ///
    /// ```
    /// use stamma::pipeline::{Event, Pipeline};
    ///
    /// let events = Pipeline::open(["examples/club.pgn"]).fold(|total: &mut usize, record| {
    ///     *total += record.game().map_or(0, |game| game.moves().len());
    /// });
    /// let mut ply_count = 0;
    /// for event in events {
    ///     match event {
    ///         Event::Begin(_) => {}
    ///         Event::Chunk(chunk) => ply_count += chunk.output,
    ///         Event::End(_, result) => result?,
    ///     }
    /// }
    /// assert!(ply_count > 6);
    /// # Ok::<(), stamma::stream::ReadError>(())
    /// ```
    pub fn fold<T: Default + Send + 'static>(
        &self,
        fold: impl Fn(&mut T, Record<'_>) + Send + Sync + 'static,
    ) -> Events<T> {
        self.run(Fold::new(fold))
    }
}

fn has_lines(source: &Source) -> bool {
    matches!(source.format(), Some(Format::Fen | Format::Epd))
}
