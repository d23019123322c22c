//! The name of a player, and whether two names can denote one person.

use std::iter::Chain;
use std::slice;

use super::fingerprint::compute_hash;
use crate::pgn::is_unknown_value;

/// The length up to which a word is an abbreviation, even without a comma before it.
const MAX_INITIAL_LENGTH: usize = 2;

/// The names, without their punctuation, that stand for any player.
const ANONYMOUS_NAMES: [&str; 6] = ["nn", "anonymous", "anon", "unknown", "white", "black"];

/// The words of a `White` or `Black` tag, in lower case. There is at least one.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct PlayerName {
    words: Vec<String>,
    has_comma: bool,
    /// Whether the last word may be the surname, as in `Mira Orlen`.
    may_end_in_surname: bool,
}

impl PlayerName {
    /// Returns `None` if `value` has only placeholders.
    pub fn parse(value: &str) -> Option<Self> {
        let words: Vec<String> = value
            .split(|c: char| c.is_whitespace() || matches!(c, ',' | '.'))
            .filter(|word| !is_unknown_value(word))
            .map(str::to_lowercase)
            .collect();
        let (last, has_comma) = (words.last()?, value.contains(','));
        let may_end_in_surname =
            !has_comma && words.len() > 1 && is_alphabetic(last) && !is_initial(last);
        Some(Self { words, has_comma, may_end_in_surname })
    }

    /// Returns whether this name identifies nobody, as `NN` does.
    pub fn is_anonymous(&self) -> bool {
        ANONYMOUS_NAMES.contains(&self.words.concat().as_str())
    }

    /// Returns the words with the surname first, in each order that the name may have.
    fn word_orders(&self) -> impl Iterator<Item = Words<'_>> {
        (0..=usize::from(self.may_end_in_surname)).map(|rotation| {
            let (head, tail) = self.words.split_at(self.words.len() - rotation);
            tail.iter().chain(head)
        })
    }

    pub fn is_compatible(&self, other: &Self) -> bool {
        let has_commas = self.has_comma && other.has_comma;
        self.word_orders()
            .any(|a| other.word_orders().any(|b| match_words(a.clone(), b, has_commas)))
    }

    /// Returns the hash of each possible surname. Compatible names share one.
    pub fn compute_surname_keys(&self) -> impl Iterator<Item = u64> {
        self.word_orders().map(|mut words| compute_hash(words.next()))
    }

    /// Returns the hashes of each possible surname with the next word, whole and as an initial.
    pub fn compute_full_name_keys(&self) -> impl Iterator<Item = u64> {
        self.word_orders().flat_map(|mut words| {
            let (surname, given_name) = (words.next(), words.next());
            let initial = given_name.and_then(|word| word.chars().next());
            [compute_hash((surname, given_name)), compute_hash((initial, surname))]
        })
    }
}

type Words<'a> = Chain<slice::Iter<'a, String>, slice::Iter<'a, String>>;

/// Returns whether the surnames are equal, and each later pair of words is equal or abbreviated.
fn match_words(mut left: Words<'_>, mut right: Words<'_>, has_commas: bool) -> bool {
    // Without a comma, a longer word may be a surname, which is never abbreviated.
    let abbreviates = |short: &str, long: &str| {
        long.starts_with(short) && (has_commas || is_initial(short)) && is_alphabetic(long)
    };
    let mut previous_word = "";
    loop {
        let (a, b) = (left.next(), right.next());
        let Some((a, b)) = a.zip(b) else {
            // A version number is not an abbreviation: `Engine 16` is not `Engine 16.1`.
            return !(previous_word.ends_with(char::is_numeric)
                && a.or(b).is_some_and(|word| word.starts_with(char::is_numeric)));
        };
        if a != b && (previous_word.is_empty() || !abbreviates(a, b) && !abbreviates(b, a)) {
            return false;
        }
        previous_word = a;
    }
}

fn is_initial(word: &str) -> bool {
    word.chars().nth(MAX_INITIAL_LENGTH).is_none()
}

fn is_alphabetic(word: &str) -> bool {
    word.chars().all(|c| c.is_alphabetic() || c == '-')
}
