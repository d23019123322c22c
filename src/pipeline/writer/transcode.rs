//! One encoding for the text of several inputs: their own if they share it, and otherwise UTF-8.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, BufReader, BufWriter, Read, Seek, Write};

use tempfile::SpooledTempFile;

use crate::options::Options;
use crate::pgn::Games;
use crate::pipeline::spool::add_temporary_file_context;
use crate::stream::{Encoding, guess_encoding};

/// The encoding of an input is guessed from this much of its text that is not UTF-8.
const SAMPLE_BYTES: usize = 64 << 10;
/// A larger backlog moves to a temporary file.
const MAX_BACKLOG_MEMORY_BYTES: usize = 8 << 20;
/// Consecutive writes from one input share a chunk of the backlog until it has this length.
const CHUNK_BYTES: usize = 128 << 10;

/// The names of the guessed encodings, by the index of each source that was converted to UTF-8.
pub type Conversions = BTreeMap<usize, BTreeSet<&'static str>>;

#[derive(Debug)]
pub struct Transcoder<W> {
    output: W,
    options: Options,
    state: State,
    input_index: usize,
    conversions: Conversions,
}

#[derive(Debug)]
enum State {
    /// Bytes pass unchanged.
    Disabled,
    /// The output so far is ASCII.
    Ascii,
    /// All text so far has one legacy encoding. A later input decides whether it is converted.
    Legacy(Backlog),
    Utf8,
}

/// The text from the first byte in a legacy encoding on, which has not been written yet.
#[derive(Debug)]
struct Backlog {
    file: BufWriter<SpooledTempFile>,
    /// The input index and the length of each run of whole records in `file`.
    chunks: Vec<(usize, usize)>,
    /// The first lines of the current input that are not ASCII.
    sample: Vec<u8>,
    /// The encoding of the earlier inputs.
    encoding: Option<&'static Encoding>,
    has_conflict: bool,
}

impl<W: Write> Transcoder<W> {
    pub fn new(output: W, options: Options, is_enabled: bool) -> Self {
        let state = if is_enabled { State::Ascii } else { State::Disabled };
        Self { output, options, state, input_index: 0, conversions: BTreeMap::new() }
    }

    /// Sets the input of the following text, and returns whether it has changed.
    pub fn select_input(&mut self, input_index: usize) -> bool {
        let has_changed = std::mem::replace(&mut self.input_index, input_index) != input_index;
        if has_changed && let State::Legacy(backlog) = &mut self.state {
            backlog.end_input();
        }
        has_changed
    }

    /// Writes `text`, which consists of whole games or whole lines.
    pub fn write_records(&mut self, text: &[u8]) -> io::Result<()> {
        match &mut self.state {
            State::Disabled => self.output.write_all(text),
            State::Ascii if text.is_ascii() => self.output.write_all(text),
            State::Ascii => {
                let is_utf8 = str::from_utf8(text).is_ok();
                self.state = if is_utf8 { State::Utf8 } else { State::Legacy(Backlog::new()) };
                self.write_records(text)
            }
            State::Legacy(backlog) => {
                backlog.push(self.input_index, text)?;
                if backlog.has_conflict { self.drain_backlog() } else { Ok(()) }
            }
            State::Utf8 => self.write_as_utf8(self.input_index, text),
        }
    }

    pub fn flush(&mut self) -> io::Result<()> {
        self.output.flush()
    }

    pub fn finish(mut self) -> io::Result<Conversions> {
        self.drain_backlog()?;
        self.output.flush()?;
        Ok(self.conversions)
    }

    /// Writes the backlog, as UTF-8 if its encodings conflict.
    fn drain_backlog(&mut self) -> io::Result<()> {
        let State::Legacy(mut backlog) = std::mem::replace(&mut self.state, State::Utf8) else {
            return Ok(());
        };
        backlog.end_input();
        backlog.file.rewind().map_err(add_temporary_file_context)?;
        let (mut reader, mut text) = (BufReader::new(backlog.file.get_mut()), Vec::new());
        for (input_index, length) in backlog.chunks {
            text.resize(length, 0);
            reader.read_exact(&mut text).map_err(add_temporary_file_context)?;
            match backlog.has_conflict {
                true => self.write_as_utf8(input_index, &text)?,
                false => self.output.write_all(&text)?,
            }
        }
        Ok(())
    }

    /// Decodes each game of `text` with its own guess, as the parsers do.
    fn write_as_utf8(&mut self, input_index: usize, text: &[u8]) -> io::Result<()> {
        if str::from_utf8(text).is_ok() {
            return self.output.write_all(text);
        }
        let game_ends = Games::new(text, self.options).map(|game| game.span().end);
        let mut start = 0;
        for end in game_ends.chain([text.len()]) {
            let (game, mut encoding) = (&text[std::mem::replace(&mut start, end)..end], None);
            for line in split_lines(game) {
                if str::from_utf8(line).is_ok() {
                    self.output.write_all(line)?;
                    continue;
                }
                let encoding = *encoding.get_or_insert_with(|| {
                    guess_encoding(&Vec::from_iter(filter_legacy_lines(game).flatten().copied()))
                });
                self.conversions.entry(input_index).or_default().insert(encoding.name());
                self.output.write_all(encoding.decode_without_bom_handling(line).0.as_bytes())?;
            }
        }
        Ok(())
    }
}

impl Backlog {
    fn new() -> Self {
        let file = BufWriter::new(tempfile::spooled_tempfile(MAX_BACKLOG_MEMORY_BYTES));
        Self { file, chunks: Vec::new(), sample: Vec::new(), encoding: None, has_conflict: false }
    }

    fn push(&mut self, input_index: usize, text: &[u8]) -> io::Result<()> {
        for line in split_lines(text).filter(|line| !line.is_ascii()) {
            self.has_conflict |= str::from_utf8(line).is_ok();
            if self.sample.len() < SAMPLE_BYTES {
                self.sample.extend_from_slice(line);
            }
        }
        match self.chunks.last_mut() {
            Some((index, length)) if *index == input_index && *length < CHUNK_BYTES => {
                *length += text.len();
            }
            _ => self.chunks.push((input_index, text.len())),
        }
        self.file.write_all(text).map_err(add_temporary_file_context)
    }

    /// Compares the encoding of the current input with that of the earlier ones.
    fn end_input(&mut self) {
        if !self.sample.is_empty() {
            let encoding = guess_encoding(&std::mem::take(&mut self.sample));
            self.has_conflict |= *self.encoding.get_or_insert(encoding) != encoding;
        }
    }
}

fn split_lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split_inclusive(|byte| matches!(byte, b'\n' | b'\r'))
}

fn filter_legacy_lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    split_lines(text).filter(|line| str::from_utf8(line).is_err())
}
