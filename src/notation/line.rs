//! A line of moves in any notation. In descriptive notation, later moves settle an ambiguous one.

use std::collections::BTreeMap;

use super::grammar::{Reading, list_readings, skip_move_number, skip_punctuation};
use super::problem::Problem;
use super::report::{report_ambiguity, report_no_match};
use super::wings::Wings;
use crate::chess::{Move, Position};
use crate::diagnostic::{DiagnosticSink, Error, Parsed, Quote};
use crate::options::{Notation, Options};
use crate::san;
use crate::san::parsers::{glyph, outcome};
use crate::syntax::primitives::skip_whitespace;
use crate::text::{Span, Spanned};

/// The most games that are followed at once. Books need a few.
const MAX_HYPOTHESIS_COUNT: usize = 128;
/// The most moves that are tried in one line while it has several readings.
const MAX_SPECULATIVE_MOVE_COUNT: usize = 20_000;

impl Position {
    /// Returns the moves of `text`, which are played one after another from this position. Each may
    /// be in any notation. Move numbers, glyphs and a final result are skipped.
    ///
    /// ```
    /// let moves = stamma::Position::START.parse_line("1. e4 e7e5 2. knight to f3 *")?;
    /// assert_eq!(moves[2].to_string(), "g1f3");
    /// # Ok::<(), stamma::Error>(())
    /// ```
    ///
    /// # Errors
    /// Returns an error for the first text that does not name exactly one legal move.
    pub fn parse_line(&self, text: &str) -> Result<Vec<Move>, Error> {
        self.parse_line_with(text, Options::new()).into_result()
    }

    /// Parses a line as [`parse_line`](Self::parse_line) does, with `options`. After an error the
    /// value has the moves before it.
    ///
    /// With [`Notation::Descriptive`], a move with several readings is accepted if exactly one of
    /// them keeps the rest of the line legal.
    ///
    /// ```
    /// use stamma::{Notation, Options, Position};
    ///
    /// let options = Options::new().notation(Notation::Descriptive);
    /// let parsed = Position::START.parse_line_with("1. Kt-B3 P-K4 2. KtxP", options);
    /// assert_eq!(parsed.value[0].to_string(), "g1f3");
    /// ```
    pub fn parse_line_with(&self, text: &str, options: Options) -> Parsed<Vec<Move>> {
        let (source, mut sink) = (text.as_bytes(), DiagnosticSink::default());
        let mut search = LineSearch::new(*self, options);
        search.read_moves(source, Span::new(0, source.len()), &mut sink);
        let moves = search.finish(source, &mut sink);
        sink.into_parsed(source, moves.into_iter().map(|mv| mv.value).collect())
    }
}

/// One move of one reading of the line.
#[derive(Clone, Copy)]
struct Step {
    mv: Spanned<Move>,
    previous: Option<usize>,
    /// The last step of other moves that lead to the same position at the same offset.
    alternative: Option<usize>,
}

/// One reading of the line so far.
#[derive(Clone, Copy)]
struct Hypothesis {
    position: Position,
    wings: Wings,
    last_step: Option<usize>,
}

/// A search for the one sequence of legal moves that a text can mean.
pub(crate) struct LineSearch {
    start: Position,
    options: Options,
    steps: Vec<Step>,
    /// The readings of all the text so far or, after an error, of the text before it.
    hypotheses: Vec<Hypothesis>,
    speculative_move_count: usize,
    has_failed: bool,
}

impl LineSearch {
    pub fn new(start: Position, options: Options) -> Self {
        Self::with_wings(start, Wings::new(&start), options)
    }

    /// Starts a line that branches from a game whose pieces have `wings` in the position `start`.
    pub fn with_wings(start: Position, wings: Wings, options: Options) -> Self {
        let hypotheses = vec![Hypothesis { position: start, wings, last_step: None }];
        Self {
            start,
            options,
            steps: Vec::new(),
            hypotheses,
            speculative_move_count: 0,
            has_failed: false,
        }
    }

