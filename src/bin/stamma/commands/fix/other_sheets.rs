//! The opponents' sheets, and how a game finds its own among them.

use std::collections::HashMap;
use std::path::Path;

use indicatif::ProgressBar;
use stamma::Options;
use stamma::pgn::{Game, Games};
use stamma::repair::Scoresheet;
use stamma::stream::Encoding;

use crate::args::{InputArgs, InputFormat};
use crate::input::list_inputs;
use crate::record::split_batches;
use crate::status::CliError;

/// The most sheets with the same tags that are compared with one game.
const MAX_CANDIDATE_COUNT: usize = 256;

/// The round and the two players.
type GameKey = [String; 3];

pub struct OtherSheets {
    games_by_key: HashMap<GameKey, Vec<Game>>,
    options: Options,
}

impl OtherSheets {
    pub fn read(
        path: &Path,
        encoding: Option<&'static Encoding>,
        options: Options,
    ) -> Result<Self, CliError> {
        let mut games_by_key: HashMap<GameKey, Vec<Game>> = HashMap::new();
        for input in
            list_inputs(&InputArgs { paths: vec![path.into()], text: None, encoding }, None)
        {
            let source =
                input.open(&ProgressBar::hidden()).map_err(|error| input.read_error(error))?;
            for batch in split_batches(source, InputFormat::Pgn, options) {
                let batch =
                    batch.map_err(|error| input.read_error(std::io::Error::other(error)))?;
                for game in Games::in_batch(&batch, options) {
                    games_by_key.entry(build_key(&game)).or_default().push(game);
                }
            }
        }
        Ok(Self { games_by_key, options })
    }

    /// Returns `sheet`, which is that of `game`, merged with the most similar of the other sheets
    /// that have the same round and players, or that have none of these tags.
    pub fn merge_into(&self, sheet: &Scoresheet, game: &Game) -> Option<Scoresheet> {
        let key = build_key(game);
        let is_compatible = |other: &GameKey| {
            other
                .iter()
                .zip(&key)
                .all(|(first, second)| first == second || first.is_empty() || second.is_empty())
        };
        let mut candidates: Vec<&Game> = match self.games_by_key.get(&key) {
            Some(games) => games.iter().collect(),
            None => self
                .games_by_key
                .iter()
                .filter(|entry| is_compatible(entry.0))
                .flat_map(|entry| entry.1)
                .collect(),
        };
        // Sheets with the same tags, or none, are most often in the same order in both files.
        candidates.sort_by_key(|other| {
            (other.span().start.abs_diff(game.span().start), other.span().start)
        });
        let sheets = candidates
            .iter()
            .take(MAX_CANDIDATE_COUNT)
            .filter_map(|other| other.scoresheet(self.options));
        let rated = sheets.map(|other| (sheet.similarity(&other), other));
        let (_, most_similar) =
            rated.reduce(|best, next| if next.0 > best.0 { next } else { best })?;
        sheet.merge(&most_similar)
    }
}

fn build_key(game: &Game) -> GameKey {
    ["Round", "White", "Black"].map(|name| {
        let value = game.tag(name).unwrap_or_default().to_lowercase();
        value.chars().filter(|character| character.is_alphanumeric()).collect()
    })
}
