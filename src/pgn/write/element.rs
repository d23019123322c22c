//! The input of the writer, and how a [`Game`] supplies it.

use super::tags::{DOUBLE_FORFEIT, OutputTag, complete_tags};
use crate::chess::Move;
use crate::pgn::game::Game;
use crate::pgn::game::storage::{Node, RelativeSpan};

/// One part of a game. A game is a sequence of these, in the order of its text.
#[derive(Clone, Copy)]
pub enum Element<'a> {
    /// Whole lines outside the game, before its tags or after its result.
    Text(&'a [u8]),
    /// The tag section, as [`complete_tags`] returns it.
    Tags(&'a [OutputTag<'a>]),
    /// A move that is legal in its line.
    Move(Move),
    Glyph(u8),
    /// A comment with its delimiters.
    Comment(&'a [u8]),
    VariationStart,
    VariationEnd,
    Result(&'static str),
}

/// The encoding in which a [`Game`] supplies its tags, comments and outside text.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum TextEncoding {
    /// The bytes of the source, unchanged.
    Source,
    /// UTF-8, decoded from the encoding that is detected for the game.
    Utf8,
}

impl Game {
    /// Passes each element to `visitor`. The game must have a complete tree.
    #[inline]
    pub(in crate::pgn) fn visit_elements(
        &self,
        encoding: TextEncoding,
        mut visitor: impl FnMut(Element<'_>),
    ) {
        let (preface, movetext) = self.nodes.split_at(self.leading_node_count);
        for run in preface.chunk_by(|a, b| matches!((a, b), (Node::Text(_), Node::Text(_)))) {
            // Consecutive lines of text are one element, which keeps the whitespace between them.
            let node = match *run {
                [Node::Text(first), .., Node::Text(last)] => {
                    Node::Text(RelativeSpan::new(first.span(0).join(last.span(0)), 0))
                }
                _ => run[0],
            };
            self.visit_nodes(&[node], encoding, &mut visitor);
        }
        let result = self.result_token();
        visitor(Element::Tags(&complete_tags(self.output_tags(encoding), self.start, result)));
        self.visit_nodes(movetext, encoding, &mut visitor);
        visitor(Element::Result(result));
        self.visit_nodes(self.trailing_text.map(Node::Text).as_slice(), encoding, &mut visitor);
    }

    fn visit_nodes(
        &self,
        nodes: &[Node],
        encoding: TextEncoding,
        visitor: &mut impl FnMut(Element<'_>),
    ) {
        let mut buffer = String::new();
        for &node in nodes {
            visitor(match node {
                Node::Move(mv, _) => Element::Move(mv),
                Node::VariantMove(_) => unreachable!("a variant has no complete tree"),
                Node::Glyph(glyph) => Element::Glyph(glyph),
                Node::Comment(span) => {
                    Element::Comment(self.slice_text(span, encoding, &mut buffer))
                }
                Node::Text(span) => Element::Text(self.slice_text(span, encoding, &mut buffer)),
                Node::Open(_) => Element::VariationStart,
                Node::Close => Element::VariationEnd,
            });
        }
    }

    /// Returns the text of `span`, which is stored in `buffer` if it has to be decoded.
    #[inline]
    fn slice_text<'a>(
        &'a self,
        span: RelativeSpan,
        encoding: TextEncoding,
        buffer: &'a mut String,
    ) -> &'a [u8] {
        let bytes = span.slice(&self.source);
        match encoding {
            TextEncoding::Source => bytes,
            TextEncoding::Utf8 => self.decode_into(bytes, buffer),
        }
    }

    #[cold]
    fn decode_into<'a>(&self, bytes: &[u8], buffer: &'a mut String) -> &'a [u8] {
        *buffer = self.decode(bytes).into_owned();
        buffer.as_bytes()
    }

    /// Returns the encoding that yields UTF-8 with the least work.
    pub(in crate::pgn) fn utf8_encoding(&self) -> TextEncoding {
        if str::from_utf8(&self.source).is_ok() { TextEncoding::Source } else { TextEncoding::Utf8 }
    }

    pub(in crate::pgn) fn result_token(&self) -> &'static str {
        if self.is_double_forfeit { DOUBLE_FORFEIT } else { self.outcome.as_str() }
    }

    /// Returns the tags in the order of the text.
    pub(in crate::pgn) fn output_tags(&self, encoding: TextEncoding) -> Vec<OutputTag<'_>> {
        // `complete_tags` adds to the vector.
        let mut pairs = Vec::with_capacity(self.tags.len() + 8);
        match encoding {
            TextEncoding::Source => pairs.extend(self.tags.iter().map(|tag| {
                let (name, value) = (tag.name.slice(&self.source), tag.value.slice(&self.source));
                match tag.is_escaped {
                    true => OutputTag::new(name, value.into()),
                    false => OutputTag::escape(name, value.into()),
                }
            })),
            TextEncoding::Utf8 => pairs.extend(self.tags().map(|(name, value)| {
                OutputTag::escape(name.as_bytes(), value.into_owned().into_bytes().into())
            })),
        }
        pairs
    }
}
