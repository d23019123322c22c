//! The cells of a scoresheet: one for each ply that the text gives evidence of.

use super::channel::{OmissionCosts, Spelling};
use super::numbering::{MAX_FILLED_OMISSION_LENGTH, measure_omissions};
use super::token::{MoveToken, Notation};
use crate::chess::{Color, Move, Outcome, Position, Role, Square};
use crate::san::{MoveSyntax, San};
use crate::text::{decode_chars, is_dash};

/// Ignoring a token that is no move of the game.
const EXTRA_TOKEN_COST: f32 = 13.5;
/// Ignoring a ply that only one of two sheets has.
const UNMATCHED_TOKEN_COST: f32 = 6.0;
/// Ignoring a ply that the move numbers imply.
const IGNORED_OMISSION_COST: f32 = 2.5;
/// Ignoring a last move of a king to the centre.
const RESULT_SIGNAL_COST: f32 = 2.5;
/// Ignoring a number that does not fit the sequence, and may be a move.
const STRAY_NUMBER_COST: f32 = 3.0;
/// Reading a glyph as a lost move.
const GLYPH_AS_MOVE_COST: f32 = 3.0;

/// The evidence for one ply.
#[derive(Clone, Debug, Default)]
pub struct Cell {
    /// Identifies the cell while others are inserted.
    pub id: usize,
    /// `None` for a ply that only the move numbers, the other sheet or the user implies.
    pub token: Option<MoveToken>,
    pub spelling: Option<Spelling>,
    /// What the opponent's sheet has for this ply.
    pub other_spelling: Option<Spelling>,
    /// Whether the cell may well be no ply, so that the search always tries to skip it.
    pub is_optional: bool,
    /// Whether it may be a king that was put in the centre to record the result.
    pub is_result_signal: bool,
    /// Whether the move numbers skip more plies before it than the decoder guesses.
    pub follows_long_omission: bool,
    pub deletion_cost: f32,
    /// The user's answer: the move, or `Some(None)` for no move.
    pub constraint: Option<Option<Move>>,
    /// The move number and side at which the move of `constraint` must be played, if they are fixed.
    pub required_ply: Option<(u64, Color)>,
    /// For a cell that a confirmed insertion added, the index of that step in its path.
    pub inserted_step_index: Option<usize>,
}

impl Cell {
    /// Returns the spellings that say something about the move, the own sheet's first.
    pub fn spellings(&self) -> impl Iterator<Item = &Spelling> {
        self.spelling.iter().chain(&self.other_spelling).filter(|spelling| !spelling.is_lost())
    }

    pub fn has_optional_token(&self) -> bool {
        self.token.is_some_and(|token| token.is_optional)
    }

    /// Returns the move that the cell names without an edit, if it is legal.
    #[inline]
    pub fn literal_move(&self, position: &Position) -> Option<Move> {
        if let Some(constraint) = self.constraint {
            return constraint.filter(|&mv| self.allows_ply(position) && position.is_legal(mv));
        }
        let own = self.spelling.as_ref().and_then(|spelling| spelling.resolve(position));
        own.or_else(|| self.other_spelling.as_ref()?.resolve(position))
    }

    /// Plays and returns the [literal move](Self::literal_move), if there is one.
    #[inline]
    pub fn play_literal_move(&self, position: &mut Position) -> Option<Move> {
        // Most of the search is spent here, so a normal move is played without being packed.
        if let (Some(Spelling { syntax: Some(syntax), .. }), None) =
            (&self.spelling, self.constraint)
            && let Some(mv) = position.resolve_fast(*syntax)
        {
            position.make_normal_move(mv);
            return Some(mv.pack());
        }
        self.literal_move(position).inspect(|&mv| position.make_move(mv))
    }

    /// Returns whether a legal literal move needs no comparison with the other legal moves.
    pub fn is_unambiguous(&self) -> bool {
        let mut spellings = self.spellings();
        let agrees_with = |first: &Spelling| {
            first.syntax.is_some() && spellings.all(|other| other.symbols == first.symbols)
        };
        self.constraint.is_some() || self.spellings().next().is_some_and(agrees_with)
    }

    /// Returns whether `later` holds the same token as this cell, markers aside.
    pub fn is_repeated_by(&self, later: &Self) -> bool {
        let pair = self.spelling.as_ref().zip(later.spelling.as_ref());
        pair.is_some_and(|(first, second)| first.symbols == second.symbols && !first.is_lost())
    }

