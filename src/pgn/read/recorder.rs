//! The consumer of events that stores tags, annotations and outside text in a [`Game`].

use crate::diagnostic::DiagnosticSink;
use crate::options::{Detail, Options};
use crate::pgn::game::Game;
use crate::pgn::game::storage::{Node, RelativeSpan, Tag};
use crate::pgn::parser::{Event, TagSpans, Visitor};
use crate::text::Span;

/// Stores the events that need no board. Moves are left to the replay.
pub struct Recorder<'a> {
    pub source: &'a [u8],
    /// The offset in `source` at which the game starts.
    pub game_offset: usize,
    pub options: Options,
    pub game: &'a mut Game,
    /// Whether the move text has started.
    pub is_past_header: bool,
}

impl Visitor for Recorder<'_> {
    #[inline(always)]
    fn visit(&mut self, event: Event, span: Span, _: &mut DiagnosticSink) {
        match event {
            Event::TagPair(tag) => self.push_tag(tag),
            Event::Comment | Event::OutsideText if !self.is_past_header => {
                self.push_header_text(event, span)
            }
            Event::Comment => self.push_node(Node::Comment(self.to_relative(span))),
            Event::Glyph(glyph) => self.push_node(Node::Glyph(glyph)),
            Event::OutsideText => self.game.trailing_text = Some(self.to_relative(span)),
            _ => {}
        }
    }
}

impl<'a> Recorder<'a> {
    /// Empties `game` and returns a recorder for it.
    #[inline]
    pub fn new(source: &'a [u8], game_offset: usize, options: Options, game: &'a mut Game) -> Self {
        game.clear(options);
        Self { source, game_offset, options, game, is_past_header: false }
    }

    #[inline(always)]
    pub fn to_relative(&self, span: Span) -> RelativeSpan {
        RelativeSpan::new(span, self.game_offset)
    }

    /// Appends `node` if the options keep annotations.
    #[inline(always)]
    pub fn push_node(&mut self, node: Node) {
        if self.options.detail == Detail::Full {
            self.game.nodes.push(node);
        }
    }

    /// Outside text and line comments before the tags stay there. Other comments are written in
    /// the move text.
    #[inline(never)]
    fn push_header_text(&mut self, event: Event, span: Span) {
        if self.options.detail < Detail::Full {
            return;
        }
        let (relative, game) = (self.to_relative(span), &mut *self.game);
        if event == Event::OutsideText {
            // One node holds all outside text, with the comments and line ends within it.
            let is_text = |node: &Node| matches!(node, Node::Text(_));
            let first = game.leading_node_count
                - usize::from(game.nodes[..game.leading_node_count].last().is_some_and(is_text));
            let merged = match game.nodes.drain(first..).next() {
                Some(Node::Text(earlier) | Node::Comment(earlier)) => {
                    earlier.span(self.game_offset).join(span)
                }
                _ => span,
            };
            game.nodes.push(Node::Text(RelativeSpan::new(merged, self.game_offset)));
            game.leading_node_count = game.nodes.len();
        } else {
            let is_preface = game.tags.is_empty()
                && game.leading_node_count == game.nodes.len()
                && matches!(self.source[span.start], b';' | b'%');
            game.nodes.push(Node::Comment(relative));
            game.leading_node_count += usize::from(is_preface);
        }
    }

    #[inline(always)]
    fn push_tag(&mut self, tag: TagSpans) {
        let (name, value) = (self.to_relative(tag.name), self.to_relative(tag.value));
        self.game.tags.push(Tag { name, value, is_escaped: tag.is_escaped });
    }
}
