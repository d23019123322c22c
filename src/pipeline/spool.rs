//! An unnamed temporary file with the text of games.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom, Write};

const BUFFER_BYTES: usize = 128 << 10;

#[derive(Debug)]
pub struct Spool {
    file: File,
    /// The offset of each game, followed by the length of the file.
    offsets: Vec<u64>,
}

impl Spool {
    pub fn create() -> io::Result<Self> {
        let file = tempfile::tempfile().map_err(add_temporary_file_context)?;
        Ok(Self { file, offsets: vec![0] })
    }

    pub fn game_count(&self) -> usize {
        self.offsets.len() - 1
    }

    /// Appends the games that end at the offsets `ends` of `text`.
    pub fn append(&mut self, text: &[u8], ends: &[usize]) -> io::Result<()> {
        let start = self.offsets[self.game_count()];
        self.offsets.extend(ends.iter().map(|&end| start + end as u64));
        self.file.write_all(text).map_err(add_temporary_file_context)
    }

    pub fn load_text(&self, index: usize) -> io::Result<Vec<u8>> {
        let mut text = vec![0; (self.offsets[index + 1] - self.offsets[index]) as usize];
        let result = (&self.file).seek(SeekFrom::Start(self.offsets[index]));
        result
            .and_then(|_| (&self.file).read_exact(&mut text))
            .map_err(add_temporary_file_context)?;
        Ok(text)
    }

    /// Passes the index and the text of each game to `visit`.
    pub fn visit_texts(
        &self,
        mut visit: impl FnMut(usize, &[u8]) -> io::Result<()>,
    ) -> io::Result<()> {
        let (mut reader, mut text) =
            (BufReader::with_capacity(BUFFER_BYTES, &self.file), Vec::new());
        reader.rewind().map_err(add_temporary_file_context)?;
        for (index, [start, end]) in self.offsets.array_windows().enumerate() {
            text.resize((end - start) as usize, 0);
            reader.read_exact(&mut text).map_err(add_temporary_file_context)?;
            visit(index, &text)?;
        }
        Ok(())
    }
}

pub fn add_temporary_file_context(error: io::Error) -> io::Error {
    io::Error::other(format!("a temporary file in {}: {error}", std::env::temp_dir().display()))
}
