//! Rows transposed into columns, from which Arrow arrays and Parquet pages are both built.

use std::fmt;
use std::sync::Arc;

use super::column::Column;
use super::job::RowEncoder;
use super::row::Rows;
use super::table::{RowKind, Table};
use super::value::Value;
use crate::pipeline::{Events, Pipeline};

/// The type of a column. A list or a map may be empty, and any other value may be null.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ColumnType {
    Boolean,
    Int32,
    Int64,
    Float64,
    String,
    Int32List,
    StringList,
    StringMap,
}

impl ColumnType {
    pub fn of(column: &Column, row_kind: RowKind) -> Self {
        match column {
            Column::OtherTags(_) => Self::StringMap,
            Column::Moves | Column::Uci if row_kind == RowKind::Game => Self::StringList,
            Column::Glyphs => Self::Int32List,
            Column::Game => Self::Int64,
            Column::Rating(_) | Column::Ply | Column::EvalCentipawns | Column::EvalMate => {
                Self::Int32
            }
            Column::ClockSeconds | Column::ElapsedSeconds => Self::Float64,
            Column::Partial => Self::Boolean,
            _ => Self::String,
        }
    }
}

/// Consecutive rows of a [`Table`], stored by column, for a [`ParquetWriter`](super::ParquetWriter).
#[derive(Default)]
pub struct ColumnBatch {
    /// One for each primitive field of the schema. It may be empty if there is no row.
    pub(super) leaves: Vec<Leaf>,
    pub(super) row_count: usize,
    /// The table of the rows. It is `None` until the chunk is finished.
    pub(super) table: Option<Arc<Table>>,
    /// The approximate size with each shared value repeated in every row.
    expanded_bytes: usize,
}

impl fmt::Debug for ColumnBatch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ColumnBatch").field("row_count", &self.row_count).finish_non_exhaustive()
    }
}

impl Pipeline {
    /// Yields the rows of `table`, for [`ParquetWriter::write`](super::ParquetWriter::write).
    pub fn column_batches(&self, table: &Table) -> Events<ColumnBatch> {
        self.encode_rows(table, ColumnEncoder(table.clone().into()))
    }
}

/// Returns the number of primitive fields of `column`. A map has its keys and its values.
fn count_leaves(column: &Column) -> usize {
    if matches!(column, Column::OtherTags(_)) { 2 } else { 1 }
}

pub struct ColumnEncoder(pub Arc<Table>);

impl RowEncoder for ColumnEncoder {
    type Output = ColumnBatch;

    fn encode_rows(&self, rows: &Rows<'_>, batch: &mut ColumnBatch) {
        let Rows { columns, shared_values, plies } = rows;
        let row_count = plies.as_ref().map_or(1, |plies| plies.row_count());
        if row_count == 0 {
            return;
        }
        batch.row_count += row_count;
        batch.leaves.resize_with(columns.iter().map(count_leaves).sum(), Leaf::default);
        let (mut leaves, mut ply_leaves) = (batch.leaves.iter_mut(), Vec::new());
        for (column, value) in columns.iter().zip(shared_values) {
            for (index, leaf) in leaves.by_ref().take(count_leaves(column)).enumerate() {
                match value {
                    Some(value) => leaf.push_rows(value, index == 0, row_count),
                    None => ply_leaves.push((leaf, column)),
                }
            }
        }
        let Some(plies) = plies else { return };
        batch.expanded_bytes += row_count * rows.estimate_row_bytes();
        plies.visit_rows(|row| {
            for (leaf, column) in &mut ply_leaves {
                leaf.push_rows(&row.build_value(column), false, 1);
            }
        });
    }

    fn count_bytes(batch: &ColumnBatch) -> usize {
        batch.expanded_bytes
    }

    /// A batch may wait for the rest of its row group, whose size counts no spare capacity.
    fn finish_chunk(&self, batch: &mut ColumnBatch) {
        batch.leaves.iter_mut().for_each(Leaf::shrink_to_fit);
        batch.table = Some(self.0.clone());
    }
}

/// Consecutive rows that have the same values.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Run {
    pub row_count: usize,
    /// The number of values in each row, which is 0 for a null or an empty list.
    pub value_count: usize,
}

/// The values of one primitive field, stored once for each run. Only the fields of its type are used.
#[derive(Default)]
pub struct Leaf {
    /// Each run, with the number of consecutive runs of that shape.
    runs: Vec<(Run, usize)>,
    /// The strings, concatenated.
    pub text: Vec<u8>,
    pub string_lengths: Vec<usize>,
    pub integers: Vec<i64>,
    pub floats: Vec<f64>,
}

impl Leaf {
    /// Adds `row_count` rows that have `value`. Of a map, `is_key` selects the keys.
    fn push_rows(&mut self, value: &Value<'_>, is_key: bool, row_count: usize) {
        let initial_count = self.value_count();
        match value {
            Value::Null => {}
            Value::Boolean(value) => self.integers.push((*value).into()),
            Value::Integer(number) => self.integers.push(*number),
            Value::Float(number) => self.floats.push(*number),
            Value::Text(text) => self.push_str(text),
            Value::Position(position) => self.push_string_with(|text| position.append_to(text)),
            Value::Move(mv) => self.push_string_with(|text| mv.append_to(text)),
            Value::Moves(moves) => {
                moves.iter().for_each(|mv| self.push_string_with(|text| mv.append_to(text)));
            }
            Value::Texts(texts) => texts.iter().for_each(|text| self.push_str(text)),
            Value::Glyphs(glyphs) => self.integers.extend(glyphs.iter().copied().map(i64::from)),
            Value::Map(tags) => {
                tags.iter().for_each(|(name, text)| self.push_str(if is_key { name } else { text }))
            }
        }
        let value_count = self.value_count() - initial_count;
        let run = Run { row_count, value_count };
        match self.runs.last_mut() {
            Some((last, 1)) if last.value_count + value_count == 0 => last.row_count += row_count,
            Some((last, count)) if *last == run => *count += 1,
            _ => self.runs.push((run, 1)),
        }
    }

    pub fn runs(&self) -> impl Iterator<Item = Run> {
        self.runs.iter().flat_map(|&(run, count)| std::iter::repeat_n(run, count))
    }

    fn push_str(&mut self, string: &str) {
        self.push_string_with(|text| text.extend_from_slice(string.as_bytes()));
    }

    fn push_string_with(&mut self, append: impl FnOnce(&mut Vec<u8>)) {
        let start = self.text.len();
        append(&mut self.text);
        self.string_lengths.push(self.text.len() - start);
    }

    fn value_count(&self) -> usize {
        self.string_lengths.len() + self.integers.len() + self.floats.len()
    }

    fn shrink_to_fit(&mut self) {
        self.runs.shrink_to_fit();
        self.text.shrink_to_fit();
        self.string_lengths.shrink_to_fit();
        self.integers.shrink_to_fit();
        self.floats.shrink_to_fit();
    }

    /// Returns the memory that the leaf takes.
    pub fn count_bytes(&self) -> usize {
        size_of::<Self>()
            + size_of_val(&self.runs[..])
            + self.text.len()
            + self.value_count() * size_of::<i64>()
    }
}
