//! `fmt --write` and `fmt --check`.

use std::fs;
use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};
use std::path::Path;
use std::process::Command;

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use stamma::pgn::{Game, Reader};

use crate::command::{Run, new_command, run};
use crate::files::compress;
use crate::{create_closed_pipe, run_with_stdin, write_file};

/// Runs the command on a file `name` that holds `bytes`, and returns its bytes afterwards.
fn rewrite(arguments: &str, name: &str, bytes: impl AsRef<[u8]>) -> (Run, Vec<u8>) {
    let directory = tempfile::tempdir().unwrap();
    let path = write_file(&directory, name, bytes);
    let run = run(format!("fmt --write {arguments}").trim_end(), &[&path], "");
    assert_eq!(directory.path().read_dir().unwrap().count(), 1, "a temporary file remains");
    (run, fs::read(path).unwrap())
}

#[track_caller]
fn assert_rejected(arguments: &str, name: &str, bytes: &[u8], reason: &str) {
    let (run, new_bytes) = rewrite(arguments, name, bytes);
    assert!(run.code != 0 && run.stderr.contains(reason), "{name}: {run:?}");
    assert_eq!(new_bytes, bytes, "{name}");
}

fn format_text(text: &str) -> String {
    run_with_stdin("fmt", text).stdout
}

fn contains(bytes: &[u8], part: &[u8]) -> bool {
    memchr::memmem::find(bytes, part).is_some()
}

#[test]
fn write_preserves_symlink_mode_and_encoding_and_is_idempotent() {
    let directory = tempfile::tempdir().unwrap();
    let file = write_file(&directory, "club.pgn", b"[White \"R\xe9ti\"] 1.e4");
    let link = directory.path().join("link.pgn");
    fs::set_permissions(&file, fs::Permissions::from_mode(0o640)).unwrap();
    symlink(&file, &link).unwrap();

    assert_eq!(run("fmt --check", &[&link], "").code, 1);
    let first_run = run("fmt --write", &[&link, &file], "");
    assert!(
        first_run.code == 0 && first_run.stderr.ends_with("1 file rewritten\n"),
        "{first_run:?}"
    );
    let metadata = file.metadata().unwrap();
    assert!(link.is_symlink() && metadata.mode() & 0o777 == 0o640);
    assert!(contains(&fs::read(&file).unwrap(), b"\n[White \"R\xe9ti\"]\n"));

    assert_eq!(["fmt --write", "fmt --check"].map(|each| run(each, &[&link], "").code), [0, 0]);
    assert_eq!(file.metadata().unwrap().ino(), metadata.ino());
}

#[test]
fn write_preserves_compression() {
    for extension in ["gz", "bz2", "xz", "zst"] {
        let (name, directory) = (format!("a.pgn.{extension}"), tempfile::tempdir().unwrap());
        let (_, bytes) = rewrite("", &name, compress(extension, b"1.e4"));
        let check = run("fmt --check", &[&write_file(&directory, &name, &bytes)], "");
        assert!(check.code == 0 && check.stderr.starts_with("1 game "), "{check:?}");
        let has_zstd_checksum = bytes[4] & 0b100 != 0;
        assert!(extension != "zst" || has_zstd_checksum);
    }
}

#[test]
fn write_refuses_what_it_cannot_reproduce() {
    let utf16: Vec<u8> = "1.e4 *".encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_rejected("", "a.zip", &compress("zip", b"1.e4"), "zip archive");
    assert_rejected("", "a.pgn", &compress("gz", b"1.e4"), "gz data");
    assert_rejected("", "._a.pgn", b"\0\x05\x16\x07\0\x02\0\0Mac OS X", "macOS");
    assert_rejected("", "a.pgn", &utf16, "utf-16le");
    assert_rejected("--encoding utf-16be", "a.pgn", &utf16, "utf-16le");
    assert_rejected("--encoding utf-8", "a.pgn", b"1.e4 {\xe9} *", "not valid UTF-8");

    assert_rejected("--language de", "a.pgn", b"1. Sf3 *\n\n1. Sf3+ *\n", "two languages");
    assert_rejected("", "notes.txt", b"Some **bold** text\n\n* item\n", "left as written");
    assert_eq!(run_with_stdin("fmt --write", "1. e4").code, 2);
}

