//! Hints that name a flag. The library's messages name none, because its users have no flags.

use stamma::diagnostic::{Code, Diagnostic, Quote};
use stamma::explain::Illegal;
use stamma::{boxes, fen, pgn, robot, rotation, san};

/// Returns the flag or command with which the input that caused `diagnostic` might be read.
/// `is_repairing` is whether the running command is `fix`.
pub fn find_hint(diagnostic: &Diagnostic, is_repairing: bool) -> Option<String> {
    let hint = match (diagnostic.code(), diagnostic.problem()) {
        (_, Some(san::Problem::ForeignLetter { languages, .. })) => {
            let language = languages.first()?;
            return Some(format!("to read {language}, pass `--language {}`", language.code()));
        }
        (Code::SanDescriptive, _) => "to read descriptive notation, pass `--notation descriptive`",
        (Code::SanIccf, _) => "to read ICCF numeric notation, pass `--notation iccf`",
        _ if matches!(diagnostic.problem(), Some(pgn::Problem::AmbiguousLanguage { .. })) => {
            "to choose, pass only one of the two languages to `--language`"
        }
        (Code::SanDoubtfulLetter, _) => "to read Dutch, pass `--language nl`",
        _ if find_unreadable_text(diagnostic).is_some_and(Quote::has_nul_bytes) => {
            "to read UTF-16 that has no byte order mark, pass `--encoding utf-16le`"
        }
        _ if diagnostic.problem() == Some(&pgn::Problem::PositionRecord) => {
            "to read one position per line, pass `--from fen` or `--from epd`"
        }
        _ if diagnostic.problem() == Some(&pgn::Problem::UciLines) => {
            "to read one game per line, pass `--from uci`"
        }
        _ if !is_repairing && diagnostic.problem().is_some_and(Illegal::may_have_earlier_cause) => {
            "an earlier move may be wrong or missing, which `stamma fix` searches for"
        }
        (Code::FenClock | Code::FenExtraText, _) => {
            "to read lines with operations, pass `--from epd`"
        }
        (Code::FenStaleCastling, _) => "to read every position as Chess960, pass `--chess960`",
        _ => return None,
    };
    Some(hint.into())
}

/// Returns the text that the grammar of any language could not read.
fn find_unreadable_text(diagnostic: &Diagnostic) -> Option<&Quote> {
    let problems = (
        diagnostic.problem(),
        diagnostic.problem(),
        diagnostic.problem(),
        diagnostic.problem(),
        diagnostic.problem(),
    );
    match problems {
        (Some(san::Problem::Unreadable(text) | san::Problem::NoGame(text)), ..)
        | (_, Some(fen::Problem::Character { text, .. }), ..)
        | (_, _, Some(rotation::Problem::Size(text)), ..)
        | (.., Some(boxes::Problem::Letter(text)), _)
        | (.., Some(robot::Problem::Letter(text))) => Some(text),
        _ => None,
    }
}
