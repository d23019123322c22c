//! Evaluation of a query one move at a time, so that a replay can stop once the answer is known.

use std::collections::HashMap;

use super::ast::{Expression, Query, Test};
use super::board_test::{Requirements, Step};
use crate::chess::{Move, Position, RepetitionKey};

/// A query, with the state of its evaluation on one game.
#[derive(Clone, Debug)]
pub struct Matcher {
    root: Node,
    /// The operands of a `same_position` precede it.
    leaves: Vec<Leaf>,
    /// The indices of the leaves that a further move may change.
    active_indices: Vec<usize>,
    has_move_patterns: bool,
    has_repetition: bool,
    /// Whether a move that neither captures nor promotes can decide a test before the line ends.
    #[cfg(feature = "compression")]
    pub reads_quiet_moves: bool,
    /// Whether only one line is followed, so that what it has ruled out stays so.
    is_single_line: bool,
    pub line: LineState,
    answer: Option<bool>,
}

/// What the moves of the current line have led to. A variation starts from a copy.
#[derive(Clone, Debug, Default)]
pub struct LineState {
    pub ply_count: usize,
    /// For each `move` test, bit n is set if the last n + 1 moves match its first patterns. For each
    /// `moves` test, it is 1 while the line agrees with it.
    progress: Vec<u64>,
    occurrence_counts: HashMap<RepetitionKey, usize>,
}

/// An [`Expression`] whose tests are indices of leaves.
#[derive(Clone, Debug)]
enum Node {
    /// `or` if the value that decides it is `true`, and otherwise `and`.
    List(Vec<Node>, bool),
    Not(Box<Node>),
    Leaf(usize),
}

#[derive(Clone, Debug)]
struct Leaf {
    test: Test,
    /// The operand of `same_position`.
    operand: Option<Node>,
    requirements: Requirements,
    /// Whether the test is within a `same_position`, so that `value` is for the current position.
    is_nested: bool,
    value: Option<bool>,
    is_unreachable: bool,
    /// The number of the ply that made `value` true, from 1, or 0 for the start.
    ply_number: usize,
    /// Identifies that ply to the caller of [`Matcher::find_mark`].
    mark: Option<usize>,
}

impl Node {
    /// Evaluates in three-valued logic, where `None` is unknown.
    fn evaluate(&self, get_value: &dyn Fn(usize) -> Option<bool>) -> Option<bool> {
        match self {
            Self::List(operands, decisive) => super::evaluate::fold_operands(
                operands.iter().map(|node| node.evaluate(get_value)),
                *decisive,
            ),
            Self::Not(operand) => operand.evaluate(get_value).map(|value| !value),
            Self::Leaf(index) => get_value(*index),
        }
    }
}

impl Matcher {
    pub fn new(query: &Query, is_single_line: bool) -> Self {
        let mut leaves = Vec::new();
        let root = compile(&query.expression().value.expand_flips(false), false, &mut leaves);
        Self {
            has_move_patterns: leaves.iter().any(|leaf| matches!(leaf.test, Test::Move(..))),
            has_repetition: leaves.iter().any(|leaf| leaf.test == Test::Repetition),
            #[cfg(feature = "compression")]
            reads_quiet_moves: leaves.iter().any(|Leaf { test, is_nested, .. }| {
                let is_final = !is_nested && matches!(test, Test::Checkmate | Test::Stalemate);
                // The operands of `same_position` are leaves too.
                let is_group = matches!(test, Test::SamePosition(_));
                test.needs_board() && !(is_final || is_group || test.depends_only_on_material())
            }),
            root,
            leaves,
            active_indices: Vec::new(),
            is_single_line,
            line: LineState::default(),
            answer: None,
        }
    }

    /// Returns whether a test needs the length of the game before its first move.
    #[cfg(feature = "compression")]
    pub fn needs_ply_count(&self) -> bool {
        let is_plies = |test: &Test| matches!(test, Test::Comparison(test) if test.subject.value == super::Subject::Plies);
        self.leaves.iter().any(|leaf| is_plies(&leaf.test))
    }

    /// Returns the value of the query, once no further move can change it.
    #[inline]
    pub fn answer(&self) -> Option<bool> {
        self.answer
    }

