//! Recognition of move text that is in another notation, and so has no typing errors to repair.

use super::token::{MoveToken, Notation};
use crate::chess::{Position, Role};
use crate::diagnostic::Quote;
use crate::language::Language;
use crate::san::{InvalidMove, move_token};
use crate::syntax::primitives::parse_all;
use crate::text::{decode_chars, find_latin_homoglyph};

/// The letters that are misread for the digit of a rank.
const RANK_LOOK_ALIKES: &str = "lIiZzASsbGTB";

/// The reason why a main line is not algebraic notation in the selected language. Such a game has
/// no reconstruction, because an edit would replace a correct move.
///
/// ```
/// use stamma::{Language, Options, pgn, repair::NotationMismatch};
///
/// let sheet = pgn::parse("1. e4 e5 2. Cf3 Cc6 3. Fc4 *").value[0].scoresheet(Options::new()).unwrap();
/// assert_eq!(sheet.notation_mismatch(), Some(&NotationMismatch::Language(Language::French)));
/// assert!(sheet.reconstruct().is_empty());
/// ```
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum NotationMismatch {
    /// The piece letters of this language fit the moves better than those of the selected one.
    #[error("its moves have {0} piece letters")]
    Language(Language),
    /// The moves have the form `P-K4`.
    #[error("its moves are in descriptive notation")]
    Descriptive,
    /// The moves have the form `5254`.
    #[error("its moves are in ICCF numeric notation")]
    Iccf,
    /// A word stands among the moves, so that a move near it may be part of a remark.
    #[error("its moves are mixed with prose, such as {0}, which belongs in a comment in braces")]
    Prose(Quote),
}

/// The main line of a game, as the lexer splits it for one language.
pub struct LexedLine {
    pub tokens: Vec<MoveToken>,
    pub notation: Notation,
    /// The number of tokens and move numbers that have the form of an ICCF move.
    pub iccf_move_count: usize,
}

impl LexedLine {
    fn required_tokens(&self) -> impl Iterator<Item = &MoveToken> {
        self.tokens.iter().filter(|token| !token.is_optional)
    }

    fn count_invalid_tokens(&self) -> usize {
        self.required_tokens().filter(|token| token.syntax.is_none()).count()
    }

    /// Returns the number of invalid tokens, then that of the tokens from the first illegal one on.
    fn measure_errors(&self, mut position: Position) -> (usize, usize) {
        let is_legal = |token: &&MoveToken| {
            let mv = token.syntax.and_then(|syntax| self.notation.resolve(&position, syntax));
            mv.map(|mv| position.make_move(mv)).is_some()
        };
        (self.count_invalid_tokens(), self.required_tokens().skip_while(is_legal).count())
    }

    /// Returns this line of `source`, with `convert` applied to the first byte of each token that
    /// is legal only then, and the number of those tokens. It stops at any other illegal token.
    fn convert_initials(
        &self,
        source: &[u8],
        mut position: Position,
        convert: fn(&u8) -> u8,
    ) -> (Self, usize) {
        let (mut tokens, mut converted_count) = (self.tokens.clone(), 0);
        for token in tokens.iter_mut().filter(|token| !token.is_optional) {
            let resolve = |syntax| Some((syntax, self.notation.resolve(&position, syntax)?));
            let resolve_converted = || {
                let (initial, rest) = source[token.span.range()].split_first()?;
                let text = [&[convert(initial)], rest].concat();
                resolve(parse_all(|input| move_token(input, self.notation.language), &text[..])?)
            };
            let written = token.syntax.and_then(resolve);
            let Some((syntax, mv)) = written.or_else(resolve_converted) else { break };
            converted_count += usize::from(written.is_none());
            token.syntax = Some(syntax);
            position.make_move(mv);
        }
        (Self { tokens, ..*self }, converted_count)
    }

    /// Returns the mismatch of this line of `source`. `lex` returns the line in another language.
    pub fn detect_mismatch(
        &self,
        source: &[u8],
        start: Position,
        lex: impl Fn(Language) -> Option<Self>,
    ) -> Option<NotationMismatch> {
        if self.iccf_move_count > self.required_tokens().count() {
            return Some(NotationMismatch::Iccf);
        }
        if self.measure_errors(start) == (0, 0) {
            return None;
        } else if self.is_descriptive(source) {
            return Some(NotationMismatch::Descriptive);
        }
        let others = Language::all().filter(|&language| self.may_be_in(language, source));
        let measure = |line: &Self| {
            // A piece letter that is also a file, as in the French `cf3`, parses only in upper case.
            let (capitalized, count) = line.convert_initials(source, start, u8::to_ascii_uppercase);
            // One such letter may be a typing error, unless the whole game then reads.
            let is_lowercase = self.notation.is_lowercase
                && (count > 1 || capitalized.measure_errors(start) == (0, 0));
            if is_lowercase { &capitalized } else { line }.measure_errors(start)
        };
        let errors = measure(self);
        let measured = others.filter_map(|language| Some((measure(&lex(language)?), language)));
        // `Pf3` parses in English too, so an earlier error hides that it is a Dutch knight's move.
        let is_dutch = || {
            let has_letter_p = |token: &MoveToken| {
                token.syntax.is_some() && source[token.span.range()].starts_with(b"P")
            };
            self.notation.language == Language::English
                && self.tokens.iter().any(has_letter_p)
                && lex(Language::Dutch).is_some_and(|line| measure(&line) <= errors)
        };
        let has_only_capitalized_files = || {
            let (line, _) = self.convert_initials(source, start, u8::to_ascii_lowercase);
            line.measure_errors(start) == (0, 0)
        };
        match measured.min_by_key(|entry| entry.0) {
            Some((fewest, language))
                if fewest < errors && (fewest == (0, 0) || !has_only_capitalized_files()) =>
            {
                Some(NotationMismatch::Language(language))
            }
            _ if is_dutch() => Some(NotationMismatch::Language(Language::Dutch)),
            _ => self.find_word(source).map(|word| NotationMismatch::Prose(Quote::new(word))),
        }
    }

