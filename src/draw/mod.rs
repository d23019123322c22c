//! Boards as text and as SVG.
//!
//! A [`BoardView`] has an orientation, marked squares, arrows, circles and the side to move.
//! [`Game::view_after`](crate::pgn::Game::view_after) fills one from a game's annotations. The
//! functions are shorthands for a view from White's side that only marks squares.
//!
//! ```
//! use stamma::{Board, Square, draw};
//!
//! let drawing = draw::text(&Board::START, &[Square::E1]);
//! assert!(drawing.ends_with("1  R  N  B  Q (K) B  N  R\n   a  b  c  d  e  f  g  h"));
//! assert_eq!(drawing.parse::<Board>()?, Board::START);
//! # Ok::<(), stamma::Error>(())
//! ```

mod shape;
mod svg;
mod text;
mod view;

pub use shape::{Arrow, Circle, ShapeColor};
pub use svg::svg;
pub use text::{difference, figurines, text};
pub use view::BoardView;
