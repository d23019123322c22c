//! Whole games in other notations, and in one of several languages.

use stamma::{Language, Notation, Position};

use crate::command::run;
use crate::{run_with_stdin, write_file};

/// Returns the move text that `fmt` prints for `text`, on one line.
fn format_movetext(flags: &str, text: &str) -> String {
    let output = run_with_stdin(format!("fmt {flags}").trim_end(), text);
    assert_eq!(output.code, 0, "{text}\n{}", output.stderr);
    let lines = output.stdout.lines().filter(|line| !line.starts_with('[') && !line.is_empty());
    Vec::from_iter(lines).join(" ")
}

/// Returns the only diagnostic of `text`, as a line of JSON.
fn get_only_error(flags: &str, text: &str) -> String {
    let output = run_with_stdin(format!("check --format json {flags}").trim_end(), text);
    assert_eq!((output.code, output.stdout.lines().count()), (1, 1), "{text}\n{}", output.stdout);
    output.stdout
}

/// Returns `count` random games from the standard start, each written in `notation` and in one of
/// `languages`, and the same games in English SAN.
fn generate_games(count: usize, notation: Notation, languages: &[Language]) -> [String; 2] {
    let (mut rng, mut texts) = (fastrand::Rng::with_seed(20), [String::new(), String::new()]);
    for _ in 0..count {
        let (mut position, mut moves) = (Position::START, Vec::new());
        while moves.len() < 160
            && let Some(mv) = rng.choice(position.legal_moves().iter().copied())
        {
            position.play(mv).unwrap();
            moves.push(mv);
        }
        let language = *rng.choice(languages).unwrap();
        let styles = [(notation, language), (Notation::San, Language::English)];
        for (text, (notation, language)) in texts.iter_mut().zip(styles) {
            let line = Position::START.format_line(&moves, notation, language).unwrap();
            *text += &format!("[Event \"?\"]\n\n{line}\n\n");
        }
    }
    texts
}

#[test]
fn written_games_read_back_as_the_same_moves() {
    use Language::{English, French, German, Russian};
    for (flags, notation, languages) in [
        ("--notation descriptive", Notation::Descriptive, &[English][..]),
        ("--notation iccf", Notation::Iccf, &[English]),
        ("--notation words", Notation::Words, &[English]),
        ("--notation uci", Notation::Uci, &[English]),
        ("--notation figurine", Notation::Figurine, &[English]),
        ("--notation long --language de", Notation::Long, &[German]),
        ("--language en,de,fr,ru", Notation::San, &[English, German, French, Russian]),
    ] {
        let [text, expected] = generate_games(12, notation, languages);
        assert_eq!(format_movetext(flags, &text), format_movetext("", &expected), "{flags}");
    }
}

#[test]
fn book_spellings_read_with_annotations() {
    let fen = "[FEN \"r3k3/6P1/8/8/8/R7/8/R3K3 w q - 0 1\"]\n";
    for (text, expected) in [
        ("1. P-Q 4 P - Q 4 2. Q Kt-B3 Kt - K B 3 *", "1. d4 d5 2. Nc3 Nf6 *"),
        ("1. P-K4, P-K4; 2. Kt-KB3, Kt-QB3; 3. B-Kt5 *", "1. e4 e5 2. Nf3 Nc6 3. Bb5 *"),
        ("1 P-K4 P-K4 2 Q-R5 Resigns. 1-0", "1. e4 e5 2. Qh5 {Resigns} 1-0"),
        ("1. P-K4 P-KB3 2. Q-R5! ch P-Kt.3 3. QxKtP\nch *", "1. e4 f6 2. Qh5+! g6 3. Qxg6+ *"),
        ("1. P-KB3 P-K4 2. P-KKt4 Q-R5 mate 0-1", "1. f3 e5 2. g4 Qh4# 0-1"),
        (
            "1. Kt-B3! {a} (1. P-K4 P-K4 (1... P-Q4 2. P x P) 2. Q-R5) P-K4 $2 2. KtxP * 1. e4 *",
            "1. Nf3! {a} (1. e4 e5 (1... d5 2. exd5) 2. Qh5) 1... e5? 2. Nxe5 * 1. e4 *",
        ),
        (&format!("{fen}1. R(1)-R2 Castles (Q) 2. P-Kt8(Q) *"), "1. R1a2 O-O-O 2. g8=Q *"),
        (&format!("{fen}1. R (R 1) - R 2 Castles Q R *"), "1. R1a2 O-O-O *"),
        (&format!("{fen}1. K - K 2 O - O - O *"), "1. Ke2 O-O-O *"),
    ] {
        let tags = if text.starts_with(fen) { fen } else { "" };
        let expected = format_movetext("", &format!("{tags}{expected}"));
        assert_eq!(format_movetext("--notation descriptive", text), expected);
    }
    assert_eq!(format_movetext("--notation iccf", "1 5254 5755 (3735) *"), "1. e4 e5 (1... c5) *");
}

