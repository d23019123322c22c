//! Position queries on specific cases. `differential` covers random ones.

use stamma::pgn::Game;
use stamma::{Bitboard, Color, FindMoveError, IllegalMove, Line, Position, Role, Square};
use stamma_macros::{game, position};

/// The test vectors of the Polyglot book format.
#[test]
fn zobrist_hash_matches_polyglot_vectors() {
    for (line, expected) in [
        (game!(), 0x463b96181691fc9c),
        (game!(e4), 0x823c9b50fd114196),
        (game!(e4 d5), 0x0756b94461c50fb0),
        (game!(e4 d5 e5), 0x662fafb965db29d4),
        (game!(e4 d5 e5 f5), 0x22a48b5a8e47ff78),
        (game!(e4 d5 e5 f5 Ke2), 0x652a607ca3f242c1),
        (game!(e4 d5 e5 f5 Ke2 Kf7), 0x00fdd303c946bdd9),
        (game!(a4 b5 h4 b4 c4), 0x3c8123ea7b067637),
        (game!(a4 b5 h4 b4 c4 bxc3 Ra3), 0x5c3f9b829b279560),
    ] {
        assert_eq!(line.end().zobrist_hash(), expected, "{line}");
    }
}

#[test]
fn zobrist_hash_includes_en_passant_of_pinned_pawn() {
    const LINE: Line = game!([FEN "4r2k/3p4/8/4P3/8/8/8/4K3 b - - 0 1"] d5);
    // Computed with python-chess 2.1.1.
    const EXPECTED: u64 = 0xccc10c96ec1772c4;
    let parsed: Position = "4r2k/8/8/3pP3/8/8/8/4K3 w - d6 0 2".parse().unwrap();
    for position in [LINE.end(), LINE.positions().last().unwrap(), parsed] {
        assert_eq!((position.zobrist_hash(), position.en_passant()), (EXPECTED, None));
    }
    let without_en_passant = position!("4r2k/8/8/3pP3/8/8/8/4K3 w - - 0 2");
    assert_ne!(without_en_passant.zobrist_hash(), EXPECTED);
    assert!(without_en_passant.is_repetition_of(&parsed));
}

#[test]
fn null_move_is_rejected_in_check_and_after_game_end() {
    assert!(Position::START.null_move().is_some_and(|mv| mv.is_null()));
    for mut position in [
        position!("7k/8/8/8/8/8/8/K6R b"),
        position!("7k/5Q2/6K1/8/8/8/8/8 b"),
        position!("7k/6Q1/6K1/8/8/8/8/8 b"),
    ] {
        assert_eq!(position.null_move(), None, "{position}");
        let null_move = position!("7k/8/8/8/8/8/8/K7 b").null_move().unwrap();
        assert_eq!(position.play(null_move), Err(IllegalMove(null_move)));
    }
}

#[test]
fn move_rules_count_plies_and_yield_to_checkmate() {
    for (clock, expected) in
        [(99, [false, false]), (100, [true, false]), (149, [true, false]), (150, [true, true])]
    {
        let position: Position = format!("7k/8/6K1/8/8/8/8/R7 w - - {clock} 99").parse().unwrap();
        assert_eq!([position.is_fifty_moves(), position.is_seventy_five_moves()], expected);
        assert_eq!(position.outcome(), None);
    }
    let checkmate = position!("R6k/8/6K1/8/8/8/8/8 b - - 150 99");
    assert!(!checkmate.is_fifty_moves() && !checkmate.is_seventy_five_moves());
}

