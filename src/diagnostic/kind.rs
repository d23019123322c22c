//! The trait that each language's `Problem` implements.

use std::any::Any;

use super::codes::Code;
use super::format::Quote;

/// The typed kind of a diagnostic. Its `Display` is the message.
pub trait DiagnosticKind: std::error::Error + Any + Send + Sync {
    /// Returns the stable code, which determines the severity.
    fn code(&self) -> Code;

    /// Returns advice on how to correct the input.
    fn help(&self) -> Option<String> {
        None
    }

    /// Returns the source text that the message quotes, so that it can be decoded with the
    /// encoding of its game or record.
    fn quote_mut(&mut self) -> Option<&mut Quote> {
        None
    }

    /// Returns the values, other than `self`, that `Diagnostic::problem` can downcast to.
    fn payloads(&self) -> Vec<&dyn Any> {
        Vec::new()
    }
}
