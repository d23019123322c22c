//! Runs a job on every record of the inputs. Batches are parsed on several threads, and their
//! output is passed to a sink in input order on the calling thread.

use std::io;
use std::num::NonZeroUsize;
use std::sync::Mutex;

use indicatif::ProgressBar;
use stamma::Options;
use stamma::pgn::{Game, LineEnding};
use stamma::stream::{Batch, Encoding, ReadError, map_in_order};

use crate::args::BatchArgs;
use crate::input::Input;
use crate::output::{BatchReport, RecordReport, Reporter};
use crate::record::{Record, count_records, split_batches, visit_matching_records};
use crate::status::{CliError, ExitStatus};

/// The part of a command that runs on the parser threads.
pub trait Job: Sync {
    /// What the job accumulates for one batch.
    type Output: Default + Send;

    /// Returns whether the job reads [`InputBatch::first_record_index`]. With several threads, the
    /// records of each batch are then counted before the batch is parsed.
    fn needs_record_numbers(&self) -> bool {
        false
    }

    /// Returns the number of threads up to which the output that they buffer stays small.
    fn max_thread_count(&self) -> NonZeroUsize {
        NonZeroUsize::MAX
    }

    /// Returns whether to parse the move text of `game`, of which only the tags are set.
    fn matches_tags(&self, _game: &Game, _context: &mut Context<'_, Self::Output>) -> bool {
        true
    }

    fn process_record(
        &self,
        record: Record<'_>,
        context: &mut Context<'_, Self::Output>,
    ) -> Result<(), CliError>;

    /// Is called after the last of the `record_count` records of each batch.
    fn finish_batch(&self, _record_count: usize, _context: &mut Context<'_, Self::Output>) {}
}

/// The part of a command that receives the output of a job, in input order.
pub trait Sink<T> {
    fn begin_input(&mut self, _input: &Input) {}

    /// Consumes `output`, and leaves it empty for reuse. An error ends the run.
    fn write(&mut self, output: &mut T, batch: &InputBatch<'_>) -> Result<(), CliError>;

    /// Is called if all of `input` was read. An error is reported, and the run continues.
    fn end_input(&mut self, _input: &Input) -> Result<ExitStatus, CliError> {
        Ok(ExitStatus::Success)
    }
}

impl<W: io::Write> Sink<Vec<u8>> for W {
    fn write(&mut self, output: &mut Vec<u8>, _: &InputBatch<'_>) -> Result<(), CliError> {
        self.write_all(output)?;
        output.clear();
        Ok(())
    }
}

/// A batch, with what is known of its input. A UTF-8 byte order mark is part of the first batch.
pub struct InputBatch<'a> {
    pub input: &'a Input,
    pub batch: Batch,
    /// The first line ending of the input.
    pub line_ending: LineEnding,
    /// Whether any of the input so far was converted to UTF-8.
    pub is_transcoded: bool,
    /// The number of records of the input before this batch, if the job needs record numbers.
    pub first_record_index: usize,
}

/// The state of a job within one batch.
pub struct Context<'a, T> {
    pub batch: &'a InputBatch<'a>,
    pub output: T,
    report: BatchReport,
    /// `None` on a parser thread.
    sink: Option<&'a mut dyn Sink<T>>,
}

impl<T> Context<'_, T> {
    /// Fails on a parser thread. If the job returns that error, the batch is processed again on
    /// the calling thread, after all earlier batches.
    pub fn require_calling_thread(&self) -> Result<(), CliError> {
        self.sink
            .as_ref()
            .map(drop)
            .ok_or_else(|| CliError::Output(io::ErrorKind::WouldBlock.into()))
    }

    /// Counts `game` for the note on variants, if it is of one.
    #[inline]
    pub fn note_variant(&mut self, game: &Game) {
        if let Some(variant) = game.variant() {
            *self.report.variant_counts.entry(variant).or_default() += 1;
        }
    }

    /// Records that output depends on text that was decoded as `encoding`.
    pub fn note_encoding(&mut self, encoding: &'static Encoding) {
        if encoding.name() != "UTF-8" {
            self.report.guessed_encodings.insert(encoding.name());
        }
    }
}

impl Context<'_, Vec<u8>> {
    /// The number of bytes of output that a job may buffer.
    pub const FLUSH_THRESHOLD_BYTES: usize = 4 << 20;

    /// Passes the output so far to the sink if it is large, so that memory stays bounded.
    #[inline]
    pub fn flush_if_large(&mut self) -> Result<(), CliError> {
        match &mut self.sink {
            _ if self.output.len() <= Self::FLUSH_THRESHOLD_BYTES => Ok(()),
            Some(sink) => sink.write(&mut self.output, self.batch),
            None => self.require_calling_thread(),
        }
    }

    /// Appends a line feed, and flushes if the output is large.
    #[inline]
    pub fn end_line(&mut self) -> Result<(), CliError> {
        self.output.push(b'\n');
        self.flush_if_large()
    }
}

