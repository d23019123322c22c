//! Whether the text proves the error in the sequence of moves that a suggestion corrects.
//!
//! The probability of a suggestion is relative to what a bounded search found, so it proves nothing.

use super::edit::EditKind;
use super::failed_line::FailedLine;
use super::help::find_sequence_cause;
use super::numbering::measure_omissions;
use super::suggestion::Suggestion;
use super::token::MoveToken;
use crate::chess::Position;
use crate::explain::{Cause, HistoryEntry};

/// How many legal plies must end the line to prove which side a token belongs to.
const MIN_PROVING_PLY_COUNT: usize = 4;

impl FailedLine<'_> {
    /// Returns the cause that `best` corrects, if it is certain. `history` leads to `position`, in
    /// which the token at `failed_index` is illegal.
    pub(super) fn find_proven_cause(
        &self,
        best: &Suggestion,
        history: &[HistoryEntry],
        position: &Position,
    ) -> Option<Cause> {
        let (cause, token) = (find_sequence_cause(best)?, self.tokens[self.failed_index]);
        let has_long_replay = best.completes_line && best.legal_ply_count >= MIN_PROVING_PLY_COUNT;
        let is_proven = match cause {
            Cause::MovesMissing { count, .. } => {
                let omission_index = self.find_numbered_omission(best);
                // Both sides write castling alike, so that the opponent could castle is no evidence.
                let is_castling = token.syntax?.san().castling_side().is_some();
                if count == 1
                    && self.is_legal_for_opponent(position)
                    && (omission_index.is_some() || has_long_replay && !is_castling)
                {
                    let number = token.number.map(|number| number.value);
                    let number = number.filter(|&number| number != position.move_number);
                    return Some(Cause::WrongSide { turn: position.turn, number });
                }
                omission_index.is_some_and(|index| !self.fits_both_sides(index - 1, history))
            }
            Cause::MovesRepeated { .. } => self.is_exact_copy(best) && self.is_surplus(best),
            // A missing move can also make two moves of one side legal only in reverse order.
            Cause::MovesSwapped { distance, .. } => distance == 1 && has_long_replay,
            _ => false,
        };
        is_proven.then_some(cause)
    }

    /// Returns whether the failed token would be legal in `position` with the other side to move.
    pub(super) fn is_legal_for_opponent(&self, position: &Position) -> bool {
        let passed = Position { turn: !position.turn, en_passant: None, ..*position };
        let syntax = self.tokens[self.failed_index].syntax.filter(|syntax| !syntax.san().is_null());
        syntax.is_some_and(|syntax| self.notation.resolve(&passed, syntax).is_some())
    }

    /// Returns whether `suggestion` removes or replaces a well-formed move for no other reason than
    /// that later moves become legal. Missing moves often explain the same failure.
    pub(super) fn overrides_move_without_evidence(&self, suggestion: &Suggestion) -> bool {
        let edit = suggestion.first_edit();
        let token = self.tokens.get(self.find_first_index(suggestion));
        token.is_some_and(|token| token.syntax.is_some())
            && match edit.kind {
                EditKind::Miswritten => !edit.has_direct_evidence(),
                EditKind::Extra => !edit.has_direct_evidence() && !self.is_surplus(suggestion),
                EditKind::Repeated => {
                    !self.is_exact_copy(suggestion) && !self.is_surplus(suggestion)
                }
                _ => false,
            }
    }

    /// Returns the index of the first token that `suggestion` edits, or that follows its insertion.
    fn find_first_index(&self, suggestion: &Suggestion) -> usize {
        let offset = suggestion.first_edit().span.start;
        self.tokens.partition_point(|token| token.span.start < offset)
    }

    /// Returns the index of the token whose move number skips exactly the plies that `suggestion`
    /// inserts, unless an adjacent omission may be part of the same one. It is never 0.
    fn find_numbered_omission(&self, suggestion: &Suggestion) -> Option<usize> {
        let (omissions, next_index) =
            (measure_omissions(self.tokens), self.find_first_index(suggestion));
        let is_numbered = self.tokens.get(next_index)?.has_white_number();
        (next_index..=next_index + usize::from(is_numbered))
            .find(|&index| omissions.get(index) == Some(&suggestion.edits.len()))
            .filter(|&index| {
                omissions[index - 1] == 0
                    && omissions.get(index + 1).is_none_or(|&omission| omission == 0)
            })
    }

    /// Returns whether the token at `index`, before an omission, is alone under its move number
    /// and could be the move of either side.
    fn fits_both_sides(&self, index: usize, history: &[HistoryEntry]) -> bool {
        let token = self.tokens[index];
        let entry = history.iter().find(|entry| entry.span == token.span);
        let (Some(HistoryEntry { before, .. }), Some(syntax)) = (entry, token.syntax) else {
            return false;
        };
        let allows_token = |mv| self.notation.resolve(&before.after(mv), syntax).is_some();
        token.has_white_number() && before.iter_legal_moves().any(allows_token)
    }

    /// Returns whether the tokens that `suggestion` removes equal those before them, markers
    /// included. `Be5 Bxe5` is no copy.
    fn is_exact_copy(&self, suggestion: &Suggestion) -> bool {
        let (earlier, removed) = self.tokens.split_at(self.find_first_index(suggestion));
        let count = suggestion.edits.len();
        earlier.len().checked_sub(count).is_some_and(|start| {
            earlier[start..].iter().zip(removed).all(|(first, copy)| first.syntax == copy.syntax)
        })
    }

    /// Returns whether the move numbers around the tokens that `suggestion` removes leave out
    /// exactly as many plies.
    fn is_surplus(&self, suggestion: &Suggestion) -> bool {
        let (first_index, count) = (self.find_first_index(suggestion), suggestion.edits.len());
        let find_ply = |index: usize| {
            let MoveToken { number, has_black_number, .. } = self.tokens[index];
            Some((index, 2 * i128::from(number?.value) + i128::from(has_black_number)))
        };
        let before = (0..first_index).rev().find_map(find_ply);
        let after = (first_index + count..self.tokens.len())
            .find_map(find_ply)
            .or_else(|| (first_index..self.tokens.len()).rev().find_map(find_ply));
        before.zip(after).is_some_and(|((start_index, start_ply), (end_index, end_ply))| {
            (end_index - start_index) as i128 - (end_ply - start_ply) == count as i128
        })
    }
}
