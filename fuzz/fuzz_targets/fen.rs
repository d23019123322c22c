#![no_main]

libfuzzer_sys::fuzz_target!(|text: &[u8]| invariants::assert_fen_invariants(text));
