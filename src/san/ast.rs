//! A move as it is written.

use std::hint::select_unpredictable;

use crate::chess::{
    Bitboard, CastlingSide, Color, File, Movement, MovementTable, Rank, Role, Square,
};

/// A move in Standard Algebraic Notation. It holds what was written, which may be illegal.
///
/// It parses from any spelling that needs no board, and displays as standard SAN.
///
/// ```
/// use stamma::{File, Role, San, Square};
///
/// let san: San = "♘b×d2".parse()?;
/// assert_eq!((san.role(), san.from_file(), san.to()), (Some(Role::Knight), Some(File::B), Some(Square::D2)));
/// assert_eq!(san.to_string(), "Nbxd2");
/// # Ok::<(), stamma::Error>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct San(pub(crate) u32);

/// The check or mate marker after a move.
///
/// ```
/// assert_eq!("Qxf7#".parse::<stamma::San>()?.check(), Some(stamma::san::Check::Mate));
/// # Ok::<(), stamma::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Check {
    /// `+`
    Check,
    /// `#`
    Mate,
}

// The fields are packed so that a move fits one register. The target has the lowest bits.
// An optional field holds its value plus one.
const ROLE: u32 = 6;
const FROM_FILE: u32 = 9;
const FROM_RANK: u32 = 13;
const CAPTURE: u32 = 17;
const CHECK: u32 = 18;
const PROMOTION: u32 = 20;
const CASTLING: u32 = 23;
const NULL: u32 = 25;
pub(super) const SAN_BITS: u32 = 26;

/// The possible origin squares, indexed by the `FROM_FILE` and `FROM_RANK` fields together.
static ORIGINS: [Bitboard; 256] = {
    let mut table = [Bitboard::FULL; _];
    let mut index = 0;
    while index < table.len() {
        if let file @ 1..=8 = index % 16 {
            table[index].0 &= Bitboard::file(File::ALL[file - 1]).0;
        }
        if let rank @ 1..=8 = index / 16 {
            table[index].0 &= Bitboard::rank(Rank::ALL[rank - 1]).0;
        }
        index += 1;
    }
    table
};

/// Indexed by the `ROLE` and `FROM_FILE` fields together, and by colour.
static STANDARD_TABLES: [[&MovementTable; 2]; 128] = {
    let mut tables = [[Movement::PAWN_PUSH.table(Color::White); 2]; _];
    let mut index = 0;
    while index < tables.len() {
        let movement = infer_movement(index);
        tables[index] = [movement.table(Color::White), movement.table(Color::Black)];
        index += 1;
    }
    tables
};

/// Returns the movement for the `ROLE` and `FROM_FILE` fields, which are both 0 for a pawn push.
#[inline]
const fn infer_movement(role_and_file: usize) -> Movement {
    match role_and_file {
        0 => Movement::PAWN_PUSH,
        bits => Movement::from_bits(bits as u32),
    }
}

impl San {
    pub(crate) const NULL: Self = Self(1 << NULL);

    #[inline]
    pub(crate) const fn new(role: Role, to: Square, capture: bool) -> Self {
        Self(to.index() as u32 | (role as u32) << ROLE | (capture as u32) << CAPTURE)
    }

    pub(crate) const fn castling(side: CastlingSide) -> Self {
        Self((Role::King as u32) << ROLE | (side as u32 + 1) << CASTLING)
    }

    #[inline]
    const fn field(self, shift: u32, width: u32) -> usize {
        (self.0 >> shift & ((1 << width) - 1)) as usize
    }

    #[inline]
    fn with_field(self, shift: u32, width: u32, value: Option<u32>) -> Self {
        Self(self.0 & !(((1 << width) - 1) << shift) | value.map_or(0, |value| value + 1) << shift)
    }

    #[inline]
    pub(crate) fn with_role(self, role: Role) -> Self {
        Self(self.with_field(ROLE, 3, None).0 | (role as u32) << ROLE)
    }

    #[inline]
    pub(crate) fn with_origin(self, file: Option<File>, rank: Option<Rank>) -> Self {
        self.with_field(FROM_FILE, 4, file.map(|file| file as u32)).with_field(
            FROM_RANK,
            4,
            rank.map(|rank| rank as u32),
        )
    }

    #[inline]
    pub(crate) fn with_promotion(self, role: Option<Role>) -> Self {
        self.with_field(PROMOTION, 3, role.map(|role| role as u32))
    }

    #[inline]
    pub(super) fn with_capture(self) -> Self {
        Self(self.0 | 1 << CAPTURE)
    }

    pub(super) fn without_capture(self) -> Self {
        self.with_field(CAPTURE, 1, None)
    }

    #[inline]
    pub(crate) fn with_check(self, check: Option<Check>) -> Self {
        self.with_field(CHECK, 2, check.map(|check| check as u32))
    }

    /// Returns the role that moves: the king for castling, and `None` for the null move.
    pub const fn role(self) -> Option<Role> {
        if self.is_null() { None } else { Some(self.role_unchecked()) }
    }

