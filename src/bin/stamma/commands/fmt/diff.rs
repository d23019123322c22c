//! `fmt --check`: a unified diff that `patch` accepts, computed one batch at a time.

use std::io::{self, Write};
use std::time::{Duration, Instant};

use similar::udiff::UnifiedHunkHeader;
use similar::{Algorithm, DiffOp};
use stamma::diagnostic::printable;
use stamma::pgn::StripCounts;
use stamma::pipeline::{Chunk, Formatted};
use stamma::stream::Source;

use super::sink::Destination;
use crate::output::Stdout;
use crate::status::{CliError, print_message};

/// After this long on one batch, the diff is correct but may not be minimal.
const DIFF_TIMEOUT: Duration = Duration::from_secs(1);
const CONTEXT_LINES: usize = 2;

#[derive(Default)]
pub struct Differ {
    old: Side,
    new: Side,
    has_changed: bool,
    has_header: bool,
    pub changed_file_count: usize,
}

/// The old or the new text of a file.
#[derive(Default)]
struct Side {
    /// The text that has not been compared yet.
    pending: Vec<u8>,
    /// The number of lines before `pending`.
    line_count: usize,
}

impl Side {
    /// Removes and returns the pending text, up to its last line feed unless `is_last`.
    fn take_lines(&mut self, is_last: bool) -> Vec<u8> {
        let length = match is_last {
            true => self.pending.len(),
            false => memchr::memrchr(b'\n', &self.pending).map_or(0, |offset| offset + 1),
        };
        self.pending.drain(..length).collect()
    }
}

impl Destination for Differ {
    fn begin_source(&mut self) {
        *self = Self { changed_file_count: self.changed_file_count, ..Self::default() };
    }

    fn write(&mut self, chunk: &Chunk<Formatted>, source: &Source) -> Result<(), CliError> {
        // The previous batch is now known not to be the last.
        if chunk.batch.text().contains(&b'\n') {
            self.print_hunks(source, false)?;
        }
        if chunk.output.text != chunk.batch.text() {
            self.mark_changed();
        }
        self.old.pending.extend_from_slice(chunk.batch.text());
        self.new.pending.extend_from_slice(&chunk.output.text);
        Ok(())
    }

    fn end_source(
        &mut self,
        source: &Source,
        is_converted: bool,
        _: StripCounts,
    ) -> Result<(), CliError> {
        if is_converted {
            self.mark_changed();
            print_message("note", &format!("{} would be converted to UTF-8", source.name()));
        }
        Ok(self.print_hunks(source, true)?)
    }
}

impl Differ {
    fn mark_changed(&mut self) {
        self.changed_file_count += usize::from(!std::mem::replace(&mut self.has_changed, true));
    }

    fn print_hunks(&mut self, source: &Source, is_last: bool) -> io::Result<()> {
        let texts = [self.old.take_lines(is_last), self.new.take_lines(is_last)];
        let [old, new]: [Vec<&[u8]>; 2] =
            texts.each_ref().map(|text| text.split_inclusive(|&byte| byte == b'\n').collect());
        let deadline = Some(Instant::now() + DIFF_TIMEOUT);
        let operations =
            similar::capture_diff_slices_deadline(Algorithm::Myers, &old, &new, deadline);
        let mut diff = Vec::new();
        for mut hunk in similar::group_diff_ops(operations, CONTEXT_LINES) {
            if !std::mem::replace(&mut self.has_header, true) {
                // A tab ends a name that contains a space.
                let terminator = if source.name().contains(' ') { "\t" } else { "" };
                write!(
                    diff,
                    "--- {0}{terminator}\n+++ {0}{terminator}\n",
                    printable(source.name())
                )?;
            }
            if !is_last {
                balance_context(&mut hunk);
            }
            writeln!(diff, "{}", self.format_hunk_header(&hunk))?;
            for change in hunk.iter().flat_map(|operation| operation.iter_changes(&old, &new)) {
                write!(diff, "{}", change.tag())?;
                diff.extend_from_slice(change.value());
                if !change.value().ends_with(b"\n") {
                    diff.extend_from_slice(b"\n\\ No newline at end of file\n");
                }
            }
        }
        self.old.line_count += old.len();
        self.new.line_count += new.len();
        Stdout::new().write_all(&diff)
    }

    fn format_hunk_header(&self, hunk: &[DiffOp]) -> UnifiedHunkHeader {
        let (first, last) = (hunk[0], hunk[hunk.len() - 1]);
        UnifiedHunkHeader::new(&[DiffOp::Replace {
            old_index: self.old.line_count + first.old_range().start,
            old_len: last.old_range().end - first.old_range().start,
            new_index: self.new.line_count + first.new_range().start,
            new_len: last.new_range().end - first.new_range().start,
        }])
    }
}

/// Shortens the leading context of `hunk` to the length of its trailing context, which the end of
/// a batch may have cut. `patch` applies a hunk with more leading context only at the end of a file.
fn balance_context(hunk: &mut [DiffOp]) {
    let trailing_length = if let [.., DiffOp::Equal { len, .. }] = *hunk { len } else { 0 };
    if let [DiffOp::Equal { old_index, new_index, len }, ..] = hunk {
        let excess = len.saturating_sub(trailing_length);
        (*old_index, *new_index, *len) = (*old_index + excess, *new_index + excess, *len - excess);
    }
}
