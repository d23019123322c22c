//! Addition of the tags of dropped copies to the source of a kept game.

use std::collections::HashMap;
use std::ops::Range;

use super::identity::find_known_result;
use crate::chess::Outcome;
use crate::options::Options;
use crate::pgn::game::Game;
use crate::pgn::game::storage::{Node, Tag};
use crate::pgn::lexer::tag_pair::tag_pair;
use crate::pgn::write::MAX_CUSTOM_TAGS;
use crate::pgn::{GameResult, LineEnding, ValueKind, WellKnownTag, is_unknown_value};
use crate::text::{Charset, unescape};

/// The bytes that replace a range of the source.
type Edit = (Range<usize>, Vec<u8>);

/// The edits that give a game the tags and the result that only its copies have.
pub struct TagMerger<'a> {
    game: &'a Game,
    /// For each name in lower case: the tag to replace if its value is a placeholder, or else `None`.
    placeholders: HashMap<String, Option<&'a Tag>>,
    has_result: bool,
    /// The encoding of the edited source, or `None` while that is ASCII.
    encoding: Option<Encoding>,
    /// The offset of new tags, and the separator before each.
    insertion: (usize, &'static [u8]),
    edits: Vec<Edit>,
    added_length: usize,
}

#[derive(Clone, Copy)]
enum Encoding {
    Utf8,
    Legacy(Charset),
}

impl Encoding {
    /// Returns `None` for an ASCII game.
    fn detect(game: &Game) -> Option<Self> {
        match str::from_utf8(game.source()) {
            Ok(text) => (!text.is_ascii()).then_some(Self::Utf8),
            Err(_) => Some(Self::Legacy(game.charset())),
        }
    }

    /// Returns a tag pair, or `None` if it would not parse as `value`.
    fn encode_tag(self, name: &str, value: &str) -> Option<Vec<u8>> {
        let text = format!("[{name} \"{}\"]", value.replace('\\', "\\\\").replace('"', "\\\""));
        let Self::Legacy(charset) = self else { return Some(text.into()) };
        let bytes = charset.encode(&text).into_owned();
        let ([], tag) = tag_pair::<_, ()>(&bytes[..]).ok()? else { return None };
        let decoded =
            str::from_utf8(tag.value).map_or_else(|_| charset.decode(tag.value), Into::into);
        let parsed = if tag.is_escaped { unescape(decoded) } else { decoded };
        (parsed == value).then_some(bytes)
    }
}

impl<'a> TagMerger<'a> {
    pub fn new(game: &'a Game) -> Self {
        let placeholders = game.tags().zip(&game.tags).map(|((name, value), tag)| {
            (name.to_ascii_lowercase(), is_placeholder(name, &value).then_some(tag))
        });
        Self {
            game,
            placeholders: placeholders.collect(),
            has_result: find_known_result(game.result()).is_some(),
            encoding: Encoding::detect(game),
            insertion: find_insertion(game),
            edits: Vec::new(),
            added_length: 0,
        }
    }

    /// Adds the tags and the result that only `copy` has. Returns `false`, and changes nothing, if
    /// the game cannot hold one of them.
    pub fn merge_tags(&mut self, copy: &Game) -> bool {
        let edit_count = self.edits.len();
        let is_merged = self.try_merge_tags(copy).is_some();
        if !is_merged {
            self.edits.truncate(edit_count);
        }
        is_merged
    }

    /// After a failure, only `edits` has changed.
    fn try_merge_tags(&mut self, copy: &Game) -> Option<()> {
        let has_equal_moves = copy.moves().len() == self.game.moves().len();
        let mut tags: Vec<_> = (copy.tags())
            .filter(|(name, value)| self.lacks_tag(name) && !is_placeholder(name, value))
            .filter(|(name, _)| is_transferable(name, has_equal_moves))
            .collect();
        let (result, edit_count) = (find_known_result(copy.result()), self.edits.len());
        let result_tag = tags.iter().rfind(|(name, _)| name.eq_ignore_ascii_case("Result"));
        let tag_result = result_tag.and_then(|(_, value)| GameResult::parse(value));
        if tag_result.is_some_and(|tag_result| find_known_result(tag_result) != result) {
            return None;
        }
        if let Some(result) = result.filter(|_| !self.has_result) {
            let has_marker = self.replace_termination_marker(result.outcome())?;
            if tag_result.is_none() {
                if result_tag.is_none() && self.lacks_tag("Result") {
                    let needs_tag = !has_marker || self.placeholders.contains_key("result");
                    tags.extend(needs_tag.then(|| ("Result", result.as_str().into())));
                } else if !has_marker {
                    return None;
                }
            }
        }

        let needs_encoding = tags.iter().any(|(_, value)| !value.is_ascii());
        let encoding = self.encoding.or_else(|| needs_encoding.then(|| Encoding::detect(copy))?);
        for (index, (name, value)) in tags.iter().enumerate() {
            // The replacement character stands for bytes that could not be decoded.
            if value.contains(char::REPLACEMENT_CHARACTER) && str::from_utf8(copy.source()).is_err()
            {
                return None;
            }
            let pair = encoding.unwrap_or(Encoding::Utf8).encode_tag(name, value)?;
            let is_first = || !tags[..index].iter().any(|tag| tag.0.eq_ignore_ascii_case(name));
            let (offset, separator) = self.insertion;
            self.edits.push(match self.placeholders.get(&name.to_ascii_lowercase()) {
                Some(Some(tag)) if is_first() => (find_tag_range(self.game.source(), tag), pair),
                _ if self.game.tags.is_empty() => (offset..offset, [&pair, separator].concat()),
                _ => (offset..offset, [separator, &pair].concat()),
            });
        }

        let new_edits = &self.edits[edit_count..];
        let added_length =
            self.added_length + new_edits.iter().map(|edit| edit.1.len()).sum::<usize>();
        if !new_edits.is_empty() && !self.is_readable(added_length, encoding) {
            return None;
        }
        self.placeholders.extend(tags.iter().map(|(name, _)| (name.to_ascii_lowercase(), None)));
        (self.encoding, self.added_length) = (encoding, added_length);
        self.has_result |= result.is_some();
        Some(())
    }

