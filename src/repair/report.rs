//! The diagnostic for a token that gives no legal move: its cause, then its suggestions.

use super::channel::matches_move;
use super::failed_line::FailedLine;
use super::help::{describe_suggestion, list_legal_moves};
use super::numbering::{MAX_FILLED_OMISSION_LENGTH, measure_omissions};
use super::suggestion::{Suggestion, Window};
use super::token::{MoveToken, Notation};
use crate::chess::{Move, Outcome, Position, Role};
use crate::diagnostic::{DiagnosticBuilder, DiagnosticSink, Quote};
use crate::explain::{Cause, HistoryEntry, Illegal, find_causes, label_causing_move};
use crate::san::{self, InvalidMove, MoveSyntax, San};

/// The bounds of the search, in tokens before and after the failed one.
const MAX_LOOKBEHIND: usize = 200;
const MAX_LOOKAHEAD: usize = 400;
/// A long omission in the move numbers explains a failure within this many tokens.
const MAX_OMISSION_DISTANCE: usize = 6;
/// The most fixes that are offered, apart from those that the token itself suggests.
const MAX_FIX_COUNT: usize = 3;
/// The help also names each replacement that has this fraction of the probability of the best.
const MIN_TIE_RATIO: f32 = 0.5;

impl FailedLine<'_> {
    /// Reports `token`, which gives no legal move in `position`, with no other token as evidence.
    pub fn report_single(
        source: &[u8],
        notation: Notation,
        position: Position,
        token: MoveToken,
        sink: &mut DiagnosticSink,
    ) {
        let (outcome, tokens) = (Outcome::Unknown, &[token]);
        FailedLine {
            source,
            notation,
            start: position,
            outcome,
            tokens,
            branch_index: 0,
            failed_index: 0,
            is_main_line: false,
        }
        .report(sink);
    }

    /// Reports the failed token.
    pub fn report(&self, sink: &mut DiagnosticSink) {
        let mut position = self.start;
        let play = |token: &MoveToken| {
            let (before, mv) = (position, self.notation.resolve(&position, token.syntax?)?);
            position.make_move(mv);
            Some(HistoryEntry { before, mv, span: token.span })
        };
        let played_tokens =
            self.tokens[..self.failed_index].iter().filter(|token| !token.is_optional);
        let history: Vec<HistoryEntry> = played_tokens.map_while(play).collect();

        let first_index = self.failed_index.saturating_sub(MAX_LOOKBEHIND).max(self.branch_index);
        let tokens =
            &self.tokens[first_index..self.tokens.len().min(self.failed_index + MAX_LOOKAHEAD)];
        let first_entry = history.iter().find(|entry| entry.span.start >= tokens[0].span.start);
        let line = FailedLine {
            start: first_entry.map_or(position, |entry| entry.before),
            tokens,
            branch_index: 0,
            failed_index: self.failed_index - first_index,
            ..*self
        };
        let window = Window { line, is_line_end: first_index + tokens.len() == self.tokens.len() };
        FailureContext { window, history, position, token: self.tokens[self.failed_index] }
            .report(sink);
    }
}

struct FailureContext<'a> {
    window: Window<'a>,
    history: Vec<HistoryEntry>,
    /// The position before the failed `token`.
    position: Position,
    token: MoveToken,
}

