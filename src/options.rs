//! The settings of the parsers.

use crate::language::Language;

/// Settings for parsing games and records. The defaults suit files of any origin.
///
/// ```
/// # #[cfg(feature = "pgn")] {
/// use stamma::{Language, Options, pgn};
///
/// let options = Options::new().language(Language::German).max_length(100_000);
/// let game = pgn::Games::new(b"1. Sf3 Sf6", options).next().unwrap();
/// assert_eq!(game.moves().len(), 2);
/// # }
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub struct Options {
    pub(crate) language: Language,
    /// The languages to try beside `language`, as one bit for each.
    other_languages: u16,
    pub(crate) notation: Option<Notation>,
    pub(crate) detail: Detail,
    pub(crate) chess960: bool,
    pub(crate) variants: bool,
    pub(crate) advice: bool,
    pub(crate) max_depth: usize,
    pub(crate) max_length: usize,
}

/// A way to write a move.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Notation {
    /// Standard algebraic notation: `Nf3`.
    #[default]
    San,
    /// Long algebraic notation: `Ng1-f3`.
    Long,
    /// SAN with a symbol for each piece: `♘f3`.
    Figurine,
    /// The coordinates of the Universal Chess Interface: `g1f3`.
    Uci,
    /// The numeric notation of correspondence chess: `7163`.
    Iccf,
    /// English descriptive notation: `N-KB3`.
    Descriptive,
    /// English words, for speech and screen readers: `knight to f3`.
    Words,
}

impl Notation {
    /// Every notation.
    pub const ALL: &[Self] = &[
        Self::San,
        Self::Long,
        Self::Figurine,
        Self::Uci,
        Self::Iccf,
        Self::Descriptive,
        Self::Words,
    ];
}

/// How much of each game to check and keep. Less is faster.
///
/// It changes only [`Game::moves`](crate::pgn::Game::moves) and the diagnostics. Any other operation
/// that needs more than was kept parses the game again, which costs time and memory, except that the
/// conversion to a [`GameTree`](crate::pgn::GameTree) returns an error.
///
/// ```
/// # #[cfg(feature = "pgn")] {
/// use stamma::{Detail, Options, pgn};
///
/// let tags_only = Options::new().detail(Detail::Tags);
/// let game = pgn::Games::new(br#"[Round "3"] 1. e4 *"#, tags_only).next().unwrap();
/// assert_eq!(game.tag("Round").unwrap(), "3");
/// assert!(game.moves().is_empty());
/// assert_eq!(game.ply_count(), 1);
/// # }
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Detail {
    /// The tags and the result. The move text is skipped, and only errors that affect where a
    /// game ends are certain to be reported.
    Tags,
    /// Also the main line. Variations are not played, and no annotation is kept.
    MainLine,
    /// Also the errors in variations. Only the main line is kept.
    Checked,
    /// Also variations, comments and glyphs.
    Full,
}

impl Options {
    /// The limit on the nesting depth of variations.
    pub const MAX_DEPTH: usize = 1000;

    /// The limit on the length of one game or line, in bytes.
    pub const MAX_LENGTH: usize = 64 << 20;

    /// The options of each `parse` and `visit` function that takes none: `parse(text)` is
    /// `parse_with(text, Options::WITH_ADVICE)`. They differ from [`new`](Self::new) only in
    /// [`advice`](Self::advice), which changes no value.
    ///
    /// ```
    /// # #[cfg(feature = "pgn")] {
    /// use stamma::{Options, pgn};
    ///
    /// assert_eq!(pgn::parse("1. e2e4 *").diagnostics.len(), 1);
    /// assert_eq!(pgn::parse_with("1. e2e4 *", Options::WITH_ADVICE).diagnostics.len(), 1);
    /// assert!(pgn::parse_with("1. e2e4 *", Options::new()).diagnostics.is_empty());
    /// # }
    /// ```
    pub const WITH_ADVICE: Self = Self::new().advice(true);

    /// Returns the defaults: English piece letters, full detail, no advice and the highest limits.
    pub const fn new() -> Self {
        Self {
            language: Language::English,
            other_languages: 0,
            notation: None,
            detail: Detail::Full,
            chess960: false,
            variants: false,
            advice: false,
            max_depth: Self::MAX_DEPTH,
            max_length: Self::MAX_LENGTH,
        }
    }

    /// Selects the language of the piece letters.
    pub const fn language(self, language: Language) -> Self {
        Self { language, other_languages: 0, ..self }
    }

    /// Selects for each game the one of `languages` in which it has no error, or else the one in
    /// which most of it is legal. A game that has different moves in two of them is an error.
    ///
    /// Text other than a game is read in the first. An empty list selects English.
    ///
    /// ```
    /// # #[cfg(feature = "pgn")] {
    /// use stamma::{Language, Options, pgn};
    ///
    /// let options = Options::new().languages(&[Language::English, Language::German]);
    /// let games = pgn::parse_with("1. Nf3 * 1. Sf3 *", options).value;
    /// assert_eq!(games[0].moves(), games[1].moves());
    /// # }
    /// ```
    pub fn languages(self, languages: &[Language]) -> Self {
        let language = languages.first().copied().unwrap_or_default();
        let others = languages.iter().filter(|&&other| other != language);
        let other_languages = others.fold(0, |bits, &other| bits | 1 << other as u16);
        Self { language, other_languages, ..self }
    }

    #[cfg(feature = "pgn")]
    pub(crate) fn has_several_languages(self) -> bool {
        self.other_languages != 0
    }

    /// Returns the selected languages, starting with `language`.
    #[cfg(feature = "pgn")]
    pub(crate) fn iter_languages(self) -> impl Iterator<Item = Language> {
        let is_selected = move |&other: &Language| self.other_languages >> other as u16 & 1 == 1;
        std::iter::once(self.language).chain(Language::all().filter(is_selected))
    }

    /// Names the notation of moves, which settles a text that reads differently in another.
    ///
    /// A game in descriptive or ICCF notation, or in words, is read only if that notation is named.
    pub const fn notation(self, notation: Notation) -> Self {
        Self { notation: Some(notation), ..self }
    }

    /// Selects how much of each game is checked and kept.
    pub const fn detail(self, detail: Detail) -> Self {
        Self { detail, ..self }
    }

    /// Parses every position as Chess960, so that `KQkq` names the outermost rooks.
    pub const fn chess960(self, chess960: bool) -> Self {
        Self { chess960, ..self }
    }

    /// Selects whether a game of a known [`Variant`](crate::pgn::Variant) is accepted, with only its
    /// syntax checked. By default it is an error.
    pub const fn variants(self, variants: bool) -> Self {
        Self { variants, ..self }
    }

    /// Selects whether advice is reported, for text that is unambiguous but not standard.
    pub const fn advice(self, advice: bool) -> Self {
        Self { advice, ..self }
    }

    /// Lowers the limit on nested variations from [`MAX_DEPTH`](Self::MAX_DEPTH).
    pub fn max_depth(self, depth: usize) -> Self {
        Self { max_depth: depth.min(Self::MAX_DEPTH), ..self }
    }

    /// Lowers the limit on one game or line from [`MAX_LENGTH`](Self::MAX_LENGTH) bytes.
    pub fn max_length(self, bytes: usize) -> Self {
        Self { max_length: bytes.min(Self::MAX_LENGTH), ..self }
    }
}

impl Default for Options {
    fn default() -> Self {
        Self::new()
    }
}
