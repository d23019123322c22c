//! Parses the files of `include_pgn!` and `include_epd!`.

use std::fmt::Display;
use std::path::PathBuf;

use proc_macro::{Span, TokenTree};
use proc_macro2::TokenStream;
use quote::quote;
use stamma::diagnostic::Diagnostic;
use stamma::pgn::Game;
use stamma::stream::Batches;
use stamma::{Options, epd};

use super::file::{open_text, read_games};
use crate::error::{CompileError, Result, into_result};
use crate::expand_result;
use crate::source::stops_build;
use crate::tokens::{is_punct, parse_string};

/// Expands the values of the file that `tokens` name, and makes the build depend on that file.
pub fn expand_file<T>(
    tokens: &[TokenTree],
    parse: fn(&IncludedFile) -> Result<Vec<T>>,
    expand: fn(&[T]) -> TokenStream,
) -> TokenStream {
    let file = IncludedFile::resolve(tokens);
    // `include_bytes!` is the stable way to make the build depend on a file.
    let existing_file = file.as_ref().ok().filter(|file| file.path.is_file());
    let path = existing_file.map(|file| file.path.to_string_lossy().into_owned()).into_iter();
    let dependency = quote!(#(const _: &[::core::primitive::u8] = ::core::include_bytes!(#path);)*);
    expand_result(file.and_then(|file| parse(&file)), |values| {
        let value = expand(values);
        // The lint guards against infinite loops, and would reject a file of a few thousand games.
        // No span protects a local variable from a `static` of the same name, so there is none.
        quote! {
            #dependency
            #[allow(long_running_const_eval)]
            const { #value }
        }
    })
}

pub struct IncludedFile {
    /// The path as the macro call gives it, which names the file in errors.
    name: String,
    /// The absolute path.
    path: PathBuf,
    span: Span,
}

impl IncludedFile {
    /// Resolves the string literal in `tokens` against the directory of its source file.
    fn resolve(tokens: &[TokenTree]) -> Result<Self> {
        let span = tokens.first().map_or_else(Span::call_site, TokenTree::span);
        let build_error = |message: String| vec![CompileError::new(span, message)];
        let name = match tokens {
            [literal] => parse_string(literal),
            [literal, comma] if is_punct(comma, ',') => parse_string(literal),
            _ => None,
        };
        let name = name.ok_or_else(|| {
            build_error(
                "expected a string literal with a path relative to this source file\n\
                 help: a macro sees only its own tokens, so the path cannot be a constant, `concat!` or `env!`"
                    .into(),
            )
        })?;
        let mut path = span.local_file().ok_or_else(|| {
            build_error(format!(
                "cannot resolve `{name}`: this macro call is not in a file on disk"
            ))
        })?;
        path.pop();
        let path = std::path::absolute(path.join(&name))
            .map_err(|error| build_error(format!("cannot resolve `{name}`: {error}")))?;
        Ok(Self { name, path, span })
    }

    pub fn parse_games(&self) -> Result<Vec<Game>> {
        let (mut games, mut errors) = (Vec::new(), Vec::new());
        for game in read_games(&self.path).map_err(|error| self.build_read_error(error))? {
            errors.extend(self.convert_diagnostics(game.diagnostics()));
            if game.start().is_none() && errors.is_empty() {
                let (name, game_number) = (&self.name, games.len() + 1);
                let message =
                    format!("{name}: game {game_number} does not start from a legal position");
                errors.push(CompileError::new(self.span, message));
            }
            games.push(game);
        }
        into_result(games, errors)
    }

    pub fn parse_records(&self) -> Result<Vec<epd::Record>> {
        let (mut records, mut errors) = (Vec::new(), Vec::new());
        let text = open_text(&self.path).map_err(|error| self.build_read_error(error))?;
        for batch in Batches::of_lines(text, Options::new()) {
            let batch = batch.map_err(|error| self.build_read_error(error))?;
            for line in epd::Lines::in_batch(&batch, Options::new()) {
                errors.extend(self.convert_diagnostics(&line.diagnostics));
                records.extend(line.value);
            }
        }
        into_result(records, errors)
    }

    fn build_read_error(&self, error: impl Display) -> Vec<CompileError> {
        let message = format!(
            "cannot read `{}`: {error}\nhelp: the path is relative to the directory of this source file",
            self.name
        );
        vec![CompileError::new(self.span, message)]
    }

    fn convert_diagnostics(
        &self,
        diagnostics: &[Diagnostic],
    ) -> impl Iterator<Item = CompileError> {
        diagnostics.iter().filter(|diagnostic| stops_build(diagnostic)).map(|diagnostic| {
            CompileError::new(
                self.span,
                format!("{}:{}: {diagnostic:#}", self.name, diagnostic.location()),
            )
        })
    }
}
