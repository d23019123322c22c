//! The state of the board as events arrive.

use super::context_causes::{diagnose_misplaced_variation, report_false_number};
use super::diagnose::FailedMove;
use crate::chess::{Move, Position, Undo};
use crate::diagnostic::{DiagnosticSink, Severity};
use crate::options::Detail;
use crate::pgn::game::storage::Node;
use crate::pgn::parser::{Event, Movetext, MovetextEnd, Visitor};
use crate::pgn::read::recorder::Recorder;
use crate::pgn::syntax::move_numbers::MoveNumberCheck;
use crate::san::{MoveSyntax, Problem};
use crate::text::{Span, Spanned};

/// Plays each move, and collects those that fail.
pub struct Player<'a, 'r> {
    movetext: &'a Movetext<'a>,
    recorder: &'a mut Recorder<'r>,
    /// The moves of `variation_stack` and `line`, and so at the end those of the main line. They are
    /// moved out of the game, which saves the hot loop a load.
    moves: Vec<Move>,
    keeps_nodes: bool,
    has_advice: bool,
    line: LineState,
    /// The lines from which `line` branches, outermost first.
    variation_stack: Vec<LineState>,
    /// Whether the current variation is not being played. It is deeper than `variation_stack`.
    is_skipping: bool,
    /// False if a move needs more than to be played: see `update_fast_path`.
    is_fast_path_enabled: bool,
    is_lowercase: Option<bool>,
    failures: Vec<FailedMove>,
}

/// The state of one line of play.
#[derive(Clone, Copy)]
struct LineState {
    position: Position,
    last_move: Option<(Undo, Span)>,
    numbers: MoveNumberCheck,
    /// Whether a move has failed, so that `position` is out of date.
    is_position_unknown: bool,
    start: VariationStart,
}

/// The state of the player at the `(` of a variation.
#[derive(Clone, Copy, Default)]
struct VariationStart {
    /// The index of its `Node::Open`.
    node_index: usize,
    /// The length of `Player::moves`.
    move_count: usize,
    /// The offset after the `(`.
    offset: usize,
}

impl Visitor for Player<'_, '_> {
    #[inline(always)]
    fn visit(&mut self, event: Event, span: Span, sink: &mut DiagnosticSink) {
        match event {
            Event::Move(syntax) => self.play_move(syntax, span, sink),
            Event::MoveNumber(number) if number == self.line.position.move_number => {
                self.line.numbers.accept()
            }
            Event::VariationStart { .. } => self.start_variation(span),
            Event::VariationEnd { depth } => self.end_variation(depth, sink),
            Event::Glyph(glyph) => self.push_annotation(Node::Glyph(glyph)),
            Event::Comment => self.push_annotation(Node::Comment(self.recorder.to_relative(span))),
            Event::MoveNumber(number) => self.check_move_number(span.with_value(number), sink),
            Event::Marker(marker) => self.validate_markers(marker, Some(span), sink),
            Event::InvalidToken => self.fail_move(None, span, sink),
            Event::OutsideText | Event::TagPair(_) | Event::Result(_) => {}
        }
    }
}

impl<'a, 'r> Player<'a, 'r> {
    /// Plays `movetext`. Returns its end, and the failed moves, which are unreported.
    ///
    /// This is the hot loop, which is fastest in a function of its own.
    #[inline(never)]
    pub fn play(
        movetext: &'a Movetext<'a>,
        recorder: &'a mut Recorder<'r>,
        sink: &mut DiagnosticSink,
    ) -> (MovetextEnd, Vec<FailedMove>) {
        let mut player = Self::new(movetext, recorder);
        let end = movetext.parse(&mut player, sink);
        (end, player.finish(sink))
    }

    #[inline(always)]
    pub fn new(movetext: &'a Movetext<'a>, recorder: &'a mut Recorder<'r>) -> Self {
        let (start, numbers) =
            (recorder.game.start.unwrap_or_default(), MoveNumberCheck::default());
        Self {
            movetext,
            moves: std::mem::take(&mut recorder.game.moves),
            keeps_nodes: recorder.options.detail == Detail::Full,
            has_advice: recorder.options.advice,
            recorder,
            line: LineState {
                position: start,
                last_move: None,
                numbers,
                is_position_unknown: false,
                start: VariationStart::default(),
            },
            variation_stack: Vec::new(),
            is_skipping: false,
            is_fast_path_enabled: true,
            is_lowercase: None,
            failures: Vec::new(),
        }
    }

