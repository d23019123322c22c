//! Conversion of elements to text: move numbers, SAN, separators and line breaks.

use super::element::Element;
use crate::chess::{Color, Move, Position, Undo};
use crate::language::Language;
use crate::notation::format_legal_move;
use crate::options::Notation;
use crate::pgn::game::comment_commands::strip_delimiters;
use crate::text::LineEnding;
use crate::text::{append_number, scan};

/// The longest line of export format.
const LINE_WIDTH: usize = 79;

/// The number of columns by which [`Style::Tree`] indents each level of variations.
const INDENT_WIDTH: usize = 4;

/// Deeper variations are indented no further, so that output stays proportional to input.
const MAX_INDENTED_DEPTH: usize = 32;

/// The symbols of glyphs 1 to 6.
const GLYPH_SYMBOLS: [&str; 6] = ["!", "?", "!!", "??", "!?", "?!"];

/// The layout of move text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Style {
    /// PGN export format: numeric glyphs, and lines of under 80 columns.
    #[default]
    Export,
    /// A layout for version control: one numbered move a line, with `!?` as a symbol and each
    /// variation indented. Adding a variation inserts lines and changes none.
    Tree,
}

/// Appends the text of one game's elements to a buffer, with LF line endings.
pub struct Layout<'a> {
    output: &'a mut Vec<u8>,
    style: Style,
    /// How moves are written, unless that is English SAN.
    pub translation: Option<(Notation, Language)>,
    line_width: usize,
    /// The offset in `output` of the current line.
    line_start: usize,
    /// The offset of the line's last separator, which becomes a line break if the line overflows.
    last_separator: Option<usize>,
    /// The number of spaces before the first token of a line.
    indentation: usize,
    omit_separator: bool,
    /// Whether the previous element was a move.
    follows_move: bool,
    position: Position,
    last_move: Option<Undo>,
    /// The `position` and `last_move` of each line that has an open variation.
    variation_stack: Vec<(Position, Option<Undo>)>,
}

impl<'a> Layout<'a> {
    pub fn new(style: Style, start: Position, output: &'a mut Vec<u8>) -> Self {
        Self {
            line_start: output.len(),
            output,
            style,
            translation: None,
            line_width: if style == Style::Export { LINE_WIDTH } else { usize::MAX },
            last_separator: None,
            indentation: 0,
            omit_separator: false,
            follows_move: false,
            position: start,
            last_move: None,
            variation_stack: Vec::new(),
        }
    }

    // Inlining this, `write_move` and `write_token` saves about 10% of the instructions.
    #[inline(always)]
    pub fn push(&mut self, element: Element<'_>) {
        match element {
            Element::Move(mv) => self.write_move(mv),
            Element::Glyph(glyph) => self.write_glyph(glyph),
            Element::Comment(token) => self.write_comment(token),
            Element::VariationStart => self.start_variation(),
            Element::VariationEnd => self.end_variation(),
            Element::Tags(tags) => {
                tags.iter().for_each(|tag| tag.append_to(self.output));
                self.end_line();
            }
            Element::Text(text) => {
                self.write_lines(text.trim_ascii_end());
                self.end_paragraph();
            }
            Element::Result(result) => self.write_result(result),
        }
        self.follows_move = matches!(element, Element::Move(_));
    }

    #[inline(always)]
    fn write_move(&mut self, mv: Move) {
        let is_tree = self.style == Style::Tree;
        if matches!(self.translation, Some((Notation::Words, _))) && self.follows_move && !is_tree {
            self.omit_separator = true;
            self.write_token(|output| output.push(b','));
        }
        if is_tree && !self.output.ends_with(b"(") {
            self.start_line();
        }
        let (move_number, turn) = (self.position.move_number(), self.position.turn());
        if turn == Color::White || !self.follows_move || is_tree {
            self.write_token(|output| {
                append_number(move_number, output);
                match turn {
                    Color::White => output.push(b'.'),
                    Color::Black => output.extend_from_slice(b"..."),
                }
            });
        }
        if let Some((notation, language)) = self.translation {
            return self.write_translated_move(mv, notation, language);
        }
        let san = self.position.unmarked_san(mv);
        self.last_move = Some(self.position.capture_undo_state(mv));
        self.position.make_move(mv);
        let san = san.with_check(self.position.check_mark());
        self.write_token(|output| san.append_to(output));
    }

    #[cold]
    fn write_translated_move(&mut self, mv: Move, notation: Notation, language: Language) {
        let text = format_legal_move(&self.position, mv, notation, language);
        self.last_move = Some(self.position.capture_undo_state(mv));
        self.position.make_move(mv);
        self.write_token(|output| output.extend_from_slice(text.as_bytes()));
    }

