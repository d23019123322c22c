//! Reading lines of UCI as games.
//!
//! A [`Game`] refers to PGN source text, so each line is converted to PGN. Its diagnostics are
//! those of the line.

use nom::Offset;

use super::{find_move, is_uci_token, split_tokens};
use crate::chess::{Color, Position};
use crate::diagnostic::{Code, DiagnosticKind, DiagnosticSink, Quote};
use crate::fen::{self, LineReader};
use crate::legal_move::parse_legal_move;
use crate::options::Options;
use crate::pgn::{self, Game, Games};
use crate::stream::Batch;
use crate::text::Span;

/// The PGN of a line that has no start position, up to a comment that holds the line.
const INVALID_START: &[u8] = b"[FEN \"?\"]\n\ninvalid ;";

const PLACEHOLDER_TAG: &[u8] = b"[Event \"?\"]\n\n";

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
enum Problem {
    #[error("{0} is not a legal move in UCI")]
    Move(Quote),
    #[error("expected `startpos`, or `fen` and a FEN, after `position`")]
    Start,
    #[error("expected `moves` after `startpos`, found {0}")]
    MovesKeyword(Quote),
}

impl DiagnosticKind for Problem {
    fn code(&self) -> Code {
        match self {
            Self::Move(_) => Code::SanUnreadable,
            Self::Start | Self::MovesKeyword(_) => Code::SyntaxUnexpected,
        }
    }

    fn help(&self) -> Option<String> {
        Some("a line is `e2e4 e7e5`, or `position startpos` or `position fen ...` and then `moves e2e4 e7e5`".into())
    }
}

/// Returns a game for each line of `batch` that is not blank or a comment.
pub fn parse_uci_games(batch: &Batch, options: Options) -> impl Iterator<Item = Game> {
    let mut lines = LineReader::new(batch.locator(), options.advice(false));
    let pgn_options =
        Options::new().language(options.language).chess960(options.chess960).detail(options.detail);
    std::iter::from_fn(move || {
        let parsed = lines.parse_next(|source, line, options, sink| {
            Converter { source, line, options, sink, pgn: Vec::new() }.convert_line()
        })?;
        let pgn = parsed.value.unwrap_or_else(|| [INVALID_START, lines.source(), b"\n*"].concat());
        let mut game = Games::new(&pgn, pgn_options).next().unwrap_or_default();
        game.offset = batch.offset().wrapping_add(batch.text().offset(lines.source()));
        // The PGN has an error of its own only if it is over a limit.
        if !parsed.diagnostics.is_empty() || !game.has_errors() {
            game.diagnostics = parsed.diagnostics;
        }
        Some(game)
    })
}

/// The conversion of one `line` of `source`. The PGN has an error if the line has one.
struct Converter<'a> {
    source: &'a [u8],
    line: &'a [u8],
    options: Options,
    sink: &'a mut DiagnosticSink,
    pgn: Vec<u8>,
}

impl<'a> Converter<'a> {
    /// Returns the PGN, or `None` if the line has no start position.
    fn convert_line(mut self) -> Option<Vec<u8>> {
        let mut tokens = split_tokens(self.line).peekable();
        let mut start = Position { chess960: self.options.chess960, ..Position::START };
        if let Some(keyword) = tokens.next_if(|token| *token == b"position") {
            let kind = tokens.next().unwrap_or(keyword);
            let fields = Vec::from_iter(tokens.by_ref().take_while(|token| *token != b"moves"));
            match (kind, &fields[..]) {
                (b"startpos", []) => {}
                (b"fen", [first, ..]) => {
                    let span = self.find_span(first).join(self.find_span(fields.last()?));
                    match fen::parse_tag(self.source, span, self.options, self.sink)? {
                        Ok(position) => start = position,
                        Err(invalid) if tokens.peek().is_none() => {
                            let problems = invalid.problems().iter().map(|item| item.value.clone());
                            let problem = pgn::Problem::Diagram(problems.collect());
                            self.sink.report(span, problem).set_board(&invalid.board(), []);
                            self.append_fen_tag(&self.source[span.range()]);
                            self.pgn.push(b'*');
                            return Some(self.pgn);
                        }
                        Err(invalid) => {
                            invalid.report(self.sink);
                            return None;
                        }
                    }
                    if start.is_chess960() {
                        self.pgn.extend_from_slice(b"[Variant \"Chess960\"]\n");
                    }
                    self.append_fen_tag(start.to_string().as_bytes());
                }
                (b"startpos", [token, ..]) => {
                    self.sink
                        .report(self.find_span(token), Problem::MovesKeyword(Quote::new(token)));
                }
                _ => _ = self.sink.report(self.find_span(kind), Problem::Start),
            }
        }
        (self.sink.error_count() == 0).then(|| self.convert_moves(start, &Vec::from_iter(tokens)))
    }

    fn append_fen_tag(&mut self, fen: &[u8]) {
        self.pgn.extend([b"[SetUp \"1\"]\n[FEN \"", fen, b"\"]\n\n"].concat());
    }

    fn convert_moves(mut self, mut position: Position, tokens: &[&'a [u8]]) -> Vec<u8> {
        let lacks_tags = self.pgn.is_empty();
        // A result alone would be read as part of the previous game.
        if lacks_tags && tokens.is_empty() {
            self.pgn.extend_from_slice(PLACEHOLDER_TAG);
        }
        for (index, token) in tokens.iter().enumerate() {
            let Some(mv) = find_move(&position, token) else {
                // Without a tag, text that has no legal move would be read as prose.
                if lacks_tags {
                    self.pgn.splice(..0, PLACEHOLDER_TAG.iter().copied());
                }
                self.append_invalid_moves(&position, &tokens[index..]);
                return self.pgn;
            };
            if index == 0 || position.turn() == Color::White {
                self.pgn.extend((position.move_label() + " ").bytes());
            }
            let san = position.make_move_returning_san(mv);
            self.pgn.extend((san.to_localized_string(self.options.language) + " ").bytes());
        }
        self.pgn.extend(position.outcome().unwrap_or_default().as_str().bytes());
        self.pgn
    }

    /// Reports the first of `tokens`, which is no legal move, and ends the PGN with all of them.
    #[cold]
    fn append_invalid_moves(&mut self, position: &Position, tokens: &[&'a [u8]]) {
        let (span, mut token_sink) = (self.find_span(tokens[0]), DiagnosticSink::default());
        let mv = parse_legal_move(position, tokens[0], Options::new(), &mut token_sink);
        let is_illegal = mv.is_none() && is_uci_token(tokens[0]);
        if is_illegal {
            self.sink.append(token_sink, span.start);
        } else {
            let diagnostic = self.sink.report(span, Problem::Move(Quote::new(tokens[0])));
            if let Some(mv) = mv {
                diagnostic.add_fix(position.uci(mv));
            }
        }
        // Other text may be legal moves, a result or an unclosed comment in PGN.
        if !is_illegal || !tokens.iter().all(|token| is_uci_token(token)) {
            self.pgn.extend_from_slice(b"invalid ;");
        }
        self.pgn.extend(tokens.join(&b' '));
        self.pgn.extend_from_slice(b"\n*");
    }

    fn find_span(&self, token: &[u8]) -> Span {
        let start = self.source.offset(token);
        Span::new(start, start + token.len())
    }
}
