//! The source text that a macro's tokens stand for, with a map from its offsets to the tokens.
//!
//! The text never depends on the spacing of the tokens, which editors and forwarding macros lose.

use std::str::FromStr;

use proc_macro::{Span, TokenTree};
use stamma::diagnostic::{Diagnostic, Severity};

use crate::error::{CompileError, Result};
use crate::tokens::{is_punct, parse_string};

#[derive(Default)]
pub struct Source {
    pub text: String,
    /// Sorted by `start`.
    source_map: Vec<SourceMapEntry>,
}

/// The token from which the text at `start` and after it comes.
struct SourceMapEntry {
    start: usize,
    span: Span,
    is_string: bool,
}

impl Source {
    /// Appends FEN tokens, with a space before each unless it is next to a `/`.
    pub fn push_fen(&mut self, tokens: &[TokenTree]) {
        for token in tokens {
            if !(self.text.is_empty() || self.text.ends_with('/') || is_punct(token, '/')) {
                self.text.push(' ');
            }
            self.push(token);
        }
    }

    /// Appends `token`, or its value if it is a string literal.
    pub fn push(&mut self, token: &TokenTree) {
        match parse_string(token) {
            Some(value) => self.push_string(&value, token.span()),
            None => self.push_text(&token.to_string(), token.span()),
        }
    }

    /// Appends `text`, which stands for the string literal at `span`.
    pub fn push_string(&mut self, text: &str, span: Span) {
        self.source_map.push(SourceMapEntry { start: self.text.len(), span, is_string: true });
        self.text += text;
    }

    /// Appends `token`. A string literal keeps its quotes, and is preceded by `separator`.
    pub fn push_quoted(&mut self, separator: char, token: &TokenTree) {
        if parse_string(token).is_none() {
            return self.push(token);
        }
        self.text.extend([separator, '"']);
        self.push(token);
        self.text.push('"');
    }

    /// Appends `text`, which stands for all or part of the token at `span`.
    pub fn push_text(&mut self, text: &str, span: Span) {
        self.source_map.push(SourceMapEntry { start: self.text.len(), span, is_string: false });
        self.text += text;
    }

    pub fn parse<T: FromStr<Err = stamma::Error>>(&self) -> Result<T> {
        self.text
            .parse()
            .map_err(|error: stamma::Error| self.convert_diagnostics(error.diagnostics()))
    }

    /// Returns a compile error for each error and warning. Advice is dropped.
    pub fn convert_diagnostics(&self, diagnostics: &[Diagnostic]) -> Vec<CompileError> {
        let convert = |diagnostic: &Diagnostic| {
            self.build_error(diagnostic.span(), self.format_message(diagnostic))
        };
        diagnostics.iter().filter(|diagnostic| stops_build(diagnostic)).map(convert).collect()
    }

    /// Returns an error that underlines the tokens from which `span` of the text comes.
    pub fn build_error(&self, span: stamma::Span, message: impl Into<String>) -> CompileError {
        let find_token =
            |offset| self.find_entry(offset).map_or_else(Span::call_site, |entry| entry.span);
        CompileError {
            message: message.into(),
            first_token: find_token(span.start),
            last_token: find_token(span.end.saturating_sub(1).max(span.start)),
        }
    }

    fn find_entry(&self, offset: usize) -> Option<&SourceMapEntry> {
        let next_index = self.source_map.partition_point(|entry| entry.start <= offset);
        self.source_map.get(next_index.saturating_sub(1))
    }

    /// The compiler cannot point inside a string literal, so there the message includes a snippet.
    fn format_message(&self, diagnostic: &Diagnostic) -> String {
        if self.find_entry(diagnostic.span().start).is_some_and(|entry| entry.is_string) {
            return format!("{diagnostic:#}");
        }
        let notes = diagnostic.labels()[1..].iter().map(|label| {
            let labelled_text = self.text.get(label.span.range()).unwrap_or_default();
            format!("\nnote: `{labelled_text}`: {}", label.text)
        });
        let help = miette::Diagnostic::help(diagnostic).map(|help| format!("\nhelp: {help}"));
        std::iter::once(diagnostic.to_string()).chain(notes).chain(help).collect()
    }
}

/// Returns whether `diagnostic` is an error or a warning.
pub fn stops_build(diagnostic: &Diagnostic) -> bool {
    diagnostic.severity() > Severity::Advice
}
