//! The totals of each source, and the decision whether its formatted text may be used.

use stamma::pgn::StripCounts;
use stamma::pipeline::{Chunk, FormatCounts, Formatted, GameWriter};
use stamma::stream::Source;

use crate::output::Stdout;
use crate::sink::Sink;
use crate::status::CliError;

/// Where formatted text goes: standard output, a diff, or the file that it came from.
pub trait Destination {
    fn begin_source(&mut self) {}

    fn write(&mut self, chunk: &Chunk<Formatted>, source: &Source) -> Result<(), CliError>;

    /// Is called if all of `source` was read and formatted. `is_converted` is whether `--encoding`
    /// changes its bytes, even if its text is the same.
    fn end_source(
        &mut self,
        _source: &Source,
        _is_converted: bool,
        _stripped: StripCounts,
    ) -> Result<(), CliError> {
        Ok(())
    }
}

impl Destination for GameWriter<Stdout> {
    fn write(&mut self, chunk: &Chunk<Formatted>, _: &Source) -> Result<(), CliError> {
        Ok(self.write_text(chunk.source_index, &chunk.output.text)?)
    }
}

/// The reason why formatted records are in another notation or language than verbatim ones.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Translation {
    /// The input is not English SAN.
    Input,
    /// A flag names the notation or language of the output.
    Output,
}

/// Passes chunks to a [`Destination`], and reports the sources that cannot be formatted.
pub struct FormatSink<'a> {
    destination: &'a mut dyn Destination,
    translation: Option<Translation>,
    is_transcoded: bool,
    source_counts: FormatCounts,
    totals: &'a mut FormatCounts,
}

impl<'a> FormatSink<'a> {
    pub fn new(
        destination: &'a mut dyn Destination,
        translation: Option<Translation>,
        totals: &'a mut FormatCounts,
    ) -> Self {
        let source_counts = FormatCounts::default();
        Self { destination, translation, is_transcoded: false, source_counts, totals }
    }
}

impl Sink<Formatted> for FormatSink<'_> {
    fn begin_source(&mut self) {
        (self.is_transcoded, self.source_counts) = Default::default();
        self.destination.begin_source();
    }

    fn write(&mut self, chunk: &mut Chunk<Formatted>, source: &Source) -> Result<(), CliError> {
        self.destination.write(chunk, source)?;
        self.is_transcoded = chunk.is_transcoded;
        self.source_counts += chunk.output.counts;
        *self.totals += chunk.output.counts;
        Ok(())
    }

    fn end_source(&mut self, source: &Source) -> Result<(), CliError> {
        let FormatCounts { formatted, verbatim, verbatim_for_warnings, .. } = self.source_counts;
        let reject = |reason| {
            Err(CliError::InvalidInput(format!("cannot format {}: {reason}", source.name())))
        };
        if self.source_counts.unverified > 0 {
            return reject("a record in it would not read back the same");
        } else if self.translation == Some(Translation::Output) && verbatim > 0 {
            return reject(
                "games with errors, warnings or another variant are printed as written, and not \
                 translated; correct them, or for warnings pass --accept-warnings",
            );
        } else if self.translation.is_some() && formatted > 0 && verbatim > 0 {
            return reject(
                "records with errors or warnings are not translated, so it would mix two \
                 languages or notations; correct them, or pass --accept-warnings",
            );
        }
        // If every record has errors, the encoding may be the wrong one.
        let has_only_errors = formatted == 0 && verbatim > verbatim_for_warnings;
        let is_converted = self.is_transcoded && source.encoding().is_some() && !has_only_errors;
        self.destination.end_source(source, is_converted, self.source_counts.stripped)
    }
}
