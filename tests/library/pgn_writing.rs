//! The PGN writer, and games built in code.

use fastrand::Rng;
use stamma::diagnostic::Limit;
use stamma::pgn::{Annotation, BuildError, Builder, Formatter, Game, Games, LineEnding, Style};
use stamma::{Options, Outcome, Position};

use crate::invariants::flatten_variation;

#[test]
fn a_game_is_written_in_export_format() {
    let text = "[Zed \"a \"b\"\"] [FEN \"4k3/8/8/8/8/8/8/4K2R b K - 0 7\"] [White \"W\"] ke7!? {x} 0-0 (h1h7 ;y\r\nKe6) e7e6 ½-½";
    let expected = "[Event \"?\"]\n[Site \"?\"]\n[Date \"????.??.??\"]\n[Round \"?\"]\n[White \"W\"]\n[Black \"?\"]\n[Result \"1/2-1/2\"]\n\
        [FEN \"4k3/8/8/8/8/8/8/4K2R b K - 0 7\"]\n[SetUp \"1\"]\n[Zed \"a \\\"b\\\"\"]\n\n\
        7... Ke7 $5 {x} 8. O-O (8. Rh7+ ;y\n8... Ke6) 8... Ke6 1/2-1/2\n\n";
    assert_eq!(text.parse::<Game>().unwrap().to_string(), expected);
}

/// Appends a random line to `builder`, and returns its flatten_variation.
fn build_random_line(builder: &mut Builder, depth: usize, rng: &mut Rng) -> Vec<String> {
    let mut tokens = Vec::new();
    for (position, mv) in
        crate::random::generate_game(builder.position(), rng.usize(1..40 >> depth), rng)
    {
        builder.play(mv).unwrap();
        tokens.push(position.san(mv).unwrap().to_string());
        if rng.u8(..5) == 0 {
            let glyph = rng.u8(..);
            builder.glyph(glyph);
            tokens.push(format!("${glyph}"));
        }
        if rng.u8(..4) == 0 {
            let text = rng
                .choice(["good", "a } b", "two\nlines", "\"{(;%", "1-0 [A \"b\"]", "Réti ♘", ""])
                .unwrap();
            builder.comment(text);
            tokens.push(format!("{{{text}}}"));
        }
        while depth < 3 && rng.u8(..6) == 0 {
            tokens.push(format!(
                "({})",
                build_random_line(builder.start_variation().unwrap(), depth + 1, rng).join(" ")
            ));
            builder.end_variation().unwrap();
        }
    }
    tokens
}

