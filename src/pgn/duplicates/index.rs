//! An inverted index of the games that share a main line, by their tags and annotations.

use std::ops::Range;

use super::content::compute_annotation_hashes;
use super::identity::Identity;
use super::remaining_indices::RemainingIndices;
use crate::pgn::game::Game;

/// The number of annotations of one game that yield an index key.
const MAX_ANNOTATION_KEYS: usize = 16;

/// What is needed to rule out a copy without loading it again.
pub struct Summary {
    pub identity: Identity,
    /// In ascending order.
    pub annotation_hashes: Vec<u64>,
}

impl Summary {
    pub fn new(game: &Game) -> Self {
        Self { identity: Identity::new(game), annotation_hashes: compute_annotation_hashes(game) }
    }

    pub fn compute_keys(&self) -> Keys {
        let mut optional = self.identity.compute_optional_keys();
        optional.extend(self.annotation_hashes.iter().take(MAX_ANNOTATION_KEYS));
        Keys { required: self.identity.compute_required_keys(), optional }
    }
}

/// The hashes under which a game is indexed, and by which its copies are looked up.
pub struct Keys {
    /// Every copy has one of these.
    required: Vec<u64>,
    /// These select fewer candidates, but a copy may have none of them.
    optional: Vec<u64>,
}

/// A game that may be a copy.
pub struct Candidate {
    /// The index of its entry in its group.
    pub entry_index: usize,
    pub summary: Summary,
    /// The last search that compared it, or 0.
    pub last_search_id: u64,
    /// The number of times that it was loaded and then not dropped.
    pub failed_load_count: usize,
}

/// The candidates that have one main line.
pub struct LineIndex {
    candidates: Vec<Candidate>,
    /// Each key with the index of a candidate that has it, in ascending order.
    postings: Vec<(u64, u32)>,
    remaining_postings: RemainingIndices,
}

impl LineIndex {
    /// Indexes `summaries`, each of which has its entry index.
    pub fn new(summaries: Vec<(usize, Summary)>) -> Self {
        let (mut candidates, mut postings) = (Vec::with_capacity(summaries.len()), Vec::new());
        for (index, (entry_index, summary)) in (0..).zip(summaries) {
            let Keys { required, optional } = summary.compute_keys();
            postings.extend(required.into_iter().chain(optional).map(|key| (key, index)));
            candidates.push(Candidate {
                entry_index,
                summary,
                last_search_id: 0,
                failed_load_count: 0,
            });
        }
        postings.sort_unstable();
        Self { candidates, remaining_postings: RemainingIndices::new(postings.len()), postings }
    }

    /// Returns the ranges of postings that hold every copy of the game with `keys`, shortest first,
    /// so that a search that is cut short has tried the candidates with the rarest shared values.
    pub fn find_posting_ranges(&self, keys: &Keys) -> Vec<Range<usize>> {
        let find_range = |&key: &u64| {
            self.postings.partition_point(|posting| posting.0 < key)
                ..self.postings.partition_point(|posting| posting.0 <= key)
        };
        let mut ranges: Vec<_> = keys.required.iter().map(find_range).collect();
        let max_length = ranges.iter().map(Range::len).max().unwrap_or_default();
        ranges
            .extend(keys.optional.iter().map(find_range).filter(|range| range.len() < max_length));
        ranges.retain(|range| !range.is_empty());
        ranges.sort_by_key(Range::len);
        ranges
    }

    /// Advances `range` past its first candidate that is in `remaining_entries`, and returns that.
    pub fn take_candidate(
        &mut self,
        range: &mut Range<usize>,
        remaining_entries: &RemainingIndices,
    ) -> Option<&mut Candidate> {
        loop {
            range.start = self.remaining_postings.find_next(range.start);
            let posting_index = range.next()?;
            let candidate_index = self.postings[posting_index].1 as usize;
            if remaining_entries.contains(self.candidates[candidate_index].entry_index) {
                return Some(&mut self.candidates[candidate_index]);
            }
            self.remaining_postings.remove(posting_index);
        }
    }
}