impl FailureContext<'_> {
    fn report(&self, sink: &mut DiagnosticSink) {
        let notation = self.window.line.notation;
        let Some(syntax) = self.token.syntax else {
            return self.report_invalid(self.diagnose_invalid_token(), sink);
        };
        let san = self.position.infer_role(syntax, &mut || notation.is_lowercase);
        match self.diagnose_syntax(syntax, san) {
            Some(invalid) => self.report_invalid(invalid, sink),
            None => self.report_illegal(syntax, san, sink),
        }
    }

    fn source_text(&self) -> &[u8] {
        &self.window.line.source[self.token.span.range()]
    }

    /// Diagnoses a token that the grammar rejects. `Cxd4` is a capitalised pawn move if that move
    /// is legal, unless another token shows that the game is in another language.
    fn diagnose_invalid_token(&self) -> InvalidMove {
        let FailedLine { source, tokens, notation: Notation { language, .. }, .. } =
            self.window.line;
        let is_foreign = |token: &MoveToken| {
            token.syntax.is_none()
                && token.span != self.token.span
                && matches!(
                    InvalidMove::diagnose(&source[token.span.range()], language).problem,
                    san::Problem::ForeignLetter { .. }
                )
        };
        let text = self.source_text();
        let Some(capitalized) = InvalidMove::detect_uppercase_file(text, language) else {
            return InvalidMove::diagnose(text, language);
        };
        let is_legal = !self.find_matching_moves(&capitalized.suggestions).is_empty();
        InvalidMove::detect_wrong_language(text, language)
            .filter(|_| !is_legal || tokens.iter().any(is_foreign))
            .unwrap_or(capitalized)
    }

    /// Returns what is wrong with the token itself, unless the board gives a better cause.
    fn diagnose_syntax(&self, syntax: MoveSyntax, san: San) -> Option<InvalidMove> {
        if self.position.is_letter_p_ambiguous(syntax) {
            let mut invalid = InvalidMove::detect_wrong_language(
                self.source_text(),
                self.window.line.notation.language,
            )?;
            invalid.suggestions.push(san);
            return Some(invalid);
        }
        InvalidMove::check_geometry(san, self.source_text()).filter(|invalid| {
            match invalid.problem {
                san::Problem::Impossible { role, .. } => {
                    role == Role::Pawn
                        && !syntax.has_flag(MoveSyntax::COORDINATE_NOTATION | MoveSyntax::LOWER_B)
                }
                _ => self.position.find_matching_moves(san).next().is_some(),
            }
        })
    }

    /// Returns the legal moves that any of `sans` describes.
    fn find_matching_moves(&self, sans: &[San]) -> Vec<Move> {
        let mut moves = self.position.legal_moves();
        moves.retain(|&mv| sans.iter().any(|&san| matches_move(san, mv)));
        moves
    }

    /// Returns the best suggestions of the search, and one for each of `matching_moves`.
    fn collect_suggestions(&self, matching_moves: &[Move]) -> Vec<Suggestion> {
        let mut suggestions = self.window.find_suggestions(&self.position);
        let mut rank = 0;
        suggestions.retain(|suggestion| {
            rank += 1;
            rank <= MAX_FIX_COUNT || self.replaces_with_any(suggestion, matching_moves)
        });
        for &mv in matching_moves {
            if !suggestions.iter().any(|suggestion| self.replaces_with_any(suggestion, &[mv])) {
                suggestions.push(self.window.suggest_replacement(self.position, mv));
            }
        }
        // A reading of the token itself comes first if no later move contradicts it.
        suggestions.sort_by_key(|next| {
            !(next.completes_line && self.replaces_with_any(next, matching_moves))
        });
        suggestions
    }

    fn replaces_with_any(&self, suggestion: &Suggestion, moves: &[Move]) -> bool {
        suggestion.replacement_at(self.token.span).is_some_and(|mv| moves.contains(&mv))
    }

    fn report_invalid(&self, invalid: InvalidMove, sink: &mut DiagnosticSink) {
        let matching_moves = self.find_matching_moves(&invalid.suggestions);
        let mut suggestions = match invalid.problem {
            san::Problem::LetterInResult { .. } => Vec::new(),
            _ => self.collect_suggestions(&matching_moves),
        };
        suggestions.retain(|suggestion| {
            matching_moves.is_empty() || self.replaces_with_any(suggestion, &matching_moves)
        });
        let is_certain = invalid.is_case_error(self.window.line.notation.language)
            && matching_moves.len() == 1
            && suggestions.iter().all(|suggestion| suggestion.completes_line)
            && !sink.has_doubt_about(self.token.span);
        let builder = sink.report(self.token.span, invalid.problem).set_fix_certain(is_certain);
        if self.token.syntax.is_some() || !suggestions.is_empty() {
            let squares = matching_moves.iter().flat_map(|mv| [mv.from(), mv.to()]);
            builder.set_position(&self.position, squares);
        }
        self.add_suggestions(&suggestions, &matching_moves, builder);
    }

    fn report_illegal(&self, syntax: MoveSyntax, san: San, sink: &mut DiagnosticSink) {
        let position = &self.position;
        let mut causes = find_causes(position, san, &self.history);
        if let Cause::NoSuchPiece { role, .. } = &mut causes[0]
            && syntax.has_flag(MoveSyntax::COORDINATE_NOTATION)
        {
            *role = None;
        }
        let castling_side = position
            .castling_by_squares(position.king(position.turn), san)
            .filter(|_| san.role() == Some(Role::King) && san.to().is_some());
        let as_bishop = syntax.has_flag(MoveSyntax::LOWER_B).then(|| syntax.as_bishop());
        let mut readings = vec![san];
        readings.extend(as_bishop);
        let line = &self.window.line;
        let capitalized =
            InvalidMove::detect_uppercase_file(self.source_text(), line.notation.language);
        readings.extend(capitalized.map_or_default(|invalid| invalid.suggestions));
        readings.extend(castling_side.map(San::castling));
        let matching_moves = self.find_matching_moves(&readings);
        let long_omission = self.find_long_omission().filter(|_| matching_moves.is_empty());
        let suggestions = if long_omission.is_some() {
            Vec::new()
        } else {
            self.collect_suggestions(&matching_moves)
        };

        let wrong_number = self.token.number.filter(|number| number.value != position.move_number);
        let sequence_cause = suggestions
            .first()
            .and_then(|best| line.find_proven_cause(best, &self.history, position))
            .filter(|_| matching_moves.is_empty())
            .or(long_omission.clone());
        let is_out_of_reach =
            matches!(causes[0], Cause::NoSuchPiece { .. } | Cause::CannotReach { .. });
        let is_resolved_ambiguity = matches!(causes[0], Cause::Ambiguous { .. })
            && suggestions.first().is_some_and(|best| {
                best.completes_line && self.replaces_with_any(best, &matching_moves)
            });
        let may_have_earlier_cause = line.is_main_line
            && line.tokens.len() > 1
            && long_omission.is_none()
            && !is_resolved_ambiguity;
        let board_cause = causes[0].clone();
        if let Some(cause) = sequence_cause {
            causes.insert(0, cause);
        }
        let mut squares = Vec::new();
        for cause in &causes {
            squares.extend(cause.squares());
        }
        let builder = sink.report(
            self.token.span,
            Illegal::new(*position, Quote::new(self.source_text()), causes, may_have_earlier_cause),
        );
        builder.set_position(position, squares);
        label_causing_move(&board_cause, &self.history, builder);
        if let Some(number) = wrong_number {
            builder.add_secondary_label(
                number.span,
                format!("by count this is move {}", position.move_number),
            );
            if number.value == 1 {
                builder.prepend_help(
                    "if a new game starts here, end the one before with a result, such as `*`",
                );
            }
        }
        if is_out_of_reach
            && line.is_legal_for_opponent(position)
            && suggestions.first().is_none_or(|best| best.legal_ply_count == 0)
        {
            builder.prepend_help(format!(
                "{} could play it, so a move may be missing",
                !position.turn
            ));
        }
        if suggestions.is_empty() && long_omission.is_none() && position.outcome().is_none() {
            list_legal_moves(position, san.role_unchecked(), self.window.line.notation, builder);
        }
        self.add_suggestions(&suggestions, &matching_moves, builder);
    }

    /// Returns the moves that the numbers skip shortly before the token, if they are too many to guess.
    fn find_long_omission(&self) -> Option<Cause> {
        let omissions =
            self.window.line.tokens.iter().zip(measure_omissions(self.window.line.tokens));
        let earlier_omissions =
            omissions.rev().skip_while(|(token, _)| token.span.start > self.token.span.start);
        let (token, count) = earlier_omissions
            .take(MAX_OMISSION_DISTANCE)
            .find(|omission| omission.1 > MAX_FILLED_OMISSION_LENGTH)?;
        let entry = self.history.iter().find(|entry| entry.span == token.span);
        let position = entry.map_or(self.position, |entry| entry.before);
        Some(Cause::MovesMissing { number: position.move_number, color: position.turn, count })
    }

    fn add_suggestions(
        &self,
        suggestions: &[Suggestion],
        matching_moves: &[Move],
        builder: &mut DiagnosticBuilder,
    ) {
        let Some(best) = suggestions.first() else { return };
        for Suggestion { fix: (span, replacement), .. } in suggestions {
            builder.add_fix_at(*span, replacement);
        }
        let is_tie = |other: &&Suggestion| {
            let is_as_likely = match self.replaces_with_any(best, matching_moves) {
                true => self.replaces_with_any(other, matching_moves),
                false => other.probability >= MIN_TIE_RATIO * best.probability,
            };
            is_as_likely
                && other.legal_ply_count == best.legal_ply_count
                && [best, other].iter().all(|each| each.replacement_at(self.token.span).is_some())
        };
        let ties: Vec<&Suggestion> = suggestions.iter().filter(is_tie).collect();
        describe_suggestion(
            best,
            &ties,
            self.window.line.source,
            self.window.line.notation,
            builder,
        );
    }
}
