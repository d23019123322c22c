//! The diagnostics, progress bar, totals and exit status of a run.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, IsTerminal, Write};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use stamma::diagnostic::{Code, Diagnostic, Severity};
use stamma::pgn::Variant;
use stamma::pipeline::{GameWriter, Pipeline, RecordReport, Report};
use stamma::stream::{ReadError, Source};

use super::file::Coverage;
use super::plural::format_count;
use super::render::{DiagnosticFormat, Origin};
use crate::input::{has_games, to_read_error};
use crate::status::{CliError, ExitStatus, print_message, print_to_stderr};

/// The number of diagnostics of each severity that the human format renders. The rest are counted.
const MAX_RENDERED_PER_SEVERITY: usize = 20;

/// A run that ends sooner shows no progress bar.
const PROGRESS_BAR_DELAY: Duration = Duration::from_millis(400);

pub struct Reporter {
    pipeline: Pipeline,
    format: DiagnosticFormat,
    /// Whether diagnostics are the result of the command, as they are for `check`.
    writes_to_stdout: bool,
    /// The lowest severity that fails the run.
    failure_severity: Severity,
    status: ExitStatus,
    is_pipe_closed: bool,
    progress: ProgressBar,
    /// The time at which to show the progress bar, unless it is visible or has no terminal.
    progress_deadline: Option<Instant>,
    file_count: usize,
    game_count: usize,
    position_count: usize,
    selected_count: usize,
    source_record_count: usize,
    guessed_encodings: BTreeSet<&'static str>,
    variant_counts: BTreeMap<Variant, usize>,
    /// What the command does with the games of a variant.
    variant_handling: &'static str,
    pub is_repairing: bool,
    /// Indexed by severity.
    diagnostic_counts: [usize; 3],
    error_record_count: usize,
    /// The number of games that have an error, and also a tag or a legal move.
    partial_game_count: usize,
    has_unread_input: bool,
    omitted_counts: BTreeMap<Code, usize>,
}

impl Reporter {
    /// Returns a reporter that prints diagnostics to standard error.
    pub fn new(pipeline: &Pipeline) -> Self {
        let size = pipeline.sources().iter().map(Source::size).sum();
        Self {
            pipeline: pipeline.clone(),
            format: DiagnosticFormat::Human,
            writes_to_stdout: false,
            failure_severity: Severity::Error,
            status: ExitStatus::Success,
            is_pipe_closed: false,
            progress: ProgressBar::with_draw_target(size, ProgressDrawTarget::hidden()),
            progress_deadline: io::stderr()
                .is_terminal()
                .then(|| Instant::now() + PROGRESS_BAR_DELAY),
            file_count: 0,
            game_count: 0,
            position_count: 0,
            selected_count: 0,
            source_record_count: 0,
            guessed_encodings: BTreeSet::new(),
            variant_counts: BTreeMap::new(),
            variant_handling: "carried through without a board, so no move is checked for legality",
            is_repairing: false,
            diagnostic_counts: [0; 3],
            error_record_count: 0,
            partial_game_count: 0,
            has_unread_input: false,
            omitted_counts: BTreeMap::new(),
        }
    }

    /// Prints diagnostics to standard output in `format`.
    pub fn for_check(self, format: DiagnosticFormat, failure_severity: Severity) -> Self {
        Self { format, failure_severity, writes_to_stdout: true, ..self }
    }

    /// Sets the words of the note on variants that say what the command does with their games.
    pub fn with_variant_handling(self, variant_handling: &'static str) -> Self {
        Self { variant_handling, ..self }
    }

    pub fn pipeline(&self) -> &Pipeline {
        &self.pipeline
    }

    pub fn progress(&self) -> &ProgressBar {
        &self.progress
    }

    /// Returns how much of the input was read. A game with errors counts as a record only if
    /// `accepts_partial_games`.
    pub fn coverage(&self, accepts_partial_games: bool) -> Coverage {
        let accepted_count = if accepts_partial_games { self.partial_game_count } else { 0 };
        match self.game_count + self.position_count {
            _ if self.has_unread_input => Coverage::Truncated,
            0 => Coverage::Empty,
            count if count + accepted_count == self.error_record_count => Coverage::OnlyErrors,
            _ => Coverage::Complete,
        }
    }

