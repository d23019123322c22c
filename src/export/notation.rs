//! Lines of FEN, EPD and UCI.

use std::ops::{ControlFlow, Range};

use super::job::select_plies;
use super::table::RowKind;
use super::value::MoveText;
use crate::Position;
use crate::diagnostic::Severity;
use crate::options::Detail;
use crate::pgn::Game;
use crate::pipeline::{Content, Context, Events, Job, Pipeline, Record};

/// A format whose lines are one value each.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum LineFormat {
    /// The last position of a game, or the position after a move.
    Fen,
    /// The same without the move counters. An EPD record keeps its operations.
    Epd,
    /// The moves of a game, or one move. A record that has no moves or another start than the
    /// standard one is written as a `position` command.
    Uci,
}

impl Pipeline {
    /// Yields a line in `format` for each record or move. Records with errors and games of other
    /// variants are left out.
    pub fn lines(&self, format: LineFormat, row_kind: RowKind) -> Events<Vec<u8>> {
        self.with_detail(Detail::Checked).run(LineJob { format, row_kind })
    }
}

struct LineJob {
    format: LineFormat,
    row_kind: RowKind,
}

impl Job for LineJob {
    type Output = Vec<u8>;
    /// The index of the next ply.
    type Cursor = usize;

    #[inline]
    fn process_record(
        &self,
        record: Record<'_>,
        cursor: Option<usize>,
        Context { output, .. }: &mut Context<'_, Vec<u8>>,
    ) -> ControlFlow<usize> {
        const LINE_BYTES: usize = 64;
        match record.game() {
            _ if record.has_severity(Severity::Error) => {}
            Some(game) if game.variant().is_some() => {}
            Some(game) if self.row_kind == RowKind::Move => {
                let (range, flow) = select_plies(game, cursor, LINE_BYTES, output.len());
                self.format.append_plies(game, range, output);
                return flow;
            }
            _ => {
                self.format.append_record(record.content, output);
                output.push(b'\n');
            }
        }
        ControlFlow::Continue(())
    }

    fn clear_output(output: &mut Vec<u8>) {
        output.clear();
    }
}

fn append_uci_game(game: &Game, start: &Position, output: &mut Vec<u8>) {
    let has_moves = !game.moves().is_empty();
    let counters = |position: &Position| (position.halfmove_clock(), position.move_number());
    if !start.is_repetition_of(&Position::START) || counters(start) != counters(&Position::START) {
        output.extend_from_slice(b"position fen ");
        start.append_to(output);
        output.extend_from_slice(if has_moves { b" moves " } else { b"" });
    } else if !has_moves {
        output.extend_from_slice(b"position startpos");
    }
    for (index, &mv) in game.moves().iter().enumerate() {
        output.extend((index > 0).then_some(b' '));
        MoveText::uci(game, mv).append_to(output);
    }
}

impl LineFormat {
    /// Appends a line for each move of `game` in `range`.
    #[inline]
    fn append_plies(self, game: &Game, range: Range<usize>, output: &mut Vec<u8>) {
        let (earlier_moves, moves) = game.moves()[..range.end].split_at(range.start);
        if self == Self::Uci {
            for &mv in moves {
                MoveText::uci(game, mv).append_to(output);
                output.push(b'\n');
            }
            return;
        }
        let mut position = game.start().unwrap_or_default();
        earlier_moves.iter().for_each(|&mv| position.make_move(mv));
        for &mv in moves {
            position.make_move(mv);
            self.append_position(&position, output);
            output.push(b'\n');
        }
    }

    /// Appends the last position of `content`, or its moves in UCI.
    #[inline]
    pub(super) fn append_record(self, content: Content<'_>, output: &mut Vec<u8>) {
        match (self, content) {
            (_, Content::InvalidLine) => {}
            (Self::Uci, Content::Game(game)) if let Some(start) = game.start() => {
                append_uci_game(game, &start, output)
            }
            (Self::Uci, _) => {
                output.extend_from_slice(b"position fen ");
                Self::Fen.append_record(content, output);
            }
            (Self::Epd, Content::Epd(record)) => record.append_to(output),
            (_, Content::Epd(record)) => self.append_position(&record.position, output),
            (_, Content::Fen(position)) => self.append_position(position, output),
            (_, Content::Game(game)) => match game.end() {
                Some(position) => self.append_position(&position, output),
                None => self.append_diagram(game, output),
            },
        }
    }

    #[inline]
    fn append_position(self, position: &Position, output: &mut Vec<u8>) {
        match self {
            Self::Epd => position.append_epd_to(output),
            _ => position.append_to(output),
        }
    }

    /// Appends the fields of a `FEN` tag that is only a diagram, and defaults for missing ones.
    fn append_diagram(self, game: &Game, output: &mut Vec<u8>) {
        game.board().unwrap_or_default().append_to(output);
        let tag = game.tag("FEN").unwrap_or_default();
        let tokens =
            tag.split(|character: char| character.is_whitespace() || character.is_control());
        let mut fields = tokens.filter(|token| !token.is_empty()).skip(1);
        for default in &["w", "-", "-", "0", "1"][..if self == Self::Epd { 3 } else { 5 }] {
            output.push(b' ');
            output.extend_from_slice(fields.next().unwrap_or(default).as_bytes());
        }
    }
}
