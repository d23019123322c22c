//! The notation and the language in which a game is written, where its options do not name them.

use super::game_parser::{ParsedGame, TagFilter, parse_into};
use crate::diagnostic::{DiagnosticSink, Quote};
use crate::language::Language;
use crate::options::{Detail, Notation, Options};
use crate::pgn::game::Game;
use crate::pgn::game::storage::Node;
use crate::pgn::lexer::notation::measure_move;
use crate::pgn::parser::{Event, parse_game};
use crate::pgn::problem::Problem;
use crate::repair::is_iccf_move;
use crate::san::{self, InvalidMove};
use crate::text::Span;

/// Passes each event of the game at `start` to `visit`, and reports nothing.
fn scan_game(
    source: &[u8],
    start: usize,
    options: Options,
    mut visit: &mut dyn FnMut(Event, Span),
) {
    parse_game(source, start, options.advice(false), &mut visit, &mut DiagnosticSink::default());
}

/// Returns the game at `start` with all its moves, and its number of errors.
fn parse_trial(source: &[u8], start: usize, options: Options) -> (Game, usize) {
    let (mut game, mut sink) = (Game::default(), DiagnosticSink::default());
    let options = options.detail(Detail::Full).advice(false);
    parse_into(source, start, options, &mut game, &mut None, &mut sink);
    (game, sink.error_count())
}

fn count_invalid_tokens(source: &[u8], start: usize, options: Options) -> usize {
    let mut count = 0;
    scan_game(source, start, options, &mut |event, _| {
        count += usize::from(event == Event::InvalidToken);
    });
    count
}

/// As [`parse_into`], in the one of the languages of `options` in which the game has the fewest
/// errors. If it has none in two languages that give different moves, it has an error and no moves.
#[cold]
pub fn parse_in_languages(
    source: &[u8],
    start: usize,
    options: Options,
    game: &mut Game,
    filter: &mut Option<TagFilter<'_>>,
    sink: &mut DiagnosticSink,
) -> Option<ParsedGame> {
    // Lexing excludes most languages, and costs less than diagnosing their errors.
    let count = |language| count_invalid_tokens(source, start, options.language(language));
    let mut candidates =
        Vec::from_iter(options.iter_languages().map(|language| (language, count(language))));
    let min_count = candidates.iter().map(|&(_, count)| count).min();
    candidates.retain(|&(_, count)| Some(count) == min_count);
    let (mut language, mut conflict) = (candidates[0].0, None);
    if candidates.len() > 1 {
        let mut trials = Vec::new();
        for (language, _) in candidates {
            trials.push(parse_trial(source, start, options.language(language)));
        }
        let compute_rank = |(game, error_count): &&(Game, usize)| {
            (*error_count > 0).then_some((usize::MAX - game.moves.len(), *error_count))
        };
        let (best, _) = trials.iter().min_by_key(compute_rank)?;
        language = best.options.language;
        let mut valid_trials = trials.iter().filter(|(_, error_count)| *error_count == 0);
        conflict = valid_trials.find_map(|(other, _)| {
            Some((find_different_move(best, other)?.shift(start), other.options.language))
        });
    }
    let parsed = parse_into(source, start, options.language(language), game, filter, sink)?;
    if let Some((span, other)) = conflict {
        // Parsing the game again must find the same conflict.
        game.options = options.detail(game.options.detail);
        if parsed.is_match {
            let text = Quote::new(&source[span.range()]);
            sink.report(span, Problem::AmbiguousLanguage { text, languages: [language, other] });
            game.moves.clear();
            game.nodes.truncate(game.leading_node_count);
            (game.end, game.has_complete_tree) = (game.start, false);
        }
    }
    Some(parsed)
}

/// Returns the span in `left` of the first move that `right` reads as another.
fn find_different_move(left: &Game, right: &Game) -> Option<Span> {
    left.nodes.iter().zip(&right.nodes).find_map(|nodes| match nodes {
        (Node::Move(mv, _), Node::Move(other, _)) if mv == other => None,
        (Node::Move(_, span), _) | (_, Node::Move(_, span)) => Some(span.span(0)),
        _ => None,
    })
}

