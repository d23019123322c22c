//! The moves that the start of a typed move could become.

use super::format::format_legal_move;
use super::grammar::skip_move_number;
use super::interpret::list_complete_readings;
use super::wings::Wings;
use crate::chess::{Move, Position, Role};
use crate::language::Language;
use crate::options::{Notation, Options};

impl Position {
    /// Returns the legal moves that `text` could become as more is typed, in any notation and
    /// letter case. That includes the moves that it names already.
    ///
    /// ```
    /// let start = stamma::Position::START;
    /// assert_eq!(start.complete_move("N").len(), 4);
    /// assert_eq!(start.complete_move("knight to f"), start.complete_move("g1 f"));
    /// ```
    pub fn complete_move(&self, text: &str) -> Vec<Move> {
        self.complete_move_with(text, Options::new())
    }

    /// Completes a move as [`complete_move`](Self::complete_move) does, in the language of `options`,
    /// and only in their [`notation`](Options::notation) if they have one.
    ///
    /// ```
    /// use stamma::{Language, Options, Position};
    ///
    /// let german = Options::new().language(Language::German);
    /// assert_eq!(Position::START.complete_move_with("Sh", german).len(), 1);
    /// ```
    pub fn complete_move_with(&self, text: &str, options: Options) -> Vec<Move> {
        let input = skip_move_number(text.as_bytes());
        let readings = list_complete_readings(input, options);
        let named_moves = self.find_moves(input, &readings, options, Wings::UNKNOWN);
        let text = &text[text.len() - input.len()..];
        let prefix = normalize_text(text);
        let is_offered = |notation: &Notation| match (options.notation, notation) {
            (Some(named), _) => named == *notation,
            // `K` starts the move of a king, and not the word `knight`.
            (None, Notation::Words) => prefix.len() > 1,
            (None, Notation::Descriptive) => {
                options.language == Language::English && text.contains(['-', 'x', 'X'])
            }
            (None, _) => true,
        };
        let mut moves = self.legal_moves();
        moves.retain(|&mv| {
            let mut spellings = Notation::ALL
                .iter()
                .filter(|notation| is_offered(notation))
                .flat_map(|&notation| self.list_spellings(mv, notation, options.language));
            named_moves.contains(&mv)
                || spellings.any(|spelling| normalize_text(&spelling).starts_with(&prefix))
        });
        moves
    }

    /// Returns the standard text of `mv`, and the common variations of it.
    fn list_spellings(&self, mv: Move, notation: Notation, language: Language) -> Vec<String> {
        let standard = format_legal_move(self, mv, notation, language);
        let (role, from, to) = (mv.role(), mv.from(), mv.to());
        let mut spellings = match notation {
            Notation::San | Notation::Long if mv.castling_side().is_some() => {
                vec![standard.replace('O', "0")]
            }
            Notation::San if role != Role::Pawn => {
                let (letter, capture) =
                    (language.symbol(role), if mv.is_capture() { "x" } else { "" });
                let origins = [String::new(), from.file().label().into()];
                let with_origin = |origin| {
                    [format!("{letter}{origin}{capture}{to}"), format!("{letter}{origin}{to}")]
                };
                origins.into_iter().flat_map(with_origin).collect()
            }
            Notation::San | Notation::Long => vec![standard.replace('x', "")],
            Notation::Words if mv.castling_side().is_none() => {
                let (name, verb) =
                    (role.lowercase_name(), if mv.is_capture() { "takes" } else { "to" });
                vec![
                    format!("{name} {verb} {to}"),
                    format!("{name} {to}"),
                    format!("{name} {from} {verb} {to}"),
                ]
            }
            Notation::Descriptive => super::format::list_descriptive_forms(self, mv),
            _ => Vec::new(),
        };
        spellings.push(standard);
        spellings
    }
}

/// Returns `text` in lower case, without the characters that a typist may leave out.
fn normalize_text(text: &str) -> String {
    let is_optional = |character: &char| character.is_whitespace() || "-=,".contains(*character);
    let text = String::from_iter(text.chars().filter(|character| !is_optional(character)));
    text.to_lowercase().replace("kt", "n")
}
