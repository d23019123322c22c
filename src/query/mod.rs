//! A query language that selects games by their tags, moves and positions.
//!
//! ```
//! use stamma::{pgn::Game, query::Query};
//!
//! let query: Query = r#"player ~ "orlen" and WhiteElo >= 2000 and checkmate"#.parse()?;
//! let game: Game = r#"[Black "Orlen, Mira"] [WhiteElo "2105"] 1. f3 e5 2. g4 Qh4#"#.parse()?;
//! assert!(query.matches(&game));
//!
//! let error = "WhiteElo > 2000 adn checkmate".parse::<Query>().unwrap_err();
//! assert_eq!(error.diagnostics()[0].fixes()[0].replacement, "and");
//! # Ok::<(), stamma::Error>(())
//! ```
//!
//! Its grammar is also an example of a language that is built from [`combinator`](crate::combinator).

mod ast;
mod board_test;
mod comparison;
mod evaluate;
mod flip;
mod grammar;
mod lexer;
mod matcher;
mod material;
mod operand;
mod pattern;
mod problem;
mod search;

pub use ast::{Comparison, Expression, Negation, Operator, Query, Subject, Test, Value};
#[cfg(feature = "compression")]
pub(crate) use comparison::get_tag_value;
pub use grammar::{parse, parse_with};
#[cfg(feature = "compression")]
pub(crate) use matcher::Matcher;
pub use material::Material;
pub use pattern::Pattern;
pub use problem::Problem;

pub use crate::pgn::Date;