#[test]
fn encoding_flag_converts_once() {
    let tidy = format_text("[White \"Tåvik\"] 1. e4 *");
    let latin1: Vec<u8> = tidy.chars().map(|character| character as u8).collect();
    for bytes in [&latin1, tidy.as_bytes()] {
        assert_eq!(rewrite("--encoding windows-1252", "a.pgn", bytes).1, tidy.as_bytes());
    }
    let mixed = [&latin1, tidy.as_bytes()].concat();
    assert_eq!(rewrite("--encoding windows-1252", "a.pgn", mixed).1, tidy.repeat(2).as_bytes());
    assert_eq!(rewrite("--encoding utf-16le", "a.pgn", &tidy).1, tidy.as_bytes());
    assert!(contains(&rewrite("", "a.pgn", b"[Black \"\x94\\\"] *").1, b"\n[Black \"\x94\\\"]\n"));
    let (_, converted) = rewrite("--encoding shift_jis", "a.pgn", b"[Black \"\x94\\\"] *");
    assert!(contains(&converted, "[Black \"能\"]".as_bytes()));
}

#[test]
fn output_of_language_and_chess960_needs_no_flag() {
    let shuffled = "bbqnnrkr/pppppppp/8/8/8/8/PPPPPPPP/BBQNNRKR w KQkq -";
    for (flag, name, text, expected) in [
        ("--language de", "a.pgn", "1. Sf3 *".into(), "1. Nf3 *"),
        (
            "--language de",
            "a.epd",
            format!("{shuffled} bm Sf3; am Sd3;").replace("KQkq", "-"),
            "bm Nf3; am Nd3;",
        ),
        ("--chess960", "a.pgn", format!("[FEN \"{shuffled} 0 1\"] 1. e4 *"), "1. e4 *"),
        ("--chess960", "a.fen", shuffled.into(), "BBQNNRKR w "),
        ("--chess960", "a.epd", shuffled.into(), "BBQNNRKR w "),
    ] {
        let (first_run, bytes) = rewrite(flag, name, text);
        assert!(
            first_run.code == 0 && contains(&bytes, expected.as_bytes()),
            "{name}: {first_run:?}"
        );
        let (second_run, new_bytes) = rewrite("", name, &bytes);
        assert!(second_run.stderr.contains("0 errors, 0 warnings") && new_bytes == bytes);
        assert!(flag != "--chess960" || !contains(&bytes, b" w - "));
    }
}

#[test]
fn games_with_errors_keep_their_bytes_and_files_keep_bom_and_line_endings() {
    let split =
        b"[White \"Orlen\"]\n\n1. e4 Orlen led the match 1-0\nat this point.} e5 2. Nf3 *\n";
    assert_rejected("", "a.pgn", split, "0 files rewritten");
    let invalid = "[White \"Orlen\"]\r\n\r\n1.e5 *\r\n";
    let (run, bytes) = rewrite("", "a.pgn", format!("\u{feff}1.e4 *\r\n\r\n{invalid}"));
    let formatted = format_text("1. e4 *").replace('\n', "\r\n");
    assert_eq!(
        (run.code, String::from_utf8(bytes).unwrap()),
        (1, format!("\u{feff}{formatted}{invalid}"))
    );
}

#[test]
fn strip_removes_only_the_named_annotations_and_counts_them() {
    let game = "1. e4! {best [%clk 0:01:00]} e5 {[%clk 0:00:59]} (1... c5) *";
    let (run, bytes) = rewrite("--strip clocks,variations", "a.pgn", game);
    assert!(bytes.ends_with(b"\n1. e4 $1 {best} 1... e5 *\n\n"), "{}", bytes.escape_ascii());
    assert!(run.stderr.ends_with("1 file rewritten; removed 1 variation, 2 clocks\n"), "{run:?}");
    let (run, bytes) = rewrite("--style tree", "a.pgn", game);
    assert!(run.code == 0 && contains(&bytes, b"\n1. e4! {"), "{run:?}");
}

#[test]
fn full_disk_and_read_only_mode_leave_the_old_file() {
    let (directory, text) = (tempfile::tempdir().unwrap(), b"1.e4 *\n".repeat(5000));
    let path = write_file(&directory, "a.pgn", &text);
    // The limit on file size simulates a full disk.
    let script = "trap '' XFSZ; ulimit -f 100; exec \"$0\" fmt --write \"$1\"";
    let mut shell = Command::new("sh");
    let output =
        shell.args(["-c", script, env!("CARGO_BIN_EXE_stamma")]).arg(&path).output().unwrap();
    fs::set_permissions(&path, fs::Permissions::from_mode(0o444)).unwrap();
    assert_eq!((output.status.code(), run("fmt --write", &[&path], "").code), (Some(2), 2));
    assert_eq!(fs::read(&path).unwrap(), text);
}

