//! Each literal equals its run-time parse, however it is spaced or forwarded.

use stamma::pgn::{self, Game};
use stamma::query::Query;
use stamma::robot::Script;
use stamma::rotation::Rotation;
use stamma::{
    Board, Line, Position, San, TestPosition, assert_board_eq, epd, robot, rotation, san,
};
use stamma_macros::{bitboard, board, game, include_epd, include_pgn, position, query, san};

macro_rules! forward {
    ($name:ident: $($token:tt)*) => { $name!($($token)*) };
}

macro_rules! forward_string {
    ($name:ident: $text:expr) => {
        $name!($text)
    };
}

#[test]
fn board_forms_are_equal() {
    #[rustfmt::skip]
    const BOARDS: [Board; 8] = [
        board!(2k5/1pp4p/3p2p1/1R6/8/7P/PPP1b1PK/n7),
        board!("2k5/1pp4p/3p2p1/1R6/8/7P/PPP1b1PK/n7"),
        forward!(board: 2k5 / 1pp4p / 3p2p1 / 1R6 / 8 / 7P / PPP1b1PK / n7),
        forward_string!(board: r"2k5/1pp4p/3p2p1/1R6/8/7P/PPP1b1PK/n7"),
        board!["..k.....", ".pp....p", "...p..p.", ".R......", "........", ".......P", "PPP.b.PK", "n.......",],
        board!(["..k.....", ".pp....p", "...p..p.", ".R......", "........", ".......P", "PPP.b.PK", "n......."]),
        board!(..k..... .pp....p ...p..p. .R...... ........ .......P PPP.b.PK n.......),
        board! {
            . . k . . . . .
            . p p . . . . p
            ...p..p.
            .R......
            . . . . . . . .
            . . . . . . . P
            P P P . b . P K
            n . . . . . . .
        },
    ];
    assert_eq!(BOARDS, ["2k5/1pp4p/3p2p1/1R6/8/7P/PPP1b1PK/n7".parse().unwrap(); 8]);
}

