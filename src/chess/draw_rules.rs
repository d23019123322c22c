//! The draw rules other than stalemate. They are queries, and never make a move illegal.

use std::collections::HashMap;

use super::bitboard::Bitboard;
use super::make_move::IllegalMove;
use super::moves::Move;
use super::piece::{Color, Role};
use super::position::Position;

impl Position {
    /// Returns whether neither side has the material to checkmate, which draws the game.
    ///
    /// That is a king against a king, with at most one knight, or with any number of bishops that
    /// all stand on squares of one colour. A position that is dead only because its pawns are
    /// blocked is not detected.
    ///
    /// ```
    /// use stamma::Position;
    ///
    /// assert!("4k3/8/8/8/8/8/8/4KN2 w".parse::<Position>()?.is_insufficient_material());
    /// assert!(!"4k3/8/8/8/8/8/8/4KNN1 w".parse::<Position>()?.is_insufficient_material());
    /// # Ok::<(), stamma::Error>(())
    /// ```
    pub fn is_insufficient_material(&self) -> bool {
        Color::ALL.into_iter().all(|color| self.has_insufficient_material(color))
    }

    /// Returns whether `color` lacks the material to checkmate, even with the opponent's help. If
    /// so, the opponent draws instead of losing on time.
    ///
    /// ```
    /// use stamma::{Color, Position};
    ///
    /// let position: Position = "3qk3/8/8/8/8/8/8/4KN2 w".parse()?;
    /// assert!(position.has_insufficient_material(Color::White));
    /// assert!(!position.has_insufficient_material(Color::Black));
    /// # Ok::<(), stamma::Error>(())
    /// ```
    pub fn has_insufficient_material(&self, color: Color) -> bool {
        let by_role = |role| self.board.by_role(role);
        let own_pieces = self.board.by_color(color) & !by_role(Role::King);
        let enemy_pieces = self.board.by_color(!color) & !by_role(Role::King);
        let (bishops, knights) = (by_role(Role::Bishop), by_role(Role::Knight));
        if own_pieces.is_empty() {
            true
        } else if own_pieces.is_subset(knights) {
            // A lone knight mates only a king that its own pieces confine, and a queen that
            // confines it can always capture the knight.
            !own_pieces.more_than_one() && enemy_pieces.is_subset(by_role(Role::Queen))
        } else if own_pieces.is_subset(bishops) {
            // Likewise, a rook or queen that confines the king can always block a bishop's check.
            let is_one_square_color = bishops.is_subset(Bitboard::LIGHT_SQUARES)
                || bishops.is_subset(Bitboard::DARK_SQUARES);
            is_one_square_color && !enemy_pieces.intersects(knights | by_role(Role::Pawn))
        } else {
            false
        }
    }

    /// Returns whether a player may claim a draw because each side has made 50 moves without a
    /// capture or a pawn move. It is `false` if checkmate or stalemate has already ended the game.
    ///
    /// ```
    /// let position: stamma::Position = "4k3/8/8/8/8/8/8/R3K3 w - - 100 80".parse()?;
    /// assert!(position.is_fifty_moves() && !position.is_seventy_five_moves());
    /// # Ok::<(), stamma::Error>(())
    /// ```
    pub fn is_fifty_moves(&self) -> bool {
        self.halfmove_clock >= 2 * 50 && self.has_legal_move()
    }

    /// Returns whether the game is drawn, without a claim, because each side has made 75 moves
    /// without a capture or a pawn move. It is `false` after checkmate or stalemate.
    pub fn is_seventy_five_moves(&self) -> bool {
        self.halfmove_clock >= 2 * 75 && self.has_legal_move()
    }

    /// Returns whether `other` is the same position under the repetition rule: it has the same
    /// board, side to move, castling rights and legal en-passant capture. The clocks are ignored.
    ///
    /// ```
    /// # #[cfg(feature = "pgn")] {
    /// use stamma::Position;
    /// use stamma_macros::game;
    ///
    /// let position = game!(1. Nf3 Nf6 2. Ng1 Ng8).end();
    /// assert!(position != Position::START && position.is_repetition_of(&Position::START));
    /// # }
    /// ```
    pub fn is_repetition_of(&self, other: &Self) -> bool {
        self.repetition_key() == other.repetition_key()
    }

    /// Plays `moves` from this position, and returns how many times the final position has
    /// occurred, itself included. A player may claim a draw at 3, and the game is drawn at 5.
    ///
    /// [`Line`](crate::Line) and [`Game`](crate::pgn::Game) have the same query for their moves.
    ///
    /// # Errors
    /// Returns the first of `moves` that is not legal.
    ///
    /// ```
    /// # #[cfg(feature = "pgn")] {
    /// let moves = stamma_macros::game!(1. Nf3 Nf6 2. Ng1 Ng8).moves().repeat(2);
    /// assert_eq!(stamma::Position::START.repetition_count_after(&moves), Ok(3));
    /// # }
    /// ```
    pub fn repetition_count_after(&self, moves: &[Move]) -> Result<usize, IllegalMove> {
        let mut end = *self;
        moves.iter().try_for_each(|&mv| end.play(mv))?;
        Ok(self.count_repetitions(moves).last().unwrap_or(1))
    }

    /// Returns, after each of `moves`, how many times the resulting position has occurred.
    /// The moves must be legal.
    pub(crate) fn count_repetitions(self, moves: &[Move]) -> impl Iterator<Item = usize> {
        let mut counts = HashMap::from([(self.repetition_key(), 1)]);
        self.replay_positions(moves.iter().copied()).map(move |position| {
            if position.halfmove_clock == 0 {
                // No position from before a capture or a pawn move can recur.
                counts.clear();
            }
            *counts.entry(position.repetition_key()).and_modify(|count| *count += 1).or_insert(1)
        })
    }
}
