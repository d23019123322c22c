//! An illegal move as a problem to report.

use std::fmt;

use super::cause::Cause;
use crate::chess::Position;
use crate::diagnostic::{self, Code, Quote};

/// A move with valid syntax that is illegal or ambiguous in its position.
///
/// ```
/// use stamma::{Position, explain::Illegal};
///
/// let error = Position::START.parse_move("O-O").unwrap_err();
/// let illegal: &Illegal = error.diagnostics()[0].problem().unwrap();
/// assert_eq!((illegal.written(), illegal.position()), ("O-O", &Position::START));
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Illegal {
    position: Position,
    written: Quote,
    causes: Vec<Cause>,
    may_have_earlier_cause: bool,
}

impl Illegal {
    /// `causes` must have at least one cause on the board.
    pub(crate) fn new(
        position: Position,
        written: Quote,
        causes: Vec<Cause>,
        may_have_earlier_cause: bool,
    ) -> Self {
        Self { position, written, causes, may_have_earlier_cause }
    }

    /// Returns the position before the move.
    pub fn position(&self) -> &Position {
        &self.position
    }

    /// Returns the move as it was written.
    pub fn written(&self) -> &str {
        self.written.as_str()
    }

    /// Returns the causes, the most relevant first: an error in the sequence of moves if the text
    /// proves it, then what stops each piece that might have been meant. There is at least one.
    pub fn causes(&self) -> &[Cause] {
        &self.causes
    }

    /// Returns whether the move may be correct, and fail because an earlier move of the main line
    /// is wrong or missing. Its fixes are then guesses, and a
    /// [`Scoresheet`](crate::repair::Scoresheet) searches the game more thoroughly.
    ///
    /// ```
    /// let parsed = stamma::pgn::parse("e4 e5 Nf3 Nc6 Ba4 Nf6");
    /// let illegal: &stamma::explain::Illegal = parsed.diagnostics[0].problem().unwrap();
    /// assert!(illegal.may_have_earlier_cause());
    /// ```
    pub fn may_have_earlier_cause(&self) -> bool {
        self.may_have_earlier_cause
    }
}

impl fmt::Display for Illegal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let is_ambiguous = matches!(self.causes[0], Cause::Ambiguous { .. });
        let verdict = if is_ambiguous { "ambiguous" } else { "illegal" };
        let causes: Vec<String> = self.causes.iter().map(Cause::to_string).collect();
        let label = self.position.move_label();
        write!(f, "{label} {} is {verdict}: {}", self.written(), causes.join("; "))
    }
}

impl std::error::Error for Illegal {}

impl diagnostic::DiagnosticKind for Illegal {
    fn quote_mut(&mut self) -> Option<&mut Quote> {
        Some(&mut self.written)
    }

    fn code(&self) -> Code {
        match self.causes[usize::from(self.causes[0].is_sequence_error())] {
            Cause::NoSuchPiece { .. } => Code::SanNoSuchPiece,
            Cause::CannotReach { .. } => Code::SanCannotReach,
            Cause::Blocked { .. } => Code::SanBlocked,
            Cause::OwnPiece { .. } => Code::SanOwnPiece,
            Cause::NothingToCapture { .. } => Code::SanNothingToCapture,
            Cause::Pinned { .. } => Code::SanPinned,
            Cause::InCheck { .. } => Code::SanInCheck,
            Cause::IntoCheck { .. } => Code::SanIntoCheck,
            Cause::CastlingRight { .. } => Code::SanCastlingRight,
            Cause::CastlingBlocked { .. } => Code::SanCastlingBlocked,
            Cause::CastlingInCheck { .. }
            | Cause::CastlingThroughCheck { .. }
            | Cause::CastlingIntoCheck { .. } => Code::SanCastlingAttacked,
            Cause::EnPassantLate { .. } => Code::SanEnPassantLate,
            Cause::EnPassantExposes { .. } => Code::SanEnPassantExposes,
            Cause::Checkmate { .. } | Cause::Stalemate { .. } => Code::SanGameOver,
            Cause::Ambiguous { .. } => Code::SanAmbiguous,
            Cause::WrongSide { .. }
            | Cause::MovesMissing { .. }
            | Cause::MovesRepeated { .. }
            | Cause::MovesSwapped { .. } => Code::SanWrongSide,
        }
    }
}
