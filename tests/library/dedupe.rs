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

/// Returns the source of each kept game, with the tags of its duplicates, and the number of loads.
fn merge_games(games: &[Game]) -> (Vec<Vec<u8>>, usize) {
    let (mut finder, mut load_count) = (DuplicateFinder::default(), 0);
    let mut sources: Vec<Vec<u8>> = games.iter().map(|game| game.source().to_vec()).collect();
    games.iter().for_each(|game| finder.push(Fingerprint::new(game)));
    let load_game = |index: usize| {
        load_count += 1;
        Ok::<_, Infallible>(&games[index])
    };
    let Ok(is_duplicate) = finder.finish_merging(load_game, |index, source| {
        sources[index] = source;
        Ok(())
    });
    let kept = sources.into_iter().zip(is_duplicate).filter(|(_, is_duplicate)| !is_duplicate);
    (kept.map(|(source, _)| source).collect(), load_count)
}

fn merge_texts(texts: &[impl AsRef<[u8]>]) -> Vec<Vec<u8>> {
    let parse = |text| Games::new(text, Options::new()).next().unwrap();
    merge_games(&texts.iter().map(|text| parse(text.as_ref())).collect::<Vec<_>>()).0
}

/// Returns the tag pairs for `Name=value;Name=value`.
fn format_tags(tags: &str) -> String {
    let pairs = tags.split(';').filter_map(|pair| pair.split_once('='));
    pairs.map(|(name, value)| format!("[{name} \"{value}\"] ")).collect()
}

/// Returns move text of `ply_count` plies. A shorter one is a prefix of a longer one.
fn repeat_moves(ply_count: usize) -> String {
    ["Nf3 ", "Nf6 ", "Ng1 ", "Ng8 "].into_iter().cycle().take(ply_count).collect()
}

fn format_named_game(ply_count: usize) -> String {
    format_tags("White=Orlen") + &repeat_moves(ply_count)
}

#[test]
fn a_copy_needs_evidence() {
    const DAY: &str = "White=A;Date=2020.01.05";
    for (first, first_ply_count, second, second_ply_count, is_copy) in [
        ("White=A", 4, "", 4, false),
        ("Round=1", 4, "Round=1.2", 4, false),
        ("White=A;Round=0", 4, "White=A;Round=5", 4, false),
        ("White=A;Round=3.0", 4, "White=A;Round=3.1", 4, false),
        ("White=A;Round=00", 4, "White=A;Round=0", 4, true),
        ("White=A;GameNumber=1", 4, "White=A;GameNumber=2", 4, false),
        ("White=A;Timestamp=1600000000", 4, "White=A;Timestamp=1600000300", 4, false),
        ("White=?;Black=?", 50, "White=A;Black=B", 48, false),
        ("White=A", 4, "Black=B", 4, false),
        ("White=A;Black=B", 4, "White=A;Black=?", 4, true),
        ("White=NN;Black=N.N.", 22, "White=NN;Black=N.N.", 20, false),
        ("White=A;Black=NN", 4, "White=A;Black=B", 4, false),
        ("", 22, "", 20, false),
        ("Opening=A", 50, "Opening=B", 50, false),
        ("Opening=A;ECO=?", 4, "opening=A;ECO=A05", 4, true),
        ("White=A;Site=https://a.org/1", 50, "White=A;Site=https://a.org/2", 50, false),
        ("White=A;Site=a.org/x", 50, "White=A;Site=a.org/X", 50, false),
        ("White=A;Site=https://a.org/1", 50, "White=A;Link=https://a.org/2", 50, false),
        ("White=A;Site=https://a.org/1", 50, "White=A;Site=http://www.a.org/1/", 50, true),
        ("White=A;Site=https://a.org/1", 50, "White=A;Site=Oslo", 50, true),
        ("White=A;GameId=1", 50, "White=A;gameid=2", 50, false),
        ("White=A;ServerGameId=1", 50, "White=A;ServerGameId=2", 50, false),
        ("White=A;StartTime=10:00", 50, "White=A;StartTime=10:07", 50, false),
        ("White=A;UTCTime=10:00:00", 4, "White=A;UTCTime=??:??:??", 4, true),
        ("White=A;Event=A", 39, "White=A;Event=B", 39, false),
        ("White=A;Event=A", 40, "White=A;Event=B", 40, true),
        ("White=A;Site=A", 50, "White=A;Site=B", 48, false),
        (&format!("{DAY};Site=A"), 4, &format!("{DAY};Site=B"), 4, true),
        (&format!("{DAY};Site=A"), 22, &format!("{DAY};Site=B"), 20, false),
        ("White=A;Date=2020.01.??;Site=A", 4, "White=A;Date=2020.01.??;Site=B", 4, false),
    ] {
        let mut games = [(first, first_ply_count), (second, second_ply_count)]
            .map(|(tags, ply_count)| format_tags(tags) + &repeat_moves(ply_count));
        for _ in 0..2 {
            assert_eq!(find_kept_indices(&games).len() == 1, is_copy, "{games:?}");
            games.reverse();
        }
    }
}

