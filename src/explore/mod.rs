//! The moves that games play in a position, with their results.
//!
//! An [`Explorer`] says what to count, [`Pipeline::explore`] counts each chunk on the parser threads,
//! and [`Statistics::merge`] adds the chunks up. A game may reach the position by any move order.
//! It counts once for a position, with the move that it played the first time. Positions are
//! compared by [`Position::is_repetition_of`].
//!
//! ```
//! use stamma::Position;
//! use stamma::explore::{Explorer, Statistics};
//! use stamma::pipeline::{Event, Pipeline};
//!
//! let explorer = Explorer::new(Position::START);
//! let mut statistics = Statistics::default();
//! for event in Pipeline::open(["examples/club.pgn"]).explore(&explorer) {
//!     match event {
//!         Event::Begin(_) => {}
//!         Event::Chunk(chunk) => statistics.merge(chunk.output)?,
//!         Event::End(_, result) => result?,
//!     }
//! }
//! let (mv, counts) = statistics.list_moves(&Position::START)[0];
//! assert_eq!((mv.to_string().as_str(), counts.white_win_count), ("e2e4", 1));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod counts;
mod statistics;
mod write;

use std::sync::Arc;

pub use self::counts::Counts;
pub use self::statistics::{PositionLimitError, Statistics};
pub use self::write::TreeWriter;
use crate::chess::{Color, Move, Position};
use crate::options::Detail;
use crate::pgn::{Game, Openings, is_unknown_value};
use crate::pipeline::{Events, Pipeline};
use crate::query::get_tag_value;

/// The position to explore, and what to count from it.
#[derive(Clone, Debug)]
#[must_use]
pub struct Explorer {
    root: Position,
    depth: usize,
    /// In lower case.
    player: Option<String>,
    tag_name: Option<String>,
    openings: Option<Arc<Openings>>,
}

impl Explorer {
    /// Creates an explorer that counts the moves played in `root`.
    pub fn new(root: Position) -> Self {
        Self { root, depth: 1, player: None, tag_name: None, openings: None }
    }

    /// Sets the number of plies of each game that are counted, from where it first reaches the root.
    pub fn depth(self, depth: usize) -> Self {
        Self { depth, ..self }
    }

    /// Counts only the games whose `White` or `Black` tag is `name`, in any letter case, and scores
    /// them for that side.
    pub fn player(self, name: &str) -> Self {
        Self { player: Some(name.trim().to_lowercase()), ..self }
    }

    /// Also counts the games by their value of the tag `tag_name`, for [`Statistics::list_groups`].
    pub fn group_by(self, tag_name: &str) -> Self {
        Self { tag_name: Some(tag_name.into()), ..self }
    }

    /// Sets the names that a [`TreeWriter`] adds. They also give a game the `ECO` or `Opening` tag
    /// that it lacks, for [`group_by`](Self::group_by).
    pub fn openings(self, openings: Arc<Openings>) -> Self {
        Self { openings: Some(openings), ..self }
    }

    /// Adds the main line of `game` to `statistics`, unless the game has errors, is a variant with
    /// other rules, lacks the player or never reaches the root.
    fn count_game(&self, game: &Game, statistics: &mut Statistics) {
        let player_color = self.player.as_deref().map(|name| find_player_color(game, name));
        if game.has_errors() || player_color == Some(None) {
            return;
        }
        let Some((root, moves)) = self.find_root(game) else { return };
        let counts = Counts::from_game(game, player_color.flatten());
        statistics.add_line(root, moves, self.depth, counts);
        if let Some(tag_name) = &self.tag_name {
            self.count_group(game, tag_name, counts, statistics);
        }
    }

    fn count_group(
        &self,
        game: &Game,
        tag_name: &str,
        counts: Counts,
        statistics: &mut Statistics,
    ) {
        let [is_eco, is_name] = ["ECO", "Opening"].map(|name| name.eq_ignore_ascii_case(tag_name));
        let openings = self.openings.as_deref().filter(|_| is_eco || is_name);
        let opening = openings.and_then(|openings| openings.find_for_game(game));
        let default_value = opening.map(|found| if is_eco { found.eco() } else { found.name() });
        let tag_value = get_tag_value(game, tag_name);
        let mut values = tag_value.as_deref().into_iter().chain(default_value).map(str::trim);
        let value = values.find(|value| !is_unknown_value(value));
        statistics.add_group(value.map(String::from), counts);
        if let Some(opening) = opening.filter(|opening| is_eco && value == Some(opening.eco())) {
            statistics.add_eco_name(opening.eco().into(), opening.name().into(), 1);
        }
    }

    /// Returns the first occurrence of the root in `game`, and the moves after it.
    fn find_root<'a>(&self, game: &'a Game) -> Option<(Position, &'a [Move])> {
        let count_pieces = |position: &Position| position.board.occupied().0.count_ones();
        let (mut position, mut moves) = (game.start()?, game.moves().iter());
        while !position.is_repetition_of(&self.root) {
            if count_pieces(&position) < count_pieces(&self.root) {
                return None;
            }
            position.make_move(*moves.next()?);
        }
        Some((position, moves.as_slice()))
    }
}

fn find_player_color(game: &Game, lowercase_name: &str) -> Option<Color> {
    let has_name = |tag_name| {
        game.tag(tag_name).is_some_and(|value| value.trim().to_lowercase() == lowercase_name)
    };
    [("White", Color::White), ("Black", Color::Black)]
        .into_iter()
        .find_map(|(tag_name, color)| has_name(tag_name).then_some(color))
}

impl Pipeline {
    /// Yields the [`Statistics`] of the selected games of each chunk. Games with errors, and
    /// variants with other rules, are only in the chunk's report.
    pub fn explore(&self, explorer: &Explorer) -> Events<Statistics> {
        let explorer = explorer.clone();
        // Variations are replayed too, so that a game is left out exactly if `check` finds an error.
        self.with_detail(Detail::Checked).fold(move |statistics, record| {
            if let Some(game) = record.game() {
                explorer.count_game(game, statistics);
            }
        })
    }
}