#[test]
fn bare_moves_match_run_time_parse() {
    const MOVES: &[San] = san!(1.e4 e5!? 2. O-O 0-0-0+ 3... Ng1-f3 $1 {a remark} exd6 e.p. 4. e8=Q+ -- a1(N) +- Qxf7 # 1/2-1/2);
    let source = "e4 e5 O-O O-O-O+ Ng1f3 exd6 e8=Q+ -- a1=N Qxf7#";
    assert!(san::parse(source).value.moves().map(|san| san.value).eq(MOVES.iter().copied()));
    assert_eq!(san!("♘f3 {it's; fine} Qxf7#"), forward!(san: Nf3 Qxf7 #));
    assert_eq!(san![], []);
}

#[test]
fn position_keeps_every_field() {
    const FEN: &str = "1r2k1r1/8/8/8/3pP3/8/8/1R2K1R1 b Gb e3 0 12";
    const POSITION: Position = position!("1r2k1r1/8/8/8/3pP3/8/8/1R2K1R1 b Gb e3 0 12");
    assert_eq!((POSITION, POSITION.is_chess960()), (FEN.parse().unwrap(), true));
    assert_eq!(
        position! { 4k3/8/8/8/8/8/4R3/4K3 b - - 3 4 }.to_string(),
        "4k3/8/8/8/8/8/4R3/4K3 b - - 3 4"
    );
    assert!(position!("4k3/8/8/8/8/8/4R3/4K3").is_check());
}

#[test]
fn game_keeps_moves_start_and_end() {
    const LINE: Line =
        game!([FEN "4k3/P7/8/8/8/8/8/4K2R b K - 0 1"] 1... Kd7 2. O-O Kc7 3. a8=N+ *);
    let game: Game = "[FEN \"4k3/P7/8/8/8/8/8/4K2R b K - 0 1\"] Kd7 O-O Kc7 a8=N+".parse().unwrap();
    assert_eq!(
        (Some(LINE.start()), LINE.moves(), Some(LINE.end())),
        (game.start(), game.moves(), game.end())
    );
    assert_eq!(game!("1. f3 e5 2. g4 Qh4# 0-1"), game![f3 e5 g4 Qh4]);
    assert_eq!(game!().end(), Position::START);
}

#[test]
fn declarative_macros_match_run_time_parse() {
    assert_eq!(
        Some(rotation!(26, A 5, c -1234567890123456789012345678901234567890123)),
        rotation::parse("26 A5 C-23").value
    );
    assert_eq!(robot!(E n ? WW ??), robot::parse("EN?WW??").value[0].value);
}

#[test]
fn advice_does_not_stop_build() {
    assert_eq!(game!(e2-e4 e7e5 ng1f3), game!(1. e4 e5 2. Nf3));
}

#[test]
fn notation_is_not_mistaken_for_rust_expression() {
    assert_eq!(game!([ECO "B00"] e4! {BEST by include_str!("test")} Z0), game!(e4 --));
    assert_eq!([san!(OO), san!(Z0), san!(e8Q)], [san!(O - O), san!(--), san!(e8 = Q)]);
    assert_eq!(position! { 4k3/8/8/8/8/8/8/R3K2R w HA }, position!("4k3/8/8/8/8/8/8/R3K2R w KQ"));
}

#[test]
fn literals_are_constants() {
    const BOARD: Board = board![4k3 / 8 / 8 / 8 / 8 / 8 / 8 / 4K3];
    static MOVES: &[San] = san! { 1. e4 e5 2. O-O O-O-O };
    const START: Position = position!("4k3/8/8/8/8/8/8/4K3 b - - 0 1");
    const LINE: Line = game!([FEN "4k3/8/8/8/8/8/8/4K3 b - - 0 1"] 1... Kd7);
    const PLY_COUNT: usize = LINE.moves().len();
    const ROTATION: Rotation = rotation!(4, A 5);
    const SCRIPT: Script = robot!(E N ? W W);

    assert_board_eq!(START, BOARD);
    assert_eq!((LINE.start(), PLY_COUNT, MOVES.len()), (START, 1, 4));
    assert_eq!((ROTATION.turn().quarters(), SCRIPT.max_distance()), (3, 3));
}

#[test]
fn position_forms_are_equal() {
    // The last cell, the side to move and the castling right are all `b`.
    #[rustfmt::skip]
    const POSITIONS: [Position; 6] = [
        position! {
            . r . . k . . .
            . . . . . . . .
            . . . . . . . .
            . . . . . . . .
            . . . p P . . .
            . . . . . . . .
            . . . . . . . .
            . . . . K . . b
            b b e3 0 7
        },
        position!(.r..k... ........ ........ ........ ...pP... ........ ........ ....K..b b b e3 0 7),
        forward!(position: .r..k... ........ ........ ........ ...pP... ........ ........ ....K.. b b b e3 0 7),
        position!([".r..k...", "........", "........", "........", "...pP...", "........", "........", "....K..b"] b b e3 0 7),
        position!(".r..k...", "........", "........", "........", "...pP...", "........", "........", "....K..b" b b e3 0 7),
        position!("1r2k3/8/8/8/3pP3/8/8/4K2b" b b e3 0 7),
    ];
    assert_eq!(POSITIONS, ["1r2k3/8/8/8/3pP3/8/8/4K2b b b e3 0 7".parse().unwrap(); 6]);
}

#[test]
fn diagram_fields_are_optional() {
    #[rustfmt::skip]
    const POSITIONS: [Position; 4] = [
        position!(k....... ........ ........ ........ ........ ........ ........ K...... b),
        position!(k....... ........ ........ ........ ........ ........ ........ K...... b w),
        position!(k....... ........ ........ ........ ........ ........ ........ K...... b b),
        position!(k....... ........ ........ ........ ........ ........ ........ K...... b b - -),
    ];
    let expected = ["", " w", " b", " b - -"]
        .map(|fields| format!("k7/8/8/8/8/8/8/K6b{fields}").parse().unwrap());
    assert_eq!(POSITIONS, expected);
}

#[test]
fn included_games_match_run_time_parse() {
    const LINES: &[Line] = include_pgn!("../../examples/openings.pgn");
    let games = pgn::parse(include_str!("../../examples/openings.pgn")).value;
    assert_eq!((LINES.len(), games.len()), (3, 3));
    for (line, game) in LINES.iter().zip(&games) {
        assert_eq!(
            (Some(line.start()), line.moves(), Some(line.end())),
            (game.start(), game.moves(), game.end())
        );
    }
    assert_eq!(forward_string!(include_pgn: "../../examples/openings.pgn"), LINES);
}

#[test]
fn included_records_match_run_time_parse() {
    const SUITE: &[TestPosition] = include_epd!("../../examples/suite.epd",);
    let records = epd::parse(include_str!("../../examples/suite.epd")).value;
    assert_eq!((SUITE.len(), records.len()), (3, 3));
    for (test, record) in SUITE.iter().zip(&records) {
        assert_eq!(test.position, record.position);
        assert_eq!(
            [test.id(), test.comment()],
            [record.id().as_deref(), record.comment().as_deref()]
        );
        assert_eq!(
            [test.best_moves(), test.avoid_moves()],
            [record.best_moves(), record.avoid_moves()]
        );
        assert!(test.perft_counts().eq(record.perft_counts()));
    }
}

#[test]
fn included_files_are_decoded() {
    assert_eq!(include_pgn!("../ui/data/utf16.pgn"), [game!(1. e4 e5)]);
    assert_eq!(include_epd!("../ui/data/utf16.epd")[0].id(), Some("Réti"));
    assert_eq!(
        (include_pgn!("../ui/data/empty"), include_epd!("../ui/data/empty")),
        (&[][..], &[][..])
    );
}

#[test]
fn query_matches_run_time_parse() {
    macro_rules! assert_query_matches {
        ($source:literal, $($token:tt)*) => {{
            const QUERIES: [Query; 3] = [query!($source), query!($($token)*), forward!(query: $($token)*)];
            let expected: Query = $source.parse().unwrap();
            assert_eq!(QUERIES.each_ref(), [&expected; 3]);
            // `Debug` includes the spans, which `==` ignores.
            assert_eq!(format!("{:?}", QUERIES[0]), format!("{expected:?}"));
        }};
    }
    assert_query_matches!("checkmate", checkmate);
    assert_query_matches!(
        r#"flip(white move "Bx?7+ O-O e8=N") and same_position(material KBP*vKB and en_passant)"#,
        flip(white move "Bx?7+ O-O e8=N") and same_position(material KBP*vKB and en_passant)
    );
    assert_query_matches!(
        r#"player ~ "O'Neill \"Ö\" \\" and not (ECO != "B20" or has FEN) and not not stalemate"#,
        player ~ r#"O'Neill "Ö" \"# and not (ECO != "B20" or has FEN) and not not stalemate
    );
    assert_query_matches!(
        r#"plies<=40 or WhiteRatingDiff>-7.5 or Date >= "2015.03" or Round = 1 or BlackElo < 9"#,
        plies < = 40 or WhiteRatingDiff>-7.5 or Date >= "2015.03" or Round = 1 or BlackElo < 9
    );
    assert_query_matches!(
        r#"material KRPvKR or moves "1. e4 c5" or pattern "*/*/*/???N????/*/*/*/*""#,
        material KRPvKR or moves "1. e4 c5" or pattern "*/*/*/???N????/*/*/*/*"
    );
    assert_query_matches!(
        r#"position "4k3/8/8/8/8/8/8/4K3 b" or position "4k3/8/8/8/8/8/8/3K4""#,
        position "4k3/8/8/8/8/8/8/4K3 b" or position "4k3/8/8/8/8/8/8/3K4"
    );
}

#[test]
fn bitboard_forms_are_equal() {
    use stamma::{self as chess, Bitboard};
    #[rustfmt::skip]
    const BITBOARDS: [Bitboard; 10] = [
        bitboard!(a8 b8 c8 e4 g1),
        bitboard![A8, B8, C8, E4, G1,],
        bitboard!(crate = chess; [g1, e4, a8, b8, c8]),
        forward_string!(bitboard: "a8, b8 c8\ne4 g1"),
        bitboard!(XXX..... ........ ........ ........ ....x... ........ ........ ......X.),
        forward!(bitboard: XXX..... ........ ........ ........ ....x... ........ ........ ......X.),
        bitboard!(11100000 00000000 00000000 00000000 00001000 00000000 00000000 00000010),
        bitboard!["XXX.....", "........", "........", "........", "....X...", "........", "........", "......X."],
        bitboard!("\n XXX.....\r\n........\n........\n........\n....X...\n........\n........\n......X.\n"),
        bitboard! {
            X X X . . . . .
            . . . . . . . .
            . . . . . . . .
            . . . . . . . .
            . . . . 1 . . .
            . . . . . . . .
            . . . . . . . .
            . . . . . . X .
        },
    ];
    assert_eq!(BITBOARDS, [Bitboard(0x0700_0000_1000_0040); 10]);
    assert_eq!(bitboard!(), Bitboard::EMPTY);
}

#[test]
fn position_assertion_names_differing_fields() {
    let left = position!("4k3/8/8/3pP3/8/8/8/4K2R w K d6 0 2");
    for (fen, expected) in [
        ("4k3/8/8/3pP3/8/8/8/4K2R w - d6 0 2", "castling rights"),
        ("4k3/8/8/3pP3/8/8/8/4K2R w K - 3 2", "en-passant square, halfmove clock"),
        ("4k3/8/8/3pP3/8/8/8/4K2R b K - 0 9", "side to move, en-passant square, move number"),
        ("3k4/8/8/3pP3/8/8/8/4K2R w K d6 0 2", "piece placement"),
    ] {
        let right: Position = fen.parse().unwrap();
        let result =
            std::panic::catch_unwind(|| stamma::assert_position_eq!(left, right, "ply {}", 3));
        let message = result.unwrap_err().downcast::<String>().unwrap();
        let header =
            format!("ply 3: the positions differ in {expected}\n  left: {left}\n right: {fen}");
        assert!(message.starts_with(&header), "{message}");
        assert_eq!(message.contains("boards differ on d8, e8"), left.board() != right.board());
    }
}
