//! The edits that get a line past one failed token, as suggestions for its diagnostic.

use super::cell::build_cells;
use super::edit::{Edit, EditKind};
use super::failed_line::FailedLine;
use super::reconstruction::{Reconstruction, build_reconstructions};
use super::rewrite::Rewriter;
use super::search::{Search, SearchLimits};
use super::token::{MoveToken, ends_with_move_text};
use crate::chess::{Move, Position};
use crate::text::Span;

const MAX_RECONSTRUCTION_COUNT: usize = 8;
/// How many tokens after the failed one the move model scores.
const HORIZON: usize = 24;
/// How many legal plies must follow an edit that no token or move number supports.
const MIN_SUPPORTING_PLY_COUNT: usize = 2;

/// One correction: a replaced move, or a run of plies that are missing, repeated or swapped.
pub struct Suggestion {
    /// The edits, which are all of one kind. There is at least one.
    pub edits: Vec<Edit>,
    /// The share of probability of the reconstructions that have these edits.
    pub probability: f32,
    /// The text to replace, and its replacement.
    pub fix: (Span, String),
    /// How many tokens after the edits are legal as written.
    pub legal_ply_count: usize,
    /// Whether those are all the tokens that follow.
    pub completes_line: bool,
}

impl Suggestion {
    pub fn first_edit(&self) -> &Edit {
        &self.edits[0]
    }

    /// Returns the move, if the suggestion is to replace the token at `span` and nothing else.
    pub fn replacement_at(&self, span: Span) -> Option<Move> {
        let edit = self.first_edit();
        let is_replacement = matches!(edit.kind, EditKind::Miswritten | EditKind::Lost);
        edit.replacement.filter(|_| is_replacement && edit.span.start == span.start)
    }

    /// Returns whether there is enough evidence to offer the suggestion for the token at `failed`.
    fn is_supported(&self, failed: Span) -> bool {
        let edit = self.first_edit();
        let is_earlier_swap = self
            .edits
            .iter()
            .all(|edit| edit.kind == EditKind::Swapped && edit.span.end <= failed.start);
        let has_direct_evidence = edit.has_direct_evidence() && !is_earlier_swap;
        has_direct_evidence || self.legal_ply_count >= MIN_SUPPORTING_PLY_COUNT * self.edits.len()
    }
}

/// The part of a line that the search may change.
pub struct Window<'a> {
    /// The line, cropped to the bounds of the search.
    pub line: FailedLine<'a>,
    /// Whether the uncropped line has no further token.
    pub is_line_end: bool,
}

