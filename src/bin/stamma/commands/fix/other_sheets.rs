//! The files of `--other-sheet`, and the report of the sheets that belong to no game.

use std::path::Path;

use indicatif::ProgressBar;
use stamma::Options;
use stamma::pgn::Games;
use stamma::repair::Repairer;
use stamma::stream::Encoding;

use super::batch::format_title;
use crate::args::{InputArgs, InputFormat};
use crate::input::list_inputs;
use crate::output::describe_game;
use crate::record::split_batches;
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
        for input in
            list_inputs(&InputArgs { paths: vec![path.into()], text: None, encoding }, None)
        {
            files.push((input.name.clone(), sheet_count));
            let source =
                input.open(&ProgressBar::hidden()).map_err(|error| input.read_error(error))?;
            for batch in split_batches(source, InputFormat::Pgn, options) {
                let batch =
                    batch.map_err(|error| input.read_error(std::io::Error::other(error)))?;
                for game in Games::in_batch(&batch, options) {
                    repairer.add_other_sheet(game);
                    sheet_count += 1;
                }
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
            let title = format_title(name, index - first_index, describe_game(game).as_deref());
            print_message(
                "note",
                &format!("{title}: this sheet matches no game, and was not used"),
            );
        }
    }
}
