//! Merging many games into one for each start position.

use std::collections::{BTreeSet, HashMap};

use super::arena::{GameTree, PrefaceItem, ROOT};
use super::error::BuildError;
use super::merge::RepeatedMoves;
use super::node::NodeAnnotation;
use crate::chess::{Move, Outcome};
use crate::pgn::game::Game;
use crate::pgn::is_unknown_value;
use crate::pgn::position_key::PositionKey;
use crate::pgn::tags::StandardTag;
use crate::text::LineEnding;

/// Merges games into one [`GameTree`] for each start position, with all their lines, comments and
/// glyphs. Merging the result again changes nothing.
///
/// The first game with a start position gives the main line, the tags and the result. A later game
/// adds its other tags if it contradicts none of those. Text outside a game becomes a comment
/// before the first move.
///
/// ```
/// use stamma::pgn::Merger;
///
/// let mut merger = Merger::default();
/// for text in [r#"[Round "1"] 1. e4 e6 2. d4 *"#, r#"[Round "2"] 1. d4 e6 2. e4 *"#] {
///     merger.add(&text.parse()?)?;
/// }
/// let merged = merger.finish()?;
/// assert!(merged.trees[0].to_string().contains("2. e4 {Transposes to 1. e4 e6 2. d4})"));
/// assert!(merged.dropped_tags.contains("Round"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Default)]
pub struct Merger {
    /// Each tree, with the index of the node at which the main line of its first game ends.
    trees: Vec<(GameTree, usize)>,
    /// The index in `trees` for each start position, and whether it is Chess960.
    tree_indices: HashMap<(PositionKey, bool), usize>,
    dropped_tags: BTreeSet<String>,
}

/// The result of a [`Merger`].
#[derive(Debug)]
#[non_exhaustive]
pub struct Merged {
    /// One tree for each start position, in the order of the input.
    pub trees: Vec<GameTree>,
    /// The names of the tags of which a value is not in the tree of its game.
    pub dropped_tags: BTreeSet<String>,
}

impl Merger {
    /// Adds `game`, in a time that does not depend on the games before it.
    ///
    /// # Errors
    /// `game` does not convert to a [`GameTree`], or a [limit](GameTree#limits) would be exceeded.
    /// The merger is then unchanged.
    pub fn add(&mut self, game: &Game) -> Result<(), BuildError> {
        let mut source = GameTree::try_from(game)?;
        source.move_outside_text_to_root();
        let start = source.nodes[ROOT].position;
        let key = (PositionKey(start), start.is_chess960());
        if let Some(&index) = self.tree_indices.get(&key) {
            let tree = &mut self.trees[index].0;
            if tree.find_first_move().is_some_and(|mv| Some(mv) != source.find_first_move()) {
                source.move_root_comments_to_first_move();
            }
            tree.merge_lines(&source, RepeatedMoves::Unify)?;
            merge_tags(tree, &source, &mut self.dropped_tags);
            return Ok(());
        }
        let mut tree = GameTree::without_tags(start);
        (tree.outcome, tree.is_double_forfeit) = (source.outcome, source.is_double_forfeit);
        tree.tags = std::mem::take(&mut source.tags);
        tree.length += tree.tags.iter().map(|tag| tag.length()).sum::<usize>();
        tree.merge_lines(&source, RepeatedMoves::Unify)?;
        let end = tree.main_line().take(game.moves().len()).last().map_or(ROOT, |node| node.index);
        self.tree_indices.insert(key, self.trees.len());
        self.trees.push((tree, end));
        Ok(())
    }

