//! The entry from a parsed game to [`repair`](crate::repair).

use super::detect;
use super::line_tokens::{collect_line, detect_notation};
use crate::diagnostic::DiagnosticSink;
use crate::options::{Detail, Notation, Options};
use crate::pgn::game::Game;
use crate::pgn::parser::{Event, GameVisitor, Movetext, MovetextEnd, Visitor, parse_game};
use crate::pgn::problem::Problem;
use crate::repair::{LexedLine, NotationMismatch, Scoresheet, is_iccf_move};
use crate::text::Span;

/// Collects the tokens of the main line of a game.
#[derive(Default)]
struct MainLineCollector(Option<LexedLine>);

impl Visitor for MainLineCollector {
    fn visit(&mut self, _: Event, _: Span, _: &mut DiagnosticSink) {}
}

impl GameVisitor for MainLineCollector {
    fn visit_movetext(
        &mut self,
        movetext: &Movetext<'_>,
        sink: &mut DiagnosticSink,
    ) -> MovetextEnd {
        let mut iccf_move_count = 0;
        movetext.scan(&mut |event, span: Span| {
            let is_token = matches!(event, Event::MoveNumber(_) | Event::InvalidToken);
            let text = &movetext.lexer.source[span.range()];
            iccf_move_count += usize::from(is_token && is_iccf_move(text.trim_ascii_end()));
        });
        let (tokens, notation) = (collect_line(movetext, None).tokens, detect_notation(movetext));
        self.0 = Some(LexedLine { tokens, notation, iccf_move_count });
        movetext.skip(sink)
    }
}

fn lex_main_line(source: &[u8], options: Options) -> Option<LexedLine> {
    let mut collector = MainLineCollector::default();
    parse_game(source, 0, options.advice(false), &mut collector, &mut DiagnosticSink::default());
    collector.0
}

impl Game {
    /// Returns the main line as it was written, for [`repair`](crate::repair). Its moves are read
    /// with `options`, whose language may differ from that with which the game was parsed.
    ///
    /// Returns `None` if the game has no [start position](Self::start), if it has different moves in
    /// two [languages](Options::languages), or if its main line has more than
    /// [`Scoresheet::MAX_PLY_COUNT`] plies.
    ///
    /// ```
    /// use stamma::{Options, pgn};
    ///
    /// let game = &pgn::parse("1. e4 e5 2. Nf6 Nc6 *").value[0];
    /// let sheet = game.scoresheet(Options::new()).unwrap();
    /// assert_eq!(sheet.reconstruct()[0].moves()[2].to_string(), "g1f3");
    /// ```
    pub fn scoresheet(&self, options: Options) -> Option<Scoresheet> {
        let (start, source) = (self.start()?, self.source());
        let game = self.ensure_detail(Detail::MainLine);
        let mut problems = game.diagnostics.iter().map(|diagnostic| diagnostic.problem());
        if problems.any(|problem| matches!(problem, Some(Problem::AmbiguousLanguage { .. }))) {
            return None;
        }
        let is_listed = options.iter_languages().any(|language| language == game.options.language);
        let options = options.language(if is_listed { game.options } else { options }.language);
        let notation = detect::find_named_notation(source, options)
            .or_else(|| Some(detect::detect_notation(source, 0, options)?.0));
        let options = options.notation(Notation::San);
        let line = lex_main_line(source, options)?;
        // Russian piece letters are recognised only in UTF-8.
        let decoded = self.decode(source);
        let text = decoded.as_bytes();
        let decoded_line = if text == source { None } else { lex_main_line(text, options) };
        let lex = |language| lex_main_line(text, options.language(language));
        let mismatch = match decoded_line {
            _ if notation == Some(Notation::Descriptive) => Some(NotationMismatch::Descriptive),
            _ if notation == Some(Notation::Iccf) => Some(NotationMismatch::Iccf),
            Some(decoded_line) => decoded_line.detect_mismatch(text, start, lex),
            None => line.detect_mismatch(source, start, lex),
        };
        let (offset, result) = (self.span().start, self.result());
        Scoresheet::new(source, offset, &line.tokens, line.notation, start, result, mismatch)
    }
}
