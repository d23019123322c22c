//! `stamma fmt`

mod diff;
mod rewrite;
mod sink;

use std::path::PathBuf;
use std::sync::Arc;

use clap::{Args, ValueEnum};
use stamma::diagnostic::Severity;
use stamma::pgn::{Annotation, Formatter, StripCounts, Style};
use stamma::pipeline::{FormatCounts, FormatMode, GameWriter};
use stamma::{Language, Notation};

use self::diff::Differ;
use self::sink::{Destination, FormatSink, Translation};
use crate::args::{BatchArgs, notation_parser};
use crate::input::{discover_sources, select_game_sources};
use crate::openings::load_openings;
use crate::output::{Reporter, Stdout, format_count, select_files_to_replace};
use crate::status::{CliError, ExitStatus};

#[derive(Debug, Args)]
#[command(after_help = "Examples:
  stamma fmt games.pgn
  stamma fmt --write archive/
  stamma fmt --strip comments,variations games.pgn
  stamma fmt --output-notation long --output-language de games.pgn")]
pub struct FmtArgs {
    /// Replace each file that changes, if the new text reads back as the same games
    #[arg(long, conflicts_with = "check")]
    write: bool,
    /// Print a diff, and exit 1 if anything would change
    #[arg(long)]
    check: bool,
    /// Also rewrite games that have warnings; untrue marks and numbers are then lost
    #[arg(long)]
    accept_warnings: bool,
    /// The layout of move text
    #[arg(long, default_value = "export")]
    style: StyleArg,
    /// Remove these annotations
    #[arg(long, value_delimiter = ',', value_name = "KIND,...")]
    strip: Vec<StripArg>,
    /// Add the ECO and Opening tags that a game lacks, from this TSV or PGN file or directory
    #[arg(long, value_name = "PATH")]
    openings: Option<PathBuf>,
    /// Print the moves in this notation [default: san]
    #[arg(long, value_name = "NOTATION", value_parser = notation_parser(), conflicts_with_all = ["write", "check"])]
    output_notation: Option<Notation>,
    /// Print the piece letters in this language [default: en]
    #[arg(long, value_name = "LANGUAGE", conflicts_with_all = ["write", "check"])]
    output_language: Option<Language>,
    #[command(flatten)]
    batch: BatchArgs,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
pub enum StyleArg {
    Export,
    Tree,
}

impl From<StyleArg> for Style {
    fn from(style: StyleArg) -> Self {
        match style {
            StyleArg::Export => Self::Export,
            StyleArg::Tree => Self::Tree,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
enum StripArg {
    Comments,
    Variations,
    Glyphs,
    Clocks,
}

impl FmtArgs {
    fn build_formatter(&self) -> Result<Formatter, CliError> {
        let notation = self.output_notation.unwrap_or_default();
        let language = self.output_language.unwrap_or_default();
        if language != Language::English
            && matches!(notation, Notation::Descriptive | Notation::Words)
        {
            return Err(CliError::Usage(format!(
                "--output-notation descriptive and words are English, and cannot be in {language}"
            )));
        }
        let formatter =
            Formatter::new().style(self.style.into()).notation(notation).language(language);
        Ok(self.strip.iter().fold(formatter, |formatter, kind| {
            formatter.strip(match kind {
                StripArg::Comments => Annotation::Comment,
                StripArg::Variations => Annotation::Variation,
                StripArg::Glyphs => Annotation::Glyph,
                StripArg::Clocks => Annotation::Clock,
            })
        }))
    }

    /// Returns `2 comments, 0 glyphs` for the kinds of `--strip`, or `None` without it.
    fn format_strip_counts(&self, counts: StripCounts) -> Option<String> {
        let all_kinds = [
            (StripArg::Comments, counts.comments, "comment"),
            (StripArg::Variations, counts.variations, "variation"),
            (StripArg::Glyphs, counts.glyphs, "glyph"),
            (StripArg::Clocks, counts.clocks, "clock"),
        ];
        let kinds = all_kinds.into_iter().filter(|(kind, ..)| self.strip.contains(kind));
        kinds
            .map(|(_, count, noun)| format_count(count as usize, noun))
            .reduce(|list, item| format!("{list}, {item}"))
    }
}

pub fn run(args: &FmtArgs) -> Result<ExitStatus, CliError> {
    let mut sources = discover_sources(&args.batch.parse);
    let formatter = args.build_formatter()?;
    let openings = args.openings.as_deref().map(load_openings).transpose()?.map(Arc::new);
    let translates_output = args.output_notation.is_some() || args.output_language.is_some();
    if translates_output {
        sources = select_game_sources(sources, "a translation")?;
    } else if args.write {
        sources = select_files_to_replace(sources)?;
    }
    let pipeline = args.batch.build_pipeline(sources, args.batch.parse.options());
    let (mut reporter, mut totals) = (Reporter::new(&pipeline), FormatCounts::default());
    let mut run_pipeline = |mode, destination: &mut dyn Destination| {
        let skip_severity = if args.accept_warnings { Severity::Error } else { Severity::Warning };
        let translates = args.batch.parse.needs_translation();
        let translation = match (translates_output, translates) {
            (true, _) => Some(Translation::Output),
            (false, translates) => translates.then_some(Translation::Input),
        };
        let mut events =
            pipeline.format_with_openings(formatter, skip_severity, mode, openings.clone());
        reporter.consume(&mut events, &mut FormatSink::new(destination, translation, &mut totals))
    };
    let file_summary = if args.write {
        let results = rewrite::rewrite_files(pipeline.sources(), &mut |destination| {
            run_pipeline(FormatMode::Replace, destination)
        })?;
        let (mut file_count, mut stripped) = (0, StripCounts::default());
        for result in results {
            reporter.record_status(result.map(|counts| {
                file_count += 1;
                stripped += counts;
                ExitStatus::Success
            }));
        }
        let removed =
            args.format_strip_counts(stripped).map_or_default(|list| format!("; removed {list}"));
        Some(format!("{} rewritten{removed}", format_count(file_count, "file")))
    } else if args.check {
        let mut differ = Differ::default();
        run_pipeline(FormatMode::Compare, &mut differ)?;
        if differ.changed_file_count > 0 {
            reporter.record_status(Ok(ExitStatus::InvalidInput));
        }
        Some(format!("{} would change", format_count(differ.changed_file_count, "file")))
    } else {
        let mut writer = GameWriter::new(Stdout::new(), &pipeline);
        run_pipeline(FormatMode::Concatenate, &mut writer)?;
        reporter.finish_games(writer).or_else(|error| reporter.absorb_broken_pipe(error))?;
        None
    };
    let verbatim_summary = match (totals.verbatim, totals.verbatim_for_warnings) {
        (0, _) => None,
        (count, 0) => Some(format!("{count} left as written")),
        (count, warning_count) => Some(format!(
            "{count} left as written (--accept-warnings would format {warning_count})"
        )),
    };
    reporter.finish(&Vec::from_iter(verbatim_summary.into_iter().chain(file_summary)))
}
