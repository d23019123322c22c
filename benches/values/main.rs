//! Times operations on single values, and the public combinators, beside shakmaty and pgn-reader
//! on the positions, moves and tags of a PGN file:
//!
//! ```text
//! cargo bench --bench values -- FILE
//! ```

mod combinators;
mod timing;

use std::error::Error;
use std::fs::File;
use std::hint::black_box;

use shakmaty::fen::Fen;
use shakmaty::san::SanPlus;
use shakmaty::zobrist::Zobrist64;
use shakmaty::{CastlingMode, Chess, EnPassantMode, Position as _};
use stamma::pgn::Reader;
use stamma::{Board, Move, Position, San};

use crate::combinators::compare_combinators;
use crate::timing::{BenchResult, compare_runs, count_value, print_heading};

const MAX_SAMPLE_COUNT: usize = 100_000;
const PERFT_SAMPLE_STRIDE: usize = 200;

/// One ply, as text and in the types of both libraries.
struct Sample {
    fen: String,
    placement: String,
    san: String,
    position: Position,
    mv: Move,
    peer_position: Chess,
    peer_move: shakmaty::Move,
}

impl Sample {
    fn new(position: Position, mv: Move) -> Option<Self> {
        let (fen, san) = (position.to_string(), position.san(mv)?.to_string());
        let (placement, peer_position) = (position.board().to_string(), parse_peer_position(&fen)?);
        let peer_move = parse_peer_move(&peer_position, &san)?;
        // Both positions come from the FEN, which drops an en-passant square that is not legal.
        let position = fen.parse().ok()?;
        Some(Self { fen, placement, san, position, mv, peer_position, peer_move })
    }
}

fn parse_peer_position(fen: &str) -> Option<Chess> {
    fen.parse::<Fen>().ok()?.into_position(CastlingMode::Standard).ok()
}

fn parse_peer_move(position: &Chess, san: &str) -> Option<shakmaty::Move> {
    san.parse::<SanPlus>().ok()?.san.to_move(position).ok()
}

fn load_samples(path: &str) -> Result<Vec<Sample>, Box<dyn Error>> {
    let mut samples = Vec::new();
    for game in Reader::new(File::open(path)?) {
        for ply in game?.plies().filter(|ply| !ply.played().is_null()) {
            if samples.len() == MAX_SAMPLE_COUNT {
                return Ok(samples);
            }
            let sample = Sample::new(ply.before(), ply.played());
            samples
                .push(sample.ok_or_else(|| {
                    format!("shakmaty rejects {} in {}", ply.san(), ply.before())
                })?);
        }
    }
    Ok(samples)
}

/// Returns `count` tag pairs of the file at `path`, which are repeated if it has fewer.
fn load_tags(path: &str, count: usize) -> Result<Vec<String>, Box<dyn Error>> {
    let mut tags = Vec::new();
    for game in Reader::new(File::open(path)?).take(count) {
        tags.extend(game?.tags().map(|(name, value)| {
            format!("[{name} \"{}\"]", value.replace('\\', "\\\\").replace('"', "\\\""))
        }));
    }
    if tags.is_empty() {
        return Err(format!("{path} has no tags").into());
    }
    Ok(tags.into_iter().cycle().take(count).collect())
}

fn main() -> BenchResult {
    let path = std::env::args().skip(1).find(|argument| argument != "--bench");
    let path = path.ok_or("expected the path of a PGN file after `--`")?;
    let samples = load_samples(&path)?;
    let all_samples: Vec<&Sample> = samples.iter().collect();
    let perft_samples: Vec<&Sample> = samples.iter().step_by(PERFT_SAMPLE_STRIDE).collect();

    print_heading("single values");
    compare_parsing(&all_samples)?;
    compare_queries(&all_samples)?;
    compare_job(
        "perft 3",
        &perft_samples,
        |sample| sample.position.perft(3),
        |sample| shakmaty::perft(&sample.peer_position, 3),
    )?;

    // If time is linear in the input, the two tables have about the same times.
    let tags = load_tags(&path, samples.len())?;
    for count in [samples.len().div_ceil(10), samples.len()] {
        print_heading(&format!("combinators, {count} lines"));
        compare_combinators(&samples[..count], &tags[..count])?;
    }
    Ok(())
}

fn compare_parsing(samples: &[&Sample]) -> BenchResult {
    compare_job(
        "parse a Board",
        samples,
        |sample| count_value(sample.placement.parse::<Board>().ok()),
        |sample| count_value(sample.placement.parse::<shakmaty::Board>().ok()),
    )?;
    compare_job(
        "parse a Position",
        samples,
        |sample| count_value(sample.fen.parse::<Position>().ok()),
        |sample| count_value(parse_peer_position(&sample.fen)),
    )?;
    compare_job(
        "parse a San",
        samples,
        |sample| count_value(sample.san.parse::<San>().ok()),
        |sample| count_value(sample.san.parse::<SanPlus>().ok()),
    )?;
    compare_job(
        "parse a legal move",
        samples,
        |sample| count_value(sample.position.parse_move(&sample.san).ok()),
        |sample| count_value(parse_peer_move(&sample.peer_position, &sample.san)),
    )?;
    compare_job(
        "interpret a move in SAN",
        samples,
        |sample| count_value(sample.position.interpret_move(&sample.san).ok()),
        |sample| count_value(parse_peer_move(&sample.peer_position, &sample.san)),
    )
}

fn compare_queries(samples: &[&Sample]) -> BenchResult {
    let (mut buffer, mut peer_buffer) = (Vec::new(), Vec::new());
    compare_job(
        "write SAN",
        samples,
        |sample| {
            buffer.clear();
            if let Some(san) = sample.position.san(sample.mv) {
                san.append_to(&mut buffer);
            }
            black_box(&buffer).len() as u64
        },
        |sample| {
            peer_buffer.clear();
            SanPlus::from_move(sample.peer_position.clone(), sample.peer_move)
                .append_ascii_to(&mut peer_buffer);
            black_box(&peer_buffer).len() as u64
        },
    )?;
    compare_job(
        "Zobrist hash",
        samples,
        |sample| sample.position.zobrist_hash(),
        |sample| sample.peer_position.zobrist_hash::<Zobrist64>(EnPassantMode::PseudoLegal).0,
    )?;
    let count_peer_moves = |sample: &Sample| {
        sample.peer_position.legal_moves().into_iter().map(black_box).count() as u64
    };
    compare_job(
        "iterate legal moves",
        samples,
        |sample| sample.position.iter_legal_moves().map(black_box).count() as u64,
        count_peer_moves,
    )?;
    compare_job(
        "collect legal moves",
        samples,
        |sample| black_box(sample.position.legal_moves()).len() as u64,
        |sample| black_box(&sample.peer_position.legal_moves()).len() as u64,
    )
}

/// Compares `job` and `peer_job` on each of `samples`, by the sums of their results.
fn compare_job(
    name: &str,
    samples: &[&Sample],
    mut job: impl FnMut(&Sample) -> u64,
    mut peer_job: impl FnMut(&Sample) -> u64,
) -> BenchResult {
    compare_runs(
        name,
        samples.len(),
        &mut || samples.iter().map(|sample| job(sample)).fold(0, u64::wrapping_add),
        &mut || samples.iter().map(|sample| peer_job(sample)).fold(0, u64::wrapping_add),
    )
}
