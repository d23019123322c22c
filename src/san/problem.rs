//! The problems of move text, other than a move that is illegal in its position.

use std::any::Any;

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
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each message says what its fields are")]
pub enum Problem {
    #[error("{0} is not a move")]
    Unreadable(Quote),
    #[error("{0} has a space inside it; a move is one word")]
    SpaceInside(Quote),
    #[error("{text} has a letter in place of a digit; the result is written `{meant}`")]
    LetterInResult { text: Quote, meant: Outcome },
    #[error("{0} passes the turn, and the rules do not allow that")]
    Pass(Quote),
    #[error("expected a move, found no text")]
    NoMove,
    #[error("{0} follows the move; expected only one")]
    AfterMove(Quote),
    #[error("{text} is not a move: there is no {place}")]
    OffBoard { text: Quote, place: String },
    #[error("{text} has the {script} letter `{letter}`, which only looks like the Latin `{twin}`")]
    LookAlike { text: Quote, script: &'static str, letter: char, twin: char },
    #[error("{text} has a piece letter of {}, not of {reading}", format_list(languages, "or"))]
    ForeignLetter { text: Quote, languages: Vec<Language>, reading: Language },
    #[error("{0} is not a move: the letter of a file is written in lower case")]
    UppercaseFile(Quote),
    #[error("{0} is read as a pawn move, but `P` is the knight in Dutch")]
    DoubtfulLetter(Quote),
    #[error("{text} is impossible on any board: no {} moves that way", role.lowercase_name())]
    Impossible { text: Quote, role: Role },
    #[error("a pawn that reaches {0} must promote, and the move does not say to what")]
    PromotionMissing(Square),
    #[error("a pawn cannot promote on {0}, which is not on the last rank")]
    PromotionEarly(Square),
    #[error("a {} cannot promote; only a pawn can", .0.lowercase_name())]
    PromotionOfPiece(Role),
    #[error("a pawn cannot promote to a {}", .0.lowercase_name())]
    PromotionTo(Role),
    #[error("{text} is marked as a capture, but takes nothing on {square}")]
    FalseCapture { text: Quote, square: Square },
    #[error("{0} is marked as en passant, but is not")]
    FalseEnPassant(Quote),
    #[error("{text} is marked as {}, but {truth}", if *mark == Check::Mate { "mate" } else { "check" })]
    FalseCheck { text: Quote, mark: Check, truth: String },
    #[error("this move is numbered {written}, but it is move {expected}")]
    MoveNumber { written: u64, expected: u64 },
    #[error("{0} is not the number of the next move, and no move follows it")]
    StrayNumber(Quote),
    #[error("{text} is {}", if standard.is_empty() { "not standard here".into() } else { format!("written `{standard}` in standard notation") })]
    Spelling { text: Quote, standard: String },
    #[error("{0} stands for a move or a character that could not be read")]
    LostMove(Quote),
    #[error("{0} is not a move; the null move is written `--`")]
    NullSpelling(Quote),
    #[error("{0} drops a piece, as in crazyhouse, which is not supported")]
    Drop(Quote),
    #[error("{0} is in descriptive notation")]
    Descriptive(Quote),
    #[error("{0} is a result, but the variation goes on after it")]
    ResultInVariation(Quote),
    #[error("{0} follows the result on the same line")]
    AfterResult(Quote),
    #[error("move 1 follows a blank line, but the game before it has no result")]
    Restart,
    #[error("{0} is not a move, and the input contains no game")]
    NoGame(Quote),
    #[error("this variation starts with {text}, but it replaces {replaced}")]
    MisplacedVariation { text: Quote, replaced: Quote, is_late: bool },
    #[error("this comment is never closed")]
    UnclosedComment,
    #[error("this variation is never closed")]
    UnclosedVariation,
    #[error("this `{0}` closes nothing")]
    StrayBracket(char),
    #[error("this variation has no move to replace")]
    EarlyVariation,
}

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
            // A deletion, or an edit that touches another token, may join two tokens.
            let neighbors = [source[..span.start].last(), source.get(span.end)];
            // The first upper-case piece letter in a game changes how it reads `be3`.
            let has_piece_letter =
                |text: &[u8]| text.iter().any(|&byte| byte.is_ascii_uppercase() && byte != b'O');
            let keeps_case = has_piece_letter(text) || !has_piece_letter(standard.as_bytes());
            let is_certain = !standard.is_empty()
                && (keeps_case || text.len() == source.len())
                && !neighbors.into_iter().flatten().any(u8::is_ascii_alphanumeric)
                && !sink.has_doubt_about(span);
            sink.report(
                span,
                Self::Spelling { text: Quote::new(text), standard: standard.clone() },
            )
            .add_fix(standard)
            .set_fix_certain(is_certain);
        }
    }
}

/// Rewords the help in `sink` that speaks of a game, for input that is one move.
pub(crate) fn reword_for_single_move(sink: &mut DiagnosticSink) {
    for builder in sink.builders_mut() {
        let help = match (builder.problem() as &dyn Any).downcast_ref() {
            Some(Problem::Unreadable(_))
                if builder.problem().help().as_deref() == Some(UNREADABLE_HELP) =>
            {
                MOVE_HELP.into()
            }
            Some(Problem::FalseCapture { .. } | Problem::FalseCheck { .. }) => {
                "remove the mark, or name another move".into()
            }
            Some(Problem::ForeignLetter { languages, .. })
                if let Some(language) = languages.first() =>
            {
                format!("if the move is in {language}, select that language")
            }
            _ => continue,
        };
        builder.replace_default_help(&help);
    }
}

const MOVE_HELP: &str = "a move looks like `e4`, `Nf3`, `exd5`, `O-O` or `e8=Q`";
const UNREADABLE_HELP: &str =
    "a move looks like `e4`, `Nf3`, `exd5`, `O-O` or `e8=Q`; remarks go in `{}`";

impl diagnostic::DiagnosticKind for Problem {
    fn code(&self) -> Code {
        match self {
            Self::Unreadable(_)
            | Self::SpaceInside(_)
            | Self::UppercaseFile(_)
            | Self::LetterInResult { .. }
            | Self::NoMove
            | Self::Restart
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
            Self::Unreadable(_) | Self::NoGame(_) => UNREADABLE_HELP,
            Self::NoMove => MOVE_HELP,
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
            Self::Restart => {
                "if a new game starts here, end the one before it with a result or `*`"
            }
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
