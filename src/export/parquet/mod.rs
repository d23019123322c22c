//! Rows as Parquet. The parser threads transpose rows into columns, and a second stage of threads
//! encodes and compresses one row group each.

mod leaf;
mod schema;

use std::fmt;
use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::sync::mpsc::{self, Sender};

use bytes::Bytes;
use parquet::column::writer::{ColumnCloseResult, get_column_writer};
use parquet::errors::{ParquetError, Result};
use parquet::file::properties::WriterPropertiesPtr;
use parquet::file::writer::{SerializedFileWriter, SerializedPageWriter, TrackedWrite};
use parquet::schema::types::ColumnDescPtr;

pub use self::schema::PARQUET_SCHEMA_NAME;
use super::columnar::{ColumnBatch, Leaf};
use super::table::Table;
use crate::pipeline::{Event, Pipeline};
use crate::stream::OrderedMap;

/// A row group ends when its rows take this much memory.
const MAX_ROW_GROUP_BYTES: usize = 16 << 20;

/// The serialised pages and the metadata of each column chunk of a row group.
type EncodedRowGroup = Result<Vec<(Bytes, ColumnCloseResult)>>;

impl Pipeline {
    /// Writes the rows of `table` to `output` as a Parquet file, and returns the number of records
    /// with errors. [`ParquetWriter`] also gives access to their diagnostics.
    ///
    /// # Errors
    /// Fails if `output` does, or with a [`SourceError`](crate::pipeline::SourceError) as the cause
    /// at the first source that cannot be read. The file then has no footer, so no reader opens it.
    pub fn write_parquet(&self, table: &Table, output: impl Write + Send) -> io::Result<usize> {
        let (mut writer, mut error_count) = (ParquetWriter::new(output, table, self)?, 0);
        for event in self.column_batches(table) {
            match event {
                Event::Begin(_) => {}
                Event::Chunk(chunk) => {
                    error_count +=
                        chunk.report.records.iter().filter(|record| record.has_errors()).count();
                    writer.write(chunk.output)?;
                }
                Event::End(index, result) => {
                    result.map_err(|error| self.name_error(index, error))?
                }
            }
        }
        writer.finish().map(|()| error_count)
    }
}

/// Writes the output of [`Pipeline::column_batches`] as a Parquet file compressed with Zstandard.
///
/// It holds about 16 MB of rows for each of the pipeline's threads, and as much again. The file
/// does not depend on the number of threads.
pub struct ParquetWriter<W: Write> {
    file: SerializedFileWriter<W>,
    table: Table,
    encoder: RowGroupEncoder,
    thread_count: NonZeroUsize,
    /// `None` until the first row group is full, and with one thread.
    workers: Option<(Sender<Vec<ColumnBatch>>, OrderedMap<EncodedRowGroup>)>,
    /// The number of row groups that were sent to `workers` and are not yet written.
    pending_count: usize,
    /// The rows of the open row group.
    batches: Vec<ColumnBatch>,
    buffered_bytes: usize,
}

impl<W: Write + Send> ParquetWriter<W> {
    /// Starts a file for the rows of `table`, with as many threads as `pipeline` has.
    ///
    /// # Errors
    /// Fails if `output` does.
    pub fn new(output: W, table: &Table, pipeline: &Pipeline) -> io::Result<Self> {
        let (schema, properties) = (schema::build_schema(table)?, schema::build_properties(table));
        let file = SerializedFileWriter::new(output, schema, properties.into())
            .map_err(unwrap_io_error)?;
        let encoder = RowGroupEncoder {
            descriptors: file.schema_descr().columns().to_vec(),
            properties: file.properties().clone(),
        };
        Ok(Self {
            file,
            table: table.clone(),
            encoder,
            thread_count: pipeline.parser_thread_count(),
            workers: None,
            pending_count: 0,
            batches: Vec::new(),
            buffered_bytes: 0,
        })
    }

