//! FEN as people write it.

use stamma::fen::{self, Problem, Setup};
use stamma::{Board, CastlingSide, Color, Options, Piece, Position, Square};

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

#[cfg(feature = "pgn")]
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

#[cfg(feature = "pgn")]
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
        let parsed = fen::parse_boards(&text);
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
        let parsed = fen::parse_boards(&text);
        assert_eq!((parsed.value.len(), parsed.diagnostics.len()), (0, 1), "{text}");
    }
}

#[test]
fn cell_spans_cover_their_source_text() {
    let text = "8 ♜ . . . . . . (k)\n".to_owned() + &"........\n".repeat(7);
    let cells = fen::parse_boards(&text).value[0].rows[0].spanned_cells();
    assert_eq!(cells.map(|cell| &text[cell.span.range()]).concat(), "♜......k");
}

#[test]
fn names_other_variants_in_one_error() {
    for (text, cause) in [
        ("rnbqkbnr/pppppppp/8/1PP2PP1/PPPPPPPP/PPPPPPPP/PPPPPPPP/PPPPPPPP w kq - 0 1", "Horde"),
        ("4k3/8/8/8/8/8/8/PP1P4 b - - 0 40", "Horde"),
        ("8/5p2/8/8/8/8/2R5/8 w - - 0 20", "Antichess"),
        ("rnabqkbcnr/pppppppppp/10/10/10/10/PPPPPPPPPP/RNABQKBCNR w KQkq - 0 1", "Capablanca"),
        ("rnbakabnr/9/1c5c1/p1p1p1p1p/9/9/P1P1P1P1P/1C5C1/9/RNBAKABNR r - - 0 1", "xiangqi"),
        ("lnsgkgsnl/1r5b1/ppppppppp/9/9/9/PPPPPPPPP/1B5R1/LNSGKGSNL b - 1", "shogi"),
        ("rnsmksnr/8/pppppppp/8/8/PPPPPPPP/8/RNSKMSNR w - - 0 1", "makruk"),
        ("rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR[HEhe] w KQBCDFGkqbcdfg - 0 1", "Seirawan"),
        ("rnbqkbnr/pppppppp/8/4*3/4P3/8/PPPP1PPP/RNBQKBNR b KQkq - 0 1", "duck"),
    ] {
        let error = text.parse::<Position>().unwrap_err();
        assert_eq!(error.diagnostics().len(), 1, "{text}");
        assert!(format!("{error:#}").contains(cause), "{error:#}");
    }
    assert_eq!(parse_fen("4k3/8/8/8/8/8/8/4P3").1, ["missing_king", "back_rank_pawn"]);
}

type DrawCell = fn(Option<Piece>) -> String;
type DrawRow = fn(usize, &[String]) -> String;

/// Draws `board` with `draw_cell` for each square, and `draw_row` for each rank and its cells.
fn draw_board(board: &Board, draw_cell: DrawCell, draw_row: DrawRow) -> String {
    let cells = Square::ALL.map(|square| draw_cell(board.piece_at(square)));
    cells.chunks(8).enumerate().rev().map(|(index, row)| draw_row(index + 1, row)).collect()
}

#[test]
fn printouts_of_other_programs_give_their_boards() {
    const RULE: &str = " +---+---+---+---+---+---+---+---+\n";
    const SPACER: &str = " |   |   |   |   |   |   |   |   |\n";
    let blank_cell = |piece: Option<Piece>| format!(" {} ", piece.map_or(' ', Piece::letter));
    let dot_cell = |piece: Option<Piece>| format!(" {} ", piece.map_or('.', Piece::letter));
    let marked_cell = |piece: Option<Piece>| match piece {
        Some(piece) if piece.color == Color::White => format!("-{}-", piece.letter()),
        Some(piece) => format!("<{}>", piece.letter().to_ascii_uppercase()),
        None => "   ".into(),
    };
    let tall_row = |_, cells: &[String]| format!("{RULE}{SPACER} |{}|\n{SPACER}", cells.join("|"));
    let styles: [(DrawCell, DrawRow); _] = [
        (blank_cell, |rank, cells| format!("{RULE} |{}| {rank}\n", cells.join("|"))),
        (blank_cell, |_, cells| format!("{RULE} |{}|\n", cells.join("|"))),
        (blank_cell, |_, cells| format!("│{}│\n", cells.join("│"))),
        (blank_cell, |rank, cells| format!("| {rank} |{}|\n", cells.join("|"))),
        (blank_cell, tall_row),
        (dot_cell, tall_row),
        (dot_cell, |_, cells| format!("{SPACER} |{}|\n", cells.join("|"))),
        (marked_cell, |rank, cells| format!("{RULE}{rank}  |{}|\n", cells.join("|"))),
        (
            |piece| piece.map_or('⭘', Piece::figurine).into(),
            |rank, cells| format!("  -----------------\n{rank} |{}|\n", cells.join("|")),
        ),
        (|piece| piece.map_or('□', Piece::letter).into(), |_, cells| cells.concat() + "\n"),
        (|piece| piece.map_or('-', Piece::letter).into(), |_, cells| cells.join(" ") + "\n"),
    ];
    let mut rng = fastrand::Rng::with_seed(13);
    for (draw_cell, draw_row) in styles.repeat(20) {
        let mut generate_board = || {
            let rows = [(); 7].map(|()| rng.choice(["8", "8", "r2Q3b", "1pP5", "7K"]).unwrap());
            format!("{}/3k4", rows.join("/")).parse::<Board>().unwrap()
        };
        let boards = [generate_board(), generate_board()];
        let text = boards.map(|board| draw_board(&board, draw_cell, draw_row)).join("\n");
        let parsed = fen::parse_boards(&text);
        assert!(!parsed.has_errors(), "{text}");
        assert!(parsed.value.iter().map(fen::Diagram::board).eq(boards), "{text}");
    }
}

#[test]
fn properties_below_board_hide_no_placement() {
    let board = stamma::draw::text(&Board::START, &[]);
    for (placement, board_count) in [(Board::START, 1), (Board::EMPTY, 2)] {
        let text = format!("{board}\n\nFen: {placement} w - - 0 1\nKey: 8F8F01D4\nCheckers: \n");
        let parsed = fen::parse_boards(&text);
        assert_eq!((parsed.value.len(), parsed.has_errors()), (board_count, false), "{text}");
    }
    assert!(fen::parse_boards("Key: 8F8F01D4").has_errors());
}

#[test]
fn color_marker_beside_lowercase_letters_is_rejected() {
    let parsed = fen::parse_boards("|<R>| k |   |   |   |   |   |   |\n".repeat(8));
    assert!(parsed.value.is_empty());
    assert!(matches!(parsed.diagnostics[0].problem(), Some(Problem::ColorMarker(_))));
}
