//! Recognition, by its content, of a table that `export` wrote.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use parquet::file::reader::{FileReader, SerializedFileReader};
use stamma::export::{PARQUET_SCHEMA_NAME, Table};
use stamma::stream::Compression;

use super::ExportFormat;

/// A table with a longer first line is not recognised.
const MAX_LINE_BYTES: u64 = 16 << 20;

/// The first columns of every CSV table, and the first keys of every JSON line.
const CSV_PREFIX: &[&str] = &["Event", "Site", "Date", "Round", "White", "Black", "Result"];
const JSONL_PREFIX: &[&str] = &["tags", "result"];

/// Returns whether the file at `path` is a table that `export` wrote in `format`, with any options.
/// `table` is that of the current run.
pub fn is_earlier_table(path: &Path, format: ExportFormat, table: &Table) -> bool {
    let inspect = || -> io::Result<bool> {
        let file = File::open(path)?;
        let prefix = match format {
            ExportFormat::Parquet => {
                let reader = SerializedFileReader::new(file)?;
                return Ok(reader.metadata().file_metadata().schema().name() == PARQUET_SCHEMA_NAME);
            }
            ExportFormat::Csv => CSV_PREFIX,
            ExportFormat::Jsonl => JSONL_PREFIX,
            // Every chess program writes these lines alike.
            ExportFormat::Fen | ExportFormat::Epd | ExportFormat::Uci => return Ok(false),
        };
        let text = Compression::from_path(path).new_decoder(file).take(MAX_LINE_BYTES);
        let Some(line) = BufReader::new(text).lines().next().transpose()? else { return Ok(true) };
        let names: Vec<String> = match format {
            ExportFormat::Csv => line.split(',').map(String::from).collect(),
            _ => serde_json::from_str::<serde_json::Map<_, _>>(&line)?.keys().cloned().collect(),
        };
        Ok(has_table_columns(&Vec::from_iter(names.iter().map(String::as_str)), prefix, table))
    };
    // Opening a pipe would block.
    path.is_file() && inspect().unwrap_or(false)
}

/// Returns whether `names` are `prefix`, any tags, the moves and the position, and then only
/// optional columns. A table to which another program has appended a column does not match.
fn has_table_columns(names: &[&str], prefix: &[&str], table: &Table) -> bool {
    let is_known = |name: &&str| {
        Table::optional_fields().any(|field| field == *name)
            || table.column_names().chain(["partial"]).any(|column| column == *name)
    };
    let Some(fen_index) = names.iter().rposition(|name| *name == "fen") else { return false };
    names.starts_with(prefix)
        && matches!(names[..fen_index], [.., "moves"] | [.., "ply", "move"])
        && names[fen_index..].iter().all(is_known)
}
