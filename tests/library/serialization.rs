//! The serde representations of the value types and of games.

#![cfg(all(feature = "pgn", feature = "serde"))]

use std::fmt::Debug;

use fastrand::Rng;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, from_value, json, to_value};
use stamma::pgn::{self, Comment, Eval, Game, GameTree};
use stamma::{
    Bitboard, Board, CastlingSide, Color, File, Language, Move, Options, Outcome, Piece, Position,
    Rank, Role, San, Square, epd, fen,
};

use crate::random;

fn round_trip<T: Serialize + DeserializeOwned>(value: &T) -> T {
    serde_json::from_str(&serde_json::to_string(value).unwrap()).unwrap()
}

#[track_caller]
fn assert_representation<T: Serialize + DeserializeOwned + PartialEq + Debug>(
    value: T,
    expected: Value,
) {
    assert_eq!(to_value(&value).unwrap(), expected);
    assert_eq!(from_value::<T>(expected).unwrap(), value);
}

fn format_error<T: DeserializeOwned + Debug>(value: Value) -> String {
    from_value::<T>(value).unwrap_err().to_string()
}

#[test]
fn value_types_have_documented_representations() {
    assert_representation(Square::E4, json!("e4"));
    assert_representation((File::E, Rank::Fourth), json!(["e", "4"]));
    assert_representation(Color::ALL, json!(["white", "black"]));
    assert_representation(Role::Knight, json!("knight"));
    assert_representation(Piece::new(Color::Black, Role::Knight), json!("n"));
    assert_representation(CastlingSide::Queenside, json!("queenside"));
    assert_representation([Outcome::Draw, Outcome::Unknown], json!(["1/2-1/2", "*"]));
    assert_representation(Bitboard(1 << 63 | 1), json!(["a1", "h8"]));
    assert_representation(Board::EMPTY, json!("8/8/8/8/8/8/8/8"));
    assert_representation("Nf3+".parse::<San>().unwrap(), json!("Nf3+"));
    assert_representation(Position::START, json!(Position::START.to_string()));
    let record = "4k3/8/8/8/8/8/8/4K3 w - - bm Ke2;";
    assert_representation(record.parse::<epd::Record>().unwrap(), json!(record));
    assert_representation(
        Position::START.parse_move("Nf3").unwrap(),
        json!({
            "role": "knight", "from": "g1", "to": "f3", "promotion": null,
            "is_capture": false, "is_en_passant": false, "castling_rook": null,
        }),
    );
    assert_eq!(round_trip(&Language::German), Language::German);
}

#[test]
fn positions_and_moves_round_trip() {
    let mut rng = Rng::with_seed(21);
    for game_index in 0..20 {
        let is_chess960 = game_index % 2 == 0;
        let source = match is_chess960 && game_index > 0 {
            true => random::chess960_start(&mut rng),
            false => Position::START.to_string(),
        };
        let mut lines = fen::Lines::new(&source, Options::new().chess960(is_chess960));
        for (position, _) in
            random::generate_game(lines.next().unwrap().value.unwrap(), 150, &mut rng)
        {
            let restored = round_trip(&position);
            assert_eq!((restored, restored.is_chess960()), (position, is_chess960));
            let moves: Vec<_> = position.iter_legal_moves().chain(position.null_move()).collect();
            assert_eq!(round_trip(&moves), moves);
        }
    }
}

#[test]
fn games_round_trip() {
    let default = Options::new();
    let chess960_moves =
        "[FEN \"1r2k1r1/pppppppp/8/8/8/8/PPPPPPPP/1R2K1R1 w KQkq - 0 1\"] 1. O-O O-O-O *";
    for (source, options) in [
        (
            "[White \"Tåvik \\\"T\\\"\"] {Start} 1. e4!? {[%clk 0:01:00]} e5 (1... c5 2. --) 1-0",
            default,
        ),
        ("1. e4 e5 3. Nf3+ *", default),
        ("[Result \"0-1\"] 1. e4 1-0", default),
        ("1. Sf3 Sf6 *", default.language(Language::German)),
        (&format!("[Variant \"Chess960\"] {chess960_moves}"), default),
        (chess960_moves, default.chess960(true)),
        ("1. e4 *", default.chess960(true)),
    ] {
        let game = pgn::Games::new(source.as_bytes(), options).next().unwrap();
        let restored = round_trip(&game);
        assert_eq!(restored.to_string(), game.to_string());
        let summarize = |game: &Game| {
            let start = game.start().unwrap();
            (start, start.is_chess960(), game.moves().to_vec(), game.outcome())
        };
        assert_eq!(summarize(&restored), summarize(&game), "{source}");
    }
}

#[test]
fn invalid_values_are_rejected() {
    assert_eq!(
        format_error::<Color>(json!("red")),
        r#"expected one of ["white", "black"], found "red""#
    );
    assert!(format_error::<Square>(json!("e9")).contains("a1 to h8"));
    assert!(format_error::<Position>(json!("8/8/8/8/8/8/8/4K3 w")).contains("Black has no king"));
    assert!(format_error::<Game>(json!("1. e5 *")).contains("1. e5 is illegal"));
    assert!(from_value::<Game>(json!("1. e4 * 1. d4 *")).is_err());

    let valid_move = to_value(Position::START.parse_move("Nf3").unwrap()).unwrap();
    for (field, value) in [
        ("role", json!("bishop")),
        ("to", json!("g1")),
        ("promotion", json!("queen")),
        ("is_en_passant", json!(true)),
        ("castling_rook", json!("h1")),
    ] {
        let mut fields = valid_move.clone();
        fields[field] = value;
        assert!(format_error::<Move>(fields).ends_with("has these fields"), "{field}");
    }
}

#[test]
fn game_with_errors_fails_to_serialize() {
    let game = pgn::Games::new(b"1. e4 e4 *", Options::new()).next().unwrap();
    assert!(
        to_value(game).unwrap_err().to_string().starts_with("cannot serialize a game with errors")
    );
}

#[test]
fn comment_command_values_have_documented_representations() {
    let comment = Comment::new("[%cal Ge2e4] [%csl Rd5]");
    assert_representation(comment.arrows(), json!([{"from": "e2", "to": "e4", "color": "green"}]));
    assert_representation(comment.circles(), json!([{"square": "d5", "color": "red"}]));
    assert_representation(Eval::Centipawns(-35), json!({"centipawns": -35}));
    assert_representation(Eval::Mate(4), json!({"mate": 4}));
}

#[test]
fn a_game_tree_is_represented_as_its_game() {
    let game: Game = "1. e4! {Best.} (1. d4 --) e5 *".parse().unwrap();
    let tree = GameTree::try_from(&game).unwrap();
    assert_eq!(to_value(&tree).unwrap(), to_value(&game).unwrap());
    assert_eq!(round_trip(&tree).to_string(), game.to_string());
    assert!(format_error::<GameTree>(json!("1. e5 *")).contains("e5"));
}
