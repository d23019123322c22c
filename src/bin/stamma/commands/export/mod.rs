//! `stamma export`

mod earlier_table;

use std::io::Write;
use std::path::PathBuf;

use clap::{Args, ValueEnum};
use stamma::export::{ColumnError, LineFormat, ParquetWriter, RowKind, Table};
use stamma::pipeline::{Chunk, Pipeline};
use stamma::stream::{Compression, Format, Source};

use self::earlier_table::is_earlier_table;
use crate::args::BatchArgs;
use crate::input::{discover_sources, select_game_sources};
use crate::output::{OutputFile, Reporter, Stdout};
use crate::selection::{parse_query, report_missing_tags};
use crate::status::{CliError, ExitStatus};

#[derive(Debug, Args)]
#[command(after_help = "Examples:
  stamma export --to fen games.pgn
  stamma export --to csv --every-move --columns game,clock,eval games.pgn
  stamma export --to parquet --where 'WhiteElo >= 2500' --output games.parquet archive/")]
pub struct ExportArgs {
    /// The output format
    #[arg(long, value_name = "FORMAT")]
    to: ExportFormat,
    /// Write this file atomically, instead of standard output
    #[arg(short, long, value_name = "FILE", required_if_eq("to", "parquet"))]
    output: Option<PathBuf>,
    /// Replace the output file even if it is not an earlier table in the same format
    #[arg(long, requires = "output")]
    force: bool,
    /// Write a row for every main-line move, instead of one for each game
    #[arg(long)]
    every_move: bool,
    /// Export only the games that match a query, as `stamma filter` selects them
    #[arg(long = "where", value_name = "QUERY")]
    query: Option<String>,
    /// More tags for CSV, after the seven standard ones
    #[arg(long, value_delimiter = ',', value_name = "TAG,...")]
    tags: Vec<String>,
    /// More fields for CSV and JSON lines: file, game, uci, clock, elapsed, eval, glyphs, comment,
    /// game_comment. For Parquet, exactly these fields and tags
    #[arg(long, value_delimiter = ',', value_name = "NAME,...")]
    columns: Vec<String>,
    /// Also export the legal moves of games with errors, and add the field `partial` to mark them
    #[arg(long)]
    partial: bool,
    #[command(flatten)]
    batch: BatchArgs,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
enum ExportFormat {
    Fen,
    Epd,
    Uci,
    Jsonl,
    Csv,
    Parquet,
}

pub fn run(args: &ExportArgs) -> Result<ExitStatus, CliError> {
    args.validate_flags().map_err(CliError::Usage)?;
    // A usage error precedes the notes on the inputs.
    _ = args.build_table(&[])?;
    let query = args.query.as_deref().map(|query| parse_query(query, &args.batch.parse));
    let query = query.transpose()?;
    let mut sources = discover_sources(&args.batch.parse);
    if args.every_move || query.is_some() {
        let flag = if args.every_move { "--every-move" } else { "--where" };
        sources = select_game_sources(sources, flag)?;
    }
    let table = args.build_table(&sources)?;
    let file = args.output.as_ref().map(|path| {
        OutputFile::create(path, &sources, args.force || is_earlier_table(path, args.to, &table))
    });
    let mut file = file.transpose()?;
    let pipeline = args.batch.build_pipeline(sources, args.batch.parse.options());
    let pipeline = query.into_iter().fold(pipeline, Pipeline::query);
    // A record without tags may be no game at all, and then must not empty the output file.
    let pipeline = pipeline.check_tagless_games(file.is_some());
    let mut reporter = Reporter::new(&pipeline).with_variant_handling(match args.to {
        ExportFormat::Fen | ExportFormat::Epd | ExportFormat::Uci => {
            "left out, since this format needs a board"
        }
        _ => "exported with the moves as written, and no position",
    });
    let result = match &mut file {
        Some(file) => write_rows(args, &table, file, &mut reporter),
        None => write_rows(args, &table, &mut Stdout::new(), &mut reporter),
    };
    match file {
        Some(file) => file.commit_if_complete(result, reporter.coverage(args.partial))?,
        None => result?,
    }
    let summary = match reporter.error_record_count() {
        0 => None,
        count if args.partial => Some(format!("{count} partial or left out")),
        count => Some(format!("{count} left out")),
    };
    reporter.finish(summary.as_slice())
}

impl ExportArgs {
    fn validate_flags(&self) -> Result<(), String> {
        use ExportFormat::{Csv, Jsonl, Parquet};
        if !self.tags.is_empty() && self.to != Csv {
            Err("--tags needs --to csv; jsonl and parquet have every tag".into())
        } else if !self.columns.is_empty() && !matches!(self.to, Csv | Jsonl | Parquet) {
            Err("--columns needs --to csv, --to jsonl or --to parquet".into())
        } else if self.partial && !matches!(self.to, Csv | Jsonl | Parquet) {
            Err("--partial needs a format that can mark a row: csv, jsonl or parquet".into())
        } else if let Some(path) = &self.output
            && Format::from_path(path) == Some(Format::Pgn)
        {
            // `--output *.pgn` would otherwise replace the first of the files.
            Err(format!("--output {} names a PGN file, and export writes no PGN", path.display()))
        } else if let Some(path) = &self.output
            && self.to == Parquet
            && Compression::from_path(path) != Compression::None
        {
            let (name, suggestion) = (path.display(), path.with_extension(""));
            Err(format!(
                "--output {name} names a compressed file, which Parquet readers cannot open; \
                 Parquet is already compressed, so use {}",
                suggestion.display()
            ))
        } else {
            Ok(())
        }
    }

