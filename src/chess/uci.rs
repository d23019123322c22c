//! Writing moves as UCI.

use std::fmt;

use super::moves::Move;
use super::position::Position;
use super::square::File;

impl Position {
    /// Returns the UCI of `mv`. In Chess960, castling is written as the king taking its rook.
    ///
    /// ```
    /// # #[cfg(feature = "pgn")] {
    /// let position: stamma::Position = "4k3/8/8/8/8/8/8/4K2R w K".parse()?;
    /// assert_eq!(position.uci(position.parse_move("O-O")?), "e1g1");
    /// # }
    /// # Ok::<(), stamma::Error>(())
    /// ```
    pub fn uci(&self, mv: Move) -> String {
        let mut text = Vec::new();
        mv.append_uci_to(&mut text, self.chess960);
        text.into_iter().map(char::from).collect()
    }
}

impl Move {
    /// Appends the UCI. With `chess960`, castling is written as the king taking its rook.
    #[inline]
    pub fn append_uci_to(self, output: &mut Vec<u8>, chess960: bool) {
        let [from, to] = [self.from(), if chess960 { self.target() } else { self.to() }]
            .map(|square| square.label());
        output.extend_from_slice(&if self.is_null() {
            *b"0000"
        } else {
            [from[0], from[1], to[0], to[1]]
        });
        if let Some(role) = self.promotion() {
            output.push(role.letter().to_ascii_lowercase() as u8);
        }
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let is_standard =
            self.from().file() == File::E && matches!(self.target().file(), File::A | File::H);
        f.pad(&Position { chess960: !is_standard, ..Position::START }.uci(*self))
    }
}

impl fmt::Debug for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Move({self})")
    }
}
