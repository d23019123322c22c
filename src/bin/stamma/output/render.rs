//! Rendering of one diagnostic in each format.

use std::fmt::Write;

use clap::ValueEnum;
use miette::{GraphicalReportHandler, GraphicalTheme};
use serde_json::{Value, json};
use stamma::diagnostic::{Code, Diagnostic, Location, Severity, printable};

use super::hints::find_hint;
use crate::status::{ExitStatus, print_to_stderr};

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum DiagnosticFormat {
    Human,
    Short,
    Json,
    Github,
}

/// The record to which a diagnostic belongs.
#[derive(Clone, Copy)]
pub struct Origin<'a> {
    pub file_name: &'a str,
    /// The number of the record in the file, from 1.
    pub record_number: usize,
    /// The round and the players, if the tags give any.
    pub description: Option<&'a str>,
    /// Whether `fix` reports it, so that no hint names that command.
    pub is_repairing: bool,
}

impl DiagnosticFormat {
    /// Returns `diagnostic` as whole lines. `Human` has colours, which `anstream` may remove.
    pub fn render(self, diagnostic: &Diagnostic, origin: Origin<'_>) -> String {
        match self {
            Self::Human => render_human(diagnostic, origin),
            Self::Short => render_short(diagnostic, origin),
            Self::Json => render_json(diagnostic, origin),
            Self::Github => render_github(diagnostic, origin),
        }
    }
}

/// Prints the errors and warnings of a whole input to standard error, and returns its status.
pub fn print_diagnostics(diagnostics: &[Diagnostic], file_name: &str) -> ExitStatus {
    let origin = Origin { file_name, record_number: 1, description: None, is_repairing: false };
    let mut status = ExitStatus::Success;
    for diagnostic in diagnostics {
        if diagnostic.severity() > Severity::Advice || diagnostic.code() == Code::LimitProblems {
            print_to_stderr(&render_human(diagnostic, origin));
        }
        if diagnostic.severity() == Severity::Error {
            status = ExitStatus::InvalidInput;
        }
    }
    status
}

fn render_human(diagnostic: &Diagnostic, origin: Origin<'_>) -> String {
    let handler = GraphicalReportHandler::new_themed(GraphicalTheme::unicode())
        .with_wrap_lines(false)
        .with_links(false);
    let mut text = origin
        .description
        .map_or_default(|description| format!("game {}, {description}\n", origin.record_number));
    let mut named = diagnostic.clone().with_name(origin.file_name);
    if let Some(width) = terminal_width() {
        // A label may be on a line whose number has one more digit.
        let gutter_width = (diagnostic.location().line + 1).to_string().len() + 5;
        named = named.with_snippet_width(width.saturating_sub(gutter_width));
    }
    if handler.render_report(&mut text, &named).is_err() {
        return render_short(diagnostic, origin);
    }
    text + &find_hint(diagnostic, origin.is_repairing)
        .map_or_default(|hint| format!("  hint: {hint}\n"))
        + "\n"
}

/// Returns `COLUMNS`, or else the width of the terminal that shows the output, if there is one.
fn terminal_width() -> Option<usize> {
    let measure = || {
        let stdout_size = terminal_size::terminal_size_of(std::io::stdout());
        let (width, _) =
            stdout_size.or_else(|| terminal_size::terminal_size_of(std::io::stderr()))?;
        Some(width.0.into())
    };
    std::env::var("COLUMNS").ok().and_then(|columns| columns.parse().ok()).or_else(measure)
}

fn render_short(diagnostic: &Diagnostic, origin: Origin<'_>) -> String {
    let (location, message) = (diagnostic.location(), diagnostic.to_string());
    let (severity, code) = (diagnostic.severity(), diagnostic.code());
    let mut line = format!("{}:{location}: {severity}[{code}]: {message}", origin.file_name);
    let suggestion = diagnostic.fixes().first().and_then(|fix| {
        let edit = match (fix.replacement.trim(), fix.length) {
            ("", _) => format!("try deleting {}", fix.original),
            (replacement, 0) => format!("try inserting `{replacement}`"),
            (replacement, _) if message.contains(&format!("`{replacement}`")) => return None,
            (replacement, _) => format!("did you mean `{replacement}`"),
        };
        let fix_location =
            if fix.location == location { String::new() } else { format!(" at {}", fix.location) };
        let question_mark = if edit.starts_with("did") { "?" } else { "" };
        Some(format!("{edit}{fix_location}{question_mark}"))
    });
    for suffix in [find_hint(diagnostic, origin.is_repairing), suggestion].into_iter().flatten() {
        let _ = write!(line, "; {suffix}");
    }
    line.extend(origin.description.map(|description| format!(" ({description})")));
    format!("{}\n", printable(&line))
}

/// Returns the library's help, followed by the command's hint.
fn join_help_and_hint(diagnostic: &Diagnostic, origin: Origin<'_>) -> Option<String> {
    let help = diagnostic.help().map(String::from);
    help.into_iter()
        .chain(find_hint(diagnostic, origin.is_repairing))
        .reduce(|help, hint| format!("{}; {hint}", help.trim_suffix('.')))
}

fn render_json(diagnostic: &Diagnostic, origin: Origin<'_>) -> String {
    let mut object = json!({"file": origin.file_name, "game": origin.record_number});
    if let (Value::Object(object), Value::Object(fields)) = (&mut object, json!(diagnostic)) {
        object.extend(fields);
    }
    object["help"] = json!(join_help_and_hint(diagnostic, origin));
    format!("{object}\n")
}

/// Returns a workflow command of GitHub Actions.
fn render_github(diagnostic: &Diagnostic, origin: Origin<'_>) -> String {
    let escape_data = |text: &str| text.replace('%', "%25").replace('\n', "%0A");
    let escape_property =
        |text: &str| escape_data(&printable(text)).replace(':', "%3A").replace(',', "%2C");
    let level = match diagnostic.severity() {
        Severity::Error => "error",
        Severity::Warning => "warning",
        Severity::Advice => "notice",
    };
    let Location { line, column } = diagnostic.location();
    let description = origin.description.map_or_default(|description| format!(" ({description})"));
    let help =
        join_help_and_hint(diagnostic, origin).map_or_default(|help| format!("\nhelp: {help}"));
    let (file, title) =
        (escape_property(origin.file_name), escape_property(diagnostic.code().id()));
    let message = escape_data(&format!("{diagnostic}{description}{help}"));
    format!("::{level} file={file},line={line},col={column},title={title}::{message}\n")
}
