//! The members of zip archives.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, BufReader};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use zip::ZipReadOptions;
use zip::read::{Config, OwnedZipFileEntry};
use zip::unstable::read::ZipIterable;

use super::read_ahead::ReadAhead;
use super::sniff::require_type;

/// A file in an archive. It holds no file descriptor until it is opened.
#[derive(Clone, Debug)]
pub struct ZipMember {
    /// The path of the member within the archive.
    pub name: String,
    /// The number of earlier members with the same `name`.
    pub repetition_count: usize,
    pub archive_path: PathBuf,
    entry: Arc<OwnedZipFileEntry>,
}

impl ZipMember {
    /// Returns the files of the archive at `path` whose names satisfy `predicate`.
    pub fn list(path: &Path, predicate: impl Fn(&Path) -> bool) -> io::Result<Vec<Self>> {
        // `ZipArchive` would keep only the last of the members that share a name.
        let archive = ZipIterable::try_new(BufReader::new(File::open(path)?), Config::default());
        let mut archive = archive.or_else(|error| {
            require_type(Box::new(File::open(path)?), "zip")?;
            Err(io::Error::from(error))
        })?;
        let (mut members, mut name_counts) = (Vec::new(), HashMap::new());
        for entry in archive.files()? {
            let entry = OwnedZipFileEntry::from(entry?);
            let name = entry.name()?.into_owned();
            if entry.is_file() && predicate(Path::new(&name)) {
                let repetition_count =
                    *name_counts.entry(name.clone()).and_modify(|count| *count += 1).or_insert(0);
                let (archive_path, entry) = (path.into(), Arc::new(entry));
                members.push(Self { name, repetition_count, archive_path, entry });
            }
        }
        Ok(members)
    }

    /// Returns the decompressed size in bytes.
    pub fn size(&self) -> u64 {
        self.entry.size()
    }

    pub fn open(&self) -> ReadAhead {
        let Self { archive_path, entry, .. } = self.clone();
        ReadAhead::spawn(move |sender| {
            let mut archive = BufReader::new(File::open(archive_path)?);
            sender
                .send_all(&mut (*entry).as_ref().with_reader(&mut archive, ZipReadOptions::new())?)
        })
    }
}
