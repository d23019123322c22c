//! The file of `--openings`.

use std::path::Path;

use stamma::pgn::{Openings, OpeningsError};

use crate::output::print_diagnostics;
use crate::status::CliError;

/// Reads the opening names at `path`, and prints the diagnostics of a file that has errors.
pub fn load_openings(path: &Path) -> Result<Openings, CliError> {
    Openings::open(path).map_err(|error| match error {
        OpeningsError::Invalid { name, error } => {
            _ = print_diagnostics(error.diagnostics(), &name);
            CliError::Usage(format!("the openings file {name} is not valid"))
        }
        error => CliError::Usage(error.to_string()),
    })
}
