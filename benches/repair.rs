//! Measures how often `stamma::repair` recovers a game exactly, how well its confidence is
//! calibrated, and how long it takes.
//!
//! ```text
//! cargo bench --bench repair -- GAMES.pgn [CASES.jsonl [SHEETS.jsonl]]
//! ```
//!
//! The move model must not have been trained on `GAMES.pgn`. See docs/repair.md for the method.

#[path = "../tests/support/transcription.rs"]
mod transcription;

use std::error::Error;
use std::time::{Duration, Instant};
use std::{env, fs};

use fastrand::Rng;
use serde_json::Value;
use stamma::diagnostic::Severity;
use stamma::pgn::Games;
use stamma::repair::{Reconstruction, Scoresheet};
use stamma::{Move, Options, Position};
use transcription::{ErrorKind, count_correct_edits, format_game, parse_game};

const GAMES_PER_ROW: usize = 500;
const MIN_PLY_COUNT: usize = 40;
/// The lower bounds of the confidence intervals in the calibration table.
const CONFIDENCE_BOUNDS: [f32; 5] = [0.0, 0.5, 0.8, 0.9, 0.95];

#[derive(Default)]
struct Row {
    recovered_count: usize,
    /// The games that the first fix of the first error alone recovers.
    first_fix_count: usize,
    durations: Vec<Duration>,
    check_duration: Duration,
    /// The numbers of correct edits and of all edits, for each of `CONFIDENCE_BOUNDS`.
    calibration: [(usize, usize); CONFIDENCE_BOUNDS.len()],
}

impl Row {
    fn measure(&mut self, text: &str, other_text: Option<&str>, expected: &[Move]) {
        let start = Instant::now();
        let game = parse_game(text);
        self.check_duration += start.elapsed();
        let error = game.diagnostics().iter().find(|found| found.severity() == Severity::Error);
        if let Some(fix) = error.and_then(|error| error.fixes().first()) {
            let fixed = [&text[..fix.span.start], &fix.replacement, &text[fix.span.end..]].concat();
            self.first_fix_count += usize::from(parse_game(&fixed).moves() == expected);
        }

        let other_sheet = other_text.map(build_sheet);
        let start = Instant::now();
        let sheet = game.scoresheet(Options::new()).expect("the game has the standard start");
        let merged = other_sheet.and_then(|other| sheet.merge(&other));
        let reconstructions = merged.unwrap_or(sheet).reconstruct();
        self.durations.push(start.elapsed());
        if let Some(best) = reconstructions.first() {
            self.recovered_count += usize::from(best.moves() == expected);
            self.record_calibration(best, expected);
        }
    }

    fn record_calibration(&mut self, best: &Reconstruction, expected: &[Move]) {
        let upper_bounds = CONFIDENCE_BOUNDS.into_iter().skip(1).chain([f32::INFINITY]);
        for (counts, (lower, upper)) in
            self.calibration.iter_mut().zip(CONFIDENCE_BOUNDS.into_iter().zip(upper_bounds))
        {
            let (correct_count, edit_count) = count_correct_edits(best, expected, lower..upper);
            *counts = (counts.0 + correct_count, counts.1 + edit_count);
        }
    }

    fn print(mut self, name: &str) {
        self.durations.sort();
        let count = self.durations.len();
        let percentage = |part: usize| 100.0 * part as f64 / count as f64;
        let milliseconds = |duration: Duration| duration.as_secs_f64() * 1000.0;
        let calibration =
            self.calibration.map(|(correct, all)| format!("{:>10}", format!("{correct}/{all}")));
        println!(
            "{name:20}{count:6}{:8.1}{:8.1}{:8.1}{:8.1}{:8.2}{}",
            percentage(self.recovered_count),
            percentage(self.first_fix_count),
            milliseconds(self.durations[count / 2]),
            milliseconds(self.durations[count * 95 / 100]),
            milliseconds(self.check_duration) / count as f64,
            calibration.concat(),
        );
    }
}

fn build_sheet(text: &str) -> Scoresheet {
    parse_game(text).scoresheet(Options::new()).expect("the game has the standard start")
}

fn main() -> Result<(), Box<dyn Error>> {
    let paths: Vec<String> = env::args().skip(1).filter(|argument| argument != "--bench").collect();
    let Some(games_path) = paths.first() else {
        return Err("usage: repair GAMES.pgn [CASES.jsonl [SHEETS.jsonl]]".into());
    };
    let bounds = CONFIDENCE_BOUNDS.map(|bound| format!("{:>10}", format!(">={bound}"))).concat();
    println!("{:20} games  exact%  first%  p50 ms  p95 ms   check{bounds}", "errors");
    if let Some(cases_path) = paths.get(1) {
        measure_real_sheets(&fs::read_to_string(cases_path)?)?;
    }
    if let Some(sheets_path) = paths.get(2) {
        measure_sheet_pairs(&fs::read_to_string(sheets_path)?)?;
    }

    let source = fs::read(games_path)?;
    let mut games: Vec<_> = Games::new(&source, Options::new())
        .filter(|game| game.start() == Some(Position::START) && !game.has_errors())
        .filter(|game| game.moves().len() >= MIN_PLY_COUNT)
        .collect();
    Rng::with_seed(1).shuffle(&mut games);
    for kind in ErrorKind::ALL {
        let (mut rng, mut row) = (Rng::with_seed(2027), Row::default());
        let corrupted =
            games.iter().filter_map(|game| Some((kind.corrupt_game(game, &mut rng)?, game)));
        corrupted
            .take(GAMES_PER_ROW)
            .for_each(|(text, game)| row.measure(&text, None, game.moves()));
        if row.durations.is_empty() {
            return Err(format!("{games_path} has too few games of {MIN_PLY_COUNT} plies").into());
        }
        row.print(&format!("{kind:?}"));
    }
    Ok(())
}

fn format_json_game(tokens: &Value) -> String {
    format_game(tokens.as_array().into_iter().flatten().filter_map(Value::as_str))
}

/// Measures sheets that have a reference, given as `{"written": [...], "reference": [...]}`.
fn measure_real_sheets(lines: &str) -> serde_json::Result<()> {
    let mut row = Row::default();
    for line in lines.lines() {
        let case: Value = serde_json::from_str(line)?;
        let reference = parse_game(&format_json_game(&case["reference"]));
        row.measure(&format_json_game(&case["written"]), None, reference.moves());
    }
    row.print("RealSheets");
    Ok(())
}

/// Measures each sheet of a game against the reconstruction from both, given as
/// `{"sheets": [[...], [...]]}`. That reference is the decoder's own, so this is agreement.
fn measure_sheet_pairs(lines: &str) -> serde_json::Result<()> {
    let mut row = Row::default();
    for line in lines.lines() {
        let game: Value = serde_json::from_str(line)?;
        let texts = [0, 1].map(|index| format_json_game(&game["sheets"][index]));
        let merged = build_sheet(&texts[0]).merge(&build_sheet(&texts[1]));
        let references =
            merged.filter(|_| game["sheets"][1].is_array()).map(|both| both.reconstruct());
        if let Some(reference) = references.iter().flatten().next() {
            texts.iter().for_each(|text| row.measure(text, None, reference.moves()));
        }
    }
    row.print("SheetPairAgreement");
    Ok(())
}