    fn lacks_tag(&self, name: &str) -> bool {
        self.placeholders.get(&name.to_ascii_lowercase()).is_none_or(Option::is_some)
    }

    /// Replaces the `*` after the moves with `outcome`, and returns whether it did. Returns `None` if
    /// the last position contradicts `outcome`.
    fn replace_termination_marker(&mut self, outcome: Outcome) -> Option<bool> {
        if self.game.end()?.outcome().is_some_and(|board_outcome| board_outcome != outcome) {
            return None;
        }
        let offset = find_unknown_marker(self.game).filter(|_| outcome != Outcome::Unknown);
        self.edits.extend(offset.map(|offset| (offset..offset + 1, outcome.as_str().into())));
        Some(offset.is_some())
    }

    /// Returns whether the edited source is within the limits of the parser, and is detected to be in
    /// `encoding`.
    fn is_readable(&self, added_length: usize, encoding: Option<Encoding>) -> bool {
        let is_within_limits = self.game.tags.len() + self.edits.len() <= MAX_CUSTOM_TAGS
            && self.game.source().len() + added_length < Options::MAX_LENGTH;
        let Some(Encoding::Legacy(charset)) = encoding.filter(|_| is_within_limits) else {
            return is_within_limits;
        };
        let source = self.apply_edits();
        Charset::detect(&source).decode(&source) == charset.decode(&source)
    }

    /// Returns the edited source, or `None` if there is no edit.
    pub fn into_source(self) -> Option<Vec<u8>> {
        (!self.edits.is_empty()).then(|| self.apply_edits())
    }

    fn apply_edits(&self) -> Vec<u8> {
        let (source, (insertion_offset, separator)) = (self.game.source(), self.insertion);
        let blank_line = (insertion_offset..insertion_offset, separator.to_vec());
        let mut edits = Vec::from_iter(&self.edits);
        if self.game.tags.is_empty() && edits.iter().any(|edit| edit.0.is_empty()) {
            edits.push(&blank_line);
        }
        edits.sort_by_key(|edit| (edit.0.start, edit.0.end));
        let (mut output, mut offset) = (Vec::with_capacity(source.len() + self.added_length), 0);
        for (range, replacement) in edits {
            output.extend_from_slice(&source[offset..range.start]);
            output.extend_from_slice(replacement);
            offset = range.end;
        }
        output.extend_from_slice(&source[offset..]);
        output
    }
}

/// Returns whether `value` says nothing. A time control of `-` says that there was no clock.
fn is_placeholder(name: &str, value: &str) -> bool {
    let is_time_control = |tag: WellKnownTag| tag.kind() == ValueKind::TimeControl;
    is_unknown_value(value)
        && !(value == "-" && WellKnownTag::find(name).is_some_and(is_time_control))
}

/// Returns whether the tag `name` of a copy belongs in the kept game.
fn is_transferable(name: &str, has_equal_moves: bool) -> bool {
    WellKnownTag::find(name).is_none_or(|tag| match tag.name() {
        // The kept game's start and moves already determine these.
        "FEN" | "SetUp" | "PlyCount" | "TotalPlyCount" => false,
        _ => has_equal_moves || !tag.describes_moves(),
    })
}

/// Returns the range of `tag` in `source`, with its brackets.
fn find_tag_range(source: &[u8], tag: &Tag) -> Range<usize> {
    let (name_start, value_end) = (tag.name.span(0).start, tag.value.span(0).end);
    let start = memchr::memrchr(b'[', &source[..name_start]).unwrap_or(name_start);
    let end =
        memchr::memchr(b']', &source[value_end..]).map_or(value_end, |index| value_end + index + 1);
    start..end
}

/// Returns the offset at which to insert tags into `game`, and the separator between its tags.
fn find_insertion(game: &Game) -> (usize, &'static [u8]) {
    let source = game.source();
    let line_ending = LineEnding::detect(source).as_bytes();
    if let Some(tag) = game.tags.last() {
        let is_one_line = memchr::memchr2(b'\r', b'\n', source).is_none();
        return (find_tag_range(source, tag).end, if is_one_line { b" " } else { line_ending });
    }
    let preface_end = match game.nodes[..game.leading_node_count].last() {
        Some(Node::Text(span) | Node::Comment(span)) => span.span(0).end,
        _ => 0,
    };
    let offset = source.len() - source[preface_end..].trim_ascii_start().len();
    (offset, line_ending)
}

/// Returns the offset of the `*` that terminates the move text of `game`.
fn find_unknown_marker(game: &Game) -> Option<usize> {
    let source = game.source();
    let mut end = game.trailing_text.map_or(source.len(), |span| span.span(0).start);
    for node in game.nodes.iter().rev() {
        let (Node::Move(_, span) | Node::Comment(span)) = node else { continue };
        let span = span.span(0);
        if let Some(index) = memchr::memrchr(b'*', source.get(span.end..end)?) {
            return Some(span.end + index);
        }
        if node.is_move() {
            break;
        }
        end = span.start;
    }
    None
}
