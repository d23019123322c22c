//! `stamma filter`

use std::io::{self, IsTerminal, Write};
use std::ops::Range;

use clap::Args;
use stamma::Detail;
use stamma::pgn::Game;

use crate::args::BatchArgs;
use crate::input::{discover_inputs, select_game_inputs};
use crate::output::{GameWriter, Reporter, Stdout, append_game_source};
use crate::pipeline::{Context, InputBatch, Job, Pipeline, Sink};
use crate::record::Record;
use crate::selection::Selection;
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
    let selection = Selection::parse(query, &args.parse)?;
    let inputs = &select_game_inputs(discover_inputs(&args.parse), "filter")?;
    let detail = if selection.needs_moves() { Detail::MainLine } else { Detail::Tags };
    let (options, job) =
        (args.parse.options().detail(detail), FilterJob { selection, prints_games: !count });
    let mut reporter = Reporter::new(inputs)
        .with_variant_handling("matched by tags and `plies`, and by no test of the board");
    let writer = GameWriter::new(Stdout::new(), options, inputs.len());
    let mut sink = MatchPrinter { writer, match_count: 0 };
    let pipeline = Pipeline { inputs, args, options, job };
    pipeline.run(&mut sink, &mut reporter)?;
    reporter
        .finish_games(sink.writer, inputs)
        .or_else(|error| reporter.absorb_broken_pipe(error))?;
    if *count {
        reporter.progress().finish_and_clear();
        let result = Stdout::new().write_all(format!("{}\n", sink.match_count).as_bytes());
        result.or_else(|error| reporter.absorb_broken_pipe(error.into()))?;
    }
    let missing_tags = pipeline.job.selection.report_missing_tags(&reporter);
    reporter.record_status(missing_tags.map(|()| ExitStatus::Success));
    let summary = io::stderr().is_terminal().then(|| format!("{} matched", sink.match_count));
    reporter.finish(summary.as_slice())
}

#[derive(Default)]
struct Matches {
    text: Vec<u8>,
    /// The range of each game in `text`.
    ranges: Vec<Range<usize>>,
    count: usize,
}

struct FilterJob {
    selection: Selection,
    prints_games: bool,
}

impl Job for FilterJob {
    type Output = Matches;

    #[inline]
    fn matches_tags(&self, game: &Game, context: &mut Context<'_, Matches>) -> bool {
        let may_match = self.selection.matches_tags(game, context);
        // If the tags decide and nothing is printed, rejecting the game saves copying its text.
        let is_counted = may_match && !self.prints_games && !self.selection.needs_moves();
        if is_counted {
            context.output.count += 1;
            context.note_variant(game);
        }
        may_match && !is_counted
    }

    #[inline]
    fn process_record(
        &self,
        record: Record<'_>,
        context: &mut Context<'_, Matches>,
    ) -> Result<(), CliError> {
        if record.content.game().is_some_and(|game| self.selection.matches(game)) {
            context.output.count += 1;
            if self.prints_games {
                let Matches { text, ranges, .. } = &mut context.output;
                let start = text.len();
                append_game_source(text, record.source, context.batch.line_ending);
                ranges.push(start..text.len());
            }
        }
        Ok(())
    }
}

struct MatchPrinter {
    writer: GameWriter<Stdout>,
    match_count: usize,
}

impl Sink<Matches> for MatchPrinter {
    fn write(&mut self, matches: &mut Matches, batch: &InputBatch<'_>) -> Result<(), CliError> {
        self.writer.select_input(batch.input.index);
        self.match_count += std::mem::take(&mut matches.count);
        for range in matches.ranges.drain(..) {
            self.writer.write_game(&matches.text[range])?;
        }
        matches.text.clear();
        Ok(self.writer.flush()?)
    }
}
