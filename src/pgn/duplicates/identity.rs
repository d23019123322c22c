//! The tags that tell apart games with the same moves, and whether two games are the same one.

use std::collections::BTreeMap;

use super::fingerprint::compute_hash;
use super::player_name::PlayerName;
use crate::chess::Outcome;
use crate::pgn::game::Game;
use crate::pgn::{Date, GameResult, WellKnownTag, is_unknown_value};

/// The number of plies from which a main line counts as a copy of a longer one that starts with it.
pub const MIN_PREFIX_PLIES: usize = 20;

/// The number of equal plies that outweighs a different `Event` or `Site`.
const MIN_CONCLUSIVE_PLIES: usize = 40;

/// The number of spellings of one field that an identity retains.
const MAX_SPELLINGS: usize = 16;

/// The number of bytes of a name or a round in which abbreviations are recognized.
const MAX_FIELD_LENGTH: usize = 256;

/// The number of tags of one game that yield an index key.
const MAX_TAG_KEYS: usize = 32;

/// The endings, in lower case, of the name of a custom tag that is a URL, id or time.
const IDENTIFIER_SUFFIXES: [&str; 8] =
    ["id", "url", "link", "time", "timestamp", "gameno", "gamenr", "gamenumber"];

/// What the tags of a game, and of the copies that were merged into it, say about it.
///
/// Each `Vec` holds the spellings of one field, and is empty if the field is unknown.
#[derive(Clone, Default, Hash)]
pub struct Identity {
    /// White and Black.
    players: [Vec<PlayerName>; 2],
    /// Whether each of `players` identifies someone.
    is_named: [bool; 2],
    /// The days that no date of these games excludes.
    date: Option<Date>,
    /// The date that the merged game shows, which is the only one that counts as evidence.
    stated_date: Option<Date>,
    /// A `Date` tag that is no [`Date`], such as `Spring 1990`.
    date_text: Option<String>,
    rounds: Vec<String>,
    result: Option<GameResult>,
    /// `Event` and `Site`.
    locations: [Vec<String>; 2],
    /// The URLs of the game, in whichever tag.
    urls: Vec<String>,
    /// The values that no copy may contradict, by their tag's name in lower case.
    exact_tags: BTreeMap<String, String>,
}

impl Identity {
    pub fn new(game: &Game) -> Self {
        let find_value = |name| {
            let value = game.tag(name).filter(|value| !is_unknown_value(&**value))?;
            Some(value.split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase())
        };
        let players = ["White", "Black"]
            .map(|name| find_value(name).and_then(|value| PlayerName::parse(&bound_length(value))));
        let date = game.date();
        let mut identity = Self {
            is_named: players
                .each_ref()
                .map(|name| name.as_ref().is_some_and(|name| !name.is_anonymous())),
            players: players.map(Vec::from_iter),
            date,
            stated_date: date,
            date_text: find_value("Date").filter(|text| {
                Date::parse(text).is_none() && text.contains(|c| matches!(c, '1'..='9'))
            }),
            rounds: Vec::from_iter(find_value("Round").map(bound_length)),
            result: find_known_result(game.result()),
            locations: ["Event", "Site"].map(|name| Vec::from_iter(find_value(name))),
            ..Self::default()
        };
        for (name, value) in game.tags().filter(|(_, value)| !is_unknown_value(&**value)) {
            identity.insert_exact_tag(name.to_ascii_lowercase(), value.trim());
        }
        identity
    }

