//! `fmt --output-notation` and `--output-language`.

use stamma::pgn::{Formatter, Game, GameTree, Style};
use stamma::{Language, Notation, Options};

use crate::command::run;
use crate::uci::generate_pgn;
use crate::{run_with_stdin, write_file};

#[test]
fn translation_reads_back_as_the_same_moves() {
    let pgn = generate_pgn(4, 8);
    let games = stamma::pgn::parse(&pgn).value;
    let languages = Language::all()
        .flat_map(|language| [(Notation::San, language), (Notation::Long, language)]);
    let notations = Notation::ALL.iter().map(|&notation| (notation, Language::English));
    for (index, (notation, language)) in notations.chain(languages).enumerate() {
        let (style, code) = (["export", "tree"][index % 2], language.code());
        let arguments =
            format!("fmt --style {style} --output-notation {notation:?} --output-language {code}");
        let run = run_with_stdin(&arguments.to_lowercase(), &pgn);
        assert_eq!(run.code, 0, "{}", run.stderr);
        let movetexts = Vec::from_iter(run.stdout.split("\n\n").skip(1).step_by(2));
        assert_eq!(movetexts.len(), games.len());
        for (game, movetext) in games.iter().zip(movetexts) {
            let options = Options::new().notation(notation).language(language);
            let parsed = game.start().unwrap().parse_line_with(movetext, options);
            assert_eq!(parsed.into_result().unwrap(), game.moves(), "{arguments}");
        }
    }
}

#[test]
fn game_and_tree_are_translated_with_their_variations() {
    let game: Game = "1. Nf3! {Nf3} (1. e4 e5) d5 2. e4 dxe4 *".parse().unwrap();
    let tree = GameTree::try_from(&game).unwrap();
    for (notation, style, expected) in [
        (
            Notation::Descriptive,
            Style::Export,
            "1. N-KB3 $1 {Nf3} (1. P-K4 P-K4) 1... P-Q4 2. P-K4 PxP *\n\n",
        ),
        (
            Notation::Figurine,
            Style::Tree,
            "1. ♘f3! {Nf3}\n  ( 1. e4\n    1... e5\n  )\n1... d5\n2. e4\n2... dxe4\n*\n\n",
        ),
    ] {
        let formatter = Formatter::new().notation(notation).style(style);
        let (mut from_game, mut from_tree) = (Vec::new(), Vec::new());
        formatter.append_game(&game, &mut from_game);
        formatter.append_tree(&tree, &mut from_tree);
        assert_eq!(from_game, from_tree);
        assert_eq!(str::from_utf8(&from_game).unwrap().split_once("\n\n").unwrap().1, expected);
    }
}

#[test]
fn translation_has_one_encoding() {
    let run = run_with_stdin("fmt --output-notation figurine", b"[Site \"K\xf6ln\"] 1. Nf3 *");
    assert!(run.stdout.contains("Köln") && run.stdout.contains("♘f3"), "{run:?}");
}

#[test]
fn untranslated_game_is_an_error_and_no_file_is_replaced() {
    for text in ["1. Nf3 * 1. Nf4 *", "1. Nf3+ *", "[Variant \"Atomic\"] 1. Nf3 *"] {
        let run = run_with_stdin("fmt --output-language de", text);
        assert!(run.code == 1 && run.stderr.contains("not translated"), "{run:?}");
    }
    let directory = tempfile::tempdir().unwrap();
    let path = write_file(&directory, "games.pgn", "1. Nf3 *");
    for flags in [
        "--write --output-language de",
        "--write --output-notation long",
        "--output-notation words --output-language de",
        "--from epd --output-language de",
    ] {
        assert_eq!(run(&format!("fmt {flags}"), &[&path], "").code, 2, "{flags}");
        assert_eq!(std::fs::read_to_string(&path).unwrap(), "1. Nf3 *");
    }
}
