//! The public entry points of the writer.

use std::fmt;

use super::element::{Element, TextEncoding};
use super::layout::{Layout, Style};
use super::strip::{Annotation, AnnotationSet, StripCounts, Stripper};
use crate::chess::{Move, Position};
use crate::language::Language;
use crate::options::{Detail, Notation};
use crate::pgn::game::Game;
use crate::pgn::game::comment_commands::strip_delimiters;
use crate::text::LineEnding;

/// Settings for writing PGN. With the defaults, it writes what `Display` does.
///
/// ```
/// use stamma::pgn::{Annotation, Formatter, Game, Style};
///
/// let game: Game = "1. e4! {Best. [%clk 0:02:59]} e5 (1... c5 2. Nf3) *".parse()?;
/// let formatter = Formatter::new().style(Style::Tree).strip(Annotation::Clock);
/// let mut output = Vec::new();
/// assert_eq!(formatter.append_game(&game, &mut output).clocks, 1);
/// assert!(output.ends_with(b"1. e4! {Best.}\n1... e5\n  ( 1... c5\n    2. Nf3\n  )\n*\n\n"));
/// # Ok::<(), stamma::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[must_use]
pub struct Formatter {
    style: Style,
    notation: Notation,
    language: Language,
    line_ending: LineEnding,
    stripped_kinds: AnnotationSet,
}

impl Formatter {
    /// Creates a formatter for export format with LF line endings, which removes nothing.
    pub const fn new() -> Self {
        Self {
            style: Style::Export,
            notation: Notation::San,
            language: Language::English,
            line_ending: LineEnding::Lf,
            stripped_kinds: AnnotationSet::EMPTY,
        }
    }

    /// Sets the layout of move text.
    pub const fn style(self, style: Style) -> Self {
        Self { style, ..self }
    }

    /// Sets the notation of moves. Moves that a comment mentions stay as they are.
    ///
    /// ```
    /// use stamma::pgn::{Formatter, Game};
    /// use stamma::{Language, Notation};
    ///
    /// let (game, mut output): (Game, _) = ("1. Nf3 d5 *".parse()?, Vec::new());
    /// let formatter = Formatter::new().notation(Notation::Long).language(Language::German);
    /// formatter.append_game(&game, &mut output);
    /// assert!(output.ends_with(b"1. Sg1-f3 d7-d5 *\n\n"));
    /// # Ok::<(), stamma::Error>(())
    /// ```
    pub const fn notation(self, notation: Notation) -> Self {
        Self { notation, ..self }
    }

    /// Sets the language of the piece letters of SAN and long algebraic notation.
    pub const fn language(self, language: Language) -> Self {
        Self { language, ..self }
    }

    /// Returns the notation and the language, unless they are English SAN.
    fn translation(&self) -> Option<(Notation, Language)> {
        Some((self.notation, self.language))
            .filter(|&pair| pair != (Notation::San, Language::English))
    }

    /// Sets the line ending, which also replaces those within comments.
    pub const fn line_ending(self, line_ending: LineEnding) -> Self {
        Self { line_ending, ..self }
    }

    /// Removes the annotations of `kind`, in addition to the kinds of earlier calls.
    pub const fn strip(self, kind: Annotation) -> Self {
        Self { stripped_kinds: self.stripped_kinds.with(kind), ..self }
    }

    /// Appends `game` and a blank line to `output`, and returns the counts of what was removed.
    /// Tags and comments keep their encoding, unless the notation or the language is set: its
    /// symbols are in UTF-8, and so the whole game is.
    ///
    /// A game that has errors or is of a [`Variant`](crate::pgn::Variant) is appended as it was
    /// written, so that nothing is lost.
    pub fn append_game(&self, game: &Game, output: &mut Vec<u8>) -> StripCounts {
        let game = game.ensure_detail(Detail::Full);
        let encoding = self.translation().map_or(TextEncoding::Source, |_| game.utf8_encoding());
        self.append_in_encoding(game, encoding, output)
    }