    fn write_glyph(&mut self, glyph: u8) {
        // The standard allows one symbol, directly after its move.
        if self.style == Style::Tree && self.follows_move && matches!(glyph, 1..=6) {
            self.output.extend_from_slice(GLYPH_SYMBOLS[usize::from(glyph - 1)].as_bytes());
        } else {
            self.write_token(|output| {
                output.push(b'$');
                append_number(glyph.into(), output);
            });
        }
    }

    /// A comment is never wrapped, since other programs would take the line break as part of it.
    fn write_comment(&mut self, token: &[u8]) {
        match token {
            [b'%', ..] => {
                self.start_line();
                self.output.extend_from_slice(token);
                self.end_line();
            }
            [b';', ..] => {
                self.write_token(|output| output.extend_from_slice(token));
                self.end_line();
            }
            // Fast path: a comment on one line is copied whole.
            [b'{', ..] if scan::line_length(token) == token.len() => {
                self.write_token(|output| output.extend_from_slice(token));
            }
            _ => {
                let text = strip_delimiters(token);
                let (first_line, rest) = text.split_at(scan::line_length(text));
                self.write_token(|output| {
                    output.push(b'{');
                    output.extend_from_slice(first_line);
                    output.extend(rest.is_empty().then_some(b'}'));
                });
                if !rest.is_empty() {
                    self.write_lines(rest);
                    self.output.push(b'}');
                }
            }
        }
    }

    fn start_variation(&mut self) {
        self.variation_stack.push((self.position, self.last_move));
        if let Some(undo) = self.last_move.take() {
            self.position.unmake_move(undo);
        }
        match self.style {
            Style::Export => {
                self.write_token(|output| output.push(b'('));
                self.omit_separator = true;
            }
            Style::Tree => {
                self.write_indented_bracket(b'(');
                self.indentation = self.tree_indentation();
            }
        }
    }

    fn end_variation(&mut self) {
        match self.style {
            Style::Export => {
                self.omit_separator = true;
                self.write_token(|output| output.push(b')'));
            }
            Style::Tree => self.write_indented_bracket(b')'),
        }
        (self.position, self.last_move) = self.variation_stack.pop().unwrap_or_default();
        if self.style == Style::Tree {
            self.indentation = self.tree_indentation();
            self.end_line();
        }
    }

    /// Starts a line with `bracket`, two columns to the left of the variation's moves.
    fn write_indented_bracket(&mut self, bracket: u8) {
        self.start_line();
        self.indentation = self.tree_indentation() - 2;
        self.write_token(|output| output.push(bracket));
    }

    fn tree_indentation(&self) -> usize {
        INDENT_WIDTH * self.variation_stack.len().min(MAX_INDENTED_DEPTH)
    }

    fn write_result(&mut self, result: &str) {
        if self.style == Style::Tree {
            self.start_line();
        }
        self.write_token(|output| output.extend_from_slice(result.as_bytes()));
        self.end_paragraph();
    }

    /// Calls `append` after a separator, and wraps the line if it then overflows.
    #[inline(always)]
    fn write_token(&mut self, append: impl FnOnce(&mut Vec<u8>)) {
        let omit_separator = std::mem::take(&mut self.omit_separator);
        if self.output.len() == self.line_start {
            self.write_indentation();
        } else if !omit_separator {
            self.last_separator = Some(self.output.len());
            self.output.push(b' ');
        }
        append(self.output);
        if self.output.len() - self.line_start > self.line_width
            && let Some(offset) = self.last_separator.take()
        {
            (self.output[offset], self.line_start) = (b'\n', offset + 1);
        }
    }

    #[cold]
    fn write_indentation(&mut self) {
        self.output.resize(self.line_start + self.indentation, b' ');
    }

    /// Appends `text` unchanged, except that each of its line endings becomes LF.
    fn write_lines(&mut self, text: &[u8]) {
        for (index, line) in LineEnding::split_lines(text).enumerate() {
            if index > 0 {
                self.end_line();
            }
            self.output.extend_from_slice(line);
        }
    }

    /// Ends the current line unless it is empty.
    fn start_line(&mut self) {
        if self.output.len() > self.line_start {
            self.end_line();
        }
        self.omit_separator = false;
    }

    fn end_line(&mut self) {
        self.output.push(b'\n');
        (self.line_start, self.last_separator) = (self.output.len(), None);
    }

    fn end_paragraph(&mut self) {
        self.end_line();
        self.end_line();
    }
}
