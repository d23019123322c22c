//! The five evaluators. Each reads a whole input, and prints its results only if it has no error.

use std::fmt::NumBuffer;
use std::io::{Read, Write};

use clap::Subcommand;
use stamma::diagnostic::Diagnostic;
use stamma::stream::{Format, Source};
use stamma::{Options, San};

use crate::args::{InputArgs, LanguageArgs};
use crate::input::{announce_terminal_input, list_sources, to_read_error};
use crate::output::{Stdout, print_diagnostics};
use crate::status::{CliError, ExitStatus};

const MAX_INPUT_MEBIBYTES: u64 = 256;

#[derive(Debug, Subcommand)]
pub enum Evaluator {
    /// Turn board diagrams into FEN placements
    #[command(after_help = "Example:\n  stamma fen diagram.txt\n\n\
        For the positions of games, use `stamma export --to fen`.")]
    Fen(InputArgs),
    /// Name the piece that each move moves
    #[command(after_help = "Example:\n  stamma pieces --text '1. e4 e5 2. Nf3'")]
    Pieces {
        #[command(flatten)]
        input: InputArgs,
        #[command(flatten)]
        notation: LanguageArgs,
    },
    /// Turn a labelled board: a size, then commands such as `A 5` or `C 1`
    #[command(after_help = "Example:\n  stamma rotate --text '4 A 1'")]
    Rotate(InputArgs),
    /// Count the fewest repaints that put every R before every other box
    #[command(after_help = "Example:\n  stamma repaint --show --text RBRBB")]
    Repaint {
        /// Also print one best repainting
        #[arg(long)]
        show: bool,
        #[command(flatten)]
        input: InputArgs,
    },
    /// Find how far from its start a robot with lost steps can end
    #[command(after_help = "Example:\n  stamma robot --show --text 'EN?W'")]
    Robot {
        /// Also print one best filling
        #[arg(long)]
        show: bool,
        #[command(flatten)]
        input: InputArgs,
    },
}

pub fn run(evaluator: &Evaluator) -> Result<ExitStatus, CliError> {
    let (Evaluator::Fen(args)
    | Evaluator::Rotate(args)
    | Evaluator::Pieces { input: args, .. }
    | Evaluator::Repaint { input: args, .. }
    | Evaluator::Robot { input: args, .. }) = evaluator;
    let mut status = ExitStatus::Success;
    for input in list_sources(args, None) {
        status = status.max(evaluator.run_on_input(&input).unwrap_or_else(CliError::print));
    }
    Ok(status)
}

impl Evaluator {
    fn run_on_input(&self, input: &Source) -> Result<ExitStatus, CliError> {
        let (source, mut output) = (read_whole_input(input)?, Vec::new());
        let diagnostics = self.evaluate_source(&source, &mut output);
        if matches!(self, Self::Fen(_)) && !diagnostics.is_empty() && is_pgn(input, &source) {
            return Err(CliError::InvalidInput(format!(
                "{} contains games, and `stamma fen` reads board diagrams; for the positions of \
                 games, use `stamma export --to fen`",
                input.name()
            )));
        }
        let status = print_diagnostics(&diagnostics, input.name());
        if status == ExitStatus::Success {
            Stdout::new().write_all(&output)?;
        }
        Ok(status)
    }

    /// Appends the results for `source` to `output`, and returns its diagnostics.
    fn evaluate_source(&self, source: &[u8], output: &mut Vec<u8>) -> Vec<Diagnostic> {
        match self {
            Self::Fen(_) => stamma::fen::visit(source, |diagram| {
                diagram.board().append_to(output);
                output.push(b'\n');
            }),
            Self::Pieces { notation, .. } => {
                let mut depth = 0;
                stamma::san::visit(source, Options::new().language(notation.language), |token| {
                    let san = token.value.main_line_move(&mut depth);
                    for role in san.into_iter().flat_map(San::pieces) {
                        output.extend_from_slice(role.name().as_bytes());
                        output.push(b'\n');
                    }
                })
            }
            Self::Rotate(_) => stamma::rotation::rotate(source)
                .map(|grid| output.extend(format!("{grid}\n").bytes()))
                .err()
                .map_or_default(|error| error.diagnostics().to_vec()),
            Self::Repaint { show, .. } => stamma::boxes::visit(source, |row| {
                let example = show.then(|| row.value.best_repainting());
                append_result(row.value.min_repaints(), example, output);
            }),
            Self::Robot { show, .. } => stamma::robot::visit(source, |script| {
                let example = show.then(|| script.value.best_filling());
                append_result(script.value.max_distance(), example, output);
            }),
        }
    }
}

fn read_whole_input(input: &Source) -> Result<Vec<u8>, CliError> {
    announce_terminal_input(input);
    let max_length = MAX_INPUT_MEBIBYTES << 20;
    let mut source = Vec::with_capacity(input.size().unwrap_or(0).min(max_length) as usize + 1);
    let length = input
        .open()
        .and_then(|reader| reader.take(max_length + 1).read_to_end(&mut source))
        .map_err(|error| to_read_error(input, error))?;
    if length as u64 > max_length {
        return Err(CliError::InvalidInput(format!(
            "{} is longer than the limit of {MAX_INPUT_MEBIBYTES} MiB",
            input.name()
        )));
    }
    Ok(source)
}

/// Returns whether `source` starts with a game that has tags or legal moves.
fn is_pgn(input: &Source, source: &[u8]) -> bool {
    let first_game = || stamma::pgn::Games::new(source, Options::new()).next();
    input.format() == Some(Format::Pgn)
        || first_game().is_some_and(|game| game.tags().next().is_some() || game.moves().len() > 1)
}

fn append_result(number: usize, example: Option<String>, output: &mut Vec<u8>) {
    output.extend_from_slice(number.format_into(&mut NumBuffer::new()).as_bytes());
    if let Some(example) = example {
        output.push(b' ');
        output.extend_from_slice(example.as_bytes());
    }
    output.push(b'\n');
}
