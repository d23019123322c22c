//! `Serialize` and `Deserialize` for the value types and for games.
//!
//! A type that has a notation is a string in that notation. Deserializing validates it as parsing
//! does, so it cannot produce an illegal position or game.

use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::chess::{
    Bitboard, Board, CastlingSide, Color, File, Move, Movement, Outcome, Piece, Position, Rank,
    Role, Square,
};
use crate::language::Language;

/// Implements both traits through `Display` and `FromStr`.
macro_rules! impl_with_notation {
    ($($name:ident)*) => {$(
        impl Serialize for $name {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.collect_str(self)
            }
        }

        impl<'de> Deserialize<'de> for $name {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                String::deserialize(deserializer)?.parse().map_err(D::Error::custom)
            }
        }
    )*};
}

// After the macro, which the module uses.
#[cfg(feature = "pgn")]
mod games;

impl_with_notation!(Board Language Square);

/// Implements both traits for a type with few values, through a function that names each.
macro_rules! impl_with_names {
    ($($name:ident: $values:expr, $to_name:expr;)*) => {$(
        impl Serialize for $name {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.collect_str(&$to_name(*self))
            }
        }

        impl<'de> Deserialize<'de> for $name {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                let actual = String::deserialize(deserializer)?;
                let (values, names) = ($values, $values.map(|value| $to_name(value).to_string()));
                let index = find_name(&names, &actual).map_err(D::Error::custom)?;
                Ok(values[index])
            }
        }
    )*};
}

impl_with_names! {
    CastlingSide: CastlingSide::ALL, |side: CastlingSide| side;
    Color: Color::ALL, |color| ["white", "black"][color as usize];
    File: File::ALL, File::label;
    Outcome: OUTCOMES, Outcome::as_str;
    Piece: Piece::ALL, Piece::letter;
    Rank: Rank::ALL, Rank::label;
    Role: Role::ALL, Role::lowercase_name;
}

const OUTCOMES: [Outcome; 4] =
    [Outcome::Win(Color::White), Outcome::Win(Color::Black), Outcome::Draw, Outcome::Unknown];

fn find_name(names: &[String], actual: &str) -> Result<usize, String> {
    let index = names.iter().position(|name| name == actual);
    index.ok_or_else(|| format!("expected one of {names:?}, found {actual:?}"))
}

/// A list of squares. JavaScript would round the `u64`.
impl Serialize for Bitboard {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(*self)
    }
}

impl<'de> Deserialize<'de> for Bitboard {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Vec::<Square>::deserialize(deserializer)?.into_iter().collect())
    }
}

/// Follows the FEN of a Chess960 position if that FEN would be parsed as standard chess.
const CHESS960_SUFFIX: &str = " chess960";

/// The FEN, followed by ` chess960` if the position is Chess960 and its FEN does not show that.
impl Serialize for Position {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut source = self.to_string();
        if self.chess960 && !source.parse::<Self>().is_ok_and(|position| position.chess960) {
            source += CHESS960_SUFFIX;
        }
        serializer.serialize_str(&source)
    }
}

impl<'de> Deserialize<'de> for Position {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let source = String::deserialize(deserializer)?;
        let without_suffix = source.strip_suffix(CHESS960_SUFFIX);
        let mut position: Self =
            without_suffix.unwrap_or(&source).parse().map_err(D::Error::custom)?;
        position.chess960 |= without_suffix.is_some();
        Ok(position)
    }
}

/// The serialized form of a [`Move`]. SAN and UCI cannot be decoded without the position.
#[derive(PartialEq, Serialize, Deserialize)]
#[serde(rename = "Move")]
struct MoveFields {
    role: Role,
    from: Square,
    to: Square,
    promotion: Option<Role>,
    is_capture: bool,
    is_en_passant: bool,
    castling_rook: Option<Square>,
}

impl MoveFields {
    fn new(mv: Move) -> Self {
        Self {
            role: mv.role(),
            from: mv.from(),
            to: mv.to(),
            promotion: mv.promotion(),
            is_capture: mv.is_capture(),
            is_en_passant: mv.is_en_passant(),
            castling_rook: mv.castling_side().map(|_| mv.target()),
        }
    }

    /// Returns the move if the fields agree with each other and with how the piece moves.
    fn to_move(&self) -> Option<Move> {
        let Self { role, from, to, is_capture, .. } = *self;
        let mv = if let Some(rook) = self.castling_rook {
            let is_possible =
                rook != from && rook.rank() == from.rank() && Bitboard::BACK_RANKS.contains(from);
            is_possible.then_some(Move::castling(from, rook))?
        } else if from == to {
            Move::null(from)
        } else {
            let movement = Movement::new(role, !is_capture);
            Color::ALL.iter().find(|&&color| movement.table(color).sources(to).contains(from))?;
            if self.is_en_passant {
                Move::en_passant(from, to)
            } else {
                Move::new(role, from, to, is_capture).try_with_promotion(self.promotion).ok()?
            }
        };
        (Self::new(mv) == *self).then_some(mv)
    }
}

/// A struct with the fields `role`, `from`, `to`, `promotion`, `is_capture`, `is_en_passant` and
/// `castling_rook`. In the null move, `from` and `to` are both the king's square.
impl Serialize for Move {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        MoveFields::new(*self).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Move {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let fields = MoveFields::deserialize(deserializer)?;
        let MoveFields { role, from, to, .. } = fields;
        fields.to_move().ok_or_else(|| {
            let role = role.lowercase_name();
            D::Error::custom(format_args!("no {role} move from {from} to {to} has these fields"))
        })
    }
}
