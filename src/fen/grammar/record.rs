//! ```text
//! record    = placement (side (castling (en-passant (number number?)?)?)?)?
//! separator = (space | "_")+          before each field but the first
//! ```
//!
//! A token that is invalid in its position becomes a field without a value, so that parsing
//! continues and every invalid field is reported.

use nom::Parser;
use nom::branch::alt;
use nom::combinator::{not, opt, recognize, verify};
use nom::sequence::terminated;

use super::fields::{castling, en_passant, side};
use super::placement::{board, has_row_separator, placement_token};
use crate::chess::Board;
use crate::fen::ast::{Field, Record};
use crate::syntax::ByteResult;
use crate::syntax::primitives::{
    dash, literal, multispace0, satisfy_char, saturating_u64, space0, take_chars_while0,
    take_chars_while1,
};
use crate::text::{is_horizontal_whitespace, is_whitespace};

type Rule<'a, T> = fn(&'a [u8]) -> ByteResult<'a, T>;
type FieldResult<'a, T> = ByteResult<'a, Field<'a, T>>;

/// The context of a record, which determines where its tokens and the record itself end.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Dialect {
    /// The record is the whole input, apart from a final `;`.
    Fen,
    /// Operations may follow, so the clocks are present only if they are numbers.
    Epd,
    /// Any text may follow, so an invalid token is a field only if the next field is valid, and a
    /// number that starts a move or a result is not a clock.
    Embedded,
}

impl Dialect {
    fn is_separator(self, character: char) -> bool {
        match self {
            _ if character == '_' => true,
            Self::Fen => is_whitespace(character),
            Self::Epd => is_whitespace(character) || character.is_control(),
            Self::Embedded => is_horizontal_whitespace(character),
        }
    }

    fn is_token_char(self, character: char) -> bool {
        match self {
            Self::Fen | Self::Epd => character != ';' && !self.is_separator(character),
            Self::Embedded => character.is_alphanumeric() || "-+/[".contains(character),
        }
    }

    fn separator(self, input: &[u8]) -> ByteResult<'_, &[u8]> {
        take_chars_while1(|character| self.is_separator(character)).parse(input)
    }

    fn token(self, input: &[u8]) -> ByteResult<'_, &[u8]> {
        take_chars_while1(|character| self.is_token_char(character)).parse(input)
    }

    fn token_end(self, input: &[u8]) -> ByteResult<'_, ()> {
        not(satisfy_char(|next| self.is_token_char(next))).parse(input)
    }

    /// Parses one whole token with `rule`.
    fn valid_field<'a, T>(self, rule: Rule<'a, T>, input: &'a [u8]) -> FieldResult<'a, T> {
        let (rest, value) = rule(input)?;
        self.token_end(rest)?;
        Ok((rest, Field { text: &input[..input.len() - rest.len()], value: Some(value) }))
    }

    /// Parses a separator and a field that `rule` accepts.
    fn next_valid_field<'a, T>(self, rule: Rule<'a, T>, input: &'a [u8]) -> FieldResult<'a, T> {
        self.valid_field(rule, self.separator(input)?.0)
    }

    /// Parses a separator and any field. `next_rule` is the rule of the field after it.
    fn next_field<'a, T, U>(
        self,
        rule: Rule<'a, T>,
        next_rule: Rule<'a, U>,
        input: &'a [u8],
    ) -> FieldResult<'a, T> {
        let (input, _) = self.separator(input)?;
        if let Ok(valid) = self.valid_field(rule, input) {
            return Ok(valid);
        }
        let (rest, text) = self.token(input)?;
        if self == Self::Embedded {
            self.next_valid_field(next_rule, rest)?;
        }
        Ok((rest, Field { text, value: None }))
    }

    /// Parses a separator and a clock, which only a complete FEN may have invalid.
    fn next_clock<'a>(self, embedded_rule: Rule<'a, u64>, input: &'a [u8]) -> FieldResult<'a, u64> {
        match self {
            Self::Fen => self.next_field(saturating_u64, saturating_u64, input),
            Self::Epd => self.next_valid_field(saturating_u64, input),
            Self::Embedded => self.next_valid_field(embedded_rule, input),
        }
    }

    /// Parses a placement, valid or not.
    fn placement_field(self, input: &[u8]) -> FieldResult<'_, Board> {
        self.valid_field(board, input).or_else(|_| {
            let token_rest = take_chars_while0(|character| self.is_token_char(character));
            let (rest, text) = recognize((placement_token, token_rest)).parse(input)?;
            Ok((rest, Field { text, value: None }))
        })
    }
}

