//! The problems of move text, other than a move that is illegal in its position.

use std::fmt;

use super::ast::Check;
use crate::chess::{Outcome, Role, Square};
use crate::diagnostic::{self, Code, DiagnosticSink, Quote, Severity, format_list};
use crate::language::Language;
use crate::text::Span;

/// A problem in move text. An illegal move is an [`explain::Illegal`](crate::explain::Illegal).
///
/// ```
/// use stamma::{San, san::Problem};
///
/// let error = "e8".parse::<San>().unwrap_err();
/// std::assert_matches!(error.diagnostics()[0].problem(), Some(Problem::PromotionMissing(_)));
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the messages in `Display` describe the fields")]
pub enum Problem {
    Unreadable(Quote),
    SpaceInside(Quote),
    LetterInResult { text: Quote, meant: Outcome },
    Pass(Quote),
    NoMove,
    AfterMove(Quote),
    OffBoard { text: Quote, place: String },
    LookAlike { text: Quote, script: &'static str, letter: char, twin: char },
    ForeignLetter { text: Quote, languages: Vec<Language>, reading: Language },
    UppercaseFile(Quote),
    DoubtfulLetter(Quote),
    Impossible { text: Quote, role: Role },
    PromotionMissing(Square),
    PromotionEarly(Square),
    PromotionOfPiece(Role),
    PromotionTo(Role),
    FalseCapture { text: Quote, square: Square },
    FalseEnPassant(Quote),
    FalseCheck { text: Quote, mark: Check, truth: String },
    MoveNumber { written: u64, expected: u64 },
    StrayNumber(Quote),
    Spelling { text: Quote, standard: String },
    LostMove(Quote),
    NullSpelling(Quote),
    Drop(Quote),
    Descriptive(Quote),
    ResultInVariation(Quote),
    AfterResult(Quote),
    NoGame(Quote),
    MisplacedVariation { text: Quote, replaced: Quote, is_late: bool },
    UnclosedComment,
    UnclosedVariation,
    StrayBracket(char),
    EarlyVariation,
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unreadable(text) => write!(f, "{text} is not a move"),
            Self::SpaceInside(text) => {
                write!(f, "{text} has a space inside it; a move is one word")
            }
            Self::LetterInResult { text, meant } => write!(
                f,
                "{text} has a letter in place of a digit; the result is written `{meant}`"
            ),
            Self::Pass(text) => {
                write!(f, "{text} passes the turn, and the rules do not allow that")
            }
            Self::NoMove => write!(f, "expected a move, found no text"),
            Self::AfterMove(text) => write!(f, "{text} follows the move; expected only one"),
            Self::OffBoard { text, place } => {
                write!(f, "{text} is not a move: there is no {place}")
            }
            Self::LookAlike { text, script, letter, twin } => write!(
                f,
                "{text} has the {script} letter `{letter}`, which only looks like the Latin `{twin}`"
            ),
            Self::ForeignLetter { text, languages, reading } => write!(
                f,
                "{text} has a piece letter of {}, not of {reading}",
                format_list(languages, "or")
            ),
            Self::UppercaseFile(text) => {
                write!(f, "{text} is not a move: the letter of a file is written in lower case")
            }
            Self::DoubtfulLetter(text) => {
                write!(f, "{text} is read as a pawn move, but `P` is the knight in Dutch")
            }
            Self::Impossible { text, role } => write!(
                f,
                "{text} is impossible on any board: no {} moves that way",
                role.lowercase_name()
            ),
            Self::PromotionMissing(square) => write!(
                f,
                "a pawn that reaches {square} must promote, and the move does not say to what"
            ),
            Self::PromotionEarly(square) => {
                write!(f, "a pawn cannot promote on {square}, which is not on the last rank")
            }
            Self::PromotionOfPiece(role) => {
                write!(f, "a {} cannot promote; only a pawn can", role.lowercase_name())
            }
            Self::PromotionTo(role) => {
                write!(f, "a pawn cannot promote to a {}", role.lowercase_name())
            }
            Self::FalseCapture { text, square } => {
                write!(f, "{text} is marked as a capture, but takes nothing on {square}")
            }
            Self::FalseEnPassant(text) => write!(f, "{text} is marked as en passant, but is not"),
            Self::FalseCheck { text, mark, truth } => write!(
                f,
                "{text} is marked as {}, but {truth}",
                if *mark == Check::Mate { "mate" } else { "check" }
            ),
            Self::MoveNumber { written, expected } => {
                write!(f, "this move is numbered {written}, but it is move {expected}")
            }
            Self::StrayNumber(text) => {
                write!(f, "{text} is not the number of the next move, and no move follows it")
            }
            Self::Spelling { text, standard } => write!(
                f,
                "{text} is {}",
                if standard.is_empty() {
                    "not standard here".into()
                } else {
                    format!("written `{standard}` in standard notation")
                }
            ),
            Self::LostMove(text) => {
                write!(f, "{text} stands for a move or a character that could not be read")
            }
            Self::NullSpelling(text) => {
                write!(f, "{text} is not a move; the null move is written `--`")
            }
            Self::Drop(text) => {
                write!(f, "{text} drops a piece, as in crazyhouse, which is not supported")
            }
            Self::Descriptive(text) => {
                write!(f, "{text} is in descriptive notation; only algebraic notation is supported")
            }
            Self::ResultInVariation(text) => {
                write!(f, "{text} is a result, but the variation goes on after it")
            }
            Self::AfterResult(text) => write!(f, "{text} follows the result on the same line"),
            Self::NoGame(text) => write!(f, "{text} is not a move, and the input contains no game"),
            Self::MisplacedVariation { text, replaced, .. } => {
                write!(f, "this variation starts with {text}, but it replaces {replaced}")
            }
            Self::UnclosedComment => write!(f, "this comment is never closed"),
            Self::UnclosedVariation => write!(f, "this variation is never closed"),
            Self::StrayBracket(bracket) => write!(f, "this `{bracket}` closes nothing"),
            Self::EarlyVariation => write!(f, "this variation has no move to replace"),
        }
    }
}

