//! Boards and games as constants that the compiler has checked.

use stamma::{Board, Line, San, draw};
use stamma_macros::{board, game, san};

const STUDY: Board = board! {
    . . k . . . . .
    . p p . . . . p
    . . . p . . p .
    . R . . . . . .
    . . . . . . . .
    . . . . . . . P
    P P P . b . P K
    n . . . . . . .
};
const MOVES: &[San] = san!(1. e4 e5 2. O-O O-O-O);
const RUY_LOPEZ: Line = game!(1. e4 e5 2. Nf3 Nc6 3. Bb5);

fn main() {
    println!("The study as FEN: {STUDY}");
    let pieces: Vec<_> = MOVES.iter().flat_map(|san| san.pieces()).collect();
    println!("The pieces that move: {pieces:?}");
    println!("After {RUY_LOPEZ}:\n\n{}", draw::text(RUY_LOPEZ.end().board(), &[]));
}
