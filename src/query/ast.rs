//! The syntax tree of a query. Lists and strings are `Cow`s, so that a query can be a constant.

use std::borrow::Cow;
use std::ops::Deref;

use super::material::Material;
use super::pattern::Pattern;
use crate::chess::{Board, Color, Move};
use crate::notation::MovePattern;
use crate::pgn::Date;
use crate::text::Spanned;

/// A parsed query. Create one with `FromStr`, [`parse`](super::parse) or `stamma_macros::query!`.
///
/// Two queries are equal if they have the same tree, however they are spaced.
///
/// ```
/// use stamma::query::{Expression, Query};
///
/// let query: Query = "has ECO or checkmate".parse()?;
/// let Expression::Or(operands) = &query.expression().value else { panic!() };
/// assert_eq!(operands[1].span.range(), 11..20);
/// # Ok::<(), stamma::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Query(Spanned<Expression>);

impl Query {
    /// The maximum nesting depth of parentheses and `not`.
    pub const MAX_DEPTH: usize = 64;

    /// The maximum nesting depth of `flip`, each level of which doubles the tests.
    pub const MAX_FLIP_DEPTH: usize = 4;

    /// The maximum number of patterns in one `move` test.
    pub const MAX_MOVE_PATTERN_COUNT: usize = 64;

    /// Returns the query that evaluates `expression`.
    pub const fn new(expression: Spanned<Expression>) -> Self {
        Self(expression)
    }

    /// Returns the root of the syntax tree.
    pub const fn expression(&self) -> &Spanned<Expression> {
        &self.0
    }
}

/// A Boolean combination of tests. Parentheses leave no node, but are part of its span.
///
/// ```
/// use stamma::query::{Expression, Query, Test};
///
/// let query: Query = "(checkmate)".parse()?;
/// assert_eq!(query.expression().value, Expression::Test(Test::Checkmate));
/// # Ok::<(), stamma::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub enum Expression {
    /// Holds if any operand does.
    Or(Cow<'static, [Spanned<Expression>]>),
    /// Holds if every operand does.
    And(Cow<'static, [Spanned<Expression>]>),
    /// Holds if its operand does not.
    Not(Negation),
    /// A single test.
    Test(Test),
}

/// The operand of `not`. It dereferences to the expression.
///
/// ```
/// use stamma::query::{Expression, Query};
///
/// let query: Query = "not checkmate".parse()?;
/// let Expression::Not(operand) = &query.expression().value else { panic!() };
/// assert_eq!(operand.span.range(), 4..13);
/// # Ok::<(), stamma::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Negation(Cow<'static, [Spanned<Expression>]>);

impl Negation {
    /// Moves `operand` to the heap.
    pub fn new(operand: Spanned<Expression>) -> Self {
        Self(vec![operand].into())
    }

    /// Borrows a constant `operand`.
    pub const fn from_static(operand: &'static Spanned<Expression>) -> Self {
        Self(Cow::Borrowed(std::slice::from_ref(operand)))
    }
}

impl Deref for Negation {
    type Target = Spanned<Expression>;

    fn deref(&self) -> &Spanned<Expression> {
        &self.0[0]
    }
}

/// One condition on a game.
///
/// ```
/// use stamma::query::{Expression, Query, Test};
///
/// let query: Query = r#"moves "1. e4 c5""#.parse()?;
/// let Expression::Test(Test::Moves(moves)) = &query.expression().value else { panic!() };
/// assert_eq!(moves[1].value.to_string(), "c7c5");
/// # Ok::<(), stamma::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Test {
    /// A comparison such as `WhiteElo >= 2700`.
    Comparison(Comparison),
    /// `has`: the game has a tag with this name.
    Has(Spanned<Cow<'static, str>>),
    /// `position`: the main line reaches this board, with this side to move if there is one.
    Position(Spanned<Board>, Option<Spanned<Color>>),
    /// `pattern`: a board of the main line matches this pattern.
    Pattern(Spanned<Pattern>),
    /// `material`: a board of the main line has exactly this material.
    Material(Spanned<Material>),
    /// `moves`: the main line starts with these moves.
    Moves(Cow<'static, [Spanned<Move>]>),
    /// `checkmate`: the last position is checkmate.
    Checkmate,
    /// `stalemate`: the last position is stalemate.
    Stalemate,
    /// `move`: consecutive moves match these patterns, and this side plays the first if there is one.
    Move(Option<Spanned<Color>>, Cow<'static, [Spanned<MovePattern>]>),
    /// `pawns`: the pawns of a board of the main line are exactly those of this board.
    Pawns(Spanned<Board>),
    /// `underpromotion`: a pawn promotes to a piece other than a queen.
    Underpromotion,
    /// `en_passant`: a pawn captures en passant.
    EnPassant,
    /// `opposite_bishops`: each side has one bishop, on squares of different colours.
    OppositeBishops,
    /// `repetition`: a position occurs for the third time.
    Repetition,
    /// `fifty_moves`: a position meets the fifty-move rule.
    FiftyMoves,
    /// `insufficient_material`: neither side of a position can give mate.
    InsufficientMaterial,
    /// `same_position`: one position, with the move that led to it, passes all of these.
    SamePosition(Cow<'static, [Spanned<Expression>]>),
    /// `flip`: all of these hold, as written or with colours and ranks reversed.
    Flip(Cow<'static, [Spanned<Expression>]>),
}

/// A property of a game, an operator and a value.
///
/// ```
/// use stamma::query::{Expression, Operator, Query, Subject, Test, Value};
///
/// let query: Query = "plies < 40".parse()?;
/// let Expression::Test(Test::Comparison(test)) = &query.expression().value else { panic!() };
/// assert_eq!(test.subject.value, Subject::Plies);
/// assert_eq!((test.operator.value, &test.value.value), (Operator::Less, &Value::Number(40.0)));
/// # Ok::<(), stamma::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Comparison {
    /// The left operand.
    pub subject: Spanned<Subject>,
    /// The operator.
    pub operator: Spanned<Operator>,
    /// The right operand.
    pub value: Spanned<Value>,
}

/// The left operand of a [`Comparison`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Subject {
    /// The tag with this name, in any letter case.
    Tag(Cow<'static, str>),
    /// `player`: the `White` tag or the `Black` tag.
    Player,
    /// `plies`: the number of half-moves in the main line.
    Plies,
}

/// The operator of a [`Comparison`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Operator {
    /// `=`
    Equal,
    /// `!=`
    NotEqual,
    /// `<`
    Less,
    /// `<=`
    LessOrEqual,
    /// `>`
    Greater,
    /// `>=`
    GreaterOrEqual,
    /// `~`: contains, ignoring letter case.
    Contains,
}

/// The right operand of a [`Comparison`], whose type determines how the tag is interpreted.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Value {
    /// A decimal number.
    Number(f64),
    /// A string, without its quotes and escapes.
    String(Cow<'static, str>),
    /// The value that a date tag is compared with.
    Date(Date),
}
