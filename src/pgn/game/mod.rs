//! A parsed game.

pub mod comment_commands;
pub mod ply_annotations;
mod reparse;
pub mod storage;
pub mod variant;
pub mod variation;

use std::borrow::Cow;
use std::sync::OnceLock;

use self::comment_commands::Conventions;
use self::reparse::ReparsedGame;
use self::storage::{Node, RelativeSpan, Tag};
use crate::chess::{Board, Move, Outcome, Position};
use crate::diagnostic::{Diagnostic, DiagnosticSink, Error, Severity, printable};
use crate::options::{Detail, Options};
use crate::pgn::tags::reserved::ReservedValues;
use crate::san::San;
use crate::text::{Charset, Span, unescape};

/// One game: its tags, moves and annotations, and its diagnostics.
///
/// It displays in PGN export format. `FromStr` parses exactly one game, and fails on a warning.
///
/// Only [`moves`](Self::moves) and the diagnostics depend on the [`Detail`] with which it was parsed.
/// Any other method that needs more than was kept parses the source again, once.
///
/// ```
/// use stamma::{Outcome, pgn::Game};
///
/// let game: Game = r#"[Round "3"] 1.f3 e5 2.g4 Qh4 0-1"#.parse()?;
/// assert_eq!((game.moves().len(), game.outcome().as_str()), (4, "0-1"));
/// assert!(game.end().unwrap().is_checkmate());
/// assert!(game.to_string().contains("1. f3 e5 2. g4 Qh4# 0-1"));
/// # Ok::<(), stamma::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Game {
    pub(in crate::pgn) source: Vec<u8>,
    pub(in crate::pgn) tags: Vec<Tag>,
    pub(in crate::pgn) moves: Vec<Move>,
    /// The whole tree, flat and in source order, so that nothing recurses over it.
    pub(in crate::pgn) nodes: Vec<Node>,
    /// The number of nodes that precede the tags: line comments and text outside the game.
    pub(in crate::pgn) leading_node_count: usize,
    /// The text outside any game that follows the last game of the input.
    pub(in crate::pgn) trailing_text: Option<RelativeSpan>,
    /// Whether the result is `0-0`, for which `outcome` is `Unknown`.
    pub(in crate::pgn) is_double_forfeit: bool,
    /// The offset of `source` in the input.
    pub(in crate::pgn) offset: usize,
    /// Detected when the first value that is not UTF-8 is decoded.
    pub(in crate::pgn) charset: OnceLock<Charset>,
    /// Detected when the first comment that depends on them is read.
    pub(in crate::pgn) conventions: OnceLock<Conventions>,
    pub(in crate::pgn) start: Option<Position>,
    /// The detail is that which was kept: `Tags` for a game that a filter has not accepted.
    pub(in crate::pgn) options: Options,
    /// The byte that follows `source` in the input.
    pub(in crate::pgn) next_byte: Option<u8>,
    /// Parsed when an operation first needs more than the detail of `options`.
    reparsed: OnceLock<Box<ReparsedGame>>,
    pub(in crate::pgn) end: Option<Position>,
    /// The board of a `FEN` tag that is not a legal position.
    pub(in crate::pgn) diagram: Option<Box<Board>>,
    pub(in crate::pgn) outcome: Outcome,
    /// Whether `nodes` holds everything in the move text.
    pub(in crate::pgn) has_complete_tree: bool,
    pub(in crate::pgn) diagnostics: Vec<Diagnostic>,
}

