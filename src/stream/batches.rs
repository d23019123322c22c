//! Splitting a stream at game or line boundaries.

use std::fmt;
use std::io::{self, Read};
use std::sync::{Arc, Mutex};

use crate::diagnostic::{DiagnosticSink, Error, Limit, Location, Locator};
use crate::options::Options;
use crate::syntax::primitives::skip_whitespace;
use crate::text::Span;

/// The size of a read: large enough to amortise the system call, and small enough for the L2 cache.
const BATCH_BYTES: usize = 96 << 10;

/// The reason why a stream could not be read to its end.
///
/// ```
/// use stamma::{Options, stream::{Batches, ReadError}};
///
/// let mut endless = Batches::of_lines(std::io::repeat(b'8'), Options::new().max_length(1000));
/// std::assert_matches!(endless.next(), Some(Err(ReadError::TooLong(_))));
/// assert!(endless.next().is_none());
/// ```
#[derive(Debug)]
pub enum ReadError {
    /// The source failed.
    Io(io::Error),
    /// One game or line is over the [limit](Options::max_length).
    TooLong(Error),
}

impl fmt::Display for ReadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Io(error) => fmt::Display::fmt(error, f),
            Self::TooLong(error) => fmt::Display::fmt(error, f),
        }
    }
}

impl std::error::Error for ReadError {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        match self {
            Self::Io(error) => error.source(),
            Self::TooLong(error) => error.source(),
        }
    }
}

impl From<io::Error> for ReadError {
    fn from(error: io::Error) -> Self {
        Self::Io(error)
    }
}

impl miette::Diagnostic for ReadError {}

/// Whole games or whole lines, with their offset and location in the stream.
///
/// ```
/// use stamma::{Options, stream::Batches};
///
/// let batch = Batches::of_lines(&b"a\nb\n"[..], Options::new()).next().unwrap()?;
/// assert_eq!(batch.text(), b"a\nb\n");
/// # Ok::<(), stamma::stream::ReadError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Batch {
    /// The text, followed by initialised bytes that have no meaning.
    buffer: Vec<u8>,
    length: usize,
    offset: usize,
    start: Location,
    pool: BufferPool,
}

/// The buffers of dropped batches. Reading into one needs neither allocation nor zeroing.
type BufferPool = Arc<Mutex<Vec<Vec<u8>>>>;

impl Drop for Batch {
    fn drop(&mut self) {
        const MAX_POOLED_BUFFERS: usize = 8;
        if let Ok(mut pool) = self.pool.lock()
            && pool.len() < MAX_POOLED_BUFFERS
            && self.buffer.len() <= 2 * BATCH_BYTES
        {
            pool.push(std::mem::take(&mut self.buffer));
        }
    }
}

impl Batch {
    /// Returns the bytes. The concatenation of the batches of a stream is the stream.
    pub fn text(&self) -> &[u8] {
        &self.buffer[..self.length]
    }

    /// Returns the offset of [`text`](Self::text) in the stream.
    pub fn offset(&self) -> usize {
        self.offset
    }

    /// Returns the first `length` bytes of the buffer, after extending it if it is shorter.
    fn reserve(&mut self, length: usize) -> &mut [u8] {
        self.buffer.resize(self.buffer.len().max(length), 0);
        &mut self.buffer[..length]
    }

    /// Returns a batch of `text`, which stands at `offset` of this batch and at the location `start`.
    #[cfg(feature = "compression")]
    pub(crate) fn with_text(&self, text: Vec<u8>, offset: usize, start: Location) -> Self {
        let (offset, pool) = (self.offset.wrapping_add(offset), self.pool.clone());
        Self { length: text.len(), buffer: text, offset, start, pool }
    }

    pub(crate) fn locator(&self) -> Locator<'_> {
        Locator::within_stream(self.text(), self.offset, self.start)
    }
}

