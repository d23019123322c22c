//! The parsers of diagrams, UCI, lines and trees, and the embedding of one parser in another.

use stamma::combinator::{UciMove, diagram, embed, legal_line, move_tree, uci_move};
use stamma::diagnostic::Severity;
use stamma::{Board, Move};

use super::*;

fn generate_line(rng: &mut fastrand::Rng, mut position: Position) -> Vec<(Position, Move)> {
    let play_move = |_| {
        let (before, mv) = (position, rng.choice(position.legal_moves())?);
        position.play(mv).unwrap();
        Some((before, mv))
    };
    (0..200).map_while(play_move).collect()
}

#[test]
fn diagram_consumes_exactly_its_text() {
    let rows = [
        "r...k..r", "pp...ppp", "........", "...N....", "........", "........", "PP......",
        "....K..R",
    ];
    let expected: Board = rows.join("\n").parse().unwrap();
    let border = "  +---+---+---+---+---+---+---+---+\n";
    let grid = (0..8).fold(border.to_owned(), |text, index| {
        let cells = rows[index]
            .replace('.', " ")
            .chars()
            .map(|cell| format!("| {cell} "))
            .collect::<String>();
        format!("{text}  {cells}| {}\n{border}", 8 - index)
    }) + "    a   b   c   d   e   f   g   h";
    let drawing = stamma::draw::text(&expected, &[]).trim_end().to_owned();
    let forms = [
        rows.join("\n"),
        rows.join("\r\n"),
        rows.join("\n").replace('.', "-"),
        format!("{rows:?}"),
        grid,
        drawing,
    ];
    for text in forms {
        for suffix in [
            "",
            "\n",
            " \n1. e4",
            "\nWhite to move",
            "\n\n........\n........",
            &format!("\n\n{text}"),
        ] {
            let source = format!("{text}{suffix}");
            assert_eq!(diagram::<_, ()>(&*source), Ok((suffix, expected)), "{source}");
        }
        for length in 0..text.len() {
            let result = diagram::<_, ()>(&text.as_bytes()[..length]);
            assert!(!result.is_ok_and(|(_, board)| board != expected), "{text} {length}");
        }
    }
    for text in
        ["", "1. e4 e5\n2. Nf3", KINGS, "[Event \"x\"]", "[\"a\", \"b\"]", "\n........\n........"]
    {
        assert_eq!(diagram::<_, ()>(text), Err(Err::Error(())), "{text}");
    }
    for (text, code) in [
        (rows[..7].join("\n") + "\n#2", Code::FenRankCount),
        (rows.join("\n").replacen('r', "x", 1), Code::FenCharacter),
        (rows.join("\n").replace('N', "N."), Code::FenRankLength),
    ] {
        assert_eq!(parse_complete(opt(diagram), &text).unwrap_err().diagnostics()[0].code(), code);
    }
}

#[test]
fn uci_move_is_strict() {
    assert_eq!(uci_move::<_, ()>("0000,"), Ok((",", UciMove::Null)));
    for text in ["", "e4", "Nf3", "E2E4", "e2-e4", "e7e8Q", "e7e8=Q", "e2e4e5", "e2e4é", "00000"] {
        assert_eq!(uci_move::<_, ()>(text), Err(Err::Error(())), "{text}");
    }
    for text in ["e2e9", "i2i4", "e2e2", "a1h7", "e2e4q", "e7e8k", "e1e8q", "e7g8q"] {
        assert_eq!(uci_move::<_, ()>(text), Err(Err::Failure(())), "{text}");
    }
}

#[test]
fn random_lines_round_trip() {
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..20 {
        let (line, mut text) = (generate_line(&mut rng, Position::START), String::new());
        for (position, mv) in &line {
            let uci = position.uci(*mv);
            let parsed = parse_complete(uci_move, &uci).unwrap();
            assert_eq!((&parsed.to_string(), parsed.to_move(position).unwrap()), (&uci, *mv));
            let san = position.san(*mv).unwrap();
            text += &rng
                .choice([format!("{uci} "), format!("{san}!? "), format!("7...{san} ")])
                .unwrap();
        }
        let expected = Vec::from_iter(line.iter().map(|step| step.1));
        assert_eq!(parse_complete(legal_line(Position::START), &text).unwrap(), expected);
        let tree = parse_complete(move_tree(Position::START), &text).unwrap();
        assert_eq!(Vec::from_iter(tree.nodes.iter().map(|node| node.mv)), expected);
    }
}

