//! Invariants that hold for any input. The property tests and the fuzz targets share these.

use miette::{GraphicalReportHandler, GraphicalTheme};
use stamma::diagnostic::Diagnostic;
use stamma::pgn::{Game, Games, Variation};
use stamma::{
    Board, Detail, Language, MovePattern, Notation, Options, Position, San, boxes, epd, fen, pgn,
    robot, rotation, san,
};

/// Asserts that each report renders without control characters, and that its spans are in `source`.
pub fn assert_diagnostics_render(source: &[u8], diagnostics: &[Diagnostic]) {
    let handler =
        GraphicalReportHandler::new_themed(GraphicalTheme::unicode_nocolor()).with_links(false);
    for diagnostic in diagnostics.iter().take(12) {
        let mut report = format!("{diagnostic:#}");
        handler.render_report(&mut report, diagnostic).unwrap();
        assert!(!report.contains(|c: char| c.is_control() && c != '\n'), "{report:?}");
        assert!(!report.contains("Failed to read contents"), "{report}");
        let fixes = diagnostic.fixes().iter().map(|fix| fix.span);
        for span in diagnostic.labels().iter().map(|label| label.span).chain(fixes) {
            assert!(source.get(span.range()).is_some());
        }
    }
}

pub fn assert_fen_invariants(source: &[u8]) {
    let diagrams = fen::parse_boards(source);
    assert_diagnostics_render(source, &diagrams.diagnostics);
    for board in diagrams.value.iter().map(fen::Diagram::board) {
        assert_eq!(board.to_string().parse::<Board>().unwrap(), board);
        assert_eq!(stamma::draw::text(&board, &[]).parse::<Board>().unwrap(), board);
    }
    assert_diagnostics_render(source, &fen::parse_position(source).diagnostics);
    for line in fen::Lines::new(source, Options::new()) {
        assert_diagnostics_render(source, &line.diagnostics);
        if let Some(position) = line.value {
            assert_eq!(position.to_string().parse::<Position>().unwrap(), position);
            for mv in position.legal_moves() {
                assert_eq!(
                    position.parse_move(&position.san(mv).unwrap().to_string()).unwrap(),
                    mv
                );
            }
        }
    }
}

pub fn assert_epd_invariants(source: &[u8]) {
    let parsed = epd::parse(source);
    assert_diagnostics_render(source, &parsed.diagnostics);
    let write = |record: &epd::Record| {
        let mut line = Vec::new();
        record.append_to(&mut line);
        line
    };
    for record in parsed.value {
        let reparsed = epd::parse(write(&record)).value.pop().unwrap();
        assert_eq!((reparsed.position, write(&reparsed)), (record.position, write(&record)));
        assert_eq!(reparsed.best_moves(), record.best_moves());
    }
}

pub fn assert_san_invariants(source: &[u8]) {
    let parsed = san::parse(source);
    assert_diagnostics_render(source, &parsed.diagnostics);
    for san in parsed.value.moves() {
        assert_eq!(san.value.to_string().parse::<San>().unwrap(), san.value);
    }
    assert_diagnostics_render(
        source,
        &san::visit(source, Options::new().language(Language::Dutch), drop),
    );
    pgn::tokens(source, Options::new(), |token| assert!(token.span.end <= source.len()));
    if let Ok(token) = str::from_utf8(source) {
        for error in
            [token.parse::<San>().err(), Position::START.parse_move(token).err()].iter().flatten()
        {
            assert_diagnostics_render(source, error.diagnostics());
        }
    }
}

pub fn assert_notation_invariants(source: &[u8]) {
    const FENS: [&str; 3] = [
        "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1",
        "3b3k/4P3/8/6pP/2n5/1P6/4B3/RN2K2R w KQ g6 0 1",
        "r3k2r/1n3n2/8/8/Pp6/2N1B3/6p1/4K2R b Kkq a3 0 1",
    ];
    let Ok(text) = str::from_utf8(source) else { return };
    let position: Position = FENS[source.len() % FENS.len()].parse().unwrap();
    let language = [Language::English, Language::Russian][usize::from(!text.is_ascii())];
    for options in
        [Options::new().language(language), Options::new().notation(Notation::Descriptive)]
    {
        let parsed = position.interpret_move_with(text, options);
        assert_diagnostics_render(source, &parsed.diagnostics);
        assert_eq!(parsed.value.is_none(), parsed.has_errors());
        assert!(
            parsed.value.is_none_or(|mv| position.complete_move_with(text, options).contains(&mv))
        );

        let line = position.parse_line_with(text, options);
        assert_diagnostics_render(source, &line.diagnostics);
        let notation = Notation::ALL[source.len() % Notation::ALL.len()];
        let formatted = position.format_line(&line.value, notation, Language::English).unwrap();
        assert_eq!(position.parse_line(&formatted).unwrap(), line.value, "{formatted}");
    }
    // The strict parser and the lenient one never disagree on a move.
    if let (Ok(strict), Ok(lenient)) = (position.parse_move(text), position.interpret_move(text)) {
        assert_eq!(strict, lenient);
    }
    match text.parse::<MovePattern>() {
        Ok(pattern) => {
            assert!(pattern.find_moves(&position).iter().all(|&mv| position.is_legal(mv)))
        }
        Err(error) => assert_diagnostics_render(source, error.diagnostics()),
    }
}

