//! The simplest form of a pipeline: the games at a path, on the calling thread.

use std::io;
use std::path::Path;

use crate::options::Options;
use crate::pgn::Reader;
use crate::stream::{Discovery, Format, Source, SourceReader};

impl Reader<SourceReader> {
    /// Opens a PGN file, which may be compressed, or each one in a zip archive or directory in turn.
    /// [`Pipeline`](super::Pipeline) adds threads, a query, and the name of each game's file.
    ///
    /// # Errors
    /// Fails if the first file cannot be opened or is not text, or if there is none.
    ///
    /// ```
    /// for game in stamma::pgn::Reader::open("examples/club.pgn")? {
    ///     assert!(game?.tag("Round").is_some());
    /// }
    /// # Ok::<(), stamma::stream::ReadError>(())
    /// ```
    pub fn open(path: impl AsRef<Path>) -> io::Result<Self> {
        Self::open_with(path, Options::new())
    }

    /// Opens `path` as [`open`](Self::open) does, with `options`.
    ///
    /// # Errors
    /// Fails as `open` does.
    pub fn open_with(path: impl AsRef<Path>, options: Options) -> io::Result<Self> {
        let sources = Discovery::new(path.as_ref(), Some(Format::Pgn)).sources;
        let mut streams = sources.into_iter().map(move |source: Source| {
            Ok(Format::Pgn.split(source.open()?.keep_utf8_bom(), options))
        });
        let first: io::Result<_> = streams.next().expect("a discovery has a source");
        Ok(Self::from_batches(first?, Some(Box::new(streams)), options))
    }
}
