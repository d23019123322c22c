//! One file for each kind of error in a literal, with the compiler's output beside it.
//! `TRYBUILD=overwrite` records new output.
//!
//! Literals that must compile are in `library/literals.rs`. With no `pass` case, trybuild runs one parallel
//! `cargo check` instead of building each case in turn.

#[test]
fn invalid_literals_fail_to_compile() {
    let cases = trybuild::TestCases::new();
    cases.compile_fail("tests/ui/*.rs");
    cases.compile_fail("examples/compile_fail/*.rs");
}
