//! Applying edits to the source text of a game. All other bytes stay as they are.

use super::cell::Cell;
use super::edit::{Edit, EditKind};
use super::lattice::{Operation, Step};
use super::token::{Annotations, MoveToken, Notation, ends_with_move_text};
use crate::chess::{Color, Position};
use crate::text::Span;

/// The length of the longest suffix annotation. A longer run of `?` is a token of its own.
const MAX_SUFFIX_LENGTH: usize = 2;

/// Builds a text from a source and replacements that are given in order.
pub struct Rewriter<'a> {
    source: &'a [u8],
    notation: Notation,
    /// Whether each edit gets a comment with the original token and the confidence.
    adds_comments: bool,
    output: Vec<u8>,
    /// The part of `source` that `output` replaces, from the first change to the last.
    replaced: Option<Span>,
}

impl<'a> Rewriter<'a> {
    pub fn new(source: &'a [u8], notation: Notation, adds_comments: bool) -> Self {
        Self { source, notation, adds_comments, output: Vec::new(), replaced: None }
    }

    /// Applies `edits`, which belong to `steps`, and returns the span of `source` that changes with
    /// its new text. Move numbers are corrected from the first edit to the end of `steps`.
    pub fn rewrite(mut self, cells: &[Cell], steps: &[Step], edits: &[Edit]) -> (Span, Vec<u8>) {
        let Some(first_edit) = edits.first() else { return Default::default() };
        let is_numbered =
            cells.iter().any(|cell| cell.token.is_some_and(|token| token.number.is_some()));
        let (mut position, mut pending_edits) = (first_edit.position, edits.iter().peekable());
        for (index, step) in steps.iter().enumerate().skip(first_edit.step_index) {
            let edit = pending_edits.next_if(|edit| edit.step_index == index);
            let token =
                cells[step.cell_index].token.filter(|_| step.operation != Operation::Insert);
            let name = edit.and(step.mv).map(|mv| self.notation.format_move(position, mv));
            match (token, name, edit) {
                (Some(token), None, Some(_)) => self.remove_token(token),
                (Some(token), Some(name), Some(edit))
                    if let Operation::Swap { source } = step.operation
                        && let Some(source_token) = cells[source].token =>
                {
                    self.renumber_token(token, &position, is_numbered);
                    let replaced = self.find_annotations(token, edits);
                    let moved = self.find_annotations(source_token, edits);
                    self.replace_span(Span::new(token.span.start, replaced.end), &name);
                    self.append_annotations(moved, edit);
                    if self.source.get(replaced.end).is_some_and(u8::is_ascii_alphanumeric) {
                        self.output.push(b' ');
                    }
                    position.make_move(step.mv.expect("a step with a name has a move"));
                    continue;
                }
                (Some(token), name, _) if step.mv.is_some() => {
                    self.renumber_token(token, &position, is_numbered);
                    name.into_iter().for_each(|name| self.replace_token(token, &name));
                }
                (None, Some(name), Some(edit)) => {
                    let next_token = cells[step.cell_index..].iter().find_map(|cell| cell.token);
                    self.insert_move(edit, &name, next_token, is_numbered);
                    position.make_move(step.mv.expect("a step with a name has a move"));
                    continue;
                }
                _ => {}
            }
            edit.into_iter().for_each(|edit| self.append_comment(edit));
            step.mv.into_iter().for_each(|mv| position.make_move(mv));
        }
        (self.replaced.unwrap_or_default(), self.output)
    }

    /// Replaces `span` by `text`, after a space if `text` would otherwise join the move before it.
    fn replace_span(&mut self, span: Span, text: &str) {
        let is_first = self.replaced.is_none();
        let replaced = self.replaced.get_or_insert(Span::new(span.start, span.start));
        self.output.extend_from_slice(&self.source[replaced.end..span.start.max(replaced.end)]);
        let preceding = if is_first { &self.source[..span.start] } else { &self.output };
        if ends_with_move_text(preceding) && text.starts_with(char::is_alphanumeric) {
            self.output.push(b' ');
        }
        self.output.extend_from_slice(text.as_bytes());
        replaced.end = replaced.end.max(span.end);
    }

    fn insert_text(&mut self, offset: usize, text: &str) {
        self.replace_span(Span::new(offset, offset), text);
    }

    /// Returns `span` extended by the suffix annotation, such as `!?`, that directly follows it.
    fn include_suffix(&self, span: Span) -> Span {
        let length = self.source[span.end..].iter().take_while(|byte| b"!?".contains(byte)).count();
        Span::new(span.start, span.end + if length <= MAX_SUFFIX_LENGTH { length } else { 0 })
    }

    /// Replaces `token` by `name`, and copies its suffix annotation, which must precede a comment.
    fn replace_token(&mut self, token: MoveToken, name: &str) {
        self.replace_span(token.span, name);
        self.insert_text(self.include_suffix(token.span).end, "");
    }

