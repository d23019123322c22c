//! The files of `--other-sheet`, and the report of the sheets that belong to no game.

use std::path::Path;

use stamma::Options;
use stamma::pipeline::Pipeline;
use stamma::repair::Repairer;
use stamma::stream::{Encoding, Format, ReadError};

use super::sink::format_title;
use crate::args::InputArgs;
use crate::input::{list_sources, to_read_error};
use crate::status::{CliError, print_message};

/// The name of each file, with the index of its first sheet among all sheets.
pub struct SheetFiles(Vec<(String, usize)>);

impl SheetFiles {
    /// Adds each game under `path` to `repairer`.
    pub fn read(
        path: &Path,
        encoding: Option<&'static Encoding>,
        options: Options,
        repairer: &mut Repairer,
    ) -> Result<Self, CliError> {
        let (mut files, mut sheet_count) = (Vec::new(), 0);
        let args = InputArgs { paths: vec![path.into()], text: None, encoding };
        for source in list_sources(&args, Some(Format::Pgn)) {
            files.push((source.name().into(), sheet_count));
            for game in Pipeline::new([source.clone()]).options(options).games() {
                let game = game.map_err(|error| match error {
                    ReadError::Io(error) => to_read_error(&source, error),
                    error => to_read_error(&source, std::io::Error::other(error)),
                })?;
                repairer.add_other_sheet(game);
                sheet_count += 1;
            }
        }
        match sheet_count {
            0 => Err(CliError::Usage(format!("--other-sheet {} has no game", path.display()))),
            _ => Ok(Self(files)),
        }
    }

    pub fn report_unpaired(&self, repairer: &Repairer) {
        for (index, game) in repairer.unpaired_sheets() {
            let (name, first_index) = &self.0[self.0.partition_point(|file| file.1 <= index) - 1];
            let title = format_title(name, index - first_index, game.describe().as_deref());
            print_message(
                "note",
                &format!("{title}: this sheet matches no game, and was not used"),
            );
        }
    }
}
