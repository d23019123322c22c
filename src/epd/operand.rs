//! The operands of an operation, and their quoting.

use std::borrow::Cow;

use crate::text::Span;

/// How an operand is delimited.
///
/// The EPD standard has no escapes, but some programs write `\"` and `\\` in strings.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quoting {
    /// There are no quotes.
    Bare,
    /// In quotes, where a backslash escapes a following quote or backslash.
    Escaped,
    /// In quotes, where a backslash is an ordinary character.
    Verbatim,
}

/// One operand. Two operands are equal if they have the same value, and both or neither are quoted.
#[derive(Clone, Debug)]
pub struct Operand {
    /// The text as it was written, without the enclosing quotes.
    pub text: Vec<u8>,
    pub quoting: Quoting,
    pub span: Span,
}

impl Operand {
    pub fn is_quoted(&self) -> bool {
        self.quoting != Quoting::Bare
    }

    /// Returns the text without escapes.
    pub fn value(&self) -> Cow<'_, [u8]> {
        if self.quoting != Quoting::Escaped || !self.text.contains(&b'\\') {
            return Cow::Borrowed(&self.text);
        }
        let (mut value, mut rest) = (Vec::new(), &self.text[..]);
        while let [b'\\', byte @ (b'"' | b'\\'), tail @ ..] | [byte, tail @ ..] = rest {
            value.push(*byte);
            rest = tail;
        }
        value.into()
    }

    /// Returns the text with escapes. A backslash is doubled only where it would start an escape.
    pub fn escaped_text(&self) -> Cow<'_, [u8]> {
        if self.quoting != Quoting::Verbatim {
            return Cow::Borrowed(&self.text);
        }
        let mut text = Vec::new();
        for (index, &byte) in self.text.iter().enumerate() {
            let starts_escape = matches!(self.text.get(index + 1), None | Some(b'"' | b'\\'));
            text.extend((byte == b'"' || byte == b'\\' && starts_escape).then_some(b'\\'));
            text.push(byte);
        }
        text.into()
    }
}

impl PartialEq for Operand {
    fn eq(&self, other: &Self) -> bool {
        self.is_quoted() == other.is_quoted() && self.value() == other.value()
    }
}

impl Eq for Operand {}
