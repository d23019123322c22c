//! Evaluation of a query on a game.

use super::ast::{Expression, Query, Subject, Test};
use super::matcher::Matcher;
use crate::pgn::Game;
use crate::text::Spanned;

impl Query {
    /// Returns whether `game` satisfies the query. In a game with errors, the moves before the
    /// first error are tested. A game that has only [`Detail::Tags`](crate::Detail::Tags) is parsed again if a test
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
        self.matches_tags(game).unwrap_or_else(|| Matcher::new(self, true).matches_game(game))
    }

    /// Returns whether `game` satisfies the query if each test may pass in any of its variations.
    ///
    /// ```
    /// let (query, game) = (r#"move "c5""#.parse::<stamma::query::Query>()?, "1. e4 e5 (1... c5)".parse()?);
    /// assert!(query.matches_variations(&game) && !query.matches(&game));
    /// # Ok::<(), stamma::Error>(())
    /// ```
    pub fn matches_variations(&self, game: &Game) -> bool {
        self.matches_tags(game)
            .unwrap_or_else(|| Matcher::new(self, false).matches_lines(game, true))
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
        self.expression().value.evaluate_tags(game)
    }

    /// Returns the same query with each `flip` written out, which is quicker to evaluate.
    #[cfg(feature = "compression")]
    pub(crate) fn expand_flips(&self) -> Self {
        let Spanned { value, span } = self.expression();
        Self::new(span.with_value(value.expand_flips(false)))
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

impl Expression {
    /// Evaluates in three-valued logic, where a test that needs the moves is unknown.
    fn evaluate_tags(&self, game: &Game) -> Option<bool> {
        let fold = |operands: &[Spanned<Self>], decisive| {
            fold_operands(
                operands.iter().map(|operand| operand.value.evaluate_tags(game)),
                decisive,
            )
        };
        match self {
            Self::Or(operands) => fold(operands, true),
            Self::And(operands) | Self::Test(Test::SamePosition(operands)) => fold(operands, false),
            Self::Not(operand) => operand.value.evaluate_tags(game).map(|value| !value),
            Self::Test(Test::Flip(_)) => self.expand_flips(false).evaluate_tags(game),
            Self::Test(test) => (!test.needs_moves()).then(|| test.matches_tags(game)),
        }
    }

    /// Returns the tests, with those within `flip` and `same_position` in place of these two.
    pub(crate) fn list_tests(&self) -> Vec<&Test> {
        match self {
            Self::Or(operands)
            | Self::And(operands)
            | Self::Test(Test::Flip(operands) | Test::SamePosition(operands)) => {
                operands.iter().flat_map(|operand| operand.value.list_tests()).collect()
            }
            Self::Not(operand) => operand.value.list_tests(),
            Self::Test(test) => vec![test],
        }
    }
}

/// Takes `values` until one is `decisive`. The result is unknown if none is and any is unknown.
#[inline]
pub(super) fn fold_operands(
    values: impl Iterator<Item = Option<bool>>,
    decisive: bool,
) -> Option<bool> {
    let mut result = Some(!decisive);
    for value in values {
        match value {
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
            _ => self.needs_board(),
        }
    }

    pub(super) fn needs_board(&self) -> bool {
        !matches!(self, Self::Comparison(_) | Self::Has(_))
    }

    /// Evaluates a test that needs no board.
    #[inline]
    pub(crate) fn matches_tags(&self, game: &Game) -> bool {
        match self {
            Self::Comparison(comparison) => comparison.matches(game),
            Self::Has(name) => game.tag(&name.value).is_some(),
            _ => false,
        }
    }

    /// As [`Self::matches_tags`], for a position with no moves whose tags `get_tag` returns.
    #[cfg(feature = "compression")]
    pub(super) fn matches_operations(&self, get_tag: &dyn Fn(&str) -> Option<String>) -> bool {
        match self {
            Self::Comparison(comparison) => comparison.matches_operations(get_tag),
            Self::Has(name) => get_tag(&name.value).is_some(),
            _ => false,
        }
    }
}
