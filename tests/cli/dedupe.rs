//! `stamma dedupe`

#[path = "../support/dedupe_rule.rs"]
mod dedupe_rule;

use std::fs;

use fastrand::Rng;

use self::dedupe_rule::assert_conservation;
use crate::command::{new_command, run};
use crate::{run_with_stdin, write_file};

const ABBREVIATED: &str = "[White \"Orlen, M\"]\n\n1.e4 e5 *\n\n";
const ANNOTATED: &str = "[White \"Orlen, Mira\"]\n\n1.e2-e4 {Best.} e5 1-0\n\n";
const UNRELATED: &str = "[White \"Tavik, Joss\"]\n\n1. e4 e5 *\n\n";

#[test]
fn kept_games_are_printed_as_written_and_in_order() {
    for line_ending in ["\n", "\r\n"] {
        let output = run_with_stdin(
            "dedupe",
            [ABBREVIATED, UNRELATED, ANNOTATED].concat().replace('\n', line_ending),
        );
        assert_eq!(output.stdout, [UNRELATED, ANNOTATED].concat().replace('\n', line_ending));
        assert!(output.stderr.ends_with("; 1 duplicate dropped, 2 kept\n"), "{}", output.stderr);
        assert_eq!(output.code, 0);
    }
}

#[test]
fn copies_are_found_across_batches_with_any_number_of_threads() {
    let games: String =
        (1..=5000).map(|round| format!("[Round \"{round}\"]\n\n1. e4 *\n\n")).collect();
    for arguments in ["dedupe -j1", "dedupe -j3"] {
        assert!(run_with_stdin(arguments, games.repeat(2)).stdout == games, "{arguments}");
    }
}

#[test]
fn copies_are_compared_in_the_given_language() {
    assert_eq!(
        run_with_stdin("dedupe --language de", "1. Sf3 *\n\n1. Sf3 *").stdout,
        "1. Sf3 *\n\n"
    );
}

#[test]
fn a_game_with_errors_is_kept_and_reported() {
    let games = "1. e4 Ke3 *\n\n".repeat(2);
    let output = run_with_stdin("dedupe", &games);
    assert_eq!((output.stdout, output.code), (games, 1));
    assert!(output.stderr.contains("2 errors"), "{}", output.stderr);
}

#[test]
fn dropped_games_go_to_the_duplicates_file_and_inputs_never_change() {
    let directory = tempfile::tempdir().unwrap();
    let [first, second, dropped, missing] =
        ["a.pgn", "b.pgn", "dropped.pgn", "missing.pgn"].map(|name| directory.path().join(name));
    fs::write(&first, ABBREVIATED).unwrap();
    fs::write(&second, ANNOTATED).unwrap();

    assert_eq!(run("dedupe --duplicates", &[&dropped, &first, &missing], "").code, 2);
    assert!(!dropped.exists());
    assert_eq!(run("dedupe --force --duplicates", &[&first, &first, &second], "").code, 2);

    assert_eq!(run("dedupe --duplicates", &[&dropped, &first, &second], "").stdout, ANNOTATED);
    let contents = [dropped, first, second].map(|path| fs::read_to_string(path).unwrap());
    assert_eq!(contents, [ABBREVIATED, ABBREVIATED, ANNOTATED]);
}

#[test]
fn different_results_or_engine_versions_contradict() {
    for games in [
        "[Result \"1-0\"] 1. e4 *\n\n[Result \"0-1\"] 1. e4 *\n\n",
        "[White \"Engine 16\"] 1. e4 *\n\n[White \"Engine 16.1\"] 1. e4 *\n\n",
    ] {
        assert_eq!(run_with_stdin("dedupe", games).stdout, games);
    }
}

#[test]
fn game_without_termination_marker_is_not_joined_to_the_next() {
    let directory = tempfile::tempdir().unwrap();
    for (first, second, marker) in [
        ("[Event \"Bye\"] [Result \"1-0\"]", "[White \"Orlen\"] 1. d4 *", "1-0\n\n"),
        ("1. e4 e5", "1. c4 *", "*\n\n"),
        ("1. e4 e5", "[White \"Orlen\"] 1. d4 *", ""),
    ] {
        write_file(&directory, "a.pgn", first);
        write_file(&directory, "b.pgn", second);
        for arguments in ["dedupe", "filter not(checkmate)"] {
            let stdout = run(arguments, &[&directory.path()], "").stdout;
            assert_eq!(stdout, format!("{first}\n\n{marker}{second}\n\n"), "{arguments}");
            assert_eq!(stamma::pgn::parse(&stdout).value.len(), 2);
        }
    }
}

#[test]
fn file_that_receives_standard_output_is_not_read() {
    let directory = tempfile::tempdir().unwrap();
    write_file(&directory, "a.pgn", ANNOTATED);
    let output = write_file(&directory, "b.pgn", UNRELATED);
    for (input, expected_code) in [(directory.path(), 0), (&output, 2)] {
        let stdout = fs::File::options().append(true).open(&output).unwrap();
        let result = new_command().arg("dedupe").arg(input).stdout(stdout).output().unwrap();
        assert_eq!(result.status.code(), Some(expected_code));
        assert_eq!(fs::read_to_string(&output).unwrap(), [UNRELATED, ANNOTATED].concat());
    }
}

const SPANISH: &str = "e4 e5 Nf3 Nc6 Bb5 a6 Ba4 Nf6 O-O Be7 Re1 b5 Bb3 d6 c3 O-O h3 Nb8 d4 Nbd7 Nbd2 \
    Bb7 Bc2 Re8 Nf1 Bf8 Ng3 g6 a4 c5 d5 c4 Bg5 h6 Be3 Nc5 Qd2 h5 Bg5 Be7 Ra3 Rb8";

