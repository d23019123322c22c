//! Moves in every notation: interpretation, completion, formatting and lines.

use fastrand::Rng;
use stamma::{Language, Move, MovePattern, Notation, Options, Position};

use crate::random;

fn parse_position(fen: &str) -> Position {
    fen.parse().unwrap()
}

fn interpret(fen: &str, text: &str) -> Result<String, String> {
    let position = parse_position(fen);
    position.interpret_move(text).map(|mv| position.uci(mv)).map_err(|error| error.to_string())
}

const START: &str = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1";
/// White can castle, promote, take en passant, and take on c4 with a bishop or a pawn.
const RICH: &str = "3b3k/4P3/8/6pP/2n5/1P6/4B3/R3K2R w KQ g6 0 1";

/// Returns random games of standard chess and Chess960, which are long enough for promotions.
fn generate_games(game_count: usize) -> Vec<Vec<(Position, Move)>> {
    let mut rng = Rng::with_seed(20);
    let generate = |index| {
        let chess960 = Options::new().chess960(true);
        let start = match index % 2 {
            0 => Position::START,
            _ => stamma::fen::parse_position_with(random::chess960_start(&mut rng), chess960)
                .value
                .unwrap(),
        };
        random::generate_game(start, 240, &mut rng)
    };
    (0..game_count).map(generate).collect()
}

#[test]
fn every_notation_and_language_reads_back_as_the_same_move() {
    let (mut rng, languages) = (Rng::with_seed(1), Vec::from_iter(Language::all()));
    for (position, mv) in generate_games(8).concat() {
        for &notation in Notation::ALL {
            let language = *rng.choice(&languages).unwrap();
            let text = position.format_move(mv, notation, language).unwrap();
            let options = Options::new().language(language);
            let read = |text: &str, options| position.interpret_move_with(text, options).value;
            assert_eq!(
                read(&text, options.notation(notation)),
                Some(mv),
                "{text} {language} {position}"
            );
            if notation != Notation::Descriptive || language == Language::English {
                assert_eq!(read(&text, options), Some(mv), "{text} {language} {position}");
            }
            // Without its letter case, a text may be the exact SAN of another move.
            let upper_case = text.to_uppercase();
            assert!(
                read(&upper_case, options).is_none_or(|read| read == mv),
                "{upper_case} {language} {position}"
            );
        }
    }
}

#[test]
fn lines_read_back_in_every_notation() {
    for game in generate_games(4) {
        let (start, moves) = (game[0].0, Vec::from_iter(game.iter().map(|ply| ply.1)));
        for &notation in Notation::ALL {
            let text = start.format_line(&moves, notation, Language::English).unwrap();
            assert_eq!(start.parse_line(&text).unwrap(), moves, "{text}");
            assert_eq!(
                start.parse_line_with(&text, Options::new().notation(notation)).value,
                moves
            );
        }
    }
}

#[test]
fn typed_styles_give_their_move() {
    for (fen, expected, texts) in [
        (
            START,
            "e2e4",
            &[
                "E4",
                "e2 e4",
                "E2E4",
                "e2-e4",
                "1. e4",
                "1.e4!",
                "1 e4",
                "5254",
                "1. 5254",
                "5254.",
                "P-K4",
                "p - k 4",
                "pawn to e4",
                "Pawn e4",
                "e2 to e4",
                "e two to e four",
                " e4\r\n",
            ][..],
        ),
        (
            START,
            "g1f3",
            &[
                "NF3",
                "nf3",
                "Nf3.",
                "N f3",
                "Ng1-f3",
                "♘f3",
                "♞f3",
                "Kt-KB3",
                "KN-B3",
                "knight g to f3",
                "Knight from g1 to f3",
            ],
        ),
        (
            RICH,
            "e1g1",
            &[
                "O-O",
                "0-0",
                "oo",
                "o o",
                "e1h1",
                "5171",
                "castle kingside",
                "castles short",
                "castle king side",
                "Castles KR",
            ],
        ),
        (
            RICH,
            "e1c1",
            &["o-o-o", "O - O - O", "long castle", "castle queen-side", "Castles (Q)", "E1C1"],
        ),
        (
            RICH,
            "e7e8n",
            &["e8N", "E8=N", "e8 promote to knight", "e7e8n", "57584", "P-K8(Kt)", "e8 knight"],
        ),
        (
            RICH,
            "e7d8q",
            &["exd8=Q+", "ed=Q", "PxB=Q ch", "pawn takes bishop, promote to queen, check"],
        ),
        (
            RICH,
            "h5g6",
            &["hxg6 e.p.", "hg", "PxP e.p.", "en passant", "pawn takes pawn", "h takes g"],
        ),
        (RICH, "e2c4", &["Bxc4", "BxN", "bishop takes", "bishop takes knight on c4"]),
        (RICH, "b3c4", &["bxc4", "PxN", "pawn takes c4", "b pawn takes"]),
        (RICH, "a1d1", &["rook a to d1", "Rad1", "QR-Q1", "R/R1-Q1", "rd1"]),
    ] {
        for text in texts {
            assert_eq!(interpret(fen, text).as_deref(), Ok(expected), "{text}");
        }
    }
}

