//! Move text without a board: its tokens, and the checks that hold in any position.

pub mod check;
pub mod invalid_tokens;
pub mod move_numbers;
pub mod move_text;
pub mod tokens;