    /// Starts a game. `evaluate` gives the value of each test that needs no board.
    pub fn begin_game(&mut self, evaluate: &dyn Fn(&Test) -> bool) {
        self.active_indices.clear();
        for (index, leaf) in self.leaves.iter_mut().enumerate() {
            leaf.value = (!leaf.test.needs_board()).then(|| evaluate(&leaf.test));
            (leaf.is_unreachable, leaf.mark) = (false, None);
            self.active_indices.extend(leaf.value.is_none().then_some(index));
        }
        self.line.ply_count = 0;
        self.line.occurrence_counts.clear();
        self.line.progress.clear();
        self.line
            .progress
            .extend(self.leaves.iter().map(|leaf| u64::from(matches!(leaf.test, Test::Moves(_)))));
        self.update_answer();
    }

    /// Matches the move patterns against `mv`. Call it before [`Self::visit_step`] for that move.
    #[inline]
    pub fn visit_move(&mut self, before: &Position, mv: Move) {
        self.line.ply_count += 1;
        if self.has_move_patterns {
            self.advance_patterns(before, mv);
        }
    }

    fn advance_patterns(&mut self, before: &Position, mv: Move) {
        for &index in &self.active_indices {
            let Test::Move(side, patterns) = &self.leaves[index].test else { continue };
            let progress = &mut self.line.progress[index];
            let mut candidates =
                *progress << 1 | u64::from(side.is_none_or(|side| side.value == before.turn()));
            *progress = 0;
            while candidates != 0 {
                let bit = candidates.trailing_zeros();
                let pattern = patterns.get(bit as usize);
                *progress |=
                    u64::from(pattern.is_some_and(|pattern| pattern.value.matches(before, mv)))
                        << bit;
                candidates &= candidates - 1;
            }
        }
    }

    /// Tests `position`, to which `mv` has led. `marks` identifies each ply of the line, or is empty.
    #[inline]
    pub fn visit_position(&mut self, position: &Position, mv: Option<Move>, marks: &[usize]) {
        let occurrence_count =
            if self.has_repetition { self.count_occurrence(position) } else { 0 };
        self.visit_step(
            &Step { board: position.board(), position: Some(position), mv, occurrence_count },
            marks,
        );
    }

    fn count_occurrence(&mut self, position: &Position) -> usize {
        let counts = &mut self.line.occurrence_counts;
        if position.halfmove_clock() == 0 {
            counts.clear();
        }
        *counts.entry(position.repetition_key()).and_modify(|count| *count += 1).or_insert(1)
    }

    #[inline]
    pub fn visit_step(&mut self, step: &Step<'_>, marks: &[usize]) {
        let keeps_material = self.is_single_line
            && step.mv.is_some_and(|mv| !mv.is_capture() && mv.promotion().is_none());
        let mut has_changed = false;
        for &index in &self.active_indices {
            let leaf = &self.leaves[index];
            let is_deferred = !leaf.is_nested
                && match leaf.test {
                    // Only the last position of a line can be mate or stalemate.
                    Test::Checkmate | Test::Stalemate => true,
                    Test::Move(..) => self.line.progress[index] == 0,
                    _ => false,
                };
            if is_deferred || keeps_material && leaf.test.depends_only_on_material() {
                continue;
            }
            let (holds, is_unreachable, length) =
                evaluate_leaf(&self.leaves, index, step, &mut self.line);
            let leaf = &mut self.leaves[index];
            leaf.is_unreachable |= is_unreachable && self.is_single_line;
            if holds || leaf.is_nested || leaf.is_unreachable {
                (leaf.value, has_changed) = (Some(holds), has_changed || !leaf.is_nested);
                leaf.ply_number = (self.line.ply_count + 1).saturating_sub(length);
                leaf.mark =
                    leaf.ply_number.checked_sub(1).and_then(|index| marks.get(index)).copied();
            }
        }
        if has_changed {
            self.update_answer();
        }
    }

    /// Decides the tests that the last position of the only line can decide, before any move.
    pub fn test_end(&mut self, end: &Position) {
        for leaf in &mut self.leaves {
            match &leaf.test {
                Test::Material(material) if !material.value.can_lead_to(end.board()) => {
                    (leaf.value, leaf.is_unreachable) = (Some(false), true);
                }
                Test::Checkmate if !leaf.is_nested => leaf.value = Some(end.is_checkmate()),
                Test::Stalemate if !leaf.is_nested => leaf.value = Some(end.is_stalemate()),
                _ => {}
            }
        }
        self.update_answer();
    }

    /// Tests the last position of a line.
    pub fn end_line(&mut self, position: &Position, marks: &[usize]) {
        let step = Step {
            board: position.board(),
            position: Some(position),
            mv: None,
            occurrence_count: 0,
        };
        for leaf in self.leaves.iter_mut().filter(|leaf| leaf.value.is_none() && !leaf.is_nested) {
            if matches!(leaf.test, Test::Checkmate | Test::Stalemate) && leaf.test.holds_at(&step) {
                (leaf.value, leaf.ply_number, leaf.mark) =
                    (Some(true), self.line.ply_count, marks.last().copied());
            }
        }
        self.update_answer();
    }

