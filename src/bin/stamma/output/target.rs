//! What the path of an output leads to.

use std::fs::{File, Metadata};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use atomic_write_file::AtomicWriteFile;

use super::replace::{create_temporary_file, require_writable};
use super::stdout::Stdout;

pub enum Target {
    /// A path that is not a symlink, with the metadata of its regular file if that exists.
    File(PathBuf, Option<Metadata>),
    /// A device, a pipe, or a file descriptor other than the following two.
    Stream(PathBuf),
    Stdout,
    Stderr,
}

impl Target {
    /// Follows the symlinks at `path`, dangling ones too. It stops at a file descriptor, such as
    /// `/dev/stdout`, because replacing the file behind one would undo the shell's redirection.
    pub fn resolve(path: &Path) -> io::Result<Self> {
        // A cycle of symlinks is an error here, so the loop ends.
        let metadata = match path.metadata() {
            Err(error) if error.kind() == io::ErrorKind::NotFound => None,
            metadata => Some(metadata?),
        };
        let mut path = std::path::absolute(path)?;
        while let Some(directory) = path.parent() {
            if is_descriptor_directory(directory) {
                return Ok(match path.file_name().and_then(|name| name.to_str()) {
                    Some("1") => Self::Stdout,
                    Some("2") => Self::Stderr,
                    _ => Self::Stream(path),
                });
            } else if !path.is_symlink() {
                break;
            }
            path = directory.join(path.read_link()?);
        }
        Ok(match metadata {
            Some(metadata) if !metadata.is_file() => Self::Stream(path),
            metadata => Self::File(path, metadata),
        })
    }

    /// Returns a writer and, for a regular file, the temporary file that it writes to.
    pub fn open(self) -> io::Result<(Box<dyn Write + Send>, Option<AtomicWriteFile>)> {
        let temporary_file = match self {
            Self::Stdout => return Ok((Box::new(Stdout::new()), None)),
            Self::Stderr => return Ok((Box::new(io::stderr()), None)),
            Self::Stream(path) => {
                return Ok((Box::new(File::options().append(true).open(path)?), None));
            }
            Self::File(path, None) => AtomicWriteFile::open(path)?,
            Self::File(path, Some(_)) => {
                require_writable(&path)?;
                create_temporary_file(&path)?
            }
        };
        Ok((Box::new(temporary_file.try_clone()?), Some(temporary_file)))
    }
}

/// Returns whether the entries of `directory` are the file descriptors of this process.
fn is_descriptor_directory(directory: &Path) -> bool {
    directory.canonicalize().is_ok_and(|directory| {
        Path::new("/dev/fd").canonicalize().is_ok_and(|descriptors| descriptors == directory)
    })
}