    /// Stores the main line in the game, and returns the failed moves.
    #[inline(always)]
    pub fn finish(mut self, sink: &mut DiagnosticSink) -> Vec<FailedMove> {
        self.line.numbers.finish(self.movetext.lexer.source, sink);
        self.recorder.game.end = Some(self.line.position);
        self.recorder.game.moves = self.moves;
        self.failures
    }

    /// Returns the position of the current line, unless that line is not being played.
    pub fn get_position(&self) -> Option<Position> {
        self.is_playing().then_some(self.line.position)
    }

    /// Plays `mv`, which is legal in the current line.
    #[inline]
    pub fn play_resolved_move(&mut self, mv: Spanned<Move>, sink: &mut DiagnosticSink) {
        self.line.numbers.confirm(self.movetext.lexer.source, sink);
        self.is_fast_path_enabled = true;
        self.line.last_move = Some((self.line.position.capture_undo_state(mv.value), mv.span));
        self.line.position.make_move(mv.value);
        self.record_move(mv.value, mv.span);
    }

    /// Stops playing the current line, in which a move has failed.
    pub fn abandon_line(&mut self) {
        if !self.is_skipping {
            self.line.numbers.discard();
            (self.line.is_position_unknown, self.is_fast_path_enabled) = (true, false);
        }
    }

    #[inline(always)]
    fn is_playing(&self) -> bool {
        !self.line.is_position_unknown & !self.is_skipping
    }

    fn update_fast_path(&mut self) {
        self.is_fast_path_enabled = self.is_playing() && !self.line.numbers.is_pending();
    }

    #[inline(always)]
    fn push_annotation(&mut self, node: Node) {
        if self.keeps_nodes && self.is_playing() {
            self.recorder.game.nodes.push(node);
        }
    }

    #[inline(always)]
    fn play_move(&mut self, syntax: MoveSyntax, span: Span, sink: &mut DiagnosticSink) {
        if self.is_fast_path_enabled
            && let Some(mv) = self.line.position.resolve_fast(syntax)
        {
            let undo = self.line.position.capture_normal_undo_state(mv);
            self.line.last_move = Some((undo, span));
            self.line.position.make_normal_move(mv);
            self.record_move(undo.mv, span);
            if !syntax.san().has_only_valid_capture_marker(mv.is_capture()) {
                self.validate_markers(syntax, None, sink);
            }
            if self.has_advice {
                self.check_spelling(syntax, mv.is_capture(), sink);
            }
        } else {
            self.play_move_slow(syntax, span, sink);
        }
    }

    #[inline(never)]
    fn play_move_slow(&mut self, syntax: MoveSyntax, span: Span, sink: &mut DiagnosticSink) {
        if !self.is_playing() {
            return;
        }
        let movetext = self.movetext;
        let mut is_lowercase =
            || *self.is_lowercase.get_or_insert_with(|| movetext.has_only_lowercase_moves());
        let Some(mv) = self.line.position.resolve(syntax, &mut is_lowercase) else {
            return self.fail_move(Some(syntax), span, sink);
        };
        self.play_resolved_move(span.with_value(mv), sink);
        self.validate_markers(syntax, None, sink);
        if self.has_advice {
            self.report_non_canonical(syntax, sink);
        }
    }

    #[inline(always)]
    fn record_move(&mut self, mv: Move, span: Span) {
        if self.keeps_nodes {
            self.recorder.game.nodes.push(Node::Move(mv, self.recorder.to_relative(span)));
        }
        self.moves.push(mv);
    }

    /// Records a move that is illegal, or a token that is not a move.
    #[cold]
    fn fail_move(&mut self, syntax: Option<MoveSyntax>, span: Span, sink: &mut DiagnosticSink) {
        if self.is_skipping {
            return;
        }
        let position = self.get_position();
        let misplaced = match (syntax, self.variation_stack.last(), self.line.last_move) {
            (
                Some(syntax),
                Some(parent @ LineState { last_move: Some((_, replaced)), .. }),
                None,
            ) => {
                let (first_move, start) = (span.with_value(syntax), self.line.start.offset);
                let positions = [self.line.position, parent.position];
                diagnose_misplaced_variation(
                    self.movetext.lexer,
                    start,
                    first_move,
                    *replaced,
                    positions,
                    parent.numbers,
                )
            }
            _ => None,
        };
        if let Some(problem) = misplaced {
            sink.report(span, problem);
        } else if self.failures.len() < DiagnosticSink::LIMIT {
            self.failures.push(FailedMove { span, syntax, position });
        } else {
            sink.count_suppressed(Severity::Error, span);
        }
        self.abandon_line();
    }

