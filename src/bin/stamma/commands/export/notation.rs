//! Lines of FEN, EPD and UCI.

use stamma::pgn::Game;
use stamma::{Move, Position};

use crate::pipeline::Context;
use crate::record::Content;
use crate::status::CliError;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Notation {
    Fen,
    Epd,
    Uci,
}

impl Notation {
    /// Writes one line for `content`, or one for each of its moves if `every_move`. A game of
    /// another variant has none.
    #[inline]
    pub fn write_lines(
        self,
        content: Content<'_>,
        every_move: bool,
        context: &mut Context<'_, Vec<u8>>,
    ) -> Result<(), CliError> {
        match (self, content) {
            (_, Content::Game(game)) if game.variant().is_some() => Ok(()),
            (Self::Uci, Content::Game(game)) if every_move => {
                game.moves().iter().try_for_each(|&mv| {
                    append_uci(game, mv, &mut context.output);
                    context.end_line()
                })
            }
            (_, Content::Game(game)) if every_move => game.visit_positions(|position| {
                self.append_position(position, &mut context.output);
                context.end_line()
            }),
            _ => {
                self.append_record(content, &mut context.output);
                context.end_line()
            }
        }
    }

    /// Appends the last position of `content`, or its moves in UCI.
    #[inline]
    pub fn append_record(self, content: Content<'_>, output: &mut Vec<u8>) {
        match (self, content) {
            (Self::Uci, Content::Game(game)) => {
                for (index, &mv) in game.moves().iter().enumerate() {
                    output.extend((index > 0).then_some(b' '));
                    append_uci(game, mv, output);
                }
            }
            (Self::Uci, _) | (_, Content::InvalidLine) => {}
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
    pub fn append_position(self, position: &Position, output: &mut Vec<u8>) {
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

pub fn append_uci(game: &Game, mv: Move, output: &mut Vec<u8>) {
    mv.append_uci_to(output, game.start().is_some_and(|start| start.is_chess960()));
}
