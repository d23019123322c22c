//! Algebraic notation in any letter case: SAN, long algebraic, figurines, coordinates and shorthand.
//!
//! ```text
//! move      = castling | piece? squares promotion? | shorthand
//! castling  = "O" "O" "O"?                  also with "0"; joined by dashes, by spaces or by nothing
//! squares   = file? rank? (capture | dash)? file rank
//! shorthand = file capture? file promotion? | piece capture piece
//! promotion = ("=" | "/")? (piece | "(" piece ")")
//! ```

use nom::Parser;
use nom::combinator::opt;

use super::tokens::{self, Dialect, optional, symbol};
use crate::chess::{Bitboard, CastlingSide, Piece, Role};
use crate::language::Language;
use crate::notation::pattern::MovePattern;
use crate::options::Notation;
use crate::syntax::primitives::{dash, map_char, satisfy_char};
use crate::syntax::{ByteResult, no_match};

type Visit<'v, 'a> = &'v mut dyn FnMut(Notation, &'a [u8], MovePattern);

/// Passes each reading to `visit`, with the rest of `input`.
pub fn visit_readings<'a>(input: &'a [u8], dialect: Dialect, visit: Visit<'_, 'a>) {
    if let Ok((rest, side)) = castling(input, dialect) {
        return visit(Notation::San, rest, MovePattern::for_castling(Some(side)));
    }
    if let Ok((rest, role)) = piece(input, dialect) {
        let rest = dialect.skip_spaces(rest);
        visit_squares(rest, Some(role), dialect, visit);
        if let Ok((rest, pattern)) = captured_piece(rest, dialect) {
            visit_promotions(rest, MovePattern { role: Some(role), ..pattern }, dialect, visit);
        }
    }
    visit_squares(input, None, dialect, visit);
    if let Ok((rest, pattern)) = pawn_shorthand(input, dialect) {
        visit_promotions(rest, pattern, dialect, visit);
    }
}

fn visit_squares<'a>(input: &'a [u8], role: Option<Role>, dialect: Dialect, visit: Visit<'_, 'a>) {
    let destination_only =
        square(input, dialect).map(|(rest, to)| (rest, (Bitboard::FULL, false, to)));
    let results = [origin_and_destination(input, dialect), destination_only];
    for (rest, (origins, is_capture, destinations)) in results.into_iter().flatten() {
        let mut pattern = MovePattern::for_squares(role, origins, destinations);
        if is_capture {
            pattern.is_capture = Some(true);
        } else if dialect.is_pattern {
            pattern.is_capture = None;
        }
        // A lone `x` names no piece, and a lone rank before a square is a move number.
        let names_file = origins.is_subset(Bitboard::file(origins.lowest().file()));
        if role.is_some()
            || names_file
            || dialect.is_pattern
            || origins == Bitboard::FULL && !is_capture
        {
            visit_promotions(rest, pattern, dialect, visit);
        }
    }
}

fn visit_promotions<'a>(
    input: &'a [u8],
    pattern: MovePattern,
    dialect: Dialect,
    visit: Visit<'_, 'a>,
) {
    let notation = if pattern.role.is_none() { Notation::Uci } else { Notation::San };
    visit(notation, input, pattern);
    if pattern.role.is_some_and(|role| role != Role::Pawn) {
        return;
    }
    // The letter of a promotion in UCI is English in every language.
    let english = (notation == Notation::Uci).then_some(Language::English);
    for language in english.into_iter().chain([dialect.language]) {
        let is_pattern = dialect.is_pattern && notation != Notation::Uci;
        if let Ok((rest, role)) = promotion(input, Dialect { language, is_pattern, ..dialect }) {
            visit(notation, rest, MovePattern { promotion: Some(role), ..pattern });
        }
    }
}

fn castling(input: &[u8], dialect: Dialect) -> ByteResult<'_, CastlingSide> {
    let [b'O' | b'o' | b'0', after_first @ ..] = input else { return Err(no_match(input)) };
    // One kind of separator throughout keeps `O - O O - O` two moves.
    let next_letter = |input| {
        let (rest, dash) = opt(dash::<_, ()>).parse(dialect.skip_spaces(input)).ok()?;
        let [b'O' | b'o' | b'0', rest @ ..] = dialect.skip_spaces(rest) else { return None };
        Some((rest, (dash.is_some(), dash.is_none() && input.len() - rest.len() > 1)))
    };
    let (rest, separator) = next_letter(after_first).ok_or_else(|| no_match(input))?;
    Ok(match next_letter(rest).filter(|third| third.1 == separator) {
        Some((rest, _)) => (rest, CastlingSide::Queenside),
        None => (rest, CastlingSide::Kingside),
    })
}

