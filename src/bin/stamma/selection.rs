//! The query of `filter` and `export --where`.

use stamma::pgn::WellKnownTag;
use stamma::query::{self, Query};

use crate::args::ParseArgs;
use crate::output::{Reporter, print_diagnostics};
use crate::status::{CliError, print_message};

/// Parses the query `source`, and prints its diagnostics.
pub fn parse_query(source: &str, args: &ParseArgs) -> Result<Query, CliError> {
    match query::parse_with(source, args.options()).into_result() {
        Ok(Some(query)) => return Ok(query),
        Ok(None) => {}
        Err(error) => _ = print_diagnostics(error.diagnostics(), "<query>"),
    }
    let advice = match std::path::Path::new(source).exists() {
        true => format!("; `{source}` is a file, and the query must come before it"),
        false => String::new(),
    };
    Err(CliError::Usage(format!("the query is not valid{advice}")))
}

/// Prints a note for each of `names`: the tags that the query compares and that no game had.
///
/// # Errors
/// Fails if one of them is nearly the name of a well-known tag.
pub fn report_missing_tags(names: &[&str], reporter: &Reporter) -> Result<(), CliError> {
    let mut misspellings = Vec::new();
    for name in names.iter().filter(|_| reporter.has_read_games()) {
        let message = format!("no game has the tag {name}, so each comparison on it was false");
        match WellKnownTag::suggest(name) {
            Some(tag) => misspellings.push(format!("{message}; did you mean {}?", tag.name())),
            None => reporter.progress().suspend(|| print_message("note", &message)),
        }
    }
    if misspellings.is_empty() { Ok(()) } else { Err(CliError::Usage(misspellings.join(" "))) }
}
