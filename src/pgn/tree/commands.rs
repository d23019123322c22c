//! Edits of the commands in the comments of a node.

use std::cell::LazyCell;
use std::time::Duration;

use super::arena::GameTree;
use super::error::BuildError;
use super::node::{NodeAnnotation, NodeId, insert_annotation, sum_lengths};
use crate::pgn::{Clock, Comment, Eval};

impl GameTree {
    /// Sets the time left after the move of `node`, truncated to milliseconds. It replaces each
    /// `[%clk]` in the node's comments, or else is appended. All other text stays.
    ///
    /// If the game's clocks are hours and minutes, the first call writes them with seconds, as in
    /// `1:30:00`. After a clock that has seconds, `1:30` would parse as minutes and seconds.
    ///
    /// # Errors
    /// `node` is unknown, `time` is `u64::MAX` milliseconds or more, or the game would be too long.
    ///
    /// ```
    /// use std::time::Duration;
    /// use stamma::pgn::{Eval, Game, GameTree};
    ///
    /// let game: Game = "1. e4 {[%clk 0:03:00] Best.} *".parse()?;
    /// let mut tree = GameTree::try_from(&game)?;
    /// let e4 = tree.main_line().next().unwrap();
    /// tree.set_clock(e4, Duration::from_millis(179_500))?;
    /// tree.set_eval(e4, Eval::Centipawns(17))?;
    /// assert!(tree.comments(e4).eq(["[%clk 0:02:59.5] Best. [%eval 0.17]"]));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn set_clock(&mut self, node: NodeId, time: Duration) -> Result<(), BuildError> {
        let operand = format_clock(time);
        Clock::parse(&operand).ok_or(BuildError::CommandValue)?;
        self.resolve_index(node)?;
        if let Some(mut expanded) = self.expand_clocks()? {
            expanded.set_command(node, "clk", &operand)?;
            *self = expanded;
        } else {
            self.set_command(node, "clk", &operand)?;
        }
        self.has_expanded_clocks = true;
        Ok(())
    }

    /// Sets the evaluation after the move of `node`. It replaces each `[%eval]` in the node's
    /// comments, with its depth, or else is appended. All other text stays.
    ///
    /// # Errors
    /// `node` is unknown, the number in `eval` is `i32::MIN`, or the game would be too long.
    pub fn set_eval(&mut self, node: NodeId, eval: Eval) -> Result<(), BuildError> {
        let operand = format_eval(eval);
        if Eval::parse(&operand) != Some(eval) {
            return Err(BuildError::CommandValue);
        }
        self.set_command(node, "eval", &operand)
    }

    /// Returns a copy in which each clock in hours and minutes has seconds, if there is such a clock.
    fn expand_clocks(&self) -> Result<Option<Self>, BuildError> {
        if self.has_expanded_clocks {
            return Ok(None);
        }
        let (game, mut expanded) = (LazyCell::new(|| self.to_game()), None);
        for node in self.subtree(self.root()) {
            if let Some(clock) = self.comments(node).map(Comment::new).find_map(Comment::find_clock)
                && let Some(time) = clock.as_hours_and_minutes()
                && game.resolve_clock(clock) == Some(time)
                && !time.is_zero()
            {
                let tree = expanded.get_or_insert_with(|| self.clone());
                tree.set_command(node, "clk", &format_clock(time))?;
            }
        }
        Ok(expanded)
    }

    fn set_command(&mut self, node: NodeId, name: &str, operand: &str) -> Result<(), BuildError> {
        let index = self.resolve_index(node)?;
        let command = format!("[%{name} {operand}]");
        let mut annotations = self.nodes[index].annotations.clone();
        let removed_length = sum_lengths(&annotations);
        let mut is_replaced = false;
        for annotation in &mut annotations {
            if let NodeAnnotation::Comment(token) = annotation
                && let Some(replaced) = Comment::new(token).replace_commands(name, &command)
            {
                (*token, is_replaced) = (replaced.into(), true);
            }
        }
        if !is_replaced {
            append_command(&mut annotations, &command);
        }
        let added_length = sum_lengths(&annotations);
        self.check_length(added_length, removed_length)?;
        self.length = self.length + added_length - removed_length;
        self.nodes[index].annotations = annotations;
        self.annotation_index.invalidate_node(index);
        Ok(())
    }
}

/// Appends `command` to the first comment in braces, or else as a new comment.
fn append_command(annotations: &mut Vec<NodeAnnotation>, command: &str) {
    for annotation in annotations.iter_mut() {
        if let NodeAnnotation::Comment(token) = annotation
            && let Some(text) = token.strip_circumfix('{', '}')
        {
            let (text, padding) = text.split_at(text.trim_ascii_end().len());
            let separator = if text.is_empty() { "" } else { " " };
            *token = format!("{{{text}{separator}{command}{padding}}}").into();
            return;
        }
    }
    insert_annotation(annotations, NodeAnnotation::Comment(format!("{{{command}}}").into()));
}

fn format_clock(time: Duration) -> String {
    let (seconds, milliseconds) = (time.as_secs(), time.subsec_millis());
    let (hours, minutes) = (seconds / 3600, seconds / 60 % 60);
    let text = format!("{hours}:{minutes:02}:{:02}.{milliseconds:03}", seconds % 60);
    text.trim_end_matches('0').trim_end_matches('.').into()
}

fn format_eval(eval: Eval) -> String {
    match eval {
        Eval::Mate(move_count) => format!("#{move_count}"),
        Eval::Centipawns(score) => {
            let (sign, magnitude) = (if score < 0 { "-" } else { "" }, score.unsigned_abs());
            format!("{sign}{}.{:02}", magnitude / 100, magnitude % 100)
        }
    }
}
