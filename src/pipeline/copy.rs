//! The selected records as they were written.

use std::num::NonZeroUsize;
use std::ops::ControlFlow;

use super::job::{Context, Job};
use super::writer::GameTexts;
use super::{Event, Events, Pipeline, Record};
use crate::pgn::Game;
use crate::query::Matcher;

struct CopyJob {
    copies_lines: bool,
    /// Finds the move to mark.
    matcher: Option<Matcher>,
    searches_variations: bool,
}

impl CopyJob {
    /// Returns the source of `game` with a comment after the move that matched, if one did.
    fn insert_mark(&self, game: &Game) -> Option<Vec<u8>> {
        let mut matcher = self.matcher.clone()?;
        matcher.matches_lines(game, self.searches_variations);
        let move_end = matcher.find_mark()?.checked_sub(game.span().start)?;
        let suffix_length = measure_suffix(game.source().get(move_end..)?);
        let (before, after) = game.source().split_at(move_end + suffix_length);
        Some([before, b" {match}", after].concat())
    }
}

/// Returns the length of the markers and glyphs that `text`, which follows a move, starts with.
fn measure_suffix(text: &[u8]) -> usize {
    let count = |text: &[u8], set: &[u8]| text.iter().take_while(|byte| set.contains(byte)).count();
    let mut rest = text;
    loop {
        let token = rest.trim_ascii_start();
        let length = match token {
            [b'$', digits @ ..] => 1 + count(digits, b"0123456789"),
            _ if token.starts_with(b"e.p.") => 4,
            // A sign such as `+-` or `+/=` is one glyph.
            [b'!' | b'?' | b'+' | b'#', ..] => count(token, b"!?+#-/="),
            _ => return text.len() - rest.len(),
        };
        rest = &token[length..];
    }
}

impl Job for CopyJob {
    type Output = GameTexts;
    type Cursor = ();

    #[inline]
    fn process_record(
        &self,
        record: Record<'_>,
        _: Option<()>,
        context: &mut Context<'_, GameTexts>,
    ) -> ControlFlow<()> {
        match record.game() {
            Some(game) if let Some(source) = self.insert_mark(game) => {
                context.output.push(Record { source: &source, ..record });
            }
            Some(_) => context.output.push(record),
            None if self.copies_lines => context.output.push_line(record),
            None => {}
        }
        ControlFlow::Continue(())
    }

    fn clear_output(output: &mut GameTexts) {
        output.clear();
    }
}

impl Pipeline {
    /// Yields the selected games as they were written, for
    /// [`GameWriter::write_games`](super::GameWriter::write_games). If every source is FEN or EPD,
    /// it yields the selected lines.
    pub fn copy(&self) -> Events<GameTexts> {
        self.copy_with(None)
    }

    /// As [`copy`](Self::copy), with the comment `{match}` after the move that completed the match.
    /// A game that its tags or its start position select has no such move.
    pub fn copy_marked(&self) -> Events<GameTexts> {
        self.copy_with(
            self.query.as_ref().map(|query| Matcher::new(query, !self.searches_variations)),
        )
    }

    fn copy_with(&self, matcher: Option<Matcher>) -> Events<GameTexts> {
        let (copies_lines, searches_variations) = (self.has_only_lines(), self.searches_variations);
        self.run(CopyJob { copies_lines, matcher, searches_variations })
    }
}

impl Events<GameTexts> {
    /// Ends the run after `limit` selected records. No later record is counted or reported.
    #[must_use]
    pub fn limit(self, limit: NonZeroUsize) -> Self {
        let (mut events, mut remaining_count, mut last_event) = (self.events, limit.get(), None);
        let events = std::iter::from_fn(move || {
            if remaining_count == 0 {
                return last_event.take();
            }
            let mut event = events.next()?;
            if let Event::Chunk(chunk) = &mut event {
                if let Some(last_index) = chunk.output.truncate(remaining_count) {
                    let report = &mut chunk.report;
                    report.records.retain(|record| record.index <= last_index);
                    report.record_count = last_index + 1;
                    report.position_count = report.position_count.min(report.record_count);
                    report.selected_count = remaining_count;
                    last_event = Some(Event::End(chunk.source_index, Ok(())));
                }
                remaining_count -= chunk.output.ends.len();
            }
            Some(event)
        });
        Self { events: Box::new(events), ..self }
    }
}
