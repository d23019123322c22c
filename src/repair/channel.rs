//! The channel model: how likely a player is to write a token for a move.
//!
//! Every cost is a negative log probability in nats, relative to writing the move correctly.

use super::confusion::substitution_cost;
use super::token::{MoveToken, Notation};
use crate::chess::{Bitboard, File, Move, Piece, Position, Rank, Role};
use crate::notation::MovePattern;
use crate::notation::grammar::parse_shorthand;
use crate::san::{Check, InvalidMove, MoveSyntax, San};
use crate::text::{decode_chars, find_latin_homoglyph, is_dash};

/// A token that has nothing in common with its move. No spelling costs more.
pub const UNRELATED_COST: f32 = 12.0;
/// A move that the syntax diagnosis suggests, such as `Nf3` for the German `Sf3`.
const SUGGESTED_COST: f32 = 1.5;
const OMITTED_ROLE_COST: f32 = 5.0;
const OMITTED_COORDINATE_COST: f32 = 5.0;
const OMITTED_ORIGIN_COST: f32 = 2.5;
const OMITTED_PROMOTION_COST: f32 = 2.5;
const REDUNDANT_ORIGIN_COST: f32 = 3.5;
/// Each coordinate that a capture omits, and a victim that it names, as in `dxc` and `NxN`.
const SHORTHAND_COST: f32 = 1.2;
/// Shorthand that fits its move, even if SAN would add an origin to tell two pieces apart.
const MAX_EXACT_SHORTHAND_COST: f32 = 3.0 * SHORTHAND_COST;
const EXTRA_CHARACTER_COST: f32 = 7.5;
/// A target with its rank first, as in `N3f`.
const TRANSPOSITION_COST: f32 = 2.0;
/// Castling written as the move of the king, as in `Kg1`.
const CASTLING_AS_KING_MOVE_COST: f32 = 3.0;
const FALSE_MARKER_COST: f32 = 6.0;
/// A trailing `x` on a move that is neither a capture nor a check.
const FALSE_TRAILING_MARKER_COST: f32 = 3.0;
const MAX_OMITTED_MARKER_COST: f32 = 6.0;
/// A `+` on a mate, or a `#` on a check.
const WRONG_CHECK_KIND_COST: f32 = 2.0;

/// The number of characters, markers aside, beyond which a token is unrelated to every move.
const MAX_SYMBOL_COUNT: usize = 7;

/// The cost of omitting a marker, which depends on how consistently the sheet writes it.
#[derive(Clone, Copy, Debug)]
pub struct OmissionCosts {
    capture: f32,
    check: f32,
}

impl OmissionCosts {
    /// Compares the markers in `tokens` with those that its legal prefix omits.
    pub fn estimate(tokens: &[MoveToken], mut position: Position, notation: Notation) -> Self {
        let sans = || tokens.iter().filter_map(|token| Some(token.syntax?.san()));
        let (mut omitted_captures, mut omitted_checks) = (0, 0);
        for token in tokens.iter().filter(|token| !token.is_optional) {
            let Some(syntax) = token.syntax else { break };
            let Some(mv) = notation.resolve(&position, syntax) else { break };
            position.make_move(mv);
            omitted_captures += usize::from(mv.is_capture() && !syntax.san().is_capture());
            omitted_checks += usize::from(position.is_check() && syntax.san().check().is_none());
        }
        let compute_cost = |written_count: usize, omitted_count: usize| {
            let odds = written_count as f32 / (omitted_count as f32 + 0.1);
            odds.ln_1p().min(MAX_OMITTED_MARKER_COST)
        };
        Self {
            capture: compute_cost(sans().filter(|san| san.is_capture()).count(), omitted_captures),
            check: compute_cost(sans().filter_map(San::check).count(), omitted_checks),
        }
    }
}

/// One character of the full spelling of a move.
#[derive(Clone, Copy)]
struct Field {
    symbol: u8,
    /// The cost of writing the field at all.
    presence_cost: f32,
    omission_cost: f32,
}

