//! The cells for results, ratings, dates, comment commands and games of other variants.

use serde_json::{Value, json};

use super::tables::export_rows;
use crate::run_with_stdin;

/// Returns the cells of each row that the JSON pointers `pointers` select.
fn select_cells(rows: &[Value], pointers: &[&str]) -> Value {
    let select = |row: &Value| json!(Vec::from_iter(pointers.iter().map(|path| row.pointer(path))));
    rows.iter().map(select).collect()
}

fn export_plies(columns: &str, text: &str, pointers: &[&str]) -> Value {
    select_cells(&export_rows("jsonl", &["--every-move", "--columns", columns], text), pointers)
}

#[test]
fn forfeits_and_invalid_results_are_kept() {
    let text = r#"[Result "1-0"] 1. e4 * [Result "+/-"] * [Result "0-0"] 0-0 [Result "0-1 ff"] 0-1
        [Result "adjourned"] * [White "e"] 1. d4 1-0"#;
    let expected = json!([
        ["1-0", null],
        ["+/-", null],
        ["0-0", null],
        ["-/+", "0-1 ff"],
        ["*", "adjourned"],
        ["1-0", null]
    ]);
    let rows = export_rows("parquet", &[], text);
    assert_eq!(select_cells(&rows, &["/Result", "/tags/Result"]), expected);
    assert_eq!(
        select_cells(&export_rows("csv", &[], text), &["/Result"]),
        json!([["1-0"], ["+/-"], ["0-0"], ["-/+"], ["adjourned"], ["1-0"]])
    );
}

#[test]
fn provisional_rating_is_a_number_and_is_kept_in_tags() {
    let text =
        r#"[WhiteElo "1500?"] * [WhiteElo "2100P"] * [WhiteElo "1500"] * [WhiteElo "UNR"] *"#;
    assert_eq!(
        select_cells(&export_rows("parquet", &[], text), &["/WhiteElo", "/tags/WhiteElo"]),
        json!([[1500, "1500?"], [2100, "2100P"], [1500, null], [null, "UNR"]])
    );
}

#[test]
fn date_column_falls_back_on_utc_date() {
    let text = r#"[UTCDate "2017.08.31"] * [Date "soon"] [UTCDate "2017.08.31"] *"#;
    assert_eq!(
        select_cells(&export_rows("parquet", &[], text), &["/Date", "/tags/Date"]),
        json!([["2017.08.31", null], ["2017.08.31", "soon"]])
    );
    let rows = export_rows("csv", &[], text);
    assert_eq!(select_cells(&rows, &["/Date"]), json!([["2017.08.31"], ["soon"]]));
}

#[test]
fn csv_headers_differ_in_more_than_letter_case() {
    let arguments = "export --to csv --tags FEN,fen,FEN_tag,Game,Result,Ply --columns game";
    let table = run_with_stdin(arguments, "*").stdout;
    let expected = ",Result,FEN_tag,FEN_tag_tag,Game_tag,Result_tag,Ply,moves,fen,game\n";
    assert!(table.contains(expected), "{table}");
}

#[test]
fn clock_in_hours_and_minutes_is_recognised_by_the_time_control() {
    let export = |control: &str, [white, black]: [&str; 2]| {
        let text =
            format!("[TimeControl \"{control}\"] 1. e4 {{[%clk {white}]}} e5 {{[%clk {black}]}} *");
        export_plies("clock,comment", &text, &["/clock_seconds", "/comment"])
    };
    assert_eq!(export("5400+30", ["01:30", "01:29"]), json!([[5400.0, null], [5340.0, null]]));
    assert_eq!(export("40/7200:3600", ["2:00", "1:59"]), json!([[7200.0, null], [7140.0, null]]));
    assert_eq!(export("5400+30", ["89:50", "01:29"]), json!([[5390.0, null], [89.0, null]]));
    assert_eq!(export("90+1", ["01:30", "01:29"]), json!([[90.0, null], [89.0, null]]));
    assert_eq!(export("?", ["01:30", "01:29"]), json!([[90.0, null], [89.0, null]]));
    assert_eq!(
        export("5400", ["1:30", "19:59"]),
        json!([[null, "[%clk 1:30]"], [null, "[%clk 19:59]"]])
    );
}

#[test]
fn clock_with_a_decimal_comma_keeps_its_fraction() {
    let cells = export_plies(
        "clock,comment",
        "1. e4 {[%clk 0:03:01,5]} *",
        &["/clock_seconds", "/comment"],
    );
    assert_eq!(cells, json!([[181.5, null]]));
}

