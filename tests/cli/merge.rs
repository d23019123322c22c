//! `stamma merge`

use std::collections::BTreeSet;

use fastrand::Rng;
use stamma::Position;
use stamma::pgn::{self, GameTree};

use crate::command::run;
use crate::{run_with_stdin, write_file};

/// Returns a line with annotations and variations. It has few distinct moves, so that lines overlap
/// and transpose.
fn generate_line(mut position: Position, depth: usize, rng: &mut Rng) -> String {
    let mut text = String::new();
    let annotate = |text: &mut String, rng: &mut Rng| match rng.u8(..12) {
        0 | 1 => *text += &format!("{{note {}}} ", rng.u8(..20)),
        2 => *text += &format!("; line }} {}\n", rng.u8(..20)),
        3 => *text += &format!("{{two\nlines {}}} ", rng.u8(..20)),
        _ => {}
    };
    annotate(&mut text, rng);
    for _ in 0..rng.usize(1..7) {
        let mv = *rng.choice(position.legal_moves().iter().take(3).collect::<Vec<_>>()).unwrap();
        text += &format!("{} ", position.san(mv).unwrap());
        if rng.u8(..4) == 0 {
            text += &format!("${} ", rng.u8(1..20));
        }
        annotate(&mut text, rng);
        while depth < 2 && rng.u8(..5) == 0 {
            text += &format!("({}) ", generate_line(position, depth + 1, rng));
            annotate(&mut text, rng);
        }
        position.play(mv).unwrap();
    }
    text
}

/// Returns each line of `text`, and each comment and glyph with its line. A comment before a move
/// counts for that move if `includes_parent_comments`, as it does at the start of a variation.
fn collect_content(text: &str, includes_parent_comments: bool) -> BTreeSet<String> {
    let mut content = BTreeSet::new();
    let parsed = pgn::parse(text);
    assert!(!parsed.has_errors(), "{text}");
    for game in parsed.value {
        let tree = GameTree::try_from(&game).unwrap();
        for node in tree.subtree(tree.root()) {
            let line = format!("{} {:?}", tree.position(tree.root()), tree.moves_to(node));
            // The introduction of a game belongs to its first move, if it has one.
            let is_introduction = node == tree.root() && tree.children(node).next().is_some();
            let comments =
                tree.comments(node).filter(|_| includes_parent_comments || !is_introduction);
            content.extend(comments.map(|text| format!("{line} after {text}")));
            content.extend(tree.glyphs(node).map(|glyph| format!("{line} ${glyph}")));
            let parent = tree.parent(node).filter(|&parent| {
                (includes_parent_comments || parent == tree.root())
                    && tree.children(parent).next() == Some(node)
            });
            let parent_comments = parent.into_iter().flat_map(|parent| tree.comments(parent));
            let comments = tree.starting_comments(node).chain(parent_comments);
            content.extend(comments.map(|text| format!("{line} before {text}")));
            content.insert(line);
        }
    }
    content
}

#[test]
fn every_line_comment_and_glyph_is_kept_and_merging_is_idempotent() {
    let mut transposition_count = 0;
    for seed in 0..24 {
        let rng = &mut Rng::with_seed(seed);
        let mut input = String::new();
        for round in 0..rng.usize(1..12) {
            let mut start = Position::START;
            input += &format!("[Round \"{round}\"]\n");
            if rng.u8(..4) == 0 {
                start.play(start.parse_move("e4").unwrap()).unwrap();
                input += &format!("[FEN \"{start}\"]\n");
            }
            let result = rng.choice(["*", "1-0", "1/2-1/2"]).unwrap();
            input += &format!("\n{}{result}\n\n", generate_line(start, 0, rng));
        }
        let command = ["merge --style export", "merge --style tree"][seed as usize % 2];
        let merged = run_with_stdin(command, &input);
        assert_eq!(merged.code, 0, "{input}{merged:?}");
        let output = merged.stdout;
        let (expected, actual) = (collect_content(&input, false), collect_content(&output, true));
        assert_eq!(expected.difference(&actual).next(), None, "seed {seed}: {input}{output}");
        let games = pgn::parse(&output).value;
        let starts = BTreeSet::from_iter(games.iter().map(|game| game.tag("FEN")));
        assert_eq!(starts.len(), games.len(), "seed {seed}");
        for repeated in [output.clone(), output.repeat(2), output.clone() + &input] {
            assert_eq!(run_with_stdin(command, repeated).stdout, output, "seed {seed}");
        }
        transposition_count += output.matches("Transposes").count();
    }
    assert!(transposition_count > 0);
}

