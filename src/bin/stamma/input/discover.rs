//! Expansion of arguments, directories and zip archives into inputs.

use std::path::{Path, PathBuf};

use clap::ValueEnum;

use super::compression::{get_content_extension, lowercase_extension};
use super::source::{Input, Source};
use super::stdout_file::StdoutFile;
use super::zip::ZipMember;
use crate::args::{InputArgs, InputFormat, ParseArgs};
use crate::status::{CliError, print_message};

/// Returns the inputs that `args` names, or standard input. A zip archive gives its chess files.
pub fn list_inputs(args: &InputArgs, from: Option<InputFormat>) -> Vec<Input> {
    Finder::new(args, from).add_arguments(false)
}

/// Returns the same as [`list_inputs`], with each directory replaced by the chess files under it.
pub fn discover_inputs(args: &ParseArgs) -> Vec<Input> {
    Finder::new(&args.input, args.from).add_arguments(true)
}

/// Returns the PGN inputs, and prints a note for each other one. `feature` is what needs games.
///
/// # Errors
/// Fails if no input is PGN.
pub fn select_game_inputs(inputs: Vec<Input>, feature: &str) -> Result<Vec<Input>, CliError> {
    let is_pgn = |input: &Input| input.format.unwrap_or_default() == InputFormat::Pgn;
    let (games, positions): (Vec<_>, Vec<_>) = inputs.into_iter().partition(is_pgn);
    for Input { name, .. } in positions {
        let reason = format!("{feature} needs games, and {name} has positions");
        if games.is_empty() {
            return Err(CliError::Usage(reason));
        }
        print_message("note", &format!("{reason}, so it is skipped"));
    }
    Ok(games)
}

struct Finder<'a> {
    args: &'a InputArgs,
    from: Option<InputFormat>,
    inputs: Vec<Input>,
    /// The regular file to which standard output is redirected. Reading it might never end.
    stdout_file: StdoutFile,
}

impl<'a> Finder<'a> {
    fn new(args: &'a InputArgs, from: Option<InputFormat>) -> Self {
        Self { args, from, inputs: Vec::new(), stdout_file: StdoutFile::new() }
    }

    fn add_arguments(mut self, walks_directories: bool) -> Vec<Input> {
        let stdin = [PathBuf::from("-")];
        let paths = if self.args.paths.is_empty() { &stdin[..] } else { &self.args.paths };
        for path in paths {
            let input_count = self.inputs.len();
            match &self.args.text {
                Some(text) => self.add_input(Source::Text(text.clone()), Path::new("<text>")),
                None if *path == stdin[0] => self.add_input(Source::Stdin, Path::new("<stdin>")),
                None if walks_directories && path.is_dir() => self.add_directory(path),
                None if self.stdout_file.is_at(path) => self.add_input(
                    Source::Unreadable("standard output is redirected to it".into()),
                    path,
                ),
                None => self.add_file(path),
            }
            if self.inputs.len() == input_count {
                let extensions = match self.from {
                    Some(format) => format!(".{format:?}").to_lowercase(),
                    None => ".pgn, .fen or .epd".into(),
                };
                self.add_input(
                    Source::Unreadable(format!("it contains no {extensions} files")),
                    path,
                );
            }
        }
        self.inputs
    }

    fn add_input(&mut self, source: Source, path: &Path) {
        let (name, format) = (path.display().to_string(), self.from.or(infer_format(path)));
        let index = self.inputs.len();
        self.inputs.push(Input { source, index, name, format, encoding: self.args.encoding });
    }

    fn add_file(&mut self, path: &Path) {
        if !is_zip(path) {
            let metadata = path.metadata().ok().filter(|metadata| metadata.is_file());
            return self.add_input(Source::File(path.into(), metadata), path);
        }
        match ZipMember::list(path, |name| self.matches_format(name)) {
            Ok(members) => members.into_iter().for_each(|member| {
                let name = PathBuf::from(format!("{}/{}", path.display(), member.name));
                let repetition_count = member.repetition_count;
                self.add_input(Source::ZipMember(member), &name);
                if let (1.., Some(input)) = (repetition_count, self.inputs.last_mut()) {
                    input.name += &format!(" ({})", repetition_count + 1);
                }
            }),
            Err(error) => self.add_input(Source::Unreadable(error.to_string()), path),
        }
    }

    fn add_directory(&mut self, directory: &Path) {
        for entry in walkdir::WalkDir::new(directory).sort_by_file_name() {
            let entry = match entry {
                Ok(entry) => entry,
                Err(error) => {
                    let cause = error.io_error().map_or(error.to_string(), ToString::to_string);
                    self.add_input(Source::Unreadable(cause), error.path().unwrap_or(directory));
                    continue;
                }
            };
            let path = entry.path();
            let is_match = self.matches_format(path) || is_zip(path) && !is_apple_double(path);
            let is_symlink = entry.depth() > 0 && entry.path_is_symlink();
            if is_match && self.stdout_file.is_at(path) {
                print_message("note", &format!("skipped {}, which is the output", path.display()));
            } else if is_match && path.is_file() {
                self.add_file(path);
            } else if is_symlink && (is_match || path.is_dir()) {
                let target = if path.is_dir() { "a directory" } else { "no regular file" };
                print_message(
                    "note",
                    &format!("skipped {}, a symlink to {target}", path.display()),
                );
            }
        }
    }

    fn matches_format(&self, path: &Path) -> bool {
        let format = infer_format(path);
        format.is_some() && self.from.or(format) == format && !is_apple_double(path)
    }
}

/// Returns the format that the extension of `path` gives, ignoring that of a compression.
pub fn infer_format(path: &Path) -> Option<InputFormat> {
    InputFormat::from_str(&get_content_extension(path), false).ok()
}

pub fn is_zip(path: &Path) -> bool {
    lowercase_extension(path) == "zip"
}

/// Returns whether `path` is a `._*` file, in which macOS stores the metadata of another file.
fn is_apple_double(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"._"))
}
