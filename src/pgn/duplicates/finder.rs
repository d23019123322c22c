//! The search for duplicates among fingerprints.

use std::borrow::Borrow;
use std::cmp::Reverse;
use std::collections::{HashMap, hash_map};
use std::convert::Infallible;
use std::ops::Range;

use super::fingerprint::{Fingerprint, compute_line_hashes};
use super::identity::MIN_PREFIX_PLIES;
use super::index::{Keys, LineIndex, Summary};
use super::kept_game::{KeptGame, is_identical};
use super::remaining_indices::RemainingIndices;
use crate::options::Detail;
use crate::pgn::game::Game;

/// The number of candidates with one main line that may differ from a kept game before its search
/// among them stops. It keeps the time linear, whichever tags are known.
const MAX_MISMATCHES: usize = 256;

/// The number of times that a game, as the kept one or as the copy, may be in a pair whose summaries
/// match and whose merge fails. Each takes time in proportion to the length of both games.
const MAX_FAILED_LOADS: usize = 8;

/// Returns, for each of `games`, whether it is a duplicate that can be dropped. [`DuplicateFinder`]
/// has the rules, works on games that do not fit in memory, and can
/// [add the tags](DuplicateFinder::finish_merging) that only a duplicate has to the kept game.
///
/// ```
/// let games = stamma::pgn::parse(
///     r#"[White "Orlen, M"] 1. e4 *  [White "Orlen, Mira"] 1. e4 *  [White "Tavik"] 1. e4 *"#,
/// );
/// assert_eq!(stamma::pgn::find_duplicates(&games.value), [true, false, false]);
/// ```
pub fn find_duplicates(games: &[Game]) -> Vec<bool> {
    let mut finder = DuplicateFinder::default();
    games.iter().for_each(|game| finder.push(Fingerprint::new(game)));
    let Ok(is_duplicate) = finder.finish(|index| Ok::<_, Infallible>(&games[index]));
    is_duplicate
}

/// Finds the duplicates among up to 2^32 games, in under 80 bytes of memory for each. While it
/// compares games that share a main line, it also holds their tags and a hash of each annotation.
///
/// Two games are copies if all of these hold. A tag that is missing or `?` differs from nothing.
/// - They have the same start, and one main line is the other or (from 20 plies on) a prefix of it.
/// - Their players, date, round and result do not contradict, and no URL, id or time differs.
/// - Both name White or both name Black. If neither names a player, their moves are equal and no tag
///   differs.
/// - If `Event` or `Site` differ, their moves are equal, and either their full dates are too or
///   there are 40 plies or more.
///
/// The longest copy is kept, then the one with most annotations, then the one with the most complete
/// players, date, round and result, then the first. A copy is a duplicate unless it has a comment, a
/// glyph, a variation or outside text that the kept one lacks, or a tag that cannot be added to it.
/// A game that has errors or no moves, or is of another variant, is nobody's copy. A game with less
/// than [`Detail::Full`] is parsed again.
///
/// Hashes only select candidates: each duplicate is confirmed by comparing the two games. The
/// candidates that share the rarest values with a kept game come first, and its search among those
/// with one main line stops once 256 have differed from it.
///
/// ```
/// use stamma::pgn::{DuplicateFinder, Fingerprint, Game};
///
/// let storage = ["1. e4 e5 *", "1. e4 {Best.} e5 1-0", "1. d4 *"];
/// let mut finder = DuplicateFinder::default();
/// for text in storage {
///     finder.push(Fingerprint::new(&text.parse()?));
/// }
/// assert_eq!(finder.finish(|index| storage[index].parse::<Game>())?, [true, false, false]);
/// # Ok::<(), stamma::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct DuplicateFinder {
    entries: Vec<Entry>,
    game_count: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Entry {
    fingerprint: Fingerprint,
    game_index: u32,
}

impl DuplicateFinder {
    /// Adds the next game. Games are indexed from 0 in the order of these calls.
    pub fn push(&mut self, fingerprint: Fingerprint) {
        if let Ok(game_index) = self.game_count.try_into()
            && fingerprint.ply_count > 0
        {
            self.entries.push(Entry { fingerprint, game_index });
        }
        self.game_count += 1;
    }

    /// Returns, for each game, whether it is a duplicate. `load_game` must return the game that has
    /// the given index; it is called only for games that share their opening with another.
    ///
    /// # Errors
    /// The first error that `load_game` returns.
    pub fn finish<G: Borrow<Game>, E>(
        self,
        load_game: impl FnMut(usize) -> Result<G, E>,
    ) -> Result<Vec<bool>, E> {
        self.finish_merging(load_game, |_, _| Ok(()))
    }

