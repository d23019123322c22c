#![no_main]

libfuzzer_sys::fuzz_target!(|source: &[u8]| invariants::assert_notation_invariants(source));
