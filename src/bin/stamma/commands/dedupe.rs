//! `stamma dedupe`

use std::path::PathBuf;

use clap::Args;
use stamma::pipeline::{Chunk, Deduplicator, GameWriter};

use crate::args::BatchArgs;
use crate::input::{discover_sources, select_game_sources};
use crate::output::{OutputFile, Reporter, Stdout, StdoutFile, format_count};
use crate::status::{CliError, ExitStatus};

#[derive(Debug, Args)]
#[command(
    after_help = "Two games are copies if they have the same moves, or one has the first 20 or more plies of the
other, they name the same player, and their players, date, round, result, URL, id and time do not
contradict. Games with no names need equal moves and no differing tag. Games with a different Event
or Site need equal moves, and either the same full date or 40 plies.

The longest copy stays, then the one with most annotations, and it gets the tags that only the
others have. A copy with a comment, glyph or variation that the best one lacks stays too.

The games are held in a temporary file, in the directory that TMPDIR names.

Example:
  stamma dedupe --duplicates dropped.pgn archive/ > unique.pgn"
)]
pub struct DedupeArgs {
    /// Write the dropped games to this file
    #[arg(long, value_name = "FILE")]
    duplicates: Option<PathBuf>,
    /// Replace the file of dropped games if it exists
    #[arg(long, requires = "duplicates")]
    force: bool,
    #[command(flatten)]
    batch: BatchArgs,
}

pub fn run(
    DedupeArgs { duplicates, force, batch: args }: &DedupeArgs,
) -> Result<ExitStatus, CliError> {
    let sources = select_game_sources(discover_sources(&args.parse), "dedupe")?;
    if let Some(path) = duplicates.as_deref().filter(|path| StdoutFile::new().is_at(path)) {
        let message =
            format!("{} is also the standard output, which gets the kept games", path.display());
        return Err(CliError::Usage(message));
    }
    let duplicates_file =
        duplicates.as_ref().map(|path| OutputFile::create(path, &sources, *force)).transpose()?;
    let pipeline = args.build_pipeline(sources, args.parse.options());
    let (mut reporter, mut deduplicator) =
        (Reporter::new(&pipeline), Deduplicator::new(&pipeline)?);
    reporter.consume(&mut pipeline.fingerprint(), &mut |chunk: &mut Chunk<_>| {
        deduplicator.add(chunk)
    })?;
    reporter.progress().finish_and_clear();

    let games = deduplicator.finish()?;
    if let Some(mut file) = duplicates_file {
        let mut writer = GameWriter::new(&mut file, &pipeline);
        let result = games.write_duplicates(&mut writer).map_err(CliError::from);
        let result = result.and_then(|()| reporter.finish_games(writer));
        file.commit_if_complete(result, reporter.coverage(true))?;
    }
    let mut writer = GameWriter::new(Stdout::new(), &pipeline);
    let result = games.write_kept(&mut writer).map_err(CliError::from);
    let result = result.and_then(|()| reporter.finish_games(writer));
    result.or_else(|error| reporter.absorb_broken_pipe(error))?;

    let dropped = format_count(games.duplicate_count(), "duplicate");
    let mut summary = format!("{dropped} dropped, {} kept", games.kept_count());
    if games.merged_count() > 0 {
        summary += &format!(", {} with added tags", games.merged_count());
    }
    reporter.finish(&[summary])
}
