//! The search for duplicates among fingerprints.

use std::borrow::Borrow;
use std::cmp::Reverse;
use std::convert::Infallible;
use std::ops::Range;

use super::coverage::{KeptGame, MIN_PREFIX_PLIES};
use super::fingerprint::{Fingerprint, compute_line_hashes};
use super::identity::{KEY_COUNT, UNKNOWN_KEY};
use super::undecided::Undecided;
use crate::pgn::game::Game;

/// The number of candidates that may turn out to differ from a kept game before its search stops.
/// It keeps the time linear when thousands of games differ only in their comments.
const MAX_FAILED_COMPARISONS: usize = 32;

/// Returns, for each of `games`, whether it is a duplicate that can be dropped. [`DuplicateFinder`]
/// has the rules, and works on games that do not fit in memory.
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

/// Finds the duplicates among up to 2^32 games, in under 80 bytes of memory for each.
///
/// Two games are copies if they have the same start, one main line is the other or (from 20 plies
/// on) a prefix of it, and their players, date, round and result do not contradict each other. The
/// longest copy is kept, then the one with most annotations, then the one with the most complete
/// tags, then the first. A copy is a duplicate unless it has a comment, a variation or text outside
/// the game that the kept one lacks. A game that has errors or no moves, or was parsed with less
/// than [`Detail::Full`](crate::Detail::Full), is nobody's copy.
///
/// Hashes only select candidates: each duplicate is confirmed by comparing the two games. Once 32
/// candidates have differed from a kept game, only its byte-identical copies are still found.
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
        mut self,
        mut load_game: impl FnMut(usize) -> Result<G, E>,
    ) -> Result<Vec<bool>, E> {
        let mut is_duplicate = vec![false; self.game_count];
        self.entries.sort_unstable();
        let groups =
            self.entries.chunk_by(|a, b| a.fingerprint.opening_hash == b.fingerprint.opening_hash);
        for entries in groups.filter(|entries| entries.len() > 1) {
            let mut group = Group::new(entries);
            for kept_index in sort_by_preference(entries) {
                let kept_index = kept_index as usize;
                if group.undecided.remove(kept_index) && !group.undecided.is_empty() {
                    let kept_game = load_game(entries[kept_index].game_index as usize)?;
                    group.drop_copies(
                        kept_index,
                        kept_game.borrow(),
                        &mut |kept, game_index| {
                            is_duplicate[game_index] =
                                kept.covers_copy(load_game(game_index)?.borrow());
                            Ok(is_duplicate[game_index])
                        },
                    )?;
                }
            }
        }
        Ok(is_duplicate)
    }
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

/// Loads the game with the given index, and returns whether the kept game covers it.
type Comparison<'a, E> = &'a mut dyn FnMut(&mut KeptGame<'_>, usize) -> Result<bool, E>;

/// The sorted entries of the games that share an opening hash.
struct Group<'a> {
    entries: &'a [Entry],
    undecided: Undecided,
}

impl<'a> Group<'a> {
    fn new(entries: &'a [Entry]) -> Self {
        Self { entries, undecided: Undecided::new(entries.len()) }
    }

    /// Removes from `undecided` the copies of `kept_game`, whose entry is at `kept_index`.
    fn drop_copies<E>(
        &mut self,
        kept_index: usize,
        kept_game: &Game,
        compare: Comparison<'_, E>,
    ) -> Result<(), E> {
        let entries = self.entries;
        let fingerprint = entries[kept_index].fingerprint;
        let mut kept = KeptGame::new(kept_game);
        // Entries with the same source follow the kept one, and come before any that may differ.
        let same_source_range = find_equal_range(entries, 0..entries.len(), fingerprint, |f| *f);
        let line_hashes = compute_line_hashes(kept_game)
            .skip(kept_game.moves().len().clamp(1, MIN_PREFIX_PLIES) - 1);
        let line_ranges = line_hashes
            .map(|hash| find_equal_range(entries, 0..entries.len(), hash, |f| f.line_hash))
            .filter(|range| !range.is_empty());
        let candidate_ranges =
            line_ranges.flat_map(|range| find_compatible_ranges(entries, range, fingerprint.keys));

        let mut failure_count = 0;
        for mut range in std::iter::once(same_source_range).chain(candidate_ranges) {
            while let index = self.undecided.find_next(range.start)
                && index < range.end
            {
                range.start = index + 1;
                if compare(&mut kept, entries[index].game_index as usize)? {
                    self.undecided.remove(index);
                } else {
                    failure_count += 1;
                    if failure_count == MAX_FAILED_COMPARISONS {
                        return Ok(());
                    }
                }
            }
        }
        Ok(())
    }
}

/// Returns the part of `range` in which `field` is `value`. The range must be sorted by `field`.
fn find_equal_range<T: Ord>(
    entries: &[Entry],
    range: Range<usize>,
    value: T,
    field: impl Fn(&Fingerprint) -> T,
) -> Range<usize> {
    let entries_in_range = &entries[range.clone()];
    let start = entries_in_range.partition_point(|entry| field(&entry.fingerprint) < value);
    let length =
        entries_in_range[start..].partition_point(|entry| field(&entry.fingerprint) == value);
    range.start + start..range.start + start + length
}

/// Returns the parts of `range` in which each key equals that of `keys` or one of the two is
/// unknown. The range must be sorted by its keys, which makes it a trie.
fn find_compatible_ranges(
    entries: &[Entry],
    range: Range<usize>,
    keys: [u16; KEY_COUNT],
) -> impl Iterator<Item = Range<usize>> {
    let mut stack = vec![(range, 0)];
    std::iter::from_fn(move || {
        loop {
            let (range, level) = stack.pop()?;
            let find_branch =
                |key| find_equal_range(entries, range.clone(), key, |f| f.keys[level]);
            match keys.get(level) {
                _ if range.is_empty() => {}
                None => return Some(range),
                Some(&UNKNOWN_KEY) => {
                    let branch = find_branch(entries[range.start].fingerprint.keys[level]);
                    stack.extend([(branch.end..range.end, level), (branch, level + 1)]);
                }
                Some(&key) => {
                    stack.extend([UNKNOWN_KEY, key].map(|key| (find_branch(key), level + 1)))
                }
            }
        }
    })
}
