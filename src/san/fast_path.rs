//! The fast path for moves in standard SAN: one load and one table lookup.
//!
//! The table is a cache of [`move_token`], and is filled by running it.

use std::sync::OnceLock;

use super::ast::{Check, San};
use super::grammar::move_token;
use super::move_syntax::MoveSyntax;
use crate::chess::{CastlingSide, File, Rank, Role, Square};
use crate::language::Language;
use crate::syntax::primitives::parse_all;

const SLOT_BITS: u32 = 10;

/// A hash multiplier without collisions among the English prefixes. In another language, a prefix
/// that collides falls back to the grammar.
const MULTIPLIER: u32 = 0x0537_3b77;

/// Maps each prefix, such as `Nbx`, to the move that it makes with the target `a1`.
pub struct PrefixTable([(u32, MoveSyntax); 1 << SLOT_BITS]);

#[inline(always)]
fn compute_slot(key: u32) -> usize {
    (key.wrapping_mul(MULTIPLIER) >> (32 - SLOT_BITS)) as usize
}

/// Returns everything that standard SAN puts before the target, except a whole origin square.
fn list_prefixes(language: Language) -> Vec<String> {
    let files = File::ALL.map(|file| file.label().to_string());
    let ranks = Rank::ALL.map(|rank| rank.label().to_string());
    let mut prefixes = vec![String::new()];
    prefixes.extend(files.iter().map(|file| format!("{file}x")));
    for letter in
        Role::ALL.into_iter().filter_map(|role| language.letter(role)).filter(char::is_ascii)
    {
        for origin in files.iter().chain(&ranks).chain([&String::new()]) {
            prefixes.extend([format!("{letter}{origin}x"), format!("{letter}{origin}")]);
        }
    }
    prefixes
}

impl PrefixTable {
    /// Returns the table for `language`, which is built on first use.
    #[inline]
    pub fn for_language(language: Language) -> &'static Self {
        static TABLES: [OnceLock<Box<PrefixTable>>; Language::COUNT] =
            [const { OnceLock::new() }; _];
        TABLES[language as usize].get_or_init(|| Box::new(Self::new(language)))
    }

    fn new(language: Language) -> Self {
        let mut table = Self([(u32::MAX, MoveSyntax(0)); _]);
        for prefix in list_prefixes(language) {
            let key = prefix.bytes().fold(0, |key, byte| key >> 8 | u32::from(byte) << 24);
            let source = prefix + "a1";
            if let Some(syntax) = parse_all(|input| move_token(input, language), source.as_bytes())
            {
                table.0[compute_slot(key)] = (key, syntax);
            }
        }
        table
    }

    /// Returns the length and the syntax of the move that `bytes` starts with. `None` does not
    /// mean that there is no move; call the grammar.
    ///
    /// Letters have bit 6 set, and digits, whitespace and markers do not. So the first two
    /// consecutive bytes without it are the rank of the target and the byte that follows.
    #[inline(always)]
    pub fn parse_move(&self, bytes: &[u8; 8]) -> Option<(usize, MoveSyntax)> {
        if !matches!(bytes[0], b'A'..=b'z') {
            return None;
        }
        let word = u64::from_le_bytes(*bytes);
        let non_letter_pairs = !(word | word >> 8) & 0x4040_4040_4040_4040;
        // No move in the table has its rank after the sixth byte.
        let rank_index = (non_letter_pairs | 0x40 << 40).trailing_zeros() / 8;
        let top_aligned = word << (56 - 8 * rank_index);
        let key = (top_aligned >> 16) as u32;
        let square = ((top_aligned >> 48) as u32).wrapping_sub(u32::from_le_bytes(*b"a1\0\0"));
        let (cached_key, prefix) = self.0[compute_slot(key)];
        if (cached_key != key) | (square & !0x0707 != 0) {
            return parse_castling(bytes);
        }
        let syntax = MoveSyntax(prefix.0 | Square::from_bits(square | square >> 5).index() as u32);
        let length = rank_index as usize + 1;
        if bytes[length] == b' ' {
            return Some((length, syntax));
        }
        let check = match bytes[length] {
            next if is_delimiter(next) => return Some((length, syntax)),
            b'+' => Check::Check,
            b'#' => Check::Mate,
            _ => return None,
        };
        is_delimiter(bytes[length + 1]).then(|| (length + 1, syntax.with_check(Some(check))))
    }

    /// Calls [`parse_move`](Self::parse_move) on `input`, padded with spaces if it is short.
    #[inline]
    pub fn parse_padded(&self, input: &[u8]) -> Option<(usize, MoveSyntax)> {
        if let Some(bytes) = input.first_chunk() {
            return self.parse_move(bytes);
        }
        // Overlapping pairs of bytes avoid a branch on the length.
        let last = input.len().checked_sub(2)?;
        let pair = |index: usize| {
            u64::from(u16::from_le_bytes([input[index], input[index + 1]])) << (8 * index)
        };
        let padding = u64::from_le_bytes([b' '; 8]) << (8 * input.len());
        let word = pair(0) | pair(last.min(2)) | pair(last.min(4)) | pair(last) | padding;
        self.parse_move(&word.to_le_bytes())
    }
}