#[test]
fn a_game_with_few_tags_does_not_replace_two_different_games() {
    for [first, second] in [
        ["Black=B", "Black=C"],
        ["Black=B, Mira", "Black=B, Mara"],
        ["Date=2020.01.05", "Date=2020.01.06"],
        ["Round=3.1", "Round=3.2"],
        ["Result=1-0", "Result=0-1"],
        ["Event=A", "Event=B"],
        ["UTCTime=10:00:00", "UTCTime=10:07:00"],
    ] {
        let games = [("Date=2020;Round=3", "{a}"), (first, ""), (second, "")]
            .map(|(tags, comment)| format_tags(&format!("White=A;{tags}")) + "1. e4 " + comment);
        assert_eq!(find_kept_indices(&games).len(), 2, "{games:?}");
    }
}

#[test]
fn the_tags_of_a_duplicate_are_added_to_the_kept_game() {
    let (long, short) = (repeat_moves(22) + "*", repeat_moves(20) + "*");
    for (kept, copy, expected) in [
        ("[White 'A']\n\n1.e4 *", "[ECO 'B'] [White 'a'] e4", "[White 'A']\n[ECO 'B']\n\n1.e4 *"),
        ("[White 'A']\r\ne4", "[White 'A'] [B '\\''] e4", "[White 'A']\r\n[B '\\'']\r\ne4"),
        ("[White 'A'] [B '1'] e4", "[White 'A'] [b '2'] [C '?'] e4", "[White 'A'] [B '1'] e4"),
        ("[ Site “?” ] [White 'A'] e4", "[White 'A'] [Site 'B'] e4", "[Site 'B'] [White 'A'] e4"),
        ("e4 *", "[A '1'] [TimeControl '-'] e4 *", "[A '1']\n[TimeControl '-']\n\ne4 *"),
        ("; a\ne4 *", "[A '1'] e4 *", "; a\n[A '1']\n\ne4 *"),
        ("[A '1'] e4 {*} * {*}", "e4 1-0", "[A '1'] e4 {*} 1-0 {*}"),
        ("[Result '*'] e4 {a} *", "e4 0-1", "[Result '0-1'] e4 {a} 0-1"),
        ("[A '1'] e4 {a}", "e4 0-1", "[A '1'] [Result '0-1'] e4 {a}"),
        ("[A '1'] e4 {a} *", "[Result '+/-'] e4 *", "[A '1'] [Result '+/-'] e4 {a} 1-0"),
        ("[A '1'] e4", "[PlyCount '1'] [Termination 'B'] e4", "[A '1'] [Termination 'B'] e4"),
        (
            &format!("[White 'A'] {long}"),
            &format!("[White 'A'] [PlyCount '20'] [Termination 'B'] [C '1'] {short}"),
            &format!("[White 'A'] [C '1'] {long}"),
        ),
    ] {
        let [kept, copy, expected] = [kept, copy, expected].map(|text| text.replace('\'', "\""));
        let actual: Vec<_> =
            merge_texts(&[kept, copy]).into_iter().map(String::from_utf8).collect();
        assert_eq!(actual, [Ok(expected.clone())]);
        assert_eq!(parse_game(&expected).diagnostics().len(), 0, "{expected}");
    }
}

