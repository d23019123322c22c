//! `filter` with tests of moves and positions: early stopping, limits, marks and variations.

use fastrand::Rng;
use stamma::pgn::Game;
use stamma::query::Query;
use stamma::{Board, Language, Notation, Position, Role, query::Material};

use crate::command::run;

fn filter(flags: &str, query: &str, text: &str) -> String {
    let output = run(format!("filter {flags}").trim_end(), &[&query], text);
    assert_eq!(output.code, 0, "{query}\n{}", output.stderr);
    output.stdout.trim_end().into()
}

/// Returns the text of a random game, and each of its boards.
fn generate_game(rng: &mut Rng, index: usize) -> (String, Vec<Board>) {
    let (mut position, mut moves) = (Position::START, Vec::new());
    let mut boards = vec![*position.board()];
    for _ in 0..rng.usize(1..300) {
        let Some(mv) = rng.choice(position.legal_moves().iter().copied()) else { break };
        position.play(mv).unwrap();
        moves.push(mv);
        boards.push(*position.board());
    }
    let line = Position::START.format_line(&moves, Notation::San, Language::English).unwrap();
    let result = position.outcome().unwrap_or_default();
    (format!("[Round \"{index}\"]\n\n{line} {result}"), boards)
}

/// The expected games come from a plain scan of every board, which has no early stop.
#[test]
fn stopping_early_never_changes_an_answer() {
    let mut rng = Rng::with_seed(21);
    let games = Vec::from_iter((0..30).map(|index| generate_game(&mut rng, index)));
    let text = Vec::from_iter(games.iter().map(|(text, _)| &text[..])).join("\n\n");
    let list_pawns = |board: &Board| {
        Vec::from_iter(
            board.by_role(Role::Pawn).into_iter().map(|square| (square, board.piece_at(square))),
        )
    };
    for case_index in 0..60 {
        let boards = &rng.choice(&games).unwrap().1;
        let target = boards[rng.usize(..boards.len()) >> rng.usize(..4)];
        let material = Material::from_board(&target);
        let (query, passes): (_, &dyn Fn(&Board) -> bool) = match case_index % 3 {
            0 => (format!("position \"{target}\""), &|board| *board == target),
            1 => (format!("pawns \"{target}\""), &|board| list_pawns(board) == list_pawns(&target)),
            _ => (format!("material {material}"), &|board| Material::from_board(board) == material),
        };
        let is_negated = rng.bool();
        let query = match (is_negated, rng.bool()) {
            (true, _) => format!("not {query}"),
            (_, true) => format!("same_position({query})"),
            _ => query,
        };
        let expected = games.iter().filter(|(_, boards)| boards.iter().any(passes) != is_negated);
        let expected = Vec::from_iter(expected.map(|(text, _)| &text[..])).join("\n\n");
        assert_eq!(filter("", &query, &text), expected, "{query}");
    }
}

#[test]
fn each_test_finds_its_game() {
    let shuffle = "1. Nf3 Nf6 2. Ng1 Ng8 3. Nf3 Nf6 4. Ng1";
    for (query, matching, other) in [
        ("move \"Bh7 Kh7\"", "[FEN \"6k1/7p/8/8/8/3B4/8/4K3 w - -\"] 1. Bxh7+ Kxh7", "1. e4"),
        ("flip(move \"e4 e5\")", "1. Nf3 e5 2. e4", "1. e3 e5"),
        ("black move \"N?6\"", "1. e4 Nc6", "1. Nf3 e6"),
        ("move \"Nxe5\"", "1. Nf3 e5 2. Nxe5", "1. Nf3 e6 2. Ne5"),
        ("en_passant", "1. e4 a6 2. e5 d5 3. exd6", "1. e4 d5 2. exd5"),
        (
            "underpromotion",
            "[FEN \"4k3/P7/8/8/8/8/7P/4K3 w - -\"] 1. a8=N",
            "[FEN \"4k3/P7/8/8/8/8/8/4K3 w - -\"] 1. a8=Q+",
        ),
        ("repetition", &format!("{shuffle} Ng8"), shuffle),
        ("fifty_moves", "[FEN \"4k3/8/8/8/8/8/8/R3K3 w - - 99 1\"] 1. Ra2", "1. Nf3"),
        ("insufficient_material", "[FEN \"4k3/8/8/8/8/8/4r3/4K3 w - -\"] 1. Kxe2", "1. e4"),
        (
            "opposite_bishops",
            "[FEN \"2b1k3/8/8/8/8/8/8/2B1K3 w - -\"]",
            "[FEN \"4kb2/8/8/8/8/8/8/2B1K3 w - -\"]",
        ),
        ("material KRP*vK", "[FEN \"4k3/8/8/8/8/8/8/R3K3 w - -\"]", "1. e4"),
        (
            "same_position(move \"e5\" and pawns \"8/pppp1ppp/8/4p3/4P3/8/PPPP1PPP/8\")",
            "1. e4 e5",
            "1. e3 e5 2. e4",
        ),
    ] {
        let [matching, other] = [matching, other].map(|text| format!("[Round \"1\"] {text} *"));
        assert_eq!(filter("", query, &format!("{other}\n\n{matching}\n")), matching, "{query}");
        let query: Query = query.parse().unwrap();
        let matches = |text: &str| query.matches(&text.parse::<Game>().unwrap());
        assert!(matches(&matching) && !matches(&other), "{query:?}");
    }
}