impl std::error::Error for Problem {}

impl Problem {
    /// Reports advice unless the text of `source` at `span` equals `standard`.
    pub(crate) fn report_non_canonical(
        source: &[u8],
        span: Span,
        standard: String,
        sink: &mut DiagnosticSink,
    ) {
        let text = &source[span.range()];
        if text != standard.as_bytes() && !sink.suppress_if_full(Severity::Advice, span) {
            sink.report(
                span,
                Self::Spelling { text: Quote::new(text), standard: standard.clone() },
            )
            .add_fix(standard);
        }
    }
}

impl diagnostic::DiagnosticKind for Problem {
    fn code(&self) -> Code {
        match self {
            Self::Unreadable(_)
            | Self::SpaceInside(_)
            | Self::UppercaseFile(_)
            | Self::LetterInResult { .. }
            | Self::NoMove
            | Self::NullSpelling(_)
            | Self::ResultInVariation(_)
            | Self::AfterResult(_)
            | Self::NoGame(_)
            | Self::AfterMove(_) => Code::SanUnreadable,
            Self::LostMove(_) => Code::SanLostMove,
            Self::Drop(_) => Code::PgnVariant,
            Self::Descriptive(_) => Code::SanDescriptive,
            Self::MisplacedVariation { .. } => Code::SanMisplacedVariation,
            Self::OffBoard { .. } => Code::SanOffBoard,
            Self::LookAlike { .. } => Code::SanLookAlike,
            Self::ForeignLetter { .. } => Code::SanForeignLetter,
            Self::DoubtfulLetter(_) => Code::SanDoubtfulLetter,
            Self::Impossible { .. } | Self::Pass(_) => Code::SanImpossible,
            Self::PromotionMissing(_) => Code::SanPromotionMissing,
            Self::PromotionEarly(_) => Code::SanPromotionEarly,
            Self::PromotionOfPiece(_) | Self::PromotionTo(_) => Code::SanPromotionPiece,
            Self::FalseCapture { .. } | Self::FalseEnPassant(_) => Code::SanFalseCapture,
            Self::FalseCheck { .. } => Code::SanFalseCheck,
            Self::MoveNumber { .. } | Self::StrayNumber(_) => Code::SanMoveNumber,
            Self::Spelling { .. } => Code::SanSpelling,
            Self::UnclosedComment => Code::SanUnclosedComment,
            Self::UnclosedVariation => Code::SanUnclosedVariation,
            Self::StrayBracket(_) => Code::SanStrayBracket,
            Self::EarlyVariation => Code::SanEarlyVariation,
        }
    }

