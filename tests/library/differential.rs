//! Compares the rules with shakmaty's over seeded random games and endgames.

use std::collections::HashMap;

use fastrand::Rng;
use shakmaty::fen::Fen;
use shakmaty::san::SanPlus;
use shakmaty::zobrist::Zobrist64;
use shakmaty::{CastlingMode, Chess, EnPassantMode, Position as _};
use stamma::{Bitboard, Board, Color, Move, Options, Piece, Position, Square, fen};

use crate::random;

fn parse_position(source: &str, mode: CastlingMode) -> Position {
    let options = Options::new().chess960(mode == CastlingMode::Chess960);
    fen::Lines::new(source, options).next().unwrap().into_result().unwrap().unwrap()
}

fn parse_reference(source: &str, mode: CastlingMode) -> Chess {
    source.parse::<Fen>().unwrap().into_position(mode).unwrap()
}

fn convert_color(color: Color) -> shakmaty::Color {
    shakmaty::Color::from_white(color == Color::White)
}

fn convert_square(square: Square) -> shakmaty::Square {
    shakmaty::Square::ALL[square.index()]
}

fn assert_fen_and_hash_match(position: Position, reference: &Chess, mode: CastlingMode) {
    let format_reference = |en_passant| Fen::from_position(reference, en_passant).to_string();
    let mut actual_fen = Vec::new();
    position.append_xfen_to(&mut actual_fen);
    assert_eq!(String::from_utf8(actual_fen).unwrap(), format_reference(EnPassantMode::Legal));
    assert_eq!(position.to_string().parse::<Position>().unwrap(), position);

    let parsed = parse_position(&format_reference(EnPassantMode::Always), mode);
    assert_eq!(parsed, position);
    let Zobrist64(expected_hash) = reference.zobrist_hash(EnPassantMode::PseudoLegal);
    assert_eq!([position.zobrist_hash(), parsed.zobrist_hash()], [expected_hash; 2], "{position}");
}

fn assert_attacks_match(position: Position, reference: &Chess) {
    let (board, occupied) = (reference.board(), reference.board().occupied());
    assert_eq!(position.is_check(), reference.is_check());
    assert_eq!(position.checkers().0, reference.checkers().0, "{position}");
    for square in Square::ALL {
        let reference_square = convert_square(square);
        assert_eq!(position.board().attacks_from(square).0, board.attacks_from(reference_square).0);
        for color in Color::ALL {
            let expected = board.attacks_to(reference_square, convert_color(color), occupied);
            assert_eq!(position.attackers(square, color).0, expected.0, "{square} in {position}");
        }
    }
    // A piece is pinned by whatever starts to attack its king when it is removed.
    for (square, Piece { color, .. }) in position.board().pieces() {
        let king = convert_square(position.king(color));
        let find_checkers = |occupied| board.attacks_to(king, !convert_color(color), occupied);
        let expected =
            find_checkers(occupied.without(convert_square(square))) & !find_checkers(occupied);
        assert_eq!(Bitboard::from_iter(position.pinner(square)).0, expected.0, "{position}");
        assert_eq!(position.pinned(color).contains(square), expected.any(), "{position}");
        assert!(!position.pinned(!color).contains(square));
    }
}

fn assert_moves_match(position: Position, reference: &Chess, mode: CastlingMode) {
    let (moves, reference_moves) = (position.legal_moves(), reference.legal_moves());
    assert_eq!(moves.len(), reference_moves.len(), "{position}");
    let mut iterator = position.iter_legal_moves();
    for skipped_count in 0..=moves.len() {
        let mut remaining = moves[skipped_count..].iter();
        iterator.clone().for_each(|mv| assert_eq!(Some(&mv), remaining.next(), "{position}"));
        assert_eq!(remaining.len(), 0, "{position}");
        assert_eq!(iterator.clone().count(), moves.len() - skipped_count, "{position}");
        assert_eq!(iterator.next().as_ref(), moves.get(skipped_count), "{position}");
    }
    for reference_move in reference_moves {
        let san = SanPlus::from_move(reference.clone(), reference_move).to_string();
        let uci = reference_move.to_uci(mode).to_string();
        let mv = position.parse_move(&san).unwrap();
        assert!(moves.contains(&mv));
        assert_eq!(position.parse_move(&uci).unwrap(), mv, "{uci} in {position}");
        let [from, to] = [&uci[..2], &uci[2..4]].map(|name| name.parse().unwrap());
        assert_eq!(position.find_move(from, to, mv.promotion()), Ok(mv), "{uci} in {position}");
        assert_eq!((position.san(mv).unwrap().to_string(), position.uci(mv)), (san, uci));
    }
}

