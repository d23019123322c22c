//! Text outside games, damaged tags, and errors that must name their real cause once.

use serde_json::Value;
use stamma::diagnostic::{Code, Diagnostic, Severity};
use stamma::pgn::{self, Game};

use super::summarize_games;
use crate::cases::json_lines;

const FIRST: &str = "[White \"a\"]\n[Result \"1-0\"]\n\n1. d4 d5 1-0\n";
const SECOND: &str = "[White \"b\"]\n[Result \"0-1\"]\n\n1. e4 e5 0-1\n";

fn list_errors(source: &str) -> Vec<Diagnostic> {
    let mut diagnostics = pgn::parse(source).diagnostics;
    diagnostics.retain(|diagnostic| diagnostic.severity() == Severity::Error);
    diagnostics
}

/// Matches the two forms of pattern in the cases: alternatives, and `^(?!.*absent).*present`.
fn matches_pattern(pattern: &str, message: &str) -> bool {
    match pattern.strip_prefix("^(?!.*").and_then(|rest| rest.split_once(").*")) {
        Some((absent, present)) => !message.contains(absent) && message.contains(present),
        None => pattern.split('|').any(|part| {
            message.contains(&part.replacen('\\', "", 1).replace("\\]", "]").replace("\\*", "*"))
        }),
    }
}

fn satisfies_case(case: &Value) -> bool {
    let source = case["text"].as_str().unwrap();
    let (games, errors) = (pgn::parse(source).value, list_errors(source));
    let valid_games: Vec<&Game> = games.iter().filter(|game| !game.has_errors()).collect();
    match (&errors[..], case["final_fens"].as_array(), case["says"].as_str()) {
        ([], Some(expected), _) => {
            let written: String = games.iter().map(Game::to_string).collect();
            let mut kept = case["fmt_keeps"].as_array().into_iter().flatten();
            games.iter().map(|game| game.end().unwrap().to_string()).eq(expected.iter().cloned())
                && kept.all(|text| written.contains(text.as_str().unwrap()))
        }
        ([error], _, Some(pattern)) => {
            let message = format!("{error} {}", error.help().unwrap_or_default()).to_lowercase();
            matches_pattern(pattern, &message) && valid_games.len() == case["exported_rows"]
        }
        _ => false,
    }
}

#[test]
fn reading_cases_hold() {
    let mut cases = json_lines(include_str!("../../cases/reading.jsonl"));
    cases.retain(|case| case["format"] == "pgn");
    assert_eq!(cases.len(), 31);
    let failed: Vec<_> =
        cases.iter().filter(|case| !satisfies_case(case)).map(|case| &case["id"]).collect();
    assert!(failed.is_empty(), "{failed:?}");
}

#[test]
fn outside_text_is_kept_and_not_counted() {
    for outside in [
        "==========",
        "***",
        "* * *",
        "- - - - -",
        "______",
        "————",
        "--",
        "17",
        "17.",
        "#17",
        "(17)",
        "Game 2 of 5",
        "1. Bundesliga 2024",
        "Round 3 (rapid): Orlen - Tavik, 1-0",
        "N Orlen Memorial",
        "A smiley :-{ and\nno more",
        "Group A1, board 4",
        "To: Orlen <orlen@example.org>",
        "To: <a_orlen@example.org>",
        "> quoted",
        "Partie Nr. 2; gespielt in Köln",
        "Турнир памяти",
        "2024.03.01",
        "Score: 1,5 - 0,5",
        "[pgn]",
        "[CODE]",
        "[quote=Orlen]",
        "[17]",
    ] {
        for source in [
            format!("{outside}\n{FIRST}\n{SECOND}"),
            format!("{FIRST}\n{outside}\n\n{SECOND}"),
            format!("{FIRST}{outside}\n{SECOND}"),
            format!("{FIRST}\n{SECOND}\n{outside}\n"),
        ] {
            assert_eq!(summarize_games(&source), ["2 d4 d5", "2 e4 e5"], "{source}");
            let written: String = pgn::parse(&source).value.iter().map(Game::to_string).collect();
            assert!(written.contains(outside), "{written}");
            assert_eq!(
                pgn::parse(&written).value.iter().map(Game::to_string).collect::<String>(),
                written
            );
        }
    }
}