    /// Returns the value of the query, given that no further position passes any test.
    pub fn end_game(&self) -> bool {
        self.root.evaluate(&|index| self.leaves[index].value.or(Some(false))) == Some(true)
    }

    /// Returns the mark of the move that completed the match, unless no move did.
    #[cfg(feature = "compression")]
    pub fn find_mark(&self) -> Option<usize> {
        self.find_deciding_leaf(&self.root)?.mark
    }

    #[cfg(feature = "compression")]
    fn find_deciding_leaf(&self, node: &Node) -> Option<&Leaf> {
        let get_value = |index: usize| self.leaves[index].value.or(Some(false));
        match node {
            _ if node.evaluate(&get_value) != Some(true) => None,
            Node::List(operands, is_or) => {
                let leaves = operands.iter().filter_map(|operand| self.find_deciding_leaf(operand));
                leaves.min_by_key(|leaf| if *is_or { leaf.ply_number } else { !leaf.ply_number })
            }
            Node::Not(_) => None,
            Node::Leaf(index) => Some(&self.leaves[*index]).filter(|leaf| leaf.mark.is_some()),
        }
    }

    fn update_answer(&mut self) {
        let leaves = &self.leaves;
        self.active_indices
            .retain(|&index| leaves[index].is_nested || leaves[index].value.is_none());
        self.answer = self.root.evaluate(&|index| leaves[index].value);
    }
}

/// Returns whether the leaf at `index` holds at `step`, whether it never will after it, and the
/// number of moves that it spans.
#[inline]
fn evaluate_leaf(
    leaves: &[Leaf],
    index: usize,
    step: &Step<'_>,
    line: &mut LineState,
) -> (bool, bool, usize) {
    let (leaf, progress) = (&leaves[index], &mut line.progress[index]);
    match (&leaf.test, &leaf.operand) {
        (Test::Move(_, patterns), _) => {
            let last_bit =
                (patterns.len() as u32).checked_sub(1).and_then(|bit| progress.checked_shr(bit));
            (last_bit.is_some_and(|bits| bits & 1 == 1), false, patterns.len())
        }
        (Test::Moves(moves), _) => {
            if let (Some(actual), Some(expected)) =
                (step.mv, moves.get(line.ply_count.wrapping_sub(1)))
            {
                *progress &= u64::from(actual == expected.value);
            }
            (*progress == 1 && line.ply_count >= moves.len(), *progress == 0, 1)
        }
        (_, Some(operand)) => {
            let get_final_value = |index: usize| match &leaves[index] {
                leaf if !leaf.test.needs_board() => leaf.value,
                leaf => leaf.is_unreachable.then_some(false),
            };
            let holds = operand.evaluate(&|index| leaves[index].value) == Some(true);
            (holds, !holds && operand.evaluate(&get_final_value) == Some(false), 1)
        }
        (test, None) => {
            let holds = test.holds_at(step);
            (holds, !holds && leaf.requirements.are_unreachable(step), 1)
        }
    }
}

/// Adds the tests of `expression`, which has no `flip`, to `leaves`.
fn compile(expression: &Expression, is_nested: bool, leaves: &mut Vec<Leaf>) -> Node {
    let mut compile_list = |operands: &[crate::text::Spanned<Expression>], is_nested, decisive| {
        Node::List(
            operands.iter().map(|operand| compile(&operand.value, is_nested, leaves)).collect(),
            decisive,
        )
    };
    let (test, operand) = match expression {
        Expression::Or(operands) => return compile_list(operands, is_nested, true),
        Expression::And(operands) => return compile_list(operands, is_nested, false),
        Expression::Not(operand) => {
            return Node::Not(Box::new(compile(&operand.value, is_nested, leaves)));
        }
        Expression::Test(Test::SamePosition(operands)) => {
            (Test::SamePosition(Vec::new().into()), Some(compile_list(operands, true, false)))
        }
        Expression::Test(test) => (test.clone(), None),
    };
    let (requirements, value, mark) = (test.find_requirements(), None, None);
    leaves.push(Leaf {
        test,
        operand,
        requirements,
        is_nested,
        value,
        is_unreachable: false,
        ply_number: 0,
        mark,
    });
    Node::Leaf(leaves.len() - 1)
}
