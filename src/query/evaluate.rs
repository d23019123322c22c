//! Evaluation of a query on a game.

use std::ops::{Range, RangeInclusive};

use super::ast::{Expression, Query, Subject, Test};
use super::material::Material;
use crate::chess::{Board, Color};
use crate::options::Detail;
use crate::pgn::Game;
use crate::text::Spanned;

impl Query {
    /// Returns whether `game` satisfies the query. In a game with errors, the moves before the
    /// first error are tested. A game that has only [`Detail::Tags`] is parsed again if a test
    /// [needs its moves](Self::needs_moves).
    ///
    /// A game of a [`Variant`](crate::pgn::Variant) matches only if the query holds whatever its
    /// boards are.
    ///
    /// ```
    /// let query: stamma::query::Query = r#"moves "1. e4" and plies < 3"#.parse()?;
    /// assert!(query.matches(&"1. e4 c5".parse()?));
    /// # Ok::<(), stamma::Error>(())
    /// ```
    pub fn matches(&self, game: &Game) -> bool {
        let has_board = game.variant().is_none();
        let evaluate_test =
            |test: &Test| (has_board || !test.needs_board()).then(|| test.matches(game));
        self.expression().value.evaluate(&evaluate_test) == Some(true)
    }

    /// Returns whether `game` satisfies the query if its tags decide that, and `None` if its moves
    /// do. It reads only the tags and the result, so a reader can call it before it parses the move text.
    ///
    /// ```
    /// let query: stamma::query::Query = "Round = 3 and checkmate".parse()?;
    /// assert_eq!(query.matches_tags(&r#"[Round "2"] *"#.parse()?), Some(false));
    /// assert_eq!(query.matches_tags(&r#"[Round "3"] *"#.parse()?), None);
    /// # Ok::<(), stamma::Error>(())
    /// ```
    pub fn matches_tags(&self, game: &Game) -> Option<bool> {
        self.expression().value.evaluate(&|test| (!test.needs_moves()).then(|| test.matches(game)))
    }

    /// Returns whether any test reads the moves. If none does, the tags decide every game.
    ///
    /// ```
    /// use stamma::query::Query;
    ///
    /// assert!("has ECO or plies > 80".parse::<Query>()?.needs_moves());
    /// assert!(!"has ECO".parse::<Query>()?.needs_moves());
    /// # Ok::<(), stamma::Error>(())
    /// ```
    pub fn needs_moves(&self) -> bool {
        self.expression().value.list_tests().into_iter().any(Test::needs_moves)
    }
}

/// The value of a test, or `None` if it is unknown.
type TestEvaluator<'a> = &'a dyn Fn(&Test) -> Option<bool>;

impl Expression {
    /// Evaluates in three-valued logic, where `None` is unknown.
    fn evaluate(&self, evaluate_test: TestEvaluator<'_>) -> Option<bool> {
        match self {
            Self::Or(operands) => evaluate_operands(operands, true, evaluate_test),
            Self::And(operands) => evaluate_operands(operands, false, evaluate_test),
            Self::Not(operand) => operand.value.evaluate(evaluate_test).map(|value| !value),
            Self::Test(test) => evaluate_test(test),
        }
    }

    pub(crate) fn list_tests(&self) -> Vec<&Test> {
        match self {
            Self::Or(operands) | Self::And(operands) => {
                operands.iter().flat_map(|operand| operand.value.list_tests()).collect()
            }
            Self::Not(operand) => operand.value.list_tests(),
            Self::Test(test) => vec![test],
        }
    }
}

/// Evaluates `operands` until one has the value `decisive`.
fn evaluate_operands(
    operands: &[Spanned<Expression>],
    decisive: bool,
    evaluate_test: TestEvaluator<'_>,
) -> Option<bool> {
    let mut result = Some(!decisive);
    for operand in operands {
        match operand.value.evaluate(evaluate_test) {
            Some(value) if value == decisive => return Some(decisive),
            Some(_) => {}
            None => result = None,
        }
    }
    result
}

impl Test {
    pub(crate) fn needs_moves(&self) -> bool {
        match self {
            Self::Comparison(comparison) => comparison.subject.value == Subject::Plies,
            Self::Has(_) => false,
            _ => true,
        }
    }

    fn needs_board(&self) -> bool {
        !matches!(self, Self::Comparison(_) | Self::Has(_))
    }

    fn matches(&self, game: &Game) -> bool {
        let game = if self.needs_moves() { game.ensure_detail(Detail::MainLine) } else { game };
        match self {
            Self::Comparison(comparison) => comparison.matches(game),
            Self::Has(name) => game.tag(&name.value).is_some(),
            Self::Position(Spanned { value: expected, .. }, expected_turn) => {
                any_board_with(game, Material::from_board(expected), |board, turn| {
                    board == expected && expected_turn.is_none_or(|side| Some(side.value) == turn)
                })
            }
            Self::Pattern(Spanned { value: pattern, .. }) => {
                any_board(game, pattern.piece_counts(), |board, _| pattern.matches(board))
            }
            Self::Material(Spanned { value: material, .. }) => {
                any_board_with(game, *material, |board, _| Material::from_board(board) == *material)
            }
            Self::Moves(moves) => (game.moves().get(..moves.len()))
                .is_some_and(|opening| moves.iter().map(|mv| &mv.value).eq(opening)),
            Self::Checkmate => game.end().is_some_and(|end| end.is_checkmate()),
            Self::Stalemate => game.end().is_some_and(|end| end.is_stalemate()),
        }
    }
}

/// As [`any_board`], for a `predicate` that is false unless the board has exactly `material`.
fn any_board_with(
    game: &Game,
    material: Material,
    predicate: impl Fn(&Board, Option<Color>) -> bool,
) -> bool {
    let count = material.count_pieces();
    game.board().is_some_and(|last_board| material.can_lead_to(&last_board))
        && any_board(game, count..=count, predicate)
}

/// Returns whether `predicate` holds for the board and the side to move of any main-line position.
/// It must be false unless the number of pieces is in `piece_counts`, so most games need no replay.
fn any_board(
    game: &Game,
    piece_counts: RangeInclusive<u32>,
    predicate: impl Fn(&Board, Option<Color>) -> bool,
) -> bool {
    let (Some(start), Some(end)) = (game.start(), game.end()) else {
        // A diagram has a board, but no side to move.
        return game.board().is_some_and(|board| predicate(&board, None));
    };
    if end.board().occupied().len() > *piece_counts.end() {
        return false;
    }
    let plies = find_plies(game, start.board().occupied().len(), piece_counts);
    if plies.is_empty() {
        return false;
    }
    if [start, end].iter().any(|position| predicate(position.board(), Some(position.turn()))) {
        return true;
    }
    let mut ply = 0;
    let result = game.visit_positions(|position| {
        ply += 1;
        let is_match = ply >= plies.start && predicate(position.board(), Some(position.turn()));
        if is_match || ply + 1 >= plies.end { Err(is_match) } else { Ok(()) }
    });
    result == Err(true)
}

/// Returns the plies after which the number of pieces is in `piece_counts`. Ply 0 is the start.
fn find_plies(game: &Game, start_count: u32, piece_counts: RangeInclusive<u32>) -> Range<usize> {
    let find_first_below = |count: u32| match start_count.checked_sub(count) {
        None => 0,
        Some(surplus) => {
            let mut captures = (1..).zip(game.moves()).filter(|(_, mv)| mv.is_capture());
            captures.nth(surplus as usize).map_or(game.moves().len() + 1, |(ply, _)| ply)
        }
    };
    find_first_below(piece_counts.end() + 1)..find_first_below(*piece_counts.start())
}
