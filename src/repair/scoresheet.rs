//! The main line of a game as it was written, with all that is known about it.

use super::align::{
    CellPair, align_cells, count_similar_pairs, find_divergence, measure_similarity,
};
use super::cell::{Cell, build_cells};
use super::edit::{Edit, EditKind};
use super::mismatch::NotationMismatch;
use super::reconstruction::{Reconstruction, build_reconstructions};
use super::rewrite::Rewriter;
use super::search::{Search, SearchLimits};
use super::token::{MoveToken, Notation};
use crate::chess::{IllegalMove, Move, Position, Role};
use crate::pgn::GameResult;
use crate::san::MoveSyntax;

const MAX_RECONSTRUCTION_COUNT: usize = 8;

/// The [similarity](Scoresheet::similarity) from which two sheets are taken for the same game.
const MIN_SIMILARITY: f32 = 0.55;
const COMPARED_PLY_COUNT: usize = 100;
/// Different games rarely share this many plies, so sheets that diverge later are of one game.
const OPENING_PLY_COUNT: usize = 40;

/// A reconstruction is rejected if more than one in this many plies is a guess.
const MIN_PLIES_PER_GUESS: usize = 4;

/// The main line of a game as it was written, from [`Game::scoresheet`](crate::pgn::Game::scoresheet).
///
/// See the [module](super) for an example.
#[derive(Clone, Debug)]
pub struct Scoresheet {
    pub(super) source: Vec<u8>,
    /// The offset of `source` in the input.
    pub(super) offset: usize,
    notation: Notation,
    pub(super) start: Position,
    pub(super) result: GameResult,
    pub(super) cells: Vec<Cell>,
    mismatch: Option<NotationMismatch>,
}

impl Scoresheet {
    /// The greatest number of plies in a sheet.
    pub const MAX_PLY_COUNT: usize = 2000;

    /// The spans of `tokens` count from the start of `source`, which is at `offset` in the input.
    pub(crate) fn new(
        source: &[u8],
        offset: usize,
        tokens: &[MoveToken],
        notation: Notation,
        start: Position,
        result: GameResult,
        mismatch: Option<NotationMismatch>,
    ) -> Option<Self> {
        let tokens = &tokens[..tokens.len().min(Self::MAX_PLY_COUNT + 1)];
        let cells = build_cells(source, tokens, start, result.outcome(), notation);
        (cells.len() <= Self::MAX_PLY_COUNT).then(|| Self {
            source: source.to_vec(),
            offset,
            notation,
            start,
            result,
            cells,
            mismatch,
        })
    }

    /// Returns why the text is not algebraic notation in the selected language, if it is not.
    pub fn notation_mismatch(&self) -> Option<&NotationMismatch> {
        self.mismatch.as_ref()
    }

    /// Returns this sheet with the evidence of the opponent's sheet, or `None` if the two are not of
    /// the same game: they differ in most moves, or from one of the first 40 plies to the end. It is
    /// also `None` if `other` has a [mismatch](Self::notation_mismatch). Edits still refer to the
    /// text of this sheet.
    ///
    /// ```
    /// use stamma::{Options, pgn};
    ///
    /// let sheet = |text| pgn::parse(text).value[0].scoresheet(Options::new()).unwrap();
    /// let both = sheet("1. e4 ??? 2. d4 d5 *").merge(&sheet("1. e4 c6 2. ??? d5 *")).unwrap();
    /// assert_eq!(both.reconstruct()[0].moves()[1].to_string(), "c7c6");
    /// ```
    pub fn merge(&self, other: &Self) -> Option<Self> {
        let pairs = align_cells(&self.cells, &other.cells);
        let is_same_game = self.start == other.start
            && measure_similarity(&pairs) >= MIN_SIMILARITY
            && !diverges_in_opening(&pairs);
        (is_same_game && other.mismatch.is_none()).then(|| self.merge_pairs(&pairs))
    }

