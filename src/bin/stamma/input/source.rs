//! One input, and how to open it.

use std::fs::{File, Metadata};
use std::io::{self, IsTerminal, Read};
use std::path::{Path, PathBuf};

use indicatif::ProgressBar;
use stamma::stream::{Decoded, Encoding};

use super::compression::{Compression, lowercase_extension};
use super::sniff::{require_text, require_type};
use super::zip::ZipMember;
use crate::args::InputFormat;
use crate::status::{CliError, print_message};

#[derive(Debug)]
pub enum Source {
    Stdin,
    /// The value of `--text`.
    Text(String),
    /// A path, with the metadata that it had before it was read if it is a regular file.
    File(PathBuf, Option<Metadata>),
    ZipMember(ZipMember),
    /// A directory or archive that could not be listed. Opening it returns this message, so that
    /// the error is reported in order and the other inputs are still read.
    Unreadable(String),
}

#[derive(Debug)]
pub struct Input {
    pub source: Source,
    /// The index among the inputs of the run, before any of them is skipped.
    pub index: usize,
    /// The name to use in messages.
    pub name: String,
    /// The format that `--from` or the extension gives.
    pub format: Option<InputFormat>,
    /// The value of `--encoding`.
    pub encoding: Option<&'static Encoding>,
}

impl Input {
    /// Returns the path if the input is a regular file.
    pub fn path(&self) -> Option<&Path> {
        if let Source::File(path, Some(_)) = &self.source { Some(path) } else { None }
    }

    /// Returns whether the input is read from the existing file at `path`, under any name.
    pub fn reads_file(&self, path: &Path) -> bool {
        use same_file::Handle;
        let handle = match &self.source {
            Source::Stdin => Handle::stdin(),
            Source::File(path, Some(_)) => Handle::from_path(path),
            Source::ZipMember(member) => Handle::from_path(&member.archive_path),
            _ => return false,
        };
        handle.is_ok_and(|handle| Handle::from_path(path).is_ok_and(|other| handle == other))
    }

    /// Returns the number of bytes by which reading the input advances a progress bar.
    pub fn size(&self) -> Option<u64> {
        match &self.source {
            Source::Stdin => None,
            Source::Text(_) | Source::Unreadable(_) => Some(0),
            Source::File(_, metadata) => metadata.as_ref().map(Metadata::len),
            Source::ZipMember(member) => Some(member.size()),
        }
    }

    /// Returns a reader of the decompressed and decoded text.
    ///
    /// # Errors
    /// Fails if the input cannot be opened or is not text.
    pub fn open(&self, progress: &ProgressBar) -> io::Result<Decoded<Box<dyn Read + Send>>> {
        let source: Box<dyn Read + Send> = match &self.source {
            Source::Stdin => {
                if io::stdin().is_terminal() {
                    let key = if cfg!(windows) { "Ctrl-Z" } else { "Ctrl-D" };
                    print_message(
                        "note",
                        &format!("reading standard input; press {key} to end it"),
                    );
                }
                Box::new(progress.wrap_read(io::stdin()))
            }
            Source::Text(text) => Box::new(io::Cursor::new(text.clone())),
            Source::File(path, _) => {
                let file = File::open(path).map_err(|error| add_text_hint(error, path))?;
                wrap_in_decoder(Box::new(progress.wrap_read(file)), path)?
            }
            Source::ZipMember(member) => wrap_in_decoder(
                Box::new(progress.wrap_read(member.open())),
                Path::new(&member.name),
            )?,
            Source::Unreadable(message) => return Err(io::Error::other(message.clone())),
        };
        Ok(Decoded::new(require_text(source, self.encoding)?, self.encoding))
    }

    pub fn read_error(&self, error: io::Error) -> CliError {
        CliError::Read { name: self.name.clone(), error }
    }

    pub fn replace_error(&self, error: io::Error) -> CliError {
        CliError::Replace { name: self.name.clone(), error }
    }
}

/// Returns a reader that undoes the compression that the extension of `path` names.
fn wrap_in_decoder(source: Box<dyn Read + Send>, path: &Path) -> io::Result<Box<dyn Read + Send>> {
    let extension = lowercase_extension(path);
    Ok(match Compression::from_extension(&extension) {
        Compression::None => source,
        compression => compression.new_decoder(require_type(source, &extension)?),
    })
}

/// Suggests `--text` if `path` does not exist and has no plausible file extension.
fn add_text_hint(error: io::Error, path: &Path) -> io::Error {
    let has_extension = path.extension().is_some_and(|extension| {
        matches!(extension.as_encoded_bytes(), [first, rest @ ..]
            if first.is_ascii_alphabetic() && rest.iter().all(u8::is_ascii_alphanumeric))
    });
    let is_missing =
        matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::InvalidFilename);
    if has_extension || !is_missing {
        return error;
    }
    let quoted = path.to_string_lossy().replace('\'', r"'\''");
    io::Error::new(error.kind(), format!("{error}; to pass it as text, use --text '{quoted}'"))
}
