//! Compressed files. The extension selects the codec.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::Path;

use super::read_ahead::{ChunkSender, ReadAhead};

/// The largest window that `zstd --long` can select, as a power of two.
const ZSTD_MAX_WINDOW_LOG: u32 = if usize::BITS > 32 { 31 } else { 30 };

/// The codec of a file, which its extension selects.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Compression {
    /// Any other extension.
    None,
    /// `.gz`
    Gzip,
    /// `.bz2`
    Bzip2,
    /// `.xz`
    Xz,
    /// `.zst`
    Zstd,
}

pub fn lowercase_extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

impl Compression {
    pub(super) fn from_extension(extension: &str) -> Self {
        match extension {
            "gz" => Self::Gzip,
            "bz2" => Self::Bzip2,
            "xz" => Self::Xz,
            "zst" => Self::Zstd,
            _ => Self::None,
        }
    }

    /// Returns the codec that the last extension of `path` names, in any letter case.
    pub fn from_path(path: &Path) -> Self {
        Self::from_extension(&lowercase_extension(path))
    }

    /// Returns a reader of the decompressed bytes of all concatenated members of `source`.
    /// Decompression runs on a thread of its own.
    pub fn new_decoder(self, source: impl Read + Send + 'static) -> Box<dyn Read + Send> {
        let decode: fn(_, &mut ChunkSender) -> io::Result<()> = match self {
            Self::None => return Box::new(source),
            Self::Gzip => |source, sender| decode_gzip(source, sender),
            Self::Bzip2 => {
                |source, sender| sender.send_all(&mut bzip2::bufread::MultiBzDecoder::new(source))
            }
            Self::Xz => {
                |source, sender| sender.send_all(&mut lzma_rust2::XzReader::new(source, true))
            }
            Self::Zstd => |source, sender| {
                let mut decoder = zstd::Decoder::with_buffer(source)?;
                decoder.window_log_max(ZSTD_MAX_WINDOW_LOG)?;
                sender.send_all(&mut decoder)
            },
        };
        let source = BufReader::with_capacity(zstd::zstd_safe::DCtx::in_size(), source);
        Box::new(ReadAhead::spawn(move |sender| decode(source, sender)))
    }

    /// Returns a writer that compresses into `sink`.
    ///
    /// # Errors
    /// Fails if the codec cannot start its stream.
    pub fn new_encoder<W: Write + Send + 'static>(self, sink: W) -> io::Result<Box<dyn Encoder>> {
        Ok(match self {
            Self::None => Box::new(io::BufWriter::new(sink)),
            Self::Gzip => Box::new(flate2::write::GzEncoder::new(sink, Default::default())),
            Self::Bzip2 => Box::new(bzip2::write::BzEncoder::new(sink, Default::default())),
            Self::Xz => Box::new(lzma_rust2::XzWriter::new(sink, Default::default())?),
            Self::Zstd => {
                let mut encoder = zstd::Encoder::new(sink, zstd::DEFAULT_COMPRESSION_LEVEL)?;
                encoder.include_checksum(true)?;
                Box::new(encoder)
            }
        })
    }
}

/// Decodes every member and, as gzip does, skips the zeros with which tape tools pad a file.
fn decode_gzip(mut source: impl BufRead, sender: &mut ChunkSender) -> io::Result<()> {
    loop {
        sender.send_all(&mut flate2::bufread::GzDecoder::new(&mut source))?;
        while let zero_count @ 1.. = source.fill_buf()?.iter().take_while(|&&b| b == 0).count() {
            source.consume(zero_count);
        }
        if source.fill_buf()?.is_empty() {
            return Ok(());
        }
    }
}

/// A writer that must be finished for its output to be complete.
pub trait Encoder: Write + Send {
    /// Writes the end of the stream.
    ///
    /// # Errors
    /// Fails if the underlying writer does.
    fn finish(self: Box<Self>) -> io::Result<()>;
}

impl<W: Write + Send> Encoder for io::BufWriter<W> {
    fn finish(mut self: Box<Self>) -> io::Result<()> {
        self.flush()
    }
}

macro_rules! impl_encoder {
    ($($encoder:ty),*) => {$(
        impl<W: Write + Send> Encoder for $encoder {
            fn finish(self: Box<Self>) -> io::Result<()> {
                (*self).finish()?.flush()
            }
        }
    )*};
}

impl_encoder!(
    flate2::write::GzEncoder<W>,
    bzip2::write::BzEncoder<W>,
    lzma_rust2::XzWriter<W>,
    zstd::Encoder<'static, W>
);
