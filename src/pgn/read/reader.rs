//! The games of a stream.

use std::fmt;
use std::io::{self, Read};
use std::num::NonZeroUsize;

use super::games::{Games, GamesCursor};
use crate::options::Options;
use crate::pgn::game::Game;
use crate::stream::{Batch, Batches, Decoded, ReadError, map_in_order};

/// An iterator over the games of any [`Read`], in memory that does not grow with the stream.
///
/// It does its own buffering, and reads UTF-8, UTF-16 with a byte order mark, and legacy encodings
/// such as Windows-1252. Spans are byte offsets in the stream, or for UTF-16 in its conversion to
/// UTF-8. A game with errors is still `Ok`: see [`Game::diagnostics`]. The iterator ends after an
/// `Err`.
///
/// ```
/// use stamma::{Detail, Options, pgn::Reader};
///
/// let file = &b"[Round \"1\"] 1. e4 e5 *\n[Round \"2\"] 1. e5 *"[..];
/// let games = Reader::new(file).collect::<Result<Vec<_>, _>>()?;
/// assert_eq!((games[0].has_errors(), games[1].has_errors()), (false, true));
///
/// let tags_only = Options::new().detail(Detail::Tags);
/// assert_eq!(Reader::with_options(file, tags_only).count(), 2);
/// # Ok::<(), stamma::stream::ReadError>(())
/// ```
#[derive(Debug)]
pub struct Reader<R> {
    batches: ChainedBatches<R>,
    options: Options,
    cursor: Option<BatchCursor>,
    /// The game into which the iterator parses.
    scratch: Option<Box<Game>>,
}

/// A batch, with the state of the [`Games`] that is parsing it.
#[derive(Debug)]
struct BatchCursor {
    batch: Batch,
    games: GamesCursor,
}

impl BatchCursor {
    fn new(batch: Batch) -> Self {
        Self { games: Games::in_batch(&batch, Options::new()).cursor(), batch }
    }

    /// Calls `read` with the games that remain, and advances past those that it parses.
    fn read_games<T>(&mut self, options: Options, read: impl FnOnce(&mut Games<'_>) -> T) -> T {
        let mut games = Games::resume(&self.batch, options, self.games);
        let result = read(&mut games);
        self.games = games.cursor();
        result
    }
}

/// The batches of a stream, and then those of any further streams.
struct ChainedBatches<R> {
    current: Batches<Decoded<R>>,
    rest: Option<Streams<R>>,
}

type Streams<R> = Box<dyn Iterator<Item = io::Result<Batches<Decoded<R>>>> + Send + Sync>;

impl<R: fmt::Debug> fmt::Debug for ChainedBatches<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.current.fmt(f)
    }
}

impl<R: Read> Iterator for ChainedBatches<R> {
    type Item = Result<Batch, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        let result = loop {
            match self.current.next() {
                Some(result) => break result,
                None => match self.rest.as_mut()?.next()? {
                    Ok(batches) => self.current = batches,
                    Err(error) => break Err(error.into()),
                },
            }
        };
        Some(result.inspect_err(|_| self.rest = None))
    }
}

impl<R: Read> Reader<R> {
    /// Creates a reader with the default options.
    pub fn new(source: R) -> Self {
        Self::with_options(source, Options::new())
    }

    /// Creates a reader with `options`.
    pub fn with_options(source: R, options: Options) -> Self {
        let batches = Batches::of_games(Decoded::new(source, None).keep_utf8_bom(), options);
        Self::from_batches(batches, None, options)
    }

    /// Creates a reader of the batches of one stream, and then of each of `rest`.
    pub(crate) fn from_batches(
        current: Batches<Decoded<R>>,
        rest: Option<Streams<R>>,
        options: Options,
    ) -> Self {
        Self { batches: ChainedBatches { current, rest }, options, cursor: None, scratch: None }
    }

    /// Parses the next game into `game`, and returns whether there was one. Reusing the allocations
    /// of `game` is faster than iterating.
    ///
    /// # Errors
    /// Fails if the source fails, or if a game is so long that its end cannot be found.
    pub fn read_into(&mut self, game: &mut Game) -> Result<bool, ReadError> {
        self.find_in_batches(|games| games.read_into(game))
    }