#[test]
fn a_transposition_is_marked_once_and_a_repetition_is_not() {
    let input = "1. e4 e6 2. d4 d5 * 1. d4 e6 2. e4 d5 * 1. Nf3 Nf6 2. Ng1 Ng8 *";
    let output = run_with_stdin("merge", input).stdout.replace('\n', " ");
    assert!(output.contains("2. e4 {Transposes to 1. e4 e6 2. d4} 2... d5)"), "{output}");
    assert_eq!(output.matches("Transposes").count(), 1);
}

#[test]
fn tags_that_are_not_kept_are_named() {
    let input = r#"[White "A"] [Site "S"] 1. e4 1-0
        [Annotator "N"] [White "?"] 1. e4 e5 *
        [White "B"] [WhiteElo "2000"] [Site "S"] 1. d4 *"#;
    let run = run_with_stdin("merge", input);
    for tag in [r#"[White "A"]"#, r#"[Site "S"]"#, r#"[Annotator "N"]"#, r#"[Result "*"]"#] {
        assert!(run.stdout.contains(tag), "{run:?}");
    }
    assert!(run.stderr.contains("tags: Result, White, WhiteElo\n"), "{run:?}");
    assert!(run.code == 0 && !run.stdout.contains("WhiteElo"));
}

#[test]
fn text_outside_games_becomes_comments() {
    let input = "; first\n[Round \"1\"]\n1. e4 *\n\nChapter two\n\n[Round \"2\"]\n1. d4 * {last}\n";
    let output = run_with_stdin("merge", input).stdout;
    assert!(["first", "Chapter two", "last"].iter().all(|text| output.contains(text)), "{output}");
    assert_eq!(run_with_stdin("merge", &output).stdout, output);
}

#[test]
fn games_with_errors_and_variants_are_left_out() {
    let run = run_with_stdin("merge", "1. e4 e5 * 1. d4 Ke3 * 1. c4 *");
    assert!(run.code == 1 && run.stdout.contains("1. e4 (1. c4) 1... e5 *"), "{run:?}");
    let run = run_with_stdin("merge", "[Variant \"Atomic\"] 1. d4 *\n\n[Round \"1\"] 1. e4 *");
    assert!(run.code == 0 && run.stdout.contains("\n1. e4 *"), "{run:?}");
    assert!(run.stderr.contains("another variant"), "{run:?}");
}

#[test]
fn an_output_file_is_replaced_only_with_force_and_a_result() {
    let directory = tempfile::tempdir().unwrap();
    let path = write_file(&directory, "merged.pgn", "1. a3 *");
    for (arguments, input) in [
        ("merge --output", "1. e4 *"),
        ("merge --force --output", "1. e5 *"),
        ("merge --force --output", "[Variant \"Atomic\"] 1. d4 *"),
    ] {
        assert_eq!(run(arguments, &[&path], input).code, 2, "{input}");
        assert_eq!(std::fs::read_to_string(&path).unwrap(), "1. a3 *");
    }
    assert_eq!(run("merge --force --output", &[&path], "1. e4 * 1. d4 *").code, 0);
    assert!(std::fs::read_to_string(&path).unwrap().contains("1. e4 (1. d4) *"));
}

#[test]
fn comments_without_a_game_are_reported() {
    let output = crate::run_with_stdin("merge", "{an idea}\n");
    assert!(output.code == 1 && output.stderr.contains("belong to no game"), "{}", output.stderr);
}

#[test]
fn a_later_game_keeps_its_introduction_and_gives_no_tags_to_another_result() {
    let input =
        "[White \"A\"] 1. e4 1-0\n\n[Black \"B\"] {London} 1. d4 0-1\n\n[ECO \"A10\"] 1. c4 *";
    let run = run_with_stdin("merge", input);
    assert!(run.stdout.contains("1. e4 ({London} 1. d4) (1. c4) 1-0"), "{run:?}");
    assert!(run.stderr.contains("tags: Black, ECO, Result\n"), "{run:?}");
}

#[test]
fn a_transposition_that_is_marked_gets_no_mark_in_reverse() {
    let earlier = run_with_stdin("merge", "1. e4 e6 2. d4 * 1. d4 e6 2. e4 *").stdout;
    let output = run_with_stdin("merge", format!("1. e4 e6 *\n\n{earlier}")).stdout;
    let reversed = run_with_stdin("merge", format!("1. d4 e6 2. e4 *\n\n{earlier}")).stdout;
    assert_eq!([output, reversed].map(|text| text.matches("Transposes").count()), [1, 1]);
}
