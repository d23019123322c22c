//! The sources that the arguments name.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use stamma::stream::{Discovery, Format, MissingByteOrderMark, Source};

use crate::args::{InputArgs, ParseArgs};
use crate::output::StdoutFile;
use crate::status::{CliError, print_message};

/// Returns the sources that `args` names, or standard input. A zip archive gives its chess files.
pub fn list_sources(args: &InputArgs, format: Option<Format>) -> Vec<Source> {
    find_sources(args, format, false)
}

/// Returns the same as [`list_sources`], with each directory replaced by the chess files under it.
pub fn discover_sources(args: &ParseArgs) -> Vec<Source> {
    find_sources(&args.input, args.from, true)
}

fn find_sources(args: &InputArgs, format: Option<Format>, walks_directories: bool) -> Vec<Source> {
    let (stdin, stdout_file) = ([PathBuf::from("-")], StdoutFile::new());
    let paths = if args.paths.is_empty() { &stdin[..] } else { &args.paths };
    let find = |path: &PathBuf| match &args.text {
        Some(text) => vec![Source::from_reader("<text>", io::Cursor::new(text.clone()))],
        None if *path == stdin[0] => vec![Source::stdin()],
        None if path.is_dir() && !walks_directories => vec![Source::from_path(path)],
        // Reading it might never end.
        None if stdout_file.is_at(path) => {
            vec![Source::unreadable(path, "standard output is redirected to it".into())]
        }
        None => discover_path(path, format, &stdout_file),
    };
    let configure = |source: Source| {
        format.into_iter().fold(source.with_encoding(args.encoding), Source::with_format)
    };
    paths.iter().flat_map(find).map(configure).collect()
}

/// Returns the sources at `path`, and prints a note for each file that is skipped.
fn discover_path(path: &Path, format: Option<Format>, stdout_file: &StdoutFile) -> Vec<Source> {
    let Discovery { mut sources, skipped_links, .. } = Discovery::new(path, format);
    for link in skipped_links {
        let target = if link.is_dir() { "a directory" } else { "no regular file" };
        print_message("note", &format!("skipped {}, a symlink to {target}", link.display()));
    }
    let is_output = |source: &mut Source| stdout_file.is_at(source.name().as_ref());
    for source in sources.extract_if(.., is_output) {
        print_message("note", &format!("skipped {}, which is the output", source.name()));
    }
    if sources.is_empty() {
        sources.push(Source::unreadable(path, "it contains only the output".into()));
    }
    sources
}

pub fn has_games(source: &Source) -> bool {
    !matches!(source.format(), Some(Format::Fen | Format::Epd))
}

/// Returns `source` with the format that its name gives, unless `--from` has set one. Otherwise a
/// Markdown file is read as PGN.
pub fn detect_markdown(source: Source) -> Source {
    let format = source.format().or_else(|| Format::from_path(source.name().as_ref()));
    format.into_iter().fold(source, Source::with_format)
}

/// Returns the sources of games, and prints a note for each other one. `feature` is what needs games.
///
/// # Errors
/// Fails if no source has games.
pub fn select_game_sources(sources: Vec<Source>, feature: &str) -> Result<Vec<Source>, CliError> {
    let (games, positions): (Vec<_>, Vec<_>) = sources.into_iter().partition(has_games);
    for source in positions {
        let reason = format!("{feature} needs games, and {} has positions", source.name());
        if games.is_empty() {
            return Err(CliError::Usage(reason));
        }
        print_message("note", &format!("{reason}, so it is skipped"));
    }
    Ok(games)
}

/// Returns whether `source` is read from the existing file at `path`, under any name.
pub fn reads_file(source: &Source, path: &Path) -> bool {
    use same_file::Handle;
    let handle = match source.path() {
        _ if source.is_stdin() => Handle::stdin(),
        Some(source_path) if source_path.is_file() => Handle::from_path(source_path),
        _ => return false,
    };
    handle.is_ok_and(|handle| Handle::from_path(path).is_ok_and(|other| handle == other))
}

/// Says how to end the input, if `source` is a terminal.
pub fn announce_terminal_input(source: &Source) {
    if source.is_stdin() && io::stdin().is_terminal() {
        let key = if cfg!(windows) { "Ctrl-Z" } else { "Ctrl-D" };
        print_message("note", &format!("reading standard input; press {key} to end it"));
    }
}

/// Returns the error for `source`, with the flag that might let it be read.
pub fn to_read_error(source: &Source, error: io::Error) -> CliError {
    use io::ErrorKind::{InvalidFilename, NotFound};
    let has_extension = Path::new(source.name()).extension().is_some_and(|extension| {
        matches!(extension.as_encoded_bytes(), [first, rest @ ..]
            if first.is_ascii_alphabetic() && rest.iter().all(u8::is_ascii_alphanumeric))
    });
    let hint = match error.get_ref().and_then(|cause| cause.downcast_ref()) {
        Some(MissingByteOrderMark { encoding, .. }) => {
            format!("; pass `--encoding {}`", encoding.name().to_lowercase())
        }
        None if !has_extension && matches!(error.kind(), NotFound | InvalidFilename) => {
            format!("; to pass it as text, use --text '{}'", source.name().replace('\'', r"'\''"))
        }
        None => String::new(),
    };
    CliError::Read { name: source.name().into(), error, hint }
}

pub fn to_replace_error(source: &Source, error: io::Error) -> CliError {
    CliError::Replace { name: source.name().into(), error }
}