    /// Continues the line with the moves at `span` of `source`, unless it has had an error.
    pub fn read_moves(&mut self, source: &[u8], span: Span, sink: &mut DiagnosticSink) {
        if self.has_failed {
            return;
        }
        let source = &source[..span.end];
        // Readings may disagree on where a move ends, so each waits at the offset of its next move.
        let mut pending = BTreeMap::from([(
            find_next_move(source, span.start),
            std::mem::take(&mut self.hypotheses),
        )]);
        while let Some((offset, hypotheses)) = pending.pop_first() {
            if offset == source.len() {
                return self.hypotheses = hypotheses;
            } else if hypotheses.len() > MAX_HYPOTHESIS_COUNT
                || self.speculative_move_count > MAX_SPECULATIVE_MOVE_COUNT
            {
                sink.report(Span::new(offset, offset), Problem::TooManyReadings);
                self.hypotheses =
                    hypotheses.into_iter().chain(pending.into_values().flatten()).collect();
                return self.has_failed = true;
            }
            self.speculative_move_count += hypotheses.len() + pending.len() - 1;
            let mut readings = None;
            for hypothesis in &hypotheses {
                for (length, mv) in
                    self.list_next_moves(hypothesis, &source[offset..], &mut readings)
                {
                    let next = pending.entry(find_next_move(source, offset + length)).or_default();
                    self.extend(
                        hypothesis,
                        Span::new(offset, offset + length).with_value(mv),
                        next,
                    );
                }
            }
            if pending.is_empty() {
                self.report_failure(
                    &hypotheses[0],
                    source,
                    offset,
                    readings.unwrap_or_default(),
                    sink,
                );
                (self.hypotheses, self.has_failed) = (hypotheses, true);
            }
        }
    }

    /// Ends the line at the token at `span`, which is not a move, unless it has had an error.
    pub fn reject_token(&mut self, source: &[u8], span: Span, sink: &mut DiagnosticSink) {
        if !std::mem::replace(&mut self.has_failed, true) {
            sink.report(span, san::Problem::Unreadable(Quote::new(&source[span.range()])));
        }
    }

    fn settles_ambiguity(&self) -> bool {
        self.options.notation == Some(Notation::Descriptive)
    }

    /// Returns the moves that the start of `input` may be, each with its length. `readings` caches
    /// those of `input`, longest first.
    fn list_next_moves(
        &self,
        hypothesis: &Hypothesis,
        input: &[u8],
        readings: &mut Option<Vec<Reading>>,
    ) -> Vec<(usize, Move)> {
        let (Hypothesis { position, wings, .. }, options) = (hypothesis, self.options);
        let null =
            [&b"--"[..], b"0000", b"Z0"].into_iter().find_map(|null| input.strip_prefix(null));
        if let Some(rest @ ([] | [b',' | b'\t'..=b' ', ..])) = null {
            return Vec::from_iter(position.null_move().map(|mv| (input.len() - rest.len(), mv)));
        }
        let readings = readings.get_or_insert_with(|| list_sorted_readings(input, options));
        let mut moves = Vec::new();
        for readings in readings.chunk_by(|a, b| a.length == b.length) {
            let found = position.find_moves(input, readings, options, *wings);
            match found[..] {
                [] => {}
                _ if self.settles_ambiguity() => {
                    moves.extend(found.iter().map(|&mv| (readings[0].length, mv)))
                }
                [mv] => return vec![(readings[0].length, mv)],
                _ => break,
            }
        }
        moves
    }

    /// Adds to `next` the hypothesis that follows `hypothesis` by `mv`.
    fn extend(&mut self, hypothesis: &Hypothesis, mv: Spanned<Move>, next: &mut Vec<Hypothesis>) {
        let (position, wings) =
            (hypothesis.position.after(mv.value), hypothesis.wings.after(mv.value));
        let index = self.steps.len();
        self.steps.push(Step { mv, previous: hypothesis.last_step, alternative: None });
        let is_same = |other: &&Hypothesis| {
            other.position.is_repetition_of(&position) && other.wings == wings
        };
        match next.iter().find(is_same).and_then(|other| other.last_step) {
            // Two divisions of the text may give the same moves.
            Some(other) if self.have_same_moves(other, index) => {}
            Some(other) => self.steps[other].alternative = Some(index),
            None => next.push(Hypothesis { position, wings, last_step: Some(index) }),
        }
    }

