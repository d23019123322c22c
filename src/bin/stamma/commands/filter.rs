//! `stamma filter`

use std::io::{self, IsTerminal, Write};
use std::num::NonZeroUsize;

use clap::Args;
use stamma::Detail;
use stamma::pgn::WellKnownTag;
use stamma::pipeline::{Chunk, GameWriter};

use crate::args::BatchArgs;
use crate::input::{discover_sources, has_games, select_game_sources};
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
  pawns "FEN"         some position has exactly the pawns of this placement
  material KRP*vKR    some position has exactly these pieces; P* is any pawns
  move "Bxh7+ Kxh7"   consecutive moves match; also `white move`, `black move`
  same_position(...)  one position passes every test
  flip(...)           the query holds as written, or with colours reversed
  checkmate, stalemate, underpromotion, en_passant, opposite_bishops,
  repetition, fifty_moves, insufficient_material

Examples:
  stamma filter 'player ~ "carlsen" and Date >= "2015"' games.pgn.zst
  stamma filter 'flip(move "Bxh7+ Kxh7 Ng5+")' --mark --limit 100 games.pgn
  stamma filter --count 'material KRPvKR' archive/"#)]
pub struct FilterArgs {
    /// The condition that a game must satisfy
    query: String,
    /// Print only the number of matching games
    #[arg(short, long)]
    count: bool,
    /// Stop after this many matches
    #[arg(long, value_name = "N")]
    limit: Option<NonZeroUsize>,
    /// Add the comment {match} after the move that matched
    #[arg(long, conflicts_with = "count")]
    mark: bool,
    /// Test the moves and positions of variations too
    #[arg(long)]
    variations: bool,
    #[command(flatten)]
    batch: BatchArgs,
}

pub fn run(args: &FilterArgs) -> Result<ExitStatus, CliError> {
    let FilterArgs { query, count, limit, mark, variations, batch: args } = args;
    let query = parse_query(query, &args.parse)?;
    let mut sources = discover_sources(&args.parse);
    if sources.iter().any(has_games) {
        sources = select_game_sources(sources, "with a PGN input, filter")?;
    }
    // The pipeline raises the detail if the query needs moves.
    let pipeline = args.build_pipeline(sources, args.parse.options().detail(Detail::Tags));
    let pipeline = pipeline.query(query).search_variations(*variations);
    let mut reporter = Reporter::new(&pipeline)
        .with_variant_handling("matched by tags and `plies`, and by no test of the board");
    let missing_tags = if *count && limit.is_none() {
        let mut events = pipeline.check();
        reporter.consume(&mut events, &mut |_: &mut Chunk<()>| Ok(()))?;
        report_missing_tags(&events.missing_tags(), &reporter)
    } else {
        let events = if *mark { pipeline.copy_marked() } else { pipeline.copy() };
        let limit = limit.unwrap_or(NonZeroUsize::MAX);
        let (mut events, mut writer) =
            (events.limit(limit), GameWriter::new(Stdout::new(), &pipeline));
        let mut write =
            |chunk: &mut Chunk<_>| if *count { Ok(()) } else { writer.write_games(chunk) };
        reporter.consume(&mut events, &mut write)?;
        reporter.finish_games(writer).or_else(|error| reporter.absorb_broken_pipe(error))?;
        // The games after the limit may have a tag, unless it is misspelled.
        let (mut names, is_complete) =
            (events.missing_tags(), reporter.selected_count() < limit.get());
        names.retain(|name| is_complete || WellKnownTag::suggest(name).is_some());
        report_missing_tags(&names, &reporter)
    };
    if *count {
        reporter.progress().finish_and_clear();
        let result = Stdout::new().write_all(format!("{}\n", reporter.selected_count()).as_bytes());
        result.or_else(|error| reporter.absorb_broken_pipe(error.into()))?;
    }
    reporter.record_status(missing_tags.map(|()| ExitStatus::Success));
    let summary =
        io::stderr().is_terminal().then(|| format!("{} matched", reporter.selected_count()));
    reporter.finish(summary.as_slice())
}
