//! The problems of a diagram or a FEN.

use std::fmt;

use super::variant::find_variant_by_size;
use crate::chess::{Color, Piece, Rank, Role, Square};
use crate::diagnostic::{Code, DiagnosticKind, Quote, format_count, format_list};

/// A problem in a diagram or a FEN.
///
/// ```
/// use stamma::{Color, Position, fen::Problem};
///
/// let error = "8/8/8/8/8/8/8/4K3".parse::<Position>().unwrap_err();
/// assert_eq!(error.diagnostics()[0].problem(), Some(&Problem::MissingKing(Color::Black)));
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the messages in `Display` describe the fields")]
pub enum Problem {
    Character { text: Quote, in_fen: bool },
    RankLength { rank: Option<Rank>, squares: usize },
    RankCount(usize),
    Backslash,
    TrailingSlash,
    Crazyhouse,
    ThreeCheck(Quote),
    Variant(&'static str),
    BoardSize { file_count: usize, rank_count: usize },
    ColorMarker(Quote),
    RankLabel { written: Rank, expected: Rank },
    FileLabels,
    UnclosedArray,
    ArrayItem(Quote),
    AfterPlacement(Quote),
    SecondBoard,
    Side(Quote),
    Castling(Quote),
    EnPassant(Quote),
    HalfmoveClock(Quote),
    MoveNumber(Quote),
    AfterFen(Quote),
    MissingKing(Color),
    NoKings,
    ExtraKing { color: Color, squares: Vec<Square> },
    BackRankPawn { color: Color, square: Square },
    WaitingInCheck { color: Color, king: Square, by: Vec<(Square, Piece)> },
    StaleCastling { letter: char, rook: Square, stray_king: Option<Square> },
    StaleEnPassant { square: Square, mover: Color },
    Spelling(String),
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Character { text, in_fen } => write!(
                f,
                "{text} is not a piece or {}",
                if *in_fen { "a count of empty squares" } else { "an empty square" }
            ),
            Self::RankLength { rank, squares } => write!(
                f,
                "{} has {}; a rank has 8",
                rank.map_or("this rank".into(), |rank| format!("rank {rank}")),
                format_count(*squares, "square")
            ),
            Self::RankCount(count) => {
                write!(f, "this board has {}; a board has 8", format_count(*count, "rank"))
            }
            Self::Backslash => write!(f, "the ranks are separated by a backslash, not by `/`"),
            Self::TrailingSlash => write!(f, "the placement ends with `/`"),
            Self::Crazyhouse => {
                write!(f, "this is a crazyhouse FEN, and crazyhouse is not supported")
            }
            Self::ThreeCheck(text) => {
                write!(f, "{text} counts the checks of three-check, which is not supported")
            }
            Self::Variant(name) => {
                write!(f, "this looks like a position of {name}, which is not supported")
            }
            Self::BoardSize { file_count, rank_count } => write!(
                f,
                "this board has {file_count} files and {rank_count} ranks{}; a board has 8 of each",
                find_variant_by_size(*file_count, *rank_count)
                    .map_or_default(|name| format!(", as in {name}"))
            ),
            Self::ColorMarker(text) => {
                write!(f, "{text} may mark a black piece or highlight a white one")
            }
            Self::RankLabel { written, expected } => {
                write!(f, "this row is labelled {written}, but it is rank {expected}")
            }
            Self::FileLabels => write!(f, "the files are labelled from h to a"),
            Self::UnclosedArray => write!(f, "this array of rows is never closed"),
            Self::ArrayItem(text) => {
                write!(f, "expected a quoted row or the end of the array, found {text}")
            }
            Self::AfterPlacement(text) => write!(f, "{text} follows the placement"),
            Self::SecondBoard => write!(f, "expected one board, found several"),
            Self::Side(text) => write!(f, "{text} is not a side to move"),
            Self::Castling(text) => write!(f, "{text} is not a list of castling rights"),
            Self::EnPassant(text) => write!(f, "{text} is not an en-passant square"),
            Self::HalfmoveClock(text) => {
                write!(f, "the halfmove clock {text} is not a whole number")
            }
            Self::MoveNumber(text) => write!(f, "the move number {text} is not a whole number"),
            Self::AfterFen(text) => write!(f, "{text} follows the last field of the FEN"),
            Self::MissingKing(color) => write!(f, "{color} has no king"),
            Self::NoKings => write!(f, "neither side has a king"),
            Self::ExtraKing { color, squares } => {
                write!(f, "{color} has {} kings, on {}", squares.len(), format_list(squares, "and"))
            }
            Self::BackRankPawn { color, square } => write!(
                f,
                "a {} stands on {square}, where no pawn can be",
                Piece::new(*color, Role::Pawn)
            ),
            Self::WaitingInCheck { color, king, by } => write!(
                f,
                "{} is to move, but the {} on {king} is in check from {}",
                !*color,
                Piece::new(*color, Role::King),
                format_list(
                    by.iter().map(|(square, piece)| format!(
                        "the {} on {square}",
                        piece.role.lowercase_name()
                    )),
                    "and"
                )
            ),
            Self::StaleCastling { letter, rook, stray_king } => write!(
                f,
                "the castling right `{letter}` cannot hold: {}",
                stray_king
                    .map_or(format!("there is no rook that can castle on {rook}"), |king| format!(
                        "the king is on {king}"
                    ))
            ),
            Self::StaleEnPassant { square, mover } => write!(
                f,
                "no {} can just have passed the en-passant square {square}",
                Piece::new(*mover, Role::Pawn)
            ),
            Self::Spelling(text) => write!(f, "the standard form of this FEN is `{text}`"),
        }
    }
}

