//! The sequence of the sections of a game, and of the games of a text.

use super::event::{Event, Visitor};
use super::header::parse_header;
use super::movetext::{Movetext, MovetextEnd};
use super::trailer::parse_trailer;
use crate::diagnostic::DiagnosticSink;
use crate::options::Options;
use crate::pgn::lexer::Lexer;
use crate::text::Span;

/// A consumer of the events of whole games.
pub trait GameVisitor: Visitor {
    /// Receives the move text once the header has been visited. The implementation must call either
    /// [`Movetext::parse`], with any visitor, or [`Movetext::skip`].
    fn visit_movetext(&mut self, movetext: &Movetext<'_>, sink: &mut DiagnosticSink)
    -> MovetextEnd;
}

impl<F: FnMut(Event, Span)> GameVisitor for F {
    #[inline]
    fn visit_movetext(
        &mut self,
        movetext: &Movetext<'_>,
        sink: &mut DiagnosticSink,
    ) -> MovetextEnd {
        movetext.parse(self, sink)
    }
}

/// A visitor that ignores all events, for finding where a game ends.
#[derive(Default)]
pub struct SkipMovetext {
    /// The offset at which the move text of the last game started.
    pub movetext_start: usize,
}

impl Visitor for SkipMovetext {
    fn visit(&mut self, _: Event, _: Span, _: &mut DiagnosticSink) {}
}

impl GameVisitor for SkipMovetext {
    fn visit_movetext(
        &mut self,
        movetext: &Movetext<'_>,
        sink: &mut DiagnosticSink,
    ) -> MovetextEnd {
        self.movetext_start = movetext.start;
        movetext.skip(sink)
    }
}

/// Parses the game that starts at `start` and returns its end. Returns `None` if the rest of
/// `source` has only comments and whitespace.
#[inline]
pub fn parse_game(
    source: &[u8],
    start: usize,
    options: Options,
    visitor: &mut impl GameVisitor,
    sink: &mut DiagnosticSink,
) -> Option<usize> {
    let mut movetext = Movetext::new(Lexer::new(source, options), start, options);
    if !parse_header(&mut movetext, visitor, sink) {
        return None;
    }
    let end = visitor.visit_movetext(&movetext, sink);
    if let Some(result) = end.result {
        visitor.visit(Event::Result(result.value), result.span, sink);
    }
    Some(parse_trailer(source, end, options, visitor, sink))
}

/// Parses every game of `source`.
#[inline]
pub fn parse_games(
    source: &[u8],
    options: Options,
    visitor: &mut impl GameVisitor,
    sink: &mut DiagnosticSink,
) {
    let mut offset = 0;
    while let Some(end) = parse_game(source, offset, options, visitor, sink) {
        offset = source.len() - source[end..].trim_ascii_start().len();
    }
}