    /// Returns whether the user's answer, if any, allows `mv` here. `None` is no move.
    #[inline]
    pub fn allows(&self, mv: Option<Move>) -> bool {
        self.constraint.is_none_or(|constraint| constraint == mv)
    }

    /// Returns whether the user's answer, if any, allows this cell at the ply of `position`.
    #[inline]
    pub fn allows_ply(&self, position: &Position) -> bool {
        self.required_ply.is_none_or(|ply| ply == (position.move_number, position.turn))
    }

    /// Returns whether the own sheet claims a capture or check that `mv` is not.
    #[inline]
    pub fn has_false_marker(&self, mv: Move, after: &Position) -> bool {
        self.spelling.as_ref().is_some_and(|spelling| spelling.has_false_marker(mv, after))
    }

    /// Returns the cost of the text of this cell for `mv`, which leads from `before` to `after`.
    pub fn cost(&self, before: &Position, mv: Move, after: &Position) -> f32 {
        if self.constraint == Some(Some(mv)) {
            return 0.0;
        }
        let spellings = self.spelling.iter().chain(&self.other_spelling);
        let text_cost: f32 = spellings.map(|spelling| spelling.cost(before, mv, after)).sum();
        let is_glyph = self.has_optional_token() && self.spellings().next().is_none();
        text_cost + f32::from(is_glyph) * GLYPH_AS_MOVE_COST
    }

    /// Returns the cell for a ply that the two sheets have as `own` and `other`.
    pub fn merge(own: Option<&Self>, other: Option<&Self>) -> Self {
        let mut merged = own.cloned().unwrap_or_default();
        merged.other_spelling = other.and_then(|other| other.spelling.clone());
        match (own, other) {
            (Some(own), Some(other)) => {
                merged.deletion_cost += other.deletion_cost;
                merged.follows_long_omission &= other.follows_long_omission;
                merged.is_optional &= own.is_optional && other.is_optional;
            }
            (Some(only), None) | (None, Some(only)) => {
                merged.deletion_cost = only.deletion_cost.min(UNMATCHED_TOKEN_COST);
                merged.is_optional = true;
            }
            (None, None) => {}
        }
        merged
    }
}

/// Returns a cell for each of `tokens`, and for each ply that their move numbers skip.
pub fn build_cells(
    source: &[u8],
    tokens: &[MoveToken],
    start: Position,
    outcome: Outcome,
    notation: Notation,
) -> Vec<Cell> {
    let omission_costs = OmissionCosts::estimate(tokens, start, notation);
    let omission_cell =
        || Cell { is_optional: true, deletion_cost: IGNORED_OMISSION_COST, ..Cell::default() };
    let mut cells: Vec<Cell> = Vec::with_capacity(tokens.len());
    for (token, omission) in tokens.iter().zip(measure_omissions(tokens)) {
        if (1..=MAX_FILLED_OMISSION_LENGTH).contains(&omission) {
            // A move that is alone under its number may be that of either side.
            if cells.last().and_then(|last| last.token).is_some_and(MoveToken::has_white_number) {
                cells.insert(cells.len() - 1, omission_cell());
            }
            cells.extend((0..omission).map(|_| omission_cell()));
        }
        let text = &source[token.span.range()];
        let spelling = Spelling::new(text, token.syntax, notation, omission_costs);
        // A run of dashes is a separator, or fills an empty column, unless a move is needed.
        let is_filler = spelling.is_lost() && decode_chars(text).all(is_dash);
        let is_optional = token.is_optional || is_filler;
        let deletion_cost = match is_optional {
            true => f32::from(!spelling.is_lost()) * STRAY_NUMBER_COST,
            false => EXTRA_TOKEN_COST,
        };
        cells.push(Cell {
            token: Some(*token),
            spelling: Some(spelling),
            is_optional,
            follows_long_omission: omission > MAX_FILLED_OMISSION_LENGTH,
            deletion_cost,
            ..Cell::default()
        });
    }
    for cell in cells.iter_mut().rev().take(2) {
        let san = cell.token.and_then(|token| token.syntax).map(MoveSyntax::san);
        if outcome == Outcome::Unknown || !san.is_some_and(is_king_move_to_centre) {
            break;
        }
        (cell.is_result_signal, cell.deletion_cost) = (true, RESULT_SIGNAL_COST);
    }
    cells.iter_mut().enumerate().for_each(|(index, cell)| cell.id = index);
    cells
}

fn is_king_move_to_centre(san: San) -> bool {
    let centre = [Square::D4, Square::E4, Square::D5, Square::E5];
    san.role() == Some(Role::King) && san.to().is_some_and(|to| centre.contains(&to))
}
