//! Finding and opening what a command reads.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use clap::ValueEnum;
use indicatif::ProgressBar;
use stamma::stream::{Decoded, Encoding};

use crate::arguments::{Files, Format};
use crate::compression::{self, Compression};
use crate::status::Failure;

#[derive(Debug)]
pub struct Input {
    /// None for standard input.
    pub path: Option<PathBuf>,
    pub name: String,
    /// As far as the name or the user tells.
    pub format: Option<Format>,
    pub compression: Compression,
    pub encoding: Option<&'static Encoding>,
}

impl Input {
    /// The inputs that were named, or standard input.
    pub fn named(files: &Files, from: Option<Format>) -> Vec<Self> {
        let stdin = [PathBuf::from("-")];
        let paths = if files.paths.is_empty() { &stdin[..] } else { &files.paths };
        paths.iter().map(|path| Self::new(path, from, files.encoding)).collect()
    }

    /// As [`named`](Self::named), with each folder replaced by the chess files under it.
    pub fn found(files: &Files, from: Option<Format>) -> Result<Vec<Self>, Failure> {
        let mut inputs = Vec::new();
        for input in Self::named(files, from) {
            let Some(folder) = input.path.as_ref().filter(|path| path.is_dir()) else {
                inputs.push(input);
                continue;
            };
            let count = inputs.len();
            for entry in walkdir::WalkDir::new(folder).sort_by_file_name() {
                let entry = entry.map_err(|error| input.failure(io::Error::other(error)))?;
                let found = Self::new(entry.path(), None, files.encoding);
                let is_wanted =
                    found.format.is_some_and(|format| from.is_none_or(|from| from == format));
                inputs.extend((is_wanted && entry.path().is_file()).then_some(found));
            }
            if inputs.len() == count {
                return Err(input.failure(io::Error::other(
                    "the folder holds no .pgn, .fen or .epd file to read",
                )));
            }
        }
        Ok(inputs)
    }

    fn new(path: &Path, from: Option<Format>, encoding: Option<&'static Encoding>) -> Self {
        let compression = Compression::of(path);
        let unpacked =
            if compression == Compression::None { path.into() } else { path.with_extension("") };
        let format =
            from.or_else(|| Format::from_str(&compression::extension(&unpacked), false).ok());
        let path = Some(path.to_owned()).filter(|path| path != Path::new("-"));
        let name = path.as_ref().map_or("<stdin>".into(), |path| path.display().to_string());
        Self { path, name, format, compression, encoding }
    }

    /// How many bytes it has on disk, if that is known.
    pub fn size(&self) -> Option<u64> {
        Some(self.path.as_ref()?.metadata().ok().filter(|metadata| metadata.is_file())?.len())
    }

    /// The unpacked, decoded bytes.
    pub fn open(&self, progress: &ProgressBar) -> io::Result<impl Read + Send + use<>> {
        let source = match &self.path {
            Some(path) => self.compression.unpack(progress.wrap_read(File::open(path)?))?,
            None => Box::new(progress.wrap_read(io::stdin())),
        };
        Ok(Decoded::new(source, self.encoding))
    }

    pub fn failure(&self, error: io::Error) -> Failure {
        Failure::Read { name: self.name.clone(), error }
    }
}
