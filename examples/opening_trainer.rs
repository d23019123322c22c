//! An opening trainer for White. It merges games into a repertoire, lists the transpositions, asks
//! for the moves of the main line, adds the line that you type, and saves the result.
//!
//! ```text
//! cargo run --example opening_trainer [GAMES.pgn [NEW_FILE.pgn]]
//! ```

use std::collections::HashMap;
use std::error::Error;
use std::fs::File;
use std::io::{self, BufRead, Read, Write};

use stamma::pgn::{Formatter, GameTree, NodeId, Reader, Style};
use stamma::{Color, draw};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const SAMPLE_GAMES: &str = "
1. d4 d5 2. c4 {The Queen's Gambit.} e6 3. Nc3 Nf6 4. Bg5 *
1. d4 Nf6 2. c4 e6 3. Nc3 d5 (3... Bb4 4. Qc2! {Avoids doubled pawns.}) *
";

fn main() -> Result<()> {
    let mut paths = std::env::args_os().skip(1);
    let mut repertoire = match paths.next() {
        Some(path) => merge_games(File::open(path)?)?,
        None => merge_games(SAMPLE_GAMES.as_bytes())?,
    };
    for (first, second) in find_transpositions(&repertoire) {
        let [first, second] = [first, second].map(|node| format_line(&repertoire, node));
        println!("{second} transposes to {first}");
    }

    let mut input = io::stdin().lock();
    quiz_main_line(&repertoire, &mut input)?;
    println!("Type a line to add from the start, such as d4 f5 g3:");
    while let Some(text) = read_line(&mut input)? {
        match add_line(&mut repertoire, &text) {
            Ok(()) => break,
            Err(error) => println!("{error:#}"),
        }
    }

    let mut text = Vec::new();
    Formatter::new().style(Style::Tree).append_tree(&repertoire, &mut text);
    match paths.next() {
        Some(path) => File::create_new(path)?.write_all(&text)?,
        None => io::stdout().write_all(&text)?,
    }
    Ok(())
}

fn merge_games(source: impl Read) -> Result<GameTree> {
    let mut repertoire = GameTree::default();
    repertoire.set_tag("Event", "Repertoire")?;
    for game in Reader::new(source) {
        let game = game?;
        if let Err(error) = GameTree::try_from(&game).and_then(|tree| repertoire.merge(&tree)) {
            eprintln!("skipped a game: {error}");
            game.diagnostics().iter().for_each(|diagnostic| eprintln!("{diagnostic:#}"));
        }
    }
    Ok(repertoire)
}

/// Returns each pair of nodes at which two lines reach the same position by different last moves.
fn find_transpositions(repertoire: &GameTree) -> Vec<(NodeId, NodeId)> {
    let mut first_nodes = HashMap::new();
    let pairs = repertoire.subtree(repertoire.root()).map(|node| {
        (*first_nodes.entry(repertoire.position(node).zobrist_hash()).or_insert(node), node)
    });
    pairs.filter(|&(first, node)| repertoire.played(first) != repertoire.played(node)).collect()
}

fn format_line(repertoire: &GameTree, node: NodeId) -> String {
    let ancestors = std::iter::successors(Some(node), |&node| repertoire.parent(node));
    let mut sans: Vec<_> =
        ancestors.filter_map(|node| repertoire.san(node)).map(|san| san.to_string()).collect();
    sans.reverse();
    sans.join(" ")
}

/// Asks for each of White's moves, and answers with Black's main move, until the line or the input
/// ends.
fn quiz_main_line(repertoire: &GameTree, input: &mut impl BufRead) -> Result<()> {
    let mut node = repertoire.root();
    while let Some(main_child) = repertoire.children(node).next() {
        let position = repertoire.position(node);
        if position.turn() == Color::Black {
            node = main_child;
            continue;
        }
        let board = draw::text(position.board(), &[]);
        println!("\n{}\n{board}\nYour move:", format_line(repertoire, node));
        let Some(text) = read_line(input)? else { break };
        match position.parse_move(&text).map(|mv| repertoire.find_child(node, mv)) {
            Ok(Some(child)) => {
                println!("Correct.");
                repertoire
                    .comments(child)
                    .for_each(|comment| println!("{}", stamma::diagnostic::printable(comment)));
                node = child;
            }
            Ok(None) => println!("That move is legal, but not in the repertoire."),
            Err(error) => println!("{error:#}"),
        }
    }
    Ok(())
}

/// Adds the moves of `text`, which is parsed whole before the repertoire changes.
fn add_line(repertoire: &mut GameTree, text: &str) -> Result<()> {
    let game: stamma::pgn::Game = text.parse()?;
    Ok(repertoire.merge(&GameTree::try_from(&game)?)?)
}

fn read_line(input: &mut impl BufRead) -> io::Result<Option<String>> {
    input.lines().next().transpose()
}

#[test]
fn the_sample_has_one_transposition_and_accepts_a_line() -> Result<()> {
    let mut repertoire = merge_games(SAMPLE_GAMES.as_bytes())?;
    let [(_, node)] = find_transpositions(&repertoire)[..] else { panic!("expected one pair") };
    assert_eq!(format_line(&repertoire, node), "d4 Nf6 c4 e6 Nc3 d5");

    let move_count = repertoire.move_count();
    assert!(add_line(&mut repertoire, "d4 f5 Ke3").is_err());
    add_line(&mut repertoire, "d4 f5 g3")?;
    assert_eq!(repertoire.move_count(), move_count + 2);
    Ok(())
}