#[test]
#[cfg(feature = "reader")]
fn added_tags_have_the_encoding_of_the_kept_game() {
    let format_game = |black: &[u8], site: &[u8]| {
        [b"[White \"Orlen\"] [Black \"", black, b"\"] [Site \"", site, b"\"] 1. e4 *"].concat()
    };
    let (latin_name, latin_site) = (b"M\xfcller".as_slice(), b"K\xf6ln".as_slice());
    let (utf8_name, utf8_site) = ("Müller".as_bytes(), "Köln".as_bytes());
    for (name, site, expected_site) in [
        (latin_name, utf8_site, latin_site),
        (utf8_name, latin_site, utf8_site),
        (b"Tavik", latin_site, latin_site),
        (b"Tavik", utf8_site, utf8_site),
    ] {
        let games = [format_game(name, b"?"), format_game(b"?", site)];
        assert_eq!(merge_texts(&games), [format_game(name, expected_site)]);
    }
    let games = [format_game(latin_name, b"?"), format_game(b"?", "Москва".as_bytes())];
    assert_eq!(merge_texts(&games), games);
}

#[test]
fn a_copy_stays_if_the_kept_game_cannot_hold_its_tags() {
    let format_game =
        |prefix| (0..600).map(|i| format!("[{prefix}{i} \"1\"]")).collect::<String>() + "e4";
    assert_eq!(find_kept_indices(&["A", "B"].map(format_game)), [0, 1]);
    assert_eq!(find_kept_indices(&["f3 e5 g4 Qh4# {a} *", "f3 e5 g4 Qh4# 1-0"]), [0, 1]);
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
        ("Result", "+/-", "1-0", true),
        ("Result", "+/-", "0-1", false),
        ("Date", "Spring 1990", "Spring 1991", false),
        ("Date", "Spring 1990", "spring 1990", true),
        ("Event", "Spring Cup", "Northtown", false),
        ("Event", "Spring Cup", "SPRING  CUP", true),
        ("Event", "Spring Cup", "?", true),
        ("WhiteElo", "2400", "2410", true),
    ] {
        for values in [[first, second], [second, first]] {
            // The comment decides which game is compared with which.
            let opponent = if name == "White" { "Black" } else { "White" };
            let games = [0, 1].map(|i| {
                format!(
                    "[{opponent} \"Velin\"] [{name} \"{}\"] 1. e4 {}",
                    values[i],
                    ["{a}", ""][i]
                )
            });
            let expected = if is_copy { &[0][..] } else { &[0, 1] };
            assert_eq!(find_kept_indices(&games), expected, "{games:?}");
        }
    }
}

#[test]
fn a_prefix_is_a_copy_from_20_plies() {
    assert_eq!(find_kept_indices(&[19, 20, 21, 19].map(format_named_game)), [0, 2]);
    let prefix = format_named_game(20);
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
    let annotated_prefix = format_named_game(20) + "{a}";
    for (games, expected) in [
        (&["1. e4 e5", "1. e2e4 e5!", "1. e4 e5"][..], &[1][..]),
        (&["[A \"b\"] 1. e4", "Spring Cup\n\n[A \"b\"] 1. e4"], &[1]),
        (&["1. e4 {a b}", "1. e4 { a\r\nb } (1. d4) {c}", "1. e4 {}"], &[1]),
        (&["1. e4 {a} e5", "1. e4 e5 {a}", "1. e4 {b} e5"], &[0, 1, 2]),
        (&["1. e4 (1. d4) (1. c4)", "1. e4 (1. c4 (1. d4 d5))"], &[1]),
        (&["1. e4 (1. d4 d5)", "1. e4 (1. d4 e6 2. c4)"], &[0, 1]),
        (&["1. e4 (1. d4 {a})", "1. e4 {a} (1. d4 d5)"], &[0, 1]),
        (&[&annotated_prefix, &format_named_game(30), &format_named_game(20)], &[0, 1]),
        (
            &["[White \"?\"] 1. e4", "[White \"Orlen\"] 1. e4", "[White \"Tavik\"] 1. e4"],
            &[0, 1, 2],
        ),
        (&["1. e4! e5", "1. e4 e5!", "1. e4? e5", "1. e4 $1 e5"], &[0, 1, 2]),
        (&["1. e4 (1. d4!) {a}", "1. e4 (1. d4 d5) {a} {b}"], &[0, 1]),
    ] {
        assert_eq!(find_kept_indices(games), expected, "{games:?}");
    }
}

