//! Compile errors.

use proc_macro::Span;
use proc_macro2::TokenStream;
use quote::{ToTokens, quote_spanned};

/// A message, with the first and the last token to underline.
pub struct CompileError {
    pub message: String,
    pub first_token: Span,
    pub last_token: Span,
}

/// The value of a literal, or all of its errors.
pub type Result<T> = std::result::Result<T, Vec<CompileError>>;

impl CompileError {
    pub fn new(token: Span, message: impl Into<String>) -> Self {
        Self { message: message.into(), first_token: token, last_token: token }
    }
}

/// Returns `value` if `errors` is empty.
pub fn into_result<T>(value: T, errors: Vec<CompileError>) -> Result<T> {
    if errors.is_empty() { Ok(value) } else { Err(errors) }
}

impl ToTokens for CompileError {
    /// Stable Rust cannot join spans, but it underlines a macro call from its path to its end.
    fn to_tokens(&self, tokens: &mut TokenStream) {
        let message = &self.message;
        tokens.extend(quote_spanned!(self.first_token.into()=> ::core::compile_error!));
        tokens.extend(quote_spanned!(self.last_token.into()=> { #message }));
    }
}