/// Returns the number of moves in `notation` of the game at `start`, and the span of the first.
fn count_moves(
    source: &[u8],
    start: usize,
    options: Options,
    notation: Notation,
) -> (usize, Option<Span>) {
    let (mut count, mut first_span) = (0, None);
    scan_game(source, start, options.notation(notation), &mut |event, span| {
        if event == Event::InvalidToken && measure_move(&source[span.start..], notation).is_some() {
            first_span.get_or_insert(span);
            count += 1;
        }
    });
    (count, first_span)
}

/// Returns the notation that `options` name, if the game `source` has a move in it that is not SAN.
pub fn find_named_notation(source: &[u8], options: Options) -> Option<Notation> {
    options.notation.filter(|&notation| count_moves(source, 0, options, notation).0 > 0)
}

/// Returns the notation of most moves of the game at `start` and the first of them, if that is
/// descriptive or ICCF notation.
pub fn detect_notation(source: &[u8], start: usize, options: Options) -> Option<(Notation, Span)> {
    // The start of a game is evidence enough, and lexing these notations is slow.
    const MAX_SAMPLE_BYTES: usize = 4 << 10;
    let mut sample_end = None;
    // Both notations may write castling as SAN does.
    let is_san = |event| matches!(event, Event::Move(syntax) if syntax.san().to().is_some());
    let (options, mut san_count, mut other_count) = (options.notation(Notation::San), 0, 0);
    scan_game(source, start, options, &mut |event, span| {
        let is_iccf = matches!(event, Event::MoveNumber(_)) && is_iccf_move(&source[span.range()]);
        let is_other = is_iccf || event == Event::InvalidToken;
        san_count += usize::from(is_san(event));
        other_count += usize::from(is_other);
        sample_end = sample_end.or(is_other.then_some(span.end + MAX_SAMPLE_BYTES));
    });
    let source = &source[..sample_end?.min(source.len())];
    let notations = [Notation::Descriptive, Notation::Iccf];
    notations.into_iter().filter(|_| other_count > san_count).find_map(|notation| {
        let (count, first_span) = count_moves(source, start, options, notation);
        Some((notation, first_span.filter(|_| count > san_count)?))
    })
}

/// Replaces the diagnostics of the game at `start` with one error, if their cause is that it is in
/// another notation or language than `options` name. Returns whether it did.
#[cold]
pub fn report_mismatch(
    source: &[u8],
    start: usize,
    options: Options,
    sink: &mut DiagnosticSink,
) -> bool {
    match detect_notation(source, start, options) {
        Some((notation, _)) if options.notation == Some(notation) => false,
        Some((notation, span)) => {
            let text = Quote::new(&source[span.range()]);
            *sink = DiagnosticSink::default();
            match notation {
                Notation::Iccf => sink.report(span, Problem::Iccf(text)),
                _ => sink.report(span, san::Problem::Descriptive(text)),
            };
            true
        }
        None => sink.error_count() > 0 && report_language(source, start, options, sink).is_some(),
    }
}

/// Reports only the first foreign piece letter, if the game has no error in one of its languages.
fn report_language(
    source: &[u8],
    start: usize,
    options: Options,
    sink: &mut DiagnosticSink,
) -> Option<()> {
    let mut first_span = None;
    scan_game(source, start, options, &mut |event, span| {
        first_span = first_span.or((event == Event::InvalidToken).then_some(span));
    });
    let span = first_span?;
    let mut invalid = InvalidMove::diagnose(&source[span.range()], options.language);
    let san::Problem::ForeignLetter { languages, .. } = &mut invalid.problem else { return None };
    let is_valid = |&language: &Language| {
        let options = options.language(language);
        count_invalid_tokens(source, start, options) == 0
            && parse_trial(source, start, options).1 == 0
    };
    let index = languages.iter().position(is_valid)?;
    // The replay's own diagnostic is kept if it is right, because its fixes are legal moves.
    if index == 0 && sink.error_count() == 1 {
        return None;
    }
    languages.drain(..index);
    *sink = DiagnosticSink::default();
    invalid.report(span, options.language, sink);
    Some(())
}
