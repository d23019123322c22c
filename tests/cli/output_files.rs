//! `export --output` and `dedupe --duplicates`.

use std::fs;

use crate::command::{new_command, run};
use crate::files::compress;
use crate::write_file;

const TABLE_FORMATS: [&str; 3] = ["csv", "jsonl", "parquet"];

fn generate_export_arguments(format: &str, rng: &mut fastrand::Rng) -> String {
    let flags: &[&str] = match format {
        "csv" => &[
            "",
            " --every-move",
            " --tags ECO,fen --partial",
            " --columns game,uci",
            " --where White~\"Orlen\"",
        ],
        "jsonl" => &["", " --every-move --columns clock,comment", " --partial"],
        "parquet" => &["", " --every-move", " --partial"],
        _ => &[""],
    };
    format!("export --to {format}{} --output", rng.choice(flags).unwrap())
}

/// Without `--force`, a file is replaced only if its content shows that it is the command's earlier
/// output. Only a complete result replaces it.
#[test]
fn file_is_replaced_only_if_it_is_earlier_output_and_the_result_is_complete() {
    let foreign_contents = [
        "Name,Rating\nOrlen,2100\n",
        "Event,Site,Date,Round,White,Black,Result\nCup,,,1,Orlen,Tavik,1-0\n",
        "Event,Site,Date,Round,White,Black,Result,moves,fen,Notes\n",
        "{\"tags\":[\"chess\"],\"result\":1}\n",
        "{\"tags\":{},\"result\":\"*\",\"moves\":[],\"fen\":\"\",\"label\":1}\n",
        "\nnotes",
        "PAR1 PAR1",
        "1. c4 *\n",
    ];
    let (mut rng, directory) = (fastrand::Rng::with_seed(8), tempfile::tempdir().unwrap());
    let games = "[White \"Orlen\"]\n[Black \"Tavik\"]\n1. e4 e5 *\n\n".repeat(2);
    let valid = write_file(&directory, "valid.pgn", &games);
    let prose = write_file(&directory, "prose.pgn", "Dear members, the club is closed today.");
    let truncated = write_file(&directory, "cut.pgn.gz", &compress("gz", games.as_bytes())[..30]);
    let missing = directory.path().join("missing.pgn");
    let mut outcome_counts = [0; 2];
    for index in 0..150 {
        let format = rng.choice(["csv", "jsonl", "parquet", "fen", "pgn"]).unwrap();
        let arguments = match format {
            "pgn" => "dedupe --duplicates".into(),
            _ => generate_export_arguments(format, &mut rng),
        };
        let suffix = if format != "parquet" && rng.bool() { ".gz" } else { "" };
        let path = directory.path().join(format!("{index}.{format}{suffix}"));
        let is_replaceable = match rng.u8(..4) {
            0 => true,
            1 => {
                let text = rng.choice(foreign_contents).unwrap().as_bytes();
                let bytes = if suffix.is_empty() { text.into() } else { compress("gz", text) };
                fs::write(&path, bytes).unwrap();
                false
            }
            _ => {
                let other_format = rng.choice(TABLE_FORMATS).unwrap();
                let is_same = TABLE_FORMATS.contains(&format) && rng.u8(..4) > 0;
                let earlier_format = if is_same { format } else { other_format };
                let earlier_suffix = if earlier_format == "parquet" { "" } else { suffix };
                let earlier = directory.path().join(format!("earlier{earlier_suffix}"));
                let arguments = generate_export_arguments(earlier_format, &mut rng);
                assert_eq!(run(&arguments, &[&earlier], "1. d4 *").code, 0);
                fs::rename(earlier, &path).unwrap();
                earlier_format == format
            }
        };
        let (inputs, is_complete) = match rng.u8(..7) {
            0 => ([&valid, &missing], false),
            1 => ([&valid, &truncated], false),
            2 => ([&prose, &prose], false),
            _ => ([&valid, &valid], true),
        };
        let is_forced = rng.u8(..4) == 0;
        let arguments = arguments.replacen(' ', if is_forced { " --force " } else { " " }, 1);
        let before = fs::read(&path).ok();
        let output = run(&arguments, &[&path, inputs[0], inputs[1]], "");
        let is_replaced = is_complete && (is_replaceable || is_forced);
        let expected = match is_replaced {
            true => {
                let fresh = directory.path().join(format!("fresh{index}.{format}{suffix}"));
                run(&arguments, &[&fresh, inputs[0], inputs[1]], "");
                (0, Some(fs::read(fresh).unwrap()))
            }
            false => (2, before),
        };
        assert!((output.code, fs::read(&path).ok()) == expected, "{arguments} {path:?} {output:?}");
        outcome_counts[usize::from(is_replaced)] += 1;
    }
    assert!(outcome_counts.iter().all(|&count| count > 30), "{outcome_counts:?}");
}

