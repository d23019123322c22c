//! Output of games one after another, so that it reads back as the same games in one encoding.

mod transcode;

use std::io::{self, BufWriter, Write};

pub use self::transcode::Conversions;
use self::transcode::Transcoder;
use super::{Chunk, Pipeline, Record, has_lines};
use crate::chess::Outcome;
use crate::options::{Detail, Options};
use crate::pgn::{Game, Games};
use crate::san;
use crate::stream::Format;
use crate::text::LineEnding;

const BUFFER_BYTES: usize = 128 << 10;

pub(super) const UTF8_BOM: &[u8] = "\u{feff}".as_bytes();

/// Appends the `source` of a game and a blank line to `buffer`.
#[inline]
pub(super) fn append_game_source(buffer: &mut Vec<u8>, source: &[u8], line_ending: LineEnding) {
    for part in [source, line_ending.as_bytes(), line_ending.as_bytes()] {
        buffer.extend_from_slice(part);
    }
}

/// The text of games as they were written, each followed by a blank line.
#[derive(Clone, Debug, Default)]
pub struct GameTexts {
    pub(super) text: Vec<u8>,
    /// The offset in `text` of the end of each game.
    pub(super) ends: Vec<usize>,
    /// The index of each among the records of its batch.
    record_indices: Vec<usize>,
}

impl GameTexts {
    #[inline]
    pub(super) fn push(&mut self, record: Record<'_>) {
        append_game_source(&mut self.text, record.source, record.line_ending);
        self.end_record(record.index);
    }

    /// Appends a line of FEN or EPD, with no blank line.
    pub(super) fn push_line(&mut self, record: Record<'_>) {
        self.text.extend_from_slice(record.source.trim_ascii_end());
        self.text.extend_from_slice(record.line_ending.as_bytes());
        self.end_record(record.index);
    }

    #[inline]
    fn end_record(&mut self, index: usize) {
        self.ends.push(self.text.len());
        self.record_indices.push(index);
    }

    /// Keeps the first `count` records if there are so many, and returns the index of the last.
    pub(super) fn truncate(&mut self, count: usize) -> Option<usize> {
        self.text.truncate(*self.ends.get(count.checked_sub(1)?)?);
        self.ends.truncate(count);
        self.record_indices.truncate(count);
        self.record_indices.last().copied()
    }

    pub(super) fn clear(&mut self) {
        self.text.clear();
        self.ends.clear();
        self.record_indices.clear();
    }
}

/// Writes games that were not adjacent in the input, so that they still parse as separate games.
///
/// A game without a termination marker gets one only if the next game would otherwise continue it.
/// Sources that share an encoding keep their bytes, and otherwise all become UTF-8.
///
/// ```
/// use stamma::pipeline::{Event, GameWriter, Pipeline};
///
/// let pipeline = Pipeline::open(["examples/club.pgn"]).query("Round = 2".parse()?);
/// let mut output = Vec::new();
/// let mut writer = GameWriter::new(&mut output, &pipeline);
/// for event in pipeline.copy() {
///     match event {
///         Event::Begin(_) => {}
///         Event::Chunk(chunk) => writer.write_games(&chunk)?,
///         Event::End(_, result) => result?,
///     }
/// }
/// writer.finish()?;
/// assert_eq!(stamma::pgn::parse(output).value.len(), 1);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct GameWriter<W: Write> {
    pipeline: Pipeline,
    output: Transcoder<BufWriter<W>>,
    options: Options,
    has_several_inputs: bool,
    /// The text of the last write.
    previous: Vec<u8>,
    /// Whether nothing of the current input has been written.
    is_input_start: bool,
}

