//! The syntax tree of a record.

use std::borrow::Cow;

use super::grammar::{is_comment_opcode, is_common_opcode, is_opcode};
use super::operand::{Operand, Quoting};
use crate::chess::{Move, Position};
use crate::diagnostic::DiagnosticSink;
use crate::legal_move::parse_legal_move;
use crate::options::Options;
use crate::text::{Charset, Span};

/// A position with its operations. It parses from one line of EPD and displays as one.
///
/// The clocks come from a whole FEN, or from the operations `hmvc` and `fmvn`.
///
/// ```
/// use stamma::{Position, epd::{Operation, Record}};
///
/// let mut record = Record::new(Position::START);
/// record.operations.extend(Operation::new("c0", ["The \"usual\" start"]));
/// assert!(record.to_string().ends_with(r#"KQkq - c0 "The \"usual\" start";"#));
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Record {
    /// The position.
    pub position: Position,
    /// The operations, in source order.
    pub operations: Vec<Operation>,
    /// The halfmove clock and the move number of `position` when the record was created.
    pub(super) initial_clocks: [u64; 2],
}

/// An opcode and its operands, or a note. Equality ignores the spans.
///
/// ```
/// let record: stamma::epd::Record = "4k3/8/8/8/8/8/8/4K3 w - - pv Ke2 Ke7;".parse()?;
/// assert_eq!(record.operations[0].opcode(), "pv");
/// assert!(record.operations[0].operands().eq(["Ke2", "Ke7"]));
/// # Ok::<(), stamma::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Operation {
    pub(super) opcode: String,
    pub(super) operands: Vec<Operand>,
    pub(super) span: Span,
    /// The encoding of the record that the operands come from, unless they are UTF-8.
    pub(super) charset: Option<Charset>,
}

impl Operation {
    /// Returns an operation that parses back as it is. Operands are quoted where they must be.
    ///
    /// Returns `None` if `opcode` is not a letter followed by letters, digits and underscores, if
    /// an operand holds a line break, or if a clock or perft count is not one whole number.
    pub fn new(opcode: &str, operands: impl IntoIterator<Item: AsRef<str>>) -> Option<Self> {
        let mut operation = Self {
            opcode: opcode.into(),
            operands: Vec::new(),
            span: Span::default(),
            charset: None,
        };
        for text in operands {
            let text = Some(text.as_ref()).filter(|text| !text.contains(['\r', '\n']))?.as_bytes();
            let is_token = !text.is_empty()
                && text.iter().all(|byte| byte.is_ascii_graphic() && !b";\"".contains(byte));
            let is_bare = is_token && !is_common_opcode(text) && !is_comment_opcode(text);
            let is_bare = is_bare && !operation.has_string_operand();
            let quoting = if is_bare { Quoting::Bare } else { Quoting::Verbatim };
            operation.operands.push(Operand { text: text.into(), quoting, span: Span::default() });
        }
        (is_opcode(opcode.as_bytes()) && !operation.has_invalid_count()).then_some(operation)
    }

    /// Returns the name, such as `bm`. It is empty for a note.
    pub fn opcode(&self) -> &str {
        &self.opcode
    }

    /// Returns whether this is text without an opcode, such as `score=-120`. Its tokens are its
    /// operands.
    pub fn is_note(&self) -> bool {
        self.opcode.is_empty()
    }

