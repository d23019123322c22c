//! The grammar of one move, in every accepted spelling.
//!
//! ```text
//! move       = (null | castling | piece_move) en_passant? check? en_passant?
//! null       = dash dash | "Z0" | "0000"
//! castling   = "O" dash? "O" (dash? "O")?       also with "o" or "0"
//! piece_move = piece? squares promotion? | square square uci_piece
//! uci_piece  = "q" | "r" | "b" | "n"            in every language
//! squares    = file? rank? (capture | dash)? square ":"?
//! promotion  = ("=" | "/" | ":")? (piece | "(" piece ")")
//! check      = "+" | "++" | "#"
//! en_passant = "e.p." | "ep" | "en passant"       also in parentheses or brackets
//! ```

use nom::Parser;
use nom::branch::alt;
use nom::combinator::{not, opt, peek, value, verify};
use nom::sequence::{delimited, preceded, terminated};

use super::ast::{Check, San};
use super::move_syntax::MoveSyntax;
use crate::chess::{Bitboard, CastlingSide, File, Piece, Role};
use crate::language::Language;
use crate::syntax::primitives::{
    dash, file, literal, map_byte, map_char, rank, satisfy_char, space0, square,
};
use crate::syntax::{ByteResult, no_match};
use crate::text::is_dash;

/// Parses a move in move text, where a `:` at its end is the capture marker of older German books.
#[inline(never)]
pub fn move_token(input: &[u8], language: Language) -> ByteResult<'_, MoveSyntax> {
    let colon = opt(terminated(literal(":"), end_of_move));
    let with_colon = |(syntax, colon): (MoveSyntax, Option<()>)| match colon {
        Some(()) if syntax.san().to().is_some() => MoveSyntax(San(syntax.0).with_capture().0),
        _ => syntax,
    };
    verify((|input| move_syntax(input, language), colon).map(with_colon), names_pawn_file)
        .parse(input)
}

/// Parses a move. It does not consume a `:` at its end, which may belong to an enclosing grammar.
pub fn move_syntax(input: &[u8], language: Language) -> ByteResult<'_, MoveSyntax> {
    let special = alt((null, castling)).map(MoveSyntax::new);
    let (input, syntax) = alt((special, |input| piece_move(input, language))).parse(input)?;
    let (input, (early, check, late)) =
        (opt(en_passant), opt(check), opt(en_passant)).parse(input)?;
    let (input, ()) = if check.is_none() { end_of_move(input)? } else { (input, ()) };
    let is_en_passant = early.or(late).is_some();
    Ok((input, syntax.with_check(check).with_flag(MoveSyntax::EN_PASSANT, is_en_passant)))
}

/// Parses a check or en-passant marker that stands apart, and returns it on a null move.
pub fn marker(input: &[u8]) -> ByteResult<'_, MoveSyntax> {
    let null = MoveSyntax::new(San::NULL);
    alt((
        check.map(|check| null.with_check(Some(check))),
        value(null.with_flag(MoveSyntax::EN_PASSANT, true), en_passant),
    ))
    .parse(input)
}

/// Matches, without consuming it, anything but a letter or digit, or the novelty glyph `N`.
fn end_of_move(input: &[u8]) -> ByteResult<'_, ()> {
    peek(preceded(opt(literal("N")), not(satisfy_char(char::is_alphanumeric)))).parse(input)
}

/// Parses a null move. A longer run of dashes is a separator, and `--+` is a glyph.
fn null(input: &[u8]) -> ByteResult<'_, San> {
    let dashes = (dash, dash, not(satisfy_char(|next| is_dash(next) || next == '+'))).map(drop);
    value(San::NULL, alt((dashes, literal("Z0"), literal("0000")))).parse(input)
}

fn castling(input: &[u8]) -> ByteResult<'_, San> {
    let letter = || map_byte(|letter| matches!(letter, b'O' | b'o' | b'0').then_some(()));
    let next_letter = || preceded(opt(dash), letter());
    let side = |third: Option<()>| CastlingSide::ALL[usize::from(third.is_some())];
    (letter(), next_letter(), opt(next_letter()))
        .map(|(_, _, third)| San::castling(side(third)))
        .parse(input)
}

fn piece_move(start: &[u8], language: Language) -> ByteResult<'_, MoveSyntax> {
    let is_english = language == Language::English;
    let is_ascii = start.first().is_some_and(u8::is_ascii);
    let with_piece_letter = (|input| piece(input, language), squares).map(|(role, san)| {
        MoveSyntax::new(san.with_role(role))
            .with_flag(MoveSyntax::LETTER_P, role == Role::Pawn && is_ascii)
    });
    let no_more_squares = not(alt((rank.map(drop), square.map(drop))));
    let without_piece_letter = terminated(squares, no_more_squares).map(|san| {
        let names_origin = san.from_rank().is_some();
        let is_lower_b = is_english && san.from_file() == Some(File::B) && !names_origin;
        MoveSyntax::new(san)
            .with_flag(MoveSyntax::COORDINATE_NOTATION, names_origin)
            .with_flag(MoveSyntax::LOWER_B, is_lower_b)
    });
    let lowercase_bishop = verify(preceded(literal("b"), squares), |_| is_english)
        .map(|san| MoveSyntax::new(san.with_role(Role::Bishop)));
    let (input, syntax) =
        verify(alt((with_piece_letter, without_piece_letter, lowercase_bishop)), names_pawn_file)
            .parse(start)?;

    let san = syntax.san();
    let can_promote = san.role() == Some(Role::Pawn) && Bitboard::BACK_RANKS.contains(san.target());
    if !can_promote && input.starts_with(b"N") {
        return Ok((input, syntax));
    }
    if syntax.has_flag(MoveSyntax::COORDINATE_NOTATION)
        && let Ok((rest, role)) = uci_promotion(input)
    {
        // With a separator the text is not UCI, so the Hungarian `a7-a8b` has two readings.
        let is_uci = start.len() - input.len() == "a7a8".len();
        let is_ambiguous = !is_uci
            && language.match_role(input).is_some_and(|(localized, _)| {
                localized != role && Role::PROMOTIONS.contains(&localized)
            });
        return match is_ambiguous {
            true => Err(no_match(input)),
            false => Ok((rest, syntax.with_promotion(Some(role)))),
        };
    }
    opt(|input| promotion(input, language)).map(|role| syntax.with_promotion(role)).parse(input)
}

