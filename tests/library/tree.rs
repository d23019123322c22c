//! Editing games with `GameTree`.

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;
use stamma::diagnostic::Limit;
use stamma::pgn::{BuildError, Builder, Eval, Formatter, Game, GameTree, Games, NodeId, Style};
use stamma::{Color, Detail, Options, Outcome, Position};

fn parse_tree(text: &str) -> GameTree {
    GameTree::try_from(&Games::new(text, Options::new()).next().unwrap()).unwrap()
}

fn format_movetext(tree: &GameTree) -> String {
    tree.to_string().split_once("]\n\n").unwrap().1.trim_end().into()
}

/// Adds the space-separated `moves` from the root, and returns the last node.
fn add_line(tree: &mut GameTree, moves: &str) -> NodeId {
    moves.split_whitespace().fold(tree.root(), |node, san| {
        tree.add_move(node, tree.position(node).parse_move(san).unwrap()).unwrap()
    })
}

/// Games whose layout a tree of moves does not determine.
const IRREGULAR_GAMES: [&str; 11] = [
    "*",
    "Spring Cup\r\n----------\r\n\r\n; header\n[Round\n\"1\"]\n\n1. e4 *\n\nEnd of file\n",
    "[Result \"0-0\"] 1. e4 e5 0-0",
    "; header\n%escape\n[A \"C:\\dir\"] [B \"a \"b\"\"] [A \"2\"] {a} $3 {b} 1. e4 1-0",
    "1. e4 {a} $1 (1. d4) {b} $2 (1. c4) {c} e5 *",
    "1. e4 (1. d4 (1. c4 (1. b3) c5) (1. g3) d5) (1. f4) e5 *",
    "1. e4 (1. e4 c5) (1. e4) e5 *",
    "1. e4 ({a} $1) (1. d4) ($2 {b} 1. c4 ({c})) *",
    "1. e4 { a\r\nb } {} ;c\n%d\ne5 (=) (1... c5 1-0) 2. -- *",
    "[FEN \"4k3/8/8/8/8/8/8/4K2R b K - 0 7\"] Ke7 (Kd7 O-O) *",
    "[Result \"+/-\"] 1. e4 1-0",
];

#[test]
fn an_unedited_tree_displays_as_its_game() {
    let latin_1 = [&b"[White \"T\xe5vik\"] "[..], &b"{R\xe9ti \xe0} ".repeat(30), b"*"].concat();
    for text in IRREGULAR_GAMES.map(str::as_bytes).into_iter().chain([&latin_1[..]]) {
        let game = Games::new(text, Options::new()).next().unwrap();
        let tree = GameTree::try_from(&game).unwrap();
        assert_eq!(tree.to_string(), game.to_string());
        assert_eq!(tree.to_game().to_string(), game.to_string());
    }
}

#[test]
fn a_game_that_a_tree_cannot_hold_is_rejected() {
    for (text, detail, expected) in [
        ("1. e4 (1. e5) *", Detail::Full, BuildError::GameHasErrors),
        ("1. e4 {a} *", Detail::Checked, BuildError::IncompleteDetail),
        ("1. e4 *", Detail::Tags, BuildError::IncompleteDetail),
        ("[FEN \"8/8/8/3N4/8/8/8/8 w - - 0 1\"] *", Detail::Full, BuildError::NoStartPosition),
    ] {
        let game = Games::new(text, Options::new().detail(detail)).next().unwrap();
        assert_eq!(GameTree::try_from(&game).err(), Some(expected), "{text}");
    }
}

#[test]
fn nodes_are_navigated_by_parent_and_child() {
    let mut tree = parse_tree("1. e4 e5 ({Or} 1... c5! {sharp} 2. Nf3) 2. d4 *");
    let c5 = add_line(&mut tree, "e4 c5");
    let to_sans = |nodes: Vec<NodeId>| -> Vec<String> {
        nodes.into_iter().map(|node| tree.san(node).unwrap().to_string()).collect()
    };
    let e4 = tree.parent(c5).unwrap();
    assert_eq!(to_sans(tree.children(e4).collect()), ["e5", "c5"]);
    assert_eq!(to_sans(tree.main_line().collect()), ["e4", "e5", "d4"]);
    assert_eq!(to_sans(tree.subtree(e4).collect()), ["e4", "e5", "d4", "c5", "Nf3"]);
    assert_eq!(tree.moves_to(c5), [e4, c5].map(|node| tree.played(node).unwrap()));
    assert!(tree.starting_comments(c5).eq(["Or"]) && tree.comments(c5).eq(["sharp"]));
    assert!(tree.glyphs(c5).eq([1]));
    assert_eq!((tree.parent(tree.root()), tree.move_count()), (None, 5));
}

