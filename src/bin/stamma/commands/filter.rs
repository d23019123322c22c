//! `stamma filter`

use std::io::{self, IsTerminal, Write};

use clap::Args;
use stamma::Detail;
use stamma::pipeline::{Chunk, GameWriter};

use crate::args::BatchArgs;
use crate::input::{discover_sources, select_game_sources};
use crate::output::{Reporter, Stdout};
use crate::selection::{parse_query, report_missing_tags};
use crate::status::{CliError, ExitStatus};

#[derive(Debug, Args)]
#[command(after_help = r#"A query joins these tests with `and`, `or`, `not` and parentheses:
  WhiteElo >= 2700    a tag, `player` or `plies`, with = != < <= > >= or ~ (contains)
  has Annotator       the tag is present
  moves "1. e4 c5"    the game starts with these moves
  position "FEN"      some position has this placement
  pattern "FEN"       the same, where ? is any square and * any rank
  material KRPvKR     some position has exactly these pieces
  checkmate           the last position is checkmate; likewise stalemate

Examples:
  stamma filter 'player ~ "carlsen" and Date >= "2015"' games.pgn.zst
  stamma filter --count 'material KRPvKR' archive/"#)]
pub struct FilterArgs {
    /// The condition that a game must satisfy
    query: String,
    /// Print only the number of matching games
    #[arg(short, long)]
    count: bool,
    #[command(flatten)]
    batch: BatchArgs,
}

pub fn run(FilterArgs { query, count, batch: args }: &FilterArgs) -> Result<ExitStatus, CliError> {
    let query = parse_query(query, &args.parse)?;
    let sources = select_game_sources(discover_sources(&args.parse), "filter")?;
    // The pipeline raises the detail if the query needs moves.
    let pipeline = args.build_pipeline(sources, args.parse.options().detail(Detail::Tags));
    let pipeline = pipeline.query(query);
    let mut reporter = Reporter::new(&pipeline)
        .with_variant_handling("matched by tags and `plies`, and by no test of the board");
    let missing_tags = if *count {
        let mut events = pipeline.check();
        reporter.consume(&mut events, &mut |_: &mut Chunk<()>| Ok(()))?;
        reporter.progress().finish_and_clear();
        let result = Stdout::new().write_all(format!("{}\n", reporter.selected_count()).as_bytes());
        result.or_else(|error| reporter.absorb_broken_pipe(error.into()))?;
        report_missing_tags(&events.missing_tags(), &reporter)
    } else {
        let (mut events, mut writer) = (pipeline.copy(), GameWriter::new(Stdout::new(), &pipeline));
        reporter.consume(&mut events, &mut |chunk: &mut Chunk<_>| writer.write_games(chunk))?;
        reporter.finish_games(writer).or_else(|error| reporter.absorb_broken_pipe(error))?;
        report_missing_tags(&events.missing_tags(), &reporter)
    };
    reporter.record_status(missing_tags.map(|()| ExitStatus::Success));
    let summary =
        io::stderr().is_terminal().then(|| format!("{} matched", reporter.selected_count()));
    reporter.finish(summary.as_slice())
}
