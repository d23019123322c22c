//! The functions that macro expansions call. Nothing here is part of the public API.
//!
//! A literal is parsed at compile time and encoded as integers, which a `const fn` moves into
//! place. The decoders avoid function calls, which dominate the cost of constant evaluation.

// A `no_std` crate cannot name `::std`.
pub use std::borrow::Cow;

use crate::chess::{Bitboard, Board, Color, File, Line, Move, Position, Square};
use crate::robot::{Script, Step};
use crate::rotation::{Command, Direction, Rotation, Turn};
use crate::san::San;
use crate::test_position::TestPosition;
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

/// Defines the conversions of a type that wraps one `u32`.
macro_rules! define_u32_conversions {
    ($name:ident, $encode:ident, $decode_array:ident) => {
        pub fn $encode(value: &$name) -> u32 {
            value.0
        }

        pub const fn $decode_array<const N: usize>(words: [u32; N]) -> [$name; N] {
            let (mut values, mut index) = ([$name(0); N], 0);
            while index < N {
                values[index].0 = words[index];
                index += 1;
            }
            values
        }
    };
}

define_u32_conversions!(San, encode_san, decode_sans);
define_u32_conversions!(Move, encode_move, decode_moves);

/// Returns an empty slice that, unlike `&[]`, points into no allocation. Constant evaluation keeps
/// the pointers of an array in a sorted list, so overwriting each of them would be quadratic.
const fn dangling_slice<T>() -> &'static [T] {
    const { &Vec::new() }.as_slice()
}

/// Decodes lines from their concatenated `moves`. Each entry has the start (or `None` for the
/// standard one), the number of moves and the end.
pub const fn decode_lines<const N: usize>(
    mut moves: &'static [Move],
    entries: [(Option<RawPosition<'_>>, usize, RawPosition<'_>); N],
) -> [Line; N] {
    let mut lines =
        [Line { start: Position::START, moves: dangling_slice(), end: Position::START }; N];
    let mut index = 0;
    while index < N {
        let ((start, move_count, end), line) = (entries[index], &mut lines[index]);
        if let Some(start) = start {
            line.start = decode_position(start);
        }
        line.end = decode_position(end);
        (line.moves, moves) = moves.split_at(move_count);
        index += 1;
    }
    lines
}

/// The position, `id`, comment, numbers of best and avoid moves, and perft counts of a record.
type RawTestPosition<'a> =
    (RawPosition<'a>, Option<&'static str>, Option<&'static str>, [usize; 2], &'static [(u8, u64)]);

/// Decodes EPD records from their concatenated best and avoid `moves`.
pub const fn decode_test_positions<const N: usize>(
    mut moves: &'static [Move],
    entries: [RawTestPosition<'_>; N],
) -> [TestPosition; N] {
    let placeholder = TestPosition {
        position: Position::START,
        id: None,
        comment: None,
        best_moves: dangling_slice(),
        avoid_moves: dangling_slice(),
        perft_counts: dangling_slice(),
    };
    let (mut records, mut index) = ([placeholder; N], 0);
    while index < N {
        let (position, id, comment, [best_count, avoid_count], perft_counts) = entries[index];
        let (best_moves, avoid_moves);
        (best_moves, moves) = moves.split_at(best_count);
        (avoid_moves, moves) = moves.split_at(avoid_count);
        let position = decode_position(position);
        records[index] =
            TestPosition { position, id, comment, best_moves, avoid_moves, perft_counts };
        index += 1;
    }
    records
}

/// Returns the drawing of both boards if they differ.
pub fn format_difference(
    left: &(impl AsRef<Board> + ?Sized),
    right: &(impl AsRef<Board> + ?Sized),
) -> Option<String> {
    let (left, right) = (left.as_ref(), right.as_ref());
    (left != right).then(|| crate::draw::difference(left, right))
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
