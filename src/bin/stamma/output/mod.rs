//! Standard output, output files, and reports of diagnostics.

mod file;
mod hints;
mod plural;
mod render;
mod replace;
mod report;
mod stdout;
mod stdout_file;
mod target;

pub use file::OutputFile;
pub use plural::format_count;
pub use render::{DiagnosticFormat, print_diagnostics};
pub use replace::{Replacement, select_files_to_replace};
pub use report::Reporter;
pub use stdout::Stdout;
pub use stdout_file::StdoutFile;