impl std::error::Error for Problem {}

impl Problem {
    /// Returns the probable correction of an invalid field.
    pub(super) fn suggest_replacement(&self) -> Option<String> {
        let replacement: String = match self {
            Self::Side(text) => match text.as_str().to_lowercase().as_str() {
                "w" | "white" => "w".into(),
                "b" | "black" => "b".into(),
                _ => return None,
            },
            Self::Castling(text) => {
                "KQkq".chars().filter(|&right| text.as_str().contains(right)).collect()
            }
            Self::EnPassant(text) => match *text.as_str().to_lowercase().as_bytes() {
                [file @ b'a'..=b'h', b'3' | b'4'] => format!("{}3", char::from(file)),
                [file @ b'a'..=b'h', b'5' | b'6'] => format!("{}6", char::from(file)),
                [b'-', b'0'..=b'9', ..] => format!("- {}", &text.as_str()[1..]),
                _ => "-".into(),
            },
            Self::HalfmoveClock(text) | Self::MoveNumber(text) => {
                let digits = text.as_str().replace(['O', 'o'], "0").replace(['l', 'I'], "1");
                digits
                    .trim_matches(|character: char| character.is_ascii_punctuation())
                    .parse::<u64>()
                    .ok()?
                    .to_string()
            }
            _ => return None,
        };
        Some(replacement).filter(|replacement| !replacement.is_empty())
    }
}

impl DiagnosticKind for Problem {
    fn code(&self) -> Code {
        match self {
            Self::Character { .. } | Self::Backslash | Self::ColorMarker(_) => Code::FenCharacter,
            Self::RankLength { .. } => Code::FenRankLength,
            Self::RankCount(_) | Self::TrailingSlash => Code::FenRankCount,
            Self::Crazyhouse | Self::ThreeCheck(_) | Self::Variant(_) | Self::BoardSize { .. } => {
                Code::FenVariant
            }
            Self::RankLabel { .. } | Self::FileLabels => Code::FenLabel,
            Self::UnclosedArray | Self::ArrayItem(_) => Code::FenArray,
            Self::AfterPlacement(_) | Self::SecondBoard | Self::AfterFen(_) => Code::FenExtraText,
            Self::Side(_) => Code::FenSide,
            Self::Castling(_) => Code::FenCastling,
            Self::EnPassant(_) => Code::FenEnPassant,
            Self::HalfmoveClock(_) | Self::MoveNumber(_) => Code::FenClock,
            Self::MissingKing(_) | Self::NoKings => Code::FenMissingKing,
            Self::ExtraKing { .. } => Code::FenExtraKing,
            Self::BackRankPawn { .. } => Code::FenBackRankPawn,
            Self::WaitingInCheck { .. } => Code::FenWaitingInCheck,
            Self::StaleCastling { .. } => Code::FenStaleCastling,
            Self::StaleEnPassant { .. } => Code::FenStaleEnPassant,
            Self::Spelling(_) => Code::FenSpelling,
        }
    }

