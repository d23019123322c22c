//! The first stage of a pipeline: its sources as one sequence of batches.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};

use crate::options::Options;
use crate::stream::{
    Batch, Batches, Decoded, Format, ReadError, Source, SourceReader, extract_code_blocks,
};
use crate::text::LineEnding;

/// The counterpart of an [`Event`](super::Event), before its batch is parsed.
pub enum Step {
    Begin(usize),
    Batch(SourceBatch),
    End(usize, Result<(), ReadError>),
}

/// A batch, with what is known of its source. A UTF-8 byte order mark is part of the first batch.
pub struct SourceBatch {
    pub batch: Arc<Batch>,
    /// The index among the batches of all sources.
    pub batch_index: usize,
    pub source_index: usize,
    pub format: Format,
    pub line_ending: LineEnding,
    pub is_transcoded: bool,
    pub bytes_read: u64,
    /// The number of records of the source before this batch, which the previous batch sets.
    pub first_record_index: Arc<OnceLock<usize>>,
    /// The `first_record_index` of the next batch.
    pub next_record_index: Arc<OnceLock<usize>>,
}

/// Returns the steps of all `sources`. Each is opened when the step after its `Begin` is requested.
pub fn split_sources(
    sources: Arc<[Source]>,
    options: Options,
) -> impl Iterator<Item = Step> + Send {
    let byte_counter = Arc::new(AtomicU64::new(0));
    let steps = (0..sources.len()).flat_map(move |source_index| {
        let mut splitter = Some(Splitter {
            source: sources[source_index].clone(),
            source_index,
            options,
            byte_counter: byte_counter.clone(),
            batches: None,
            code_blocks: Vec::new().into_iter(),
            line_ending: None,
            record_index: Arc::new(0.into()),
        });
        let steps = std::iter::from_fn(move || {
            let result = match splitter.as_mut()?.read_batch() {
                Ok(Some(batch)) => return Some(Step::Batch(batch)),
                result => result.map(drop),
            };
            splitter = None;
            Some(Step::End(source_index, result))
        });
        std::iter::once(Step::Begin(source_index)).chain(steps)
    });
    let mut batch_indices = 0..;
    steps.map(move |mut step| {
        if let Step::Batch(batch) = &mut step {
            batch.batch_index = batch_indices.next().unwrap_or_default();
        }
        step
    })
}

struct Splitter {
    source: Source,
    source_index: usize,
    options: Options,
    byte_counter: Arc<AtomicU64>,
    /// `None` until the source is opened.
    batches: Option<Batches<Decoded<SourceReader>>>,
    /// The remaining blocks of a Markdown source.
    code_blocks: std::vec::IntoIter<(Format, Batch)>,
    line_ending: Option<LineEnding>,
    record_index: Arc<OnceLock<usize>>,
}

impl Splitter {
    fn read_batch(&mut self) -> Result<Option<SourceBatch>, ReadError> {
        let format = self.source.format().unwrap_or_default();
        let batches = match &mut self.batches {
            Some(batches) => batches,
            None => {
                let text = self.source.open_counted(self.byte_counter.clone())?.keep_utf8_bom();
                self.batches.insert(format.split(text, self.options))
            }
        };
        let (format, batch) = loop {
            if let Some(block) = self.code_blocks.next() {
                break block;
            }
            match batches.next().transpose()? {
                None => return Ok(None),
                Some(batch) if format != Format::Markdown => break (format, batch),
                Some(document) => self.code_blocks = extract_code_blocks(&document).into_iter(),
            }
        };
        if format == Format::Uci {
            // That of the PGN to which the lines are converted.
            self.line_ending = Some(LineEnding::Lf);
        }
        let first_record_index = std::mem::take(&mut self.record_index);
        Ok(Some(SourceBatch {
            batch_index: 0,
            source_index: self.source_index,
            format,
            line_ending: *self.line_ending.get_or_insert_with(|| LineEnding::detect(batch.text())),
            is_transcoded: batches.get_ref().is_transcoded(),
            bytes_read: self.byte_counter.load(Ordering::Relaxed),
            first_record_index,
            next_record_index: self.record_index.clone(),
            batch: Arc::new(batch),
        }))
    }
}
