//! `filter` and `export --where`.

use crate::command::{Run, run};

const FIRST: &str = "[White \"Orlen\"]\n[WhiteElo \"2100\"]\n\n1.f3  e5 2.g4 Qh4 0-1";
const SECOND: &str = "[White \"Tåvik\"]\n[WhiteElo \"900\"]\n\n1. e4 e5 2. Ke3 *";

fn run_query(arguments: &str, query: &str) -> Run {
    run(arguments, &[&query], format!("{FIRST}\n\n{SECOND}\n"))
}

#[test]
fn matching_games_are_printed_as_written() {
    assert_eq!(run_query("filter", "WhiteElo >= 1000").stdout, format!("{FIRST}\n\n"));
    assert_eq!(run_query("filter", "checkmate").stdout, format!("{FIRST}\n\n"));
    assert_eq!(run_query("filter --count", "has White").stdout, "2\n");
    assert_eq!(run_query("filter --count", "has Black").stdout, "0\n");
}

#[test]
fn illegal_moves_are_reported_only_if_the_query_needs_moves() {
    let expected = Run { code: 0, stdout: format!("{SECOND}\n\n"), stderr: String::new() };
    assert_eq!(run_query("filter", "player ~ \"TÅVIK\""), expected);
    assert_eq!(run_query("filter", "moves \"1. e4 e5\""), expected);
    let run = run_query("filter", "moves \"1. e4 e5\" and not checkmate");
    assert_eq!((run.code, run.stdout), (1, expected.stdout));
    assert!(run.stderr.contains("<stdin>:9:13"), "{}", run.stderr);
    assert_eq!(run_query("filter", "WhiteElo > 1000 and plies > 1").code, 0);
}

#[test]
fn export_takes_the_same_queries() {
    let run = run_query("export --to uci --where", "WhiteElo > 1000 and checkmate");
    assert_eq!((run.code, &run.stdout[..]), (0, "f2f3 e7e5 g2g4 d8h4\n"));
}

#[test]
fn invalid_query_is_a_usage_error_with_a_snippet() {
    for arguments in ["filter", "export --to csv --where"] {
        let run = run_query(arguments, "chekmate");
        assert_eq!((run.code, &run.stdout[..]), (2, ""));
        assert!(run.stderr.contains("<query>:1:") && run.stderr.contains("`checkmate`"), "{run:?}");
    }
}

#[test]
fn output_is_in_input_order_on_several_threads() {
    let format_game = |round| format!("[Round \"{round}\"]\n\n1. e4 *\n\n");
    let text: String = (0..20_000).map(format_game).collect();
    let expected: String = (5_000..20_000).map(format_game).collect();
    assert!(run("filter -j 3", &[&"Round >= 5000"], text).stdout == expected);
}

#[test]
fn comparisons_use_the_parser_of_each_value() {
    for (game, query) in [
        ("[WhiteElo \"1500?\"] *", "WhiteElo >= 1400"),
        ("[BlackElo \"2100P\"] *", "blackelo = 2100"),
        ("[TimeControl \"180+0\"] *", "TimeControl >= 180 and TimeControl = \"180+0\""),
        ("[TimeControl \"40/7200:1800\"] *", "TimeControl = 7200"),
        ("[UTCDate \"2017.08.31\"] *", "Date >= 2017 and Date ~ \"08\""),
        ("[Date \"????.??.??\"] [UTCDate \"2017.08.31\"] *", "Date = 2017"),
        ("[Date \"2016.12.31\"] [UTCDate \"2017.01.01\"] *", "Date = 2016"),
        ("1. e4 1-0", "Result = \"1-0\""),
        ("[Result \"*\"] 1. e4 1-0", "Result = \"1-0\" and plies = 1"),
        ("[Result \"0-1\"] 1. e4 1-0", "not Result = \"0-1\""),
        ("[Result \"½-½\"] 1. e4", "Result = \"1/2-1/2\""),
        ("[Result \"1-0 ff\"] *", "Result = \"+/-\" and Result != \"1-0\""),
        ("[Result \"adjourned\"] *", "Result = \"adjourned\" and Result = \"*\""),
    ] {
        let run = run("filter --count", &[&query], game);
        assert_eq!((run.code, &run.stdout[..]), (0, "1\n"), "{game} {query}");
        assert!(!run.stderr.contains("note"), "{run:?}");
    }
}

#[test]
fn tag_that_no_game_has_is_named() {
    for arguments in ["filter", "filter --count", "export --to csv --where"] {
        let run = run_query(arguments, "Round = 9 or not WhitElo >= 2700");
        assert_eq!(run.code, 2, "{run:?}");
        assert!(run.stderr.contains("note: no game has the tag Round"), "{run:?}");
        assert!(run.stderr.contains("WhitElo") && run.stderr.contains("did you mean WhiteElo?"));

        let run = run_query(arguments, "WhiteElo > 1000 and not Weather = \"rain\"");
        assert_eq!((run.code, run.stderr.matches("note: ").count()), (0, 1), "{run:?}");
    }
    // A tag that the games have is no misspelling.
    assert_eq!(run("filter", &[&"WhitElo = 1"], "[WhitElo \"2\"] *").code, 0);
}
