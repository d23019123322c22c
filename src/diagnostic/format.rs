//! Formatting of source text, counts and lists in messages.

use std::borrow::Cow;
use std::fmt::{self, Display};

use crate::text::{LazyCharset, decode_chars};

/// Returns a visible replacement if `character` would control a terminal or reorder a line.
pub(super) fn escape_control_char(character: char) -> char {
    match character {
        '\t' => ' ',
        '\0'..='\x1f' => char::from_u32(0x2400 + u32::from(character)).unwrap_or('�'),
        '\x7f'..='\u{9f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => '�',
        _ => character,
    }
}

/// Returns one line of untrusted text with its control characters replaced by visible symbols.
///
/// ```
/// assert_eq!(stamma::diagnostic::printable("a\x1b[2J"), "a␛[2J");
/// ```
pub fn printable(text: &str) -> Cow<'_, str> {
    match text.chars().all(|character| escape_control_char(character) == character) {
        true => text.into(),
        false => text.chars().map(escape_control_char).collect(),
    }
}

/// A short, printable excerpt of the source. It displays in backticks.
///
/// ```
/// use stamma::robot::{Problem, max_distance};
///
/// let error = max_distance("EUN").unwrap_err();
/// let Some(Problem::Letter(quote)) = error.diagnostics()[0].problem() else { panic!() };
/// assert_eq!((quote.as_str(), quote.to_string().as_str()), ("U", "`U`"));
/// ```
#[derive(Clone)]
pub struct Quote {
    text: String,
    /// The bytes that `text` was decoded from, or nothing if they are ASCII.
    source: Box<[u8]>,
}

impl Quote {
    const MAX_CHARS: usize = 32;

    /// Quotes the start of `source`.
    pub(crate) fn new(source: &[u8]) -> Self {
        let source = &source[..source.len().min((Self::MAX_CHARS + 1) * char::MAX_LEN_UTF8)];
        let text = Self::abbreviate_text(&mut decode_chars(source));
        Self { text, source: if source.is_ascii() { [].into() } else { source.into() } }
    }

    fn abbreviate_text(characters: &mut dyn Iterator<Item = char>) -> String {
        let mut text: String = characters.take(Self::MAX_CHARS).map(escape_control_char).collect();
        if characters.next().is_some() {
            text.push('…');
        }
        text
    }

    /// Decodes the quote again, with the encoding of its game or record.
    pub(super) fn decode_with(&mut self, charset: &LazyCharset<'_>) {
        if !self.source.is_empty() {
            self.text = Self::abbreviate_text(&mut charset.decode(&self.source).chars());
        }
    }

    /// Returns the text, without the backticks.
    pub fn as_str(&self) -> &str {
        &self.text
    }

    /// Returns whether the text contains NUL bytes, as UTF-16 without a byte order mark does.
    pub fn has_nul_bytes(&self) -> bool {
        self.text.contains(escape_control_char('\0'))
    }

    /// Returns help if the text has NUL bytes.
    pub(crate) fn encoding_help(&self) -> Option<String> {
        let help = "NUL bytes suggest UTF-16 with no byte order mark, or a file that is not text; \
                    save it as UTF-8";
        self.has_nul_bytes().then(|| help.into())
    }
}

impl PartialEq for Quote {
    fn eq(&self, other: &Self) -> bool {
        self.text == other.text
    }
}

impl Eq for Quote {}

impl fmt::Debug for Quote {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Quote").field(&self.text).finish()
    }
}

impl Display for Quote {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "`{}`", self.text)
    }
}

/// Formats a count with its noun, as in "1 rank" and "2 ranks".
pub fn format_count(number: usize, noun: &str) -> String {
    let ending = if noun.ends_with('x') { "es" } else { "s" };
    format!("{number} {noun}{}", if number == 1 { "" } else { ending })
}

/// Formats a list as in "a, b and c", with `conjunction` before the last item.
pub fn format_list(items: impl IntoIterator<Item: Display>, conjunction: &str) -> String {
    let mut texts = Vec::new();
    for item in items {
        texts.push(format!("{item}"));
    }
    join_list(texts, conjunction)
}

fn join_list(mut items: Vec<String>, conjunction: &str) -> String {
    let last = items.pop().unwrap_or_default();
    if items.is_empty() { last } else { format!("{} {conjunction} {last}", items.join(", ")) }
}
