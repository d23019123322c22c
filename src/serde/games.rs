//! `Serialize` and `Deserialize` for the types of the `pgn` feature.

use serde::de::Error as _;
use serde::ser::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::diagnostic::Error;
use crate::epd::Record;
use crate::pgn::{self, Game, GameTree};
use crate::san::San;

impl_with_notation!(Record San);

/// Parses exactly one game. Unlike `FromStr`, it accepts a known variant, and warnings, which the
/// game then carries.
fn parse_game(source: &str) -> Result<Game, Error> {
    let mut games = pgn::Games::new(source.as_bytes(), crate::Options::new().variants(true));
    match (games.next(), games.next()) {
        (Some(game), None) if !game.has_errors() => Ok(game),
        _ => source.parse(),
    }
}

/// The PGN that `Display` writes. A game with errors fails, because it would not deserialize.
impl Serialize for Game {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let source = self.to_string();
        parse_game(&source).map_err(|error| {
            S::Error::custom(format_args!("cannot serialize a game with errors: {error}"))
        })?;
        serializer.serialize_str(&source)
    }
}

impl<'de> Deserialize<'de> for Game {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        parse_game(&String::deserialize(deserializer)?).map_err(D::Error::custom)
    }
}

/// The PGN that `Display` writes, as for a [`Game`].
impl Serialize for GameTree {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for GameTree {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::try_from(&Game::deserialize(deserializer)?).map_err(D::Error::custom)
    }
}
