//! `stamma explore`

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use fastrand::Rng;
use serde_json::{Value, json};
use stamma::pgn::{Game, GameTree};
use stamma::{Language, Move, Notation, Position};

use crate::command::run;
use crate::{run_with_stdin, write_file};

const RESULTS: [&str; 4] = ["1-0", "1/2-1/2", "0-1", "*"];

/// The index in `RESULTS`, and each position with the move played in it.
type GeneratedGame = (usize, Vec<(Position, Move)>);

/// Returns games of so few distinct moves that they often transpose and repeat, and their PGN,
/// which spans several batches.
fn generate_games() -> (Vec<GeneratedGame>, String) {
    const MOVES: &str = "g1f3 f3g1 g8f6 f6g8 e2e4 e2e3 e3e4 e7e5 d7d5 e4e5 h1g1 g1h1 f1e2 e1g1";
    let (mut rng, mut text) = (Rng::with_seed(21), String::new());
    let generate_game = |_| {
        let (mut position, result_index) = (Position::START, rng.usize(..4));
        let plies = Vec::from_iter((0..rng.usize(..12)).map_while(|_| {
            let mut moves = position.legal_moves().to_vec();
            moves.retain(|&mv| MOVES.contains(&position.uci(mv)));
            let ply = (position, rng.choice(moves)?);
            position.play(ply.1).unwrap();
            Some(ply)
        }));
        let moves = Vec::from_iter(plies.iter().map(|ply| ply.1));
        let line = Position::START.format_line(&moves, Notation::San, Language::English).unwrap();
        let (padding, result) = ("x ".repeat(1500), RESULTS[result_index]);
        text += &format!("[Result \"{result}\"]\n\n{{{padding}}} {line} {result}\n\n");
        (result_index, plies)
    };
    ((0..600).map(generate_game).collect(), text)
}

fn format_epd(position: &Position) -> String {
    position.to_string().rsplitn(3, ' ').last().unwrap().into()
}

