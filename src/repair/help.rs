//! The wording of suggestions in a diagnostic.

use std::any::Any;

use super::edit::EditKind;
use super::suggestion::Suggestion;
use super::token::Notation;
use crate::chess::{Position, Role};
use crate::diagnostic::{DiagnosticBuilder, Quote, format_count, format_list};
use crate::explain::{Cause, Illegal};

/// The most legal moves that are listed when no correction is likely.
const MAX_LISTED_MOVE_COUNT: usize = 10;

/// Returns the error in the sequence of moves that `suggestion` corrects, if it is of that kind.
pub fn find_sequence_cause(suggestion: &Suggestion) -> Option<Cause> {
    let (first, count) = (suggestion.first_edit(), suggestion.edits.len());
    let (number, color) = (first.position.move_number, first.position.turn);
    match first.kind {
        EditKind::Missing | EditKind::Lost => Some(Cause::MovesMissing { number, color, count }),
        EditKind::Repeated => {
            let ply = (2 * u128::from(number) + color as u128).saturating_sub(count as u128);
            let color = if count % 2 == 0 { color } else { !color };
            Some(Cause::MovesRepeated { number: (ply / 2) as u64, color, count })
        }
        EditKind::Swapped => {
            let distance = suggestion.edits[count - 1].step_index - first.step_index;
            Some(Cause::MovesSwapped { number, color, distance })
        }
        _ => None,
    }
}

/// Adds the help for `best`, and a label if it blames another token than the failed one.
/// `ties` are replacements of the failed token that are about as good, starting with `best`.
pub fn describe_suggestion(
    best: &Suggestion,
    ties: &[&Suggestion],
    source: &[u8],
    notation: Notation,
    builder: &mut DiagnosticBuilder,
) {
    let edit = best.first_edit();
    let names = best
        .edits
        .iter()
        .filter_map(|edit| Some(notation.format_move(edit.position, edit.replacement?)));
    let names = names.collect::<Vec<_>>().join(" ");
    let token = Quote::new(&source[edit.span.range()]);
    let (token, is_earlier) = (token.as_str(), edit.span.start < builder.span().start);
    let cause = find_sequence_cause(best).map_or_default(|cause| cause.to_string());
    // Only the message states a cause as fact, so the help is hedged unless it repeats that cause.
    let is_proven =
        (builder.problem() as &dyn Any).downcast_ref::<Illegal>().is_some_and(|illegal| {
            find_sequence_cause(best).is_some_and(|cause| illegal.causes().contains(&cause))
        });
    let (hedge, condition) = if is_proven { ("", "") } else { ("perhaps ", "if so, ") };
    let (sentence, label) = match edit.kind {
        EditKind::Miswritten | EditKind::Lost if !is_earlier => {
            let names = ties.iter().map(|tie| format!("`{}`", tie.fix.1.trim_start()));
            (format!("did you mean {}?", format_list(names, "or")), None)
        }
        EditKind::Lost => (
            format!("`{token}` probably stands for a lost move; `{names}` fits best."),
            Some(format!("perhaps `{names}`")),
        ),
        EditKind::Miswritten => (
            format!("was {} {token} a slip for `{names}`?", edit.position.move_label()),
            Some(format!("perhaps `{names}`")),
        ),
        EditKind::Missing => (format!("{hedge}{cause}; `{names}` fits best."), None),
        EditKind::Repeated => (
            format!("{hedge}{cause}; {condition}remove the second copy."),
            Some(format!("{hedge}the second copy starts here")),
        ),
        EditKind::Swapped => (
            format!("{hedge}{cause}; {condition}exchange them."),
            Some(format!("{hedge}this comes too early")),
        ),
        EditKind::Extra => (
            format!("`{token}` is probably no move of this game; remove it."),
            Some("perhaps not played".into()),
        ),
        EditKind::ResultSignal => (
            format!(
                "an electronic board records the result when the kings are put in the centre, so `{token}` was probably not played; remove it."
            ),
            Some("perhaps not played".into()),
        ),
    };
    if let Some(label) = label.filter(|_| is_earlier) {
        builder.add_secondary_label(edit.span, label);
    }
    let pronoun = match (ties.len(), best.edits.len()) {
        (2.., _) => "each",
        (_, 1) => "it",
        _ => "that",
    };
    builder.prepend_help(match best.legal_ply_count {
        0 => sentence,
        _ if best.completes_line => {
            format!("{sentence} The rest of the game is legal after {pronoun}.")
        }
        count => {
            format!("{sentence} The game then goes on for {}.", format_count(count, "half-move"))
        }
    });
}

/// Says that no correction is likely, and lists the legal moves of `role`, or all replies to a
/// check, if there are few.
pub fn list_legal_moves(
    position: &Position,
    role: Role,
    notation: Notation,
    builder: &mut DiagnosticBuilder,
) {
    let (mut moves, is_check) = (position.legal_moves(), position.is_check());
    moves.retain(|mv| is_check || mv.role() == role);
    let mut help = String::from("no correction is likely");
    if (1..=MAX_LISTED_MOVE_COUNT).contains(&moves.len()) {
        let names = moves.iter().map(|&mv| format!("`{}`", notation.format_move(*position, mv)));
        let noun =
            if is_check { "reply".into() } else { format!("{} move", role.lowercase_name()) };
        help += &format!("; a legal {noun} here is {}", format_list(names, "or"));
    }
    builder.prepend_help(help);
}
