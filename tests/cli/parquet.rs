//! `export --to parquet`

use std::fs::File;

use parquet::file::reader::{FileReader, SerializedFileReader};

use crate::command::run;

/// Exports `text`, and returns the number of row groups and each row as text.
fn export_rows(arguments: &str, text: &str) -> (usize, Vec<String>) {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("games.parquet");
    assert_eq!(run(&format!("{arguments} --to parquet --output"), &[&path], text).code, 0);
    let reader = SerializedFileReader::new(File::open(path).unwrap()).unwrap();
    let rows = reader.get_row_iter(None).unwrap().map(|row| row.unwrap().to_string());
    (reader.num_row_groups(), rows.collect())
}

#[test]
fn game_rows_are_typed_and_unknown_values_are_null() {
    let game = r#"[white "Orlen"] [Date "????.??.??"] [WhiteElo "2100"] [BlackElo "-"] [Club "A"] 1. e4 e5 1-0"#;
    let expected = concat!(
        r#"{file: "<stdin>", game: 1, Event: null, Site: null, Date: null, Round: null, White: "Orlen", "#,
        r#"Black: null, Result: "1-0", ECO: null, TimeControl: null, Variant: null, WhiteElo: 2100, "#,
        r#"BlackElo: null, tags: {"Club" -> "A"}, moves: ["e4", "e5"], uci: ["e2e4", "e7e5"], "#,
        r#"fen: "rnbqkbnr/pppp1ppp/8/4p3/4P3/8/PPPP1PPP/RNBQKBNR w KQkq - 0 2"}"#
    );
    assert_eq!(export_rows("export", game).1, [expected]);
    assert_eq!(export_rows("export", ""), (0, vec![]));
}

#[test]
fn ply_rows_have_annotations_across_batches() {
    let game =
        "[Club \"A\"]\n1. e4! $14 {[%clk 0:00:09.5] [%eval 0.17] solid} e5 {[%eval #-3]} *\n";
    let (_, rows) = export_rows("export --every-move", &game.repeat(2000));
    let [.., white, black] = &rows[..] else { panic!("{rows:?}") };
    assert_eq!(rows.len(), 4000);
    assert!(
        black.contains("game: 2000,") && black.contains(r#"{"Club" -> "A"}, ply: 2, move: "e5""#),
        "{black}"
    );
    let annotations = r#"clock_seconds: 9.5, eval_centipawns: 17, eval_mate: null, glyphs: [1, 14], comment: "solid", elapsed_seconds: null, game_comment: null}"#;
    assert!(white.ends_with(annotations), "{white}");
    assert!(black.contains("eval_mate: -3, glyphs: [], comment: null,"), "{black}");
}

#[test]
fn rows_and_game_numbers_do_not_depend_on_the_thread_count() {
    let padding = " ".repeat(200);
    let format_game = |round| match round % 100 {
        0 => format!("[Round \"{round}\"] 1. e5 *\n"),
        1 => format!("[Round \"{round}\"] [Club \"\"] *\n"),
        _ => format!(
            "[Round \"{round}\"] [Tag{} \"A\"] 1. e4 {{{round}}} e5 *{padding}\n",
            round / 700
        ),
    };
    let (games, directory) =
        ((1..2000).map(format_game).collect::<String>(), tempfile::tempdir().unwrap());
    let [serial_path, parallel_path] = ["-j1", "-j3"].map(|jobs| {
        let path = directory.path().join(format!("{jobs}.parquet"));
        assert_eq!(
            run(&format!("export {jobs} --every-move --to parquet -o"), &[&path], &games).code,
            1
        );
        path
    });
    assert!(std::fs::read(&serial_path).unwrap() == std::fs::read(parallel_path).unwrap());

    let rounds = || (1..2000).filter(|round| round % 100 > 1);
    let reader = SerializedFileReader::new(File::open(serial_path).unwrap()).unwrap();
    let rows = Vec::from_iter(reader.into_iter().map(|row| row.unwrap().to_string()));
    assert_eq!(rows.len(), 2 * rounds().count());
    for (row, round) in rows.iter().step_by(2).zip(rounds()) {
        for field in [
            format!("game: {round},"),
            format!("Round: \"{round}\""),
            format!("comment: \"{round}\""),
        ] {
            assert!(row.contains(&field), "{row}");
        }
    }
    let csv = run("export -j3 --to csv --columns game", &[], &games).stdout;
    assert_eq!(csv.lines().count(), 1 + 1999 - 19);
    assert!(csv.lines().skip(1).all(|line| line.split(',').nth(3) == line.split(',').next_back()));
}

#[test]
fn columns_name_exactly_the_fields_and_tags() {
    let game =
        r#"[White "Orlen"] [WhiteElo "2100?"] [Club "A"] [Site "B"] 1. e4 {[%clk 0:00:09]} *"#;
    let (_, rows) = export_rows("export --every-move --columns uci,whiteelo,Club,clock,uci", game);
    assert_eq!(rows, [r#"{uci: "e2e4", WhiteElo: 2100, Club: "A", clock_seconds: 9.0}"#]);
    let (_, rows) = export_rows("export --partial --columns White,Site,Uci,uci,tags", game);
    let expected = concat!(
        r#"{White: "Orlen", Site: "B", Uci_tag: null, uci: ["e2e4"], "#,
        r#"tags: {"WhiteElo" -> "2100?", "Club" -> "A"}, partial: false}"#
    );
    assert_eq!(rows, [expected]);
}

#[test]
fn invalid_columns_are_usage_errors() {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("table");
    for (arguments, message) in [
        ("parquet --columns clok", "there is no column `clok`"),
        ("parquet --columns ply", "the column ply needs --every-move"),
        ("parquet --every-move --columns moves", "the column moves conflicts with --every-move"),
        ("csv --columns White", "expected one of file, game, uci"),
    ] {
        let output = run(&format!("export --to {arguments} -o"), &[&path], "1. e4 *");
        assert!(output.code == 2 && output.stderr.contains(message), "{}", output.stderr);
        assert!(!path.exists());
    }
}

#[cfg(unix)]
#[test]
fn failed_write_leaves_no_file() {
    let directory = tempfile::tempdir().unwrap();
    // The limit on file size simulates a full disk.
    let script =
        "trap '' XFSZ; ulimit -f 1; exec \"$0\" export --to parquet -o a.parquet -t '1. e4'";
    let mut shell = std::process::Command::new("sh");
    shell.args(["-c", script, env!("CARGO_BIN_EXE_stamma")]).current_dir(&directory);
    let output = shell.output().unwrap();
    assert!(output.stderr.starts_with(b"error: cannot write a.parquet: "), "{output:?}");
    assert_eq!((output.status.code(), directory.path().read_dir().unwrap().count()), (Some(2), 0));
}