#[test]
fn outside_text_ends_a_game_that_has_no_result() {
    for outside in [
        "--\n",
        "\n.....\n",
        "\n17\n",
        "\n1997 Spring Cup\n",
        "-----\n",
        "=====\n\n",
        "\nAutumn Open\n\n",
        "\n* * *\nAutumn Open\n",
    ] {
        let source = format!("[White \"a\"]\n\n1. d4 d5\n{outside}{SECOND}");
        assert_eq!(summarize_games(&source), ["1 d4 d5", "2 e4 e5"], "{source}");
    }
}

#[test]
fn signature_and_separator_end_a_game_before_text_without_tags() {
    assert_eq!(summarize_games("1. d4 d5\n\n-- \nSent from the club\n"), ["0 d4 d5"]);
    assert_eq!(summarize_games("1. d4 d5\n-----\n1. e4 e5\n"), ["0 d4 d5", "0 e4 e5"]);
    assert_eq!(summarize_games("1. d4 d5\n=====\n2. c4"), ["0 d4 d5 !unreadable"]);
    assert_eq!(summarize_games("1. d4\n--\n2. c4\n--\n"), ["0 d4 -- c4 --"]);
}

#[test]
fn glyph_after_blank_line_is_not_part_of_previous_game() {
    assert_eq!(summarize_games("1. d4 1-0\n\n$7\n[A \"\"] *"), ["0 d4", "1"]);
}

#[test]
fn bracketed_paragraph_is_not_a_damaged_tag() {
    let source = format!("[Round 2]\n\n{FIRST}\n{SECOND}\n[Sent from my phone]\n");
    assert_eq!(summarize_games(&source), ["2 d4 d5", "2 e4 e5"]);
}

#[test]
fn text_that_could_be_a_game_is_not_skipped() {
    for text in [
        "Orlen played 1. e4 here",
        "e4 e5 and so on",
        "e4 {a} and so on",
        "Sf3 Sf6",
        "P-K4 P-K4",
        "[1... c5 2. Nf3]",
        "1. Zf3",
        "e9",
        "1. ??? e5",
    ] {
        assert!(pgn::parse(format!("{FIRST}\n{text}\n\n{SECOND}")).has_errors(), "{text}");
    }
    assert_eq!(summarize_games("1.\ne4\ne5\n2.\nNf3\n"), ["0 e4 e5 Nf3"]);
    assert_eq!(summarize_games("1e4 e5 2Nf3"), ["0 e4 e5 Nf3"]);
    assert_eq!(summarize_games("Nothing here,\nnor here.\n"), ["0 !unreadable"]);
}

#[test]
fn zero_zero_is_a_result_only_at_the_end_of_a_forfeit() {
    let opening = "1. e4 e5 2. Nf3 Nf6 3. Bc4 Bc5";
    for (result, ending, ply_count) in [
        ("0-0", "0-0", 6),
        ("0-0", "0-0 {both late}\n\nNext round\n[A \"\"] *", 6),
        ("0–0", "0–0", 6),
        ("0-0", "0-0\n\n1. e4 *", 6),
        ("0-0", "0-0[/pgn]", 6),
        ("0-0", "4. 0-0", 7),
        ("0-0", "4. 0-0 0-0", 7),
        ("0-0", "4. 0-0 4... 0-0", 8),
        ("0-0", "0-0 d6 0-0", 8),
        ("*", "0-0", 7),
    ] {
        let parsed = pgn::parse(format!("[Result \"{result}\"]\n{opening} {ending}"));
        assert_eq!(
            (parsed.has_errors(), parsed.value[0].moves().len()),
            (false, ply_count),
            "{ending}"
        );
    }
    assert_eq!(summarize_games("[Result \"0-0\"]\n\n0-0\n"), ["1"]);
}

