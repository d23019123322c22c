//! The players, date, round and result of a game, and whether those of two games contradict.

use std::borrow::Cow;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};

use crate::chess::Outcome;
use crate::pgn::game::Game;

/// The length of [`Identity::compute_keys`].
pub const KEY_COUNT: usize = 15;

/// The key of a field that matches any other.
pub const UNKNOWN_KEY: u16 = 0;

/// Two keys for one field.
type WideKey = [u16; 2];

/// The tags that tell apart games with the same moves, in lower case.
pub struct Identity {
    white: Name,
    black: Name,
    date: String,
    round: String,
    result: Option<&'static str>,
}

impl Identity {
    pub fn new(game: &Game) -> Self {
        let normalize = |value: Option<Cow<'_, str>>| value.unwrap_or_default().to_lowercase();
        let date = game.tag("Date").filter(|date| date.contains(|c: char| c.is_ascii_digit()));
        let tag_outcome = game.tag("Result").and_then(|value| value.parse::<Outcome>().ok());
        Self {
            white: Name(normalize(game.tag("White"))),
            black: Name(normalize(game.tag("Black"))),
            date: normalize(date.or_else(|| game.tag("UTCDate"))),
            round: normalize(game.tag("Round")),
            result: match game.result_token() {
                "*" => {
                    tag_outcome.filter(|&outcome| outcome != Outcome::Unknown).map(Outcome::as_str)
                }
                token => Some(token),
            },
        }
    }

    /// Returns whether both could describe the same game.
    pub fn is_compatible(&self, other: &Self) -> bool {
        self.white.is_compatible(&other.white)
            && self.black.is_compatible(&other.black)
            && are_components_compatible(&self.date, &other.date)
            && are_components_compatible(&self.round, &other.round)
            && self.result.zip(other.result).is_none_or(|(a, b)| a == b)
    }

    /// Returns hashes of the fields. In compatible identities, each pair of keys is equal or
    /// includes [`UNKNOWN_KEY`].
    pub fn compute_keys(&self) -> [u16; KEY_COUNT] {
        let ([white, white_initial], [black, black_initial]) =
            (self.white.compute_keys(), self.black.compute_keys());
        let [year, month, day] = compute_component_keys(&self.date);
        let [round, board] = compute_component_keys(&self.round);
        // A field that can have millions of values keeps both halves of its key.
        let wide_keys = [white, black, white_initial, black_initial, round];
        let narrow_keys = [year[0], month[0], day[0], board[0], compute_key(self.result)[0]];
        let mut keys = [UNKNOWN_KEY; KEY_COUNT];
        let (wide_part, narrow_part) = keys.split_at_mut(2 * wide_keys.len());
        wide_part.copy_from_slice(wide_keys.as_flattened());
        narrow_part.copy_from_slice(&narrow_keys);
        keys
    }

    /// Returns a number that is higher for an identity with fewer unknown or abbreviated parts.
    pub fn compute_specificity(&self) -> usize {
        let count_known = |field: &str| field.chars().filter(|c| c.is_alphanumeric()).count();
        count_known(&self.white.0)
            + count_known(&self.black.0)
            + count_known(&self.date)
            + count_known(&self.round)
            + usize::from(self.result.is_some())
    }
}

/// The name of a player.
struct Name(String);

impl Name {
    /// The length up to which a word is an abbreviation, even without a comma before it.
    const MAX_INITIAL_LENGTH: usize = 2;

    fn split_words(&self) -> impl DoubleEndedIterator<Item = &str> {
        let words = self.0.split(|c: char| c.is_whitespace() || matches!(c, ',' | '.'));
        words.filter(|word| !is_unknown(word))
    }

    /// Returns whether the last word may be the surname, as in `Mira Orlen`.
    fn may_end_in_surname(&self) -> bool {
        let mut words = self.split_words();
        !self.0.contains(',')
            && words.next_back().is_some_and(|word| is_alphabetic(word) && !Self::is_initial(word))
            && words.next().is_some()
    }

