//! Times stamma beside pgn-reader and shakmaty, as whole processes, on the given PGN files:
//!
//! ```text
//! cargo bench --features cli --bench peers -- [--only JOB,JOB] FILE...
//! ```
//!
//! Each file is repeated to at least 40 MB. The two sides alternate, and the round with the median
//! ratio counts, because consecutive runs share the load of the machine. A job is timed only after
//! both sides have given the same answer.

mod library;
mod peer;

use std::error::Error;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, fs};

use sha2::{Digest, Sha256};

type BenchResult<T = ()> = Result<T, Box<dyn Error>>;

const MIN_INPUT_BYTES: usize = 40_000_000;
const ROUND_COUNT: usize = 11;

/// The name of each job, and its arguments to `stamma`. A job without any runs through the library.
const JOBS: [(&str, &[&str]); 12] = [
    ("check", &["check", "--format", "short"]),
    ("positions", &["export", "--to", "fen", "--every-move"]),
    ("read-fens", &["check"]),
    ("rewrite-fens", &["fmt"]),
    ("filter-tag", &["filter", "--count", "Result = \"1-0\""]),
    ("filter-material", &["filter", "--count", "material KRPvKR"]),
    ("library-tag", &[]),
    ("reader-tag", &[]),
    ("tokenise", &[]),
    ("iterate", &[]),
    ("parse", &[]),
    ("parse-kept", &[]),
];

fn main() -> BenchResult {
    let arguments: Vec<String> =
        env::args().skip(1).filter(|argument| argument != "--bench").collect();
    match &arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["--peer", job, file] => peer::run_job(job, fs::File::open(file)?),
        ["--library", job, file] => library::run_job(job, fs::File::open(file)?),
        ["--only", jobs, files @ ..] => {
            files.iter().try_for_each(|file| compare_on_file(file, Some(jobs)))
        }
        [] => Err("expected one or more PGN files after `--`".into()),
        files => files.iter().try_for_each(|file| compare_on_file(file, None)),
    }
}

fn compare_on_file(file: &str, selected_jobs: Option<&str>) -> BenchResult {
    let is_selected =
        |job: &str| selected_jobs.is_none_or(|jobs| jobs.split(',').any(|name| name == job));
    let directory = tempfile::tempdir()?;
    let (games, fens) =
        (directory.path().join("games.pgn"), directory.path().join("positions.fen"));
    write_repeated(&[&fs::read(file)?, &b"\n\n"[..]].concat(), &games)?;
    write_repeated(
        &build_self_command("--peer", "positions", Path::new(file))?.output()?.stdout,
        &fens,
    )?;
    println!("{file}\n{:16}{:>12}{:>12}{:>8}", "job", "stamma MB/s", "peer MB/s", "ratio");
    for (job, arguments) in JOBS.into_iter().filter(|(job, _)| is_selected(job)) {
        let input = if job.ends_with("fens") { &fens } else { &games };
        let subject = match arguments {
            [] => build_self_command("--library", job, input)?,
            _ => build_stamma_command(arguments, 1, input),
        };
        let mut sides = [subject, build_self_command("--peer", job, input)?];
        let has_summary = arguments.first() == Some(&"check");
        if collect_answer(&mut sides[0], has_summary)?
            != collect_answer(&mut sides[1], has_summary)?
        {
            return Err(format!("stamma and the peer disagree on `{job}`").into());
        }
        let megabytes = fs::metadata(input)?.len() as f64 / 1e6;
        let [speed, peer_speed] =
            measure_median_round(&mut sides)?.map(|time| megabytes / time.as_secs_f64());
        println!("{job:16}{speed:12.0}{peer_speed:12.0}{:8.2}", speed / peer_speed);
    }
    if is_selected("threads") {
        let mut sides =
            [1, 2].map(|thread_count| build_stamma_command(&["check"], thread_count, &games));
        let [one_thread, two_threads] = measure_median_round(&mut sides)?;
        println!(
            "{:40}{:8.2}",
            "check -j 2 against -j 1",
            one_thread.div_duration_f64(two_threads)
        );
    }
    Ok(())
}

fn write_repeated(contents: &[u8], path: &Path) -> BenchResult {
    Ok(fs::write(path, contents.repeat(MIN_INPUT_BYTES.div_ceil(contents.len().max(1))))?)
}

fn build_stamma_command(arguments: &[&str], thread_count: usize, input: &Path) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_stamma"));
    command.args(arguments).args(["-j", &thread_count.to_string()]).arg(input);
    command
}

fn build_self_command(side: &str, job: &str, input: &Path) -> BenchResult<Command> {
    let mut command = Command::new(env::current_exe()?);
    command.args([side, job]).arg(input);
    Ok(command)
}

/// Returns the counts of records, files and errors in the summary, or else a digest of the output.
fn collect_answer(command: &mut Command, has_summary: bool) -> BenchResult<Vec<u8>> {
    let output = command.output()?;
    if !has_summary {
        return Ok(Sha256::digest(output.stdout).to_vec());
    }
    let summary = String::from_utf8(output.stderr)?;
    let counts: Vec<u64> =
        summary.split(' ').filter_map(|token| token.parse().ok()).take(3).collect();
    Ok(format!("{counts:?}").into_bytes())
}

fn measure_median_round(sides: &mut [Command; 2]) -> BenchResult<[Duration; 2]> {
    let mut rounds = [[Duration::ZERO; 2]; ROUND_COUNT];
    for round in &mut rounds {
        for (command, time) in sides.iter_mut().zip(round) {
            let start = Instant::now();
            command.stdout(Stdio::null()).stderr(Stdio::null()).status()?;
            *time = start.elapsed();
        }
    }
    let ratio = |[first, second]: &[Duration; 2]| first.div_duration_f64(*second);
    rounds.sort_by(|a, b| ratio(a).total_cmp(&ratio(b)));
    Ok(rounds[ROUND_COUNT / 2])
}
