//! `stamma check`

use clap::Args;
use stamma::Detail;
use stamma::diagnostic::Severity;
use stamma::pipeline::Chunk;

use crate::args::BatchArgs;
use crate::input::{detect_markdown, discover_sources};
use crate::output::{DiagnosticFormat, Reporter};
use crate::status::{CliError, ExitStatus};

#[derive(Debug, Args)]
#[command(after_help = "Examples:
  stamma check games.pgn README.md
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
    let options = args.parse.options().detail(Detail::Checked).advice(*strict);
    let sources = discover_sources(&args.parse).into_iter().map(detect_markdown).collect();
    let pipeline = args.build_pipeline(sources, options);
    let failure_severity = if *strict { Severity::Advice } else { Severity::Error };
    let mut reporter = Reporter::new(&pipeline).for_check(*format, failure_severity);
    reporter.consume(&mut pipeline.check(), &mut |_: &mut Chunk<()>| Ok(()))?;
    reporter.finish(&[])
}
