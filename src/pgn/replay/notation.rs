//! The replay of a game whose moves are resolved a line at a time, as in descriptive notation.

use std::collections::VecDeque;

use super::player::Player;
use crate::chess::{Move, Position};
use crate::diagnostic::DiagnosticSink;
use crate::notation::{LineSearch, Wings};
use crate::options::Notation;
use crate::pgn::lexer::notation::measure_move;
use crate::pgn::parser::{Event, Movetext, MovetextEnd, Visitor};
use crate::pgn::read::recorder::Recorder;
use crate::text::{Span, Spanned};

/// The text of the moves of one line, without those of its variations.
#[derive(Default)]
pub struct WrittenLine {
    /// Adjacent moves in descriptive notation share a span, because only the board divides them.
    spans: Vec<Span>,
    /// The first token that is not a move. The line is not read past it.
    invalid_token: Option<Span>,
}

/// Returns the main line and then each variation in source order, or `None` if no move of
/// `movetext` is in the notation of its lexer.
#[cold]
pub fn collect_lines(movetext: &Movetext<'_>) -> Option<Vec<WrittenLine>> {
    let (source, notation) = (movetext.lexer.source, movetext.lexer.notation?);
    let (mut lines, mut parent_indices, mut index) = (vec![WrittenLine::default()], Vec::new(), 0);
    let (mut has_pattern, mut follows_pattern) = (false, false);
    movetext.scan(&mut |event, span| {
        let is_pattern =
            event == Event::InvalidToken && measure_move(&source[span.start..], notation).is_some();
        let line = &mut lines[index];
        match (event, line.spans.last_mut()) {
            (Event::VariationStart { .. }, _) => {
                parent_indices.push(std::mem::replace(&mut index, lines.len()));
                lines.push(WrittenLine::default());
            }
            (Event::VariationEnd { .. }, _) => index = parent_indices.pop().unwrap_or(0),
            _ if line.invalid_token.is_some() => {}
            (_, Some(last)) if is_pattern && follows_pattern => last.end = span.end,
            (Event::InvalidToken, _) if !is_pattern => line.invalid_token = Some(span),
            (Event::InvalidToken | Event::Move(_), _) => line.spans.push(span),
            _ => {}
        }
        has_pattern |= is_pattern;
        follows_pattern = is_pattern && notation == Notation::Descriptive;
    });
    has_pattern.then_some(lines)
}

/// The progress of the replay in one line.
#[derive(Default)]
struct LineCursor {
    /// The moves that are certain and not yet played.
    moves: VecDeque<Spanned<Move>>,
    /// The end of the last move that was played.
    offset: usize,
    /// The wings of the pieces before and after that move.
    wings: Option<[Wings; 2]>,
}

impl WrittenLine {
    /// Resolves the moves of this line from `start`, and reports the first that is not certain.
    fn resolve_moves(
        &self,
        movetext: &Movetext<'_>,
        start: Position,
        wings: Wings,
        sink: &mut DiagnosticSink,
    ) -> LineCursor {
        let source = movetext.lexer.source;
        let mut search = LineSearch::with_wings(start, wings, movetext.options);
        self.spans.iter().for_each(|&span| search.read_moves(source, span, sink));
        if let Some(span) = self.invalid_token {
            search.reject_token(source, span, sink);
        }
        LineCursor { moves: search.finish(source, sink).into(), offset: 0, wings: Some([wings; 2]) }
    }
}

/// Plays `movetext`, whose `lines` are those of [`collect_lines`], and returns its end.
#[cold]
pub fn replay_lines<'a>(
    movetext: &'a Movetext<'a>,
    lines: &[WrittenLine],
    recorder: &'a mut Recorder<'_>,
    sink: &mut DiagnosticSink,
) -> MovetextEnd {
    let (mut player, mut move_sink) = (Player::new(movetext, recorder), DiagnosticSink::default());
    let (mut lines, mut parents) = (lines.iter(), Vec::new());
    let mut start_line = |start: Option<Position>, wings: Option<Wings>, sink: &mut _| {
        lines.next().zip(start).map_or_default(|(line, start)| {
            line.resolve_moves(movetext, start, wings.unwrap_or_else(|| Wings::new(&start)), sink)
        })
    };
    let mut cursor = start_line(player.get_position(), None, &mut move_sink);
    let mut visit: &mut dyn FnMut(Event, Span) = &mut |event, span| {
        let sink = &mut move_sink;
        if !matches!(event, Event::Move(_) | Event::InvalidToken) {
            player.visit(event, span, sink);
        }
        match event {
            Event::Move(_) | Event::InvalidToken => {
                while let Some(mv) = cursor.moves.pop_front_if(|mv| mv.span.start < span.end) {
                    player.play_resolved_move(mv, sink);
                    cursor.offset = mv.span.end;
                    cursor.wings = cursor.wings.map(|[_, wings]| [wings, wings.after(mv.value)]);
                }
                if cursor.moves.is_empty() && cursor.offset <= span.start {
                    player.abandon_line();
                }
            }
            Event::VariationStart { .. } => {
                let wings = cursor.wings.map(|[before, _]| before);
                let variation = start_line(player.get_position(), wings, sink);
                parents.push(std::mem::replace(&mut cursor, variation));
            }
            Event::VariationEnd { .. } => cursor = parents.pop().unwrap_or_default(),
            _ => {}
        }
    };
    let end = movetext.parse(&mut visit, sink);
    player.finish(&mut move_sink);
    sink.append(move_sink, 0);
    end
}
