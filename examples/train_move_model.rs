//! Trains the move model of `stamma::repair`, and writes its weights.
//!
//! ```text
//! cargo run --release --example train_move_model -- WEIGHTS HELD_OUT.pgn TRAINING.pgn...
//! ```
//!
//! A training game that is also in `HELD_OUT.pgn` is skipped. The same files give the same weights.

use std::collections::HashSet;
use std::error::Error;
use std::{env, fs, io};

use stamma::pgn::Games;
use stamma::repair::training::{FEATURE_COUNT, Features, WEIGHT_COUNT, WEIGHT_SCALE};
use stamma::{Detail, Move, Options, Position};

const EPOCH_COUNT: usize = 4;
const LEARNING_RATE: f32 = 0.08;
/// The initial sum of squared gradients, which keeps the weights of rare features small.
const INITIAL_ACCUMULATOR: f32 = 1.0;
/// Two games are taken for the same if they share this many plies.
const IDENTIFYING_PLY_COUNT: usize = 40;

/// A position with the move that was played in it.
struct Sample {
    position: Position,
    recent_moves: [Option<Move>; 2],
    played: Move,
}

impl Sample {
    /// Returns the weight indexes and probability of each legal move, the played move first.
    fn predict(&self, weights: &[f32]) -> Vec<([usize; FEATURE_COUNT], f32)> {
        let features = Features::new(&self.position, self.recent_moves);
        let others = self.position.legal_moves().into_iter().filter(|&mv| mv != self.played);
        let score_move = |mv| {
            let indexes = features.weight_indexes(mv);
            (indexes, indexes.iter().map(|&index| weights[index]).sum::<f32>().exp())
        };
        let mut moves: Vec<_> = [self.played].into_iter().chain(others).map(score_move).collect();
        let total: f32 = moves.iter().map(|entry| entry.1).sum();
        moves.iter_mut().for_each(|entry| entry.1 /= total);
        moves
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = env::args().skip(1).collect();
    let [weights_path, held_out_path, training_paths @ ..] = &arguments[..] else {
        return Err("usage: train_move_model WEIGHTS HELD_OUT.pgn TRAINING.pgn...".into());
    };
    let identify = |game: &[Move]| game[..game.len().min(IDENTIFYING_PLY_COUNT)].to_vec();
    let held_out_games = read_games(held_out_path)?;
    let mut seen: HashSet<_> = held_out_games.iter().map(|game| identify(game)).collect();
    let mut training_games = Vec::new();
    for path in training_paths {
        training_games.extend(read_games(path)?);
    }
    training_games.retain(|game| seen.insert(identify(game)));
    if training_games.is_empty() {
        return Err("the training files contain no game that is not held out".into());
    }

    let quantize = |weight: f32| (weight * WEIGHT_SCALE).round() as i8;
    let quantized: Vec<i8> = train(&training_games).into_iter().map(quantize).collect();
    fs::write(weights_path, Vec::from_iter(quantized.iter().map(|weight| weight.cast_unsigned())))?;
    println!("trained {WEIGHT_COUNT} weights on {} games", training_games.len());

    let weights = Vec::from_iter(quantized.iter().map(|&weight| f32::from(weight) / WEIGHT_SCALE));
    let (mut sample_count, mut loss, mut top_count) = (0.0, 0.0, 0.0);
    for sample in held_out_games.iter().flat_map(|game| iterate_samples(game)) {
        let moves = sample.predict(&weights);
        sample_count += 1.0;
        loss -= f64::from(moves[0].1).ln();
        top_count += f64::from(moves[1..].iter().all(|other| other.1 < moves[0].1));
    }
    let (loss, accuracy) = (loss / sample_count, 100.0 * top_count / sample_count);
    println!("held out: {loss:.3} nats a move, top-1 accuracy {accuracy:.1}%");
    Ok(())
}

/// Returns the main line of each legal game that has the standard start and no null move.
fn read_games(path: &str) -> io::Result<Vec<Vec<Move>>> {
    let text = fs::read(path)?;
    Ok(Games::new(&text, Options::new().detail(Detail::MainLine))
        .filter(|game| game.start() == Some(Position::START) && !game.has_errors())
        .map(|game| game.moves().to_vec())
        .filter(|moves| !moves.iter().any(|mv| mv.is_null()))
        .collect())
}

fn iterate_samples(game: &[Move]) -> impl Iterator<Item = Sample> {
    let (mut position, mut recent_moves) = (Position::START, [None; 2]);
    game.iter().map(move |&played| {
        let sample = Sample { position, recent_moves, played };
        position.play(played).expect("the parser returns legal moves");
        recent_moves = [Some(played), recent_moves[0]];
        sample
    })
}

/// Minimises the cross entropy with AdaGrad, one position at a time.
fn train(games: &[Vec<Move>]) -> Vec<f32> {
    let mut samples: Vec<Sample> = games.iter().flat_map(|game| iterate_samples(game)).collect();
    let mut rng = fastrand::Rng::with_seed(1);
    let (mut weights, mut gradients) = (vec![0.0; WEIGHT_COUNT], vec![0.0; WEIGHT_COUNT]);
    let mut accumulators = vec![INITIAL_ACCUMULATOR; WEIGHT_COUNT];
    for _ in 0..EPOCH_COUNT {
        rng.shuffle(&mut samples);
        for sample in &samples {
            let moves = sample.predict(&weights);
            for (move_index, (indexes, probability)) in moves.iter().enumerate() {
                let error = probability - f32::from(move_index == 0);
                indexes.iter().for_each(|&index| gradients[index] += error);
            }
            for &index in moves.iter().flat_map(|entry| &entry.0) {
                let gradient: f32 = std::mem::take(&mut gradients[index]);
                if gradient != 0.0 {
                    accumulators[index] += gradient * gradient;
                    weights[index] -= LEARNING_RATE * gradient / accumulators[index].sqrt();
                }
            }
        }
    }
    weights
}