    fn have_same_moves(&self, left: usize, right: usize) -> bool {
        let (mut left, mut right) = (Some(left), Some(right));
        while left != right {
            let (Some(a), Some(b)) =
                (left.map(|index| self.steps[index]), right.map(|index| self.steps[index]))
            else {
                return false;
            };
            if a.mv.value != b.mv.value || a.alternative.or(b.alternative).is_some() {
                return false;
            }
            (left, right) = (a.previous, b.previous);
        }
        true
    }

    fn report_failure(
        &self,
        Hypothesis { position, wings, .. }: &Hypothesis,
        source: &[u8],
        offset: usize,
        mut readings: Vec<Reading>,
        sink: &mut DiagnosticSink,
    ) {
        let (input, options) = (&source[offset..], self.options);
        for readings in readings.chunk_by(|a, b| a.length == b.length) {
            let moves = position.find_moves(input, readings, options, *wings);
            if !moves.is_empty() {
                let span = Span::new(offset, offset + readings[0].length);
                return report_ambiguity(position, source, span, &moves, options, sink);
            }
        }
        // A longer reading may have taken in the start of the next move.
        let token_length = input.iter().take_while(|byte| !byte.is_ascii_whitespace()).count();
        let is_one_token = |reading: &&Reading| reading.length <= token_length;
        let length = readings
            .iter()
            .find(is_one_token)
            .or(readings.first())
            .map_or(token_length, |reading| reading.length);
        readings.retain(|reading| reading.length == length);
        report_no_match(
            position,
            source,
            Span::new(offset, offset + length),
            &readings,
            options,
            sink,
        );
    }

    /// Returns the moves up to the first that is not certain, and reports that one if it has several
    /// readings and there has been no other error.
    pub fn finish(self, source: &[u8], sink: &mut DiagnosticSink) -> Vec<Spanned<Move>> {
        let list_steps = |last_step: Option<usize>| {
            let mut indices = Vec::from_iter(std::iter::successors(last_step, |&index| {
                self.steps[index].previous
            }));
            indices.reverse();
            indices
        };
        let mut lines = Vec::from_iter(
            self.hypotheses.iter().map(|hypothesis| list_steps(hypothesis.last_step)),
        );
        let first_alternative =
            lines.iter().flatten().find_map(|&index| self.steps[index].alternative);
        lines.extend(first_alternative.map(|index| list_steps(Some(index))));

        let (mut position, mut moves) = (self.start, Vec::new());
        loop {
            let mut candidates = Vec::new();
            for mv in lines.iter().filter_map(|line| Some(self.steps[*line.get(moves.len())?].mv)) {
                if candidates.iter().all(|other: &Spanned<Move>| other.value != mv.value) {
                    candidates.push(mv);
                }
            }
            match candidates[..] {
                [] => return moves,
                [mv] => {
                    position.make_move(mv.value);
                    moves.push(mv);
                }
                [first, ..] => {
                    if !self.has_failed {
                        let candidates = Vec::from_iter(candidates.iter().map(|mv| mv.value));
                        report_ambiguity(
                            &position,
                            source,
                            first.span,
                            &candidates,
                            self.options,
                            sink,
                        );
                    }
                    return moves;
                }
            }
        }
    }
}

/// Returns the readings of `input`, longest first, and only those in descriptive notation if
/// `options` name it and there are any.
fn list_sorted_readings(input: &[u8], options: Options) -> Vec<Reading> {
    let mut readings = list_readings(input, options, false);
    let is_descriptive = |reading: &Reading| reading.notation == Notation::Descriptive;
    if options.notation == Some(Notation::Descriptive) && readings.iter().any(is_descriptive) {
        readings.retain(is_descriptive);
    }
    readings.sort_by_key(|reading| std::cmp::Reverse(reading.length));
    readings
}

/// Returns the offset of the next move from `offset` on, or the length of `source`.
fn find_next_move(source: &[u8], offset: usize) -> usize {
    let mut rest = skip_punctuation(&source[offset..]);
    // The glyph `N` would take the letter of a knight.
    while !rest.first().is_some_and(u8::is_ascii_alphabetic)
        && let Ok((after, _)) = glyph::<_, ()>(rest)
    {
        rest = skip_punctuation(after);
    }
    match outcome::<_, ()>(rest) {
        Ok((after, _)) if skip_whitespace(after).is_empty() => source.len(),
        _ => source.len() - skip_move_number(rest).len(),
    }
}
