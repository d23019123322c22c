//! Atomic replacement of an input file, with the same compression, owner and permissions.

use std::collections::HashSet;
use std::fs::{File, Metadata};
use std::io::{self, Seek, Write};
use std::path::{Path, PathBuf};

use atomic_write_file::AtomicWriteFile;
use stamma::pipeline::ExpectedRecords;
use stamma::stream::{Compression, Encoder, Format, Source};

use crate::input::detect_markdown;
use crate::status::CliError;

/// Returns `sources` with each file once, however many paths lead to it.
///
/// # Errors
/// Fails if a source is standard input, `--text`, a pipe or a device, or is UCI or Markdown.
pub fn select_files_to_replace(mut sources: Vec<Source>) -> Result<Vec<Source>, CliError> {
    if let Some(stream) = sources.iter().find(|source| source.is_stream()) {
        let name = stream.name();
        return Err(CliError::Usage(format!("--write needs files, and {name} is not one")));
    }
    let is_rewritable = |source: &Source| {
        detect_markdown(source.clone()).format().is_none_or(Format::is_rewritable)
    };
    if let Some(source) = sources.iter().find(|source| !is_rewritable(source)) {
        let name = source.name();
        return Err(CliError::Usage(format!(
            "--write replaces only PGN, FEN and EPD, and {name} is none of those"
        )));
    }
    let mut canonical_paths = HashSet::new();
    sources.retain(|source| {
        let path = source.metadata().and(source.path()).and_then(|path| path.canonicalize().ok());
        path.is_none_or(|path| canonical_paths.insert(path))
    });
    Ok(sources)
}

/// The new text of an input file. The file is unchanged unless [`Self::commit`] succeeds.
pub struct Replacement {
    encoder: Box<dyn Encoder>,
    temporary_file: AtomicWriteFile,
    compression: Compression,
    format: Format,
    /// With symlinks resolved, so that the target is replaced and not the link.
    path: PathBuf,
    /// The metadata of the file before it was read.
    metadata: Metadata,
}

impl Replacement {
    /// Creates an empty temporary file beside `source`.
    ///
    /// # Errors
    /// Fails if the file is read-only or in a zip archive, or if its owner, group or extended
    /// attributes cannot be kept.
    pub fn create(source: &Source) -> io::Result<Self> {
        let (Some(path), Some(metadata)) = (source.path(), source.metadata()) else {
            return Err(io::Error::other("it is in a zip archive; extract it first"));
        };
        let (compression, path) = (Compression::from_path(path), path.canonicalize()?);
        require_writable(&path)?;
        let temporary_file = create_temporary_file(&path)?;
        let encoder = compression.new_encoder(temporary_file.try_clone()?)?;
        let (format, metadata) = (source.format().unwrap_or_default(), metadata.clone());
        Ok(Self { encoder, temporary_file, compression, format, path, metadata })
    }

    /// Replaces the file, if the temporary file reads back as the `expected` records.
    ///
    /// # Errors
    /// Fails if writing or reading back fails, or if the file was modified after it was listed.
    pub fn commit(mut self, expected: ExpectedRecords) -> io::Result<()> {
        self.encoder.finish()?;
        self.temporary_file.rewind()?;
        expected
            .verify(self.compression.new_decoder(self.temporary_file.try_clone()?), self.format)?;
        // Writing clears the set-user-ID and set-group-ID bits.
        self.temporary_file.set_permissions(self.metadata.permissions())?;
        let version = |metadata: &Metadata| (metadata.len(), metadata.modified().ok());
        if version(&self.path.metadata()?) != version(&self.metadata) {
            return Err(io::Error::other("another program modified it during this run"));
        }
        self.temporary_file.commit()
    }
}

impl Write for Replacement {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.encoder.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.encoder.flush()
    }
}

/// Fails if the file at `path` is read-only. Renaming over it would succeed regardless, and so
/// would opening it as root.
pub fn require_writable(path: &Path) -> io::Result<()> {
    if path.metadata()?.permissions().readonly() {
        return Err(io::Error::other("it is read-only"));
    }
    File::options().write(true).open(path).map(drop)
}

/// Creates a readable temporary file that will replace the existing file at `path`, with its
/// mode, owner, group and extended attributes. On Linux those include its ACL.
#[cfg(unix)]
pub fn create_temporary_file(path: &Path) -> io::Result<AtomicWriteFile> {
    use std::os::unix::fs::{MetadataExt, OpenOptionsExt, fchown};

    use atomic_write_file::unix::OpenOptionsExt as _;

    let add_context = |subject: &'static str| {
        move |error: io::Error| io::Error::other(format!("{subject} cannot be kept: {error}"))
    };
    let mut options = AtomicWriteFile::options();
    let file =
        options.read(true).mode(0o600).preserve_mode(false).preserve_owner(false).open(path)?;
    let (old, new) = (path.metadata()?, file.metadata()?);
    if (old.uid(), old.gid()) != (new.uid(), new.gid()) {
        fchown(file.as_file(), Some(old.uid()), Some(old.gid()))
            .map_err(add_context("its owner and group"))?;
    }
    copy_extended_attributes(path, &file).map_err(add_context("its extended attributes"))?;
    file.set_permissions(old.permissions())?;
    Ok(file)
}

#[cfg(not(unix))]
pub fn create_temporary_file(path: &Path) -> io::Result<AtomicWriteFile> {
    AtomicWriteFile::options().read(true).open(path)
}

/// Makes the extended attributes of `file` equal to those at `path`. That removes an ACL that
/// `file` inherited from its directory.
#[cfg(unix)]
fn copy_extended_attributes(path: &Path, file: &File) -> io::Result<()> {
    use xattr::FileExt;

    let names = match xattr::list(path) {
        Err(error) if error.kind() == io::ErrorKind::Unsupported => return Ok(()),
        names => names?,
    };
    for name in file.list_xattr()?.chain(names) {
        match xattr::get(path, &name)? {
            value if value == file.get_xattr(&name)? => {}
            Some(value) => file.set_xattr(&name, &value)?,
            None => file.remove_xattr(&name)?,
        }
    }
    Ok(())
}