    /// Does what [`finish`](Self::finish) does, and also passes to `replace_source` the index and the
    /// new [source](Game::source) of each kept game whose duplicates have tags that it lacks.
    ///
    /// The tags are added in the game's encoding, and replace placeholders such as `?` and `*`. No
    /// other byte changes. `PlyCount` is not added, nor is any tag that describes the moves of a
    /// shorter copy.
    ///
    /// # Errors
    /// The first error that `load_game` or `replace_source` returns.
    ///
    /// ```
    /// use stamma::pgn::{DuplicateFinder, Fingerprint, Game};
    ///
    /// let storage = [r#"[White "Orlen"] 1. e4 *"#, r#"[White "Orlen"] [ECO "B00"] 1. e2e4 *"#];
    /// let (mut finder, mut merged) = (DuplicateFinder::default(), Vec::new());
    /// for text in storage {
    ///     finder.push(Fingerprint::new(&text.parse()?));
    /// }
    /// let is_duplicate = finder.finish_merging(
    ///     |index| storage[index].parse::<Game>(),
    ///     |index, source| Ok(merged.push((index, source))),
    /// )?;
    /// assert_eq!(is_duplicate, [false, true]);
    /// assert_eq!(merged, [(0, br#"[White "Orlen"] [ECO "B00"] 1. e4 *"#.to_vec())]);
    /// # Ok::<(), stamma::Error>(())
    /// ```
    pub fn finish_merging<G: Borrow<Game>, E>(
        mut self,
        mut load_game: impl FnMut(usize) -> Result<G, E>,
        mut replace_source: impl FnMut(usize, Vec<u8>) -> Result<(), E>,
    ) -> Result<Vec<bool>, E> {
        let mut is_duplicate = vec![false; self.game_count];
        self.entries.sort_unstable();
        let groups =
            self.entries.chunk_by(|a, b| a.fingerprint.opening_hash == b.fingerprint.opening_hash);
        for entries in groups.filter(|entries| entries.len() > 1) {
            let mut group = Group {
                entries,
                remaining: RemainingIndices::new(entries.len()),
                search_id: 0,
                is_duplicate: &mut is_duplicate,
                load_game: &mut load_game,
            };
            let mut line_indexes = HashMap::new();
            for kept_index in sort_by_preference(entries).into_iter().map(|index| index as usize) {
                if group.remaining.remove(kept_index)
                    && !group.remaining.is_empty()
                    && let Some(source) = group.drop_copies(kept_index, &mut line_indexes)?
                {
                    replace_source(entries[kept_index].game_index as usize, source)?;
                }
            }
        }
        Ok(is_duplicate)
    }
}

fn borrow_full_game(game: &impl Borrow<Game>) -> &Game {
    game.borrow().ensure_detail(Detail::Full)
}

/// Returns the indices of `entries`, with the best copy first.
fn sort_by_preference(entries: &[Entry]) -> Vec<u32> {
    let mut indices: Vec<u32> = (0..entries.len() as u32).collect();
    indices.sort_unstable_by_key(|&index| {
        let Entry { fingerprint, game_index } = entries[index as usize];
        let Fingerprint { ply_count, annotation_count, specificity, .. } = fingerprint;
        (Reverse((ply_count, annotation_count, specificity)), game_index)
    });
    indices
}

/// The search among the games that share an opening hash.
struct Group<'a, G, E> {
    /// In ascending order.
    entries: &'a [Entry],
    /// The indices of the entries that are neither kept nor dropped yet.
    remaining: RemainingIndices,
    /// The number of searches so far, by which each compares a candidate only once.
    search_id: u64,
    is_duplicate: &'a mut [bool],
    load_game: &'a mut dyn FnMut(usize) -> Result<G, E>,
}

