//! The problems of a game, other than those of its move text.

use crate::chess::Outcome;
use crate::diagnostic::{self, Code, Quote, format_list};
use crate::fen;
use crate::language::Language;

/// A problem in the tags or the result of a game.
///
/// ```
/// use stamma::pgn::{Problem, parse};
///
/// let parsed = parse(r#"[Variant "Atomic"] 1. e4"#);
/// std::assert_matches!(parsed.diagnostics[0].problem(), Some(Problem::Variant(_)));
/// ```
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each message says what its fields are")]
pub enum Problem {
    #[error("this tag has no name")]
    TagName,
    #[error("this tag has no value in quotes")]
    TagValue,
    #[error("the value of this tag has no closing quote")]
    UnclosedValue,
    #[error("this tag has no closing `]`")]
    UnclosedTag,
    #[error("this tag has no opening `[`")]
    TagOpeningBracket,
    #[error("this tag has an extra bracket")]
    TagExtraBracket,
    #[error("the name of this tag must be one word of letters, digits and underscores")]
    TagNameCharacter,
    #[error("the value of this tag has a line break")]
    TagLineBreak,
    #[error("this text is among the tags, but is not a tag")]
    TextAmongTags,
    #[error("{value} cannot be the value of {name}: expected {expected}")]
    ImpossibleTagValue { name: Quote, value: Quote, expected: &'static str },
    #[error("the tag {0} is given twice")]
    RepeatedTag(Quote),
    #[error("the variant {0} is not supported")]
    Variant(Quote),
    #[error("the moves end with {written}, but the `Result` tag says {tag}")]
    ResultAgainstTag { written: Outcome, tag: Outcome },
    #[error("the result is given as {written}, but {}", match board {
        Outcome::Win(color) => format!("{color} has given checkmate"),
        _ => "the game ends in stalemate".into(),
    })]
    ResultAgainstBoard { written: Outcome, board: Outcome },
    #[error("the `FEN` tag is only a diagram: {}", format_list(.0, "and"))]
    Diagram(Vec<fen::Problem>),
    #[error("{0} is illegal after the standard start, and the game has no `FEN` tag")]
    MissingFen(Quote),
    #[error("{text} is one move in {} and another in {}", languages[0], languages[1])]
    AmbiguousLanguage { text: Quote, languages: [Language; 2] },
    #[error("{0} is in ICCF numeric notation")]
    Iccf(Quote),
    #[error("this game is cut off")]
    Truncated,
    #[error("this is HTML, not PGN")]
    Html,
    #[error("this is Markdown, not PGN")]
    Markdown,
    #[error("this is a FEN or EPD record, not PGN")]
    PositionRecord,
    #[error("this is UCI with a game on each line, not PGN")]
    UciLines,
    #[error("{0} is outside any game")]
    OutsideText(Quote),
    #[error("this tag does not have the standard quotes and escapes")]
    TagSpelling,
    #[error("expected one game, found none")]
    NoGame,
    #[error("expected one game, found several")]
    SecondGame,
}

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
            Self::AmbiguousLanguage { .. } => Code::SanAmbiguous,
            Self::Iccf(_) => Code::SanIccf,
            Self::Truncated => Code::PgnTruncated,
            Self::Html | Self::Markdown | Self::PositionRecord | Self::UciLines => Code::PgnFormat,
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
            Code::PgnFormat if *self == Self::UciLines => {
                "in PGN a game continues over lines, up to a result such as `*`"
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
