//! A reader whose bytes are produced on another thread, so that decompression overlaps parsing.

use std::io::{self, Read};
use std::sync::mpsc::{self, Receiver, Sender, SyncSender};

const CHUNK_BYTES: usize = 256 << 10;
const MAX_QUEUED_CHUNKS: usize = 8;

/// A buffer and the number of bytes that were read into it. A length of 0 ends the stream.
type Chunk = (Vec<u8>, usize);

/// The consuming end. When it is dropped, the producer stops at its next chunk.
pub struct ReadAhead {
    chunks: Receiver<io::Result<Chunk>>,
    free_buffers: Sender<Vec<u8>>,
    chunk: Chunk,
    offset: usize,
    is_finished: bool,
}

/// The producing end.
pub struct ChunkSender {
    chunks: SyncSender<io::Result<Chunk>>,
    free_buffers: Receiver<Vec<u8>>,
}

impl ReadAhead {
    /// Runs `produce` on a new thread. Its error is returned by `read` after the bytes it sent.
    pub fn spawn(
        produce: impl FnOnce(&mut ChunkSender) -> io::Result<()> + Send + 'static,
    ) -> Self {
        let (chunk_sender, chunks) = mpsc::sync_channel(MAX_QUEUED_CHUNKS);
        let (free_buffers, buffer_receiver) = mpsc::channel();
        let mut sender = ChunkSender { chunks: chunk_sender, free_buffers: buffer_receiver };
        std::thread::spawn(move || {
            let result = produce(&mut sender);
            // Sending fails only if the consumer has been dropped.
            let _ = sender.chunks.send(result.map(|()| Chunk::default()));
        });
        Self { chunks, free_buffers, chunk: Chunk::default(), offset: 0, is_finished: false }
    }
}

impl Read for ReadAhead {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.offset == self.chunk.1 && !self.is_finished {
            // If the producer has panicked, the stream must not look complete.
            let next = self.chunks.recv().map_err(io::Error::other)??;
            let (free_buffer, _) = std::mem::replace(&mut self.chunk, next);
            let _ = self.free_buffers.send(free_buffer);
            (self.offset, self.is_finished) = (0, self.chunk.1 == 0);
        }
        let length = (&self.chunk.0[self.offset..self.chunk.1]).read(buffer)?;
        self.offset += length;
        Ok(length)
    }
}

impl ChunkSender {
    /// Sends all of `source`.
    pub fn send_all(&mut self, source: &mut dyn Read) -> io::Result<()> {
        loop {
            let mut buffer = self.free_buffers.try_recv().unwrap_or_default();
            buffer.resize(CHUNK_BYTES, 0);
            let (mut length, mut result) = (0, Ok(1));
            while length < CHUNK_BYTES && matches!(result, Ok(1..)) {
                result = source.read(&mut buffer[length..]).inspect(|count| length += count);
            }
            if length > 0 {
                self.chunks.send(Ok((buffer, length))).map_err(|_| io::ErrorKind::BrokenPipe)?;
            }
            if result? == 0 {
                return Ok(());
            }
        }
    }
}
