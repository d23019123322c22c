//! The legal moves that a typed text may mean.

use super::format::format_unmarked;
use super::grammar::{Reading, list_readings, skip_move_number, skip_punctuation};
use super::report::{report_ambiguity, report_no_match};
use super::wings::Wings;
use crate::chess::{Move, Movement, Position, Role};
use crate::diagnostic::{DiagnosticSink, Error, Parsed};
use crate::language::Language;
use crate::options::{Notation, Options};
use crate::san::{self, move_token, parse_exact_move};
use crate::syntax::primitives::parse_all;
use crate::text::{Span, trim_end_whitespace};

impl Position {
    /// Returns the one legal move that `text` names, in any notation and letter case.
    ///
    /// Text that is exactly the SAN, UCI or long algebraic notation of a legal move is that move.
    /// Any other text with two legal readings, such as `B1D2`, gives none.
    ///
    /// ```
    /// let start = stamma::Position::START;
    /// for text in ["NF3", "G1F3", "g1 f3", "1. Nf3.", "knight to f3", "7163", "N-KB3"] {
    ///     assert_eq!(start.interpret_move(text)?.to_string(), "g1f3");
    /// }
    /// # Ok::<(), stamma::Error>(())
    /// ```
    ///
    /// # Errors
    /// Returns an error unless exactly one legal move fits. Its fixes are the candidates.
    #[inline]
    pub fn interpret_move(&self, text: &str) -> Result<Move, Error> {
        match self.interpret_fast(text.as_bytes(), Options::new()) {
            Some(mv) => Ok(mv),
            None => self.interpret_move_with(text, Options::new()).into_value(),
        }
    }

    /// Interprets a move as [`interpret_move`](Self::interpret_move) does, with the language of
    /// `options`. Of two readings it takes the one in their [`notation`](Options::notation).
    ///
    /// ```
    /// use stamma::{Language, Options, Position};
    ///
    /// let parsed = Position::START.interpret_move_with("sf3", Options::new().language(Language::German));
    /// assert_eq!(parsed.value.unwrap().to_string(), "g1f3");
    /// ```
    pub fn interpret_move_with(&self, text: &str, options: Options) -> Parsed<Option<Move>> {
        let (source, mut sink) = (text.as_bytes(), DiagnosticSink::default());
        let standard_move = self.interpret_fast(source, options);
        if let Some(mv) = standard_move.or_else(|| self.interpret_special_fast(source, options)) {
            return Parsed { value: Some(mv), diagnostics: Vec::new() };
        }
        let input = skip_move_number(source);
        let readings = list_complete_readings(input, options);
        let start = source.len() - input.len();
        let length =
            readings.first().map_or(trim_end_whitespace(input).len(), |reading| reading.length);
        let span = Span::new(start, start + length);
        let moves = self.find_moves(input, &readings, options, Wings::UNKNOWN);
        match moves[..] {
            [] if length == 0 => _ = sink.report(span, san::Problem::NoMove),
            [] => report_no_match(self, source, span, &readings, options, &mut sink),
            [_] => {}
            _ => report_ambiguity(self, source, span, &moves, options, &mut sink),
        }
        sink.into_parsed(source, moves.first().copied().filter(|_| moves.len() == 1))
    }

    /// Fast path for standard SAN that has no other reading.
    #[inline]
    fn interpret_fast(&self, text: &[u8], options: Options) -> Option<Move> {
        let syntax = parse_exact_move(text, options.language)?;
        let (san, mv) = (syntax.san(), self.resolve_fast(syntax)?.pack());
        let is_standard = san.with_check(None).is_minimal(mv.is_capture())
            || self.unmarked_san(mv) == san.with_check(None);
        let has_true_check =
            san.check().is_none_or(|check| self.after(mv).check_mark() == Some(check));
        (is_standard && has_true_check).then_some(mv)
    }

    /// Fast path for the standard SAN of castling, a promotion or en passant.
    fn interpret_special_fast(&self, text: &[u8], options: Options) -> Option<Move> {
        let syntax = parse_all(|input| move_token(input, options.language), text)?;
        let mv = self.resolve(syntax, &mut || false).filter(|mv| !mv.is_null())?;
        let (bytes, length) = { *self }.make_move_returning_san(mv).to_ascii_bytes();
        (options.language == Language::English && *text == bytes[..length]).then_some(mv)
    }

    /// Returns the legal moves that `readings` of one prefix of `input` may mean.
    pub(super) fn find_moves(
        &self,
        input: &[u8],
        readings: &[Reading],
        options: Options,
        wings: Wings,
    ) -> Vec<Move> {
        let mut matches = Vec::new();
        for mv in self.iter_legal_moves() {
            let fitting = readings
                .iter()
                .filter(|reading| reading.pattern.matches_with_wings(self, mv, wings));
            matches.extend(fitting.map(|reading| (mv, reading)));
        }
        let is_exact = |&&(mv, reading): &&(Move, &Reading)| {
            let text = &input[..reading.unmarked_length];
            let format =
                |notation| format_unmarked(self, mv, notation, options.language).into_bytes();
            let coordinates = text.iter().filter(|byte| !matches!(byte, b' ' | b'-'));
            matches!(reading.notation, Notation::San | Notation::Uci)
                && (text == format(Notation::San)
                    || text == format(Notation::Long)
                    || coordinates.eq(&format(Notation::Uci)))
        };
        if let Some(&(mv, _)) = matches.iter().find(is_exact) {
            return vec![mv];
        }
        let preferred = options.notation.map(|notation| match notation {
            Notation::Figurine => Notation::San,
            Notation::Long => Notation::Uci,
            notation => notation,
        });
        if readings.iter().any(|reading| Some(reading.notation) == preferred) {
            matches.retain(|(_, reading)| Some(reading.notation) == preferred);
        } else if self.is_illegal_piece_move(input, readings, &matches) {
            matches.clear();
        }
        let mut moves = Vec::from_iter(matches.into_iter().map(|(mv, _)| mv));
        moves.dedup();
        moves
    }

    /// Returns whether `input` has the letter case of SAN for a piece that attacks the destination
    /// but may not move. `Bxc4` with a pinned bishop is then no move of the pawn on b3.
    fn is_illegal_piece_move(
        &self,
        input: &[u8],
        readings: &[Reading],
        matches: &[(Move, &Reading)],
    ) -> bool {
        readings.iter().filter(|reading| reading.notation == Notation::San).any(|reading| {
            let (pattern, text) = (reading.pattern, &input[..reading.unmarked_length]);
            let role = pattern.role.filter(|&role| role != Role::Pawn);
            role.zip(pattern.destinations.single_square()).is_some_and(|(role, destination)| {
                matches!(text, [b'A'..=b'Z', b'a'..=b'z', ..])
                    && matches.iter().all(|(mv, _)| mv.role() != role)
                    && !self
                        .candidates(Movement::new(role, false), pattern.origins, destination)
                        .is_empty()
            })
        })
    }
}

/// Returns the readings of all of `input`, apart from the punctuation at its end.
pub(super) fn list_complete_readings(input: &[u8], options: Options) -> Vec<Reading> {
    let mut readings = list_readings(input, options, false);
    readings.retain(|reading| skip_punctuation(&input[reading.length..]).is_empty());
    readings
}
