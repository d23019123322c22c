//! Searches over bytes, a block at a time.
//!
//! Most runs in chess notation end within a few dozen bytes, where a call to memchr costs more
//! than the search.

use super::span::Span;
use super::unicode::{decode_first, is_horizontal_whitespace, is_whitespace};

const BLOCK_LENGTH: usize = 16;

/// Returns a bit for each byte that satisfies `predicate`. This compiles to vector instructions if
/// `predicate` uses `|` and `&`, and no branch.
#[inline(always)]
pub fn compute_match_mask(block: &[u8; BLOCK_LENGTH], predicate: impl Fn(u8) -> bool) -> u16 {
    let mut bits = 0;
    for (index, &byte) in block.iter().enumerate() {
        bits |= u16::from(predicate(byte)) << index;
    }
    bits
}

/// Returns [`compute_match_mask`] for two blocks.
#[inline(always)]
pub fn compute_double_mask(blocks: &[u8; 32], predicate: impl Fn(u8) -> bool + Copy) -> u32 {
    let blocks = blocks.as_chunks().0;
    // With a shift and `|`, the compiler would merge the blocks and not vectorise them.
    u32::from(compute_match_mask(&blocks[0], predicate))
        ^ u32::from(compute_match_mask(&blocks[1], predicate)).rotate_left(16)
}

/// Returns a bit for each byte of `window` but the first. It is set if `predicate` holds for the
/// preceding byte and that byte.
#[inline(always)]
pub fn compute_window_mask(window: &[u8; 65], predicate: impl Fn(u8, u8) -> bool) -> u64 {
    // With shifts and `|`, the compiler would merge the blocks into one loop and not vectorise it.
    let mut bits = 0;
    for (previous, block) in
        window.as_chunks::<BLOCK_LENGTH>().0.iter().zip(window[1..].as_chunks::<BLOCK_LENGTH>().0)
    {
        let mut block_bits = 0u16;
        for index in 0..BLOCK_LENGTH {
            block_bits |= u16::from(predicate(previous[index], block[index])) << index;
        }
        bits = (bits ^ u64::from(block_bits)).rotate_right(BLOCK_LENGTH as u32);
    }
    bits
}

/// Returns the offset of the first byte that satisfies `predicate`, or the length if there is none.
#[inline(always)]
pub fn find_offset(bytes: &[u8], predicate: impl Fn(u8) -> bool + Copy) -> usize {
    #[cfg(test)]
    let predicate = |byte| {
        SCANNED_BYTE_COUNT.with(|count| count.update(|count| count + 1));
        predicate(byte)
    };
    let mut rest = bytes;
    while let Some((block, after)) = rest.split_first_chunk() {
        if let Some(index) = compute_match_mask(block, predicate).lowest_one() {
            return bytes.len() - rest.len() + index as usize;
        }
        rest = after;
    }
    match bytes.last_chunk() {
        // This block overlaps the one before it, where nothing matched.
        Some(last) => {
            bytes.len() - BLOCK_LENGTH
                + compute_match_mask(last, predicate).trailing_zeros() as usize
        }
        None => bytes.iter().take_while(|&&byte| !predicate(byte)).count(),
    }
}

/// Returns the length in bytes of the longest prefix whose characters satisfy `predicate`.
#[inline]
pub fn measure_prefix(bytes: &[u8], predicate: impl Fn(char) -> bool) -> usize {
    let mut rest = bytes;
    while let Some((character, length)) = decode_first(rest)
        && predicate(character)
    {
        rest = &rest[length..];
    }
    bytes.len() - rest.len()
}

/// Returns the span of the text at `offset`, for a diagnostic: up to the next whitespace, or else
/// the whitespace itself. The span is empty at the end of a line.
pub fn find_token(source: &[u8], offset: usize) -> Span {
    // A bound keeps repeated errors in one long token linear.
    const MAX_LENGTH: usize = 256;
    let rest = &source[offset..];
    let mut length = 0;
    let is_blank = decode_first(rest).is_some_and(|(first, _)| is_horizontal_whitespace(first));
    while let Some((character, width)) = decode_first(&rest[length..])
        && length < MAX_LENGTH
        && if is_blank { is_horizontal_whitespace(character) } else { !is_whitespace(character) }
    {
        length += width;
    }
    Span::new(offset, offset + length)
}

/// Returns the length of the first line, without its end.
#[inline]
pub fn line_length(bytes: &[u8]) -> usize {
    find_offset(bytes, is_line_end)
}

#[inline(always)]
pub fn is_line_end(byte: u8) -> bool {
    (byte == b'\n') | (byte == b'\r')
}

/// Returns the number of line ends, where CRLF, a lone LF and a lone CR each count as one.
pub fn count_lines(bytes: &[u8]) -> usize {
    if memchr::memchr(b'\r', bytes).is_none() {
        return memchr::memchr_iter(b'\n', bytes).count();
    }
    let ends_line = |(&byte, &next)| (byte == b'\n') | (byte == b'\r') & (next != b'\n');
    // Blocks short enough for a count to fit a byte keep sixteen counts in one register.
    let counts = bytes.chunks(192).zip(bytes[1..].chunks(192)).map(|(block, next)| {
        block.iter().zip(next).fold(0u8, |count, pair| count + u8::from(ends_line(pair)))
    });
    counts.map(usize::from).sum::<usize>() + usize::from(is_line_end(bytes[bytes.len() - 1]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn searches_match_scalar_loops() {
        let mut rng = fastrand::Rng::with_seed(5);
        for length in 0..600 {
            let pick = |_| *rng.choice(b"aaaaaaaaaaaaaaaaaaaa\r\n").unwrap();
            let bytes: Vec<u8> = (0..length).map(pick).collect();
            let first = bytes.iter().position(|&byte| is_line_end(byte));
            assert_eq!(line_length(&bytes), first.unwrap_or(length));
            let text = String::from_utf8_lossy(&bytes).replace("\r\n", "\n");
            assert_eq!(count_lines(&bytes), text.matches(['\r', '\n']).count());
        }
    }
}

#[cfg(test)]
thread_local! {
    /// The number of bytes that [`find_offset`] has tested on this thread.
    static SCANNED_BYTE_COUNT: std::cell::Cell<usize> = const { std::cell::Cell::new(0) };
}

/// Asserts that `parse` scans at most five times as many bytes for four times as many copies of
/// `fragment`. A quadratic parser scans about sixteen times as many.
#[cfg(test)]
pub fn assert_linear_scan(fragment: &str, parse: impl Fn(String)) {
    let [short_count, long_count] = [500, 2000].map(|copy_count| {
        SCANNED_BYTE_COUNT.set(0);
        parse(fragment.repeat(copy_count));
        SCANNED_BYTE_COUNT.get()
    });
    assert!(
        (1..=5 * short_count).contains(&long_count),
        "{fragment:?}: {short_count}, {long_count}"
    );
}
