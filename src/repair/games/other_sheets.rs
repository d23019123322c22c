//! The opponents' sheets, and the search for the one that records a given game.

use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::options::Options;
use crate::pgn::Game;
use crate::repair::{NotationMismatch, Scoresheet};

/// The most sheets with compatible tags that are compared with one game.
const MAX_CANDIDATE_COUNT: usize = 256;

/// The normalised `Round`, `White` and `Black` tags. An unknown value is empty.
type GameKey = [String; 3];

/// A [`GameKey`] in which `None` matches any value.
type KeyPattern = [Option<String>; 3];

#[derive(Debug)]
struct Entry {
    game: Game,
    key: GameKey,
    is_paired: AtomicBool,
}

#[derive(Debug, Default)]
pub struct OtherSheets {
    entries: Vec<Entry>,
    /// The indices into `entries` of the sheets that match each pattern, in ascending order.
    indices_by_pattern: HashMap<KeyPattern, Vec<usize>>,
}

/// The opponent's sheet of a game.
pub struct Counterpart {
    pub sheet: Scoresheet,
    /// Whether the tags or the result support the pairing enough to take moves from `sheet`.
    pub is_evidence: bool,
}

impl OtherSheets {
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    pub fn push(&mut self, game: Game) {
        let key = build_key(&game);
        for pattern in list_patterns(|index| [Some(key[index].clone()), None]) {
            self.indices_by_pattern.entry(pattern).or_default().push(self.entries.len());
        }
        self.entries.push(Entry { game, key, is_paired: AtomicBool::new(false) });
    }

    pub fn unpaired_games(&self) -> impl Iterator<Item = (usize, &Game)> {
        let entries = self.entries.iter().enumerate();
        entries
            .filter(|(_, entry)| !entry.is_paired.load(Ordering::Relaxed))
            .map(|(index, entry)| (index, &entry.game))
    }

    /// Returns the sheets whose known tags equal those of `key`, the nearest to `offset` first.
    /// Sheets without tags are most often in the same order in both files.
    fn list_candidates(&self, key: &GameKey, offset: usize) -> Vec<&Entry> {
        let patterns = list_patterns(|index| match key[index].is_empty() {
            true => [None, None],
            false => [Some(key[index].clone()), Some(String::new())],
        });
        let get_offset = |index: usize| self.entries[index].game.span().start;
        let mut indices: Vec<usize> = Vec::new();
        for bucket in patterns.iter().filter_map(|pattern| self.indices_by_pattern.get(pattern)) {
            let middle = bucket.partition_point(|&index| get_offset(index) < offset);
            let start = middle.saturating_sub(MAX_CANDIDATE_COUNT);
            indices.extend(bucket[start..].iter().take(2 * MAX_CANDIDATE_COUNT));
        }
        indices.sort_by_key(|&index| {
            (self.entries[index].key != *key, get_offset(index).abs_diff(offset), index)
        });
        indices.dedup();
        indices.iter().take(MAX_CANDIDATE_COUNT).map(|&index| &self.entries[index]).collect()
    }

    /// Returns the counterpart of `sheet`, which is that of `game`, and marks it as paired.
    ///
    /// It is the sheet with the most similar plies among those that agree beyond the opening or that name
    /// the same two players. One with few similar plies needs the same round too.
    pub fn pair(&self, game: &Game, sheet: &Scoresheet, options: Options) -> Option<Counterpart> {
        let (key, max_count) = (build_key(game), sheet.count_similar_plies(sheet));
        let mut best: Option<((bool, usize), &Entry, Counterpart)> = None;
        for entry in self.list_candidates(&key, game.span().start) {
            let Some(other) = read_sheet(&entry.game, options) else { continue };
            let [has_round, has_white, has_black] =
                [0, 1, 2].map(|index| !key[index].is_empty() && key[index] == entry.key[index]);
            let has_players = has_white && has_black;
            let is_similar = sheet.is_similar(&other);
            let is_continuous = is_similar && !sheet.diverges_in_opening(&other);
            if !(is_continuous || has_players && (is_similar || has_round)) {
                continue;
            }
            let score = (is_continuous, sheet.count_similar_plies(&other));
            if best.as_ref().is_none_or(|best| score > best.0) {
                let is_evidence = is_similar && (has_players || !sheet.contradicts_result(&other));
                best = Some((score, entry, Counterpart { sheet: other, is_evidence }));
            }
            if score >= (true, max_count) {
                break;
            }
        }
        let (_, entry, counterpart) = best?;
        entry.is_paired.store(true, Ordering::Relaxed);
        Some(counterpart)
    }
}

/// Returns the sheet of `game` in the language of its piece letters, unless it is not algebraic.
pub fn read_sheet(game: &Game, options: Options) -> Option<Scoresheet> {
    let mut sheet = game.scoresheet(options)?;
    if let Some(&NotationMismatch::Language(language)) = sheet.notation_mismatch() {
        sheet = game.scoresheet(options.language(language))?;
    }
    sheet.notation_mismatch().is_none().then_some(sheet)
}

fn build_key(game: &Game) -> GameKey {
    ["Round", "White", "Black"].map(|name| {
        let value = game.tag(name).unwrap_or_default().to_lowercase();
        let mut words: Vec<&str> =
            value.split(|character: char| character.is_whitespace() || character == ',').collect();
        // `Orlen, Mira` and `Mira Orlen` are one player.
        if name != "Round" {
            words.sort_unstable();
        }
        words.concat().chars().filter(|character| character.is_alphanumeric()).collect()
    })
}

/// Returns each pattern that has one of `get_choices(index)` at every index.
fn list_patterns(get_choices: impl Fn(usize) -> [Option<String>; 2]) -> [KeyPattern; 8] {
    let choices = [0, 1, 2].map(get_choices);
    std::array::from_fn(|bits| [0, 1, 2].map(|index| choices[index][bits >> index & 1].clone()))
}