    /// Returns the number of records that have an error.
    pub fn error_record_count(&self) -> usize {
        self.error_record_count
    }

    /// Returns the number of records that the query has selected.
    pub fn selected_count(&self) -> usize {
        self.selected_count
    }

    /// Returns whether the run has read a game, and was not ended by a closed pipe.
    pub fn has_read_games(&self) -> bool {
        self.game_count > 0 && !self.is_pipe_closed
    }

    pub fn begin_source(&mut self) {
        self.file_count += 1;
        self.source_record_count = 0;
    }

    /// Prints the notes on variants and on guessed encodings, if `source` needs them.
    pub fn end_source(&mut self, source: &Source) {
        let counts = std::mem::take(&mut self.variant_counts);
        if !counts.is_empty() {
            let message = format!(
                "{} has {} of {} ({}): {}",
                source.name(),
                format_count(counts.values().sum(), "game"),
                if counts.len() == 1 { "another variant" } else { "other variants" },
                Vec::from_iter(counts.keys().map(Variant::to_string)).join(", "),
                self.variant_handling
            );
            self.progress.suspend(|| print_message("note", &message));
        }
        let encodings = std::mem::take(&mut self.guessed_encodings);
        self.note_encodings(source, encodings);
    }

    /// Finishes `writer`, and names the guess for each source that it converted to UTF-8.
    pub fn finish_games(&self, writer: GameWriter<impl Write>) -> Result<(), CliError> {
        for (index, encodings) in self.progress.suspend(|| writer.finish())? {
            self.note_encodings(&self.pipeline.sources()[index], encodings);
        }
        Ok(())
    }

    fn note_encodings(&self, source: &Source, encodings: BTreeSet<&'static str>) {
        let names = Vec::from_iter(encodings);
        if !names.is_empty() {
            let message = format!(
                "{} is not UTF-8, and its encoding was guessed as {}; if names or comments look \
                 wrong, pass --encoding",
                source.name(),
                names.join(" and ")
            );
            self.progress.suspend(|| print_message("note", &message));
        }
    }

    /// Prints `result` if it is an error, and includes it in the exit status.
    pub fn record_status(&mut self, result: Result<ExitStatus, CliError>) {
        let status = result.unwrap_or_else(|error| self.progress.suspend(|| error.print()));
        self.status = self.status.max(status);
    }

    pub fn add_read_error(&mut self, source: &Source, error: ReadError) -> Result<(), CliError> {
        self.has_unread_input = true;
        self.end_source(source);
        let error = match error {
            ReadError::Io(error) => to_read_error(source, error),
            ReadError::TooLong(error) => {
                let mut report = Report::default();
                (report.record_count, report.position_count) = (1, (!has_games(source)).into());
                report.add_diagnostics(0, None, error.diagnostics());
                self.add_report(source, &report)?;
                CliError::InvalidInput(format!("the rest of {} was not read", source.name()))
            }
        };
        self.record_status(Err(error));
        Ok(())
    }

    pub fn add_report(&mut self, source: &Source, report: &Report) -> Result<(), CliError> {
        let mut text = String::new();
        for RecordReport { index, description, has_content, diagnostics, .. } in &report.records {
            let origin = Origin {
                file_name: source.name(),
                record_number: self.source_record_count + index + 1,
                description: description.as_deref(),
                is_repairing: self.is_repairing,
            };
            let has_error =
                diagnostics.iter().any(|diagnostic| diagnostic.severity() == Severity::Error);
            self.error_record_count += usize::from(has_error);
            self.partial_game_count += usize::from(has_error && *has_content);
            text.extend(
                diagnostics.iter().filter_map(|diagnostic| self.add_diagnostic(diagnostic, origin)),
            );
        }
        self.guessed_encodings.extend(&report.guessed_encodings);
        for (&variant, count) in &report.variant_counts {
            *self.variant_counts.entry(variant).or_default() += count;
        }
        self.selected_count += report.selected_count;
        self.source_record_count += report.record_count;
        self.game_count += report.record_count - report.position_count;
        self.position_count += report.position_count;
        if self.progress_deadline.take_if(|deadline| *deadline < Instant::now()).is_some() {
            self.show_progress_bar();
        }
        match self.print_text(&text) {
            // The exit status of `check` is a result too, so it continues until that is known.
            Err(error) if self.status == ExitStatus::Success => self.absorb_broken_pipe(error),
            result => result,
        }
    }

