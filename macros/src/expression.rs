//! Detects a Rust expression inside a literal.
//!
//! A procedural macro runs before names are resolved and inner macros are expanded, so it would
//! parse the name of a constant as notation and report a misleading error.

use proc_macro::{Delimiter, TokenTree};

use crate::error::{CompileError, Result, into_result};
use crate::tokens::{flatten, is_punct};

/// What the messages say about one macro.
pub struct MacroInfo {
    pub name: &'static str,
    /// The call that parses the same notation at run time.
    pub run_time_parser: &'static str,
    /// The macro that takes this notation from a file, if there is one.
    pub include_macro: Option<&'static str>,
    /// Whether `{...}` is a comment, which may contain anything.
    pub has_comments: bool,
}

/// Reports every constant, variable and macro call in `tokens`.
pub fn reject_expressions(tokens: &[TokenTree], info: &MacroInfo) -> Result<()> {
    let mut errors = Vec::new();
    let is_single_token = tokens.iter().filter(|token| !is_punct(token, '&')).count() == 1;
    collect_errors(tokens, is_single_token, info, &mut errors);
    into_result((), errors)
}

fn collect_errors(
    tokens: &[TokenTree],
    is_single_token: bool,
    info: &MacroInfo,
    errors: &mut Vec<CompileError>,
) {
    let mut index = 0;
    while let Some(token) = tokens.get(index) {
        let mut length = 1;
        match token {
            TokenTree::Group(group)
                if !(info.has_comments && group.delimiter() == Delimiter::Brace) =>
            {
                let is_tag_pair = info.has_comments && group.delimiter() == Delimiter::Bracket;
                let inner_tokens = flatten(group.stream());
                let without_tag_name = inner_tokens.get(usize::from(is_tag_pair)..);
                collect_errors(without_tag_name.unwrap_or_default(), false, info, errors);
            }
            TokenTree::Ident(_) => {
                length = measure_path(&tokens[index..]);
                let name = tokens[index + length - 1].to_string();
                let is_fen_rank = [index.wrapping_sub(1), index + 1]
                    .into_iter()
                    .any(|neighbor| tokens.get(neighbor).is_some_and(|token| is_punct(token, '/')));
                let message = match &tokens[index + length..] {
                    [bang, TokenTree::Group(_), ..]
                        if is_punct(bang, '!') && is_rust_name(&name, true) =>
                    {
                        length += 2;
                        Some(describe_macro_call(&name, info))
                    }
                    _ if length > 1 || !is_fen_rank && is_rust_name(&name, is_single_token) => {
                        Some(describe_name(&name, info))
                    }
                    _ => None,
                };
                let (first_token, last_token) = (token.span(), tokens[index + length - 1].span());
                errors.extend(message.map(|message| CompileError {
                    message,
                    first_token,
                    last_token,
                }));
            }
            _ => {}
        }
        index += length;
    }
}

/// Returns the number of tokens in the path, such as `Position::START`, that starts `tokens`.
fn measure_path(tokens: &[TokenTree]) -> usize {
    let is_segment = |segment: &&[TokenTree]| matches!(segment, [first, second, TokenTree::Ident(_)] if is_punct(first, ':') && is_punct(second, ':'));
    1 + 3 * tokens[1..].chunks(3).take_while(is_segment).count()
}

/// Returns whether an identifier is more like a Rust name than like notation with a typo. Unless
/// its context suggests an expression, only the upper-case name of a constant qualifies.
fn is_rust_name(identifier: &str, is_expression_likely: bool) -> bool {
    let has_lowercase = identifier.contains(char::is_lowercase);
    let ends_with_square = matches!(identifier.as_bytes(), [.., b'A'..=b'H', b'0'..=b'9']);
    let resembles_move = identifier.len() <= "Nb1xd2".len()
        && (ends_with_square || has_lowercase && identifier.contains(char::is_numeric));
    let resembles_castling_or_null_move = identifier.chars().all(|letter| "Oo".contains(letter))
        || ["Z0", "pass"].contains(&identifier);
    let other_letter_count = identifier
        .chars()
        .filter(|&letter| letter.is_alphabetic() && !"PNBRQKpnbrqk".contains(letter))
        .count();
    let has_enough_evidence = match is_expression_likely {
        true => other_letter_count > 0,
        false => other_letter_count > 1 && identifier.len() > 2 && !has_lowercase,
    };
    has_enough_evidence && !resembles_move && !resembles_castling_or_null_move
}

fn describe_name(name: &str, info: &MacroInfo) -> String {
    format!(
        "`{}!` cannot use the value of `{name}`, because a macro sees only its own tokens\n{}",
        info.name,
        format_help(info),
    )
}

fn describe_macro_call(name: &str, info: &MacroInfo) -> String {
    let help = match info.include_macro.filter(|_| name.starts_with("include")) {
        Some(include_macro) => {
            format!("help: to check a file at compile time, use `{include_macro}!`")
        }
        None => format_help(info),
    };
    format!(
        "`{}!` cannot expand `{name}!`, because a macro sees only its own tokens\n{help}",
        info.name
    )
}

fn format_help(MacroInfo { name, run_time_parser, .. }: &MacroInfo) -> String {
    format!(
        "help: write the text itself inside `{name}!`, or parse it at run time with `{run_time_parser}`"
    )
}
