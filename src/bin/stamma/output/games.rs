//! Output of games one after another, so that it reads back as the same games in one encoding.

use std::io::{self, BufWriter, Write};

use stamma::pgn::{Game, Games, LineEnding};
use stamma::{Detail, Options, san};

use super::transcode::{Conversions, Transcoder};

const BUFFER_BYTES: usize = 128 << 10;

pub const UTF8_BOM: &[u8] = "\u{feff}".as_bytes();

/// Appends the `source` of a game and a blank line to `buffer`.
#[inline]
pub fn append_game_source(buffer: &mut Vec<u8>, source: &[u8], line_ending: LineEnding) {
    for part in [source, line_ending.as_bytes(), line_ending.as_bytes()] {
        buffer.extend_from_slice(part);
    }
}

/// Writes games that were not adjacent in the input, so that they still parse as separate games.
///
/// A game without a termination marker gets one only if the next game would otherwise continue it.
pub struct GameWriter<W: Write> {
    output: Transcoder<BufWriter<W>>,
    options: Options,
    has_several_inputs: bool,
    /// The text of the last write.
    previous: Vec<u8>,
    /// Whether nothing of the current input has been written.
    is_input_start: bool,
}

impl<W: Write> GameWriter<W> {
    /// Creates a writer for the games of `input_count` inputs. One input keeps its bytes.
    pub fn new(output: W, options: Options, input_count: usize) -> Self {
        let (options, has_several_inputs) = (options.detail(Detail::Tags), input_count > 1);
        let output = BufWriter::with_capacity(BUFFER_BYTES, output);
        Self {
            output: Transcoder::new(output, options, has_several_inputs),
            options,
            has_several_inputs,
            previous: Vec::new(),
            is_input_start: true,
        }
    }

    /// Declares that the following text is from the input at `input_index`.
    pub fn select_input(&mut self, input_index: usize) {
        self.is_input_start |= self.output.select_input(input_index);
    }

    /// Writes the `text` that [`append_game_source`] produced for one game.
    pub fn write_game(&mut self, text: &[u8]) -> io::Result<()> {
        self.write_after_separator(text, |writer, text| writer.build_game_separator(text))
    }

    /// Writes whole games that directly follow the earlier text of their input, if there is any.
    pub fn write_batch(&mut self, text: &[u8]) -> io::Result<()> {
        self.write_after_separator(text, |writer, text| match writer.is_input_start {
            true => writer.build_game_separator(text),
            false => Vec::new(),
        })
    }

    /// Writes whole lines of FEN or EPD.
    pub fn write_lines(&mut self, text: &[u8]) -> io::Result<()> {
        self.write_after_separator(text, |writer, _| build_line_endings(&writer.previous, 1))
    }

    pub fn flush(&mut self) -> io::Result<()> {
        self.output.flush()
    }

    /// Writes the rest of the output, and returns the inputs that were converted to UTF-8.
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
    ["1-0", "0-1", "1/2-1/2", "*"].iter().any(|marker| line.ends_with(marker.as_bytes()))
        && !matches!(line, [b';' | b'%', ..] | [_, b'%', ..])
}
