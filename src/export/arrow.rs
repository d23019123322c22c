//! Rows as Arrow record batches, which the parser threads build.

use std::fmt;
use std::sync::Arc;

use arrow_array::builder::{
    BinaryBuilder, BooleanBuilder, Float64Builder, Int32Builder, Int64Builder, OffsetBufferBuilder,
};
use arrow_array::{
    ArrayRef, ListArray, MapArray, RecordBatch, RecordBatchReader, StringArray, StructArray,
};
use arrow_schema::{ArrowError, DataType, Field, Fields, Schema, SchemaRef};

use super::columnar::{ColumnBatch, ColumnEncoder, ColumnType, Leaf, Run};
use super::job::RowEncoder;
use super::row::Rows;
use super::table::Table;
use crate::pipeline::{Chunk, Event, Events, Pipeline};

impl Table {
    /// Returns the schema of the table's record batches, which is also that of its Parquet file.
    pub fn schema(&self) -> SchemaRef {
        let fields = self.columns.iter().map(|column| {
            let data_type = match ColumnType::of(column, self.row_kind) {
                ColumnType::Boolean => DataType::Boolean,
                ColumnType::Int32 => DataType::Int32,
                ColumnType::Int64 => DataType::Int64,
                ColumnType::Float64 => DataType::Float64,
                ColumnType::String => DataType::Utf8,
                ColumnType::Int32List => list_of(DataType::Int32),
                ColumnType::StringList => list_of(DataType::Utf8),
                ColumnType::StringMap => {
                    let entries = DataType::Struct(build_entry_fields());
                    DataType::Map(Field::new("key_value", entries, false).into(), false)
                }
            };
            let is_nullable = !data_type.is_nested();
            Field::new(column.name(), data_type, is_nullable)
        });
        Schema::new(Fields::from_iter(fields)).into()
    }
}

fn list_of(element: DataType) -> DataType {
    DataType::List(Field::new("element", element, false).into())
}

fn build_entry_fields() -> Fields {
    Fields::from_iter(["key", "value"].map(|name| Field::new(name, DataType::Utf8, false)))
}

impl Pipeline {
    /// Returns the rows of `table` as Arrow record batches of a few megabytes at most, unless one
    /// game is larger.
    ///
    /// ```
    /// use stamma::export::{RowKind, Table};
    /// use stamma::pipeline::Pipeline;
    ///
    /// let table = Table::select(RowKind::Move, ["White", "uci", "clock"])?;
    /// for batch in Pipeline::open(["examples/club.pgn"]).record_batches(&table) {
    ///     assert_eq!(batch?.num_columns(), 3);
    /// }
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn record_batches(&self, table: &Table) -> RecordBatches {
        let schema = table.schema();
        let encoder = ArrowEncoder(schema.clone(), ColumnEncoder(table.clone().into()));
        let events = self.encode_rows(table, encoder);
        RecordBatches { events, schema, pipeline: self.clone(), inspect: Box::new(|_| Ok(())) }
    }
}

type Inspector = dyn FnMut(&Chunk<()>) -> Result<(), ArrowError> + Send;

/// An iterator over the rows of a [`Table`] as record batches, none of which is empty.
///
/// A source that cannot be read gives an [`ArrowError::ExternalError`] with a
/// [`SourceError`](crate::pipeline::SourceError), and the iterator continues with the next one.
pub struct RecordBatches {
    events: Events<ArrowChunk>,
    schema: SchemaRef,
    pipeline: Pipeline,
    inspect: Box<Inspector>,
}

impl RecordBatches {
    /// Calls `inspect` on the pulling thread with the diagnostics and progress of each chunk, even
    /// one without rows. That includes the errors of the games that are left out. If it fails,
    /// the iterator yields its error instead of the chunk's rows.
    #[must_use]
    pub fn inspect_chunks(
        self,
        inspect: impl FnMut(&Chunk<()>) -> Result<(), ArrowError> + Send + 'static,
    ) -> Self {
        Self { inspect: Box::new(inspect), ..self }
    }

    /// See [`Events::missing_tags`].
    pub fn missing_tags(&self) -> Vec<&str> {
        self.events.missing_tags()
    }
}

impl Iterator for RecordBatches {
    type Item = Result<RecordBatch, ArrowError>;

    fn next(&mut self) -> Option<Self::Item> {
        self.events.find_map(|event| match event {
            Event::Chunk(chunk) => {
                let (output, chunk) = chunk.take_output();
                (self.inspect)(&chunk).err().map(Err).or(output.batch)
            }
            Event::End(index, Err(error)) => {
                let error = self.pipeline.name_error(index, error);
                Some(Err(ArrowError::ExternalError(error.into())))
            }
            Event::Begin(_) | Event::End(_, Ok(())) => None,
        })
    }
}