    /// Returns the operands without quotes and escapes, decoded with the encoding of their record.
    pub fn operands(&self) -> impl Iterator<Item = Cow<'_, str>> {
        self.operands.iter().map(|operand| match operand.value() {
            Cow::Borrowed(value) => self.decode(value),
            Cow::Owned(value) => self.decode(&value).into_owned().into(),
        })
    }

    /// Returns the span from the opcode to the last operand. It is empty unless the operation was
    /// parsed.
    pub fn span(&self) -> Span {
        self.span
    }

    /// Returns the span of each operand, with its quotes.
    pub fn operand_spans(&self) -> impl Iterator<Item = Span> {
        self.operands.iter().map(|operand| operand.span)
    }

    pub(super) fn decode<'a>(&self, bytes: &'a [u8]) -> Cow<'a, str> {
        match self.charset {
            Some(charset) => charset.decode(bytes),
            None => String::from_utf8_lossy(bytes),
        }
    }

    /// Returns whether it is `id` or a comment, whose one operand is a string.
    pub(super) fn has_string_operand(&self) -> bool {
        self.opcode == "id" || is_comment_opcode(self.opcode.as_bytes())
    }

    /// Returns whether it is a clock or a perft count whose operands are not one whole number.
    pub(super) fn has_invalid_count(&self) -> bool {
        let is_count = CLOCK_OPCODES.contains(&self.opcode()) || self.perft_depth().is_some();
        is_count && self.number().is_none()
    }

    /// Returns the depth if it is a perft count such as `D3`.
    fn perft_depth(&self) -> Option<u8> {
        self.opcode.strip_prefix('D')?.parse().ok()
    }

    /// Returns the only operand if it is a whole number.
    pub(super) fn number(&self) -> Option<u64> {
        let [operand] = &self.operands[..] else { return None };
        str::from_utf8(&operand.text).ok()?.parse().ok()
    }
}

/// The opcodes of the halfmove clock and of the move number.
pub(super) const CLOCK_OPCODES: [&str; 2] = ["hmvc", "fmvn"];

/// The clocks of a record that does not state them.
pub(super) const DEFAULT_CLOCKS: [u64; 2] = [0, 1];

/// Returns the halfmove clock and the move number.
pub(super) fn get_clocks(position: &Position) -> [u64; 2] {
    [position.halfmove_clock(), position.move_number()]
}

impl PartialEq for Operation {
    fn eq(&self, other: &Self) -> bool {
        self.opcode == other.opcode && self.operands == other.operands
    }
}

impl Eq for Operation {}

impl Record {
    /// Returns a record with no operations.
    pub fn new(position: Position) -> Self {
        Self { position, operations: Vec::new(), initial_clocks: get_clocks(&position) }
    }

    /// Returns the operation with `opcode`. If it is repeated, the last one counts.
    pub fn operation(&self, opcode: &str) -> Option<&Operation> {
        self.operations.iter().rfind(|operation| operation.opcode == opcode)
    }

    /// Returns the operand of `id`, the name of the position.
    pub fn id(&self) -> Option<Cow<'_, str>> {
        self.operation("id")?.operands().next()
    }

    /// Returns the operand of `c0`, the first comment.
    pub fn comment(&self) -> Option<Cow<'_, str>> {
        self.operation("c0")?.operands().next()
    }

    /// Returns the legal moves among the operands of `bm`.
    pub fn best_moves(&self) -> Vec<Move> {
        self.parse_moves("bm")
    }

    /// Returns the legal moves among the operands of `am`.
    pub fn avoid_moves(&self) -> Vec<Move> {
        self.parse_moves("am")
    }

    /// Returns the depths and counts of operations such as `D3 8902`.
    pub fn perft_counts(&self) -> impl Iterator<Item = (u8, u64)> {
        let operations = self.operations.iter();
        operations.filter_map(|operation| operation.perft_depth().zip(operation.number()))
    }

    fn parse_moves(&self, opcode: &str) -> Vec<Move> {
        let operands = self.operation(opcode).map_or(&[][..], |operation| &operation.operands);
        let parse_move = |operand: &Operand| {
            let mut ignored = DiagnosticSink::default();
            parse_legal_move(&self.position, &operand.text, Options::new(), &mut ignored)
        };
        operands.iter().filter_map(parse_move).collect()
    }
}

impl PartialEq for Record {
    fn eq(&self, other: &Self) -> bool {
        self.position == other.position && self.operations == other.operations
    }
}

impl Eq for Record {}
