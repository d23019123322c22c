//! Where the repaired text of one input goes: standard output, or the input file.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, Read, Write};

use stamma::Options;
use stamma::pgn::Reader;

use super::batch::RepairedBatch;
use crate::input::Input;
use crate::output::{GameWriter, Replacement, Stdout};
use crate::status::CliError;

pub struct Destination<'a> {
    input: &'a Input,
    /// `None` for standard output. An error is kept, as it matters only if the file changes.
    replacement: Option<io::Result<Replacement>>,
    has_changed: bool,
    /// The hash of the main lines that the new file must have.
    expected_hash: DefaultHasher,
}

impl<'a> Destination<'a> {
    pub fn new(input: &'a Input, replaces_input: bool) -> Self {
        let replacement = replaces_input.then(|| Replacement::create(input));
        Self { input, replacement, has_changed: false, expected_hash: DefaultHasher::new() }
    }

    pub fn write(
        &mut self,
        batch: &RepairedBatch,
        stdout: &mut GameWriter<Stdout>,
    ) -> Result<(), CliError> {
        self.has_changed |= batch.game_count > 0;
        batch.main_lines.iter().for_each(|moves| moves.hash(&mut self.expected_hash));
        match &mut self.replacement {
            None => {
                stdout.select_input(self.input.index);
                stdout.write_batch(&batch.text).and_then(|()| stdout.flush())?;
            }
            Some(Ok(replacement)) => {
                replacement
                    .write_all(&batch.text)
                    .map_err(|error| self.input.replace_error(error))?;
            }
            Some(Err(_)) => {}
        }
        Ok(())
    }

    /// Replaces the input file if it has changed and reads back as the repaired games, and returns
    /// whether it did.
    pub fn commit(self, options: Options) -> Result<bool, CliError> {
        let Some(replacement) = self.replacement.filter(|_| self.has_changed) else {
            return Ok(false);
        };
        let verify = |text| match hash_main_lines(text, options)? == self.expected_hash.finish() {
            true => Ok(()),
            false => Err(io::Error::other("the repaired text would not read back the same")),
        };
        replacement
            .and_then(|file| file.commit(verify))
            .map_err(|error| self.input.replace_error(error))?;
        Ok(true)
    }
}

fn hash_main_lines(text: impl Read, options: Options) -> io::Result<u64> {
    let mut hasher = DefaultHasher::new();
    for game in Reader::with_options(text, options) {
        game.map_err(io::Error::other)?.moves().hash(&mut hasher);
    }
    Ok(hasher.finish())
}
