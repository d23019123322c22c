//! The results and ratings of a set of games.

use std::ops::AddAssign;

use crate::chess::{Color, Outcome};
use crate::pgn::{Game, Rating};

/// The results and ratings of a set of games.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counts {
    /// The number of games, including those without a result.
    pub game_count: u64,
    /// The number of games that White won.
    pub white_win_count: u64,
    /// The number of drawn games.
    pub draw_count: u64,
    /// The number of games that Black won.
    pub black_win_count: u64,
    /// The number of games that the [player](super::Explorer::player) won, or White if none is set.
    pub win_count: u64,
    rating_sum: u64,
    rating_count: u64,
}

impl Counts {
    pub(super) fn from_game(game: &Game, player_color: Option<Color>) -> Self {
        let outcome = game.result().outcome();
        let count_wins = |color| u64::from(outcome == Outcome::Win(color));
        let mut counts = Self {
            game_count: 1,
            white_win_count: count_wins(Color::White),
            draw_count: u64::from(outcome == Outcome::Draw),
            black_win_count: count_wins(Color::Black),
            win_count: count_wins(player_color.unwrap_or(Color::White)),
            ..Self::default()
        };
        for (tag_name, color) in [("WhiteElo", Color::White), ("BlackElo", Color::Black)] {
            // A rating of 0 stands for an unrated player.
            if player_color != Some(color)
                && let Some(Rating { value: value @ 1.., .. }) =
                    game.tag(tag_name).and_then(|text| Rating::parse(&text))
            {
                counts.rating_sum += u64::from(value);
                counts.rating_count += 1;
            }
        }
        counts
    }

    /// Returns the number of games that the player lost, or White if no player is set.
    pub fn loss_count(&self) -> u64 {
        (self.white_win_count + self.black_win_count).saturating_sub(self.win_count)
    }

    /// Returns the points per game of the player, or of White, from 0 to 1. Games without a result
    /// do not count.
    pub fn score(&self) -> Option<f64> {
        let result_count = self.white_win_count + self.draw_count + self.black_win_count;
        let points = self.win_count as f64 + self.draw_count as f64 / 2.0;
        (result_count > 0).then(|| points / result_count as f64)
    }

    /// Returns the rounded mean of the known ratings of both sides, or of the player's opponents.
    pub fn mean_rating(&self) -> Option<u64> {
        (self.rating_sum + self.rating_count / 2).checked_div(self.rating_count)
    }
}

impl AddAssign for Counts {
    fn add_assign(&mut self, other: Self) {
        self.game_count += other.game_count;
        self.white_win_count += other.white_win_count;
        self.draw_count += other.draw_count;
        self.black_win_count += other.black_win_count;
        self.win_count += other.win_count;
        self.rating_sum += other.rating_sum;
        self.rating_count += other.rating_count;
    }
}
