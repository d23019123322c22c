//! The second stage of a pipeline: parsing a batch, and running the job on its records.

use std::ops::ControlFlow::{self, Break, Continue};
use std::sync::Arc;

use nom::Offset;

use super::Pipeline;
use super::event::{Chunk, Event, Events, OutputPool, Report};
use super::job::{Context, Job};
use super::record::{Content, Record};
use super::selection::Selection;
use super::split::{SourceBatch, Step, split_sources};
use super::turns::Turns;
use crate::diagnostic::{Diagnostic, Parsed};
use crate::options::{Detail, Options};
use crate::pgn::{Game, Games, GamesCursor, Probe, parse_uci_games};
use crate::query::Matcher;
use crate::stream::{Batch, Format, OrderedMap};
use crate::{epd, fen};

impl Pipeline {
    /// Starts a run of `job`.
    pub(crate) fn run<J: Job>(&self, job: J) -> Events<J::Output> {
        let selection = self.query.as_ref().map(|query| Arc::new(Selection::new(query, self)));
        let mut options = self.options;
        if selection.as_ref().is_some_and(|selection| selection.needs_moves) {
            let detail = if self.searches_variations { Detail::Full } else { Detail::MainLine };
            options.detail = options.detail.max(detail);
        }
        let (pool, is_parallel) = (OutputPool::default(), self.thread_count.get() > 1);
        let turns = Turns::default();
        let run = Run {
            job,
            turns,
            options,
            keeps_moves: self.options.detail > Detail::Tags,
            selection: selection.clone(),
            pool: pool.clone(),
            is_parallel,
        };
        let run = Arc::new(run);
        // Each job has its own loop over records, and shares the code around it.
        let start_task: TaskStarter<J::Output> =
            Box::new(move |batch| Box::new(Task::new(run.clone(), batch)));
        let events = self.map_batches(options, start_task);
        Events { events, pool, clear_output: J::clear_output, selection, record_count: 0 }
    }

    fn map_batches<T: Send + 'static>(
        &self,
        options: Options,
        start_task: TaskStarter<T>,
    ) -> BoxedEvents<T> {
        let map_step = move |step| -> BoxedEvents<T> {
            match step {
                Step::Begin(index) => Box::new(std::iter::once(Event::Begin(index))),
                Step::Batch(batch) => start_task(batch),
                Step::End(index, result) => Box::new(std::iter::once(Event::End(index, result))),
            }
        };
        let steps = split_sources(self.sources.clone(), options);
        match self.thread_count.get() {
            1 => Box::new(steps.flat_map(map_step)),
            _ => {
                let spawn = |worker| _ = std::thread::spawn(worker);
                Box::new(OrderedMap::new(steps, self.thread_count, map_step, spawn))
            }
        }
    }
}

type BoxedEvents<T> = Box<dyn Iterator<Item = Event<T>> + Send>;
type TaskStarter<T> = Box<dyn Fn(SourceBatch) -> BoxedEvents<T> + Send + Sync>;

/// What the tasks of one run share.
struct Run<J: Job> {
    job: J,
    options: Options,
    /// Whether the job needs the moves of a selected game, and not only the query.
    keeps_moves: bool,
    selection: Option<Arc<Selection>>,
    pool: OutputPool<J::Output>,
    is_parallel: bool,
    turns: Turns,
}

/// An iterator over the chunks of one batch. There is only one, unless the job breaks.
struct Task<J: Job> {
    run: Arc<Run<J>>,
    /// `None` after the last chunk.
    batch: Option<SourceBatch>,
    progress: Progress<J::Cursor>,
}

/// How far a task has come in its batch.
struct Progress<C> {
    /// The number of records in the earlier chunks.
    record_count: usize,
    games: GamesCursor,
    /// The remaining games of a batch of UCI.
    uci_games: std::vec::IntoIter<Game>,
    /// The game that was parsed last.
    game: Game,
    /// The point in `game` at which the job has broken.
    cursor: Option<C>,
}

impl<J: Job> Task<J> {
    fn new(run: Arc<Run<J>>, batch: SourceBatch) -> Self {
        if run.is_parallel && run.job.needs_record_numbers() {
            let count = count_records(&batch.batch, batch.format, run.options);
            batch.next_record_index.get_or_init(|| batch.first_record_index.wait() + count);
        }
        let games = Games::in_batch(&batch.batch, run.options).cursor();
        let uci_games = match batch.format {
            Format::Uci => Vec::from_iter(parse_uci_games(&batch.batch, run.options)).into_iter(),
            _ => Default::default(),
        };
        let progress =
            Progress { record_count: 0, games, uci_games, game: Game::default(), cursor: None };
        Self { run, batch: Some(batch), progress }
    }

    fn finish(&mut self) {
        if let Some(batch) = self.batch.take() {
            self.run.turns.finish_batch(batch.batch_index);
        }
    }
}

