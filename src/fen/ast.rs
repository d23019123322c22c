//! The syntax trees of a diagram and of a FEN.

use std::hash::{Hash, Hasher};

use crate::chess::{Bitboard, Board, CastlingSide, Color, File, Piece, Rank, Square};
use crate::text::{Span, Spanned};

/// The eight cells of one rank. Two rows are equal if they hold the same pieces.
///
/// ```
/// let diagram = stamma::fen::parse_boards("k7/8/8/8/8/8/8/8").value[0];
/// assert_eq!(diagram.rows[0].value.cells()[0], stamma::Piece::from_letter('k'));
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct Row {
    /// The FEN letter of each piece, or 0 for an empty square.
    pub(super) letters: [u8; 8],
    /// The offset of each cell from the start of the row.
    pub(super) offsets: [u32; 8],
    /// The length of each cell in bytes.
    pub(super) lengths: [u8; 8],
}

impl Row {
    /// Returns the pieces, from the a-file to the h-file.
    pub fn cells(self) -> [Option<Piece>; 8] {
        self.letters.map(|letter| Piece::from_letter(letter.into()))
    }

    /// Reverses the cells of a row that was written from Black's side.
    pub(super) fn reverse(&mut self) {
        self.letters.reverse();
        self.offsets.reverse();
        self.lengths.reverse();
    }
}

impl Spanned<Row> {
    /// Returns the cells with their spans, from the a-file to the h-file. The empty squares of one
    /// FEN digit share its span.
    ///
    /// ```
    /// let row = stamma::fen::parse_boards("8/3k4/8/8/8/8/8/8").value[0].rows[1];
    /// let [a7, _, c7, d7, ..] = row.spanned_cells();
    /// assert_eq!((a7.span.range(), c7.span.range(), d7.span.range()), (2..3, 2..3, 3..4));
    /// ```
    pub fn spanned_cells(&self) -> [Spanned<Option<Piece>>; 8] {
        let Row { offsets, lengths, .. } = self.value;
        let cells = self.value.cells();
        std::array::from_fn(|index| {
            let start = self.span.start + offsets[index] as usize;
            Span::new(start, start + usize::from(lengths[index])).with_value(cells[index])
        })
    }
}

impl PartialEq for Row {
    fn eq(&self, other: &Self) -> bool {
        self.letters == other.letters
    }
}

impl Eq for Row {}

impl Hash for Row {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.letters.hash(state);
    }
}

/// One board as it was written: as rows, as an array or as a FEN placement.
///
/// ```
/// let diagram = stamma::fen::parse_boards("k7/8/8/8/8/8/8/8").value[0];
/// assert_eq!(diagram.rows[1].span.range(), 3..4);
/// assert_eq!(diagram.board().pieces().count(), 1);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Diagram {
    /// The rows, rank 8 first.
    pub rows: [Spanned<Row>; 8],
}

impl Diagram {
    /// A diagram of an empty board, to which a parser assigns rows.
    pub(super) const EMPTY: Self = {
        let row = Row { letters: [0; 8], offsets: [0; 8], lengths: [0; 8] };
        Self { rows: [Span::new(0, 0).with_value(row); 8] }
    };

    /// Returns the board that the diagram shows.
    pub fn board(&self) -> Board {
        let mut mailbox = [0; 64];
        for (rank, row) in mailbox.as_chunks_mut().0.iter_mut().zip(self.rows.iter().rev()) {
            *rank = row.value.letters;
        }
        Board::from_mailbox(mailbox)
    }

    /// Returns the span of the cell for `square`.
    pub(super) fn cell_span(&self, square: Square) -> Span {
        self.rows[7 - square.rank() as usize].spanned_cells()[square.file() as usize].span
    }

    /// Returns the diagram with `offset` added to its spans.
    pub(super) fn shift(self, offset: usize) -> Self {
        Self { rows: self.rows.map(|row| row.span.shift(offset).with_value(row.value)) }
    }
}

/// One cell of a row.
#[derive(Clone, Copy)]
pub(super) struct Cell {
    /// The FEN letter of a piece, or 0.
    pub letter: u8,
    /// The number of squares that the cell covers, which is 0 for decoration.
    pub width: u8,
}

impl Cell {
    pub const fn from_piece(piece: Piece) -> Self {
        Self { letter: piece.letter() as u8, width: 1 }
    }

    pub const fn empty(width: u8) -> Self {
        Self { letter: 0, width }
    }
}

/// One field of a FEN: its source text, and its value unless the text is invalid.
#[derive(Clone, Copy)]
pub(super) struct Field<'a, T> {
    pub text: &'a [u8],
    pub value: Option<T>,
}

/// A FEN as it was written. A field is present only if the fields before it are.
pub(super) struct Record<'a> {
    pub placement: Field<'a, Board>,
    pub turn: Option<Field<'a, Color>>,
    pub castling: Option<Field<'a, CastlingLetters>>,
    pub en_passant: Option<Field<'a, Option<Square>>>,
    pub halfmove_clock: Option<Field<'a, u64>>,
    pub move_number: Option<Field<'a, u64>>,
    /// The extra field of a three-check FEN.
    pub check_counters: Option<&'a [u8]>,
}

/// The values of the fields of a FEN, which need not make a legal position.
pub(super) struct Fields {
    pub board: Board,
    pub turn: Option<Color>,
    pub castling: CastlingLetters,
    pub en_passant: Option<Square>,
    pub halfmove_clock: u64,
    pub move_number: u64,
}

/// The letters of the castling field, as a set of squares.
///
/// A file letter is its square on the back rank. `K` and `Q` are the squares in front of their
/// corners, because in Chess960 they may denote another rook.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct CastlingLetters(Bitboard);

/// The bit of each castling letter, and 0 for any other byte.
static CASTLING_BITS: [u64; 256] = {
    let mut table = [0; 256];
    let mut index = 0;
    while index < 16 {
        let (color, file) = (Color::ALL[index / 8], File::ALL[index % 8]);
        let case_offset = 32 * color as usize;
        table[b'A' as usize + file as usize + case_offset] =
            Bitboard::from_square(Square::new(file, color.back_rank())).0;
        let pawn_rank = [Rank::Second, Rank::Seventh][color as usize];
        table[b"KQ"[index % 2] as usize + case_offset] =
            Bitboard::from_square(CastlingSide::ALL[index % 2].corner(pawn_rank)).0;
        index += 1;
    }
    table
};

impl CastlingLetters {
    /// Returns the set with `letter` added, or `None` if it is no castling letter or is present.
    #[inline]
    pub fn insert(self, letter: u8) -> Option<Self> {
        let bit = CASTLING_BITS[usize::from(letter)] & !self.0.0;
        (bit != 0).then_some(Self(Bitboard(self.0.0 | bit)))
    }

    /// Returns the squares that file letters name.
    #[inline]
    pub fn file_squares(self) -> Bitboard {
        self.0 & Bitboard::BACK_RANKS
    }

    /// Returns the rooks that the letters name in standard chess.
    #[inline]
    pub fn standard_rooks(self) -> Bitboard {
        Bitboard((self.0.0 | self.0.0 >> 8 | self.0.0 << 8) & Bitboard::BACK_RANKS.0)
    }

    /// Returns the letters, White's first.
    pub fn letters(self) -> impl Iterator<Item = u8> {
        let is_present = move |&letter: &u8| self.0.0 & CASTLING_BITS[usize::from(letter)] != 0;
        b"KQABCDEFGHkqabcdefgh".iter().copied().filter(is_present)
    }
}
