//! `stamma::export`

use std::io::{self, Cursor};
use std::num::NonZeroUsize;
use std::sync::mpsc;

use parquet::file::reader::{FileReader, SerializedFileReader};
use parquet::record::RowAccessor;
use stamma::Options;
use stamma::export::arrow_array::cast::AsArray;
use stamma::export::arrow_array::types::{Float64Type, Int32Type, Int64Type};
use stamma::export::arrow_array::{RecordBatch, RecordBatchReader};
use stamma::export::arrow_schema::ArrowError;
use stamma::export::{ColumnError, LineFormat, ParquetWriter, RowKind, Table, Value};
use stamma::pipeline::{Event, Events, Pipeline};
use stamma::stream::Source;

const GAMES: &str = r#"[White "Orlen"] [WhiteElo "2100"] [Club "A"] [Board "2"]
1. e4! $14 {[%clk 0:00:09.5]} e5 1-0

[White "Tavik"] 1. d4 Ke7 *

[White "?"] [CLUB "B"] 1. c4 *
"#;

fn open_text(text: &str, thread_count: usize) -> Pipeline {
    Pipeline::new([Source::from_reader("games", Cursor::new(text.to_owned()))])
        .thread_count(NonZeroUsize::new(thread_count).unwrap())
}

fn collect_outputs<T>(events: Events<T>) -> Vec<T> {
    Vec::from_iter(events.filter_map(|event| match event {
        Event::Begin(_) => None,
        Event::Chunk(chunk) => Some(chunk.output),
        Event::End(_, result) => result.map(|()| None).unwrap(),
    }))
}

fn collect_text(events: Events<Vec<u8>>) -> String {
    String::from_utf8(collect_outputs(events).concat()).unwrap()
}

fn read_only_batch(pipeline: &Pipeline, table: &Table) -> RecordBatch {
    let [batch] = Vec::from_iter(pipeline.record_batches(table)).try_into().unwrap();
    batch.unwrap()
}

/// Returns a game of `ply_count` plies, each with its number as a comment.
fn generate_game(tags: &str, ply_count: usize) -> String {
    let moves = ["Nf3", "Nf6", "Ng1", "Ng8"].iter().cycle().zip(1..=ply_count);
    format!("{tags}\n{}*\n\n", String::from_iter(moves.map(|(mv, ply)| format!("{mv} {{{ply}}} "))))
}

#[test]
fn names_select_fields_and_tags() {
    let table = Table::select(RowKind::Move, ["eval", "white", "White", "FEN", "fen"]).unwrap();
    let expected = ["eval_centipawns", "eval_mate", "White", "FEN_tag", "fen", "partial"];
    assert_eq!(Vec::from_iter(table.partial().column_names()), expected);

    let select = |names: &[&str]| Table::select(RowKind::Game, names).unwrap_err();
    assert_eq!(select(&[]), ColumnError::Empty);
    assert_eq!(select(&["clock"]), ColumnError::NeedsMoveRows("clock_seconds".into()));
    assert!(matches!(select(&["fenn"]), ColumnError::Unknown { name, .. } if name == "fenn"));
}

#[test]
fn text_formats_have_the_same_rows() {
    let table = Table::select(RowKind::Game, ["game", "White", "moves"]).unwrap();
    assert_eq!(table.csv_header(), b"game,White,moves\n");
    assert_eq!(collect_text(open_text(GAMES, 1).csv(&table)), "1,Orlen,e4 e5\n3,,c4\n");
    let expected = r#"{"game":1,"White":"Orlen","moves":["e4","e5"]}
{"game":3,"White":null,"moves":["c4"]}
"#;
    assert_eq!(collect_text(open_text(GAMES, 2).json_lines(&table)), expected);
    let lines = open_text(GAMES, 2).lines(LineFormat::Uci, RowKind::Game);
    assert_eq!(collect_text(lines), "e2e4 e7e5\nc2c4\n");
}

#[test]
fn csv_row_of_one_null_is_not_a_blank_line() {
    let table = Table::select(RowKind::Move, ["clock"]).unwrap();
    assert_eq!(collect_text(open_text(GAMES, 1).csv(&table)), "9.5\n\"\"\n\"\"\n");
}