#[test]
fn random_annotated_games_round_trip() {
    let mut rng = Rng::with_seed(21);
    for _ in 0..200 {
        let start = if rng.bool() {
            Position::START
        } else {
            crate::random::chess960_start(&mut rng).parse().unwrap()
        };
        let mut builder = Builder::new(start);
        builder.tag("Event", r#"a "] [B "\"#).unwrap();
        let tokens = build_random_line(&mut builder, 0, &mut rng);
        let text = builder.finish(Outcome::Unknown).to_string();
        let game: Game = text.parse().unwrap();
        assert_eq!((flatten_variation(game.main_line()), game.start()), (tokens, Some(start)));
        assert_eq!(
            (game.tag("Event").unwrap(), game.to_string()),
            (r#"a "] [B "\"#.into(), text.clone())
        );
        assert!(text.lines().all(|line| line.len() < 80 && !line.ends_with(' ')), "{text}");
    }
}

#[test]
fn a_comment_cannot_start_another_game() {
    let mut builder = Builder::new(Position::START);
    builder.comment("} 1-0\n[Event \"forged\"]\n1. e4");
    let game: Game = builder.finish(Outcome::Unknown).to_string().parse().unwrap();
    assert_eq!(flatten_variation(game.main_line()), ["{} 1-0}", "{[Event \"forged\"]}", "{1. e4}"]);
}

#[test]
fn the_builder_rejects_invalid_arguments() {
    let mut builder = Builder::new(Position::START);
    assert_eq!(builder.tag("A", "b\nc").err(), Some(BuildError::TagValue));
    assert_eq!(builder.tag("A \"\"] [B", "").err(), Some(BuildError::TagName));
    assert_eq!(builder.tag("fen", "").err(), Some(BuildError::ReservedTag));
    assert_eq!(builder.start_variation().err(), Some(BuildError::NoMoveToReplace));
    assert_eq!(builder.end_variation().err(), Some(BuildError::NoOpenVariation));
    let e4 = Position::START.parse_move("e4").unwrap();
    std::assert_matches!(builder.play(e4).unwrap().play(e4), Err(BuildError::IllegalMove(_)));
}

#[test]
fn the_builder_replaces_a_repeated_tag_and_enforces_the_parser_limits() {
    let mut builder = Builder::new(Position::START);
    builder.tag("Round", "1").unwrap().tag("round", "2").unwrap();
    for name in ["", "_A", "É", "A\n", "A]"] {
        assert_eq!(builder.tag(name, "").err(), Some(BuildError::TagName), "{name:?}");
    }
    for value in ["\0", "\x1a", "\u{85}"] {
        assert_eq!(builder.tag("A", value).err(), Some(BuildError::TagValue), "{value:?}");
    }
    assert_eq!(builder.tag("result", "1-0").err(), Some(BuildError::ReservedTag));
    let error = (0..).find_map(|index| builder.tag(&format!("T{index}"), "").err());
    assert_eq!(error, Some(BuildError::Limit(Limit::Tags(989))));

    let e4 = Position::START.parse_move("e4").unwrap();
    let error = (0..).find_map(|_| builder.play(e4).unwrap().start_variation().err());
    assert_eq!(error, Some(BuildError::Limit(Limit::Depth(Options::MAX_DEPTH))));

    let game = builder.finish(Outcome::Unknown);
    assert_eq!((game.tag("Round").as_deref(), game.tag("Site")), (Some("2"), None));
    assert!(game.to_string().parse::<Game>().is_ok());
}

#[test]
fn a_comment_cannot_combine_with_a_later_one_into_a_tag() {
    let mut builder = Builder::new(Position::START);
    builder.comment("a\n[Event \"x").comment("y\"]");
    let game: Game = builder.finish(Outcome::Unknown).to_string().parse().unwrap();
    assert_eq!(flatten_variation(game.main_line()), ["{a}", "{[Event \"x}", "{y\"]}"]);
}

fn parse_first(text: impl AsRef<[u8]>) -> Game {
    Games::new(&text, Options::new()).next().unwrap()
}

/// Returns what `formatter` writes for `game`, after checking that it parses back and is stable.
fn format_checked(formatter: Formatter, game: &Game) -> Vec<u8> {
    let (mut output, mut second_output) = (Vec::new(), Vec::new());
    formatter.append_game(game, &mut output);
    let reparsed = parse_first(&output);
    assert!(formatter.is_round_trip(game, &reparsed), "{}", output.escape_ascii());
    formatter.append_game(&reparsed, &mut second_output);
    assert_eq!(output.escape_ascii().to_string(), second_output.escape_ascii().to_string());
    output
}

fn format_movetext(formatter: Formatter, text: &str) -> String {
    let output = String::from_utf8(format_checked(formatter, &parse_first(text))).unwrap();
    output.split_once("]\n\n").unwrap().1.trim_end().into()
}

/// Returns the written tags of `game` from `Result` onwards, on one line.
fn format_last_tags(game: &Game) -> String {
    let output = String::from_utf8(format_checked(Formatter::new(), game)).unwrap();
    output.lines().skip(6).take_while(|line| !line.is_empty()).collect()
}

#[test]
fn tags_agree_with_the_result_and_the_start() {
    let fen = "4k3/8/8/8/8/8/8/4K2R w K - 0 1";
    for (text, expected) in [
        (r#"[Result "?"] 1. e4 1-0"#, r#"[Result "1-0"]"#),
        (r#"[result ""] 1. e4 *"#, r#"[Result "*"]"#),
        (r#"[Result "*"] 1. e4 0-1"#, r#"[Result "0-1"]"#),
        (r#"[Result "½-½"] 1. e4"#, r#"[Result "1/2-1/2"]"#),
        (r#"[Result "+/-"] *"#, r#"[Result "+/-"]"#),
        (r#"[Result "+/-"] 1-0"#, r#"[Result "1-0"][OriginalResult "+/-"]"#),
        (r#"[fen "@"] *"#, r#"[Result "*"][FEN "@"][SetUp "1"]"#),
        (r#"[setup "0"] [FEN "@"] *"#, r#"[Result "*"][FEN "@"][SetUp "1"]"#),
        (r#"[SetUp "1"] [FEN ""] 1. e4 *"#, r#"[Result "*"][SetUp "0"]"#),
        (r#"[Ab "1"] [AA "2"] [AB "3"] *"#, r#"[Result "*"][AA "2"][Ab "1"][Ab "3"]"#),
    ] {
        let game = parse_first(text.replace('@', fen));
        assert_eq!(format_last_tags(&game), expected.replace('@', fen), "{text}");
    }
    let text = parse_first(r#"[white "Orlen"] *"#).to_string();
    assert!(text.contains("[Round \"?\"]\n[White \"Orlen\"]\n[Black \"?\"]\n[Result \"*\"]\n\n"));
}

#[test]
fn a_chess960_game_is_written_with_a_variant_tag() {
    let fen = r#"[FEN "bbqnnrkr/pppppppp/8/8/8/8/PPPPPPPP/BBQNNRKR w KQkq - 0 1"]"#;
    for (variant_tag, expected) in [
        ("", "Chess960"),
        (r#"[Variant "From Position"]"#, "Chess960"),
        (r#"[variant "Fischerandom"]"#, "Fischerandom"),
    ] {
        let text = format!("{variant_tag}{fen} 1. e4 *");
        let game = Games::new(&text, Options::new().chess960(true)).next().unwrap();
        assert!(format_last_tags(&game).ends_with(&format!("[Variant \"{expected}\"]")));
    }
}

#[test]
fn a_chess960_game_from_the_standard_start_needs_no_option() {
    let game = Games::new("1. e4 *", Options::new().chess960(true)).next().unwrap();
    assert!(game.to_string().parse::<Game>().unwrap().start().unwrap().is_chess960());
}

#[test]
fn text_outside_the_game_is_written_around_it() {
    let game = parse_first(
        "Spring Cup\r\n  Round  one\r\n[Event\r\n\"A\"]\r\n1.e4 *\r\n\r\n\r\nThe  end\r\n",
    );
    let output = String::from_utf8(format_checked(Formatter::new(), &game)).unwrap();
    assert!(output.starts_with("Spring Cup\n  Round  one\n\n[Event \"A\"]\n"), "{output}");
    assert!(output.ends_with("\n1. e4 *\n\nThe  end\n\n"), "{output}");
}

#[test]
fn a_double_forfeit_is_written_in_the_tag_and_as_the_result() {
    let moves = "1. e4 e5 2. Nf3 Nc6 3. Bc4 Bc5";
    for text in ["0-0".into(), format!("{moves} 0-0"), format!("{moves} 4. O-O {{a}} 0-0")] {
        let game = parse_first(format!("[Result \"0-0\"] {text}"));
        assert!(game.to_string().ends_with(&format!("[Result \"0-0\"]\n\n{text}\n\n")));
        assert!(format_checked(Formatter::new().style(Style::Tree), &game).ends_with(b"\n0-0\n\n"));
    }
}

#[test]
fn a_trail_byte_is_not_escaped() {
    let tag = b"[Black \"\x94\\\"]\n";
    let output = format_checked(Formatter::new(), &parse_first([&tag[..], b"\n1. e4 *"].concat()));
    assert!(output.windows(tag.len()).any(|window| window == tag), "{}", output.escape_ascii());
}

#[test]
fn display_agrees_with_the_decoded_values() {
    let sources: [&[u8]; 3] = [
        b"[White \"T\xe5vik \"J\"\"] 1. e4 {R\xe9ti} *",
        b"[White \"\xdf\xed\"] 1. e4 {\xf5\xee\xf0\xee\xf8\xe8\xe9 \xf5\xee\xe4} *",
        b"[White \"\x94\\\"] 1. e4 {\x82\xb1\x82\xea\x82\xcd\x82\xa2\x82\xa2\x8e\xe8\x82\xc5\x82\xb7} *",
    ];
    for game in sources.map(parse_first) {
        let reparsed: Game = game.to_string().parse().unwrap();
        assert_eq!(reparsed.tag("White"), game.tag("White"));
        assert_eq!(flatten_variation(reparsed.main_line()), flatten_variation(game.main_line()));
    }
}

#[test]
fn crlf_ends_every_line() {
    let game = parse_first("; header\n[A \"b\"] 1. e4 {a\nb\r\nc\rd} ;e\ne5 *");
    let output = format_checked(Formatter::new().line_ending(LineEnding::CrLf), &game);
    assert_eq!(String::from_utf8(output).unwrap(), game.to_string().replace('\n', "\r\n"));
}

#[test]
fn tree_style_indents_variations_and_keeps_symbols() {
    let text = "{Start} 1. e4!? $14 e5 ({Or} 1... c5 2. Nf3 (2. c3?! ;a\n d5) --!) {b\nc} (1... e6) 2. Nf3 *";
    let expected = "\
{Start}
1. e4!? $14
1... e5
  ( {Or}
    1... c5
    2. Nf3
      ( 2. c3?! ;a
        2... d5
      )
    2... --!
  )
{b
c}
  ( 1... e6
  )
2. Nf3
*";
    assert_eq!(format_movetext(Formatter::new().style(Style::Tree), text), expected);
}

#[test]
fn stripping_removes_and_counts_only_the_given_kinds() {
    use Annotation::{Clock, Comment, Glyph, Variation};
    let text = "1. e4! {a [%clk 0:01:00] [%eval 0.2]} ({b}) (1. d4? {[%emt 0:00:02]} (1. c4)) e5 ;[%clk 0:00:59] c\n%d\n*";
    for (kinds, expected_counts, expected) in [
        (&[Comment][..], [4, 0, 0, 0], "1. e4 $1 (1. d4 $2 (1. c4)) 1... e5\n%d\n*"),
        (
            &[Clock],
            [0, 0, 0, 3],
            "1. e4 $1 {a [%eval 0.2]} ({b}) (1. d4 $2 (1. c4)) 1... e5 ;c\n%d\n*",
        ),
        (
            &[Variation, Glyph],
            [0, 3, 2, 0],
            "1. e4 {a [%clk 0:01:00] [%eval 0.2]} 1... e5 ;[%clk 0:00:59] c\n%d\n*",
        ),
        (&[Comment, Variation, Glyph, Clock], [4, 3, 2, 3], "1. e4 e5\n%d\n*"),
    ] {
        let formatter = kinds.iter().copied().fold(Formatter::new(), Formatter::strip);
        assert_eq!(format_movetext(formatter, text), expected);
        let counts = formatter.append_game(&parse_first(text), &mut Vec::new());
        assert_eq!(
            [counts.comments, counts.variations, counts.glyphs, counts.clocks],
            expected_counts
        );
    }
}

#[test]
fn a_game_with_errors_is_not_stripped() {
    let (text, mut output) = ("1. e4 {a} Ke3 *", Vec::new());
    let counts =
        Formatter::new().strip(Annotation::Comment).append_game(&parse_first(text), &mut output);
    assert_eq!((counts.comments, output), (0, format!("{text}\n\n").into_bytes()));
}

#[test]
fn any_difference_in_content_is_no_round_trip() {
    let text = r#"[A "b"] 1. e4 $1 {c} (1. d4) 1-0"#;
    for (old, new) in
        [("\"b", "\"x"), ("e4", "e3"), ("$1", ""), ("{c", "{x"), ("d4", "d3"), ("1-0", "*")]
    {
        let changed = parse_first(text.replace(old, new));
        assert!(!Formatter::new().is_round_trip(&parse_first(text), &changed), "{old}");
    }
}
