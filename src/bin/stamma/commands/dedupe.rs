//! `stamma dedupe`

use std::collections::{BTreeMap, HashMap};
use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom, Write};
use std::path::PathBuf;

use clap::Args;
use stamma::Options;
use stamma::pgn::{DuplicateFinder, Fingerprint, Game, Games, LineEnding};

use crate::args::BatchArgs;
use crate::input::{StdoutFile, discover_inputs, select_game_inputs};
use crate::output::{GameWriter, OutputFile, Reporter, Stdout, append_game_source, format_count};
use crate::pipeline::{Context, InputBatch, Job, Pipeline, Sink};
use crate::record::Record;
use crate::status::{CliError, ExitStatus};

const BUFFER_BYTES: usize = 128 << 10;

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
    let inputs = &select_game_inputs(discover_inputs(&args.parse), "dedupe")?;
    if let Some(path) = duplicates.as_deref().filter(|path| StdoutFile::new().is_at(path)) {
        let message =
            format!("{} is also the standard output, which gets the kept games", path.display());
        return Err(CliError::Usage(message));
    }
    let duplicates_file =
        duplicates.as_ref().map(|path| OutputFile::create(path, inputs, *force)).transpose()?;
    let (options, mut reporter) = (args.parse.options(), Reporter::new(inputs));
    let mut index = GameIndex { finder: DuplicateFinder::default(), spool: Spool::create()? };
    Pipeline { inputs, args, options, job: FingerprintJob }.run(&mut index, &mut reporter)?;
    reporter.progress().finish_and_clear();

    let GameIndex { finder, spool } = index;
    // The kept games that got tags, and the index of each in `merged_spool`.
    let (mut merged_spool, mut merged_indices) = (Spool::create()?, HashMap::new());
    let store_merged_game = |index, source: Vec<u8>| {
        merged_indices.insert(index, merged_indices.len());
        merged_spool.push_text(&replace_source(&spool.load_text(index)?, &source))
    };
    let is_duplicate = finder
        .finish_merging(|index| spool.load_game(index, options), store_merged_game)
        .map_err(to_spool_error)?;
    if let Some(mut file) = duplicates_file {
        let mut writer = GameWriter::new(&mut file, options, inputs.len());
        let result = spool.copy_games(|index, _| Ok(is_duplicate[index]), &mut writer);
        let result = result.and_then(|()| reporter.finish_games(writer, inputs));
        file.commit_if_complete(result, reporter.coverage(true))?;
    }
    let mut writer = GameWriter::new(Stdout::new(), options, inputs.len());
    let select_kept_game = |index, text: &mut Vec<u8>| {
        if let Some(&merged_index) = merged_indices.get(&index) {
            *text = merged_spool.load_text(merged_index)?;
        }
        Ok(!is_duplicate[index])
    };
    let result = spool.copy_games(select_kept_game, &mut writer);
    let result = result.and_then(|()| reporter.finish_games(writer, inputs));
    result.or_else(|error| reporter.absorb_broken_pipe(error))?;

    let dropped_count = is_duplicate.iter().filter(|&&is_duplicate| is_duplicate).count();
    let kept_count = is_duplicate.len() - dropped_count;
    let mut summary =
        format!("{} dropped, {kept_count} kept", format_count(dropped_count, "duplicate"));
    if !merged_indices.is_empty() {
        summary += &format!(", {} with added tags", merged_indices.len());
    }
    reporter.finish(&[summary])
}

/// Returns the spooled `text` of a game with `source` in its place.
fn replace_source(text: &[u8], source: &[u8]) -> Vec<u8> {
    let (mut merged, line_ending) = (Vec::new(), LineEnding::detect(text));
    append_game_source(&mut merged, source, line_ending);
    // A game on one line does not tell the library the line ending of its input.
    if memchr::memchr2(b'\r', b'\n', text.trim_ascii_end()).is_none() {
        line_ending.convert_text(&mut merged, 0);
    }
    merged
}

