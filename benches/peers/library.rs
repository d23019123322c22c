//! The jobs that run through stamma's library.

use std::fs::File;
use std::io::Read;

use stamma::pgn::{self, Game, Games};
use stamma::san::Token;
use stamma::stream::Batches;
use stamma::{Detail, Options};

use crate::BenchResult;

/// Runs `job` on `file`, and prints what the peer prints.
pub fn run_job(job: &str, mut file: File) -> BenchResult {
    let tags_only = Options::new().detail(Detail::Tags);
    let is_white_win = |game: &Game| game.tag("Result").is_some_and(|result| result == "1-0");
    let (mut counts, mut match_count) = ([0, 0], 0);
    let mut count_game = |game: &Game| {
        counts[0] += game.moves().len();
        counts[1] += game.board().map_or(0, |board| board.occupied().len() as usize);
    };
    match job {
        "iterate" => {
            pgn::Reader::new(file).try_for_each(|game| game.map(|game| count_game(&game)))?
        }
        "parse" | "parse-kept" => {
            let mut source = Vec::new();
            file.read_to_end(&mut source)?;
            pgn::parse(source).value.iter().for_each(count_game);
        }
        "tokenise" => {
            for batch in Batches::of_games(file, Options::new()) {
                pgn::tokens(batch?.text(), Options::new(), |token| match token.value {
                    Token::Move(san) => counts[0] += san.to().map_or(0, |to| to.index()),
                    Token::Tag => counts[1] += 1,
                    _ => {}
                });
            }
        }
        "reader-tag" => {
            for game in pgn::Reader::with_options(file, tags_only) {
                match_count += usize::from(is_white_win(&game?));
            }
        }
        _ => {
            let mut game = Game::default();
            for batch in Batches::of_games(file, tags_only) {
                let batch = batch?;
                let mut games = Games::in_batch(&batch, tags_only);
                while games.find_into(&mut game, is_white_win) {
                    match_count += 1;
                }
            }
        }
    }
    if job.ends_with("-tag") {
        println!("{match_count}");
    } else {
        println!("{} {}", counts[0], counts[1]);
    }
    Ok(())
}