    /// Returns `error` unless it is a broken pipe, after which no totals are printed.
    pub fn absorb_broken_pipe(&mut self, error: CliError) -> Result<(), CliError> {
        self.is_pipe_closed |= error.is_broken_pipe();
        if error.is_broken_pipe() { Ok(()) } else { Err(error) }
    }

    fn show_progress_bar(&self) {
        let template = match self.progress.length() {
            Some(_) => "{wide_bar} {bytes}/{total_bytes}, {eta} left",
            None => "{spinner} {bytes}, {bytes_per_sec}",
        };
        self.progress
            .set_style(ProgressStyle::with_template(template).expect("the templates are valid"));
        self.progress.set_draw_target(ProgressDrawTarget::stderr());
    }

    /// Counts `diagnostic`, and renders it unless the format's limit has been reached.
    fn add_diagnostic(&mut self, diagnostic: &Diagnostic, origin: Origin<'_>) -> Option<String> {
        let count = &mut self.diagnostic_counts[diagnostic.severity() as usize];
        *count += 1;
        if diagnostic.severity() >= self.failure_severity {
            self.status = self.status.max(ExitStatus::InvalidInput);
        }
        if self.format == DiagnosticFormat::Human && *count > MAX_RENDERED_PER_SEVERITY {
            *self.omitted_counts.entry(diagnostic.code()).or_default() += 1;
            return None;
        }
        Some(self.format.render(diagnostic, origin))
    }

    fn print_text(&self, text: &str) -> Result<(), CliError> {
        if text.is_empty() {
            return Ok(());
        }
        self.progress.suspend(|| match (self.writes_to_stdout, self.format) {
            (false, _) => {
                print_to_stderr(text);
                Ok(())
            }
            (true, DiagnosticFormat::Human) => anstream::stdout().write_all(text.as_bytes()),
            (true, _) => io::stdout().write_all(text.as_bytes()),
        })?;
        Ok(())
    }

    /// Prints the totals followed by `summary_suffixes`, and returns the exit status. A command
    /// that has nothing to report prints totals only on a terminal.
    pub fn finish(mut self, summary_suffixes: &[String]) -> Result<ExitStatus, CliError> {
        self.progress.finish_and_clear();
        if !self.omitted_counts.is_empty() {
            let rows = self.omitted_counts.iter().map(|(code, n)| format!("{n:9}  {code}\n"));
            let heading = "Not shown (`stamma check --format short` lists them all):";
            let text = format!("{heading}\n{}\n", rows.collect::<String>());
            self.print_text(&text).or_else(|error| self.absorb_broken_pipe(error))?;
        }
        let has_summary = self.writes_to_stdout
            || !summary_suffixes.is_empty()
            || self.diagnostic_counts != [0; 3]
            || io::stderr().is_terminal();
        if has_summary && !self.is_pipe_closed {
            let line = [&[self.format_totals()], summary_suffixes].concat().join("; ");
            print_to_stderr(&(line + "\n"));
        }
        Ok(self.status)
    }

    fn format_totals(&self) -> String {
        let games = format_count(self.game_count, "game");
        let positions = format_count(self.position_count, "position");
        let records = match (self.game_count, self.position_count) {
            (_, 0) => games,
            (0, _) => positions,
            _ => format!("{games} and {positions}"),
        };
        let [advice_count, warning_count, error_count] = self.diagnostic_counts;
        let advice = match advice_count {
            0 => String::new(),
            _ => format!(", {} of advice", format_count(advice_count, "piece")),
        };
        format!(
            "{records} in {}: {}, {}{advice}",
            format_count(self.file_count, "file"),
            format_count(error_count, "error"),
            format_count(warning_count, "warning")
        )
    }
}