/// Parses a figurine, or a piece letter of the language.
fn piece(input: &[u8], dialect: Dialect) -> ByteResult<'_, Role> {
    let language = dialect.language;
    let match_lowercase = || {
        let mut roles =
            Role::ALL[1..].iter().rev().map(|&role| (role, language.symbol(role).to_lowercase()));
        roles
            .find(|(_, text)| input.starts_with(text.as_bytes()))
            .map(|(role, text)| (role, text.len()))
    };
    let letter = match input {
        [b'a'..=b'z', ..] if dialect.is_pattern => None,
        _ if let Some(letter) = language.match_role(input) => Some(letter),
        [b'P' | b'p', ..] => Some((Role::Pawn, 1)),
        [0x80..=0xff, ..] if language == Language::Russian => match_lowercase(),
        _ => None,
    };
    if let Some((role, length)) = letter {
        return Ok((&input[length..], role));
    }
    let variation_selector = satisfy_char(|character| matches!(character, '\u{fe0e}' | '\u{fe0f}'));
    (map_char(Piece::from_figurine), opt(variation_selector))
        .map(|(piece, _)| piece.role)
        .parse(input)
}

fn file(input: &[u8], dialect: Dialect) -> ByteResult<'_, Bitboard> {
    match input {
        [b'?', rest @ ..] if dialect.is_pattern => Ok((rest, Bitboard::FULL)),
        [b'A'..=b'Z', ..] if dialect.is_pattern => Err(no_match(input)),
        _ => tokens::file(input),
    }
}

fn rank(input: &[u8], dialect: Dialect) -> ByteResult<'_, Bitboard> {
    match input {
        [b'?', rest @ ..] if dialect.is_pattern => Ok((rest, Bitboard::FULL)),
        _ => tokens::rank(input),
    }
}

fn square(input: &[u8], dialect: Dialect) -> ByteResult<'_, Bitboard> {
    let (rest, files) = file(input, dialect)?;
    let (rest, ranks) = rank(dialect.skip_spaces(rest), dialect)?;
    Ok((rest, files & ranks))
}

/// Parses a capture sign or a dash, and the spaces around it. Returns whether it is a capture.
fn separator(input: &[u8], dialect: Dialect) -> ByteResult<'_, bool> {
    let is_capture = |sign| matches!(sign, 'x' | 'X' | '×' | ':');
    let sign = satisfy_char(|sign| is_capture(sign) || crate::text::is_dash(sign) || sign == '→');
    let (rest, sign) = { sign }.parse(dialect.skip_spaces(input))?;
    Ok((dialect.skip_spaces(rest.trim_prefix(b">")), is_capture(sign)))
}

/// Returns the origins, whether there is a capture sign, and the destinations.
fn origin_and_destination(
    input: &[u8],
    dialect: Dialect,
) -> ByteResult<'_, (Bitboard, bool, Bitboard)> {
    let (rest, files) = optional(input, file(input, dialect));
    let (rest, ranks) = optional(rest, rank(rest, dialect));
    let (rest, is_capture) = optional(rest, separator(rest, dialect));
    if rest.len() == input.len() {
        return Err(no_match(input));
    }
    let (rest, destinations) = square(dialect.skip_spaces(rest), dialect)?;
    let origins = files.unwrap_or(Bitboard::FULL) & ranks.unwrap_or(Bitboard::FULL);
    Ok((rest, (origins, is_capture == Some(true), destinations)))
}

/// Parses the `xN` of `NxN`.
fn captured_piece(input: &[u8], dialect: Dialect) -> ByteResult<'_, MovePattern> {
    let (rest, true) = separator(input, dialect)? else { return Err(no_match(input)) };
    let (rest, role) = piece(rest, dialect)?;
    Ok((
        rest,
        MovePattern { captured_role: Some(role), is_capture: Some(true), ..MovePattern::ANY },
    ))
}

/// Parses a pawn capture that names only files, such as `dxc` or `dc`.
fn pawn_shorthand(input: &[u8], dialect: Dialect) -> ByteResult<'_, MovePattern> {
    let (rest, origins) = file(input, dialect)?;
    let (rest, is_capture) = optional(rest, separator(rest, dialect));
    let (rest, destinations) = file(rest, dialect)?;
    let pattern = MovePattern::for_squares(Some(Role::Pawn), origins, destinations);
    match is_capture {
        Some(false) => Err(no_match(input)),
        _ => Ok((rest, MovePattern { is_capture: Some(true), ..pattern })),
    }
}

fn promotion(input: &[u8], dialect: Dialect) -> ByteResult<'_, Role> {
    let rest = dialect.skip_spaces(input);
    let rest = dialect.skip_spaces(rest.trim_prefix(b"=").trim_prefix(b"/"));
    let Some(inner) = rest.strip_prefix(b"(") else { return piece(rest, dialect) };
    let (rest, role) = piece(inner, dialect)?;
    symbol(rest, &[(")", role)])
}
