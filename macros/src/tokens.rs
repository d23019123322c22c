//! The input tokens of a macro.

use proc_macro::{Delimiter, TokenStream, TokenTree};

/// Returns the tokens without the invisible groups that `macro_rules!` wraps its arguments in.
pub fn flatten(input: TokenStream) -> Vec<TokenTree> {
    let flatten_token = |token| match token {
        TokenTree::Group(group) if group.delimiter() == Delimiter::None => flatten(group.stream()),
        token => vec![token],
    };
    input.into_iter().flat_map(flatten_token).collect()
}

/// Returns the value of `token` if it is a string literal.
pub fn parse_string(token: &TokenTree) -> Option<String> {
    let TokenTree::Literal(literal) = token else { return None };
    Some(litrs::StringLit::parse(literal.to_string()).ok()?.value().into())
}

/// Returns whether `token` is the punctuation `character`.
pub fn is_punct(token: &TokenTree, character: char) -> bool {
    matches!(token, TokenTree::Punct(punct) if *punct == character)
}
