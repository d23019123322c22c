//! The public combinators, each on one text that has a value on every line. shakmaty parses only
//! SAN from a stream, and receives the other lines already split.

use std::ops::ControlFlow;

use pgn_reader::{RawTag, Visitor};
use shakmaty::san::SanPlus;
use stamma::combinator::{Input, ParseResult, legal_move, position, san, square, tag_pair};
use stamma::nom::{self, IResult, Parser};

use crate::timing::{BenchResult, Run, compare_runs, count_value};
use crate::{Sample, parse_peer_position};

/// Compares `$parser` on `&str` and on `Input` with `$peer_run`. `$sample` is bound to the sample
/// of the line that is parsed.
macro_rules! compare_inputs {
    ($name:literal, $samples:expr, $text:expr, |$sample:pat_param| $parser:expr, $peer_run:expr) => {{
        let (samples, text): (&[Sample], &str) = ($samples, $text);
        let peer_run: Run<'_> = &mut $peer_run;
        let mut run_on_str = || {
            count_lines(samples, text, |$sample, input| -> IResult<&str, _> {
                $parser.parse(input)
            })
        };
        let mut run_on_input = || {
            count_lines(samples, Input::new(text), |$sample, input| -> ParseResult<'_, _> {
                $parser.parse(input)
            })
        };
        compare_runs(concat!($name, " on &str"), samples.len(), &mut run_on_str, peer_run)?;
        compare_runs(concat!($name, " on Input"), samples.len(), &mut run_on_input, peer_run)?;
    }};
}

/// Compares each combinator with the peer. `tags` has a tag pair for each of `samples`.
pub fn compare_combinators(samples: &[Sample], tags: &[String]) -> BenchResult {
    let join_lines = |format: fn(&Sample) -> String| -> String {
        samples.iter().map(|sample| format(sample) + "\n").collect()
    };

    let text = join_lines(|sample| sample.mv.to().to_string());
    let parse_square = |line: &str| line.parse::<shakmaty::Square>().ok();
    compare_inputs!("square", samples, &text, |_| square, split_for_peer(&text, parse_square));

    let text = join_lines(|sample| sample.san.clone());
    compare_inputs!("san", samples, &text, |_| san, || count_peer_sans(
        samples,
        &text,
        |_, san| Some(san)
    ));
    let resolve_san = |sample: &Sample, san: SanPlus| san.san.to_move(&sample.peer_position).ok();
    compare_inputs!("legal_move", samples, &text, |sample| legal_move(sample.position), || {
        count_peer_sans(samples, &text, resolve_san)
    });

    let text = join_lines(|sample| sample.fen.clone());
    compare_inputs!(
        "position",
        samples,
        &text,
        |_| position,
        split_for_peer(&text, parse_peer_position)
    );

    let text = tags.join("\n") + "\n";
    compare_inputs!("tag_pair", samples, &text, |_| tag_pair, || count_peer_tags(&text));
    Ok(())
}

/// Calls `parse` at the start of each line of `input`, and returns the number of values.
fn count_lines<I: nom::Input, O, E>(
    samples: &[Sample],
    input: I,
    parse: impl Fn(&Sample, I) -> IResult<I, O, E>,
) -> u64 {
    let parse_line = |(input, count): (I, u64), sample| {
        let (rest, value) = parse(sample, input).ok()?;
        Some((rest.take_from(1), count + count_value(Some(value))))
    };
    samples.iter().try_fold((input, 0), parse_line).map_or(0, |(_, count)| count)
}

/// Splits `text`, and returns a run that counts the lines that `parse` accepts.
fn split_for_peer<T>(text: &str, parse: impl Fn(&str) -> Option<T>) -> impl FnMut() -> u64 {
    let lines: Vec<&str> = text.lines().collect();
    move || lines.iter().map(|line| count_value(parse(line))).sum()
}

/// Returns the number of lines of `text` that are a SAN that `resolve` accepts.
fn count_peer_sans<T>(
    samples: &[Sample],
    text: &str,
    resolve: impl Fn(&Sample, SanPlus) -> Option<T>,
) -> u64 {
    count_lines(samples, text.as_bytes(), |sample, input| {
        let (san, length) = SanPlus::from_ascii_prefix(input).map_err(|_| nom::Err::Error(()))?;
        Ok((&input[length..], resolve(sample, san).ok_or(nom::Err::Error(()))?))
    })
}

/// Returns the number of tags that pgn-reader finds in `text`.
fn count_peer_tags(text: &str) -> u64 {
    struct TagCounter;

    impl Visitor for TagCounter {
        type Tags = u64;
        type Movetext = u64;
        type Output = u64;

        fn begin_tags(&mut self) -> ControlFlow<u64, u64> {
            ControlFlow::Continue(0)
        }

        fn tag(&mut self, count: &mut u64, name: &[u8], value: RawTag<'_>) -> ControlFlow<u64> {
            *count += count_value(Some((name, value)));
            ControlFlow::Continue(())
        }

        fn begin_movetext(&mut self, count: u64) -> ControlFlow<u64, u64> {
            ControlFlow::Continue(count)
        }

        fn end_game(&mut self, count: u64) -> u64 {
            count
        }
    }

    pgn_reader::Reader::new(text.as_bytes()).read_game(&mut TagCounter).ok().flatten().unwrap_or(0)
}
