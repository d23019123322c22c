//! The games of several inputs in one output.

use std::path::PathBuf;

use stamma::pgn::{Game, Games};
use stamma::stream::Encoding;
use stamma::{Move, Options};

use crate::command::new_command;
use crate::{run_with_stdin, write_file};

const COMMANDS: [&[&str]; 4] =
    [&["dedupe"], &["filter", "plies >= 0"], &["fmt"], &["fix", "--best"]];

/// The label of an encoding, and a name and a comment that it can represent.
const ENCODINGS: [(&str, &str, &str); 4] = [
    ("utf-8", "Orlen", "quiet"),
    ("utf-8", "Łukasz Müller", "хороший ход"),
    ("windows-1252", "Hübner, Jürgen", "natürlich besser"),
    ("windows-1251", "Карпов, Анатолий", "очень хороший ход белых"),
];

fn encode(label: &str, text: &str) -> Vec<u8> {
    Encoding::for_label(label.as_bytes()).unwrap().encode(text).0.into()
}

/// Returns the standard output and standard error of the command.
fn run_on_files(arguments: &[&str], paths: &[PathBuf]) -> (Vec<u8>, String) {
    let output = new_command().args(arguments).args(paths).output().unwrap();
    assert!(output.status.code() < Some(2), "{output:?}");
    (output.stdout, String::from_utf8(output.stderr).unwrap())
}

/// Returns the first player, the moves, the comments and the presence of errors of each game.
fn summarize_games(text: &[u8]) -> Vec<(String, Vec<Move>, usize, bool)> {
    let summarize = |game: Game| {
        let source = game.to_string();
        let comment_count = ENCODINGS.iter().map(|(.., text)| source.matches(text).count()).sum();
        let white = game.tag("White").map_or("?".into(), String::from);
        // An unclosed comment is closed if nothing else can end it.
        let has_errors = game.has_errors() || source.contains("{cut off") || source.contains("{or");
        (white, game.moves().to_vec(), comment_count, has_errors)
    };
    Games::new(text, Options::new()).map(summarize).collect()
}

/// Returns a file of games that differ in their first moves from those of any other `file_index`.
fn generate_file(file_index: usize, name: &str, comment: &str, rng: &mut fastrand::Rng) -> String {
    let (mut text, game_count) = (String::new(), rng.usize(1..4));
    for game_index in 0..game_count {
        if rng.u8(..3) == 0 {
            text += &format!("{{{comment}}} ");
        }
        match rng.u8(..3) {
            0 => text += &format!("[Event \"Cup\"]\n[White \"{name}\"]\n\n"),
            1 => text += &format!("[White \"{name}\"]\n"),
            _ => {}
        }
        let [white, black] = [file_index, game_index].map(|index| char::from(b'a' + index as u8));
        text += &format!("1. {white}3 {{{comment}}} {black}6");
        let endings =
            [" 1-0\n", " *", "", "\n", " ; not 1-0", " {cut off", " (1... h5", " {or 1-0"];
        text += if game_index + 1 < game_count { " *\n\n" } else { rng.choice(endings).unwrap() };
    }
    text.replace('\n', rng.choice(["\n", "\n", "\r\n", "\r"]).unwrap())
}

/// Concatenated output reads back as the same games, in one encoding.
#[test]
fn output_reads_back_as_the_same_games_in_one_encoding() {
    let (mut rng, directory) = (fastrand::Rng::with_seed(9), tempfile::tempdir().unwrap());
    let mut conversion_count = 0;
    for _ in 0..60 {
        let (mut paths, mut expected, mut labels) = (Vec::new(), Vec::new(), Vec::new());
        for index in 0..rng.usize(1..5) {
            let (label, name, comment) = rng.choice(ENCODINGS).unwrap();
            let text = generate_file(index, name, comment, &mut rng);
            let bom = if label == "utf-8" && rng.bool() { "\u{feff}" } else { "" };
            let bytes = encode(label, &format!("{bom}{text}"));
            paths.push(write_file(&directory, &format!("{index}.pgn"), bytes));
            expected.extend(summarize_games(text.as_bytes()));
            labels.extend((!text.is_ascii()).then_some(label));
        }
        labels.dedup();
        let expected_label = if let [label] = labels[..] { label } else { "utf-8" };
        conversion_count += usize::from(labels.len() > 1);
        for arguments in COMMANDS {
            let (stdout, stderr) = run_on_files(arguments, &paths);
            let encoding = Encoding::for_label(expected_label.as_bytes()).unwrap();
            let text = encoding.decode_without_bom_handling_and_without_replacement(&stdout);
            let text = text.unwrap_or_else(|| panic!("{arguments:?}: not {expected_label}"));
            assert_eq!(summarize_games(text.as_bytes()), expected, "{arguments:?}: {text:?}");
            assert!(!text.trim_start_matches('\u{feff}').contains('\u{feff}'), "{text:?}");
            for label in labels.iter().filter(|label| **label != "utf-8") {
                let has_note = stderr.contains(&format!("guessed as {label}"));
                assert_eq!(has_note, labels.len() > 1, "{arguments:?}: {stderr}");
            }
        }
    }
    assert!(conversion_count > 15);
}

