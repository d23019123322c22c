//! ```text
//! query  = term ("or" term)*
//! term   = factor ("and" factor)*
//! factor = "not" factor | "(" query ")" | test
//! test   = (name | "player" | "plies") operator value
//!        | "has" name | "position" string | "pattern" string | "material" pieces
//!        | "moves" string | ("white" | "black")? "move" string | "pawns" string
//!        | ("same_position" | "flip") "(" query ")" | "checkmate" | "stalemate" | ...
//! operator = "=" | "!=" | "<" | "<=" | ">" | ">=" | "~"
//! ```
//!
//! An invalid test is reported and skipped, and its node is `None`.

use std::borrow::Cow;
use std::str::FromStr;

use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::tag;
use nom::character::complete::char;
use nom::combinator::{opt, peek, value, verify};
use nom::multi::separated_list1;
use nom::sequence::{preceded, terminated};

use super::ast::{Comparison, Expression, Negation, Operator, Query, Subject, Test};
use super::lexer::{
    QueryError, describe_unexpected, keyword, name, quote_token, require, space0, span_of,
    suggest_keyword, token,
};
use super::material::material;
use super::operand::{comparison_value, move_patterns, moves_test, position_test, quoted};
use super::pattern::pattern;
use super::problem::Problem;
use crate::chess::Color;
use crate::combinator::{Collector, Input, ParseResult, board, recover, spanned};
use crate::diagnostic::{Error, Parsed};
use crate::options::Options;
use crate::text::{Span, Spanned};

/// The keywords that join operands.
const CONNECTIVES: [&str; 2] = ["and", "or"];

/// The keywords that can start a factor.
pub(super) const FACTOR_KEYWORDS: [&str; 22] = [
    "not",
    "has",
    "player",
    "plies",
    "position",
    "pattern",
    "pawns",
    "material",
    "moves",
    "move",
    "white",
    "black",
    "checkmate",
    "stalemate",
    "underpromotion",
    "en_passant",
    "opposite_bishops",
    "repetition",
    "fifty_moves",
    "insufficient_material",
    "same_position",
    "flip",
];

/// Parses a query, and reports every invalid test. There is no value if there is an error.
///
/// ```
/// let parsed = stamma::query::parse(r#"material KRK or moves "e4 e4""#);
/// assert_eq!((parsed.value, parsed.diagnostics.len()), (None, 2));
/// ```
pub fn parse(source: &str) -> Parsed<Option<Query>> {
    parse_with(source, Options::WITH_ADVICE)
}

/// Parses a query as [`parse`] does. `options` apply to the moves and FENs in its strings.
///
/// ```
/// use stamma::{Language, Options, query};
///
/// let german = query::parse_with(r#"moves "Sf3""#, Options::new().language(Language::German));
/// assert_eq!(german.value, Some(r#"moves "Nf3""#.parse()?));
/// # Ok::<(), stamma::Error>(())
/// ```
pub fn parse_with(source: &str, options: Options) -> Parsed<Option<Query>> {
    let collector = Collector::new(source);
    let grammar = Grammar { collector: &collector, options, depth: 0, flip_depth: 0 };
    let expression = collector.parse(terminated(|input| grammar.query(input), end_of_query));
    collector.finish(expression.flatten().map(Query::new))
}

impl FromStr for Query {
    type Err = Error;

    fn from_str(source: &str) -> Result<Self, Error> {
        let query = parse_with(source, Options::new()).into_result()?;
        Ok(query.expect("a query without errors has a value"))
    }
}

/// An expression, or `None` if it contains an error that has been reported.
type Node = Option<Spanned<Expression>>;

