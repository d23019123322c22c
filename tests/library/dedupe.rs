//! The rules by which a game is a duplicate.

use std::convert::Infallible;

use fastrand::Rng;
use stamma::pgn::{DuplicateFinder, Fingerprint, Game, Games, find_duplicates};
use stamma::{Detail, Options};

fn parse_game(text: &str) -> Game {
    Games::new(text, Options::new()).next().unwrap()
}

fn find_kept_indices(texts: &[impl AsRef<str>]) -> Vec<usize> {
    let games: Vec<Game> = texts.iter().map(|text| parse_game(text.as_ref())).collect();
    let is_duplicate = find_duplicates(&games);
    (0..games.len()).filter(|&index| !is_duplicate[index]).collect()
}

/// Returns move text of `ply_count` plies. A shorter one is a prefix of a longer one.
fn repeat_moves(ply_count: usize) -> String {
    ["Nf3 ", "Nf6 ", "Ng1 ", "Ng8 "].into_iter().cycle().take(ply_count).collect()
}

#[test]
fn tags_separate_games_only_if_they_contradict() {
    for (name, first, second, is_copy) in [
        ("White", "Orlen, M", "Orlen, Mira", true),
        ("White", "ORLEN,M.", "Orlen, Mira J", true),
        ("White", "Orlen", "Orlen, Mira", true),
        ("White", "Mira Orlen", "Orlen, M", true),
        ("White", "Orlen Mira", "Orlen, Mira", true),
        ("Black", "?", "Tåvik, Øy", true),
        ("Black", "", "Tavik", true),
        ("Black", "Tåvik, Ø", "TÅVIK, Øystein", true),
        ("White", "Orlen, M", "Orlen, Joss", false),
        ("White", "Orlen, Mara", "Orlen, Mira", false),
        ("White", "Orl, Mira", "Orlen, Mira", false),
        ("White", "Mira Orlen", "Mira Orlenko", false),
        ("Black", "alex", "alexander", false),
        ("Black", "Engine 1", "Engine 12", false),
        ("Date", "2020.??.??", "2020.01.05", true),
        ("Date", "20??.??.05", "2020-1-5", true),
        ("Date", "????.??.??", "1999.12.31", true),
        ("Date", "2020.01.??", "2020.02.05", false),
        ("Date", "19??.??.??", "2020.02.05", false),
        ("UTCDate", "2020.01.05", "2020.01.06", false),
        ("Round", "3", "03.1", true),
        ("Round", "-", "4", true),
        ("Round", "3.1", "3.2", false),
        ("Round", "1", "11", false),
        ("Result", "*", "1-0", true),
        ("Result", "0-1", "1-0", false),
        ("Event", "Spring Cup", "Northtown", true),
    ] {
        for values in [[first, second], [second, first]] {
            // The comment decides which game is compared with which.
            let games =
                [0, 1].map(|i| format!("[{name} \"{}\"] 1. e4 {}", values[i], ["{a}", ""][i]));
            let expected = if is_copy { &[0][..] } else { &[0, 1] };
            assert_eq!(find_kept_indices(&games), expected, "{games:?}");
        }
    }
}

#[test]
fn a_prefix_is_a_copy_from_20_plies() {
    assert_eq!(find_kept_indices(&[19, 20, 21, 19].map(repeat_moves)), [0, 2]);
    let prefix = repeat_moves(20);
    assert_eq!(
        find_kept_indices(&[format!("{prefix} e4"), format!("{prefix} d4"), prefix]),
        [0, 1]
    );
}

#[test]
fn the_start_is_part_of_a_game() {
    let games =
        ["4k3/8/8/8/8/8/8/4K3", "3k4/8/8/8/8/8/8/4K3"].map(|fen| format!("[FEN \"{fen} w\"] Ke2"));
    assert_eq!(find_kept_indices(&[&games[0], &games[1], &games[0]]), [0, 1]);
}

