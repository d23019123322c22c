//! Robot scripts with lost letters: how far from the start can the robot end?
//!
//! ```
//! use stamma::robot;
//!
//! assert_eq!(robot::max_distance("EN?WW??NNSW?")?, 8);
//! assert_eq!(robot::parse("e ? n").value[0].value.best_filling(), "EEN");
//! # Ok::<(), stamma::Error>(())
//! ```

mod ast;
mod evaluate;
pub(crate) mod grammar;
mod problem;

pub use ast::{Script, Step};
pub use evaluate::{max_distance, max_distance_with};
pub use grammar::{parse, parse_with, visit, visit_with};
pub use problem::Problem;
