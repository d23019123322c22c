//! A board with the side to move, castling rights, en-passant square and clocks.

use std::hash::{Hash, Hasher};

use super::attacks;
use super::bitboard::Bitboard;
use super::board::Board;
use super::outcome::Outcome;
use super::piece::{Color, Role};
use super::square::{File, Square};

/// A legal position of chess or Chess960.
///
/// Each side has one king, no pawn is on a back rank, and the side not to move is not in check.
/// It need not be reachable from the start. It parses from FEN and displays as FEN. Equality
/// compares the six FEN fields, clocks included; to find transpositions, use
/// [`zobrist_hash`](Self::zobrist_hash) or [`is_repetition_of`](Self::is_repetition_of).
///
/// ```
/// # #[cfg(feature = "pgn")] {
/// use stamma::Position;
///
/// let mut position: Position = "6k1/5ppp/8/8/8/8/8/R3K3 w Q - 0 1".parse()?;
/// position.play(position.parse_move("Ra8#")?)?;
/// assert!(position.is_checkmate());
/// assert_eq!(position.to_string(), "R5k1/5ppp/8/8/8/8/8/4K3 b - - 1 1");
/// # }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy)]
pub struct Position {
    pub(crate) board: Board,
    /// The rooks that may still castle.
    pub(crate) castling: Bitboard,
    pub(crate) halfmove_clock: u64,
    pub(crate) move_number: u64,
    /// The en-passant square, if a capture on it is legal.
    pub(crate) en_passant: Option<Square>,
    /// The en-passant file if a pawn attacks that square, legally or not. Only the hash uses it.
    pub(crate) pseudo_legal_en_passant: Option<File>,
    pub(crate) turn: Color,
    pub(crate) chess960: bool,
}

/// The pieces, the side to move, the castling rooks and the en-passant square.
pub(crate) type RepetitionKey = ([Bitboard; 8], Color, Bitboard, Option<Square>);

impl Position {
    /// The position before the first move of a standard game.
    pub const START: Self = Self {
        board: Board::START,
        castling: Bitboard(0x8100_0000_0000_0081),
        halfmove_clock: 0,
        move_number: 1,
        en_passant: None,
        pseudo_legal_en_passant: None,
        turn: Color::White,
        chess960: false,
    };

    /// Returns the piece placement.
    #[inline]
    pub const fn board(&self) -> &Board {
        &self.board
    }

    /// Returns the side to move.
    #[inline]
    pub const fn turn(&self) -> Color {
        self.turn
    }

    /// Returns the square on which a pawn can legally capture en passant, if any.
    pub const fn en_passant(&self) -> Option<Square> {
        self.en_passant
    }

    /// Returns the number of plies since the last capture or pawn move.
    pub const fn halfmove_clock(&self) -> u64 {
        self.halfmove_clock
    }

    /// Returns the number of the next move, counted from 1.
    #[inline]
    pub const fn move_number(&self) -> u64 {
        self.move_number
    }

    /// Returns whether the position was parsed as Chess960, which changes how UCI writes castling.
    pub const fn is_chess960(&self) -> bool {
        self.chess960
    }

    /// Returns the square of the king of `color`.
    #[inline]
    pub fn king(&self, color: Color) -> Square {
        self.board.by_piece(color, Role::King).lowest()
    }

    /// Returns whether the side to move is in check.
    #[inline]
    pub fn is_check(&self) -> bool {
        self.board.is_in_check(self.turn)
    }

    /// Returns whether the side to move is in check and has no legal move.
    #[inline]
    pub fn is_checkmate(&self) -> bool {
        self.is_check() && !self.has_legal_move()
    }

    /// Returns whether the side to move is not in check and has no legal move.
    pub fn is_stalemate(&self) -> bool {
        !self.is_check() && !self.has_legal_move()
    }

    /// Returns the result if checkmate or stalemate has ended the game.
    pub fn outcome(&self) -> Option<Outcome> {
        let outcome = || if self.is_check() { Outcome::Win(!self.turn) } else { Outcome::Draw };
        (!self.has_legal_move()).then(outcome)
    }

    /// Returns the pieces of `color` that attack `square`, pinned or not. If a piece of `color`
    /// stands on `square`, they are its defenders.
    ///
    /// ```
    /// use stamma::{Color, Position, Square};
    ///
    /// let attackers = Position::START.attackers(Square::F3, Color::White);
    /// assert!(attackers.eq([Square::G1, Square::E2, Square::G2]));
    /// ```
    #[inline]
    pub fn attackers(&self, square: Square, color: Color) -> Bitboard {
        self.board.attackers(square, color, self.board.occupied())
    }

    /// Returns the pieces that attack the king of `color`.
    #[inline]
    pub(crate) fn king_attackers(&self, color: Color) -> Bitboard {
        self.attackers(self.king(color), !color)
    }

    /// Returns the pieces that give check to the side to move.
    ///
    /// ```
    /// # #[cfg(feature = "pgn")] {
    /// let position = stamma_macros::game!(1. e4 d5 2. Bb5+).end();
    /// assert!(position.checkers().eq([stamma::Square::B5]));
    /// # }
    /// ```
    #[inline]
    pub fn checkers(&self) -> Bitboard {
        self.king_attackers(self.turn)
    }

    /// Returns the pieces of `color` that are pinned to their king.
    ///
    /// ```
    /// # #[cfg(feature = "pgn")] {
    /// use stamma::{Color, Square};
    ///
    /// let position = stamma_macros::game!(1. d4 e6 2. Nc3 Bb4).end();
    /// assert!(position.pinned(Color::White).eq([Square::C3]));
    /// assert_eq!(position.pinner(Square::C3), Some(Square::B4));
    /// # }
    /// ```
    #[inline]
    pub fn pinned(&self, color: Color) -> Bitboard {
        self.find_pins(color).map(|(pinned, _)| pinned).collect::<Bitboard>()
            & self.board.by_color(color)
    }

    /// Returns the square of the piece that pins the piece on `square` to its king, if any.
    pub fn pinner(&self, square: Square) -> Option<Square> {
        let mut pins = self.find_pins(self.board.piece_at(square)?.color);
        pins.find_map(|(pinned, pinner)| (pinned == square).then_some(pinner))
    }

    /// Returns `(blocker, slider)` for each enemy slider that exactly one piece, of either side,
    /// separates from the king of `color`.
    #[inline]
    fn find_pins(&self, color: Color) -> impl Iterator<Item = (Square, Square)> {
        let king = self.king(color);
        (self.board.aligned_sliders(king) & self.board.by_color(!color)).filter_map(move |slider| {
            let blockers = attacks::between(king, slider) & self.board.occupied();
            Some((blockers.single_square()?, slider))
        })
    }

    /// Returns the fields that the repetition rule compares.
    pub(crate) fn repetition_key(&self) -> RepetitionKey {
        (self.board.bitboards, self.turn, self.castling, self.en_passant)
    }

    fn equality_key(&self) -> impl Eq + Hash {
        (self.repetition_key(), self.halfmove_clock, self.move_number)
    }
}

impl Default for Position {
    fn default() -> Self {
        Self::START
    }
}

impl AsRef<Board> for Position {
    fn as_ref(&self) -> &Board {
        &self.board
    }
}

impl PartialEq for Position {
    fn eq(&self, other: &Self) -> bool {
        self.equality_key() == other.equality_key()
    }
}

impl Eq for Position {}

impl Hash for Position {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.equality_key().hash(state);
    }
}
