//! The values of one primitive field of the schema, as its column writer takes them.

use bytes::BytesMut;
use parquet::column::writer::{ColumnWriter, ColumnWriterImpl};
use parquet::data_type::{AsBytes, ByteArray, DataType};
use parquet::errors::Result;

use crate::export::columnar::{Leaf, Run};

/// At most about this many entries and bytes are expanded from runs and encoded at a time.
const CHUNK_ENTRY_COUNT: usize = 1024;
const CHUNK_BYTES: usize = 1 << 20;

/// Short strings share an allocation of this size. A dictionary entry keeps all of it alive.
const STRING_BLOCK_BYTES: usize = 512;

/// Writes the rows of `leaf` to `writer`.
pub fn write_leaf(leaf: &Leaf, writer: &mut ColumnWriter<'_>) -> Result<()> {
    let (runs, integers) = (leaf.runs(), leaf.integers.iter().copied());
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
            write_runs(writer, runs, leaf.floats.iter().copied())
        }
        ColumnWriter::ByteArrayColumnWriter(writer) => {
            write_runs(writer, runs, split_strings(&leaf.text, leaf.string_lengths.iter().copied()))
        }
        _ => unreachable!("`build_field` uses no other physical type"),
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
    let (mut row, mut chunk_bytes) = (Vec::<T::T>::new(), 0);
    for Run { mut row_count, value_count } in runs {
        row.extend(values.by_ref().take(value_count));
        // A row without values has one entry.
        let row_length = value_count.max(1);
        let row_bytes: usize = row.iter().map(|value| value.as_bytes().len()).sum();
        while row_count > 0 {
            let copy_count = match row_count {
                1 => 1,
                _ => row_count
                    .min(CHUNK_ENTRY_COUNT.div_ceil(row_length))
                    .min(CHUNK_BYTES.div_ceil(row_bytes.max(1))),
            };
            chunk_bytes += copy_count * row_bytes;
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
            if end >= CHUNK_ENTRY_COUNT || chunk_bytes >= CHUNK_BYTES {
                chunk_bytes = 0;
                writer.write_batch(&chunk, Some(&definitions), Some(&repetitions))?;
                chunk.clear();
                definitions.clear();
                repetitions.clear();
            }
        }
    }
    writer.write_batch(&chunk, Some(&definitions), Some(&repetitions)).map(drop)
}
