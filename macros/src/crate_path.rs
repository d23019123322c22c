//! The optional `crate = path;` before the text of a literal.

use proc_macro::TokenTree;
use proc_macro2::TokenStream;
use quote::quote;

use crate::error::CompileError;
use crate::tokens::{flatten, is_punct};

/// Calls `expand` on the tokens that follow the crate path, and returns its result as a constant in
/// whose scope `__stamma` is an alias of that path.
pub fn expand_with_crate_path(
    input: proc_macro::TokenStream,
    expand: impl FnOnce(&[TokenTree]) -> TokenStream,
) -> proc_macro::TokenStream {
    let tokens = flatten(input);
    let body = match split_crate_path(&tokens) {
        Ok((path, text)) => {
            let value = expand(text);
            quote!(use #path as __stamma; #value)
        }
        Err(error) => quote!(#error),
    };
    quote!(const { #body }).into()
}

/// Returns the path of the library, which is `::stamma` by default, and the remaining tokens.
fn split_crate_path(tokens: &[TokenTree]) -> Result<(TokenStream, &[TokenTree]), CompileError> {
    let default = Ok((quote!(::stamma), tokens));
    let [keyword, equals, rest @ ..] = tokens else { return default };
    if keyword.to_string() != "crate" || !is_punct(equals, '=') {
        return default;
    }
    let is_path_token =
        |token: &TokenTree| matches!(token, TokenTree::Ident(_)) || is_punct(token, ':');
    match rest.split_at(rest.iter().take_while(|token| is_path_token(token)).count()) {
        (path @ [.., TokenTree::Ident(_)], [semicolon, text @ ..]) if is_punct(semicolon, ';') => {
            Ok((proc_macro::TokenStream::from_iter(path.iter().cloned()).into(), text))
        }
        // A query may compare a tag named `crate` with a value.
        ([], [_, ..]) if !rest.iter().any(|token| is_punct(token, ';')) => default,
        _ => Err(CompileError {
            message: "expected a path and `;` after `crate =`, as in `crate = my_crate::stamma;`"
                .into(),
            first_token: keyword.span(),
            last_token: equals.span(),
        }),
    }
}