    /// Marks each transposition with a comment, and returns the trees. A main line that continues
    /// past the end of its first game loses that game's result and `PlyCount`.
    ///
    /// # Errors
    /// The comments would make a game too long.
    pub fn finish(self) -> Result<Merged, BuildError> {
        let Self { trees, mut dropped_tags, .. } = self;
        let finish_tree = |(mut tree, end): (GameTree, usize)| {
            if !tree.nodes[end].children.is_empty() {
                if has_result(&tree) {
                    tree.set_outcome(Outcome::Unknown);
                    dropped_tags.insert("Result".into());
                }
                dropped_tags.extend(tree.remove_tag("PlyCount")?.map(|_| "PlyCount".into()));
            }
            tree.mark_transpositions().map(|()| tree)
        };
        let trees = trees.into_iter().map(finish_tree).collect::<Result<_, _>>()?;
        Ok(Merged { trees, dropped_tags })
    }
}

/// The tags that describe the main line of their game, and so not that of another.
const LINE_TAGS: [&str; 6] =
    ["PlyCount", "ECO", "Opening", "Variation", "SubVariation", "Termination"];

fn has_result(tree: &GameTree) -> bool {
    tree.outcome != Outcome::Unknown || tree.is_double_forfeit
}

/// Adds the tags of `source` to `tree`, or their names to `dropped_tags`. Nothing is added from a
/// `source` that contradicts `tree`, which would give one player the rating of another.
fn merge_tags(tree: &mut GameTree, source: &GameTree, dropped_tags: &mut BTreeSet<String>) {
    let mut has_conflict = has_result(source)
        && (source.outcome, source.is_double_forfeit) != (tree.outcome, tree.is_double_forfeit);
    if has_conflict {
        dropped_tags.insert("Result".into());
    }
    if source.nodes[ROOT].position != tree.nodes[ROOT].position {
        dropped_tags.insert("FEN".into());
    }
    let mut new_tags = Vec::new();
    for (name, value) in source.tags().filter(|(_, value)| !is_unknown_value(value)) {
        match (StandardTag::from_name(name.as_bytes()), tree.tag(name)) {
            (Some(StandardTag::Fen | StandardTag::SetUp), _) => {}
            (Some(StandardTag::Result), _) if value == tree.outcome.as_str() => {}
            (_, Some(kept)) if kept == value => {}
            (Some(StandardTag::Result), _) => _ = dropped_tags.insert("Result".into()),
            (_, kept) => {
                has_conflict |= kept.is_some_and(|kept| !is_unknown_value(kept));
                new_tags.push((name, value));
            }
        }
    }
    for (name, value) in new_tags {
        // `source` may repeat a tag.
        let is_kept = !has_conflict
            && !LINE_TAGS.iter().any(|tag| name.eq_ignore_ascii_case(tag))
            && source.tag(name) == Some(value)
            && tree.set_tag(name, value).is_ok();
        if !is_kept && !dropped_tags.contains(name) {
            dropped_tags.insert(name.into());
        }
    }
}

impl GameTree {
    fn find_first_move(&self) -> Option<Move> {
        self.nodes[*self.nodes[ROOT].children.first()?].played()
    }

    /// Makes the introduction of the game that of its first move, which is to start a variation.
    fn move_root_comments_to_first_move(&mut self) {
        if let Some(&child) = self.nodes[ROOT].children.first() {
            let is_comment = |item: &mut _| matches!(item, NodeAnnotation::Comment(_));
            let comments = Vec::from_iter(self.nodes[ROOT].annotations.extract_if(.., is_comment));
            self.nodes[child].starting_annotations.splice(..0, comments);
        }
    }

    /// Turns the text before the tags and after the result into comments of the root.
    fn move_outside_text_to_root(&mut self) {
        let convert_item = |item| match item {
            PrefaceItem::Text(text) => {
                NodeAnnotation::from_comment_text(String::from_utf8_lossy(&text).trim_ascii())
            }
            PrefaceItem::Comment(token) => {
                let token = LineEnding::normalize_text(String::from_utf8_lossy(&token));
                vec![NodeAnnotation::Comment(token.into())]
            }
        };
        let annotations = &mut self.nodes[ROOT].annotations;
        annotations.splice(..0, self.preface.drain(..).flat_map(convert_item));
        let trailing_item = self.trailing_text.take().map(PrefaceItem::Text);
        annotations.extend(trailing_item.into_iter().flat_map(convert_item));
    }
}