    #[inline(never)]
    fn start_variation(&mut self, parenthesis: Span) {
        let is_played = self.is_playing() && self.recorder.options.detail >= Detail::Checked;
        let Some((undo, _)) = self.line.last_move.filter(|_| is_played) else {
            return (self.is_skipping, self.is_fast_path_enabled) = (true, false);
        };
        // Unlike `push`, this copies the state only once.
        self.variation_stack.extend_from_slice(std::slice::from_ref(&self.line));
        self.line.start = VariationStart {
            node_index: self.recorder.game.nodes.len(),
            move_count: self.moves.len(),
            offset: parenthesis.end,
        };
        self.recorder.push_node(Node::Open(0));
        self.line.position.unmake_move(undo);
        self.line.last_move = None;
        self.line.numbers.discard();
    }

    /// Ends a variation. `depth` is the nesting depth outside it.
    #[inline(never)]
    fn end_variation(&mut self, depth: usize, sink: &mut DiagnosticSink) {
        self.is_skipping = depth > self.variation_stack.len();
        if let Some(parent) = self.variation_stack.get(depth) {
            self.line.numbers.finish(self.movetext.lexer.source, sink);
            let (open_index, nodes) = (self.line.start.node_index, &mut self.recorder.game.nodes);
            match nodes.len().saturating_sub(open_index + 1) {
                0 => nodes.truncate(open_index),
                length => {
                    nodes[open_index] = Node::Open(length as u32);
                    nodes.push(Node::Close);
                }
            }
            self.moves.truncate(self.line.start.move_count);
            self.line = *parent;
            self.variation_stack.truncate(depth);
        }
        self.update_fast_path();
    }

    #[cold]
    fn check_move_number(&mut self, number: Spanned<u64>, sink: &mut DiagnosticSink) {
        if !self.is_playing() {
            return;
        }
        let expected = self.line.position.move_number;
        let is_main_line = self.variation_stack.is_empty();
        if report_false_number(self.movetext, number, expected, is_main_line, sink) {
            self.abandon_line();
        } else {
            self.line.numbers.check(number, expected, self.movetext.lexer.source, sink);
            self.update_fast_path();
        }
    }

    /// Validates the markers of `syntax` against the last move. `detached_span` is the span of a
    /// marker that stands apart from that move.
    #[inline(never)]
    fn validate_markers(
        &self,
        syntax: MoveSyntax,
        detached_span: Option<Span>,
        sink: &mut DiagnosticSink,
    ) {
        if let Some((undo, span)) = self.line.last_move.filter(|_| self.is_playing()) {
            let token = span.join(detached_span.unwrap_or(span)).with_value(syntax);
            self.line.position.validate_markers(undo.mv, token, self.movetext.lexer.source, sink);
        }
    }

    /// Fast path for `report_non_canonical`, for a normal move whose text is that of its `San`.
    #[inline(always)]
    fn check_spelling(&self, syntax: MoveSyntax, is_capture: bool, sink: &mut DiagnosticSink) {
        if !syntax.san().is_minimal(is_capture) | self.line.position.is_check() {
            self.report_non_canonical(syntax, sink);
        }
    }

    /// Reports advice if the last move, which was written as `syntax`, is not in standard SAN.
    #[inline(never)]
    fn report_non_canonical(&self, syntax: MoveSyntax, sink: &mut DiagnosticSink) {
        let Some((undo, span)) = self.line.last_move else { return };
        let mut before = self.line.position;
        before.unmake_move(undo);
        let standard = before.unmarked_san(undo.mv).with_check(self.line.position.check_mark());
        if standard != syntax.san() || syntax.has_flag(MoveSyntax::UNCHECKED_SPELLING) {
            let Movetext { lexer, options, .. } = self.movetext;
            Problem::report_non_canonical(
                lexer.source,
                span,
                standard.to_localized_string(options.language),
                sink,
            );
        }
    }
}
