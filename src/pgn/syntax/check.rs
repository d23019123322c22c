//! The consumer of events that checks move text without a board.

use super::invalid_tokens::InvalidTokenFilter;
use super::move_numbers::{MoveNumberCheck, compute_ply_index};
use super::tokens::Token;
use crate::diagnostic::{Diagnostic, DiagnosticSink, Severity};
use crate::options::Options;
use crate::pgn::parser::{Event, GameVisitor, Movetext, MovetextEnd, Visitor, parse_games};
use crate::san::{MoveSyntax, Problem, San, resolve_without_position};
use crate::text::{Span, Spanned};

/// Passes each valid token of `source` to `on_token`, and returns the diagnostics.
pub fn check_syntax(
    source: &[u8],
    options: Options,
    on_token: &mut dyn FnMut(Spanned<Token>),
) -> Vec<Diagnostic> {
    let mut sink = DiagnosticSink::default();
    parse_games(source, options, &mut TokenEmitter(on_token), &mut sink);
    sink.into_parsed(source, ()).diagnostics
}

/// Passes events on as tokens.
struct TokenEmitter<'a>(&'a mut dyn FnMut(Spanned<Token>));

impl Visitor for TokenEmitter<'_> {
    #[inline]
    fn visit(&mut self, event: Event, span: Span, _: &mut DiagnosticSink) {
        if let Some(token) = Token::from_event(event) {
            (self.0)(span.with_value(token));
        }
    }
}

impl GameVisitor for TokenEmitter<'_> {
    fn visit_movetext(
        &mut self,
        movetext: &Movetext<'_>,
        sink: &mut DiagnosticSink,
    ) -> MovetextEnd {
        let mut checker = SyntaxChecker::new(movetext, self.0);
        let end = movetext.parse(&mut checker, sink);
        checker.finish(sink);
        end
    }
}

/// Checks the moves and move numbers of one game, and passes its tokens on.
pub struct SyntaxChecker<'a> {
    movetext: &'a Movetext<'a>,
    emitter: TokenEmitter<'a>,
    /// The last move, which is not emitted yet because a detached `+` may follow it.
    last_move: Option<Spanned<San>>,
    is_lowercase: Option<bool>,
    is_main_line: bool,
    /// Twice the number of the next main-line move, plus one for Black, once a number has given it.
    ply_index: Option<u64>,
    numbers: MoveNumberCheck,
    invalid_tokens: InvalidTokenFilter,
}

impl Visitor for SyntaxChecker<'_> {
    #[inline(always)]
    fn visit(&mut self, event: Event, span: Span, sink: &mut DiagnosticSink) {
        if let (Event::Marker(marker), Some(last)) = (event, &mut self.last_move)
            && !last.value.is_null()
        {
            last.value = MoveSyntax::new(last.value).with_marker(marker).san();
        }
        self.emit_last_move();
        match event {
            Event::Move(syntax) => return self.visit_move(span.with_value(syntax), sink),
            Event::InvalidToken => return self.visit_invalid_token(span, sink),
            Event::MoveNumber(number) if self.is_main_line => {
                self.check_move_number(span.with_value(number), sink)
            }
            Event::VariationStart { depth } | Event::VariationEnd { depth } => {
                self.is_main_line = depth == 0
            }
            _ => {}
        }
        self.emitter.visit(event, span, sink);
    }
}

impl<'a> SyntaxChecker<'a> {
    #[inline]
    pub fn new(movetext: &'a Movetext<'a>, on_token: &'a mut dyn FnMut(Spanned<Token>)) -> Self {
        Self {
            movetext,
            emitter: TokenEmitter(on_token),
            last_move: None,
            is_lowercase: None,
            is_main_line: true,
            ply_index: None,
            numbers: MoveNumberCheck::default(),
            invalid_tokens: InvalidTokenFilter::default(),
        }
    }

    /// Call it after the last event.
    #[inline]
    pub fn finish(mut self, sink: &mut DiagnosticSink) {
        self.emit_last_move();
        self.numbers.finish(self.movetext.lexer.source, sink);
    }

    pub fn is_main_line(&self) -> bool {
        self.is_main_line
    }

    /// Advances the move number that is expected next.
    #[inline]
    pub fn count_move(&mut self, sink: &mut DiagnosticSink) {
        if self.is_main_line {
            self.numbers.confirm(self.movetext.lexer.source, sink);
            self.ply_index = self.ply_index.map(|index| index.saturating_add(1));
        }
    }

    #[inline]
    fn emit_last_move(&mut self) {
        if let Some(last) = self.last_move.take() {
            (self.emitter.0)(last.span.with_value(Token::Move(last.value)));
        }
    }

    #[inline]
    fn visit_move(
        &mut self,
        Spanned { value: syntax, span }: Spanned<MoveSyntax>,
        sink: &mut DiagnosticSink,
    ) {
        let movetext = self.movetext;
        let (source, language) = (movetext.lexer.source, movetext.options.language);
        let is_lowercase =
            || *self.is_lowercase.get_or_insert_with(|| movetext.has_only_lowercase_moves());
        let san = resolve_without_position(
            span.with_value(Some(syntax)),
            source,
            language,
            is_lowercase,
            sink,
        );
        if let Some(san) = san.filter(|_| syntax.has_flag(MoveSyntax::UNCHECKED_SPELLING)) {
            Problem::report_non_canonical(source, span, san.to_localized_string(language), sink);
        }
        self.last_move = san.map(|san| span.with_value(san));
        self.count_move(sink);
    }

    #[cold]
    fn visit_invalid_token(&mut self, span: Span, sink: &mut DiagnosticSink) {
        let (source, language) = (self.movetext.lexer.source, self.movetext.options.language);
        if !sink.suppress_if_full(Severity::Error, span)
            && self.invalid_tokens.has_new_cause(source, span, language)
        {
            resolve_without_position(span.with_value(None), source, language, || false, sink);
        }
        if self.is_main_line {
            // The token may or may not be a move, so the count starts again at the next number.
            (self.ply_index, self.numbers) = (None, MoveNumberCheck::default());
        }
    }

    /// The first number starts the count. So does `1.` for White, which starts a new line of play.
    #[inline]
    fn check_move_number(&mut self, number: Spanned<u64>, sink: &mut DiagnosticSink) {
        let source = self.movetext.lexer.source;
        match self.ply_index {
            Some(index) if number.value != 1 => self.numbers.check(number, index / 2, source, sink),
            _ => {
                self.ply_index = Some(compute_ply_index(number, source));
                self.numbers.accept();
            }
        }
    }
}