impl<W: Write> GameWriter<W> {
    /// Creates a writer for the output of `pipeline`.
    pub fn new(output: W, pipeline: &Pipeline) -> Self {
        let options = pipeline.options.detail(Detail::Tags);
        let has_several_inputs = pipeline.sources.len() > 1;
        let output = BufWriter::with_capacity(BUFFER_BYTES, output);
        Self {
            pipeline: pipeline.clone(),
            output: Transcoder::new(output, options, has_several_inputs),
            options,
            has_several_inputs,
            previous: Vec::new(),
            is_input_start: true,
        }
    }

    /// Declares that the following text is from the input at `input_index`.
    pub(super) fn select_input(&mut self, input_index: usize) {
        self.is_input_start |= self.output.select_input(input_index);
    }

    /// Writes the `text` that [`append_game_source`] produced for one game.
    pub(super) fn write_game(&mut self, text: &[u8]) -> io::Result<()> {
        self.write_after_separator(text, |writer, text| writer.build_game_separator(text))
    }

    /// Writes and flushes a chunk of [`Pipeline::copy`].
    ///
    /// # Errors
    /// Fails if the output does.
    pub fn write_games(&mut self, chunk: &Chunk<GameTexts>) -> io::Result<()> {
        if has_lines(&self.pipeline.sources[chunk.source_index]) {
            return self.write_text(chunk.source_index, &chunk.output.text);
        }
        self.select_input(chunk.source_index);
        let mut start = 0;
        for &end in &chunk.output.ends {
            self.write_game(&chunk.output.text[std::mem::replace(&mut start, end)..end])?;
        }
        self.output.flush()
    }

    /// Writes and flushes `text`: whole records that directly follow the earlier text of the source
    /// at `source_index`, if there is any.
    ///
    /// # Errors
    /// Fails if the output does.
    pub fn write_text(&mut self, source_index: usize, text: &[u8]) -> io::Result<()> {
        self.select_input(source_index);
        let format = self.pipeline.sources[source_index].format().unwrap_or_default();
        self.write_after_separator(text, |writer, text| match format {
            Format::Markdown => writer.build_game_separator(text),
            Format::Pgn | Format::Uci if writer.is_input_start => writer.build_game_separator(text),
            Format::Pgn | Format::Uci => Vec::new(),
            Format::Fen | Format::Epd => build_line_endings(&writer.previous, 1),
        })?;
        self.output.flush()
    }

    /// Writes the rest of the output, and returns the sources that were converted to UTF-8.
    ///
    /// # Errors
    /// Fails if the output does.
    pub fn finish(self) -> io::Result<Conversions> {
        self.output.finish()
    }

    fn write_after_separator(
        &mut self,
        text: &[u8],
        build_separator: impl FnOnce(&Self, &[u8]) -> Vec<u8>,
    ) -> io::Result<()> {
        let drops_bom = self.is_input_start && self.has_several_inputs;
        let text = if drops_bom { text.trim_prefix(UTF8_BOM) } else { text };
        if text.is_empty() {
            return Ok(());
        }
        let attached_text = self.attach_trailing_comments(text);
        let text = attached_text.as_deref().unwrap_or(text);
        let separator = build_separator(self, text);
        self.output.write_records(&separator)?;
        self.is_input_start = false;
        self.previous.clear();
        self.previous.extend_from_slice(text);
        self.output.write_records(text)
    }

    /// Returns `text` without the blank lines before the comments that follow its last result, if
    /// those lines would give the comments to the first game of the next input.
    fn attach_trailing_comments(&self, text: &[u8]) -> Option<Vec<u8>> {
        if !self.has_several_inputs || ends_with_marker(text) {
            return None;
        }
        let start = Games::new(text, self.options).last().filter(is_game)?.span().start;
        let joined = [&text[start..], b"\n\n[Event \"?\"] *"].concat();
        let end = start + Games::new(&joined, self.options).next()?.span().end;
        let content_end = text.trim_ascii_end().len();
        let comments = text.get(end..content_end)?;
        if !matches!(comments.trim_ascii_start(), [b'{' | b';', ..]) {
            return None;
        }
        let (mut attached, mut open_delimiter) = (text[..end].to_vec(), None);
        let line_ending = LineEnding::detect(text).as_bytes();
        for &byte in comments {
            let is_line_end = matches!(byte, b'\n' | b'\r');
            open_delimiter = match (open_delimiter, byte) {
                (None, b'{' | b';') => Some(byte),
                (Some(b'{'), b'}') => None,
                (Some(b';'), _) if is_line_end => None,
                _ => open_delimiter,
            };
            if is_line_end && open_delimiter.is_none() {
                attached.truncate(attached.trim_ascii_end().len());
                attached.extend_from_slice(line_ending);
            } else {
                attached.push(byte);
            }
        }
        attached.extend_from_slice(&text[content_end..]);
        Some(attached)
    }

