//! Removal of duplicates from more games than fit in memory.

use std::collections::{BTreeMap, HashMap};
use std::io::{self, Write};
use std::ops::ControlFlow;

use super::job::{Context, Job};
use super::spool::Spool;
use super::writer::append_game_source;
use super::{Chunk, Events, GameTexts, GameWriter, Pipeline, Record};
use crate::options::{Detail, Options};
use crate::pgn::{DuplicateFinder, Fingerprint, Games};
use crate::text::LineEnding;

/// Games with their fingerprints, for [`Deduplicator::add`].
#[derive(Debug, Default)]
pub struct Fingerprints {
    texts: GameTexts,
    fingerprints: Vec<Fingerprint>,
}

struct FingerprintJob;

impl Job for FingerprintJob {
    type Output = Fingerprints;
    type Cursor = ();

    fn process_record(
        &self,
        record: Record<'_>,
        _: Option<()>,
        context: &mut Context<'_, Fingerprints>,
    ) -> ControlFlow<()> {
        if let Some(game) = record.game() {
            context.output.texts.push(record);
            context.output.fingerprints.push(Fingerprint::new(game));
        }
        ControlFlow::Continue(())
    }

    fn clear_output(output: &mut Fingerprints) {
        output.texts.clear();
        output.fingerprints.clear();
    }
}

impl Pipeline {
    /// Yields the selected games for a [`Deduplicator`]. They are parsed with [`Detail::Full`].
    pub fn fingerprint(&self) -> Events<Fingerprints> {
        self.with_detail(Detail::Full).run(FingerprintJob)
    }
}

/// A [`DuplicateFinder`] that holds its games in a temporary file. The best copy of a game is known
/// only at the end of the input, which cannot be read twice if it is a pipe.
///
/// ```
/// use stamma::pipeline::{Deduplicator, Event, Pipeline};
///
/// let pipeline = Pipeline::open(["examples/openings.pgn", "examples/openings.pgn"]);
/// let mut deduplicator = Deduplicator::new(&pipeline)?;
/// for event in pipeline.fingerprint() {
///     match event {
///         Event::Begin(_) => {}
///         Event::Chunk(chunk) => deduplicator.add(&chunk)?,
///         Event::End(_, result) => result?,
///     }
/// }
/// let games = deduplicator.finish()?;
/// assert_eq!(games.duplicate_count(), games.kept_count());
/// # Ok::<(), stamma::stream::ReadError>(())
/// ```
#[derive(Debug)]
pub struct Deduplicator {
    options: Options,
    finder: DuplicateFinder,
    spool: Spool,
    /// The index of the source, by the index of the first game of each chunk.
    source_indices: BTreeMap<usize, usize>,
}

impl Deduplicator {
    /// Creates a deduplicator for the output of `pipeline`.
    ///
    /// # Errors
    /// Like the other methods, fails if a temporary file does.
    pub fn new(pipeline: &Pipeline) -> io::Result<Self> {
        let (finder, source_indices) = Default::default();
        Ok(Self { options: pipeline.options, finder, spool: Spool::create()?, source_indices })
    }

    /// Adds the next chunk of [`Pipeline::fingerprint`].
    pub fn add(&mut self, chunk: &Chunk<Fingerprints>) -> io::Result<()> {
        let Fingerprints { texts, fingerprints } = &chunk.output;
        self.source_indices.insert(self.spool.game_count(), chunk.source_index);
        fingerprints.iter().for_each(|&fingerprint| self.finder.push(fingerprint));
        self.spool.append(&texts.text, &texts.ends)
    }

    /// Finds the duplicates, and adds their tags to the games that are kept.
    pub fn finish(self) -> io::Result<Deduplicated> {
        let Self { options, finder, spool, source_indices } = self;
        let (mut merged_spool, mut merged_indices) = (Spool::create()?, HashMap::new());
        let load_game =
            |index| Ok(Games::new(&spool.load_text(index)?, options).next().unwrap_or_default());
        let is_duplicate = finder.finish_merging(load_game, |index, source| {
            merged_indices.insert(index, merged_spool.game_count());
            let text = replace_source(&spool.load_text(index)?, &source);
            merged_spool.append(&text, &[text.len()])
        })?;
        Ok(Deduplicated { spool, source_indices, is_duplicate, merged_spool, merged_indices })
    }
}

/// Returns the spooled `text` of a game with `source` in its place.
fn replace_source(text: &[u8], source: &[u8]) -> Vec<u8> {
    let (mut merged, line_ending) = (Vec::new(), LineEnding::detect(text));
    append_game_source(&mut merged, source, line_ending);
    // The source of a game on one line does not show the line ending of its file.
    if memchr::memchr2(b'\r', b'\n', text.trim_ascii_end()).is_none() {
        line_ending.convert_text(&mut merged, 0);
    }
    merged
}

/// The games of a [`Deduplicator`], each either kept or a duplicate.
#[derive(Debug)]
pub struct Deduplicated {
    spool: Spool,
    source_indices: BTreeMap<usize, usize>,
    is_duplicate: Vec<bool>,
    /// The kept games that got tags, and the index of each in `merged_spool`.
    merged_spool: Spool,
    merged_indices: HashMap<usize, usize>,
}

impl Deduplicated {
    /// Returns the number of games that are dropped.
    pub fn duplicate_count(&self) -> usize {
        self.is_duplicate.iter().filter(|&&is_duplicate| is_duplicate).count()
    }

    /// Returns the number of games that are kept.
    pub fn kept_count(&self) -> usize {
        self.is_duplicate.len() - self.duplicate_count()
    }

    /// Returns the number of kept games that got tags from a duplicate.
    pub fn merged_count(&self) -> usize {
        self.merged_indices.len()
    }

    /// Writes the kept games, in input order.
    pub fn write_kept(&self, writer: &mut GameWriter<impl Write>) -> io::Result<()> {
        self.write_games(false, writer)
    }

    /// Writes the duplicates, in input order.
    pub fn write_duplicates(&self, writer: &mut GameWriter<impl Write>) -> io::Result<()> {
        self.write_games(true, writer)
    }

    fn write_games(&self, duplicates: bool, writer: &mut GameWriter<impl Write>) -> io::Result<()> {
        self.spool.visit_texts(|index, text| {
            if let Some(&source_index) = self.source_indices.get(&index) {
                writer.select_input(source_index);
            }
            match self.merged_indices.get(&index) {
                _ if self.is_duplicate[index] != duplicates => Ok(()),
                Some(&merged_index) => {
                    writer.write_game(&self.merged_spool.load_text(merged_index)?)
                }
                None => writer.write_game(text),
            }
        })
    }
}
