//! `export`, and `fmt` to standard output.

mod conservation;
#[path = "../support/tables.rs"]
mod tables;
mod values;

use serde_json::json;

use crate::cases::json_lines;
use crate::command::run;
use crate::write_file;
use crate::{generate_encoding_variants, run_with_stdin};

const GAMES: &str =
    "[White \"Réti, \\\"R\\\"\"]\n[ECO \"A04\"]\n\n1. Nf3 {a} d5 1-0\n\n1. e5 *\n\n1. e4 *\n";
const AFTER_E4: &str = "rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq -";

#[test]
fn game_with_errors_is_reported_and_omitted() {
    let run = run_with_stdin("export --to uci", GAMES);
    assert_eq!((run.code, &run.stdout[..]), (1, "g1f3 d7d5\ne2e4\n"));
    assert!(run.stderr.contains("1. e5 is illegal"));
}

#[test]
fn each_format_writes_a_line_per_game_or_move() {
    let last = |arguments: &str| {
        run_with_stdin(arguments, GAMES).stdout.lines().last().unwrap().to_string()
    };
    assert_eq!(last("export --to epd"), AFTER_E4);
    assert_eq!(last("export --to fen --every-move"), format!("{AFTER_E4} 0 1"));
    assert_eq!(last("export --to csv --every-move"), format!(",,,,,,*,1,e4,{AFTER_E4} 0 1"));
    assert_eq!(run_with_stdin("export --to uci --every-move", GAMES).stdout, "g1f3\nd7d5\ne2e4\n");

    let rows = json_lines(&run_with_stdin("export --to jsonl", GAMES).stdout);
    assert_eq!(
        (&rows[0]["tags"], &rows[0]["moves"]),
        (&json!({"White": "Réti, \"R\"", "ECO": "A04"}), &json!(["Nf3", "d5"]))
    );
    let rows = json_lines(&run_with_stdin("export --to jsonl --every-move", GAMES).stdout);
    assert_eq!(
        (rows.len(), &rows[1]["ply"], &rows[1]["move"], &rows[1]["result"]),
        (3, &json!(2), &json!("d5"), &json!("1-0"))
    );
    let table = run_with_stdin("export --to csv --tags ECO,White", GAMES).stdout;
    assert!(table.starts_with("Event,Site,Date,Round,White,Black,Result,ECO,moves,fen\n,,,,\"Réti, \"\"R\"\"\",,1-0,A04,Nf3 d5,"), "{table}");
}

#[test]
fn csv_escapes_formulas() {
    let game = r#"[Event "=1+1"] [Site "@x"] [Date "+cmd"] [Round "-"] [White "-2+3"] [Black " =x"] [Diff "-12"] [Gain "+7"] -- e5 0-1"#;
    let table = run_with_stdin("export --to csv --tags Diff,Gain", game).stdout;
    assert!(table.contains("\n'=1+1,'@x,'+cmd,-,'-2+3,' =x,0-1,-12,+7,'-- e5,"), "{table}");
}