impl Game {
    /// Returns the value of the tag `name`, which matches in any letter case. If the tag is
    /// repeated, the last one counts.
    #[inline]
    pub fn tag(&self, name: &str) -> Option<Cow<'_, str>> {
        let has_name = |tag: &&Tag| {
            tag.name.len() == name.len() && {
                let (actual, expected) = (tag.name.slice(&self.source), name.as_bytes());
                // An exact match is the usual one, and is quicker to confirm.
                actual == expected || actual.eq_ignore_ascii_case(expected)
            }
        };
        self.tags.iter().rfind(has_name).map(|tag| self.decode_value(tag))
    }

    /// Returns the names and values of all tags, in source order.
    pub fn tags(&self) -> impl Iterator<Item = (&str, Cow<'_, str>)> {
        // The grammar allows only ASCII in a name.
        let name = |tag: &Tag| str::from_utf8(tag.name.slice(&self.source)).unwrap_or_default();
        self.tags.iter().map(move |tag| (name(tag), self.decode_value(tag)))
    }

    /// Decodes `bytes`, which come from this game. Valid UTF-8 stays as it is, because an edited file
    /// may mix encodings. Other bytes get the encoding that is detected for the whole game.
    #[inline]
    pub(in crate::pgn) fn decode<'a>(&self, bytes: &'a [u8]) -> Cow<'a, str> {
        match str::from_utf8(bytes) {
            Ok(text) => text.into(),
            Err(_) => self.charset().decode(bytes),
        }
    }

    #[inline(never)]
    pub(in crate::pgn) fn charset(&self) -> Charset {
        *self.charset.get_or_init(|| Charset::detect(&self.source))
    }

    /// Returns the encoding with which tags and comments are decoded. It is guessed from the
    /// bytes of the whole game, and is UTF-8 if they are valid UTF-8.
    #[cfg(feature = "reader")]
    pub fn encoding(&self) -> &'static encoding_rs::Encoding {
        self.charset().0
    }

    /// Returns the span of [`source`](Self::source) in the input.
    pub fn span(&self) -> Span {
        Span::new(self.offset, self.offset + self.source.len())
    }

    /// Decoding comes first, because a backslash may be the second byte of a Shift-JIS character.
    #[inline]
    fn decode_value(&self, tag: &Tag) -> Cow<'_, str> {
        let decoded = self.decode(tag.value.slice(&self.source));
        if tag.is_escaped { unescape(decoded) } else { decoded }
    }

    /// Finds the reserved tags of this game, which starts at `offset` of `source`.
    #[inline]
    pub(in crate::pgn) fn find_reserved_values(
        &self,
        source: &[u8],
        offset: usize,
        sink: &mut DiagnosticSink,
    ) -> ReservedValues {
        ReservedValues::find(source, offset, &self.tags, sink)
    }

    /// Returns the position before the first move, or `None` if the `FEN` tag is not a legal
    /// position or the game is a variant with other rules.
    #[inline]
    pub fn start(&self) -> Option<Position> {
        if self.options.detail == Detail::Tags { self.parse_start() } else { self.start }
    }

    fn parse_start(&self) -> Option<Position> {
        let (source, sink) = (&self.source, &mut DiagnosticSink::default());
        self.find_reserved_values(source, 0, sink).parse_start(source, self.options, sink)?.ok()
    }

    /// Returns the position after the main line, up to any error in it.
    #[inline]
    pub fn end(&self) -> Option<Position> {
        self.ensure_detail(Detail::MainLine).end
    }

    /// Returns the board at the [`end`](Self::end), or that of a `FEN` tag that is only a diagram.
    pub fn board(&self) -> Option<Board> {
        let game = self.ensure_detail(Detail::MainLine);
        game.end.map(|end| end.board).or(game.diagram.as_deref().copied())
    }

    /// Returns the moves of the main line, up to any error in it. With [`Detail::Tags`] none are
    /// stored, and the slice is empty: [`plies`](Self::plies) has them with any detail.
    pub fn moves(&self) -> &[Move] {
        &self.moves
    }

    /// Returns the position after each move of the main line.
    #[inline]
    pub fn positions(&self) -> impl Iterator<Item = Position> {
        let game = self.ensure_detail(Detail::MainLine);
        game.start.unwrap_or_default().replay_positions(game.moves.iter().copied())
    }

    /// Calls `visit` with each of [`positions`](Self::positions), which avoids copying them.
    ///
    /// # Errors
    /// Returns the first error of `visit`, and stops there.
    #[inline]
    pub fn visit_positions<E>(
        &self,
        mut visit: impl FnMut(&Position) -> Result<(), E>,
    ) -> Result<(), E> {
        let game = self.ensure_detail(Detail::MainLine);
        let mut position = game.start.unwrap_or_default();
        game.moves.iter().try_for_each(|&mv| {
            position.make_move(mv);
            visit(&position)
        })
    }

    /// Returns the standard SAN of each move of the main line.
    #[inline]
    pub fn sans(&self) -> impl Iterator<Item = San> {
        let game = self.ensure_detail(Detail::MainLine);
        let mut position = game.start.unwrap_or_default();
        game.moves.iter().map(move |&mv| position.make_move_returning_san(mv))
    }

    /// Returns as much of `round 3, Orlen - Tavik` as the tags give, for a message. Long values are
    /// cut, and control characters are escaped.
    pub fn describe(&self) -> Option<String> {
        const MAX_VALUE_CHARS: usize = 40;
        let [round, white, black] = ["Round", "White", "Black"].map(|name| {
            let value = self.tag(name).filter(|value| !matches!(value.trim(), "" | "?" | "-"))?;
            Some(format!("{:.MAX_VALUE_CHARS$}", printable(value.trim())))
        });
        let players = (white.is_some() || black.is_some()).then(|| {
            format!("{} - {}", white.as_deref().unwrap_or("?"), black.as_deref().unwrap_or("?"))
        });
        let round = round.map(|round| format!("round {round}"));
        round.into_iter().chain(players).reduce(|round, players| format!("{round}, {players}"))
    }

    /// Returns the result after the moves, or else that of the `Result` tag.
    pub fn outcome(&self) -> Outcome {
        self.outcome
    }

    /// Returns the errors, warnings and advice for this game, in source order. They are those of
    /// the checks that its [`Detail`] selects.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }

    /// Returns whether any diagnostic is an error.
    #[inline]
    pub fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(|diagnostic| diagnostic.severity() == Severity::Error)
    }

    /// Returns the game if it has no diagnostic other than advice.
    ///
    /// # Errors
    /// Returns every error and warning.
    pub fn into_result(self) -> Result<Self, Error> {
        Error::check(self.diagnostics.clone()).map(|()| self)
    }

    /// Returns the game as it was written. That includes the comments and outside text before its
    /// tags and, for the last game of the input, those after its result.
    pub fn source(&self) -> &[u8] {
        &self.source
    }

    /// Returns this game with no spare capacity. `self` is left with room for the next game.
    #[inline]
    pub(in crate::pgn) fn take_compact(&mut self) -> Self {
        Self {
            source: std::mem::take(&mut self.source),
            diagnostics: std::mem::take(&mut self.diagnostics),
            diagram: self.diagram.take(),
            charset: std::mem::take(&mut self.charset),
            conventions: std::mem::take(&mut self.conventions),
            reparsed: std::mem::take(&mut self.reparsed),
            tags: take_exact(&mut self.tags),
            moves: take_exact(&mut self.moves),
            nodes: take_exact(&mut self.nodes),
            ..*self
        }
    }

    /// Discards the values that were derived from `source` on demand.
    #[inline(always)]
    pub(in crate::pgn) fn clear_caches(&mut self) {
        (self.charset, self.conventions) = (OnceLock::new(), OnceLock::new());
        self.reparsed = OnceLock::new();
    }

    /// Empties the game for parsing with `options`, and keeps its allocations.
    #[inline(always)]
    pub(in crate::pgn) fn clear(&mut self, options: Options) {
        self.source.clear();
        self.clear_caches();
        (self.options, self.trailing_text, self.is_double_forfeit) = (options, None, false);
        self.tags.clear();
        self.moves.clear();
        self.nodes.clear();
        self.diagnostics.clear();
        (self.start, self.end, self.diagram) = (None, None, None);
        (self.leading_node_count, self.outcome, self.has_complete_tree) =
            (0, Outcome::Unknown, false);
    }
}

/// Returns the elements of `buffer` with no spare capacity. `buffer` must be cleared before its
/// next use, and has the capacity for a game of a similar size.
#[inline]
fn take_exact<T: Copy>(buffer: &mut Vec<T>) -> Vec<T> {
    // Up to this size, a copy costs less than shrinking an allocation.
    const MAX_COPY_BYTES: usize = 4 << 10;
    if size_of_val(&buffer[..]) <= MAX_COPY_BYTES {
        return buffer.clone();
    }
    let mut elements = std::mem::replace(buffer, Vec::with_capacity(4 * buffer.len()));
    elements.shrink_to_fit();
    elements
}
