//! The messages and the fixes for each way that a move can fail.

use stamma::diagnostic::{Diagnostic, Severity};
use stamma::pgn::{self, Games};
use stamma::{Language, Options, Position, Role};

fn find_first_error(text: &str) -> Diagnostic {
    pgn::parse(text)
        .diagnostics
        .into_iter()
        .find(|diagnostic| diagnostic.severity() == Severity::Error)
        .expect(text)
}

fn apply_first_fix(text: &str) -> String {
    let error = find_first_error(text);
    let fix = error.fixes().first().unwrap_or_else(|| panic!("no fix for {error:#}"));
    [&text[..fix.span.start], &fix.replacement, &text[fix.span.end..]].concat()
}

fn prepend_fen(fen: &str, moves: &str) -> String {
    format!("[FEN \"{fen}\"] {moves}")
}

#[test]
fn each_cause_has_its_message() {
    for (text, expected) in [
        ("1. Ncd2".into(), "White has no knight on the c-file"),
        ("1. e3e4".into(), "White has no piece on e3"),
        ("1. Nf4".into(), "the knights on b1 and g1 cannot reach f4 in one move"),
        ("1. e4 e5 2. e5".into(), "the pawn on e4 is blocked by the pawn on e5"),
        ("1. e4 e5 2. exd5".into(), "the pawn on e4 has nothing to capture on d5"),
        (
            "1. e4 f5 2. Qh5+ Nf6".into(),
            "the king on e8 is in check from the queen on h5, and would still be",
        ),
        ("1. e4 f5 2. Qh5+ --".into(), "is in check from the queen on h5"),
        (
            "1. e4 d5 2. Ke2 d4 3. Ke3".into(),
            "on e3 the king would be in check from the pawn on d4",
        ),
        ("1. O-O".into(), "castling is blocked by the bishop on f1 and the knight on g1"),
        ("1. h4 a6 2. Rh2 a5 3. Rh1 a4 4. O-O".into(), "because the rook has moved from h1"),
        ("1. g4 b6 2. Bh3 Bb7 3. f4 Bxh1 4. O-O".into(), "because the rook on h1 was taken"),
        (
            prepend_fen("4k3/8/8/8/8/8/8/4K2R w -", "1. O-O"),
            "White has no right to castle kingside",
        ),
        (
            prepend_fen("4r1k1/8/8/8/8/8/8/4K2R w K", "1. O-O"),
            "cannot castle while in check from the rook on e8",
        ),
        (
            prepend_fen("4k3/3p4/8/K3P2r/8/8/8/8 b", "1... d5 2. exd6"),
            "opens the king on a5 to the rook on h5",
        ),
        ("1. f3 e5 2. g4 Qh4# 3. a3".into(), "the king on e1 is checkmated by the queen on h4"),
        (prepend_fen("7k/5Q2/6K1/8/8/8/8/8 b", "1... Kh7"), "is stalemated"),
        (prepend_fen("7k/4P3/8/8/8/8/8/K7 w", "1. e8=K"), "a pawn cannot promote to a king"),
        (prepend_fen("7k/4R3/8/8/8/8/8/K7 w", "1. Re8=Q"), "a rook cannot promote"),
        (
            "1. e4 e5 2. Nf3 3. Bb5 a6".into(),
            "it is a move for White, but it is Black's turn, though it is numbered 3",
        ),
        ("e4 e5 Nf3 Bb5 a6 Bxc6 dxc6".into(), "it is a move for White, but it is Black's turn"),
        ("1. Sf3".into(), "has a piece letter of German"),
        ("1. Pf3".into(), "has a piece letter of Dutch"),
        ("1. е4".into(), "has the Cyrillic letter `е`"),
        ("1. axc3".into(), "impossible on any board"),
    ] {
        let text: String = text;
        let message = find_first_error(&text).to_string();
        assert!(message.contains(expected), "{text}: {message}");
    }
}