#[test]
fn damaged_tag_is_one_error_in_its_own_game() {
    for tag in [
        "[Site \"x\"]]",
        "[[Site \"x\"]",
        "Site \"x\"]",
        "{Site \"x\"]",
        "(Site \"x\"]",
        "[Site \"x\"}",
        "[Site \"x\"",
        "[Site \"x]",
        "[Site x]",
        "[My Site \"x\"]",
        "[\"x\"]",
        "[Site \"x\ny\"]",
        "FEN \"8/8\"",
        "[Site \"x\" y]",
        "Opening \"with 2. c3 d5\"]",
    ] {
        for header in [
            format!("{tag}\n[A \"\"]\n"),
            format!("[A \"\"]\n{tag}\n[B \"\"]\n"),
            format!("[A \"\"]\n{tag}\n"),
        ] {
            let source = format!("{FIRST}\n{header}\n1. c4 *\n\n{SECOND}");
            let games = pgn::parse(&source).value;
            let summary: Vec<_> =
                games.iter().map(|game| (game.moves().len(), game.has_errors())).collect();
            assert_eq!(summary, [(2, false), (1, true), (2, false)], "{source}");
            assert_eq!(
                list_errors(&source).iter().map(Diagnostic::code).collect::<Vec<_>>(),
                [Code::PgnTag],
                "{source}"
            );
        }
    }
}

#[test]
fn brace_typed_for_a_bracket_is_fixed_and_hides_no_move() {
    for (header, error_count) in [
        ("[A \"\"]\n{Site \"x\"]\n\n", 1),
        ("[A \"\"]\n{Site \"x\"]\n", 1),
        ("{Site \"x\"]\n{Date \"y\"]\n\n", 2),
    ] {
        let source = format!("{header}1. e4 {{a}} e5 *");
        let game = &pgn::parse(&source).value[0];
        let fix = &game.diagnostics()[0].fixes()[0];
        assert_eq!((&source[fix.span.range()], &*fix.replacement), ("{", "["));
        assert_eq!((game.moves().len(), list_errors(&source).len()), (2, error_count), "{source}");
    }
    for comment in ["{See \"x\"]\nhere}", "{See \"x\" [chapter \"y\"]\n\nhere}"] {
        assert!(list_errors(&format!("[A \"\"]\n\n{comment} 1. e4 *")).is_empty(), "{comment}");
    }
}

#[test]
fn glyphs_of_other_programs_are_accepted() {
    let expected = "0 e4 $20 e5 $21 Nf3 $146 d6 $201 Bb5+ $146 c6 $13";
    assert_eq!(summarize_games("1. e4 +-- e5 --+ 2. Nf3N d6 D 3. Bb5+N c6~"), [expected]);
}

