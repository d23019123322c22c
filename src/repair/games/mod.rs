//! Repair of parsed games: which ones to edit, with which evidence, and with what to report.

mod other_sheets;

use super::{Disagreement, Edit, NotationMismatch, Reconstruction, Scoresheet};
use crate::chess::Move;
use crate::options::{Detail, Options};
use crate::pgn::{Game, Games};
use other_sheets::{OtherSheets, read_sheet};

/// Repairs games, and compares each with the opponent's sheet. Threads can share one.
///
/// It edits only a game that has an error, and only if the new text has none.
///
/// ```
/// use stamma::{Options, pgn, repair::Repairer};
///
/// let mut repairer = Repairer::new(Options::new());
/// repairer.add_other_sheet("1. e4 c6 2. d4 d5 3. e5 0-1".parse()?);
///
/// let repair = repairer.repair(&pgn::parse("1. e4 ??? 2. d4 d5 3. e5 *").value[0]);
/// assert!(repair.text().unwrap().starts_with(b"1. e4 c6 {written ???"));
///
/// let repair = repairer.repair(&"1. e4 e6 2. d4 d5 3. e5 *".parse()?);
/// assert_eq!(repair.text(), None);
/// assert_eq!(
///     repair.disagreements().unwrap()[0].to_string(),
///     "the sheets disagree on move 1 of Black: `e6` on this sheet, `c6` on the other"
/// );
/// # Ok::<(), stamma::Error>(())
/// ```
#[derive(Debug)]
pub struct Repairer {
    options: Options,
    other_sheets: OtherSheets,
}

impl Repairer {
    /// Returns a repairer for games that were parsed with `options`.
    pub fn new(options: Options) -> Self {
        Self { options, other_sheets: OtherSheets::default() }
    }

    /// Adds the opponent's sheet of some game. A game is paired with a sheet by its `Round`,
    /// `White` and `Black` tags, and by its moves.
    pub fn add_other_sheet(&mut self, game: Game) {
        self.other_sheets.push(game);
    }

    /// Returns whether any sheet has been added.
    pub fn has_other_sheets(&self) -> bool {
        !self.other_sheets.is_empty()
    }

    /// Returns each added sheet that [`repair`](Self::repair) has paired with no game so far, with
    /// its index among the added sheets.
    pub fn unpaired_sheets(&self) -> impl Iterator<Item = (usize, &Game)> {
        self.other_sheets.unpaired_games()
    }

    /// Returns the likeliest repair of `game`, which does not depend on earlier calls.
    pub fn repair(&self, game: &Game) -> GameRepair {
        let game = game.ensure_detail(Detail::Checked);
        let mut repair = GameRepair::default();
        if game.diagnostics().is_empty() && self.other_sheets.is_empty() {
            return repair;
        }
        let Some(mut sheet) = game.scoresheet(self.options) else { return repair };
        repair.mismatch = sheet.notation_mismatch().cloned();
        if repair.mismatch.is_some() {
            let Some(translated) = read_sheet(game, self.options) else { return repair };
            sheet = translated;
        }
        let counterpart = match self.other_sheets.is_empty() {
            true => None,
            false => self.other_sheets.pair(game, &sheet, self.options),
        };
        if game.has_errors() && repair.mismatch.is_none() {
            let evidence = counterpart.as_ref().filter(|other| other.is_evidence);
            repair.solution = evidence
                .and_then(|other| Solution::find(sheet.merge_unchecked(&other.sheet), self.options))
                .or_else(|| Solution::find(sheet.clone(), self.options));
        }
        let solution = repair.solution.as_ref().map(|found| (&found.sheet, &found.reconstruction));
        repair.disagreements =
            counterpart.map(|other| sheet.list_disagreements(&other.sheet, solution));
        repair
    }
}

/// A reconstruction whose text parses as exactly that game, without an error.
#[derive(Clone, Debug)]
struct Solution {
    sheet: Scoresheet,
    options: Options,
    reconstruction: Reconstruction,
    text: Vec<u8>,
}

impl Solution {
    fn find(sheet: Scoresheet, options: Options) -> Option<Box<Self>> {
        let reconstruction = sheet.reconstruct().into_iter().next()?;
        let text = sheet.apply(&reconstruction);
        let games: Vec<Game> = Games::new(&text, options.detail(Detail::Checked)).take(2).collect();
        matches!(&games[..], [game] if !game.has_errors() && game.moves() == reconstruction.moves())
            .then(|| Box::new(Self { sheet, options, reconstruction, text }))
    }
}

/// The result of [`Repairer::repair`] for one game. The default leaves a game as it is.
#[derive(Clone, Debug, Default)]
pub struct GameRepair {
    solution: Option<Box<Solution>>,
    mismatch: Option<NotationMismatch>,
    disagreements: Option<Vec<Disagreement>>,
}

impl GameRepair {
    /// Returns the text that replaces the [source](Game::source) of the game, or `None` if the game
    /// needs no repair or has no plausible one.
    pub fn text(&self) -> Option<&[u8]> {
        Some(&self.solution.as_ref()?.text)
    }

    /// Returns the moves and edits of [`text`](Self::text).
    pub fn reconstruction(&self) -> Option<&Reconstruction> {
        Some(&self.solution.as_ref()?.reconstruction)
    }

    /// Returns the cause, if the game is left as it is because of its notation.
    pub fn notation_mismatch(&self) -> Option<&NotationMismatch> {
        self.mismatch.as_ref()
    }

    /// Returns the differences from the opponent's sheet, or `None` if the game is paired with none.
    pub fn disagreements(&self) -> Option<&[Disagreement]> {
        self.disagreements.as_deref()
    }

    /// Returns the likeliest repair that has `edit`, which is an edit of this repair or one of its
    /// alternatives, or `None` if no plausible game has it.
    #[must_use]
    pub fn with_edit(&self, edit: &Edit) -> Option<Self> {
        let mut sheet = self.solution.as_ref()?.sheet.clone();
        sheet.confirm(edit);
        self.with_sheet(sheet)
    }

    /// Returns the likeliest repair that has `mv` at the ply of `edit`, or `None` if `mv` is illegal
    /// there or no plausible game has it.
    #[must_use]
    pub fn with_move(&self, edit: &Edit, mv: Move) -> Option<Self> {
        let mut sheet = self.solution.as_ref()?.sheet.clone();
        sheet.confirm_move(edit, mv).ok()?;
        self.with_sheet(sheet)
    }

    fn with_sheet(&self, sheet: Scoresheet) -> Option<Self> {
        let solution = Some(Solution::find(sheet, self.solution.as_ref()?.options)?);
        Some(Self { solution, mismatch: None, disagreements: self.disagreements.clone() })
    }
}
