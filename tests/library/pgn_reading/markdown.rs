//! Markdown in and around games.

use stamma::pgn::{self, Games, Problem};
use stamma::{Detail, Options};

use super::summarize_games;

#[test]
fn emphasis_is_one_error_in_one_game() {
    let templates = [
        "1. @e4@ e5\n2. @Nf3@ Nc6\n",
        "@1. e4 e5 2. Nf3 Nc6@",
        "@1.@ e4 e5 @2.@ Nf3 Nc6 *",
        "1.@e4!@ @e5@ 2. Nf3 Nc6 @1-0@",
        "@1. e4 e5@\n@2. Nf3 Nc6 1-0@\n",
    ];
    let emphasized = ["*", "**", "***", "_", "__", "`", "~~"]
        .into_iter()
        .flat_map(|delimiter| templates.map(|template| template.replace('@', delimiter)));
    let others = [
        "* 1. e4 e5\n* 2. Nf3 Nc6",
        "- 1. e4 e5\n- 2. Nf3 Nc6",
        "> 1. e4 e5\n> 2. Nf3 Nc6",
        "**1. e4 e5\n2. Nf3 Nc6**",
        "**[A \"\"]**\n**[B \"\"]**\n\n1. e4 e5 2. Nf3 Nc6 *",
        "[A \"\"]\n```\n1. e4 e5 2. Nf3 Nc6\n```",
    ];
    for text in emphasized.chain(others.map(String::from)) {
        let parsed = pgn::parse_with(&text, Options::new());
        assert!(parsed.value.iter().map(|game| game.moves().len()).eq([4]), "{text}");
        let problems = parsed.diagnostics.iter().map(|error| error.problem());
        assert!(problems.eq([Some(&Problem::Markdown)]), "{text}");
    }
}

#[test]
fn asterisk_without_a_pair_is_a_result() {
    for text in ["1. e4*\n1. d4*", "1. e4 *1. d4 *", "1. e4\n* 1. d4", "**A**\n1. e4 *\n*B*\n1. d4"]
    {
        assert_eq!(summarize_games(text), ["0 e4", "0 d4"], "{text}");
    }
}

#[test]
fn closing_fence_ends_a_game() {
    for text in [
        "```\n1. e4\n```\n```\n1. d4\n```\n",
        "Here:\n```pgn\n1. e4\n```\nAnd another:\n\n```pgn\n1. d4 1-0\n```\nEnjoy!",
        "```\n1. e4\n```\n\n1. d4 1-0\n",
        "~~~\n1. e4\n~~~\n~~~\n1. d4\n~~~",
        "```1. e4```\n```1. d4 *```",
        "````\n1. e4 *\n1. d4\n````\n",
    ] {
        assert_eq!(summarize_games(text), ["0 e4", "0 d4"], "{text}");
        assert_eq!(Games::new(text, Options::new().detail(Detail::Tags)).count(), 2, "{text}");
        let format_games =
            |text: &str| pgn::parse(text).value.iter().map(ToString::to_string).collect::<String>();
        let formatted = format_games(text);
        assert_eq!(formatted.matches(['`', '~']).count(), text.matches(['`', '~']).count());
        assert_eq!(format_games(&formatted), formatted);
    }
}

#[test]
fn game_that_continues_in_another_code_block_is_one_game_with_an_error() {
    for text in [
        "```\n1. Nf3 Nf6\n```\n```\n2. d4 d5 *\n```\n",
        "```\n1. Nf3\n```\n\n1... Nf6 2. d4 d5 *\n",
        "```pgn\n1. Nf3 Nf6\n```\nThen:\n```pgn\n2. d4 d5\n```\n",
    ] {
        let parsed = pgn::parse(text);
        assert_eq!(parsed.value.len(), 1, "{text}");
        let mut problems = parsed.diagnostics.iter().map(|diagnostic| diagnostic.problem());
        assert!(problems.any(|problem| problem == Some(&Problem::Markdown)), "{text}");
        assert_eq!(Games::new(text, Options::new().detail(Detail::Tags)).count(), 1, "{text}");
    }
}
