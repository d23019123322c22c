//! The invariants of every grammar, on mutated inputs.

use std::collections::HashSet;

use fastrand::Rng;

use crate::invariants;

const SAMPLES: [&str; 11] = [
    "player ~ \"orlen\" and not (Date >= \"2015\" or material KRvK) or moves \"1. f3\" and plies < 9",
    "Title\n-----\n\n[Result \"0-0\"]\n\n1. e4 e5 2. Nf3N ~ 0-0\n\n* * *\n[pgn]\n[A\n\"b\"]\n1. d4 *\n[/pgn]\n--\nend\n",
    "[Event \"a \\\"b\\\"\"]\r\n[Result \"1-0\"]\r\n\r\n1. e4 {[%clk 0:01:02]} e5 $1 (1... c5 2. Nf3 (2. c3 ;x\n)) 2. Nf3+ 1-0 {end}\n\n",
    "% note\n[FEN \"4k3/P7/8/8/8/8/8/R3K2R w KQ - 0 9\"]\n9. a8=Q+ Ke7 10. O-O -- ½-½\n[A \"\"]\n\n[A \"\"]\n",
    "1. d4 Nf6 2. c4 e6 3. Nc3 Bb4 4. Ne4 d5 5. cxd5 exd5 e.p. *",
    "r3k2r/8/8/3pP3/8/8/8/R3K2R w KQkq d6 0 1\n",
    "1r2k1r1/8/8/8/8/8/8/1R2K1R1 b GBgb - bm O-O Kd7!; id \"a;b\"; hmvc 3; D1 20\n",
    "..k.....\n.pp....p\n...p..p.\n.R......\n........\n.......P\nPPP.b.PK\nn.......\n",
    "{\"..k.....\", \"........\", \"........\", \"........\", \"........\", \"........\", \"........\", \"K.......\"}",
    "4\nA 5, c-2\n",
    "5\nRYRYR\nEN?WW\n",
];

#[rustfmt::skip]
const MUTATION_TOKENS: [&str; 44] = [
    "(", ")", "{", "}", "[", "]", "\"", "\\", ";", "\n%", "\n", "\n\n", "\r", " ", "/", ".", "-", "+", "#", "=", "*", "$", "x", "b", "P",
    "K", "R", "9", "0", "1", "e4", "O-O", "1-0", "[B \"\"]", "е", "♘", "…", "\u{feff}", "\u{a0}", "\0", "\x1b[2J", "\u{202e}", "99999999999999999999", "?",
];

/// Returns distinct inputs, each of which is a sample with up to four mutations.
fn generate_mutated_inputs() -> impl Iterator<Item = Vec<u8>> {
    let mut rng = Rng::with_seed(11);
    let mutate_sample = move |round: usize| {
        let mut text = SAMPLES[round % SAMPLES.len()].as_bytes().to_vec();
        for _ in 0..rng.usize(..5) {
            let start = rng.usize(..=text.len());
            let end = text.len().min(start + rng.usize(..4));
            let raw = [rng.u8(..)];
            let token = rng.choice(MUTATION_TOKENS).unwrap().as_bytes();
            text.splice(start..end, if rng.u8(..8) == 0 { &raw } else { token }.iter().copied());
        }
        text
    };
    let mut seen = HashSet::new();
    (0..1100).map(mutate_sample).filter(move |text| seen.insert(text.clone()))
}

#[test]
fn fen_invariants_hold() {
    generate_mutated_inputs().for_each(|text| invariants::assert_fen_invariants(&text));
}

#[test]
fn epd_invariants_hold() {
    generate_mutated_inputs().for_each(|text| invariants::assert_epd_invariants(&text));
}

#[test]
fn notation_invariants_hold() {
    generate_mutated_inputs().for_each(|text| invariants::assert_notation_invariants(&text));
}

#[test]
fn san_invariants_hold() {
    generate_mutated_inputs().for_each(|text| invariants::assert_san_invariants(&text));
}

#[test]
fn pgn_invariants_hold() {
    generate_mutated_inputs().for_each(|text| invariants::assert_pgn_invariants(&text));
}

#[test]
fn repair_invariants_hold() {
    // A full search is slow, so this checks only the first inputs that have a move number.
    let has_move_number = |text: &Vec<u8>| text.windows(2).any(|pair| pair == b". ");
    let inputs = generate_mutated_inputs().filter(has_move_number).take(40);
    inputs.for_each(|text| invariants::assert_repair_invariants(&text));
}

#[test]
fn command_invariants_hold() {
    generate_mutated_inputs().for_each(|text| invariants::assert_command_invariants(&text));
}

#[test]
fn query_invariants_hold() {
    generate_mutated_inputs().for_each(|text| invariants::assert_query_invariants(&text));
}

#[test]
fn fuzz_regressions() {
    invariants::assert_san_invariants(b"1. Z0+ -- + 2. e4");
    invariants::assert_pgn_invariants(b"1. e4 ;a line comment that ends in a space ");
    invariants::assert_pgn_invariants(
        &[&b"[Event \"A valid game at t"[..], &[0x8d; 47], b"\"A game that misses the end\"] *"]
            .concat(),
    );
    for whitespace in ["\x1a", "\x0c", "\u{a0}", "\u{2003}", "\u{feff}\t"] {
        let text = format!("{whitespace}%a line comment\n1. e4 *");
        invariants::assert_pgn_invariants(text.as_bytes());
        assert!(!stamma::pgn::parse(text).has_errors());
    }
    invariants::assert_epd_invariants(b"4k3/8/8/8/8/8/8/4K3 w - - bm a \"\" \"\" #");
}

#[test]
fn reserved_tag_in_another_case_is_a_repeat_and_keeps_its_order() {
    let kings = "4k3/8/8/8/8/8/8/4K3 w - - 0 1";
    for tags in [
        format!("[Fen \"4k3/8/8/8/8/8/8/3K4 w - - 0 1\"] [FEN \"{kings}\"]"),
        format!("[variant \"Atomic\"] [Variant \"Standard\"] [FEN \"{kings}\"]"),
    ] {
        let parsed = stamma::pgn::parse(format!("{tags} *"));
        let codes: Vec<_> = parsed.diagnostics.iter().map(|problem| problem.code()).collect();
        assert_eq!(codes, [stamma::diagnostic::Code::PgnRepeatedTag]);
        let again = stamma::pgn::parse(parsed.value[0].to_string());
        assert_eq!(again.value[0].start().unwrap().to_string(), kings);
    }
}
