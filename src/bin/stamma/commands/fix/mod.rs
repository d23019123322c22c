//! `stamma fix`

mod batch;
mod destination;
mod other_sheets;
mod prompt;
mod question;

use std::io::{self, IsTerminal};
use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::Args;
use stamma::repair::Repairer;
use stamma::stream::map_in_order;

use crate::args::{BatchArgs, InputFormat};
use crate::input::{Input, discover_inputs};
use crate::output::{GameWriter, Reporter, Stdout, format_count, select_files_to_replace};
use crate::record::split_batches;
use crate::status::{CliError, ExitStatus, print_message};
use batch::{BatchRepairer, GameMessage, format_title};
use destination::Destination;
use other_sheets::SheetFiles;
use prompt::Prompt;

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

#[derive(Default)]
struct Totals {
    game_count: usize,
    edit_count: usize,
    conflict_count: usize,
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
    let (mut repairer, encoding) = (Repairer::new(options), args.batch.parse.input.encoding);
    let read_sheets = |path| SheetFiles::read(path, encoding, options, &mut repairer);
    let sheet_files = args.other_sheet.as_deref().map(read_sheets).transpose()?;
    let prompt = (!args.best).then(|| Prompt::new(options)).transpose()?;
    let repairer =
        BatchRepairer { options, repairer, has_other_sheets: sheet_files.is_some(), prompt };
    let mut reporter = Reporter::new(&inputs).with_variant_handling("copied unchanged");
    reporter.is_repairing = true;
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
                return reporter.finish(&[]);
            }
            result => reporter.record_status(result.map(|()| ExitStatus::Success)),
        }
    }
    reporter.finish_games(writer, &inputs).or_else(|error| reporter.absorb_broken_pipe(error))?;
    if let Some(sheet_files) = sheet_files.filter(|_| !repairer.has_quit()) {
        reporter.progress().suspend(|| sheet_files.report_unpaired(&repairer.repairer));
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

/// Repairs the games of `input`, and reports the diagnostics of those that stay as they are.
fn fix_input(
    input: &Input,
    args: &FixArgs,
    repairer: &BatchRepairer,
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
                totals.conflict_count += repaired.conflict_count;
                destination.write(&repaired, writer)?;
                let first_index = reporter.input_record_count();
                reporter.add_batch(input, repaired.report)?;
                for message in &repaired.messages {
                    report_message(message, &input.name, first_index, reporter);
                }
                Ok(())
            }
            Err(error) => {
                is_complete = false;
                reporter.add_read_error(input, error)
            }
        },
    )?;
    if is_complete {
        reporter.end_input(input);
        totals.file_count += usize::from(destination.commit(options)?);
    }
    Ok(())
}

/// Prints `message`, whose batch starts with the game at `first_index` of its file.
fn report_message(
    message: &GameMessage,
    file_name: &str,
    first_index: usize,
    reporter: &mut Reporter,
) {
    let title =
        format_title(file_name, first_index + message.index, message.description.as_deref());
    let text = format!("{title}: {}", message.text);
    match message.is_error {
        true => reporter.record_status(Err(CliError::InvalidInput(text))),
        false => reporter.progress().suspend(|| print_message("note", &text)),
    }
}