#[test]
fn a_game_with_errors_or_other_annotations_is_never_a_copy() {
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
fn a_game_of_another_variant_is_never_a_copy() {
    assert_eq!(find_kept_indices(&["[Variant \"Atomic\"] 1. e4 *"; 2]), [0, 1]);
}

#[test]
fn each_of_many_games_with_equal_moves_finds_its_copy_in_a_constant_number_of_loads() {
    const DISTINCT_COUNT: usize = 400;
    // `#` is the number of the game, and `@` that number in letters.
    for (original, copy, comment) in [
        ("White=Player #;Round=1", "White=Player #", ""),
        ("White=Mira Orl@;Black=Jon Tavik", "White=Mira Orl@;Black=Jon Tavik", ""),
        ("White=Mira Orl@;Black=Jon Tavik", "White=Orl@, M;Black=Tavik", ""),
        ("White=Orlen, M@;Round=1", "White=M@ Orlen", ""),
        ("White=A;Black=B;Round=#.1", "White=A;Round=#", ""),
        ("White=A;Black=B;GameId=#", "White=A;GameId=#", ""),
        ("White=A;Black=B;Event=#", "White=A;Event=#", ""),
        ("Round=#", "Round=#", ""),
        ("Opening=#;ECO=B00", "Opening=#", ""),
        ("", "", "{#}"),
    ] {
        let format_game = |index: usize, tags, moves| {
            let letters: String =
                format!("{index:03}").bytes().map(|digit| char::from(digit + 49)).collect();
            let text = format_tags(tags) + moves + comment + " *";
            text.replace('#', &(index + 1).to_string()).replace('@', &letters)
        };
        let originals: Vec<_> =
            (0..DISTINCT_COUNT).map(|i| format_game(i, original, "e4 ")).collect();
        let copies = (0..DISTINCT_COUNT).map(|index| format_game(index, copy, "e2e4 "));
        let games: Vec<_> =
            originals.iter().cloned().chain(copies).map(|text| parse_game(&text)).collect();
        let (kept, load_count) = merge_games(&games);
        assert!(kept.iter().eq(originals.iter().map(String::as_bytes)), "{copy}: {}", kept.len());
        assert!(load_count <= 2 * games.len(), "{copy}: {load_count}");
    }
}

#[test]
fn the_search_agrees_with_comparing_every_pair() {
    /// A game's ply count, and its White, Black, Round and Result, of which 0 is unknown.
    type Summary = (usize, [usize; 4]);
    let covers = |kept: &Summary, copy: &Summary| {
        let is_anonymous = kept.1[..2] == [0, 0] && copy.1[..2] == [0, 0];
        let shares_player = (0..2).any(|side| kept.1[side] != 0 && copy.1[side] != 0);
        (copy.0 == kept.0 && (is_anonymous || shares_player)
            || (20..kept.0).contains(&copy.0) && shares_player)
            && kept.1.iter().zip(copy.1).all(|(&a, b)| a == b || a == 0 || b == 0)
    };
    let (players, rounds, results) = (["?", "A", "B"], ["?", "1", "2"], ["*", "1-0", "0-1"]);
    let format_game = |&(ply_count, [white, black, round, result]): &Summary| {
        let tags =
            format!("White={};Black={};Round={}", players[white], players[black], rounds[round]);
        format_tags(&tags) + &repeat_moves(ply_count) + results[result]
    };
    let summarize_game = |source: &Vec<u8>| {
        let game = parse_game(str::from_utf8(source).unwrap());
        let find =
            |values: [&str; 3], value: &str| values.iter().position(|v| *v == value).unwrap();
        let [white, black, round] = [(players, "White"), (players, "Black"), (rounds, "Round")]
            .map(|(values, name)| find(values, &game.tag(name).unwrap()));
        (game.moves().len(), [white, black, round, find(results, game.outcome().as_str())])
    };
    let mut rng = Rng::with_seed(13);
    for _ in 0..100 {
        let summaries: Vec<Summary> =
            (0..25).map(|_| (rng.usize(18..23), [(); 4].map(|()| rng.usize(..3)))).collect();
        let texts: Vec<_> = summaries.iter().map(format_game).collect();
        let kept: Vec<Summary> = merge_texts(&texts).iter().map(summarize_game).collect();
        for summary in &summaries {
            let has_tags = |kept: &Summary| (0..4).all(|i| [0, kept.1[i]].contains(&summary.1[i]));
            assert!(
                kept.iter().any(|kept| covers(kept, summary) && has_tags(kept)),
                "{summaries:?}"
            );
        }
        for (index, summary) in kept.iter().enumerate() {
            let mut others = kept.iter().enumerate().filter(|&(other, _)| other != index);
            assert!(!others.any(|(_, other)| covers(other, summary)), "{summaries:?}\n{kept:?}");
        }
    }
}
