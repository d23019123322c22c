//! The differences between the two players' sheets of one game.

use std::collections::HashMap;
use std::fmt;

use super::align::{align_cells, find_divergence};
use super::cell::Cell;
use super::channel::{Spelling, matches_move};
use super::reconstruction::Reconstruction;
use super::scoresheet::Scoresheet;
use super::search::SHORTHAND_TOLERANCE;
use crate::chess::{Color, Move, Outcome, Position};
use crate::diagnostic::Quote;
use crate::pgn::GameResult;
use crate::text::Span;

/// What two sheets disagree on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum DisagreementKind {
    /// The sheets have different moves at one ply.
    Move,
    /// One sheet has plies that the other skips.
    SkippedPlies,
    /// One sheet continues after the end of the other.
    TrailingPlies,
    /// The sheets have different moves from one ply to the end.
    Divergence,
    /// The sheets have different results.
    Result,
}

/// One difference between a sheet and the opponent's sheet. It displays as a sentence.
///
/// See [`Repairer`](super::Repairer) for an example.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Disagreement {
    kind: DisagreementKind,
    span: Span,
    is_conflict: bool,
    message: String,
}

impl Disagreement {
    /// Returns what the sheets disagree on.
    pub fn kind(&self) -> DisagreementKind {
        self.kind
    }

    /// Returns the span of the own sheet's token in the input. If that sheet has none, it is the
    /// empty span at the end of the token before.
    pub fn span(&self) -> Span {
        self.span
    }

    /// Returns whether either sheet may be right, so that a person must decide. It is false if one
    /// sheet has an illegal move there, if the repair settles a skipped ply, or if one only stops
    /// before the other.
    pub fn is_conflict(&self) -> bool {
        self.is_conflict
    }
}

impl fmt::Display for Disagreement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl Scoresheet {
    /// Returns the position before each token, by its offset in `source`, in `reconstruction` or
    /// else as far as the tokens are legal as written.
    fn map_positions(&self, reconstruction: Option<&Reconstruction>) -> HashMap<usize, Position> {
        let (mut positions, mut position) = (HashMap::new(), self.start);
        if let Some(reconstruction) = reconstruction {
            for step in &reconstruction.steps {
                // An inserted ply precedes the step that reads the same cell, which overwrites it.
                let token = self.cells[step.cell_index].token;
                positions.extend(token.map(|token| (token.span.start, position)));
                step.mv.into_iter().for_each(|mv| position.make_move(mv));
            }
            return positions;
        }
        for cell in self.cells.iter().filter(|cell| !cell.has_optional_token()) {
            let Some(token) = cell.token else { continue };
            positions.insert(token.span.start, position);
            if cell.play_literal_move(&mut position).is_none() {
                break;
            }
        }
        positions
    }

