//! The location of move text in the source, and what its header says about it.

use crate::chess::Outcome;
use crate::diagnostic::DiagnosticSink;
use crate::options::Options;
use crate::pgn::lexer::Lexer;
use crate::pgn::parser::event::GameResult;
use crate::pgn::problem::Problem;
use crate::text::{Span, Spanned};

/// The move text of one game, not yet parsed. It can be parsed any number of times.
#[derive(Clone, Copy, Debug)]
pub struct Movetext<'a> {
    pub lexer: Lexer<'a>,
    pub start: usize,
    pub options: Options,
    pub(super) header_start: usize,
    /// Whether HTML or Markdown has been reported for this game.
    pub(in crate::pgn::parser) has_markup: bool,
    /// Whether the header has a code fence, so that the next fence ends the game.
    pub(in crate::pgn::parser) is_fenced: bool,
    /// Whether a FEN line, which has been reported, stands in place of a `FEN` tag.
    pub follows_record: bool,
}

/// The end of move text: after its result, or before the next game or the end of the source.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MovetextEnd {
    pub offset: usize,
    pub result: Option<Spanned<GameResult>>,
}

impl<'a> Movetext<'a> {
    /// Returns the move text of the game at `start`. The header parser moves `start` past the header.
    #[inline]
    pub(in crate::pgn::parser) fn new(lexer: Lexer<'a>, start: usize, options: Options) -> Self {
        Self {
            lexer,
            start,
            options,
            header_start: start,
            has_markup: false,
            is_fenced: false,
            follows_record: false,
        }
    }

    /// Fast path for a result at `start` in its standard spelling, followed by a line end.
    #[inline(always)]
    pub(in crate::pgn::parser) fn parse_result_fast(&self, start: usize) -> Option<MovetextEnd> {
        let (outcome, rest @ [b'\n' | b'\r', ..]) =
            Outcome::split_prefix(&self.lexer.source[start..])?
        else {
            return None;
        };
        let span = Span::new(start, self.lexer.offset_of(rest));
        Some(MovetextEnd {
            offset: span.end,
            result: Some(span.with_value(GameResult::Standard(outcome))),
        })
    }

    /// Reports `problem` for the markup at `span`, unless this game already has such an error.
    pub(in crate::pgn::parser) fn report_markup(
        &mut self,
        span: Span,
        problem: Problem,
        sink: &mut DiagnosticSink,
    ) {
        if !std::mem::replace(&mut self.has_markup, true) {
            sink.report(span, problem);
        }
    }
}
