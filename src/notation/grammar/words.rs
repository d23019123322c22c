//! English words, as a move is spoken.
//!
//! ```text
//! move      = castling | piece? origin? action? promotion?      with a destination, capture or promotion
//! castling  = "castle" side? | side "castle"
//! origin    = ("from" | "on")? (square | file | rank)
//! action    = "to"? square | "takes" piece? ("on"? square | file)?
//! promotion = ("promote to" | "equals")? piece | "queens"
//! ```

use super::tokens::{en_passant, file, keyword, optional, rank, skip_keyword, skip_spaces, word};
use crate::chess::{Bitboard, CastlingSide, Rank, Role};
use crate::notation::pattern::MovePattern;
use crate::syntax::{ByteResult, no_match};

const ARTICLES: &[&str] = &["the", "my", "your"];

pub fn spoken_move(input: &[u8]) -> ByteResult<'_, MovePattern> {
    if let Ok((rest, side)) = castling(input) {
        return Ok((rest, MovePattern::for_castling(side)));
    } else if let Ok((rest, ())) = en_passant(input) {
        return Ok((rest, MovePattern { is_en_passant: true, ..MovePattern::ANY }));
    }
    let input = skip_keyword(skip_keyword(input, &["move", "play"]), ARTICLES);
    let (rest, early_file) = optional(input, file_of_piece(input));
    let (rest, role) = optional(rest, piece(rest));
    let unqualified = early_file.unwrap_or(Bitboard::FULL);
    // A square is the origin only if an action follows it. Without a word, `e4 e5` may be two moves.
    let has_verb = |(rest, _): &(&[u8], _)| role.is_some() || square(rest).is_err();
    let (rest, pattern) = origin(rest)
        .and_then(|origin| Some(origin).filter(has_verb).ok_or_else(|| no_match(input)))
        .and_then(|(rest, origins)| action(rest, role, origins & unqualified))
        .or_else(|_| action(rest, role, unqualified))
        .unwrap_or((
            rest,
            MovePattern {
                role: Some(role.unwrap_or(Role::Pawn)),
                origins: unqualified,
                ..MovePattern::ANY
            },
        ));
    let has_action = pattern.destinations != Bitboard::FULL || pattern.is_capture.is_some();
    let may_promote = pattern.role.is_none_or(|role| role == Role::Pawn);
    match promotion(rest, pattern.destinations.is_subset(Bitboard::BACK_RANKS)) {
        _ if pattern.origins.is_empty() => Err(no_match(input)),
        Ok((rest, role)) if may_promote => {
            Ok((rest, MovePattern { promotion: Some(role), ..pattern }))
        }
        _ if has_action => Ok((rest, pattern)),
        _ => Err(no_match(input)),
    }
}

fn castling(input: &[u8]) -> ByteResult<'_, Option<CastlingSide>> {
    let (rest, early_side) = optional(input, side(input));
    let (rest, ()) = keyword(rest, &["castles", "castle", "castling"])?;
    if early_side.is_some() {
        return Ok((rest, early_side));
    }
    Ok(optional(rest, side(skip_keyword(skip_keyword(rest, &["on", "to"]), ARTICLES))))
}

fn side(input: &[u8]) -> ByteResult<'_, CastlingSide> {
    use CastlingSide::{Kingside, Queenside};
    let words = [
        ("kingside", Kingside),
        ("short", Kingside),
        ("queenside", Queenside),
        ("long", Queenside),
    ];
    word(input, &words).or_else(|_| {
        let (rest, side) = word(input, &[("king", Kingside), ("queen", Queenside)])?;
        word(skip_keyword(rest, &["-", "'s", "’s"]), &[("side", side)])
    })
}

fn piece(input: &[u8]) -> ByteResult<'_, Role> {
    word(input, &Role::ALL.map(|role| (role.lowercase_name(), role)))
}

/// Parses the `e` of `e pawn` or `a-rook`.
fn file_of_piece(input: &[u8]) -> ByteResult<'_, Bitboard> {
    let (rest, files) = lone_file(input)?;
    let rest = skip_keyword(rest, &["-"]);
    piece(rest).map(|_| (rest, files))
}

fn lone_file(input: &[u8]) -> ByteResult<'_, Bitboard> {
    let (rest, files) = file(skip_spaces(input))?;
    if rest.first().is_some_and(u8::is_ascii_alphanumeric) {
        Err(no_match(input))
    } else {
        Ok((rest, files))
    }
}

fn spoken_rank(input: &[u8]) -> ByteResult<'_, Bitboard> {
    const NAMES: [&str; 8] = ["one", "two", "three", "four", "five", "six", "seven", "eight"];
    let names: [_; 8] =
        std::array::from_fn(|index| (NAMES[index], Bitboard::rank(Rank::ALL[index])));
    rank(skip_spaces(input)).or_else(|_| word(input, &names))
}

fn square(input: &[u8]) -> ByteResult<'_, Bitboard> {
    let (rest, files) = file(skip_spaces(input))?;
    let (rest, ranks) = spoken_rank(rest)?;
    Ok((rest, files & ranks))
}

fn origin(input: &[u8]) -> ByteResult<'_, Bitboard> {
    let input = skip_keyword(input, &["from", "on", "at"]);
    square(input).or_else(|_| lone_file(input)).or_else(|_| spoken_rank(input))
}

fn action(input: &[u8], role: Option<Role>, origins: Bitboard) -> ByteResult<'_, MovePattern> {
    let Ok((rest, ())) = keyword(input, &["takes", "take", "captures", "capture", "x"]) else {
        let (rest, destinations) =
            square(skip_keyword(skip_keyword(input, &["moves", "goes"]), &["to"]))?;
        return Ok((rest, MovePattern::for_squares(role, origins, destinations)));
    };
    let rest = skip_keyword(rest, ARTICLES);
    let (rest, captured_role) = optional(rest, piece(rest));
    let target = skip_keyword(rest, &["on", "at"]);
    let (rest, destinations) = optional(rest, square(target).or_else(|_| lone_file(target)));
    let pattern = MovePattern::for_squares(role, origins, destinations.unwrap_or(Bitboard::FULL));
    // `takes on e5` is a capture by any piece.
    let role = if origins == Bitboard::FULL { role } else { pattern.role };
    Ok((rest, MovePattern { role, is_capture: Some(true), captured_role, ..pattern }))
}

/// `is_implied` is whether the move reaches a back rank, so that a piece alone is its promotion.
fn promotion(input: &[u8], is_implied: bool) -> ByteResult<'_, Role> {
    let after_comma = skip_keyword(skip_keyword(input, &[","]), &["and"]);
    let verbs = ["promotes", "promote", "promoting", "promotion", "equals", "="];
    match keyword(after_comma, &verbs) {
        Ok((rest, ())) => piece(skip_keyword(skip_keyword(rest, &["to"]), &["a"])),
        Err(_) => word(after_comma, &[("queens", Role::Queen)])
            .or_else(|error| if is_implied { piece(input) } else { Err(error) }),
    }
}
