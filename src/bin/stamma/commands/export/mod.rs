//! `stamma export`

mod column;
mod csv;
mod earlier_table;
mod jsonl;
mod notation;
mod parquet;
mod ply_row;
mod row;
mod tag_names;
mod text;
mod value;

use std::io::Write;
use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::{Args, ValueEnum};
use stamma::Detail;
use stamma::diagnostic::Severity;
use stamma::pgn::Game;

use self::column::{Column, ExtraColumn};
use self::csv::Csv;
use self::earlier_table::is_earlier_table;
use self::jsonl::Jsonl;
use self::notation::Notation;
use self::parquet::{ColumnBatch, ParquetWriter};
use self::row::Table;
use self::text::TextFormat;
use crate::args::{BatchArgs, InputFormat};
use crate::input::{Compression, Input, discover_inputs, infer_format, select_game_inputs};
use crate::output::{OutputFile, Reporter, Stdout};
use crate::pipeline::{Context, Job, Pipeline};
use crate::record::{Content, Record};
use crate::selection::Selection;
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
    /// More fields for CSV and JSON lines
    #[arg(long, value_delimiter = ',', value_name = "NAME,...")]
    columns: Vec<ExtraColumn>,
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
    let selection = args.query.as_deref().map(|query| Selection::parse(query, &args.batch.parse));
    let selection = selection.transpose()?;
    let mut inputs = discover_inputs(&args.batch.parse);
    if args.every_move || selection.is_some() {
        inputs =
            select_game_inputs(inputs, if args.every_move { "--every-move" } else { "--where" })?;
    }
    let file = args.output.as_ref().map(|path| {
        let may_overwrite =
            args.force || is_earlier_table(path, args.to, &args.select_columns(&inputs));
        OutputFile::create(path, &inputs, may_overwrite)
    });
    let mut file = file.transpose()?;
    let mut reporter = Reporter::new(&inputs).with_variant_handling(match args.to {
        ExportFormat::Fen | ExportFormat::Epd | ExportFormat::Uci => {
            "left out, since this format needs a board"
        }
        _ => "exported with the moves as written, and no position",
    });
    let result = match &mut file {
        Some(file) => export_inputs(args, selection.as_ref(), &inputs, file, &mut reporter),
        None => export_inputs(args, selection.as_ref(), &inputs, &mut Stdout::new(), &mut reporter),
    };
    let result = result.and_then(|()| {
        selection.map_or(Ok(()), |selection| selection.report_missing_tags(&reporter))
    });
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
        let mut columns = self.columns.iter().flat_map(|extra| extra.columns());
        if !self.tags.is_empty() && self.to != Csv {
            Err("--tags needs --to csv; jsonl and parquet have every tag".into())
        } else if !self.columns.is_empty() && !matches!(self.to, Csv | Jsonl) {
            Err("--columns needs --to csv or --to jsonl; parquet has every field".into())
        } else if self.partial && !matches!(self.to, Csv | Jsonl | Parquet) {
            Err("--partial needs a format that can mark a row: csv, jsonl or parquet".into())
        } else if let Some(column) =
            columns.find(|column| column.is_annotation() && !self.every_move)
        {
            Err(format!("the column {} needs --every-move", column.name()))
        } else if let Some(path) = &self.output
            && infer_format(path) == Some(InputFormat::Pgn)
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

    fn select_columns(&self, inputs: &[Input]) -> Vec<Column> {
        let mut columns = match self.to {
            ExportFormat::Csv => {
                let has_epd = inputs.iter().any(|input| input.format == Some(InputFormat::Epd));
                Column::for_csv(&self.tags, has_epd, self.every_move)
            }
            ExportFormat::Jsonl => Column::for_jsonl(self.every_move),
            ExportFormat::Parquet => Column::for_parquet(self.every_move),
            ExportFormat::Fen | ExportFormat::Epd | ExportFormat::Uci => Vec::new(),
        };
        let extra_columns = self.columns.iter().flat_map(|extra| extra.columns()).cloned();
        for column in extra_columns.chain(self.partial.then_some(Column::Partial)) {
            if !columns.contains(&column) {
                columns.push(column);
            }
        }
        Column::disambiguate_headers(&mut columns);
        columns
    }
}

