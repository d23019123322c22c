//! `fmt` to standard output.

use std::sync::OnceLock;

use stamma::pgn::{LineEnding, StripCounts};

use super::job::FormattedBatch;
use super::sink::Destination;
use crate::args::InputFormat;
use crate::input::Input;
use crate::output::{GameWriter, Stdout, UTF8_BOM};
use crate::pipeline::InputBatch;
use crate::status::CliError;

/// Prints without a byte order mark, and with one line ending throughout.
pub struct Printer<'a> {
    pub writer: &'a mut GameWriter<Stdout>,
    /// LF, unless the first batch has verbatim records, which then keep their bytes.
    pub line_ending: &'a OnceLock<LineEnding>,
}

impl Destination for Printer<'_> {
    fn begin_input(&mut self) {}

    fn write(
        &mut self,
        output: &mut FormattedBatch,
        batch: &InputBatch<'_>,
    ) -> Result<(), CliError> {
        let line_ending = *self.line_ending.get_or_init(|| match output.counts.verbatim {
            0 => LineEnding::Lf,
            _ => batch.line_ending,
        });
        if line_ending != batch.line_ending {
            line_ending.convert_text(&mut output.text, 0);
        }
        let mut text = &output.text[..];
        if batch.batch.offset() == 0 {
            text = text.trim_prefix(UTF8_BOM);
        }
        self.writer.select_input(batch.input.index);
        match batch.input.format.unwrap_or_default() {
            InputFormat::Pgn => self.writer.write_batch(text)?,
            InputFormat::Fen | InputFormat::Epd => self.writer.write_lines(text)?,
        }
        Ok(self.writer.flush()?)
    }

    fn end_input(&mut self, _: &Input, _: bool, _: StripCounts) -> Result<(), CliError> {
        Ok(())
    }
}
