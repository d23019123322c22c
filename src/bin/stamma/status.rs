//! Exit statuses, and the errors that are not diagnostics.

use std::io;
use std::process::ExitCode;

use stamma::diagnostic::printable;

/// The exit status. The status of a run is the maximum over its inputs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum ExitStatus {
    #[default]
    Success,
    InvalidInput,
    Failure,
}

impl From<ExitStatus> for ExitCode {
    fn from(status: ExitStatus) -> Self {
        Self::from(status as u8)
    }
}

/// An error that stops a command, or its work on one input.
#[derive(Debug, thiserror::Error)]
pub enum CliError {
    #[error("{0}")]
    Usage(String),
    #[error("{0}")]
    InvalidInput(String),
    #[error("cannot read {name}: {error}{hint}")]
    Read { name: String, error: io::Error, hint: String },
    #[error("cannot write {name}, which is unchanged: {error}")]
    Replace { name: String, error: io::Error },
    #[error("cannot write {name}: {error}")]
    Write { name: String, error: io::Error },
    #[error("cannot write the output: {0}")]
    Output(#[from] io::Error),
}

impl CliError {
    /// Returns whether the reader of standard output has exited, as `head` does.
    pub fn is_broken_pipe(&self) -> bool {
        matches!(self, Self::Output(error) if error.kind() == io::ErrorKind::BrokenPipe)
    }

    /// Prints the error and returns its exit status. A broken pipe prints nothing and returns
    /// `Success`.
    pub fn print(self) -> ExitStatus {
        if self.is_broken_pipe() {
            return ExitStatus::Success;
        }
        print_message("error", &self.to_string());
        match self {
            Self::InvalidInput(_) => ExitStatus::InvalidInput,
            _ => ExitStatus::Failure,
        }
    }
}

/// Prints `label: message` on one line of standard error, with control characters escaped.
pub fn print_message(label: &str, message: &str) {
    print_to_stderr(&format!("{label}: {}\n", printable(message)));
}

/// Prints `text` to standard error, without its colours if that is not a terminal. A write error
/// is ignored, so that a closed standard error changes neither the work nor the exit status.
pub fn print_to_stderr(text: &str) {
    let _ = io::Write::write_all(&mut anstream::stderr(), text.as_bytes());
}
