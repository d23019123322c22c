//! The typed rows from which CSV, JSON lines and Parquet are all written.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};
use std::fmt::NumBuffer;

use stamma::Outcome;
use stamma::diagnostic::Severity;
use stamma::pgn::{Date, Game, GameResult, Rating, is_unknown_value};
use stamma::stream::guess_encoding;

use super::column::{Column, Typing};
use super::notation::Notation;
use super::ply_row::{AnnotationColumns, PlyRows};
use super::tag_names::TagNames;
use super::value::{MoveText, Tags, Value};
use crate::pipeline::Context;
use crate::record::{Content, Record};
use crate::status::CliError;

/// The key, in the map of other tags, of the earlier values of repeated tags. No tag name has a space.
const SUPERSEDED_KEY: &str = "superseded tags";

/// The columns of an export.
pub struct Table {
    columns: Vec<Column>,
    /// The name of each tag that has a column, with the index of that column.
    tag_columns: Vec<(String, usize)>,
    every_move: bool,
    /// `None` if no column is an annotation.
    annotation_columns: Option<AnnotationColumns>,
    tag_names: TagNames,
}

/// The rows of one record: a single one, or one for each ply.
pub struct Rows<'a> {
    pub columns: &'a [Column],
    /// For each column, the value that all rows share, or `None` if it varies by ply.
    pub shared_values: Vec<Option<Value<'a>>>,
    /// The game, if there is a row for each of its plies.
    pub plies: Option<PlyRows<'a>>,
}

impl Table {
    pub fn new(columns: Vec<Column>, every_move: bool) -> Self {
        let annotation_columns = AnnotationColumns::new(&columns);
        let tag_columns = (columns.iter().zip(0..))
            .filter_map(|(column, index)| Some((column.tag_name()?.into(), index)))
            .collect();
        Self { columns, tag_columns, every_move, annotation_columns, tag_names: TagNames::new() }
    }

    pub fn columns(&self) -> &[Column] {
        &self.columns
    }

    pub fn has_ply_rows(&self) -> bool {
        self.every_move
    }

    pub fn has_annotations(&self) -> bool {
        self.annotation_columns.is_some()
    }

    pub fn build_rows<'a, 'context: 'a, T>(
        &'a self,
        record: Record<'a>,
        context: &mut Context<'context, T>,
    ) -> Result<Rows<'a>, CliError> {
        let game = record.content.game();
        let ply_game = game.filter(|_| self.every_move);
        let mut shared_values = Vec::with_capacity(self.columns.len());
        for column in &self.columns {
            shared_values.push(match column {
                Column::File => Some(Value::Text(context.batch.input.name.as_str().into())),
                Column::Game => {
                    let number = context.batch.first_record_index + record.index + 1;
                    Some(Value::Integer(number as i64))
                }
                _ if ply_game.is_some() && column.varies_by_ply() => None,
                _ => Some(build_record_value(column, record)),
            });
        }
        if let Some(index) =
            self.columns.iter().position(|column| matches!(column, Column::OtherTags(_)))
        {
            let mut tags = self.collect_other_tags(record.content, &shared_values, context)?;
            // A repeated name always has a warning.
            if record.has_severity(Severity::Warning) {
                tags.extend(
                    format_superseded_tags(record.content).map(|text| (SUPERSEDED_KEY, text)),
                );
            }
            shared_values[index] = Some(Value::Map(tags));
        }
        let is_decoded = |(column, value): (&Column, &Option<Value<'_>>)| match (column, value) {
            (Column::File, _) => false,
            (Column::Comment | Column::GameComment, _) => true,
            (_, value) => value.as_ref().is_some_and(|value| !value.is_ascii()),
        };
        if !record.source.is_ascii()
            && self.columns.iter().zip(&shared_values).any(is_decoded)
            && str::from_utf8(record.source).is_err()
        {
            context
                .note_encoding(game.map_or_else(|| guess_encoding(record.source), Game::encoding));
        }
        let plies = ply_game.map(|game| PlyRows::new(game, self.annotation_columns));
        Ok(Rows { columns: &self.columns, shared_values, plies })
    }

    /// Returns the tags or operations that `values` do not hold. Of two with one name, the last counts.
    fn collect_other_tags<'a, T>(
        &self,
        content: Content<'a>,
        values: &[Option<Value<'_>>],
        context: &Context<'_, T>,
    ) -> Result<Tags<'a>, CliError> {
        /// Up to this many tags, comparing all pairs is faster than hashing.
        const MAX_PAIRWISE_COUNT: usize = 64;
        let mut tags = collect_tags(content);
        tags.retain(|(name, text)| {
            let column = self.tag_columns.iter().find(|(tag, _)| tag.eq_ignore_ascii_case(name));
            column.is_none_or(|&(_, index)| {
                !values[index].as_ref().is_some_and(|value| holds_text(value, text))
                    && !is_unknown_value(&**text)
                    && content.game().is_none_or(|game| game.tag(name).as_ref() == Some(text))
            })
        });
        while content.game().is_some()
            && !self.tag_names.respell_names(tags.iter_mut().map(|(name, _)| name))
        {
            context.require_calling_thread()?;
            self.tag_names.insert_names(tags.iter().map(|(name, _)| *name));
        }
        let is_repeat = |index: usize| tags[..index].iter().any(|tag| tag.0 == tags[index].0);
        if tags.len() > MAX_PAIRWISE_COUNT || (1..tags.len()).any(is_repeat) {
            let mut names = HashSet::new();
            tags.reverse();
            tags.retain(|(name, _)| names.insert(*name));
            tags.reverse();
        }
        Ok(tags)
    }
}

