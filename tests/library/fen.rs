//! FEN as people write it.

use stamma::fen::{self, Problem, Setup};
use stamma::{Board, CastlingSide, Color, Options, Position, Square};

const KINGS: &str = "4k3/8/8/8/8/8/8/4K3";

/// Returns the position and the codes other than advice.
fn parse_fen(text: &str) -> (Option<String>, Vec<&'static str>) {
    let parsed = fen::parse_position(text);
    let codes = parsed
        .diagnostics
        .iter()
        .map(|diagnostic| &diagnostic.code().id()["stamma::fen::".len()..]);
    (
        parsed.value.map(|position| position.to_string()),
        codes.filter(|code| *code != "spelling").collect(),
    )
}

#[test]
fn accepts_non_canonical_fen() {
    for (text, standard) in [
        ("4k3/8/8/8/8/8/8/4K3", "4k3/8/8/8/8/8/8/4K3 w - - 0 1"),
        ("4k3/8/8/8/8/8/8/4K3 b - - 3 9;", "4k3/8/8/8/8/8/8/4K3 b - - 3 9"),
        ("4k3/8/8/8/8/8/8/4K3 ; ", "4k3/8/8/8/8/8/8/4K3 w - - 0 1"),
        ("4k3/8/8/8/8/8/8/4K2R_b_K_-_3_9", "4k3/8/8/8/8/8/8/4K2R b K - 3 9"),
        ("4♚3/8/8/8/8/8/8/4♔3 b", "4k3/8/8/8/8/8/8/4K3 b - - 0 1"),
        ("4k3/8/8/8/8/8/4R3/4K3", "4k3/8/8/8/8/8/4R3/4K3 b - - 0 1"),
        (
            " r3k2r/8/8/8/8/8/8/R3K2R  b  qkQK  –  5000 0\r\n",
            "r3k2r/8/8/8/8/8/8/R3K2R b KQkq - 5000 1",
        ),
        ("4k3/8/8/8/4P3/8/8/4K3 b - e3 0 1", "4k3/8/8/8/4P3/8/8/4K3 b - - 0 1"),
        ("4k3/8/8/8/3pP3/8/8/4K3 b - e3 0 1", "4k3/8/8/8/3pP3/8/8/4K3 b - e3 0 1"),
        ("1r2k1r1/8/8/8/8/8/8/1R2K1R1 w BGbg - 0 1", "1r2k1r1/8/8/8/8/8/8/1R2K1R1 w GBgb - 0 1"),
        ("NNNNNNNN/NNNNNNNN/8/8/8/8/8/k3K3 w", "NNNNNNNN/NNNNNNNN/8/8/8/8/8/k3K3 w - - 0 1"),
    ] {
        assert_eq!(parse_fen(text), (Some(standard.into()), vec![]), "{text}");
    }
}

#[test]
fn stale_castling_right_is_dropped() {
    let text = "1r2k1r1/8/8/8/8/8/8/R3K1R1 w KQ - 0 1";
    assert_eq!(
        parse_fen(text),
        (Some("1r2k1r1/8/8/8/8/8/8/R3K1R1 w Q - 0 1".into()), vec!["stale_castling"])
    );
    assert!(text.parse::<Position>().is_err());
}

#[test]
fn reports_every_invalid_field() {
    assert_eq!(
        parse_fen("4k3/8/8/8/8/8/8/4K4 x 0-0 e4 O l !"),
        (
            None,
            vec!["rank_length", "side", "castling", "en_passant", "clock", "clock", "extra_text"]
        )
    );
}

#[test]
fn names_one_cause_for_foreign_syntax() {
    for (text, code, cause) in [
        ("4k3\\8\\8\\8\\8\\8\\8\\4K3 w - - 0 1", "character", "backslash"),
        ("4k3\\/8\\/8\\/8\\/8\\/8\\/8\\/4K3 w - - 0 1", "character", "backslash"),
        ("4k3/8/8/8/8/8/8/4K3/ w - - 0 1", "rank_count", "crazyhouse"),
        ("4k3/8/8/8/8/8/8/4K3[] w - - 0 1", "variant", "crazyhouse"),
        ("4k3/8/8/8/8/8/8/4K3[Nq] w - - 0 1", "variant", "crazyhouse"),
        ("4k3/8/8/8/8/8/8/4K3/Nq w - - 0 1", "variant", "crazyhouse"),
        ("4k3/8/8/8/8/8/8/Q~3K3 w - - 0 1", "variant", "crazyhouse"),
        ("4k3/8/8/8/8/8/8/4K3 w - - 0 1 +0+0", "variant", "three-check"),
        ("4k3/8/8/8/8/8/8/4K3 w - - 3+3 0 1", "variant", "three-check"),
    ] {
        assert_eq!(parse_fen(text), (None, vec![code]), "{text}");
        assert!(format!("{:#}", text.parse::<Position>().unwrap_err()).contains(cause), "{text}");
        assert_eq!(stamma::epd::parse(text).diagnostics.len(), 1, "{text}");
    }
}

