//! Expansion of directories and zip archives into sources.

use std::path::{Path, PathBuf};

use super::compression::lowercase_extension;
use super::format::Format;
use super::zip::ZipMember;
use super::{Origin, Source};

/// The sources at a path: a file, or the chess files of a directory or zip archive, by name.
///
/// What cannot be listed, or holds no such file, becomes a source that fails when it is opened.
///
/// ```
/// use stamma::stream::{Discovery, Format};
///
/// let sources = Discovery::new("examples".as_ref(), Some(Format::Epd)).sources;
/// assert!(sources[0].name().ends_with("suite.epd"));
/// ```
#[derive(Debug)]
#[non_exhaustive]
pub struct Discovery {
    /// There is at least one.
    pub sources: Vec<Source>,
    /// The symbolic links in a directory that were not followed: those to a directory, and those
    /// with the name of a chess file that lead to no regular file.
    pub skipped_links: Vec<PathBuf>,
    format: Option<Format>,
}

impl Discovery {
    /// Finds the sources at `path`. With a `format`, that is the format of each, and a directory or
    /// archive gives only the files with its extension.
    pub fn new(path: &Path, format: Option<Format>) -> Self {
        let mut discovery = Self { sources: Vec::new(), skipped_links: Vec::new(), format };
        if path.is_dir() {
            discovery.add_directory(path)
        } else {
            discovery.add_file(path)
        }
        if discovery.sources.is_empty() {
            let extensions = format.map_or("pgn, .fen or .epd", Format::extension);
            discovery.add(Source::unreadable(path, format!("it contains no .{extensions} files")));
        }
        discovery
    }

    fn add(&mut self, source: Source) {
        self.sources.push(Source { format: self.format.or(source.format), ..source });
    }

    fn add_file(&mut self, path: &Path) {
        if !is_zip(path) {
            return self.add(Source::from_path(path));
        }
        match ZipMember::list(path, |name| self.matches_format(name)) {
            Ok(members) => members.into_iter().for_each(|member| {
                let name = PathBuf::from(format!("{}/{}", path.display(), member.name));
                let repetition_count = member.repetition_count;
                let mut source = Source::new(Origin::ZipMember(member), &name);
                if repetition_count > 0 {
                    source.name += &format!(" ({})", repetition_count + 1);
                }
                self.add(source);
            }),
            Err(error) => self.add(Source::unreadable(path, error.to_string())),
        }
    }

    fn add_directory(&mut self, directory: &Path) {
        for entry in walkdir::WalkDir::new(directory).sort_by_file_name() {
            let entry = match entry {
                Ok(entry) => entry,
                Err(error) => {
                    let cause = error.io_error().map_or(error.to_string(), ToString::to_string);
                    self.add(Source::unreadable(error.path().unwrap_or(directory), cause));
                    continue;
                }
            };
            let path = entry.path();
            let is_match = self.matches_format(path) || is_zip(path) && !is_apple_double(path);
            if is_match && path.is_file() {
                self.add_file(path);
            } else if entry.depth() > 0 && entry.path_is_symlink() && (is_match || path.is_dir()) {
                self.skipped_links.push(entry.into_path());
            }
        }
    }

    fn matches_format(&self, path: &Path) -> bool {
        let formats =
            if self.format.is_some() { self.format.as_slice() } else { &Format::DISCOVERED };
        Format::from_path(path).is_some_and(|format| formats.contains(&format))
            && !is_apple_double(path)
    }
}

fn is_zip(path: &Path) -> bool {
    lowercase_extension(path) == "zip"
}

/// Returns whether `path` is a `._*` file, in which macOS stores the metadata of another file.
fn is_apple_double(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"._"))
}
