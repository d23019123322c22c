//! Commands in comments: clocks, evaluations, arrows and circles.

use std::time::Duration;

use stamma::draw::{Arrow, Circle, ShapeColor};
use stamma::pgn::{Comment, Eval, Game, Games};
use stamma::{Detail, Options, Square};

#[test]
fn evaluations_parse_in_every_known_form() {
    use Eval::{Centipawns, Mate};
    for (operand, expected) in [
        ("0.17", Some(Centipawns(17))),
        ("17,29", Some(Centipawns(17))),
        ("-250,18", Some(Centipawns(-250))),
        ("0.17,29", Some(Centipawns(17))),
        ("+1,5", Some(Centipawns(150))),
        ("-0,35", Some(Centipawns(-35))),
        ("+0.17,29", Some(Centipawns(17))),
        ("2", Some(Centipawns(200))),
        ("+2.", Some(Centipawns(200))),
        (".5", Some(Centipawns(50))),
        ("-.055", Some(Centipawns(-6))),
        ("0.16/16", Some(Centipawns(16))),
        ("1/16", Some(Centipawns(100))),
        ("-0.\r\n35", Some(Centipawns(-35))),
        ("#-3,40", Some(Mate(-3))),
        ("#+3", Some(Mate(3))),
        ("-M5/60", Some(Mate(-5))),
        ("-#2", Some(Mate(-2))),
        ("99999999999999999999999", Some(Centipawns(i32::MAX))),
        ("", None),
        (".", None),
        ("1 2", None),
        ("17,", None),
        ("1e3", None),
    ] {
        assert_eq!(Comment::new(&format!("[%eval {operand}]")).eval(), expected, "{operand:?}");
    }
}

#[test]
fn a_clock_parses_with_a_line_break_at_any_offset_of_its_operand() {
    let operand = " 1:30:05.25";
    for (offset, line_break) in (0..=operand.len()).flat_map(|i| [(i, "\n"), (i, " \r\n  ")]) {
        let comment = format!("[%clk{}{line_break}{}]", &operand[..offset], &operand[offset..]);
        let expected = Duration::from_millis(5_405_250);
        assert_eq!(Comment::new(&comment).clock(), Some(expected), "{comment:?}");
    }
}

#[test]
fn an_invalid_command_does_not_hide_a_valid_one() {
    let comment = Comment::new("[%clkc 0:00:01] [%clk -] [%clk [%clk 2:05] [%emt 1.337]");
    assert_eq!(comment.clock(), Some(Duration::from_secs(125)));
    assert_eq!(comment.elapsed_time(), Some(Duration::from_millis(1337)));
    assert_eq!(Comment::new("[%clk 99999999999999999999:00:00]").clock(), None);
}

#[test]
fn shapes_are_collected_from_all_comments_of_a_move() {
    let text = "{[%csl Ba1]} 1. e4 {[%cal Ge2e4, Xa1a2,Rd1\nh5][%cal ]} {[%csl Yd5] [%cal Gc3c3]}";
    let game: Game = text.parse().unwrap();
    let ply = game.plies().next().unwrap();
    let arrow = |from, to, color| Arrow { from, to, color };
    let circle = |square, color| Circle { square, color };
    assert_eq!(
        ply.arrows(),
        [
            arrow(Square::E2, Square::E4, ShapeColor::Green),
            arrow(Square::D1, Square::H5, ShapeColor::Red)
        ]
    );
    assert_eq!(
        ply.circles(),
        [circle(Square::D5, ShapeColor::Yellow), circle(Square::C3, ShapeColor::Green)]
    );
    assert_eq!(game.main_line().circles(), [circle(Square::A1, ShapeColor::Blue)]);
}

#[test]
fn comment_text_excludes_only_commands() {
    for (comment, expected) in [
        (" [%eval 0.1] [%clk 0:03:00] ", ""),
        ("a[%x]b", "a b"),
        ("Réti\nagain [%tqu \"En\",\"a ] b\"] [sic] 50%", "Réti\nagain [sic] 50%"),
        ("[% x] [%clk 0:01", "[% x] [%clk 0:01"),
    ] {
        assert_eq!(Comment::new(comment).text(), expected);
    }
    let game: Game = "1. e4 {Best} {[%clk 0:01:00]} {by test.}".parse().unwrap();
    assert_eq!(game.plies().next().unwrap().comment_text(), "Best by test.");
}

#[test]
fn ply_spans_are_offsets_into_the_input() {
    let text = "1. d4 *\n\n[Round \"2\"] 1. e4 (1. ♘f3) e7-e5! *";
    let game = Games::new(text, Options::new()).nth(1).unwrap();
    let variation = game.plies().next().unwrap().variations().next().unwrap();
    let plies = game.plies().chain(variation.plies());
    let tokens: Vec<_> = plies.map(|ply| &text[ply.span().unwrap().range()]).collect();
    assert_eq!(tokens, ["e4", "e7-e5", "♘f3"]);

    let game = Games::new(text, Options::new().detail(Detail::MainLine)).next().unwrap();
    assert_eq!(game.plies().next().unwrap().span().map(|span| &text[span.range()]), Some("d4"));
}
