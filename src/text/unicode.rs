//! Decoding and classification of the characters that occur in notation.

use super::encoding::decode_windows_1252;

/// Returns the first character of `bytes` and its length in bytes.
///
/// A byte that is not UTF-8 is one Windows-1252 character, so `½–½` parses in either encoding.
#[inline]
pub fn decode_first(bytes: &[u8]) -> Option<(char, usize)> {
    let first = *bytes.first()?;
    if first.is_ascii() {
        return Some((first.into(), 1));
    }
    let valid = bytes[..bytes.len().min(4)].utf8_chunks().next()?.valid();
    Some(match valid.chars().next() {
        Some(character) => (character, character.len_utf8()),
        None => (decode_windows_1252(first), 1),
    })
}

/// Returns every character of `bytes`, as [`decode_first`] decodes them.
pub fn decode_chars(mut bytes: &[u8]) -> impl Iterator<Item = char> {
    std::iter::from_fn(move || {
        let (character, length) = decode_first(bytes)?;
        bytes = &bytes[length..];
        Some(character)
    })
}

/// Returns whether `character` is whitespace within a line. That includes what concatenating files
/// leaves behind: a byte order mark, and the end-of-file byte of DOS.
#[inline]
pub fn is_horizontal_whitespace(character: char) -> bool {
    match character {
        '\n' | '\r' => false,
        '\u{feff}' | '\u{200b}' | '\x1a' => true,
        _ => character.is_whitespace(),
    }
}

/// Returns whether `character` is horizontal whitespace or a line end.
#[inline]
pub fn is_whitespace(character: char) -> bool {
    matches!(character, ' ' | '\n' | '\r') || is_horizontal_whitespace(character)
}

/// Returns `bytes` without trailing horizontal whitespace.
pub fn trim_end_whitespace(mut bytes: &[u8]) -> &[u8] {
    while let Some((last, length)) = decode_last(bytes)
        && is_horizontal_whitespace(last)
    {
        bytes = &bytes[..bytes.len() - length];
    }
    bytes
}

/// Returns the last character of `bytes` and its length in bytes. The longest suffix wins, because
/// the last byte of `à` is a no-break space in Windows-1252.
fn decode_last(bytes: &[u8]) -> Option<(char, usize)> {
    (1..=bytes.len().min(char::MAX_LEN_UTF8)).rev().find_map(|length| {
        decode_first(&bytes[bytes.len() - length..]).filter(|last| last.1 == length)
    })
}

/// Returns whether `character` is a hyphen, a minus sign or a dash.
#[inline]
pub fn is_dash(character: char) -> bool {
    matches!(
        character,
        '-' | '\u{2010}'..='\u{2015}' | '\u{2212}' | '\u{fe58}' | '\u{fe63}' | '\u{ff0d}'
    )
}

/// Returns the ASCII character that `character` looks like, and the name of its script.
pub fn find_latin_homoglyph(character: char) -> Option<(char, &'static str)> {
    const HOMOGLYPHS: [(&str, &str, &str); 2] = [
        ("Cyrillic", "асеһхорԁкьАВСЕНКОРХ", "acehxopdkbABCEHKOPX"),
        ("Greek", "αχοκΑΒΕΗΚΝΟΡΧ", "axokABEHKNOPX"),
    ];
    if let '\u{ff01}'..='\u{ff5e}' = character {
        return Some((char::from_u32(u32::from(character) - 0xfee0)?, "full-width"));
    }
    HOMOGLYPHS.into_iter().find_map(|(script, foreign, latin)| {
        let (_, latin) = foreign.chars().zip(latin.chars()).find(|pair| pair.0 == character)?;
        Some((latin, script))
    })
}

#[test]
fn trimming_keeps_the_last_byte_of_a_character() {
    assert_eq!(trim_end_whitespace("voilà \u{a0}\u{2003}".as_bytes()), "voilà".as_bytes());
}