    /// Returns the differences from `other` in the order of the game. `repair` is a reconstruction
    /// of this text, with the sheet that it belongs to.
    pub(super) fn list_disagreements(
        &self,
        other: &Self,
        repair: Option<(&Self, &Reconstruction)>,
    ) -> Vec<Disagreement> {
        let positions = match repair {
            Some((sheet, reconstruction)) => sheet.map_positions(Some(reconstruction)),
            None => self.map_positions(None),
        };
        let mut pairs = align_cells(&self.cells, &other.cells);
        let is_ply = |cell: &&Cell| cell.token.is_some() && !cell.has_optional_token();
        pairs.iter_mut().for_each(|pair| *pair = (pair.0.filter(is_ply), pair.1.filter(is_ply)));
        pairs.retain(|pair| pair.0.or(pair.1).is_some());
        let divergence = find_divergence(&pairs);
        let quote = |sheet: &Self, cell: Option<&Cell>| match cell.and_then(|cell| cell.token) {
            Some(token) => Quote::new(&sheet.source[token.span.range()]).to_string(),
            None => "no move".into(),
        };

        let mut disagreements = Vec::new();
        let (mut number, mut turn) = (self.start.move_number, self.start.turn);
        let (mut offset, mut run_end) = (0, 0);
        for (index, &(own_cell, other_cell)) in pairs.iter().enumerate() {
            let token = own_cell.and_then(|cell| cell.token);
            let position = token.and_then(|token| positions.get(&token.span.start));
            (number, turn) = position.map_or((number, turn), |at| (at.move_number, at.turn));
            let span = token.map_or(Span::new(offset, offset), |token| token.span);
            offset = span.end;
            let label = format!("move {number} of {turn}");
            let (own_text, other_text) = (quote(self, own_cell), quote(other, other_cell));
            let texts = format!("{own_text} on this sheet, {other_text} on the other");
            let mut report = |kind, is_conflict, message| {
                let span = span.shift(self.offset);
                disagreements.push(Disagreement { kind, span, is_conflict, message });
            };
            if Some(index) == divergence {
                let message = format!("the sheets disagree from {label} to the end: {texts}");
                report(DisagreementKind::Divergence, true, message);
                break;
            } else if let (Some(own_cell), Some(other_cell)) = (own_cell, other_cell) {
                if let Some(is_conflict) = compare_cells(own_cell, other_cell, position) {
                    let message = format!("the sheets disagree on {label}: {texts}");
                    report(DisagreementKind::Move, is_conflict, message);
                }
            } else if index >= run_end {
                let sides = |pair: &(Option<_>, Option<_>)| (pair.0.is_some(), pair.1.is_some());
                let count = pairs[index..]
                    .iter()
                    .take_while(|pair| sides(pair) == sides(&pairs[index]))
                    .count();
                run_end = index + count;
                let (sheet, text) =
                    if token.is_some() { ("this", own_text) } else { ("the other", other_text) };
                let more = match count {
                    1 => String::new(),
                    2 => " and the ply after it".into(),
                    _ => format!(" and the {} plies after it", count - 1),
                };
                let message = format!("only {sheet} sheet has {text} as {label}{more}");
                match run_end == pairs.len() {
                    true => report(DisagreementKind::TrailingPlies, false, message),
                    false => report(DisagreementKind::SkippedPlies, repair.is_none(), message),
                }
            }
            (number, turn) = (number.saturating_add((turn == Color::Black).into()), !turn);
        }
        if self.contradicts_result(other) {
            disagreements.push(Disagreement {
                kind: DisagreementKind::Result,
                span: Span::new(offset, offset).shift(self.offset),
                is_conflict: true,
                message: format!(
                    "the sheets disagree on the result: `{}` on this sheet, `{}` on the other",
                    self.result, other.result
                ),
            });
        }
        disagreements
    }

    /// Returns whether both sheets have a result, and the two differ.
    pub(super) fn contradicts_result(&self, other: &Self) -> bool {
        self.result.outcome() != other.result.outcome()
            && ![self.result, other.result].contains(&GameResult::Standard(Outcome::Unknown))
    }
}

/// Returns `None` if two cells may name the same move, and otherwise whether both may be legal.
fn compare_cells(own: &Cell, other: &Cell, position: Option<&Position>) -> Option<bool> {
    let spellings = [own.spellings().next()?, other.spellings().next()?];
    if spellings[0].symbols == spellings[1].symbols {
        return None;
    }
    let Some(position) = position else {
        return Some(spellings.iter().all(|spelling| spelling.syntax.is_some()));
    };
    let is_shared = |mv| spellings.iter().all(|spelling| may_name_move(spelling, position, mv));
    (!position.iter_legal_moves().any(is_shared))
        .then(|| spellings.iter().all(|spelling| spelling.resolve(position).is_some()))
}

fn may_name_move(spelling: &Spelling, position: &Position, mv: Move) -> bool {
    match (spelling.resolve(position), spelling.syntax) {
        (Some(written), _) => written == mv,
        (None, Some(syntax)) => matches_move(syntax.san(), mv),
        (None, None) => spelling.cost(position, mv, &position.after(mv)) <= SHORTHAND_TOLERANCE,
    }
}