    /// Returns the span of the annotations that go with the swapped `token`. Its variations stay if
    /// they are legal at the ply where they are written.
    fn find_annotations(&self, token: MoveToken, edits: &[Edit]) -> Span {
        let Annotations { end, variations_end, variation_move } = token.annotations;
        let index = edits.partition_point(|edit| edit.span.end < token.span.end);
        let position = edits.get(index).map(|edit| &edit.position);
        let is_legal_here = position
            .zip(variation_move)
            .is_some_and(|(position, syntax)| self.notation.resolve(position, syntax).is_some());
        let end = if is_legal_here { end } else { variations_end };
        // A detached `??` that is read as a lost move is no annotation.
        let mut later_spans = edits[index..].iter().map(|edit| edit.span);
        let next = later_spans.find(|span| span.start >= token.span.end && span.start < span.end);
        Span::new(token.span.end, next.map_or(end, |next| next.start.min(end)))
    }

    /// Appends the annotations at `span`, with the comment for `edit` after their suffix.
    fn append_annotations(&mut self, span: Span, edit: &Edit) {
        let suffix_end = self.include_suffix(Span::new(span.start, span.start)).end.min(span.end);
        self.output.extend_from_slice(&self.source[span.start..suffix_end]);
        self.append_comment(edit);
        self.output.extend_from_slice(&self.source[suffix_end..span.end]);
    }

    /// Removes `span` with the spaces after it.
    fn remove_span(&mut self, span: Span) {
        let space_count = self.source[span.end..].iter().take_while(|&&byte| byte == b' ').count();
        self.replace_span(Span::new(span.start, span.end + space_count), "");
    }

    fn remove_token(&mut self, token: MoveToken) {
        token.number.into_iter().for_each(|number| self.remove_span(number.span));
        let span = self.include_suffix(token.span);
        match (self.adds_comments, ends_with_move_text(&self.source[..span.start])) {
            (true, true) => self.replace_span(span, " "),
            (false, false) => self.remove_span(span),
            _ => self.replace_span(span, ""),
        }
    }

    /// Gives `token`, which is played in `position`, the right move number or none.
    fn renumber_token(&mut self, token: MoveToken, position: &Position, is_numbered: bool) {
        let is_white = position.turn == Color::White;
        match token.number {
            None if is_white && is_numbered => {
                self.insert_text(token.span.start, &(position.move_label() + " "));
            }
            Some(_) if !is_white && !token.has_black_number => {
                token.number.into_iter().for_each(|number| self.remove_span(number.span));
            }
            Some(number)
                if number.value != position.move_number || is_white == token.has_black_number =>
            {
                self.replace_span(number.span, &position.move_label());
            }
            _ => {}
        }
    }

    /// Inserts a move before `next_token` and its number, so that the annotations of the move
    /// before stay with that move. With no `next_token`, it is appended at the span of `edit`.
    fn insert_move(
        &mut self,
        edit: &Edit,
        name: &str,
        next_token: Option<MoveToken>,
        is_numbered: bool,
    ) {
        let offset = next_token.map_or(edit.span.end, |token| {
            token.number.map_or(token.span, |number| number.span).start
        });
        if next_token.is_none() {
            self.insert_text(offset, " ");
        }
        if is_numbered && edit.position.turn == Color::White {
            self.insert_text(offset, &(edit.position.move_label() + " "));
        }
        self.insert_text(offset, name);
        self.append_comment(edit);
        if next_token.is_some() {
            self.insert_text(offset, " ");
        }
    }

    fn append_comment(&mut self, edit: &Edit) {
        if !self.adds_comments {
            return;
        }
        let (before, after) = match edit.kind {
            EditKind::Miswritten | EditKind::Lost => (" {written ", ""),
            EditKind::Swapped => (" {written ", ", swapped"),
            EditKind::Missing => (" {not written", ""),
            EditKind::Repeated => ("{removed ", ", written twice"),
            EditKind::Extra => ("{removed ", ""),
            EditKind::ResultSignal => ("{removed ", ", result signal of an electronic board"),
        };
        let percentage = (edit.confidence * 100.0).floor();
        let confirmation = if edit.is_confirmed { ", confirmed" } else { "" };
        let span = edit.replacement.map_or(self.include_suffix(edit.span), |_| edit.span);
        // A closing brace in the token would end the comment.
        let token =
            self.source[span.range()].iter().map(|&byte| if byte == b'}' { b')' } else { byte });
        let suffix = format!("{after}, confidence {percentage}%{confirmation}}}");
        self.output.extend_from_slice(before.as_bytes());
        self.output.extend(token);
        self.output.extend_from_slice(suffix.as_bytes());
    }
}
