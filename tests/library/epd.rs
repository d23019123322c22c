//! EPD as people write it.

use stamma::diagnostic::{Code, Severity};
use stamma::epd::{self, Operation, Record};
use stamma::{Language, Options};

const KINGS: &str = "4k3/8/8/8/8/8/8/4K3 w - -";

#[test]
fn operations_are_normalized() {
    for (source, standard) in [
        (" bm Ke2 Kd2;id \"a;b\"", " bm Ke2 Kd2; id \"a;b\";"),
        ("; am e1e2! ;\0", " am Ke2!;"),
        (" id BK 01; c0 \"C:\\\";", " id \"BK 01\"; c0 \"C:\\\";"),
        (" 7 31 ;D1 5", " D1 5; hmvc 7; fmvn 31;"),
        (
            " id x bm Ke2 c0 \"a\" am Kd2; c1 I am",
            " id \"x\"; bm Ke2; c0 \"a\"; am Kd2; c1 \"I am\";",
        ),
        (" fmvn 9; noop;", " fmvn 9; noop;"),
    ] {
        assert_eq!(
            format!("{KINGS}{source}").parse::<Record>().unwrap().to_string(),
            format!("{KINGS}{standard}")
        );
    }
}

#[test]
fn illegal_best_move_is_warning_with_typed_cause() {
    let parsed = epd::parse(format!("{KINGS} bm Ke3 Kd2;"));
    assert_eq!(parsed.diagnostics[0].code(), Code::EpdMove);
    assert!(parsed.diagnostics[0].to_string().contains("the king on e1 cannot reach e3"));
    assert!(parsed.diagnostics[0].problem::<stamma::explain::Illegal>().is_some());
    assert!(matches!(parsed.diagnostics[0].problem(), Some(epd::Problem::Move(_))));
    assert_eq!(parsed.value[0].best_moves().len(), 1);
}

fn parse_operations(operations: &str) -> Record {
    format!("{KINGS}{operations}").parse().unwrap()
}

