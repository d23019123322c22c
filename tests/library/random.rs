//! Seeded generators of positions and games.

use fastrand::Rng;
use stamma::{Move, Position};

/// Returns the FEN of a random Chess960 start.
pub fn chess960_start(rng: &mut Rng) -> String {
    let mut back_rank = *b"rnbqkbnr";
    loop {
        rng.shuffle(&mut back_rank);
        let find_files =
            |letter| (0..8).filter(|&file| back_rank[file] == letter).collect::<Vec<_>>();
        let (rooks, bishops, king) = (find_files(b'r'), find_files(b'b'), find_files(b'k')[0]);
        if rooks[0] < king && king < rooks[1] && (bishops[0] + bishops[1]) % 2 == 1 {
            let black = str::from_utf8(&back_rank).unwrap();
            return format!(
                "{black}/pppppppp/8/8/8/8/PPPPPPPP/{} w KQkq - 0 1",
                black.to_uppercase()
            );
        }
    }
}

/// Returns each position of a random game of at most `max_ply_count` plies, with the move played
/// in it. Castling and en passant are chosen at least half of the times that they are legal.
pub fn generate_game(
    start: Position,
    max_ply_count: usize,
    rng: &mut Rng,
) -> Vec<(Position, Move)> {
    let mut position = start;
    let play_ply = |_| {
        let moves = position.legal_moves();
        let special_move = moves
            .iter()
            .find(|mv| mv.is_en_passant() || mv.castling_side().is_some())
            .filter(|_| rng.bool());
        let (before, mv) = (position, *special_move.or_else(|| rng.choice(&moves))?);
        position.play(mv).unwrap();
        Some((before, mv))
    };
    (0..max_ply_count).map_while(play_ply).collect()
}
