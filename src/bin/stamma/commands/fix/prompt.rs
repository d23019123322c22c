//! The questions on the terminal. Each answer is a constraint for the next search.

use std::io;

use stamma::diagnostic::printable;
use stamma::pgn::Game;
use stamma::repair::{Edit, EditKind, Reconstruction, Scoresheet};
use stamma::{Color, Options, Position, draw};

use crate::output::format_count;
use crate::status::print_to_stderr;

/// The most plies before an edit that are shown.
const CONTEXT_PLY_COUNT: usize = 6;
/// An alternative with a lower confidence is not listed.
const MIN_LISTED_CONFIDENCE: f32 = 0.001;

/// Asks about each edit, the least certain first, and returns the final reconstruction, or `None`
/// if the user quits.
pub fn review_edits(
    sheet: &mut Scoresheet,
    mut best: Reconstruction,
    game: &Game,
    title: &str,
    options: Options,
) -> Option<Reconstruction> {
    let identify = |edit: &Edit| (edit.span(), edit.position().turn());
    let mut skipped = Vec::new();
    loop {
        let open_edits = best
            .edits()
            .iter()
            .filter(|edit| !edit.is_confirmed() && !skipped.contains(&identify(edit)));
        let by_confidence =
            |first: &&Edit, second: &&Edit| first.confidence().total_cmp(&second.confidence());
        let Some(edit) = open_edits.clone().min_by(by_confidence) else { return Some(best) };
        let alternatives =
            edit.alternatives().iter().filter(|other| other.confidence() >= MIN_LISTED_CONFIDENCE);
        let choices: Vec<&Edit> = [edit].into_iter().chain(alternatives).collect();
        let heading =
            format!("{}: {} left", printable(title), format_count(open_edits.count(), "edit"));
        print_to_stderr(&format!("\n{heading}\n{}", format_question(&choices, &best, game)));
        loop {
            let mut constrained = sheet.clone();
            match read_answer()?.as_str() {
                "q" | "quit" => return None,
                "s" | "skip" => {
                    skipped.push(identify(edit));
                    break;
                }
                answer => {
                    if let Err(message) = apply_answer(answer, &choices, &mut constrained, options)
                    {
                        print_to_stderr(&format!("{}\n", printable(&message)));
                        continue;
                    }
                }
            }
            if let Some(next) = constrained.reconstruct().into_iter().next() {
                (*sheet, best) = (constrained, next);
                break;
            }
            print_to_stderr("no plausible game has that move; choose another\n");
        }
    }
}

/// Returns the trimmed line that the user types, or `None` at the end of the input.
fn read_answer() -> Option<String> {
    print_to_stderr("Enter to accept, a number to choose, a move, s to skip, q to quit: ");
    let mut line = String::new();
    match io::stdin().read_line(&mut line) {
        Ok(1..) => Some(line.trim().into()),
        // A line that is not UTF-8 is no move, and the question is asked again.
        Err(error) if error.kind() == io::ErrorKind::InvalidData => {
            Some(char::REPLACEMENT_CHARACTER.into())
        }
        Ok(0) | Err(_) => {
            print_to_stderr("\n");
            None
        }
    }
}

/// Adds the constraint that `answer` stands for to `sheet`, or returns why it is invalid.
fn apply_answer(
    answer: &str,
    choices: &[&Edit],
    sheet: &mut Scoresheet,
    options: Options,
) -> Result<(), String> {
    let number = if matches!(answer, "" | "y" | "yes") { Ok(1) } else { answer.parse::<usize>() };
    if let Ok(number) = number {
        let choice = choices.get(number.wrapping_sub(1));
        sheet.confirm(choice.ok_or(format!("expected a number from 1 to {}", choices.len()))?);
        return Ok(());
    }
    let parsed = choices[0].position().parse_move_with(answer, options);
    let mv = parsed
        .value
        .ok_or_else(|| parsed.diagnostics.first().map_or_default(ToString::to_string))?;
    sheet.confirm_move(choices[0], mv).map_err(|error| error.to_string())
}

/// Returns the moves before the first of `choices`, the board there, and the numbered choices.
fn format_question(choices: &[&Edit], best: &Reconstruction, game: &Game) -> String {
    let edit = choices[0];
    let (mut position, mut plies) = (game.start().unwrap_or_default(), Vec::new());
    for &mv in best.moves() {
        if position == *edit.position() {
            break;
        }
        let label = if position.turn() == Color::White {
            format_label(&position) + " "
        } else {
            String::new()
        };
        plies.push(format!("{label}{}", position.san(mv).map_or_default(|san| san.to_string())));
        position.play(mv).expect("a reconstruction is legal");
    }
    let first_index = plies
        .len()
        .saturating_sub(CONTEXT_PLY_COUNT + usize::from(position.turn() == Color::Black));
    let context = if plies.is_empty() {
        "at the start".into()
    } else {
        format!("after {}", plies[first_index..].join(" "))
    };
    let marked = edit.replacement().map_or_default(|mv| vec![mv.from(), mv.to()]);
    let format_choice = |(index, choice): (usize, &&Edit)| {
        let percentage = (choice.confidence() * 100.0).floor();
        format!("{:3}) {percentage:3}%  {}\n", index + 1, describe_edit(choice, game))
    };
    let list: String = choices.iter().enumerate().map(format_choice).collect();
    format!("{context}\n\n{}\n\n{list}", draw::text(position.board(), &marked).trim_end())
}

fn format_label(position: &Position) -> String {
    let dots = if position.turn() == Color::White { "." } else { "..." };
    format!("{}{dots}", position.move_number())
}

fn describe_edit(edit: &Edit, game: &Game) -> String {
    let start = edit.span().start.wrapping_sub(game.span().start);
    let token = String::from_utf8_lossy(&game.source()[start..][..edit.span().range().len()]);
    let (token, label) = (printable(&token), format_label(edit.position()));
    let san = edit.replacement().and_then(|mv| edit.position().san(mv));
    match (san, edit.kind()) {
        (Some(san), EditKind::Missing) => format!("{label} {san}, not written"),
        (Some(san), EditKind::Swapped) => format!("{label} {san}, swapped with {token}"),
        (Some(san), _) => format!("{label} {san}, written {token}"),
        (None, EditKind::Repeated) => format!("{label} remove {token}, written twice"),
        (None, EditKind::ResultSignal) => {
            format!("{label} remove {token}, the result signal of an electronic board")
        }
        (None, _) => format!("{label} remove {token}"),
    }
}
