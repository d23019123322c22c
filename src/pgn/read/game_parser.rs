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

/// A test on a game that has only its tags and its result.
pub type TagFilter<'a> = Option<&'a mut dyn FnMut(&Game) -> bool>;

/// The end of a parsed game, and whether its tags passed the filter.
#[derive(Clone, Copy)]
pub struct ParsedGame {
    pub end: usize,
    pub is_match: bool,
}

/// Parses the game at `start` of `source` into `game`. Returns `None` if there is none.
///
/// It leaves `game.source` with the header or nothing, for the caller to complete.
#[inline(never)]
pub fn parse_into(
    source: &[u8],
    start: usize,
    options: Options,
    game: &mut Game,
    filter: &mut TagFilter<'_>,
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
    filter: &'a mut TagFilter<'f>,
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
        if options.detail == Detail::Tags {
            let end = skipped.unwrap_or_else(|| movetext.skip(sink));
            self.finish_tags_only(end, sink);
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
        game.source.extend_from_slice(&source[game_offset..movetext.start]);
        end.result.inspect(|result| game.set_result(result.value));
        self.is_match = filter(game);
        if self.is_match && options.detail > Detail::Tags {
            return None;
        }
        if skip_sink.len() > 0 {
            sink.append(skip_sink, 0);
        }
        Some(end)
    }

    /// Finds the result of a game of which only the tags are kept. No tag is validated.
    #[inline]
    fn finish_tags_only(&mut self, end: MovetextEnd, sink: &mut DiagnosticSink) {
        let Recorder { source, game_offset, options, ref mut game, .. } = self.recorder;
        game.deferred_start = Some(options);
        let find_tag = || {
            game.find_reserved_values(source, game_offset, &mut DiagnosticSink::default()).result
        };
        let tag = if end.result.is_none() { find_tag() } else { None };
        resolve_outcome(game, end.result, tag, source, sink);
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
