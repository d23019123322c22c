//! Evaluation of a script.

use super::ast::{Script, Step};
use super::grammar;
use super::problem::Problem;
use crate::diagnostic::{DiagnosticSink, Error};
use crate::options::Options;
use crate::syntax::FirstTwo;

/// Returns the largest Manhattan distance from the start at which one script can end.
///
/// ```
/// assert_eq!(stamma::robot::max_distance("EN?WW??NNSW?")?, 8);
/// # Ok::<(), stamma::Error>(())
/// ```
///
/// # Errors
/// Returns an error if the text holds anything but steps, or more than one line of them.
pub fn max_distance(source: impl AsRef<[u8]>) -> Result<usize, Error> {
    max_distance_with(source, Options::new())
}

/// Evaluates one script as [`max_distance`] does, with the line length limit of `options`.
///
/// # Errors
/// Returns the errors of [`max_distance`], or an error if a line exceeds the limit.
///
/// ```
/// assert!(stamma::robot::max_distance_with("EN?", stamma::Options::new().max_length(2)).is_err());
/// ```
pub fn max_distance_with(source: impl AsRef<[u8]>, options: Options) -> Result<usize, Error> {
    let (source, mut sink) = (source.as_ref(), DiagnosticSink::default());
    let mut scripts = FirstTwo::default();
    grammar::scripts(source, options, &mut sink, |script| scripts.push(script));
    if let Some(second) = scripts.second {
        sink.report(second.span, Problem::SecondScript);
    }
    sink.into_parsed(source, scripts.first.map_or(0, |script| script.value.max_distance()))
        .into_result()
}

impl Script<'_> {
    /// Returns the largest Manhattan distance from the start at which any filling of the `?` ends.
    ///
    /// Each lost step can add one by continuing away from the start, and none can add more.
    pub fn max_distance(&self) -> usize {
        let [east, west, north, south, lost] = self.count_steps();
        east.abs_diff(west) + north.abs_diff(south) + lost
    }

    /// Returns the script with each `?` filled in, so that it ends at [`max_distance`](Self::max_distance).
    pub fn best_filling(&self) -> String {
        let [east, west, ..] = self.count_steps();
        let replacement = if east >= west { Step::East } else { Step::West };
        self.steps()
            .map(|step| if step == Step::Lost { replacement } else { step }.letter())
            .collect()
    }

    /// Returns the count of each step. Blocks of a fixed size let the compiler vectorize the loop.
    #[inline]
    fn count_steps(&self) -> [usize; 5] {
        let (blocks, tail) = self.text.as_chunks::<128>();
        let mut last = [0; 128];
        last[..tail.len()].copy_from_slice(tail);
        let mut counts = [0; 5];
        for block in blocks.iter().chain([&last]) {
            for step in [Step::East, Step::West, Step::North, Step::South, Step::Lost] {
                let letter = step.letter().to_ascii_lowercase() as u8;
                let count =
                    block.iter().fold(0u8, |count, &byte| count + u8::from(byte | 0x20 == letter));
                counts[step as usize] += usize::from(count);
            }
        }
        counts
    }
}
