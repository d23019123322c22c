//! The storage of a tree, and navigation in it.

use super::error::BuildError;
use super::merge::AnnotationIndex;
use super::node::{NodeAnnotation, NodeId, TreeNode};
use crate::chess::{Move, Outcome, Position};
use crate::diagnostic::Limit;
use crate::options::Options;
use crate::san::San;

/// The index of the root node.
pub const ROOT: usize = 0;

/// An upper bound on the bytes of the tags that the writer adds, and of the result.
const HEADER_LENGTH: usize = 512;

/// An editable game: tags, and a tree of legal moves with comments and glyphs.
///
/// The root is the start position, and every other node is a move from its parent. The first child
/// continues the line, and the others are variations. The tree displays in PGN export format. No
/// operation recurses, and one that fails changes nothing.
///
/// ```
/// use stamma::pgn::{Game, GameTree};
///
/// let game: Game = "1. e4 e5 2. Nf3 *".parse()?;
/// let mut tree = GameTree::try_from(&game)?;
/// assert_eq!(tree.to_string(), game.to_string());
///
/// tree.set_tag("Round", "3")?;
/// let e4 = tree.children(tree.root()).next().unwrap();
/// let c6 = tree.add_move(e4, tree.position(e4).parse_move("c6")?)?;
/// tree.set_comment(c6, "solid")?;
/// tree.promote(c6)?;
/// assert!(tree.to_string().ends_with("1. e4 c6 {solid} (1... e5 2. Nf3) *\n\n"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Limits
/// So that the written game parses, an edit fails with [`BuildError::Limit`] if variations would
/// nest deeper than [`Options::MAX_DEPTH`], if there would be more than 989 tags besides the standard
/// ones, or if the text could exceed [`Options::MAX_LENGTH`], counting 36 bytes for each move.
///
/// # Panics
/// A method that takes a [`NodeId`] and returns no `Result` panics if the tree does not
/// [contain](Self::contains) the node. The others return [`BuildError::UnknownNode`].
#[derive(Clone, Debug)]
pub struct GameTree {
    pub(super) nodes: Vec<TreeNode>,
    /// The indices of removed nodes, for reuse.
    pub(super) free_indices: Vec<usize>,
    pub(super) tags: Vec<TreeTag>,
    pub(super) outcome: Outcome,
    pub(super) is_double_forfeit: bool,
    /// The lines before the tags.
    pub(super) preface: Vec<PrefaceItem>,
    /// The lines after the result.
    pub(super) trailing_text: Option<Vec<u8>>,
    /// An upper bound on the bytes of the game in export format.
    pub(super) length: usize,
    /// Whether `set_clock` has given seconds to any clocks in hours and minutes.
    pub(super) has_expanded_clocks: bool,
    pub(super) annotation_index: AnnotationIndex,
}

#[derive(Clone, Debug)]
pub struct TreeTag {
    pub name: String,
    pub value: String,
    /// `value` as it is written. A parsed game may leave a backslash unescaped.
    pub escaped_value: Vec<u8>,
}

impl TreeTag {
    pub fn length(&self) -> usize {
        self.name.len() + self.escaped_value.len() + "[ \"\"]\n".len()
    }
}

#[derive(Clone, Debug)]
pub enum PrefaceItem {
    Text(Vec<u8>),
    Comment(Vec<u8>),
}

impl GameTree {
    /// Creates a tree without tags. `FEN` and `Variant` tags must be added to match `start`.
    pub(super) fn without_tags(start: Position) -> Self {
        Self {
            nodes: vec![TreeNode::new(None, start, 0)],
            free_indices: Vec::new(),
            tags: Vec::new(),
            outcome: Outcome::Unknown,
            is_double_forfeit: false,
            preface: Vec::new(),
            trailing_text: None,
            length: HEADER_LENGTH,
            has_expanded_clocks: false,
            annotation_index: AnnotationIndex::default(),
        }
    }

