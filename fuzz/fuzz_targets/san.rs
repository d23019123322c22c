#![no_main]

libfuzzer_sys::fuzz_target!(|text: &[u8]| invariants::move_text(text));