    /// Does the same as [`merge`](Self::merge) for a sheet that is known to be of the same game.
    pub(super) fn merge_unchecked(&self, other: &Self) -> Self {
        self.merge_pairs(&align_cells(&self.cells, &other.cells))
    }

    /// Returns a sheet with both cells of each of `pairs`, and only the own cells from the ply at
    /// which the two sheets diverge.
    fn merge_pairs(&self, pairs: &[CellPair<'_>]) -> Self {
        let (shared, diverging) = pairs.split_at(find_divergence(pairs).unwrap_or(pairs.len()));
        let merged = shared.iter().map(|&(own, other)| Cell::merge(own, other));
        let cells = merged.chain(diverging.iter().filter_map(|pair| pair.0.cloned()));
        let cells = (0..).zip(cells).map(|(id, cell)| Cell { id, ..cell }).collect();
        Self { cells, source: self.source.clone(), mismatch: self.mismatch.clone(), ..*self }
    }

    pub(super) fn diverges_in_opening(&self, other: &Self) -> bool {
        diverges_in_opening(&align_cells(&self.cells, &other.cells))
    }

    pub(super) fn is_similar(&self, other: &Self) -> bool {
        self.start == other.start && self.similarity(other) >= MIN_SIMILARITY
    }

    pub(super) fn count_similar_plies(&self, other: &Self) -> usize {
        count_similar_pairs(&align_cells(self.compared_cells(), other.compared_cells()))
    }

    fn compared_cells(&self) -> &[Cell] {
        &self.cells[..self.cells.len().min(COMPARED_PLY_COUNT)]
    }

    /// Returns the share, from 0 to 1, of the moves of the shorter sheet that the other sheet
    /// writes alike or nearly so. It tells which of several sheets is of the same game, and
    /// looks at the first 100 plies only.
    pub fn similarity(&self, other: &Self) -> f32 {
        measure_similarity(&align_cells(self.compared_cells(), other.compared_cells()))
    }

    /// Returns the likeliest legal games, best first. The result is deterministic.
    ///
    /// It is empty if no game is plausible, if the move numbers skip more than two moves, if the
    /// search exceeds its bound, or if there is a [mismatch](Self::notation_mismatch).
    pub fn reconstruct(&self) -> Vec<Reconstruction> {
        let is_illegible =
            |cell: &&Cell| cell.spellings().next().is_none() && !cell.has_optional_token();
        let is_mostly_illegible =
            2 * self.cells.iter().filter(is_illegible).count() > self.cells.len();
        if self.mismatch.is_some()
            || is_mostly_illegible
            || self.cells.iter().any(|cell| cell.follows_long_omission)
        {
            return Vec::new();
        }
        let mut search = Search::new(&self.cells, self.start, SearchLimits::FULL);
        let paths = search.decode_all(self.result.outcome());
        let mut reconstructions =
            build_reconstructions(&search.lattice, &paths, MAX_RECONSTRUCTION_COUNT);
        let plausible_count =
            reconstructions.iter().take_while(|next| self.is_plausible(next)).count();
        reconstructions.truncate(plausible_count);
        for reconstruction in &mut reconstructions {
            shift_spans(&mut reconstruction.edits, self.offset);
        }
        reconstructions
    }

    /// Returns whether `reconstruction` has few guesses, and is more than a guess at the last token.
    fn is_plausible(&self, reconstruction: &Reconstruction) -> bool {
        let is_last = |edit: &Edit| edit.step_index + 1 == reconstruction.steps.len();
        if matches!(&reconstruction.edits[..], [only] if is_last(only) && !only.has_direct_evidence())
        {
            return false;
        }
        let guess_count =
            reconstruction.edits.iter().filter(|edit| !edit.has_direct_evidence()).count();
        guess_count * MIN_PLIES_PER_GUESS <= self.cells.len()
    }

    /// Makes `edit`, which comes from this sheet, a constraint for every later search.
    pub fn confirm(&mut self, edit: &Edit) {
        // A written move stays with its token, even if a later answer changes the plies before it.
        self.constrain_cell(edit, edit.replacement, edit.kind == EditKind::Missing);
    }

    /// Makes it a constraint for every later search that `mv` was played at the ply of `edit`.
    ///
    /// ```
    /// use stamma::{Options, pgn};
    ///
    /// let mut sheet = pgn::parse("1. e4 ??? 2. d4 *").value[0].scoresheet(Options::new()).unwrap();
    /// let edit = sheet.reconstruct()[0].edits()[0].clone();
    /// sheet.confirm_move(&edit, edit.position().parse_move("b6")?)?;
    /// assert_eq!(sheet.reconstruct()[0].moves()[1].to_string(), "b7b6");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// Returns an error if `mv` is not legal in the position of `edit`.
    pub fn confirm_move(&mut self, edit: &Edit, mv: Move) -> Result<(), IllegalMove> {
        { edit.position }.play(mv)?;
        self.constrain_cell(edit, Some(mv), true);
        Ok(())
    }

    fn constrain_cell(&mut self, edit: &Edit, mv: Option<Move>, is_ply_fixed: bool) {
        let Some(mut index) = self.cells.iter().position(|cell| cell.id == edit.cell_id) else {
            return;
        };
        if edit.is_insertion {
            // The second ply of a missing pair may have been confirmed first.
            let follows_edit = |cell: &Cell| cell.inserted_step_index > Some(edit.step_index);
            index -= self.cells[..index].iter().rev().take_while(|cell| follows_edit(cell)).count();
            let inserted_step_index = Some(edit.step_index);
            self.cells.insert(
                index,
                Cell { id: self.cells.len(), inserted_step_index, ..Cell::default() },
            );
        }
        let cell = &mut self.cells[index];
        (cell.constraint, cell.is_optional) = (Some(mv), mv.is_none());
        cell.required_ply = is_ply_fixed.then_some((edit.position.move_number, edit.position.turn));
    }

    /// Returns the [source](crate::pgn::Game::source) of the game with the edits applied and the
    /// moves renumbered. Each edit gets a comment with what was written and the confidence.
    ///
    /// # Panics
    /// It may panic if `reconstruction` is not from this sheet with its present constraints.
    pub fn apply(&self, reconstruction: &Reconstruction) -> Vec<u8> {
        let mut edits = reconstruction.edits.clone();
        shift_spans(&mut edits, self.offset.wrapping_neg());
        let source = self.capitalize_bishops(reconstruction);
        let rewriter = Rewriter::new(&source, self.notation, true);
        let (span, text) = rewriter.rewrite(&self.cells, &reconstruction.steps, &edits);
        [&source[..span.start], &text, &source[span.end..]].concat()
    }

    /// Returns the source with `B` for each unedited bishop move that starts with `b`. The parser
    /// reads that as a bishop only while no move has an upper-case letter, which an edit may add.
    fn capitalize_bishops(&self, reconstruction: &Reconstruction) -> Vec<u8> {
        let (mut source, edits) = (self.source.clone(), &reconstruction.edits);
        for (index, step) in reconstruction.steps.iter().enumerate() {
            if let (Some(token), Some(mv)) = (self.cells[step.cell_index].token, step.mv)
                && (mv.role(), source[token.span.start]) == (Role::Bishop, b'b')
                && self.notation.is_lowercase
                && token.syntax.is_some_and(|syntax| syntax.has_flag(MoveSyntax::LOWER_B))
                && !edits.is_empty()
                && edits.iter().all(|edit| edit.step_index != index)
            {
                source[token.span.start] = b'B';
            }
        }
        source
    }
}

fn diverges_in_opening(pairs: &[CellPair<'_>]) -> bool {
    find_divergence(pairs).is_some_and(|index| index < OPENING_PLY_COUNT)
}

fn shift_spans(edits: &mut [Edit], distance: usize) {
    for edit in edits {
        edit.span = edit.span.shift(distance);
        shift_spans(&mut edit.alternatives, distance);
    }
}