/// Returns false for a pawn move that captures or names its rank, but does not name its file.
fn names_pawn_file(syntax: &MoveSyntax) -> bool {
    let san = syntax.san();
    san.role() != Some(Role::Pawn)
        || san.from_file().is_some()
        || !san.is_capture() && san.from_rank().is_none()
}

/// Parses the piece that moves. Its letter may be in lower case where that is not a file.
fn piece(input: &[u8], language: Language) -> ByteResult<'_, Role> {
    let variation_selector = satisfy_char(|character| matches!(character, '\u{fe0e}' | '\u{fe0f}'));
    delimited(not(file), |input| role(input, language), opt(variation_selector)).parse(input)
}

/// Parses a figurine, or a piece letter of `language`.
fn role(input: &[u8], language: Language) -> ByteResult<'_, Role> {
    if let Some((role, length)) = language.match_role(input) {
        return Ok((&input[length..], role));
    }
    match input {
        [b'P' | b'p', rest @ ..] if language == Language::English => Ok((rest, Role::Pawn)),
        [0x80..=0xff, ..] => map_char(Piece::from_figurine).map(|piece| piece.role).parse(input),
        _ => Err(no_match(input)),
    }
}

/// Parses the origin and the target, and returns them as a pawn move.
fn squares(input: &[u8]) -> ByteResult<'_, San> {
    let separator = opt(alt((value(true, capture), value(false, dash))));
    let with_origin = (opt(file), opt(rank), separator, square);
    let target_only = square.map(|to| (None, None, None, to));
    let inner_colon = terminated(literal(":"), peek(satisfy_char(|next| "+#=(".contains(next))));
    let (input, ((file, rank, separator, to), colon)) =
        (alt((with_origin, target_only)), opt(inner_colon)).parse(input)?;
    let is_capture = separator == Some(true) || colon.is_some();
    Ok((input, San::new(Role::Pawn, to, is_capture).with_origin(file, rank)))
}

fn capture(input: &[u8]) -> ByteResult<'_, char> {
    satisfy_char(|character| matches!(character, 'x' | 'X' | '×' | ':')).parse(input)
}

fn promotion(input: &[u8], language: Language) -> ByteResult<'_, Role> {
    let role = |input| role(input, language);
    let sign = opt(alt((literal("="), literal("/"), literal(":"))));
    let bare = terminated(role, end_of_move);
    preceded(sign, alt((bare, delimited(literal("("), role, literal(")"))))).parse(input)
}

/// Parses the lower-case letter of a promotion in UCI, which is English in every language.
fn uci_promotion(input: &[u8]) -> ByteResult<'_, Role> {
    let to_role = |byte: u8| {
        Role::PROMOTIONS.into_iter().find(|role| role.letter().to_ascii_lowercase() as u8 == byte)
    };
    terminated(map_byte(to_role), end_of_move).parse(input)
}

/// Parses a check marker. A `+` that starts a glyph, such as `+-` or `+=`, is not one.
fn check(input: &[u8]) -> ByteResult<'_, Check> {
    let glyph_tail = || satisfy_char(|next| is_dash(next) || "=/".contains(next));
    let plus = || terminated(literal("+"), not(glyph_tail()));
    let mate = satisfy_char(|character| matches!(character, '#' | '‡'));
    alt((value(Check::Check, (plus(), opt(plus()))), value(Check::Mate, mate))).parse(input)
}

pub(super) fn en_passant(input: &[u8]) -> ByteResult<'_, ()> {
    match input {
        [b'(', rest @ ..] => delimited(space0, bare_en_passant, (space0, literal(")"))).parse(rest),
        [b'[', rest @ ..] => delimited(space0, bare_en_passant, (space0, literal("]"))).parse(rest),
        _ => bare_en_passant(input),
    }
}

fn bare_en_passant(input: &[u8]) -> ByteResult<'_, ()> {
    let dot = || opt(literal("."));
    let letters = (literal("e"), opt((literal("."), opt(literal(" ")))), literal("p"), dot());
    let words = alt((literal("en passant"), literal("E.P.")));
    terminated(alt((letters.map(drop), words)), not(satisfy_char(char::is_alphanumeric)))
        .parse(input)
}