    /// Returns whether `language` rejects no more valid tokens than there are invalid ones for it
    /// to accept. The test costs less than lexing the game again.
    fn may_be_in(&self, language: Language, source: &[u8]) -> bool {
        let mut rejected = self.tokens.iter().filter(|token| {
            let parse = |input| move_token(input, language);
            token.syntax.is_some() && parse_all(parse, &source[token.span.range()]).is_none()
        });
        language != self.notation.language && rejected.nth(self.count_invalid_tokens()).is_none()
    }

    fn is_descriptive(&self, source: &[u8]) -> bool {
        let (mut algebraic_count, mut invalid_count) = (0, 0);
        let (mut capture_count, mut has_quiet_move) = (0, false);
        for token in self.required_tokens() {
            let text = &source[token.span.range()];
            if let Some(syntax) = token.syntax {
                algebraic_count += usize::from(syntax.san().castling_side().is_none());
                continue;
            }
            invalid_count += 1;
            if is_descriptive_move(text) {
                capture_count += usize::from(text.contains(&b'x'));
                has_quiet_move |= !text.contains(&b'x');
            }
        }
        // A capture such as `NxN` is also shorthand on an algebraic sheet.
        has_quiet_move && invalid_count >= algebraic_count
            || capture_count > 0 && algebraic_count == 0
    }

    fn find_word<'a>(&self, source: &'a [u8]) -> Option<&'a [u8]> {
        let invalid_tokens = self.required_tokens().filter(|token| token.syntax.is_none());
        invalid_tokens
            .flat_map(|token| source[token.span.range()].split(u8::is_ascii_whitespace))
            .find(|text| is_word(text, self.notation.language))
    }
}

/// Returns whether `text` is two squares as digits, with an optional digit for a promotion.
pub fn is_iccf_move(text: &[u8]) -> bool {
    matches!(text.len(), 4 | 5) && text.iter().all(|digit| (b'1'..=b'8').contains(digit))
}

/// Returns whether `text` is an English descriptive move in either case, or a Spanish one (`C3AR`).
fn is_descriptive_move(text: &[u8]) -> bool {
    let are_spanish = |letters: &[u8]| letters.iter().all(|letter| b"PCATDR".contains(letter));
    let body = text.trim_suffix(b"+").trim_suffix(b"#");
    InvalidMove::is_descriptive(body)
        || body.contains(&b'-') && InvalidMove::is_descriptive(&body.to_ascii_uppercase())
        || matches!(body, [piece, b'1'..=b'8', file @ ..]
            if matches!(file.len(), 1 | 2) && are_spanish(&[*piece]) && are_spanish(file))
}

/// Returns whether `text` is only letters, and is neither shorthand (`dxc`, `NxN`) nor a move with
/// a letter for its rank (`Nfl`).
fn is_word(text: &[u8], language: Language) -> bool {
    let to_latin = |letter| find_latin_homoglyph(letter).map_or(letter, |(latin, _)| latin);
    let text: String =
        decode_chars(text).filter(|sign| !"'’-".contains(*sign)).map(to_latin).collect();
    let text = text.trim_matches(|sign: char| ".:?\"…".contains(sign));
    let length = text.chars().count();
    let is_file = |letter: char| matches!(letter.to_ascii_lowercase(), 'a'..='h');
    let is_capture = text.contains(['x', 'X'])
        && length <= if text.contains(char::is_uppercase) { 5 } else { 4 }
        && text != "next";
    let is_short_pawn_move = length == 2 && text.starts_with(is_file);
    if length < 2 || !text.chars().all(char::is_alphabetic) || is_capture || is_short_pawn_move {
        return false;
    }
    let is_piece_letter = |letter: char| {
        let upper_case = Some(letter.to_ascii_uppercase());
        letter != 'b'
            && Role::ALL.iter().any(|&role| language.letter(role).map(to_latin) == upper_case)
    };
    let after_piece = text.strip_prefix(is_piece_letter);
    let files = after_piece.unwrap_or(text);
    // Castling may have a stray piece letter, as in `KO-O`.
    if files.chars().all(|letter| matches!(letter, 'O' | 'o')) && files.len() > 1 {
        return false;
    }
    let files = files.strip_suffix(|letter| RANK_LOOK_ALIKES.contains(letter)).unwrap_or(files);
    // After an upper-case piece letter, one wrong character is a typing error.
    let tolerance = usize::from(after_piece.is_some() && text.starts_with(char::is_uppercase));
    files.chars().count() > 2 + tolerance
        || files.chars().filter(|&letter| !is_file(letter)).count() > tolerance
}
