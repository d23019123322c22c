//! Tests of the `stamma` command.

#[path = "../support/cases.rs"]
mod cases;
#[path = "../support/command.rs"]
mod command;
#[path = "../library/random.rs"]
mod random;

mod check;
mod concatenation;
mod dedupe;
#[cfg(unix)]
mod doc_examples;
mod evaluators;
mod explore;
mod export;
mod files;
mod filter;
mod fix;
mod game_notations;
mod help;
mod markdown;
mod merge;
mod notation;
mod openings;
mod output_files;
mod parquet;
#[cfg(unix)]
mod rewrite;
mod search;
mod show;
mod translation;
mod uci;
mod variants;

/// Runs the command on standard input.
fn run_with_stdin(arguments: &str, stdin: impl AsRef<[u8]>) -> command::Run {
    command::run(arguments, &[], stdin)
}

/// Writes `bytes` to the file `name` in `directory`, and returns its path.
fn write_file(
    directory: &tempfile::TempDir,
    name: &str,
    bytes: impl AsRef<[u8]>,
) -> std::path::PathBuf {
    let path = directory.path().join(name);
    std::fs::create_dir_all(path.parent().unwrap()).unwrap();
    std::fs::write(&path, bytes).unwrap();
    path
}

/// Returns a pipe whose reader has exited.
fn create_closed_pipe() -> std::process::Stdio {
    std::io::pipe().unwrap().1.into()
}

/// Returns `text` with each byte order mark, line ending and trailing whitespace that editors save.
fn generate_encoding_variants(text: &str) -> Vec<Vec<u8>> {
    let utf16 = |bytes: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{}", text.replace('\n', "\r\n")).encode_utf16().flat_map(bytes).collect()
    };
    let utf8_variants = [
        format!("\u{feff}{text}"),
        text.replace('\n', "\r\n"),
        text.replace('\n', "\r"),
        text.replace('\n', " \t\n\n  "),
        text.trim_end().into(),
    ];
    utf8_variants
        .into_iter()
        .map(String::into_bytes)
        .chain([utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)])
        .collect()
}
