//! The events of the PGN parser, and the trait of their consumers.

use crate::diagnostic::DiagnosticSink;
pub use crate::pgn::tags::GameResult;
use crate::san::MoveSyntax;
use crate::text::Span;

/// One syntactic element of a PGN text.
///
/// `VariationStart` and `VariationEnd` are always balanced. Events continue after an invalid token.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Event {
    /// Text that is not part of a game, such as a title or a separator line.
    OutsideText,
    TagPair(TagSpans),
    MoveNumber(u64),
    Move(MoveSyntax),
    /// A `+`, `#` or `e.p.` that stands apart from the preceding move.
    Marker(MoveSyntax),
    Glyph(u8),
    Comment,
    /// `depth` is the nesting depth after the event. The main line has depth 0.
    VariationStart {
        depth: usize,
    },
    /// `depth` is the nesting depth after the event.
    VariationEnd {
        depth: usize,
    },
    Result(GameResult),
    /// A token in the position of a move that is not one in algebraic notation. The consumer must
    /// resolve or report it, because both depend on the board.
    InvalidToken,
}

/// The parts of a tag pair in the source.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TagSpans {
    pub name: Span,
    pub value: Span,
    /// Whether the value escapes its quotes and backslashes.
    pub is_escaped: bool,
}

/// A consumer of events. The parser is generic over it, so the two compile to one loop.
pub trait Visitor {
    /// Receives the next event and its span in the source.
    fn visit(&mut self, event: Event, span: Span, sink: &mut DiagnosticSink);

    /// Returns whether the parser of move text may stop early. The end that it returns is then
    /// not that of the game.
    #[inline(always)]
    fn is_finished(&self) -> bool {
        false
    }
}

impl<F: FnMut(Event, Span)> Visitor for F {
    #[inline(always)]
    fn visit(&mut self, event: Event, span: Span, _: &mut DiagnosticSink) {
        self(event, span);
    }
}
