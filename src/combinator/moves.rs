//! Sequences of legal moves.
//!
//! ```text
//! line          = numbered-move (space+ numbered-move)*
//! tree          = comment* numbered-move (numbered-move | glyph | comment | "(" tree ")")*
//! numbered-move = (digit* dot+)* move
//! ```

use nom::branch::alt;
use nom::combinator::{consumed, cut, not, opt};
use nom::{Err, IResult, Parser};

use super::{Input, comment, glyph, legal_move_with};
use crate::chess::{Move, Position};
use crate::diagnostic::{DiagnosticKind, DiagnosticSink, Limit};
use crate::options::Options;
use crate::san::Problem;
use crate::syntax::primitives::{
    Text, literal, satisfy_char, saturating_u64, skip_whitespace, space0, take_chars_while0,
    take_chars_while1,
};
use crate::syntax::{GrammarError, fail_with};
use crate::text::{Span, scan};

/// Returns a parser of one or more moves on one line of text, which are legal in turn from
/// `position`. It stops before anything else, such as a result.
///
/// Each move is spelled as for [`legal_move`](super::legal_move). Move numbers, and `!` and `?`
/// after a move, are skipped and not checked. [`move_tree`] spans lines and keeps annotations.
///
/// The parser returns `Err::Error` if the input does not start with a move. It returns
/// `Err::Failure` for a move that `legal_move` rejects, and if no move follows a later move number.
///
/// ```
/// use stamma::{Position, combinator::legal_line, nom::Parser};
///
/// let (rest, moves) = legal_line::<_, ()>(Position::START).parse("1. e4 e7e5 2. Nf3! 1-0").unwrap();
/// assert_eq!((rest, moves.len()), (" 1-0", 3));
/// ```
pub fn legal_line<I: Text, E: GrammarError<I>>(
    position: Position,
) -> impl Parser<I, Output = Vec<Move>, Error = E> {
    legal_line_with(position, Options::new())
}

/// Returns the parser [`legal_line`] for the piece letters of the language in `options`.
///
/// ```
/// use stamma::combinator::{legal_line_with, parse_complete};
/// use stamma::{Language, Options, Position};
///
/// let german = legal_line_with(Position::START, Options::new().language(Language::German));
/// assert_eq!(parse_complete(german, "Sf3 Sf6")?.len(), 2);
/// # Ok::<(), stamma::Error>(())
/// ```
pub fn legal_line_with<I: Text, E: GrammarError<I>>(
    position: Position,
    options: Options,
) -> impl Parser<I, Output = Vec<Move>, Error = E> {
    move |input: I| -> IResult<I, Vec<Move>, E> {
        let (mut position, mut moves) = (position, Vec::new());
        let (mut rest, mut next) = (input.clone(), input);
        loop {
            let skip_space =
                |input: I| space0::<I, ()>(input.clone()).map_or(input, |(rest, _)| rest);
            match numbered_move(next, position, options, !moves.is_empty(), skip_space) {
                Ok((after, (_, mv))) => {
                    position.make_move(mv);
                    moves.push(mv);
                    (rest, _) = take_chars_while0(|mark| matches!(mark, '!' | '?')).parse(after)?;
                    next = skip_space(rest.clone());
                }
                Err(Err::Error(_)) if !moves.is_empty() => return Ok((rest, moves)),
                Err(error) => return Err(error),
            }
        }
    }
}

/// The moves of a [`move_tree`]. `I` is the input type, of which it holds slices.
///
/// ```
/// use stamma::{Position, combinator::{move_tree, parse_complete}};
///
/// let tree = parse_complete(move_tree(Position::START), "1. e4! (1. d4) e5 (1... c5)")?;
/// assert_eq!(tree.roots, [0, 1]);
/// assert_eq!((&tree.nodes[0].glyphs[..], &tree.nodes[0].children[..]), (&[1][..], &[2, 3][..]));
/// assert_eq!(tree.nodes[3].span().range(), 24..26);
/// # Ok::<(), stamma::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct MoveTree<I> {
    /// Every move, in source order.
    pub nodes: Vec<MoveNode<I>>,
    /// The indices in `nodes` of the first moves. The main line is first.
    pub roots: Vec<usize>,
}

