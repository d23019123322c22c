//! One spelling for each tag name in an export. Names match in any case, and DuckDB and Spark
//! reject keys that differ only in case.

use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::{PoisonError, RwLock};

use crate::pgn::WellKnownTag;

/// Names beyond these limits keep the spelling of each game, so that memory is bounded.
const MAX_NAME_COUNT: usize = 10_000;
const MAX_NAME_LENGTH: usize = 255;

/// Maps a name in lower case to its standard spelling, or else to its first one in the input.
pub struct TagNames(RwLock<HashMap<Vec<u8>, String>>);

impl TagNames {
    pub fn new() -> Self {
        let names = WellKnownTag::ALL.iter().map(|tag| tag.name());
        Self(RwLock::new(names.map(|name| (name.to_lowercase().into(), name.into())).collect()))
    }

    /// Replaces each of `names` by its one spelling. Returns `false` if some name is new.
    pub fn respell_names<'a: 'b, 'b>(
        &self,
        mut names: impl Iterator<Item = &'b mut Cow<'a, str>>,
    ) -> bool {
        let spellings = self.0.read().unwrap_or_else(PoisonError::into_inner);
        let mut key = Vec::with_capacity(MAX_NAME_LENGTH);
        names.all(|name| {
            key.clear();
            key.extend(name.bytes().map(|byte| byte.to_ascii_lowercase()));
            let spelling = spellings.get(&key);
            if let Some(spelling) = spelling.filter(|&spelling| spelling != name) {
                *name = spelling.clone().into();
            }
            spelling.is_some() || spellings.len() >= MAX_NAME_COUNT || name.len() > MAX_NAME_LENGTH
        })
    }

    /// Adds the new `names`. It must be called in input order for the output to be deterministic.
    pub fn insert_names<'a>(&self, names: impl Iterator<Item = &'a str>) {
        let mut spellings = self.0.write().unwrap_or_else(PoisonError::into_inner);
        for name in names.filter(|name| name.len() <= MAX_NAME_LENGTH) {
            if spellings.len() < MAX_NAME_COUNT {
                let entry = spellings.entry(name.to_ascii_lowercase().into());
                entry.or_insert_with(|| name.into());
            }
        }
    }
}
