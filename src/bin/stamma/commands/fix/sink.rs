//! Where repaired text goes, standard output or its own file, and the notes on its games.

use std::io::{self, Write};

use stamma::pipeline::{Chunk, ExpectedRecords, GameWriter, RepairNoteKind, Repaired};
use stamma::repair::NotationMismatch;
use stamma::stream::Source;

use crate::input::to_replace_error;
use crate::output::{Replacement, Reporter, Stdout};
use crate::sink::Sink;
use crate::status::{CliError, print_message};

#[derive(Default)]
pub struct Totals {
    pub game_count: usize,
    pub edit_count: usize,
    pub conflict_count: usize,
    pub file_count: usize,
}

pub struct RepairSink {
    pub stdout: GameWriter<Stdout>,
    pub totals: Totals,
    replaces_sources: bool,
    /// An error is kept until the end, because it matters only if the file changes.
    replacement: Option<io::Result<Replacement>>,
    has_changed: bool,
    expected: ExpectedRecords,
}

impl RepairSink {
    pub fn new(stdout: GameWriter<Stdout>, replaces_sources: bool) -> Self {
        let (totals, replacement, has_changed, expected) = Default::default();
        Self { stdout, totals, replaces_sources, replacement, has_changed, expected }
    }
}

impl Sink<Repaired> for RepairSink {
    fn begin_source(&mut self) {
        (self.replacement, self.has_changed, self.expected) = Default::default();
    }

    fn write(&mut self, chunk: &mut Chunk<Repaired>, source: &Source) -> Result<(), CliError> {
        let Repaired { text, expected, game_count, edit_count, .. } = &chunk.output;
        self.totals.game_count += game_count;
        self.totals.edit_count += edit_count;
        if !self.replaces_sources {
            return Ok(self.stdout.write_text(chunk.source_index, text)?);
        }
        self.has_changed |= *game_count > 0;
        self.expected.append(*expected);
        let replacement = self.replacement.take().unwrap_or_else(|| Replacement::create(source));
        self.replacement =
            Some(replacement.and_then(|mut file| file.write_all(text).map(|()| file)));
        Ok(())
    }

    fn report(&mut self, chunk: &Chunk<Repaired>, source: &Source, reporter: &mut Reporter) {
        for note in &chunk.output.notes {
            let (text, is_error) = match &note.kind {
                RepairNoteKind::Mismatch(mismatch) => (describe_mismatch(mismatch), true),
                RepairNoteKind::Unpaired => ("no other sheet matches this game".into(), false),
                RepairNoteKind::Disagreement(disagreement) => {
                    self.totals.conflict_count += usize::from(disagreement.is_conflict());
                    (disagreement.to_string(), disagreement.is_conflict())
                }
                kind => (format!("{kind:?}"), false),
            };
            let index = chunk.first_record_index + note.index;
            let title = format_title(source.name(), index, note.description.as_deref());
            let text = format!("{title}: {text}");
            match is_error {
                true => reporter.record_status(Err(CliError::InvalidInput(text))),
                false => reporter.progress().suspend(|| print_message("note", &text)),
            }
        }
    }

    fn end_source(&mut self, source: &Source) -> Result<(), CliError> {
        if let Some(replacement) = self.replacement.take().filter(|_| self.has_changed) {
            let result = replacement.and_then(|file| file.commit(self.expected));
            result.map_err(|error| to_replace_error(source, error))?;
            self.totals.file_count += 1;
        }
        Ok(())
    }
}

fn describe_mismatch(mismatch: &NotationMismatch) -> String {
    let hint = match mismatch {
        NotationMismatch::Language(language) => format!("; pass `--language {}`", language.code()),
        NotationMismatch::Descriptive => {
            "; `check --notation descriptive` locates its errors".into()
        }
        NotationMismatch::Iccf => "; `check --notation iccf` locates its errors".into(),
        _ => String::new(),
    };
    format!("left as written, because {mismatch}{hint}")
}

/// Returns as much of `a.pgn: game 2 (round 3, Orlen - Tavik)` as is known.
pub fn format_title(file_name: &str, game_index: usize, description: Option<&str>) -> String {
    let description = description.map_or_default(|description| format!(" ({description})"));
    format!("{file_name}: game {}{description}", game_index + 1)
}
