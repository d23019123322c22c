//! A game's moves with their annotations and variations.

use std::borrow::Cow;
use std::time::Duration;

use super::Game;
use super::comment_commands::{Comment, Eval, strip_delimiters};
use super::ply_annotations::PlyAnnotations;
use super::reparse::ReparsedGame;
use super::storage::{Node, RelativeSpan};
use crate::chess::{Color, Move, Position};
use crate::draw::{Arrow, Circle};
use crate::options::Detail;
use crate::san::San;
use crate::text::{LineEnding, Span};

/// A line of play: the main line, or an alternative to one move.
///
/// ```
/// let game: stamma::pgn::Game = "1. e4 ({Or} 1. d4 d5)".parse()?;
/// let variation = game.plies().next().unwrap().variations().next().unwrap();
/// assert_eq!(variation.comments().next().unwrap(), "Or");
/// assert_eq!(variation.plies().count(), 2);
/// # Ok::<(), stamma::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Variation<'a> {
    start: Position,
    nodes: NodeSlice<'a>,
    /// The moves of a game that was parsed without its nodes.
    unannotated_moves: &'a [Move],
}

/// One half-move, with its annotations and alternatives.
///
/// ```
/// let game: stamma::pgn::Game = "1. e4! {Best by test.}".parse()?;
/// let ply = game.plies().next().unwrap();
/// assert_eq!((ply.san().to_string(), ply.glyphs().next()), ("e4".into(), Some(1)));
/// assert_eq!(ply.comments().next().unwrap(), "Best by test.");
/// # Ok::<(), stamma::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Ply<'a> {
    before: Position,
    mv: Move,
    location: PlyLocation,
    following_nodes: NodeSlice<'a>,
}

#[derive(Clone, Copy, Debug)]
enum PlyLocation {
    Span(RelativeSpan),
    /// The index of a move of a game that was parsed without its nodes.
    MainLineIndex(u32),
}

/// One main-line half-move of a [`Variant`](crate::pgn::Variant), which has no board.
#[derive(Clone, Copy, Debug)]
pub struct VariantPly<'a> {
    span: RelativeSpan,
    mover: Color,
    following_nodes: NodeSlice<'a>,
}

/// A range of a game's nodes. Those before its first move annotate the move before the range.
#[derive(Clone, Copy, Debug)]
pub(in crate::pgn) struct NodeSlice<'a> {
    pub game: &'a Game,
    nodes: &'a [Node],
}

impl<'a> NodeSlice<'a> {
    /// Removes and returns the first node, with the contents of the variation if it starts one.
    #[inline]
    fn pop_first(&mut self) -> Option<(Node, Self)> {
        let (&first, rest) = self.nodes.split_first()?;
        let contents;
        (contents, self.nodes) =
            rest.split_at(if let Node::Open(length) = first { length as usize } else { 0 });
        Some((first, Self { nodes: contents, ..*self }))
    }

    /// Returns the nodes before the first move.
    fn leading_nodes(mut self) -> impl Iterator<Item = (Node, Self)> {
        std::iter::from_fn(move || self.pop_first()).take_while(|(node, _)| !node.is_move())
    }

    pub fn raw_comments(self) -> impl Iterator<Item = Comment<'a>> {
        self.leading_nodes().filter_map(move |(node, _)| match node {
            Node::Comment(span) => Some(Comment(strip_delimiters(span.slice(&self.game.source)))),
            _ => None,
        })
    }

    fn comments(self) -> impl Iterator<Item = Cow<'a, str>> {
        self.raw_comments().map(move |comment| {
            LineEnding::normalize_text(self.game.decode(comment.0.trim_ascii()))
        })
    }

    fn comment_text(self) -> String {
        self.join_comments(|comment| comment.text())
    }

    /// Returns the results of `convert` for each comment, joined by spaces.
    pub fn join_comments(self, convert: impl Fn(Comment<'_>) -> String) -> String {
        let texts = self.comments().map(|comment| convert(Comment::new(&comment)));
        texts.filter(|text| !text.is_empty()).collect::<Vec<_>>().join(" ")
    }

    pub fn glyphs(self) -> impl Iterator<Item = u8> {
        self.leading_nodes()
            .filter_map(|(node, _)| if let Node::Glyph(glyph) = node { Some(glyph) } else { None })
    }
}

