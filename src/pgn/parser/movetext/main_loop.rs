//! The loop over move text, and the general rule for each token.

use std::ops::ControlFlow::{self, Break, Continue};

use super::cursor::{Movetext, MovetextEnd};
use super::state::MovetextParser;
use crate::diagnostic::{DiagnosticKind, DiagnosticSink, Limit};
use crate::pgn::lexer::RawToken;
use crate::pgn::parser::event::{Event, GameResult, Visitor};
use crate::pgn::problem::Problem as GameProblem;
use crate::san::{MoveSyntax, Problem};
use crate::text::{Span, Spanned};

impl Movetext<'_> {
    /// Passes each event up to the result to `visitor`, and reports errors of structure to `sink`.
    #[inline(always)]
    pub fn parse(&self, visitor: &mut impl Visitor, sink: &mut DiagnosticSink) -> MovetextEnd {
        let mut parser = MovetextParser::new(self);
        loop {
            parser.parse_fast_tokens(visitor, sink);
            if visitor.is_finished() {
                return MovetextEnd { offset: parser.offset, result: None };
            } else if let Some(end) = parser.parse_result_fast() {
                return end;
            } else if let Break(end) = parser.parse_next_token(visitor, sink) {
                return end;
            }
        }
    }

    /// Passes each event to `visit` and reports nothing. Use it to look at a game a second time.
    #[inline(never)]
    pub fn scan(&self, mut visit: &mut dyn FnMut(Event, Span)) -> MovetextEnd {
        let without_advice = Self { options: self.options.advice(false), ..*self };
        without_advice.parse(&mut visit, &mut DiagnosticSink::default())
    }

    /// Returns whether no move has an upper-case piece letter.
    pub fn has_only_lowercase_moves(&self) -> bool {
        let mut has_uppercase = false;
        self.scan(&mut |event, span| {
            let is_piece_letter = |byte| b"PNBRQK".contains(byte);
            has_uppercase |= matches!(event, Event::Move(_))
                && self.lexer.source[span.range()].iter().any(is_piece_letter);
        });
        !has_uppercase
    }
}

impl MovetextParser<'_> {
    /// Parses one token of any kind. Breaks at the end of the move text.
    #[inline(never)]
    fn parse_next_token(
        &mut self,
        visitor: &mut impl Visitor,
        sink: &mut DiagnosticSink,
    ) -> ControlFlow<MovetextEnd> {
        // Past the depth limit, the rest of the game is parsed only to find its end.
        let was_over_limit = self.variations.is_over_limit();
        let mut discarded = was_over_limit.then(DiagnosticSink::default);
        let error_count = sink.error_count();
        let step = self.interpret_next_token(discarded.as_mut().unwrap_or(sink));
        let is_over_limit = self.variations.is_over_limit();
        if !was_over_limit && (is_over_limit || step.is_break()) {
            // A game with no result may be cut off, which is one cause for all that is open.
            let lacks_result = matches!(step, Break(MovetextEnd { result: None, .. }));
            for (depth, span) in self.variations.drain_reported() {
                let is_reported = lacks_result && sink.error_count() > error_count;
                if !is_over_limit && !is_reported {
                    report(span, Problem::UnclosedVariation, sink);
                }
                visitor.visit(Event::VariationEnd { depth }, span, sink);
            }
        }
        if let Some(event) = step?.filter(|_| !is_over_limit) {
            visitor.visit(event.value, event.span, sink);
        }
        Continue(())
    }

    /// Consumes one token and returns its event, if it has one.
    #[inline(never)]
    fn interpret_next_token(
        &mut self,
        sink: &mut DiagnosticSink,
    ) -> ControlFlow<MovetextEnd, Option<Spanned<Event>>> {
        let Movetext { lexer, options, .. } = self.movetext;
        let end = |offset, result| Break(MovetextEnd { offset, result });
        let previous_end =
            lexer.source[..self.offset].trim_ascii_end().len().max(self.movetext.start);
        let Some(token) = lexer.next_token(self.offset) else { return end(previous_end, None) };
        if self.starts_outside_text(previous_end, token) {
            return end(previous_end, None);
        }
        let Spanned { value: token, span } = self.reinterpret(token);
        self.offset = span.end;
        if options.advice {
            report_non_canonical(lexer.source, token, span, sink);
        }
        let event = match token {
            RawToken::TagStart | RawToken::ForumWrapper => return end(previous_end, None),
            RawToken::Fence if self.movetext.is_fenced && !self.resumes_after(span.start) => {
                return end(previous_end, None);
            }
            RawToken::Result(outcome) => {
                return end(span.end, Some(span.with_value(GameResult::Standard(outcome))));
            }
            RawToken::Move(_) if self.is_double_forfeit(span) => {
                return end(span.end, Some(span.with_value(GameResult::DoubleForfeit)));
            }
            RawToken::UnclosedComment => {
                report(Span::new(span.start, span.start + 1), Problem::UnclosedComment, sink);
                return end(span.end, None);
            }
            RawToken::MoveNumber(number) => {
                self.follows_number = true;
                Some(Event::MoveNumber(number))
            }
            RawToken::Move(syntax) => {
                (self.has_move, self.follows_number) = (true, false);
                Some(Event::Move(syntax.with_flag(MoveSyntax::UNCHECKED_SPELLING, options.advice)))
            }
            RawToken::Invalid | RawToken::Pattern => {
                (self.has_move, self.follows_number) = (true, false);
                Some(Event::InvalidToken)
            }
            RawToken::Marker(marker) => Some(Event::Marker(marker)),
            RawToken::Glyph(glyph) => Some(Event::Glyph(glyph)),
            RawToken::Comment => Some(Event::Comment),
            RawToken::VariationStart => {
                // In a run of `(`, one error covers all but the first.
                let is_repeat =
                    self.variations.depth() > 1 && self.variations.last_end() == Some(previous_end);
                if self.variations.is_full() {
                    sink.report(span, Limit::Depth(options.max_depth));
                } else if !self.has_move && !is_repeat {
                    report(span, Problem::EarlyVariation, sink);
                }
                Some(self.start_variation(span.start))
            }
            RawToken::VariationEnd => self.end_variation().or_else(|| {
                report(span, Problem::StrayBracket(')'), sink);
                None
            }),
            RawToken::UnmatchedBrace => {
                report(Span::new(span.end - 1, span.end), Problem::StrayBracket('}'), sink);
                None
            }
            RawToken::Html => {
                self.movetext.report_markup(span, GameProblem::Html, sink);
                None
            }
            RawToken::Markdown | RawToken::Fence => {
                self.movetext.report_markup(span, GameProblem::Markdown, sink);
                None
            }
            RawToken::Ellipsis | RawToken::Punctuation => None,
        };
        Continue(event.map(|event| span.with_value(event)))
    }

    /// Fast path for a canonical result that ends the main line.
    #[inline(always)]
    fn parse_result_fast(&self) -> Option<MovetextEnd> {
        // A `*` that is joined to a token may close Markdown emphasis.
        let is_joined =
            || matches!(self.movetext.lexer.source[..=self.offset], [.., b'!'..=u8::MAX, b'*']);
        let end = self.movetext.parse_result_fast(self.offset);
        end.filter(|_| self.variations.depth() == 0 && !is_joined())
    }
}