#[test]
fn the_best_copy_is_kept_with_any_that_has_other_annotations() {
    let annotated_prefix = repeat_moves(20) + "{a}";
    for (games, expected) in [
        (&["1. e4 e5", "1. e2e4 e5!", "1. e4 e5"][..], &[1][..]),
        (&["[A \"b\"] 1. e4", "Spring Cup\n\n[A \"b\"] 1. e4"], &[1]),
        (&["1. e4 {a b}", "1. e4 { a\r\nb } (1. d4) {c}", "1. e4 {}"], &[1]),
        (&["1. e4 {a} e5", "1. e4 e5 {a}", "1. e4 {b} e5"], &[0, 1, 2]),
        (&["1. e4 (1. d4) (1. c4)", "1. e4 (1. c4 (1. d4 d5))"], &[1]),
        (&["1. e4 (1. d4 d5)", "1. e4 (1. d4 e6 2. c4)"], &[0, 1]),
        (&["1. e4 (1. d4 {a})", "1. e4 {a} (1. d4 d5)"], &[0, 1]),
        (&[&annotated_prefix, &repeat_moves(30), &repeat_moves(20)], &[0, 1]),
        (&["[White \"?\"] 1. e4", "[White \"Orlen\"] 1. e4", "[White \"Tavik\"] 1. e4"], &[1, 2]),
    ] {
        assert_eq!(find_kept_indices(games), expected, "{games:?}");
    }
}

#[test]
fn a_game_that_is_not_fully_parsed_is_never_a_copy() {
    assert_eq!(find_kept_indices(&["1. e4 Ke3", "1. e4 Ke3", "1. e4", "*", "*"]), [0, 1, 2, 3, 4]);
    let games: Vec<Game> =
        Games::new("1. e4 {a} * 1. e4 {b} *", Options::new().detail(Detail::MainLine)).collect();
    assert_eq!(find_duplicates(&games), [false, false]);
}

#[test]
fn equal_fingerprints_alone_drop_nothing() {
    let (games, mut finder) = (["1. e4", "1. d4"].map(parse_game), DuplicateFinder::default());
    games.iter().for_each(|_| finder.push(Fingerprint::new(&games[0])));
    assert_eq!(finder.finish(|index| Ok::<_, Infallible>(&games[index])), Ok(vec![false, false]));
}

#[test]
fn the_number_of_comparisons_is_linear() {
    const DISTINCT_COUNT: usize = 1000;
    let generators: [fn(usize) -> String; 3] = [
        |index| format!("[White \"Player {index}\"] 1. e4 1/2-1/2"),
        |index| format!("[Round \"{index}\"] 1. e4 *"),
        |index| format!("1. e4 {{{index}}} *"),
    ];
    for (generate, max_loads_per_game) in generators.into_iter().zip([2, 2, 20]) {
        let games: Vec<Game> = (0..2 * DISTINCT_COUNT)
            .map(|index| parse_game(&generate(1 + index % DISTINCT_COUNT)))
            .collect();
        let (mut finder, mut load_count) = (DuplicateFinder::default(), 0);
        games.iter().for_each(|game| finder.push(Fingerprint::new(game)));
        let Ok(is_duplicate) = finder.finish(|index| {
            load_count += 1;
            Ok::<_, Infallible>(&games[index])
        });
        assert!(is_duplicate.into_iter().eq((0..games.len()).map(|index| index >= DISTINCT_COUNT)));
        assert!(load_count <= max_loads_per_game * games.len(), "{load_count}");
    }
}

#[test]
fn the_search_agrees_with_comparing_every_pair() {
    /// A game's ply count, and its White, Round and Result, of which 0 is unknown.
    type Summary = (usize, [usize; 3]);
    let covers = |kept: &Summary, copy: &Summary| {
        (copy.0 == kept.0 || (20..kept.0).contains(&copy.0))
            && kept.1.iter().zip(copy.1).all(|(&a, b)| a == b || a == 0 || b == 0)
    };
    let mut rng = Rng::with_seed(13);
    for _ in 0..100 {
        let summaries: Vec<Summary> =
            (0..25).map(|_| (rng.usize(18..23), [(); 3].map(|()| rng.usize(..3)))).collect();
        let format_game = |&(ply_count, [white, round, result]): &Summary| {
            let (white, round) = (["?", "A", "B"][white], ["?", "1", "2"][round]);
            let (moves, result) = (repeat_moves(ply_count), ["*", "1-0", "0-1"][result]);
            format!("[White \"{white}\"] [Round \"{round}\"] {moves} {result}")
        };
        let kept = find_kept_indices(&summaries.iter().map(format_game).collect::<Vec<_>>());
        for (index, summary) in summaries.iter().enumerate() {
            let is_covered =
                kept.iter().any(|&other| other != index && covers(&summaries[other], summary));
            assert_eq!(kept.contains(&index), !is_covered, "{summaries:?}");
        }
    }
}
