//! The excerpts of the source that a diagnostic carries.
//!
//! miette prints control characters unescaped, cannot shorten a long line and counts columns in
//! bytes. So it is given short, decoded, escaped windows that know their line, column and offset.

use std::fmt::{self, Write};
use std::ops::Range;
use std::sync::Arc;

use miette::{MietteError, MietteSpanContents, SourceCode, SourceSpan, SpanContents};
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use super::format::{escape_control_char, printable};
use super::label::Label;
use super::locator::{Location, sort_offsets};
use crate::text::{LazyCharset, scan};

/// The number of bytes of a line that are kept on each side of the start of a label.
const CONTEXT_BYTES: usize = 80;

/// An upper bound on the bytes that a window needs for one ellipsis and its line feed.
const MARGIN_BYTES: usize = 8;

/// The maximum number of labels in one window. miette panics past column 65,535.
const MAX_WINDOW_LABELS: usize = 64;

const ELLIPSIS: &str = "…";

/// The windows of one diagnostic, in source order.
#[derive(Clone, Debug)]
pub struct Snippet {
    name: Option<Arc<str>>,
    windows: Vec<Window>,
}

/// Part of one line of the source.
#[derive(Clone, Debug)]
struct Window {
    /// The decoded text, which ends in a line feed.
    text: String,
    /// The offset at which miette sees `text`. It is chosen so that a label has its source offset.
    offset: usize,
    marks: Vec<Mark>,
}

/// One label in a window.
#[derive(Clone, Debug)]
struct Mark {
    label_index: usize,
    /// The part of the window's text that is underlined.
    range: Range<usize>,
    source_offset: usize,
    location: Location,
}

impl Snippet {
    /// Extracts the windows around `labels` from `source`, which is at `base_offset` in its stream.
    pub fn new(
        source: &[u8],
        base_offset: usize,
        labels: &[Label],
        charset: &LazyCharset<'_>,
    ) -> Self {
        let span_in_source = |label: &Label| label.span.shift(base_offset.wrapping_neg());
        let starts: Vec<usize> = labels.iter().map(|label| span_in_source(label).start).collect();
        let mut marks = Vec::new();
        for (_, label_index) in sort_offsets(&starts) {
            let label @ &Label { span, location, .. } = &labels[label_index];
            let range = span_in_source(label).range();
            marks.push(Mark { label_index, range, source_offset: span.start, location });
        }
        let windows_overlap = |left: &Mark, right: &Mark| {
            left.location.line == right.location.line
                && right.range.start - left.range.start < 2 * (CONTEXT_BYTES + MARGIN_BYTES)
        };
        let mut windows = Vec::new();
        for overlapping in marks.chunk_by(windows_overlap) {
            for group in overlapping.chunks(MAX_WINDOW_LABELS) {
                windows.push(Window::from_source(source, group, charset));
            }
        }
        let mut snippet = Self { name: None, windows: Vec::new() };
        snippet.set_windows(windows);
        snippet
    }

    /// Sets the name of the source, with its control characters escaped.
    pub fn set_name(&mut self, name: &str) {
        self.name = Some(printable(name).into());
    }

    /// Crops every window to `max_width` columns, and splits it if its labels are further apart.
    pub fn crop(&mut self, max_width: usize) {
        let mut windows = Vec::new();
        for window in &self.windows {
            windows.append(&mut window.crop_to_width(max_width));
        }
        self.set_windows(windows);
    }

    /// Assigns each window its offset. miette draws a label in every window that contains its
    /// offset, so a window that decoding has made longer displaces its neighbours. They move away
    /// from the primary label, which keeps its source offset if the earlier windows fit before it.
    fn set_windows(&mut self, mut windows: Vec<Window>) {
        if let Some(first) = windows.first_mut().filter(|window| window.has_primary_label()) {
            first.crop_to_source_start();
        }
        for window in &mut windows {
            let anchor = window.anchor();
            window.offset = anchor.source_offset.saturating_sub(anchor.range.start);
        }
        let mut max_end = usize::MAX;
        for window in windows.iter_mut().rev().skip_while(|window| !window.has_primary_label()) {
            window.offset = window.offset.min(max_end.saturating_sub(window.text.len()));
            max_end = window.offset;
        }
        let mut min_offset = 0;
        for window in &mut windows {
            window.offset = window.offset.max(min_offset);
            min_offset = window.offset + window.text.len();
        }
        self.windows = windows;
    }

