//! Measurement, and the table of results.

use std::error::Error;
use std::hint::black_box;
use std::time::{Duration, Instant};

const ROUND_COUNT: usize = 9;

pub type BenchResult = Result<(), Box<dyn Error>>;

/// Processes all items once, and returns a checksum of the results.
pub type Run<'a> = &'a mut dyn FnMut() -> u64;

pub fn print_heading(title: &str) {
    println!("\n{title:28}{:>12}{:>12}{:>8}", "stamma ns", "peer ns", "ratio");
}

/// Prints the least time per item of `run` and of `peer_run` over interleaved rounds.
///
/// # Errors
/// Fails if their checksums differ.
pub fn compare_runs(name: &str, item_count: usize, run: Run<'_>, peer_run: Run<'_>) -> BenchResult {
    let mut min_durations = [Duration::MAX; 2];
    for _ in 0..ROUND_COUNT {
        let (duration, checksum) = time_run(run);
        let (peer_duration, peer_checksum) = time_run(peer_run);
        if checksum != peer_checksum {
            return Err(
                format!("{name}: checksum {checksum} is not the peer's {peer_checksum}").into()
            );
        }
        min_durations = [min_durations[0].min(duration), min_durations[1].min(peer_duration)];
    }
    let [nanos, peer_nanos] =
        min_durations.map(|duration| duration.as_secs_f64() * 1e9 / item_count as f64);
    println!("{name:28}{nanos:12.1}{peer_nanos:12.1}{:8.2}", peer_nanos / nanos);
    Ok(())
}

fn time_run(run: Run<'_>) -> (Duration, u64) {
    let start = Instant::now();
    let checksum = run();
    (start.elapsed(), checksum)
}

/// Returns 1 if `value` is present, and keeps the optimiser from discarding it.
pub fn count_value<T>(value: Option<T>) -> u64 {
    black_box(&value).is_some().into()
}