#[test]
fn rows_have_typed_values() {
    let table = Table::select(RowKind::Move, ["WhiteElo", "move"]).unwrap();
    let events = open_text(GAMES, 2).fold_rows(&table, |rows: &mut Vec<_>, row| {
        let Value::Move(mv) = *row.get("move").unwrap() else { panic!("{row:?}") };
        assert_eq!(row.get("fen"), None);
        rows.push(format!("{:?} {mv}", row.values().next().unwrap()));
    });
    assert_eq!(
        collect_outputs(events).concat(),
        ["Integer(2100) e4", "Integer(2100) e5", "Null c4"]
    );
}

#[test]
fn record_batches_repeat_the_values_of_a_game() {
    let table = Table::new(RowKind::Move);
    let batch = read_only_batch(&open_text(GAMES, 2), &table);
    assert_eq!(batch.schema(), table.schema());
    assert_eq!(batch["game"].as_primitive::<Int64Type>().values(), &[1, 1, 3]);
    let names = Vec::from_iter(batch["White"].as_string::<i32>());
    assert_eq!(names, [Some("Orlen"), Some("Orlen"), None]);
    let ratings = Vec::from_iter(batch["WhiteElo"].as_primitive::<Int32Type>());
    assert_eq!(ratings, [Some(2100), Some(2100), None]);
    let clocks = Vec::from_iter(batch["clock_seconds"].as_primitive::<Float64Type>());
    assert_eq!(clocks, [Some(9.5), None, None]);
    let glyphs = batch["glyphs"].as_list::<i32>();
    assert_eq!(glyphs.value_offsets(), [0, 2, 2, 2]);
    assert_eq!(glyphs.values().as_primitive::<Int32Type>().values(), &[1, 14]);
    let tags = batch["tags"].as_map();
    let [keys, values] = [tags.keys(), tags.values()]
        .map(|array| Vec::from_iter(array.as_string::<i32>().iter().flatten()).join(" "));
    assert_eq!(tags.value_offsets(), [0, 2, 4, 5]);
    assert_eq!([keys, values], ["Club Board Club Board Club", "A 2 A 2 B"]);
}

#[test]
fn partial_table_marks_games_with_errors() {
    let table = Table::select(RowKind::Game, ["uci"]).unwrap().partial();
    let batch = read_only_batch(&open_text(GAMES, 1), &table);
    assert_eq!(batch["uci"].as_list::<i32>().value_offsets(), [0, 2, 3, 4]);
    assert_eq!(Vec::from_iter(batch["partial"].as_boolean().values()), [false, true, false]);
}

#[test]
fn record_batches_report_the_games_left_out() {
    let (table, (sender, receiver)) = (Table::new(RowKind::Game), mpsc::channel());
    let batches = open_text(GAMES, 2).record_batches(&table).inspect_chunks(move |chunk| {
        for record in chunk.report.records.iter().filter(|record| record.has_errors()) {
            sender.send(chunk.first_record_index + record.index).unwrap();
        }
        Ok(())
    });
    let reader: Box<dyn RecordBatchReader + Send + 'static> = Box::new(batches);
    assert_eq!(reader.map(|batch| batch.unwrap().num_rows()).sum::<usize>(), 2);
    assert_eq!(Vec::from_iter(receiver), [1]);

    let reject = |_: &_| Err(ArrowError::ParseError("rejected".into()));
    let mut batches = open_text(GAMES, 2).record_batches(&table).inspect_chunks(reject);
    assert!(matches!(batches.next(), Some(Err(ArrowError::ParseError(_)))));
}

#[test]
fn unreadable_source_is_an_error_with_its_name() {
    let (pipeline, table) = (Pipeline::open(["missing.pgn"]), Table::new(RowKind::Game));
    let error = pipeline.record_batches(&table).next().unwrap().unwrap_err();
    assert!(error.to_string().contains("cannot read missing.pgn"), "{error}");
    let error = pipeline.write_parquet(&table, Vec::new()).unwrap_err();
    assert_eq!(error.kind(), io::ErrorKind::NotFound);
}

