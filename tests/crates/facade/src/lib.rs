//! Re-exports stamma, so that a dependent crate needs no dependency of that name.

pub use {stamma, stamma_macros};

/// Calls a literal of `stamma-macros`.
#[macro_export]
macro_rules! literal {
    ($name:ident: $($text:tt)*) => {
        $crate::stamma_macros::$name!(crate = $crate::stamma; $($text)*)
    };
}

/// Calls a literal of `stamma`.
#[macro_export]
macro_rules! command_literal {
    ($name:ident: $($text:tt)*) => { $crate::stamma::$name!(crate = $crate::stamma; $($text)*) };
}

// With these, `$crate` alone is a path of the library.
pub use stamma::*;

/// Calls `game!` with `$crate` as the whole path.
#[macro_export]
macro_rules! root_game {
    ($($text:tt)*) => { $crate::stamma_macros::game!(crate = $crate; $($text)*) };
}

/// Includes the file that the caller names.
#[macro_export]
macro_rules! include_caller_pgn {
    ($path:expr) => { $crate::stamma_macros::include_pgn!(crate = $crate::stamma; $path) };
}

/// Includes the file that this macro names.
#[macro_export]
macro_rules! include_facade_pgn {
    () => { $crate::stamma_macros::include_pgn!(crate = $crate::stamma; "game.pgn") };
}
