//! The difference between what a sheet says and what was probably played.

use super::lattice::{Lattice, NodeId, Operation};
use crate::chess::{Move, Position};
use crate::text::Span;

/// The highest cost of a token that is one error away from its move.
const MAX_SINGLE_ERROR_COST: f32 = 9.0;

/// The kind of error that an [`Edit`] corrects.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum EditKind {
    /// The token is wrong, incomplete or in shorthand.
    Miswritten,
    /// The token is a placeholder, such as `???`.
    Lost,
    /// The move is not written.
    Missing,
    /// The move is written where a nearby move belongs, and that move here.
    Swapped,
    /// The token repeats an earlier one.
    Repeated,
    /// The token is no move of the game.
    Extra,
    /// The token is a king that was put in the centre, which tells an electronic board the result.
    ResultSignal,
}

/// A change to one ply of a sheet.
///
/// ```
/// use stamma::{Options, pgn, repair::EditKind};
///
/// let text = "1. e4 e5 2. Nf3 Nc6 3. Bb6 a6 4. Ba4 Nf6 *";
/// let sheet = pgn::parse(text).value[0].scoresheet(Options::new()).unwrap();
/// let best = &sheet.reconstruct()[0];
/// let edit = &best.edits()[0];
/// assert_eq!((edit.kind(), &text[edit.span().range()]), (EditKind::Miswritten, "Bb6"));
/// assert_eq!(edit.position().san(edit.replacement().unwrap()).unwrap().to_string(), "Bb5");
/// assert!(edit.confidence() > 0.9);
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Edit {
    pub(super) kind: EditKind,
    pub(super) span: Span,
    pub(super) position: Position,
    pub(super) replacement: Option<Move>,
    pub(super) confidence: f32,
    pub(super) alternatives: Vec<Edit>,
    pub(super) is_confirmed: bool,
    /// The index of the step in its path.
    pub(super) step_index: usize,
    pub(super) cell_id: usize,
    /// Whether the move comes before the cell, and not in it.
    pub(super) is_insertion: bool,
    /// The cost of the token for the replacement.
    pub(super) text_cost: f32,
    /// Whether the token is legal as written, and only a marker of it is false.
    pub(super) is_marker_only: bool,
}

impl Edit {
    /// Returns an edit that belongs to no path, and has no confidence yet.
    pub(super) fn new(
        kind: EditKind,
        span: Span,
        position: Position,
        replacement: Option<Move>,
    ) -> Self {
        Self {
            kind,
            span,
            position,
            replacement,
            confidence: 0.0,
            alternatives: Vec::new(),
            is_confirmed: false,
            step_index: 0,
            cell_id: 0,
            is_insertion: false,
            text_cost: 0.0,
            is_marker_only: false,
        }
    }

    /// Returns the kind of error.
    pub fn kind(&self) -> EditKind {
        self.kind
    }

    /// Returns the span of the token in the input. For a missing move, it is the empty span at the
    /// end of the token before, or at the start of the first token.
    pub fn span(&self) -> Span {
        self.span
    }

    /// Returns the position before the ply.
    pub fn position(&self) -> &Position {
        &self.position
    }

    /// Returns the move that was probably played, or `None` if the token is to be removed.
    pub fn replacement(&self) -> Option<Move> {
        self.replacement
    }

    /// Returns the estimated probability that the edit is right. It is 1 only if the edit
    /// [is confirmed](Self::is_confirmed).
    pub fn confidence(&self) -> f32 {
        self.confidence
    }

    /// Returns the edits that other reconstructions make instead, the likeliest first. They may be
    /// at other plies, and have no alternatives of their own.
    pub fn alternatives(&self) -> &[Edit] {
        &self.alternatives
    }

    /// Returns whether the edit is an answer that was given to
    /// [`Scoresheet::confirm`](super::Scoresheet::confirm).
    pub fn is_confirmed(&self) -> bool {
        self.is_confirmed
    }

    /// Returns whether the text or the board points to the edit, even if no later move does.
    pub(super) fn has_direct_evidence(&self) -> bool {
        match self.kind {
            _ if self.is_confirmed => true,
            EditKind::Miswritten => self.text_cost <= MAX_SINGLE_ERROR_COST,
            EditKind::Missing => !self.is_insertion,
            EditKind::Extra => self.position.outcome().is_some(),
            _ => true,
        }
    }

    /// Returns whether both edits make the same change to the same cell.
    pub(super) fn is_same_change(&self, other: &Self) -> bool {
        (self.cell_id, self.is_insertion, self.replacement)
            == (other.cell_id, other.is_insertion, other.replacement)
    }
}

/// Returns the edits of the path through `nodes`, with no confidence yet.
pub fn list_edits(lattice: &Lattice<'_>, nodes: &[NodeId]) -> Vec<Edit> {
    let first_token = lattice.cells.iter().find_map(|cell| cell.token);
    let mut offset = first_token.map_or(0, |token| token.span.start);
    let mut edits = Vec::new();
    for (step_index, &id) in nodes.iter().enumerate() {
        let node = &lattice.nodes[id];
        let (step, position) = (node.step, &lattice.nodes[node.parent].position);
        let (cell, is_insertion) =
            (&lattice.cells[step.cell_index], step.operation == Operation::Insert);
        let token = cell.token.zip(cell.spelling.as_ref()).filter(|_| !is_insertion);
        let span = token.map_or(Span::new(offset, offset), |(token, _)| token.span);
        offset = span.end;
        let is_literal = step.mv.is_some()
            && token.is_some_and(|(_, spelling)| spelling.resolve(position) == step.mv);
        let kind = match (token, step.mv) {
            (None, None) => continue,
            (None, Some(_)) => EditKind::Missing,
            (Some((token, _)), None) if token.is_optional => continue,
            (Some(_), None) if step.operation == Operation::DeleteRepeat => EditKind::Repeated,
            (Some(_), None) if cell.is_result_signal => EditKind::ResultSignal,
            (Some(_), None) => EditKind::Extra,
            (Some(_), _) if is_literal && !node.has_false_marker => continue,
            (Some(_), _) if step.operation != Operation::Read => EditKind::Swapped,
            (Some((_, spelling)), _) if spelling.is_lost() => EditKind::Lost,
            (Some(_), _) => EditKind::Miswritten,
        };
        edits.push(Edit {
            is_confirmed: cell.constraint.is_some() && !is_insertion,
            step_index,
            cell_id: cell.id,
            is_insertion,
            text_cost: node.text_cost,
            is_marker_only: is_literal,
            ..Edit::new(kind, span, *position, step.mv)
        });
    }
    edits
}
