//! `stamma merge`

use std::io::Write;
use std::path::PathBuf;

use clap::Args;
use stamma::Detail;
use stamma::pgn::{BuildError, Formatter, Game, Merger};
use stamma::pipeline::Chunk;
use stamma::stream::Source;

use super::fmt::StyleArg;
use crate::args::BatchArgs;
use crate::input::{discover_sources, select_game_sources};
use crate::output::{OutputFile, Reporter, Stdout, format_count};
use crate::sink::Sink;
use crate::status::{CliError, ExitStatus, print_message};

#[derive(Debug, Args)]
#[command(
    after_help = "Games with the same start position become one game, with every line, comment and glyph. The first
gives the main line and the tags. A comment marks each transposition.

Examples:
  stamma merge white.pgn ideas.pgn
  stamma merge --style tree --output repertoire.pgn lines/"
)]
pub struct MergeArgs {
    /// The layout of move text
    #[arg(long, default_value = "export")]
    style: StyleArg,
    /// Write to this file instead of standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Replace the output file if it exists
    #[arg(long, requires = "output")]
    force: bool,
    #[command(flatten)]
    batch: BatchArgs,
}

#[derive(Default)]
struct MergeSink {
    merger: Merger,
    merged_count: usize,
    /// The errors of the current chunk for which the parser has no diagnostic of error severity.
    errors: Vec<CliError>,
}

impl Sink<Vec<Game>> for MergeSink {
    fn write(&mut self, chunk: &mut Chunk<Vec<Game>>, source: &Source) -> Result<(), CliError> {
        let has_comment = || chunk.batch.text().iter().any(|byte| b"{;".contains(byte));
        if chunk.report.record_count == 0 && has_comment() {
            let message =
                format!("cannot merge the comments of {}: they belong to no game", source.name());
            self.errors.push(CliError::InvalidInput(message));
        }
        for (index, game) in std::mem::take(&mut chunk.output).into_iter().enumerate() {
            if game.has_errors() || game.variant().is_some() {
                continue;
            }
            if let Err(cause) = self.merger.add(&game) {
                let (number, name) = (chunk.first_record_index + index + 1, source.name());
                let message = format!("cannot merge game {number} of {name}: {cause}");
                match cause {
                    BuildError::Limit(_) => return Err(CliError::InvalidInput(message)),
                    _ => self.errors.push(CliError::InvalidInput(message)),
                }
                continue;
            }
            self.merged_count += 1;
            let encoding = Some(game.encoding().name()).filter(|&name| name != "UTF-8");
            chunk.report.guessed_encodings.extend(encoding);
        }
        Ok(())
    }

    fn report(&mut self, _: &Chunk<Vec<Game>>, _: &Source, reporter: &mut Reporter) {
        self.errors.drain(..).for_each(|error| reporter.record_status(Err(error)));
    }
}

pub fn run(args: &MergeArgs) -> Result<ExitStatus, CliError> {
    let sources = select_game_sources(discover_sources(&args.batch.parse), "merge")?;
    let create_file = |path| OutputFile::create(path, &sources, args.force);
    let file = args.output.as_deref().map(create_file).transpose()?;
    let options = args.batch.parse.options().detail(Detail::Full);
    let pipeline = args.batch.build_pipeline(sources, options);
    let mut reporter = Reporter::new(&pipeline).with_variant_handling("skipped");
    let mut events =
        pipeline.fold(|games: &mut Vec<Game>, record| games.extend(record.game().cloned()));
    let mut sink = MergeSink::default();
    reporter.consume(&mut events, &mut sink)?;
    reporter.progress().finish_and_clear();

    let merged = (sink.merger.finish())
        .map_err(|cause| CliError::InvalidInput(format!("cannot merge the games: {cause}")))?;
    let (formatter, mut text) = (Formatter::new().style(args.style.into()), Vec::new());
    for tree in &merged.trees {
        formatter.append_tree(tree, &mut text);
    }
    if let Some(mut file) = file {
        let result = match text.is_empty() && reporter.has_read_games() {
            true => Err(std::io::Error::other("no game of the input could be merged")),
            false => file.write_all(&text),
        };
        file.commit_if_complete(result.map_err(CliError::from), reporter.coverage(false))?;
    } else {
        let result = Stdout::new().write_all(&text);
        result.or_else(|error| reporter.absorb_broken_pipe(error.into()))?;
    }
    if !merged.dropped_tags.is_empty() {
        let names = Vec::from_iter(merged.dropped_tags).join(", ");
        print_message("note", &format!("could not keep every value of these tags: {names}"));
    }
    let games = format_count(sink.merged_count, "game");
    reporter.finish(&[format!("{games} merged into {}", merged.trees.len())])
}