    /// Returns the target square. Castling and the null move have none.
    pub const fn to(self) -> Option<Square> {
        if self.field(CASTLING, 3) == 0 { Some(self.target()) } else { None }
    }

    /// Returns the file of the origin, if it is written.
    #[inline]
    pub fn from_file(self) -> Option<File> {
        File::ALL.get(self.field(FROM_FILE, 4).wrapping_sub(1)).copied()
    }

    /// Returns the rank of the origin, if it is written.
    #[inline]
    pub fn from_rank(self) -> Option<Rank> {
        Rank::ALL.get(self.field(FROM_RANK, 4).wrapping_sub(1)).copied()
    }

    /// Returns whether the move is written as a capture.
    #[inline]
    pub const fn is_capture(self) -> bool {
        self.field(CAPTURE, 1) == 1
    }

    /// Returns the role to which the pawn promotes.
    #[inline]
    pub fn promotion(self) -> Option<Role> {
        Role::ALL.get(self.field(PROMOTION, 3).wrapping_sub(1)).copied()
    }

    /// Returns the side, if the move is castling.
    #[inline]
    pub fn castling_side(self) -> Option<CastlingSide> {
        CastlingSide::ALL.get(self.field(CASTLING, 2).wrapping_sub(1)).copied()
    }

    /// Returns whether this is the null move `--`, which only passes the turn.
    #[inline]
    pub const fn is_null(self) -> bool {
        self.field(NULL, 1) == 1
    }

    /// Returns the `+` or `#` marker.
    #[inline]
    pub fn check(self) -> Option<Check> {
        [Check::Check, Check::Mate].get(self.field(CHECK, 2).wrapping_sub(1)).copied()
    }

    /// Returns the roles that move: one, two for castling, or none for the null move.
    #[inline]
    pub fn pieces(self) -> impl Iterator<Item = Role> {
        self.role().into_iter().chain(self.castling_side().map(|_| Role::Rook))
    }

    /// Returns whether there is no check marker, and no capture marker unless `capture` is true.
    #[inline]
    pub(crate) const fn has_only_valid_capture_marker(self, capture: bool) -> bool {
        self.field(CAPTURE, 3) & !(capture as usize) == 0
    }

    /// Returns whether the move has only what standard SAN always requires of a move for which
    /// `is_capture` is known: no check marker, and no origin except the file of a capturing pawn.
    #[inline]
    pub(crate) fn is_minimal(self, is_capture: bool) -> bool {
        let may_name_file = is_capture & (self.role_unchecked() == Role::Pawn);
        let ignored = select_unpredictable(may_name_file, 0xf, 0);
        // The origin, the capture marker and the check marker are adjacent fields.
        self.field(FROM_FILE, PROMOTION - FROM_FILE) & !ignored
            == usize::from(is_capture) << (CAPTURE - FROM_FILE)
    }

    /// Returns whether this is not castling, a promotion or the null move, and has no
    /// `MoveSyntax` flag other than those in `ignored_flags`.
    #[inline]
    pub(super) const fn is_normal_move(self, ignored_flags: u32) -> bool {
        (self.0 & !ignored_flags) >> PROMOTION == 0
    }

    #[inline]
    pub(crate) const fn role_unchecked(self) -> Role {
        Role::from_bits(self.0 >> ROLE)
    }

    #[inline]
    pub(crate) const fn target(self) -> Square {
        Square::from_bits(self.0)
    }

    /// Returns the squares that match the written file and rank of the origin.
    #[inline]
    pub(crate) fn origins(self) -> Bitboard {
        ORIGINS[self.field(FROM_FILE, 8)]
    }

    /// Returns the movement under standard SAN, where a pawn move that names a file is a capture.
    #[inline]
    pub(super) fn standard_movement(self) -> Movement {
        infer_movement(self.field(ROLE, FROM_RANK - ROLE))
    }

    /// Returns the table of [`standard_pattern`](Self::standard_pattern) for `color`, with one load.
    #[inline]
    pub(super) fn standard_table(self, color: Color) -> &'static MovementTable {
        STANDARD_TABLES[self.field(ROLE, FROM_RANK - ROLE)][color as usize]
    }

    /// Returns whether the piece could make this move from some matching square of an empty board.
    pub(crate) fn has_possible_origin(self) -> bool {
        self.has_origin_for(self.movement())
    }

    #[inline]
    pub(super) fn has_origin_for(self, movement: Movement) -> bool {
        let [white, black] = Color::ALL.map(|color| movement.table(color));
        let origins = white.sources(self.target()) | black.sources(self.target());
        let excluded = Bitboard::BACK_RANKS.mask_if(white.role == Role::Pawn);
        origins.intersects(self.origins() & !excluded)
    }

    /// Returns the movement, which is a push for a pawn move such as `e2e4`.
    #[inline]
    pub(crate) fn movement(self) -> Movement {
        let keeps_file =
            self.from_rank().is_some() && self.from_file() == Some(self.target().file());
        if keeps_file && !self.is_capture() {
            Movement::new(self.role_unchecked(), true)
        } else {
            self.standard_movement()
        }
    }
}
