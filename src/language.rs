//! The piece letters of different languages.

use std::fmt;
use std::str::FromStr;

use crate::chess::Role;

/// The language whose piece letters a text uses.
///
/// It parses from its English name or its two-letter code.
///
/// ```
/// use stamma::{Language, Role};
///
/// assert_eq!("de".parse(), Ok(Language::German));
/// assert_eq!(Language::German.letter(Role::Knight), Some('S'));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each variant is the English name of its language")]
pub enum Language {
    #[default]
    English,
    German,
    French,
    Spanish,
    Italian,
    Dutch,
    Portuguese,
    Swedish,
    Polish,
    Czech,
    Hungarian,
    Russian,
}

/// Each language with its code, and its letters for knight, bishop, rook, queen and king.
const PIECE_LETTERS: [(Language, &str, [&str; 5]); 12] = [
    (Language::English, "en", ["N", "B", "R", "Q", "K"]),
    (Language::German, "de", ["S", "L", "T", "D", "K"]),
    (Language::French, "fr", ["C", "F", "T", "D", "R"]),
    (Language::Spanish, "es", ["C", "A", "T", "D", "R"]),
    (Language::Italian, "it", ["C", "A", "T", "D", "R"]),
    (Language::Dutch, "nl", ["P", "L", "T", "D", "K"]),
    (Language::Portuguese, "pt", ["C", "B", "T", "D", "R"]),
    (Language::Swedish, "sv", ["S", "L", "T", "D", "K"]),
    (Language::Polish, "pl", ["S", "G", "W", "H", "K"]),
    (Language::Czech, "cs", ["J", "S", "V", "D", "K"]),
    (Language::Hungarian, "hu", ["H", "F", "B", "V", "K"]),
    (Language::Russian, "ru", ["К", "С", "Л", "Ф", "Кр"]),
];

impl Language {
    pub(crate) const COUNT: usize = PIECE_LETTERS.len();

    /// Returns every language, English first.
    pub fn all() -> impl Iterator<Item = Self> {
        PIECE_LETTERS.iter().map(|entry| entry.0)
    }

    /// Returns the ISO 639-1 code.
    pub const fn code(self) -> &'static str {
        PIECE_LETTERS[self as usize].1
    }

    /// Returns the upper-case letter for `role`, or `None` for a pawn. The Russian king, `Кр`, has
    /// two letters, so it is returned as the figurine `♔`, which every language accepts.
    pub fn letter(self, role: Role) -> Option<char> {
        let mut letters = self.symbol(role).chars();
        letters.next().map(|first| if letters.next().is_none() { first } else { '♔' })
    }

    /// Returns the letters for `role`, which are empty for a pawn.
    pub(crate) fn symbol(self, role: Role) -> &'static str {
        (role as usize).checked_sub(1).map_or("", |index| PIECE_LETTERS[self as usize].2[index])
    }

    /// Returns the role whose letters `input` starts with, and their length in bytes. An ASCII
    /// letter matches in either case.
    pub(crate) fn match_role(self, input: &[u8]) -> Option<(Role, usize)> {
        let match_symbol = |symbol: &str| {
            input
                .get(..symbol.len())?
                .eq_ignore_ascii_case(symbol.as_bytes())
                .then_some(symbol.len())
        };
        // The Russian king is often typed with Latin homoglyphs.
        if self == Self::Russian
            && let Some(length) = ["Kp", "Kр", "Кp"].into_iter().find_map(match_symbol)
        {
            return Some((Role::King, length));
        }
        // The king is tried first, because the Russian knight is a prefix of it.
        Role::ALL[1..].iter().rev().find_map(|&role| Some((role, match_symbol(self.symbol(role))?)))
    }
}

impl fmt::Display for Language {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self, f)
    }
}

/// The error for a name that is not that of a [`Language`].
///
/// ```
/// assert!("Klingon".parse::<stamma::Language>().is_err());
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct UnknownLanguage;

impl fmt::Display for UnknownLanguage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the known languages are {}", PIECE_LETTERS.map(|entry| entry.1).join(", "))
    }
}

impl std::error::Error for UnknownLanguage {}

impl FromStr for Language {
    type Err = UnknownLanguage;

    fn from_str(name: &str) -> Result<Self, UnknownLanguage> {
        let is_named = |language: &Self| {
            [language.code(), &language.to_string()]
                .iter()
                .any(|known| known.eq_ignore_ascii_case(name))
        };
        Self::all().find(is_named).ok_or(UnknownLanguage)
    }
}
