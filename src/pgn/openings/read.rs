//! The two file formats of opening names.

use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::str::FromStr;

use super::Openings;
use crate::chess::Position;
use crate::combinator::CustomProblem;
use crate::diagnostic::{Code, DiagnosticSink, Error};
use crate::notation::LineSearch;
use crate::options::Options;
use crate::stream::Source;
use crate::text::{Charset, Span};

const COLUMN_NAMES: [&str; 3] = ["eco", "name", "pgn"];

/// Why [`Openings::open`] failed.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum OpeningsError {
    /// A file or directory cannot be read, or has no openings.
    #[error("cannot read {name}: {error}")]
    Read {
        /// The path.
        name: String,
        /// The cause.
        error: io::Error,
    },
    /// A file has errors.
    #[error("{name}:{error}")]
    Invalid {
        /// The path.
        name: String,
        /// The errors, with their locations in the file.
        error: Error,
    },
}

impl Openings {
    /// Reads the TSV or PGN file at `path`, which may be compressed, or each `.tsv` and `.pgn` file
    /// of that directory in the order of their names.
    ///
    /// # Errors
    /// A file cannot be read, has errors or exceeds [`Options::MAX_LENGTH`], or no opening is found.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, OpeningsError> {
        let (path, mut openings) = (path.as_ref(), Self::default());
        let to_read_error =
            |path: &Path, error| OpeningsError::Read { name: path.display().to_string(), error };
        for path in list_files(path).map_err(|error| to_read_error(path, error))? {
            let text = read_file(&path).map_err(|error| to_read_error(&path, error))?;
            openings.add_text(&text, has_extension(&path, "tsv")).map_err(|error| {
                let name = path.display().to_string();
                OpeningsError::Invalid { error: error.with_name(&name), name }
            })?;
        }
        if openings.by_position.is_empty() {
            let reason = "it has no openings; expected TSV or PGN files of opening names";
            return Err(to_read_error(path, io::Error::new(io::ErrorKind::InvalidData, reason)));
        }
        Ok(openings)
    }

    /// Adds the openings of `text`, which is TSV if `is_tsv` or if it starts with a column name.
    fn add_text(&mut self, text: &[u8], is_tsv: bool) -> Result<(), Error> {
        let mut sink = DiagnosticSink::default();
        let mut rows = split_rows(text).peekable();
        let has_header = rows.peek().is_some_and(|fields| {
            COLUMN_NAMES.iter().any(|name| find_column(text, fields, name).is_some())
        });
        if is_tsv || has_header {
            self.add_rows(text, rows, &mut sink);
        } else {
            self.add_games(text, &mut sink)?;
        }
        sink.into_parsed(text, ()).into_result()
    }

    fn add_rows(
        &mut self,
        text: &[u8],
        mut rows: impl Iterator<Item = Vec<Span>>,
        sink: &mut DiagnosticSink,
    ) {
        let Some(header) = rows.next() else { return };
        let join_fields = |fields: &[Span]| fields[0].join(fields[fields.len() - 1]);
        let [Some(eco_index), Some(name_index), Some(pgn_index)] =
            COLUMN_NAMES.map(|name| find_column(text, &header, name))
        else {
            let message = "expected a header with the tab-separated columns eco, name and pgn";
            return report_problem(sink, join_fields(&header), message);
        };
        let charset = Charset::detect(text);
        for fields in rows {
            let [Some(&eco), Some(&name), Some(&pgn)] =
                [eco_index, name_index, pgn_index].map(|index| fields.get(index))
            else {
                let message = "expected the tab-separated fields eco, name and pgn in this row";
                report_problem(sink, join_fields(&fields), message);
                continue;
            };
            let mut search = LineSearch::new(Position::START, Options::new());
            let error_count = sink.error_count();
            search.read_moves(text, pgn, sink);
            let moves = search.finish(text, sink);
            let [eco, name] = [eco, name].map(|span| charset.decode(&text[span.range()]));
            if eco.contains(char::is_control) || name.contains(char::is_control) {
                report_problem(sink, join_fields(&fields), "this row has a control character");
            } else if moves.is_empty() && sink.error_count() == error_count {
                report_problem(sink, join_fields(&fields), "this row has no moves");
            }
            let end = moves.iter().fold(Position::START, |position, mv| position.after(mv.value));
            self.insert(end, &eco, &name);
        }
    }

    fn add_games(&mut self, text: &[u8], sink: &mut DiagnosticSink) -> Result<(), Error> {
        let parsed = crate::pgn::parse(text);
        for game in parsed.into_result_with_warnings()?.0 {
            let [eco, opening, variation, subvariation] =
                ["ECO", "Opening", "Variation", "SubVariation"]
                    .map(|name| game.tag(name).unwrap_or_default());
            let mut name = opening.into_owned();
            for (separator, part) in [(": ", variation), (", ", subvariation)] {
                if !part.is_empty() {
                    name = if name.is_empty() { part.into() } else { name + separator + &part };
                }
            }
            match game.end() {
                Some(end) if !eco.is_empty() || !name.is_empty() => self.insert(end, &eco, &name),
                _ if game.moves().is_empty() => {}
                _ => {
                    let span = game.plies().next().and_then(|ply| ply.span());
                    let message = "this line has neither an `ECO` nor an `Opening` tag";
                    report_problem(sink, span.unwrap_or(game.span()), message);
                }
            }
        }
        Ok(())
    }
}

