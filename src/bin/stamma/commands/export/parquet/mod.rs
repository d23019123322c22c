//! Rows as Parquet. The parser threads transpose rows into columns. Those are then encoded and
//! compressed in parallel as they arrive, so that a large row group needs little memory.

mod leaf;

use std::convert::Infallible;
use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use parquet::basic::{Compression, ZstdLevel};
use parquet::column::page::{CompressedPage, PageWriteSpec, PageWriter};
use parquet::column::writer::{ColumnWriter, get_column_writer};
use parquet::errors::{ParquetError, Result};
use parquet::file::properties::{EnabledStatistics, WriterProperties};
use parquet::file::writer::{SerializedFileWriter, SerializedPageWriter, TrackedWrite};
use parquet::schema::parser::parse_message_type;
use stamma::stream::map_in_order;

use self::leaf::LeafBuffer;
use super::column::Column;
use super::ply_row::PlyRows;
use super::row::Rows;
use crate::pipeline::{InputBatch, Sink};
use crate::status::CliError;

/// Rows are buffered until they come from this much input, so that small files share the cost of
/// starting threads.
const MIN_ENCODED_INPUT_BYTES: usize = 64 << 10;
/// A row group ends at this many rows or compressed bytes.
const MAX_ROW_GROUP_ROWS: usize = 500_000;
const MAX_ROW_GROUP_BYTES: u64 = 12 << 20;
const MAX_PAGE_BYTES: usize = 256 << 10;

/// Rows that are stored by column, and not yet encoded.
#[derive(Default)]
pub struct ColumnBatch {
    /// One for each primitive field of the schema.
    leaves: Vec<LeafBuffer>,
    row_count: usize,
}

impl ColumnBatch {
    pub fn push_rows(&mut self, Rows { columns, shared_values, plies }: Rows<'_>) {
        let row_count = plies.as_ref().map_or(1, PlyRows::row_count);
        self.row_count += row_count;
        self.leaves.resize_with(columns.iter().map(count_leaves).sum(), LeafBuffer::default);
        let (mut leaves, mut ply_leaves) = (self.leaves.iter_mut(), Vec::new());
        for (column, value) in columns.iter().zip(&shared_values) {
            for (index, leaf) in leaves.by_ref().take(count_leaves(column)).enumerate() {
                match value {
                    Some(_) if row_count == 0 => {}
                    Some(value) => leaf.push_rows(value, index == 0, row_count),
                    None => ply_leaves.push((leaf, column)),
                }
            }
        }
        let Some(plies) = plies else { return };
        let Ok(()) = plies.visit_rows(|row| {
            for (leaf, column) in &mut ply_leaves {
                leaf.push_rows(&row.build_value(column), false, 1);
            }
            Ok::<(), Infallible>(())
        });
    }
}

pub struct ParquetWriter<'a> {
    file: SerializedFileWriter<&'a mut (dyn Write + Send)>,
    thread_count: NonZeroUsize,
    /// The rows that are not yet encoded, for each primitive field of the schema.
    leaves: Vec<LeafBuffer>,
    /// The length of the input that `leaves` come from.
    buffered_input_bytes: usize,
    /// The column chunks of the open row group, in the order of `leaves`.
    chunks: Vec<(ColumnWriter<'static>, ChunkBuffer)>,
    row_group_row_count: usize,
}

/// Returns the number of primitive fields of `column`. A map has its keys and its values.
fn count_leaves(column: &Column) -> usize {
    if matches!(column, Column::OtherTags(_)) { 2 } else { 1 }
}

/// Returns whether a reader could skip a row group by the minimum and maximum of `column`.
fn has_useful_statistics(column: &Column) -> bool {
    use Column::*;
    !matches!(column, OtherTags(_) | Moves | Move | Uci | Fen | Glyphs)
}

/// Returns the field of `column` in Parquet's schema language.
fn format_field(column: &Column, has_ply_rows: bool) -> String {
    let name = column.name();
    let list =
        |element| format!("required group {name} (LIST) {{ repeated group list {{ {element} }} }}");
    match column {
        Column::OtherTags(_) => format!(
            "required group {name} (MAP) {{ repeated group key_value {{ \
             required binary key (STRING); required binary value (STRING); }} }}"
        ),
        Column::Moves | Column::Uci if !has_ply_rows => list("required binary element (STRING);"),
        Column::Glyphs => list("required int32 element;"),
        Column::Game => format!("optional int64 {name};"),
        Column::Rating(_) | Column::Ply | Column::EvalCentipawns | Column::EvalMate => {
            format!("optional int32 {name};")
        }
        Column::ClockSeconds | Column::ElapsedSeconds => format!("optional double {name};"),
        Column::Partial => format!("optional boolean {name};"),
        _ => format!("optional binary {name} (STRING);"),
    }
}

