//! Parsing one game into a [`Game`]: the choice of a consumer for its move text.

use super::recorder::Recorder;
use crate::diagnostic::DiagnosticSink;
use crate::fen::InvalidPosition;
use crate::options::{Detail, Options};
use crate::pgn::game::Game;
use crate::pgn::game::variant::record_variant_moves;
use crate::pgn::parser::{Event, GameVisitor, Movetext, MovetextEnd, Visitor, parse_game};
use crate::pgn::problem::Problem;
use crate::pgn::replay::replay;
use crate::pgn::tags::reserved::ReservedValues;
use crate::pgn::tags::{resolve_outcome, validate_tag_value};
use crate::text::Span;

/// A test on a game of which only the tags and the result are parsed.
pub struct TagFilter<'a> {
    pub predicate: &'a mut dyn FnMut(&Game) -> bool,
    /// Whether a game has its whole source in `predicate` and after it is rejected. If not, it has
    /// only its header, and nothing but its tags and its result may be read.
    pub keeps_movetext: bool,
    /// A further test on the moves of a game that `predicate` accepts.
    #[cfg(feature = "compression")]
    pub probe: Option<super::probe::Probe<'a>>,
}

impl<'a> TagFilter<'a> {
    pub fn new(predicate: &'a mut dyn FnMut(&Game) -> bool, keeps_movetext: bool) -> Self {
        Self {
            predicate,
            keeps_movetext,
            #[cfg(feature = "compression")]
            probe: None,
        }
    }
}

/// The end of a parsed game, and whether its tags passed the filter.
#[derive(Clone, Copy)]
pub struct ParsedGame {
    pub end: usize,
    pub is_match: bool,
}

/// Parses the game at `start` of `source` into `game`. Returns `None` if there is none.
///
/// It leaves `game.source` with a prefix of the game's text, for the caller to complete.
#[inline(never)]
pub fn parse_into(
    source: &[u8],
    start: usize,
    options: Options,
    game: &mut Game,
    filter: &mut Option<TagFilter<'_>>,
    sink: &mut DiagnosticSink,
) -> Option<ParsedGame> {
    let mut parser = GameParser {
        recorder: Recorder::new(source, start, options, game),
        filter,
        is_match: true,
        has_every_node: options.detail == Detail::Full,
    };
    let end = parse_game(source, start, options, &mut parser, sink)?;
    let GameParser { is_match, has_every_node, .. } = parser;
    game.has_complete_tree = is_match && has_every_node && sink.error_count() == 0;
    Some(ParsedGame { end, is_match })
}

struct GameParser<'a, 'f> {
    recorder: Recorder<'a>,
    filter: &'a mut Option<TagFilter<'f>>,
    is_match: bool,
    /// Whether the game gets a node for every move and annotation, unless it has an error.
    has_every_node: bool,
}

impl Visitor for GameParser<'_, '_> {
    #[inline(always)]
    fn visit(&mut self, event: Event, span: Span, sink: &mut DiagnosticSink) {
        self.recorder.visit(event, span, sink);
    }
}

impl GameVisitor for GameParser<'_, '_> {
    #[inline]
    fn visit_movetext(
        &mut self,
        movetext: &Movetext<'_>,
        sink: &mut DiagnosticSink,
    ) -> MovetextEnd {
        let Recorder { source, game_offset, options, .. } = self.recorder;
        self.recorder.is_past_header = true;
        let skipped = self.apply_filter(movetext, sink);
        if let Some(end) = skipped.filter(|_| !self.is_match) {
            return end;
        }
        if options.advice {
            for tag in &self.recorder.game.tags {
                validate_tag_value(
                    source,
                    tag.name.span(game_offset),
                    tag.value.span(game_offset),
                    sink,
                );
            }
        }
        if options.detail == Detail::Tags || skipped.is_some() {
            let end = skipped.unwrap_or_else(|| movetext.skip(sink));
            resolve_skipped_outcome(self.recorder.game, end, source, game_offset);
            return end;
        }
        let reserved = self.recorder.game.find_reserved_values(source, game_offset, sink);
        let end = match reserved.parse_start(source, options, sink) {
            Some(Ok(start)) => {
                self.recorder.game.start = Some(start);
                replay(movetext, &reserved, &mut self.recorder, sink)
            }
            Some(Err(invalid)) => self.parse_without_position(movetext, &reserved, invalid, sink),
            None => match reserved.find_accepted_variant(source, options) {
                Some(variant) => {
                    self.has_every_node = false;
                    record_variant_moves(variant, movetext, &mut self.recorder, sink)
                }
                None => movetext.skip(sink),
            },
        };
        resolve_outcome(self.recorder.game, end.result, reserved.result, source, sink);
        end
    }
}

