//! The contents of a diagram, independent of its output format.

use super::shape::{Arrow, Circle};
use crate::chess::{Bitboard, Board, Color, File, Position, Rank, Square};

/// A board with its orientation and annotations, to render as text or SVG.
///
/// ```
/// use stamma::draw::{Arrow, BoardView, ShapeColor};
/// use stamma::{Color, Position, Square};
///
/// let view = BoardView::from(Position::START)
///     .orientation(Color::Black)
///     .arrows([Arrow { from: Square::E2, to: Square::E4, color: ShapeColor::Green }]);
/// assert!(view.to_text().ends_with("   h  g  f  e  d  c  b  a\nWhite to move"));
/// assert!(view.to_svg().contains("green arrow from e2 to e4"));
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub struct BoardView {
    pub(super) board: Board,
    pub(super) orientation: Color,
    pub(super) turn: Option<Color>,
    pub(super) marked: Bitboard,
    pub(super) arrows: Vec<Arrow>,
    pub(super) circles: Vec<Circle>,
}

impl BoardView {
    /// Returns a view of `board` from White's side, with no annotations and no side to move.
    pub fn new(board: Board) -> Self {
        Self {
            board,
            orientation: Color::White,
            turn: None,
            marked: Bitboard::EMPTY,
            arrows: Vec::new(),
            circles: Vec::new(),
        }
    }

    /// Puts the side of `color` at the bottom.
    pub fn orientation(self, color: Color) -> Self {
        Self { orientation: color, ..self }
    }

    /// Sets the side to move, or hides it if `turn` is `None`.
    pub fn turn(self, turn: Option<Color>) -> Self {
        Self { turn, ..self }
    }

    /// Adds `squares` to the marked squares.
    pub fn marks(mut self, squares: impl IntoIterator<Item = Square>) -> Self {
        self.marked |= Bitboard::from_iter(squares);
        self
    }

    /// Adds `arrows`. An arrow from a square to itself is drawn as a circle.
    pub fn arrows(mut self, arrows: impl IntoIterator<Item = Arrow>) -> Self {
        for arrow @ Arrow { from, to, color } in arrows {
            if from == to {
                self.circles.push(Circle { square: from, color });
            } else {
                self.arrows.push(arrow);
            }
        }
        self
    }

    /// Adds `circles`.
    pub fn circles(mut self, circles: impl IntoIterator<Item = Circle>) -> Self {
        self.circles.extend(circles);
        self
    }

    /// Returns the square that is drawn in `column` and `row`, counted from 0 at the top left.
    pub(super) fn square_at(&self, column: usize, row: usize) -> Square {
        match self.orientation {
            Color::White => Square::new(File::ALL[column], Rank::ALL[7 - row]),
            Color::Black => Square::new(File::ALL[7 - column], Rank::ALL[row]),
        }
    }

    /// Returns the column and the row of `square`: the inverse of [`square_at`](Self::square_at).
    pub(super) fn locate_square(&self, square: Square) -> (usize, usize) {
        let (file, rank) = (square.file() as usize, square.rank() as usize);
        match self.orientation {
            Color::White => (file, 7 - rank),
            Color::Black => (7 - file, rank),
        }
    }
}

/// A view from White's side that shows the side to move.
impl From<Position> for BoardView {
    fn from(position: Position) -> Self {
        Self::new(*position.board()).turn(Some(position.turn()))
    }
}