#[test]
fn variations_are_promoted_demoted_and_removed() {
    let mut tree = parse_tree("1. e4 (1. d4 d5 ($142 {Or} 1... Nf6)) (1. c4) e5 *");
    let original = tree.to_string();
    let [e4, d4, d5, nf6] = ["e4", "d4", "d4 d5", "d4 Nf6"].map(|line| add_line(&mut tree, line));
    tree.promote_to_main_line(nf6).unwrap();
    assert_eq!(format_movetext(&tree), "1. d4 (1. e4 e5) (1. c4) {Or} 1... Nf6 $142 (1... d5) *");
    tree.demote(nf6).unwrap();
    tree.promote(e4).unwrap();
    assert_eq!(tree.to_string(), original);
    tree.remove(e4).unwrap();
    tree.remove(d5).unwrap();
    tree.demote(d4).unwrap();
    assert_eq!(format_movetext(&tree), "1. c4 (1. d4 {Or} 1... Nf6 $142) *");
}

#[test]
fn annotations_are_set_added_and_removed() {
    let mut tree = parse_tree("1. e4 {a} (1. d4) {b} *");
    let [e4, d4] = ["e4", "d4"].map(|line| add_line(&mut tree, line));
    tree.add_glyph(e4, 1).unwrap();
    tree.add_glyph(e4, 1).unwrap();
    tree.add_comment(e4, "c").unwrap();
    tree.set_starting_comment(d4, "d").unwrap();
    assert_eq!(format_movetext(&tree), "1. e4 $1 {a} ({d} 1. d4) {b} {c} *");
    tree.set_comment(e4, "} 1-0").unwrap();
    tree.set_glyphs(e4, &[5, 14]).unwrap();
    tree.set_starting_comment(d4, "").unwrap();
    tree.set_comment(tree.root(), "e").unwrap();
    assert_eq!(format_movetext(&tree), "{e} 1. e4 $5 $14 ;} 1-0\n(1. d4) *");
}

