//! The walk of a [`Matcher`] over the positions of a parsed game or record.

use super::board_test::Step;
use super::matcher::Matcher;
use crate::chess::{Move, Position};
use crate::options::Detail;
use crate::pgn::{Game, Ply, Variation};

impl Matcher {
    /// Returns whether the main line of `game` matches.
    pub fn matches_game(&mut self, game: &Game) -> bool {
        self.begin_game(&|test| test.matches_tags(game));
        if let Some(answer) = self.answer() {
            return answer;
        }
        let game = game.ensure_detail(Detail::MainLine);
        let Some(mut position) = game.start() else { return self.matches_without_position(game) };
        game.end().inspect(|end| self.test_end(end));
        self.visit_position(&position, None, &[]);
        for &mv in game.moves() {
            if let Some(answer) = self.answer() {
                return answer;
            }
            self.play_move(&mut position, mv);
        }
        self.end_line(&position, &[]);
        self.end_game()
    }

    #[inline]
    fn play_move(&mut self, position: &mut Position, mv: Move) {
        self.visit_move(position, mv);
        position.make_move(mv);
        self.visit_position(position, Some(mv), &[]);
    }

    /// Finishes a game that is a diagram, is of another variant, or has an invalid `FEN` tag.
    fn matches_without_position(&mut self, game: &Game) -> bool {
        if let Some(board) = &game.board() {
            self.visit_step(&Step { board, position: None, mv: None, occurrence_count: 0 }, &[]);
        }
        game.variant().is_none() && self.end_game()
    }

    /// Returns whether a line of FEN or EPD matches, as a game with no moves would. Its tags are
    /// those that `get_tag` returns.
    #[cfg(feature = "compression")]
    pub fn matches_position(
        &mut self,
        position: &Position,
        get_tag: &dyn Fn(&str) -> Option<String>,
    ) -> bool {
        self.begin_game(&|test| test.matches_operations(get_tag));
        self.visit_position(position, None, &[]);
        self.end_line(position, &[]);
        self.end_game()
    }

    /// Returns whether `game` matches, in its variations too if `has_variations`. The mark of a ply
    /// is the end of its span.
    pub fn matches_lines(&mut self, game: &Game, has_variations: bool) -> bool {
        self.begin_game(&|test| test.matches_tags(game));
        let Some(start) = game.start() else {
            return self.answer().unwrap_or_else(|| self.matches_without_position(game));
        };
        self.visit_position(&start, None, &[]);
        self.end_line(&start, &[]);
        // Each line that remains, with the state before it. The last to branch off is taken first, so
        // `marks` still starts with the plies before it.
        let mut pending: Vec<(Variation<'_>, _)> = vec![(game.main_line(), self.line.clone())];
        let mut marks = Vec::new();
        while let Some((variation, line)) = pending.pop() {
            marks.truncate(line.ply_count);
            self.line = line;
            let mut last_ply: Option<Ply<'_>> = None;
            for ply in variation.plies() {
                if has_variations {
                    pending
                        .extend(ply.variations().map(|variation| (variation, self.line.clone())));
                }
                marks.push(ply.span().map_or(0, |span| span.end));
                self.visit_move(&ply.before(), ply.played());
                self.visit_position(&ply.after(), Some(ply.played()), &marks);
                last_ply = Some(ply);
            }
            last_ply.inspect(|ply| self.end_line(&ply.after(), &marks));
        }
        self.end_game()
    }
}

#[cfg(feature = "compression")]
impl crate::pgn::MoveTest for Matcher {
    fn begin(&mut self, game: &Game, start: &Position) -> Option<bool> {
        self.begin_game(&|test| test.matches_tags(game));
        self.visit_position(start, None, &[]);
        self.answer()
    }

    fn play(&mut self, position: &mut Position, mv: Move) -> Option<bool> {
        self.play_move(position, mv);
        self.answer()
    }

    fn finish(&mut self, end: &Position) -> bool {
        self.end_line(end, &[]);
        self.end_game()
    }
}
