//! Why a move is illegal. [`repair`](crate::repair) finds what was probably played.
//!
//! Nothing here runs until a move has failed, so correct games pay nothing for it.
//!
//! ```
//! use stamma::explain::{Cause, Illegal};
//!
//! let parsed = stamma::pgn::parse("1. d4 Nf6 2. c4 e6 3. Nc3 Bb4 4. Ne4 d5");
//! let problem = &parsed.diagnostics[0];
//! let illegal: &Illegal = problem.problem().unwrap();
//! std::assert_matches!(illegal.causes()[0], Cause::Pinned { .. });
//! assert_eq!(problem.fixes()[0].replacement, "e4");
//! ```

mod cause;
mod diagnose;
mod history;
mod illegal;

pub use cause::{Cause, LostRight, Placed};
pub(crate) use diagnose::find_causes;
pub(crate) use history::{HistoryEntry, label_causing_move};
pub use illegal::Illegal;
