//! Rows of boxes in two colours: how few repaints put every red box first?
//!
//! ```
//! use stamma::boxes;
//!
//! assert_eq!(boxes::min_repaints("RYRYR")?, 2);
//! assert_eq!(boxes::parse("5\nRRBRB").value[0].value.best_repainting(), "RRBBB");
//! # Ok::<(), stamma::Error>(())
//! ```

mod ast;
mod evaluate;
mod grammar;
mod problem;

pub use ast::{Paint, Row};
pub use evaluate::{min_repaints, min_repaints_with};
pub use grammar::{parse, parse_with, visit, visit_with};
pub use problem::Problem;