#[test]
fn json_keys_are_never_repeated_in_any_case() {
    let rows = run_with_stdin("export --to jsonl", r#"[Setup "0"] [SetUp "1"] [own "a"] *"#).stdout;
    let expected = r#"{"tags":{"SetUp":"1","own":"a","superseded tags":"[Setup \"0\"]"},"#;
    assert!(rows.starts_with(expected), "{rows}");
}

#[test]
fn epd_records_keep_their_operations() {
    let record = format!("{AFTER_E4} bm e5; id \"one\";\n");
    assert_eq!(run_with_stdin("export --from epd --to epd", &record).stdout, record);
    assert_eq!(
        json_lines(&run_with_stdin("export --from epd --to jsonl", &record).stdout)[0]["tags"],
        json!({"bm": "e5", "id": "one"})
    );
}

#[test]
fn encoding_variants_give_the_same_output() {
    let (fens, records) = (
        format!("{AFTER_E4} 0 1\n{AFTER_E4} 2 3\n"),
        format!("{AFTER_E4} id \"é\";\n{AFTER_E4} bm e5\n"),
    );
    for (from, text) in [("pgn", GAMES.replace("e5", "d4")), ("fen", fens), ("epd", records)] {
        for arguments in [format!("fmt --from {from}"), format!("export --to jsonl --from {from}")]
        {
            let clean = run_with_stdin(&arguments, &text);
            assert_eq!((clean.code, &clean.stderr[..]), (0, ""), "{arguments}");
            assert!(
                clean.stdout.contains(if from == "pgn" { "Nf3" } else { AFTER_E4 }),
                "{clean:?}"
            );
            generate_encoding_variants(&text)
                .into_iter()
                .for_each(|variant| assert_eq!(run_with_stdin(&arguments, variant), clean));
        }
    }
}

#[test]
fn fmt_copies_records_with_diagnostics_verbatim() {
    for text in ["1.e4  e4 *\n\n", "1.e4+ *\n\n", "1.e4+\r\n*\r\n\r\n", "{only a remark}\n"] {
        assert_eq!(run_with_stdin("fmt", text).stdout, text);
    }
    let summary = "; 2 left as written (--accept-warnings would format 1)\n";
    assert!(run_with_stdin("fmt", "1.e4 * 1.e5 * 1.e4+ *").stderr.ends_with(summary));
    assert!(run_with_stdin("fmt --accept-warnings", "1.e4+ *").stdout.ends_with("\n1. e4 *\n\n"));
    assert_eq!(
        run_with_stdin("fmt --from fen", "8/8 w\nk7/8/8/8/8/8/8/K7").stdout,
        "8/8 w\nk7/8/8/8/8/8/8/K7 w - - 0 1\n"
    );
}

#[test]
fn encoding_flag_decodes_tags() {
    let rows = json_lines(
        &run_with_stdin(
            "export --to jsonl --encoding windows-1251",
            b"[White \"\xd2\xe0\xeb\xfc\"] *",
        )
        .stdout,
    );
    assert_eq!(rows[0]["tags"]["White"], "Таль");
}

const ANNOTATED: &str =
    "[Round \"1\"] 1. e4! {[%clk 0:02:59.3] [%eval -0.17] solid} e5 {[%eval #-3]} *\n1. d4 *\n";

#[test]
fn columns_add_typed_fields() {
    let arguments = "--every-move --columns game,uci,clock,eval,glyphs,comment";
    let table = run_with_stdin(&format!("export --to csv {arguments}"), ANNOTATED).stdout;
    let added: Vec<_> = table.lines().map(|line| line.splitn(11, ',').last().unwrap()).collect();
    let header = "game,uci,clock_seconds,eval_centipawns,eval_mate,glyphs,comment";
    assert_eq!(added, [header, "1,e2e4,179.3,-17,,1,solid", "1,e7e5,,,-3,,", "2,d2d4,,,,,"]);
    let rows =
        json_lines(&run_with_stdin(&format!("export --to jsonl {arguments}"), ANNOTATED).stdout);
    let fields = json!(Vec::from_iter(header.split(',').map(|name| &rows[0][name])));
    assert_eq!(fields, json!([1, "e2e4", 179.3, -17, null, [1], "solid"]));
    assert_eq!(rows[1]["tags"], json!({"Round": "1"}));
}

#[test]
fn game_numbers_and_tag_spellings_are_consistent_across_batches() {
    let text =
        format!("[clubName \"a\"]\n*\n{}", "[CLUBNAME \"b\"]\n[eco \"c\"]\n*\n".repeat(9_999));
    for arguments in ["export --to jsonl -j 3", "export --to jsonl -j 3 --columns game"] {
        let rows = json_lines(&run_with_stdin(arguments, &text).stdout);
        assert_eq!(rows[9_999]["tags"], json!({"clubName": "b", "ECO": "c"}));
        assert_eq!(rows[9_999]["game"], json!(arguments.ends_with("game").then_some(10_000)));
    }
}

#[test]
fn csv_matches_tag_names_in_any_case() {
    let table =
        run_with_stdin("export --to csv --tags eco,WHITE", "[white \"Orlen\"] [ECO \"B00\"] *");
    assert!(table.stdout.contains("Result,eco,moves,fen\n,,,,Orlen,,*,B00,,"), "{table:?}");
}

#[test]
fn diagram_with_control_character_gives_valid_json() {
    let run = run_with_stdin("export --to jsonl", "[FEN \"8/8/8/3N4/8/8/8/8\x1aw - - 0 1\"] *");
    assert_eq!(json_lines(&run.stdout)[0]["fen"], "8/8/8/3N4/8/8/8/8 w - - 0 1");
}

#[test]
fn csv_keeps_epd_operations_and_every_move_rejects_epd() {
    let record = format!("{AFTER_E4} bm e5; id \"one\"; ce 12;");
    let table = run_with_stdin("export --from epd --to csv", &record).stdout;
    assert!(
        table.contains("Result,id,bm,am,operations,moves,fen\n,,,,,,*,one,e5,,ce 12;,,"),
        "{table}"
    );
    assert_eq!(run_with_stdin("export --from epd --to csv --every-move", &record).code, 2);
}

#[test]
fn chess960_castling_rights_read_back_without_a_flag() {
    let game = r#"[Variant "Chess960"] [FEN "bbqnnrkr/pppppppp/8/8/8/8/PPPPPPPP/BBQNNRKR w KQkq - 0 1"] 1. e4 *"#;
    for format in ["fen", "epd"] {
        let line = run_with_stdin(&format!("export --to {format}"), game).stdout;
        let again = run_with_stdin(&format!("export --from {format} --to {format}"), &line);
        assert_eq!((&again.stdout, &again.stderr[..]), (&line, ""));
        assert_eq!(line.split(' ').nth(2).unwrap().len(), 4, "{line}");
    }
}

#[test]
fn partial_exports_and_marks_the_legal_moves() {
    let run = run_with_stdin("export --to jsonl --partial", "1. e4 e5 2. Ke3 * 1. d4 *");
    let rows = json_lines(&run.stdout);
    assert_eq!(
        (run.code, json!([rows[0]["moves"], rows[0]["partial"], rows[1]["partial"]])),
        (1, json!([["e4", "e5"], true, false]))
    );
}

#[test]
fn guessed_encoding_is_named_once_per_file() {
    let run = run_with_stdin("export --to csv", b"[White \"R\xe9ti\"] *\n".repeat(2));
    assert_eq!((run.stdout.matches("Réti").count(), run.stderr.lines().count()), (2, 1));
    assert!(run.stderr.contains("windows-1252") && run.stderr.contains("--encoding"), "{run:?}");
    assert_eq!(run_with_stdin("export --to csv", b"1. e4 {\xe9} *").stderr, "");
}

#[test]
fn bytes_that_do_not_decode_are_an_error() {
    let run = run_with_stdin("export --to csv --encoding utf-8", b"\n[White \"R\xe9ti\"] *");
    assert!(run.code == 2 && run.stderr.contains("line 2 is not valid UTF-8"), "{run:?}");
}

#[test]
fn output_file_is_written_only_if_complete_and_never_over_an_input() {
    let directory = tempfile::tempdir().unwrap();
    let input = write_file(&directory, "a.pgn", "1. e4 *");
    let output = write_file(&directory, "a.txt", "old");
    let export = |output: &std::path::PathBuf, second_input: &dyn AsRef<std::ffi::OsStr>| {
        let code =
            run("export --to uci --force --output", &[output, &input, second_input], "").code;
        (code, std::fs::read_to_string(output).unwrap())
    };
    assert_eq!(export(&output, &"missing.pgn"), (2, "old".into()));
    assert_eq!(export(&input, &input), (2, "1. e4 *".into()));
    assert_eq!(export(&output, &input), (0, "e2e4\ne2e4\n".into()));
}

#[test]
fn output_never_replaces_a_pgn_file_or_zip_archive() {
    let directory = tempfile::tempdir().unwrap();
    for name in ["games.pgn", "games.PGN.zst", "games.zip"] {
        let path = crate::write_file(&directory, name, "original");
        assert_eq!(run("export --to csv --force --output", &[&path], "1. e4 *").code, 2);
        assert_eq!(std::fs::read_to_string(path).unwrap(), "original");
    }
}
