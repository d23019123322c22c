//! Conversions to a tree from a [`Game`] and a [`Line`].

use super::arena::{GameTree, PrefaceItem, TreeTag};
use super::cursor::Cursor;
use super::error::BuildError;
use super::node::NodeAnnotation;
use crate::chess::Line;
use crate::pgn::game::Game;
use crate::pgn::write::Element;
use crate::text::LineEnding;

impl TryFrom<&Game> for GameTree {
    type Error = BuildError;

    /// Copies all of `game`, with its text decoded. The tree displays exactly as `game` does.
    ///
    /// # Errors
    /// `game` has errors, was parsed with less than [`Detail::Full`](crate::Detail::Full), or has a
    /// `FEN` tag that is only a diagram.
    fn try_from(game: &Game) -> Result<Self, BuildError> {
        if game.has_errors() {
            return Err(BuildError::GameHasErrors);
        }
        let mut tree = Self::without_tags(game.start().ok_or(BuildError::NoStartPosition)?);
        if !game.has_complete_tree {
            return Err(BuildError::IncompleteDetail);
        }
        (tree.outcome, tree.is_double_forfeit) = (game.outcome, game.is_double_forfeit);
        tree.nodes.reserve(game.moves().len());
        let encoding = game.utf8_encoding();
        for ((name, value), pair) in game.tags().zip(game.output_tags(encoding)) {
            let tag = TreeTag {
                name: name.into(),
                value: value.into(),
                escaped_value: pair.value.into(),
            };
            tree.length += tag.length();
            tree.tags.push(tag);
        }

        let (mut cursor, mut is_preface, mut result) = (Cursor::new(tree), true, Ok(()));
        game.visit_elements(encoding, |element| match element {
            Element::Text(text) if is_preface => {
                cursor.tree.length += text.len() + 2;
                cursor.tree.preface.push(PrefaceItem::Text(text.into()));
            }
            Element::Comment(token) if is_preface => {
                cursor.tree.length += token.len() + 1;
                cursor.tree.preface.push(PrefaceItem::Comment(token.into()));
            }
            Element::Tags(_) => is_preface = false,
            Element::Move(mv) => cursor.push_move(mv),
            Element::Glyph(glyph) => cursor.push_annotation(NodeAnnotation::Glyph(glyph)),
            Element::Comment(token) => {
                let token = LineEnding::normalize_text(String::from_utf8_lossy(token));
                cursor.push_annotation(NodeAnnotation::Comment(token.into()));
            }
            Element::VariationStart => result = result.and(cursor.start_variation()),
            Element::VariationEnd => result = result.and(cursor.end_variation()),
            Element::Result(_) => {}
            Element::Text(text) => {
                cursor.tree.length += text.len() + 2;
                cursor.tree.trailing_text = Some(text.into());
            }
        });
        result.map(|()| cursor.tree)
    }
}

impl From<Line> for GameTree {
    /// Creates a tree whose main line is `line`. The outcome is unknown, unless the line ends in
    /// checkmate or stalemate.
    fn from(line: Line) -> Self {
        let mut cursor = Cursor::new(Self::new(line.start()));
        line.moves().iter().for_each(|&mv| cursor.push_move(mv));
        cursor.tree.set_outcome(line.end().outcome().unwrap_or_default());
        cursor.tree
    }
}