/// A token, normalised for comparison with moves.
#[derive(Clone, Debug)]
pub struct Spelling {
    pub syntax: Option<MoveSyntax>,
    /// The characters other than markers and separators, in ASCII with English piece letters.
    pub symbols: Vec<u8>,
    /// The squares on a file or rank that the token names, or all if it names none.
    pub targets: Bitboard,
    notation: Notation,
    has_capture_marker: bool,
    check_marker: Option<Check>,
    /// Whether the token ends in `x`, which players write for a capture and for a check.
    has_trailing_marker: bool,
    is_transposed: bool,
    suggestions: Vec<San>,
    /// The capture that the token names, if it is shorthand without an error.
    shorthand: Option<MovePattern>,
    omission_costs: OmissionCosts,
}

impl Spelling {
    pub fn new(
        source: &[u8],
        syntax: Option<MoveSyntax>,
        notation: Notation,
        omission_costs: OmissionCosts,
    ) -> Self {
        let mut spelling = Self {
            syntax,
            symbols: Vec::with_capacity(MAX_SYMBOL_COUNT + 1),
            targets: Bitboard::FULL,
            notation,
            has_capture_marker: false,
            check_marker: None,
            has_trailing_marker: false,
            is_transposed: false,
            suggestions: Vec::new(),
            shorthand: None,
            omission_costs,
        };
        if let Some(san) = syntax.map(MoveSyntax::san) {
            let (bytes, length) = san.to_ascii_bytes();
            bytes[..length].iter().for_each(|&byte| spelling.push_character(byte.into()));
            if let Some(to) = san.to() {
                spelling.targets = Bitboard::file(to.file()) | Bitboard::rank(to.rank());
            }
            return spelling;
        }
        let body = source.strip_suffix(b"x").unwrap_or(source);
        spelling.has_trailing_marker = body.len() < source.len();
        let mut characters = decode_chars(body).peekable();
        while let Some(character) = characters.next() {
            // A `+` before a rank is no check marker, but a misread file.
            if character == '+' && characters.peek().is_some_and(char::is_ascii_digit) {
                spelling.push_symbol(character);
                continue;
            }
            let is_letter = |role: &Role| notation.language.letter(*role) == Some(character);
            let figurine_role = || Piece::from_figurine(character).map(|piece| piece.role);
            let role = Role::ALL.into_iter().find(is_letter).or_else(figurine_role);
            let latin = || find_latin_homoglyph(character).map_or(character, |latin| latin.0);
            spelling.push_character(role.map_or_else(latin, Role::letter));
        }
        if let [] | [.., b'A'..=b'Z'] = spelling.symbols[..spelling.symbols.len().saturating_sub(2)]
            && let [.., rank @ b'1'..=b'8', file @ b'a'..=b'h'] = &mut spelling.symbols[..]
        {
            std::mem::swap(rank, file);
            spelling.is_transposed = true;
        }
        spelling.suggestions = InvalidMove::diagnose(source, notation.language).suggestions;
        spelling.shorthand = parse_shorthand(source, notation.language);
        spelling
    }

    fn push_character(&mut self, character: char) {
        match character {
            'x' | 'X' | '×' | ':' => self.has_capture_marker = true,
            '+' => self.check_marker = Some(Check::Check),
            '#' => self.check_marker = Some(Check::Mate),
            '=' | '.' | '(' | ')' | ' ' => {}
            _ if is_dash(character) => {}
            _ => self.push_symbol(character),
        }
    }

    fn push_symbol(&mut self, character: char) {
        if self.symbols.len() <= MAX_SYMBOL_COUNT {
            self.symbols.push(if character.is_ascii() { character as u8 } else { b'?' });
        }
    }

    /// Returns whether the token says nothing about its move, as `???` does.
    pub fn is_lost(&self) -> bool {
        self.syntax.is_none() && self.symbols.iter().all(|&symbol| symbol == b'?')
    }

