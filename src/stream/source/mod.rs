//! One input, and how to open it.

mod compression;
mod discover;
mod format;
mod markdown;
mod read_ahead;
mod sniff;
mod zip;

use std::fmt;
use std::fs::{File, Metadata};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

pub use self::compression::{Compression, Encoder};
pub use self::discover::Discovery;
pub use self::format::Format;
pub(crate) use self::markdown::extract_code_blocks;
pub use self::sniff::MissingByteOrderMark;
use self::sniff::{require_text, require_type};
use self::zip::ZipMember;
use super::decode::{Decoded, Encoding};

/// The decompressed bytes of a [`Source`].
pub type SourceReader = Box<dyn Read + Send>;

/// A named input that has not been opened: a file, a member of a zip archive, or a stream.
///
/// ```
/// use stamma::stream::{Format, Source};
///
/// let source = Source::from_path("examples/suite.epd");
/// assert_eq!(source.format(), Some(Format::Epd));
/// assert!(std::io::read_to_string(source.open()?)?.contains("bm "));
/// # Ok::<(), std::io::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Source {
    origin: Origin,
    name: String,
    format: Option<Format>,
    encoding: Option<&'static Encoding>,
}

#[derive(Clone, Debug)]
enum Origin {
    Stdin,
    Stream(SharedStream),
    /// A path, with the metadata that it had before it was read if it is a regular file.
    File(PathBuf, Option<Metadata>),
    ZipMember(ZipMember),
    /// A message that opening returns, so that it is reported in order with the other sources.
    Unreadable(String),
}

/// A reader, until it is taken by the first of the clones that is opened.
#[derive(Clone)]
struct SharedStream(Arc<Mutex<Option<SourceReader>>>);

impl fmt::Debug for SharedStream {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SharedStream").finish_non_exhaustive()
    }
}

impl Source {
    fn new(origin: Origin, name: &Path) -> Self {
        let format = Format::from_path(name).filter(|&format| format != Format::Markdown);
        Self { origin, name: name.display().to_string(), format, encoding: None }
    }

    /// Returns the file at `path`. Its extensions give its [`Compression`] and its [`Format`].
    /// For a directory or a zip archive, use [`Discovery`].
    pub fn from_path(path: impl AsRef<Path>) -> Self {
        let path = path.as_ref();
        Self::new(Origin::File(path.into(), path.metadata().ok().filter(Metadata::is_file)), path)
    }

    /// Returns a stream that is not compressed. It can be opened once.
    pub fn from_reader(name: &str, reader: impl Read + Send + 'static) -> Self {
        let stream = SharedStream(Arc::new(Mutex::new(Some(Box::new(reader)))));
        Self::new(Origin::Stream(stream), Path::new(name))
    }

    /// Returns standard input, whose name is `<stdin>`.
    pub fn stdin() -> Self {
        Self::new(Origin::Stdin, Path::new("<stdin>"))
    }

    /// Returns a source that fails with `message` when it is opened.
    pub fn unreadable(path: &Path, message: String) -> Self {
        Self::new(Origin::Unreadable(message), path)
    }

    /// Sets the format, whatever the extension is.
    #[must_use]
    pub fn with_format(self, format: Format) -> Self {
        Self { format: Some(format), ..self }
    }

    /// Names the encoding of text that is not UTF-8. With `None`, it is guessed for each record.
    #[must_use]
    pub fn with_encoding(self, encoding: Option<&'static Encoding>) -> Self {
        Self { encoding, ..self }
    }

    /// Returns the name to use in messages.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Returns the format, if it was set or the extension gives it. Otherwise PGN is assumed.
    pub fn format(&self) -> Option<Format> {
        self.format
    }

    /// Returns the encoding that was named.
    pub fn encoding(&self) -> Option<&'static Encoding> {
        self.encoding
    }

    /// Returns the path that is opened, which for a member is that of its archive.
    pub fn path(&self) -> Option<&Path> {
        match &self.origin {
            Origin::File(path, _) => Some(path),
            Origin::ZipMember(member) => Some(&member.archive_path),
            _ => None,
        }
    }

    /// Returns the metadata of a regular file, as it was when the source was created.
    pub fn metadata(&self) -> Option<&Metadata> {
        if let Origin::File(_, metadata) = &self.origin { metadata.as_ref() } else { None }
    }

    /// Returns whether this is standard input.
    pub fn is_stdin(&self) -> bool {
        matches!(self.origin, Origin::Stdin)
    }

    /// Returns whether this can be read only once, as standard input, a pipe or a device can.
    pub fn is_stream(&self) -> bool {
        match &self.origin {
            Origin::Stdin | Origin::Stream(_) => true,
            Origin::File(path, metadata) => metadata.is_none() && path.exists(),
            Origin::ZipMember(_) | Origin::Unreadable(_) => false,
        }
    }

    /// Returns the number of bytes that reading it counts as progress, unless it is a stream.
    pub fn size(&self) -> Option<u64> {
        match &self.origin {
            Origin::Stdin | Origin::Stream(_) => None,
            Origin::File(_, metadata) => metadata.as_ref().map(Metadata::len),
            Origin::ZipMember(member) => Some(member.size()),
            Origin::Unreadable(_) => Some(0),
        }
    }

    /// Returns a reader of the decompressed and decoded text.
    ///
    /// # Errors
    /// Fails if the source cannot be opened, is not text, or is a stream that was opened before.
    pub fn open(&self) -> io::Result<Decoded<SourceReader>> {
        self.open_counted(Arc::default())
    }

    /// As [`open`](Self::open), and adds the bytes that are read from the source to `byte_count`.
    pub(crate) fn open_counted(
        &self,
        byte_count: Arc<AtomicU64>,
    ) -> io::Result<Decoded<SourceReader>> {
        let (source, path): (SourceReader, &Path) = match &self.origin {
            Origin::Stdin => (Box::new(io::stdin()), Path::new("")),
            Origin::Stream(SharedStream(stream)) => {
                let reader = stream.lock().unwrap_or_else(PoisonError::into_inner).take();
                (reader.ok_or_else(|| io::Error::other("it has been read already"))?, Path::new(""))
            }
            Origin::File(path, _) => (Box::new(File::open(path)?), path),
            Origin::ZipMember(member) => (Box::new(member.open()), Path::new(&member.name)),
            Origin::Unreadable(message) => return Err(io::Error::other(message.clone())),
        };
        let mut source: SourceReader = Box::new(Counted { source, byte_count });
        let compression = Compression::from_path(path);
        if compression != Compression::None {
            let extension = compression::lowercase_extension(path);
            source = compression.new_decoder(require_type(source, &extension)?);
        }
        Ok(Decoded::new(require_text(source, self.encoding)?, self.encoding))
    }
}

struct Counted {
    source: SourceReader,
    byte_count: Arc<AtomicU64>,
}

impl Read for Counted {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.source.read(buffer)?;
        self.byte_count.fetch_add(length as u64, Ordering::Relaxed);
        Ok(length)
    }
}
