//! A query with colours and ranks reversed.

use std::borrow::Cow;

use super::ast::{Comparison, Expression, Negation, Subject, Test, Value};
use super::pattern::Pattern;
use crate::chess::{Bitboard, Board, Color, Move, Outcome, Piece, Square};
use crate::pgn::GameResult;
use crate::text::Spanned;

type Operands = [Spanned<Expression>];

impl Expression {
    /// Returns this expression, reversed if `is_flipped`, with each `flip` written out as an `or`.
    pub(super) fn expand_flips(&self, is_flipped: bool) -> Self {
        let expand = |operands: &Operands, is_flipped| -> Cow<'static, Operands> {
            let expand_operand = |operand: &Spanned<Self>| {
                operand.span.with_value(operand.value.expand_flips(is_flipped))
            };
            operands.iter().map(expand_operand).collect()
        };
        match self {
            Self::Or(operands) => Self::Or(expand(operands, is_flipped)),
            Self::And(operands) => Self::And(expand(operands, is_flipped)),
            Self::Not(operand) => Self::Not(Negation::new(
                operand.span.with_value(operand.value.expand_flips(is_flipped)),
            )),
            Self::Test(Test::Flip(operands)) => {
                let span = operands.first().map_or_default(|operand| operand.span);
                let both = [false, true]
                    .map(|is_flipped| span.with_value(Self::And(expand(operands, is_flipped))));
                Self::Or(Vec::from(both).into())
            }
            Self::Test(Test::SamePosition(operands)) => {
                Self::Test(Test::SamePosition(expand(operands, is_flipped)))
            }
            Self::Test(test) => {
                let mut test = test.clone();
                if is_flipped {
                    test.flip();
                }
                Self::Test(test)
            }
        }
    }
}

impl Test {
    fn flip(&mut self) {
        let flip_side = |side: &mut Option<Spanned<Color>>| {
            side.iter_mut().for_each(|side| side.value = !side.value)
        };
        match self {
            Self::Comparison(Comparison {
                subject: Spanned { value: Subject::Tag(name), .. },
                value,
                ..
            }) => {
                if let (true, Value::String(text)) =
                    (name.eq_ignore_ascii_case("Result"), &mut value.value)
                    && let Some(result) = GameResult::parse(text)
                {
                    *text = flip_result(result).as_str().into();
                }
                flip_tag_name(name);
            }
            Self::Has(name) => flip_tag_name(&mut name.value),
            Self::Position(board, side) => {
                board.value = flip_board(&board.value);
                flip_side(side);
            }
            Self::Pawns(board) => board.value = flip_board(&board.value),
            Self::Pattern(Spanned { value: pattern, .. }) => {
                *pattern = Pattern::new(
                    flip_board(pattern.board()),
                    Bitboard(pattern.wildcards().0.swap_bytes()),
                );
            }
            Self::Material(material) => material.value = material.value.flip(),
            Self::Moves(moves) => {
                moves.to_mut().iter_mut().for_each(|mv| mv.value = Move::flip(mv.value))
            }
            Self::Move(side, patterns) => {
                flip_side(side);
                patterns
                    .to_mut()
                    .iter_mut()
                    .for_each(|pattern| pattern.value = pattern.value.flip());
            }
            _ => {}
        }
    }
}

fn flip_tag_name(name: &mut Cow<'static, str>) {
    for [side, other] in [["White", "Black"], ["Black", "White"]] {
        if name.get(..side.len()).is_some_and(|prefix| prefix.eq_ignore_ascii_case(side)) {
            return name.to_mut().replace_range(..side.len(), other);
        }
    }
}

fn flip_result(result: GameResult) -> GameResult {
    match result {
        GameResult::Standard(Outcome::Win(winner)) => GameResult::Standard(Outcome::Win(!winner)),
        GameResult::Forfeit { winner } => GameResult::Forfeit { winner: !winner },
        result => result,
    }
}

fn flip_board(board: &Board) -> Board {
    let mut flipped = Board::EMPTY;
    for (square, piece) in board.pieces() {
        flipped.set(Square::ALL[square.index() ^ 56], Some(Piece::new(!piece.color, piece.role)));
    }
    flipped
}
