//! The typed rows from which CSV, JSON lines and Parquet are all written.

use std::borrow::Cow;
use std::collections::HashSet;

use stamma::diagnostic::Severity;
use stamma::pgn::{Eval, Game, Ply};
use stamma::stream::guess_encoding;
use stamma::{Move, Position, San};

use super::column::Column;
use super::notation::{Notation, append_uci};
use super::tag_names::TagNames;
use crate::pipeline::Context;
use crate::record::{Content, Record};
use crate::status::CliError;

pub type Tags<'a> = Vec<(&'a str, Cow<'a, str>)>;

/// The value of one column in one row.
#[derive(Default)]
pub enum Value<'a> {
    #[default]
    Null,
    Boolean(bool),
    Integer(i64),
    Float(f64),
    Text(Cow<'a, str>),
    /// A position, which is written as FEN.
    Position(&'a Position),
    Move(MoveText<'a>),
    Moves(Vec<MoveText<'a>>),
    Glyphs(Vec<u8>),
    Map(Tags<'a>),
}

impl Value<'_> {
    fn is_ascii(&self) -> bool {
        match self {
            Self::Text(text) => text.is_ascii(),
            Self::Map(tags) => tags.iter().all(|(_, text)| text.is_ascii()),
            _ => true,
        }
    }
}

/// A move in the notation of its column.
#[derive(Clone, Copy)]
pub enum MoveText<'a> {
    San(San),
    Uci(&'a Game, Move),
}

impl MoveText<'_> {
    #[inline]
    pub fn append_to(self, output: &mut Vec<u8>) {
        match self {
            Self::San(san) => san.append_to(output),
            Self::Uci(game, mv) => append_uci(game, mv, output),
        }
    }

    #[inline]
    pub fn append_joined(moves: &[Self], separator: &[u8], output: &mut Vec<u8>) {
        for (index, mv) in moves.iter().enumerate() {
            if index > 0 {
                output.extend_from_slice(separator);
            }
            mv.append_to(output);
        }
    }
}

/// The columns of an export.
pub struct Table {
    columns: Vec<Column>,
    /// The names of the tags that have a column.
    tag_columns: Vec<String>,
    every_move: bool,
    has_annotations: bool,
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

pub struct PlyRows<'a> {
    game: &'a Game,
    has_annotations: bool,
}

impl PlyRows<'_> {
    pub fn row_count(&self) -> usize {
        self.game.moves().len()
    }

    /// Passes each row to `visit`, and stops at its first error.
    #[inline]
    pub fn visit_rows<E>(
        &self,
        mut visit: impl FnMut(&PlyRow<'_>) -> Result<(), E>,
    ) -> Result<(), E> {
        let Self { game, has_annotations } = *self;
        // A `Ply` has all of these values, but copies the position for each.
        let (mut sans, mut plies, mut index) = (game.sans(), game.plies(), 0);
        game.visit_positions(|position| {
            let san = sans.next().expect("each move has a SAN");
            let ply = if has_annotations { &plies.next() } else { &None };
            index += 1;
            visit(&PlyRow { game, index: index - 1, san, position, ply: ply.as_ref() })
        })
    }
}

/// The source of the values that vary by ply.
pub struct PlyRow<'a> {
    game: &'a Game,
    index: usize,
    san: San,
    /// The position after the move.
    position: &'a Position,
    /// `None` if no column is an annotation.
    ply: Option<&'a Ply<'a>>,
}

impl PlyRow<'_> {
    #[inline]
    pub fn build_value(&self, column: &Column) -> Value<'_> {
        match column {
            Column::Ply => Value::Integer(self.index as i64 + 1),
            Column::Move => Value::Move(MoveText::San(self.san)),
            Column::Uci => Value::Move(MoveText::Uci(self.game, self.game.moves()[self.index])),
            Column::Fen => Value::Position(self.position),
            _ => self.ply.map_or_default(|ply| build_annotation_value(column, ply)),
        }
    }
}

