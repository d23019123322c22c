//! `stamma fix`

mod other_sheets;
mod prompt;
mod question;
mod sink;

use std::io::{self, IsTerminal};
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::Arc;

use clap::Args;
use stamma::pipeline::{GameWriter, Reviewer};
use stamma::repair::Repairer;

use self::other_sheets::SheetFiles;
use self::prompt::Prompt;
use self::sink::RepairSink;
use crate::args::BatchArgs;
use crate::input::{discover_sources, has_games};
use crate::output::{Reporter, Stdout, format_count, select_files_to_replace};
use crate::status::{CliError, ExitStatus};

#[derive(Debug, Args)]
#[command(
    after_help = "Every changed move gets a comment with what was written and the confidence.

Examples:
  stamma fix --write round3.pgn
  stamma fix --best --other-sheet black.pgn white.pgn"
)]
pub struct FixArgs {
    /// Ask nothing, and apply the likeliest reconstruction of each game
    #[arg(long)]
    best: bool,
    /// The opponents' sheets of the same games, to compare and as further evidence
    #[arg(long, value_name = "FILE")]
    other_sheet: Option<PathBuf>,
    /// Replace each file that changes, instead of printing the result
    #[arg(long)]
    write: bool,
    #[command(flatten)]
    batch: BatchArgs,
}

pub fn run(args: &FixArgs) -> Result<ExitStatus, CliError> {
    if !args.best && !(io::stdin().is_terminal() && io::stderr().is_terminal()) {
        let message = "fix needs a terminal for its questions; pass --best to apply the likeliest \
                       reconstruction without asking";
        return Err(CliError::Usage(message.into()));
    }
    let mut sources = discover_sources(&args.batch.parse);
    if args.write {
        sources = select_files_to_replace(sources)?;
    }
    sources.retain(has_games);
    if sources.is_empty() {
        return Err(CliError::Usage("fix repairs only games, and no input is PGN".into()));
    }
    let options = args.batch.parse.options();
    let (mut repairer, encoding) = (Repairer::new(options), args.batch.parse.input.encoding);
    let read_sheets = |path| SheetFiles::read(path, encoding, options, &mut repairer);
    let sheet_files = args.other_sheet.as_deref().map(read_sheets).transpose()?;
    let prompt = (!args.best).then(|| Prompt::new(options).map(Arc::new)).transpose()?;
    let (mut pipeline, repairer) =
        (args.batch.build_pipeline(sources, options), Arc::new(repairer));
    let mut reporter = Reporter::new(&pipeline).with_variant_handling("copied unchanged");
    reporter.is_repairing = true;
    if prompt.is_some() {
        pipeline = pipeline.thread_count(NonZeroUsize::MIN);
        // A progress bar would overwrite the questions.
        reporter.progress().finish_and_clear();
    }
    let mut events = pipeline.repair(repairer.clone(), prompt.clone().map(|prompt| prompt as _));
    let mut sink = RepairSink::new(GameWriter::new(Stdout::new(), &pipeline), args.write);
    reporter.consume(&mut events, &mut sink)?;
    let RepairSink { stdout, totals, .. } = sink;
    reporter.finish_games(stdout).or_else(|error| reporter.absorb_broken_pipe(error))?;
    let is_complete = reporter.has_read_games() && !prompt.is_some_and(|prompt| prompt.has_quit());
    if let Some(sheet_files) = sheet_files.filter(|_| is_complete) {
        reporter.progress().suspend(|| sheet_files.report_unpaired(&repairer));
    }
    let (games, edits) =
        (format_count(totals.game_count, "game"), format_count(totals.edit_count, "edit"));
    let mut summaries = vec![format!("{games} repaired with {edits}")];
    if totals.conflict_count > 0 {
        let conflicts = format_count(totals.conflict_count, "disagreement");
        summaries.push(format!("{conflicts} with the other sheets"));
    }
    summaries.extend(
        args.write.then(|| format!("{} rewritten", format_count(totals.file_count, "file"))),
    );
    reporter.finish(&summaries)
}
