//! `format` and `repair` of a pipeline, combined with a query, a low `Detail`, or FEN.
#![cfg(feature = "compression")]

use std::io::Cursor;
use std::sync::Arc;

use stamma::diagnostic::Severity;
use stamma::pgn::{self, Formatter};
use stamma::pipeline::{Chunk, Event, Events, FormatMode, Pipeline};
use stamma::repair::Repairer;
use stamma::stream::{Format, Source};
use stamma::{Detail, Options};

const FEN_LINES: &str = "4k3/8/8/8/8/8/8/4K3 w - - 0 1\n4k3/8/8 w - - 0 1\n";

fn create_pipeline(name: &str, text: &str) -> Pipeline {
    Pipeline::new([Source::from_reader(name, Cursor::new(text.to_owned()))])
}

fn take_only_chunk<T>(events: Events<T>) -> Chunk<T> {
    let mut chunks = Vec::from_iter(events.filter_map(|event| match event {
        Event::Chunk(chunk) => Some(chunk),
        _ => None,
    }));
    assert_eq!(chunks.len(), 1);
    chunks.remove(0)
}

/// Returns games whose `Round` is 0 or 1, of which some have a misspelt move.
fn generate_games(seed: u64) -> String {
    let mut rng = fastrand::Rng::with_seed(seed);
    let format_game = |index| {
        let (round, knight) = (rng.usize(..2), ["Nf3", "Nf4"][rng.usize(..2)]);
        format!("[Site \"{index}\"]\n[Round \"{round}\"]\n\n1.e4 e5 2.{knight} Nc6 3.Nxe5 *\n\n")
    };
    (0..8).map(format_game).collect()
}

/// Returns the source text of each game of `text` that is in `round`.
fn list_round_sources(text: &[u8], round: &str) -> Vec<Vec<u8>> {
    let games = pgn::Games::new(text, Options::new());
    let games = games.filter(|game| game.tag("Round").is_some_and(|value| value == round));
    games.map(|game| game.source().to_vec()).collect()
}

#[test]
fn format_changes_only_the_selected_games_with_any_detail() {
    for (seed, detail) in (0..12).zip([Detail::Tags, Detail::Full].into_iter().cycle()) {
        let text = generate_games(seed);
        let format_text = |pipeline: Pipeline, mode| {
            take_only_chunk(pipeline.format(Formatter::new(), Severity::Error, mode)).output
        };
        let formatted = format_text(create_pipeline("a.pgn", &text), FormatMode::Replace).text;
        for mode in [FormatMode::Concatenate, FormatMode::Replace] {
            let pipeline = create_pipeline("a.pgn", &text).options(Options::new().detail(detail));
            let output = format_text(pipeline.query("Round = 1".parse().unwrap()), mode);
            assert_eq!(list_round_sources(&output.text, "1"), list_round_sources(&formatted, "1"));
            let unselected = list_round_sources(&output.text, "0");
            if mode == FormatMode::Replace {
                assert_eq!(unselected, list_round_sources(text.as_bytes(), "0"));
                output.expected.verify(Cursor::new(output.text), Format::Pgn).unwrap();
            } else {
                assert!(unselected.is_empty());
            }
        }
    }
}

#[test]
fn repair_changes_only_the_selected_games_with_any_detail() {
    let text = generate_games(1);
    let repair_text = |pipeline: Pipeline| {
        take_only_chunk(pipeline.repair(Arc::new(Repairer::new(Options::new())), None)).output
    };
    let repaired = repair_text(create_pipeline("a.pgn", &text));
    assert!(repaired.game_count > 0);
    let pipeline = create_pipeline("a.pgn", &text).options(Options::new().detail(Detail::Tags));
    let output = repair_text(pipeline.query("Round = 1".parse().unwrap()));
    assert_eq!(list_round_sources(&output.text, "1"), list_round_sources(&repaired.text, "1"));
    assert_eq!(list_round_sources(&output.text, "0"), list_round_sources(text.as_bytes(), "0"));
    output.expected.verify(Cursor::new(output.text), Format::Pgn).unwrap();
}

#[test]
fn replacement_with_a_query_keeps_fen_lines() {
    let pipeline = create_pipeline("a.fen", FEN_LINES).query("Round = 1".parse().unwrap());
    let events = pipeline.format(Formatter::new(), Severity::Error, FormatMode::Replace);
    assert_eq!(take_only_chunk(events).output.text, FEN_LINES.as_bytes());
}

#[test]
fn repair_copies_fen_lines_and_reports_their_errors() {
    let repairer = Arc::new(Repairer::new(Options::new()));
    let chunk = take_only_chunk(create_pipeline("a.fen", FEN_LINES).repair(repairer, None));
    assert_eq!(chunk.output.text, FEN_LINES.as_bytes());
    assert_eq!(Vec::from_iter(chunk.report.records.iter().map(|record| record.index)), [1]);
    chunk.output.expected.verify(Cursor::new(chunk.output.text), Format::Fen).unwrap();
}