    /// Returns the role whose upper-case letter the token starts with.
    pub fn named_role(&self) -> Option<Role> {
        let letter = char::from(*self.symbols.first()?);
        Role::ALL.into_iter().find(|role| role.letter() == letter)
    }

    pub fn has_marker(&self) -> bool {
        self.has_capture_marker || self.check_marker.is_some()
    }

    /// Returns the legal move that the parser would play for the token.
    #[inline]
    pub fn resolve(&self, position: &Position) -> Option<Move> {
        self.notation.resolve(position, self.syntax?)
    }

    /// Returns whether the token claims a capture or check that `mv`, leading to `after`, is not.
    #[inline]
    pub fn has_false_marker(&self, mv: Move, after: &Position) -> bool {
        self.has_capture_marker && !mv.is_capture()
            || self.check_marker.is_some() && !after.is_check()
    }

    /// Returns the cost of this token for `mv`, which leads from `before` to `after`.
    pub fn cost(&self, before: &Position, mv: Move, after: &Position) -> f32 {
        let character_cost = if self.resolve(before) == Some(mv) {
            self.redundant_origin_cost(before, mv)
        } else if self.is_lost() {
            0.0
        } else if self.suggestions.iter().any(|&san| matches_move(san, mv)) {
            SUGGESTED_COST
        } else if self.shorthand.is_some_and(|pattern| pattern.matches(before, mv)) {
            self.character_cost(before, mv).min(MAX_EXACT_SHORTHAND_COST)
        } else {
            self.character_cost(before, mv)
        };
        (character_cost + self.marker_cost(mv, after)).min(UNRELATED_COST)
    }

    fn marker_cost(&self, mv: Move, after: &Position) -> f32 {
        // A `?` or a trailing `x` may stand for either marker.
        let omission_factor = f32::from(!self.symbols.contains(&b'?') && !self.has_trailing_marker);
        let capture_cost = match (self.has_capture_marker, mv.is_capture()) {
            (true, false) => FALSE_MARKER_COST,
            (false, true) if !self.has_full_origin() => {
                omission_factor * self.omission_costs.capture
            }
            _ => 0.0,
        };
        let check_cost = match (self.check_marker, after.check_mark()) {
            (Some(_), None) => FALSE_MARKER_COST,
            (None, Some(_)) => omission_factor * self.omission_costs.check,
            (written, actual) => f32::from(written != actual) * WRONG_CHECK_KIND_COST,
        };
        let is_trailing_marker_false =
            self.has_trailing_marker && !mv.is_capture() && !after.is_check();
        capture_cost + check_cost + f32::from(is_trailing_marker_false) * FALSE_TRAILING_MARKER_COST
    }

    /// Returns whether the token is in long notation, which always names the origin square.
    fn has_full_origin(&self) -> bool {
        let san = self.syntax.map(MoveSyntax::san);
        san.is_some_and(|san| san.from_file().is_some() && san.from_rank().is_some())
    }

    /// Returns the cost of naming an origin that `mv`, the move as written, does not need.
    fn redundant_origin_cost(&self, position: &Position, mv: Move) -> f32 {
        let has_origin = |san: San| san.from_file().is_some() || san.from_rank().is_some();
        let is_redundant = self.syntax.is_some_and(|syntax| has_origin(syntax.san()))
            && !self.has_full_origin()
            && !has_origin(position.unmarked_san(mv));
        f32::from(is_redundant) * REDUNDANT_ORIGIN_COST
    }

    fn character_cost(&self, position: &Position, mv: Move) -> f32 {
        if self.symbols.len() > MAX_SYMBOL_COUNT {
            return UNRELATED_COST;
        }
        let cost = self.edit_distance(&self.list_fields(position, mv))
            + f32::from(self.is_transposed) * TRANSPOSITION_COST;
        let Some(side) = mv.castling_side() else { return cost };
        let letter = Field { symbol: b'O', presence_cost: 0.0, omission_cost: OMITTED_ROLE_COST };
        self.edit_distance(&[Some(letter); 3][..2 + side as usize])
            .min(cost + CASTLING_AS_KING_MOVE_COST)
    }