#[test]
fn line_and_tree_stop_before_other_text() {
    let parse_line =
        |text: &str| legal_line::<_, ()>(Position::START).parse(text).map(|(rest, _)| rest.len());
    let parse_tree =
        |text: &str| move_tree::<_, ()>(Position::START).parse(text).map(|(rest, _)| rest.len());
    for suffix in [
        "",
        " ",
        " 1-0",
        " 0-1",
        " *",
        "; x",
        ")",
        " Draw",
        " (Loyd, 1859)",
        "\n\nNf3",
        "\r\n\r\n1. d4",
        ".",
    ] {
        let text = format!("1. e4 e5{suffix}");
        assert_eq!(
            (parse_line(&text), parse_tree(&text)),
            (Ok(suffix.len()), Ok(suffix.len())),
            "{text}"
        );
    }
    assert_eq!((parse_line("e4\ne5"), parse_tree("e4\r\ne5")), (Ok(3), Ok(0)));
    for text in ["", " e4", "1. stop", "(e4)"] {
        assert_eq!(
            (parse_line(text), parse_tree(text)),
            (Err(Err::Error(())), Err(Err::Error(()))),
            "{text}"
        );
    }
    for text in ["e5", "e4 e4", "e4 e9", "1. e4 e5 2. Zf3"] {
        assert_eq!(
            (parse_line(text), parse_tree(text)),
            (Err(Err::Failure(())), Err(Err::Failure(()))),
            "{text}"
        );
    }
    let deep = "e4".to_owned() + &" (e4".repeat(100_000);
    for text in ["e4 (d4", "e4 (e5)", "e4 (d4 oops)", "e4 (1. oops)", "e4 {open", &deep] {
        assert_eq!(parse_tree(text), Err(Err::Failure(())), "{text:.20}");
    }
}

#[test]
fn tree_keeps_structure_and_annotations() {
    let source = "{a} 1. e4 $1 {b} ({c} 1. d4 d5 (1... Nf6)) (1. c4) {d} 1... e5 ± 2. Nf3";
    let (rest, tree) = move_tree::<_, ()>(Position::START).parse(source).unwrap();
    let parents = Vec::from_iter(tree.nodes.iter().map(|node| node.parent));
    assert_eq!(parents, [None, None, Some(1), Some(1), None, Some(0), Some(5)]);
    assert_eq!(
        (rest, &tree.roots[..], &tree.nodes[1].children[..]),
        ("", &[0, 1, 4][..], &[2, 3][..])
    );
    assert_eq!(
        [&tree.nodes[0].leading_comments, &tree.nodes[1].leading_comments],
        [&["a"], &["c"]]
    );
    assert_eq!(tree.nodes[0].comments, ["b", "d"]);
    assert_eq!([&tree.nodes[0].glyphs, &tree.nodes[5].glyphs], [&[1], &[16]]);
}

#[test]
fn embedded_error_is_located_in_the_whole() {
    let parser =
        preceded(tag("é\nplay "), embed(is_not(";"), |text| Position::START.parse_move(text)));
    let error = parse_complete(opt(parser), "é\nplay E4;").unwrap_err();
    let (diagnostic, inner) =
        (&error.diagnostics()[0], Position::START.parse_move("E4").unwrap_err());
    assert_eq!(error.to_string(), format!("2:6: {}", inner.diagnostics()[0]));
    let fix = &diagnostic.fixes()[0];
    assert_eq!((fix.span.range(), fix.is_certain), (8..10, true));
    assert_eq!(diagnostic.position(), Some(&Position::START));
    assert!(diagnostic.problem::<stamma::san::Problem>().is_some());
}

#[test]
fn custom_warning_keeps_the_value() {
    let span = Span::new(0, 2);
    let warning = CustomProblem::new(Code::CustomWarning("test"), span, 7u8)
        .with_label("label")
        .with_certain_fix(span, "e5")
        .with_position(&Position::START, [Square::E4]);
    let collector = Collector::new("e4");
    collector.report(warning.clone());
    let parsed = collector.finish(collector.parse(combinator::square));
    let (value, warnings) = parsed.into_result_with_warnings().unwrap();
    assert_eq!((value, warnings[0].severity()), (Some(Square::E4), Severity::Warning));
    assert!(warnings[0].fixes()[0].is_certain && warnings[0].squares() == [Square::E4]);

    // A failure has no value, so it is an error.
    let failure = warning.with_fix(span, "e6");
    let value: Option<()> = collector.parse(|input| Err(failure.clone().into_failure(input)));
    let error = collector.finish(value).into_result_with_warnings().unwrap_err();
    let diagnostic = &error.diagnostics()[0];
    assert_eq!((diagnostic.code(), diagnostic.problem()), (Code::Custom("test"), Some(&7u8)));
    assert_eq!(diagnostic.labels()[0].text, "label");
    assert!(diagnostic.fixes().iter().all(|fix| !fix.is_certain));
}