    /// Returns an iterator over the games whose tags `filter` accepts, as [`Games::filter_tags`] does.
    ///
    /// ```
    /// let file = &b"[Round \"1\"] 1. e4 *\n[Round \"2\"] 1. e5 *"[..];
    /// let reader = stamma::pgn::Reader::new(file);
    /// let mut games = reader.filter_tags(|game| game.tag("Round").is_some_and(|round| round == "2"));
    /// assert_eq!(games.next().unwrap()?.diagnostics()[0].location().line, 2);
    /// assert!(games.next().is_none());
    /// # Ok::<(), stamma::stream::ReadError>(())
    /// ```
    pub fn filter_tags(
        mut self,
        mut filter: impl FnMut(&Game) -> bool,
    ) -> impl Iterator<Item = Result<Game, ReadError>> {
        let mut game = Game::default();
        std::iter::from_fn(move || {
            let result = self.find_into(&mut game, &mut filter);
            result.map(|is_found| is_found.then(|| game.take_compact())).transpose()
        })
    }

    /// Parses the next game whose tags `filter` accepts into `game`, and returns whether there was
    /// one. This is [`filter_tags`](Self::filter_tags) without an allocation for each game.
    ///
    /// # Errors
    /// Fails if the source fails, or if a game is so long that its end cannot be found.
    ///
    /// ```
    /// use stamma::pgn::{Game, Reader};
    ///
    /// let (mut reader, mut game) = (Reader::new(&b"1. e4 * [ECO \"A40\"] 1. d4 *"[..]), Game::default());
    /// assert!(reader.find_into(&mut game, |game| game.tag("ECO").is_some())?);
    /// assert_eq!(game.source(), b"[ECO \"A40\"] 1. d4 *");
    /// assert!(!reader.find_into(&mut game, |_| true)?);
    /// # Ok::<(), stamma::stream::ReadError>(())
    /// ```
    pub fn find_into(
        &mut self,
        game: &mut Game,
        mut filter: impl FnMut(&Game) -> bool,
    ) -> Result<bool, ReadError> {
        self.find_in_batches(|games| games.find_into(game, &mut filter))
    }

    /// An alias of [`find_into`](Self::find_into).
    #[doc(hidden)]
    pub fn read_matching_into(
        &mut self,
        game: &mut Game,
        filter: impl FnMut(&Game) -> bool,
    ) -> Result<bool, ReadError> {
        self.find_into(game, filter)
    }

    /// Parses the games whose tags `filter` accepts on `thread_count` threads, and applies `map` to
    /// them there. The results are passed to `consume` on the calling thread, in stream order.
    ///
    /// # Errors
    /// Returns the first error of `consume`, or a read error after the games that precede it.
    ///
    /// ```
    /// use stamma::{pgn::Reader, stream::ReadError};
    ///
    /// let file = "[ECO \"C20\"] 1. e4 e5 *\n[Round \"2\"] 1. d4 *\n".repeat(5_000);
    /// let mut ply_count = 0;
    /// Reader::new(file.as_bytes()).for_each_parallel(
    ///     std::thread::available_parallelism()?,
    ///     |game| game.tag("ECO").is_some(),
    ///     |game| game.moves().len(),
    ///     |length| Ok::<(), ReadError>(ply_count += length),
    /// )?;
    /// assert_eq!(ply_count, 10_000);
    /// # Ok::<(), ReadError>(())
    /// ```
    pub fn for_each_parallel<T: Send, E: From<ReadError>>(
        self,
        thread_count: NonZeroUsize,
        filter: impl Fn(&Game) -> bool + Sync,
        map: impl Fn(&Game) -> T + Sync,
        mut consume: impl FnMut(T) -> Result<(), E>,
    ) -> Result<(), E>
    where
        R: Send,
    {
        let Self { batches, options, cursor, .. } = self;
        let map_games = |games: &mut Games<'_>| games.map_matches(&filter, &map);
        map_in_order(
            cursor.map(Ok).into_iter().chain(batches.map(|batch| batch.map(BatchCursor::new))),
            thread_count,
            |cursor| cursor.map(|mut cursor| cursor.read_games(options, map_games)),
            |results| results?.into_iter().try_for_each(&mut consume),
        )
    }

    /// Calls `read` with the remaining games of each batch until it returns `true`, and returns
    /// whether it did.
    fn find_in_batches(
        &mut self,
        mut read: impl FnMut(&mut Games<'_>) -> bool,
    ) -> Result<bool, ReadError> {
        loop {
            if let Some(cursor) = &mut self.cursor
                && cursor.read_games(self.options, &mut read)
            {
                return Ok(true);
            }
            // Dropping the batch first lets the next one reuse its buffer.
            self.cursor = None;
            let Some(batch) = self.batches.next() else { return Ok(false) };
            self.cursor = Some(BatchCursor::new(batch?));
        }
    }
}

impl<R: Read> Iterator for Reader<R> {
    type Item = Result<Game, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        let mut scratch = self.scratch.take().unwrap_or_default();
        let result = self.read_into(&mut scratch);
        let scratch = self.scratch.insert(scratch);
        result.map(|is_found| is_found.then(|| scratch.take_compact())).transpose()
    }
}
