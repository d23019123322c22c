//! The value of a test in one position, and whether a later position can still pass it.

use super::ast::Test;
use super::material::Material;
use crate::chess::{Bitboard, Board, Color, Move, Position, Role};

/// A position of a game, with the move that led to it.
#[derive(Clone, Copy)]
pub struct Step<'a> {
    pub board: &'a Board,
    /// `None` for a diagram, which has only a board.
    pub position: Option<&'a Position>,
    pub mv: Option<Move>,
    /// The number of times that the position has occurred, if a test reads it.
    pub occurrence_count: usize,
}

impl Test {
    /// Returns whether `step` passes this test, which must depend on no earlier move.
    #[inline]
    pub(super) fn holds_at(&self, step: &Step<'_>) -> bool {
        let Step { board, position, mv, occurrence_count } = *step;
        match self {
            Self::Position(expected, side) => {
                board.occupied() == expected.value.occupied()
                    && *board == expected.value
                    && side.is_none_or(|side| Some(side.value) == position.map(Position::turn))
            }
            Self::Pattern(pattern) => pattern.value.matches(board),
            Self::Pawns(expected) => Color::ALL.into_iter().all(|color| {
                board.by_piece(color, Role::Pawn) == expected.value.by_piece(color, Role::Pawn)
            }),
            Self::Material(material) => material.value.matches(board),
            Self::OppositeBishops => {
                let [white, black] =
                    Color::ALL.map(|color| board.by_piece(color, Role::Bishop).single_square());
                white.zip(black).is_some_and(|(white, black)| white.is_light() != black.is_light())
            }
            Self::Underpromotion => {
                mv.and_then(Move::promotion).is_some_and(|role| role != Role::Queen)
            }
            Self::EnPassant => mv.is_some_and(Move::is_en_passant),
            Self::Repetition => occurrence_count >= 3,
            Self::Checkmate => position.is_some_and(Position::is_checkmate),
            Self::Stalemate => position.is_some_and(Position::is_stalemate),
            Self::FiftyMoves => position.is_some_and(Position::is_fifty_moves),
            Self::InsufficientMaterial => position.is_some_and(Position::is_insufficient_material),
            _ => false,
        }
    }

    /// Returns whether only a capture or a promotion can change the value of [`Self::holds_at`].
    pub(super) fn depends_only_on_material(&self) -> bool {
        matches!(self, Self::Material(_) | Self::OppositeBishops | Self::InsufficientMaterial)
    }

    /// Returns what every board that passes this test has.
    pub(super) fn find_requirements(&self) -> Requirements {
        let from_board = |board: &Board| Requirements {
            pawns: Color::ALL.map(|color| board.by_piece(color, Role::Pawn)),
            material: Material::from_board(board),
        };
        let from_material = |material| Requirements { pawns: [Bitboard::EMPTY; 2], material };
        let mut counts = [0; 6];
        match self {
            Self::Position(board, _) => return from_board(&board.value),
            Self::Pattern(pattern) => return from_board(pattern.value.board()),
            Self::Pawns(board) => {
                let mut pawns = Board::EMPTY;
                for square in board.value.by_role(Role::Pawn) {
                    pawns.set(square, board.value.piece_at(square));
                }
                return from_board(&pawns);
            }
            Self::Material(material) => return from_material(material.value),
            Self::OppositeBishops => counts[Role::Bishop as usize] = 1,
            _ => {}
        }
        from_material(Material::new([counts; 2]))
    }
}

/// The pawns that a board must have, and the least pieces.
#[derive(Clone, Copy, Debug)]
pub struct Requirements {
    pawns: [Bitboard; 2],
    material: Material,
}

impl Requirements {
    /// Returns whether `step` rules out these requirements for good: pawns never move back, and a
    /// side never gains a piece, though a pawn may promote. It tests only what the move has changed.
    #[inline]
    pub fn are_unreachable(&self, step: &Step<'_>) -> bool {
        let Some(mv) = step.mv else { return false };
        let (loses_material, moves_pawn) =
            (mv.is_capture() || mv.promotion().is_some(), mv.role() == Role::Pawn);
        (loses_material || moves_pawn) && !self.has_reachable_pawns(step.board)
            || loses_material && !self.material.is_reachable_from(step.board)
    }

    #[inline]
    fn has_reachable_pawns(&self, board: &Board) -> bool {
        const NOT_FILE_A: u64 = 0xfefe_fefe_fefe_fefe;
        Color::ALL.into_iter().zip(self.pawns).all(|(color, expected)| {
            // Reversing Black's ranks lets both sides move up the board.
            let orient = |squares: Bitboard| {
                if color == Color::White { squares.0 } else { squares.0.swap_bytes() }
            };
            let (mut reachable, expected) =
                (orient(board.by_piece(color, Role::Pawn)), orient(expected));
            let mut step_count = 0;
            while expected & !reachable != 0 && step_count < 5 {
                reachable |=
                    (reachable | (reachable << 1) & NOT_FILE_A | (reachable & NOT_FILE_A) >> 1)
                        << 8;
                step_count += 1;
            }
            expected & !reachable == 0
        })
    }
}
