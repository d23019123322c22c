//! Moves parsed without a board.

use fastrand::Rng;
use stamma::{Language, Options, Position, Role, San, pgn, san};

#[test]
fn san_round_trips_through_display() {
    let mut rng = Rng::with_seed(20);
    for _ in 0..30 {
        for (position, _) in crate::random::generate_game(Position::START, 200, &mut rng) {
            for san in position.legal_moves().into_iter().map(|mv| position.san(mv).unwrap()) {
                assert_eq!(san.to_string().parse::<San>().unwrap(), san);
            }
        }
    }
}

#[test]
fn accepts_non_canonical_spellings() {
    for (standard, spellings) in [
        ("O-O", &["0-0", "o-o", "O–O", "OO", "00"][..]),
        ("O-O-O", &["0-0-0", "ooo", "000"]),
        ("e8=Q", &["e8Q", "e8(Q)", "e8/Q", "e8=q", "e8=♕"]),
        ("Nxf3+", &["N×f3+", "N:f3++", "Nf3:+", "♘xf3 +", "nxf3+!?"]),
        ("exd6", &["exd6 e.p.", "exd6ep"]),
        ("--", &["Z0", "0000"]),
    ] {
        for spelling in spellings {
            assert_eq!(spelling.parse::<San>().unwrap().to_string(), standard);
        }
    }
}

#[test]
fn rejects_moves_that_no_board_allows() {
    for text in ["e9", "axc3", "e4=Q", "e8", "Ke8=Q", "g1f3", "b1c3", "Sf3", "Pf3", "", "e4 e5"] {
        assert!(text.parse::<San>().is_err(), "{text}");
    }
}

#[test]
fn lowercase_b_is_a_pawn_where_possible() {
    assert_eq!(
        san::pieces_moved("bxc4 bc4 bf4 nf3").unwrap(),
        [Role::Pawn, Role::Pawn, Role::Bishop, Role::Knight]
    );
    assert!(san::pieces_moved("bf4 Nf3").is_err());
    assert_eq!("1. e4 e5 2. bc4 nf6".parse::<pgn::Game>().unwrap().moves()[2].role(), Role::Bishop);
}

#[test]
fn each_language_accepts_its_piece_letters() {
    let english = "1. e4 e5 2. Nf3 Nc6 3. Bb5 Qe7 4. Rg1 Kd8";
    for language in Language::all() {
        let translate = |c| {
            Role::ALL
                .into_iter()
                .find(|role| role.letter() == c)
                .and_then(|role| language.letter(role))
        };
        let text: String = english.chars().map(|c| translate(c).unwrap_or(c)).collect();
        let game = pgn::Games::new(&text, Options::new().language(language)).next().unwrap();
        assert_eq!(game.moves(), english.parse::<pgn::Game>().unwrap().moves(), "{language}");
    }
}

#[test]
fn uci_promotions_are_the_same_in_every_language() {
    for fen in ["rnbqrbn1/PPPPPPPP/8/8/8/8/8/K6k w", "k6K/8/8/8/8/8/pppppppp/RNBQRBN1 b"] {
        let position: Position = fen.parse().unwrap();
        let mut promotions = position.legal_moves();
        promotions.retain(|mv| mv.promotion().is_some());
        assert!(promotions.len() > 50);
        for language in Language::all() {
            let options = Options::new().language(language);
            for &mv in &promotions {
                let uci = position.uci(mv);
                assert_eq!(position.parse_move_with(&uci, options).value, Some(mv), "{language}");
                let source = format!("[FEN \"{position}\"] {uci} *");
                let game = pgn::Games::new(&source, options).next().unwrap();
                assert_eq!(game.moves(), [mv], "{uci} in {language}");
            }
        }
    }
}

#[test]
fn other_promotions_have_the_letters_of_the_language() {
    let position: Position = "8/P7/8/8/8/8/8/K6k w".parse().unwrap();
    for (language, text, expected) in [
        (Language::Hungarian, "a8=B", Some(Role::Rook)),
        (Language::Hungarian, "a7-a8B", Some(Role::Rook)),
        (Language::Hungarian, "a7-a8b", None),
        (Language::German, "a7a8d", Some(Role::Queen)),
        (Language::German, "a7-a8q", Some(Role::Queen)),
    ] {
        let parsed = position.parse_move_with(text, Options::new().language(language));
        assert_eq!(parsed.value.and_then(|mv| mv.promotion()), expected, "{text}");
    }
}

#[test]
fn russian_king_has_two_letters() {
    let parse = |source| san::pieces_moved_with(source, Options::new().language(Language::Russian));
    let expected = [Role::King, Role::Knight, Role::King, Role::Queen, Role::Rook, Role::Bishop];
    assert_eq!(parse("Крe2 Кf6 Kpe1 Фd7 Л:a7 Сb4").unwrap(), expected);
    assert!(parse("Kf3").is_err());
}

#[test]
fn syntax_check_matches_replay_on_legal_games() {
    let mut rng = Rng::with_seed(21);
    for _ in 0..100 {
        let mut source = String::new();
        for (position, mv) in crate::random::generate_game(Position::START, 40, &mut rng) {
            // The first number is right, because the syntax check starts counting from it.
            let error =
                if position.move_number() > 1 && rng.u8(..8) == 0 { rng.u64(1..3) } else { 0 };
            if position.turn() == stamma::Color::White {
                source += &format!("{}. ", position.move_number() + error);
            }
            let san = position.san(mv).unwrap();
            let suffix = rng.choice(["", "", "!?", " {a}", " $14", "\n"]).unwrap();
            source += &format!("{san}{suffix} ");
        }
        let (checked, replayed) = (san::parse(&source), pgn::parse(&source));
        assert!(
            checked.value.moves().map(|san| san.value).eq(replayed.value[0].sans()),
            "{source}"
        );
        let describe = |diagnostic: &stamma::diagnostic::Diagnostic| {
            (diagnostic.span(), diagnostic.to_string())
        };
        assert!(
            checked.diagnostics.iter().map(describe).eq(replayed.diagnostics.iter().map(describe)),
            "{source}"
        );
    }
}