    fn quote_mut(&mut self) -> Option<&mut Quote> {
        match self {
            Self::Unreadable(text)
            | Self::AfterMove(text)
            | Self::AfterResult(text)
            | Self::NoGame(text) => Some(text),
            _ => None,
        }
    }

    fn help(&self) -> Option<String> {
        let help = match self {
            Self::Unreadable(text) | Self::NoGame(text) if text.encoding_help().is_some() => {
                return text.encoding_help();
            }
            Self::Unreadable(text) if text.as_str().matches('/').count() > 2 => {
                "if this is a FEN, put it in a `FEN` tag"
            }
            Self::Unreadable(text) if text.as_str().starts_with('$') => {
                "a glyph is `$` and a number up to 255"
            }
            Self::Unreadable(text) if text.as_str().starts_with('x') => {
                "a pawn's capture starts with its file, as in `exd5`"
            }
            Self::Unreadable(_) | Self::NoMove | Self::NoGame(_) => {
                "a move looks like `e4`, `Nf3`, `exd5`, `O-O` or `e8=Q`; remarks go in `{}`"
            }
            Self::OffBoard { .. } => "files run from a to h, and ranks from 1 to 8",
            Self::LookAlike { .. } => "retype the move with a Latin keyboard layout",
            Self::ForeignLetter { languages, .. } => {
                let language = languages.first()?;
                return Some(format!("if the game is in {language}, select that language"));
            }
            Self::DoubtfulLetter(_) => {
                "leave out the `P` for a pawn, or select Dutch as the language"
            }
            Self::Impossible { role: Role::Pawn, .. } => {
                "a move with no piece letter is a pawn's, which goes straight ahead or captures on the next file"
            }
            Self::PromotionMissing(_) | Self::PromotionTo(_) => "add `=Q`, `=R`, `=B` or `=N`",
            Self::FalseCapture { .. } | Self::FalseCheck { .. } => {
                "the mark is wrong, or a move up to here is miscopied or missing"
            }
            Self::MoveNumber { .. } => {
                "the number is wrong, or moves before it are missing or doubled"
            }
            Self::StrayNumber(_) => "a result is `1-0`, `0-1` or `1/2-1/2`; remarks go in `{}`",
            Self::AfterResult(_) => "a remark goes in `{}`, and another game starts on a new line",
            Self::ResultInVariation(_) => "remove it, or add `)` where the variation ends",
            Self::Descriptive(_) => "name the target by its file and rank: `e4` for White's `P-K4`",
            Self::MisplacedVariation { is_late: true, .. } => {
                "a variation follows the move that it replaces, so put it after an earlier move"
            }
            Self::MisplacedVariation { .. } => {
                "a variation follows the move that it replaces, so put it after a later move"
            }
            Self::UnclosedComment => "add `}` where the comment ends, unless the game is cut off",
            Self::UnclosedVariation => {
                "add `)` where the variation ends, unless the game is cut off"
            }
            Self::StrayBracket('}') => {
                "the first `}` ends a comment: comments do not nest, and `\\}` is no escape"
            }
            Self::StrayBracket(_) => "remove it, or add the `(` that it belongs to",
            Self::EarlyVariation => "put a variation after the move that it replaces",
            _ => return None,
        };
        Some(help.into())
    }
}
