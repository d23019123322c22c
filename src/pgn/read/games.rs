//! The games of a text that is in memory.

use std::str::FromStr;

use super::detect::{parse_in_languages, report_mismatch};
use super::game_parser::{ParsedGame, TagFilter, parse_into};
use crate::diagnostic::{DiagnosticSink, Error, Limit, Locator, Parsed};
use crate::options::{Detail, Options};
use crate::pgn::game::Game;
use crate::pgn::parser::{SkipMovetext, parse_game};
use crate::pgn::problem::Problem;
use crate::stream::Batch;
use crate::syntax::primitives::skip_whitespace;
use crate::text::Span;

/// Parses and replays every game of `text`. The diagnostics are those of all games, with advice.
///
/// ```
/// let parsed = stamma::pgn::parse("1. e4 e5 2. Ke3 * 1. d4 *");
/// assert_eq!(parsed.value.iter().map(|game| game.moves().len()).collect::<Vec<_>>(), [2, 1]);
/// assert_eq!(parsed.diagnostics.len(), 1);
/// ```
pub fn parse(text: impl AsRef<[u8]>) -> Parsed<Vec<Game>> {
    parse_with(text, Options::WITH_ADVICE)
}

/// Parses every game of `text` with `options`. [`parse`] uses [`Options::WITH_ADVICE`].
///
/// ```
/// use stamma::{Language, Options, pgn};
///
/// let parsed = pgn::parse_with("1. Sf3 Sf6 *", Options::new().language(Language::German));
/// assert_eq!((parsed.value[0].moves().len(), parsed.diagnostics.len()), (2, 0));
/// ```
pub fn parse_with(text: impl AsRef<[u8]>, options: Options) -> Parsed<Vec<Game>> {
    let value = Vec::from_iter(Games::new(&text, options));
    let diagnostics = value.iter().flat_map(Game::diagnostics).cloned().collect();
    Parsed { value, diagnostics }
}

impl FromStr for Game {
    type Err = Error;

    fn from_str(source: &str) -> Result<Self, Error> {
        let mut games = Games::new(source, Options::new());
        let (game, mut sink) = (games.next(), DiagnosticSink::default());
        if game.is_none() {
            sink.report(Span::default(), Problem::NoGame);
        } else if let Some(second) = games.next() {
            sink.report(second.span(), Problem::SecondGame);
        }
        let mut diagnostics = game.as_ref().map_or_default(|game| game.diagnostics().to_vec());
        diagnostics.append(&mut sink.into_parsed(source.as_bytes(), ()).diagnostics);
        Parsed { value: game, diagnostics }.into_value()
    }
}

/// An iterator over the games of a text. Comments alone make no game.
///
/// `Reader` has the same methods for a stream, where they can also fail.
///
/// ```
/// use stamma::{Options, pgn::{Game, Games}};
///
/// let (mut games, mut game) = (Games::new("1. e4 e5 * 1. d4 *", Options::new()), Game::default());
/// let mut plies = 0;
/// while games.read_into(&mut game) {
///     plies += game.moves().len();
/// }
/// assert_eq!(plies, 3);
/// ```
#[derive(Clone, Debug)]
pub struct Games<'a> {
    locator: Locator<'a>,
    options: Options,
    /// The end of the last game.
    offset: usize,
    /// The game into which the iterator parses.
    scratch: Option<Box<Game>>,
}

/// How far a [`Games`] has come in a batch. It borrows nothing, so it can be stored beside the batch.
#[cfg(feature = "reader")]
#[derive(Clone, Copy, Debug)]
pub struct GamesCursor {
    offset: usize,
    located: (usize, crate::diagnostic::Location),
}

#[cfg(feature = "reader")]
impl<'a> Games<'a> {
    pub(crate) fn cursor(&self) -> GamesCursor {
        GamesCursor { offset: self.offset, located: self.locator.cursor }
    }

    /// Returns the games of `batch` from `cursor` on.
    pub(crate) fn resume(batch: &'a Batch, options: Options, cursor: GamesCursor) -> Self {
        let mut games = Self::in_batch(batch, options);
        (games.offset, games.locator.cursor) = (cursor.offset, cursor.located);
        games
    }

