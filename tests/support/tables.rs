//! Reading exported tables, and the rule that they lose no tag value and no comment command.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::fs::{self, File};

use parquet::file::reader::SerializedFileReader;
use parquet::record::Field;
use serde_json::{Value, json};
use stamma::Options;
use stamma::pgn::{Game, GameResult, Games};

use crate::command::run;

/// Exports `text` as `format`, and returns each row as an object. CSV cells are strings or null.
pub fn export_rows(format: &str, arguments: &[&str], text: impl AsRef<[u8]>) -> Vec<Value> {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("table");
    let mut operands = Vec::from_iter(arguments.iter().map(|text| text as &dyn AsRef<OsStr>));
    operands.extend([&"--output" as &dyn AsRef<OsStr>, &path]);
    let run = run(&format!("export --to {format}"), &operands, text);
    assert!(run.code < 2 && path.exists(), "{run:?}");
    match format {
        "parquet" => {
            let rows = SerializedFileReader::new(File::open(path).unwrap()).unwrap().into_iter();
            rows.map(|row| convert_field(&Field::Group(row.unwrap()))).collect()
        }
        "csv" => {
            let mut reader = csv::Reader::from_path(path).unwrap();
            let header = reader.headers().unwrap().clone();
            let convert_cell = |cell: &str| json!((!cell.is_empty()).then_some(cell));
            let convert_row = |row: csv::Result<csv::StringRecord>| {
                header.iter().zip(row.unwrap().iter().map(convert_cell)).collect()
            };
            reader.records().map(convert_row).collect()
        }
        _ => {
            let text = fs::read_to_string(path).unwrap();
            text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
        }
    }
}

fn convert_field(field: &Field) -> Value {
    match field {
        Field::Null => Value::Null,
        Field::Bool(value) => json!(value),
        Field::Int(number) => json!(number),
        Field::Long(number) => json!(number),
        Field::Double(number) => json!(number),
        Field::Str(text) => json!(text),
        Field::Group(row) => {
            row.get_column_iter().map(|(name, field)| (name, convert_field(field))).collect()
        }
        Field::ListInternal(list) => list.elements().iter().map(convert_field).collect(),
        Field::MapInternal(map) => (map.entries().iter())
            .map(|(key, value)| (format_cell(&convert_field(key)), convert_field(value)))
            .collect(),
        field => panic!("unexpected field {field:?}"),
    }
}

/// Returns a string without its quotes, a number in decimal, and null as an empty string.
pub fn format_cell(cell: &Value) -> String {
    match cell {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        cell => cell.to_string(),
    }
}

/// Asserts that each table of `text` has every tag value and main-line comment command, in a typed
/// column or as text. CSV and JSON lines have `comment` and `columns`. Returns the number of checks.
pub fn assert_tables_conserve_values(text: &[u8], columns: &[&str]) -> usize {
    let games = Vec::from_iter(Games::new(text, Options::new().variants(true)));
    let names = games.iter().flat_map(|game| game.tags().map(|(name, _)| name.to_lowercase()));
    let names = Vec::from_iter(BTreeSet::from_iter(names.chain(["event".into()]))).join(",");
    let columns = [&["game", "comment"], columns].concat().join(",");
    let mut check_count = 0;
    for (format, game_arguments, ply_arguments) in [
        ("csv", &["--columns", "game", "--tags", &names][..], &["--columns", &columns][..]),
        ("jsonl", &["--columns", "game"], &["--columns", &columns]),
        ("parquet", &[], &[]),
    ] {
        let get_game =
            |row: &Value| &games[format_cell(&row["game"]).parse::<usize>().unwrap() - 1];
        let valid_games = || games.iter().filter(|game| !game.has_errors());
        let rows = export_rows(format, game_arguments, text);
        assert_eq!(rows.len(), valid_games().count());
        check_count += rows.iter().map(|row| assert_has_tags(row, get_game(row))).sum::<usize>();

        let rows = export_rows(format, &[&["--every-move"], ply_arguments].concat(), text);
        let comments = Vec::from_iter(valid_games().flat_map(collect_comments));
        assert_eq!(rows.len(), comments.len());
        for (row, comment) in rows.iter().zip(&comments) {
            for (index, _) in comment.match_indices("[%") {
                let Some((command, _)) = comment[index + 2..].split_once(']') else { continue };
                assert!(has_command(row, command), "{format} loses [%{command}]: {row}");
                check_count += 1;
            }
        }
    }
    check_count
}