    /// Returns the role, origin, victim, target and promotion of `mv`, as far as it has them.
    fn list_fields(&self, position: &Position, mv: Move) -> [Option<Field>; 7] {
        let field = |symbol: char, presence_cost, omission_cost| {
            Some(Field { symbol: symbol as u8, presence_cost, omission_cost })
        };
        let (san, is_pawn) = (position.unmarked_san(mv), mv.role() == Role::Pawn);
        let is_coordinate_notation =
            self.syntax.is_some_and(|syntax| syntax.has_flag(MoveSyntax::COORDINATE_NOTATION));
        // Shorthand is never valid SAN, so it does not explain a token that is.
        let is_shorthand = mv.is_capture() && self.syntax.is_none();
        let origin = |symbol: char, is_required: bool| match is_required {
            _ if self.has_full_origin() => field(symbol, 0.0, OMITTED_COORDINATE_COST),
            true if is_pawn && !is_shorthand => field(symbol, 0.0, OMITTED_COORDINATE_COST),
            true => field(symbol, 0.0, OMITTED_ORIGIN_COST),
            false => field(symbol, REDUNDANT_ORIGIN_COST, 0.0),
        };
        let target = |symbol: char| {
            field(symbol, 0.0, if is_shorthand { SHORTHAND_COST } else { OMITTED_COORDINATE_COST })
        };
        let has_role_letter = !is_pawn && !is_coordinate_notation;
        let victim = position.board.role_or_pawn(mv.to());
        [
            field(mv.role().letter(), 0.0, f32::from(has_role_letter) * OMITTED_ROLE_COST),
            origin(File::label(mv.from().file()), san.from_file().is_some()),
            origin(Rank::label(mv.from().rank()), san.from_rank().is_some()),
            field(victim.letter(), SHORTHAND_COST, 0.0).filter(|_| is_shorthand),
            target(mv.to().file().label()),
            target(mv.to().rank().label()),
            mv.promotion().and_then(|role| field(role.letter(), 0.0, OMITTED_PROMOTION_COST)),
        ]
    }

    /// Returns the weighted Levenshtein distance from the present `fields` to the symbols.
    fn edit_distance(&self, fields: &[Option<Field>]) -> f32 {
        // `row[count]` is the distance from the fields so far to the first `count` symbols.
        let mut row = [0.0; MAX_SYMBOL_COUNT + 1];
        for count in 1..row.len() {
            row[count] = row[count - 1] + EXTRA_CHARACTER_COST;
        }
        for field in fields {
            let Some(field) = field else { continue };
            let mut diagonal = row[0];
            row[0] += field.omission_cost;
            for (index, &symbol) in self.symbols.iter().enumerate() {
                let written =
                    diagonal + field.presence_cost + substitution_cost(field.symbol, symbol);
                let extra_cost = if symbol == b'?' { SHORTHAND_COST } else { EXTRA_CHARACTER_COST };
                diagonal = row[index + 1];
                row[index + 1] =
                    written.min(diagonal + field.omission_cost).min(row[index] + extra_cost);
            }
        }
        row[self.symbols.len()]
    }
}

/// Returns whether `san` describes `mv`, markers aside.
pub fn matches_move(san: San, mv: Move) -> bool {
    match (san.castling_side(), mv.castling_side()) {
        (None, None) => {
            (san.role(), san.to(), san.promotion())
                == (Some(mv.role()), Some(mv.to()), mv.promotion())
                && san.origins().contains(mv.from())
                && (mv.role() != Role::Pawn || san.movement().is_pawn_push() != mv.is_capture())
        }
        (written, actual) => written == actual,
    }
}
