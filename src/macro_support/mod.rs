//! The functions that macro expansions call. Nothing here is part of the public API.
//!
//! A literal is parsed at compile time and encoded as integers, which a `const fn` moves into
//! place. The decoders avoid function calls, which dominate the cost of constant evaluation.

#[cfg(feature = "pgn")]
mod moves;

// A `no_std` crate cannot name `::std`.
pub use std::borrow::Cow;

#[cfg(feature = "pgn")]
pub use self::moves::*;
use crate::chess::{Bitboard, Board, Color, File, Position, Square};
use crate::robot::{Script, Step};
use crate::rotation::{Command, Direction, Rotation, Turn};
use crate::text::{Span, Spanned};

/// The mailbox and the bitboards.
pub type RawBoard<'a> = (&'a [u8; 64], [u64; 8]);

/// The board, the castling rooks and the two clocks, and one byte for each other field.
pub type RawPosition<'a> = (RawBoard<'a>, [u64; 3], &'a [u8; 4]);

/// Encodes an absent square or file.
const NONE: u8 = u8::MAX;

pub fn encode_board(board: &Board) -> RawBoard<'_> {
    (&board.mailbox, board.bitboards.map(|bitboard| bitboard.0))
}

pub const fn decode_board((mailbox, [a, b, c, d, e, f, g, h]): RawBoard<'_>) -> Board {
    use Bitboard as B;
    Board { mailbox: *mailbox, bitboards: [B(a), B(b), B(c), B(d), B(e), B(f), B(g), B(h)] }
}

/// Returns the parts of a [`RawPosition`] that follow the board.
pub fn encode_state(position: &Position) -> ([u64; 3], [u8; 4]) {
    let square = position.en_passant.map_or(NONE, |square| square.index() as u8);
    let file = position.pseudo_legal_en_passant.map_or(NONE, |file| file as u8);
    let words = [position.castling.0, position.halfmove_clock, position.move_number];
    (words, [square, file, position.turn as u8, position.chess960.into()])
}

pub const fn decode_position(raw_position: RawPosition<'_>) -> Position {
    let (board, [castling, halfmove_clock, move_number], &[square, file, turn, chess960]) =
        raw_position;
    Position {
        board: decode_board(board),
        castling: Bitboard(castling),
        halfmove_clock,
        move_number,
        en_passant: if square == NONE { None } else { Some(Square::from_bits(square as u32)) },
        pseudo_legal_en_passant: if file == NONE { None } else { Some(File::ALL[file as usize]) },
        turn: Color::ALL[turn as usize],
        chess960: chess960 != 0,
    }
}

/// Returns the drawing of both boards if they differ.
pub fn format_difference(
    left: &(impl AsRef<Board> + ?Sized),
    right: &(impl AsRef<Board> + ?Sized),
) -> Option<String> {
    let (left, right) = (left.as_ref(), right.as_ref());
    (left != right).then(|| crate::draw::difference(left, right))
}

/// Returns the fields in which the positions differ, with both FENs, if there are any.
pub fn format_position_difference(left: &Position, right: &Position) -> Option<String> {
    if left == right {
        return None;
    }
    let fields = [
        ("piece placement", left.board != right.board),
        ("side to move", left.turn != right.turn),
        ("castling rights", left.castling != right.castling),
        ("en-passant square", left.en_passant != right.en_passant),
        ("halfmove clock", left.halfmove_clock != right.halfmove_clock),
        ("move number", left.move_number != right.move_number),
    ];
    let names: Vec<_> =
        fields.into_iter().filter_map(|(name, differs)| differs.then_some(name)).collect();
    let names = names.join(", ");
    let boards = format_difference(left, right).map_or_default(|drawing| format!("\n{drawing}"));
    Some(format!("the positions differ in {names}\n  left: {left}\n right: {right}{boards}"))
}

/// Returns whether `token` consists of steps. Each token is checked alone, so that a message can
/// quote it.
pub const fn contains_only_steps(token: &str) -> bool {
    let mut rest = token.as_bytes();
    while let [letter, after @ ..] = rest
        && Step::from_letter(*letter as char).is_some()
    {
        rest = after;
    }
    rest.is_empty()
}

pub const fn build_script(source: &'static str) -> Script<'static> {
    Script { text: source.as_bytes() }
}

/// Returns the number in `token` if it is a valid board size.
pub const fn parse_size(token: &str) -> Option<u8> {
    match u8::from_str_radix(token, 10) {
        Ok(size) if Rotation::allows_size(size as u64) => Some(size),
        _ => None,
    }
}

/// Parses `source` as a direction and an integer of any length.
pub const fn parse_command(source: &str) -> Option<Spanned<Command>> {
    let (letter, sign, digits) = match source.as_bytes() {
        // `stringify!` puts a space after a sign that another macro has forwarded.
        [letter, b'-', digits @ ..] => (*letter, -1, digits.trim_ascii_start()),
        [letter, b'+', digits @ ..] | [letter, digits @ ..] => (*letter, 1, digits),
        [] => return None,
    };
    let mut rest = digits;
    while let [b'0'..=b'9', tail @ ..] = rest {
        rest = tail;
    }
    match (Direction::from_letter(letter), digits, rest) {
        (Some(direction), [_, ..], []) => {
            Some(Span::new(0, 0).with_value(Command::from_digits(direction, sign, digits)))
        }
        _ => None,
    }
}

/// Returns the turn of the command that [`parse_command`] finds in `source`.
pub const fn parse_turn(source: &str) -> Option<Spanned<Turn>> {
    match parse_command(source) {
        Some(command) => Some(command.span.with_value(command.value.turn())),
        None => None,
    }
}

pub const fn build_rotation(
    size: u8,
    turns: &'static [Spanned<Turn>],
    commands: &'static [Spanned<Command>],
) -> Rotation {
    let size = Span::new(0, 0).with_value(size);
    Rotation { size, commands: Cow::Borrowed(commands), turns: Cow::Borrowed(turns) }
}
