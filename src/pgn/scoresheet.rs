//! The entry from a parsed game to [`repair`](crate::repair).

use super::game::Game;
use super::line_tokens::{collect_line, detect_notation};
use super::parser::{Event, GameVisitor, Movetext, MovetextEnd, Visitor, parse_game};
use crate::diagnostic::DiagnosticSink;
use crate::options::Options;
use crate::repair::{MoveToken, Notation, Scoresheet};
use crate::text::Span;

/// Collects the tokens of the main line of a game.
#[derive(Default)]
struct MainLineCollector(Option<(Vec<MoveToken>, Notation)>);

impl Visitor for MainLineCollector {
    fn visit(&mut self, _: Event, _: Span, _: &mut DiagnosticSink) {}
}

impl GameVisitor for MainLineCollector {
    fn visit_movetext(
        &mut self,
        movetext: &Movetext<'_>,
        sink: &mut DiagnosticSink,
    ) -> MovetextEnd {
        self.0 = Some((collect_line(movetext, None).tokens, detect_notation(movetext)));
        movetext.skip(sink)
    }
}

impl Game {
    /// Returns the main line as it was written, for [`repair`](crate::repair). `options` must be
    /// those with which the game was parsed.
    ///
    /// Returns `None` if the game has no [start position](Self::start), or if its main line has
    /// more than [`Scoresheet::MAX_PLY_COUNT`] plies.
    ///
    /// ```
    /// use stamma::{Options, pgn};
    ///
    /// let game = &pgn::parse("1. e4 e5 2. Nf6 Nc6 *").value[0];
    /// let sheet = game.scoresheet(Options::new()).unwrap();
    /// assert_eq!(sheet.reconstruct()[0].moves()[2].to_string(), "g1f3");
    /// ```
    pub fn scoresheet(&self, options: Options) -> Option<Scoresheet> {
        let (start, mut collector) = (self.start()?, MainLineCollector::default());
        parse_game(
            self.source(),
            0,
            options.advice(false),
            &mut collector,
            &mut DiagnosticSink::default(),
        );
        let (tokens, notation) = collector.0?;
        Scoresheet::new(self.source(), self.span().start, &tokens, notation, start, self.outcome())
    }
}
