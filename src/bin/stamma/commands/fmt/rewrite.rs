//! `fmt --write`: each file is replaced only if its new text reads back as the same records.

use std::convert::Infallible;
use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::sync::mpsc::{self, SyncSender};

use stamma::pgn::StripCounts;
use stamma::pipeline::{Chunk, ExpectedRecords, Formatted};
use stamma::stream::{Source, map_in_order};

use super::sink::Destination;
use crate::input::to_replace_error;
use crate::output::Replacement;
use crate::status::CliError;

/// Committing a file mostly waits for the disk, and concurrent waits share one journal flush.
const COMMIT_THREAD_COUNT: NonZeroUsize = NonZeroUsize::new(16).unwrap();

/// A file with less text than this gets no temporary file unless it changes.
const MAX_BUFFERED_BYTES: usize = 256 << 10;

/// Calls `run_pipeline` with a destination that rewrites `sources`, and returns for each changed
/// file what was stripped from it, or why it was not replaced.
pub fn rewrite_files(
    sources: &[Source],
    run_pipeline: &mut dyn FnMut(&mut dyn Destination) -> Result<(), CliError>,
) -> Result<Vec<Result<StripCounts, CliError>>, CliError> {
    let (sender, receiver) = mpsc::sync_channel(0);
    let mut results = Vec::new();
    std::thread::scope(|scope| {
        scope.spawn(|| {
            let commit = |(index, new_file, stripped): (usize, NewFile, StripCounts)| {
                new_file
                    .commit(&sources[index])
                    .map(|()| stripped)
                    .map_err(|error| to_replace_error(&sources[index], error))
            };
            let thread_count = NonZeroUsize::new(sources.len()).unwrap_or(NonZeroUsize::MIN);
            map_in_order(
                receiver.into_iter(),
                thread_count.min(COMMIT_THREAD_COUNT),
                commit,
                |result| {
                    results.push(result);
                    Ok::<(), Infallible>(())
                },
            )
        });
        let new_file = NewFile::default();
        run_pipeline(&mut Rewriter { sender, source_count: 0, new_file, has_changed: false })
    })?;
    Ok(results)
}

struct Rewriter {
    /// Sends each changed file, with the index of its input, to the threads that commit.
    sender: SyncSender<(usize, NewFile, StripCounts)>,
    source_count: usize,
    new_file: NewFile,
    has_changed: bool,
}

impl Destination for Rewriter {
    fn begin_source(&mut self) {
        self.source_count += 1;
        (self.new_file, self.has_changed) = Default::default();
    }

    fn write(&mut self, chunk: &Chunk<Formatted>, source: &Source) -> Result<(), CliError> {
        self.has_changed |= chunk.output.text != chunk.batch.text();
        self.new_file.expected.append(chunk.output.expected);
        self.new_file.buffer.extend_from_slice(&chunk.output.text);
        if self.new_file.buffer.len() > MAX_BUFFERED_BYTES {
            self.new_file.replacement = Some(self.new_file.flush(source));
        }
        Ok(())
    }

    fn end_source(
        &mut self,
        source: &Source,
        is_converted: bool,
        stripped: StripCounts,
    ) -> Result<(), CliError> {
        if self.has_changed || is_converted {
            let message = (self.source_count - 1, std::mem::take(&mut self.new_file), stripped);
            self.sender.send(message).map_err(|_| {
                to_replace_error(source, io::Error::other("the threads that commit have stopped"))
            })?;
        }
        Ok(())
    }
}

#[derive(Default)]
struct NewFile {
    /// The text that is not yet in `replacement`.
    buffer: Vec<u8>,
    /// An error is kept until the end, because it does not matter if the file needs no change.
    replacement: Option<io::Result<Replacement>>,
    expected: ExpectedRecords,
}

impl NewFile {
    /// Takes `replacement`, or creates it, and moves `buffer` into it.
    fn flush(&mut self, source: &Source) -> io::Result<Replacement> {
        let text = self.buffer.drain(..);
        let mut replacement =
            self.replacement.take().unwrap_or_else(|| Replacement::create(source))?;
        replacement.write_all(text.as_slice())?;
        Ok(replacement)
    }

    fn commit(mut self, source: &Source) -> io::Result<()> {
        self.flush(source)?.commit(self.expected)
    }
}