/// Reports `problem`, or only counts it if `sink` is full.
fn report(span: Span, problem: impl DiagnosticKind, sink: &mut DiagnosticSink) {
    if !sink.suppress_if_full(problem.code().severity(), span) {
        sink.report(span, problem);
    }
}

/// Reports advice on a token other than a move, whose standard text depends on the position.
fn report_non_canonical(source: &[u8], token: RawToken, span: Span, sink: &mut DiagnosticSink) {
    let standard = match token {
        RawToken::Result(outcome) => outcome.to_string(),
        RawToken::Glyph(glyph) if !b"$!?".contains(&source[span.start]) => format!("${glyph}"),
        RawToken::Punctuation | RawToken::Marker(_) => String::new(),
        _ => return,
    };
    Problem::report_non_canonical(source, span, standard, sink);
}

#[test]
fn fast_paths_match_the_general_rule() {
    use crate::options::Options;
    use crate::pgn::lexer::Lexer;

    let parts = [
        "1.",
        "12...",
        "3..",
        "7",
        "e4",
        "Nbxd2+",
        "O-O",
        "e8=Q",
        "{a}",
        " {[%clk 0:01]} ",
        " {b} ",
        "{é\n}",
        "{",
        "}",
        "(",
        ")",
        "$14",
        "!?",
        "?",
        "x",
        " ",
        " ",
        " ",
        "\n",
        "\r\n",
        "\r",
        "\n\n",
        "---",
        " 1-0\n",
        "[A \"\"]",
        " *\n",
        " 1/2-1/2",
        ";",
        "0.5",
        "\"",
        "{a long comment with a - and a * in it}",
        "\n[A \"\"]",
        "½",
        "\n```\n",
        "**",
        "_",
        "???",
        "(e.p.)",
        "\n%",
    ];
    let (mut rng, options) = (fastrand::Rng::with_seed(9), Options::new().max_depth(3));
    for _ in 0..5000 {
        let source: String = (0..rng.usize(..40)).map(|_| rng.choice(parts).unwrap()).collect();
        let source = source + ["", &format!(" 1-0\n[A \"{:64}\"]", "")][rng.usize(..2)];
        let source = format!("\n{source}");
        let lexer = Lexer::new(source.as_bytes(), options);
        let start = lexer.skip_whitespace(0);
        let movetext = Movetext::new(lexer, start, options);
        let (mut actual, mut expected) = (Vec::new(), Vec::new());
        let end = movetext.scan(&mut |event, span| actual.push((event, span)));

        let (mut parser, sink) = (MovetextParser::new(&movetext), &mut DiagnosticSink::default());
        let expected_end = loop {
            if let Break(end) =
                parser.parse_next_token(&mut |event, span| expected.push((event, span)), sink)
            {
                break end;
            }
        };
        assert_eq!((actual, end), (expected, expected_end), "{source:?}");
        assert_eq!(movetext.skip(sink), end, "{source:?}");
    }
}
