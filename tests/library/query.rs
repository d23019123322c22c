//! The query language.

use fastrand::Rng;
use stamma::diagnostic::Code;
use stamma::pgn::{self, Game};
use stamma::query::{self, Material, Pattern, Query};
use stamma::{Bitboard, Position};

fn parse_game(source: &str) -> Game {
    pgn::parse(source).value.remove(0)
}

fn evaluate(query: &str, game: &Game) -> bool {
    query.parse::<Query>().unwrap().matches(game)
}

#[track_caller]
fn assert_partition(game: &str, matching: &[&str], others: &[&str]) {
    let game = parse_game(game);
    matching.iter().for_each(|query| assert!(evaluate(query, &game), "{query}"));
    others.iter().for_each(|query| assert!(!evaluate(query, &game), "{query}"));
}

#[test]
fn tags_compare_as_numbers_or_strings() {
    assert_partition(
        r#"[White "Orlen, Mira"] [Black "Straße, TÅVIK"] [WhiteElo "950"] [BlackElo "?"] [Round "3.5"]
           [Site ""] [Event "The \"A\" Cup 2015"] [TimeControl "600+0"] [Score "inf"] *"#,
        &[
            "WhiteElo < 2700",
            "whiteelo=950.0",
            "TimeControl = 600",
            r#"WhiteElo > "2700""#,
            "Round > 3 and Round = 3.5",
            r#"player ~ "ORLEN" and player ~ "tåvik" and Black ~ "strasse""#,
            "Event ~ 2015",
            r#"White = "Orlen, Mira""#,
            r#"Event = "The \"A\" Cup 2015""#,
            "has BlackElo",
            "not BlackElo > 0",
            "WhiteElo > -1",
            r#"White != "x""#,
        ],
        &[
            "BlackElo > 0",
            "BlackElo != 0",
            r#"BlackElo = "?""#,
            r#"Site != "x""#,
            r#"ECO != "A00""#,
            r#"White = "orlen, mira""#,
            "TimeControl > 600",
            "Score > 0",
            "has ECO",
            r#"player ~ "x""#,
        ],
    );
}

#[test]
fn dates_compare_where_unknown_parts_do_not_matter() {
    assert_partition(
        r#"[Date "2015.??.??"] [UTCDate "2015-3-21"] [EventDate "????.??.??"] [EndDate "198?.??.??"] *"#,
        &[
            r#"Date >= "2015""#,
            "Date = 2015",
            r#"Date <= "2015""#,
            r#"Date > "2014.12.31""#,
            r#"Date != "2016.01""#,
            r#"utcdate = "2015.03""#,
            r#"UTCDate < "2015/03/22""#,
            "EndDate < 1990",
            r#"Date ~ "??""#,
        ],
        &[
            r#"Date > "2015""#,
            r#"Date >= "2015.06""#,
            r#"Date < "2015.06""#,
            r#"Date = "2015.06""#,
            r#"Date != "2015.06""#,
            "EventDate < 2015",
            "EventDate >= 2015",
            "EventDate != 2015",
            "EndDate < 1985",
        ],
    );
}