/// The games of one batch.
#[derive(Default)]
struct BatchGames {
    text: Vec<u8>,
    /// The fingerprint of each game, and the offset in `text` of its end.
    games: Vec<(Fingerprint, usize)>,
}

struct FingerprintJob;

impl Job for FingerprintJob {
    type Output = BatchGames;

    fn process_record(
        &self,
        record: Record<'_>,
        context: &mut Context<'_, BatchGames>,
    ) -> Result<(), CliError> {
        if let Some(game) = record.content.game() {
            let BatchGames { text, games } = &mut context.output;
            append_game_source(text, record.source, context.batch.line_ending);
            games.push((Fingerprint::new(game), text.len()));
        }
        Ok(())
    }
}

struct GameIndex {
    finder: DuplicateFinder,
    spool: Spool,
}

impl Sink<BatchGames> for GameIndex {
    fn write(&mut self, batch: &mut BatchGames, source: &InputBatch<'_>) -> Result<(), CliError> {
        let Spool { file, offsets, input_starts } = &mut self.spool;
        input_starts.insert(offsets.len() - 1, source.input.index);
        let batch_offset = offsets[offsets.len() - 1];
        for (fingerprint, end) in batch.games.drain(..) {
            self.finder.push(fingerprint);
            offsets.push(batch_offset + end as u64);
        }
        file.write_all(batch.text.drain(..).as_slice()).map_err(to_spool_error)
    }
}

/// An unnamed temporary file with the text of every game. The best copy of a game is known only
/// at the end of the input, which cannot be read twice if it is a pipe.
struct Spool {
    file: File,
    /// The offset of each game, followed by the length of the file.
    offsets: Vec<u64>,
    /// The index of the input, by the index of the first game of each batch.
    input_starts: BTreeMap<usize, usize>,
}

impl Spool {
    fn create() -> Result<Self, CliError> {
        let file = tempfile::tempfile().map_err(to_spool_error)?;
        Ok(Self { file, offsets: vec![0], input_starts: BTreeMap::new() })
    }

    fn push_text(&mut self, text: &[u8]) -> io::Result<()> {
        self.offsets.push(self.offsets[self.offsets.len() - 1] + text.len() as u64);
        self.file.write_all(text)
    }

    fn load_text(&self, index: usize) -> io::Result<Vec<u8>> {
        let mut text = vec![0; (self.offsets[index + 1] - self.offsets[index]) as usize];
        (&self.file).seek(SeekFrom::Start(self.offsets[index]))?;
        (&self.file).read_exact(&mut text)?;
        Ok(text)
    }

    fn load_game(&self, index: usize, options: Options) -> io::Result<Game> {
        Ok(Games::new(&self.load_text(index)?, options).next().unwrap_or_default())
    }

    /// Writes to `output` the games for which `select` returns `true`. It may change their text.
    fn copy_games(
        &self,
        select: impl Fn(usize, &mut Vec<u8>) -> io::Result<bool>,
        output: &mut GameWriter<impl Write>,
    ) -> Result<(), CliError> {
        let mut reader = BufReader::with_capacity(BUFFER_BYTES, &self.file);
        let mut text = Vec::new();
        reader.rewind().map_err(to_spool_error)?;
        for (index, [start, end]) in self.offsets.array_windows().enumerate() {
            text.resize((end - start) as usize, 0);
            reader.read_exact(&mut text).map_err(to_spool_error)?;
            if let Some(&input_index) = self.input_starts.get(&index) {
                output.select_input(input_index);
            }
            if select(index, &mut text).map_err(to_spool_error)? {
                output.write_game(&text)?;
            }
        }
        Ok(())
    }
}

fn to_spool_error(error: io::Error) -> CliError {
    let name = format!("a temporary file in {}", std::env::temp_dir().display());
    CliError::Write { name, error }
}