impl<J: Job> Drop for Task<J> {
    /// Releases the tasks that wait for this one, if the run has been dropped.
    fn drop(&mut self) {
        self.finish();
    }
}

impl<J: Job> Iterator for Task<J> {
    type Item = Event<J::Output>;

    fn next(&mut self) -> Option<Self::Item> {
        let (run, source) = (&*self.run, self.batch.as_ref()?);
        let pooled_output = run.pool.lock().ok().and_then(|mut pool| pool.pop());
        let context = Context {
            output: pooled_output.unwrap_or_default(),
            report: Report::default(),
            batch: &source.batch,
            format: source.format,
            source_index: source.source_index,
            batch_index: source.batch_index,
            turns: &run.turns,
            first_record_index: source.first_record_index.get().copied().unwrap_or(0),
        };
        let matcher = run.selection.as_ref().map(|selection| selection.matcher.clone());
        let mut parser =
            ChunkParser { run, source, context, matcher, first_index: self.progress.record_count };
        let flow = match source.format {
            Format::Pgn => parser.parse_games(&mut self.progress),
            Format::Fen => parser.parse_fen_lines(),
            Format::Epd => parser.parse_epd_lines(),
            Format::Uci => parser.process_uci_games(&mut self.progress),
            Format::Markdown => unreachable!("a code block has the format of its content"),
        };
        run.job.finish_chunk(&mut parser.context);
        let Context { output, report, first_record_index, .. } = parser.context;
        self.progress.record_count += report.record_count;
        let SourceBatch { source_index, line_ending, is_transcoded, bytes_read, .. } = *source;
        let batch = source.batch.clone();
        match flow {
            Break(cursor) => self.progress.cursor = Some(cursor),
            Continue(()) => {
                if !run.is_parallel {
                    let index = first_record_index + self.progress.record_count;
                    source.next_record_index.get_or_init(|| index);
                }
                self.finish();
            }
        }
        let chunk = Chunk {
            source_index,
            batch,
            first_record_index,
            output,
            report,
            line_ending,
            is_transcoded,
            bytes_read,
        };
        Some(Event::Chunk(chunk))
    }
}

/// The loops over the records of one chunk.
struct ChunkParser<'a, J: Job> {
    run: &'a Run<J>,
    source: &'a SourceBatch,
    context: Context<'a, J::Output>,
    /// The state of the query, if there is one.
    matcher: Option<Matcher>,
    /// The index in the batch of the first record that this chunk counts.
    first_index: usize,
}