    /// Records a URL, id or time, or any other tag of a game without names.
    fn insert_exact_tag(&mut self, name: String, mut value: &str) {
        let well_known_tag = WellKnownTag::find(&name);
        let is_identifier = match well_known_tag {
            Some(tag) => tag.identifies_game(value),
            None => IDENTIFIER_SUFFIXES.iter().any(|suffix| name.ends_with(suffix)),
        };
        if is_identifier && (value.contains("://") || name == "site") {
            value = value.split_once("://").map_or(value, |(_, rest)| rest);
            value = value.trim_start_matches("www.").trim_end_matches('/');
            if well_known_tag.is_some() {
                add_spellings(&mut self.urls, &[value.into()]);
            }
        }
        let is_exact = match name.as_str() {
            // These have fields of their own, in which a part may be unknown.
            "date" | "result" => false,
            "round" => self.is_anonymous() && !value.contains('?'),
            "utcdate" => !value.contains('?'),
            _ => is_identifier || self.is_anonymous(),
        };
        if is_exact {
            self.exact_tags.insert(name, value.into());
        }
    }

    fn is_anonymous(&self) -> bool {
        self.is_named == [false; 2]
    }

    /// Returns which players are named, and whether the full date is known.
    pub fn summarize_evidence(&self) -> ([bool; 2], bool) {
        (self.is_named, self.stated_date.is_some_and(Date::is_complete))
    }

    /// Returns whether `copy` describes the same game. `equal_ply_count` is the length of both main
    /// lines, or `None` if that of `copy` is shorter.
    pub fn matches_copy(&self, copy: &Self, equal_ply_count: Option<usize>) -> bool {
        let has_evidence = match self.is_anonymous() && copy.is_anonymous() {
            true => equal_ply_count.is_some(),
            false => (0..2).any(|side| self.is_named[side] && copy.is_named[side]),
        };
        let has_same_location = || {
            (0..2)
                .all(|index| match_all(&self.locations[index], &copy.locations[index], String::eq))
        };
        let has_same_day =
            self.stated_date == copy.date && copy.date.is_some_and(Date::is_complete);
        has_evidence
            && !self.contradicts(copy)
            && (equal_ply_count.is_some_and(|count| has_same_day || count >= MIN_CONCLUSIVE_PLIES)
                || has_same_location())
    }

    fn contradicts(&self, other: &Self) -> bool {
        let has_date = |identity: &Self| identity.date.is_some() || identity.date_text.is_some();
        let (fewer_tags, more_tags) = match self.exact_tags.len() < other.exact_tags.len() {
            true => (&self.exact_tags, &other.exact_tags),
            false => (&other.exact_tags, &self.exact_tags),
        };
        self.result.zip(other.result).is_some_and(|(a, b)| a != b)
            || self.date.zip(other.date).is_some_and(|(a, b)| !a.overlaps(b))
            || has_date(self) && has_date(other) && self.date_text != other.date_text
            || !self.urls.is_empty()
                && !other.urls.is_empty()
                && !other.urls.iter().any(|url| self.urls.contains(url))
            || (0..2).any(|side| {
                !match_all(&self.players[side], &other.players[side], PlayerName::is_compatible)
            })
            || !match_all(&self.rounds, &other.rounds, |a, b| are_rounds_compatible(a, b))
            || fewer_tags.iter().any(|(name, a)| more_tags.get(name).is_some_and(|b| a != b))
    }

    /// Adds what `copy` says, so that two games that contradict each other are never both dropped
    /// for a third that says less.
    pub fn merge(&mut self, copy: &Self) {
        for index in 0..2 {
            add_spellings(&mut self.players[index], &copy.players[index]);
            add_spellings(&mut self.locations[index], &copy.locations[index]);
            self.is_named[index] |= copy.is_named[index];
        }
        add_spellings(&mut self.rounds, &copy.rounds);
        add_spellings(&mut self.urls, &copy.urls);
        self.date = self.date.into_iter().chain(copy.date).reduce(|a, b| Date {
            first: std::array::from_fn(|part| a.first[part].max(b.first[part])),
            last: std::array::from_fn(|part| a.last[part].min(b.last[part])),
        });
        self.date_text = self.date_text.take().or_else(|| copy.date_text.clone());
        self.stated_date = self.stated_date.or(copy.date);
        self.result = self.result.or(copy.result);
        self.exact_tags.extend(copy.exact_tags.clone());
    }

