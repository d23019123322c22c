//! The `stamma` command. It uses only the public API of the library.

mod args;
mod commands;
mod input;
mod openings;
mod output;
mod selection;
mod sink;
mod status;

use std::process::ExitCode;

use commands::Command;
use status::CliError;

fn main() -> ExitCode {
    Command::parse_or_exit().run().unwrap_or_else(CliError::print).into()
}