/// Returns, as tag pairs, the tags or operations whose name is repeated with a different last value.
fn format_superseded_tags(content: Content<'_>) -> Option<Cow<'static, str>> {
    let tags = collect_tags(content);
    let last_values: HashMap<_, _> =
        tags.iter().map(|(name, text)| (name.to_ascii_lowercase(), text)).collect();
    let pairs: Vec<_> = (tags.iter())
        .filter(|(name, text)| last_values[&name.to_ascii_lowercase()] != text)
        .map(|(name, text)| {
            format!("[{name} \"{}\"]", text.replace('\\', "\\\\").replace('"', "\\\""))
        })
        .collect();
    (!pairs.is_empty()).then(|| pairs.join(" ").into())
}

/// Returns whether `text` can be recovered from `value`.
fn holds_text(value: &Value<'_>, text: &str) -> bool {
    match value {
        Value::Text(value) => value == text,
        Value::Integer(number) => number.format_into(&mut NumBuffer::new()) == text,
        _ => false,
    }
}

/// Returns the tags of a game, or the operations of an EPD record.
fn collect_tags(content: Content<'_>) -> Tags<'_> {
    match content {
        Content::Game(game) => game.tags().collect(),
        Content::Epd(record) => Vec::from_iter(record.operations.iter().map(|operation| {
            let name = if operation.is_note() { "note" } else { operation.opcode() };
            (name, Vec::from_iter(operation.operands()).join(" ").into())
        })),
        Content::Fen(_) | Content::InvalidLine => Vec::new(),
    }
}

fn find_tag<'a>(content: Content<'a>, name: &str) -> Option<Cow<'a, str>> {
    match content {
        Content::Game(game) => game.tag(name),
        _ => {
            Some(collect_tags(content).into_iter().rfind(|tag| tag.0.eq_ignore_ascii_case(name))?.1)
        }
    }
}

/// Returns the value of the tag `name`, if it is no placeholder and `parse` rejects it.
fn find_invalid_tag<'a, T>(
    content: Content<'a>,
    name: &str,
    parse: fn(&str) -> Option<T>,
) -> Option<Cow<'a, str>> {
    find_tag(content, name).filter(|text| !is_unknown_value(&**text) && parse(text).is_none())
}

fn build_record_value<'a>(column: &Column, record: Record<'a>) -> Value<'a> {
    const FEN_CAPACITY: usize = 128;
    const UNKNOWN_RESULT: GameResult = GameResult::Standard(Outcome::Unknown);
    let (content, game) = (record.content, record.content.game());
    // `-` means that a tag does not apply, which is known.
    let is_known = |text: &Cow<'_, str>| !is_unknown_value(&**text) || text.contains(['-', '*']);
    let variant_game = game.filter(|game| game.variant().is_some());
    match column {
        Column::Tag { name, .. } => find_tag(content, name).map_or_default(Value::Text),
        Column::KnownTag(name) => {
            find_tag(content, name).filter(is_known).map_or_default(Value::Text)
        }
        Column::Rating(name) => find_tag(content, name)
            .and_then(|text| Rating::parse(&text))
            .map_or_default(|rating| Value::Integer(rating.value.into())),
        Column::Date(typing) => {
            let date = game.map_or_else(|| find_tag(content, "Date"), Game::date_text);
            let date = match typing {
                Typing::Strict => date.filter(is_known),
                Typing::Lenient => find_invalid_tag(content, "Date", Date::parse).or(date),
            };
            date.map_or_default(Value::Text)
        }
        Column::Result(_, typing) => {
            let result = game.map_or(UNKNOWN_RESULT, Game::result);
            let is_replaced = *typing == Typing::Lenient && result == UNKNOWN_RESULT;
            let text = is_replaced.then(|| find_invalid_tag(content, "Result", GameResult::parse));
            Value::Text(text.flatten().unwrap_or(result.as_str().into()))
        }
        Column::Moves if let Some(game) = variant_game => {
            Value::Texts(game.variant_plies().map(|ply| ply.text()).collect())
        }
        Column::Uci | Column::Fen if variant_game.is_some() => Value::Null,
        Column::Moves => {
            Value::Moves(game.map_or_default(|game| game.sans().map(MoveText::San).collect()))
        }
        Column::Uci => Value::Moves(game.map_or_default(|game| {
            game.moves().iter().map(|&mv| MoveText::Uci(game, mv)).collect()
        })),
        // This is not a `Value::Position`, since the `FEN` tag of a diagram may hold any text.
        Column::Fen => {
            let mut text = Vec::with_capacity(FEN_CAPACITY);
            Notation::Fen.append_record(content, &mut text);
            Value::Text(String::from_utf8(text).expect("FEN is written in UTF-8").into())
        }
        Column::Partial => Value::Boolean(record.has_severity(Severity::Error)),
        _ => Value::Null,
    }
}
