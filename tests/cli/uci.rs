//! A game on each line in UCI: `--from uci` and `export --to uci`.

use fastrand::Rng;
use stamma::pgn::{Builder, Game};
use stamma::{Move, Position};

use crate::command::run;
use crate::random::{chess960_start, generate_game};
use crate::{generate_encoding_variants, run_with_stdin, write_file};

/// Returns the PGN of games from standard, Chess960 and middlegame starts. Some have no moves.
pub fn generate_pgn(seed: u64, game_count: usize) -> String {
    let mut rng = Rng::with_seed(seed);
    let generate = |index: usize| {
        let mut start: Position = match index % 2 {
            0 => Position::START,
            _ => chess960_start(&mut rng).parse().unwrap(),
        };
        if index.is_multiple_of(3) {
            start = generate_game(start, rng.usize(1..40), &mut rng).last().unwrap().0;
        }
        let ply_count = if index.is_multiple_of(5) { 0 } else { rng.usize(..160) };
        let mut builder = Builder::new(start);
        for (_, mv) in generate_game(start, ply_count, &mut rng) {
            builder.play(mv).unwrap();
        }
        builder.finish(stamma::Outcome::Unknown).to_string()
    };
    (0..game_count).map(generate).collect()
}

fn parse_games(pgn: &str) -> Vec<(String, Vec<Move>)> {
    let describe = |game: &Game| (game.start().unwrap().to_string(), game.moves().to_vec());
    stamma::pgn::parse(pgn).value.iter().map(describe).collect()
}

#[test]
fn exported_games_read_back_in_every_command() {
    let pgn = generate_pgn(20, 60);
    let lines = run_with_stdin("export --to uci", &pgn).stdout;
    assert_eq!(lines.lines().count(), 60);
    for command in ["fmt", "filter plies>=0", "fix --best"] {
        let run = run_with_stdin(&format!("{command} --from uci"), &lines);
        assert_eq!(run.code, 0, "{command}: {}", run.stderr);
        assert_eq!(parse_games(&run.stdout), parse_games(&pgn), "{command}");
    }
    assert_eq!(run_with_stdin("export --from uci --to uci", &lines).stdout, lines);
    let table = "export --to csv --every-move --columns game";
    let list_rows = |text: String| {
        Vec::from_iter(text.lines().map(|row| row.splitn(8, ',').last().unwrap().to_owned()))
    };
    assert_eq!(
        list_rows(run_with_stdin(&format!("{table} --from uci -j 2"), &lines).stdout),
        list_rows(run_with_stdin(table, &pgn).stdout)
    );
    let kept = parse_games(&run_with_stdin("dedupe --from uci", &lines).stdout);
    assert!(parse_games(&pgn).iter().all(|game| kept.contains(game)));
}

#[test]
fn only_a_game_from_the_standard_start_is_bare() {
    let fen = "4k3/8/8/8/8/8/8/4K2R w K - 3 9";
    let pgn = format!(
        "1. e4 -- 2. d4 * [Round \"1\"] * [FEN \"{fen}\"] 9. O-O * [FEN \"{fen}\"] * [FEN \"8/8/8/8/8/8/8/8 w - - 0 1\"] *"
    );
    let expected = format!(
        "e2e4 0000 d2d4\nposition startpos\nposition fen {fen} moves e1g1\nposition fen {fen}\nposition fen 8/8/8/8/8/8/8/8 w - - 0 1\n"
    );
    assert_eq!(run_with_stdin("export --to uci", pgn).stdout, expected);
    for bytes in generate_encoding_variants(&format!("# games\n{expected}")) {
        let run = run_with_stdin("export --from uci --to uci", bytes);
        assert_eq!((run.code, &run.stdout), (0, &expected), "{}", run.stderr);
    }
}

#[test]
fn error_is_located_in_its_line_and_stays_an_error_in_pgn() {
    for (line, expected) in [
        ("e2e4 e7e5 e4e5 g8f6", "2:11: error"),
        ("position startpos moves e2e4 e5", "2:30: error"),
        ("e2e4 { 1-0 e7e5", "2:6: error"),
        ("position startpos e2e4", "2:19: error"),
        ("position", "2:1: error"),
        ("position fen moves e2e4", "2:10: error"),
        ("position fen 4k3/8/8/8/8/8/8/4K3 x - - 0 1 moves e1e2", "2:34: error"),
        ("isready", "2:1: error"),
    ] {
        let text = format!("d2d4\n{line}\nc2c4\n");
        let run = run_with_stdin("check --from uci --format short", &text);
        assert!(
            run.code == 1 && run.stdout.starts_with(&format!("<stdin>:{expected}")),
            "{line}: {run:?}"
        );
        for command in ["fmt", "filter plies>=0", "dedupe"] {
            let pgn = run_with_stdin(&format!("{command} --from uci"), &text).stdout;
            let has_errors =
                Vec::from_iter(stamma::pgn::parse(&pgn).value.iter().map(Game::has_errors));
            assert_eq!(has_errors, [false, true, false], "{command}: {pgn}");
        }
    }
}

#[test]
fn lines_do_not_merge_without_the_flag() {
    for text in
        ["e2e4 e7e5\nd2d4 d7d5\n", "e2e4 e7e5\n\ng1f3\n", "e2e4\nposition startpos moves d2d4"]
    {
        for bytes in generate_encoding_variants(text) {
            let run = run_with_stdin("export --to uci", bytes);
            assert!(
                run.code == 1 && run.stdout.is_empty() && run.stderr.contains("--from uci"),
                "{run:?}"
            );
        }
        assert_eq!(run_with_stdin("fmt", text).stdout, text);
        assert_eq!(run_with_stdin("fix --best", text).stdout, text);
    }
    for text in ["e2e4\ne7e5\ng1f3\n", "e2e4 e7e5\ng1f3 *\n"] {
        assert_eq!(run_with_stdin("export --to uci", text).stdout, "e2e4 e7e5 g1f3\n");
    }
}

#[test]
fn file_is_read_by_extension_and_never_replaced() {
    let (directory, text) = (tempfile::tempdir().unwrap(), "e2e4 e7e5\nd2d4 d7d5 c2c5\n");
    let path = write_file(&directory, "games.uci", text);
    write_file(&directory, "games.pgn", "1. c4 *");
    assert_eq!(run("export --to uci", &[&path], "").stdout, "e2e4 e7e5\n");
    assert_eq!(run("export --to uci", &[&directory.path()], "").stdout, "c2c4\n");
    assert_eq!(run("export --to uci --from uci", &[&directory.path()], "").stdout, "e2e4 e7e5\n");
    assert_eq!(run("show", &[&path], "").stdout, run_with_stdin("show", "1. e4 e5").stdout);
    for command in ["fmt --write", "fmt --check", "fix --best --write"] {
        assert_eq!(run(command, &[&path], "").code, 2, "{command}");
        assert_eq!(std::fs::read_to_string(&path).unwrap(), text);
    }
}
