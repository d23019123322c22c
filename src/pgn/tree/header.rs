//! The start position, tags and outcome of a tree.

use super::arena::{GameTree, TreeTag};
use super::error::BuildError;
use crate::chess::{Outcome, Position};
use crate::diagnostic::Limit;
use crate::pgn::lexer::tag_pair::tag_name;
use crate::pgn::tags::StandardTag;
use crate::pgn::write::{MAX_CUSTOM_TAGS, OutputTag};
use crate::san::parsers::outcome;
use crate::syntax::primitives::parse_all;

impl GameTree {
    /// Creates a tree with no moves, which has `FEN` and `Variant` tags if `start` needs them.
    pub fn new(start: Position) -> Self {
        let mut tree = Self::without_tags(start);
        if start.is_chess960() {
            tree.replace_tag(TreeTag::new("Variant", "Chess960"));
        }
        if start != Position::START {
            tree.replace_tag(TreeTag::new("FEN", &start.to_string()));
        }
        tree
    }

    /// Returns the value of the tag `name`, in any letter case. Of a repeated tag, the last counts.
    pub fn tag(&self, name: &str) -> Option<&str> {
        self.tags.iter().rfind(|tag| tag.has_name(name)).map(|tag| tag.value.as_str())
    }

    /// Returns the names and values of all tags.
    pub fn tags(&self) -> impl Iterator<Item = (&str, &str)> {
        self.tags.iter().map(|tag| (tag.name.as_str(), tag.value.as_str()))
    }

    /// Sets the tag `name` to `value`, replacing any tag of that name in any letter case. Setting
    /// `Result` sets the [outcome](Self::set_outcome).
    ///
    /// # Errors
    /// PGN cannot hold `name` or `value`; `name` is `FEN`, `SetUp` or `Variant`, which follow from
    /// the start position; or a [limit](Self#limits) would be exceeded.
    pub fn set_tag(&mut self, name: &str, value: &str) -> Result<(), BuildError> {
        // The parser also accepts a name that starts with punctuation; other programs do not.
        if !name.starts_with(char::is_alphanumeric)
            || parse_all(tag_name, name.as_bytes()).is_none()
        {
            return Err(BuildError::TagName);
        } else if value.contains(|c: char| c.is_control() && c != '\t') {
            return Err(BuildError::TagValue);
        }
        let standard_tag = check_not_reserved(name)?;
        if standard_tag == Some(StandardTag::Result) {
            self.set_outcome(parse_all(outcome, value.as_bytes()).ok_or(BuildError::ResultValue)?);
            return Ok(());
        }
        let tag = TreeTag::new(name, value);
        let replaced_length =
            self.tags.iter().filter(|tag| tag.has_name(name)).map(TreeTag::length);
        self.check_length(tag.length(), replaced_length.sum())?;
        if standard_tag.is_none()
            && self.tags.len() >= MAX_CUSTOM_TAGS
            && self.tag(name).is_none()
            && self.tags.iter().filter(|tag| tag.is_custom()).count() >= MAX_CUSTOM_TAGS
        {
            return Err(Limit::Tags(MAX_CUSTOM_TAGS).into());
        }
        self.replace_tag(tag);
        Ok(())
    }

    /// Removes the tag `name`, in any letter case, and returns its value. A tag of the Seven Tag
    /// Roster is then written with the value for "unknown", and `Result` with the outcome.
    ///
    /// # Errors
    /// `name` is `FEN`, `SetUp` or `Variant`, which follow from the start position.
    pub fn remove_tag(&mut self, name: &str) -> Result<Option<String>, BuildError> {
        check_not_reserved(name)?;
        Ok(self.take_tag(name))
    }

    /// Returns the result of the game.
    pub fn outcome(&self) -> Outcome {
        self.outcome
    }

    /// Sets the result and the `Result` tag. No other edit changes them, so the parser warns if
    /// the main line is edited to end in a checkmate or stalemate that contradicts them.
    pub fn set_outcome(&mut self, outcome: Outcome) {
        (self.outcome, self.is_double_forfeit) = (outcome, false);
        self.replace_tag(TreeTag::new("Result", outcome.as_str()));
    }

    fn replace_tag(&mut self, tag: TreeTag) {
        let index = self.tags.iter().position(|other| other.has_name(&tag.name));
        self.take_tag(&tag.name);
        self.length += tag.length();
        self.tags.insert(index.unwrap_or(self.tags.len()), tag);
    }

    fn take_tag(&mut self, name: &str) -> Option<String> {
        let removed_tags = self.tags.extract_if(.., |tag| tag.has_name(name));
        removed_tags.inspect(|tag| self.length -= tag.length()).last().map(|tag| tag.value)
    }
}

impl Default for GameTree {
    fn default() -> Self {
        Self::new(Position::START)
    }
}

impl TreeTag {
    fn new(name: &str, value: &str) -> Self {
        let escaped_value =
            OutputTag::escape(name.as_bytes(), value.as_bytes().into()).value.into();
        Self { name: name.into(), value: value.into(), escaped_value }
    }

    fn has_name(&self, name: &str) -> bool {
        self.name.eq_ignore_ascii_case(name)
    }

    fn is_custom(&self) -> bool {
        StandardTag::from_name(self.name.as_bytes()).is_none()
    }
}

/// Returns the standard tag that `name` names, if it does not determine the start position.
fn check_not_reserved(name: &str) -> Result<Option<StandardTag>, BuildError> {
    match StandardTag::from_name(name.as_bytes()) {
        Some(StandardTag::Fen | StandardTag::SetUp | StandardTag::Variant) => {
            Err(BuildError::ReservedTag)
        }
        tag => Ok(tag),
    }
}