#[cfg(target_os = "linux")]
#[test]
fn write_preserves_extended_attributes_and_inherits_no_acl() {
    // Entries for the owner, user 1234, the group, the mask and others, in the kernel's format.
    let entries = [(1, 6, !0), (2, 6, 1234), (4, 0, !0), (0x10, 6, !0), (0x20, 0, !0)];
    let words =
        entries.into_iter().flat_map(|(tag, mode, id): (u32, u32, u32)| [tag | mode << 16, id]);
    let acl: Vec<u8> = [2].into_iter().chain(words).flat_map(u32::to_le_bytes).collect();
    let directory = tempfile::tempdir().unwrap();
    let paths = ["shared.pgn", "private.pgn"].map(|name| write_file(&directory, name, "1.e4"));
    xattr::set(&paths[0], "system.posix_acl_access", &acl).unwrap();
    xattr::set(&paths[0], "user.origin", b"club").unwrap();
    xattr::set(&directory, "system.posix_acl_default", &acl).unwrap();
    let read_attributes = |path: &_| {
        let values =
            ["system.posix_acl_access", "user.origin"].map(|name| xattr::get(path, name).unwrap());
        (values, fs::metadata(path).unwrap().mode())
    };
    let expected = paths.each_ref().map(read_attributes);
    assert!(run("fmt --write", &[&directory.path()], "").stderr.ends_with("2 files rewritten\n"));
    assert_eq!(paths.each_ref().map(read_attributes), expected);
}

#[cfg(target_os = "linux")]
#[test]
#[ignore = "only root can give a file to another user; .ci/run runs it as root"]
fn write_never_changes_the_owner() {
    let directory = tempfile::tempdir().unwrap();
    let path = write_file(&directory, "a.pgn", "1.e4");
    fs::set_permissions(&directory, fs::Permissions::from_mode(0o777)).unwrap();
    fs::set_permissions(&path, fs::Permissions::from_mode(0o666)).unwrap();
    std::os::unix::fs::chown(&path, Some(1234), Some(5678)).expect("the test runs as root");
    let read_state = || {
        let metadata = path.metadata().unwrap();
        (metadata.uid(), metadata.gid(), fs::read_to_string(&path).unwrap())
    };

    // Another user may write the file, but cannot give a new one to its owner.
    let mut command = crate::files::new_unprivileged_command();
    let output = command.args(["fmt", "--write"]).arg(&path).output().unwrap();
    assert!(
        output.status.code() == Some(2) && contains(&output.stderr, b"its owner"),
        "{output:?}"
    );
    assert_eq!(read_state(), (1234, 5678, "1.e4".into()));

    assert_eq!(run("fmt --write", &[&path], "").code, 0);
    assert_eq!(read_state(), (1234, 5678, format_text("1.e4")));
}

#[test]
fn closed_stderr_does_not_stop_the_run() {
    let directory = tempfile::tempdir().unwrap();
    let paths = Vec::from_iter(
        (0..40).map(|n| write_file(&directory, &format!("{n}.pgn"), "1.e4 *\n\n1.e5 *")),
    );
    let mut command = new_command();
    command.args(["fmt", "--write"]).arg(directory.path()).stderr(create_closed_pipe());
    assert_eq!(command.status().unwrap().code(), Some(1));
    assert!(paths.iter().all(|path| fs::read(path).unwrap().starts_with(b"[Event")));
}

#[test]
fn patch_turns_the_file_into_what_write_gives() {
    let tidy = format_text("[White \"Orlen\"] 1. e4 *");
    let position = "4k3/8/8/8/8/8/8/4K3 w - -";
    let every_game = format!("{}[White \"a\"]\n1.d4 *\n", tidy).repeat(1500);
    for (name, bytes) in [
        ("a.pgn", b"\xef\xbb\xbf[White \"a\"]\r\n\r\n1.e4\te5 *\r\n".to_vec()),
        ("a b.pgn", b"[White \"R\xe9ti\"] 1.e4".into()),
        ("a.pgn", every_game.into()),
        ("a.pgn", "1.e4 e5 2.Nf3 {a comment that makes the line long} * ".repeat(4000).into()),
        ("a.fen", format!("{position} 0 1\n{position} 0 1\n{position}\n").repeat(3000).into()),
    ] {
        let directory = tempfile::tempdir().unwrap();
        let path = write_file(&directory, name, &bytes);
        let check = new_command().args(["fmt", "--check", name]).current_dir(&directory).output();
        let mut patch = assert_cmd::Command::new("patch");
        patch.args(["-p0", "--fuzz=0", "--batch"]).current_dir(&directory);
        patch.write_stdin(check.unwrap().stdout).assert().success();
        assert!(fs::read(path).unwrap() == rewrite("", name, bytes).1, "{name}");
    }
}

