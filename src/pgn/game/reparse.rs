//! Parsing a game again, for an operation that needs more than its [`Detail`] kept.

use super::Game;
use super::storage::Node;
use crate::options::Detail;
use crate::pgn::read::games::Games;

/// A game that was parsed again with [`Detail::Full`].
#[derive(Clone, Debug)]
pub struct ReparsedGame {
    /// The spans and locations of its diagnostics count from the start of the game.
    pub game: Game,
    /// The node index of each main-line move.
    pub move_node_indices: Vec<usize>,
}

impl Game {
    /// Returns this game if it has at least `detail`, or else the same game with [`Detail::Full`].
    #[inline]
    pub(crate) fn ensure_detail(&self, detail: Detail) -> &Self {
        if self.options.detail >= detail { self } else { &self.reparse().game }
    }

    /// Parses the source with [`Detail::Full`], on the first call only.
    #[cold]
    pub(super) fn reparse(&self) -> &ReparsedGame {
        self.reparsed.get_or_init(|| {
            // Whether a game is reported as cut off depends on the text that follows it.
            let suffix: &[u8] = match self.next_byte {
                None => b"",
                Some(b'[') => b"[Event \"?\"]",
                Some(_) => b"\n",
            };
            let text = [&self.source, suffix].concat();
            let options = self.options.detail(Detail::Full);
            let mut game = Games::new(&text, options).next().unwrap_or_default();
            game.offset = self.offset;
            let move_node_indices = find_main_line_indices(&game.nodes);
            Box::new(ReparsedGame { game, move_node_indices })
        })
    }
}

fn find_main_line_indices(nodes: &[Node]) -> Vec<usize> {
    let (mut indices, mut index) = (Vec::new(), 0);
    while let Some(node) = nodes.get(index) {
        match node {
            Node::Move(..) => indices.push(index),
            Node::Open(length) => index += *length as usize,
            _ => {}
        }
        index += 1;
    }
    indices
}