#[test]
fn tags_match_in_any_case_and_agree_with_the_outcome() {
    let mut tree = parse_tree(r#"[round "1"] [Round "2"] [ECO "B00"] [Result "0-1"] 0-1"#);
    tree.set_tag("ROUND", "3 \"a\" \\").unwrap();
    tree.set_tag("Result", "1-0").unwrap();
    assert_eq!(tree.remove_tag("eco"), Ok(Some("B00".into())));
    assert_eq!(tree.remove_tag("eco"), Ok(None));
    assert_eq!(tree.set_tag("Result", "won"), Err(BuildError::ResultValue));
    assert_eq!(tree.set_tag("fen", ""), Err(BuildError::ReservedTag));
    assert_eq!(tree.remove_tag("Variant"), Err(BuildError::ReservedTag));
    let game: Game = tree.to_string().parse().unwrap();
    assert_eq!(game.tag("Round").as_deref(), tree.tag("round"));
    assert_eq!((game.outcome(), game.tags().count()), (Outcome::Win(Color::White), 7));
}

#[test]
fn a_stale_or_foreign_id_never_identifies_another_node() {
    let (mut tree, mut other) = (GameTree::default(), GameTree::default());
    let (e5, foreign) = (add_line(&mut tree, "e4 e5"), add_line(&mut other, "d4"));
    let e4 = tree.parent(e5).unwrap();
    let mv = tree.played(e4).unwrap();
    tree.remove(e4).unwrap();
    add_line(&mut tree, "e4 e5");
    for node in [e4, e5, foreign, other.root()] {
        assert!(!tree.contains(node));
        assert_eq!(tree.add_move(node, mv), Err(BuildError::UnknownNode));
        assert_eq!(tree.add_glyph(node, 1), Err(BuildError::UnknownNode));
        assert_eq!(tree.promote(node), Err(BuildError::UnknownNode));
        assert!(std::panic::catch_unwind(|| tree.position(node)).is_err());
    }
    assert_eq!(tree.remove(tree.root()), Err(BuildError::RootNode));
    let e4 = add_line(&mut tree, "e4");
    std::assert_matches!(tree.add_move(e4, mv), Err(BuildError::IllegalMove(_)));
}

#[test]
fn merging_adds_only_what_is_missing() {
    let mut tree = parse_tree("[White \"A\"] 1. e4 { a } e5 *");
    let other = parse_tree("[White \"B\"] {r} 1. d4 (1. e4! {a} {b} c5 (1... e5 2. f4)) 1-0");
    for _ in 0..2 {
        tree.merge(&other).unwrap();
        let expected = "{r} 1. e4 $1 { a } {b} (1. d4) 1... e5 (1... c5) 2. f4 *";
        assert_eq!((format_movetext(&tree).as_str(), tree.tag("White")), (expected, Some("A")));
    }
    let other = GameTree::new("4k3/8/8/8/8/8/8/4K3 w".parse().unwrap());
    assert_eq!(tree.merge(&other), Err(BuildError::DifferentStart));
}

#[test]
fn merging_a_tree_with_itself_changes_nothing() {
    for mut tree in IRREGULAR_GAMES.map(parse_tree) {
        let original = tree.clone();
        tree.merge(&original).unwrap();
        assert_eq!(tree.to_string(), original.to_string());
    }
}

/// Adds to `node` its first two legal moves, and returns the second, which is a variation.
fn add_variation(tree: &mut GameTree, node: NodeId) -> Result<NodeId, BuildError> {
    let moves = tree.position(node).legal_moves();
    tree.add_move(node, moves[0])?;
    tree.add_move(node, moves[1])
}

#[test]
fn no_edit_nests_variations_beyond_the_parser_limit() {
    // The pawns keep the kings apart, so each always has two moves.
    let start: Position = "4k3/8/8/p1p1p1p1/P1P1P1P1/8/8/4K3 w".parse().unwrap();
    let mut tree = GameTree::new(start);
    let too_deep = Some(BuildError::Limit(Limit::Depth(Options::MAX_DEPTH)));
    let mut node = tree.root();
    for _ in 0..Options::MAX_DEPTH {
        node = add_variation(&mut tree, node).unwrap();
    }
    assert_eq!(add_variation(&mut tree, node).err(), too_deep);
    assert!(tree.to_string().parse::<Game>().is_ok());

    // After the promotion there is room for one more level, which the demotion then lacks.
    let [first, second] = tree.children(tree.root()).collect::<Vec<_>>()[..] else { panic!() };
    tree.promote(second).unwrap();
    add_variation(&mut tree, node).unwrap();
    let text = tree.to_string();
    assert_eq!(tree.demote(second).err(), too_deep);
    assert_eq!(tree.promote(first).err(), too_deep);
    assert_eq!(tree.promote_to_main_line(first).err(), too_deep);
    assert_eq!(tree.to_string(), text);

    let mut target = GameTree::new(start);
    target.add_move(target.root(), tree.played(first).unwrap()).unwrap();
    assert_eq!((target.merge(&tree).err(), target.move_count()), (too_deep, 1));
}

#[test]
fn no_edit_exceeds_the_length_limit() {
    let mut tree = GameTree::default();
    let (e4, text) = (add_line(&mut tree, "e4"), "}".repeat(Options::MAX_LENGTH / 2));
    let too_long = Err(BuildError::Limit(Limit::Length(Options::MAX_LENGTH)));
    tree.set_comment(e4, &text).unwrap();
    assert_eq!(tree.set_comment(tree.root(), &text), too_long);
    tree.remove(e4).unwrap();
    assert_eq!(tree.set_comment(tree.root(), &text), Ok(()));
}

#[test]
fn a_long_line_needs_no_recursion() {
    let mut tree = GameTree::default();
    let last = add_line(&mut tree, &"Nf3 Nf6 Ng1 Ng8 ".repeat(5_000));
    assert_eq!(tree.moves_to(last).len(), 20_000);
    let mut merged = GameTree::default();
    merged.merge(&tree).unwrap();
    assert_eq!(merged.to_game().moves().len(), 20_000);
    let first = tree.main_line().next().unwrap();
    tree.remove(first).unwrap();
    assert_eq!(tree.move_count(), 0);
}

#[derive(Clone, Debug)]
enum Edit {
    AddMove(Index),
    Remove,
    Promote,
    PromoteToMainLine,
    Demote,
    SetComment(String),
    AddComment(String),
    AddGlyph(u8),
    SetTag(&'static str, String),
    Merge(&'static str),
}

fn edit_strategy() -> impl Strategy<Value = Edit> {
    let fragments =
        ["a", " ", "\n", "\r", "{", "}", "\"", "\\", ";", "%", "[A \"", "]", "é", "1-0", "(", "”"];
    let text =
        || prop::collection::vec(select(fragments.to_vec()), 0..6).prop_map(|parts| parts.concat());
    prop_oneof![
        8 => any::<Index>().prop_map(Edit::AddMove),
        4 => select(vec![Edit::Remove, Edit::Promote, Edit::PromoteToMainLine, Edit::Demote]),
        2 => text().prop_map(Edit::SetComment),
        1 => text().prop_map(Edit::AddComment),
        1 => any::<u8>().prop_map(Edit::AddGlyph),
        1 => (select(vec!["White", "white", "A", "a"]), text()).prop_map(|(name, value)| Edit::SetTag(name, value)),
        1 => select(IRREGULAR_GAMES.to_vec()).prop_map(Edit::Merge),
    ]
}

fn apply_edit(tree: &mut GameTree, node: NodeId, edit: &Edit) -> Result<(), BuildError> {
    match edit {
        Edit::AddMove(index) => match &tree.position(node).legal_moves()[..] {
            [] => Ok(()),
            moves => tree.add_move(node, *index.get(moves)).map(drop),
        },
        Edit::Remove => tree.remove(node),
        Edit::Promote => tree.promote(node),
        Edit::PromoteToMainLine => tree.promote_to_main_line(node),
        Edit::Demote => tree.demote(node),
        Edit::SetComment(text) => tree.set_comment(node, text),
        Edit::AddComment(text) => tree.add_comment(node, text),
        Edit::AddGlyph(glyph) => tree.add_glyph(node, *glyph),
        Edit::SetTag(name, value) => tree.set_tag(name, value),
        Edit::Merge(text) => tree.merge(&parse_tree(text)),
    }
}

/// Returns each node's moves from the root, comments and glyphs. As in PGN, the starting comments
/// of a first child count as its parent's.
fn describe_nodes(tree: &GameTree) -> Vec<String> {
    let describe = |node| {
        let first_child = tree.children(node).next();
        let inherited = first_child.into_iter().flat_map(|child| tree.starting_comments(child));
        let comments: Vec<_> = tree.comments(node).chain(inherited).collect();
        // A starting glyph has no accessor, and follows the move once its node is a first child.
        let glyphs: Vec<_> = tree.glyphs(node).filter(|&glyph| glyph != 2).collect();
        format!("{:?} {comments:?} {glyphs:?}", tree.moves_to(node))
    };
    tree.subtree(tree.root()).map(describe).collect()
}

fn format_in_tree_style(tree: &GameTree) -> String {
    let mut output = Vec::new();
    Formatter::new().style(Style::Tree).append_tree(tree, &mut output);
    String::from_utf8(output).unwrap()
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 128,
        rng_seed: RngSeed::Fixed(11),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn an_edited_tree_parses_back(
        text in select(IRREGULAR_GAMES.to_vec()),
        edits in prop::collection::vec((any::<Index>(), edit_strategy()), 0..40),
    ) {
        let mut tree = parse_tree(text);
        for (index, edit) in &edits {
            let node = *index.get(&tree.subtree(tree.root()).collect::<Vec<_>>());
            let (text_before, tree_style_before) = (tree.to_string(), format_in_tree_style(&tree));
            if apply_edit(&mut tree, node, edit).is_err() {
                prop_assert_eq!(tree.to_string(), text_before);
            } else if let Edit::AddMove(_) = edit {
                let tree_style = format_in_tree_style(&tree);
                let mut lines = tree_style.lines();
                let is_insertion = tree_style_before.lines().all(|old| lines.any(|new| new == old));
                prop_assert!(is_insertion, "{tree_style_before}{tree_style}");
            }
        }
        for written in [tree.to_string(), format_in_tree_style(&tree)] {
            let games: Vec<Game> = Games::new(&written, Options::new()).collect();
            prop_assert_eq!(games.len(), 1, "{}", written);
            let reparsed = GameTree::try_from(&games[0]).unwrap();
            prop_assert_eq!(reparsed.to_string(), tree.to_string());
            prop_assert_eq!(describe_nodes(&reparsed), describe_nodes(&tree));
            prop_assert_eq!(reparsed.tag("A"), tree.tag("A"));
        }
    }
}

#[test]
fn merging_does_not_repeat_a_rewrapped_comment() {
    let mut tree = parse_tree("1. e4 {Best by test.} *");
    tree.merge(&parse_tree("1. e4 {Best\nby  test.} {Best bytest.} *")).unwrap();
    assert_eq!(format_movetext(&tree), "1. e4 {Best by test.} {Best bytest.} *");
}

#[test]
fn merging_again_after_saving_adds_nothing() {
    let other = parse_tree("1. e4 e5 ($142 {Sharper is} 1... c5) *");
    let mut tree = parse_tree("1. e4 c5 *");
    tree.merge(&other).unwrap();
    let expected = "1. e4 {Sharper is} 1... c5 $142 (1... e5) *";
    assert_eq!(format_movetext(&tree), expected);
    let mut reloaded = parse_tree(&tree.to_string());
    reloaded.merge(&other).unwrap();
    assert_eq!(format_movetext(&reloaded), expected);
}

#[test]
fn promotion_to_the_main_line_checks_only_the_final_depth() {
    let nested_count = Options::MAX_DEPTH - 1;
    let nested = "(2. c4 ".repeat(nested_count) + &")".repeat(nested_count);
    let source = format!("1. e4 (1. d4 d5 (1... f5) 2. Nf3 {nested}) *");
    let edit_tree = move || {
        let mut tree = parse_tree(&source);
        let f5 = add_line(&mut tree, "d4 f5");
        tree.promote_to_main_line(f5).unwrap();
        assert_eq!(tree.main_line().last(), Some(f5));
        tree.merge(&tree.clone()).unwrap();
        assert_eq!(parse_tree(&tree.to_string()).move_count(), nested_count + 5);
    };
    std::thread::Builder::new().stack_size(128 << 10).spawn(edit_tree).unwrap().join().unwrap();
}

#[test]
fn undo_restores_state_before_last_move() {
    let format_state = |builder: &Builder| {
        let tree = builder.clone().into_tree();
        (tree.to_string(), tree.move_count(), builder.position())
    };
    let mut rng = fastrand::Rng::with_seed(20);
    for _ in 0..40 {
        let mut builder = Builder::new(Position::START);
        // For each open line, its moves with the state before each.
        let mut lines = vec![Vec::new()];
        for step in 0..60 {
            match rng.u8(..9) {
                0..3 => {
                    let Some(mv) = rng.choice(builder.position().legal_moves()) else { continue };
                    lines.last_mut().unwrap().push((mv, format_state(&builder)));
                    builder.play(mv).unwrap();
                }
                3 => _ = builder.comment(&format!("step {step}")).glyph(step),
                4 | 5 => lines.extend(builder.start_variation().ok().map(|_| Vec::new())),
                6 => _ = builder.end_variation().map(|_| lines.pop()),
                _ => {
                    let (mv, state) = lines.last_mut().unwrap().pop().unzip();
                    let expected = state.unwrap_or_else(|| format_state(&builder));
                    assert_eq!(builder.undo(), mv);
                    assert_eq!(format_state(&builder), expected);
                }
            }
        }
    }
}

#[test]
fn builder_applies_draw_rules() {
    let mut builder = Builder::new(Position::START);
    for (index, text) in ["Nf3", "Nf6", "Ng1", "Ng8"].repeat(4).into_iter().enumerate() {
        builder.play(builder.position().parse_move(text).unwrap()).unwrap();
        let expected = 1 + (index + 1) / 4;
        assert_eq!(builder.repetition_count(), expected);
        assert_eq!(builder.can_claim_draw(), expected >= 3);
        assert_eq!(builder.is_automatic_draw(), expected >= 5);
    }
    assert_eq!(builder.start_variation().unwrap().repetition_count(), 4);
    for (fen, expected) in [
        ("4k3/8/8/8/8/8/8/R3K3 w - - 99 80", (false, false)),
        ("4k3/8/8/8/8/8/8/R3K3 w - - 100 80", (true, false)),
        ("4k3/8/8/8/8/8/8/R3K3 w - - 150 80", (true, true)),
        ("R3k3/8/4K3/8/8/8/8/8 b - - 150 80", (false, false)),
        ("4k3/4P3/4K3/8/8/8/8/8 b - - 0 80", (false, true)),
        ("4k3/8/8/8/8/8/8/N3K3 w - - 0 80", (false, true)),
    ] {
        let builder = Builder::new(fen.parse().unwrap());
        assert_eq!((builder.can_claim_draw(), builder.is_automatic_draw()), expected, "{fen}");
    }
}

#[test]
fn setting_commands_keeps_other_text() {
    #[rustfmt::skip]
    const FRAGMENTS: [&str; 12] = [
        "{}", "{ Réti  [sic] }", "{a [%clk 0:03:00] b}", "{[%eval 0.17,29][%clk\n1:00]}", "$1",
        "; c } [%eval #2] d\n", "; e\n", "{[%cal Ge2e4] [%emt 0:00:01]}", "{[%clk }",
        "{[%note \"[%clk 9:00:00]\"]}", "{+0.31/14 0.52s}", "(1. d4 {[%clk 0:00:07]})",
    ];
    let collect_other_text = |game: &Game| {
        let tree = GameTree::try_from(game).unwrap();
        let e4 = tree.main_line().next().unwrap();
        let mut texts = Vec::new();
        for node in tree.subtree(tree.root()) {
            for comment in tree.comments(node).map(stamma::pgn::Comment::new) {
                texts.extend(comment.text().split_whitespace().map(String::from));
                let commands = comment.commands().map(String::from);
                texts.extend(commands.filter(|command| {
                    node != e4 || !(command.starts_with("[%clk") || command.starts_with("[%eval"))
                }));
            }
        }
        (texts, tree.glyphs(e4).count())
    };
    let mut rng = fastrand::Rng::with_seed(20);
    for _ in 0..300 {
        let fragments: Vec<_> = (0..rng.u8(..4)).map(|_| rng.choice(FRAGMENTS).unwrap()).collect();
        let text = format!("1. e4 {} e5 *", fragments.join(" "));
        let game = Games::new(&text, Options::new()).next().unwrap();
        let mut tree = GameTree::try_from(&game).unwrap();
        let e4 = tree.main_line().next().unwrap();
        let time = std::time::Duration::from_millis(rng.u64(..9000) * 10_u64.pow(rng.u32(..6)));
        let eval = rng.choice([Eval::Centipawns, Eval::Mate]).unwrap()(rng.i32(-300..300));
        tree.set_clock(e4, time).unwrap();
        tree.set_eval(e4, eval).unwrap();
        let edited = tree.to_game();
        let ply = edited.plies().next().unwrap();
        assert_eq!((ply.clock(), ply.eval()), (Some(time), Some(eval)), "{text}");
        assert_eq!(collect_other_text(&edited), collect_other_text(&game), "{text}");
    }
}

#[test]
fn commands_are_replaced_in_place() {
    let mut tree = parse_tree("1. e4 { a  [%eval 17,29] b } *");
    let e4 = add_line(&mut tree, "e4");
    tree.set_eval(e4, Eval::Centipawns(-5)).unwrap();
    tree.set_clock(e4, std::time::Duration::from_secs(3600)).unwrap();
    assert_eq!(tree.set_eval(e4, Eval::Mate(i32::MIN)), Err(BuildError::CommandValue));
    assert_eq!(tree.set_clock(e4, std::time::Duration::MAX), Err(BuildError::CommandValue));
    assert!(tree.comments(e4).eq(["a  [%eval -0.05] b [%clk 1:00:00]"]));
}

#[test]
fn setting_clock_keeps_values_of_other_clocks() {
    for (time_control, expected) in [("5400", [60, 5340, 5280]), ("120", [60, 89, 88])] {
        let moves = "1. e4 {[%clk 1:30]} e5 {[%clk 1:29]} 2. d4 {[%clk 1:28]} *";
        let mut tree = parse_tree(&format!("[TimeControl \"{time_control}\"] {moves}"));
        let e4 = add_line(&mut tree, "e4");
        tree.set_clock(e4, std::time::Duration::from_secs(60)).unwrap();
        let clocks: Vec<_> =
            tree.to_game().plies().map(|ply| ply.clock().unwrap().as_secs()).collect();
        assert_eq!(clocks, expected);
    }
}