#[test]
fn an_unsettled_or_illegal_move_is_one_error() {
    let error = get_only_error("--notation descriptive", "1. P-K4 P-K4\n2. Kt-B3 P-Q3 *");
    assert!(["`Kt-B3` is ambiguous", "\"Nc3\"", "\"Nf3\""].iter().all(|part| error.contains(part)));
    for (text, quote) in [
        ("1. P-K4 P-K5 2. P-Q4 (2. P-Q3) *", "e4"),
        ("1. P-K4 ??? 2. P-Q4 P-Q4 *", "???"),
        ("1. P-K4 (1. Kt-B3) P-K4 *", "Kt-B3"),
    ] {
        assert!(get_only_error("--notation descriptive", text).contains(quote), "{text}");
    }
}

#[test]
fn a_game_without_its_flag_is_one_error_that_names_the_flag() {
    for (text, flag) in [
        ("1. 5254 5755 2. 7163 2836 *", "--notation iccf"),
        ("1. 5254 5755 2. 7163 2836", "--notation iccf"),
        ("1. P - K 4 P - K 4 2. Kt - K B 3 *", "--notation descriptive"),
        ("1. P-K4 P-K4 2. O-O R(1)-K1 3. P-K8(Q) *", "--notation descriptive"),
        ("1. e4 e5 2. Re2 Re7 3. Cf3 Cc6 *", "--language fr"),
        ("1. e4 e5 2. Lc4 Pc6 3. Pf3 *", "--language nl"),
    ] {
        get_only_error("", text);
        let output = run_with_stdin("check", text);
        assert!((output.stdout + &output.stderr).contains(flag), "{text}");
    }
}

#[test]
fn two_languages_with_different_moves_are_an_error() {
    let text = "[FEN \"4k3/8/8/8/8/8/8/R3K3 w - - 0 1\"]\n1. Rd1 *\n";
    assert!(get_only_error("--language en,fr", text).contains("English and another in French"));
    assert_eq!(run_with_stdin("fix --best --language en,fr", text).stdout.trim(), text.trim());
}

#[test]
fn fix_and_fmt_keep_a_game_that_does_not_settle() {
    let text = "1. P-K4 P-K4 *\n\n1. e4 e5 2. d4 d5 3. Kt-B3 *\n";
    let fixed = run_with_stdin("fix --best --notation descriptive", text);
    assert!(fixed.stdout.split_whitespace().eq(text.split_whitespace()), "{}", fixed.stdout);

    let directory = tempfile::tempdir().unwrap();
    let path = write_file(&directory, "book.pgn", text);
    assert_eq!(run("fmt --write --notation descriptive", &[&path], "").code, 1);
    assert_eq!(std::fs::read_to_string(path).unwrap(), text);
}

#[test]
fn digits_that_may_be_a_move_or_a_new_game_are_an_error() {
    for (flags, text) in [
        ("", "1. e4 e5 *\n\n1. 4244 4745\n\n1. c4 *"),
        ("", "1. e4 e5 *\n\n1 4244 4745 2 3234\n\n1. c4 *"),
        ("", "1. e4 e5 2. 7163 2836 *"),
        ("--notation iccf", "5254 5755 716 283 2133 7866 *"),
        ("--notation iccf", "1. 5254 5755 2. 7163 2896 *"),
        ("--notation words", "1. e4 a6 2. e4 e5 *"),
        ("--notation descriptive", "1. P-K4 P-K4\n2. N-KB3 N-QB3\n\n1. P-Q4 P-Q4"),
        ("", "1. e4 e5\n2. Nf3 Nc6\n\n1. d4 d5"),
    ] {
        let output = run_with_stdin(format!("export --to uci {flags}").trim_end(), text);
        assert_eq!(output.code, 1, "{text}\n{}", output.stdout);
    }
}

#[test]
fn descriptive_castling_with_check_reads_back() {
    let text = "[FEN \"5k2/8/8/8/8/8/8/4K2R w K - 0 1\"] 1. O-O+ Ke7 *";
    let output = run_with_stdin("fmt --output-notation descriptive", text);
    assert_eq!(format_movetext("--notation descriptive", &output.stdout), "1. O-O+ Ke7 *");
}

#[test]
fn uci_moves_are_separated_by_any_space() {
    assert_eq!(format_movetext("--from uci", "e2e4\u{a0}e7e5"), "1. e4 e5 *");
}