#[test]
fn the_first_fix_is_the_intended_move() {
    for (text, expected) in [
        ("1. e4 e5 2. Nf3 Nc6 3. Bb6 a6 4. Ba4", "1. e4 e5 2. Nf3 Nc6 3. Bb5 a6 4. Ba4"),
        ("1. d4 d5 2. Nf3 Nf6 3. Nd2 e6 4. Ne5", "1. d4 d5 2. Nf3 Nf6 3. Nbd2 e6 4. Ne5"),
        ("1. e3 d5 2. Nf3 Nf6 3. exd5 Nxd5", "1. e4 d5 2. Nf3 Nf6 3. exd5 Nxd5"),
        ("1. e4 e5 2. Nf3 Nc6 3. 8b5 a6 4. Ba4", "1. e4 e5 2. Nf3 Nc6 3. Bb5 a6 4. Ba4"),
        ("1. e4 e5 2. Кf3 Nc6", "1. e4 e5 2. Nf3 Nc6"),
        ("1. e4 e5 2. N f3 Nc6", "1. e4 e5 2. Nf3 Nc6"),
        ("1. e4 e5 2. Nf 3 Nc6", "1. e4 e5 2. Nf3 Nc6"),
        ("1. e4 d5 2. e x d5 Qxd5", "1. e4 d5 2. exd5 Qxd5"),
        ("1. e4 e5 2. Nf3 Nf6 3. Be2 Be7 4. O - O", "1. e4 e5 2. Nf3 Nf6 3. Be2 Be7 4. O-O"),
        ("1. e4 d5 2. xd5 Qxd5", "1. e4 d5 2. exd5 Qxd5"),
        (
            "1. e4 e5 2. Nf3 Nf6 3. Be2 Be7 4. Kg1 d6 5. Re1",
            "1. e4 e5 2. Nf3 Nf6 3. Be2 Be7 4. O-O d6 5. Re1",
        ),
        ("1. e4 e5 2. Nf3 Nc6 3. bc4", "1. e4 e5 2. Nf3 Nc6 3. Bc4"),
        ("1. e4 (1. d3 e5 2. dxe5 d6) e5", "1. e4 (1. d4 e5 2. dxe5 d6) e5"),
        ("e4 e5 Nf3 Bb5 Nd4 Nxd4", "e4 e5 Nf3 Nc6 Bb5 Nd4 Nxd4"),
        ("[White \"Orlen]\n1. e4", "[White \"Orlen\"]\n1. e4"),
    ] {
        assert_eq!(apply_first_fix(text), expected);
    }
}

#[test]
fn earlier_moves_that_matter_are_labelled() {
    for (text, token, expected) in [
        ("1. e4 e5 2. Ke2 d6 3. Ke1 d5 4. O-O", "Ke2", "the king moves here"),
        ("1. d4 Nf6 2. c4 e6 3. Nc3 Bb4 4. Ne4", "Bb4", "the pin begins here"),
        ("1. e3 d5 2. Nf3 Nf6 3. exd5 Nxd5", "e3", "perhaps `e4`"),
    ] {
        let label = find_first_error(text).labels()[1].clone();
        assert_eq!((&text[label.span.range()], &label.text[..]), (token, expected));
    }
}

#[test]
fn a_missing_result_between_games_is_named() {
    assert!(
        find_first_error("1. e4 e5\n\n1. e4 c5")
            .help()
            .unwrap()
            .contains("if a new game starts here")
    );
}

#[test]
fn the_fix_for_a_typed_move_replaces_all_of_it() {
    for (typed, expected) in [
        ("4e", "e4"),
        ("N3f", "Nf3"),
        ("e2 e4", "e4"),
        ("g1 f3", "Nf3"),
        ("N f3", "Nf3"),
        ("1. e4", "e4"),
        ("1.Nf3", "Nf3"),
    ] {
        let error = Position::START.parse_move(typed).unwrap_err();
        let [diagnostic] = error.diagnostics() else { panic!("{error}") };
        let fix = diagnostic.fixes().first().expect(typed);
        assert_eq!((fix.span.range(), &fix.replacement[..]), (0..typed.len(), expected));
    }
}

#[test]
fn a_player_cannot_pass() {
    for typed in ["--", "Z0", "0000"] {
        let error = Position::START.parse_move(typed).unwrap_err();
        assert!(error.to_string().contains("passes the turn"), "{error}");
    }
}

#[test]
fn a_letter_in_a_result_is_named() {
    for (written, expected) in [("1-O", "`1-0`"), ("O-l", "`0-1`"), ("l/2-l/2", "`1/2-1/2`")] {
        let message = find_first_error(&format!("1. e4 e5 {written}")).to_string();
        assert!(message.contains("a letter in place of a digit") && message.ends_with(expected));
    }
}