    /// Parses the games whose tags `filter` accepts on `thread_count` threads, and applies `map` to
    /// them there. The results are passed to `consume` on the calling thread, in text order.
    ///
    /// # Errors
    /// Returns the first error of `consume`.
    pub fn for_each_parallel<T: Send, E>(
        mut self,
        thread_count: std::num::NonZeroUsize,
        filter: impl Fn(&Game) -> bool + Sync,
        map: impl Fn(&Game) -> T + Sync,
        mut consume: impl FnMut(T) -> Result<(), E>,
    ) -> Result<(), E> {
        crate::stream::map_in_order(
            std::iter::from_fn(|| self.take_batch()),
            thread_count,
            |mut games| games.map_matches(&filter, &map),
            |results| results.into_iter().try_for_each(&mut consume),
        )
    }

    /// Returns the result of `map` for each remaining game whose tags `filter` accepts.
    pub(super) fn map_matches<T>(
        &mut self,
        filter: impl Fn(&Game) -> bool,
        map: impl Fn(&Game) -> T,
    ) -> Vec<T> {
        let mut game = Game::default();
        std::iter::from_fn(|| self.find_into(&mut game, &filter).then(|| map(&game))).collect()
    }

    /// Removes and returns the next games, which are enough for one task of a thread.
    fn take_batch(&mut self) -> Option<Self> {
        const BATCH_BYTES: usize = 256 << 10;
        let (text, options, offset) = (self.locator.text, self.options, self.offset);
        let rest = Some(&text[offset..]).filter(|rest| !rest.is_empty())?;
        let length = std::iter::successors(Some(BATCH_BYTES), |length| length.checked_mul(2))
            .map_while(|length| rest.get(..length))
            .find_map(|prefix| super::boundary::find_last_boundary(prefix, options));
        self.offset += length.unwrap_or(rest.len());
        let locator = Locator { text: &text[..self.offset], ..self.locator };
        self.locator.advance_to(self.offset);
        Some(Self { locator, options, offset, scratch: None })
    }
}

impl<'a> Games<'a> {
    /// Returns the games of `text`.
    pub fn new(text: &'a (impl AsRef<[u8]> + ?Sized), options: Options) -> Self {
        Self { locator: Locator::new(text.as_ref()), options, offset: 0, scratch: None }
    }

    /// Returns the games of `batch`. Spans and locations count from the start of its stream.
    pub fn in_batch(batch: &'a Batch, options: Options) -> Self {
        Self { locator: batch.locator(), options, offset: 0, scratch: None }
    }

    /// Parses the next game into `game`, and returns whether there was one. Reusing the allocations
    /// of `game` is faster than iterating.
    pub fn read_into(&mut self, game: &mut Game) -> bool {
        self.read_next(game, None).is_some()
    }

    /// Parses the next game whose tags `filter` accepts into `game`, and returns whether there was
    /// one. This is [`filter_tags`](Self::filter_tags) without an allocation for each game.
    ///
    /// ```
    /// use stamma::{Options, pgn::{Game, Games}};
    ///
    /// let text = r#"[Round "1"] 1. e4 * [Round "2"] 1. d4 d5 *"#;
    /// let (mut games, mut game) = (Games::new(text, Options::new()), Game::default());
    /// assert!(games.find_into(&mut game, |game| game.tag("Round").is_some_and(|round| round == "2")));
    /// assert_eq!(game.moves().len(), 2);
    /// assert!(!games.find_into(&mut game, |_| true));
    /// ```
    #[inline]
    pub fn find_into(&mut self, game: &mut Game, mut filter: impl FnMut(&Game) -> bool) -> bool {
        std::iter::from_fn(|| self.read_matching_into(game, &mut filter)).any(|is_match| is_match)
    }

    /// Returns an iterator over the games whose tags `filter` accepts. It receives each game with
    /// [`Detail::Tags`], so the moves of a game that it rejects are not parsed unless it reads them.
    /// A game that is over the length limit has no tags, and is accepted with its error.
    pub fn filter_tags(
        mut self,
        mut filter: impl FnMut(&Game) -> bool,
    ) -> impl Iterator<Item = Game> {
        let mut game = Game::default();
        std::iter::from_fn(move || {
            self.find_into(&mut game, &mut filter).then(|| game.take_compact())
        })
    }

