//! Rows as lines of text. What all rows of a game share is encoded once.

use std::io;

use super::column::Column;
use super::job::RowEncoder;
use super::row::Rows;
use super::value::Value;

/// The syntax of a format that has one line for each row.
pub trait TextFormat: Send + Sync + 'static {
    /// The text after the last value, with the line feed.
    const ROW_SUFFIX: &[u8];

    /// Appends the text that precedes the value of `column`, which is at `index` in the row.
    fn append_prefix(column: &Column, index: usize, output: &mut Vec<u8>) -> io::Result<()>;

    fn append_value(value: &Value<'_>, output: &mut Vec<u8>) -> io::Result<()>;

    /// The line for a row that would be a blank line, which readers skip.
    const EMPTY_ROW: &[u8] = b"";
}

/// Unwraps the `result` of a write to a `Vec`.
#[inline]
pub fn expect_appended(result: io::Result<()>) {
    result.expect("appending to a `Vec` does not fail");
}

impl<F: TextFormat> RowEncoder for F {
    type Output = Vec<u8>;

    fn encode_rows(&self, rows: &Rows<'_>, output: &mut Vec<u8>) {
        let end_row = |output: &mut Vec<u8>, row_offset: usize| {
            if output.len() == row_offset {
                output.extend_from_slice(F::EMPTY_ROW);
            }
            output.extend_from_slice(F::ROW_SUFFIX);
        };
        // The template is a row without the values that vary. Each of those has a slot, which is
        // its offset in the template and its column.
        let (row_offset, mut slots) = (output.len(), Vec::new());
        for (index, (column, value)) in rows.columns.iter().zip(&rows.shared_values).enumerate() {
            expect_appended(F::append_prefix(column, index, output));
            match value {
                Some(value) => expect_appended(F::append_value(value, output)),
                None => slots.push((output.len() - row_offset, column)),
            }
        }
        let Some(plies) = &rows.plies else { return end_row(output, row_offset) };

        let template = Vec::from(output.drain(row_offset..).as_slice());
        plies.visit_rows(|row| {
            let (row_offset, mut start) = (output.len(), 0);
            for &(end, column) in &slots {
                output.extend_from_slice(&template[start..end]);
                expect_appended(F::append_value(&row.build_value(column), output));
                start = end;
            }
            output.extend_from_slice(&template[start..]);
            end_row(output, row_offset);
        });
    }

    fn count_bytes(output: &Vec<u8>) -> usize {
        output.len()
    }

    fn clear_output(output: &mut Vec<u8>) {
        output.clear();
    }
}