#[inline(always)]
fn parse_castling(bytes: &[u8; 8]) -> Option<(usize, MoveSyntax)> {
    let (length, side) = match bytes.strip_prefix(b"O-O")? {
        [b'-', b'O', ..] => (5, CastlingSide::Queenside),
        _ => (3, CastlingSide::Kingside),
    };
    is_delimiter(bytes[length]).then_some((length, MoveSyntax::new(San::castling(side))))
}

/// Fast path for a `source` that is one move in standard SAN and nothing else.
#[inline]
pub fn parse_exact_move(source: &[u8], language: Language) -> Option<MoveSyntax> {
    let (length, syntax) = PrefixTable::for_language(language).parse_padded(source)?;
    (length == source.len()).then_some(syntax)
}

#[inline(always)]
fn is_delimiter(byte: u8) -> bool {
    static IS_DELIMITER: [bool; 256] = {
        let (mut table, mut delimiters) = ([false; _], b" \n\r)!?,".as_slice());
        while let [delimiter, rest @ ..] = delimiters {
            (table[*delimiter as usize], delimiters) = (true, rest);
        }
        table
    };
    IS_DELIMITER[usize::from(byte)]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_english_prefix_is_cached() {
        for prefix in list_prefixes(Language::English) {
            for suffix in ["h7", "h7+"] {
                let source = format!("{prefix}{suffix}");
                assert!(
                    parse_exact_move(source.as_bytes(), Language::English).is_some(),
                    "{source}"
                );
            }
        }
    }

    #[test]
    fn table_matches_grammar() {
        let mut rng = fastrand::Rng::with_seed(8);
        for language in Language::all() {
            let (prefixes, mut hit_count) = (list_prefixes(language), 0);
            for _ in 0..5000 {
                let mut source = match rng.usize(..20) {
                    0 => b"O-O".to_vec(),
                    1 => b"O-O-O".to_vec(),
                    _ => {
                        let target = rng.choice(Square::ALL).unwrap();
                        format!("{}{target}", rng.choice(&prefixes).unwrap()).into_bytes()
                    }
                };
                source.resize(source.len() + rng.usize(..6), b' ');
                for _ in 0..rng.usize(..3) {
                    let byte = *rng.choice(b"+#-=/:,(!)QNbex1480 \0\xc3").unwrap();
                    source.insert(rng.usize(..=source.len()), byte);
                }
                if let Some((length, syntax)) =
                    PrefixTable::for_language(language).parse_padded(&source)
                {
                    assert_eq!(move_token(&source, language), Ok((&source[length..], syntax)));
                    hit_count += 1;
                }
            }
            assert!(hit_count > 1200);
        }
    }
}
