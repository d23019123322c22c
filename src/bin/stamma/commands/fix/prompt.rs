//! The questions on the terminal. Each answer is a constraint for the next search.

use std::io::{self, IsTerminal};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use rustyline::error::ReadlineError;
use rustyline::{Behavior, Config, DefaultEditor};
use signal_hook::consts::SIGINT;
use stamma::diagnostic::printable;
use stamma::pgn::Game;
use stamma::pipeline::Reviewer;
use stamma::repair::{Edit, GameRepair};
use stamma::stream::Source;
use stamma::{Color, Options, Span};

use super::question::format_question;
use crate::output::format_count;
use crate::status::{CliError, print_to_stderr};

/// An alternative with a lower confidence is not listed.
const MIN_LISTED_CONFIDENCE: f32 = 0.001;

const SUMMARY: &str =
    "Enter to accept, a number, a move, s skip, u undo, a accept the rest, q quit, ? help\n";
const HELP: &str = "  Enter      accept the first choice
  a number   accept that choice
  a move     put that move at this ply
  s          skip the question; the edit stays a guess
  u          undo the previous answer
  a          accept the rest of this game, as guesses
  all        accept the rest of every game, as guesses
  q, Ctrl-C  quit; finished games keep their repairs, and the others stay as written
";

pub struct Prompt {
    options: Options,
    editor: Mutex<DefaultEditor>,
    /// Whether the user has quit, after which every game is copied.
    has_quit: Arc<AtomicBool>,
    accepts_all: AtomicBool,
}

/// The state of the review before one question.
#[derive(Clone, Default)]
struct Review {
    game_index: usize,
    repair: GameRepair,
    skipped_edits: Vec<(Span, Color)>,
}

enum Answer {
    Constraint(GameRepair),
    Skip,
    Undo,
    AcceptGame,
    Quit,
}

impl Prompt {
    pub fn new(options: Options) -> Result<Self, CliError> {
        let describe = |error| CliError::Usage(format!("cannot use the terminal: {error}"));
        // Standard output may be a file for the games.
        let config = Config::builder().behavior(Behavior::PreferTerm).auto_add_history(true);
        let editor = Mutex::new(DefaultEditor::with_config(config.build()).map_err(describe)?);
        // The editor reads Ctrl-C as a key. During a search it is a signal, and a second one kills.
        let has_quit = Arc::new(AtomicBool::new(false));
        signal_hook::flag::register_conditional_default(SIGINT, has_quit.clone())
            .and_then(|_| signal_hook::flag::register(SIGINT, has_quit.clone()))
            .map_err(|error| describe(error.into()))?;
        Ok(Self { options, editor, has_quit, accepts_all: AtomicBool::new(false) })
    }

    /// Asks about the first of `open_edits` until the answer is valid.
    fn ask_question(
        &self,
        title: &str,
        game: &Game,
        repair: &GameRepair,
        open_edits: &[&Edit],
        can_undo: bool,
    ) -> Answer {
        let Some(best) = repair.reconstruction().filter(|_| !self.has_quit()) else {
            return Answer::Quit;
        };
        let alternatives = open_edits[0].alternatives().iter();
        let mut choices = vec![open_edits[0]];
        choices.extend(alternatives.filter(|other| other.confidence() >= MIN_LISTED_CONFIDENCE));
        let edit_count = format_count(open_edits.len(), "edit");
        print_to_stderr(&format!("\n{}: {edit_count} left\n", printable(title)));
        for disagreement in repair.disagreements().unwrap_or_default() {
            print_to_stderr(&format!("{}\n", printable(&disagreement.to_string())));
        }
        print_to_stderr(&(format_question(&choices, best, game) + SUMMARY));
        loop {
            let Some(line) = self.read_line() else { return Answer::Quit };
            match line.trim() {
                "q" | "quit" => return Answer::Quit,
                "s" | "skip" => return Answer::Skip,
                "u" | "undo" if can_undo => return Answer::Undo,
                "u" | "undo" => print_to_stderr("there is no answer to undo\n"),
                "?" | "h" | "help" => print_to_stderr(HELP),
                answer @ ("a" | "all") => {
                    self.accepts_all.store(answer == "all", Ordering::Relaxed);
                    return Answer::AcceptGame;
                }
                answer => match self.apply_answer(answer, &choices, repair) {
                    Ok(repair) => return Answer::Constraint(repair),
                    Err(message) => print_to_stderr(&format!("{}\n", printable(&message))),
                },
            }
        }
    }