impl GameParser<'_, '_> {
    /// Runs the filter, if there is one, on the tags and the result. Returns the end of the move
    /// text if the filter has rejected the game or only its tags are kept.
    #[inline]
    fn apply_filter(
        &mut self,
        movetext: &Movetext<'_>,
        sink: &mut DiagnosticSink,
    ) -> Option<MovetextEnd> {
        let filter = self.filter.as_mut()?;
        let Recorder { source, game_offset, options, ref mut game, .. } = self.recorder;
        let mut skip_sink = DiagnosticSink::default();
        let end = movetext.skip(&mut skip_sink);
        let text_end = if filter.keeps_movetext { end.offset } else { movetext.start };
        game.source.extend_from_slice(&source[game_offset..text_end]);
        (game.next_byte, game.options.detail) = (source.get(text_end).copied(), Detail::Tags);
        resolve_skipped_outcome(game, end, source, game_offset);
        self.is_match = (filter.predicate)(game);
        #[cfg(feature = "compression")]
        if let Some(probe) = filter.probe.as_mut()
            && self.is_match
            // A game that is damaged gets the full replay, which reports that.
            && sink.len() + skip_sink.len() == 0
        {
            probe.run(game, game_offset, movetext, end);
            self.is_match = *probe.answer != Some(false);
            if probe.answer.is_some() && !(self.is_match && probe.keeps_moves) {
                return Some(end);
            }
        }
        if self.is_match && options.detail > Detail::Tags {
            game.options.detail = options.detail;
            return None;
        }
        if skip_sink.len() > 0 {
            sink.append(skip_sink, 0);
        }
        Some(end)
    }

    /// Parses a game whose `FEN` tag is not a legal position. With no moves it is only a diagram,
    /// and the problems of the position are one warning.
    #[cold]
    fn parse_without_position(
        &mut self,
        movetext: &Movetext<'_>,
        reserved: &ReservedValues,
        invalid: InvalidPosition,
        sink: &mut DiagnosticSink,
    ) -> MovetextEnd {
        let (mut has_moves, mut unused_sink) = (false, DiagnosticSink::default());
        let mut visit: &mut dyn FnMut(Event, Span) = &mut |event, span| {
            has_moves |= matches!(event, Event::Move(_) | Event::InvalidToken);
            self.recorder.visit(event, span, &mut unused_sink);
        };
        let end = movetext.parse(&mut visit, sink);
        self.recorder.game.diagram = Some(Box::new(invalid.board()));
        match reserved.fen.filter(|_| !has_moves) {
            Some(span) => {
                let problems = invalid.problems().iter().map(|problem| problem.value.clone());
                sink.report(span, Problem::Diagram(problems.collect()))
                    .set_board(&invalid.board(), []);
            }
            None => invalid.report(sink),
        }
        end
    }
}

/// Sets the result of a game whose move text was skipped. No tag is validated.
#[inline]
fn resolve_skipped_outcome(game: &mut Game, end: MovetextEnd, source: &[u8], game_offset: usize) {
    if let Some(result) = end.result {
        return game.set_result(result.value);
    }
    let unused_sink = &mut DiagnosticSink::default();
    let tag = game.find_reserved_values(source, game_offset, unused_sink).result;
    resolve_outcome(game, None, tag, source, unused_sink);
}
