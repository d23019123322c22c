//! Texts with one record on each line.

use super::evaluate::parse_record;
use super::grammar::Dialect;
use super::grammar::fast_path::standard_position_fast;
use crate::chess::Position;
use crate::diagnostic::{DiagnosticSink, Limit, Locator, Parsed};
use crate::options::Options;
use crate::syntax::{ByteResult, nonempty_line, span_in};
use crate::text::{Span, scan};

/// An iterator over the FENs of a text, one to a line. A line with an error yields no position.
/// Comment lines, which start with `#`, `%`, `;` or `//`, are skipped.
///
/// ```
/// use stamma::{Options, fen::Lines};
///
/// let mut lines = Lines::new(b"4k3/8/8/8/8/8/8/4K3 w - - 0 1\n\n8/8 w\n", Options::new());
/// assert!(lines.next().unwrap().value.is_some());
/// assert_eq!(lines.next().unwrap().diagnostics[0].location().line, 3);
/// assert_eq!(lines.source(), b"8/8 w");
/// ```
#[derive(Clone, Debug)]
pub struct Lines<'a>(LineReader<'a>);

impl<'a> Lines<'a> {
    /// Returns an iterator over a text that is in memory.
    pub fn new(source: &'a (impl AsRef<[u8]> + ?Sized), options: Options) -> Self {
        Self(LineReader::new(Locator::new(source.as_ref()), options))
    }

    /// Returns an iterator over part of a stream. Diagnostics count from the start of the stream.
    #[cfg(feature = "pgn")]
    pub fn in_batch(batch: &'a crate::stream::Batch, options: Options) -> Self {
        Self(LineReader::new(batch.locator(), options))
    }

    /// Returns the line that was parsed last.
    pub fn source(&self) -> &'a [u8] {
        self.0.source()
    }
}

impl Iterator for Lines<'_> {
    type Item = Parsed<Option<Position>>;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        let LineReader { locator: Locator { text: source, .. }, options, line } = self.0;
        let is_line_end = |byte: &&u8| scan::is_line_end(**byte);
        let start = line.end + source[line.end..].iter().take_while(is_line_end).count();
        if !(options.advice | options.chess960)
            && let Some((rest @ ([] | [b'\n' | b'\r', ..]), position)) =
                standard_position_fast(&source[start..])
            && source.len() - rest.len() - start <= options.max_length
        {
            self.0.line = Span::new(start, source.len() - rest.len());
            return Some(Parsed { value: Some(position), diagnostics: Vec::new() });
        }
        self.0.parse_next(|source, line, options, sink| {
            parse_record(source, line, Dialect::Fen, options, sink).1
        })
    }
}

/// Parses the next line that is not blank or a comment.
pub fn record_line(mut input: &[u8]) -> ByteResult<'_, &[u8]> {
    loop {
        let (rest, line) = nonempty_line(input)?;
        let is_comment = match line {
            [b'#' | b'%' | b';', ..] => true,
            // With seven slashes, the first token is a placement that has lost two ranks.
            [b'/', b'/', ..] => {
                let token = line.iter().take_while(|byte| !byte.is_ascii_whitespace());
                token.filter(|&&byte| byte == b'/').count() != 7
            }
            _ => false,
        };
        if !is_comment {
            return Ok((rest, line));
        }
        input = rest;
    }
}

/// A cursor over the lines of a FEN or EPD text.
#[derive(Clone, Debug)]
pub struct LineReader<'a> {
    locator: Locator<'a>,
    options: Options,
    /// The line that was parsed last.
    line: Span,
}

impl<'a> LineReader<'a> {
    pub fn new(locator: Locator<'a>, options: Options) -> Self {
        Self { locator, options, line: Span::default() }
    }

    /// Returns the line that was parsed last.
    pub fn source(&self) -> &'a [u8] {
        &self.locator.text[self.line.range()]
    }

    /// Calls `parse` with the whole source and its next line that is not blank or a comment.
    #[inline(never)]
    pub fn parse_next<T>(
        &mut self,
        parse: impl FnOnce(&'a [u8], &'a [u8], Options, &mut DiagnosticSink) -> Option<T>,
    ) -> Option<Parsed<Option<T>>> {
        let source = self.locator.text;
        let (_, line) = record_line(&source[self.line.end..]).ok()?;
        self.line = span_in(source, line);
        let mut sink = DiagnosticSink::default();
        let value = if line.len() <= self.options.max_length {
            parse(source, line, self.options, &mut sink)
        } else {
            sink.report(self.line, Limit::Length(self.options.max_length));
            None
        };
        Some(Parsed { value, diagnostics: sink.locate_record(self.line, &mut self.locator) })
    }
}