#[test]
fn table_survives_input_that_is_empty_or_over_the_length_limit() {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("games.csv");
    assert_eq!(run("export --to csv --output", &[&path], "1. d4 *").code, 0);
    let expected = fs::read(&path).unwrap();
    let long_line = "8".repeat(stamma::Options::MAX_LENGTH + (1 << 20));
    for (text, reason) in [
        (String::new(), "no games or positions"),
        (format!("k7/8/8/8/8/8/8/K7 w - - 0 1\n{long_line}"), "could not be read"),
    ] {
        let input = write_file(&directory, "input.fen", text);
        let output = run("export --to csv --output", &[&path, &input], "");
        assert!(output.code == 2 && output.stderr.contains(reason), "{output:?}");
        assert_eq!(fs::read(&path).unwrap(), expected);
    }
}

#[test]
fn compressed_parquet_is_rejected() {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("games.parquet.gz");
    let output = run("export --to parquet --output", &[&path], "1. e4 *");
    assert!(output.code == 2 && output.stderr.contains("already compressed"), "{output:?}");
    assert!(!path.exists());
}

#[cfg(unix)]
#[test]
fn dangling_symlink_stays_and_its_target_gets_the_default_mode() {
    use std::os::unix::fs::symlink;
    let directory = tempfile::tempdir().unwrap();
    let [link, middle, target, cycle] =
        ["link", "middle", "target", "cycle"].map(|name| directory.path().join(name));
    for (destination, path) in [("middle", &link), ("target", &middle), ("cycle", &cycle)] {
        symlink(destination, path).unwrap();
    }
    assert_eq!(run("export --to uci --output", &[&link], "1. e4 *").code, 0);
    assert_eq!(run("export --to uci --output", &[&cycle], "1. e4 *").code, 2);
    assert!(link.is_symlink() && middle.is_symlink() && cycle.is_symlink());
    assert_eq!(fs::read_to_string(&target).unwrap(), "e2e4\n");
    let expected = write_file(&directory, "new", "").metadata().unwrap().permissions();
    assert_eq!(target.metadata().unwrap().permissions(), expected);
}

#[cfg(target_os = "linux")]
#[test]
fn file_descriptor_is_written_as_the_shell_opened_it() {
    let directory = tempfile::tempdir().unwrap();
    for (name, descriptor) in [("/dev/stdout", 1), ("/dev/stderr", 2), ("/dev/fd/3", 3)] {
        let path = write_file(&directory, "log", "before\n");
        let script = format!(
            "{{ \"$0\" export --to uci -t '1. e4 *' -o {name}; echo after >&{descriptor}; }} \
             {descriptor}>>\"$1\""
        );
        let mut shell = std::process::Command::new("sh");
        shell.args(["-c", &script, env!("CARGO_BIN_EXE_stamma")]).arg(&path).output().unwrap();
        assert_eq!(fs::read_to_string(path).unwrap(), "before\ne2e4\nafter\n", "{name}");
    }
}

#[cfg(unix)]
#[test]
fn link_named_as_a_table_does_not_replace_games() {
    let directory = tempfile::tempdir().unwrap();
    let target = write_file(&directory, "games.pgn", "1. d4 *");
    let link = directory.path().join("games.csv");
    std::os::unix::fs::symlink(&target, &link).unwrap();
    assert_eq!(run("export --to csv --output", &[&link], "1. e4 *").code, 2);
    assert_eq!(fs::read_to_string(target).unwrap(), "1. d4 *");
}

#[test]
fn duplicates_file_cannot_be_the_standard_output() {
    let directory = tempfile::tempdir().unwrap();
    let (input, path) =
        (write_file(&directory, "games.pgn", "1. e4 *"), directory.path().join("out.pgn"));
    let mut command = new_command();
    command.args(["dedupe", "--duplicates"]).args([&path, &input]);
    let output = command.stdout(fs::File::create(&path).unwrap()).output().unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&output.stderr).contains("is also the standard output"));
}

#[test]
fn dash_is_rejected_as_an_output_file() {
    for command in ["export --to csv --output -", "dedupe --duplicates -"] {
        let output = run(command, &[], "1. e4 *");
        assert_eq!(output.code, 2);
        assert!(output.stderr.contains("stands only for standard input"), "{}", output.stderr);
    }
}

#[test]
fn existing_output_file_is_replaced_only_if_empty_or_with_force() {
    let directory = tempfile::tempdir().unwrap();
    let input = write_file(&directory, "input.pgn", "1. e4 *\n\n1. e4 *\n");
    for (command, option, name, expected) in [
        ("dedupe", "--duplicates", "games.pgn", "1. e4 *\n\n"),
        ("export --to uci", "--output", "suite.epd", "e2e4\ne2e4\n"),
    ] {
        let run_over = |contents: &str, flag: &str| {
            let path = write_file(&directory, name, contents);
            let output = run(&format!("{command}{flag} {option}"), &[&path, &input], "");
            (output, std::fs::read_to_string(path).unwrap())
        };
        let (output, contents) = run_over("original", "");
        assert_eq!((output.code, &*output.stdout, &*contents), (2, "", "original"));
        assert!(output.stderr.contains("already exists; name a new file, or pass --force"));
        assert_eq!(run_over("original", " --force").1, expected);
        assert_eq!(run_over("", "").1, expected);
    }
}