impl<J: Job> ChunkParser<'_, J> {
    fn parse_games(&mut self, progress: &mut Progress<J::Cursor>) -> ControlFlow<J::Cursor> {
        let (Run { options, selection, .. }, game) = (self.run, &mut progress.game);
        if let Some(cursor) = progress.cursor.take() {
            self.process_game(game, true, Some(cursor))?;
        }
        let tag_selection = selection.as_deref().filter(|selection| selection.needs_tags);
        let tag_filter = selection.as_deref().filter(|selection| {
            !J::READS_UNSELECTED_RECORDS && (selection.needs_tags || selection.can_stop_early)
        });
        // Rejecting a game that needs only to be counted saves copying its text.
        let counts_only = !J::READS_RECORDS
            && options.detail == Detail::Tags
            && tag_filter.is_some_and(|selection| !selection.checks_tagless_games);
        let mut games = Games::resume(&self.source.batch, *options, progress.games);
        loop {
            let report = &mut self.context.report;
            let mut answer = None;
            let is_parsed =
                match tag_filter {
                    Some(selection) => games.read_probed(
                        game,
                        &mut |game| {
                            let may_match =
                                !selection.needs_tags || selection.matches_tags(game, report);
                            if may_match && counts_only {
                                report.selected_count += 1;
                                count_variant(game, report);
                            }
                            may_match && !counts_only
                        },
                        self.matcher.as_mut().filter(|_| selection.can_stop_early).map(|test| {
                            Probe { test, keeps_moves: self.run.keeps_moves, answer: &mut answer }
                        }),
                    ),
                    None => games.read_filtered(game, None),
                };
            let Some(is_parsed) = is_parsed else { return Continue(()) };
            report.record_count += 1;
            if !is_parsed {
                if answer.is_some() {
                    // Text after the result may be a game that was not searched.
                    report.add_diagnostics(report.record_count - 1, Some(game), game.diagnostics());
                }
                continue;
            }
            let may_match = !J::READS_UNSELECTED_RECORDS
                || tag_selection.is_none_or(|selection| selection.matches_tags(game, report));
            if may_match {
                count_variant(game, report);
                report.add_diagnostics(report.record_count - 1, Some(game), game.diagnostics());
            }
            let is_selected = may_match && answer.unwrap_or_else(|| self.matches_moves(game));
            if is_selected || J::READS_UNSELECTED_RECORDS {
                self.context.report.selected_count += usize::from(is_selected);
                progress.games = games.cursor();
                self.process_game(game, is_selected, None)?;
            }
        }
    }

    fn process_uci_games(&mut self, progress: &mut Progress<J::Cursor>) -> ControlFlow<J::Cursor> {
        let (selection, game) = (self.run.selection.as_deref(), &mut progress.game);
        if let Some(cursor) = progress.cursor.take() {
            self.process_game(game, true, Some(cursor))?;
        }
        for next_game in &mut progress.uci_games {
            *game = next_game;
            let report = &mut self.context.report;
            report.add_diagnostics(report.record_count, Some(game), game.diagnostics());
            report.record_count += 1;
            let is_selected = selection
                .is_none_or(|selection| selection.matches_tags(game, report))
                && self.matches_moves(game);
            if is_selected || J::READS_UNSELECTED_RECORDS {
                self.context.report.selected_count += usize::from(is_selected);
                self.process_game(game, is_selected, None)?;
            }
        }
        Continue(())
    }

    #[inline]
    fn matches_moves(&mut self, game: &Game) -> bool {
        let query = self.run.selection.as_ref().zip(self.matcher.as_mut());
        query.is_none_or(|(selection, matcher)| selection.matches(game, matcher))
    }

    #[inline]
    fn process_game(
        &mut self,
        game: &Game,
        is_selected: bool,
        cursor: Option<J::Cursor>,
    ) -> ControlFlow<J::Cursor> {
        let offset = game.span().start.wrapping_sub(self.source.batch.offset());
        let record = self.build_record(
            Content::Game(game),
            game.source(),
            game.diagnostics(),
            offset,
            is_selected,
        );
        self.run.job.process_record(record, cursor, &mut self.context)
    }

    fn parse_fen_lines(&mut self) -> ControlFlow<J::Cursor> {
        let mut lines = fen::Lines::in_batch(&self.source.batch, self.run.options);
        while let Some(Parsed { value, diagnostics }) = &lines.next() {
            self.process_line(value.as_ref().map(Content::Fen), lines.source(), diagnostics)?;
        }
        Continue(())
    }

    fn parse_epd_lines(&mut self) -> ControlFlow<J::Cursor> {
        let mut lines = epd::Lines::in_batch(&self.source.batch, self.run.options);
        while let Some(Parsed { value, diagnostics }) = &lines.next() {
            self.process_line(value.as_ref().map(Content::Epd), lines.source(), diagnostics)?;
        }
        Continue(())
    }

    #[inline]
    fn process_line(
        &mut self,
        content: Option<Content<'_>>,
        line: &[u8],
        diagnostics: &[Diagnostic],
    ) -> ControlFlow<J::Cursor> {
        let report = &mut self.context.report;
        report.record_count += 1;
        report.position_count += 1;
        report.add_diagnostics(report.record_count - 1, None, diagnostics);
        let content = content.unwrap_or(Content::InvalidLine);
        let query = self.run.selection.as_ref().zip(self.matcher.as_mut());
        let is_selected =
            query.is_none_or(|(selection, matcher)| selection.matches_line(content, matcher));
        if !is_selected && !J::READS_UNSELECTED_RECORDS {
            return Continue(());
        }
        report.selected_count += usize::from(is_selected);
        let offset = self.source.batch.text().offset(line);
        let record = self.build_record(content, line, diagnostics, offset, is_selected);
        self.run.job.process_record(record, None, &mut self.context)
    }

    /// Returns the record that was counted last.
    #[inline]
    fn build_record<'r>(
        &self,
        content: Content<'r>,
        source: &'r [u8],
        diagnostics: &'r [Diagnostic],
        offset: usize,
        is_selected: bool,
    ) -> Record<'r> {
        let index = self.first_index + self.context.report.record_count - 1;
        Record {
            content,
            source,
            diagnostics,
            line_ending: self.source.line_ending,
            index,
            offset,
            is_selected,
        }
    }
}

#[inline]
fn count_variant(game: &Game, report: &mut Report) {
    if let Some(variant) = game.variant() {
        *report.variant_counts.entry(variant).or_default() += 1;
    }
}

/// Returns the number of records in `batch`, without parsing any move text.
fn count_records(batch: &Batch, format: Format, options: Options) -> usize {
    match format {
        Format::Pgn => {
            let (mut games, mut game) = (Games::in_batch(batch, options), Game::default());
            std::iter::from_fn(|| games.read_filtered(&mut game, Some(&mut |_| false))).count()
        }
        Format::Markdown => unreachable!("a code block has the format of its content"),
        Format::Uci => parse_uci_games(batch, options.detail(Detail::Tags)).count(),
        Format::Fen => fen::Lines::in_batch(batch, options).count(),
        Format::Epd => epd::Lines::in_batch(batch, options).count(),
    }
}