#[test]
fn mark_follows_the_move_and_its_glyph() {
    let text = "1. c4 *\n\n[Round \"2\"] 1. e4 e5!? (1... c5 2. Nf3) 2. Nf3 *";
    let expected = "[Round \"2\"] 1. e4 e5!? {match} (1... c5 2. Nf3) 2. Nf3 *";
    assert_eq!(filter("--mark", "move \"e5 Nf3\"", text), expected);
    assert_eq!(filter("", "move \"e4 c5\"", text), "");
    let marked = filter("--mark", "en_passant", "1. e4 a6 2. e5 d5 3. exd6 e.p. ! $14 cxd6 *");
    assert!(marked.contains("exd6 e.p. ! $14 {match} cxd6"), "{marked}");
    let expected = "[Round \"2\"] 1. e4 e5!? (1... c5 {match} 2. Nf3) 2. Nf3 *";
    assert_eq!(filter("--mark --variations", "move \"c5\"", text), expected);
}

#[test]
fn limit_ends_the_output_and_the_reports() {
    let text = "1. e4 *\n\n1. d4 *\n\n1. e4 e5 *\n\n1. Ke2 *\n\n1. e4 c5 *";
    assert_eq!(filter("--limit 2", "move \"e4\"", text), "1. e4 *\n\n1. e4 e5 *");
    assert_eq!(filter("--limit 1 --count", "move \"e4\"", text), "1");
}

#[test]
fn lines_of_epd_are_selected() {
    let lines = ["4k3/8/8/8/8/8/8/R3K3 w - - id \"a\";", "4k3/8/8/8/8/8/8/3QK3 w - - id \"b\";"];
    let text = lines.join("\n");
    assert_eq!(filter("--from epd", "material KRvK", &text), lines[0]);
    assert_eq!(filter("--from epd", "id = \"b\"", &text), lines[1]);
    assert_eq!(filter("--from epd", "has id", &text), text);
}

#[test]
fn unknown_word_gets_the_list_of_tests() {
    let output = run("filter", &[&"zugzwang"], "1. e4 *");
    assert!(output.code == 2 && output.stderr.contains("opposite_bishops"), "{}", output.stderr);
}

#[test]
fn damage_outside_the_moves_is_reported_despite_an_early_answer() {
    for text in [
        "[Round \"1\"]\n[White \"Orlen]\n\n1. d4 d5 *",
        "[Round \"1\"]\n\n1. d4 d5 {open\n\n[Round \"2\"]\n\n1. c4 *",
        "[Round \"1\"]\n\n1. d4 d5 1-0 e4 e5",
        "[Round \"1\"]\r\r1. d4 d5 2. Nf3\r\r1. e4 e5 *",
        "[Round \"1\"]\n\n1. d4 d5 2. Nf3\n\n 1. e4 e5 *",
        "[Round \"1\"]\n\n1 d4 d5 2 Nf3\n\n1 e4 e5 *",
        "[Round \"1\"]\n\n1. d4 d5 2. Nf3\n\n1. e4 e5 *",
    ] {
        assert_eq!(run("check", &[], text).code, 1, "{text}");
        assert_eq!(run("filter", &[&"moves \"e4\""], text).code, 1, "{text}");
    }
}

#[test]
fn mark_adds_one_comment_and_changes_nothing_else() {
    let mut rng = Rng::with_seed(22);
    let games = Vec::from_iter((0..30).map(|index| generate_game(&mut rng, index).0));
    let text = games.join("\n\n");
    for query in ["move \"N??\"", "black move \"Qx??\"", "flip(move \"K?2\")"] {
        let (expected, marked) = (filter("", query, &text), filter("--mark", query, &text));
        assert!(!expected.is_empty(), "{query}");
        assert_eq!(marked.replace(" {match}", ""), expected, "{query}");
        assert_eq!(marked.matches("{match}").count(), expected.matches("[Round").count());
    }
}
