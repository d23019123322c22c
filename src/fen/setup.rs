//! Construction of a position from a board.

use super::evaluate::parse_position_with;
use crate::chess::{Board, CastlingSide, Color, Position, Square};
use crate::diagnostic::Error;
use crate::options::Options;

/// The parts of a position, which need not be legal until [`to_position`](Self::to_position).
///
/// ```
/// use stamma::{Board, CastlingSide, Color, Square, fen::Setup};
///
/// let mut board = Board::START;
/// board.set(Square::B1, None);
/// let odds = Setup::new(board).castling(Color::White, CastlingSide::ALL[0]).move_number(3);
/// assert!(odds.to_position()?.to_string().ends_with("R1BQKBNR w K - 0 3"));
/// # Ok::<(), stamma::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub struct Setup {
    board: Board,
    turn: Color,
    /// The castling rights, by color and side.
    castling: [[bool; 2]; 2],
    en_passant: Option<Square>,
    halfmove_clock: u64,
    move_number: u64,
    chess960: bool,
}

impl Setup {
    /// Returns a setup of `board` with White to move, no castling rights and the clocks `0 1`.
    pub const fn new(board: Board) -> Self {
        Self {
            board,
            turn: Color::White,
            castling: [[false; 2]; 2],
            en_passant: None,
            halfmove_clock: 0,
            move_number: 1,
            chess960: false,
        }
    }

    /// Sets the side to move.
    pub const fn turn(self, turn: Color) -> Self {
        Self { turn, ..self }
    }

    /// Adds a castling right. In Chess960 it is the right to castle with the outermost rook.
    pub const fn castling(mut self, color: Color, side: CastlingSide) -> Self {
        self.castling[color as usize][side as usize] = true;
        self
    }

    /// Sets the square that a pawn has just passed in a double step.
    pub const fn en_passant(self, square: Square) -> Self {
        Self { en_passant: Some(square), ..self }
    }

    /// Sets the number of plies since the last capture or pawn move.
    pub const fn halfmove_clock(self, halfmove_clock: u64) -> Self {
        Self { halfmove_clock, ..self }
    }

    /// Sets the number of the move to be played.
    pub const fn move_number(self, move_number: u64) -> Self {
        Self { move_number, ..self }
    }

    /// Selects the castling rules of Chess960.
    pub const fn chess960(self, chess960: bool) -> Self {
        Self { chess960, ..self }
    }

    /// Returns the position, validated as a FEN is.
    ///
    /// # Errors
    /// Returns a [`Problem`](super::Problem) for each missing or extra king, pawn on a back rank,
    /// check against the side that is not to move, and castling right or en-passant square that
    /// the board rules out. The diagnostics are located in the FEN of the setup.
    pub fn to_position(&self) -> Result<Position, Error> {
        let rights = self.castling.as_flattened().iter().zip("KQkq".chars());
        let mut castling: String = rights.filter(|right| *right.0).map(|right| right.1).collect();
        castling.extend(castling.is_empty().then_some('-'));
        let Self { board, halfmove_clock, move_number, .. } = self;
        let turn = ["w", "b"][self.turn as usize];
        let en_passant = self.en_passant.map_or("-".into(), |square| square.to_string());
        let fen = format!("{board} {turn} {castling} {en_passant} {halfmove_clock} {move_number}");
        parse_position_with(fen, Options::new().chess960(self.chess960)).into_value()
    }
}

impl Position {
    /// Returns the position of `board` with `turn` to move, no castling rights and the clocks
    /// `0 1`. A [`fen::Setup`](Setup) sets the other fields.
    ///
    /// # Errors
    /// Returns the errors of [`Setup::to_position`].
    ///
    /// ```
    /// use stamma::{Board, Color, Position};
    ///
    /// assert_eq!(Position::from_board(Board::START, Color::Black)?.turn(), Color::Black);
    /// let error = Position::from_board(Board::EMPTY, Color::White).unwrap_err();
    /// assert_eq!(error.diagnostics()[0].to_string(), "White has no king");
    /// # Ok::<(), stamma::Error>(())
    /// ```
    pub fn from_board(board: Board, turn: Color) -> Result<Self, Error> {
        Setup::new(board).turn(turn).to_position()
    }
}