pub fn assert_command_invariants(source: &[u8]) {
    assert_diagnostics_render(source, &rotation::parse(source).diagnostics);
    let (rows, scripts) = (boxes::parse(source), robot::parse(source));
    assert_diagnostics_render(source, &rows.diagnostics);
    assert_diagnostics_render(source, &scripts.diagnostics);
    for row in rows.value.iter().map(|row| row.value) {
        let (before, after) = (row.to_string(), row.best_repainting());
        assert_eq!(
            before.chars().zip(after.chars()).filter(|(a, b)| a != b).count(),
            row.min_repaints()
        );
    }
    for script in scripts.value.iter().map(|script| script.value) {
        assert_eq!(robot::max_distance(script.best_filling()).unwrap(), script.max_distance());
    }
}

/// Asserts that games have the same boundaries at any detail, and that a written game parses back.
pub fn assert_pgn_invariants(source: &[u8]) {
    let parsed = pgn::parse(source);
    assert_diagnostics_render(source, &parsed.diagnostics);
    let skipped: Vec<Game> = Games::new(source, Options::new().detail(Detail::Tags)).collect();
    assert!(skipped.iter().map(Game::span).eq(parsed.value.iter().map(Game::span)));
    for game in Games::new(source, Options::new().max_length(60).max_depth(1)) {
        assert_diagnostics_render(source, game.diagnostics());
    }
    for game in parsed.value.iter().filter(|game| !game.has_errors()) {
        let written = write_game(game);
        let [reparsed] = &pgn::parse(&written).value[..] else {
            panic!("expected one game: {}", written.escape_ascii())
        };
        assert!(!reparsed.has_errors(), "{}", written.escape_ascii());
        assert!(pgn::Formatter::new().is_round_trip(game, reparsed), "{}", written.escape_ascii());
        assert_eq!(
            write_game(reparsed).escape_ascii().to_string(),
            written.escape_ascii().to_string()
        );
        if game.start().is_some() {
            assert_eq!(pgn::GameTree::try_from(game).unwrap().to_string(), game.to_string());
        }
    }
}

/// Asserts that each reconstruction of a game with errors is legal, and can be applied.
pub fn assert_repair_invariants(source: &[u8]) {
    for game in Games::new(source, Options::new()).filter(Game::has_errors) {
        let Some(sheet) = game.scoresheet(Options::new()) else { continue };
        for reconstruction in sheet.reconstruct() {
            let mut position = game.start().expect("a game with a scoresheet has a start position");
            for &mv in reconstruction.moves() {
                position
                    .play(mv)
                    .unwrap_or_else(|error| panic!("{error}: {}", source.escape_ascii()));
            }
            for edit in reconstruction.edits() {
                assert!(source.get(edit.span().range()).is_some(), "{}", source.escape_ascii());
                assert!((0.0..=1.0).contains(&edit.confidence()), "{}", source.escape_ascii());
            }
            // An error in a tag or a variation may remain, and does not end the main line.
            let text = sheet.apply(&reconstruction);
            let games = pgn::parse(&text).value;
            let main_lines: Vec<_> = games.iter().map(Game::moves).collect();
            assert_eq!(main_lines, [reconstruction.moves()], "{}", text.escape_ascii());
        }
    }
}

fn write_game(game: &Game) -> Vec<u8> {
    let mut output = Vec::new();
    game.append_to(&mut output);
    output
}

/// Returns the moves and annotations of `line` as strings.
pub fn flatten_variation(line: Variation<'_>) -> Vec<String> {
    let mut tokens: Vec<String> = line.comments().map(|text| format!("{{{text}}}")).collect();
    tokens.extend(line.glyphs().map(|glyph| format!("${glyph}")));
    for ply in line.plies() {
        tokens.push(ply.san().to_string());
        tokens.extend(ply.glyphs().map(|glyph| format!("${glyph}")));
        tokens.extend(ply.comments().map(|text| format!("{{{text}}}")));
        tokens.extend(ply.clock().map(|clock| format!("{clock:?}")));
        tokens.extend(ply.eval().map(|eval| format!("{eval:?}")));
        tokens.extend(
            ply.variations()
                .map(|variation| format!("({})", flatten_variation(variation).join(" "))),
        );
    }
    tokens
}

/// Asserts that a query's decision on the tags of a game agrees with its test on the whole game.
pub fn assert_query_invariants(source: &[u8]) {
    let Ok(text) = str::from_utf8(source) else { return };
    let parsed = stamma::query::parse(text);
    assert_diagnostics_render(source, &parsed.diagnostics);
    let game: Game =
        "[White \"Orlen\"] [Date \"2020.??.??\"] 1. f3 e5 2. g4 Qh4# 0-1".parse().unwrap();
    if let Some(query) = parsed.value {
        assert!(query.matches_tags(&game).is_none_or(|decision| decision == query.matches(&game)));
    }
}
