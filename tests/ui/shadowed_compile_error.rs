#![no_implicit_prelude]

#[allow(unused_macros)]
macro_rules! compile_error {
    ($($token:tt)*) => {};
}

fn main() {
    let _ = ::stamma_macros::san!(e9);
    let _ = ::stamma::rotation!(4);
    ::stamma::assert_board_eq!(::stamma::Board::START);
}
