//! The lines and annotations of a game, independent of their order and layout.

use std::collections::{HashMap, HashSet};

use super::fingerprint::compute_hash;
use crate::chess::Move;
use crate::pgn::game::Game;
use crate::pgn::game::comment_commands::strip_delimiters;
use crate::pgn::game::storage::Node;
use crate::pgn::write::Element;

/// Returns the number of comments, glyphs, texts outside the game and moves in variations.
pub fn count_annotations(game: &Game) -> usize {
    let node_count =
        game.nodes.iter().filter(|node| !matches!(node, Node::Open(_) | Node::Close)).count();
    node_count.saturating_sub(game.moves().len()) + usize::from(game.trailing_text.is_some())
}

/// Identifies a sequence of moves from the start. The empty sequence is 0.
type LineId = u64;

#[derive(PartialEq, Eq, Hash)]
enum Annotation {
    /// A comment or outside text, with its whitespace normalized.
    Text(Vec<u8>),
    Glyph(u8),
}

/// The lines of a game, and the annotations that follow each.
#[derive(Default)]
pub struct Content {
    lines: HashMap<(LineId, Move), LineId>,
    annotations: HashSet<(LineId, Annotation)>,
}

impl Content {
    pub fn new(game: &Game) -> Self {
        let Self { mut lines, mut annotations } = Self::default();
        let mut extend_line = |line, mv| {
            let next_id = lines.len() as LineId + 1;
            *lines.entry((line, mv)).or_insert(next_id)
        };
        annotations.extend(collect_annotations(game, &mut extend_line));
        Self { lines, annotations }
    }

    /// Returns whether every line and annotation of `game` is part of this content.
    pub fn includes_game(&self, game: &Game) -> bool {
        let mut has_all_lines = true;
        let annotations = collect_annotations(game, &mut |line, mv| {
            let extended = self.lines.get(&(line, mv));
            has_all_lines &= extended.is_some();
            extended.copied().unwrap_or_default()
        });
        has_all_lines && annotations.iter().all(|annotation| self.annotations.contains(annotation))
    }
}

/// Returns the hash of the main line of `game` after each ply, in ascending order.
pub fn compute_main_line_hashes(game: &Game) -> Vec<u64> {
    let hashes = game.moves().iter().scan(0, |line, &mv| {
        *line = hash_line(*line, mv);
        Some(*line)
    });
    sort_hashes(hashes.collect())
}

/// Returns a hash for each annotation of `game` and for each line that leaves its main line, in
/// ascending order.
pub fn compute_annotation_hashes(game: &Game) -> Vec<u64> {
    if count_annotations(game) == 0 {
        return Vec::new();
    }
    let (main_line_hashes, mut hashes) = (compute_main_line_hashes(game), Vec::new());
    let annotations = collect_annotations(game, &mut |line, mv| {
        let line = hash_line(line, mv);
        hashes.extend(main_line_hashes.binary_search(&line).is_err().then_some(line));
        line
    });
    hashes.extend(annotations.iter().map(compute_hash));
    sort_hashes(hashes)
}

fn hash_line(line: LineId, mv: Move) -> LineId {
    compute_hash((line, mv))
}

fn sort_hashes(mut hashes: Vec<u64>) -> Vec<u64> {
    hashes.sort_unstable();
    hashes.dedup();
    hashes
}

/// Returns each annotation with the line that it follows. `extend_line` is called for each move, and
/// returns the line that ends in it.
fn collect_annotations(
    game: &Game,
    extend_line: &mut dyn FnMut(LineId, Move) -> LineId,
) -> Vec<(LineId, Annotation)> {
    let normalize_text = |line, text: &[u8]| {
        let words = text.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty());
        let text = words.collect::<Vec<_>>().join(&b' ');
        (!text.is_empty()).then_some((line, Annotation::Text(text)))
    };
    let mut annotations = Vec::new();
    let (mut previous_line, mut line, mut variation_stack) = (0, 0, Vec::new());
    let visitor: &mut dyn FnMut(Element<'_>) = &mut |element| match element {
        Element::Move(mv) => (previous_line, line) = (line, extend_line(line, mv)),
        Element::Glyph(glyph) => annotations.push((line, Annotation::Glyph(glyph))),
        Element::Comment(token) => {
            annotations.extend(normalize_text(line, strip_delimiters(token)))
        }
        Element::Text(text) => annotations.extend(normalize_text(0, text)),
        Element::VariationStart => {
            variation_stack.push((previous_line, line));
            line = previous_line;
        }
        Element::VariationEnd => (previous_line, line) = variation_stack.pop().unwrap_or_default(),
        Element::Tags(_) | Element::Result(_) => {}
    };
    game.visit_elements(game.utf8_encoding(), visitor);
    annotations
}
