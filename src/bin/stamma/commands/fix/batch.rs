//! Repairs the games of a batch, and copies all other bytes.

use stamma::pgn::{Game, Games};
use stamma::repair::{GameRepair, NotationMismatch, Repairer};
use stamma::stream::Batch;
use stamma::{Move, Options};

use super::prompt::Prompt;
use crate::output::{BatchReport, RecordReport, describe_game};

#[derive(Default)]
pub struct RepairedBatch {
    pub text: Vec<u8>,
    /// The main line of each game in `text`.
    pub main_lines: Vec<Vec<Move>>,
    /// The diagnostics of the games that still have errors.
    pub report: BatchReport,
    pub messages: Vec<GameMessage>,
    /// The numbers of repaired games and of their edits.
    pub game_count: usize,
    pub edit_count: usize,
    pub conflict_count: usize,
}

/// A line of the report about one game, apart from its diagnostics.
pub struct GameMessage {
    /// The index of the game in its batch.
    pub index: usize,
    pub description: Option<String>,
    pub text: String,
    pub is_error: bool,
}

/// Returns as much of `a.pgn: game 2 (round 3, Orlen - Tavik)` as is known.
pub fn format_title(file_name: &str, game_index: usize, description: Option<&str>) -> String {
    let description = description.map_or_default(|description| format!(" ({description})"));
    format!("{file_name}: game {}{description}", game_index + 1)
}

pub struct BatchRepairer {
    pub options: Options,
    pub repairer: Repairer,
    pub has_other_sheets: bool,
    /// `None` for `--best`.
    pub prompt: Option<Prompt>,
}

impl BatchRepairer {
    pub fn has_quit(&self) -> bool {
        self.prompt.as_ref().is_some_and(Prompt::has_quit)
    }

    pub fn repair_batch(&self, batch: &Batch, file_name: &str) -> RepairedBatch {
        let games: Vec<Game> = Games::in_batch(batch, self.options).collect();
        let repair = |game| (!self.has_quit()).then(|| self.repairer.repair(game));
        let mut repairs: Vec<GameRepair> = games.iter().map_while(repair).collect();
        let mut output = RepairedBatch::default();
        for (index, (game, repair)) in games.iter().zip(&repairs).enumerate() {
            self.add_messages(index, game, repair, &mut output);
        }
        if let Some(prompt) = &self.prompt {
            prompt.review_games(&games, &mut repairs, file_name);
        }

        let mut copied_length = 0;
        output.report.record_count = games.len();
        for (index, game) in games.iter().enumerate() {
            let repair =
                repairs.get(index).and_then(|repair| repair.text().zip(repair.reconstruction()));
            let Some((text, reconstruction)) = repair else {
                let report = || RecordReport::new(index, Some(game), game.diagnostics());
                output.report.records.extend(game.has_errors().then(report));
                if let Some(variant) = game.variant() {
                    *output.report.variant_counts.entry(variant).or_default() += 1;
                }
                output.main_lines.push(game.moves().to_vec());
                continue;
            };
            let start = game.span().start.wrapping_sub(batch.offset());
            output.text.extend_from_slice(&batch.text()[copied_length..start]);
            output.text.extend_from_slice(text);
            copied_length = start + game.source().len();
            output.main_lines.push(reconstruction.moves().to_vec());
            output.game_count += 1;
            output.edit_count += reconstruction.edits().len();
        }
        output.text.extend_from_slice(&batch.text()[copied_length..]);
        output
    }

    fn add_messages(
        &self,
        index: usize,
        game: &Game,
        repair: &GameRepair,
        output: &mut RepairedBatch,
    ) {
        let mut add_message = |text, is_error| {
            let description = describe_game(game);
            output.messages.push(GameMessage { index, description, text, is_error });
        };
        if let Some(mismatch) = repair.notation_mismatch() {
            let hint = match mismatch {
                NotationMismatch::Language(language) => {
                    format!("; pass `--language {}`", language.code())
                }
                _ => String::new(),
            };
            add_message(format!("left as written, because {mismatch}{hint}"), true);
        }
        if self.has_other_sheets && repair.disagreements().is_none() {
            add_message("no other sheet matches this game".into(), false);
        }
        for disagreement in repair.disagreements().unwrap_or_default() {
            add_message(disagreement.to_string(), disagreement.is_conflict());
            output.conflict_count += usize::from(disagreement.is_conflict());
        }
    }
}