    /// Returns index keys, of which every copy has at least one.
    pub fn compute_required_keys(&self) -> Vec<u64> {
        if self.is_anonymous() {
            return vec![0];
        }
        let tag_key = |side| move |key| compute_hash((side, key));
        self.names()
            .flat_map(|(side, name)| name.compute_surname_keys().map(tag_key(side)))
            .collect()
    }

    /// Returns index keys that a copy is likely to share.
    pub fn compute_optional_keys(&self) -> Vec<u64> {
        let mut keys = vec![compute_hash(self)];
        for (side, name) in self.names() {
            keys.extend(name.compute_full_name_keys().map(|key| compute_hash((side, key))));
        }
        for round in &self.rounds {
            let components = Vec::from_iter(split_round(round));
            keys.extend([&components[..], &components[..1]].map(compute_hash));
        }
        keys.extend(self.date.map(compute_hash));
        keys.extend(self.date.and_then(Date::year).map(compute_hash));
        keys.extend(self.locations.iter().flatten().chain(&self.urls).map(compute_hash));
        keys.extend(self.exact_tags.iter().take(MAX_TAG_KEYS).map(compute_hash));
        keys
    }

    /// Returns each name that identifies someone, with the index of its side.
    fn names(&self) -> impl Iterator<Item = (usize, &PlayerName)> {
        let sides = (0..2).filter(|&side| self.is_named[side]);
        sides.flat_map(|side| self.players[side].iter().map(move |name| (side, name)))
    }
}

/// Returns a number that is higher for a game whose players, date, round and result have fewer
/// unknown or abbreviated parts.
pub fn compute_specificity(game: &Game) -> usize {
    let date = game.tag("Date").filter(|date| !is_unknown_value(&**date));
    let values = [
        game.tag("White"),
        game.tag("Black"),
        date.or_else(|| game.tag("UTCDate")),
        game.tag("Round"),
    ];
    let characters = values.iter().flatten().flat_map(|value| value.chars());
    characters.filter(|c| c.is_alphanumeric()).count()
        + usize::from(find_known_result(game.result()).is_some())
}

/// Returns `result` with a forfeit as the win that it scores, or `None` for `*`.
pub fn find_known_result(result: GameResult) -> Option<GameResult> {
    match result {
        GameResult::Standard(Outcome::Unknown) => None,
        GameResult::DoubleForfeit => Some(result),
        _ => Some(GameResult::Standard(result.outcome())),
    }
}

/// Replaces the end of an overlong `value` with its hash, which bounds the time of a comparison.
fn bound_length(mut value: String) -> String {
    if value.len() > MAX_FIELD_LENGTH {
        let suffix = value.split_off(value.floor_char_boundary(MAX_FIELD_LENGTH));
        value += &compute_hash(suffix).to_string();
    }
    value
}

fn add_spellings<T: Clone + PartialEq>(spellings: &mut Vec<T>, additions: &[T]) {
    for addition in additions {
        if spellings.len() < MAX_SPELLINGS && !spellings.contains(addition) {
            spellings.push(addition.clone());
        }
    }
}

fn match_all<T>(left: &[T], right: &[T], is_match: impl Fn(&T, &T) -> bool) -> bool {
    left.iter().all(|a| right.iter().all(|b| is_match(a, b)))
}

/// Splits a round, such as `3.1`, and removes leading zeros.
fn split_round(value: &str) -> impl Iterator<Item = &str> {
    value.split(['.', '-', '/']).map(str::trim).map(|component| {
        match component.trim_start_matches('0') {
            "" if !component.is_empty() => "0",
            digits => digits,
        }
    })
}

/// Returns whether each pair of components can be equal, where `?` is any character.
fn are_rounds_compatible(a: &str, b: &str) -> bool {
    split_round(a).zip(split_round(b)).all(|(a, b)| {
        let mut pairs = a.bytes().zip(b.bytes());
        is_unknown_value(a)
            || is_unknown_value(b)
            || a.len() == b.len() && pairs.all(|(a, b)| a == b || a == b'?' || b == b'?')
    })
}