#[test]
fn text_with_two_readings_gives_no_move_and_lists_them() {
    const OPEN: &str = "4k3/8/8/8/8/8/8/1NBQK3 w - - 0 1";
    for (fen, text, expected) in [
        (OPEN, "B1D2", &["Bd2", "Nd2"][..]),
        (OPEN, "Q-B3", &["Qb3", "Qf3"]),
        (RICH, "BXC4", &["Bxc4", "bxc4"]),
        (RICH, "castle", &["O-O", "O-O-O"]),
        (RICH, "e8", &["e8=B", "e8=N", "e8=Q+", "e8=R+"]),
    ] {
        let error = parse_position(fen).interpret_move(text).unwrap_err();
        let fixes = error.diagnostics()[0].fixes().iter().map(|fix| &fix.replacement[..]);
        assert_eq!(Vec::from_iter(fixes), expected, "{text}");
    }
    for (text, notation, expected) in [
        ("B1D2", Notation::Uci, "b1d2"),
        ("B1D2", Notation::San, "c1d2"),
        ("Q-B3", Notation::Descriptive, "d1f3"),
    ] {
        let parsed =
            parse_position(OPEN).interpret_move_with(text, Options::new().notation(notation));
        assert_eq!(parsed.value.unwrap().to_string(), expected);
    }
    for text in ["b1d2", "b1 d2", "b1-d2"] {
        assert_eq!(interpret(OPEN, text).unwrap(), "b1d2");
    }
}

#[test]
fn errors_speak_of_the_typed_move() {
    const PINNED: &str = "4r2k/8/8/8/2n5/1P6/4B3/4K3 w - - 0 1";
    for (fen, text, expected) in [
        (START, "bishop to c4", "the bishop on f1 is blocked by the pawn on e2"),
        (START, "pawn takes", "no legal move fits `pawn takes`"),
        (START, "Nf3+", "no legal move fits `Nf3+`"),
        (START, "e9", "there is no rank 9"),
        (START, "hello there", "`hello there` is not a move"),
        (START, "--", "passes the turn"),
        (PINNED, "Bxc4", "pinned"),
    ] {
        let error = parse_position(fen).interpret_move(text).unwrap_err();
        assert!(error.to_string().contains(expected), "{text}: {error}");
        assert!(
            !["brace", "sheet"].iter().any(|word| format!("{error:#}").contains(word)),
            "{error:#}"
        );
    }
}

#[test]
fn every_prefix_of_a_move_completes_to_it() {
    for (position, mv) in generate_games(1).concat().into_iter().step_by(24) {
        for notation in
            [Notation::San, Notation::Long, Notation::Uci, Notation::Iccf, Notation::Figurine]
        {
            let text = position.format_move(mv, notation, Language::English).unwrap();
            for (end, _) in text.char_indices() {
                assert!(
                    position.complete_move(&text[..end]).contains(&mv),
                    "{text} {end} {position}"
                );
            }
        }
    }
    for (text, expected) in
        [("", 20), ("N", 4), ("nf", 1), ("K", 0), ("kni", 4), ("e", 2), ("P-K", 8), ("z", 0)]
    {
        assert_eq!(Position::START.complete_move(text).len(), expected, "{text}");
    }
}

#[test]
fn patterns_leave_free_what_they_omit() {
    for (text, expected) in
        [("Bc4", 1), ("Bxc4+", 0), ("c4", 1), ("R?1", 5), ("?x??", 6), ("e8", 4), ("O-O", 1)]
    {
        let pattern: MovePattern = text.parse().unwrap();
        assert_eq!(pattern.find_moves(&parse_position(RICH)).len(), expected, "{text}");
    }
}

#[test]
fn later_moves_settle_a_descriptive_move_only_if_one_reading_remains() {
    let parse = |text| {
        Position::START.parse_line_with(text, Options::new().notation(Notation::Descriptive))
    };
    let settled = parse("1. P - B 4 P - Q 4 2. P x P Q x P");
    assert_eq!((settled.value[0].to_string(), settled.diagnostics.len()), ("c2c4".into(), 0));
    for text in ["1. P-B4 P-K3 2. P-K3", "1. N-B3 P-K3 2. N-N1 P-K4", "1. N-B3 P-K3 2. N-B3 P-K4"] {
        let parsed = parse(text);
        assert_eq!((parsed.value.len(), parsed.diagnostics.len()), (0, 1), "{text}");
        assert_eq!(parsed.diagnostics[0].fixes().len(), 2, "{text}");
    }
    let endless = "P-R3 P-R3 P-N3 P-N3 P-B3 P-B3 N-R3 N-R3 B-N2 B-N2 ".repeat(1000);
    assert!(parse(&endless).has_errors());
}

#[test]
fn parse_move_offers_the_interpreted_move() {
    for (text, expected) in [("E2E4", "e4"), ("knight to f3", "Nf3"), ("5254", "e4")] {
        let error = Position::START.parse_move(text).unwrap_err();
        let fix = &error.diagnostics()[0].fixes()[0];
        let mut fixed = text.to_owned();
        fixed.replace_range(fix.span.range(), &fix.replacement);
        assert_eq!(fixed, expected);
    }
}

#[test]
fn help_for_one_move_does_not_speak_of_a_game() {
    for text in ["hello", "", "Nxf3", "e4+", "Sf3", "Nf4", "Bc4"] {
        let start = Position::START;
        for error in [start.parse_move(text).err(), start.interpret_move(text).err()] {
            let report = format!("{:#}", error.unwrap());
            for word in ["{}", "game", "miscopied", "sheet", "earlier"] {
                assert!(!report.contains(word), "{report}");
            }
        }
    }
}