fn assert_material_matches(position: Position, reference: &Chess) {
    for color in Color::ALL {
        let expected = reference.has_insufficient_material(convert_color(color));
        assert_eq!(position.has_insufficient_material(color), expected, "{color} in {position}");
    }
    assert_eq!(position.is_insufficient_material(), reference.is_insufficient_material());
}

fn compare_random_game(start_fen: &str, mode: CastlingMode, rng: &mut Rng) {
    let (start, mut reference) =
        (parse_position(start_fen, mode), parse_reference(start_fen, mode));
    let mut repetition_counts = HashMap::new();
    let mut history: Vec<Move> = Vec::new();
    for (position, mv) in random::generate_game(start, 160, rng) {
        assert_fen_and_hash_match(position, &reference, mode);
        assert_attacks_match(position, &reference);
        assert_moves_match(position, &reference, mode);
        assert_material_matches(position, &reference);

        let key: Zobrist64 = reference.zobrist_hash(EnPassantMode::Legal);
        let expected_count = repetition_counts.entry(key).or_insert(0);
        *expected_count += 1;
        assert_eq!(start.repetition_count_after(&history), Ok(*expected_count), "{position}");

        let uci: shakmaty::uci::UciMove = position.uci(mv).parse().unwrap();
        reference.play_unchecked(uci.to_move(&reference).unwrap());
        history.push(mv);
    }
}

#[test]
fn standard_games_match_shakmaty() {
    let mut rng = Rng::with_seed(16);
    for _ in 0..40 {
        compare_random_game(&Position::START.to_string(), CastlingMode::Standard, &mut rng);
    }
}

#[test]
fn chess960_games_match_shakmaty() {
    let mut rng = Rng::with_seed(17);
    for _ in 0..40 {
        compare_random_game(&random::chess960_start(&mut rng), CastlingMode::Chess960, &mut rng);
    }
}

/// These starts lead to repetitions, promotions and en-passant captures by pinned pawns.
#[test]
fn endgames_match_shakmaty() {
    let mut rng = Rng::with_seed(19);
    for start_fen in [
        "8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - - 0 1",
        "4r2k/3p1p2/8/4P3/8/8/8/4K3 b - - 0 1",
        "r3k3/8/8/p1p1p1p1/P1P1P1P1/8/8/4K2R w Kq - 0 1",
    ] {
        for _ in 0..20 {
            compare_random_game(start_fen, CastlingMode::Standard, &mut rng);
        }
    }
}

#[test]
fn insufficient_material_matches_shakmaty() {
    let mut rng = Rng::with_seed(20);
    let mut insufficient_count = 0;
    for _ in 0..5_000 {
        let mut board = Board::EMPTY;
        let letters: Vec<_> =
            (0..rng.usize(..5)).flat_map(|_| rng.choice(*b"BBBNNRQPbbbnnrqp")).collect();
        for letter in letters.into_iter().chain(*b"Kk") {
            board.set(Square::ALL[rng.usize(..64)], Piece::from_letter(letter.into()));
        }
        let source = format!("{board} w - - 0 1");
        let reference = source.parse::<Fen>().unwrap().into_position(CastlingMode::Standard);
        if let (Ok(position), Ok(reference)) = (source.parse::<Position>(), reference) {
            assert_material_matches(position, &reference);
            insufficient_count += usize::from(position.is_insufficient_material());
        }
    }
    assert!(insufficient_count > 500);
}

#[test]
fn perft_matches_shakmaty() {
    let mut rng = Rng::with_seed(18);
    for (position, _) in random::generate_game(Position::START, 120, &mut rng) {
        let reference = parse_reference(&position.to_string(), CastlingMode::Standard);
        assert_eq!(position.perft(2), shakmaty::perft(&reference, 2), "{position}");
    }
}
