//! The tags that have a meaning to stamma.

use super::WellKnownTag;

/// A tag that the parser interprets, or that the writer adds or corrects.
/// The first seven are the Seven Tag Roster, in order. [`WellKnownTag::ALL`] starts with these.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum StandardTag {
    Event,
    Site,
    Date,
    Round,
    White,
    Black,
    Result,
    Fen,
    SetUp,
    Variant,
    /// The value of a `Result` tag that is no result, such as `+/-`.
    OriginalResult,
}

impl StandardTag {
    pub const ALL: [(Self, &str); 11] = {
        use StandardTag::*;
        let tags =
            [Event, Site, Date, Round, White, Black, Result, Fen, SetUp, Variant, OriginalResult];
        let (mut all, mut index) = ([(Event, ""); _], 0);
        while index < all.len() {
            all[index] = (tags[index], WellKnownTag::ALL[index].name());
            index += 1;
        }
        all
    };

    /// Returns the tag that `name` names, in any letter case.
    #[inline]
    pub fn from_name(name: &[u8]) -> Option<Self> {
        // The length and the first letter leave at most one candidate.
        let initial = name.first()?.to_ascii_uppercase();
        let (tag, spelling) = Self::ALL
            .into_iter()
            .map(|(tag, spelling)| (tag, spelling.as_bytes()))
            .find(|(_, spelling)| spelling.len() == name.len() && spelling[0] == initial)?;
        spelling.eq_ignore_ascii_case(name).then_some(tag)
    }

    pub const fn name(self) -> &'static [u8] {
        Self::ALL[self as usize].1.as_bytes()
    }

    /// Returns whether the tag affects how a game is parsed.
    pub fn is_reserved(self) -> bool {
        matches!(self, Self::Result | Self::Fen | Self::SetUp | Self::Variant)
    }
}
