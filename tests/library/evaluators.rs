//! The five evaluators: the examples, and agreement with brute force.

use fastrand::Rng;
use stamma::rotation::{self, Direction, Turn};
use stamma::{Board, Square, boxes, fen, robot, san};

fn join_lines(items: impl IntoIterator<Item: ToString>) -> String {
    items.into_iter().map(|item| item.to_string() + "\n").collect()
}

fn generate_letters(alphabet: &str, length: usize, rng: &mut Rng) -> String {
    (0..length).map(|_| char::from(*rng.choice(alphabet.as_bytes()).unwrap())).collect()
}

#[test]
fn examples_produce_expected_output() {
    for [command, input, output] in crate::cases::examples() {
        let actual = match &command[..] {
            "fen" => join_lines(
                fen::parse_boards(&input).into_result().unwrap().iter().map(fen::Diagram::board),
            ),
            "pieces" => join_lines(san::pieces_moved(&input).unwrap()),
            "rotate" => join_lines([rotation::rotate(&input).unwrap()]),
            "repaint" => join_lines(
                boxes::parse(&input)
                    .into_result()
                    .unwrap()
                    .iter()
                    .map(|row| row.value.min_repaints()),
            ),
            _ => join_lines(
                robot::parse(&input)
                    .into_result()
                    .unwrap()
                    .iter()
                    .map(|script| script.value.max_distance()),
            ),
        };
        assert_eq!(actual, output, "{command} on {input}");
    }
}

#[test]
fn diagram_round_trips_through_fen() {
    let mut rng = Rng::with_seed(12);
    for _ in 0..500 {
        let rows = [(); 8].map(|()| generate_letters("pnbrqkPNBRQK............", 8, &mut rng));
        let board: Board = fen::notation(&rows).unwrap().parse().unwrap();
        for square in Square::ALL {
            let cell = rows[7 - square.rank() as usize].as_bytes()[square.file() as usize];
            assert_eq!(board.piece_at(square).map_or('.', stamma::Piece::letter), char::from(cell));
        }
        assert_eq!(stamma::draw::figurines(&board, &[Square::E4]).parse::<Board>().unwrap(), board);
    }
}

#[test]
fn rotation_keeps_written_direction_and_count() {
    let source = "4 A 5 c-9223372036854775808 C +99999999999999999999";
    let parsed = rotation::parse(source).value.unwrap();
    let actual: Vec<_> = (parsed.written_commands().iter())
        .map(|command| {
            let (value, text) = (command.value, &source[command.span.range()]);
            (text, value.direction(), value.count(), value.turn().quarters())
        })
        .collect();
    let expected = [
        ("A 5", Direction::Anticlockwise, Some(5), 3),
        ("c-9223372036854775808", Direction::Clockwise, Some(i64::MIN), 0),
        ("C +99999999999999999999", Direction::Clockwise, None, 3),
    ];
    assert_eq!(actual, expected);
    assert_eq!(stamma::rotation!(4, A 5).written_commands(), &parsed.written_commands()[..1]);
    assert_eq!(stamma::rotation!(4, A 5), stamma::rotation!(4, C 3));
}

#[test]
fn rotations_compose_modulo_four() {
    let mut rng = Rng::with_seed(13);
    let grid = |text: String| rotation::rotate(text).unwrap().to_string();
    for _ in 0..200 {
        let (size, a, b) = (rng.u8(2..=26), rng.i64(-50..50), rng.i64(-50..50));
        assert_eq!(grid(format!("{size}\nC {a}\nA {b}")), grid(format!("{size} c{}", a - b)));
        assert_eq!(grid(format!("{size} A {a} C 4")), grid(format!("{size} A {a}")));
        assert_ne!(grid(format!("{size} A {a} C 1")), grid(format!("{size} A {a}")));
        let (first, second) = (Turn::clockwise(a), Turn::anticlockwise(b));
        assert_eq!(
            Board::START.rotate(first).rotate(second),
            Board::START.rotate(first.then(second))
        );
    }
    assert_eq!(grid(format!("2 C {}", "1".repeat(500))), grid("2 A 1".into()));
}

