//! The totals of each input, and the decision whether its formatted text may be used.

use stamma::pgn::StripCounts;

use super::job::{Counts, FormatError, FormattedBatch};
use crate::input::Input;
use crate::pipeline::{InputBatch, Sink};
use crate::status::{CliError, ExitStatus};

/// Where formatted text goes: standard output, a diff, or the input file.
pub trait Destination {
    fn begin_input(&mut self);

    fn write(
        &mut self,
        output: &mut FormattedBatch,
        batch: &InputBatch<'_>,
    ) -> Result<(), CliError>;

    /// Is called if all of `input` was read and formatted. `is_converted` is whether `--encoding`
    /// changes its bytes, even if its text is the same.
    fn end_input(
        &mut self,
        input: &Input,
        is_converted: bool,
        stripped: StripCounts,
    ) -> Result<(), CliError>;
}

/// Passes batches to a [`Destination`], and reports the inputs that cannot be formatted.
pub struct FormatSink<'a> {
    destination: &'a mut dyn Destination,
    /// Whether the piece letters of the input are not English.
    translates: bool,
    is_transcoded: bool,
    error: Option<FormatError>,
    input_counts: Counts,
    totals: &'a mut Counts,
}

impl<'a> FormatSink<'a> {
    pub fn new(
        destination: &'a mut dyn Destination,
        translates: bool,
        totals: &'a mut Counts,
    ) -> Self {
        Self {
            destination,
            translates,
            is_transcoded: false,
            error: None,
            input_counts: Counts::default(),
            totals,
        }
    }
}

impl Sink<FormattedBatch> for FormatSink<'_> {
    fn begin_input(&mut self, _: &Input) {
        (self.is_transcoded, self.error, self.input_counts) = Default::default();
        self.destination.begin_input();
    }

    fn write(
        &mut self,
        output: &mut FormattedBatch,
        batch: &InputBatch<'_>,
    ) -> Result<(), CliError> {
        self.destination.write(output, batch)?;
        self.is_transcoded = batch.is_transcoded;
        self.input_counts += output.counts;
        *self.totals += std::mem::take(&mut output.counts);
        output.text.clear();
        output.record_hashes.clear();
        self.error = self.error.or(output.error.take());
        Ok(())
    }

    fn end_input(&mut self, input: &Input) -> Result<ExitStatus, CliError> {
        let Counts { formatted, verbatim, verbatim_for_warnings, stripped } = self.input_counts;
        let is_mixed = self.translates && formatted > 0 && verbatim > 0;
        if let Some(error) = self.error.or(is_mixed.then_some(FormatError::MixedLanguages)) {
            return Err(CliError::InvalidInput(format!("cannot format {}: {error}", input.name)));
        }
        // If every record has errors, the encoding may be the wrong one.
        let has_only_errors = formatted == 0 && verbatim > verbatim_for_warnings;
        let is_converted = self.is_transcoded && input.encoding.is_some() && !has_only_errors;
        self.destination.end_input(input, is_converted, stripped)?;
        Ok(ExitStatus::Success)
    }
}
