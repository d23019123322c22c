//! The text of a question about one edit.

use stamma::diagnostic::printable;
use stamma::pgn::Game;
use stamma::repair::{Edit, EditKind, Reconstruction};
use stamma::{Color, Position, draw};

/// The most plies before an edit that are shown.
const CONTEXT_PLY_COUNT: usize = 6;

/// Returns the moves before the first of `choices`, the board there, and the numbered choices.
pub fn format_question(choices: &[&Edit], best: &Reconstruction, game: &Game) -> String {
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