    /// Returns the line that the user types, or `None` after Ctrl-C or the end of the input.
    fn read_line(&self) -> Option<String> {
        // On a terminal without cursor movement, the editor prints its prompt to standard output.
        let prompt = if io::stdout().is_terminal() { "> " } else { "" };
        let line = self.editor.lock().unwrap_or_else(PoisonError::into_inner).readline(prompt);
        match line {
            Ok(line) => (!self.has_quit()).then_some(line),
            // A line that is not UTF-8 is no move, and the question is asked again.
            Err(ReadlineError::Io(error)) if error.kind() == io::ErrorKind::InvalidData => {
                Some(char::REPLACEMENT_CHARACTER.into())
            }
            Err(_) => None,
        }
    }

    /// Returns `repair` with the constraint that `answer` stands for, or why `answer` is invalid.
    fn apply_answer(
        &self,
        answer: &str,
        choices: &[&Edit],
        repair: &GameRepair,
    ) -> Result<GameRepair, String> {
        let number =
            if matches!(answer, "" | "y" | "yes") { Ok(1) } else { answer.parse::<usize>() };
        let constrained = if let Ok(number) = number {
            let choice = choices.get(number.wrapping_sub(1));
            repair
                .with_edit(choice.ok_or(format!("expected a number from 1 to {}", choices.len()))?)
        } else {
            let parsed = choices[0].position().parse_move_with(answer, self.options);
            let describe_error = || parsed.diagnostics.first().map_or_default(ToString::to_string);
            repair.with_move(choices[0], parsed.value.ok_or_else(describe_error)?)
        };
        constrained.ok_or("no plausible game has that move at this ply; choose another".into())
    }
}

impl Reviewer for Prompt {
    fn has_quit(&self) -> bool {
        self.has_quit.load(Ordering::Relaxed)
    }

    /// Asks about each edit of each of `repairs`, the least certain of a game first. If the user
    /// quits, only the repairs of the finished games remain.
    fn review_games(&self, games: &[Game], repairs: &mut Vec<GameRepair>, source: &Source) {
        let identify = |edit: &Edit| (edit.span(), edit.position().turn());
        let initial_repairs = repairs.clone();
        let start_review = |game_index: usize| {
            let repair = initial_repairs.get(game_index).cloned().unwrap_or_default();
            Review { game_index, repair, skipped_edits: Vec::new() }
        };
        let (mut review, mut history) = (start_review(0), Vec::new());
        while review.game_index < repairs.len() {
            let edits = review.repair.reconstruction().map_or_default(|best| best.edits());
            let mut open_edits: Vec<&Edit> = edits.iter().collect();
            open_edits.retain(|edit| {
                !edit.is_confirmed() && !review.skipped_edits.contains(&identify(edit))
            });
            open_edits.sort_by(|first, second| first.confidence().total_cmp(&second.confidence()));
            if open_edits.is_empty() || self.accepts_all.load(Ordering::Relaxed) {
                repairs[review.game_index] = review.repair;
                review = start_review(review.game_index + 1);
                continue;
            }
            let game = &games[review.game_index];
            let title = game.describe().map_or_default(|description| format!(": {description}"));
            let title = format!("{}{title}", source.name());
            let mut next = review.clone();
            match self.ask_question(&title, game, &review.repair, &open_edits, !history.is_empty())
            {
                Answer::Constraint(repair) => next.repair = repair,
                Answer::Skip => next.skipped_edits.push(identify(open_edits[0])),
                Answer::AcceptGame => next.skipped_edits.extend(edits.iter().map(identify)),
                Answer::Undo => {
                    review = history.pop().expect("undo is offered only after an answer");
                    continue;
                }
                Answer::Quit => {
                    self.has_quit.store(true, Ordering::Relaxed);
                    return repairs.truncate(review.game_index);
                }
            }
            history.push(std::mem::replace(&mut review, next));
        }
    }
}
