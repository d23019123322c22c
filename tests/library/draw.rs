//! Text and SVG diagrams.

use fastrand::Rng;
use stamma::draw::{Arrow, BoardView, Circle, ShapeColor};
#[cfg(feature = "pgn")]
use stamma::pgn::Game;
use stamma::{Board, Color, Position, Square};

use crate::random;

/// Returns the line of `image` whose `<title>` is `title`.
fn find_element<'a>(image: &'a str, title: &str) -> &'a str {
    let title = format!("<title>{title}</title>");
    image.lines().find(|line| line.contains(&title)).unwrap_or_else(|| panic!("no {title}"))
}

#[test]
fn text_diagram_parses_to_same_board() {
    let mut rng = Rng::with_seed(22);
    for (position, mv) in random::generate_game(Position::START, 150, &mut rng) {
        let view = BoardView::from(position)
            .orientation(Color::ALL[rng.usize(..2)])
            .turn(rng.bool().then_some(position.turn()))
            .marks([mv.from(), mv.to()]);
        for diagram in [view.to_text(), view.to_figurines()] {
            assert_eq!(diagram.parse::<Board>().unwrap(), *position.board(), "{diagram}");
        }
    }
}

#[cfg(feature = "pgn")]
#[test]
fn black_orientation_rotates_text() {
    let game: Game = "[Orientation \"black\"] 1. e4 {[%cal Gc7c5] [%csl Rf7]} *".parse().unwrap();
    let expected = "\
1  R  N  B  K  Q  B  N  R
2  P  P  P (.) P  P  P  P
3  .  .  .  .  .  .  .  .
4  .  .  . (P) .  .  .  .
5  .  .  .  .  . (.) .  .
6  .  .  .  .  .  .  .  .
7  p  p (p) p  p (p) p  p
8  r  n  b  k  q  b  n  r
   h  g  f  e  d  c  b  a
Black to move";
    assert_eq!(game.view_after(&game.plies().next().unwrap()).to_text(), expected);
}

#[test]
fn svg_coordinates_follow_orientation() {
    let view = BoardView::from(Position::START)
        .arrows([Arrow { from: Square::A1, to: Square::A4, color: ShapeColor::Blue }])
        .circles([Circle { square: Square::B1, color: ShapeColor::Red }]);
    let images = Color::ALL.map(|color| view.clone().orientation(color).to_svg());
    for (title, expected) in [
        ("white rook on a1", ["translate(20 300)", "translate(300 20)"]),
        ("blue arrow from a1 to a4", ["(40 320) rotate(-90.00)", "(320 40) rotate(90.00)"]),
        ("red circle on b1", [r#"cx="80" cy="320""#, r#"cx="280" cy="40""#]),
        ("White to move", [r#"cy="320""#, r#"cy="40""#]),
    ] {
        for (image, expected) in images.iter().zip(expected) {
            assert!(find_element(image, title).contains(expected), "{title}: {expected}");
        }
    }
}

#[test]
fn zero_length_arrow_is_circle() {
    let (view, square, color) = (BoardView::new(Board::EMPTY), Square::E4, ShapeColor::Green);
    assert_eq!(
        view.clone().arrows([Arrow { from: square, to: square, color }]),
        view.circles([Circle { square, color }])
    );
}

#[cfg(feature = "pgn")]
#[test]
fn start_view_has_leading_shapes_only() {
    let game: Game = "{[%csl Ye4]} 1. e4 {[%csl Be5]} *".parse().unwrap();
    let circle = Circle { square: Square::E4, color: ShapeColor::Yellow };
    assert_eq!(game.view_start(), Some(BoardView::from(Position::START).circles([circle])));
}
