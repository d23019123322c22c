//! Every rejected move has a cause, and shakmaty's board shows that the cause is true.

use std::collections::HashSet;
use std::mem::discriminant;

use fastrand::Rng;
use shakmaty::fen::Fen;
use shakmaty::san::San;
use shakmaty::{CastlingMode, Chess, Position as _, attacks};
use stamma::explain::{Cause, Illegal, Placed};
use stamma::{Position, Role, Square};

use crate::random;

fn to_peer_square(square: Square) -> shakmaty::Square {
    shakmaty::Square::new(square.index() as u32)
}

fn is_true(cause: &Cause, position: &Position, reference: &Chess) -> bool {
    let (board, us) = (reference.board(), reference.turn());
    let is_on_board = |piece: &Placed| {
        board
            .role_at(to_peer_square(piece.square))
            .is_some_and(|role| role.upper_char() == piece.role.letter())
    };
    let attacks_square = |by: &[Placed], target: Square, vacated_squares: &[Square]| {
        let occupied = vacated_squares
            .iter()
            .fold(board.occupied(), |set, &vacated| set.without(to_peer_square(vacated)));
        let attackers = board.attacks_to(to_peer_square(target), !us, occupied);
        !by.is_empty()
            && by
                .iter()
                .all(|piece| is_on_board(piece) && attackers.contains(to_peer_square(piece.square)))
    };
    let can_move = |from: Square, to: Square| {
        reference
            .legal_moves()
            .iter()
            .any(|mv| mv.from() == Some(to_peer_square(from)) && mv.to() == to_peer_square(to))
    };
    let own_king = position.king(position.turn());
    match cause {
        Cause::NoSuchPiece { color, role, file, rank } => {
            !position.board().pieces().any(|(location, piece)| {
                piece.color == *color
                    && role.is_none_or(|role| role == piece.role)
                    && file.is_none_or(|file| file == location.file())
                    && rank.is_none_or(|rank| rank == location.rank())
            })
        }
        Cause::CannotReach { role, from, to } => from.iter().all(|&from| {
            let piece = board.piece_at(to_peer_square(from)).unwrap();
            let in_range = attacks::attacks(to_peer_square(from), piece, shakmaty::Bitboard::EMPTY)
                .contains(to_peer_square(*to));
            is_on_board(&Placed { role: *role, square: from }) && !can_move(from, *to) && !in_range
        }),
        Cause::Blocked { piece, by } => {
            is_on_board(piece)
                && is_on_board(by)
                && attacks::ray(to_peer_square(piece.square), to_peer_square(by.square)).any()
        }
        Cause::OwnPiece { piece, .. } => {
            is_on_board(piece) && reference.us().contains(to_peer_square(piece.square))
        }
        Cause::NothingToCapture { from, to } | Cause::EnPassantLate { from, to, .. } => {
            board.piece_at(to_peer_square(*to)).is_none() && !can_move(*from, *to)
        }
        Cause::Pinned { piece, by, king } => {
            *king == own_king
                && attacks_square(&[*by], *king, &[piece.square])
                && !attacks_square(&[*by], *king, &[])
        }
        Cause::InCheck { king, by } | Cause::CastlingInCheck { king, by } => {
            *king == own_king && attacks_square(by, *king, &[])
        }
        Cause::IntoCheck { to: target, by }
        | Cause::CastlingThroughCheck { square: target, by }
        | Cause::CastlingIntoCheck { square: target, by } => {
            attacks_square(by, *target, &[own_king])
        }
        Cause::CastlingRight { side, .. } => {
            !reference.castles().has(us, shakmaty::CastlingSide::ALL[*side as usize])
        }
        Cause::CastlingBlocked { by } => {
            !by.is_empty()
                && by
                    .iter()
                    .all(|piece| is_on_board(piece) && piece.square.rank() == own_king.rank())
        }
        Cause::EnPassantExposes { from, pawn, king, by } => {
            attacks_square(&[*by], *king, &[*from, *pawn])
        }
        Cause::Checkmate { .. } => reference.is_checkmate(),
        Cause::Stalemate { .. } => reference.is_stalemate(),
        Cause::Ambiguous { from, to, .. } => {
            from.len() > 1 && from.iter().all(|&from| can_move(from, *to))
        }
        _ => false,
    }
}

fn generate_move(rng: &mut Rng) -> String {
    let (role, to) = (rng.choice(Role::ALL).unwrap(), rng.choice(Square::ALL).unwrap());
    let neighbour = char::from(to.file().label() as u8 + 1).min('h');
    match (role, rng.u8(..8)) {
        (_, 0) => rng.choice(["O-O", "O-O-O"]).unwrap().into(),
        (Role::Pawn, 1..4) => format!("{neighbour}x{to}"),
        (Role::Pawn, _) => to.to_string(),
        (_, 1) => format!("{}{neighbour}{to}", role.letter()),
        _ => format!("{}{to}", role.letter()),
    }
}

#[test]
fn every_rejected_move_has_a_true_cause() {
    let (mut rng, mut seen) = (Rng::with_seed(19), HashSet::new());
    for _ in 0..10 {
        for (position, _) in random::generate_game(Position::START, 140, &mut rng) {
            let reference: Chess = position
                .to_string()
                .parse::<Fen>()
                .unwrap()
                .into_position(CastlingMode::Standard)
                .unwrap();
            for _ in 0..6 {
                let token = generate_move(&mut rng);
                let Err(error) = position.parse_move(&token) else { continue };
                let diagnostic = &error.diagnostics()[0];
                let Some(illegal) = diagnostic.problem::<Illegal>() else {
                    assert!(diagnostic.problem::<stamma::san::Problem>().is_some());
                    continue;
                };
                assert!(
                    token.parse::<San>().unwrap().to_move(&reference).is_err(),
                    "{token} in {position}"
                );
                assert!(!illegal.causes().is_empty());
                for cause in illegal.causes() {
                    assert!(
                        is_true(cause, &position, &reference),
                        "{cause} for {token} in {position}"
                    );
                    seen.insert(discriminant(cause));
                }
                assert!(
                    diagnostic
                        .fixes()
                        .iter()
                        .all(|fix| position.parse_move(&fix.replacement).is_ok())
                );
            }
        }
    }
    assert!(seen.len() >= 11, "only {} kinds of cause occurred", seen.len());
}
