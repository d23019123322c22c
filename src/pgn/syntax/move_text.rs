//! Move text as a list of tokens, parsed without a board.

use super::check::check_syntax;
use super::tokens::Token;
use crate::chess::Role;
use crate::diagnostic::{Code, Diagnostic, Error, Parsed};
use crate::options::Options;
use crate::san::San;
use crate::text::Spanned;

/// Move text as a flat list, in which brackets mark the variations.
///
/// ```
/// let text = stamma::san::parse("1. e4 (1. d4) e5").value;
/// assert_eq!(text.tokens.len(), 7);
/// assert_eq!(text.moves().map(|san| san.value.to_string()).collect::<Vec<_>>(), ["e4", "e5"]);
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct MoveText {
    /// The tokens, in order.
    pub tokens: Vec<Spanned<Token>>,
}

impl MoveText {
    /// Returns the moves of the main line.
    pub fn moves(&self) -> impl Iterator<Item = Spanned<San>> {
        let mut depth = 0;
        self.tokens.iter().filter_map(move |token| {
            Some(token.span.with_value(token.value.main_line_move(&mut depth)?))
        })
    }
}

/// Parses move text for its syntax, with advice. It may have tags, and several games.
///
/// ```
/// let parsed = stamma::san::parse("1. e4 axc3 2. 0-0");
/// let codes: Vec<_> = parsed.diagnostics.iter().map(|problem| problem.code().id()).collect();
/// assert_eq!(codes, ["stamma::san::impossible", "stamma::san::spelling"]);
/// ```
pub fn parse(text: impl AsRef<[u8]>) -> Parsed<MoveText> {
    parse_with(text, Options::WITH_ADVICE)
}

/// Parses move text as [`parse`] does, with `options`.
///
/// ```
/// use stamma::{Language, Options, san};
///
/// let parsed = san::parse_with("1. Sf3", Options::new().language(Language::German));
/// assert_eq!(parsed.value.moves().next().unwrap().value.to_string(), "Nf3");
/// ```
pub fn parse_with(text: impl AsRef<[u8]>, options: Options) -> Parsed<MoveText> {
    let mut tokens = Vec::new();
    let diagnostics = visit(text, options, |token| tokens.push(token));
    Parsed { value: MoveText { tokens }, diagnostics }
}

/// Parses move text as [`parse_with`] does, but passes each token to `accept` and stores none.
///
/// ```
/// use stamma::{Language, Options, san};
///
/// let mut count = 0;
/// let problems = san::visit("1. Sf3 d5", Options::new().language(Language::German), |_| count += 1);
/// assert_eq!((count, problems.len()), (3, 0));
/// ```
pub fn visit(
    text: impl AsRef<[u8]>,
    options: Options,
    mut accept: impl FnMut(Spanned<Token>),
) -> Vec<Diagnostic> {
    check_syntax(text.as_ref(), options, &mut accept)
}

/// Returns the role that each main-line move moves. Castling gives the king, then the rook.
///
/// Only the syntax is checked, so the moves may be illegal and their numbers may be wrong.
///
/// ```
/// let pieces = stamma::san::pieces_moved("1. Nf3 O-O")?;
/// assert_eq!(format!("{pieces:?}"), "[Knight, King, Rook]");
/// # Ok::<(), stamma::Error>(())
/// ```
///
/// # Errors
/// Returns an error for text that is not move text, for a move that no board allows, and for a
/// piece letter that is ambiguous.
pub fn pieces_moved(text: impl AsRef<[u8]>) -> Result<Vec<Role>, Error> {
    pieces_moved_with(text, Options::new())
}

/// Returns the roles that move, as [`pieces_moved`] does, with `options`.
///
/// ```
/// use stamma::{Language, Options, Role, san};
///
/// let french = Options::new().language(Language::French);
/// assert_eq!(san::pieces_moved_with("1. Re2", french)?, [Role::King]);
/// # Ok::<(), stamma::Error>(())
/// ```
///
/// # Errors
/// Returns the same errors as [`pieces_moved`].
pub fn pieces_moved_with(text: impl AsRef<[u8]>, options: Options) -> Result<Vec<Role>, Error> {
    let (mut pieces, mut depth) = (Vec::new(), 0);
    let mut diagnostics = visit(text, options, |token| {
        pieces.extend(token.value.main_line_move(&mut depth).into_iter().flat_map(San::pieces));
    });
    diagnostics.retain(|diagnostic| diagnostic.code() != Code::SanMoveNumber);
    Error::check(diagnostics).map(|()| pieces)
}