    fn row_kind(&self) -> RowKind {
        if self.every_move { RowKind::Move } else { RowKind::Game }
    }

    fn build_table(&self, sources: &[Source]) -> Result<Table, CliError> {
        let has_epd = sources.iter().any(|source| source.format() == Some(Format::Epd));
        let (row_kind, names) = (self.row_kind(), &self.columns);
        let table = match self.to {
            ExportFormat::Csv => Table::for_csv(row_kind, &self.tags, has_epd).with_fields(names),
            ExportFormat::Jsonl => Table::for_json_lines(row_kind).with_fields(names),
            _ if names.is_empty() => Ok(Table::new(row_kind)),
            _ => Table::select(row_kind, names),
        };
        let message = match table {
            Ok(table) => return Ok(if self.partial { table.partial() } else { table }),
            Err(ColumnError::NeedsMoveRows(name)) => {
                format!("the column {name} needs --every-move")
            }
            Err(ColumnError::NeedsGameRows(name)) => {
                format!("the column {name} conflicts with --every-move")
            }
            Err(error) => format!("--columns: {error}"),
        };
        Err(CliError::Usage(message))
    }
}

fn write_rows(
    args: &ExportArgs,
    table: &Table,
    output: &mut (dyn Write + Send),
    reporter: &mut Reporter,
) -> Result<(), CliError> {
    let pipeline = reporter.pipeline();
    let mut events = match args.to {
        ExportFormat::Fen => pipeline.lines(LineFormat::Fen, args.row_kind()),
        ExportFormat::Epd => pipeline.lines(LineFormat::Epd, args.row_kind()),
        ExportFormat::Uci => pipeline.lines(LineFormat::Uci, args.row_kind()),
        ExportFormat::Jsonl => pipeline.json_lines(table),
        ExportFormat::Csv => {
            output.write_all(&table.csv_header())?;
            pipeline.csv(table)
        }
        ExportFormat::Parquet => {
            let mut writer = ParquetWriter::new(output, table, pipeline)?;
            let mut events = pipeline.column_batches(table);
            reporter.consume(&mut events, &mut |chunk: &mut Chunk<_>| {
                writer.write(std::mem::take(&mut chunk.output))
            })?;
            writer.finish()?;
            return report_missing_tags(&events.missing_tags(), reporter);
        }
    };
    reporter
        .consume(&mut events, &mut |chunk: &mut Chunk<Vec<u8>>| output.write_all(&chunk.output))?;
    report_missing_tags(&events.missing_tags(), reporter)
}
