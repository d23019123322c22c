//! The reading policy for games.

use std::time::Duration;

use stamma::diagnostic::Severity;
use stamma::pgn::{self, Eval, Game, Games};
use stamma::{Detail, Options, Outcome};

#[cfg(feature = "reader")]
mod detail;
mod joined_tokens;
mod markdown;
mod policy;

use crate::invariants::flatten_variation;

/// Returns for each game its number of tags, its moves and annotations, and its errors and warnings.
fn summarize_games(text: &str) -> Vec<String> {
    let describe = |game: Game| {
        let codes =
            game.diagnostics().iter().filter(|problem| problem.severity() > Severity::Advice);
        let codes =
            codes.map(|problem| format!("!{}", problem.code().id().rsplit(':').next().unwrap()));
        [
            vec![game.tags().count().to_string()],
            flatten_variation(game.main_line()),
            codes.collect(),
        ]
        .concat()
        .join(" ")
    };
    pgn::parse(text).value.into_iter().map(describe).collect()
}

#[test]
fn game_boundaries_follow_the_policy() {
    for (text, games) in [
        ("1. e4\n\n\ne5 * 1. d4", &["0 e4 e5", "0 d4"][..]),
        ("[A \"\"] 1. e4 [A \"\"][B \"\"] 1. d4", &["1 e4", "2 d4"]),
        ("[A \"\"]\n\n[B \"\"]\n\n[A \"\"]\n[B \"\"]", &["2", "2"]),
        ("[A \"\"]\n[A \"\"]\n*", &["2 !repeated_tag"]),
        (
            "; top\n[A \"\"] 1. e4 * {after}\n\n{before}\n[A \"\"] *\n\n{last}",
            &["1 {top} e4 {after}", "1 {before} {last}"],
        ),
        ("1. e4 {open\n[A \"\"]\n1. d4 {shut} *", &["0 e4 !unclosed_comment", "1 d4 {shut}"]),
        ("1. e4 (1. d4\n[A \"\"]\n1. d4 *", &["0 e4 (d4) !unclosed_variation", "1 d4"]),
        ("[A \"open]\n[B \"\"]\n1. e4 * 1. d4 *", &["1 e4 !tag", "0 d4"]),
        ("1. e4 (1. d4 1-0) () e5 *", &["0 e4 (d4 {1-0}) e5"]),
        ("1. e4 {open\n[A \"\"] 1. d4 {shut} *", &["0 e4 !unclosed_comment", "1 d4 {shut}"]),
        ("1. e4 1-0 1-0 1. d4 1-0 Black resigns\n1. c4", &["0 e4", "0 d4 !unreadable", "0 c4"]),
        ("1. e4 ; ends in a space ", &["0 e4 {ends in a space}"]),
        ("{only a remark}\n", &[]),
    ] {
        assert_eq!(summarize_games(text), games, "{text}");
    }
}

#[test]
fn contradictions_are_warnings() {
    for (text, game) in [
        ("1. Nxf3 e5+ 2. e4 #", "0 Nf3 e5 e4 !false_capture !false_check !false_check"),
        ("1. e4 f5 2. Qh5#", "0 e4 f5 Qh5+ !false_check"),
        ("1. e4 d5 2. exd5 e.p.", "0 e4 d5 exd5 !false_capture"),
        ("1. f3 e5 2. g4 Qh4+ 1-0", "0 f3 e5 g4 Qh4# !result"),
        ("[Result \"1-0\"] 1. e4 ½–½", "1 e4 !result"),
        ("1. e4 e5 3. Nf3 Nc6 3. Bb5 9. *", "0 e4 e5 Nf3 Nc6 Bb5 !move_number"),
        ("1. e4 e5 10", "0 e4 e5 !move_number"),
        ("1. e4 (1. d4 10) e5 *", "0 e4 (d4) e5 !move_number"),
        ("[FEN \"8/8/8/3N4/8/8/8/8 w - - 0 1\"] {a diagram} *", "1 {a diagram} !diagram"),
    ] {
        assert_eq!(summarize_games(text), [game], "{text}");
        assert!(!pgn::parse(text).has_errors());
    }
}

#[test]
fn game_with_errors_keeps_legal_moves_and_reports_later_errors() {
    assert_eq!(
        summarize_games("1. e4 (1. d5) e5 2. Ke3 Nc6 3. e9 *"),
        ["0 e4 e5 !cannot_reach !cannot_reach !off_board"]
    );
    assert_eq!(summarize_games("[Variant \"Atomic\"] 1. e4 *"), ["1 !variant"]);
}

