//! The library's pipeline: sources, threads, queries and order.
#![cfg(feature = "compression")]

use std::io::{self, Read, Write};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::mpsc;

use stamma::pgn::{self, Game, Reader};
use stamma::pipeline::{Event, Pipeline};
use stamma::query::Query;
use stamma::stream::{Compression, Source};

/// Returns several batches of games, of which some have errors.
fn generate_games(seed: u64) -> String {
    let mut rng = fastrand::Rng::with_seed(seed);
    let lines = ["1. e4 e5 2. Nf3 1-0", "1. f3 e5 2. g4 Qh4# 0-1", "1. d4 Ke7 *", "1. c4 {é} *"];
    let format_game = |round| {
        format!(
            "[Round \"{round}\"]\n[Site \"{:90}\"]\n\n{}\n\n",
            "",
            lines[rng.usize(..40).saturating_sub(36)]
        )
    };
    (0..2500).map(format_game).collect()
}

fn write_compressed(directory: &Path, name: &str, text: &str) -> PathBuf {
    let path = directory.join(name);
    let file = std::fs::File::create(&path).unwrap();
    let mut encoder = Compression::from_path(&path).new_encoder(file).unwrap();
    encoder.write_all(text.as_bytes()).unwrap();
    encoder.finish().unwrap();
    path
}

fn summarize_game(game: &Game) -> (Vec<u8>, usize, Vec<String>) {
    let locations = game.diagnostics().iter().map(|diagnostic| diagnostic.location().to_string());
    (game.source().to_vec(), game.moves().len(), locations.collect())
}

#[test]
fn every_way_to_read_gives_the_games_of_the_text_in_order() {
    let (directory, texts) = (tempfile::tempdir().unwrap(), [1, 2].map(generate_games));
    write_compressed(directory.path(), "a.pgn.zst", &texts[0]);
    write_compressed(directory.path(), "b.pgn", &texts[1]);
    let games = Vec::from_iter(texts.iter().flat_map(|text| pgn::parse(text).value));

    let opened = Reader::open(directory.path()).unwrap().map(|game| summarize_game(&game.unwrap()));
    assert!(opened.eq(games.iter().map(summarize_game)));
    for (query, thread_count) in
        [("has Round", 1), ("Round > 99 and plies > 2", 3), ("checkmate", 2)]
    {
        let query: Query = query.parse().unwrap();
        let expected = games.iter().filter(|game| query.matches(game)).map(summarize_game);
        let pipeline = Pipeline::open([directory.path()]).query(query.clone());
        let actual = pipeline.thread_count(NonZeroUsize::new(thread_count).unwrap()).games();
        assert!(actual.map(|game| summarize_game(&game.unwrap())).eq(expected), "{query:?}");
    }
}

#[test]
fn unreadable_source_is_an_error_between_the_games_of_the_others() {
    let directory = tempfile::tempdir().unwrap();
    let path = write_compressed(directory.path(), "a.pgn.gz", "1. e4 *");
    let missing = directory.path().join("missing.pgn");
    let results = Pipeline::open([&path, &missing, &path]).games().map(|game| game.is_ok());
    assert_eq!(Vec::from_iter(results), [true, false, true]);
    assert_eq!(Reader::open(missing).err().unwrap().kind(), io::ErrorKind::NotFound);
}

#[test]
fn stream_can_be_read_once() {
    let pipeline = Pipeline::new([Source::from_reader("text", &b"1. e4 *"[..])]);
    let count_games = || pipeline.games().map(|game| game.map(|_| 1)).sum::<Result<usize, _>>();
    assert_eq!(count_games().unwrap(), 1);
    assert!(count_games().is_err());
}

/// An endless stream of games, which closes its channel when it is dropped.
struct EndlessGames {
    _sender: mpsc::Sender<()>,
}

impl Read for EndlessGames {
    fn read(&mut self, mut buffer: &mut [u8]) -> io::Result<usize> {
        // A shorter buffer gets whitespace, so that no game is cut.
        let game = b"[Round \"1\"]\n1. e4 *\n";
        buffer.write(if buffer.len() < game.len() { b" " } else { game })
    }
}

#[test]
fn dropping_the_iterator_stops_the_threads() {
    let (sender, receiver) = mpsc::channel();
    let source = Source::from_reader("endless", EndlessGames { _sender: sender });
    let games = Pipeline::new([source]).thread_count(NonZeroUsize::new(2).unwrap()).games();
    assert_eq!(games.take(3).count(), 3);
    let timeout = std::time::Duration::from_secs(120);
    assert_eq!(receiver.recv_timeout(timeout), Err(mpsc::RecvTimeoutError::Disconnected));
}

#[test]
#[should_panic = "a worker thread has panicked"]
fn panic_on_a_worker_does_not_look_like_the_end() {
    let pipeline = Pipeline::new([Source::from_reader("text", &b"1. e4 *"[..])]);
    let events =
        pipeline.thread_count(NonZeroUsize::new(2).unwrap()).fold(|(): &mut (), _| panic!());
    events.for_each(|_: Event<()>| {});
}
