//! The output that the README and the manual show is what stamma prints.

use std::fs;
use std::path::Path;
use std::process::Command;

use stamma::diagnostic::Code;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

fn read_document(name: &str) -> String {
    fs::read_to_string(Path::new(ROOT).join(name)).unwrap()
}

/// Returns the rest of each fenced block of `document` that starts with `prefix`.
fn find_blocks<'a>(document: &'a str, prefix: &str) -> Vec<&'a str> {
    let blocks = document.split("```").skip(1).step_by(2);
    blocks.filter_map(|block| block.strip_prefix(prefix)).collect()
}

/// The samples of each document run in order, in a temporary directory that has `examples`.
#[test]
fn console_samples_print_the_documented_output() {
    let binary_directory = Path::new(env!("CARGO_BIN_EXE_stamma")).parent().unwrap();
    let search_path = format!("{}:{}", binary_directory.display(), std::env::var("PATH").unwrap());
    let pages = Path::new(ROOT).join("docs").read_dir().unwrap();
    let names = pages.map(|entry| format!("docs/{}", entry.unwrap().file_name().display()));
    let (mut sample_count, mut mismatches) = (0, String::new());
    for name in names.filter(|name| name.ends_with(".md")).chain(["README.md".into()]) {
        let (document, directory) = (read_document(&name), tempfile::tempdir().unwrap());
        let mut copy = Command::new("cp");
        assert!(
            copy.arg("-R")
                .arg(Path::new(ROOT).join("examples"))
                .arg(directory.path())
                .status()
                .unwrap()
                .success()
        );
        for sample in
            find_blocks(&document, "console").iter().flat_map(|block| block.split("\n$ ").skip(1))
        {
            let (line, expected) = sample.split_once('\n').unwrap_or((sample, ""));
            let mut shell = Command::new("sh");
            shell.args(["-c", &format!("exec 2>&1; {line}")]).current_dir(&directory);
            let output = shell.env("PATH", &search_path).env_remove("COLUMNS").output().unwrap();
            let actual = String::from_utf8(output.stdout).unwrap();
            if actual.trim_end() != expected.trim_end() {
                mismatches +=
                    &format!("{name}: $ {line}\nexpected:\n{expected}\nactual:\n{actual}\n");
            }
            sample_count += 1;
        }
    }
    assert!(sample_count > 0 && mismatches.is_empty(), "{mismatches}");
}

#[test]
fn documented_compile_errors_match_the_ui_tests() {
    let entries = Path::new(ROOT).join("tests/ui").read_dir().unwrap();
    let recorded: String = entries
        .map(|entry| entry.unwrap().path())
        .filter(|path| path.extension().is_some_and(|extension| extension == "stderr"))
        .map(|path| fs::read_to_string(path).unwrap())
        .collect();
    for name in ["README.md", "docs/literals.md"] {
        let document = read_document(name);
        let errors = find_blocks(&document, "text\nerror");
        assert!(
            !errors.is_empty() && errors.iter().all(|error| recorded.contains(error.trim_end())),
            "{name}"
        );
    }
}

#[test]
fn manual_lists_every_code() {
    let document = read_document("docs/codes.md");
    assert!(Code::ALL.iter().all(|code| document.contains(&format!("{code}\n"))));
}