#[test]
fn one_input_keeps_its_bytes_even_in_two_encodings() {
    let directory = tempfile::tempdir().unwrap();
    let bytes = b"[White \"R\xe9ti\"]\n1. e4 *\n\n[White \"R\xc3\xa9ti\"]\n1. d4 *\n\n";
    let paths = [write_file(&directory, "a.pgn", bytes)];
    for arguments in [COMMANDS[0], COMMANDS[1], COMMANDS[3]] {
        assert_eq!(run_on_files(arguments, &paths).0, bytes);
    }
}

#[test]
fn file_of_prose_neither_continues_a_game_nor_becomes_one() {
    let directory = tempfile::tempdir().unwrap();
    let paths = [("a.pgn", "1. e4"), ("b.pgn", "Second round"), ("c.pgn", "1. d4")]
        .map(|(name, text)| write_file(&directory, name, text));
    for arguments in COMMANDS {
        let output = run_with_stdin("export --to uci", run_on_files(arguments, &paths).0);
        assert_eq!((output.code, &*output.stdout), (0, "e2e4\nd2d4\n"), "{arguments:?}");
    }
}

#[test]
fn dropped_games_of_several_encodings_are_written_as_utf8() {
    let directory = tempfile::tempdir().unwrap();
    let paths = [("windows-1252", "e4"), ("utf-8", "d4")].map(|(label, san)| {
        let game = format!("[White \"Hübner\"]\n[Black \"Tavik\"]\n1. {san} *\n\n");
        write_file(&directory, &format!("{san}.pgn"), encode(label, &game.repeat(2)))
    });
    let dropped = directory.path().join("dropped.pgn");
    run_on_files(&["dedupe", "--duplicates", dropped.to_str().unwrap()], &paths);
    assert_eq!(std::fs::read_to_string(dropped).unwrap().matches("Hübner").count(), 2);
}

#[test]
fn fmt_is_idempotent_whatever_stands_between_games() {
    let items = ["(=)", "{a}", "; b\n", "\n% c\n", "Round one\n", "\n-----\n", "\n", "\n\n", " "];
    let mut rng = fastrand::Rng::with_seed(10);
    let mut text = String::from("1. e4 e5 1-0\n\n(=) [Event \"b\"]\n\n1. d4 *\n");
    for _ in 0..1000 {
        text.extend((0..rng.usize(..4)).map(|_| rng.choice(items).unwrap()));
        text += rng.choice(["[Event \"b\"]\n\n1. d4 *\n", "\n1. e4 1-0\n"]).unwrap();
    }
    let once = run_with_stdin("fmt", text).stdout;
    let twice = run_with_stdin("fmt", &once).stdout;
    let split = |text: &str| Vec::from_iter(text.split("[Event").map(String::from));
    split(&once).iter().zip(&split(&twice)).for_each(|(first, second)| assert_eq!(first, second));
    assert!(once == twice && once.matches("[Event").count() == 1002);
}

#[test]
fn comments_at_the_end_of_an_input_stay_with_its_last_game() {
    let directory = tempfile::tempdir().unwrap();
    let paths = ["a.pgn", "b.pgn"].map(|name| directory.path().join(name));
    for ending in ["\n\n{quiet}\n", "\r\n\r\n; quiet\r\n", " {a}\n\n{b\n\nc}\n \n{quiet}"] {
        for next_game in ["[White \"B\"]\n\n1. d4 *\n", "1. d4 *\n"] {
            std::fs::write(&paths[0], format!("[White \"A\"]\n\n1. e4 *{ending}")).unwrap();
            std::fs::write(&paths[1], next_game).unwrap();
            for command in COMMANDS {
                let games = summarize_games(&run_on_files(command, &paths).0);
                let comment_counts = Vec::from_iter(games.iter().map(|game| game.2));
                assert_eq!(comment_counts, [1, 0], "{command:?} {ending:?} {next_game:?}");
            }
        }
    }
}
