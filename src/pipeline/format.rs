//! Formatting of batches. The output for a file keeps its byte order mark and line ending.

use std::ops::{AddAssign, ControlFlow};
use std::sync::{Arc, OnceLock};

use super::job::{Context, Job};
use super::verify::{ExpectedRecords, read_back};
use super::writer::{UTF8_BOM, append_game_source};
use super::{Chunk, Content, Event, Events, Pipeline, Record};
use crate::diagnostic::Severity;
use crate::options::Detail;
use crate::pgn::{Formatter, Openings, StripCounts};
use crate::stream::{Batch, Format, Source};
use crate::text::LineEnding;

/// What the text of [`Pipeline::format`] is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FormatMode {
    /// One output for all sources, with no byte order mark and one line ending. That is LF, unless
    /// the first chunk has verbatim records, which then keep their bytes.
    Concatenate,
    /// A comparison with each source, whose byte order mark and line ending are kept.
    Compare,
    /// The replacement of each source. As `Compare`, and each record is also parsed again.
    Replace,
}

/// Numbers of records, and of the annotations that were stripped from them.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct FormatCounts {
    /// The records that were written in standard form.
    pub formatted: usize,
    /// The records that were copied byte for byte, for any reason.
    pub verbatim: usize,
    /// The verbatim records that have warnings and no error.
    pub verbatim_for_warnings: usize,
    /// The verbatim records that would not have read back the same.
    pub unverified: usize,
    /// The annotations that were removed.
    pub stripped: StripCounts,
}

impl AddAssign for FormatCounts {
    fn add_assign(&mut self, other: Self) {
        self.formatted += other.formatted;
        self.verbatim += other.verbatim;
        self.verbatim_for_warnings += other.verbatim_for_warnings;
        self.unverified += other.unverified;
        self.stripped += other.stripped;
    }
}

/// The output of [`Pipeline::format`] for one chunk.
#[derive(Debug, Default)]
pub struct Formatted {
    /// The new text of the chunk's batch.
    pub text: Vec<u8>,
    /// What was done with its records.
    pub counts: FormatCounts,
    /// The records of `text`, if the mode is [`FormatMode::Replace`].
    pub expected: ExpectedRecords,
    /// The offset in the batch of a run of verbatim records that is not yet in `text`.
    verbatim_start: Option<usize>,
    /// Whether the previous record is a game with errors, or a fragment of one.
    follows_error: bool,
    /// The offset in the batch of the end of the previous line of FEN or EPD.
    line_end: Option<usize>,
}

impl Formatted {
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

impl Pipeline {
    /// Yields every record in standard form, with the text between records. One that has a
    /// diagnostic of `skip_severity` or more, or is of another variant, is copied byte for byte.
    ///
    /// Games are parsed with [`Detail::Full`]. A record that the query does not select is omitted
    /// with [`FormatMode::Concatenate`], and copied byte for byte with the other modes.
    /// Those modes fail for a source whose format is not [rewritable](Format::is_rewritable).
    pub fn format(
        &self,
        formatter: Formatter,
        skip_severity: Severity,
        mode: FormatMode,
    ) -> Events<Formatted> {
        self.format_with_openings(formatter, skip_severity, mode, None)
    }

    /// As [`format`](Self::format), and gives each formatted game the `ECO` and `Opening` tags that
    /// it lacks, from its last position that `openings` names.
    pub fn format_with_openings(
        &self,
        formatter: Formatter,
        skip_severity: Severity,
        mode: FormatMode,
        openings: Option<Arc<Openings>>,
    ) -> Events<Formatted> {
        let shared_line_ending = Arc::new(OnceLock::new());
        let job = FormatJob {
            formatter,
            openings,
            skip_severity: skip_severity.min(Severity::Error),
            omits_unselected: mode == FormatMode::Concatenate,
            verifies: mode == FormatMode::Replace,
            shared_line_ending: shared_line_ending.clone(),
        };
        let mut pipeline = self.with_detail(Detail::Full);
        if mode != FormatMode::Concatenate {
            pipeline.sources = self.sources.iter().map(require_rewritable).collect();
            return pipeline.run(job);
        }
        let events = pipeline.run(job);
        let convert_chunk = move |mut event| {
            if let Event::Chunk(chunk) = &mut event {
                convert_for_concatenation(chunk, &shared_line_ending);
            }
            event
        };
        Events { events: Box::new(events.events.map(convert_chunk)), ..events }
    }
}

/// Returns `source`, or one that fails if its formatted text would be in another format.
fn require_rewritable(source: &Source) -> Source {
    match source.format().unwrap_or_default().is_rewritable() {
        true => source.clone(),
        false => Source::unreadable(
            source.name().as_ref(),
            "only PGN, FEN and EPD are formatted in place".into(),
        ),
    }
}

fn convert_for_concatenation(chunk: &mut Chunk<Formatted>, line_ending: &OnceLock<LineEnding>) {
    let Formatted { text, counts, .. } = &mut chunk.output;
    let line_ending = *line_ending.get_or_init(|| match counts.verbatim {
        0 => LineEnding::Lf,
        _ => chunk.line_ending,
    });
    if line_ending != chunk.line_ending {
        line_ending.convert_text(text, 0);
    }
    if chunk.batch.offset() == 0 && text.starts_with(UTF8_BOM) {
        text.drain(..UTF8_BOM.len());
    }
}

struct FormatJob {
    formatter: Formatter,
    openings: Option<Arc<Openings>>,
    skip_severity: Severity,
    /// Whether to omit the records that the query does not select, instead of copying them.
    omits_unselected: bool,
    /// Whether to read each formatted record back, and to fill `expected`.
    verifies: bool,
    /// The line ending of concatenated output, once it is chosen. Using it instead of that of the
    /// source saves converting the text twice.
    shared_line_ending: Arc<OnceLock<LineEnding>>,
}

impl Job for FormatJob {
    type Output = Formatted;
    type Cursor = ();

