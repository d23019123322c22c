//! Neither the `Detail` of a game nor the entry point that parsed it changes a result.

use std::convert::Infallible;
use std::num::NonZeroUsize;

use fastrand::Rng;
use stamma::pgn::{Annotation, Formatter, Game, GameTree, Games, Reader, Style, find_duplicates};
use stamma::query::Query;
use stamma::repair::Repairer;
use stamma::{Detail, Language, Options};

use crate::invariants::flatten_variation;

const HEADERS: &[&str] = &[
    "",
    "[White \"Orlen\"]\n",
    "[White \"Orlen\"] [Result \"1-0\"]\n\n",
    "; preface\n[Result \"0-0\"] [TimeControl \"5400\"]\n",
    "A title\n\n[White \"Tåvik\"]\r\n",
    "[Variant \"Crazyhouse\"]\n",
    "[FEN \"rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1\"]\n",
    "[FEN \"8/8/8/3N4/8/8/8/8 w - - 0 1\"]\n",
];

/// Returns a few games, with annotations, errors and omissions. `knight` is the letter of that role.
fn generate_text(knight: char, rng: &mut Rng) -> String {
    let moves = "e4 e5 Nf3 Nc6 Ng1 Nb8 Nf3 Nc6 Ng1 Nb8".replace('N', &knight.to_string());
    let annotations = [
        "!",
        " $14",
        " {a\r\nb [%clk 1:30] [%cal Ge2e4]}",
        " {+0.31/14 0.52s}",
        " (h3 {c})",
        " (h6)",
    ];
    let endings = [
        " 1-0\n",
        " *\n",
        " * {d}\n\n",
        " 1-0\n\nProse here.\n",
        "\n",
        "",
        " 6.",
        " 6.\n",
        " h9 *\n",
    ];
    let mut text = String::new();
    for _ in 0..rng.usize(1..4) {
        let mut game = rng.choice(HEADERS).unwrap().to_string();
        game += rng.choice(["", "", "{first [%csl Rd5]} "]).unwrap();
        for (index, mv) in moves.split(' ').take(rng.usize(..11)).enumerate() {
            game += &format!(" {}{} {mv}", index / 2 + 1, [".", "..."][index % 2]);
            game += annotations.get(rng.usize(..20)).unwrap_or(&"");
        }
        game += rng.choice(endings).unwrap();
        text += &game.repeat(rng.usize(1..3));
    }
    text
}

/// Returns the result of each public operation on `game`, other than `moves` and the diagnostics.
fn collect_results(game: &Game, options: Options, queries: &[Query]) -> Vec<String> {
    let formatter = Formatter::new().style(Style::Tree).strip(Annotation::Clock);
    let mut output = Vec::new();
    let counts = formatter.append_game(game, &mut output);
    game.append_to(&mut output);
    let mut visited = Vec::new();
    let Ok(()) = game.visit_positions(|position| {
        visited.push(*position);
        Ok::<_, Infallible>(())
    });
    let line = game.main_line();
    let mut results = vec![
        format!(
            "{:?}",
            (game.span(), game.source(), game.outcome(), game.result(), game.variant())
        ),
        format!("{:?}", (game.start(), game.end(), game.board(), game.ply_count())),
        format!("{:?}", (Vec::from_iter(game.positions()), visited, Vec::from_iter(game.sans()))),
        format!("{:?}", Vec::from_iter(game.repetition_counts())),
        format!("{game}{counts:?}{}", output.escape_ascii()),
        format!("{:?}", (flatten_variation(line), line.comment_text(), line.circles())),
        format!("{:?}", game.view_start().map(|view| view.to_svg())),
        format!("{:?}", Vec::from_iter(queries.iter().map(|query| query.matches(game)))),
        format!("{:?}", game.scoresheet(options).is_some()),
    ];
    results.extend(game.plies().map(|ply| {
        format!("{:?}", (ply.span(), ply.clock(), ply.eval(), ply.elapsed_time(), ply.arrows()))
    }));
    results.extend(game.variant_plies().map(|ply| {
        format!("{:?}", (ply.text(), Vec::from_iter(ply.comments()), ply.annotations().clock()))
    }));
    #[cfg(feature = "serde")]
    results.push(format!("{:?}", serde_json::to_string(game).ok()));
    results
}

