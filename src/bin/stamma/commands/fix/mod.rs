//! `stamma fix`

mod destination;
mod other_sheets;
mod prompt;
mod repairer;

use std::io::{self, IsTerminal};
use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::Args;
use stamma::stream::map_in_order;

use crate::args::{BatchArgs, InputFormat};
use crate::input::{Input, discover_inputs};
use crate::output::{GameWriter, Reporter, Stdout, format_count, select_files_to_replace};
use crate::record::split_batches;
use crate::status::{CliError, ExitStatus};
use destination::Destination;
use other_sheets::OtherSheets;
use repairer::Repairer;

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
    /// The opponents' sheets of the same games, as further evidence
    #[arg(long, value_name = "FILE")]
    other_sheet: Option<PathBuf>,
    /// Replace each file that changes, instead of printing the result
    #[arg(long)]
    write: bool,
    #[command(flatten)]
    batch: BatchArgs,
}

#[derive(Default)]
struct Totals {
    game_count: usize,
    edit_count: usize,
    file_count: usize,
}

pub fn run(args: &FixArgs) -> Result<ExitStatus, CliError> {
    if !args.best && !(io::stdin().is_terminal() && io::stderr().is_terminal()) {
        let message = "fix needs a terminal for its questions; pass --best to apply the likeliest \
                       reconstruction without asking";
        return Err(CliError::Usage(message.into()));
    }
    let mut inputs = discover_inputs(&args.batch.parse);
    if args.write {
        inputs = select_files_to_replace(inputs)?;
    }
    inputs.retain(|input| input.format.unwrap_or_default() == InputFormat::Pgn);
    if inputs.is_empty() {
        return Err(CliError::Usage("fix repairs only games, and no input is PGN".into()));
    }
    let options = args.batch.parse.options();
    let other_sheets = match &args.other_sheet {
        Some(path) => Some(OtherSheets::read(path, args.batch.parse.input.encoding, options)?),
        None => None,
    };
    let repairer = Repairer::new(options, other_sheets, !args.best);
    let mut reporter = Reporter::new(&inputs);
    if !args.best {
        // A progress bar would overwrite the questions.
        reporter.progress().finish_and_clear();
    }
    let mut totals = Totals::default();
    let mut writer = GameWriter::new(Stdout::new(), options, inputs.len());
    for input in &inputs {
        reporter.begin_input();
        match fix_input(input, args, &repairer, &mut writer, &mut reporter, &mut totals) {
            Err(error @ CliError::Output(_)) => {
                reporter.absorb_broken_pipe(error)?;
                break;
            }
            result => reporter.record_status(result.map(|()| ExitStatus::Success)),
        }
    }
    reporter.finish_games(writer, &inputs).or_else(|error| reporter.absorb_broken_pipe(error))?;
    let (games, edits) =
        (format_count(totals.game_count, "game"), format_count(totals.edit_count, "edit"));
    let mut summaries = vec![format!("{games} repaired with {edits}")];
    summaries.extend(
        args.write.then(|| format!("{} rewritten", format_count(totals.file_count, "file"))),
    );
    reporter.finish(&summaries)
}

/// Repairs the games of `input`, and reports the diagnostics of those that stay as they are.
fn fix_input(
    input: &Input,
    args: &FixArgs,
    repairer: &Repairer,
    writer: &mut GameWriter<Stdout>,
    reporter: &mut Reporter,
    totals: &mut Totals,
) -> Result<(), CliError> {
    let options = args.batch.parse.options();
    let source = input.open(reporter.progress()).map_err(|error| input.read_error(error))?;
    let mut destination = Destination::new(input, args.write);
    let thread_count = if args.best { args.batch.thread_count() } else { NonZeroUsize::MIN };
    let mut is_complete = true;
    map_in_order(
        split_batches(source.keep_utf8_bom(), InputFormat::Pgn, options),
        thread_count,
        |batch| batch.map(|batch| repairer.repair_batch(&batch, &input.name)),
        |repaired| match repaired {
            Ok(repaired) => {
                totals.game_count += repaired.game_count;
                totals.edit_count += repaired.edit_count;
                destination.write(&repaired, writer)?;
                reporter.add_batch(input, repaired.report)
            }
            Err(error) => {
                is_complete = false;
                reporter.add_read_error(input, error)
            }
        },
    )?;
    if is_complete {
        totals.file_count += usize::from(destination.commit(options)?);
    }
    Ok(())
}