    const READS_UNSELECTED_RECORDS: bool = true;

    #[inline]
    fn process_record(
        &self,
        record: Record<'_>,
        _: Option<()>,
        context: &mut Context<'_, Formatted>,
    ) -> ControlFlow<()> {
        let output = &mut context.output;
        if !record.is_selected && self.omits_unselected {
            output.flush_verbatim(&context.batch.text()[..record.offset]);
            output.follows_error = false;
            return ControlFlow::Continue(());
        }
        if record.game().is_none() {
            let start = output.line_end.replace(record.offset + record.source.len()).unwrap_or(0);
            output.keep_comment_lines(&context.batch.text()[..record.offset], start);
        }
        let is_fragment = output.follows_error && is_bare_result(record);
        output.follows_error = is_fragment || record.has_severity(Severity::Error);
        let is_variant = record.game().is_some_and(|game| game.variant().is_some());
        let is_eligible = record.is_selected && !is_variant;
        if is_eligible && !is_fragment && !record.has_severity(self.skip_severity) {
            if self.format_record(record, context.batch, output) {
                return ControlFlow::Continue(());
            }
            output.counts.unverified += 1;
        } else if is_eligible && !output.follows_error {
            output.counts.verbatim_for_warnings += 1;
        }
        if context.format == Format::Uci {
            append_game_source(&mut output.text, record.source, record.line_ending);
        } else {
            output.verbatim_start.get_or_insert(if record.index == 0 { 0 } else { record.offset });
        }
        output.counts.verbatim += 1;
        if self.verifies {
            output.expected.push_source(record.source);
        }
        ControlFlow::Continue(())
    }

    fn clear_output(output: &mut Formatted) {
        output.text.clear();
        *output = Formatted { text: std::mem::take(&mut output.text), ..Formatted::default() };
    }

    fn finish_chunk(&self, context: &mut Context<'_, Formatted>) {
        let source = context.batch.text();
        // Comments alone make no game.
        if context.report.record_count == 0
            && context.format != Format::Uci
            && !source.trim_ascii().is_empty()
        {
            context.output.verbatim_start = Some(0);
        } else if let Some(start) = context.output.line_end.take() {
            context.output.keep_comment_lines(source, start);
        }
        context.output.flush_verbatim(source);
    }
}

impl FormatJob {
    /// Appends `record` in standard form. If that would damage it, appends nothing and returns false.
    #[inline]
    fn format_record(&self, record: Record<'_>, batch: &Batch, output: &mut Formatted) -> bool {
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
        let tagged_game = self
            .openings
            .as_ref()
            .and_then(|openings| openings.add_missing_tags(record.game()?, batch.text()));
        let content = tagged_game.as_ref().map_or(record.content, Content::Game);
        match content {
            Content::Game(game) => stripped = self.formatter.append_game(game, text),
            Content::Fen(position) => position.append_to(text),
            Content::Epd(epd) => epd.append_to(text),
            Content::InvalidLine => unreachable!("a line without a value has an error"),
        }
        text.extend(record.game().is_none().then_some(b'\n'));
        self.shared_line_ending.get().unwrap_or(&record.line_ending).convert_text(text, start);
        if self.verifies {
            let Some(source) = read_back(content, &text[start..], self.formatter) else {
                text.truncate(start);
                return false;
            };
            output.expected.push_source(source);
        }
        output.counts += FormatCounts { formatted: 1, stripped, ..FormatCounts::default() };
        true
    }
}

/// Returns whether `record` is a game without tags or moves. After a game with errors that is
/// likely to be more of the same text, such as the second `*` of `**`.
fn is_bare_result(record: Record<'_>) -> bool {
    matches!(record.content, Content::Game(game)
        if game.moves().is_empty() && game.tags().next().is_none())
}