/// Returns a game whose tags, length and annotations are drawn from few values, so that many pairs
/// are copies or nearly so.
fn generate_game(rng: &mut Rng) -> Vec<u8> {
    let mut text = String::from("[Annotator \"Velin\"]\n");
    for (name, values) in [
        ("Event", ["Open", "League", "?"]),
        ("Site", ["Oslo", "Tromsø", "?"]),
        ("Date", ["2020.01.05", "2020.01.06", "2020.??.??"]),
        ("Round", ["1", "2", "?"]),
        ("White", ["Orlen, Mira", "Mira Orlen", "?"]),
        ("Black", ["Tavik, J", "Tasko, Benno", "?"]),
        ("UTCTime", ["10:00:00", "10:07:00", "??:??:??"]),
        ("WhiteElo", ["2400", "2410", ""]),
        ("PlyCount", ["20", "42", "?"]),
    ] {
        if rng.bool() {
            text += &format!("[{name} \"{}\"]\n", rng.choice(values).unwrap());
        }
    }
    let ply_count = rng.choice([4, 19, 20, 22, 40, 42]).unwrap();
    for (index, san) in SPANISH.split_whitespace().take(ply_count).enumerate() {
        let annotations = ["!", " $10", " {Best.}", " {[%clk 0:01:00]}", " (1. d4)"];
        let choices = &annotations[..if index == 0 { 5 } else { 4 }];
        let annotation = rng.choice(choices).filter(|_| index < 2 && rng.u8(..4) == 0);
        text += &format!("\n{san}{}", annotation.unwrap_or(&""));
    }
    (text + rng.choice([" *", " 1-0", " 1/2-1/2", ""]).unwrap()).into()
}

#[test]
fn nothing_of_a_generated_game_is_lost() {
    let mut dropped_count = 0;
    for seed in 0..12 {
        let mut rng = Rng::with_seed(seed);
        let sources: Vec<_> = (0..150).map(|_| generate_game(&mut rng)).collect();
        dropped_count += sources.len() - 1 - assert_conservation(&sources).iter().max().unwrap();
    }
    assert!((300..1200).contains(&dropped_count), "{dropped_count}");
}

#[test]
fn named_lines_and_rematches_are_kept() {
    let format_line = |name, ply_count| {
        let moves = Vec::from_iter(SPANISH.split_whitespace().take(ply_count)).join(" ");
        format!("[Opening \"Spanish\"]\n[Variation \"{name}\"]\n\n{moves} *\n\n")
    };
    let format_rematch = |id, time| {
        format!(
            "[Site \"https://example.org/{id}\"]\n[Date \"2021.03.04\"]\n[White \"mira_o\"]\n\
             [Black \"jon_t\"]\n[UTCTime \"{time}\"]\n\n1. f3 e5 2. g4 Qh4# 0-1\n\n"
        )
    };
    for games in [
        format_line("Knight retreat", 20) + &format_line("Long main line", 22),
        format_rematch("aaaa", "10:00:00") + &format_rematch("bbbb", "10:07:00"),
    ] {
        assert_eq!(run_with_stdin("dedupe", &games).stdout, games);
    }
}

#[test]
fn added_tags_have_the_line_ending_of_the_input_and_are_counted() {
    for line_ending in ["\n", "\r\n", "\r"] {
        for (input, expected) in [
            ("[A \"1\"]\n\n1. e4 *\n\n[B \"2\"] e4 *\n\n", "[A \"1\"]\n[B \"2\"]\n\n1. e4 *\n\n"),
            ("1. e4 *\n\n[B \"2\"] e4 *\n\n", "[B \"2\"]\n\n1. e4 *\n\n"),
        ] {
            let output = run_with_stdin("dedupe", input.replace('\n', line_ending));
            assert_eq!(output.stdout, expected.replace('\n', line_ending));
            let summary = "1 duplicate dropped, 1 kept, 1 with added tags\n";
            assert!(output.stderr.ends_with(summary), "{}", output.stderr);
        }
    }
}

#[test]
fn added_tags_survive_inputs_in_different_encodings() {
    let directory = tempfile::tempdir().unwrap();
    let latin = b"[White \"Orlen\"] [Site \"K\xf6ln\"] 1. e4 *\n\n".as_slice();
    let utf8 = "[White \"Orlen\"] [Black \"Müller\"] 1. e4 *\n\n".as_bytes();
    let ascii =
        b"[White \"Orlen\"] 1. e4 {Best.} *\n\n[White \"Tavik\"] 1. d4 {D\xe9j\xe0 vu} *\n\n"
            .as_slice();
    for inputs in [[latin, utf8], [utf8, latin], [ascii, utf8]] {
        let paths =
            [0, 1].map(|index| write_file(&directory, &format!("{index}.pgn"), inputs[index]));
        let stdout = new_command().arg("dedupe").args(paths).output().unwrap().stdout;
        let games: Vec<_> = stamma::pgn::Games::new(&stdout, stamma::Options::new()).collect();
        assert_eq!(games[0].tag("Black").unwrap(), "Müller");
        assert_eq!(games[0].tag("Site").is_some_and(|site| site == "Köln"), inputs[0] != ascii);
        let multibyte_count: usize = stdout
            .utf8_chunks()
            .map(|chunk| chunk.valid().chars().filter(|c| !c.is_ascii()).count())
            .sum();
        assert!(
            multibyte_count == 0 || str::from_utf8(&stdout).is_ok(),
            "the output mixes encodings"
        );
    }
}