    /// Returns whether `reparsed` has the start, tags, moves, annotations, result and outside text
    /// that this formatter writes for `original`. Call it on what was written and parsed again,
    /// before replacing the only copy of a game.
    ///
    /// ```
    /// use stamma::pgn::{Annotation, Formatter, Game};
    ///
    /// let (original, reparsed): (Game, Game) = ("1. e2e4 {Best.}".parse()?, "1. e4 *".parse()?);
    /// assert!(!Formatter::new().is_round_trip(&original, &reparsed));
    /// assert!(Formatter::new().strip(Annotation::Comment).is_round_trip(&original, &reparsed));
    /// # Ok::<(), stamma::Error>(())
    /// ```
    pub fn is_round_trip(&self, original: &Game, reparsed: &Game) -> bool {
        let [original, reparsed] =
            [original, reparsed].map(|game| game.ensure_detail(Detail::Full));
        if !original.has_complete_tree || !reparsed.has_complete_tree {
            return original.source() == reparsed.source();
        }
        let start = |game: &Game| game.start.map(|start| (start, start.is_chess960()));
        start(original) == start(reparsed)
            && collect_content(original, self.stripped_kinds)
                == collect_content(reparsed, AnnotationSet::EMPTY)
    }

    fn append_in_encoding(
        &self,
        game: &Game,
        encoding: TextEncoding,
        output: &mut Vec<u8>,
    ) -> StripCounts {
        let start = game.start.unwrap_or_default();
        if !game.has_complete_tree {
            output.extend_from_slice(&game.source);
            output.extend_from_slice(&self.line_ending.as_bytes().repeat(2));
            StripCounts::default()
        } else if *self == Self::new() {
            // Fast path: without the stripper's dynamic calls, the two loops compile into one.
            let mut layout = Layout::new(self.style, start, output);
            game.visit_elements(
                encoding,
                #[inline(always)]
                |element| layout.push(element),
            );
            StripCounts::default()
        } else {
            self.append_elements(start, output, |visitor| game.visit_elements(encoding, visitor))
        }
    }

    /// Appends the elements that `visit_elements` passes to its argument.
    pub(in crate::pgn) fn append_elements(
        &self,
        start: Position,
        output: &mut Vec<u8>,
        visit_elements: impl FnOnce(&mut dyn FnMut(Element<'_>)),
    ) -> StripCounts {
        let game_offset = output.len();
        let mut layout = Layout::new(self.style, start, output);
        layout.translation = self.translation();
        let mut write = |element: Element<'_>| layout.push(element);
        let mut stripper = Stripper::new(self.stripped_kinds, &mut write);
        visit_elements(&mut |element| stripper.push(element));
        let counts = stripper.counts;
        if self.line_ending != LineEnding::Lf {
            self.line_ending.convert_text(output, game_offset);
        }
        counts
    }
}

/// An [`Element`] without the details that writing may change.
#[derive(PartialEq)]
enum Content {
    Text(Vec<u8>),
    Tags(Vec<u8>),
    Move(Move),
    Glyph(u8),
    Comment(Vec<u8>),
    VariationStart,
    VariationEnd,
    Result(&'static str),
}

fn collect_content(game: &Game, stripped_kinds: AnnotationSet) -> Vec<Content> {
    let normalize = |text: &[u8]| {
        let mut text = text.trim_ascii().to_vec();
        LineEnding::Lf.convert_text(&mut text, 0);
        text
    };
    let mut content = Vec::new();
    let mut collect = |element: Element<'_>| {
        content.push(match element {
            Element::Text(text) => Content::Text(normalize(text)),
            Element::Tags(tags) => {
                let mut text = Vec::new();
                tags.iter().for_each(|tag| tag.append_to(&mut text));
                Content::Tags(text)
            }
            Element::Move(mv) => Content::Move(mv),
            Element::Glyph(glyph) => Content::Glyph(glyph),
            Element::Comment(token) => Content::Comment(normalize(strip_delimiters(token))),
            Element::VariationStart => Content::VariationStart,
            Element::VariationEnd => Content::VariationEnd,
            Element::Result(result) => Content::Result(result),
        })
    };
    let mut stripper = Stripper::new(stripped_kinds, &mut collect);
    let visitor: &mut dyn FnMut(Element<'_>) = &mut |element| stripper.push(element);
    game.visit_elements(TextEncoding::Source, visitor);
    content
}

impl Game {
    /// Appends the game in export format, and a blank line. Tags and comments keep their bytes.
    /// [`Formatter`] has other styles.
    ///
    /// A game that has errors or is of a [`Variant`](crate::pgn::Variant) is appended as it was
    /// written, so that nothing is lost.
    pub fn append_to(&self, output: &mut Vec<u8>) {
        Formatter::new().append_game(self, output);
    }
}

impl fmt::Display for Game {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let game = self.ensure_detail(Detail::Full);
        if !game.has_complete_tree {
            return write!(f, "{}\n\n", self.decode(&self.source));
        }
        let mut text = Vec::with_capacity(self.source.len());
        Formatter::new().append_in_encoding(game, game.utf8_encoding(), &mut text);
        f.write_str(str::from_utf8(&text).map_err(|_| fmt::Error)?)
    }
}