impl RecordBatchReader for RecordBatches {
    fn schema(&self) -> SchemaRef {
        self.schema.clone()
    }
}

impl fmt::Debug for RecordBatches {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("RecordBatches").field("schema", &self.schema).finish_non_exhaustive()
    }
}

#[derive(Default)]
struct ArrowChunk {
    columns: ColumnBatch,
    /// `None` until the chunk is finished, and if it has no row.
    batch: Option<Result<RecordBatch, ArrowError>>,
}

struct ArrowEncoder(SchemaRef, ColumnEncoder);

impl RowEncoder for ArrowEncoder {
    type Output = ArrowChunk;

    fn encode_rows(&self, rows: &Rows<'_>, output: &mut ArrowChunk) {
        self.1.encode_rows(rows, &mut output.columns);
    }

    fn count_bytes(output: &ArrowChunk) -> usize {
        ColumnEncoder::count_bytes(&output.columns)
    }

    fn finish_chunk(&self, output: &mut ArrowChunk) {
        let ColumnBatch { leaves, row_count, .. } = std::mem::take(&mut output.columns);
        output.batch = (row_count > 0).then(|| {
            let mut leaves = &leaves[..];
            let arrays = self.0.fields().iter().map(|field| build_array(field, &mut leaves));
            RecordBatch::try_new(self.0.clone(), arrays.collect::<Result<_, _>>()?)
        });
    }
}

/// Returns the array of `field`, and removes the leaves that it consists of from `leaves`.
fn build_array(field: &Field, leaves: &mut &[Leaf]) -> Result<ArrayRef, ArrowError> {
    let leaf = &leaves[0];
    let build_offsets = || {
        let mut offsets = OffsetBufferBuilder::new(0);
        for run in leaf.runs() {
            (0..run.row_count).for_each(|_| offsets.push_length(run.value_count));
        }
        offsets.finish()
    };
    Ok(match field.data_type() {
        DataType::List(element) => {
            let values = build_array(element, leaves)?;
            Arc::new(ListArray::try_new(element.clone(), build_offsets(), values, None)?)
        }
        DataType::Map(entry, _) => {
            let fields = build_entry_fields();
            let arrays = vec![build_array(&fields[0], leaves)?, build_array(&fields[1], leaves)?];
            let entries = StructArray::try_new(fields, arrays, None)?;
            Arc::new(MapArray::try_new(entry.clone(), build_offsets(), entries, None, false)?)
        }
        _ => {
            *leaves = &leaves[1..];
            build_primitive_array(field, leaf)?
        }
    })
}

fn build_primitive_array(field: &Field, leaf: &Leaf) -> Result<ArrayRef, ArrowError> {
    let (runs, is_nullable) = (leaf.runs(), field.is_nullable());
    Ok(match field.data_type() {
        DataType::Boolean => {
            let mut array = BooleanBuilder::new();
            expand_runs(runs, is_nullable, &leaf.integers, |value| {
                array.append_option(value.map(|number| number != 0));
            });
            Arc::new(array.finish())
        }
        DataType::Int32 => {
            let numbers = leaf.integers.iter().map(|&number| i32::try_from(number));
            let numbers = numbers.collect::<Result<Vec<_>, _>>();
            let numbers = numbers.map_err(|error| ArrowError::ExternalError(error.into()))?;
            let mut array = Int32Builder::new();
            expand_runs(runs, is_nullable, &numbers, |value| array.append_option(value));
            Arc::new(array.finish())
        }
        DataType::Int64 => {
            let mut array = Int64Builder::new();
            expand_runs(runs, is_nullable, &leaf.integers, |value| array.append_option(value));
            Arc::new(array.finish())
        }
        DataType::Float64 => {
            let mut array = Float64Builder::new();
            expand_runs(runs, is_nullable, &leaf.floats, |value| array.append_option(value));
            Arc::new(array.finish())
        }
        _ => {
            let mut text = &leaf.text[..];
            let strings = leaf.string_lengths.iter().filter_map(|&length| text.split_off(..length));
            let strings = Vec::from_iter(strings);
            let mut array = BinaryBuilder::with_capacity(strings.len(), leaf.text.len());
            expand_runs(runs, is_nullable, &strings, |value| array.append_option(value));
            Arc::new(StringArray::try_from_binary(array.finish())?)
        }
    })
}

/// Passes the `values` of each row of `runs` to `append`, or `None` for a row without values if
/// `is_nullable`.
fn expand_runs<T: Copy>(
    runs: impl Iterator<Item = Run>,
    is_nullable: bool,
    mut values: &[T],
    mut append: impl FnMut(Option<T>),
) {
    for Run { row_count, value_count } in runs {
        let row;
        (row, values) = values.split_at(value_count);
        for _ in 0..row_count {
            row.iter().for_each(|&value| append(Some(value)));
            if is_nullable && row.is_empty() {
                append(None);
            }
        }
    }
}