    fn find_label<'a>(&'a self, label_index: usize) -> (&'a Window, &'a Mark) {
        let find_mark = |window: &'a Window| {
            Some((window, window.marks.iter().find(|mark| mark.label_index == label_index)?))
        };
        self.windows.iter().find_map(find_mark).expect("each label has a mark")
    }

    /// Returns the span of a label for miette: the part of its source span that is shown.
    pub fn label_span(&self, label_index: usize) -> SourceSpan {
        let (window, mark) = self.find_label(label_index);
        (window.offset + mark.range.start, mark.range.len()).into()
    }

    /// Writes the line of a label, and under it carets followed by `text`.
    pub fn underline(&self, label_index: usize, text: &str, out: &mut impl Write) -> fmt::Result {
        let (window, mark) = self.find_label(label_index);
        let indent = " ".repeat(window.text[..mark.range.start].width());
        let carets = "^".repeat(window.text[mark.range.clone()].width().max(1));
        write!(out, "\n  {}\n  {indent}{carets} {text}", window.text.trim_end())
    }
}

impl Window {
    /// Decodes the line of `source` around `marks`, whose ranges index `source` and are sorted.
    fn from_source(source: &[u8], marks: &[Mark], charset: &LazyCharset<'_>) -> Self {
        let (first, last) = (marks[0].range.start, marks[marks.len() - 1].range.start);
        let next_char_boundary = |offset: usize| {
            let is_continuation = |byte: &&u8| *byte & 0xc0 == 0x80;
            offset + source[offset..].iter().take(3).take_while(is_continuation).count()
        };
        let search_start = first.saturating_sub(CONTEXT_BYTES + MARGIN_BYTES);
        let line_start = match memchr::memrchr2(b'\n', b'\r', &source[search_start..first]) {
            Some(index) => Some(search_start + index + 1),
            None => (search_start == 0).then_some(0),
        };
        let start = line_start.unwrap_or_else(|| next_char_boundary(first - CONTEXT_BYTES));
        let search_end = next_char_boundary(source.len().min(last + CONTEXT_BYTES + 1));
        let end = last + scan::line_length(&source[last..search_end]);
        let is_cropped = source.get(end).is_some_and(|&byte| !scan::is_line_end(byte));

        let decode = |bytes| -> String {
            let text = charset.decode(bytes);
            text.chars()
                .filter(|&character| character != '\u{feff}')
                .map(escape_control_char)
                .collect()
        };
        let text = decode(&source[start..end]);
        let convert_offset =
            |offset: usize| text.floor_char_boundary(decode(&source[start..offset.min(end)]).len());
        let ellipses = (line_start.is_none(), is_cropped);
        Self::from_text(&text, ellipses, marks, &convert_offset)
    }

    /// Builds a window from `text` with an optional ellipsis on each side. `convert_offset` maps
    /// the offsets of `marks` to offsets in `text`.
    fn from_text(
        text: &str,
        (has_left_ellipsis, has_right_ellipsis): (bool, bool),
        marks: &[Mark],
        convert_offset: &dyn Fn(usize) -> usize,
    ) -> Self {
        let prefix = if has_left_ellipsis { ELLIPSIS } else { "" };
        let convert_mark = |mark: &Mark| {
            let start = prefix.len() + convert_offset(mark.range.start);
            let end = prefix.len() + convert_offset(mark.range.end);
            Mark { range: start..end.max(start), ..mark.clone() }
        };
        let marks: Vec<Mark> = marks.iter().map(convert_mark).collect();
        let is_at_end = |mark: &Mark| mark.range.start == prefix.len() + text.len();
        // miette drops a label that has no character to point at.
        let padding = if marks.iter().any(is_at_end) { " " } else { "" };
        let suffix = if has_right_ellipsis { ELLIPSIS } else { padding };
        Self { text: format!("{prefix}{text}{suffix}\n"), offset: 0, marks }
    }

