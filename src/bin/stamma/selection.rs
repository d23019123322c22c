//! The query of `filter` and `export --where`.

use std::sync::atomic::{AtomicBool, Ordering};

use stamma::pgn::{Game, WellKnownTag};
use stamma::query::{self, Query};

use crate::args::ParseArgs;
use crate::output::{Reporter, print_diagnostics};
use crate::pipeline::Context;
use crate::status::{CliError, print_message};

pub struct Selection {
    query: Query,
    needs_moves: bool,
    /// Whether the query has text that is not ASCII, so that a match depends on how tags decode.
    depends_on_encoding: bool,
    /// The tags that the query compares, each with whether a game so far has it.
    compared_tags: Vec<(String, AtomicBool)>,
}

impl Selection {
    /// Parses the query `source`, and prints its diagnostics.
    pub fn parse(source: &str, args: &ParseArgs) -> Result<Self, CliError> {
        match query::parse_with(source, args.options()).into_result() {
            Ok(Some(query)) => Ok(Self {
                needs_moves: query.needs_moves(),
                compared_tags: Vec::from_iter(
                    query.compared_tags().into_iter().map(|name| (name.into(), false.into())),
                ),
                query,
                depends_on_encoding: !source.is_ascii(),
            }),
            result => {
                if let Err(error) = result {
                    print_diagnostics(error.diagnostics(), "<query>");
                }
                let advice = match std::path::Path::new(source).exists() {
                    true => format!("; `{source}` is a file, and the query must come before it"),
                    false => String::new(),
                };
                Err(CliError::Usage(format!("the query is not valid{advice}")))
            }
        }
    }

    pub fn needs_moves(&self) -> bool {
        self.needs_moves
    }

    /// Returns whether `game`, of which only the tags are set, may match.
    #[inline]
    pub fn matches_tags<T>(&self, game: &Game, context: &mut Context<'_, T>) -> bool {
        if self.depends_on_encoding && game.tags().any(|(_, value)| !value.is_ascii()) {
            context.note_encoding(game.encoding());
        }
        for (name, is_found) in &self.compared_tags {
            if !is_found.load(Ordering::Relaxed) && Query::can_compare(game, name) {
                is_found.store(true, Ordering::Relaxed);
            }
        }
        self.query.matches_tags(game) != Some(false)
    }

    /// Prints a note for each compared tag that no game had, once all inputs have been read.
    ///
    /// # Errors
    /// Fails if the name of such a tag is nearly that of a well-known tag.
    pub fn report_missing_tags(&self, reporter: &Reporter) -> Result<(), CliError> {
        let mut misspellings = Vec::new();
        for (name, is_found) in &self.compared_tags {
            if !reporter.has_read_games() || is_found.load(Ordering::Relaxed) {
                continue;
            }
            let message = format!("no game has the tag {name}, so each comparison on it was false");
            match WellKnownTag::suggest(name) {
                Some(tag) => misspellings.push(format!("{message}; did you mean {}?", tag.name())),
                None => reporter.progress().suspend(|| print_message("note", &message)),
            }
        }
        if misspellings.is_empty() { Ok(()) } else { Err(CliError::Usage(misspellings.join(" "))) }
    }

    /// Returns whether `game` matches, given that it passed [`Self::matches_tags`]. A game over
    /// the length limit has an error, and skips that test.
    #[inline]
    pub fn matches(&self, game: &Game) -> bool {
        !self.needs_moves && !game.has_errors() || self.query.matches(game)
    }
}
