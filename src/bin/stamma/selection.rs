//! The query of `filter` and `export --where`.

use stamma::pgn::Game;
use stamma::query::{self, Query};

use crate::args::ParseArgs;
use crate::output::print_diagnostics;
use crate::pipeline::Context;
use crate::status::CliError;

pub struct Selection {
    query: Query,
    needs_moves: bool,
    /// Whether the query has text that is not ASCII, so that a match depends on how tags decode.
    depends_on_encoding: bool,
}

impl Selection {
    /// Parses the query `source`, and prints its diagnostics.
    pub fn parse(source: &str, args: &ParseArgs) -> Result<Self, CliError> {
        match query::parse_with(source, args.options()).into_result() {
            Ok(Some(query)) => Ok(Self {
                needs_moves: query.needs_moves(),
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
        self.query.matches_tags(game) != Some(false)
    }

    /// Returns whether `game` matches, given that it passed [`Self::matches_tags`]. A game over
    /// the length limit has an error, and skips that test.
    #[inline]
    pub fn matches(&self, game: &Game) -> bool {
        !self.needs_moves && !game.has_errors() || self.query.matches(game)
    }
}
