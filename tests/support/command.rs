//! Running the `stamma` command.

use std::ffi::OsStr;

#[derive(Debug, PartialEq, Eq)]
pub struct Run {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

/// Returns the command, without the environment variables that change its reports.
pub fn new_command() -> std::process::Command {
    let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_stamma"));
    command.env_remove("COLUMNS").env_remove("CLICOLOR_FORCE");
    command
}

/// Runs the command with `arguments`, split at spaces, followed by `operands`.
pub fn run(arguments: &str, operands: &[&dyn AsRef<OsStr>], stdin: impl AsRef<[u8]>) -> Run {
    let mut command = assert_cmd::Command::from_std(new_command());
    command.args(arguments.split(' ')).args(operands).write_stdin(stdin.as_ref());
    let output = command.output().unwrap();
    let decode = |bytes| String::from_utf8_lossy(bytes).into_owned();
    Run {
        code: output.status.code().unwrap(),
        stdout: decode(&output.stdout),
        stderr: decode(&output.stderr),
    }
}
