//! The values in the comments of one half-move.

use std::time::Duration;

use super::comment_commands::{CommandValue, Comment, EngineComment, Eval};
use super::variation::NodeSlice;
use crate::chess::Color;

/// The annotations of a [`Ply`](crate::pgn::Ply) or a [`VariantPly`](crate::pgn::VariantPly).
///
/// ```
/// use stamma::pgn::Game;
///
/// let game: Game = "1. e4 {Best. [%clk 0:02:59] [%emt 0:00:01]}".parse()?;
/// let annotations = game.plies().next().unwrap().annotations();
/// assert_eq!(annotations.clock().unwrap().as_secs(), 179);
/// assert_eq!(annotations.elapsed_time().unwrap().as_secs(), 1);
/// # Ok::<(), stamma::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct PlyAnnotations<'a> {
    pub(in crate::pgn) nodes: NodeSlice<'a>,
    pub(in crate::pgn) mover: Color,
}

impl<'a> PlyAnnotations<'a> {
    /// Returns the time left after the move, from `[%clk 1:30:00]`.
    ///
    /// Two fields, as in `1:30`, are minutes and seconds, unless the `TimeControl` tag shows that
    /// the game's clocks are hours and minutes. If it allows both, there is no value.
    pub fn clock(self) -> Option<Duration> {
        self.nodes.game.resolve_clock(self.nodes.raw_comments().find_map(Comment::find_clock)?)
    }

    /// Returns the time spent on the move, from `[%emt 0:01:05]` or else from `{+0.31/14 0.52s}`.
    pub fn elapsed_time(self) -> Option<Duration> {
        let time = self.nodes.raw_comments().find_map(Comment::elapsed_time);
        time.or_else(|| self.find_engine_comment()?.elapsed_time)
    }

    /// Returns the evaluation from White's side, in a form that [`Comment::eval`] lists or else from
    /// the comment of an engine match, such as `{+0.31/14 0.52s}`.
    pub fn eval(self) -> Option<Eval> {
        let eval = self.nodes.raw_comments().find_map(Comment::eval);
        eval.or_else(|| Some(self.find_engine_comment()?.to_eval(self.mover)))
    }

    /// Returns the numeric annotation glyphs: 1 for `!`, 18 for `+-`.
    pub fn glyphs(self) -> impl Iterator<Item = u8> + use<'a> {
        self.nodes.glyphs()
    }

    /// Returns the comments, joined by spaces, without the commands that state one of `values` and
    /// nothing more. Every other command stays, as does an evaluation with a depth.
    #[cfg_attr(not(feature = "export"), allow(dead_code))]
    pub(crate) fn comment_without(self, values: &[CommandValue]) -> String {
        self.nodes.join_comments(|comment| comment.remove_values(values, self.nodes.game))
    }

    fn find_engine_comment(self) -> Option<EngineComment> {
        let comment =
            self.nodes.raw_comments().find_map(|comment| EngineComment::parse(comment.0))?;
        (comment.is_from_match || self.nodes.game.conventions().has_match_scores).then_some(comment)
    }
}