#[test]
fn min_repaints_matches_brute_force() {
    let mut rng = Rng::with_seed(14);
    for length in (1..300).chain([5000, 70_000].into_iter().flat_map(|length| [length; 2])) {
        let row =
            generate_letters(rng.choice(["RY", "RRB", "ryy ", "RYY"]).unwrap(), length, &mut rng)
                + "R";
        let reds: Vec<bool> =
            row.chars().filter(|&c| c != ' ').map(|c| c.eq_ignore_ascii_case(&'r')).collect();
        let mut reds_before = vec![0];
        reds_before.extend(
            reds.iter().scan(0, |count, &red| {
                Some(*count + usize::from(red)).inspect(|sum| *count = *sum)
            }),
        );
        let cost = |border: usize| {
            border - reds_before[border] + reds_before[reds.len()] - reds_before[border]
        };
        assert_eq!(Some(boxes::min_repaints(&row).unwrap()), (0..=reds.len()).map(cost).min());
    }
}

#[test]
fn max_distance_matches_brute_force() {
    fn search_max_distance(steps: &[u8], (x, y): (i32, i32)) -> i32 {
        let Some((step, rest)) = steps.split_first() else { return x.abs() + y.abs() };
        let directions =
            [(b'E', (x + 1, y)), (b'W', (x - 1, y)), (b'N', (x, y + 1)), (b'S', (x, y - 1))];
        directions
            .into_iter()
            .filter(|direction| [direction.0, b'?'].contains(step))
            .map(|direction| search_max_distance(rest, direction.1))
            .max()
            .unwrap()
    }
    let mut rng = Rng::with_seed(15);
    for length in 0..400 {
        let script = generate_letters("EWNS?", length % 14, &mut rng);
        assert_eq!(
            robot::max_distance(&script).unwrap() as i32,
            search_max_distance(script.as_bytes(), (0, 0))
        );
    }
    assert_eq!(robot::max_distance("Ees?".repeat(50_000)).unwrap(), 200_000);
}

#[test]
fn one_run_reports_every_error() {
    let format_locations = |diagnostics: Vec<stamma::diagnostic::Diagnostic>| {
        join_lines(diagnostics.iter().map(|diagnostic| diagnostic.location()))
    };
    assert_eq!(format_locations(robot::parse("EXN\nW1").diagnostics), "1:2\n2:2\n");
    assert_eq!(format_locations(boxes::parse("RGR\n3\nRY\nRYB").diagnostics), "1:2\n2:1\n4:3\n");
    assert_eq!(format_locations(boxes::parse("0\n0\nRYR\n0").diagnostics), "2:1\n");
    assert_eq!(
        format_locations(
            fen::parse_boards(["k.......\n".repeat(7), "K.......\n".repeat(8)].join("\n"))
                .diagnostics
        ),
        "1:1\n"
    );
    assert_eq!(
        format_locations(rotation::parse("1\nX 2\nC 1.5\nA").diagnostics),
        "1:1\n2:1\n3:3\n4:1\n"
    );
    assert_eq!(format_locations(fen::parse_boards("7/8/8/8/8/8/8/x7").diagnostics), "1:1\n1:15\n");
}

#[test]
fn homoglyph_has_label_and_fix() {
    for (diagnostics, latin) in [
        (robot::parse("ЕN").diagnostics, "E"),
        (boxes::parse("RВ").diagnostics, "B"),
        (rotation::parse("4 С 1").diagnostics, "C"),
        (fen::parse_boards("8/8/8/8/8/8/8/К7").diagnostics, "K"),
    ] {
        assert!(diagnostics[0].labels()[0].text.contains("Cyrillic"));
        assert_eq!(diagnostics[0].fixes()[0].replacement, latin);
    }
}
