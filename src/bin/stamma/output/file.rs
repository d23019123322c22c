//! An output file that appears only when it is complete.

use std::io::{self, Write};
use std::path::Path;

use atomic_write_file::AtomicWriteFile;
use stamma::stream::{Compression, Encoder, Source};

use super::target::Target;
use crate::input::reads_file;
use crate::status::CliError;

/// How much of its input a run has read.
#[derive(Clone, Copy)]
pub enum Coverage {
    Complete,
    /// An input could not be read to its end.
    Truncated,
    /// Every record was rejected for its errors.
    OnlyErrors,
    /// The input has no records.
    Empty,
}

/// A file that is written atomically, and compressed if its extension says so.
pub struct OutputFile {
    name: String,
    encoder: Box<dyn Encoder>,
    /// `None` for a device, a pipe or a file descriptor, which is written directly.
    temporary_file: Option<AtomicWriteFile>,
    /// Whether the file exists and is not empty.
    replaces_content: bool,
}

impl OutputFile {
    /// Starts a file that will appear at `path`.
    ///
    /// # Errors
    /// Fails if `path` is `-` or one of `sources`, ends in `.zip`, or cannot be written. Unless
    /// `may_overwrite`, it also fails if `path` is a regular file that is not empty.
    pub fn create(path: &Path, sources: &[Source], may_overwrite: bool) -> Result<Self, CliError> {
        let name = path.display().to_string();
        if name == "-" {
            let reason = "`-` stands only for standard input; name a file";
            return Err(CliError::Usage(format!("cannot write {name}: {reason}")));
        }
        if path.is_file() && sources.iter().any(|source| reads_file(source, path)) {
            return Err(CliError::Usage(format!("the output {name} is also an input")));
        }
        if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("zip")) {
            let reason = "zip archives are only read; use .gz, .bz2, .xz or .zst";
            return Err(CliError::Usage(format!("cannot write {name}: {reason}")));
        }
        let to_write_error = |error| CliError::Write { name: name.clone(), error };
        let target = Target::resolve(path).map_err(to_write_error)?;
        let replaces_content = matches!(&target, Target::File(_, Some(file)) if file.len() > 0);
        // In `--duplicates *.pgn`, the shell makes the first of the files the output.
        if replaces_content && !may_overwrite {
            let advice = "name a new file, or pass --force to replace it";
            return Err(CliError::Usage(format!("the output {name} already exists; {advice}")));
        }
        let (sink, temporary_file) = target.open().map_err(to_write_error)?;
        let encoder = Compression::from_path(path).new_encoder(sink).map_err(to_write_error)?;
        Ok(Self { name, encoder, temporary_file, replaces_content })
    }

    /// Finishes the file and moves it into place, unless the run that wrote it had the error
    /// `result`, or `coverage` shows that the file is not a complete result.
    pub fn commit_if_complete(
        self,
        result: Result<(), CliError>,
        coverage: Coverage,
    ) -> Result<(), CliError> {
        let Self { name, encoder, temporary_file, replaces_content } = self;
        let reject = |reason| Err(io::Error::other(reason));
        let result = match (result, coverage) {
            (Err(CliError::Output(error)), _) => Err(error),
            (Err(error), _) => return Err(error),
            // What a stream has received cannot be taken back.
            _ if temporary_file.is_none() => encoder.finish(),
            (_, Coverage::Truncated) => reject("it would lack the input that could not be read"),
            (_, Coverage::OnlyErrors) => reject("every game or position in the input has errors"),
            (_, Coverage::Empty) if replaces_content => {
                reject("the input has no games or positions")
            }
            _ => encoder
                .finish()
                .and_then(|()| temporary_file.map_or(Ok(()), AtomicWriteFile::commit)),
        };
        result.map_err(|error| match replaces_content {
            true => CliError::Replace { name, error },
            false => CliError::Write { name, error },
        })
    }
}

impl Write for OutputFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.encoder.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.encoder.flush()
    }
}