    /// Returns the mark that determines the offset of this window.
    fn anchor(&self) -> &Mark {
        self.marks.iter().min_by_key(|mark| mark.label_index).expect("each window has a mark")
    }

    fn has_primary_label(&self) -> bool {
        self.anchor().label_index == 0
    }

    /// Crops the start of this window if decoding has put more bytes before its anchor than the
    /// source has there, which would need a negative offset.
    fn crop_to_source_start(&mut self) {
        let Mark { range, source_offset, .. } = self.anchor();
        let line = self.text.trim_suffix('\n');
        let start =
            line.ceil_char_boundary((range.start + ELLIPSIS.len()).saturating_sub(*source_offset));
        if range.start > *source_offset && start <= self.marks[0].range.start {
            *self = Self::from_text(&line[start..], (true, false), &self.marks, &|offset| {
                offset - start
            });
        }
    }

    fn crop_to_width(&self, max_width: usize) -> Vec<Self> {
        let line = self.text.trim_suffix('\n');
        if line.width() <= max_width {
            return vec![self.clone()];
        }
        // Two columns are reserved for ellipses, and one character may be two columns wide.
        let width = max_width.saturating_sub(2).max(2);
        let mut windows = Vec::new();
        let mut remaining = &self.marks[..];
        while let [first, ..] = remaining {
            let offset = first.range.start;
            let is_near = |mark: &&Mark| line[offset..mark.range.start].width() <= width / 3;
            let marks;
            (marks, remaining) = remaining.split_at(remaining.iter().take_while(is_near).count());
            let left_width = (width / 3).max(width.saturating_sub(line[offset..].width()));
            let start = offset - measure_columns(line[..offset].chars().rev(), left_width);
            let end = start + measure_columns(line[start..].chars(), width);
            let convert_offset = |offset: usize| offset.clamp(start, end) - start;
            let ellipses = (start > 0, end < line.len());
            windows.push(Self::from_text(&line[start..end], ellipses, marks, &convert_offset));
        }
        windows
    }
}

/// Returns the length in bytes of the first `characters` that fit in `width` columns.
fn measure_columns(characters: impl Iterator<Item = char>, mut width: usize) -> usize {
    let take_char = |character: char| {
        width = width.checked_sub(character.width().unwrap_or(0))?;
        Some(character.len_utf8())
    };
    characters.map_while(take_char).sum()
}

impl SourceCode for Snippet {
    /// Returns the window that contains `span`. A span that crosses windows is out of bounds, which
    /// makes miette draw each window separately.
    fn read_span<'a>(
        &'a self,
        span: &SourceSpan,
        context_lines_before: usize,
        _context_lines_after: usize,
    ) -> Result<Box<dyn SpanContents<'a> + 'a>, MietteError> {
        let find_mark = |window: &'a Window| {
            let start = span.offset().checked_sub(window.offset)?;
            let mark = window.marks.iter().min_by_key(|mark| mark.range.start.abs_diff(start))?;
            (start.saturating_add(span.len()) < window.text.len()).then_some((window, mark))
        };
        let (window, mark) =
            self.windows.iter().find_map(find_mark).ok_or(MietteError::OutOfBounds)?;
        // With context, miette expects the column of the window. Without, that of the span.
        let context = if context_lines_before > 0 { &window.text[..mark.range.start] } else { "" };
        let line = mark.location.line - 1;
        let column = (mark.location.column - 1).saturating_sub(context.chars().count());
        // After a final line feed, the narratable handler puts every later label on this line.
        let data = window.text.trim_suffix('\n').as_bytes();
        let span = (window.offset, data.len()).into();
        Ok(Box::new(match &self.name {
            Some(name) => {
                MietteSpanContents::new_named(name.to_string(), data, span, line, column, 1)
            }
            None => MietteSpanContents::new(data, span, line, column, 1),
        }))
    }
}