    fn is_initial(word: &str) -> bool {
        word.chars().count() <= Self::MAX_INITIAL_LENGTH
    }

    /// Returns the words with the surname first, in each order that the name may have.
    fn word_orders(&self) -> Vec<Vec<&str>> {
        let mut orders = vec![self.split_words().collect::<Vec<_>>()];
        if self.may_end_in_surname() {
            orders.push(orders[0].clone());
            orders[1].rotate_right(1);
        }
        orders
    }

    fn is_compatible(&self, other: &Self) -> bool {
        // Without a comma, a longer word may be a surname, which is never abbreviated.
        let has_commas = self.0.contains(',') && other.0.contains(',');
        let abbreviates = |short: &str, long: &str| {
            long.starts_with(short)
                && is_alphabetic(long)
                && (has_commas || Self::is_initial(short))
        };
        let match_words = |a: &[&str], b: &[&str]| {
            // A version number is not an abbreviation: `Engine 16` is not `Engine 16.1`.
            let (shorter, longer) = if a.len() < b.len() { (a, b) } else { (b, a) };
            let has_version = shorter.last().is_some_and(|word| word.ends_with(char::is_numeric));
            let extends_version = has_version
                && longer.get(shorter.len()).is_some_and(|word| word.starts_with(char::is_numeric));
            !extends_version
                && a.iter().zip(b).enumerate().all(|(index, (a, b))| {
                    a == b || index > 0 && (abbreviates(a, b) || abbreviates(b, a))
                })
        };
        let other_orders = other.word_orders();
        self.word_orders().iter().any(|a| other_orders.iter().any(|b| match_words(a, b)))
    }

    /// Returns the keys of the surname, and of the part of the next word that no abbreviation omits.
    fn compute_keys(&self) -> [WideKey; 2] {
        if self.may_end_in_surname() {
            return [compute_key(None); 2];
        }
        let mut words = self.split_words();
        let surname = words.next();
        let initial = words.next().map(|word| match is_alphabetic(word) {
            true => &word[..word.ceil_char_boundary(1)],
            false => word,
        });
        [surname, initial].map(compute_key)
    }
}

fn is_alphabetic(word: &str) -> bool {
    word.chars().all(|c| c.is_alphabetic() || c == '-')
}

fn is_unknown(word: &str) -> bool {
    word.chars().all(|c| matches!(c, '?' | '-'))
}

/// Splits a date or a round, such as `2020.01.??` or `3.1`, and removes leading zeros.
fn split_components(value: &str) -> impl Iterator<Item = &str> {
    value.split(['.', '-', '/']).map(|component| component.trim().trim_start_matches('0'))
}

/// Returns whether each pair of components can be equal, where `?` is any character.
fn are_components_compatible(a: &str, b: &str) -> bool {
    split_components(a).zip(split_components(b)).all(|(a, b)| {
        let mut pairs = a.bytes().rev().zip(b.bytes().rev());
        is_unknown(a)
            || is_unknown(b)
            || a.len() == b.len() && pairs.all(|(a, b)| a == b || a == b'?' || b == b'?')
    })
}

fn compute_component_keys<const N: usize>(value: &str) -> [WideKey; N] {
    let mut components = split_components(value);
    let is_known = |component: &&str| !component.is_empty() && !component.contains('?');
    std::array::from_fn(|_| compute_key(components.next().filter(is_known)))
}

fn compute_key(field: Option<&str>) -> WideKey {
    let split_hash =
        |hash: u64| [hash as u16, (hash >> 16) as u16].map(|half| half.max(UNKNOWN_KEY + 1));
    field.map(compute_hash).map_or([UNKNOWN_KEY; 2], split_hash)
}

/// Returns a hash that is the same in every run.
pub fn compute_hash(value: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(value)
}
