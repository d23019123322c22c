//! The names of opening positions.

mod read;

use std::borrow::Cow;
use std::collections::HashMap;

pub use self::read::OpeningsError;
use super::game::Game;
use super::game::storage::{RelativeSpan, Tag};
use super::is_unknown_value;
use super::position_key::PositionKey;
use super::write::MAX_CUSTOM_TAGS;
use crate::chess::Position;
use crate::text::Span;

/// The name of an opening, and its code in the Encyclopaedia of Chess Openings.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Opening {
    eco: Box<str>,
    name: Box<str>,
}

impl Opening {
    /// Returns the code, such as `B20`. It is empty if the file gives none.
    pub fn eco(&self) -> &str {
        &self.eco
    }

    /// Returns the name, such as `Sicilian Defense: Wing Gambit`. It is empty if the file gives none.
    pub fn name(&self) -> &str {
        &self.name
    }
}

/// A table of named positions, read from the TSV files of Lichess's `chess-openings` or from a PGN
/// file such as pgn-extract's `eco.pgn`. If several lines reach one position, the first names it.
///
/// ```
/// use stamma::pgn::{Game, Openings};
///
/// let openings: Openings = "eco\tname\tpgn\nB20\tSicilian Defense\t1. e4 c5\n".parse()?;
/// let game: Game = "1. e4 c5 2. Nf3 *".parse()?;
/// assert_eq!(openings.find_for_game(&game).unwrap().eco(), "B20");
/// assert_eq!(openings.find(&game.end().unwrap()), None);
/// # Ok::<(), stamma::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Openings {
    by_position: HashMap<PositionKey, Opening>,
}

impl Openings {
    /// Returns the opening that has `position`, in any move order.
    pub fn find(&self, position: &Position) -> Option<&Opening> {
        self.by_position.get(&PositionKey(*position))
    }

    /// Returns the opening of the last position of the main line of `game` that has a name.
    pub fn find_for_game(&self, game: &Game) -> Option<&Opening> {
        let positions = std::iter::once(game.start()?).chain(game.positions());
        positions.filter_map(|position| self.find(&position)).last()
    }

    /// Returns a copy of `game` with the `ECO` and `Opening` tags that it lacks, or `None` if there
    /// is none to add. The copy is only for the writer: the new tags follow the game in its source.
    /// `context` is the text around the game.
    pub(crate) fn add_missing_tags(&self, game: &Game, context: &[u8]) -> Option<Game> {
        let is_missing = ["ECO", "Opening"]
            .map(|name| game.tag(name).is_none_or(|value| is_unknown_value(&*value)));
        if is_missing == [false; 2] || game.tags.len() + 2 > MAX_CUSTOM_TAGS {
            return None;
        }
        let opening = self.find_for_game(game)?;
        let mut tagged = game.clone();
        let tags = [("ECO", opening.eco()), ("Opening", opening.name())];
        for ((name, value), is_missing) in tags.into_iter().zip(is_missing) {
            if is_missing && !value.is_empty() {
                tagged.tags.retain(|tag| {
                    !tag.name.slice(&tagged.source).eq_ignore_ascii_case(name.as_bytes())
                });
                let [name, value] =
                    [name.as_bytes(), &encode_value(value, game, context)].map(|bytes| {
                        let start = tagged.source.len();
                        tagged.source.extend_from_slice(bytes);
                        RelativeSpan::new(Span::new(start, tagged.source.len()), 0)
                    });
                tagged.tags.push(Tag { name, value, is_escaped: false });
            }
        }
        Some(tagged)
    }

    fn insert(&mut self, position: Position, eco: &str, name: &str) {
        let opening = || Opening { eco: eco.into(), name: name.into() };
        self.by_position.entry(PositionKey(position)).or_insert_with(opening);
    }
}

/// Returns `value` in the encoding of `game`, or in UTF-8 if that lacks one of its characters. A game
/// that is all ASCII counts as Windows-1252 if its `context` is not UTF-8.
fn encode_value<'a>(value: &'a str, game: &Game, context: &[u8]) -> Cow<'a, [u8]> {
    let is_legacy =
        !value.is_ascii() && game.source().is_ascii() && str::from_utf8(context).is_err();
    let encoding = if is_legacy { encoding_rs::WINDOWS_1252 } else { game.encoding() };
    match encoding.encode(value) {
        (bytes, _, false) => bytes,
        _ => value.as_bytes().into(),
    }
}
