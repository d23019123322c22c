//! The rules of chess and Chess960.
//!
//! Each module imports only from those before it in this order: `square`, `piece`, `outcome`,
//! `bitboard`, `attacks`, `castling_side`, `board`, `movement`, `moves`, `position`, then the
//! modules that add methods to `Position`.

pub(crate) mod attacks;
mod bit_planes;
mod bitboard;
mod board;
mod castling;
mod castling_side;
mod draw_rules;
mod line;
mod make_move;
mod move_lookup;
mod movegen;
mod movement;
mod moves;
mod normal_move;
mod outcome;
mod piece;
mod polyglot_keys;
mod polyglot_move;
mod position;
mod square;
mod uci;
mod zobrist;

pub use bitboard::Bitboard;
pub use board::Board;
pub use castling_side::CastlingSide;
pub use line::Line;
pub use make_move::IllegalMove;
pub(crate) use make_move::Undo;
pub use movegen::LegalMoves;
pub(crate) use movement::{Movement, MovementTable};
pub use moves::{FindMoveError, Move};
pub(crate) use normal_move::NormalMove;
pub use outcome::Outcome;
pub use piece::{Color, Piece, Role};
pub use position::Position;
pub(crate) use position::RepetitionKey;
pub use square::{File, ParseSquareError, Rank, Square};
