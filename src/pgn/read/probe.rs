//! A replay of the main line that stores nothing, and stops once a test has its answer.

use crate::chess::{Move, NormalMove, Position};
use crate::diagnostic::DiagnosticSink;
use crate::pgn::game::Game;
use crate::pgn::parser::{Event, Movetext, MovetextEnd, Visitor};
use crate::pgn::tags::resolve_outcome;
use crate::san::MoveSyntax;
use crate::text::Span;

/// A test of a game that receives one move at a time. Each method returns the answer if it is known.
pub trait MoveTest {
    /// Starts `game`, of which only the tags and the result may be read.
    fn begin(&mut self, game: &Game, start: &Position) -> Option<bool>;

    /// Makes `mv` in `position`.
    fn play(&mut self, position: &mut Position, mv: Move) -> Option<bool>;

    /// Ends the main line at `end`.
    fn finish(&mut self, end: &Position) -> bool;
}

/// A test of the moves, and its answer for the game that was parsed last.
pub struct Probe<'a> {
    pub test: &'a mut dyn MoveTest,
    /// Whether a game that passes is still parsed at the detail of the options.
    pub keeps_moves: bool,
    pub answer: &'a mut Option<bool>,
}

impl Probe<'_> {
    /// Sets `answer`, unless the text up to the deciding move has a diagnostic. The full replay,
    /// which reports it, must then decide.
    #[inline(never)]
    pub fn run(
        &mut self,
        game: &mut Game,
        game_offset: usize,
        movetext: &Movetext<'_>,
        end: MovetextEnd,
    ) {
        // The game may be cut off, or run into the next one for lack of a result.
        let text = movetext.lexer.source.get(movetext.start..end.offset).unwrap_or_default();
        if end.result.is_none() || may_restart(text.trim_ascii_start()) {
            return;
        }
        let sink = &mut DiagnosticSink::default();
        let answer = find_answer(self.test, game, game_offset, movetext, sink);
        *self.answer = answer.filter(|_| sink.len() == 0);
    }
}

/// Returns whether a line of `text` after the first starts with the move number 1.
fn may_restart(text: &[u8]) -> bool {
    memchr::memchr2_iter(b'\n', b'\r', text).any(|offset| {
        let mut line = text[offset + 1..].iter().skip_while(|byte| matches!(byte, b' ' | b'\t'));
        line.next() == Some(&b'1') && !matches!(line.next(), Some(b'0'..=b'9' | b'-' | b'/'))
    })
}

fn find_answer(
    test: &mut dyn MoveTest,
    game: &mut Game,
    game_offset: usize,
    movetext: &Movetext<'_>,
    sink: &mut DiagnosticSink,
) -> Option<bool> {
    let source = movetext.lexer.source;
    // Text without tags may turn out to be prose, or lines of UCI.
    game.tags.first()?;
    let reserved = game.find_reserved_values(source, game_offset, sink);
    let position = reserved.parse_start(source, movetext.options, sink)?.ok()?;
    if let Some(answer) = test.begin(game, &position) {
        return Some(answer);
    }
    let mut player = Player { test, source, position, depth: 0, answer: None, is_finished: false };
    let end = movetext.parse(&mut player, sink);
    if player.is_finished {
        return player.answer;
    }
    resolve_outcome(game, Some(end.result?), reserved.result, source, sink);
    Some(player.test.finish(&player.position))
}

struct Player<'a> {
    test: &'a mut dyn MoveTest,
    source: &'a [u8],
    position: Position,
    /// The nesting depth of variations.
    depth: usize,
    answer: Option<bool>,
    /// Whether there is an answer, or a token that only the full replay handles.
    is_finished: bool,
}

impl Visitor for Player<'_> {
    #[inline(always)]
    fn visit(&mut self, event: Event, span: Span, sink: &mut DiagnosticSink) {
        match event {
            Event::VariationStart { depth } | Event::VariationEnd { depth } => self.depth = depth,
            _ if self.depth > 0 || self.is_finished => {}
            Event::Move(syntax) => self.play_move(syntax, span, sink),
            Event::MoveNumber(number) => self.is_finished = number != self.position.move_number,
            Event::Marker(_) | Event::InvalidToken => self.is_finished = true,
            _ => {}
        }
    }

    #[inline(always)]
    fn is_finished(&self) -> bool {
        self.is_finished
    }
}

impl Player<'_> {
    #[inline(always)]
    fn play_move(&mut self, syntax: MoveSyntax, span: Span, sink: &mut DiagnosticSink) {
        let fast_move = self.position.resolve_fast(syntax);
        let Some(mv) = fast_move.map(NormalMove::pack).or_else(|| self.resolve_slow(syntax)) else {
            return self.is_finished = true;
        };
        self.answer = self.test.play(&mut self.position, mv);
        self.is_finished = self.answer.is_some();
        if fast_move.is_none() || !syntax.san().has_only_valid_capture_marker(mv.is_capture()) {
            self.position.validate_markers(mv, span.with_value(syntax), self.source, sink);
        }
    }

    /// Returns the move, unless it depends on the letter case of the whole game.
    #[inline(never)]
    fn resolve_slow(&self, syntax: MoveSyntax) -> Option<Move> {
        let mut depends_on_case = false;
        let mv =
            self.position.resolve(syntax, &mut || std::mem::replace(&mut depends_on_case, true));
        mv.filter(|_| !depends_on_case)
    }
}