/// Returns the bytes of `game` if it has errors, and otherwise what the reading API says of it.
fn describe_game(game: &Game) -> String {
    if game.has_errors() {
        return game.source().escape_ascii().to_string();
    }
    let white = game.tag("White").filter(|name| name != "?");
    let mut description = format!("{white:?} {:?} {:?}", game.start(), game.outcome());
    let mut variations = vec![game.main_line()];
    while let Some(variation) = variations.pop() {
        description.extend(variation.comments().map(|comment| format!("{comment:?}")));
        for ply in variation.plies() {
            let annotations = (Vec::from_iter(ply.comments()), Vec::from_iter(ply.glyphs()));
            description += &format!("{} {annotations:?}", ply.san());
            variations.extend(ply.variations());
        }
    }
    description
}

fn describe_games(path: &Path) -> Vec<String> {
    Reader::new(fs::File::open(path).unwrap()).map(|game| describe_game(&game.unwrap())).collect()
}

/// Returns PGN-like text, in which `§` marks each piece of free text that must survive.
fn generate_file() -> impl Strategy<Value = String> {
    #[rustfmt::skip]
    let tokens = select(&[
        "[White \"Tåvik §\"]", "[white \"a \\\"§\\\" b\"]", "[Site \"C:\\§\"]", "[Result \"1-0\"]",
        "[FEN \"4k3/8/8/8/8/8/4P3/4K3 w - - 0 1\"]", "\n[Round \"§\"]\n\n1.e4 e5 2.Nf3 *\n",
        "\n[Round \"§\"]\n1.d4 (1.e2-e4!? {§}) 1-0\n", "1.e4", "e5", "e4+", "Ke3", "(", ")", "$7", "*",
        "0-1", "½-½", "{§}", "{§\n§}", "{§", "}", "; §\n", "\n% §\n", "\nTitle §\n", "\n-----\n", "\u{feff}",
    ][..]);
    let separators = select(&[" ", " ", "\n", "\n\n", ""][..]);
    let line_endings = select(&["\n", "\n", "\r\n", "\r"][..]);
    (prop::collection::vec((tokens, separators), 0..10), line_endings).prop_map(
        |(parts, line_ending)| {
            let text: String = parts.into_iter().flat_map(<[_; 2]>::from).collect();
            text.replace('\n', line_ending)
        },
    )
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 12,
        rng_seed: RngSeed::Fixed(9),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn write_keeps_the_games_and_text_or_else_the_file(
        texts in prop::collection::vec(generate_file(), 1..100),
        style in select(&["export", "tree"][..]),
    ) {
        let directory = tempfile::tempdir().unwrap();
        let write = |(index, text)| write_file(&directory, &format!("{index}.pgn"), text);
        let paths: Vec<_> = texts.iter().enumerate().map(write).collect();
        let expected: Vec<_> = paths.iter().map(|path| describe_games(path)).collect();
        let run_on_directory = |flag| run(&format!("fmt {flag} --style {style}"), &[&directory.path()], "");
        let run = run_on_directory("--write");
        let diff = run_on_directory("--check").stdout;
        for ((path, text), expected) in paths.iter().zip(&texts).zip(expected) {
            let (new_text, name) = (fs::read_to_string(path).unwrap(), path.to_str().unwrap());
            prop_assert_eq!(describe_games(path), expected, "{:?} became {:?}", text, new_text);
            prop_assert_eq!(new_text.matches('§').count(), text.matches('§').count(), "{:?}", text);
            if ["write", "format"].iter().any(|verb| run.stderr.contains(&format!("cannot {verb} {name}"))) {
                prop_assert!(run.code != 0 && new_text == *text);
            } else {
                prop_assert!(!diff.contains(name), "{:?} became {:?}, and changes again", text, new_text);
            }
        }
    }
}
