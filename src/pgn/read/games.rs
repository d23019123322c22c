//! The games of a text that is in memory.

use std::str::FromStr;
use std::sync::OnceLock;

use super::game_parser::{ParsedGame, TagFilter, parse_into};
use crate::diagnostic::{DiagnosticSink, Error, Limit, Locator, Parsed};
use crate::options::Options;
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
    parse_with(text, Options::new().advice(true))
}

/// Parses every game of `text` as [`parse`] does, with `options`.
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
        self.read_filtered(game, None).is_some()
    }

    /// Parses the tags of the next game into `game`, and the rest of it only if `filter` accepts
    /// them. Returns the result of `filter`, or `None` if there is no game.
    ///
    /// After `Some(false)`, `game` has only its tags and the diagnostics found on the way. A game
    /// that is over the length limit has no tags, and is returned as accepted with its error.
    ///
    /// ```
    /// use stamma::{Options, pgn::{Game, Games}};
    ///
    /// let text = r#"[Round "1"] 1. e4 * [Round "2"] 1. d4 d5 *"#;
    /// let (mut games, mut game) = (Games::new(text, Options::new()), Game::default());
    /// let is_round_two = |game: &Game| game.tag("Round").is_some_and(|round| round == "2");
    /// assert_eq!(games.read_matching_into(&mut game, is_round_two), Some(false));
    /// assert_eq!(games.read_matching_into(&mut game, is_round_two), Some(true));
    /// assert_eq!(game.moves().len(), 2);
    /// ```
    #[inline]
    pub fn read_matching_into(
        &mut self,
        game: &mut Game,
        mut filter: impl FnMut(&Game) -> bool,
    ) -> Option<bool> {
        self.read_filtered(game, Some(&mut filter))
    }

    pub(crate) fn read_filtered(
        &mut self,
        game: &mut Game,
        mut filter: TagFilter<'_>,
    ) -> Option<bool> {
        let (source, options) = (self.locator.text, self.options);
        let start = source.len() - skip_whitespace(&source[self.offset..]).len();
        let mut sink = DiagnosticSink::default();
        let parsed = match self.find_end_if_over_limit(start) {
            Some(end) => {
                game.clear();
                sink.report(Span::new(start, start), Limit::Length(options.max_length));
                Some(ParsedGame { end, is_match: true })
            }
            None => parse_into(source, start, options, game, &mut filter, &mut sink),
        };
        self.offset = parsed.map_or(source.len(), |parsed| parsed.end);
        let game_text = source[start..self.offset].trim_ascii_end();
        if parsed.is_none_or(|parsed| parsed.is_match) {
            game.source.truncate(game_text.len());
            game.source.extend_from_slice(&game_text[game.source.len()..]);
            // The filter may have detected an encoding from the tags alone.
            game.charset = OnceLock::new();
        }
        game.offset = self.locator.base.wrapping_add(start);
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