    /// One step of [`find_into`](Self::find_into): returns the result of `filter` for the next game,
    /// or `None` if there is none. It is hidden because `Reader` has another meaning for this name.
    #[doc(hidden)]
    #[inline]
    pub fn read_matching_into(
        &mut self,
        game: &mut Game,
        mut filter: impl FnMut(&Game) -> bool,
    ) -> Option<bool> {
        self.read_next(game, Some(TagFilter::new(&mut filter, true)))
    }

    /// As [`Self::read_matching_into`], but only the tags and the result of a game may be read
    /// until `filter` has accepted it.
    #[cfg(feature = "compression")]
    #[inline]
    pub(crate) fn read_filtered(
        &mut self,
        game: &mut Game,
        filter: Option<&mut dyn FnMut(&Game) -> bool>,
    ) -> Option<bool> {
        self.read_next(game, filter.map(|predicate| TagFilter::new(predicate, false)))
    }

    /// As [`Self::read_filtered`], and also rejects a game that fails `probe`.
    #[cfg(feature = "compression")]
    pub(crate) fn read_probed<'f>(
        &mut self,
        game: &mut Game,
        predicate: &'f mut dyn FnMut(&Game) -> bool,
        probe: Option<super::probe::Probe<'f>>,
    ) -> Option<bool> {
        self.read_next(game, Some(TagFilter { probe, ..TagFilter::new(predicate, false) }))
    }

    fn read_next(&mut self, game: &mut Game, mut filter: Option<TagFilter<'_>>) -> Option<bool> {
        let (source, options) = (self.locator.text, self.options);
        let start = source.len() - skip_whitespace(&source[self.offset..]).len();
        game.offset = self.locator.base.wrapping_add(start);
        let mut sink = DiagnosticSink::default();
        let mut parsed = match self.find_end_if_over_limit(start) {
            Some(end) => {
                // No detail would keep more of this game.
                game.clear(options.detail(Detail::Full));
                sink.report(Span::new(start, start), Limit::Length(options.max_length));
                Some(ParsedGame { end, is_match: true })
            }
            None if options.has_several_languages() && options.detail > Detail::Tags => {
                parse_in_languages(source, start, options, game, &mut filter, &mut sink)
            }
            None => parse_into(source, start, options, game, &mut filter, &mut sink),
        };
        // Moves in ICCF notation are lexed as move numbers, which causes no error.
        if (sink.error_count() > 0 || game.moves.is_empty())
            && game.options.detail > Detail::Tags
            && game.start.is_some()
            && parsed.is_some()
            && report_mismatch(source, start, game.options, &mut sink)
        {
            game.has_complete_tree = false;
        }
        self.offset = parsed.map_or(source.len(), |parsed| parsed.end);
        let game_text = source[start..self.offset].trim_ascii_end();
        if game.tags.is_empty()
            && crate::pgn::uci::reject_uci_lines(game, game_text, start, &mut sink)
        {
            parsed = Some(ParsedGame { end: self.offset, is_match: true });
        }
        if filter.as_ref().is_none_or(|filter| filter.keeps_movetext)
            || parsed.is_none_or(|parsed| parsed.is_match)
        {
            game.source.truncate(game_text.len());
            game.source.extend_from_slice(&game_text[game.source.len()..]);
            game.next_byte = source.get(start + game_text.len()).copied();
            if filter.is_some() {
                // The filter may have derived values from a prefix of the source.
                game.clear_caches();
            }
        }
        if sink.len() > 0 {
            game.diagnostics = sink.locate_record(Span::new(start, self.offset), &mut self.locator);
        }
        Some(parsed?.is_match)
    }

    /// Returns the end of the game at `start` if it is longer than the limit.
    #[inline]
    fn find_end_if_over_limit(&self, start: usize) -> Option<usize> {
        let (source, max_length) = (self.locator.text, self.options.max_length);
        if source.len() - start <= max_length {
            return None;
        }
        let (options, mut visitor) = (self.options.advice(false), SkipMovetext::default());
        let end = parse_game(source, start, options, &mut visitor, &mut DiagnosticSink::default())?;
        (source[start..end].trim_ascii_end().len() > max_length).then_some(end)
    }
}

impl Iterator for Games<'_> {
    type Item = Game;

    fn next(&mut self) -> Option<Game> {
        let mut scratch = self.scratch.take().unwrap_or_default();
        let is_found = self.read_into(&mut scratch);
        let scratch = self.scratch.insert(scratch);
        is_found.then(|| scratch.take_compact())
    }
}
