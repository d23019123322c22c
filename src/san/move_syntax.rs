//! A move as the grammar returns it, before a position settles its ambiguities.

use super::ast::{Check, SAN_BITS, San};
use crate::chess::Role;

/// A [`San`], with flags for the properties of its source text that need a position to judge.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MoveSyntax(pub(super) u32);

impl MoveSyntax {
    /// The move starts with a `b` that is either the file of a pawn or a bishop.
    pub const LOWER_B: u32 = 1 << SAN_BITS;
    /// The move starts with `P`, which is either a pawn or a Dutch knight.
    pub const LETTER_P: u32 = 2 << SAN_BITS;
    /// The move names two squares and no piece, as UCI does.
    pub const COORDINATE_NOTATION: u32 = 4 << SAN_BITS;
    /// The move is marked as en passant.
    pub const EN_PASSANT: u32 = 8 << SAN_BITS;
    /// The source text may differ from the standard text of the `San`. The PGN parser sets this
    /// flag, only if advice is enabled, on each move that is not from the fast path.
    pub const UNCHECKED_SPELLING: u32 = 16 << SAN_BITS;

    /// Returns the syntax of `san`, with no flag set.
    #[inline]
    pub const fn new(san: San) -> Self {
        Self(san.0)
    }

    /// Returns the move without the flags.
    #[inline]
    pub const fn san(self) -> San {
        San(self.0 & ((1 << SAN_BITS) - 1))
    }

    /// Returns whether any flag in `flags` is set.
    #[inline]
    pub const fn has_flag(self, flags: u32) -> bool {
        self.0 & flags != 0
    }

    /// Sets `flag` if `condition` is true.
    #[inline]
    pub const fn with_flag(self, flag: u32, condition: bool) -> Self {
        Self(self.0 | (flag * condition as u32))
    }

    /// Replaces the check marker.
    #[inline]
    pub fn with_check(self, check: Option<Check>) -> Self {
        Self(San(self.0).with_check(check).0)
    }

    /// Adds the check and en-passant markers of `marker`, which stands apart from the move.
    pub fn with_marker(self, marker: Self) -> Self {
        self.with_check(marker.san().check().or(self.san().check()))
            .with_flag(Self::EN_PASSANT, marker.has_flag(Self::EN_PASSANT))
    }

    /// Replaces the promotion.
    #[inline]
    pub(super) fn with_promotion(self, role: Option<Role>) -> Self {
        Self(San(self.0).with_promotion(role).0)
    }

    /// Returns the move with a leading `b` taken as a bishop.
    pub fn as_bishop(self) -> San {
        self.san().with_role(Role::Bishop).with_origin(None, None)
    }
}