#[test]
fn move_tests_use_main_line() {
    assert_partition(
        "1. f3 e5 (1... d5) 2. g4 Qh4# 0-1",
        &[
            "checkmate and plies = 4",
            r#"moves "f3""#,
            r#"moves "1.f2f3 e5 2. g4 Qh4#""#,
            r#"position "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1""#,
            r#"position "rnbqkbnr/pppppppp/8/8/8/5P2/PPPPP1PP/RNBQKBNR b""#,
            r#"pattern "*/*/*/4p3/???????q/*/*/*""#,
            "material KQRRBBNNPPPPPPPPvKQRRBBNNPPPPPPPP",
        ],
        &[
            "stalemate",
            r#"moves "f3 d5""#,
            r#"moves "f3 e5 g4 Nc6 h3""#,
            "material KvK",
            r#"position "rnbqkbnr/pppppppp/8/8/8/5P2/PPPPP1PP/RNBQKBNR w""#,
            r#"pattern "*/*/*/???p????/*/*/*/*""#,
        ],
    );
    assert_partition(
        r#"[FEN "k7/8/1K6/8/8/8/8/2Q5 w"] 1. Qc7"#,
        &["stalemate", "material KQvK"],
        &["material KvKQ"],
    );
    assert_partition("1. e4 e5 2. Ke3 Nc6", &["plies = 2", r#"moves "e4 e5""#], &["checkmate"]);
}

#[test]
fn precedence_is_not_then_and_then_or() {
    assert_partition(
        r#"[A "1"] *"#,
        &[
            "has A or has B and has C",
            "not has B and has A",
            "not(has B or has C)",
            "not not has A",
        ],
        &["(has A or has B) and has C", "not has A or has B"],
    );
}

#[test]
fn tags_decide_early_only_if_moves_cannot_change_result() {
    let game = parse_game(r#"[A "1"] *"#);
    for (query, expected) in [
        ("has A or checkmate", Some(true)),
        ("checkmate and has B", Some(false)),
        ("not (checkmate or has A)", Some(false)),
        ("has A and not checkmate", None),
        ("has B or plies > 1", None),
    ] {
        assert_eq!(query.parse::<Query>().unwrap().matches_tags(&game), expected, "{query}");
    }
}

/// Returns a random game and all of its positions, the start included.
fn generate_game(rng: &mut Rng) -> (Game, Vec<Position>) {
    let (mut positions, mut source) = (vec![Position::START], String::new());
    for _ in 0..rng.usize(..250) {
        let mut position = positions[positions.len() - 1];
        let Some(mv) = rng.choice(position.legal_moves()) else { break };
        source += &format!("{} ", position.san(mv).unwrap());
        position.play(mv).unwrap();
        positions.push(position);
    }
    (parse_game(&(source + "*")), positions)
}

#[test]
fn pruned_search_matches_full_scan() {
    let mut rng = Rng::with_seed(41);
    let games: Vec<_> = (0..12).map(|_| generate_game(&mut rng)).collect();
    let mut counts = [0; 2];
    for _ in 0..400 {
        let board = *rng.choice(&rng.clone().choice(&games).unwrap().1).unwrap().board();
        let material = Material::from_board(&board);
        let pattern = Pattern::new(board, Bitboard(rng.u64(..) | rng.u64(..) | rng.u64(..)));
        assert_eq!(pattern.to_string().parse::<Pattern>().unwrap(), pattern);
        let queries = [
            format!("material {material}"),
            format!("position \"{board}\""),
            format!("pattern \"{pattern}\""),
        ];
        let queries = queries.map(|query| query.parse::<Query>().unwrap());
        for (game, positions) in &games {
            let boards = || positions.iter().map(Position::board);
            let expected = [
                boards().any(|actual| Material::from_board(actual) == material),
                boards().any(|actual| *actual == board),
                boards().any(|actual| pattern.matches(actual)),
            ];
            assert_eq!(queries.each_ref().map(|query| query.matches(game)), expected);
            expected.into_iter().for_each(|is_match| counts[usize::from(is_match)] += 1);
        }
    }
    assert!(counts.iter().all(|&count| count > 1000));
}

#[test]
fn each_error_has_its_code_span_and_fix() {
    for (source, code, text, fix) in [
        ("", Code::QuerySyntax, "", None),
        ("checkmat", Code::QuerySyntax, "checkmat", Some("checkmate")),
        ("materail KRvK", Code::QuerySyntax, "materail", Some("material")),
        ("NOT checkmate", Code::QuerySyntax, "NOT", Some("not")),
        (r#"playr ~ "x""#, Code::QuerySyntax, "playr", Some("player")),
        ("has A AND has B", Code::QuerySyntax, "AND", Some("and")),
        ("has A || has B", Code::QuerySyntax, "||", Some("or")),
        ("has A and", Code::QuerySyntax, "", None),
        ("has and has B", Code::QuerySyntax, "and", None),
        ("(has A", Code::QuerySyntax, "(", Some(")")),
        ("has A)", Code::QuerySyntax, ")", None),
        ("WhiteElo 2700", Code::QuerySyntax, "2700", None),
        ("WhiteElo == 2700", Code::QuerySyntax, "=", Some("")),
        ("Result = 1-0", Code::QuerySyntax, "1-0", Some("\"1-0\"")),
        ("White = 'Orlen'", Code::QuerySyntax, "'Orlen'", Some("\"Orlen\"")),
        (r#"White = "a or b"#, Code::QuerySyntax, "\"a or b", Some("\"")),
        (r#"plies > "4""#, Code::QueryValue, "\"4\"", None),
        (r#"Date > "21.03.2015""#, Code::QueryValue, "\"21.03.2015\"", None),
        ("material RvK", Code::QueryMaterial, "RvK", None),
        (r#"pattern "*/*""#, Code::QueryPattern, "*/*", None),
        (r#"pattern "*/*/*/*/*/*/*/7""#, Code::QueryPattern, "7", None),
        (r#"pattern "*/*/*/*/*/*/*/7x""#, Code::QueryPattern, "x", None),
        (r#"position "8/8/8/9/8/8/8/8""#, Code::FenCharacter, "9", None),
        (r#"position "8/8/8/8/8/8/8/7""#, Code::FenRankLength, "7", None),
        (r#"position "8/8/8/8/8/8/8/8 white""#, Code::FenSide, "white", Some("w")),
        (r#"moves "e4 e9""#, Code::SanOffBoard, "e9", None),
        (r#"moves "1. e4 e5 2. Ke3""#, Code::SanCannotReach, "Ke3", Some("Ke2")),
    ] {
        let parsed = query::parse(source);
        let [diagnostic] = &parsed.diagnostics[..] else {
            panic!("{source}: {:?}", parsed.into_result())
        };
        assert_eq!(
            (diagnostic.code(), &source[diagnostic.span().range()]),
            (code, text),
            "{source}"
        );
        assert!(fix.is_none_or(|fix| diagnostic.fixes()[0].replacement == fix), "{source}");
        assert_eq!(parsed.value, None);
    }
}

#[test]
fn one_run_reports_every_invalid_test() {
    let parsed = query::parse(r#"(checkmat or moves "e5") and has ECO and not material K"#);
    let columns = parsed.diagnostics.iter().map(|diagnostic| diagnostic.location().column);
    assert_eq!(columns.collect::<Vec<_>>(), [2, 21, 55]);
}

#[test]
fn nesting_is_limited_and_chains_are_not() {
    let nest = |depth| format!("{}checkmate{}", "(".repeat(depth), ")".repeat(depth));
    assert!(nest(Query::MAX_DEPTH).parse::<Query>().is_ok());
    for source in [nest(Query::MAX_DEPTH + 1), nest(100_000), "not ".repeat(100_000)] {
        let error = source.parse::<Query>().unwrap_err();
        assert!(error.diagnostics().iter().map(|error| error.code()).eq([Code::QueryDepth]));
    }
    assert!(evaluate(&("has B or ".repeat(5000) + "has A"), &parse_game(r#"[A "1"] *"#)));
}
