//! The values of one primitive field of the schema, between the rows and the column writer.

use bytes::BytesMut;
use parquet::column::writer::{ColumnWriter, ColumnWriterImpl};
use parquet::data_type::{ByteArray, DataType};
use parquet::errors::Result;

use crate::commands::export::value::Value;

/// The number of entries that are expanded from runs and encoded at a time.
const CHUNK_ENTRY_COUNT: usize = 1024;

/// Short strings share an allocation of this size. A dictionary entry keeps all of it alive.
const STRING_BLOCK_BYTES: usize = 512;

/// Consecutive rows that have the same values.
struct Run {
    row_count: usize,
    /// The number of values in each row, which is 0 for a null or an empty list.
    value_count: usize,
}

/// The values of one leaf, stored once for each run. Only the fields of the leaf's type are used.
#[derive(Default)]
pub struct LeafBuffer {
    runs: Vec<Run>,
    /// The strings, concatenated.
    text: Vec<u8>,
    string_lengths: Vec<usize>,
    integers: Vec<i64>,
    floats: Vec<f64>,
}

impl LeafBuffer {
    /// Adds `row_count` rows that have `value`. Of a map, `is_key` selects the keys.
    pub fn push_rows(&mut self, value: &Value<'_>, is_key: bool, row_count: usize) {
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
        match self.runs.last_mut() {
            Some(run) if run.value_count + value_count == 0 => run.row_count += row_count,
            _ => self.runs.push(Run { row_count, value_count }),
        }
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

    /// Moves the rows of `other` to the end of `self`.
    pub fn append(&mut self, other: &mut Self) {
        self.runs.append(&mut other.runs);
        self.text.append(&mut other.text);
        self.string_lengths.append(&mut other.string_lengths);
        self.integers.append(&mut other.integers);
        self.floats.append(&mut other.floats);
    }

    /// Moves all rows to `writer`.
    pub fn drain_into(&mut self, writer: &mut ColumnWriter<'_>) -> Result<()> {
        let (runs, integers) = (self.runs.drain(..), self.integers.drain(..));
        match writer {
            ColumnWriter::BoolColumnWriter(writer) => {
                write_runs(writer, runs, integers.map(|number| number != 0))
            }
            ColumnWriter::Int32ColumnWriter(writer) => {
                let values = integers.map(i32::try_from).collect::<Result<Vec<_>, _>>()?;
                write_runs(writer, runs, values.into_iter())
            }
            ColumnWriter::Int64ColumnWriter(writer) => write_runs(writer, runs, integers),
            ColumnWriter::DoubleColumnWriter(writer) => {
                write_runs(writer, runs, self.floats.drain(..))
            }
            ColumnWriter::ByteArrayColumnWriter(writer) => {
                let text = self.text.drain(..);
                let strings = split_strings(text.as_slice(), self.string_lengths.drain(..));
                write_runs(writer, runs, strings)
            }
            _ => unreachable!("`format_field` uses no other physical type"),
        }
    }
}

/// Returns the consecutive strings of `text` that have `lengths`.
fn split_strings(
    mut text: &[u8],
    lengths: impl Iterator<Item = usize>,
) -> impl Iterator<Item = ByteArray> {
    let mut block = BytesMut::new();
    lengths.map(move |length| {
        if block.len() < length {
            block = text[..length.max(STRING_BLOCK_BYTES).min(text.len())].into();
        }
        text = &text[length..];
        block.split_to(length).freeze().into()
    })
}

/// Writes the rows of `runs`, which take their values from `values`, with their Dremel levels.
fn write_runs<T: DataType>(
    writer: &mut ColumnWriterImpl<'_, T>,
    runs: impl Iterator<Item = Run>,
    mut values: impl Iterator<Item = T::T>,
) -> Result<()> {
    let (mut chunk, mut definitions, mut repetitions) = (Vec::new(), Vec::new(), Vec::new());
    let mut row = Vec::new();
    for Run { mut row_count, value_count } in runs {
        row.extend(values.by_ref().take(value_count));
        // A row without values has one entry.
        let row_length = value_count.max(1);
        while row_count > 0 {
            let copy_count = row_count.min(CHUNK_ENTRY_COUNT.div_ceil(row_length));
            row_count -= copy_count;
            // The values of the last row are moved, which saves updating their reference counts.
            let clone_count = copy_count - usize::from(row_count == 0);
            (0..clone_count).for_each(|_| chunk.extend_from_slice(&row));
            if row_count == 0 {
                chunk.append(&mut row);
            }
            // Each field is either optional or repeated, so no level exceeds 1.
            let (start, end) = (definitions.len(), definitions.len() + copy_count * row_length);
            definitions.resize(end, i16::from(value_count > 0));
            repetitions.resize(end, 1);
            repetitions[start..].iter_mut().step_by(row_length).for_each(|level| *level = 0);
            if end >= CHUNK_ENTRY_COUNT {
                writer.write_batch(&chunk, Some(&definitions), Some(&repetitions))?;
                chunk.clear();
                definitions.clear();
                repetitions.clear();
            }
        }
    }
    writer.write_batch(&chunk, Some(&definitions), Some(&repetitions)).map(drop)
}