impl Game {
    /// Returns the main line. Its [`comments`](Variation::comments) are those before the first move.
    pub fn main_line(&self) -> Variation<'_> {
        let game = self.ensure_detail(Detail::MainLine);
        let nodes = NodeSlice { game, nodes: &game.nodes };
        let unannotated_moves = if game.nodes.is_empty() { &game.moves[..] } else { &[] };
        Variation { start: game.start.unwrap_or_default(), nodes, unannotated_moves }
    }

    /// Returns the half-moves of the main line.
    pub fn plies(&self) -> impl Iterator<Item = Ply<'_>> {
        self.main_line().plies()
    }

    /// Returns the main line of a game of a [`Variant`](crate::pgn::Variant), up to any error in it. It
    /// is empty for any other game.
    pub fn variant_plies(&self) -> impl Iterator<Item = VariantPly<'_>> {
        let starts_with_black = |fen: Cow<'_, str>| fen.split_whitespace().nth(1) == Some("b");
        let mut turn = match self.tag("FEN").is_some_and(starts_with_black) {
            true => Color::Black,
            false => Color::White,
        };
        let game = if self.variant().is_some() { self.ensure_detail(Detail::Full) } else { self };
        game.nodes.iter().enumerate().filter_map(move |(index, &node)| {
            let Node::VariantMove(span) = node else { return None };
            let following_nodes = NodeSlice { game, nodes: &game.nodes[index + 1..] };
            let mover = turn;
            turn = !turn;
            Some(VariantPly { span, mover, following_nodes })
        })
    }
}

impl<'a> VariantPly<'a> {
    /// Returns the clock, the evaluation and the other values that annotate the move.
    pub fn annotations(&self) -> PlyAnnotations<'a> {
        PlyAnnotations { nodes: self.following_nodes, mover: self.mover }
    }

    /// Returns the move as it was written, without its number and annotations.
    pub fn text(&self) -> Cow<'a, str> {
        let game = self.following_nodes.game;
        game.decode(self.span.slice(&game.source))
    }

    /// Returns the comments after the move, without their braces and surrounding whitespace.
    pub fn comments(&self) -> impl Iterator<Item = Cow<'a, str>> + use<'a> {
        self.following_nodes.comments()
    }

    /// Returns the numeric annotation glyphs: 1 for `!`, 18 for `+-`.
    pub fn glyphs(&self) -> impl Iterator<Item = u8> + use<'a> {
        self.following_nodes.glyphs()
    }
}

impl<'a> Variation<'a> {
    /// Returns the nodes of the line. Those that the game has not stored are parsed on demand.
    fn nodes(&self) -> NodeSlice<'a> {
        match self.nodes.game.options.detail {
            Detail::Full => self.nodes,
            _ => self.nodes.game.reparse().game.main_line().nodes,
        }
    }

    /// Returns the comments before the first move, without their braces and surrounding whitespace.
    pub fn comments(&self) -> impl Iterator<Item = Cow<'a, str>> + use<'a> {
        self.nodes().comments()
    }

    /// Returns the comments before the first move, joined by spaces, without commands such as `[%clk]`.
    pub fn comment_text(&self) -> String {
        self.nodes().comment_text()
    }

    /// Returns the arrows of each `[%cal Ge2e4]` before the first move.
    pub fn arrows(&self) -> Vec<Arrow> {
        self.nodes().raw_comments().flat_map(Comment::arrows).collect()
    }

    /// Returns the circles of each `[%csl Rd5]` before the first move.
    pub fn circles(&self) -> Vec<Circle> {
        self.nodes().raw_comments().flat_map(Comment::circles).collect()
    }

    /// Returns the glyphs before the first move.
    pub fn glyphs(&self) -> impl Iterator<Item = u8> + use<'a> {
        self.nodes().glyphs()
    }

    /// Returns the half-moves, in order.
    pub fn plies(&self) -> impl Iterator<Item = Ply<'a>> + use<'a> {
        let Self { start: mut position, nodes: mut rest, unannotated_moves } = *self;
        let mut unannotated_moves = (0..).zip(unannotated_moves);
        std::iter::from_fn(move || {
            let mut nodes = std::iter::from_fn(|| rest.pop_first());
            let (mv, location) = nodes
                .find_map(|(node, _)| match node {
                    Node::Move(mv, span) => Some((mv, PlyLocation::Span(span))),
                    _ => None,
                })
                .or_else(|| {
                    unannotated_moves
                        .next()
                        .map(|(index, &mv)| (mv, PlyLocation::MainLineIndex(index)))
                })?;
            let ply = Ply { before: position, mv, location, following_nodes: rest };
            position.make_move(mv);
            Some(ply)
        })
    }
}