    fn quote_mut(&mut self) -> Option<&mut Quote> {
        match self {
            Self::Character { text, .. }
            | Self::ArrayItem(text)
            | Self::AfterPlacement(text)
            | Self::Side(text)
            | Self::Castling(text)
            | Self::EnPassant(text)
            | Self::HalfmoveClock(text)
            | Self::MoveNumber(text)
            | Self::AfterFen(text) => Some(text),
            _ => None,
        }
    }

    fn help(&self) -> Option<String> {
        let help = match self {
            Self::Character { text, .. } if text.encoding_help().is_some() => {
                return text.encoding_help();
            }
            Self::Character { in_fen: true, .. } => {
                "write `PNBRQK` for White, `pnbrqk` for Black, and 1 to 8 for empty squares"
            }
            Self::Character { .. } | Self::ColorMarker(_) => {
                "write `PNBRQK` for White, `pnbrqk` for Black, and `.` for an empty square"
            }
            Self::RankLength { .. } => {
                "the pieces and the empty squares of a rank must add up to 8"
            }
            Self::RankCount(_) => {
                "write every rank from 8 down to 1, the empty ones too; a FEN joins them with `/`"
            }
            Self::Backslash => "replace each `\\` with `/`",
            Self::TrailingSlash => {
                "remove it; if it starts the pocket of a crazyhouse FEN, that variant is not supported"
            }
            Self::Crazyhouse | Self::ThreeCheck(_) | Self::Variant(_) | Self::BoardSize { .. } => {
                "standard chess and Chess960 are supported"
            }
            Self::RankLabel { .. } | Self::FileLabels => {
                "draw the board with a8 at the top left, or label it with the ranks 1 to 8 and the files h to a"
            }
            Self::UnclosedArray | Self::ArrayItem(_) => {
                "an array is eight quoted rows, inside `{}` or `[]`"
            }
            Self::AfterPlacement(_) => {
                "a board is only the first field of a FEN; a whole FEN is a `Position`"
            }
            Self::SecondBoard => "`fen::parse` parses several boards",
            Self::Side(_) => "write `w` if White is to move, and `b` if Black is",
            Self::Castling(_) => "write each of `KQkq` that still holds, or `-` for none",
            Self::EnPassant(_) => {
                "write the square that a pawn has just passed, on rank 3 or 6, or `-`"
            }
            Self::HalfmoveClock(_) | Self::MoveNumber(_) | Self::AfterFen(_) => {
                "a FEN ends with two numbers, such as `0 1`; a line with operations is EPD"
            }
            Self::MissingKing(_) | Self::ExtraKing { .. } => {
                "a position has one white king, `K`, and one black king, `k`"
            }
            Self::NoKings => {
                "a position has one white king, `K`, and one black king, `k`; variants without kings, such as Antichess, are not supported"
            }
            Self::BackRankPawn { .. } => {
                "pawns stand on ranks 2 to 7; the first rank written is rank 8"
            }
            Self::WaitingInCheck { .. } => "the side in check must be the side to move",
            Self::StaleCastling { .. } => {
                "remove the letter; in Chess960, write the file of the rook, or read the input as Chess960"
            }
            Self::StaleEnPassant { .. } => "check the side to move, and the file of the pawn",
            Self::Spelling(_) => return None,
        };
        Some(help.into())
    }
}
