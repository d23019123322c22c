//! The fast path for a tag section as programs write it, with one tag pair on each line.

use super::tag_pair::{find_name_end, is_quote_or_control, tag_pair_fast};
use crate::text::scan::compute_double_mask;

/// The offsets of the parts of one line, from its `[`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TagLine {
    pub name_end: usize,
    pub value_end: usize,
    /// The offset after the line end.
    pub length: usize,
}

/// Measures consecutive lines. It searches ahead of the current line, so that the processor does
/// not wait for a load each time it has found where a line starts.
pub struct TagLineScanner<'a> {
    /// The input from the start of the next line.
    input: &'a [u8],
    /// A bit for each quote and control character among the 32 bytes after its `[`.
    stops: u32,
}

impl<'a> TagLineScanner<'a> {
    /// Returns a scanner whose first line starts `input`.
    #[inline(always)]
    pub fn new(input: &'a [u8]) -> Self {
        let Some(bytes) = input.get(1..).and_then(<[u8]>::first_chunk) else {
            return Self { input, stops: 0 };
        };
        Self { input, stops: compute_double_mask(bytes, is_quote_or_control) }
    }

    /// Consumes the next line if [`tag_pair_fast`] accepts it and LF or CRLF follows.
    #[inline(always)]
    pub fn next_line(&mut self) -> Option<TagLine> {
        if let Some(line) = self.next_short_line() {
            return Some(line);
        }
        std::hint::cold_path();
        let (name_end, value_end) = tag_pair_fast(self.input)?;
        let length = value_end + measure_ending(*self.input[value_end..].first_chunk()?)?;
        *self = Self::new(&self.input[length..]);
        Some(TagLine { name_end, value_end, length })
    }

    /// Consumes a line of at most 32 bytes.
    #[inline(always)]
    fn next_short_line(&mut self) -> Option<TagLine> {
        const VALUE_END_MASK: u32 = (1 << 28) - 1;
        let window: &[u8; 65] = self.input.first_chunk()?;
        // The lowest bit is the opening quote.
        let later_stops = self.stops & self.stops.wrapping_sub(1) & VALUE_END_MASK;
        let value_end = 1 + later_stops.lowest_one()? as usize;
        let name_end = find_name_end(window.first_chunk()?)?;
        if window[value_end - 1] == b'\\' {
            return None;
        }
        let length = value_end + measure_ending(*window[value_end..].first_chunk()?)?;
        let ahead = compute_double_mask(window.last_chunk()?, is_quote_or_control);
        self.stops = ((u64::from(ahead) << 32 | u64::from(self.stops)) >> length) as u32;
        self.input = &self.input[length..];
        Some(TagLine { name_end, value_end, length })
    }
}

/// Returns the length of the closing quote, the bracket and the line end that `bytes` starts with.
#[inline(always)]
fn measure_ending(bytes: [u8; 4]) -> Option<usize> {
    let word = u32::from_le_bytes(bytes);
    if word << 8 == u32::from_le_bytes(*b"\0\"]\n") {
        Some(3)
    } else {
        (word == u32::from_le_bytes(*b"\"]\r\n")).then_some(4)
    }
}

#[test]
fn scanner_matches_grammar() {
    use super::tag_pair::{TagPair, tag_pair};

    let (mut rng, mut hit_count) = (fastrand::Rng::with_seed(15), 0);
    for _ in 0..500 {
        let mut source = String::new();
        for _ in 0..8 {
            let (name, value) = ("N".repeat(rng.usize(1..17)), "v".repeat(rng.usize(..30)));
            source += &format!("[{name} \"{value}\"]{}", rng.choice(["\n", "\r\n"]).unwrap());
        }
        for _ in 0..rng.usize(..3) {
            source.insert(
                rng.usize(..source.len()),
                char::from(*rng.choice(b"\"\\ \r\n[]1").unwrap()),
            );
        }
        let mut input = source.as_bytes();
        let mut scanner = TagLineScanner::new(input);
        while let Some(TagLine { name_end, value_end, length }) = scanner.next_line() {
            let (name, value) = (&input[1..name_end], &input[name_end + 2..value_end]);
            let expected = (&input[value_end + 2..], TagPair { name, value, is_escaped: true });
            assert_eq!(tag_pair::<_, ()>(input), Ok(expected));
            std::assert_matches!(&input[value_end + 2..length], b"\n" | b"\r\n");
            (input, hit_count) = (&input[length..], hit_count + 1);
        }
    }
    assert!(hit_count > 2000);
}