/// A move of a [`MoveTree`], with its annotations.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct MoveNode<I> {
    /// The move.
    pub mv: Move,
    /// The source text of the move, without its number and glyphs.
    pub text: I,
    /// The position after the move.
    pub after: Position,
    /// The index of the previous move, or `None` for a first move.
    pub parent: Option<usize>,
    /// The indices of the replies. The main line is first.
    pub children: Vec<usize>,
    /// The numbers of the glyphs after the move.
    pub glyphs: Vec<u8>,
    /// The comments before the move, if it is the first of the tree or of a variation.
    pub leading_comments: Vec<I>,
    /// The comments after the move.
    pub comments: Vec<I>,
}

impl MoveNode<Input<'_>> {
    /// Returns the span of the move in the source, for a [`CustomProblem`](super::CustomProblem).
    pub fn span(&self) -> Span {
        Span::new(0, self.text.len()).shift(self.text.location_offset())
    }
}

/// Returns a parser of legal moves from `position`, with glyphs, `{}` comments and variations.
///
/// As in PGN, a variation in parentheses replaces the move before it. Move numbers are skipped and
/// not checked. Outside a variation, the parser stops before a blank line, and before any other
/// text, such as a result or a remark in parentheses.
///
/// It returns `Err::Error` if the input does not start with a move. It returns `Err::Failure` for a
/// move that [`legal_move`](super::legal_move) rejects, if no move follows a later move number, and
/// for a variation that is unclosed, has other text, or nests deeper than [`Options::MAX_DEPTH`].
///
/// ```
/// use stamma::{Position, combinator::{move_tree, parse_complete}};
///
/// let error = parse_complete(move_tree(Position::START), "1. e4 e5 (1... c5").unwrap_err();
/// assert_eq!(error.to_string(), "1:10: this variation is never closed");
/// ```
pub fn move_tree<I: Text, E: GrammarError<I>>(
    position: Position,
) -> impl Parser<I, Output = MoveTree<I>, Error = E> {
    move_tree_with(position, Options::new())
}

/// Returns the parser [`move_tree`] for the language and the depth limit in `options`.
///
/// ```
/// use stamma::combinator::{move_tree_with, parse_complete};
/// use stamma::{Options, Position};
///
/// let flat = move_tree_with(Position::START, Options::new().max_depth(0));
/// assert!(parse_complete(flat, "1. e4 (1. d4)").is_err());
/// ```
pub fn move_tree_with<I: Text, E: GrammarError<I>>(
    position: Position,
    options: Options,
) -> impl Parser<I, Output = MoveTree<I>, Error = E> {
    move |input: I| -> IResult<I, MoveTree<I>, E> {
        let mut tree = MoveTree { nodes: Vec::new(), roots: Vec::new() };
        let (mut rest, mut last) = tree.parse_node(input, None, position, options)?;
        // The `(` of each open variation, and the index of the move that it replaces.
        let mut open_variations: Vec<(I, usize)> = Vec::new();
        loop {
            let next = skip_whitespace(rest.clone());
            let separator = &rest.as_bytes()[..rest.offset(&next)];
            if open_variations.is_empty() && scan::count_lines(separator) > 1 {
                return Ok((rest, tree));
            }
            let result = match next.as_bytes().first() {
                Some(b'(') => {
                    let start = skip_whitespace(next.take_from(1));
                    let result = tree.parse_node(start, tree.nodes[last].parent, position, options);
                    if result.is_ok() {
                        if open_variations.len() == options.max_depth {
                            return Err(fail_at_bracket(next, Limit::Depth(options.max_depth)));
                        }
                        open_variations.push((next, last));
                    }
                    result
                }
                Some(b')') if let Some((_, replaced)) = open_variations.pop() => {
                    Ok((next.take_from(1), replaced))
                }
                Some(b'{') => comment(next).map(|(after, text)| {
                    tree.nodes[last].comments.push(text);
                    (after, last)
                }),
                None if let Some((opening, _)) = open_variations.pop() => {
                    return Err(fail_at_bracket(opening, Problem::UnclosedVariation));
                }
                _ => match tree.parse_node(next.clone(), Some(last), position, options) {
                    Err(Err::Error(_)) if let Ok((after, number)) = delimited_glyph(next) => {
                        tree.nodes[last].glyphs.push(number);
                        Ok((after, last))
                    }
                    result => result,
                },
            };
            (rest, last) = match result {
                Err(Err::Error(_)) if open_variations.is_empty() => return Ok((rest, tree)),
                Err(Err::Error(error)) => return Err(Err::Failure(error)),
                result => result?,
            };
        }
    }
}