/// Returns the comments of each main-line ply. The first also has those before the moves.
fn collect_comments(game: &Game) -> Vec<String> {
    let standard = game.plies().map(|ply| String::from_iter(ply.comments()));
    let variant = game.variant_plies().map(|ply| String::from_iter(ply.comments()));
    let mut comments = Vec::from_iter(standard.chain(variant));
    if let Some(first) = comments.first_mut() {
        first.extend(game.main_line().comments());
    }
    comments
}

fn assert_has_tags(row: &Value, game: &Game) -> usize {
    let cells =
        row.as_object().unwrap().iter().chain(row["tags"].as_object().into_iter().flatten());
    let cells = Vec::from_iter(cells.map(|(name, cell)| (name.to_lowercase(), format_cell(cell))));
    for (name, _) in game.tags() {
        // Of a repeated tag, the last counts.
        let (name, value) = (name.to_lowercase(), game.tag(name).unwrap());
        let is_kept = cells.iter().any(|(key, cell)| {
            key.trim_end_matches("_tag") == name
                && (*cell == value || cell.strip_prefix('\'') == Some(&value))
        });
        let is_placeholder = ["", "?", "??", "-", "*", "????.??.??"].contains(&value.trim());
        assert!(is_kept || is_placeholder, "{name} {value:?} is lost: {row}");
    }
    // The default columns of CSV must not show an invalid result as `*`.
    if row.get("tags").is_none()
        && row["Result"] == "*"
        && let Some(value) = game.tag("Result")
    {
        let is_unknown = GameResult::parse(&value).is_some_and(|result| result.as_str() == "*");
        assert!(is_unknown || ["", "?", "-"].contains(&&*value), "{value:?} is lost: {row}");
    }
    game.tags().count()
}

/// Returns whether `row` has `command`, which is the text between `[%` and `]`.
fn has_command(row: &Value, command: &str) -> bool {
    let remove_whitespace = |text: &str| String::from_iter(text.split_whitespace());
    let text = format_cell(&row["comment"]) + &format_cell(&row["game_comment"]);
    let command = remove_whitespace(command);
    if remove_whitespace(&text).contains(&format!("[%{command}]")) {
        return true;
    }
    let has_number = |column: &str, expected: Option<f64>| {
        let actual = format_cell(&row[column]).parse::<f64>().ok();
        actual.zip(expected).is_some_and(|(actual, expected)| (actual - expected).abs() < 1e-6)
    };
    let parse_seconds = |text: &str| {
        let add_field = |total: f64, field: &str| Some(60.0 * total + field.parse::<f64>().ok()?);
        text.replace(',', ".").split(':').try_fold(0.0, add_field)
    };
    if let Some(operand) = command.strip_prefix("clk") {
        let hours = parse_seconds(&format!("{operand}:00")).filter(|_| operand.len() <= 5);
        has_number("clock_seconds", parse_seconds(operand)) || has_number("clock_seconds", hours)
    } else if let Some(operand) = command.strip_prefix("emt") {
        has_number("elapsed_seconds", parse_seconds(operand))
    } else if let Some(operand) = command.strip_prefix("eval#") {
        has_number("eval_mate", operand.parse().ok())
    } else if let Some(operand) = command.strip_prefix("eval") {
        has_number("eval_centipawns", operand.parse().ok().map(|pawns: f64| 100.0 * pawns))
    } else {
        false
    }
}
