//! The selection of the invalid tokens of a game to report, so that one cause gives one error.

use crate::language::Language;
use crate::san::{InvalidMove, Problem};
use crate::text::Span;

/// The causes that have been reported for one game.
#[derive(Default)]
pub struct InvalidTokenFilter {
    has_foreign_letter: bool,
    has_homoglyph: bool,
    has_null_spelling: bool,
    has_drop: bool,
    has_descriptive_notation: bool,
    /// The end of the last token, if it was a word of prose.
    prose_end: Option<usize>,
}

impl InvalidTokenFilter {
    /// Returns whether the invalid token at `span` has a cause that no earlier token had. Call it
    /// for each invalid token of the game, in source order.
    pub fn has_new_cause(&mut self, source: &[u8], span: Span, language: Language) -> bool {
        if self.has_descriptive_notation {
            return false;
        }
        let invalid = InvalidMove::diagnose(&source[span.range()], language);
        let is_separator = |byte: &u8| !byte.is_ascii_alphanumeric() && !b"(){}".contains(byte);
        let continues_prose =
            self.prose_end.is_some_and(|end| source[end..span.start].iter().all(is_separator));
        self.prose_end = invalid.is_prose().then_some(span.end);
        let was_reported = match invalid.problem {
            // A Cyrillic keyboard layout gives both Russian piece letters and homoglyphs.
            Problem::ForeignLetter { .. } if !source[span.range()].is_ascii() => {
                &mut self.has_homoglyph
            }
            Problem::LookAlike { .. } => &mut self.has_homoglyph,
            Problem::ForeignLetter { .. } => &mut self.has_foreign_letter,
            // In a game in another language, `Cxd4` is one more piece letter.
            Problem::UppercaseFile(_) => return !self.has_foreign_letter,
            Problem::NullSpelling(_) => &mut self.has_null_spelling,
            Problem::Drop(_) => &mut self.has_drop,
            Problem::Descriptive(_) => &mut self.has_descriptive_notation,
            _ => return !(continues_prose && invalid.is_prose()),
        };
        !std::mem::replace(was_reported, true)
    }
}