impl<G: Borrow<Game>, E> Group<'_, G, E> {
    /// Drops the copies of the entry at `kept_index`, and returns its source if they changed it.
    /// `line_indexes` caches the index of each main line by its first entry index.
    fn drop_copies(
        &mut self,
        kept_index: usize,
        line_indexes: &mut HashMap<usize, LineIndex>,
    ) -> Result<Option<Vec<u8>>, E> {
        let game = self.load_entry(kept_index)?;
        let game = borrow_full_game(&game);
        self.drop_identical_copies(kept_index, game)?;

        let skipped_count = game.moves().len().clamp(1, MIN_PREFIX_PLIES) - 1;
        let line_ranges: Vec<_> = (compute_line_hashes(game).skip(skipped_count))
            .map(|line_hash| self.find_line_range(line_hash))
            .filter(|range| !range.is_empty())
            .collect();
        if !line_ranges.iter().any(|range| self.has_remaining_entry(range)) {
            return Ok(None);
        }
        let mut kept = KeptGame::new(game);
        // A name or a date from one copy can be the evidence for another. There are three to gain.
        loop {
            let evidence = kept.summary.identity.summarize_evidence();
            let keys = kept.summary.compute_keys();
            self.search_id += 1;
            // A longer copy is the better match, so its tags are merged first.
            for range in line_ranges.iter().rev() {
                if self.has_remaining_entry(range) {
                    let index = match line_indexes.entry(range.start) {
                        hash_map::Entry::Occupied(entry) => entry.into_mut(),
                        hash_map::Entry::Vacant(entry) => {
                            entry.insert(self.build_index(range.clone())?)
                        }
                    };
                    self.search_line(&mut kept, &keys, index)?;
                }
            }
            if kept.summary.identity.summarize_evidence() == evidence {
                return Ok(kept.into_merged_source());
            }
        }
    }

    /// Drops the copies of `kept`, which has `keys`, among the candidates of `index`.
    fn search_line(
        &mut self,
        kept: &mut KeptGame<'_>,
        keys: &Keys,
        index: &mut LineIndex,
    ) -> Result<(), E> {
        let mut mismatch_count = 0;
        for mut range in index.find_posting_ranges(keys) {
            while mismatch_count < MAX_MISMATCHES
                && let Some(candidate) = index.take_candidate(&mut range, &self.remaining)
            {
                if std::mem::replace(&mut candidate.last_search_id, self.search_id)
                    == self.search_id
                {
                    continue;
                }
                let ply_count = self.entries[candidate.entry_index].fingerprint.ply_count;
                if kept.failed_load_count.max(candidate.failed_load_count) < MAX_FAILED_LOADS
                    && kept.may_cover(&candidate.summary, ply_count as usize)
                {
                    let copy = self.load_entry(candidate.entry_index)?;
                    if kept.absorb_copy(borrow_full_game(&copy), &candidate.summary) {
                        self.drop_entry(candidate.entry_index);
                        self.drop_identical_copies(candidate.entry_index, borrow_full_game(&copy))?;
                        continue;
                    }
                    kept.failed_load_count += 1;
                    candidate.failed_load_count += 1;
                }
                mismatch_count += 1;
            }
        }
        Ok(())
    }

    fn has_remaining_entry(&mut self, range: &Range<usize>) -> bool {
        self.remaining.find_next(range.start) < range.end
    }

    /// Drops the entries with the same source as `game`, which directly follow its `entry_index`.
    fn drop_identical_copies(&mut self, entry_index: usize, game: &Game) -> Result<(), E> {
        for index in entry_index + 1..self.entries.len() {
            if !self.repeats_previous(index)
                || !is_identical(game, borrow_full_game(&self.load_entry(index)?))
            {
                break;
            }
            self.drop_entry(index);
        }
        Ok(())
    }

    /// Indexes the remaining entries in `range`. The first of several identical games stands for all.
    fn build_index(&mut self, range: Range<usize>) -> Result<LineIndex, E> {
        let mut summaries = Vec::new();
        for index in range {
            if self.remaining.contains(index) && !self.repeats_previous(index) {
                summaries.push((index, Summary::new(borrow_full_game(&self.load_entry(index)?))));
            }
        }
        Ok(LineIndex::new(summaries))
    }

    fn repeats_previous(&self, index: usize) -> bool {
        index > 0 && self.entries[index - 1].fingerprint == self.entries[index].fingerprint
    }

    fn find_line_range(&self, line_hash: u32) -> Range<usize> {
        let start = self.entries.partition_point(|entry| entry.fingerprint.line_hash < line_hash);
        start..self.entries.partition_point(|entry| entry.fingerprint.line_hash <= line_hash)
    }

    fn load_entry(&mut self, index: usize) -> Result<G, E> {
        (self.load_game)(self.entries[index].game_index as usize)
    }

    fn drop_entry(&mut self, index: usize) {
        self.remaining.remove(index);
        self.is_duplicate[self.entries[index].game_index as usize] = true;
    }
}
