//! The members of zip archives.

use std::fs::File;
use std::io::{self, BufReader};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use zip::ZipArchive;

use super::read_ahead::ReadAhead;
use super::sniff::require_type;

type Archive = ZipArchive<BufReader<File>>;

#[derive(Clone, Debug)]
pub struct ZipMember {
    /// The path of the member within the archive.
    pub name: String,
    /// The decompressed size in bytes.
    pub size: u64,
    index: usize,
    is_last: bool,
    pub archive_path: PathBuf,
    /// Open from the first member to the last, so that the central directory is parsed once and a
    /// directory of archives holds one file descriptor.
    archive: Arc<Mutex<Option<Archive>>>,
}

fn open_archive(path: &Path) -> io::Result<Archive> {
    ZipArchive::new(BufReader::new(File::open(path)?)).or_else(|error| {
        require_type(Box::new(File::open(path)?), "zip")?;
        Err(error.into())
    })
}

impl ZipMember {
    /// Returns the files of the archive at `path` whose names satisfy `predicate`.
    pub fn list(path: &Path, predicate: impl Fn(&Path) -> bool) -> io::Result<Vec<Self>> {
        let (archive, shared_archive) = (open_archive(path)?, Arc::default());
        let mut members = Vec::new();
        for index in 0..archive.len() {
            let entry = archive.by_index_data(index)?;
            let name = entry.name()?.into_owned();
            if entry.is_file() && predicate(Path::new(&name)) {
                let (archive_path, archive) = (path.into(), Arc::clone(&shared_archive));
                let size = entry.size();
                members.push(Self { name, size, index, is_last: false, archive_path, archive });
            }
        }
        if let Some(last) = members.last_mut() {
            last.is_last = true;
        }
        Ok(members)
    }

    pub fn open(&self) -> ReadAhead {
        let member = self.clone();
        ReadAhead::spawn(move |sender| {
            let mut cached = member.archive.lock().unwrap_or_else(PoisonError::into_inner);
            let mut archive =
                cached.take().map_or_else(|| open_archive(&member.archive_path), Ok)?;
            sender.send_all(&mut archive.by_index(member.index)?)?;
            *cached = (!member.is_last).then_some(archive);
            Ok(())
        })
    }
}
