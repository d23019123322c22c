//! Validation of the fields of a FEN as a position.

use super::ast::{CastlingLetters, Fields};
use super::problem::Problem;
use super::variant::detect_variant_board;
use crate::chess::{
    Bitboard, Board, CastlingSide, Color, File, Piece, Position, Rank, Role, Square,
};

impl Fields {
    /// Returns the position without any castling right or en-passant square that the board rules
    /// out, or `None` if the board is illegal. Each problem is appended to `problems`.
    pub fn to_position(&self, chess960: bool, problems: &mut Vec<Problem>) -> Option<Position> {
        if !self.has_valid_placement() {
            find_placement_problems(&self.board, problems);
            return None;
        }
        let (mut position, is_opponent_in_check) = self.to_unchecked_position(chess960);
        if is_opponent_in_check {
            let color = !position.turn;
            let attackers = position.king_attackers(color);
            let by = attackers.filter_map(|square| Some((square, self.board.piece_at(square)?)));
            let king = position.king(color);
            problems.push(Problem::WaitingInCheck { color, king, by: by.collect() });
            return None;
        }
        if chess960 || !self.has_standard_castling() {
            resolve_castling_rights(&mut position, self.castling, problems);
        }
        match self.en_passant {
            Some(square) if is_valid_en_passant_square(&position, square) => {
                position.set_en_passant_if_legal(square);
            }
            Some(square) => {
                problems.push(Problem::StaleEnPassant { square, mover: !position.turn })
            }
            None => {}
        }
        Some(position)
    }

    /// Fast path for [`to_position`](Self::to_position) in standard chess without an en-passant
    /// square. No call takes the address of the position, so the compiler never copies it.
    #[inline(always)]
    pub fn to_standard_position(&self) -> Option<Position> {
        let (position, is_opponent_in_check) = self.to_unchecked_position(false);
        let is_standard =
            self.has_valid_placement() & self.has_standard_castling() & self.en_passant.is_none();
        (is_standard & !is_opponent_in_check).then_some(position)
    }

    #[inline(always)]
    fn has_valid_placement(&self) -> bool {
        let has_king = |color| self.board.by_piece(color, Role::King).single_square().is_some();
        has_king(Color::White)
            & has_king(Color::Black)
            & !self.board.by_role(Role::Pawn).intersects(Bitboard::BACK_RANKS)
    }

    #[inline(always)]
    fn has_standard_castling(&self) -> bool {
        self.castling.standard_rooks().is_subset(self.board.standard_castling_rooks())
    }

    /// Returns the fields as a position without an en-passant square, and whether the side that
    /// is not to move is in check.
    #[inline(always)]
    fn to_unchecked_position(&self, chess960: bool) -> (Position, bool) {
        let turn = self
            .turn
            .unwrap_or_else(|| Color::ALL[usize::from(self.board.is_in_check(Color::Black))]);
        let position = Position {
            board: self.board,
            castling: self.castling.standard_rooks(),
            halfmove_clock: self.halfmove_clock,
            move_number: self.move_number.max(1),
            turn,
            chess960,
            ..Position::START
        };
        (position, self.board.is_in_check(!turn))
    }
}

#[cold]
fn find_placement_problems(board: &Board, problems: &mut Vec<Problem>) {
    if let Some(problem) = detect_variant_board(board) {
        return problems.push(problem);
    }
    let sort_in_source_order = |squares: Bitboard| -> Vec<Square> {
        Rank::ALL.into_iter().rev().flat_map(|rank| squares & Bitboard::rank(rank)).collect()
    };
    for color in Color::ALL {
        match sort_in_source_order(board.by_piece(color, Role::King)) {
            squares if squares.is_empty() => problems.push(Problem::MissingKing(color)),
            squares if squares.len() > 1 => problems.push(Problem::ExtraKing { color, squares }),
            _ => {}
        }
        let pawns = board.by_piece(color, Role::Pawn) & Bitboard::BACK_RANKS;
        problems.extend(pawns.map(|square| Problem::BackRankPawn { color, square }));
    }
}

/// Decides between standard chess and Chess960, and finds the rook for each of `letters`.
#[inline(never)]
fn resolve_castling_rights(
    position: &mut Position,
    letters: CastlingLetters,
    problems: &mut Vec<Problem>,
) {
    let board = position.board;
    let has_rook = |square: Square| {
        let color = if square.rank() == Rank::First { Color::White } else { Color::Black };
        board.piece_at(square) == Some(Piece::new(color, Role::Rook))
            && board.home_king(color).is_some()
    };
    let names_rooks = !letters.file_squares().is_empty() && letters.file_squares().all(has_rook);
    position.chess960 |= names_rooks || board.is_starting_array();
    position.castling = Bitboard::EMPTY;
    for letter in letters.letters() {
        let color = Color::ALL[usize::from(letter.is_ascii_lowercase())];
        let (rank, king) = (color.back_rank(), position.king(color));
        let side = CastlingSide::ALL[usize::from(letter.eq_ignore_ascii_case(&b'q'))];
        let rook = match File::from_label(letter.to_ascii_lowercase().into()) {
            Some(file) => Square::new(file, rank),
            None => board
                .outer_rook(color, side)
                .filter(|_| position.chess960)
                .unwrap_or(side.corner(rank)),
        };
        let can_castle = if position.chess960 {
            let side = CastlingSide::from_squares(king, rook);
            has_rook(rook) && position.castling_rook(color, side).is_none_or(|other| other == rook)
        } else {
            board.standard_castling_rooks().contains(rook)
        };
        if can_castle {
            position.castling |= Bitboard::from_square(rook);
        } else {
            let is_king_home = king.rank() == rank && (position.chess960 || king.file() == File::E);
            let stray_king = (!is_king_home).then_some(king);
            problems.push(Problem::StaleCastling { letter: letter.into(), rook, stray_king });
        }
    }
}

/// Returns whether the last move can have been a double step over `square`.
fn is_valid_en_passant_square(position: &Position, square: Square) -> bool {
    let mover = !position.turn;
    let ranks = match mover {
        Color::White => [Rank::Second, Rank::Third, Rank::Fourth],
        Color::Black => [Rank::Seventh, Rank::Sixth, Rank::Fifth],
    };
    let pieces = ranks.map(|rank| position.board.piece_at(Square::new(square.file(), rank)));
    square.rank() == ranks[1] && pieces == [None, None, Some(Piece::new(mover, Role::Pawn))]
}
