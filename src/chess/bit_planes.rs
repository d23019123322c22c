//! Conversion of one byte for each square to one bitboard for each bit.

use super::bitboard::Bitboard;

/// The eight bit planes of 64 bytes. Each has its ranks and files swapped until it is requested.
pub struct BitPlanes([u64; 8]);

impl BitPlanes {
    /// Splits `bytes`, which is indexed by square.
    #[inline(always)]
    pub fn new(bytes: &[u8; 64]) -> Self {
        let ranks = bytes.as_chunks::<8>().0;
        Self(transpose_words(std::array::from_fn(|rank| u64::from_le_bytes(ranks[rank]))))
    }

    /// Returns the squares whose byte has the bit with `index` set.
    #[inline(always)]
    pub fn get(&self, index: usize) -> Bitboard {
        Bitboard(transpose_bytes(self.0[index]))
    }
}

/// Transposes the 8×8 bit matrix that each byte position forms across `words`: bit `j` of a byte of
/// word `i` becomes bit `i` of that byte of word `j`.
#[inline(always)]
fn transpose_words(mut words: [u64; 8]) -> [u64; 8] {
    for (distance, byte_mask) in [(4, 0x0f), (2, 0x33), (1, 0x55)] {
        for pair in 0..4 {
            let index = pair + pair / distance * distance;
            let (low, high) = (words[index], words[index + distance]);
            let difference = (low >> distance ^ high) & u64::from_le_bytes([byte_mask; 8]);
            (words[index], words[index + distance]) =
                (low ^ difference << distance, high ^ difference);
        }
    }
    words
}

/// Transposes the 8×8 bit matrix whose rows are the bytes of `word`.
#[inline(always)]
fn transpose_bytes(word: u64) -> u64 {
    let swap_bits = |word: u64, distance: u32, mask: u64| {
        let difference = (word ^ word >> distance) & mask;
        word ^ difference ^ difference << distance
    };
    let word = swap_bits(word, 7, 0x00aa_00aa_00aa_00aa);
    swap_bits(swap_bits(word, 14, 0x0000_cccc_0000_cccc), 28, 0x0000_0000_f0f0_f0f0)
}