/// The constructor of an `and` or an `or`.
type Connective = fn(Cow<'static, [Spanned<Expression>]>) -> Expression;

/// The state that the recursive rules share.
#[derive(Clone, Copy)]
struct Grammar<'c, 'a> {
    collector: &'c Collector<'a>,
    options: Options,
    depth: usize,
    flip_depth: usize,
}

impl<'a> Grammar<'_, 'a> {
    fn query(self, input: Input<'a>) -> ParseResult<'a, Node> {
        self.operand_list("or", Self::term, Expression::Or, input)
    }

    fn term(self, input: Input<'a>) -> ParseResult<'a, Node> {
        self.operand_list("and", Self::factor, Expression::And, input)
    }

    /// Parses one or more of `operand` with the keyword `separator` between them, and joins them
    /// with `connective`.
    fn operand_list(
        self,
        separator: &str,
        operand: fn(Self, Input<'a>) -> ParseResult<'a, Node>,
        connective: Connective,
        input: Input<'a>,
    ) -> ParseResult<'a, Node> {
        let (rest, operands) =
            separated_list1(keyword(separator), |input| operand(self, input)).parse(input)?;
        Ok((rest, join_operands(operands, connective)))
    }

    fn factor(self, input: Input<'a>) -> ParseResult<'a, Node> {
        let test = recover(self.collector, |input| self.test(input), invalid_test);
        let expression = alt((
            |input| self.negation(input),
            |input| self.group(input),
            |input| self.subquery(input),
            test.map(|test| test.map(Expression::Test)),
        ));
        let (rest, Spanned { value, span }) = preceded(space0, spanned(expression)).parse(input)?;
        Ok((rest, value.map(|value| Spanned { value, span })))
    }

    fn negation(self, input: Input<'a>) -> ParseResult<'a, Option<Expression>> {
        let (rest, opening) = spanned(keyword("not")).parse(input)?;
        let (rest, operand) = self.enter_level(opening.span, input)?.factor(rest)?;
        Ok((rest, operand.map(|operand| Expression::Not(Negation::new(operand)))))
    }

    fn group(self, input: Input<'a>) -> ParseResult<'a, Option<Expression>> {
        let (rest, opening) = spanned(char('(')).parse(input)?;
        let (rest, query) = self.enter_level(opening.span, input)?.query(rest)?;
        let (rest, closing) = preceded(space0, opt(char(')'))).parse(rest)?;
        match closing {
            Some(_) => Ok((rest, query.map(|query| query.value))),
            None if rest.is_empty() => {
                let problem = Problem::UnclosedParenthesis.locate(opening.span);
                Err(problem.with_fix(span_of(rest), ")").into_failure(rest))
            }
            None => Err(reject_connective(rest, "`and`, `or` or `)`")),
        }
    }

    /// Parses `flip` or `same_position` with its operand.
    fn subquery(mut self, input: Input<'a>) -> ParseResult<'a, Option<Expression>> {
        let (rest, keyword) = terminated(name, (space0, peek(char('(')))).parse(input)?;
        let to_test = match *keyword.fragment() {
            "same_position" => Test::SamePosition,
            "flip" if self.flip_depth == Query::MAX_FLIP_DEPTH => {
                let problem = Problem::FlipDepth(Query::MAX_FLIP_DEPTH);
                return Err(problem.locate(span_of(keyword)).into_failure(input));
            }
            "flip" => {
                self.flip_depth += 1;
                Test::Flip
            }
            _ => return nom::combinator::fail().parse(input),
        };
        let (rest, Spanned { value, span }) = spanned(|input| self.group(input)).parse(rest)?;
        Ok((
            rest,
            value.map(|value| Expression::Test(to_test(vec![span.with_value(value)].into()))),
        ))
    }

    /// Returns the state for one more level of nesting, which opens at `span`.
    fn enter_level(self, span: Span, input: Input<'a>) -> Result<Self, nom::Err<QueryError<'a>>> {
        if self.depth == Query::MAX_DEPTH {
            return Err(Problem::Depth(Query::MAX_DEPTH).locate(span).into_failure(input));
        }
        Ok(Self { depth: self.depth + 1, ..self })
    }

    fn test(self, input: Input<'a>) -> ParseResult<'a, Test> {
        let (rest, first) = require("a test", operand_name).parse(input)?;
        match *first.fragment() {
            "has" => {
                require("a tag name", spanned(operand_name.map(|name| name.to_string().into())))
                    .map(Test::Has)
                    .parse(rest)
            }
            "position" => {
                quoted("a FEN in double quotes", |input| position_test(self.options, input))
                    .parse(rest)
            }
            "pattern" => quoted("a pattern in double quotes", spanned(pattern))
                .map(Test::Pattern)
                .parse(rest),
            "material" => preceded(space0, spanned(material)).map(Test::Material).parse(rest),
            "moves" => quoted("moves in double quotes", |input| moves_test(self.options, input))
                .parse(rest),
            "checkmate" => Ok((rest, Test::Checkmate)),
            "stalemate" => Ok((rest, Test::Stalemate)),
            // Before an operator, any other keyword is the name of a tag.
            _ if preceded(space0, operator).parse(rest).is_ok() => comparison(first, rest),
            "move" => self.move_test(None, rest),
            side @ ("white" | "black") => {
                let color = if side == "white" { Color::White } else { Color::Black };
                let (rest, ()) = require("`move` or an operator", keyword("move")).parse(rest)?;
                self.move_test(Some(span_of(first).with_value(color)), rest)
            }
            "pawns" => {
                quoted("a placement in double quotes", spanned(board)).map(Test::Pawns).parse(rest)
            }
            "underpromotion" => Ok((rest, Test::Underpromotion)),
            "en_passant" => Ok((rest, Test::EnPassant)),
            "opposite_bishops" => Ok((rest, Test::OppositeBishops)),
            "repetition" => Ok((rest, Test::Repetition)),
            "fifty_moves" => Ok((rest, Test::FiftyMoves)),
            "insufficient_material" => Ok((rest, Test::InsufficientMaterial)),
            "same_position" | "flip" => {
                let (rest, _) = space0(rest)?;
                Err(describe_unexpected(rest, "a query in parentheses").into_failure(rest))
            }
            _ => comparison(first, rest),
        }
    }

    fn move_test(self, side: Option<Spanned<Color>>, input: Input<'a>) -> ParseResult<'a, Test> {
        quoted("moves in double quotes", |input| move_patterns(self.options, input))
            .map(|patterns| Test::Move(side, patterns.into()))
            .parse(input)
    }
}

/// Parses a name other than `and` and `or`.
fn operand_name(input: Input<'_>) -> ParseResult<'_, Input<'_>> {
    verify(name, |name| !CONNECTIVES.contains(name.fragment())).parse(input)
}

/// Parses the operator and the value that follow `name`.
fn comparison<'a>(name: Input<'a>, input: Input<'a>) -> ParseResult<'a, Test> {
    let subject = match *name.fragment() {
        "player" => Subject::Player,
        "plies" => Subject::Plies,
        tag => Subject::Tag(tag.to_owned().into()),
    };
    let operator = require("an operator such as `=`, `>=` or `~`", spanned(operator)).parse(input);
    // Before an operator, a misspelled keyword would be a tag that no game has. Tag names are
    // capitalized by convention, so a capital letter marks a name that is meant as a tag.
    let keywords: &[_] = match &operator {
        Err(_) => &FACTOR_KEYWORDS,
        Ok(_) if name.starts_with(char::is_lowercase) => &["player", "plies"],
        Ok(_) => &[],
    };
    if let Some(problem) = suggest_keyword(name, keywords) {
        return Err(problem.into_failure(input));
    }
    let (rest, operator) = match operator {
        Err(_) if name.starts_with(char::is_lowercase) => {
            return Err(Problem::UnknownTest(quote_token(name))
                .locate(span_of(name))
                .into_failure(input));
        }
        result => result?,
    };
    let (rest, value) = comparison_value(&subject, operator.value, rest)?;
    let subject = Spanned { value: subject, span: span_of(name) };
    Ok((rest, Test::Comparison(Comparison { subject, operator, value })))
}

/// Skips an invalid test: every token up to the next `and` or `or`, or an unmatched `)`.
fn invalid_test(mut input: Input<'_>) -> ParseResult<'_, ()> {
    let mut depth = 0usize;
    loop {
        let (start, _) = space0(input)?;
        let is_connective =
            name(start).is_ok_and(|(_, name)| CONNECTIVES.contains(name.fragment()));
        let Ok((rest, token)) = token(start) else { return Ok((input, ())) };
        match *token.fragment() {
            _ if is_connective && depth == 0 => return Ok((input, ())),
            "(" => depth += 1,
            ")" if depth == 0 => return Ok((input, ())),
            ")" => depth -= 1,
            _ => {}
        }
        input = rest;
    }
}

fn end_of_query(input: Input<'_>) -> ParseResult<'_, ()> {
    match space0(input)? {
        (rest, _) if rest.is_empty() => Ok((rest, ())),
        (rest, _) => Err(reject_connective(rest, "`and`, `or` or the end of the query")),
    }
}

/// Returns the failure for the token at `input`, which follows a complete test.
fn reject_connective<'a>(input: Input<'a>, expected: &'static str) -> nom::Err<QueryError<'a>> {
    let misspelling = name(input).ok().and_then(|(_, name)| suggest_keyword(name, &CONNECTIVES));
    let describe_other = || {
        let problem = describe_unexpected(input, expected);
        match token(input).map(|(_, token)| (*token.fragment(), span_of(token))) {
            Ok(("&&" | "&" | ",", span)) => problem.with_fix(span, "and"),
            Ok(("||" | "|", span)) => problem.with_fix(span, "or"),
            _ => problem,
        }
    };
    misspelling.unwrap_or_else(describe_other).into_failure(input)
}

/// Joins `operands` with `connective`. A single operand stands for itself.
fn join_operands(operands: Vec<Node>, connective: Connective) -> Node {
    let mut operands: Vec<_> = operands.into_iter().collect::<Option<_>>()?;
    let [first, .., last] = &operands[..] else { return operands.pop() };
    let span = Span::new(first.span.start, last.span.end);
    Some(Spanned { value: connective(operands.into()), span })
}

fn operator(input: Input<'_>) -> ParseResult<'_, Operator> {
    let symbol = |text: &'static str, operator| value(operator, tag(text));
    alt([
        symbol("!=", Operator::NotEqual),
        symbol("<=", Operator::LessOrEqual),
        symbol(">=", Operator::GreaterOrEqual),
        symbol("<", Operator::Less),
        symbol(">", Operator::Greater),
        symbol("=", Operator::Equal),
        symbol("~", Operator::Contains),
    ])
    .parse(input)
}
