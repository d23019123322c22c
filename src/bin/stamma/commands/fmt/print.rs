//! `fmt` to standard output.

use std::io::Write;
use std::sync::OnceLock;

use stamma::pgn::StripCounts;

use super::job::{FormattedBatch, UTF8_BOM};
use super::sink::Destination;
use crate::input::Input;
use crate::output::{LineEnding, Stdout};
use crate::pipeline::InputBatch;
use crate::status::CliError;

/// Prints without a byte order mark, and with one line ending throughout.
pub struct Printer<'a> {
    /// LF, unless the first batch has verbatim records, which then keep their bytes.
    line_ending: &'a OnceLock<LineEnding>,
    /// Whether the previous input ended with a verbatim record, which the next must not continue.
    needs_separator: bool,
}

impl<'a> Printer<'a> {
    pub fn new(line_ending: &'a OnceLock<LineEnding>) -> Self {
        Self { line_ending, needs_separator: false }
    }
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
        let (mut stdout, mut text) = (Stdout::new(), &output.text[..]);
        if batch.batch.offset() == 0 {
            text = text.trim_prefix(UTF8_BOM);
            if self.needs_separator {
                stdout.write_all(line_ending.as_bytes())?;
            }
        }
        self.needs_separator = text.last().is_some_and(|byte| !b"\n\r".contains(byte));
        Ok(stdout.write_all(text)?)
    }

    fn end_input(&mut self, _: &Input, _: bool, _: StripCounts) -> Result<(), CliError> {
        Ok(())
    }
}
