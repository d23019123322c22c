//! Problems as data: a code, a severity, labels, help and fixes.
//!
//! ```
//! # #[cfg(feature = "pgn")] {
//! use stamma::diagnostic::{Code, Severity};
//!
//! let error = stamma::Position::START.parse_move("Bc4").unwrap_err();
//! let problem = &error.diagnostics()[0];
//! assert_eq!((problem.code(), problem.severity()), (Code::SanBlocked, Severity::Error));
//! assert_eq!(problem.to_string(), "1. Bc4 is illegal: the bishop on f1 is blocked by the pawn on e2");
//! # }
//! ```

mod builder;
mod codes;
mod custom;
mod error;
mod format;
mod kind;
mod label;
mod limit;
mod locator;
mod report;
#[cfg(feature = "serde")]
mod serialize;
mod severity;
mod sink;
mod snippet;

pub(crate) use builder::DiagnosticBuilder;
pub use codes::{Code, UnknownCode};
pub use custom::CustomProblem;
pub use error::{Error, Parsed};
pub use format::{Quote, printable};
pub(crate) use format::{format_count, format_list};
pub(crate) use kind::DiagnosticKind;
pub use label::{Fix, Label};
pub use limit::Limit;
pub use locator::Location;
pub(crate) use locator::Locator;
pub use report::Diagnostic;
pub use severity::Severity;
pub(crate) use sink::DiagnosticSink;
