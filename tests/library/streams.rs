//! A stream gives what the same text gives in memory, wherever its batch boundaries are.

use std::io::{self, Read};
use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicUsize, Ordering};

use fastrand::Rng;
use stamma::Options;
use stamma::pgn::{Game, Games, Reader};
use stamma::stream::{Batches, Decoded, Encoding, ReadError, map_in_order};

fn describe_game(game: Game) -> (Vec<u8>, Vec<String>) {
    let diagnostics = game.diagnostics().iter().map(|diagnostic| {
        format!("{} {:?} {diagnostic}", diagnostic.location(), diagnostic.span())
    });
    (game.source().to_vec(), diagnostics.collect())
}

#[test]
fn batches_never_split_or_join_games() {
    let with_results = [
        "[A \"\"]\r\n\r\n1. e4 {1-0\n[B \"\"] }\n1-0\r\n",
        "[A \"\"]\n; 1-0\n[B \"\"]\n1. e4+ *\n",
        "[A \"\"]\n1. e4 { *\n",
    ];
    let without_results = [
        "[A \"é\"]\n[B \"\"]\n\n",
        "{first}\n[A \"\"]\n1. d4 d5\n",
        "[A \"\"] 1. e4 * {after}\n\n",
        "1. e4 e6 2. d4+ 0-1 ",
    ];
    let blank_lines = Batches::of_lines(io::repeat(b'\n'), Options::new()).next();
    let batch_length = blank_lines.unwrap().unwrap().text().len();
    let mut rng = Rng::with_seed(22);
    for parts in
        [&with_results[..], &without_results, &[&with_results[..], &without_results].concat()]
    {
        for _ in 0..30 {
            // A long first game makes the first read end at a random offset in `games`.
            let games: String = (0..8).map(|_| *rng.choice(parts).unwrap()).collect();
            let offset = rng.usize(..games.len());
            let padding = "x".repeat(batch_length - offset - "{} *\n".len());
            let text = format!("{{{padding}}} *\n{games}");
            let streamed = Reader::new(text.as_bytes()).map(|game| describe_game(game.unwrap()));
            let expected = Games::new(&text, Options::new()).map(describe_game);
            assert!(streamed.eq(expected), "offset {offset} in {games:?}");
        }
    }
}

#[test]
fn utf16_reads_as_utf8_does() {
    let text = "[White \"Réti\"]\r\n1. ♘f3 e9";
    let utf16: Vec<u8> =
        format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect();
    let read = |bytes| describe_game(Reader::new(bytes).next().unwrap().unwrap());
    assert_eq!(read(&utf16[..]), read(text.as_bytes()));
}

struct FailingReader;

impl Read for FailingReader {
    fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
        Err(io::Error::other("device not available"))
    }
}

#[test]
fn read_error_follows_complete_games_and_drops_the_truncated_one() {
    let mut reader = Reader::new(b"[A \"\"]\n1. e4 *\n[A \"\"]\n1. d4".chain(FailingReader));
    assert_eq!(reader.next().unwrap().unwrap().moves().len(), 1);
    std::assert_matches!(reader.next(), Some(Err(ReadError::Io(_))));
    assert!(reader.next().is_none());
}

#[test]
fn endless_game_is_rejected() {
    let mut reader = Reader::with_options(
        b"1. e4 {".chain(io::repeat(b'a')),
        Options::new().max_length(1 << 20),
    );
    std::assert_matches!(reader.next(), Some(Err(ReadError::TooLong(_))));
}

const THREE_THREADS: NonZeroUsize = NonZeroUsize::new(3).unwrap();

#[test]
fn spans_count_the_byte_order_mark() {
    let mut text = String::from("\u{feff}1. d4 d5 2. Nf3 Nf6 3. Nd2 *");
    let game = Reader::new(text.as_bytes()).next().unwrap().unwrap();
    let fix = &game.diagnostics()[0].fixes()[0];
    text.replace_range(fix.span.range(), &fix.replacement);
    assert_eq!((&text[3..], fix.location.column), ("1. d4 d5 2. Nf3 Nf6 3. Nbd2 *", 24));
}

#[test]
fn decoding_is_independent_of_buffer_boundaries() {
    let text = "[White \"能 Таль\"]\r\n".repeat(2000) + &"能".repeat(9000);
    let shift_jis = Encoding::for_label(b"shift_jis");
    let utf16: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for (bytes, encoding) in [
        (&*shift_jis.unwrap().encode(&text).0, shift_jis),
        (text.as_bytes(), shift_jis),
        (&utf16, Encoding::for_label(b"utf-16le")),
    ] {
        assert!(io::read_to_string(Decoded::new(bytes, encoding)).unwrap() == text);
    }
}

#[test]
fn undecodable_bytes_are_an_error_after_the_text_before_them() {
    for bytes in [&b"\xff\xfea\0\n\0\0\xd8b\0"[..], b"\xff\xfea\0\n\0b"] {
        let mut text = Vec::new();
        let error = Decoded::new(bytes, None).read_to_end(&mut text).unwrap_err();
        assert_eq!(
            (&text[..], error.to_string()),
            (&b"a\n"[..], "line 2 is not valid UTF-16LE".into())
        );
    }
}

#[test]
fn tag_filters_agree_with_filtering_parsed_games() {
    let format_game =
        |round| format!("[Round \"{round}\"]\n1. e4 e{} *\n", 4 + usize::from(round % 500 > 0));
    let text: String = (0..12_000).map(format_game).collect();
    let filter = |game: &Game| game.tag("Round").is_some_and(|round| round.ends_with('0'));
    let expected =
        Vec::from_iter(Games::new(&text, Options::new()).filter(filter).map(describe_game));
    let filtered = Reader::new(text.as_bytes()).filter_tags(filter);
    assert!(filtered.map(|game| describe_game(game.unwrap())).eq(expected.clone()));

    let mut reader = Reader::new(text.as_bytes());
    let mut actual = vec![describe_game(reader.next().unwrap().unwrap())];
    let consume = |game| {
        actual.push(describe_game(game));
        Ok::<(), ReadError>(())
    };
    reader.for_each_parallel(THREE_THREADS, filter, Game::clone, consume).unwrap();
    assert!(expected.len() == 1200 && actual == expected);
}

#[test]
fn map_in_order_stops_reading_when_the_consumer_fails() {
    let read_count = AtomicUsize::new(0);
    let items = (0..).inspect(|_| _ = read_count.fetch_add(1, Ordering::Relaxed));
    let consume = |item| if item < 100 { Ok(()) } else { Err(item) };
    assert_eq!(map_in_order(items, THREE_THREADS, |item| item * 2, consume), Err(100));
    assert!(read_count.into_inner() <= 51 + 12);
}

#[test]
#[should_panic = "a worker thread has panicked"]
fn map_in_order_propagates_a_panic() {
    let _ = map_in_order(0.., THREE_THREADS, |item| assert_ne!(item, 50), Ok::<(), ()>);
}
