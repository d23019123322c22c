//! Output of games as they were written, for `filter` and `dedupe`.

use std::io::{self, BufWriter, Write};

use stamma::pgn::Games;
use stamma::{Detail, Options};

use super::line_ending::LineEnding;

const BUFFER_BYTES: usize = 128 << 10;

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
    output: BufWriter<W>,
    options: Options,
    /// The text of the previous game, unless it ends in a termination marker.
    unterminated_game: Option<Vec<u8>>,
}

impl<W: Write> GameWriter<W> {
    pub fn new(output: W, options: Options) -> Self {
        Self {
            output: BufWriter::with_capacity(BUFFER_BYTES, output),
            options: options.detail(Detail::Tags),
            unterminated_game: None,
        }
    }

    /// Writes the `text` that [`append_game_source`] produced for one game.
    pub fn write_game(&mut self, text: &[u8]) -> io::Result<()> {
        if let Some(previous) = self.unterminated_game.take()
            && Games::new(&[&previous, text].concat(), self.options).count() == 1
            && let Some(game) = Games::new(&previous, self.options).next()
        {
            let mut marker = Vec::new();
            let outcome = game.outcome().as_str();
            append_game_source(&mut marker, outcome.as_bytes(), LineEnding::detect(&previous));
            self.output.write_all(&marker)?;
        }
        let is_terminated = ["1-0", "0-1", "1/2-1/2", "*"]
            .iter()
            .any(|marker| text.trim_ascii_end().ends_with(marker.as_bytes()));
        self.unterminated_game = (!is_terminated).then(|| text.to_vec());
        self.output.write_all(text)
    }

    pub fn flush(&mut self) -> io::Result<()> {
        self.output.flush()
    }
}
