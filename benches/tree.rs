//! Times the writer, `GameTree` and the search for duplicates on the games of each PGN file:
//!
//! ```text
//! cargo bench --bench tree -- FILE...
//! ```
//!
//! Each job runs on a tenth of the games and on all of them. If its time is linear in the input,
//! the two times per move are about equal.

use std::hint::black_box;
use std::time::Instant;

use stamma::Options;
use stamma::pgn::{Annotation, Formatter, Game, GameTree, Games, Style, find_duplicates};

const RUN_COUNT: usize = 9;

/// The games of one measurement.
struct Workload<'a> {
    games: &'a [Game],
    trees: Vec<GameTree>,
    /// All trees that fit within the limits, merged.
    repertoire: GameTree,
}

/// Runs once on a workload, and returns the number of moves that it processed.
type Job = fn(&Workload<'_>) -> usize;

const JOBS: [(&str, Job); 9] = [
    ("write export format", |workload| workload.write_games(Formatter::new())),
    ("write tree style", |workload| workload.write_games(Formatter::new().style(Style::Tree))),
    ("write without clocks", |workload| {
        workload.write_games(Formatter::new().strip(Annotation::Clock))
    }),
    ("convert to GameTree", |workload| {
        convert_games(workload.games).map(|tree| tree.move_count()).sum()
    }),
    ("display GameTree", |workload| workload.trees.iter().map(display_tree).sum()),
    ("merge into one tree", |workload| {
        black_box(merge_trees(&workload.trees));
        workload.count_moves()
    }),
    ("display merged tree", |workload| display_tree(&workload.repertoire)),
    ("SAN of merged tree", |Workload { repertoire, .. }| {
        let nodes = repertoire.subtree(repertoire.root());
        nodes.filter_map(|node| black_box(repertoire.san(node))).count()
    }),
    ("find duplicates", |workload| {
        black_box(find_duplicates(workload.games));
        workload.count_moves()
    }),
];

impl<'a> Workload<'a> {
    fn new(games: &'a [Game]) -> Self {
        let trees: Vec<GameTree> = convert_games(games).collect();
        Self { games, repertoire: merge_trees(&trees), trees }
    }

    fn count_moves(&self) -> usize {
        self.trees.iter().map(GameTree::move_count).sum()
    }

    fn write_games(&self, formatter: Formatter) -> usize {
        let mut output = Vec::new();
        for game in self.games {
            output.clear();
            formatter.append_game(game, &mut output);
            black_box(&output);
        }
        self.count_moves()
    }

    /// Returns the least time of `job`, in nanoseconds per move.
    fn time_job(&self, job: Job) -> f64 {
        let time_run = |_| {
            let (start, move_count) = (Instant::now(), job(self));
            start.elapsed().as_secs_f64() * 1e9 / move_count as f64
        };
        (0..RUN_COUNT).map(time_run).fold(f64::INFINITY, f64::min)
    }
}

fn convert_games(games: &[Game]) -> impl Iterator<Item = GameTree> {
    games.iter().filter_map(|game| GameTree::try_from(game).ok())
}

fn display_tree(tree: &GameTree) -> usize {
    black_box(tree.to_string());
    tree.move_count()
}

/// Merges the trees that have the standard start position and fit within the limits.
fn merge_trees(trees: &[GameTree]) -> GameTree {
    let mut repertoire = GameTree::default();
    trees.iter().for_each(|tree| _ = repertoire.merge(tree));
    repertoire
}

fn main() -> std::io::Result<()> {
    for path in std::env::args().skip(1).filter(|argument| !argument.starts_with('-')) {
        let text = std::fs::read(&path)?;
        let games: Vec<Game> = Games::new(&text, Options::new()).collect();
        let workloads = [&games[..games.len().div_ceil(10)], &games].map(Workload::new);
        println!("{path}: {} games, {} moves", games.len(), workloads[1].count_moves());
        println!("  {:24}{:>10}{:>10}", "ns per move", "a tenth", "all");
        for (name, job) in JOBS {
            let [tenth, all] = workloads.each_ref().map(|workload| workload.time_job(job));
            println!("  {name:24}{tenth:10.1}{all:10.1}");
        }
    }
    Ok(())
}