#[test]
fn every_detail_gives_the_results_of_full_detail() {
    let queries =
        ["plies < 1", "plies > 4", "moves \"e4 e5\"", "material KQvK", "Result = \"1-0\""]
            .map(|query| query.parse::<Query>().unwrap());
    let (mut rng, mut duplicate_count) = (Rng::with_seed(19), 0);
    for _ in 0..150 {
        let (language, knight) =
            rng.choice([(Language::English, 'N'), (Language::German, 'S')]).unwrap();
        let options = Options::new().language(language).variants(rng.bool()).chess960(rng.bool());
        let text = generate_text(knight, &mut rng);
        let parse = |detail| Vec::from_iter(Games::new(&text, options.detail(detail)));
        let (mut games, mut game) = (Games::new(&text, options), Game::default());
        let read_rejected = || games.read_matching_into(&mut game, |_| false).map(|_| game.clone());
        let rejected = Vec::from_iter(std::iter::from_fn(read_rejected));

        let full = parse(Detail::Full);
        let expected =
            Vec::from_iter(full.iter().map(|game| collect_results(game, options, &queries)));
        for games in
            [rejected, parse(Detail::Tags), parse(Detail::MainLine), parse(Detail::Checked)]
        {
            assert_eq!(find_duplicates(&games), find_duplicates(&full), "{text:?}");
            for ((game, full), expected) in games.iter().zip(&full).zip(&expected) {
                assert_eq!(&collect_results(game, options, &queries), expected, "{text:?}");
                assert!(Formatter::new().is_round_trip(full, game), "{text:?}");
                assert!(GameTree::try_from(game).is_err());
            }
        }
        duplicate_count += find_duplicates(&full).into_iter().filter(|&is_copy| is_copy).count();

        for query in &queries {
            let selected = Games::new(&text, options).filter_tags(|game| query.matches(game));
            let expected = full.iter().filter(|game| query.matches(game));
            let summarize = |game: &Game| (game.span(), game.moves().to_vec(), game.to_string());
            assert!(selected.map(|game| summarize(&game)).eq(expected.map(summarize)), "{text:?}");
        }
    }
    assert!(duplicate_count > 20, "{duplicate_count}");
}

#[test]
fn a_game_with_only_tags_is_repaired() {
    let repair = |detail| {
        let options = Options::new().detail(detail);
        let game = Games::new("1. e4 e5 2. Nf6 Nc6 *", options).next().unwrap();
        Repairer::new(Options::new()).repair(&game).text().map(<[u8]>::to_vec)
    };
    assert_eq!(repair(Detail::Tags).unwrap(), repair(Detail::Full).unwrap());
}

#[test]
fn games_and_reader_agree_in_every_method() {
    let mut rng = Rng::with_seed(5);
    let text: String = (0..2500).map(|_| generate_text('N', &mut rng)).collect();
    assert!(text.len() > 512 << 10, "the text must fill several batches");
    let (games, reader) = (|| Games::new(&text, Options::new()), || Reader::new(text.as_bytes()));
    let filter = |game: &Game| game.tag("Result").is_some();
    let summarize = |game: &Game| {
        (game.span(), game.moves().len(), game.diagnostics().first().map(|first| first.location()))
    };
    let expected = Vec::from_iter(games().filter(filter).map(|game| summarize(&game)));
    assert_eq!(Vec::from_iter(games().filter_tags(filter).map(|game| summarize(&game))), expected);
    let selected = reader().filter_tags(filter).map(|game| summarize(&game.unwrap()));
    assert_eq!(Vec::from_iter(selected), expected);

    let (mut games, mut reader, mut game) = (games(), reader(), Game::default());
    assert!(games.find_into(&mut game, filter) && summarize(&game) == expected[0]);
    assert!(reader.find_into(&mut game, filter).unwrap() && summarize(&game) == expected[0]);
    let (thread_count, mut actual) = (NonZeroUsize::new(2).unwrap(), Vec::new());
    let mut consume = |summary| {
        actual.push(summary);
        Ok::<_, stamma::stream::ReadError>(())
    };
    games.for_each_parallel(thread_count, filter, summarize, &mut consume).unwrap();
    reader.for_each_parallel(thread_count, filter, summarize, &mut consume).unwrap();
    assert_eq!(actual, [&expected[1..]; 2].concat());
}