#[test]
fn elapsed_time_is_in_its_column_or_else_in_the_comment() {
    let (text, pointers) =
        ("1. c4 {[%emt 0:0:7]} g6 {[%emt 0:1:45]} *", ["/elapsed_seconds", "/comment"]);
    assert_eq!(
        export_plies("clock,comment", text, &pointers),
        json!([[null, "[%emt 0:0:7]"], [null, "[%emt 0:1:45]"]])
    );
    assert_eq!(
        export_plies("elapsed,comment", text, &pointers),
        json!([[7.0, null], [105.0, null]])
    );
}

#[test]
fn engine_comment_gives_an_evaluation_from_whites_side() {
    let text = "1. e4 {+0.31/14 0.52s} e5 {-0.25/13 470ms} 2. f4 {-M4/9} d6 {+M3/9 0s, adjudicated}
        3. d3 {1/2, Orlen-Voss} * 1. e4 {0.31/14 5} e5 {-0.25/13} *";
    assert_eq!(
        export_plies("eval,elapsed", text, &["/eval_centipawns", "/eval_mate", "/elapsed_seconds"]),
        json!([
            [31, null, 0.52],
            [25, null, 0.47],
            [null, -2, null],
            [null, -2, 0.0],
            [null, null, null],
            [null, null, null],
            [null, null, null]
        ])
    );
}

#[test]
fn commands_before_the_first_move_are_kept_in_the_first_row() {
    let (text, pointers) = ("{Intro [%csl Ge4]} 1. e4 {a} e5 *", ["/game_comment", "/comment"]);
    assert_eq!(
        export_plies("comment", text, &pointers),
        json!([[null, "[%csl Ge4] a"], [null, null]])
    );
    assert_eq!(
        export_plies("comment,game_comment", text, &pointers),
        json!([["Intro [%csl Ge4]", "a"], [null, null]])
    );
}

const WITH_VARIANT: &str = r#"[Variant "Crazyhouse"] 1. e4! {[%clk 0:01:00] a} d5 {-0.50/9 1s}
    2. exd5 (2. e5) Qxd5 3. P@e4 1-0 [Round "2"] 1. d4 *"#;

#[test]
fn variant_has_written_moves_and_no_position() {
    let moves = ["e4", "d5", "exd5", "Qxd5", "P@e4"];
    for (format, expected) in
        [("csv", json!(moves.join(" "))), ("jsonl", json!(moves)), ("parquet", json!(moves))]
    {
        let rows = export_rows(format, &[], WITH_VARIANT);
        assert_eq!(select_cells(&rows[..1], &["/moves", "/fen"]), json!([[expected, null]]));
        assert_eq!(rows.len(), 2);
    }
    let rows = export_rows("parquet", &["--every-move"], WITH_VARIANT);
    let pointers =
        ["/move", "/uci", "/fen", "/clock_seconds", "/eval_centipawns", "/glyphs", "/comment"];
    assert_eq!(
        select_cells(&rows[..2], &pointers),
        json!([
            ["e4", null, null, 60.0, null, [1], "a"],
            ["d5", null, null, null, 50, [], "-0.50/9 1s"]
        ])
    );
    assert_eq!(
        select_cells(&rows[4..], &["/ply", "/move", "/Variant"]),
        json!([[5, "P@e4", "Crazyhouse"], [1, "d4", null]])
    );
}

#[test]
fn formats_that_need_a_board_leave_out_variants_and_count_them() {
    for format in ["fen", "epd", "uci", "fen --every-move", "uci --every-move"] {
        let arguments = format!("export --to {format}");
        let run = run_with_stdin(&arguments, WITH_VARIANT);
        assert_eq!((run.code, run.stdout), (0, run_with_stdin(&arguments, "1. d4 *").stdout));
        assert!(run.stderr.contains("1 game of another variant (Crazyhouse): left out"));
    }
}

#[test]
fn earlier_values_of_repeated_tags_are_kept() {
    let text = r#"[White "A"] [white "B"] [Annotator "\"x\""] [Annotator "y"] 1. e4 *
        [ECO "A00"] [ECO "A00"] 1. a3 *"#;
    for format in ["jsonl", "parquet"] {
        let rows = export_rows(format, &[], text);
        assert_eq!(
            select_cells(&rows, &["/tags/Annotator", "/tags/superseded tags"]),
            json!([["y", r#"[White "A"] [Annotator "\"x\""]"#], [null, null]])
        );
    }
}
