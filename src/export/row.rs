//! The typed rows from which CSV, JSON lines and Parquet are all written.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};
use std::fmt::NumBuffer;

use crate::Outcome;
use crate::diagnostic::Severity;
use crate::pgn::{Date, Game, GameResult, Rating, is_unknown_value};
use crate::stream::guess_encoding;

use super::column::{Column, Typing};
use super::notation::LineFormat;
use super::ply_row::{AnnotationColumns, PlyRows};
use super::table::{RowKind, Table};
use super::tag_names::TagNames;
use super::value::{MoveText, Tags, Value};
use crate::pipeline::{Content, Context, Pipeline, Record};

/// The key, in the map of other tags, of the earlier values of repeated tags. No tag name has a space.
const SUPERSEDED_KEY: &str = "superseded tags";

/// What one run needs to build the rows of a table.
pub struct RowBuilder {
    pub table: Table,
    pipeline: Pipeline,
    /// The name of each tag that has a column, with the index of that column.
    tag_columns: Vec<(String, usize)>,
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

impl Rows<'_> {
    /// Returns the approximate size of one ply row in any format, apart from its comments.
    pub fn estimate_row_bytes(&self) -> usize {
        const FEN_BYTES: usize = 64;
        const CELL_BYTES: usize = 8;
        let text_bytes: usize =
            self.shared_values.iter().flatten().map(Value::count_text_bytes).sum();
        text_bytes + FEN_BYTES + CELL_BYTES * self.columns.len()
    }
}

impl RowBuilder {
    pub fn new(table: Table, pipeline: Pipeline) -> Self {
        let annotation_columns = AnnotationColumns::new(&table.columns);
        let tag_columns = (table.columns.iter().zip(0..))
            .filter_map(|(column, index)| Some((column.tag_name()?.into(), index)))
            .collect();
        Self { table, pipeline, tag_columns, annotation_columns, tag_names: TagNames::new() }
    }

    pub fn build_rows<'a, T>(
        &'a self,
        record: Record<'a>,
        context: &mut Context<'_, T>,
    ) -> Rows<'a> {
        let Table { columns, row_kind, .. } = &self.table;
        let game = record.game();
        let ply_game = game.filter(|_| *row_kind == RowKind::Move);
        let mut shared_values = Vec::with_capacity(columns.len());
        for column in columns {
            shared_values.push(match column {
                Column::File => {
                    Some(Value::Text(self.pipeline.sources()[context.source_index].name().into()))
                }
                Column::Game => {
                    let number = context.first_record_index + record.index + 1;
                    Some(Value::Integer(number as i64))
                }
                _ if ply_game.is_some() && column.varies_by_ply() => None,
                _ => Some(build_record_value(column, record)),
            });
        }
        if let Some(index) =
            columns.iter().position(|column| matches!(column, Column::OtherTags(_)))
        {
            let mut tags = self.collect_other_tags(record, &shared_values, context);
            // A repeated name always has a warning.
            if record.has_severity(Severity::Warning) {
                tags.extend(
                    format_superseded_tags(record.content)
                        .map(|text| (SUPERSEDED_KEY.into(), text)),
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
            && columns.iter().zip(&shared_values).any(is_decoded)
            && str::from_utf8(record.source).is_err()
        {
            context
                .report
                .note_encoding(game.map_or_else(|| guess_encoding(record.source), Game::encoding));
        }
        let plies = ply_game.map(|game| PlyRows::new(game, self.annotation_columns));
        Rows { columns, shared_values, plies }
    }

    /// Returns the tags or operations that `values` do not hold. Of two with one name, the last counts.
    fn collect_other_tags<'a, T>(
        &self,
        record: Record<'a>,
        values: &[Option<Value<'_>>],
        context: &Context<'_, T>,
    ) -> Tags<'a> {
        /// Up to this many tags, comparing all pairs is faster than hashing.
        const MAX_PAIRWISE_COUNT: usize = 64;
        let mut tags = collect_tags(record.content);
        tags.retain(|(name, text)| {
            let column = self.tag_columns.iter().find(|(tag, _)| tag.eq_ignore_ascii_case(name));
            column.is_none_or(|&(_, index)| {
                !values[index].as_ref().is_some_and(|value| holds_text(value, text))
                    && !is_unknown_value(&**text)
                    && record.game().is_none_or(|game| game.tag(name).as_ref() == Some(text))
            })
        });
        while record.game().is_some()
            && !self.tag_names.respell_names(tags.iter_mut().map(|(name, _)| name))
        {
            context.wait_for_earlier_batches();
            self.tag_names.insert_names(tags.iter().map(|(name, _)| &**name));
        }
        let is_repeat = |index: usize| tags[..index].iter().any(|tag| tag.0 == tags[index].0);
        if tags.len() > MAX_PAIRWISE_COUNT || (1..tags.len()).any(is_repeat) {
            let mut names = HashSet::new();
            tags.reverse();
            tags.retain(|(name, _)| names.insert(name.clone()));
            tags.reverse();
        }
        tags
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
        Content::Game(game) => game.tags().map(|(name, text)| (name.into(), text)).collect(),
        Content::Epd(record) => Vec::from_iter(record.operations.iter().map(|operation| {
            let name = if operation.is_note() { "note" } else { operation.opcode() };
            (name.into(), Vec::from_iter(operation.operands()).join(" ").into())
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
    let (content, game) = (record.content, record.game());
    // `-` means that a tag does not apply, which is known.
    let is_known = |text: &Cow<'_, str>| !is_unknown_value(&**text) || text.contains(['-', '*']);
    let variant_game = game.filter(|game| game.variant().is_some());
    match column {
        Column::Tag { name, .. } => find_tag(content, name).map_or_default(Value::Text),
        Column::KnownTag { name, .. } => {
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
            Value::Moves(game.map_or_default(|game| game.sans().map(MoveText::san).collect()))
        }
        Column::Uci => Value::Moves(game.map_or_default(|game| {
            game.moves().iter().map(|&mv| MoveText::uci(game, mv)).collect()
        })),
        // This is not a `Value::Position`, since the `FEN` tag of a diagram may hold any text.
        Column::Fen => {
            let mut text = Vec::with_capacity(FEN_CAPACITY);
            LineFormat::Fen.append_record(content, &mut text);
            Value::Text(String::from_utf8(text).expect("FEN is written in UTF-8").into())
        }
        Column::Partial => Value::Boolean(record.has_severity(Severity::Error)),
        _ => Value::Null,
    }
}
