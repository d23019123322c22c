//! The pipeline job that passes the rows of each record to an encoder, in chunks of bounded size.

use std::ops::{ControlFlow, Range};

use super::column::Column;
use super::row::{RowBuilder, Rows};
use super::table::Table;
use crate::diagnostic::Severity;
use crate::options::Detail;
use crate::pgn::Game;
use crate::pipeline::{Context, Events, Job, Pipeline, Record};

/// A chunk ends within a game at about this size.
const MAX_CHUNK_BYTES: usize = 4 << 20;

/// An output format of the rows of a table.
pub trait RowEncoder: Send + Sync + 'static {
    type Output: Default + Send + 'static;

    fn encode_rows(&self, rows: &Rows<'_>, output: &mut Self::Output);

    /// Returns the approximate size that the rows of `output` have or will have.
    fn count_bytes(output: &Self::Output) -> usize;

    /// See [`Job::clear_output`].
    fn clear_output(output: &mut Self::Output) {
        *output = Default::default();
    }

    /// Is called last for each chunk.
    fn finish_chunk(&self, _output: &mut Self::Output) {}
}

impl Pipeline {
    pub(super) fn encode_rows<E: RowEncoder>(
        &self,
        table: &Table,
        encoder: E,
    ) -> Events<E::Output> {
        // Variations are replayed too, so that a game is left out exactly if `check` finds an error.
        let has_annotations = table.columns.iter().any(Column::is_annotation);
        let detail = if has_annotations { Detail::Full } else { Detail::Checked };
        let builder = RowBuilder::new(table.clone(), self.clone());
        self.with_detail(detail).run(TableJob { builder, encoder })
    }
}

struct TableJob<E> {
    builder: RowBuilder,
    encoder: E,
}

impl<E: RowEncoder> Job for TableJob<E> {
    type Output = E::Output;
    /// The index of the next ply.
    type Cursor = usize;

    fn needs_record_numbers(&self) -> bool {
        self.builder.table.columns.contains(&Column::Game)
    }

    #[inline]
    fn process_record(
        &self,
        record: Record<'_>,
        cursor: Option<usize>,
        context: &mut Context<'_, E::Output>,
    ) -> ControlFlow<usize> {
        let has_legal_moves = |game: &Game| game.start().is_some() || game.variant().is_some();
        if record.has_severity(Severity::Error)
            && !(self.builder.table.has_partial_games && record.game().is_some_and(has_legal_moves))
        {
            return ControlFlow::Continue(());
        }
        let mut rows = self.builder.build_rows(record, context);
        let mut flow = ControlFlow::Continue(());
        if let (Some(game), true) = (record.game(), rows.plies.is_some()) {
            let (row_bytes, used_bytes) =
                (rows.estimate_row_bytes(), E::count_bytes(&context.output));
            let range;
            (range, flow) = select_plies(game, cursor, row_bytes, used_bytes);
            rows.plies = rows.plies.map(|plies| plies.with_range(range));
        }
        self.encoder.encode_rows(&rows, &mut context.output);
        flow
    }

    fn clear_output(output: &mut E::Output) {
        E::clear_output(output);
    }

    fn finish_chunk(&self, context: &mut Context<'_, E::Output>) {
        self.encoder.finish_chunk(&mut context.output);
    }
}

/// Returns the plies of `game` from `cursor` on whose rows of `row_bytes` each fit a chunk that
/// has `used_bytes`, and the cursor of the others if there are any.
///
/// Resuming replays the game from its start. A chunk is no smaller than the game's text, so that
/// this takes time in proportion to the output.
pub fn select_plies(
    game: &Game,
    cursor: Option<usize>,
    row_bytes: usize,
    used_bytes: usize,
) -> (Range<usize>, ControlFlow<usize>) {
    let free_bytes = MAX_CHUNK_BYTES.max(game.source().len()).saturating_sub(used_bytes);
    let (start, ply_count) = (cursor.unwrap_or(0), game.ply_count());
    match start + (free_bytes / row_bytes).max(1) {
        end if end < ply_count => (start..end, ControlFlow::Break(end)),
        _ => (start..ply_count, ControlFlow::Continue(())),
    }
}