impl Table {
    pub fn new(columns: Vec<Column>, every_move: bool) -> Self {
        let has_annotations = columns.iter().any(Column::is_annotation);
        let tag_columns = columns
            .iter()
            .filter(|column| column.is_tag())
            .map(|column| column.name().into())
            .collect();
        Self { columns, tag_columns, every_move, has_annotations, tag_names: TagNames::new() }
    }

    pub fn columns(&self) -> &[Column] {
        &self.columns
    }

    pub fn has_ply_rows(&self) -> bool {
        self.every_move
    }

    pub fn has_annotations(&self) -> bool {
        self.has_annotations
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
                Column::OtherTags(_) => {
                    Some(Value::Map(self.collect_other_tags(record.content, context)?))
                }
                _ if ply_game.is_some() && column.varies_by_ply() => None,
                _ => Some(build_record_value(column, record)),
            });
        }
        let is_decoded = |(column, value): (&Column, &Option<Value<'_>>)| match (column, value) {
            (Column::File, _) => false,
            (Column::Comment, _) => true,
            (_, value) => value.as_ref().is_some_and(|value| !value.is_ascii()),
        };
        if !record.source.is_ascii()
            && self.columns.iter().zip(&shared_values).any(is_decoded)
            && str::from_utf8(record.source).is_err()
        {
            context
                .note_encoding(game.map_or_else(|| guess_encoding(record.source), Game::encoding));
        }
        let plies = ply_game.map(|game| PlyRows { game, has_annotations: self.has_annotations });
        Ok(Rows { columns: &self.columns, shared_values, plies })
    }

    /// Returns the tags or operations that have no column. Of two with one name, the last counts.
    fn collect_other_tags<'a, T>(
        &self,
        content: Content<'a>,
        context: &Context<'_, T>,
    ) -> Result<Tags<'a>, CliError> {
        /// Up to this many tags, comparing all pairs is faster than hashing.
        const MAX_PAIRWISE_COUNT: usize = 64;
        let mut tags = collect_tags(content);
        tags.retain(|(name, _)| !self.tag_columns.iter().any(|tag| tag.eq_ignore_ascii_case(name)));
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

fn build_record_value<'a>(column: &Column, record: Record<'a>) -> Value<'a> {
    const FEN_CAPACITY: usize = 128;
    let (content, game) = (record.content, record.content.game());
    let is_known = |text: &Cow<'_, str>| !text.trim_matches(['?', '.', ' ']).is_empty();
    match column {
        Column::Tag(name) => find_tag(content, name).map_or_default(Value::Text),
        Column::KnownTag(name) => {
            find_tag(content, name).filter(is_known).map_or_default(Value::Text)
        }
        Column::IntegerTag(name) => find_tag(content, name)
            .and_then(|text| text.trim().parse::<i32>().ok())
            .map_or_default(|number| Value::Integer(number.into())),
        Column::Outcome(_) => Value::Text(game.map_or_default(Game::outcome).as_str().into()),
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

fn build_annotation_value(column: &Column, ply: &Ply<'_>) -> Value<'static> {
    match column {
        // Dividing once gives the float that is nearest to the decimal in the comment.
        Column::ClockSeconds => {
            ply.clock().map_or_default(|clock| Value::Float(clock.as_millis() as f64 / 1000.0))
        }
        Column::EvalCentipawns | Column::EvalMate => match (column, ply.eval()) {
            (Column::EvalCentipawns, Some(Eval::Centipawns(number)))
            | (Column::EvalMate, Some(Eval::Mate(number))) => Value::Integer(number.into()),
            _ => Value::Null,
        },
        Column::Glyphs => Value::Glyphs(ply.glyphs().collect()),
        Column::Comment => match ply.comment_text() {
            text if text.is_empty() => Value::Null,
            text => Value::Text(text.into()),
        },
        _ => Value::Null,
    }
}