#[test]
#[cfg(feature = "reader")]
fn tag_values_are_unescaped() {
    let text = br#"[A "say \"hi\" \\ C:\x"] [B "the "Lantern" cup"] [C "C:\"] [D "R"#;
    let game = Games::new(&[text, &b"\xe9ti\"] *"[..]].concat(), Options::new()).next().unwrap();
    let values: Vec<_> = game.tags().map(|tag| tag.1).collect();
    assert_eq!(values, [r#"say "hi" \ C:\x"#, r#"the "Lantern" cup"#, r"C:\", "Réti"]);
}

#[test]
fn clocks_and_evaluations_are_values() {
    let game: Game = "1. e4 {[%eval 0.176,22] [%clk 1:02:03.5]} e5 {[%clk 5:07]} {[%eval #+3]} 2. Nf3 {[%clk soon]}".parse().unwrap();
    let values: Vec<_> = game.plies().map(|ply| (ply.clock(), ply.eval())).collect();
    let (first, second) = (Duration::from_millis(3_723_500), Duration::from_secs(307));
    assert_eq!(
        values,
        [
            (Some(first), Some(Eval::Centipawns(18))),
            (Some(second), Some(Eval::Mate(3))),
            (None, None)
        ]
    );
}

#[test]
fn lower_detail_skips_checks() {
    let text = "[Round \"1\"] {a} 1. e4 {b} (1. e5) e5 1-0";
    let read = |detail| Games::new(text, Options::new().detail(detail)).next().unwrap();
    let (tags, main_line) = (read(Detail::Tags), read(Detail::MainLine));
    assert_eq!((tags.moves().len(), tags.outcome()), (0, Outcome::Win(stamma::Color::White)));
    assert_eq!((main_line.moves().len(), main_line.has_errors()), (2, false));
    assert!(read(Detail::Checked).has_errors() && read(Detail::Full).has_errors());
    assert_eq!(main_line.to_string().trim_end(), text);
}

#[test]
fn each_wrong_move_number_has_one_warning() {
    let source = "1. e4 e5 3. Nf3 Nc6 3. Bb5 a6 5. Ba4 Nf6 5. O-O";
    for diagnostics in [pgn::parse(source).diagnostics, stamma::san::parse(source).diagnostics] {
        let offsets: Vec<_> =
            diagnostics.iter().map(|diagnostic| diagnostic.span().start).collect();
        assert_eq!(offsets, [9, 30]);
    }
}

#[test]
fn tag_names_match_in_any_case() {
    let game = &pgn::parse("[white \"a\"] [WHITE \"b\"] [result \"1-0\"]").value[0];
    assert_eq!((game.tag("White").unwrap(), game.outcome().as_str()), ("b".into(), "1-0"));
    assert_eq!(game.diagnostics()[0].code(), stamma::diagnostic::Code::PgnRepeatedTag);
}

#[test]
fn impossible_tag_values_get_advice() {
    let has_advice = |name: &str, value: &str| {
        !pgn::parse(format!("[{name} \"{value}\"] *")).diagnostics.is_empty()
    };
    for (name, valid, invalid) in [
        (
            "Date",
            &["2024.02.29", "????.??.??", "19??.02.29", "1950", "?", ""][..],
            &["31/02/2023", "2023.02.29", "2023.13.01", "2023.04.31"][..],
        ),
        ("WhiteElo", &["2882", "1500?", "0", "-", ""], &["28000", "-5", "strong"]),
        ("ECO", &["A00", "E99", "B90/04", "C42a", "?"], &["F00", "B9", "B900"]),
    ] {
        assert_eq!(valid.iter().find(|value| has_advice(name, value)), None);
        assert_eq!(invalid.iter().find(|value| !has_advice(name, value)), None);
    }
}

#[test]
fn advice_names_each_non_canonical_move() {
    let padding = " ".repeat(20);
    let source =
        format!("1. e4 d5 2. ed5 Qd5 3. Nbc3 Qe5 4. Be2 Qxe2+ 5. Ngxe2 e7e5 6. 0-0{padding}");
    let diagnostics = pgn::parse(source).diagnostics;
    let fixes: Vec<_> =
        diagnostics.iter().map(|diagnostic| &diagnostic.fixes()[0].replacement).collect();
    assert_eq!(fixes, ["exd5", "Qxd5", "Nc3", "Qe5+", "e5", "O-O"]);
}

#[test]
fn rejected_game_keeps_spans_of_later_games_true() {
    let source = "[Round \"1\"] 1. e5 *\n[Round \"2\"] 1. e6 *";
    let (mut games, mut game) = (Games::new(source, Options::new()), Game::default());
    let mut next =
        |game: &mut Game| games.read_matching_into(game, |game| game.tag("round").unwrap() == "2");
    assert_eq!((next(&mut game), game.has_errors()), (Some(false), false));
    assert_eq!(next(&mut game), Some(true));
    assert_eq!(game.source(), source[game.span().range()].as_bytes());
    assert_eq!(game.diagnostics()[0].location().to_string(), "2:16");
    assert_eq!(next(&mut game), None);
}

#[test]
#[cfg(feature = "reader")]
fn utf8_value_survives_a_legacy_byte_elsewhere_in_its_game() {
    let game = &pgn::parse(b"[White \"T\xc3\xa5vik\"] 1. e4 {R\xe9ti} *").value[0];
    assert_eq!(game.tag("White").unwrap(), "Tåvik");
    assert!(game.to_string().contains("Tåvik") && game.to_string().contains("{Réti}"));
}