/// Parses a halfmove clock, but not the start of `24. Kd2`, `24… Kd7` or `1:0`.
fn embedded_halfmove_clock(input: &[u8]) -> ByteResult<'_, u64> {
    let separator = || (space0, alt((dash.map(drop), literal(":"))), space0);
    let result =
        alt(((literal("1"), separator(), literal("0")), (literal("0"), separator(), literal("1"))));
    not(result).parse(input)?;
    terminated(saturating_u64, not(dots)).parse(input)
}

/// Parses the last field, but not the start of `24. Kd2` or `1–0`. Unlike the halfmove clock, this
/// field often ends a sentence, so a dot excludes it only before a move.
fn embedded_move_number(input: &[u8]) -> ByteResult<'_, u64> {
    let token = take_chars_while1(|next| !is_whitespace(next));
    let numbered_move =
        (dots, opt((multispace0, dots)), multispace0, verify(token, resembles_move)).map(drop);
    let score = (dash, saturating_u64).map(drop);
    terminated(saturating_u64, not(alt((numbered_move, score)))).parse(input)
}

fn dots(input: &[u8]) -> ByteResult<'_, &[u8]> {
    take_chars_while1(|character| matches!(character, '.' | '…')).parse(input)
}

/// Returns whether `token` has the form of a move in any language: it is castling or contains a
/// square, and is not a FEN placement.
fn resembles_move(token: &[u8]) -> bool {
    let letter = || satisfy_char::<_, ()>(|letter| "Oo0".contains(letter));
    let has_square = token.array_windows().any(|pair| matches!(pair, [b'a'..=b'h', b'1'..=b'8']));
    (letter(), dash, letter()).parse(token).is_ok() || has_square && !has_row_separator(token)
}

/// Parses `3+3` or `+0+0`, the remaining or given checks of three-check.
fn check_counters(input: &[u8]) -> ByteResult<'_, &[u8]> {
    recognize((opt(literal("+")), saturating_u64, literal("+"), saturating_u64)).parse(input)
}

/// Parses `field` if it is present, unless the `previous` field is absent.
fn after<'a, T, U>(
    previous: &Option<T>,
    field: impl FnOnce(&'a [u8]) -> ByteResult<'a, U>,
    input: &'a [u8],
) -> (&'a [u8], Option<U>) {
    if previous.is_some()
        && let Ok((rest, field)) = field(input)
    {
        (rest, Some(field))
    } else {
        (input, None)
    }
}

/// Parses a record. It fails only if the input is empty or starts with whitespace.
pub(in crate::fen) fn record(dialect: Dialect, input: &[u8]) -> ByteResult<'_, Record<'_>> {
    let side_field = |input| dialect.next_field(side, castling, input);
    let castling_field = |input| dialect.next_field(castling, en_passant, input);
    let en_passant_field = |input| dialect.next_field(en_passant, embedded_halfmove_clock, input);
    let counters = |input| dialect.next_valid_field(check_counters, input);
    let halfmove_clock_field = |input| dialect.next_clock(embedded_halfmove_clock, input);
    let move_number_field = |input| dialect.next_clock(embedded_move_number, input);

    let (rest, placement) = dialect.placement_field(input)?;
    let (rest, turn) = opt(side_field).parse(rest)?;
    let (rest, castling) = after(&turn, castling_field, rest);
    let (rest, en_passant) = after(&castling, en_passant_field, rest);
    let (rest, remaining_checks) = after(&en_passant, counters, rest);
    let (rest, halfmove_clock) = after(&en_passant, halfmove_clock_field, rest);
    let (rest, move_number) = after(&halfmove_clock, move_number_field, rest);
    let (rest, given_checks) = after(&en_passant, counters, rest);
    let check_counters = remaining_checks.or(given_checks).map(|field| field.text);
    let record = Record {
        placement,
        turn,
        castling,
        en_passant,
        halfmove_clock,
        move_number,
        check_counters,
    };
    Ok((rest, record))
}