#[test]
fn every_rejected_record_has_error() {
    let mut rng = fastrand::Rng::with_seed(22);
    for _ in 0..5000 {
        let mut text = format!("{KINGS} w - - 0 1");
        for _ in 0..rng.usize(1..4) {
            let index = rng.usize(..text.len());
            let inserted = *rng.choice(b" \0\n_;,\"')}[]/\\~+-.1Kx").unwrap();
            text.replace_range(index..index + rng.usize(..2), &char::from(inserted).to_string());
        }
        let parsed = fen::parse_position(&text);
        assert_eq!(parsed.value.is_none(), parsed.has_errors(), "{text:?}");
        for line in stamma::epd::Lines::new(&text, Options::new()) {
            assert_eq!(line.value.is_none(), line.has_errors(), "{text:?}");
        }
        let parsed = fen::parse(&text);
        assert!(parsed.has_errors() || !parsed.value.is_empty(), "{text:?}");
    }
}

#[test]
fn separator_fixes_give_valid_fen() {
    for text in ["4k3\\8\\8\\8\\8\\8\\8\\4K3 w", "4k3/8/8/8/8/8/8/4K3/ w"] {
        let fix = fen::parse_position(text).diagnostics[0].fixes()[0].clone();
        let mut fixed = text.to_owned();
        fixed.replace_range(fix.span.range(), &fix.replacement);
        assert_eq!(fixed, format!("{KINGS} w"));
    }
}

#[test]
fn advice_is_given_exactly_for_non_canonical_fen() {
    for (fields, count) in
        [(" w - - 0 1", 0), (" w - - 0 1\n", 0), (" w - - 0 1;", 1), ("_w_-_-_0_1", 1), (" w", 1)]
    {
        let text = format!("{KINGS}{fields}");
        assert_eq!(fen::parse_position(&text).diagnostics.len(), count, "{text}");
        assert!(fen::parse_position_with(&text, Options::new()).diagnostics.is_empty());
    }
}

#[test]
fn chess960_rights_round_trip_without_options() {
    for text in [
        "bbqnnrkr/pppppppp/8/8/4P3/8/PPPP1PPP/BBQNNRKR b KQkq - 0 1",
        "rr2k3/8/8/8/8/8/8/RR2K2R w KBb - 0 1",
        "r3k2r/8/8/8/8/8/8/R3K2R w KQkq - 0 1",
    ] {
        let position = fen::parse_position_with(text, Options::new().chess960(true)).value.unwrap();
        let mut epd = Vec::new();
        position.append_epd_to(&mut epd);
        assert_eq!(position.to_string().parse::<Position>().unwrap(), position);
        assert_eq!(String::from_utf8(epd).unwrap().parse::<Position>().unwrap(), position);
    }
}

#[test]
fn setup_is_validated_like_fen() {
    let board = "r3k3/8/8/8/3pP3/8/8/4K3".parse().unwrap();
    let setup = Setup::new(board).turn(Color::Black).halfmove_clock(0).move_number(7);
    let valid = setup.castling(Color::Black, CastlingSide::ALL[1]).en_passant(Square::E3);
    assert_eq!(valid.to_position().unwrap().to_string(), format!("{board} b q e3 0 7"));
    let error = setup.en_passant(Square::A3).to_position().unwrap_err();
    assert!(matches!(error.diagnostics()[0].problem(), Some(Problem::StaleEnPassant { .. })));
    assert!(setup.castling(Color::White, CastlingSide::ALL[0]).to_position().is_err());
}

#[test]
fn diagram_from_black_side_needs_both_kinds_of_label() {
    let rows = [
        "K.......", "........", "........", "...P....", "........", "........", "........",
        ".......k",
    ];
    let labelled: String = (1..).zip(rows).map(|(rank, row)| format!("{rank} {row}\n")).collect();
    let files = "  h g f e d c b a\n";
    let expected: Board = "k7/8/8/8/4P3/8/8/7K".parse().unwrap();
    for text in [
        format!("{labelled}{files}Black to move"),
        format!("{files}{labelled}"),
        format!("{files}{labelled}\n{files}"),
    ] {
        assert_eq!(text.parse::<Board>().unwrap(), expected, "{text}");
    }
    for text in [labelled, rows.join("\n") + "\n" + files] {
        let parsed = fen::parse(&text);
        assert_eq!((parsed.value.len(), parsed.diagnostics.len()), (0, 1), "{text}");
    }
}

#[test]
fn cell_spans_cover_their_source_text() {
    let text = "8 ♜ . . . . . . (k)\n".to_owned() + &"........\n".repeat(7);
    let cells = fen::parse(&text).value[0].rows[0].spanned_cells();
    assert_eq!(cells.map(|cell| &text[cell.span.range()]).concat(), "♜......k");
}