    /// Returns the least text to write before `next`, so that its first game starts where it did.
    fn build_game_separator(&self, next: &[u8]) -> Vec<u8> {
        let blank_line = build_line_endings(&self.previous, 2);
        if starts_with_tag(next) && ends_with_marker(&self.previous) {
            return blank_line;
        }
        let Some(last) = Games::new(&self.previous, self.options).last().filter(is_game) else {
            return blank_line;
        };
        // Comments or prose alone must not continue the last game either, so a game stands in.
        let first = Games::new(next, self.options).next().filter(is_game);
        let source = first.as_ref().map_or(&b"1. e4 *"[..], Game::source);
        let marker = last.outcome().as_str();
        // An unclosed comment would swallow the marker too. It ends at a line that is a tag.
        let lacks_tags = first.as_ref().is_some_and(|first| first.tags().next().is_none());
        let delimiter = if lacks_tags { "[Event \"?\"]" } else { "}" };
        let candidates = ["", marker, delimiter, &format!("}} {marker}")].map(|text| {
            let mut separator = blank_line.clone();
            if !text.is_empty() {
                let line_ending = LineEnding::detect(&self.previous);
                append_game_source(&mut separator, text.as_bytes(), line_ending);
            }
            separator
        });
        let tail = &self.previous[last.span().start..];
        let keeps_games_apart = |separator: &Vec<u8>| {
            let joined = [tail, separator, source].concat();
            let games = Vec::from_iter(Games::new(&joined, self.options).take(3));
            matches!(&games[..], [_, second] if second.source().ends_with(source))
        };
        candidates.into_iter().find(keeps_games_apart).unwrap_or(blank_line)
    }
}

/// Returns whether `record` is more than the error for an input that has only prose.
fn is_game(record: &Game) -> bool {
    !record
        .diagnostics()
        .iter()
        .any(|diagnostic| matches!(diagnostic.problem(), Some(san::Problem::NoGame(_))))
}

/// Returns the line endings that make `text` end in at least `count` of them, unless it is empty.
fn build_line_endings(text: &[u8], count: usize) -> Vec<u8> {
    let (mut rest, mut missing_count) = (text, count);
    while let (1.., [before @ .., b'\r', b'\n'] | [before @ .., b'\n' | b'\r']) =
        (missing_count, rest)
    {
        (rest, missing_count) = (before, missing_count - 1);
    }
    if missing_count == 0 || text.is_empty() {
        return Vec::new();
    }
    let line_ending = if text.ends_with(b"\r") { LineEnding::Cr } else { LineEnding::detect(text) };
    line_ending.as_bytes().repeat(missing_count)
}

/// Fast path: returns whether `text` starts with the tag that nearly all games start with.
fn starts_with_tag(text: &[u8]) -> bool {
    text.starts_with(b"[Event \"")
}

/// Fast path: returns whether the last line of `text` is move text with a termination marker.
fn ends_with_marker(text: &[u8]) -> bool {
    let text = text.trim_ascii_end();
    let line = &text[memchr::memrchr3(b'\n', b'\r', b';', text).unwrap_or(0)..];
    Outcome::strip_suffix(line).is_some() && !matches!(line, [b';' | b'%', ..] | [_, b'%', ..])
}