    /// Returns the node of the start position.
    pub fn root(&self) -> NodeId {
        self.id(ROOT)
    }

    /// Returns whether `node` is in this tree.
    pub fn contains(&self, node: NodeId) -> bool {
        self.resolve_index(node).is_ok()
    }

    /// Returns the number of moves in all lines.
    pub fn move_count(&self) -> usize {
        self.nodes.len() - self.free_indices.len() - 1
    }

    /// Returns the parent of `node`, or `None` for the root.
    #[track_caller]
    pub fn parent(&self, node: NodeId) -> Option<NodeId> {
        self.node(node).edge.map(|(parent, _)| self.id(parent))
    }

    /// Returns the children of `node`: the continuation of its line, and then the variations.
    #[track_caller]
    pub fn children(
        &self,
        node: NodeId,
    ) -> impl DoubleEndedIterator<Item = NodeId> + ExactSizeIterator + use<'_> {
        self.node(node).children.iter().map(|&child| self.id(child))
    }

    /// Returns the first child of `node` whose move is `mv`.
    #[track_caller]
    pub fn find_child(&self, node: NodeId, mv: Move) -> Option<NodeId> {
        self.children(node).find(|&child| self.played(child) == Some(mv))
    }

    /// Returns the nodes of the main line, without the root.
    pub fn main_line(&self) -> impl Iterator<Item = NodeId> {
        std::iter::successors(Some(self.root()), |&node| self.children(node).next()).skip(1)
    }

    /// Returns `node` and all the nodes below it, in depth-first preorder.
    #[track_caller]
    pub fn subtree(&self, node: NodeId) -> impl Iterator<Item = NodeId> + use<'_> {
        self.subtree_indices(self.expect_index(node)).map(|index| self.id(index))
    }

    /// Returns the moves that lead from the root to `node`.
    #[track_caller]
    pub fn moves_to(&self, node: NodeId) -> Vec<Move> {
        let edges =
            std::iter::successors(self.node(node).edge, |&(index, _)| self.nodes[index].edge);
        let mut moves: Vec<Move> = edges.map(|(_, mv)| mv).collect();
        moves.reverse();
        moves
    }

    /// Returns the position after the move of `node`, or the start position for the root.
    #[track_caller]
    pub fn position(&self, node: NodeId) -> Position {
        self.node(node).position
    }

    /// Returns how many times the position of `node` occurs on the path from the root, itself
    /// included. A player may claim a draw at 3, and the game is drawn at 5.
    #[track_caller]
    pub fn repetition_count(&self, node: NodeId) -> usize {
        let last = self.node(node);
        // No position from before a capture or a pawn move can recur.
        let path = std::iter::successors(Some(last), |node| {
            let (parent, _) = node.edge.filter(|_| node.position.halfmove_clock() > 0)?;
            Some(&self.nodes[parent])
        });
        path.filter(|node| node.position.is_repetition_of(&last.position)).count()
    }

    /// Returns the move of `node`, or `None` for the root.
    #[track_caller]
    pub fn played(&self, node: NodeId) -> Option<Move> {
        self.node(node).played()
    }

    /// Returns the move of `node` in standard SAN, or `None` for the root.
    #[track_caller]
    pub fn san(&self, node: NodeId) -> Option<San> {
        self.node(node).edge.and_then(|(parent, mv)| self.nodes[parent].position.san(mv))
    }

    /// Returns the comments after the move of `node`, without their braces and surrounding
    /// whitespace. Those of the root precede the first move. [`Comment`](crate::pgn::Comment) parses
    /// the commands in one.
    #[track_caller]
    pub fn comments(&self, node: NodeId) -> impl Iterator<Item = &str> {
        self.node(node).annotations.iter().filter_map(NodeAnnotation::comment_text)
    }

    /// Returns the comments before the move of `node`, as in `({Better is} 1. d4)`. PGN has these
    /// only at the start of a variation: those of a first child parse back as its parent's comments.
    #[track_caller]
    pub fn starting_comments(&self, node: NodeId) -> impl Iterator<Item = &str> {
        self.node(node).starting_annotations.iter().filter_map(NodeAnnotation::comment_text)
    }

    /// Returns the numeric annotation glyphs of `node`: 1 for `!`, 18 for `+-`.
    #[track_caller]
    pub fn glyphs(&self, node: NodeId) -> impl Iterator<Item = u8> {
        self.node(node).annotations.iter().filter_map(NodeAnnotation::glyph)
    }

    /// Returns the identifier of the node at `index`, which must not have been removed.
    pub(super) fn id(&self, index: usize) -> NodeId {
        let serial_number = self.nodes[index].serial_number.expect("a linked node is not removed");
        NodeId { index, serial_number }
    }

    /// Returns the index of `node`.
    pub(super) fn resolve_index(&self, node: NodeId) -> Result<usize, BuildError> {
        let serial_number = self.nodes.get(node.index).and_then(|node| node.serial_number);
        let is_current = serial_number == Some(node.serial_number);
        is_current.then_some(node.index).ok_or(BuildError::UnknownNode)
    }

    #[track_caller]
    fn expect_index(&self, node: NodeId) -> usize {
        assert!(self.contains(node), "{node:?}: {}", BuildError::UnknownNode);
        node.index
    }

    #[track_caller]
    fn node(&self, node: NodeId) -> &TreeNode {
        &self.nodes[self.expect_index(node)]
    }

    pub(super) fn subtree_indices(&self, index: usize) -> impl Iterator<Item = usize> {
        let mut stack = vec![index];
        std::iter::from_fn(move || {
            let index = stack.pop()?;
            stack.extend(self.nodes[index].children.iter().rev());
            Some(index)
        })
    }

    /// Appends a child to the node at `parent`, and returns its index. `mv` must be legal.
    pub(super) fn push_child(&mut self, parent: usize, mv: Move, depth: usize) -> usize {
        let node = TreeNode::new(Some((parent, mv)), self.nodes[parent].position.after(mv), depth);
        let index = self.free_indices.pop().unwrap_or(self.nodes.len());
        match self.nodes.get_mut(index) {
            Some(removed_node) => *removed_node = node,
            None => self.nodes.push(node),
        }
        self.nodes[parent].children.push(index);
        self.length += TreeNode::MOVE_LENGTH;
        index
    }

    /// Invalidates the node at `index`, which its parent must no longer list.
    pub(super) fn free_node(&mut self, index: usize) {
        let node = &mut self.nodes[index];
        self.length -= node.length();
        node.serial_number = None;
        (node.annotations, node.starting_annotations) = Default::default();
        self.annotation_index.invalidate_node(index);
        self.free_indices.push(index);
    }

    /// Invalidates the node at `index` and those below it.
    pub(super) fn free_subtree(&mut self, index: usize) {
        for index in self.subtree_indices(index).collect::<Vec<_>>() {
            self.free_node(index);
        }
    }

    /// Returns the depth that a new last child of the node at `parent` has.
    pub(super) fn next_child_depth(&self, parent: usize) -> usize {
        self.nodes[parent].depth + usize::from(!self.nodes[parent].children.is_empty())
    }

    /// Checks an edit that adds `added_length` bytes and removes `removed_length`.
    pub(super) fn check_length(
        &self,
        added_length: usize,
        removed_length: usize,
    ) -> Result<(), Limit> {
        let is_allowed = added_length <= removed_length
            || self.length + added_length - removed_length <= Options::MAX_LENGTH;
        if is_allowed { Ok(()) } else { Err(Limit::Length(Options::MAX_LENGTH)) }
    }
}

pub fn check_depth(depth: usize) -> Result<(), Limit> {
    if depth <= Options::MAX_DEPTH { Ok(()) } else { Err(Limit::Depth(Options::MAX_DEPTH)) }
}