impl<'a> ParquetWriter<'a> {
    pub fn new(
        columns: &[Column],
        thread_count: NonZeroUsize,
        output: &'a mut (dyn Write + Send),
    ) -> io::Result<Self> {
        let has_ply_rows = columns.contains(&Column::Ply);
        let fields: String =
            columns.iter().map(|column| format_field(column, has_ply_rows)).collect();
        let schema = parse_message_type(&format!("message stamma {{ {fields} }}"))?;
        // Indexes of pages would stay in memory until the footer is written.
        let mut properties = WriterProperties::builder()
            .set_compression(Compression::ZSTD(ZstdLevel::default()))
            .set_data_page_size_limit(MAX_PAGE_BYTES)
            .set_dictionary_page_size_limit(MAX_PAGE_BYTES)
            .set_column_dictionary_enabled(Column::Fen.name().into(), false)
            .set_statistics_enabled(EnabledStatistics::None)
            .set_offset_index_disabled(true);
        for column in columns.iter().filter(|column| has_useful_statistics(column)) {
            properties = properties
                .set_column_statistics_enabled(column.name().into(), EnabledStatistics::Chunk);
        }
        let file = SerializedFileWriter::new(output, schema.into(), properties.build().into())?;
        Ok(Self {
            leaves: file.schema_descr().columns().iter().map(|_| LeafBuffer::default()).collect(),
            file,
            thread_count,
            buffered_input_bytes: 0,
            chunks: Vec::new(),
            row_group_row_count: 0,
        })
    }

    /// Writes the last row group and the footer.
    pub fn finish(mut self) -> io::Result<()> {
        if self.row_group_row_count > 0 {
            self.encode_buffers().and_then(|()| self.write_row_group()).map_err(unwrap_io_error)?;
        }
        self.file.close().map(drop).map_err(unwrap_io_error)
    }

    fn encode_buffers(&mut self) -> Result<()> {
        if self.chunks.is_empty() {
            self.chunks.extend(self.file.schema_descr().columns().iter().map(|descriptor| {
                let buffer = ChunkBuffer(Arc::new(Mutex::new(TrackedWrite::new(Vec::new()))));
                let (properties, pages) =
                    (self.file.properties().clone(), Box::new(buffer.clone()));
                (get_column_writer(descriptor.clone(), properties, pages), buffer)
            }));
        }
        self.buffered_input_bytes = 0;
        map_in_order(
            self.leaves.iter_mut().zip(&mut self.chunks),
            self.thread_count,
            |(leaf, (writer, _))| leaf.drain_into(writer),
            |result| result,
        )
    }

    fn write_row_group(&mut self) -> Result<()> {
        let mut row_group = self.file.next_row_group()?;
        for (writer, buffer) in self.chunks.drain(..) {
            let metadata = writer.close()?;
            let pages = std::mem::replace(&mut *buffer.lock(), TrackedWrite::new(Vec::new()));
            row_group.append_column(&bytes::Bytes::from(pages.into_inner()?), metadata)?;
        }
        self.row_group_row_count = 0;
        row_group.close().map(drop)
    }
}

impl Sink<ColumnBatch> for ParquetWriter<'_> {
    fn write(&mut self, rows: &mut ColumnBatch, batch: &InputBatch<'_>) -> Result<(), CliError> {
        for (leaf, new_rows) in self.leaves.iter_mut().zip(&mut rows.leaves) {
            leaf.append(new_rows);
        }
        self.row_group_row_count += std::mem::take(&mut rows.row_count);
        self.buffered_input_bytes += batch.batch.text().len();
        if self.buffered_input_bytes >= MIN_ENCODED_INPUT_BYTES && self.row_group_row_count > 0 {
            self.encode_buffers().map_err(unwrap_io_error)?;
            let byte_count: u64 = self.chunks.iter().map(|chunk| chunk.1.byte_count()).sum();
            if self.row_group_row_count >= MAX_ROW_GROUP_ROWS || byte_count >= MAX_ROW_GROUP_BYTES {
                self.write_row_group().map_err(unwrap_io_error)?;
            }
        }
        Ok(())
    }
}

/// The serialised pages of one column chunk. The column writer owns one handle to them.
#[derive(Clone)]
struct ChunkBuffer(Arc<Mutex<TrackedWrite<Vec<u8>>>>);

impl ChunkBuffer {
    fn lock(&self) -> MutexGuard<'_, TrackedWrite<Vec<u8>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn byte_count(&self) -> u64 {
        self.lock().bytes_written() as u64
    }
}

impl PageWriter for ChunkBuffer {
    fn write_page(&mut self, page: CompressedPage) -> Result<PageWriteSpec> {
        SerializedPageWriter::new(&mut self.lock()).write_page(page)
    }

    fn close(&mut self) -> Result<()> {
        Ok(())
    }
}

/// Removes the `External:` with which `ParquetError` would prefix the message of an I/O error.
fn unwrap_io_error(error: ParquetError) -> io::Error {
    match error {
        ParquetError::External(cause) => io::Error::other(cause),
        error => error.into(),
    }
}