/// An iterator of [`Batch`]es, in memory that does not grow with the stream. It ends after an error.
///
/// It reads bytes as they are; wrap the source in `Decoded` to read UTF-16 too.
///
/// ```
/// use stamma::{Options, pgn::Games, stream::Batches};
///
/// let file = "[Event \"?\"]\n1. e4 *\n".repeat(20_000);
/// let batches = Batches::of_games(file.as_bytes(), Options::new()).collect::<Result<Vec<_>, _>>()?;
/// assert!(batches.len() > 1);
/// assert_eq!(batches.iter().flat_map(|b| Games::in_batch(b, Options::new())).count(), 20_000);
/// # Ok::<(), stamma::stream::ReadError>(())
/// ```
#[derive(Debug)]
pub struct Batches<R> {
    source: R,
    is_exhausted: bool,
    find_boundary: BoundaryFinder,
    options: Options,
    /// The bytes that have been read past the last boundary.
    pending: Batch,
    /// A read error, which is returned after the complete games or lines that precede it.
    error: Option<io::Error>,
}

/// Returns the last offset at which a text that may end anywhere can be split.
type BoundaryFinder = fn(&[u8], Options) -> Option<usize>;

impl<R: Read> Batches<R> {
    /// Returns batches of whole lines, for FEN and EPD.
    pub fn of_lines(source: R, options: Options) -> Self {
        // The last byte may be the first half of a CRLF.
        Self::new(source, options, |text, _| {
            Some(memchr::memrchr2(b'\n', b'\r', text.trim_suffix(b"\r"))? + 1)
        })
    }

    pub(crate) fn new(source: R, options: Options, find_boundary: BoundaryFinder) -> Self {
        let (buffer, pool) = Default::default();
        let pending = Batch { buffer, length: 0, offset: 0, start: Location::START, pool };
        Self { source, is_exhausted: false, find_boundary, options, pending, error: None }
    }

    /// Returns the source.
    pub fn get_ref(&self) -> &R {
        &self.source
    }

    /// Reads at least as many bytes as are pending, so that the search for a boundary stays linear.
    fn fill(&mut self) {
        let mut length = self.pending.length;
        let remaining_capacity = (self.options.max_length + BATCH_BYTES).saturating_sub(length);
        let buffer = self.pending.reserve(length + length.min(remaining_capacity).max(BATCH_BYTES));
        while length < buffer.len() && self.error.is_none() {
            match self.source.read(&mut buffer[length..]) {
                Ok(0) => break,
                Ok(byte_count) => length += byte_count,
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => self.error = Some(error),
            }
        }
        self.is_exhausted = length < buffer.len();
        self.pending.length = length;
    }

    /// Removes and returns the first `length` pending bytes.
    fn split_off(&mut self, length: usize) -> Batch {
        let Batch { offset, start, ref pool, .. } = self.pending;
        let (text, rest) = self.pending.text().split_at(length);
        let pooled_buffer = pool.lock().ok().and_then(|mut pool| pool.pop());
        let mut next = Batch {
            buffer: pooled_buffer.unwrap_or_default(),
            length: rest.len(),
            offset: offset.wrapping_add(length),
            start: start.after(text),
            pool: pool.clone(),
        };
        next.reserve(rest.len()).copy_from_slice(rest);
        self.pending.length = length;
        std::mem::replace(&mut self.pending, next)
    }

    fn build_length_error(&self) -> ReadError {
        let start = self.pending.length - skip_whitespace(self.pending.text()).len();
        let mut sink = DiagnosticSink::default();
        sink.report(Span::new(start, start), Limit::Length(self.options.max_length));
        ReadError::TooLong(sink.locate(&mut self.pending.locator()).swap_remove(0).into())
    }
}

impl<R: Read> Iterator for Batches<R> {
    type Item = Result<Batch, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        while !self.is_exhausted {
            self.fill();
            let boundary = match self.is_exhausted && self.error.is_none() {
                true => Some(self.pending.length),
                false => (self.find_boundary)(self.pending.text(), self.options),
            };
            if let Some(length @ 1..) = boundary {
                return Some(Ok(self.split_off(length)));
            }
            if self.pending.length >= self.options.max_length + BATCH_BYTES {
                self.is_exhausted = true;
                return Some(Err(self.build_length_error()));
            }
        }
        self.error.take().map(|error| Err(error.into()))
    }
}
