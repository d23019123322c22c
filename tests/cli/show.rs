//! `show`

use stamma::pgn::Game;

use crate::command::run;
use crate::run_with_stdin;

const GAMES: &str = "1. d4 * 1. e4 e5 2. Nf3 *";
const REPERTOIRE: &str =
    "1. e4 e5 (1... c5 2. Nf3 (2. c3 d5) d6) (1... b6 2. c3 Bb7) (1... -- 2. d4) 2. Nf3 *";

fn parse_diagram(diagram: &str) -> String {
    let output = run_with_stdin("fen", diagram);
    assert_eq!((output.code, &output.stderr[..]), (0, ""), "{diagram}");
    output.stdout.trim_end().into()
}

#[test]
fn text_output_parses_to_same_board() {
    for (arguments, input, expected) in [
        ("show", "k7/8/8/8/8/8/8/K7 b - - 0 1", "k7/8/8/8/8/8/8/K7"),
        ("show", "8/8/8/8/8/8/8/PP6", "8/8/8/8/8/8/8/PP6"),
        ("show --game 2 --move 1b", GAMES, "rnbqkbnr/pppp1ppp/8/4p3/4P3/8/PPPP1PPP/RNBQKBNR"),
        ("show --move 0", GAMES, "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR"),
        ("show", "1. h4 {[%cal Ga1h1][%csl Rb1]}", "rnbqkbnr/pppppppp/8/8/7P/8/PPPPPPP1/RNBQKBNR"),
    ] {
        for flags in
            ["", " --figurines", " --orientation black", " --orientation black --side-to-move"]
        {
            assert_eq!(
                parse_diagram(&run_with_stdin(&format!("{arguments}{flags}"), input).stdout),
                expected
            );
        }
    }
}

#[test]
fn accepts_fen_argument_and_text_option() {
    assert_eq!(
        run("show", &[&"k7/8/8/8/8/8/8/K7 w"], ""),
        run_with_stdin("show", "k7/8/8/8/8/8/8/K7")
    );
    let output = run("show --text", &[&"1. e4 e5"], "");
    assert!(output.stdout.contains("5  .  .  .  . (p) .  .  ."), "{output:?}");
}

#[test]
fn orientation_option_overrides_tag() {
    let source = "[Orientation \"Black\"] 1. e4 *";
    let from_tag = run_with_stdin("show --side-to-move", source).stdout;
    assert!(from_tag.starts_with("1  R  N  B  K  Q  B  N  R\n2  P  P  P (.) P"), "{from_tag}");
    assert!(from_tag.ends_with("   h  g  f  e  d  c  b  a\nBlack to move\n"), "{from_tag}");
    assert_eq!(
        run_with_stdin("show --orientation white", source),
        run_with_stdin("show", "1. e4 *")
    );
}

#[test]
fn move_option_selects_ply_in_variation() {
    for (selector, expected_moves) in [
        ("2", "e4 e5 Nf3"),
        ("1...", "e4 e5"),
        ("2. Nf3", "e4 e5 Nf3"),
        ("1... c5", "e4 c5"),
        ("1...b6", "e4 b6"),
        ("1… c5", "e4 c5"),
        ("1 ... c5", "e4 c5"),
        ("1. ...", "e4 e5"),
        ("1. ... c5 2. Nf3 ... d6", "e4 c5 Nf3 d6"),
        ("1b c5 g1f3", "e4 c5 Nf3"),
        ("2... d5", "e4 c5 c3 d5"),
        ("1.e4 b6 2.c3", "e4 b6 c3"),
        ("1... -- 2. d4", "e4 -- d4"),
    ] {
        let expected = expected_moves.parse::<Game>().unwrap().board().unwrap().to_string();
        let output = run("show --move", &[&selector], REPERTOIRE);
        assert_eq!(parse_diagram(&output.stdout), expected, "{selector}");
    }
}

#[test]
fn missing_or_ambiguous_selection_is_error() {
    for (option, value, expected_code, expected_message) in [
        ("--game", "2", 1, "has no game or position number 2; it has 1"),
        ("--move", "2b", 1, "has no move 2 by Black"),
        ("--move", "2. Nc3", 1, "has no move `2. Nc3`"),
        ("--move", "2. c3", 1, "has `2. c3` in 2 variations"),
        ("--move", "Nf3", 2, "expected 12 for White's twelfth move"),
    ] {
        let output = run("show", &[&option, &value], REPERTOIRE);
        assert_eq!((output.code, &output.stdout[..]), (expected_code, ""), "{value}");
        assert!(output.stderr.contains(expected_message), "{}", output.stderr);
    }
    assert_eq!(run_with_stdin("show", "1. e5").code, 1);
}

#[test]
fn svg_contains_no_text_from_input() {
    let markup = "</title><script>alert(1)</script>";
    let annotated = format!(
        "[Event \"{markup}\"]\n[White \"{markup}\"]\n[Orientation \"{markup}\"]\n\n\
         1. e4 {{{markup} [%cal Gg1f3] [%csl {markup}]}} *"
    );
    // The markup does reach the parsed game, so the renderer could leak it.
    let game = stamma::pgn::parse(&annotated).value.remove(0);
    assert_eq!(game.tag("White").unwrap(), markup);
    assert!(game.plies().flat_map(|ply| ply.comments()).any(|comment| comment.contains(markup)));

    let image = run_with_stdin("show --svg", annotated).stdout;
    assert!(image.contains("green arrow from g1 to f3") && image.contains("Black to move"));
    assert_eq!(image, run_with_stdin("show --svg", "1. e4 {[%cal Gg1f3]} *").stdout);
}