    /// Adds the rows of `batch`, which must come from the same table.
    ///
    /// # Errors
    /// Fails if the output does, or if `batch` has other columns or another row kind.
    pub fn write(&mut self, batch: ColumnBatch) -> io::Result<()> {
        let has_same_schema = |table: &Table| {
            (table.row_kind, &table.columns) == (self.table.row_kind, &self.table.columns)
        };
        if batch.row_count == 0 {
            return Ok(());
        } else if !batch.table.as_deref().is_some_and(has_same_schema) {
            let message = "the batch does not have the columns of the Parquet file";
            return Err(io::Error::new(io::ErrorKind::InvalidInput, message));
        }
        self.buffered_bytes += batch.leaves.iter().map(Leaf::count_bytes).sum::<usize>();
        self.batches.push(batch);
        if self.buffered_bytes < MAX_ROW_GROUP_BYTES {
            return Ok(());
        }
        if self.workers.is_none() && self.thread_count.get() > 1 {
            let ((sender, receiver), encoder) = (mpsc::channel(), self.encoder.clone());
            let encode = move |batches| std::iter::once(encoder.encode(batches));
            let spawn = |worker| _ = std::thread::spawn(worker);
            let results = OrderedMap::new(receiver.into_iter(), self.thread_count, encode, spawn);
            self.workers = Some((sender, results));
        }
        self.end_row_group().map_err(unwrap_io_error)
    }

    /// Writes the remaining row groups and the footer.
    ///
    /// # Errors
    /// Fails if the output does.
    pub fn finish(mut self) -> io::Result<()> {
        if !self.batches.is_empty() {
            self.end_row_group().map_err(unwrap_io_error)?;
        }
        self.write_pending(0).and_then(|()| self.file.close()).map(drop).map_err(unwrap_io_error)
    }

    fn end_row_group(&mut self) -> Result<()> {
        let batches = std::mem::take(&mut self.batches);
        self.buffered_bytes = 0;
        let Some((sender, _)) = &self.workers else {
            return append_row_group(&mut self.file, self.encoder.encode(batches));
        };
        sender.send(batches).expect("a worker thread has panicked");
        self.pending_count += 1;
        self.write_pending(self.thread_count.get())
    }

    /// Waits for and writes row groups until at most `max_pending_count` are pending.
    fn write_pending(&mut self, max_pending_count: usize) -> Result<()> {
        while self.pending_count > max_pending_count
            && let Some(row_group) = self.workers.as_mut().and_then(|(_, results)| results.next())
        {
            self.pending_count -= 1;
            append_row_group(&mut self.file, row_group)?;
        }
        Ok(())
    }
}

impl<W: Write> fmt::Debug for ParquetWriter<W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ParquetWriter").finish_non_exhaustive()
    }
}

#[derive(Clone)]
struct RowGroupEncoder {
    descriptors: Vec<ColumnDescPtr>,
    properties: WriterPropertiesPtr,
}

impl RowGroupEncoder {
    fn encode(&self, mut batches: Vec<ColumnBatch>) -> EncodedRowGroup {
        let encode_leaf = |(index, descriptor): (usize, &ColumnDescPtr)| {
            let mut pages = TrackedWrite::new(Vec::new());
            let page_writer = Box::new(SerializedPageWriter::new(&mut pages));
            let mut writer =
                get_column_writer(descriptor.clone(), self.properties.clone(), page_writer);
            for batch in &mut batches {
                leaf::write_leaf(&std::mem::take(&mut batch.leaves[index]), &mut writer)?;
            }
            let metadata = writer.close()?;
            Ok((pages.into_inner()?.into(), metadata))
        };
        self.descriptors.iter().enumerate().map(encode_leaf).collect()
    }
}

fn append_row_group<W: Write + Send>(
    file: &mut SerializedFileWriter<W>,
    chunks: EncodedRowGroup,
) -> Result<()> {
    let mut row_group = file.next_row_group()?;
    for (pages, metadata) in chunks? {
        row_group.append_column(&pages, metadata)?;
    }
    row_group.close().map(drop)
}

/// Removes the `External:` with which `ParquetError` would prefix the message of an I/O error.
fn unwrap_io_error(error: ParquetError) -> io::Error {
    match error {
        ParquetError::External(cause) => io::Error::other(cause),
        error => error.into(),
    }
}
