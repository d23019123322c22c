//! Serialization of diagnostics with serde.

use serde::{Serialize, Serializer};

use super::error::Error;
use super::report::Diagnostic;

#[derive(Serialize)]
#[serde(rename = "Diagnostic")]
struct DiagnosticRecord<'a> {
    line: usize,
    column: usize,
    severity: String,
    code: &'static str,
    message: String,
    help: Option<&'a str>,
    squares: Vec<String>,
    fen: Option<String>,
    fixes: Vec<FixRecord<'a>>,
}

#[derive(Serialize)]
#[serde(rename = "Fix")]
struct FixRecord<'a> {
    line: usize,
    column: usize,
    length: usize,
    replacement: &'a str,
    certain: bool,
}

/// A diagnostic serializes as a struct with the fields `line`, `column`, `severity`, `code`,
/// `message`, `help`, `squares`, `fen` and `fixes`. A fix has `line`, `column`, `length`,
/// `replacement` and `certain`.
impl Serialize for Diagnostic {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let fixes = self.fixes().iter().map(|fix| FixRecord {
            line: fix.location.line,
            column: fix.location.column,
            length: fix.length,
            replacement: &fix.replacement,
            certain: fix.is_certain,
        });
        let record = DiagnosticRecord {
            line: self.location().line,
            column: self.location().column,
            severity: self.severity().to_string(),
            code: self.code().id(),
            message: self.to_string(),
            help: self.help(),
            squares: self.squares().iter().map(ToString::to_string).collect(),
            fen: self.position().map(ToString::to_string),
            fixes: fixes.collect(),
        };
        record.serialize(serializer)
    }
}

/// An error serializes as the sequence of its diagnostics.
impl Serialize for Error {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.diagnostics().serialize(serializer)
    }
}
