//! What the grammars share: the input and error traits, the parse error and the primitive parsers.

mod error;
mod lines;
pub(crate) mod primitives;
mod problem;

pub(crate) use error::{Expectation, expect, expected, fail_with, no_match, reject_with};
pub use error::{GrammarError, ParseError, Rejection};
pub(crate) use lines::{FirstTwo, check_length, letter_line, nonempty_line, span_in};
pub(crate) use primitives::ByteResult;
pub use problem::Problem;