impl Window<'_> {
    fn failed_span(&self) -> Span {
        self.line.tokens[self.line.failed_index].span
    }

    /// Returns the supported suggestions for the failed token, which is not legal in `position`,
    /// best first.
    pub fn find_suggestions(&self, position: &Position) -> Vec<Suggestion> {
        let mut suggestions = self.search_suggestions(position, SearchLimits::DIAGNOSTIC);
        // That search stops at any edit that completes the line, before it has tried missing moves.
        let lacks_evidence =
            |suggestion: &Suggestion| self.line.overrides_move_without_evidence(suggestion);
        if suggestions.first().is_some_and(lacks_evidence) {
            suggestions = self.search_suggestions(position, SearchLimits::DIAGNOSTIC_EXHAUSTIVE);
        }
        // An unrelated move is offered only if it completes the line, and outranks missing moves.
        let failed = self.failed_span();
        let is_best_replacement = |suggestion: &Suggestion, rank: usize| {
            rank == 1
                && suggestion.completes_line
                && suggestion.first_edit().kind == EditKind::Miswritten
        };
        let is_supported = |suggestion: &Suggestion, rank: usize| {
            suggestion.is_supported(failed)
                && (!lacks_evidence(suggestion) || is_best_replacement(suggestion, rank))
        };
        // If the likeliest explanation lacks evidence, a much less likely one is no better, unless
        // it completes the line with every written move intact.
        let min_probability = suggestions.first().map_or(0.0, |best| best.probability / 3.0);
        let has_supported_best = suggestions.first().is_some_and(|best| is_supported(best, 1));
        let mut rank = 0;
        suggestions.retain(|next| {
            rank += 1;
            let is_conservative =
                next.completes_line && next.first_edit().kind == EditKind::Missing;
            is_supported(next, rank)
                && (has_supported_best || is_conservative || next.probability > min_probability)
        });
        suggestions
    }

    /// Returns all the suggestions that a search within `limits` finds, best first.
    fn search_suggestions(&self, position: &Position, limits: SearchLimits) -> Vec<Suggestion> {
        let FailedLine { source, notation, start, outcome, tokens, .. } = self.line;
        let failed = self.failed_span();
        let cells = build_cells(source, tokens, start, outcome, notation);
        let starts_at_failure = |token: MoveToken| token.span.start == failed.start;
        let Some(failed_index) =
            cells.iter().position(|cell| cell.token.is_some_and(starts_at_failure))
        else {
            return Vec::new();
        };
        let mut search = Search::new(&cells, start, limits);
        let paths = search.decode_past(failed_index, HORIZON, outcome);
        let mut suggestions: Vec<Suggestion> = Vec::new();
        for reconstruction in
            build_reconstructions(&search.lattice, &paths, MAX_RECONSTRUCTION_COUNT)
        {
            let Some(edits) = select_edits(&reconstruction, failed_index, position) else {
                continue;
            };
            let (span, text) = match edits {
                &[
                    Edit {
                        kind: EditKind::Miswritten | EditKind::Lost,
                        span,
                        position,
                        replacement: Some(mv),
                        ..
                    },
                ] => {
                    let separator =
                        if ends_with_move_text(&source[..span.start]) { " " } else { "" };
                    let name = notation.format_move(position, mv);
                    (span, format!("{separator}{name}").into_bytes())
                }
                _ => {
                    let steps = &reconstruction.steps[..=edits[edits.len() - 1].step_index];
                    Rewriter::new(source, notation, false).rewrite(&cells, steps, edits)
                }
            };
            // A fix is a string, so it cannot copy a comment in another encoding.
            let Ok(fix) = String::from_utf8(text).map(|text| (span, text)) else { continue };
            match suggestions.iter_mut().find(|suggestion| suggestion.fix == fix) {
                Some(suggestion) => suggestion.probability += reconstruction.probability(),
                None => suggestions.push(self.build_suggestion(
                    edits.to_vec(),
                    reconstruction.probability(),
                    fix,
                )),
            }
        }
        suggestions
    }

    /// Returns the suggestion to replace the failed token by `mv`, which is legal in `position`.
    pub fn suggest_replacement(&self, position: Position, mv: Move) -> Suggestion {
        let span = self.failed_span();
        let edit = Edit::new(EditKind::Miswritten, span, position, Some(mv));
        self.build_suggestion(vec![edit], 0.0, (span, self.line.notation.format_move(position, mv)))
    }

    fn build_suggestion(
        &self,
        edits: Vec<Edit>,
        probability: f32,
        fix: (Span, String),
    ) -> Suggestion {
        let last = &edits[edits.len() - 1];
        let mut position = last.replacement.map_or(last.position, |mv| last.position.after(mv));
        let is_later = |token: &&MoveToken| token.span.start >= last.span.end && !token.is_optional;
        let later_tokens = self.line.tokens.iter().filter(is_later);
        let play = |token: &MoveToken| {
            self.line.notation.resolve(&position, token.syntax?).map(|mv| position.make_move(mv))
        };
        let legal_ply_count = later_tokens.clone().map_while(play).count();
        let completes_line = self.is_line_end && legal_ply_count == later_tokens.count();
        Suggestion { edits, probability, fix, legal_ply_count, completes_line }
    }
}

/// Returns the run of edits in `reconstruction` that answers the failure of the cell at
/// `failed_index` in `position`. Its other edits belong to other errors.
fn select_edits<'a>(
    reconstruction: &'a Reconstruction,
    failed_index: usize,
    position: &Position,
) -> Option<&'a [Edit]> {
    let is_same_run = |first: &Edit, second: &Edit| {
        let max_distance = match first.kind {
            EditKind::Miswritten | EditKind::Lost => 0,
            EditKind::Swapped => 2,
            _ => 1,
        };
        first.kind == second.kind && second.step_index - first.step_index <= max_distance
    };
    let runs =
        reconstruction.edits.chunk_by(is_same_run).filter(|run| run[0].cell_id <= failed_index);
    let mut runs = runs.filter(|run| !run[0].is_marker_only);
    let is_at_failure = |run: &&[Edit]| {
        (run[0].cell_id, run[0].kind) == (failed_index, EditKind::Miswritten)
            && run[0].replacement.is_some_and(|mv| position.is_legal(mv))
    };
    runs.clone().find(is_at_failure).or_else(|| runs.next())
}