fn export_inputs(
    args: &ExportArgs,
    selection: Option<&Selection>,
    inputs: &[Input],
    output: &mut (dyn Write + Send),
    reporter: &mut Reporter,
) -> Result<(), CliError> {
    let table = Table::new(args.select_columns(inputs), args.every_move);
    // Variations are replayed too, so that a game is left out exactly if `check` finds an error.
    let detail = if table.has_annotations() { Detail::Full } else { Detail::Checked };
    let options = args.batch.parse.options().detail(detail);
    let mut write_lines = |encoder: LineEncoder, mut output: &mut dyn Write| {
        let job = ExportJob { args, selection, table: &table, encoder };
        Pipeline { inputs, args: &args.batch, options, job }.run(&mut output, reporter)
    };
    match args.to {
        ExportFormat::Fen => write_lines(LineEncoder::Notation(Notation::Fen), output),
        ExportFormat::Epd => write_lines(LineEncoder::Notation(Notation::Epd), output),
        ExportFormat::Uci => write_lines(LineEncoder::Notation(Notation::Uci), output),
        ExportFormat::Jsonl => write_lines(LineEncoder::Jsonl, output),
        ExportFormat::Csv => {
            Csv::write_header(table.columns(), output)?;
            write_lines(LineEncoder::Csv, output)
        }
        ExportFormat::Parquet => {
            let job = ExportJob { args, selection, table: &table, encoder: ColumnEncoder };
            let thread_count = args.batch.thread_count().min(job.max_thread_count());
            let mut writer = ParquetWriter::new(table.columns(), thread_count, output)?;
            Pipeline { inputs, args: &args.batch, options, job }.run(&mut writer, reporter)?;
            Ok(writer.finish()?)
        }
    }
}

/// Adds the rows of a record to the output of its batch.
trait RowEncoder: Sync {
    type Output: Default + Send;

    fn encode_record(
        &self,
        record: Record<'_>,
        table: &Table,
        context: &mut Context<'_, Self::Output>,
    ) -> Result<(), CliError>;
}

enum LineEncoder {
    Notation(Notation),
    Jsonl,
    Csv,
}

impl RowEncoder for LineEncoder {
    type Output = Vec<u8>;

    #[inline]
    fn encode_record(
        &self,
        record: Record<'_>,
        table: &Table,
        context: &mut Context<'_, Vec<u8>>,
    ) -> Result<(), CliError> {
        match self {
            Self::Notation(notation) => {
                notation.write_lines(record.content, table.has_ply_rows(), context)
            }
            Self::Jsonl => Jsonl::write_rows(table.build_rows(record, context)?, context),
            Self::Csv => Csv::write_rows(table.build_rows(record, context)?, context),
        }
    }
}

struct ColumnEncoder;

impl RowEncoder for ColumnEncoder {
    type Output = ColumnBatch;

    fn encode_record(
        &self,
        record: Record<'_>,
        table: &Table,
        context: &mut Context<'_, ColumnBatch>,
    ) -> Result<(), CliError> {
        let rows = table.build_rows(record, context)?;
        context.output.push_rows(rows);
        Ok(())
    }
}

struct ExportJob<'a, E> {
    args: &'a ExportArgs,
    selection: Option<&'a Selection>,
    table: &'a Table,
    encoder: E,
}

impl<E: RowEncoder> Job for ExportJob<'_, E> {
    type Output = E::Output;

    fn needs_record_numbers(&self) -> bool {
        self.table.columns().contains(&Column::Game)
    }

    fn max_thread_count(&self) -> NonZeroUsize {
        // The ply rows of one batch can be megabytes.
        const FOR_PLY_ROWS: NonZeroUsize = NonZeroUsize::new(4).unwrap();
        const FOR_OTHER_ROWS: NonZeroUsize = NonZeroUsize::new(16).unwrap();
        if self.table.columns().contains(&Column::Ply) { FOR_PLY_ROWS } else { FOR_OTHER_ROWS }
    }

    #[inline]
    fn matches_tags(&self, game: &Game, context: &mut Context<'_, E::Output>) -> bool {
        self.selection.is_none_or(|selection| selection.matches_tags(game, context))
            // A record without tags may be no game at all, and then must not empty the output file.
            || self.args.output.is_some() && game.tags().next().is_none()
    }

    #[inline]
    fn process_record(
        &self,
        record: Record<'_>,
        context: &mut Context<'_, E::Output>,
    ) -> Result<(), CliError> {
        let is_selected = match (record.content, record.has_severity(Severity::Error)) {
            (Content::Game(game), has_error) => {
                (!has_error
                    || self.args.partial && (game.start().is_some() || game.variant().is_some()))
                    && self.selection.is_none_or(|selection| selection.matches(game))
            }
            (_, has_error) => !has_error,
        };
        if is_selected { self.encoder.encode_record(record, self.table, context) } else { Ok(()) }
    }
}