#[test]
fn the_fix_for_a_false_marker_removes_it() {
    let diagnostics = Games::new("1. e4+ f5 2. Qxh5 # g6 e.p.", Options::new())
        .next()
        .unwrap()
        .diagnostics()
        .to_vec();
    let fixes: Vec<&str> =
        diagnostics.iter().map(|diagnostic| &diagnostic.fixes()[0].replacement[..]).collect();
    assert_eq!(fixes, ["e4", "Qh5", "Qxh5 +", "g6"]);
}

#[test]
fn a_marker_never_disambiguates() {
    let position: Position = "3k4/8/8/8/8/8/3N4/K2R2N1 w".parse().unwrap();
    assert_eq!(
        position.parse_move("Nf3+").unwrap_err().diagnostics()[0].code().id(),
        "stamma::san::ambiguous"
    );
}

#[test]
fn one_error_gives_one_diagnostic() {
    for text in [
        "1. e4 e5 2. Nf3 3. Bb5 a6 4. Ba4 *",
        "1. Sf3 Sf6 2. Sc3 Sc6 *",
        "1. e4 e5 5. Nf3 Nc6 6. Bb5 *",
        "1. e5 (1. e6) e4 *",
        "1. e4 d5 2. e x d5 Qxd5 *",
    ] {
        assert_eq!(pgn::parse(text).diagnostics.len(), 1, "{text}");
    }
}

const OPENING: &str = "1. e4 e5 2. Nf3 Nc6 3. Bb5 a6 4. Ba4 Nf6 5. O-O Be7 6. Re1 b5 7. Bb3 *";

#[test]
fn an_error_in_the_sequence_is_named_and_fixed() {
    for (original, written, expected_cause) in [
        ("3. Bb5 a6 ", "", "move 3 is missing"),
        ("3. Bb5 a6", "3. Bb5 a6 3. Bb5 a6", "move 3 is written twice"),
        ("a6", "a6 a6", "Black's move 3 is written twice"),
        ("Nf3 Nc6", "Nc6 Nf3", "White's and Black's move 2 are swapped"),
    ] {
        let text = OPENING.replace(original, written);
        let message = find_first_error(&text).to_string();
        assert!(message.contains(expected_cause), "{text}: {message}");
        assert_eq!(apply_first_fix(&text), OPENING);
    }
}

#[test]
fn an_unproven_error_in_the_sequence_is_hedged_in_the_help() {
    let swapped = OPENING.replace("Bb5 a6 4. Ba4", "Ba4 a6 4. Bb5");
    for (text, expected_cause) in [
        (&swapped[..], "White's moves 3 and 4 are swapped"),
        ("e4 e5 Nf3 Nc6 Nf3 Nc6 Bb5 a6", "move 2 is written twice"),
    ] {
        let error = find_first_error(text);
        assert!(!error.to_string().contains(expected_cause), "{error:#}");
        assert!(
            error.help().unwrap().starts_with(&format!("perhaps {expected_cause}")),
            "{error:#}"
        );
    }
    assert_eq!(apply_first_fix(&swapped), OPENING);
}

#[test]
fn an_omission_across_two_move_numbers_is_not_one_missing_ply() {
    let error = find_first_error("1. d4 Nf6 2. c4 c6 3. Nf3 4. cxd5 5. Nc3 Nc6 6. Ne5 Bd7 *");
    assert!(!error.to_string().contains("missing"), "{error}");
}

#[test]
fn a_pawn_capture_on_its_own_file_is_not_out_of_reach() {
    for (typed, expected) in [
        ("e2xe3", "is marked as a capture, but takes nothing on e3"),
        ("e2xe4", "is marked as a capture, but takes nothing on e4"),
        ("exe3", "no pawn moves that way"),
        ("e2xe5", "the pawn on e2 cannot reach e5"),
    ] {
        let message = Position::START.parse_move(typed).unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
    }
    let message = find_first_error("1. Nf3 e6 2. bxb3").to_string();
    assert!(message.contains("the pawn on b2 has nothing to capture on b3"), "{message}");
    let message = find_first_error("1. e4 e5 2. e4xe5").to_string();
    assert!(message.contains("is blocked by the pawn on e5"), "{message}");
}

