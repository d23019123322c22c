#![no_main]

libfuzzer_sys::fuzz_target!(|source: &[u8]| invariants::assert_pgn_invariants(source));
