//! Formatting of boards and positions as FEN.

use std::fmt;

use crate::chess::{Bitboard, Board, CastlingSide, Color, Position, Square};
use crate::text::{append_number, lookup_digits};

/// The conversion of the eight letters of a rank to FEN, for one pattern of occupied squares.
///
/// Each letter moves down by the number of bytes saved before it. That distance is under eight,
/// so three masked shifts, by one, two and four bytes, move every letter at once.
#[derive(Clone, Copy)]
struct RankEncoding {
    shift_masks: [u64; 3],
    digits: u64,
    length: u8,
}

static RANK_ENCODINGS: [RankEncoding; 256] = {
    let mut table = [RankEncoding { shift_masks: [0; 3], digits: 0, length: 0 }; 256];
    let mut occupied = 0;
    while occupied < 256 {
        table[occupied] = RankEncoding::new(occupied as u8);
        occupied += 1;
    }
    table
};

impl RankEncoding {
    const fn new(occupied: u8) -> Self {
        let (mut shift_masks, mut digits, mut length, mut file) = ([0; 3], 0, 0, 0);
        while file < 8 {
            let empty_count = (occupied as u32 >> file | 1 << (8 - file)).trailing_zeros();
            let (distance, mut stage) = (file - length, 0);
            while empty_count == 0 && stage < 3 {
                let index = file - distance % (1 << stage);
                shift_masks[stage] |= (distance as u64 >> stage & 1) * (0xff << (8 * index));
                stage += 1;
            }
            digits |= if empty_count == 0 {
                0
            } else {
                (b'0' as u64 + empty_count as u64) << (8 * length)
            };
            (file, length) = (file + if empty_count == 0 { 1 } else { empty_count }, length + 1);
        }
        Self { shift_masks, digits, length: length as u8 }
    }

    #[inline(always)]
    fn apply(&self, mut letters: u64) -> u64 {
        for (stage, shift_masks) in self.shift_masks.into_iter().enumerate() {
            let moving = letters & shift_masks;
            letters = letters ^ moving | moving >> (8 << stage);
        }
        letters | self.digits
    }
}

/// A scratch area at the end of the output. `write_bytes` copies all `N` bytes and advances by
/// `length`, which avoids a variable-length copy.
struct FenBuffer<'a> {
    bytes: &'a mut [u8; FenBuffer::SIZE],
    length: usize,
}

impl FenBuffer<'_> {
    /// The size suffices for the longest FEN with small clocks, 89 bytes, and one word past it.
    const SIZE: usize = 104;

    #[inline(always)]
    fn append(out: &mut Vec<u8>, write: impl FnOnce(&mut FenBuffer<'_>)) {
        let start = out.len();
        out.extend_from_slice(&[0; Self::SIZE]);
        let Some(bytes) = out.last_chunk_mut() else { return };
        let mut buffer = FenBuffer { bytes, length: 0 };
        write(&mut buffer);
        let end = start + buffer.length;
        out.truncate(end);
    }

    #[inline(always)]
    fn write_bytes<const N: usize>(&mut self, bytes: [u8; N], length: usize) {
        self.bytes[self.length..][..N].copy_from_slice(&bytes);
        self.length += length;
    }

    #[inline(always)]
    fn write_board(&mut self, board: &Board) {
        let occupied = board.occupied().0.to_le_bytes();
        for (rank, letters) in board.mailbox.as_chunks::<8>().0.iter().enumerate().rev() {
            let encoding = &RANK_ENCODINGS[usize::from(occupied[rank])];
            self.write_bytes(
                encoding.apply(u64::from_le_bytes(*letters)).to_le_bytes(),
                usize::from(encoding.length.min(8)),
            );
            self.write_bytes(*b"/", usize::from(rank > 0));
        }
    }

    /// Writes the side to move, the castling rights and the en-passant square.
    #[inline(always)]
    fn write_state(&mut self, position: &Position, notation: CastlingNotation) {
        self.write_bytes([b' ', b"wb"[position.turn as usize], b' '], 3);
        if position.chess960 {
            position
                .chess960_letters(notation)
                .into_iter()
                .for_each(|letter| self.write_bytes([letter], 1));
        } else {
            for (letter, corner) in [(b'K', 7), (b'Q', 0), (b'k', 63), (b'q', 56)] {
                self.write_bytes([letter], (position.castling.0 >> corner & 1) as usize);
            }
        }
        self.write_bytes(*b"-", usize::from(position.castling.is_empty()));
        match position.en_passant.map(|square| square.label()) {
            Some([file, rank]) => self.write_bytes([b' ', file, rank], 3),
            None => self.write_bytes(*b" -", 2),
        }
    }
}

