//! Rows as JSON lines.

use std::io;

use serde_json::to_writer;

use super::column::Column;
use super::table::Table;
use super::text::TextFormat;
use super::value::{MoveText, Value};
use crate::pipeline::{Events, Pipeline};

impl Pipeline {
    /// Yields the rows of `table` as JSON objects in UTF-8, one on each line.
    pub fn json_lines(&self, table: &Table) -> Events<Vec<u8>> {
        self.encode_rows(table, JsonLines)
    }
}

struct JsonLines;

impl TextFormat for JsonLines {
    const ROW_SUFFIX: &[u8] = b"}\n";

    fn append_prefix(column: &Column, index: usize, output: &mut Vec<u8>) -> io::Result<()> {
        output.push(if index == 0 { b'{' } else { b',' });
        to_writer(&mut *output, column.name())?;
        output.push(b':');
        Ok(())
    }

    fn append_value(value: &Value<'_>, output: &mut Vec<u8>) -> io::Result<()> {
        match value {
            Value::Null => to_writer(output, &())?,
            Value::Boolean(value) => to_writer(output, value)?,
            Value::Integer(number) => to_writer(output, number)?,
            Value::Float(number) => to_writer(output, number)?,
            Value::Text(text) => to_writer(output, text)?,
            Value::Texts(texts) => to_writer(output, texts)?,
            Value::Glyphs(glyphs) => to_writer(output, glyphs)?,
            Value::Map(tags) => {
                output.push(b'{');
                for (index, (name, text)) in tags.iter().enumerate() {
                    output.extend((index > 0).then_some(b','));
                    to_writer(&mut *output, name)?;
                    output.push(b':');
                    to_writer(&mut *output, text)?;
                }
                output.push(b'}');
            }
            Value::Position(position) => append_notation(output, |text| position.append_to(text)),
            Value::Move(mv) => append_notation(output, |text| mv.append_to(text)),
            Value::Moves(moves) if moves.is_empty() => output.extend_from_slice(b"[]"),
            Value::Moves(moves) => {
                output.push(b'[');
                append_notation(output, |text| MoveText::append_joined(moves, b"\",\"", text));
                output.push(b']');
            }
        }
        Ok(())
    }
}

/// Calls `append` between quotes. No character of FEN, SAN or UCI needs an escape.
fn append_notation(output: &mut Vec<u8>, append: impl FnOnce(&mut Vec<u8>)) {
    output.push(b'"');
    append(output);
    output.push(b'"');
}