enum Event<'a> {
    Begin(&'a Input),
    Batch(InputBatch<'a>),
    Error(&'a Input, ReadError),
    End(&'a Input),
}

pub struct Pipeline<'a, J> {
    pub inputs: &'a [Input],
    pub args: &'a BatchArgs,
    pub options: Options,
    pub job: J,
}

impl<J: Job> Pipeline<'_, J> {
    /// Runs the job. A broken pipe ends the run early, and is not an error.
    pub fn run(
        &self,
        sink: &mut dyn Sink<J::Output>,
        reporter: &mut Reporter,
    ) -> Result<(), CliError> {
        let thread_count = self.args.thread_count().min(self.job.max_thread_count());
        let progress = reporter.progress().clone();
        let is_parallel = thread_count.get() > 1;
        let counts_records = is_parallel && self.job.needs_record_numbers();
        let free_outputs = Mutex::new(Vec::new());
        let process = |batch: &InputBatch<'_>, sink: Option<&mut dyn Sink<J::Output>>| {
            let output = free_outputs.lock().ok().and_then(|mut outputs| outputs.pop());
            self.process_batch(batch, output.unwrap_or_default(), sink)
        };
        let result = map_in_order(
            self.inputs
                .iter()
                .flat_map(|input| read_events(input, self.options, counts_records, &progress)),
            thread_count,
            |event| match &event {
                Event::Batch(batch) if is_parallel => (process(batch, None).ok(), event),
                _ => (None, event),
            },
            |(processed, event)| match event {
                Event::Begin(input) => {
                    reporter.begin_input();
                    sink.begin_input(input);
                    Ok(())
                }
                Event::Batch(mut batch) => {
                    batch.first_record_index = reporter.input_record_count();
                    let (mut output, report) =
                        processed.map_or_else(|| process(&batch, Some(sink)), Ok)?;
                    // The diagnostics count towards the exit status even if the pipe is closed.
                    let written = sink.write(&mut output, &batch);
                    reporter.add_batch(batch.input, report).and(written)?;
                    if let Ok(mut outputs) = free_outputs.lock() {
                        outputs.push(output);
                    }
                    Ok(())
                }
                Event::Error(input, error) => reporter.add_read_error(input, error),
                Event::End(input) => {
                    reporter.end_input(input);
                    reporter.record_status(sink.end_input(input));
                    Ok(())
                }
            },
        );
        result.or_else(|error| reporter.absorb_broken_pipe(error))
    }

    fn process_batch(
        &self,
        batch: &InputBatch<'_>,
        output: J::Output,
        sink: Option<&mut dyn Sink<J::Output>>,
    ) -> Result<(J::Output, BatchReport), CliError> {
        // The cast shortens the lifetime of the trait object to that of `batch`.
        let sink = sink.map(|sink| sink as _);
        let mut context = Context { batch, output, report: BatchReport::default(), sink };
        let format = batch.input.format.unwrap_or_default();
        let record_count = visit_matching_records(
            &batch.batch,
            format,
            self.options,
            &mut context,
            |game, context| self.job.matches_tags(game, context),
            |record, context| {
                let game = record.content.game();
                game.inspect(|game| context.note_variant(game));
                if !record.diagnostics.is_empty() {
                    context.report.records.push(RecordReport::new(
                        record.index,
                        game,
                        record.diagnostics,
                    ));
                }
                self.job.process_record(record, context)
            },
        )?;
        self.job.finish_batch(record_count, &mut context);
        Ok((context.output, BatchReport { record_count, ..context.report }))
    }
}

/// Opens `input`, and returns `Begin`, its batches, and then `End` or `Error`. The
/// `first_record_index` of each batch is 0 unless `counts_records`.
fn read_events<'a>(
    input: &'a Input,
    options: Options,
    counts_records: bool,
    progress: &ProgressBar,
) -> impl Iterator<Item = Event<'a>> + Send + use<'a> {
    let format = input.format.unwrap_or_default();
    let (mut batches, open_error) = match input.open(progress) {
        Ok(source) => (Some(split_batches(source.keep_utf8_bom(), format, options)), None),
        Err(error) => (None, Some(Event::Error(input, error.into()))),
    };
    let (mut line_ending, mut record_count) = (None, 0);
    let events = std::iter::from_fn(move || {
        let last_event = match batches.as_mut()?.next() {
            Some(Ok(batch)) => {
                let first_record_index = record_count;
                if counts_records {
                    record_count += count_records(&batch, format, options);
                }
                return Some(Event::Batch(InputBatch {
                    input,
                    line_ending: *line_ending
                        .get_or_insert_with(|| LineEnding::detect(batch.text())),
                    is_transcoded: batches.as_ref()?.get_ref().is_transcoded(),
                    first_record_index,
                    batch,
                }));
            }
            Some(Err(error)) => Event::Error(input, error),
            None => Event::End(input),
        };
        batches = None;
        Some(last_event)
    });
    std::iter::once(Event::Begin(input)).chain(open_error).chain(events)
}
