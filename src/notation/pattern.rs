//! Constraints on a move, and the one test of a legal move against them.

use super::wings::{Wing, Wings};
use crate::chess::{Bitboard, CastlingSide, Color, Move, Position, Role};
use crate::san::{Check, San};

/// What a text says about a move: any of its role, origin, destination, captured piece, promotion,
/// castling side and check. Whatever it leaves out is free.
///
/// It parses from any notation. In SAN, letter case counts, `?` is any file or rank, and a move with
/// no piece letter is a pawn's.
///
/// ```
/// use stamma::{MovePattern, Position};
///
/// let pattern: MovePattern = "N?3".parse()?;
/// assert_eq!(pattern.find_moves(&Position::START).len(), 4);
/// assert_eq!("P-B4".parse::<MovePattern>()?.find_moves(&Position::START).len(), 2);
/// # Ok::<(), stamma::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct MovePattern {
    pub(super) role: Option<Role>,
    pub(super) origins: Bitboard,
    pub(super) destinations: Bitboard,
    /// Whether the ranks count from the side of the player who moves, as in descriptive notation.
    pub(super) is_relative: bool,
    pub(super) wing: Option<Wing>,
    pub(super) is_capture: Option<bool>,
    pub(super) captured_role: Option<Role>,
    pub(super) captured_wing: Option<Wing>,
    pub(super) is_en_passant: bool,
    pub(super) promotion: Option<Role>,
    pub(super) castling: Castling,
    pub(super) check: Option<Check>,
}

/// Which castling moves a pattern matches.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Castling {
    Excluded,
    /// One whose squares fit, as those of `e1g1` and `e1h1` do.
    BySquares,
    /// Only castling, on this side if there is one.
    Required(Option<CastlingSide>),
}

impl MovePattern {
    /// Matches every move but castling.
    pub(super) const ANY: Self = Self {
        role: None,
        origins: Bitboard::FULL,
        destinations: Bitboard::FULL,
        is_relative: false,
        wing: None,
        is_capture: None,
        captured_role: None,
        captured_wing: None,
        is_en_passant: false,
        promotion: None,
        castling: Castling::Excluded,
        check: None,
    };

    pub(super) const fn for_castling(side: Option<CastlingSide>) -> Self {
        Self { castling: Castling::Required(side), ..Self::ANY }
    }

    /// Returns the pattern of `role`. With no role, it is that of any piece if `origins` is one
    /// square, and otherwise that of a pawn.
    pub(super) fn for_squares(
        role: Option<Role>,
        origins: Bitboard,
        destinations: Bitboard,
    ) -> Self {
        let has_origin = origins.len() == 1;
        let castling = match role {
            None | Some(Role::King) if has_origin => Castling::BySquares,
            _ => Castling::Excluded,
        };
        let role = role.or((!has_origin).then_some(Role::Pawn));
        // `e4` is never a capture: a pawn that captures is named by its file.
        let is_capture = (role == Some(Role::Pawn) && origins == Bitboard::FULL).then_some(false);
        Self { role, origins, destinations, castling, is_capture, ..Self::ANY }
    }

    /// Returns whether `mv`, which must be legal in `position`, fits the pattern.
    #[inline]
    pub fn matches(&self, position: &Position, mv: Move) -> bool {
        self.matches_with_wings(position, mv, Wings::UNKNOWN)
    }

    /// Returns the legal moves of `position` that fit the pattern.
    pub fn find_moves(&self, position: &Position) -> Vec<Move> {
        let mut moves = position.legal_moves();
        moves.retain(|&mv| self.matches(position, mv));
        moves
    }

    /// As [`matches`](Self::matches), in a game that has shown on which `wings` the pieces began.
    pub(super) fn matches_with_wings(&self, position: &Position, mv: Move, wings: Wings) -> bool {
        let board = position.board();
        let captured_role = match mv.is_capture() {
            true => Some(board.role_or_pawn(mv.target())),
            false => None,
        };
        self.role.is_none_or(|role| role == mv.role())
            && !mv.is_null()
            && self.matches_squares(position, mv)
            && self.is_capture.is_none_or(|is_capture| is_capture == mv.is_capture())
            && self.captured_role.is_none_or(|role| Some(role) == captured_role)
            && (!self.is_en_passant || mv.is_en_passant())
            && self.promotion.is_none_or(|role| Some(role) == mv.promotion())
            && self.wing.is_none_or(|wing| wings.may_name(wing, board, mv.from()))
            && self.captured_wing.is_none_or(|wing| wings.may_name(wing, board, mv.target()))
            && self.check.is_none_or(|check| match (check, position.after(mv)) {
                (Check::Check, after) => after.is_check(),
                (Check::Mate, after) => after.is_checkmate(),
            })
    }

    /// Returns the origins and the destinations for a move by `color`.
    fn orient_squares(&self, color: Color) -> [Bitboard; 2] {
        let is_flipped = self.is_relative && color == Color::Black;
        [self.origins, self.destinations]
            .map(|squares| if is_flipped { Bitboard(squares.0.swap_bytes()) } else { squares })
    }

    fn matches_squares(&self, position: &Position, mv: Move) -> bool {
        let [origins, destinations] = self.orient_squares(position.turn());
        match (self.castling, mv.castling_side()) {
            (Castling::Required(expected), actual) => {
                actual.is_some() && expected.is_none_or(|side| Some(side) == actual)
            }
            (_, None) => origins.contains(mv.from()) && destinations.contains(mv.target()),
            (Castling::BySquares, side) => {
                origins.contains(mv.from())
                    && destinations.single_square().is_some_and(|destination| {
                        position.castling_side_by_squares(mv.from(), destination) == side
                    })
            }
            (Castling::Excluded, Some(_)) => false,
        }
    }

    /// Returns the pattern with its ranks reversed.
    pub(crate) fn flip(self) -> Self {
        let reverse = |squares: Bitboard| {
            if self.is_relative { squares } else { Bitboard(squares.0.swap_bytes()) }
        };
        Self { origins: reverse(self.origins), destinations: reverse(self.destinations), ..self }
    }

    /// Returns the pattern without its claims of a capture, a check or en passant.
    pub(super) fn without_markers(self) -> Self {
        Self { is_capture: None, is_en_passant: false, check: None, ..self }
    }

    /// Returns the pattern as SAN, if it names a castling side, or a role and one destination.
    pub(super) fn to_san(self, position: &Position) -> Option<San> {
        if let Castling::Required(side) = self.castling {
            return side.map(San::castling);
        }
        let [origins, destinations] = self.orient_squares(position.turn());
        let (first, destination) = (origins.lowest(), destinations.single_square()?);
        let role = self.role.unwrap_or(position.board().role_or_pawn(first));
        let file = origins.is_subset(Bitboard::file(first.file())).then_some(first.file());
        let rank = origins.is_subset(Bitboard::rank(first.rank())).then_some(first.rank());
        let san = San::new(role, destination, self.is_capture == Some(true));
        Some(san.with_origin(file, rank).with_promotion(self.promotion))
    }
}
