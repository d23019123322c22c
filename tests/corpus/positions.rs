//! The EPD suites.

use std::fs;

use stamma::epd::{self, Record};
use stamma::{Board, Options, Position};

use crate::{list_files, read};

/// Checks the counts up to depth `STAMMA_PERFT_DEPTH`, 3 by default, and returns their number.
fn assert_perft(position: &Position, counts: impl Iterator<Item = (u8, u64)>) -> usize {
    let max_depth = std::env::var("STAMMA_PERFT_DEPTH").map_or(3, |depth| depth.parse().unwrap());
    let counts = counts.filter(|count| count.0 <= max_depth);
    counts
        .inspect(|&(depth, count)| {
            assert_eq!(position.perft(depth), count, "{position} at {depth}")
        })
        .count()
}

#[test]
#[ignore = "needs the corpus"]
fn records_round_trip() {
    for path in list_files("epd").into_iter().filter(|path| path.extension().unwrap() == "epd") {
        let text = fs::read(&path).unwrap();
        let mut lines = epd::Lines::new(&text, Options::new());
        while let Some(line) = lines.next() {
            let source = String::from_utf8_lossy(lines.source());
            let placement = source.split(' ').next().unwrap();
            assert_eq!(placement.parse::<Board>().unwrap().to_string(), placement);
            let Some(record) = line.value else {
                // One line has lost the space between two fields.
                assert_eq!(line.diagnostics[0].fixes()[0].replacement, "- 1", "{source}");
                continue;
            };
            assert_eq!(epd::parse(record.to_string()).value[0].to_string(), record.to_string());
        }
    }
}

#[test]
#[ignore = "needs the corpus"]
fn perft_agrees_with_the_ethereal_suites() {
    for name in ["epd/ethereal--standard.epd", "epd/ethereal--fischer.epd"] {
        let records: Vec<Record> = epd::parse(read(name)).into_result().unwrap();
        assert!(
            records
                .iter()
                .map(|record| assert_perft(&record.position, record.perft_counts()))
                .sum::<usize>()
                > 300
        );
    }
}

#[test]
#[ignore = "needs the corpus"]
fn perft_agrees_with_the_tricky_suite() {
    let (mut position, mut checked) = (Position::START, 0);
    for line in read("epd/python-chess--tricky.perft").lines() {
        if let Some(record) = line.strip_prefix("epd ") {
            position = epd::Lines::new(record, Options::new().chess960(true))
                .next()
                .unwrap()
                .value
                .unwrap()
                .position;
        } else if let Some((depth, count)) =
            line.strip_prefix("perft ").and_then(|rest| rest.split_once(' '))
        {
            checked += assert_perft(
                &position,
                [(depth.parse().unwrap(), count.parse().unwrap())].into_iter(),
            );
        }
    }
    assert!(checked > 20);
}