impl<'a> Ply<'a> {
    /// Returns the span of the move and the nodes after it. Those that the game has not stored are
    /// parsed on demand.
    #[inline]
    fn resolve(&self) -> (Option<RelativeSpan>, NodeSlice<'a>) {
        match self.location {
            PlyLocation::Span(span) => (Some(span), self.following_nodes),
            PlyLocation::MainLineIndex(index) => {
                let ReparsedGame { game, move_node_indices } = self.following_nodes.game.reparse();
                match move_node_indices.get(index as usize).map(|&index| &game.nodes[index..]) {
                    Some([Node::Move(_, span), nodes @ ..]) => {
                        (Some(*span), NodeSlice { game, nodes })
                    }
                    _ => (None, NodeSlice { game, nodes: &[] }),
                }
            }
        }
    }

    /// Returns the move.
    pub fn played(&self) -> Move {
        self.mv
    }

    /// Returns the span of the move's token in the input, without its number and annotations.
    ///
    /// ```
    /// let text = "1. d4 * 1. e4 e7-e5! *";
    /// let game = &stamma::pgn::parse(text).value[1];
    /// assert_eq!(&text[game.plies().last().unwrap().span().unwrap().range()], "e7-e5");
    /// ```
    pub fn span(&self) -> Option<Span> {
        let (span, nodes) = self.resolve();
        span.map(|span| span.span(nodes.game.offset))
    }

    /// Returns the move in standard SAN.
    pub fn san(&self) -> San {
        { self.before }.make_move_returning_san(self.mv)
    }

    /// Returns the position before the move.
    pub fn before(&self) -> Position {
        self.before
    }

    /// Returns the position after the move.
    pub fn after(&self) -> Position {
        self.before.after(self.mv)
    }

    /// Returns the comments after the move, without their braces and surrounding whitespace.
    pub fn comments(&self) -> impl Iterator<Item = Cow<'a, str>> + use<'a> {
        self.resolve().1.comments()
    }

    /// Returns the comments after the move, joined by spaces, without commands such as `[%clk]`.
    pub fn comment_text(&self) -> String {
        self.resolve().1.comment_text()
    }

    /// Returns the arrows of each `[%cal Ge2e4]` after the move.
    pub fn arrows(&self) -> Vec<Arrow> {
        self.resolve().1.raw_comments().flat_map(Comment::arrows).collect()
    }

    /// Returns the circles of each `[%csl Rd5]` after the move.
    pub fn circles(&self) -> Vec<Circle> {
        self.resolve().1.raw_comments().flat_map(Comment::circles).collect()
    }

    /// Returns the numeric annotation glyphs: 1 for `!`, 18 for `+-`.
    pub fn glyphs(&self) -> impl Iterator<Item = u8> + use<'a> {
        self.resolve().1.glyphs()
    }

    /// Returns the alternatives to this move.
    pub fn variations(&self) -> impl Iterator<Item = Variation<'a>> + use<'a> {
        let start = self.before;
        let variations =
            self.resolve().1.leading_nodes().filter(|(node, _)| matches!(node, Node::Open(_)));
        variations.map(move |(_, nodes)| Variation { start, nodes, unannotated_moves: &[] })
    }

    /// Returns the clock, the evaluation and the other values that annotate the move.
    pub fn annotations(&self) -> PlyAnnotations<'a> {
        PlyAnnotations { nodes: self.resolve().1, mover: self.before.turn() }
    }

    /// Returns the time left after the move. [`PlyAnnotations::clock`] has the details.
    pub fn clock(&self) -> Option<Duration> {
        self.annotations().clock()
    }

    /// Returns the time spent on the move. [`PlyAnnotations::elapsed_time`] lists the forms.
    pub fn elapsed_time(&self) -> Option<Duration> {
        self.annotations().elapsed_time()
    }

    /// Returns the engine's evaluation. [`PlyAnnotations::eval`] lists the forms.
    pub fn eval(&self) -> Option<Eval> {
        self.annotations().eval()
    }
}