impl<I: Text> MoveTree<I> {
    /// Parses a reply to `parent` with its leading comments, adds it, and returns its index.
    /// `start` is the position before the first move.
    fn parse_node<E: GrammarError<I>>(
        &mut self,
        mut input: I,
        parent: Option<usize>,
        start: Position,
        options: Options,
    ) -> IResult<I, usize, E> {
        let mut leading_comments = Vec::new();
        while input.as_bytes().starts_with(b"{") {
            let (rest, text) = comment(input)?;
            leading_comments.push(text);
            input = skip_whitespace(rest);
        }
        let (index, before) =
            (self.nodes.len(), parent.map_or(start, |index| self.nodes[index].after));
        let (rest, (text, mv)) = numbered_move(input, before, options, index > 0, skip_whitespace)?;
        parent.map_or(&mut self.roots, |parent| &mut self.nodes[parent].children).push(index);
        let (after, (children, glyphs, comments)) = (before.after(mv), Default::default());
        self.nodes.push(MoveNode {
            mv,
            text,
            after,
            parent,
            children,
            glyphs,
            leading_comments,
            comments,
        });
        Ok((rest, index))
    }
}

/// Parses a legal move after optional numbers and dots, and returns it with its text. If
/// `is_continuation` is set, a number that no move follows is an `Err::Failure`.
fn numbered_move<I: Text, E: GrammarError<I>>(
    mut input: I,
    position: Position,
    options: Options,
    is_continuation: bool,
    skip_space: impl Fn(I) -> I,
) -> IResult<I, (I, Move), E> {
    let dots = || take_chars_while1::<I, ()>(|dot| matches!(dot, '.' | '…'));
    let mut has_number = false;
    while let Ok((rest, (number, _))) = (opt(saturating_u64), dots()).parse(input.clone()) {
        has_number |= number.is_some();
        input = skip_space(rest);
    }
    let mut parser = consumed(legal_move_with(position, options));
    if has_number && is_continuation { cut(parser).parse(input) } else { parser.parse(input) }
}

/// Parses a glyph, unless it is a letter that starts a word, as in `Draw`.
fn delimited_glyph<I: Text>(input: I) -> IResult<I, u8, ()> {
    let (rest, number) = glyph(input.clone())?;
    let continuation = alt((satisfy_char(char::is_alphanumeric).map(drop), literal(":")));
    match input.as_bytes()[0].is_ascii_alphabetic() {
        true => not(continuation).map(|()| number).parse(rest),
        false => Ok((rest, number)),
    }
}

/// Returns the failure `problem` at the bracket that starts `input`.
fn fail_at_bracket<I, E: GrammarError<I>>(input: I, problem: impl DiagnosticKind) -> Err<E> {
    let mut sink = DiagnosticSink::default();
    sink.report(Span::new(0, 1), problem);
    fail_with(input, sink)
}
