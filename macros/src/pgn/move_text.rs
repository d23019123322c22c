//! Parses the input of `san!` and `game!`.

use proc_macro::{Delimiter, Group, TokenTree};
use stamma::diagnostic::Code;
use stamma::pgn::Game;
use stamma::san::{self, MoveText, Token};
use stamma::{Parsed, San};

use crate::error::{CompileError, Result, into_result};
use crate::source::Source;
use crate::tokens::flatten;

pub fn parse_sans(tokens: &[TokenTree]) -> Result<Vec<San>> {
    let source = reconstruct_source(tokens)?;
    let parsed = san::parse(&source.text);
    let mut errors = source.convert_diagnostics(&parsed.diagnostics);
    errors.extend(reject_extra_content(&parsed, &source));
    let tokens = &parsed.value.tokens;
    if let Some(tag) = tokens.iter().find(|token| token.value == Token::Tag) {
        errors.push(
            source.build_error(tag.span, "`san!` holds only moves; `game!` takes a `FEN` tag"),
        );
    }
    let mut after_result =
        tokens.iter().skip_while(|token| !matches!(token.value, Token::Result(_)));
    if let Some(extra_move) = after_result.find(|token| matches!(token.value, Token::Move(_))) {
        let message = "this move comes after the result; a literal holds one game";
        errors.push(source.build_error(extra_move.span, message));
    }
    into_result(parsed.value.moves().map(|san| san.value).collect(), errors)
}

pub fn parse_game(tokens: &[TokenTree]) -> Result<Game> {
    let source = reconstruct_source(tokens)?;
    if source.text.is_empty() {
        return Ok(Game::default());
    }
    let (game, mut errors) = match source.parse() {
        Ok(game) => (game, Vec::new()),
        Err(errors) => (Game::default(), errors),
    };
    errors.extend(reject_extra_content(&san::parse(&source.text), &source));
    into_result(game, errors)
}

/// Returns an error for what a file may contain but a literal would silently drop: a variation, and
/// text outside the game.
fn reject_extra_content(parsed: &Parsed<MoveText>, source: &Source) -> Vec<CompileError> {
    let (mut errors, mut depth) = (Vec::new(), 0);
    for token in &parsed.value.tokens {
        token.value.main_line_move(&mut depth);
        if token.value == Token::VariationStart && depth == 1 {
            let message = "a literal holds one line, so it cannot have a variation; make that a literal of its own";
            errors.push(source.build_error(token.span, message));
        }
    }
    for diagnostic in &parsed.diagnostics {
        if diagnostic.code() == Code::PgnOutsideText {
            let message = "this text is not part of the game; make it a `{comment}` or remove it";
            errors.push(source.build_error(diagnostic.span(), message));
        }
    }
    errors
}

fn reconstruct_source(tokens: &[TokenTree]) -> Result<Source> {
    let (mut source, mut errors) = (Source::default(), Vec::new());
    push_tokens(tokens, &mut source, &mut errors);
    into_result(source, errors)
}

/// Appends `tokens` with the spaces that move text has between them.
fn push_tokens(mut tokens: &[TokenTree], source: &mut Source, errors: &mut Vec<CompileError>) {
    let mut joins_next_token = true;
    while let [token, rest @ ..] = tokens {
        let (text, next_text) =
            (token.to_string(), rest.first().map_or_default(TokenTree::to_string));
        let is_null_move = text == "-" && next_text == "-";
        let joins_previous_token = match &text[..] {
            "-" => !is_null_move,
            "/" | "=" | ":" | "." | "+" | "#" | "!" | "?" => true,
            "p" => source.text.ends_with("e."),
            _ => is_promotion_letter(&text) && text.starts_with('('),
        };
        source.text += if joins_next_token || joins_previous_token { "" } else { " " };
        joins_next_token = matches!(&text[..], "-" | "/" | "=" | ":" | "$") && !is_null_move;
        match token {
            TokenTree::Group(group) => push_group(group, source, errors),
            _ if is_null_move => source.push_text("--", token.span()),
            _ if matches!(&text[..], ";" | "%")
                || text == "=" && !is_promotion_letter(&next_text) =>
            {
                let message = format!(
                    "the meaning of `{text}` here depends on spacing, which a macro cannot see; put the moves in a string"
                );
                errors.push(CompileError::new(token.span(), message));
            }
            _ => source.push(token),
        }
        tokens = &rest[usize::from(is_null_move)..];
    }
}

/// Returns whether `token` is one letter, with or without parentheses.
fn is_promotion_letter(token: &str) -> bool {
    matches!(token.trim_matches(['(', ' ', ')']).as_bytes(), [letter] if letter.is_ascii_alphabetic())
}

fn push_group(group: &Group, source: &mut Source, errors: &mut Vec<CompileError>) {
    let inner_tokens = flatten(group.stream());
    match group.delimiter() {
        Delimiter::Bracket => {
            source.push_text("[", group.span_open());
            inner_tokens.iter().for_each(|token| source.push_quoted(' ', token));
            source.push_text("]\n", group.span_close());
        }
        Delimiter::Parenthesis => {
            source.push_text("(", group.span());
            push_tokens(&inner_tokens, source, errors);
            source.push_text(")", group.span_close());
        }
        Delimiter::Brace | Delimiter::None => source.push_text("{}", group.span()),
    }
}
