//! The problems of a game, other than those of its move text.

use std::fmt;

use crate::chess::Outcome;
use crate::diagnostic::{self, Code, Quote, format_list};
use crate::fen;

/// A problem in the tags or the result of a game.
///
/// ```
/// use stamma::pgn::{Problem, parse};
///
/// let parsed = parse(r#"[Variant "Atomic"] 1. e4"#);
/// std::assert_matches!(parsed.diagnostics[0].problem(), Some(Problem::Variant(_)));
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the messages in `Display` describe the fields")]
pub enum Problem {
    TagName,
    TagValue,
    UnclosedValue,
    UnclosedTag,
    TagOpeningBracket,
    TagExtraBracket,
    TagNameCharacter,
    TagLineBreak,
    TextAmongTags,
    ImpossibleTagValue { name: Quote, value: Quote, expected: &'static str },
    RepeatedTag(Quote),
    Variant(Quote),
    ResultAgainstTag { written: Outcome, tag: Outcome },
    ResultAgainstBoard { written: Outcome, board: Outcome },
    Diagram(Vec<fen::Problem>),
    MissingFen(Quote),
    Truncated,
    Html,
    Markdown,
    PositionRecord,
    OutsideText(Quote),
    TagSpelling,
    NoGame,
    SecondGame,
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::TagName => write!(f, "this tag has no name"),
            Self::TagValue => write!(f, "this tag has no value in quotes"),
            Self::UnclosedValue => write!(f, "the value of this tag has no closing quote"),
            Self::UnclosedTag => write!(f, "this tag has no closing `]`"),
            Self::TagOpeningBracket => write!(f, "this tag has no opening `[`"),
            Self::TagExtraBracket => write!(f, "this tag has an extra bracket"),
            Self::TagNameCharacter => write!(
                f,
                "the name of this tag must be one word of letters, digits and underscores"
            ),
            Self::TagLineBreak => write!(f, "the value of this tag has a line break"),
            Self::TextAmongTags => write!(f, "this text is among the tags, but is not a tag"),
            Self::ImpossibleTagValue { name, value, expected } => {
                write!(f, "{value} cannot be the value of {name}: expected {expected}")
            }
            Self::RepeatedTag(text) => write!(f, "the tag {text} is given twice"),
            Self::Variant(text) => write!(f, "the variant {text} is not supported"),
            Self::ResultAgainstTag { written, tag } => {
                write!(f, "the moves end with {written}, but the `Result` tag says {tag}")
            }
            Self::ResultAgainstBoard { written, board } => write!(
                f,
                "the result is given as {written}, but {}",
                match board {
                    Outcome::Win(color) => format!("{color} has given checkmate"),
                    _ => "the game ends in stalemate".into(),
                }
            ),
            Self::Diagram(problems) => {
                write!(f, "the `FEN` tag is only a diagram: {}", format_list(problems, "and"))
            }
            Self::MissingFen(text) => write!(
                f,
                "{text} is illegal after the standard start, and the game has no `FEN` tag"
            ),
            Self::Truncated => write!(f, "this game is cut off"),
            Self::Html => write!(f, "this is HTML, not PGN"),
            Self::Markdown => write!(f, "this is Markdown, not PGN"),
            Self::PositionRecord => write!(f, "this is a FEN or EPD record, not PGN"),
            Self::OutsideText(text) => write!(f, "{text} is outside any game"),
            Self::TagSpelling => {
                write!(f, "this tag does not have the standard quotes and escapes")
            }
            Self::NoGame => write!(f, "expected one game, found none"),
            Self::SecondGame => write!(f, "expected one game, found several"),
        }
    }
}

impl std::error::Error for Problem {}

impl diagnostic::DiagnosticKind for Problem {
    fn code(&self) -> Code {
        match self {
            Self::TagName
            | Self::TagValue
            | Self::UnclosedValue
            | Self::UnclosedTag
            | Self::TagOpeningBracket
            | Self::TagExtraBracket
            | Self::TagNameCharacter
            | Self::TagLineBreak
            | Self::TextAmongTags => Code::PgnTag,
            Self::ImpossibleTagValue { .. } => Code::PgnTagValue,
            Self::MissingFen(_) => Code::PgnMissingFen,
            Self::Truncated => Code::PgnTruncated,
            Self::Html | Self::Markdown | Self::PositionRecord => Code::PgnFormat,
            Self::OutsideText(_) => Code::PgnOutsideText,
            Self::RepeatedTag(_) => Code::PgnRepeatedTag,
            Self::Variant(_) => Code::PgnVariant,
            Self::ResultAgainstTag { .. } | Self::ResultAgainstBoard { .. } => Code::PgnResult,
            Self::Diagram(_) => Code::PgnDiagram,
            Self::TagSpelling => Code::PgnSpelling,
            Self::NoGame | Self::SecondGame => Code::PgnGameCount,
        }
    }

    fn quote_mut(&mut self) -> Option<&mut Quote> {
        match self {
            Self::Variant(text)
            | Self::OutsideText(text)
            | Self::ImpossibleTagValue { value: text, .. } => Some(text),
            _ => None,
        }
    }

    fn help(&self) -> Option<String> {
        let help = match self.code() {
            Code::PgnTag => "a tag is `[Name \"value\"]`, with the value on one line",
            Code::PgnMissingFen => {
                "add a `FEN` tag with the position before the first move, or the missing moves"
            }
            Code::PgnTruncated => {
                "the rest of the game is missing, as after an interrupted download"
            }
            Code::PgnFormat if *self == Self::Html => {
                "save the PGN file itself, and not the web page that shows it"
            }
            Code::PgnFormat if *self == Self::Markdown => {
                "remove the markup, such as the `**` of bold text; a code fence may enclose a whole game"
            }
            Code::PgnFormat => "to start a game from a position, write `[FEN \"...\"]`",
            Code::PgnRepeatedTag => {
                "remove one; if a new game starts here, put a blank line before it"
            }
            Code::PgnVariant => {
                "the rules that are supported are Standard, From Position and Chess960"
            }
            Code::PgnSpelling => "write `\\\"` for a quote in a value, and `\\\\` for a backslash",
            _ => return None,
        };
        Some(help.into())
    }
}
