//! Extended Position Description: a position and operations on it, one record to a line.
//!
//! ```
//! use stamma::epd::Record;
//!
//! let record: Record = r#"6k1/5ppp/8/8/8/8/8/R3K3 w Q - bm Ra8#; id "back rank";"#.parse()?;
//! assert_eq!(record.id().unwrap(), "back rank");
//! assert_eq!(record.best_moves()[0].to_string(), "a1a8");
//! # Ok::<(), stamma::Error>(())
//! ```

mod ast;
mod evaluate;
mod grammar;
mod lines;
mod moves;
mod operand;
mod problem;
mod write;

pub use ast::{Operation, Record};
pub use lines::{Lines, parse, parse_with};
pub use problem::Problem;