#[test]
fn constructed_operations_parse_back() {
    let parts = ["a", "bm", "c0", ";", "\"", "\\", " ", "é", "12", "+", "\0"];
    let mut rng = fastrand::Rng::with_seed(21);
    for _ in 0..3000 {
        let mut record =
            parse_operations(rng.choice(["", r#" c9 "dir\";"#, r#" c9 "a\"b";"#]).unwrap());
        for opcode in ["x", "c1", "id"] {
            let operands: Vec<String> = (0..rng.usize(..3))
                .map(|_| (0..rng.usize(..4)).map(|_| rng.choice(parts).unwrap()).collect())
                .collect();
            record.operations.push(Operation::new(opcode, &operands).unwrap());
            assert!(record.operations.last().unwrap().operands().eq(operands));
        }
        assert_eq!(record.to_string().parse::<Record>().unwrap(), record, "{record}");
    }
}

#[test]
fn constructor_rejects_what_parser_rejects() {
    for (opcode, operand) in [("x", "a\nb"), ("x y", "a"), ("", "a"), ("hmvc", "x"), ("D3", "-1")] {
        assert_eq!(Operation::new(opcode, [operand]), None, "{opcode}");
    }
}

#[test]
fn clock_operation_is_written_unless_position_changed() {
    let mut record = parse_operations("");
    record.operations.extend(Operation::new("hmvc", ["12"]));
    assert_eq!(record.to_string(), format!("{KINGS} hmvc 12;"));
    let mut record = parse_operations(" hmvc 12;");
    record.position.play(record.position.parse_move("Ke2").unwrap()).unwrap();
    assert!(record.to_string().ends_with(" hmvc 13;"));
}

#[test]
fn backslashes_are_preserved() {
    for (operations, comment) in [
        (r#" c0 "dir\"; c1 "b";"#, r"dir\"),
        (r#" c0 "dir\"; c1 " b"; c2 "";"#, r"dir\"),
        (r#" c0 "C:\games\new";"#, r"C:\games\new"),
        (r#" c0 "\\host\share\";"#, r"\\host\share\"),
        (r#" c0 "C:\\";"#, r"C:\"),
        (r#" c0 "a\"; b";"#, r#"a"; b"#),
    ] {
        let record = parse_operations(operations);
        assert_eq!(record.comment().unwrap(), comment);
        assert_eq!(record.to_string(), format!("{KINGS}{operations}"));
    }
}

#[test]
fn notes_get_advice_and_are_kept() {
    for operations in [
        "; 00:02;",
        "; 12; bm Ke2;",
        " depth 12; PV: d2d4 d7d5;",
        " bm Ke2; score=-120;",
        " bm #3;",
    ] {
        let parsed = epd::parse(format!("{KINGS}{operations}"));
        assert!(parsed.diagnostics.iter().map(|note| note.severity()).eq([Severity::Advice]));
        assert_eq!(parsed.value[0].to_string(), format!("{KINGS}{operations}"));
    }
    assert_eq!(parse_operations(" score=-120 bm Ke2").best_moves().len(), 1);
    assert!(epd::parse(format!("{KINGS} id a; {KINGS}")).has_errors());
}

#[test]
fn every_move_operation_is_translated() {
    let source = "4k3/8/8/8/8/8/8/R3K3 w - - bm Ta8+; pv Ta8+ Ke7 Ta1; sm Td1;";
    let parsed = epd::parse_with(source, Options::new().language(Language::German));
    assert!(parsed.value[0].to_string().ends_with("bm Ra8+; pv Ra8+ Ke7 Ra1; sm Rd1;"));
}

#[test]
#[cfg(feature = "reader")]
fn operands_decode_with_encoding_of_record() {
    let source = [KINGS.as_bytes(), b" id \"\xdf\xed\"; c0 \"\xcf\xe5\xf0\xe2\xe5\xed\xf1\xf2\xe2\xee \xd0\xee\xf1\xf1\xe8\xe8 \xef\xee \xf8\xe0\xf5\xec\xe0\xf2\xe0\xec\";"];
    let record = &epd::parse(source.concat()).value[0];
    assert_eq!(record.id().unwrap(), "Ян");
    assert!(record.to_string().contains("id \"Ян\";"));
}

#[test]
fn too_many_operations_are_rejected() {
    let parsed = epd::parse(format!("{KINGS} pv{}", " a".repeat(100_000)));
    assert!(parsed.diagnostics.iter().map(|error| error.code()).eq([Code::LimitOperands]));
}

#[test]
fn unclosed_quote_is_one_error() {
    let parsed = epd::parse(format!("{KINGS} D1 \"5;"));
    assert!(
        parsed
            .diagnostics
            .iter()
            .map(|error| error.problem())
            .eq([Some(&epd::Problem::UnclosedQuote)])
    );
}

#[test]
fn fix_covers_move_with_detached_marker() {
    let source = "4k3/8/8/8/8/8/8/R3K3 w - - bm Rb8 +;";
    let fix = epd::parse(source).diagnostics[0].fixes()[0].clone();
    assert_eq!(&source[fix.span.range()], "Rb8 +");
}

#[test]
fn operations_have_spans() {
    let source = format!("{KINGS} bm Ke2; id  \"a\";");
    let operation = &source.parse::<Record>().unwrap().operations[1];
    assert_eq!(&source[operation.span().range()], "id  \"a\"");
    assert!(operation.operand_spans().map(|span| &source[span.range()]).eq(["\"a\""]));
}

#[test]
fn detached_check_marker_joins_move() {
    let record: Record = "4k3/8/8/8/8/8/8/R3K3 w - - bm Ra8 + Ra7;".parse().unwrap();
    assert!(record.to_string().ends_with("bm Ra8+ Ra7;"));
}

#[test]
fn every_move_operation_is_validated() {
    for (operations, invalid) in [
        (" pv Ke2 Ke7 Ke4 Kd2;", "Ke4"),
        (" pv Ke2 Kd2;", "Kd2"),
        (" pv \"1. Ke2 Ke7 2.Ke4\";", "Ke4"),
        (" pm Ke3;", "Ke3"),
        (" sm Ke7;", "Ke7"),
        (" bm Ke2,Ke3,Kd2;", "Ke3"),
    ] {
        let source = format!("{KINGS}{operations}");
        let parsed = epd::parse(&source);
        let [warning] = &parsed.diagnostics[..] else { panic!("{operations}") };
        assert_eq!((warning.code(), &source[warning.span().range()]), (Code::EpdMove, invalid));
    }
}

#[test]
fn move_lists_keep_their_moves_and_annotations() {
    for (source, standard) in [
        (" bm Ke2,Kd2, Kf2 , Kd1;", " bm Ke2 Kd2 Kf2 Kd1;"),
        (" am \"Ke2,Kd2\"; bm Kf1/Kf2|Kd1;", " am Ke2 Kd2; bm Kf1 Kf2 Kd1;"),
        (" bm Ke2!± Kd2$14;", " bm Ke2!± Kd2$14;"),
        (" pv e1e2,e8e7; pm e1e2; sm Kd2;", " pv Ke2 Ke7; pm Ke2; sm Kd2;"),
        (" pv \"Ke2 Ke7\";", " pv Ke2 Ke7;"),
        (" pv 1. Ke2 -- 2.e2e3 = ... Ke7 1/2-1/2;", " pv 1. Ke2 -- 2.Ke3 = ... Ke7 1/2-1/2;"),
    ] {
        assert_eq!(parse_operations(source).to_string(), format!("{KINGS}{standard}"));
    }
    let promotions: Record = "4k3/P7/8/8/8/8/8/4K3 w - - bm a8/Q,a8/R;".parse().unwrap();
    assert!(promotions.to_string().ends_with("bm a8=Q+ a8=R+;"));
}

#[test]
fn move_number_before_label_is_read_or_reported() {
    for (fields, move_number, note) in
        [(" 12 57,35,2", 57, "35,2"), (" 12 57|0.5", 57, "|0.5"), (" 12 57[1.0]", 57, "[1.0]")]
    {
        let record = parse_operations(fields);
        assert_eq!(record.position.move_number(), move_number);
        assert!(record.operations[0].operands().eq([note]), "{fields}");
    }
    for fields in [" 12 57.5", " 12 57:3", " 12 1-0", " 12,57"] {
        let parsed = epd::parse_with(format!("{KINGS}{fields}"), Options::new());
        assert!(parsed.diagnostics.iter().map(|warning| warning.code()).eq([Code::EpdClock]));
    }
    assert_eq!(parse_operations(" 12 57 0.5").position.move_number(), 57);
}

#[test]
fn comment_lines_are_skipped() {
    let source = format!("# a\n  % b\n{KINGS}\n; c\n// d\n#{KINGS}");
    assert_eq!(source.parse::<Record>().unwrap().to_string(), KINGS);
    assert!(epd::parse("//8/8/8/8/8/4K2k w - -").has_errors());
}
