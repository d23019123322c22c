//! Formatting of batches. The output for a file keeps its byte order mark and line ending.

use std::ops::AddAssign;
use std::sync::OnceLock;

use stamma::diagnostic::Severity;
use stamma::pgn::{Formatter, LineEnding, StripCounts};

use super::verify::{hash_source, read_back};
use crate::output::UTF8_BOM;
use crate::pipeline::{Context, InputBatch, Job};
use crate::record::{Content, Record};
use crate::status::CliError;

/// The reason why an input cannot be formatted, although its records are valid.
#[derive(Clone, Copy, Debug, thiserror::Error)]
pub enum FormatError {
    #[error("a record in it would not read back the same")]
    ReadBack,
    #[error(
        "records with errors or warnings are not translated, so it would mix two languages; \
         correct them, or pass --accept-warnings"
    )]
    MixedLanguages,
}

/// Numbers of records, and of the annotations that were stripped from them.
#[derive(Clone, Copy, Default)]
pub struct Counts {
    pub formatted: usize,
    /// The records that were copied byte for byte, for any reason.
    pub verbatim: usize,
    pub verbatim_for_warnings: usize,
    pub stripped: StripCounts,
}

impl AddAssign for Counts {
    fn add_assign(&mut self, other: Self) {
        self.formatted += other.formatted;
        self.verbatim += other.verbatim;
        self.verbatim_for_warnings += other.verbatim_for_warnings;
        self.stripped += other.stripped;
    }
}

#[derive(Default)]
pub struct FormattedBatch {
    pub text: Vec<u8>,
    pub counts: Counts,
    /// The hash that each record must have when `text` is parsed.
    pub record_hashes: Vec<u64>,
    pub error: Option<FormatError>,
    /// The offset in the batch of a run of verbatim records that is not yet in `text`.
    verbatim_start: Option<usize>,
    /// Whether the previous record is a game with errors, or a fragment of one.
    follows_error: bool,
    /// The offset in the batch of the end of the previous line of FEN or EPD.
    line_end: Option<usize>,
}

impl FormattedBatch {
    /// Copies the comment lines of FEN or EPD from `start` to the end of `source`, if there are any.
    fn keep_comment_lines(&mut self, source: &[u8], start: usize) {
        if source[start..].iter().any(u8::is_ascii_punctuation) {
            self.verbatim_start
                .get_or_insert(source.len() - source[start..].trim_ascii_start().len());
        }
    }

    /// Appends the pending verbatim records, with all whitespace up to the end of `source`.
    fn flush_verbatim(&mut self, source: &[u8]) {
        if let Some(start) = self.verbatim_start.take() {
            self.text.extend_from_slice(&source[start..]);
        }
    }
}

pub struct FormatJob<'a> {
    pub formatter: Formatter,
    /// A record with a diagnostic of this severity is copied byte for byte.
    pub skip_severity: Severity,
    /// Whether to read each formatted record back, and to fill `record_hashes`.
    pub verifies: bool,
    /// The line ending of standard output, once it is chosen. Using it instead of that of the input
    /// saves converting the text twice.
    pub printed_line_ending: &'a OnceLock<LineEnding>,
}

impl Job for FormatJob<'_> {
    type Output = FormattedBatch;

    #[inline]
    fn process_record(
        &self,
        record: Record<'_>,
        context: &mut Context<'_, FormattedBatch>,
    ) -> Result<(), CliError> {
        let output = &mut context.output;
        if record.content.game().is_none() {
            let start = output.line_end.replace(record.offset + record.source.len()).unwrap_or(0);
            output.keep_comment_lines(&context.batch.batch.text()[..record.offset], start);
        }
        let is_fragment = output.follows_error && is_bare_result(record);
        output.follows_error = is_fragment || record.has_severity(Severity::Error);
        let is_variant = record.content.game().is_some_and(|game| game.variant().is_some());
        if !is_fragment && !is_variant && !record.has_severity(self.skip_severity) {
            match self.format_record(record, context.batch, output) {
                Ok(()) => return Ok(()),
                Err(error) => _ = output.error.get_or_insert(error),
            }
        } else if !output.follows_error && !is_variant {
            output.counts.verbatim_for_warnings += 1;
        }
        output.verbatim_start.get_or_insert(if record.index == 0 { 0 } else { record.offset });
        output.counts.verbatim += 1;
        output.record_hashes.extend(self.verifies.then(|| hash_source(record.source)));
        Ok(())
    }

    fn finish_batch(&self, record_count: usize, context: &mut Context<'_, FormattedBatch>) {
        let source = context.batch.batch.text();
        // Comments alone make no game.
        if record_count == 0 && !source.trim_ascii().is_empty() {
            context.output.verbatim_start = Some(0);
        } else if let Some(start) = context.output.line_end.take() {
            context.output.keep_comment_lines(source, start);
        }
        context.output.flush_verbatim(source);
        context.output.follows_error = false;
    }
}

impl FormatJob<'_> {
    /// Appends `record` in standard form. If that would damage it, appends nothing.
    #[inline]
    fn format_record(
        &self,
        record: Record<'_>,
        InputBatch { batch, line_ending, .. }: &InputBatch<'_>,
        output: &mut FormattedBatch,
    ) -> Result<(), FormatError> {
        output.flush_verbatim(&batch.text()[..record.offset]);
        let (start, text) = (output.text.len(), &mut output.text);
        if start == 0
            && record.index == 0
            && batch.offset() == 0
            && batch.text().starts_with(UTF8_BOM)
        {
            text.extend_from_slice(UTF8_BOM);
        } else if text.last().is_some_and(|byte| !b"\n\r".contains(byte)) {
            text.push(b'\n');
        }
        let mut stripped = StripCounts::default();
        match record.content {
            Content::Game(game) => stripped = self.formatter.append_game(game, text),
            Content::Fen(position) => position.append_to(text),
            Content::Epd(epd) => epd.append_to(text),
            Content::InvalidLine => unreachable!("a line without a value has an error"),
        }
        text.extend(record.content.game().is_none().then_some(b'\n'));
        self.printed_line_ending.get().unwrap_or(line_ending).convert_text(text, start);
        if self.verifies {
            let Some(hash) = read_back(record.content, &text[start..], self.formatter) else {
                text.truncate(start);
                return Err(FormatError::ReadBack);
            };
            output.record_hashes.push(hash);
        }
        output.counts += Counts { formatted: 1, stripped, ..Counts::default() };
        Ok(())
    }
}

/// Returns whether `record` is a game without tags or moves. After a game with errors that is
/// likely to be more of the same text, such as the second `*` of `**`.
fn is_bare_result(record: Record<'_>) -> bool {
    matches!(record.content, Content::Game(game)
        if game.moves().is_empty() && game.tags().next().is_none())
}
