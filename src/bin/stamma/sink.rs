//! The loop that pulls the events of a pipeline, and passes them to a command and its reporter.

use stamma::pipeline::{Chunk, Event, Events};
use stamma::stream::Source;

use crate::input::announce_terminal_input;
use crate::output::Reporter;
use crate::status::{CliError, ExitStatus};

/// The part of a command that receives the output of a pipeline, in input order.
pub trait Sink<T> {
    fn begin_source(&mut self) {}

    /// An error ends the run.
    fn write(&mut self, chunk: &mut Chunk<T>, source: &Source) -> Result<(), CliError>;

    /// Is called after the diagnostics of `chunk` have been reported.
    fn report(&mut self, _chunk: &Chunk<T>, _source: &Source, _reporter: &mut Reporter) {}

    /// Is called if all of `source` was read. An error is reported, and the run continues.
    fn end_source(&mut self, _source: &Source) -> Result<(), CliError> {
        Ok(())
    }
}

impl<T, F: FnMut(&mut Chunk<T>) -> std::io::Result<()>> Sink<T> for F {
    fn write(&mut self, chunk: &mut Chunk<T>, _: &Source) -> Result<(), CliError> {
        Ok(self(chunk)?)
    }
}

impl Reporter {
    /// Passes each of `events` to `sink`, and reports its diagnostics. A broken pipe ends the run
    /// early, and is not an error.
    pub fn consume<T>(
        &mut self,
        events: &mut Events<T>,
        sink: &mut dyn Sink<T>,
    ) -> Result<(), CliError> {
        let pipeline = self.pipeline().clone();
        let sources = pipeline.sources();
        while let Some(event) = events.next() {
            let result = match event {
                Event::Begin(index) => {
                    announce_terminal_input(&sources[index]);
                    self.begin_source();
                    sink.begin_source();
                    Ok(())
                }
                Event::Chunk(mut chunk) => {
                    let source = &sources[chunk.source_index];
                    // The diagnostics count towards the exit status even if the pipe is closed.
                    let written = sink.write(&mut chunk, source);
                    self.progress().set_position(chunk.bytes_read);
                    let result = self.add_report(source, &chunk.report).and(written);
                    sink.report(&chunk, source, self);
                    events.recycle(chunk.output);
                    result
                }
                Event::End(index, Err(error)) => self.add_read_error(&sources[index], error),
                Event::End(index, Ok(())) => {
                    self.end_source(&sources[index]);
                    let result = sink.end_source(&sources[index]);
                    self.record_status(result.map(|()| ExitStatus::Success));
                    Ok(())
                }
            };
            if let Err(error) = result {
                return self.absorb_broken_pipe(error);
            }
        }
        Ok(())
    }
}
