//! The move text of one game.
//!
//! ```text
//! movetext  = (move_number | move | marker | glyph | comment | variation)*
//! variation = "(" movetext ")"
//! ```
//!
//! This is the one hand-written loop of the grammars. It does not recurse, so nesting cannot
//! overflow the stack.

mod cursor;
mod fast_path;
mod main_loop;
mod skip;
mod state;
mod variations;

pub use cursor::{Movetext, MovetextEnd};
