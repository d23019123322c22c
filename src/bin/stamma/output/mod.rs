//! Standard output, output files, and reports of diagnostics.

mod file;
mod games;
mod hints;
mod plural;
mod render;
mod replace;
mod report;
mod stdout;
mod target;
mod transcode;

pub use file::OutputFile;
pub use games::{GameWriter, UTF8_BOM, append_game_source};
pub use plural::format_count;
pub use render::{DiagnosticFormat, print_diagnostics};
pub use replace::{Replacement, select_files_to_replace};
pub use report::{BatchReport, RecordReport, Reporter, describe_game};
pub use stdout::Stdout;