#[test]
fn play_continues_after_fivefold_repetition() {
    for (cycle_count, expected) in
        [(0, [false; 2]), (1, [false; 2]), (2, [true, false]), (4, [true; 2])]
    {
        let game: Game = ("Nf3 Nf6 Ng1 Ng8 ".repeat(cycle_count) + "*").parse().unwrap();
        assert_eq!(game.repetition_count(), cycle_count + 1);
        assert_eq!([game.is_threefold_repetition(), game.is_fivefold_repetition()], expected);
    }
    let game: Game = ("Nf3 Nf6 Ng1 Ng8 ".repeat(40) + "e4 1-0").parse().unwrap();
    assert_eq!((game.repetition_counts().max(), game.repetition_count()), (Some(41), 1));
}

#[test]
fn repetition_compares_castling_and_en_passant_rights() {
    assert_eq!(game!(e4 e5 Ke2 Ke7 Ke1 Ke8).repetition_count(), 1);
    assert_eq!(game!(e4 e5 Nf3 Nf6 Ng1 Ng8).repetition_count(), 2);
    assert_eq!(game!(e4 a6 e5 d5 Nf3 Nf6 Ng1 Ng8).repetition_count(), 1);
}

#[test]
fn repetition_count_after_rejects_illegal_move() {
    let e4 = game!(e4).moves()[0];
    assert_eq!(Position::START.repetition_count_after(&[e4, e4]), Err(IllegalMove(e4)));
}

#[test]
fn find_move_accepts_only_legal_square_pairs() {
    let position = position!("r3k2r/1P6/8/3pP3/8/8/8/R3K2R w KQkq d6 0 2");
    let legal_moves = position.legal_moves();
    let mut found_count = 0;
    for (from, to) in Square::ALL.into_iter().flat_map(|from| Square::ALL.map(|to| (from, to))) {
        for promotion in Role::ALL.map(Some).into_iter().chain([None]) {
            if let Ok(mv) = position.find_move(from, to, promotion) {
                assert!(legal_moves.contains(&mv) && mv.promotion() == promotion, "{mv}");
                found_count += 1;
            }
        }
    }
    // Each castling move has two destinations: the king's and the rook's square.
    assert_eq!(found_count, legal_moves.len() + 2);

    use {FindMoveError::*, Square as S};
    assert_eq!(position.find_move(S::E4, S::E5, None), Err(Illegal(S::E4, S::E5)));
    assert_eq!(position.find_move(S::B7, S::B8, None), Err(MissingPromotion));
    assert_eq!(
        position.find_move(S::B7, S::B8, Some(Role::King)),
        Err(InvalidPromotion(Role::King))
    );
    assert_eq!(
        position.find_move(S::E5, S::E6, Some(Role::Queen)),
        Err(InvalidPromotion(Role::Queen))
    );
}

#[test]
fn move_iterator_has_no_capacity_limit() {
    let position = position!("QQQQQQBk/Q6B/Q6Q/Q6Q/Q6Q/Q6Q/Q6Q/KQQQQQQQ w");
    assert!(position.legal_moves().len() > 256);
    assert_eq!(position.iter_legal_moves().count(), position.legal_moves().len());
}

#[test]
fn square_parses_its_name_only() {
    for square in Square::ALL {
        assert_eq!(square.to_string().parse(), Ok(square));
        assert_eq!(format!(" {square}\n").to_uppercase().parse(), Ok(square));
    }
    for source in ["", "e", "e0", "e9", "i1", "4e", "e44", "é", "е4", "e 4"] {
        assert!(source.parse::<Square>().is_err(), "{source}");
    }
}

#[test]
fn bitboard_behaves_as_set_of_squares() {
    let light_squares: Bitboard =
        Square::ALL.into_iter().filter(|square| square.is_light()).collect();
    assert_eq!((light_squares, !light_squares), (Bitboard::LIGHT_SQUARES, Bitboard::DARK_SQUARES));
    let kings = Position::START.board().by_role(Role::King);
    assert!(kings.rev().eq([Square::E8, Square::E1]));
    assert_eq!(format!("{kings:?}"), "{e1, e8}");
    assert_eq!(
        (kings & Position::START.board().by_color(Color::Black)).single_square(),
        Some(Square::E8)
    );
}

