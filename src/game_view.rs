//! Builds a `BoardView` from the tags and annotations of a game.

use crate::chess::Color;
use crate::draw::BoardView;
use crate::pgn::{Game, Ply};

impl Game {
    /// Returns the side that the `Orientation` tag puts at the bottom of a diagram. It is White
    /// unless the tag is `black`, in any case.
    pub fn orientation(&self) -> Color {
        let is_black =
            self.tag("Orientation").is_some_and(|value| value.trim().eq_ignore_ascii_case("black"));
        if is_black { Color::Black } else { Color::White }
    }

    /// Returns a view of the board before the first move, with the arrows and circles of the
    /// comments that precede it. It is `None` if the game has no [`board`](Self::board).
    pub fn view_start(&self) -> Option<BoardView> {
        let view = self.start().map(BoardView::from).or(self.board().map(BoardView::new))?;
        let main_line = self.main_line();
        Some(
            view.orientation(self.orientation())
                .arrows(main_line.arrows())
                .circles(main_line.circles()),
        )
    }

    /// Returns a view of the board after `ply`, which may be in a variation. It marks the move, and
    /// has the arrows and circles of the move's comments.
    ///
    /// ```
    /// let game: stamma::pgn::Game = r#"[Orientation "black"] 1. e4 (1. d4 {[%cal Rd7d5]}) *"#.parse()?;
    /// let variation = game.plies().next().unwrap().variations().next().unwrap();
    /// let view = game.view_after(&variation.plies().next().unwrap());
    /// assert!(view.to_text().starts_with("1  R  N  B  K  Q  B  N  R"));
    /// assert!(view.to_svg().contains("red arrow from d7 to d5"));
    /// # Ok::<(), stamma::Error>(())
    /// ```
    pub fn view_after(&self, ply: &Ply<'_>) -> BoardView {
        let mv = ply.played();
        BoardView::from(ply.after())
            .orientation(self.orientation())
            .marks([mv.from(), mv.to()].into_iter().filter(|_| !mv.is_null()))
            .arrows(ply.arrows())
            .circles(ply.circles())
    }
}
