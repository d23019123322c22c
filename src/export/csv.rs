//! Rows as CSV.

use std::fmt::NumBuffer;
use std::io::{self, Write};

use super::column::Column;
use super::table::Table;
use super::text::{TextFormat, expect_appended};
use super::value::{MoveText, Value};
use crate::pipeline::{Events, Pipeline};

impl Table {
    /// Returns the line of CSV that precedes the output of [`Pipeline::csv`].
    pub fn csv_header(&self) -> Vec<u8> {
        let mut line = Vec::new();
        for (index, column) in self.columns.iter().enumerate() {
            expect_appended(Csv::append_prefix(column, index, &mut line));
            expect_appended(Csv::append_value(&Value::Text(column.name().into()), &mut line));
        }
        line.push(b'\n');
        line
    }
}

impl Pipeline {
    /// Yields the rows of `table` as lines of CSV in UTF-8, without the
    /// [header](Table::csv_header). A cell that a spreadsheet would evaluate gets a leading `'`.
    pub fn csv(&self, table: &Table) -> Events<Vec<u8>> {
        self.encode_rows(table, Csv)
    }
}

struct Csv;

impl TextFormat for Csv {
    const ROW_SUFFIX: &[u8] = b"\n";
    const EMPTY_ROW: &[u8] = b"\"\"";

    fn append_prefix(_: &Column, index: usize, output: &mut Vec<u8>) -> io::Result<()> {
        output.extend((index > 0).then_some(b','));
        Ok(())
    }

    fn append_value(value: &Value<'_>, output: &mut Vec<u8>) -> io::Result<()> {
        let start = output.len();
        match value {
            Value::Null => {}
            Value::Boolean(value) => write!(output, "{value}")?,
            Value::Integer(number) => {
                output.extend_from_slice(number.format_into(&mut NumBuffer::new()).as_bytes());
            }
            Value::Float(number) => write!(output, "{number}")?,
            Value::Text(text) => output.extend_from_slice(text.as_bytes()),
            Value::Position(position) => position.append_to(output),
            Value::Move(mv) => mv.append_to(output),
            Value::Moves(moves) => MoveText::append_joined(moves, b" ", output),
            Value::Texts(texts) => output.extend_from_slice(texts.join(" ").as_bytes()),
            Value::Glyphs(glyphs) => {
                output.extend(Vec::from_iter(glyphs.iter().map(u8::to_string)).join(" ").bytes());
            }
            Value::Map(operations) => {
                let texts = operations.iter().map(|(opcode, text)| format!("{opcode} {text};"));
                output.extend(Vec::from_iter(texts).join(" ").bytes());
            }
        }
        // A list of moves that starts with the null move `--` looks like a formula.
        if matches!(value, Value::Text(_) | Value::Texts(_) | Value::Map(_) | Value::Moves(_))
            && may_need_escape(&output[start..])
        {
            let cell = output.split_off(start);
            append_escaped(&String::from_utf8_lossy(&cell), output)?;
        }
        Ok(())
    }
}

/// Returns `false` only if [`append_escaped`] would append `cell` unchanged.
fn may_need_escape(cell: &[u8]) -> bool {
    // Without an early exit, the loop is vectorised.
    let has_delimiter =
        cell.iter().fold(false, |found, byte| found | matches!(byte, b',' | b'"' | b'\r' | b'\n'));
    has_delimiter || cell.first().is_some_and(|&byte| !byte.is_ascii_alphanumeric() && byte != b'?')
}

/// Appends `cell`, quoted if necessary, and after a `'` if a spreadsheet might evaluate it.
fn append_escaped(cell: &str, output: &mut Vec<u8>) -> io::Result<()> {
    const BUFFER_BYTES: usize = 128;
    let cell = if is_formula(cell) { &format!("'{cell}") } else { cell };
    let mut builder = csv::WriterBuilder::new();
    builder.buffer_capacity(BUFFER_BYTES).from_writer(&mut *output).write_record([cell])?;
    // The writer closes a quote only with the line feed that ends the record.
    output.pop();
    Ok(())
}

/// A number is no formula, and neither is a lone `-` or the like.
fn is_formula(cell: &str) -> bool {
    let is_number = || cell[1..].bytes().all(|byte| byte.is_ascii_digit() || byte == b'.');
    match cell.trim_start().as_bytes() {
        [b'+' | b'-', ..] => {
            !(cell.starts_with(['+', '-']) && is_number()) && cell.contains(char::is_alphanumeric)
        }
        [b'=' | b'@', _, ..] => true,
        _ => false,
    }
}

#[test]
fn cells_that_skip_escaping_need_none() {
    for cell in (0..=u8::MAX).map(char::from).flat_map(|c| [format!("{c}=a"), format!("a{c}")]) {
        let mut escaped = Vec::new();
        append_escaped(&cell, &mut escaped).unwrap();
        assert!(may_need_escape(cell.as_bytes()) || escaped == cell.as_bytes(), "{cell:?}");
    }
}
