//! An output file that appears only when it is complete.

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;

use atomic_write_file::AtomicWriteFile;

use super::replace::{create_temporary_file, require_writable};
use crate::input::{Compression, Encoder, Input, is_zip};
use crate::status::{CliError, ExitStatus};

/// A file that is written atomically, and compressed if its extension says so.
pub struct OutputFile {
    name: String,
    encoder: Box<dyn Encoder>,
    /// `None` for a device or a pipe, which is written directly.
    temporary_file: Option<AtomicWriteFile>,
}

impl OutputFile {
    /// Starts a file that will appear at `path`.
    ///
    /// # Errors
    /// Fails if `path` is `-` or one of `inputs`, ends in `.zip`, or cannot be written. Unless
    /// `may_overwrite`, it also fails if `path` is a regular file that is not empty.
    pub fn create(path: &Path, inputs: &[Input], may_overwrite: bool) -> Result<Self, CliError> {
        let name = path.display().to_string();
        if name == "-" {
            let reason = "`-` stands only for standard input; name a file";
            return Err(CliError::Usage(format!("cannot write {name}: {reason}")));
        }
        if path.is_file() && inputs.iter().any(|input| input.reads_file(path)) {
            return Err(CliError::Usage(format!("the output {name} is also an input")));
        }
        if is_zip(path) {
            let reason = "zip archives are only read; use .gz, .bz2, .xz or .zst";
            return Err(CliError::Usage(format!("cannot write {name}: {reason}")));
        }
        // In `--duplicates *.pgn`, the shell makes the first of the files the output.
        if !may_overwrite && path.metadata().is_ok_and(|file| file.is_file() && file.len() > 0) {
            let advice = "name a new file, or pass --force to replace it";
            return Err(CliError::Usage(format!("the output {name} already exists; {advice}")));
        }
        let open = || -> io::Result<_> {
            let temporary_file = match path.metadata() {
                Ok(metadata) if metadata.is_file() => {
                    require_writable(path)?;
                    create_temporary_file(&path.canonicalize()?)?
                }
                Ok(_) => return Ok((File::options().write(true).open(path)?, None)),
                Err(_) => AtomicWriteFile::open(path)?,
            };
            Ok((temporary_file.try_clone()?, Some(temporary_file)))
        };
        let opened = open().and_then(|(file, temporary_file)| {
            Ok((Compression::from_path(path).new_encoder(file)?, temporary_file))
        });
        match opened {
            Ok((encoder, temporary_file)) => Ok(Self { name, encoder, temporary_file }),
            Err(error) => Err(CliError::Write { name, error }),
        }
    }

    /// Finishes the file and moves it into place.
    pub fn commit(self) -> Result<(), CliError> {
        let commit = || self.temporary_file.map_or(Ok(()), AtomicWriteFile::commit);
        let result = self.encoder.finish().and_then(|()| commit());
        result.map_err(|error| CliError::Write { name: self.name, error })
    }

    /// Commits the file unless the run that wrote it had the error `result`, or a `status` that
    /// shows that an input could not be read.
    pub fn commit_if_complete(
        self,
        result: Result<(), CliError>,
        status: ExitStatus,
    ) -> Result<(), CliError> {
        let error = match result {
            Ok(()) if status < ExitStatus::Failure => return self.commit(),
            Ok(()) => io::Error::other("it would lack the input that could not be read"),
            Err(CliError::Output(error)) => error,
            Err(error) => return Err(error),
        };
        Err(CliError::Write { name: self.name, error })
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
