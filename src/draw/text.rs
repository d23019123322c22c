//! Renders boards as text, for terminals and compiler messages.

use super::view::BoardView;
use crate::chess::{Bitboard, Board, Piece, Square};

/// Returns a labelled diagram in FEN letters, with parentheses around the `marked` squares.
///
/// ```
/// assert!(stamma::draw::text(&stamma::Board::START, &[]).starts_with("8  r  n  b  q"));
/// ```
pub fn text(board: &Board, marked: &[Square]) -> String {
    BoardView::new(*board).marks(marked.iter().copied()).to_text()
}

/// Returns the diagram of [`text`] in Unicode chess symbols.
///
/// ```
/// assert!(stamma::draw::figurines(&stamma::Board::START, &[]).starts_with("8  ♜  ♞  ♝  ♛"));
/// ```
pub fn figurines(board: &Board, marked: &[Square]) -> String {
    BoardView::new(*board).marks(marked.iter().copied()).to_figurines()
}

/// Returns two boards side by side, with the squares that differ marked and named.
///
/// ```
/// let other = "7k/8/8/8/8/8/8/8".parse()?;
/// assert!(stamma::draw::difference(&stamma::Board::EMPTY, &other).contains("differ on h8"));
/// # Ok::<(), stamma::Error>(())
/// ```
pub fn difference(left: &Board, right: &Board) -> String {
    let mut differing = Square::ALL.to_vec();
    differing.retain(|&square| left.piece_at(square) != right.piece_at(square));
    let names: Vec<String> = differing.iter().map(Square::to_string).collect();
    let summary = match names.is_empty() {
        true => "the boards are the same".into(),
        false => format!("the boards differ on {}", names.join(", ")),
    };
    let [left, right] = [("left", left), ("right", right)]
        .map(|(title, board)| format!("   {title}\n{}", text(board, &differing)));
    let rows = left.lines().zip(right.lines()).map(|(left, right)| format!("\n{left:31}{right}"));
    summary + "\n" + &rows.collect::<String>()
}

impl BoardView {
    /// Returns a labelled diagram in FEN letters, which parses back to the same [`Board`].
    ///
    /// Parentheses surround the marked squares, the circled squares and both ends of each arrow.
    /// The side to move, if set, is the last line.
    pub fn to_text(&self) -> String {
        self.render_text(Piece::letter)
    }

    /// Returns the diagram of [`to_text`](Self::to_text) in Unicode chess symbols.
    pub fn to_figurines(&self) -> String {
        self.render_text(Piece::figurine)
    }

    fn render_text(&self, to_symbol: fn(Piece) -> char) -> String {
        let mut marked = self.marked;
        for arrow in &self.arrows {
            marked |= Bitboard::from_square(arrow.from) | Bitboard::from_square(arrow.to);
        }
        for circle in &self.circles {
            marked |= Bitboard::from_square(circle.square);
        }
        let mut output = String::new();
        for row in 0..8 {
            output.extend([self.square_at(0, row).rank().label(), ' ']);
            for column in 0..8 {
                let square = self.square_at(column, row);
                let cell = self.board.piece_at(square).map_or('.', to_symbol);
                output.extend(if marked.contains(square) {
                    ['(', cell, ')']
                } else {
                    [' ', cell, ' ']
                });
            }
            output.truncate(output.trim_end().len());
            output.push('\n');
        }
        output.push(' ');
        for column in 0..8 {
            output.extend([' ', ' ', self.square_at(column, 0).file().label()]);
        }
        if let Some(turn) = self.turn {
            output += &format!("\n{turn} to move");
        }
        output
    }
}
