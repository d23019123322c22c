//! The file to which standard output is redirected.

use std::path::Path;

use same_file::Handle;

/// It has no handle unless standard output is a regular file.
pub struct StdoutFile(Option<Handle>);

impl StdoutFile {
    pub fn new() -> Self {
        let is_file =
            |handle: &Handle| handle.as_file().metadata().is_ok_and(|metadata| metadata.is_file());
        Self(Handle::stdout().ok().filter(is_file))
    }

    /// Returns whether standard output is redirected to the regular file at `path`.
    pub fn is_at(&self, path: &Path) -> bool {
        self.0.as_ref().is_some_and(|stdout_file| {
            path.is_file() && Handle::from_path(path).is_ok_and(|handle| handle == *stdout_file)
        })
    }
}