#[test]
fn large_game_is_split_into_bounded_chunks() {
    const PLY_COUNT: usize = 1001;
    let event = "x".repeat(20_000);
    for variant in ["Standard", "Crazyhouse"] {
        let game =
            generate_game(&format!("[Event \"{event}\"] [Variant \"{variant}\"]"), PLY_COUNT);
        let open = || open_text(&game.repeat(2), 2).options(Options::new().variants(true));
        let table =
            Table::select(RowKind::Move, ["game", "ply", "move", "comment", "Event"]).unwrap();
        let chunks = collect_outputs(open().csv(&table));
        assert!(chunks.iter().all(|chunk| chunk.len() < 5 << 20));
        let expected = [1, 2].into_iter().flat_map(|number| {
            let moves = ["Nf3", "Nf6", "Ng1", "Ng8"].iter().cycle().zip(1..=PLY_COUNT);
            moves.map(move |(mv, ply)| format!("{number},{ply},{mv},{ply},"))
        });
        let text = String::from_utf8(chunks.concat()).unwrap();
        assert!(text.lines().map(|line| line.strip_suffix(&event).unwrap()).eq(expected));

        let row_counts =
            Vec::from_iter(open().record_batches(&table).map(|batch| batch.unwrap().num_rows()));
        assert!(row_counts.iter().all(|count| count * event.len() < 5 << 20));
        assert_eq!(row_counts.iter().sum::<usize>(), 2 * PLY_COUNT);
    }
}

#[test]
fn positions_continue_across_chunks() {
    let game = format!("{}*", "Nf3 Nf6 Ng1 Ng8 ".repeat(17_000));
    let chunks = collect_outputs(open_text(&game, 1).lines(LineFormat::Epd, RowKind::Move));
    assert!(chunks.len() > 1);
    let text = String::from_utf8(chunks.concat()).unwrap();
    assert_eq!(text.lines().count(), 68_000);
    assert!(text.lines().zip(text.lines().skip(4)).all(|(line, later_line)| line == later_line));
}

#[test]
fn parquet_row_groups_do_not_depend_on_the_thread_count() {
    // The long name in the column `file` fills row groups from little input.
    const SOURCE_COUNT: usize = 40;
    let name = "x".repeat(1 << 20);
    let table = Table::select(RowKind::Game, ["Round", "file"]).unwrap();
    let [serial, parallel] = [1, 2].map(|thread_count| {
        let sources = (0..SOURCE_COUNT).map(|index| {
            Source::from_reader(&name, Cursor::new(format!("[Round \"{index}\"] 1. e4 *")))
        });
        let pipeline = Pipeline::new(sources).thread_count(thread_count.try_into().unwrap());
        let mut file = Vec::new();
        assert_eq!(pipeline.write_parquet(&table, &mut file).unwrap(), 0);
        file
    });
    assert!(serial == parallel);
    let reader = SerializedFileReader::new(bytes::Bytes::from(parallel)).unwrap();
    assert!(reader.num_row_groups() > 2);
    let values =
        reader.get_row_iter(None).unwrap().map(|row| row.unwrap().get_string(0).unwrap().clone());
    assert!(values.eq((0..SOURCE_COUNT).map(|index| index.to_string())));
}

#[test]
fn write_parquet_counts_the_games_left_out() {
    let table = Table::new(RowKind::Game);
    assert_eq!(open_text(GAMES, 2).write_parquet(&table, Vec::new()).unwrap(), 1);
}

#[test]
fn checked_tagless_games_are_reported_and_not_selected() {
    let open = |is_checked| {
        let pipeline = open_text("1. e4 *\n\n1. e5 *\n", 1).check_tagless_games(is_checked);
        pipeline.query("White = \"Orlen\"".parse().unwrap())
    };
    let table = Table::new(RowKind::Game);
    assert_eq!(collect_text(open(true).csv(&table)), "");
    let error_counts =
        [false, true].map(|flag| open(flag).write_parquet(&table, Vec::new()).unwrap());
    assert_eq!(error_counts, [0, 1]);
}

#[test]
fn parquet_writer_rejects_a_batch_of_another_table() {
    let table = Table::select(RowKind::Game, ["White", "uci"]).unwrap();
    for (row_kind, names) in [(RowKind::Game, ["Black", "uci"]), (RowKind::Move, ["White", "uci"])]
    {
        let (pipeline, other_table) =
            (open_text(GAMES, 1), Table::select(row_kind, names).unwrap());
        let mut writer = ParquetWriter::new(Vec::new(), &table, &pipeline).unwrap();
        let result = pipeline.column_batches(&other_table).find_map(|event| match event {
            Event::Chunk(chunk) => Some(writer.write(chunk.output)),
            _ => None,
        });
        assert_eq!(result.unwrap().unwrap_err().kind(), io::ErrorKind::InvalidInput);
    }
}
