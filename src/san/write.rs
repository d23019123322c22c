//! Writing moves as SAN.

use std::fmt;
use std::hint::{cold_path, select_unpredictable};

use super::ast::{Check, San};
use crate::chess::{Bitboard, Color, Line, Move, Movement, Position, Role, Square};
use crate::language::Language;

impl San {
    /// Appends the standard SAN to `output`. This is `Display`, without the cost of a formatter.
    #[inline(always)]
    pub fn append_to(self, output: &mut Vec<u8>) {
        let (bytes, length) = self.to_ascii_bytes();
        output.extend_from_slice(&bytes);
        output.truncate(output.len() - bytes.len() + length);
    }

    /// Returns the standard SAN in a padded array, and its length. The text is built in a register
    /// from its end, without a branch on the parts that often vary.
    // A call would return the array through memory, which stalls the load that follows.
    #[inline(always)]
    pub(crate) fn to_ascii_bytes(self) -> ([u8; 16], usize) {
        let check_mark = if self.check() == Some(Check::Mate) { b'#' } else { b'+' };
        // Bytes past `length` are padding, so the mark is stored even if there is none.
        let (mut text, mut length) = (u64::from(check_mark), usize::from(self.check().is_some()));
        let mut prepend = |byte: u8, is_present: bool| {
            text = select_unpredictable(is_present, text << 8 | u64::from(byte), text);
            length += usize::from(is_present);
        };
        let Some(to) = self.to() else {
            let token = self.castling_side().map_or("--", |side| ["O-O", "O-O-O"][side as usize]);
            token.bytes().rev().for_each(|byte| prepend(byte, true));
            return (u128::from(text).to_le_bytes(), length);
        };
        if let Some(role) = self.promotion() {
            cold_path();
            prepend(role.letter() as u8, true);
            prepend(b'=', true);
        }
        let [file_label, rank_label] = to.label();
        prepend(rank_label, true);
        prepend(file_label, true);
        prepend(b'x', self.is_capture());
        if let Some(rank) = self.from_rank() {
            cold_path();
            prepend(rank.label() as u8, true);
        }
        let (file, role) = (self.from_file(), self.role_unchecked());
        prepend(file.map_or(0, |file| file.label() as u8), file.is_some());
        // The piece letter can be a ninth byte.
        let (text, has_letter) = (u128::from(text), role != Role::Pawn);
        let text = select_unpredictable(has_letter, text << 8 | role.letter() as u128, text);
        (text.to_le_bytes(), length + usize::from(has_letter))
    }

    /// Returns the standard SAN with the piece letters of `language`.
    pub(crate) fn to_localized_string(self, language: Language) -> String {
        let (bytes, length) = self.to_ascii_bytes();
        let mut localized = String::new();
        for &byte in &bytes[..length] {
            match Language::English.match_role(&[byte]).filter(|_| byte.is_ascii_uppercase()) {
                Some((role, _)) => localized.push_str(language.symbol(role)),
                None => localized.push(byte.into()),
            }
        }
        localized
    }
}

impl fmt::Display for San {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (bytes, length) = self.to_ascii_bytes();
        f.pad(str::from_utf8(&bytes[..length]).map_err(|_| fmt::Error)?)
    }
}

impl fmt::Debug for San {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "San({self})")
    }
}

impl Position {
    /// Returns the standard SAN of `mv`, or `None` if it is not legal in this position.
    ///
    /// ```
    /// let position: stamma::Position = "4k3/8/8/8/8/8/4K3/R6R w".parse()?;
    /// assert_eq!(position.san(position.parse_move("a1d1")?).unwrap().to_string(), "Rad1");
    /// # Ok::<(), stamma::Error>(())
    /// ```
    #[inline]
    pub fn san(&self, mv: Move) -> Option<San> {
        self.is_legal(mv).then(|| match self.may_give_check(mv) {
            true => { *self }.make_move_returning_san(mv),
            false => self.unmarked_san(mv),
        })
    }

    /// Plays `mv`, which must be legal, and returns its SAN.
    #[inline]
    pub(crate) fn make_move_returning_san(&mut self, mv: Move) -> San {
        let san = self.unmarked_san(mv);
        self.make_move(mv);
        san.with_check(self.check_mark())
    }

    #[inline]
    pub(crate) fn check_mark(&self) -> Option<Check> {
        self.is_check().then(|| if self.has_legal_move() { Check::Check } else { Check::Mate })
    }

    /// Returns the SAN of `mv`, which must be legal, without `+` or `#`.
    #[inline]
    pub(crate) fn unmarked_san(&self, mv: Move) -> San {
        if let Some(side) = mv.castling_side() {
            return San::castling(side);
        } else if mv.is_null() {
            return San::NULL;
        }
        let (role, from, to) = (mv.role(), mv.from(), mv.target());
        let san = San::new(role, to, mv.is_capture()).with_promotion(mv.promotion());
        let (movement, others) = (
            Movement::new(role, false),
            (!Bitboard::from_square(from)).mask_if(role != Role::Pawn),
        );
        if self.candidates(movement, others, to).is_empty() {
            return san.with_origin(
                ((role == Role::Pawn) & mv.is_capture()).then_some(from.file()),
                None,
            );
        }
        self.disambiguate_san(san, from)
    }

    /// Adds to the `san` of a piece as much of `from` as distinguishes it from other legal moves.
    #[inline(never)]
    fn disambiguate_san(&self, san: San, from: Square) -> San {
        let (movement, others) =
            (Movement::new(san.role_unchecked(), false), !Bitboard::from_square(from));
        let ambiguous_origins: Bitboard =
            self.moves_to(movement, others, san.target()).map(Move::from).collect();
        let needs_rank = ambiguous_origins.intersects(Bitboard::file(from.file()));
        let needs_file = if needs_rank {
            ambiguous_origins.intersects(Bitboard::rank(from.rank()))
        } else {
            !ambiguous_origins.is_empty()
        };
        san.with_origin(needs_file.then_some(from.file()), needs_rank.then_some(from.rank()))
    }

    /// Returns the number of the next move: `4.` for White and `4...` for Black.
    pub(crate) fn move_label(&self) -> String {
        format!("{}{}", self.move_number, [".", "..."][self.turn as usize])
    }
}

impl fmt::Debug for Line {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { start, moves, end } = self;
        f.debug_struct("Line")
            .field("start", start)
            .field("moves", moves)
            .field("end", end)
            .finish()
    }
}

impl fmt::Display for Line {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (mut position, mut tokens) = (self.start, Vec::new());
        for &mv in self.moves {
            if tokens.is_empty() || position.turn == Color::White {
                tokens.push(position.move_label());
            }
            tokens.push(position.make_move_returning_san(mv).to_string());
        }
        f.pad(&tokens.join(" "))
    }
}
