//! Directories, compression, threads, and reads and writes that fail.

use std::fs;
use std::io::{Cursor, Write};
use std::process::Stdio;

use crate::command::{new_command, run};
use crate::{create_closed_pipe, run_with_stdin, write_file};

pub fn compress(extension: &str, text: &[u8]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder: Box<dyn Write> = match extension {
        "gz" => Box::new(flate2::write::GzEncoder::new(&mut bytes, Default::default())),
        "bz2" => Box::new(bzip2::write::BzEncoder::new(&mut bytes, Default::default())),
        "xz" => {
            let options = lzma_rust2::XzOptions::with_preset(0);
            Box::new(lzma_rust2::XzWriter::new(&mut bytes, options).unwrap().auto_finish())
        }
        "zst" => Box::new(zstd::Encoder::new(&mut bytes, 0).unwrap().auto_finish()),
        _ => return build_zip(&[("games.pgn", text)]),
    };
    encoder.write_all(text).unwrap();
    drop(encoder);
    bytes
}

fn build_zip(members: &[(&str, &[u8])]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in members {
        archive.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(bytes).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

/// Returns a command that runs as a user to whom permissions apply. The program is passed as
/// standard input, because that user may be unable to reach it by its path.
#[cfg(target_os = "linux")]
pub fn new_unprivileged_command() -> std::process::Command {
    use std::os::unix::{fs::MetadataExt, process::CommandExt};
    const NOBODY: u32 = 65534;
    let mut command = std::process::Command::new("/proc/self/fd/0");
    command.stdin(fs::File::open(env!("CARGO_BIN_EXE_stamma")).unwrap());
    if tempfile::tempfile().unwrap().metadata().unwrap().uid() == 0 {
        command.uid(NOBODY).gid(NOBODY);
    }
    command
}

#[test]
fn concatenated_members_are_read_and_truncated_ones_fail() {
    let directory = tempfile::tempdir().unwrap();
    for extension in ["gz", "bz2", "xz", "zst"] {
        let skippable_frame =
            if extension == "zst" { &b"\x50\x2a\x4d\x18\x01\0\0\0!"[..] } else { b"" };
        let members = [b"1. e4 *\n", b"1. d4 *\n"].map(|text| compress(extension, text));
        let bytes = [skippable_frame, &members[0], &members[1]].concat();
        let path = write_file(&directory, &format!("games.PGN.{extension}"), &bytes);
        assert_eq!(run("export --to uci", &[&path], "").stdout, "e2e4\nd2d4\n");
        for arguments in ["check", "fmt --write", "pieces"] {
            fs::write(&path, &bytes[..bytes.len() - 3]).unwrap();
            assert_eq!(run(arguments, &[&path], "").code, 2, "{arguments} {extension}");
            assert_eq!(fs::read(&path).unwrap(), bytes[..bytes.len() - 3]);
        }
    }
}

#[test]
fn zip_members_padded_gzip_and_long_zstd_windows_are_read() {
    let mut long_window = zstd::Encoder::new(Vec::new(), 0).unwrap();
    long_window.write_all(b"1. c4 *").unwrap();
    let mut long_window = long_window.finish().unwrap();
    // The window descriptor of a frame from `zstd --long=31`.
    long_window[5] = (31 - 10) << 3;
    let directory = tempfile::tempdir().unwrap();
    let members: [(_, &[u8]); 4] = [
        ("x/a.pgn", b"1. e4 *"),
        ("__MACOSX/._a.pgn", b"\0"),
        ("a.txt", b"?"),
        ("b.PGN", b"1. d4 *"),
    ];
    write_file(&directory, "1.zip", build_zip(&members));
    write_file(&directory, "2.pgn.zst", long_window);
    write_file(&directory, "3.pgn.gz", [compress("gz", b"1. b3 *"), vec![0; 512]].concat());
    let run = run("export --to uci", &[&directory.path()], "");
    assert_eq!((run.code, &run.stdout[..]), (0, "e2e4\nd2d4\nc2c4\nb2b3\n"), "{}", run.stderr);
}

#[test]
fn zip_members_of_one_name_and_several_codecs_are_all_read() {
    // Four members named games.pgn: Deflate64, bzip2, LZMA, and a stored one with an error.
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cli/codecs.zip");
    let run = run("export --to uci", &[&path], "");
    assert_eq!((run.code, &run.stdout[..]), (1, "e2e4\nd2d4\nc2c4\n"), "{}", run.stderr);
    assert!(run.stderr.contains("games.pgn (4)"), "{}", run.stderr);
}

#[test]
fn binary_input_gets_one_message_that_names_its_type() {
    let utf16 = "1. e4 *".encode_utf16().flat_map(u16::to_be_bytes).collect();
    let noise = (1..=255).collect();
    let mut cases = vec![(utf16, "--encoding utf-16be"), (noise, "binary data")];
    cases.extend(["gz", "bz2", "xz", "zst", "zip"].map(|name| (compress(name, b"1. e4 *"), name)));
    for (bytes, description) in cases {
        let run = run_with_stdin("export --to uci", bytes);
        assert_eq!((run.code, run.stderr.lines().count()), (2, 1), "{run:?}");
        assert!(run.stderr.contains(description), "{run:?}");
    }
    assert_eq!(
        run_with_stdin("export --to uci", b"BMW Open, K\xf6ln\n[Round \"1\"] 1. e4 *").stdout,
        "e2e4\n"
    );
}

#[test]
fn compressed_data_under_the_wrong_name_is_identified() {
    let directory = tempfile::tempdir().unwrap();
    for name in ["a.pgn.zst", "a.pgn.xz", "a.zip"] {
        for (bytes, actual) in
            [(compress("gz", b"1. e4 *"), "gz data"), (b"1. e4 *".into(), "plain text")]
        {
            let run = run("check", &[&write_file(&directory, name, bytes)], "");
            assert!(
                run.code == 2 && run.stderr.contains(&format!("but it is {actual}")),
                "{run:?}"
            );
        }
    }
}

#[test]
fn directory_gives_its_chess_files_in_order_after_a_missing_file() {
    let directory = tempfile::tempdir().unwrap();
    for (name, text) in
        [("b.fen", "k7/8/8/8/8/8/8/K7"), ("a/c.pgn", "*"), ("a/._c.pgn", "?"), ("notes.txt", "?")]
    {
        write_file(&directory, name, text);
    }
    let run = run("export --to epd", &[&"missing.pgn", &directory.path()], "");
    let first_ranks: Vec<_> = run.stdout.lines().map(|line| &line[..2]).collect();
    assert_eq!((run.code, first_ranks, run.stderr.lines().count()), (2, vec!["rn", "k7"], 1));
    assert!(run.stderr.contains("cannot read missing.pgn"));
}

#[cfg(target_os = "linux")]
#[test]
fn unreadable_directory_and_skipped_symlink_are_reported() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let directory = tempfile::tempdir().unwrap();
    let locked = directory.path().join("a");
    write_file(&directory, "a/a.pgn", "1. d4 *");
    write_file(&directory, "b.pgn", "1. e4 *");
    symlink(&locked, directory.path().join("link")).unwrap();
    fs::set_permissions(&directory, PermissionsExt::from_mode(0o755)).unwrap();
    fs::set_permissions(&locked, PermissionsExt::from_mode(0o000)).unwrap();
    let mut command = new_unprivileged_command();
    let output = command.args(["export", "--to", "uci"]).arg(directory.path()).output().unwrap();
    fs::set_permissions(&locked, PermissionsExt::from_mode(0o755)).unwrap();
    let stderr = String::from_utf8(output.stderr).unwrap();
    assert_eq!((output.status.code(), &output.stdout[..]), (Some(2), &b"e2e4\n"[..]));
    assert!(
        stderr.contains("/a: Permission denied") && stderr.contains("/link, a symlink"),
        "{stderr}"
    );
}

#[test]
fn output_is_independent_of_the_thread_count() {
    let format_game = |round: usize| {
        let last_move = if round.is_multiple_of(997) { "Ke3" } else { "Nf3" };
        format!("[Round \"{round}\"]\n1. e4 e5 2. {last_move} *\n")
    };
    let long_game =
        format!("[Event \"{}\"]\n{}*\n", "x".repeat(5000), "Nf3 Nf6 Ng1 Ng8 ".repeat(300));
    let text: String = (0..10_000).map(format_game).chain([long_game]).collect();
    for arguments in [
        "check --format json",
        "fmt",
        "export --to jsonl --every-move",
        "export --to csv --every-move",
    ] {
        let [one, three] =
            [1, 3].map(|jobs| run_with_stdin(&format!("{arguments} -j {jobs}"), &text));
        assert!(one.code == 1 && !one.stdout.is_empty() && one == three, "{arguments}");
    }
}

/// Exports a compressed file that has an error in its last game.
fn export_into(stdout: Stdio) -> std::process::Output {
    let directory = tempfile::tempdir().unwrap();
    let text = "[Round \"1\"]\n1. e4 *\n".repeat(50_000) + "1. e5 *";
    let path = write_file(&directory, "a.pgn.zst", compress("zst", text.as_bytes()));
    new_command().args(["export", "--to", "fen"]).arg(path).stdout(stdout).output().unwrap()
}

#[test]
fn closed_pipe_ends_the_command_quietly() {
    let output = export_into(create_closed_pipe());
    assert_eq!((output.status.code(), output.stderr), (Some(0), vec![]));
}

#[cfg(target_os = "linux")]
#[test]
fn failed_write_exits_2() {
    assert_eq!(export_into(fs::File::create("/dev/full").unwrap().into()).status.code(), Some(2));
}
