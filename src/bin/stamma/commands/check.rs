//! `stamma check`

use clap::Args;
use stamma::Detail;
use stamma::diagnostic::Severity;

use crate::args::BatchArgs;
use crate::input::discover_inputs;
use crate::output::{DiagnosticFormat, Reporter, Stdout};
use crate::pipeline::{Context, Job, Pipeline};
use crate::record::Record;
use crate::status::{CliError, ExitStatus};

#[derive(Debug, Args)]
#[command(after_help = "Examples:
  stamma check games.pgn
  stamma check --format short archive/")]
pub struct CheckArgs {
    /// The format of the diagnostics
    #[arg(long, default_value = "human")]
    format: DiagnosticFormat,
    /// Also report spellings that are not standard, and fail on any diagnostic
    #[arg(long)]
    strict: bool,
    #[command(flatten)]
    batch: BatchArgs,
}

pub fn run(CheckArgs { format, strict, batch: args }: &CheckArgs) -> Result<ExitStatus, CliError> {
    let inputs = &discover_inputs(&args.parse);
    let failure_severity = if *strict { Severity::Advice } else { Severity::Error };
    let mut reporter = Reporter::new(inputs).for_check(*format, failure_severity);
    let options = args.parse.options().detail(Detail::Checked).advice(*strict);
    Pipeline { inputs, args, options, job: NoOutputJob }.run(&mut Stdout::new(), &mut reporter)?;
    reporter.finish(&[])
}

struct NoOutputJob;

impl Job for NoOutputJob {
    type Output = Vec<u8>;

    fn process_record(&self, _: Record<'_>, _: &mut Context<'_, Vec<u8>>) -> Result<(), CliError> {
        Ok(())
    }
}
