//! Evaluation of a row: the fewest repaints that put the red boxes first.
//!
//! A sorted row is red up to some border and the other colour after it. With the border at the
//! start, every red box is repainted. Moving it past a red box saves one repaint, and moving it
//! past any other costs one. So the best border is where the running sum is lowest.

use super::ast::{Paint, Row};
use super::grammar;
use super::problem::Problem;
use crate::diagnostic::{DiagnosticSink, Error};
use crate::options::Options;
use crate::syntax::FirstTwo;

/// Returns the fewest repaints that put every `R` of one row before every other box.
///
/// ```
/// assert_eq!(stamma::boxes::min_repaints("RRYYRYRY")?, 2);
/// # Ok::<(), stamma::Error>(())
/// ```
///
/// # Errors
/// Returns an error if the text is not one row in two colours, or its stated length is wrong.
pub fn min_repaints(source: impl AsRef<[u8]>) -> Result<usize, Error> {
    min_repaints_with(source, Options::new())
}

/// Evaluates one row as [`min_repaints`] does, with the line length limit of `options`.
///
/// # Errors
/// Returns the errors of [`min_repaints`], or an error if a line exceeds the limit.
///
/// ```
/// assert!(stamma::boxes::min_repaints_with("RYR", stamma::Options::new().max_length(2)).is_err());
/// ```
pub fn min_repaints_with(source: impl AsRef<[u8]>, options: Options) -> Result<usize, Error> {
    let (source, mut sink) = (source.as_ref(), DiagnosticSink::default());
    let mut rows = FirstTwo::default();
    grammar::rows(source, options, &mut sink, |row| rows.push(row));
    if let Some(second) = rows.second {
        sink.report(second.span, Problem::SecondRow);
    }
    sink.into_parsed(source, rows.first.map_or(0, |row| row.value.min_repaints())).into_result()
}

/// The cost of moving the border past each byte.
const COSTS: [i8; 256] = {
    let mut costs = [0; 256];
    let mut byte = 0;
    while byte < 256 {
        costs[byte] = match Paint::from_letter(byte as u8 as char) {
            Some(Paint::Red) => -1,
            Some(_) => 1,
            None => 0,
        };
        byte += 1;
    }
    costs
};

/// The total cost of some boxes, the lowest running sum among them, and how many are red.
#[derive(Clone, Copy)]
struct PrefixSummary {
    sum: isize,
    lowest: isize,
    reds: usize,
}

impl PrefixSummary {
    const EMPTY: Self = Self { sum: 0, lowest: 0, reds: 0 };

    #[inline]
    const fn from_cost(cost: i8) -> Self {
        Self { sum: cost as isize, lowest: cost as isize, reds: (cost < 0) as usize }
    }

    #[inline]
    const fn append_summary(self, next: Self) -> Self {
        let lowest =
            if self.lowest < self.sum + next.lowest { self.lowest } else { self.sum + next.lowest };
        Self { sum: self.sum + next.sum, lowest, reds: self.reds + next.reds }
    }

    #[inline]
    fn append_bytes(self, bytes: &[u8]) -> Self {
        bytes.iter().fold(self, |accumulator, &byte| {
            accumulator.append_summary(Self::from_cost(COSTS[usize::from(byte)]))
        })
    }

    /// Appends eight boxes with one lookup. Of their letters, only `R` has both bit 1 and bit 4.
    #[inline]
    fn append_block(self, bytes: &[u8; 8]) -> Self {
        const ONES: u64 = u64::from_le_bytes([1; 8]);
        let block = u64::from_le_bytes(*bytes);
        let are_letters = block >> 6 & !(block >> 7) & ONES == ONES;
        let reds = (block >> 1 & block >> 4 & ONES).wrapping_mul(0x0102_0408_1020_4080) >> 56;
        if are_letters {
            self.append_summary(BLOCK_SUMMARIES[reds as usize])
        } else {
            self.append_bytes(bytes)
        }
    }
}

/// The summary of each block of eight boxes, indexed by a bit for each red one.
static BLOCK_SUMMARIES: [PrefixSummary; 256] = {
    let mut table = [PrefixSummary::EMPTY; 256];
    let mut i = 0;
    while i < 256 * 8 {
        let (reds, index) = (i / 8, i % 8);
        table[reds] = table[reds]
            .append_summary(PrefixSummary::from_cost(if reds >> index & 1 == 1 { -1 } else { 1 }));
        i += 1;
    }
    table
};

impl Row<'_> {
    /// Returns the fewest repaints that put every red box before every other.
    pub fn min_repaints(&self) -> usize {
        let (blocks, tail) = self.text.as_chunks();
        let row = blocks
            .iter()
            .fold(PrefixSummary::EMPTY, PrefixSummary::append_block)
            .append_bytes(tail);
        row.reds - row.lowest.unsigned_abs()
    }

    /// Returns the row after [`min_repaints`](Self::min_repaints) repaints.
    pub fn best_repainting(&self) -> String {
        let (mut sum, mut lowest) = (0, (0, 0));
        for (index, cost) in self.costs().filter(|&cost| cost != 0).enumerate() {
            sum += cost;
            lowest = lowest.min((sum, index + 1));
        }
        let other = self.boxes().find(|&paint| paint != Paint::Red).unwrap_or(Paint::Red);
        (0..self.len())
            .map(|index| if index < lowest.1 { Paint::Red } else { other }.letter())
            .collect()
    }

    pub(super) fn len(&self) -> usize {
        self.costs().map(isize::unsigned_abs).sum()
    }

    #[inline]
    fn costs(&self) -> impl Iterator<Item = isize> {
        self.text.iter().map(|&byte| COSTS[usize::from(byte)].into())
    }
}
