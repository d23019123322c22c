//! Rows as lines of text. What all rows of a game share is encoded once.

use std::io;

use super::column::Column;
use super::row::Rows;
use super::value::Value;
use crate::pipeline::Context;
use crate::status::CliError;

/// The syntax of a format that has one line for each row.
pub trait TextFormat {
    /// The text between the last value and the line feed.
    const ROW_SUFFIX: &[u8];

    /// Appends the text that precedes the value of `column`, which is at `index` in the row.
    fn append_prefix(column: &Column, index: usize, output: &mut Vec<u8>) -> io::Result<()>;

    fn append_value(value: &Value<'_>, output: &mut Vec<u8>) -> io::Result<()>;

    fn write_rows(rows: Rows<'_>, context: &mut Context<'_, Vec<u8>>) -> Result<(), CliError> {
        // The template is a row without the values that vary. Each of those has a slot, which is
        // its offset in the template and its column.
        let (output, mut slots) = (&mut context.output, Vec::new());
        let row_offset = output.len();
        for (index, (column, value)) in rows.columns.iter().zip(&rows.shared_values).enumerate() {
            Self::append_prefix(column, index, output)?;
            match value {
                Some(value) => Self::append_value(value, output)?,
                None => slots.push((output.len() - row_offset, column)),
            }
        }
        output.extend_from_slice(Self::ROW_SUFFIX);
        let Some(plies) = rows.plies else { return context.end_line() };

        let template = Vec::from(output.drain(row_offset..).as_slice());
        plies.visit_rows(|row| {
            let mut start = 0;
            for &(end, column) in &slots {
                context.output.extend_from_slice(&template[start..end]);
                Self::append_value(&row.build_value(column), &mut context.output)?;
                start = end;
            }
            context.output.extend_from_slice(&template[start..]);
            context.end_line()
        })
    }
}