#[test]
fn a_capitalized_pawn_move_is_fixed_in_lower_case() {
    // In the second position, pieces can capture on the same squares as the pawns.
    let mut capture_files = std::collections::BTreeSet::new();
    for fen in [
        "4k3/8/8/8/pppppppp/PPPPPPPP/8/4K3 w",
        "1k6/8/2R2N2/R1BQ1B1N/pppppppp/PPPPPPPP/8/4K3 w",
        "rnbqrbn1/PPPPPPPP/8/8/8/8/8/K6k w",
        "4k3/8/8/8/8/8/PPPPPPPP/4K3 w",
    ] {
        let position: Position = fen.parse().unwrap();
        for mv in position.legal_moves().into_iter().filter(|mv| mv.role() == Role::Pawn) {
            let san = position.san(mv).unwrap().to_string();
            for (language, text) in Language::all()
                .flat_map(|language| [(language, san.clone()), (language, position.uci(mv))])
            {
                if language != Language::English && mv.promotion().is_some() {
                    continue;
                }
                let typed = text[..1].to_uppercase() + &text[1..];
                let options = Options::new().language(language);
                let parsed = position.parse_move_with(&typed, options);
                let piece_moves = position.legal_moves().into_iter().filter(|other| {
                    other.to() == mv.to() && language.letter(other.role()) == typed.chars().next()
                });
                if piece_moves.count() == 0 {
                    let fix = &parsed.diagnostics[0].fixes().first().expect(&typed).replacement;
                    assert_eq!(fix, &san, "{typed} in {language}");
                    capture_files.extend(mv.is_capture().then_some(mv.from().file()));
                }
            }
        }
    }
    assert_eq!(capture_files.len(), 8);
}

#[test]
fn other_tokens_tell_a_capitalized_pawn_move_from_a_foreign_piece() {
    let english = "1. e4 c5 2. Nf3 Nc6 3. d4 Cxd4 4. Nxd4 Nf6";
    assert_eq!(apply_first_fix(english), english.replace('C', "c"));
    assert_eq!(
        "Cxd4".parse::<stamma::San>().unwrap_err().diagnostics()[0].fixes()[0].replacement,
        "cxd4"
    );
    for french in ["1. e4 c5 2. d4 Cxd4 3. Cf3", "1. e4 d5 2. exd5 Dxd5"] {
        assert_eq!(find_first_error(french).code().id(), "stamma::san::foreign_letter");
    }
}

#[test]
fn a_long_omission_is_named_and_not_guessed() {
    let error = find_first_error("1. e4 e5 2. Nf3 Nc6 3. Bb5 a6 9. Re1 b5 10. Bb3 *");
    assert!(error.to_string().contains("moves 4 to 8 are missing"), "{error}");
    assert!(error.fixes().is_empty());
}

#[test]
fn a_fix_leaves_no_part_of_the_token_behind() {
    for written in ["8b5", "Bb?", "B?5", "?b5", "???", "Bb", "BB5"] {
        assert_eq!(apply_first_fix(&OPENING.replace("Bb5", written)), OPENING, "{written}");
    }
}

#[test]
fn an_earlier_move_is_not_blamed_without_evidence() {
    let error = find_first_error("1. e4 d5 2. exd5 Qxd5 3. Nc3 Qe5+ 4. h4 0-1");
    assert!(error.fixes().is_empty(), "{error:#}");
    assert!(
        error.help().unwrap().starts_with("no correction is likely; a legal reply"),
        "{error:#}"
    );
}

#[test]
fn a_last_king_move_to_the_centre_is_the_result_signal() {
    for ending in ["8... Ke5 0-1", "8... Kd5 9. Ke4 1/2-1/2"] {
        let legal = OPENING.replace('*', "d6 8. c3 ");
        let text = format!("{legal}{ending}");
        assert!(find_first_error(&text).help().unwrap().contains("electronic board"), "{text}");
        assert_eq!(apply_first_fix(&text), legal + ending.rsplit(' ').next().unwrap());
    }
}

#[test]
fn blocked_castling_is_not_the_other_sides_move() {
    let error = find_first_error("1. e4 e5 2. Nf3 Nf6 3. Nc3 Bc5 4. O-O O-O 5. d3 *");
    assert_eq!(error.code().id(), "stamma::san::castling_blocked");
    assert!(!format!("{error:#}").contains("move for Black"), "{error:#}");
}

#[test]
fn help_and_labels_escape_control_characters() {
    for text in ["e4 e5 4<b\0>f6 {d6~", "1. e4 e5 2. Nf3 w\x1bw Nc6 3. Bb5 a6 *"] {
        let error = find_first_error(text);
        let labels = error.labels().iter().map(|label| label.text.as_str());
        let shown: String = labels.chain(error.help()).collect();
        assert!(!shown.contains(['\0', '\x1b']), "{shown:?}");
    }
}