fn parse_rows(stdout: &str) -> Vec<Value> {
    stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn move_counts_equal_a_naive_count_on_any_number_of_threads() {
    let (games, text) = generate_games();
    for (_, plies) in games.iter().filter(|game| game.1.len() > 4).take(10) {
        let root = plies[plies.len() % 5].0;
        let mut expected = BTreeMap::<String, [u64; 4]>::new();
        for (result_index, plies) in &games {
            if let Some((_, mv)) = plies.iter().find(|ply| format_epd(&ply.0) == format_epd(&root))
            {
                let counts = expected.entry(root.uci(*mv)).or_default();
                counts[0] += 1;
                counts.get_mut(result_index + 1).into_iter().for_each(|count| *count += 1);
            }
        }
        let mut expected = Vec::from_iter(expected);
        expected.sort_by_key(|row| std::cmp::Reverse(row.1[0]));
        for jobs in ["1", "3"] {
            let run = run("explore --format json --fen", &[&root.to_string(), &"-j", &jobs], &text);
            let keys = ["game_count", "white_win_count", "draw_count", "black_win_count"];
            let actual = Vec::from_iter(parse_rows(&run.stdout).iter().map(|row| {
                (row["uci"].as_str().unwrap().to_string(), keys.map(|k| row[k].as_u64().unwrap()))
            }));
            assert_eq!((run.code, &actual), (0, &expected), "{root}");
        }
    }
}

#[test]
fn book_and_epd_equal_a_naive_count() {
    let ((games, text), directory) = (generate_games(), tempfile::tempdir().unwrap());
    let (mut weights, mut leaf_counts) = (BTreeMap::new(), BTreeMap::new());
    for (_, plies) in &games {
        let mut visited = BTreeSet::new();
        for (position, mv) in plies.iter().take(8).filter(|ply| visited.insert(format_epd(&ply.0)))
        {
            *weights.entry((position.zobrist_hash(), mv.to_polyglot())).or_insert(0u16) += 1;
        }
        if let Some(&(mut position, mv)) = plies.get(7) {
            position.play(mv).unwrap();
            *leaf_counts.entry(format_epd(&position)).or_insert(0) += 1;
        }
    }
    weights.retain(|_, weight| *weight >= 2);
    leaf_counts.retain(|_, count| *count >= 2);
    let path = directory.path().join("book.bin");
    assert_eq!(run("explore --depth 8 --min-games 2 --to polyglot -o", &[&path], &text).code, 0);
    let book = fs::read(&path).unwrap();
    let entries = Vec::from_iter(book.as_chunks().0.iter().map(|&bytes| {
        let bits = u128::from_be_bytes(bytes);
        (((bits >> 64) as u64, (bits >> 48) as u16), (bits >> 32) as u16)
    }));
    assert!(entries.is_sorted_by_key(|entry| entry.0.0) && entries.len() == weights.len());
    assert_eq!(BTreeMap::from_iter(entries), weights);
    let epd = run_with_stdin("explore --depth 8 --min-games 2 --to epd", &text).stdout;
    let mut lines = Vec::from_iter(epd.lines());
    lines.sort_unstable();
    assert!(!lines.is_empty() && lines.iter().eq(leaf_counts.keys()), "{epd}");
}

#[test]
fn pgn_tree_continues_a_transposition_once() {
    let text = "1. e4 e6 2. d4 d5 1-0\n\n1. e4 e6 2. d4 d5 3. e5 0-1\n\n1. d4 e6 2. e4 c5 1-0\n";
    let stdout = run_with_stdin("explore --depth 4", text).stdout;
    let tree = GameTree::try_from(&stdout.parse::<Game>().unwrap()).unwrap();
    let nodes = tree.subtree(tree.root()).filter_map(|node| {
        Some(format!("{} {}", tree.san(node)?, tree.comments(node).next()?.replace('\n', " ")))
    });
    let nodes = BTreeSet::from_iter(nodes);
    assert_eq!(tree.move_count(), 8);
    for expected in ["c5 1 game: +1 =0 -0", "e4 1 game: +1 =0 -0; transposition"] {
        assert!(nodes.contains(expected), "{nodes:?}");
    }
}

#[test]
fn player_scores_are_grouped_by_tag() {
    let text = r#"[White "Mira"] [Black "b"] [WhiteElo "900"] [BlackElo "1500"] [ECO "B20"] 1. e4 1-0
        [White "b"] [Black "mira"] [WhiteElo "1700"] [ECO "B20"] 1. e4 0-1
        [White "b"] [Black "mira"] [WhiteElo "0"] [ECO "?"] 1. d4 1-0
        [White "mira2"] [Black "b"] [ECO "B20"] 1. e4 0-1"#;
    let run = run_with_stdin("explore --player mira --by ECO --worst-first --format json", text);
    let keys = ["value", "game_count", "win_count", "loss_count", "score", "mean_rating"];
    let rows =
        Value::from_iter(parse_rows(&run.stdout).iter().map(|row| json!(keys.map(|k| &row[k]))));
    assert_eq!(rows, json!([[null, 1, 0, 1, 0.0, null], ["B20", 2, 2, 0, 1.0, 1600]]));
}

#[test]
fn table_fits_80_columns_and_escapes_tag_values() {
    let text = format!("[Event \"\u{202e}\u{1b}[2J{}\"] 1. e4 1-0", "long ".repeat(30));
    let stdout = run_with_stdin("explore --by Event", text).stdout;
    assert!(stdout.contains("long long") && !stdout.contains('\u{1b}'), "{stdout}");
    assert_eq!(stdout.lines().map(|line| line.chars().count()).max(), Some(80));
}

#[test]
fn games_with_errors_and_other_variants_are_left_out() {
    let text = "1. e4 1-0\n\n1. d4 (1. Ke2) 1-0\n\n[Variant \"Atomic\"]\n\n1. c4 1-0\n";
    let run = run_with_stdin("explore --format json", text);
    assert_eq!((run.code, parse_rows(&run.stdout).len()), (1, 1), "{run:?}");
    assert!(run.stderr.contains("1 left out") && run.stderr.contains("left out of the counts"));
    for flags in ["--moves e5", "--fen 8/8", "--to epd", "--depth 2 --by ECO", "--where ("] {
        assert_eq!(run_with_stdin(&format!("explore {flags}"), text).code, 2, "{flags}");
    }
}

#[test]
fn output_replaces_only_earlier_json_rows() {
    let directory = tempfile::tempdir().unwrap();
    let path = write_file(&directory, "rows.jsonl", "{\"move\":\"e4\"}\n");
    let get_code = |flags: &str| run(&format!("explore {flags} -o"), &[&path], "1. e4 *").code;
    assert_eq!(get_code("--format json"), 2);
    assert_eq!(["--format json --force", "--format json", "--depth 1"].map(get_code), [0, 0, 2]);
}

#[test]
fn openings_name_moves_groups_and_trees() {
    let directory = tempfile::tempdir().unwrap();
    let names = "eco\tname\tpgn\nB00\tKing's Pawn\t1. e4\nB20\tSicilian Defense\t1. e4 c5\n";
    let path = write_file(&directory, "names.tsv", names);
    for (flags, expected) in [
        ("--moves e4", "B00 King's Pawn\nMove "),
        ("--moves e4", "\nc5   B20 Sicilian Defense "),
        ("--format json", r#""uci":"e2e4","eco":"B00","opening":"King's Pawn","#),
        ("--by ECO --format json", r#""value":"B20","opening":"Sicilian Defense","#),
        ("--by Opening", "\nSicilian Defense "),
        ("--depth 1", "{1 game: +1 =0 -0; B00 King's Pawn}"),
        ("--depth 2 --to epd", " w KQkq - eco B20; c0 \"Sicilian Defense\";\n"),
    ] {
        let run = run(&format!("explore {flags} --openings"), &[&path], "1. e4 c5 2. a3 1-0");
        assert!(run.code == 0 && run.stdout.contains(expected), "{flags}: {run:?}");
    }
}

#[test]
fn a_book_is_chosen_by_its_extension_and_never_emptied() {
    let directory = tempfile::tempdir().unwrap();
    let path = write_file(&directory, "book.bin", "old");
    let output = run("explore --depth 1 --min-games 2 --force --output", &[&path], "1. e4 1-0");
    assert!(output.code == 1 && output.stderr.contains("--min-games"), "{output:?}");
    assert_eq!(fs::read(&path).unwrap(), b"old");
    assert_eq!(run("explore --depth 1 --force --output", &[&path], "1. e4 1-0").code, 0);
    assert_eq!(fs::read(&path).unwrap().len(), 16);
}

#[test]
fn only_a_misspelled_tag_gets_a_suggestion() {
    assert!(run_with_stdin("explore --by Ecco", "1. e4 *").stderr.contains("did you mean ECO?"));
    assert_eq!(run_with_stdin("explore --by ECO", "1. e4 *").stderr, "");
}
