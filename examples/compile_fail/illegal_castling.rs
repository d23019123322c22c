// A compile-fail test of the kind that users write. `tests/compile_errors.rs` runs it with
// `trybuild::TestCases::new().compile_fail(...)`, which compares the `.stderr` file beside it.
const TOO_SOON: stamma::Line = stamma_macros::game!(1. e4 e5 2. O-O);

fn main() {
    println!("{TOO_SOON}");
}