impl FromStr for Openings {
    type Err = Error;

    /// Parses the text of one TSV or PGN file.
    fn from_str(text: &str) -> Result<Self, Error> {
        let mut openings = Self::default();
        openings.add_text(text.as_bytes(), false).map(|()| openings)
    }
}

fn report_problem(sink: &mut DiagnosticSink, span: Span, message: &'static str) {
    sink.push(CustomProblem::new(Code::SyntaxUnexpected, span, message).0);
}

/// Returns the spans of the fields of each line that is not blank, without surrounding whitespace.
fn split_rows(text: &[u8]) -> impl Iterator<Item = Vec<Span>> {
    let body = text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text);
    let mut offset = text.len() - body.len();
    body.split(|byte| b"\r\n".contains(byte)).filter_map(move |line| {
        let fields = Vec::from_iter(line.split(|&byte| byte == b'\t').map(|field| {
            let start = offset + field.len() - field.trim_ascii_start().len();
            offset += field.len() + 1;
            Span::new(start, start + field.trim_ascii().len())
        }));
        (!line.trim_ascii().is_empty()).then_some(fields)
    })
}

fn find_column(text: &[u8], header: &[Span], name: &str) -> Option<usize> {
    header.iter().position(|span| text[span.range()].eq_ignore_ascii_case(name.as_bytes()))
}

fn has_extension(path: &Path, expected: &str) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(expected))
}

fn list_files(path: &Path) -> io::Result<Vec<PathBuf>> {
    if !path.is_dir() {
        return Ok(vec![path.into()]);
    }
    let mut paths = Vec::new();
    for entry in path.read_dir()? {
        let entry = entry?;
        let is_hidden = entry.file_name().as_encoded_bytes().starts_with(b".");
        let path = entry.path();
        if !is_hidden && (has_extension(&path, "tsv") || has_extension(&path, "pgn")) {
            paths.push(path);
        }
    }
    paths.sort();
    Ok(paths)
}

fn read_file(path: &Path) -> io::Result<Vec<u8>> {
    let mut text = Vec::new();
    Source::from_path(path).open()?.take(Options::MAX_LENGTH as u64 + 1).read_to_end(&mut text)?;
    if text.len() > Options::MAX_LENGTH {
        let limit = Options::MAX_LENGTH >> 20;
        return Err(io::Error::other(format!("a file of openings is limited to {limit} MiB")));
    }
    Ok(text)
}