/// How the castling rights of a Chess960 position are written.
#[derive(Clone, Copy)]
enum CastlingNotation {
    /// As X-FEN where that parses back to the same rights, and as the rooks' files elsewhere.
    Portable,
    /// As `KQkq` for the outermost rooks.
    Xfen,
}

impl Board {
    /// Appends the FEN placement. This is `Display`, without the cost of a formatter.
    #[inline]
    pub fn append_to(&self, out: &mut Vec<u8>) {
        FenBuffer::append(out, |buffer| buffer.write_board(self));
    }
}

impl Position {
    /// Appends the FEN. This is `Display`, without the cost of a formatter.
    ///
    /// Chess960 rights are written as `KQkq` where that reads back without being told the
    /// variant, and as the rooks' files where it does not.
    #[inline]
    pub fn append_to(&self, out: &mut Vec<u8>) {
        self.append_fen(out, CastlingNotation::Portable);
    }

    /// Appends the FEN with X-FEN rights: `KQkq` for outermost rooks, in Chess960 too.
    #[inline]
    pub fn append_xfen_to(&self, out: &mut Vec<u8>) {
        self.append_fen(out, CastlingNotation::Xfen);
    }

    /// Appends the four fields that EPD starts with, as [`append_to`](Self::append_to) writes them.
    #[inline]
    pub fn append_epd_to(&self, out: &mut Vec<u8>) {
        self.append_four_fields(out, CastlingNotation::Portable);
    }

    fn append_four_fields(&self, out: &mut Vec<u8>, notation: CastlingNotation) {
        FenBuffer::append(out, |buffer| {
            buffer.write_board(&self.board);
            buffer.write_state(self, notation);
        });
    }

    fn append_fen(&self, out: &mut Vec<u8>, notation: CastlingNotation) {
        let (Some(clock), Some(number)) =
            (lookup_digits(self.halfmove_clock), lookup_digits(self.move_number))
        else {
            self.append_four_fields(out, notation);
            return [self.halfmove_clock, self.move_number].into_iter().for_each(|number| {
                out.push(b' ');
                append_number(number, out);
            });
        };
        FenBuffer::append(out, |buffer| {
            buffer.write_board(&self.board);
            buffer.write_state(self, notation);
            for (digits, length) in [clock, number] {
                buffer.write_bytes(*b" ", 1);
                buffer.write_bytes(digits, length);
            }
        });
    }

    #[inline(never)]
    fn chess960_letters(&self, notation: CastlingNotation) -> Vec<u8> {
        let rights = || {
            let pairs = Color::ALL
                .into_iter()
                .flat_map(|color| CastlingSide::ALL.map(|side| (color, side)));
            pairs.filter_map(|(color, side)| Some((color, side, self.castling_rook(color, side)?)))
        };
        let inner: Bitboard = rights()
            .filter(|&(color, side, rook)| self.board.outer_rook(color, side) != Some(rook))
            .map(|right| right.2)
            .collect();
        let use_xfen = match notation {
            CastlingNotation::Portable => {
                self.castling.is_subset(self.board.standard_castling_rooks())
                    || self.board.is_starting_array()
            }
            CastlingNotation::Xfen => true,
        };
        let letter = |(color, side, rook): (Color, CastlingSide, Square)| {
            let letter = if use_xfen && !inner.contains(rook) {
                b"kq"[side as usize]
            } else {
                rook.label()[0]
            };
            if color == Color::White { letter.to_ascii_uppercase() } else { letter }
        };
        rights().map(letter).collect()
    }
}

macro_rules! display_as_fen {
    ($($name:ident)*) => {$(
        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                let mut text = Vec::new();
                self.append_to(&mut text);
                f.pad(str::from_utf8(&text).map_err(|_| fmt::Error)?)
            }
        }

        impl fmt::Debug for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                write!(f, "{}({self})", stringify!($name))
            }
        }
    )*};
}

display_as_fen!(Board Position);

#[test]
fn rank_encoding_matches_reference() {
    for (occupied, encoding) in RANK_ENCODINGS.iter().enumerate() {
        let letters: [u8; 8] =
            std::array::from_fn(|file| b"rnbqKBNP"[file] * (occupied >> file & 1) as u8);
        let runs = letters.chunk_by(|a, b| *a == 0 && *b == 0);
        let expected: Vec<u8> =
            runs.map(|run| if run[0] == 0 { b'0' + run.len() as u8 } else { run[0] }).collect();
        assert_eq!(
            encoding.apply(u64::from_le_bytes(letters)).to_le_bytes()[..encoding.length.into()],
            expected
        );
    }
}
