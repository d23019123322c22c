//! The events of the parser as public tokens.

use crate::chess::Outcome;
use crate::diagnostic::DiagnosticSink;
use crate::options::Options;
use crate::pgn::parser::{Event, parse_games};
use crate::san::San;
use crate::text::{Span, Spanned};

/// One token of move text. The text of a comment or a tag is at its span.
///
/// ```
/// use stamma::san::{Token, parse};
///
/// let tokens = parse("1. e4!").value.tokens;
/// assert_eq!((tokens[0].value, tokens[2].value), (Token::Number(1), Token::Glyph(1)));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Token {
    /// A move number.
    Number(u64),
    /// A move.
    Move(San),
    /// A numeric annotation glyph. `!` is 1, and `+-` is 18.
    Glyph(u8),
    /// A comment of any style.
    Comment,
    /// `(`
    VariationStart,
    /// `)`
    VariationEnd,
    /// The result that ends a game.
    Result(Outcome),
    /// A tag pair.
    Tag,
}

impl Token {
    /// Returns the token for `event`, if it has one.
    #[inline(always)]
    pub(in crate::pgn) fn from_event(event: Event) -> Option<Self> {
        Some(match event {
            Event::TagPair(_) => Self::Tag,
            Event::MoveNumber(number) => Self::Number(number),
            Event::Move(syntax) => Self::Move(syntax.san()),
            Event::Glyph(glyph) => Self::Glyph(glyph),
            Event::Comment => Self::Comment,
            Event::VariationStart { .. } => Self::VariationStart,
            Event::VariationEnd { .. } => Self::VariationEnd,
            Event::Result(result) => Self::Result(result.outcome()),
            Event::OutsideText | Event::Marker(_) | Event::InvalidToken => return None,
        })
    }

    /// Returns the move if this token is one and no variation is open. `depth` must start at 0, and
    /// is updated for the next call.
    #[inline]
    pub fn main_line_move(self, depth: &mut usize) -> Option<San> {
        match self {
            Self::Move(san) if *depth == 0 => return Some(san),
            Self::VariationStart => *depth += 1,
            Self::VariationEnd => *depth = depth.saturating_sub(1),
            _ => {}
        }
        None
    }
}

/// Passes every token of `text` to `accept`. No move is played, and invalid text is skipped without
/// a diagnostic. For diagnostics without a board, see [`san::visit`](crate::san::visit).
///
/// ```
/// use stamma::{Options, pgn, san::Token};
///
/// let mut comments = 0;
/// pgn::tokens(b"[Round \"1\"] 1. e4 {a} (1. d4 {b}) *", Options::new(), |token| {
///     comments += usize::from(token.value == Token::Comment);
/// });
/// assert_eq!(comments, 2);
/// ```
#[inline]
pub fn tokens(text: &[u8], options: Options, mut accept: impl FnMut(Spanned<Token>)) {
    let mut visitor = |event: Event, span: Span| {
        if let Some(token) = Token::from_event(event) {
            accept(span.with_value(token));
        }
    };
    parse_games(text, options.advice(false), &mut visitor, &mut DiagnosticSink::default());
}
