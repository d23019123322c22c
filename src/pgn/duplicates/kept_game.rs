//! The test of whether one game makes another redundant.

use super::content::{Content, compute_main_line_hashes, count_annotations};
use super::identity::MIN_PREFIX_PLIES;
use super::index::Summary;
use super::merge::TagMerger;
use crate::pgn::game::Game;

/// A game that is kept, with what its dropped copies have added to it.
pub struct KeptGame<'a> {
    game: &'a Game,
    pub summary: Summary,
    /// The number of candidates that were loaded for it and then not dropped.
    pub failed_load_count: usize,
    /// These two are built for the first copy that has annotations.
    main_line_hashes: Option<Vec<u64>>,
    content: Option<Content>,
    merger: Option<TagMerger<'a>>,
}

impl<'a> KeptGame<'a> {
    pub fn new(game: &'a Game) -> Self {
        let summary = Summary::new(game);
        Self {
            game,
            summary,
            failed_load_count: 0,
            main_line_hashes: None,
            content: None,
            merger: None,
        }
    }

    /// Returns whether a game with the summary `copy`, whose main line is the first `ply_count` plies
    /// of this one, has the same identity and seems to have no annotation of its own.
    pub fn may_cover(&mut self, copy: &Summary, ply_count: usize) -> bool {
        let equal_ply_count = (ply_count == self.game.moves().len()).then_some(ply_count);
        self.summary.identity.matches_copy(&copy.identity, equal_ply_count)
            && copy.annotation_hashes.iter().all(|hash| {
                self.summary.annotation_hashes.binary_search(hash).is_ok()
                    || self
                        .main_line_hashes
                        .get_or_insert_with(|| compute_main_line_hashes(self.game))
                        .binary_search(hash)
                        .is_ok()
            })
    }

    /// Takes the tags of `copy`, whose `summary` has passed [`Self::may_cover`]. Returns `false`, and
    /// changes nothing, if dropping `copy` would lose a move, an annotation or a tag.
    pub fn absorb_copy(&mut self, copy: &Game, summary: &Summary) -> bool {
        let game = self.game;
        let is_absorbed = starts_with_game(game, copy)
            && (count_annotations(copy) == 0
                || self.content.get_or_insert_with(|| Content::new(game)).includes_game(copy))
            && self.merger.get_or_insert_with(|| TagMerger::new(game)).merge_tags(copy);
        if is_absorbed {
            self.summary.identity.merge(&summary.identity);
        }
        is_absorbed
    }

    /// Returns the source with the tags of the copies, or `None` if they added nothing.
    pub fn into_merged_source(self) -> Option<Vec<u8>> {
        self.merger?.into_source()
    }
}

/// Returns whether `copy` is `game`, byte for byte.
pub fn is_identical(game: &Game, copy: &Game) -> bool {
    game.source() == copy.source() && starts_with_game(game, copy)
}

/// Returns whether the main line of `copy` is that of `game`, or a prefix that is long enough.
fn starts_with_game(game: &Game, copy: &Game) -> bool {
    let has_same_start = (game.start().zip(copy.start()))
        .is_some_and(|(a, b)| a.is_repetition_of(&b) && a.is_chess960() == b.is_chess960());
    has_same_start
        && copy.has_complete_tree
        && game.moves().starts_with(copy.moves())
        && copy.moves().len() >= game.moves().len().min(MIN_PREFIX_PLIES)
}
