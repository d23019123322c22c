//! Tests on real files, which are not part of this repository. `STAMMA_CORPUS` names their directory:
//!
//! ```text
//! STAMMA_CORPUS=path cargo test --features cli --test corpus -- --ignored
//! ```

#[path = "../support/command.rs"]
mod command;
#[path = "../support/omissions.rs"]
mod omission_claims;

mod dedupe;
mod descriptive;
mod export;
mod fix;
mod games;
mod notation;
mod omissions;
mod positions;
mod tree;

use std::fs;
use std::path::{Path, PathBuf};

fn get_corpus_path(part: &str) -> PathBuf {
    Path::new(&std::env::var_os("STAMMA_CORPUS").expect("STAMMA_CORPUS is set")).join(part)
}

fn read(part: &str) -> String {
    fs::read_to_string(get_corpus_path(part)).unwrap()
}

fn list_files(directory: &str) -> Vec<PathBuf> {
    let files: Vec<PathBuf> =
        get_corpus_path(directory).read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    assert!(!files.is_empty());
    files
}
