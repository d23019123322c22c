//! Castling by the Chess960 rules, which include standard castling as a special case.

use super::attacks;
use super::bitboard::Bitboard;
use super::board::Board;
use super::castling_side::CastlingSide;
use super::moves::Move;
use super::piece::{Color, Role};
use super::position::Position;
use super::square::{File, Square};

impl Board {
    /// Returns the rook that `K` or `Q` denotes in Chess960: the outermost on `side` of the king.
    #[inline]
    pub(crate) fn outer_rook(&self, color: Color, side: CastlingSide) -> Option<Square> {
        let king = self.home_king(color)?;
        let mut rooks = self.by_piece(color, Role::Rook) & side.side_mask(king);
        if side == CastlingSide::Kingside { rooks.next_back() } else { rooks.next() }
    }

    /// Returns the square of the king of `color` if it is on its back rank.
    #[inline]
    pub(crate) fn home_king(&self, color: Color) -> Option<Square> {
        (self.by_piece(color, Role::King) & Bitboard::rank(color.back_rank())).single_square()
    }

    /// Returns the rooks that are on their standard starting squares, as is their king.
    #[inline]
    pub(crate) fn standard_castling_rooks(&self) -> Bitboard {
        let castling_rooks = |color: Color| {
            let rank = color.back_rank();
            let corners: Bitboard =
                CastlingSide::ALL.map(|side| side.corner(rank)).into_iter().collect();
            let is_king_on_start_square =
                self.by_piece(color, Role::King).contains(Square::new(File::E, rank));
            (self.by_piece(color, Role::Rook) & corners).mask_if(is_king_on_start_square)
        };
        castling_rooks(Color::White) | castling_rooks(Color::Black)
    }

    /// Returns whether each side has a Chess960 starting array. The two arrays may differ.
    pub(crate) fn is_starting_array(&self) -> bool {
        let has_starting_array = |color: Color| {
            let back_rank = Bitboard::rank(color.back_rank());
            let count_pieces = |board: &Self, role| (board.by_piece(color, role) & back_rank).len();
            let light_bishops =
                self.by_piece(color, Role::Bishop).filter(|square| square.is_light());
            self.by_color(color) == Self::START.by_color(color)
                && self.by_piece(color, Role::Pawn) == Self::START.by_piece(color, Role::Pawn)
                && Role::ALL
                    .into_iter()
                    .all(|role| count_pieces(self, role) == count_pieces(&Self::START, role))
                && light_bishops.count() == 1
                && CastlingSide::ALL.into_iter().all(|side| self.outer_rook(color, side).is_some())
        };
        Color::ALL.into_iter().all(has_starting_array)
    }
}

impl Position {
    /// Returns the rook with which `color` still has the right to castle on `side`.
    #[inline]
    pub fn castling_rook(&self, color: Color, side: CastlingSide) -> Option<Square> {
        (self.castling & self.board.by_color(color) & side.side_mask(self.king(color))).next()
    }

    /// Returns the side on which moving the king from `king` to `to` denotes castling: `to` is its
    /// rook's square, or its destination more than one step away. Legality is not checked.
    pub(crate) fn castling_side_by_squares(
        &self,
        king: Square,
        to: Square,
    ) -> Option<CastlingSide> {
        let (side, rank) = (CastlingSide::from_squares(king, to), self.turn.back_rank());
        let rook = self.castling_rook(self.turn, side).unwrap_or(side.corner(rank));
        let is_rook_square = to == rook && self.board.by_piece(self.turn, Role::Rook).contains(to);
        let is_distant_destination =
            to == side.king_destination(rank) && king.index().abs_diff(to.index()) > 1;
        (king.rank() == rank && (is_rook_square || is_distant_destination)).then_some(side)
    }

    /// Returns the other pieces on the squares that the king or `rook` crosses or moves to.
    #[inline]
    pub(crate) fn castling_blockers(&self, side: CastlingSide, rook: Square) -> Bitboard {
        let king = self.king(self.turn);
        let path = |from, to| attacks::between(from, to) | Bitboard::from_square(to);
        let paths = path(king, side.king_destination(king.rank()))
            | path(rook, side.rook_destination(king.rank()));
        paths & self.board.occupied() & !Bitboard::from_square(king) & !Bitboard::from_square(rook)
    }

    /// Returns the first attacked square that the king crosses or moves to, with its attackers.
    #[inline]
    pub(crate) fn find_attacked_castling_square(
        &self,
        side: CastlingSide,
        rook: Square,
    ) -> Option<(Square, Bitboard)> {
        let king = self.king(self.turn);
        let destination = side.king_destination(king.rank());
        // In Chess960 moving the rook can expose `destination` to a piece in the corner.
        let other_pieces =
            self.board.occupied() ^ Bitboard::from_square(king) ^ Bitboard::from_square(rook);
        let crossed =
            attacks::between(king, destination).map(|square| (square, self.board.occupied()));
        let enemies = self.board.by_color(!self.turn);
        crossed
            .chain([(
                destination,
                other_pieces | Bitboard::from_square(side.rook_destination(king.rank())),
            )])
            .find(|&(square, occupied)| {
                self.board.is_attacked(square, self.turn, enemies, occupied)
            })
            .map(|(square, occupied)| (square, self.board.attackers(square, !self.turn, occupied)))
    }

    /// Returns the castling move on `side` if it is legal.
    pub(crate) fn castling_move(&self, side: CastlingSide) -> Option<Move> {
        let rook = self.castling_rook(self.turn, side)?;
        let is_legal = self.castling_blockers(side, rook).is_empty()
            && !self.is_check()
            && self.find_attacked_castling_square(side, rook).is_none();
        is_legal.then(|| Move::castling(self.king(self.turn), rook))
    }
}
