//! Repair of the games of each batch, with all other bytes copied.

use std::ops::ControlFlow;
use std::sync::Arc;

use super::job::{Context, Job};
use super::writer::append_game_source;
use super::{Events, ExpectedRecords, Pipeline, Record};
use crate::options::{Detail, Options};
use crate::pgn::{Game, Games};
use crate::repair::{Disagreement, GameRepair, NotationMismatch, Repairer};
use crate::stream::{Format, Source};
use crate::text::LineEnding;

/// The output of [`Pipeline::repair`] for one chunk.
#[derive(Debug, Default)]
pub struct Repaired {
    /// The new text of the chunk's batch.
    pub text: Vec<u8>,
    /// The games of `text`.
    pub expected: ExpectedRecords,
    /// What there is to say about games, apart from their diagnostics.
    pub notes: Vec<RepairNote>,
    /// The number of games that were changed.
    pub game_count: usize,
    /// The number of edits in those games.
    pub edit_count: usize,
    /// The games of the batch, until its last one has been parsed.
    games: Vec<Game>,
    /// Whether the query selects each of `games`.
    is_selected: Vec<bool>,
}

/// A remark on one game of a [`Repaired`] chunk.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct RepairNote {
    /// The index among the games of the chunk.
    pub index: usize,
    /// The round and players, as [`Game::describe`] gives them.
    pub description: Option<String>,
    /// The remark.
    pub kind: RepairNoteKind,
}

/// The subject of a [`RepairNote`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum RepairNoteKind {
    /// The game is in another notation or language, and was left as written.
    Mismatch(NotationMismatch),
    /// The repairer has other sheets, and none matches the game.
    Unpaired,
    /// The game differs from its other sheet.
    Disagreement(Disagreement),
}

/// A person or program that decides which repairs to apply.
pub trait Reviewer: Send + Sync {
    /// Changes the `repairs` of consecutive `games` of `source`. A game whose repair is missing from
    /// the end, or is the default, stays as it was written.
    fn review_games(&self, games: &[Game], repairs: &mut Vec<GameRepair>, source: &Source);

    /// Returns whether to copy all further games without a search.
    fn has_quit(&self) -> bool;
}

impl Pipeline {
    /// Yields the text of each source with its games repaired. The reports have the diagnostics of
    /// the games that still have errors. With one thread, `reviewer` gets the games in order.
    ///
    /// Games are parsed with at least [`Detail::Checked`]. Those that the query does not select are
    /// copied, as FEN and EPD are. The text must not replace a source whose format is not
    /// [rewritable](Format::is_rewritable): UCI becomes PGN, and Markdown gives only its code blocks.
    pub fn repair(
        &self,
        repairer: Arc<Repairer>,
        reviewer: Option<Arc<dyn Reviewer>>,
    ) -> Events<Repaired> {
        self.with_detail(self.options.detail.max(Detail::Checked)).run(RepairJob {
            sources: self.sources.clone(),
            options: self.options,
            repairer,
            reviewer,
        })
    }
}

struct RepairJob {
    sources: Arc<[Source]>,
    options: Options,
    repairer: Arc<Repairer>,
    reviewer: Option<Arc<dyn Reviewer>>,
}

impl Job for RepairJob {
    type Output = Repaired;
    type Cursor = ();

    const READS_UNSELECTED_RECORDS: bool = true;

    fn process_record(
        &self,
        record: Record<'_>,
        _: Option<()>,
        context: &mut Context<'_, Repaired>,
    ) -> ControlFlow<()> {
        let output = &mut context.output;
        match record.game() {
            Some(game) => {
                output.games.push(game.clone());
                output.is_selected.push(record.is_selected);
            }
            None => output.expected.push_source(record.source),
        }
        ControlFlow::Continue(())
    }

    fn finish_chunk(&self, context: &mut Context<'_, Repaired>) {
        let Context { output, report, batch, source_index, format, .. } = context;
        let originals = std::mem::take(&mut output.games);
        // Repair edits PGN, which for a batch of UCI is that of its games.
        let converted = (*format == Format::Uci).then(|| convert_to_pgn(&originals, self.options));
        let (source, source_offset, games) = match &converted {
            Some((text, games)) => (&text[..], 0, games),
            None => (batch.text(), batch.offset(), &originals),
        };
        let is_selected = std::mem::take(&mut output.is_selected);
        let has_quit = || self.reviewer.as_ref().is_some_and(|reviewer| reviewer.has_quit());
        let mut repairs = Vec::new();
        for (index, game) in games.iter().enumerate().take_while(|_| !has_quit()) {
            if !is_selected[index] {
                repairs.push(GameRepair::default());
                continue;
            }
            let repair = self.repairer.repair(game);
            let to_note = |kind| RepairNote { index, description: game.describe(), kind };
            output.notes.extend(self.list_notes(&repair).map(to_note));
            repairs.push(repair);
        }
        if let Some(reviewer) = &self.reviewer {
            reviewer.review_games(games, &mut repairs, &self.sources[*source_index]);
        }

        let mut copied_length = 0;
        // A batch of FEN or EPD keeps its diagnostics.
        if !games.is_empty() {
            report.records.clear();
        }
        for (index, game) in games.iter().enumerate() {
            let repair =
                repairs.get(index).and_then(|repair| repair.text().zip(repair.reconstruction()));
            let Some((text, reconstruction)) = repair else {
                if is_selected[index] && game.has_errors() {
                    report.add_diagnostics(index, Some(game), originals[index].diagnostics());
                }
                output.expected.push_main_line(game.moves(), self.options);
                continue;
            };
            let start = game.span().start.wrapping_sub(source_offset);
            output.text.extend_from_slice(&source[copied_length..start]);
            output.text.extend_from_slice(text);
            copied_length = start + game.source().len();
            output.expected.push_main_line(reconstruction.moves(), self.options);
            output.game_count += 1;
            output.edit_count += reconstruction.edits().len();
        }
        output.text.extend_from_slice(&source[copied_length..]);
    }
}

/// Returns the concatenated source text of `games`, and the games with their spans in that text.
fn convert_to_pgn(games: &[Game], options: Options) -> (Vec<u8>, Vec<Game>) {
    let mut text = Vec::new();
    games.iter().for_each(|game| append_game_source(&mut text, game.source(), LineEnding::Lf));
    let games = Games::new(&text, options.detail(Detail::Full)).take(games.len()).collect();
    (text, games)
}

impl RepairJob {
    fn list_notes(&self, repair: &GameRepair) -> impl Iterator<Item = RepairNoteKind> {
        let is_unpaired = self.repairer.has_other_sheets() && repair.disagreements().is_none();
        let disagreements = repair.disagreements().unwrap_or_default().iter().cloned();
        (repair.notation_mismatch().cloned().map(RepairNoteKind::Mismatch).into_iter())
            .chain(is_unpaired.then_some(RepairNoteKind::Unpaired))
            .chain(disagreements.map(RepairNoteKind::Disagreement))
    }
}