#[test]
fn one_cause_gives_one_error() {
    let fen = "rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq -";
    for (source, code) in [
        (
            "<!DOCTYPE html>\n<html><head><title>404 Not Found</title></head>\n<body>Gone.</body></html>",
            Code::PgnFormat,
        ),
        ("[White \"a\"]<br />[Black \"b\"]<br /><br />1. e4 e5<br />2. Nf3 *", Code::PgnFormat),
        ("[White &quot;a&quot;]\n[Black &quot;b&quot;]\n\n1. e4 *", Code::PgnFormat),
        (&format!("{fen} bm e5 c5; id \"a\";\n{fen} bm d5;\n"), Code::PgnFormat),
        (&format!("{fen} 0 1\n1... e5"), Code::PgnFormat),
        ("1. P-Q4 Kt-KB3 2. PxP Castles 3. Q-R5ch", Code::SanDescriptive),
        ("1. e4 d5 2. exd5 Qxd5 3. @e4 P@d3 4. N@f3", Code::PgnVariant),
        ("1. e4 e5 2. Фh5 Кc6 3. Сc4 Крe7", Code::SanForeignLetter),
        ("1. e4 e5 2. Кf3 Кс6 3. Сс4 Сс5", Code::SanForeignLetter),
        ("1. e4 e5 2. Сс4", Code::SanForeignLetter),
        ("1. е4 е5", Code::SanLookAlike),
        ("1. P - K4 P - K4 2. N - KB3", Code::SanDescriptive),
        ("1. p-k4 p-k4 2. n-kb3", Code::SanDescriptive),
        ("1. PK4 PK4 2. NKB3", Code::SanDescriptive),
        ("1. e4 pass 2. d4 pass", Code::SanUnreadable),
        ("<section>1. e4 e5 *</section>", Code::PgnFormat),
        ("4k3/8/8/8/8/8/4P3/4K3 w - - 0 1\n1. e4", Code::PgnFormat),
        ("FEN: \"4k3/8/8/8/8/8/4P3/4K3 w - - 0 1\"\n\n1. Kd2", Code::PgnFormat),
        ("[FEN \"4k3/8/8/8/8/8/4P3/4K3 w - - 0 1\"\n1. Kd2", Code::PgnTag),
        ("[White \"a\"]\nSite \"x\"\n\n1. e4", Code::PgnTag),
        ("[Variant \"From Position\"]\n1. Rd8", Code::PgnMissingFen),
        ("[A \"\"]\n1. d4 d5 2. c4 (2. Nf", Code::SanUnclosedVariation),
        ("[SetUp \"1\"]\n1. Kg1 Kg8", Code::PgnMissingFen),
        ("1... e5 2. Nf3", Code::PgnMissingFen),
        ("1. d4 (1... d5 2. c4) d5", Code::SanMisplacedVariation),
        ("1. d4 (d5 c4) d5", Code::SanMisplacedVariation),
        ("[A \"\"]\n1. d4 d5 2. Nf", Code::PgnTruncated),
        ("[Result \"1-0\"]\n1. d4 d5 2.", Code::PgnTruncated),
        ("[A \"\"]\n1. d4 d5 1/2-", Code::PgnTruncated),
        ("[Result \"1-0\"]\n1. d4 d5 2.[A \"\"] *", Code::PgnTruncated),
        ("1. d4 d5 (1... e6 {a", Code::SanUnclosedComment),
        ("1. d4 d5 (1... e6 (1... c6", Code::SanUnclosedVariation),
        ("1. e4 pass 2. d4", Code::SanUnreadable),
        ("1. e4 @@@@ 2. d4", Code::SanUnreadable),
        ("1. e4 e5 ends the debate, at last *", Code::SanUnreadable),
        ("1. e4 Orlen led the match 1-0\nat this point.} e5 *", Code::SanStrayBracket),
        ("1. e4 e5 2. ? Nc6", Code::SanLostMove),
        ("1. e4 ??? 2. Nf3", Code::SanLostMove),
        ("1. e4 e5 2. N?3 Nc6", Code::SanLostMove),
        ("1. e4 e5 2. ?f3 Nc6", Code::SanLostMove),
        ("1. e4 e5 2. Bb? Nc6", Code::SanLostMove),
    ] {
        assert_eq!(
            list_errors(source).iter().map(Diagnostic::code).collect::<Vec<_>>(),
            [code],
            "{source}"
        );
    }
}

#[test]
fn text_after_fen_tag_does_not_split_its_game() {
    let tag = "[FEN \"4k3/8/8/8/8/8/4P3/4K3 w - - 0 1\"]";
    for text in ["-----\n[A \"\"]", "\nnote\n\n[A \"\"]", "one\ntwo\n[A \"\"]", "[pgn]", "\n-----"]
    {
        let parsed = pgn::parse(format!("{tag}\n{text}\n\n1. e4 *"));
        assert_eq!((parsed.value.len(), parsed.has_errors()), (1, true), "{text}");
    }
    assert_eq!(summarize_games("[A \"\"]\n-----\n[A \"\"]\n\nTitle\n[A \"\"]"), ["1", "1", "1"]);
}
