//! The subcommands. Each module has the arguments of its command and a `run` function.

mod check;
mod dedupe;
mod evaluate;
mod explain;
mod explore;
mod export;
mod filter;
mod fix;
mod fmt;
mod merge;
mod show;

use std::io::Write;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

use crate::output::Stdout;
use crate::status::{CliError, ExitStatus};

/// Check, repair, search and convert chess notation
#[derive(Debug, Parser)]
#[command(name = "stamma", version, max_term_width = 100)]
#[command(after_help = "Every command reads its files, or standard input with none or `-`.
`stamma COMMAND --help` shows an example.

Exit status: 0 for success, 1 for errors in the input, 2 for a usage error or a failed read or write.")]
pub enum Command {
    /// Report what is wrong with games and positions
    Check(check::CheckArgs),
    /// Repair games that have wrong, missing or misplaced moves
    Fix(fix::FixArgs),
    /// Put games and positions into standard form
    Fmt(fmt::FmtArgs),
    /// Print the games that match a query
    Filter(filter::FilterArgs),
    /// Convert games and positions to FEN, EPD, UCI, JSON lines, CSV or Parquet
    Export(export::ExportArgs),
    /// Count the moves played in a position, with their results
    Explore(explore::ExploreArgs),
    /// Print each game once, keeping its best copy
    Dedupe(dedupe::DedupeArgs),
    /// Combine games into one game with variations
    Merge(merge::MergeArgs),
    /// Draw a position, or a game at a given move
    Show(show::ShowArgs),
    /// Explain a diagnostic code, or list them all
    Explain(explain::ExplainArgs),
    /// Print a completion script for a shell
    #[command(after_help = "Example:\n  stamma completions bash > ~/.stamma-completions")]
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
    #[command(flatten)]
    Evaluate(evaluate::Evaluator),
}

impl Command {
    /// Parses the process's arguments, or prints the help or a usage error and exits.
    pub fn parse_or_exit() -> Self {
        Self::try_parse().unwrap_or_else(|_| {
            let matches = Self::group_evaluators_in_help().get_matches();
            Self::from_arg_matches(&matches).unwrap_or_else(|error| error.exit())
        })
    }

    /// Returns the command line with the evaluators under a heading of their own, which clap
    /// does not support for subcommands.
    fn group_evaluators_in_help() -> clap::Command {
        let mut evaluators = evaluate::Evaluator::augment_subcommands(clap::Command::default())
            .subcommand_help_heading("Evaluators")
            .disable_help_subcommand(true)
            .disable_help_flag(true)
            .help_template("{all-args}");
        let command = Self::command().mut_subcommands(|subcommand| {
            let is_evaluator = evaluators.find_subcommand(subcommand.get_name()).is_some();
            subcommand.hide(is_evaluator)
        });
        let header = *command.get_styles().get_header();
        command.help_template(format!(
            "{{about}}\n\n{{usage-heading}} {{usage}}\n\n{header}Commands:{header:#}\n\
             {{subcommands}}\n\n{}\n{header}Options:{header:#}\n{{options}}{{after-help}}",
            evaluators.render_help().ansi()
        ))
    }

    pub fn run(self) -> Result<ExitStatus, CliError> {
        match self {
            Self::Check(args) => check::run(&args),
            Self::Fix(args) => fix::run(&args),
            Self::Fmt(args) => fmt::run(&args),
            Self::Filter(args) => filter::run(&args),
            Self::Export(args) => export::run(&args),
            Self::Explore(args) => explore::run(&args),
            Self::Dedupe(args) => dedupe::run(&args),
            Self::Merge(args) => merge::run(&args),
            Self::Show(args) => show::run(&args),
            Self::Explain(args) => explain::run(&args),
            Self::Evaluate(evaluator) => evaluate::run(&evaluator),
            Self::Completions { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut Self::command(), "stamma", &mut script);
                Stdout::new().write_all(&script)?;
                Ok(ExitStatus::Success)
            }
        }
    }
}
