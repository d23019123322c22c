//! Construction of a game move by move.

use super::arena::{GameTree, check_depth};
use super::cursor::Cursor;
use super::error::BuildError;
use super::node::NodeAnnotation;
use crate::chess::{Move, Outcome, Position};
use crate::pgn::game::Game;
use crate::pgn::tags::StandardTag;

/// A cursor on a new [`GameTree`], which appends legal moves and annotations in the order of PGN
/// text. No argument can break out of its tag or comment.
///
/// ```
/// use stamma::{Outcome, Position, pgn::Builder};
///
/// let mut builder = Builder::new(Position::START);
/// builder.tag("Event", "The \"Lantern\" Cup")?;
/// builder.play(builder.position().parse_move("e4")?)?.glyph(1).comment("Best by test.");
/// builder.start_variation()?;
/// builder.play(builder.position().parse_move("d4")?)?.end_variation()?;
/// let game = builder.finish(Outcome::Draw);
/// assert_eq!(game.tag("Event").unwrap(), "The \"Lantern\" Cup");
/// assert!(game.to_string().contains("1. e4 $1 {Best by test.} (1. d4) 1/2-1/2"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Builder(Cursor);

impl Builder {
    /// Creates a builder for a game that starts from `start`.
    pub fn new(start: Position) -> Self {
        Self(Cursor::new(GameTree::new(start)))
    }

    /// Returns the position at the end of the current line.
    pub fn position(&self) -> Position {
        self.0.tree.nodes[self.0.node].position
    }

    /// Sets the tag `name` to `value`, replacing any tag of that name in any letter case.
    ///
    /// # Errors
    /// As for [`GameTree::set_tag`], and `name` cannot be `Result`, which [`finish`](Self::finish)
    /// sets.
    pub fn tag(&mut self, name: &str, value: &str) -> Result<&mut Self, BuildError> {
        if StandardTag::from_name(name.as_bytes()) == Some(StandardTag::Result) {
            return Err(BuildError::ReservedTag);
        }
        self.0.tree.set_tag(name, value)?;
        Ok(self)
    }

    /// Appends `mv` to the current line.
    ///
    /// # Errors
    /// `mv` is illegal in [`position`](Self::position), or the game would be too long.
    pub fn play(&mut self, mv: Move) -> Result<&mut Self, BuildError> {
        self.0.tree.check_move(self.0.node, mv)?;
        self.0.push_move(mv);
        Ok(self)
    }

    /// Removes the last move of the current line, with the comments, glyphs and variations appended
    /// after it, and returns it. If the line has no move, as in a variation that has just started,
    /// it changes nothing and returns `None`.
    ///
    /// ```
    /// use stamma::{Position, pgn::Builder};
    ///
    /// let mut builder = Builder::new(Position::START);
    /// let e4 = builder.position().parse_move("e4")?;
    /// builder.play(e4)?;
    /// assert_eq!((builder.undo(), builder.undo()), (Some(e4), None));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn undo(&mut self) -> Option<Move> {
        self.0.pop_move()
    }

    /// Returns how many times [`position`](Self::position) has occurred on the path from the start,
    /// itself included.
    pub fn repetition_count(&self) -> usize {
        self.0.tree.repetition_count(self.0.tree.id(self.0.node))
    }

    /// Returns whether a player may claim a draw in [`position`](Self::position), by threefold
    /// repetition or the 50-move rule. To test a claim with an intended move, play it first.
    pub fn can_claim_draw(&self) -> bool {
        self.is_threefold_repetition() || self.position().is_fifty_moves()
    }

    /// Returns whether [`position`](Self::position) is a draw without a claim: by stalemate,
    /// insufficient material, fivefold repetition or the 75-move rule.
    pub fn is_automatic_draw(&self) -> bool {
        let position = self.position();
        position.is_stalemate()
            || position.is_insufficient_material()
            || position.is_seventy_five_moves()
            || self.is_fivefold_repetition()
    }

    /// Appends a comment. Text that braces cannot hold, such as `}`, becomes one `;` comment for
    /// each line.
    pub fn comment(&mut self, text: &str) -> &mut Self {
        NodeAnnotation::from_comment_text(text)
            .into_iter()
            .for_each(|item| self.0.push_annotation(item));
        self
    }

    /// Appends a numeric annotation glyph, such as 1 for `!`.
    pub fn glyph(&mut self, glyph: u8) -> &mut Self {
        self.0.push_annotation(NodeAnnotation::Glyph(glyph));
        self
    }

    /// Starts an alternative to the last move of the current line.
    ///
    /// # Errors
    /// The line has no move, or [`Options::MAX_DEPTH`](crate::Options::MAX_DEPTH) variations are open.
    pub fn start_variation(&mut self) -> Result<&mut Self, BuildError> {
        check_depth(self.0.depth() + 1)?;
        self.0.start_variation()?;
        Ok(self)
    }

    /// Ends the current variation, and returns to the line that encloses it.
    ///
    /// # Errors
    /// No variation is open.
    pub fn end_variation(&mut self) -> Result<&mut Self, BuildError> {
        self.0.end_variation()?;
        Ok(self)
    }

    /// Ends any open variations, and returns the game. It has the diagnostics that parsing its text
    /// gives, such as a warning for an `outcome` that the last position contradicts.
    pub fn finish(self, outcome: Outcome) -> Game {
        let mut tree = self.into_tree();
        tree.set_outcome(outcome);
        tree.to_game()
    }

    /// Ends any open variations, and returns the tree for further editing.
    pub fn into_tree(mut self) -> GameTree {
        while self.0.end_variation().is_ok() {}
        self.0.tree
    }
}