#[test]
fn const_bitboard_operations_match_square_sets() {
    let mut rng = fastrand::Rng::with_seed(20);
    for _ in 0..500 {
        let (left, right) = (Bitboard(rng.u64(..)), Bitboard(rng.u64(..)));
        let square = Square::ALL[rng.usize(..64)];
        assert_eq!(left.union(right), left | right);
        assert_eq!(left.intersection(right), left & right);
        assert_eq!(left.difference(right), left & !right);
        assert_eq!(left.symmetric_difference(right), left ^ right);
        assert_eq!(left.complement(), !left);
        assert_eq!(left.with(square), left.chain([square]).collect());
        assert_eq!(left.without(square), left.filter(|&other| other != square).collect());

        let map_squares = |transform: &dyn Fn(i32, i32) -> (i32, i32)| -> Bitboard {
            left.map(|square| transform(square.file() as i32, square.rank() as i32))
                .filter(|(file, rank)| (0..8).contains(file) && (0..8).contains(rank))
                .map(|(file, rank)| Square::ALL[(rank * 8 + file) as usize])
                .collect()
        };
        let (file_offset, rank_offset) = (rng.i32(-9..=9), rng.i32(-9..=9));
        let expected = map_squares(&|file, rank| (file + file_offset, rank + rank_offset));
        assert_eq!(left.shift(file_offset, rank_offset), expected);
        assert_eq!(left.flip_vertical(), map_squares(&|file, rank| (file, 7 - rank)));
        assert_eq!(left.flip_horizontal(), map_squares(&|file, rank| (7 - file, rank)));
    }
    assert_eq!(const { Bitboard::FULL.shift(i32::MIN, i32::MAX) }, Bitboard::EMPTY);
}

#[test]
fn polyglot_moves_match_shakmaty_and_round_trip() {
    use shakmaty::{CastlingMode, Chess, fen::Fen, uci::UciMove};
    let mut rng = fastrand::Rng::with_seed(20);
    let (mut castling_count, mut promotion_count) = (0, 0);
    for index in 0..20 {
        let fen = crate::random::chess960_start(&mut rng);
        let start = if index % 2 == 0 { Position::START } else { fen.parse().unwrap() };
        for (position, _) in crate::random::generate_game(start, 150, &mut rng) {
            let fen: Fen = position.to_string().parse().unwrap();
            let mode = CastlingMode::from_chess960(position.is_chess960());
            let peer: Chess = fen.into_position(mode).unwrap();
            for mv in position.legal_moves() {
                // shakmaty's destination of castling is the rook's square.
                let peer_move =
                    position.uci(mv).parse::<UciMove>().unwrap().to_move(&peer).unwrap();
                let promotion = peer_move.promotion().map_or(0, |role| role as u16 - 1);
                let from = peer_move.from().unwrap() as u16;
                let expected = promotion << 12 | from << 6 | peer_move.to() as u16;
                assert_eq!(mv.to_polyglot(), expected, "{position} {mv}");
                assert_eq!(position.find_polyglot_move(expected), Ok(mv), "{position}");
                castling_count += usize::from(mv.castling_side().is_some());
                promotion_count += usize::from(promotion > 0);
            }
        }
    }
    assert!(castling_count > 0 && promotion_count > 0);
}

#[test]
fn polyglot_decoding_accepts_only_legal_moves() {
    let position = position!("4k3/P7/8/3pP3/8/8/8/RK4R1 w GA d6 0 2");
    for bits in 0..=u16::MAX {
        if let Ok(mv) = position.find_polyglot_move(bits) {
            assert!(position.is_legal(mv) && mv.to_polyglot() == bits, "{bits:#x}");
        }
    }
    assert_eq!(position.find_polyglot_move(0).ok(), position.null_move());
    assert_eq!(position.find_polyglot_move(0x5c38), Err(FindMoveError::InvalidEncoding(0x5c38)));
}
